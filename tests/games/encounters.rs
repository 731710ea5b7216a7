//! Fights in a row, and other ways for a fight to end.

use serde_json::Value;

use crate::harness::{Desk, assert_close, disagreement, mean};

/// Each figure that stands takes a point of health from the first enemy, if its d6 shows its `needs` or more.
const RULES: &str = "
setting rest = 0
setting toughness = 1
stat health: 0..20 = toughness
stat needs = 1
stat is_slow = false
tally rests, setups, seen, sides_seen, health_left, last_round
out when health == 0
setup {
    for me in figures { me.setups += 1; me.seen += count(figures); me.sides_seen += count(sides) }
}
round {
    for me in standing by highest (if me.is_slow { 0 } else { 1 }) {
        if me is out { skip }
        let foe = first(enemies of me) else return
        if d6 >= me.needs { foe.health -= 1 }
    }
}
between {
    for me in figures { me.rests += 1; me.health = min(me.health + rest, starting(me.health)) }
}
finish {
    for me in figures { me.health_left += me.health; me.last_round += round }
}
";

/// Nobody misses. The rat falls at once. The troll falls in round 3, by when it has dealt 2.
const DAY: &str = "
rules = 'game.rules'
[units.hero]
health = 5
[units.rat]
[units.troll]
health = 3
[units.wolf]
health = 2
[[encounter]]
units = ['rat']
[[encounter]]
name = 'The bridge'
units = ['troll']
[[encounter]]
units = ['wolf']
";

fn desk(scenario: &str) -> Desk {
    Desk::with(&[("game.rules", RULES), ("s.toml", scenario)])
}

/// The exact report, once every other engine has agreed with it.
fn solved(desk: &Desk, changes: &[&str]) -> Value {
    let mut words = vec!["s.toml"];
    for change in changes {
        words.extend(["--set", change]);
    }
    let exact = desk.json(&[&words[..], &["--exact"]].concat());
    for engine in ["walk", "interpreter", "native"] {
        let sampled = desk.json(&[&words[..], &["--trials", "3000", "--engine", engine]].concat());
        assert_eq!(disagreement(&exact, &sampled), None, "{engine}");
    }
    exact
}

fn has(report: &Value, means: &[(&str, f64)]) {
    for (metric, right) in means {
        assert!(
            (mean(report, metric) - right).abs() < 1e-9,
            "{metric} is {}",
            mean(report, metric)
        );
    }
}

fn of_encounter(report: &Value, number: usize, path: &str) -> f64 {
    let pointer = format!("/encounters/{}/{path}/mean", number - 1);
    report.pointer(&pointer).and_then(Value::as_f64).unwrap()
}

#[test]
fn wounds_carry_over_and_rounds_add_up() {
    let report = solved(&desk(DAY), &[]);
    has(
        &report,
        &[
            ("encounters", 3.0),
            ("hero.wins", 1.0),
            ("rounds", 1.0 + 3.0 + 2.0),
        ],
    );
    has(
        &report,
        &[
            ("hero.health_left", 5.0 - 2.0 - 1.0),
            ("hero.last_round", 2.0),
        ],
    );
    has(
        &report,
        &[("rat.out", 1.0), ("troll.out", 1.0), ("wolf.out", 1.0)],
    );
    assert_close(of_encounter(&report, 2, "left/health"), 3.0);
    assert_close(of_encounter(&report, 2, "rounds"), 3.0);
}

#[test]
fn the_rules_see_only_those_who_take_part() {
    let report = solved(&desk(DAY), &[]);
    has(
        &report,
        &[
            ("hero.setups", 3.0),
            ("hero.seen", 6.0),
            ("hero.sides_seen", 6.0),
            ("hero.rests", 2.0),
        ],
    );
    has(
        &report,
        &[
            ("troll.setups", 1.0),
            ("troll.rests", 0.0),
            ("troll.last_round", 0.0),
        ],
    );
}

#[test]
fn a_unit_that_was_never_met_is_not_out() {
    let report = solved(&desk(DAY), &["units.hero.health=2"]);
    has(
        &report,
        &[
            ("encounters", 1.0),
            ("troll.wins", 1.0),
            ("hero.out", 1.0),
            ("wolf.out", 0.0),
            ("troll.out", 0.0),
        ],
    );
    assert_eq!(report["encounters"][2]["rounds"], Value::Null);
}

#[test]
fn what_an_encounter_sets_is_there_for_between_and_lasts() {
    let report = solved(&desk(DAY), &["encounter.the bridge.settings.rest=1"]);
    has(&report, &[("hero.health_left", 5.0 - 2.0 + 1.0 - 1.0)]);
}

#[test]
fn a_newcomer_starts_with_the_defaults_of_its_own_encounter() {
    let scenario = DAY.replace("[units.wolf]\nhealth = 2", "[units.wolf]");
    let report = solved(&desk(&scenario), &["encounter.3.settings.toughness=3"]);
    has(&report, &[("rounds", 1.0 + 3.0 + 3.0)]);
}

#[test]
fn max_rounds_is_for_each_encounter() {
    has(
        &solved(&desk(DAY), &["max_rounds=3"]),
        &[("encounters", 3.0)],
    );
    let cut_short = solved(&desk(DAY), &["max_rounds=2"]);
    has(
        &cut_short,
        &[("encounters", 1.0), ("undecided", 1.0), ("rounds", 3.0)],
    );
    let held = solved(
        &desk(DAY),
        &["max_rounds=2", "sides.hero.wins_at_limit=true"],
    );
    has(&held, &[("encounters", 3.0), ("troll.out", 0.0)]);
}

#[test]
fn a_change_counts_rounds_through_the_whole_trial() {
    let scenario = format!("{DAY}[[change]]\nround = 5\nset = {{ 'units.wolf.needs' = 7 }}");
    has(
        &solved(&desk(&scenario), &["max_rounds=3"]),
        &[("hero.health_left", 3.0)],
    );
}

#[test]
fn a_side_breaks_by_its_figures_in_this_encounter() {
    let scenario = "rules = 'game.rules'\n[units.hero]\nhealth = 20\n\
        [units.rats]\nside = 'foes'\ncount = 2\n[units.bats]\nside = 'foes'\ncount = 6\n\
        [sides.foes]\nbreaks_at = '50%'\n[[encounter]]\nunits = 'rats'\n[[encounter]]\nunits = 'bats'";
    let report = solved(&desk(scenario), &[]);
    has(
        &report,
        &[
            ("rats.out", 1.0),
            ("bats.out", 3.0),
            ("rounds", 4.0),
            ("encounters", 2.0),
        ],
    );
}

#[test]
fn between_can_bring_back_a_figure_that_is_out() {
    let scenario = "rules = 'game.rules'\nsettings.rest = 1\n\
        [units.page]\nside = 'us'\nis_slow = true\n[units.hero]\nside = 'us'\nhealth = 9\n\
        [units.wolf]\nhealth = 2\n[units.rat]\n[[encounter]]\nunits = 'wolf'\n[[encounter]]\nunits = 'rat'";
    let report = solved(&desk(scenario), &[]);
    assert_close(of_encounter(&report, 1, "standing"), 1.0);
    assert_close(of_encounter(&report, 2, "standing"), 2.0);
    has(&report, &[("page.out", 0.0)]);
}

/// Whoever strikes first with an even chance wins 2 duels in 3, and a duel lasts 4/3 rounds.
#[test]
fn the_chances_of_encounters_multiply() {
    let even = [
        "units.hero.health=1",
        "units.troll.health=1",
        "units.wolf.health=1",
    ];
    let needs = ["hero", "rat", "troll", "wolf"].map(|unit| format!("units.{unit}.needs=4"));
    let changes: Vec<&str> = even
        .into_iter()
        .chain(needs.iter().map(String::as_str))
        .collect();
    let report = solved(&desk(DAY), &changes);
    has(
        &report,
        &[
            ("hero.wins", 8.0 / 27.0),
            ("encounters", (18.0 + 12.0 + 8.0) / 27.0),
        ],
    );
    assert_close(of_encounter(&report, 3, "reached"), 4.0 / 9.0);
    assert_close(of_encounter(&report, 3, "rounds"), 4.0 / 3.0);
    assert_close(of_encounter(&report, 3, "left/health"), 1.0);
}

#[test]
fn an_encounter_whose_foes_have_no_figures_is_won_at_once() {
    let report = solved(&desk(DAY), &["units.rat.count=0", "units.troll.count=0"]);
    has(
        &report,
        &[("encounters", 3.0), ("rounds", 2.0), ("hero.rests", 2.0)],
    );
}

#[test]
fn the_first_encounter_is_certain_to_be_reached() {
    let report = desk(DAY).json(&["s.toml", "--sample", "--trials", "1000"]);
    assert_eq!(report["encounters"][0]["reached"]["low"], 1.0);
    assert!(report["encounters"][1]["reached"]["low"].as_f64().unwrap() < 1.0);
}

#[test]
fn the_report_shows_what_the_party_starts_with_and_not_what_it_never_has() {
    let rules = RULES.replace(
        "if d6 >= me.needs",
        "me.bombs = 0; me.arrows = 0\n if d6 >= me.needs",
    ) + "stat bombs = 0\nstat arrows = 0\n";
    let day = DAY.replace("health = 5", "health = 5\narrows = 7");
    let desk = Desk::with(&[("game.rules", &rules), ("s.toml", &day)]);
    let shown = desk.run(&["s.toml", "--sample"]).expect(0).out;
    let words = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    let start = "standing health arrows at the start 1 5 7 rat 100% ";
    assert!(words.contains(start), "{shown}");
    assert!(words.contains("% 1 1 5 0 The bridge"), "{shown}");
}

#[test]
fn a_trace_heads_each_encounter() {
    let told = desk(DAY).run(&["trace", "s.toml"]).expect(0).out;
    for line in [
        "Encounter 2: The bridge",
        "Between encounters",
        "As the trial ends",
    ] {
        assert!(told.contains(line), "{told}");
    }
    assert!(!told.contains("stands again"), "{told}");
}

#[test]
fn a_wrong_encounter_is_refused() {
    let wrong = [
        (
            "units = ['wolf']",
            "units = ['wulf']",
            "did you mean `wolf`",
        ),
        (
            "units = ['wolf']",
            "units = ['wolf', 'rat']",
            "in an encounter already",
        ),
        (
            "units = ['wolf']",
            "units = ['wolf', 'hero']",
            "no figure goes through",
        ),
        ("[[encounter]]\nunits = ['wolf']", "", "on different sides"),
        (
            "units = ['wolf']",
            "name = 'Last'",
            "does not say who is met",
        ),
        ("units = ['wolf']", "units = [3]", "names of units"),
        (
            "[[encounter]]",
            "[[encounters]]",
            "did you mean `encounter`",
        ),
        ("[[encounter]]", "[encounter]", "`[[encounter]]`"),
    ];
    for (old, new, words) in wrong {
        desk(&DAY.replace(old, new)).refuses(&["s.toml"], &[words]);
    }
    desk(DAY).refuses(
        &["s.toml", "--set", "encounter.4.settings.rest=1"],
        &["The bridge"],
    );
}

#[test]
fn a_name_that_two_encounters_have_is_not_taken_for_the_first() {
    let twice = desk(&format!("{DAY}name = 'The bridge'"));
    let change = "encounter.the bridge.settings.rest=1";
    twice.refuses(&["s.toml", "--set", change], &["several", "its number"]);
}

#[test]
fn setting_a_unit_that_has_left_gets_a_warning() {
    let warnings = |change| desk(DAY).run(&["s.toml", "--set", change]).expect(0).err;
    assert!(warnings("encounter.3.units.troll.needs=7").contains("`troll` has left"));
    assert!(!warnings("encounter.2.units.troll.needs=7").contains("has left"));
}

/// The hero has 3 health left for the wolf, and has lost 2 by the time that the wolf has lost 3.
#[test]
fn a_sweep_takes_all_the_values_of_what_an_encounter_sets() {
    let vary = "encounter.3.units.wolf.health=all";
    let sweep = desk(DAY).json(&["sweep", "s.toml", "--vary", vary, "--metric", "hero.wins"]);
    let points = sweep["points"].as_array().unwrap();
    assert_eq!(points.len(), 21);
    assert_eq!([3, 4].map(|at| mean(&points[at], "hero.wins")), [1.0, 0.0]);
}

#[test]
fn a_stalemate_is_told_with_the_rounds_that_were_played() {
    let stuck = format!("max_rounds = 10{DAY}").replace("health = 5", "health = 15");
    let stuck = stuck.replace("[units.rat]", "[units.rat]\nhealth = 20");
    let warnings = desk(&stuck).run(&["s.toml"]).expect(0).err;
    assert!(warnings.contains("within 10 rounds"), "{warnings}");
}

const RACE: &str = "
stat gain = 1
stat health = 1
stat kills = false
side points = 0
tally turns
out when health == 0
wins when points >= 3
round {
    for me in standing {
        me.side.points += me.gain
        if me.kills and round == 3 { first(enemies of me).health = 0 }
    }
    if round > 1 { return }
    for me in figures { me.turns += 1 }
}
";

fn race(changes: &[&str]) -> Value {
    let scenario = "rules = 'game.rules'\n[units.a]\n[units.b]";
    solved(
        &Desk::with(&[("game.rules", RACE), ("s.toml", scenario)]),
        changes,
    )
}

#[test]
fn a_side_wins_at_the_end_of_the_round_in_which_its_condition_holds() {
    has(
        &race(&["units.b.gain=2"]),
        &[
            ("b.wins", 1.0),
            ("rounds", 2.0),
            ("a.out", 0.0),
            ("a.turns", 1.0),
        ],
    );
    has(
        &race(&["units.b.gain=3", "max_rounds=1"]),
        &[("b.wins", 1.0)],
    );
}

#[test]
fn two_sides_that_win_at_once_draw() {
    has(&race(&[]), &[("draw", 1.0), ("rounds", 3.0)]);
}

#[test]
fn a_side_that_was_wiped_out_is_not_asked() {
    has(&race(&["units.b.kills=true"]), &[("b.wins", 1.0)]);
}
