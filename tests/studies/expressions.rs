//! Metrics as expressions, against a duel whose every course can be listed.

use serde_json::Value;

use crate::harness::{Desk, assert_close, chance, mean};
use crate::reading::number;

/// Each shot hits half the time, and the first hit wins.
const RULES: &str = r#"
choice Mood = calm, angry
stat health: 0..9 = 1
stat mood: Mood = calm
figure has_shot = false
side points = 0
fight noise = 0
tally hits, shots, near_misses
out when health == 0

round {
    for actor in standing {
        if actor is out { skip }
        let target = first(enemies of actor) else skip
        actor.shots += 1
        actor.has_shot = true
        noise += 2
        if d6 >= 4 {
            actor.hits += 1
            actor.side.points += 5
            target.health -= 1
        } else {
            actor.near_misses += 1
        }
    }
}
"#;

fn desk_with(more: &str) -> Desk {
    let scenario = format!("rules = \"game.rules\"\n[units.a]\n[units.b]\n{more}\n");
    Desk::with(&[("game.rules", RULES), ("s.toml", &scenario)])
}

fn asking(desk: &Desk, command: &[&str], metrics: &[&str]) -> Value {
    let flags: Vec<String> = metrics.iter().map(|it| format!("--metric={it}")).collect();
    let flags: Vec<&str> = flags.iter().map(String::as_str).collect();
    desk.json(&[command, &flags].concat())
}

/// A duel that ends with its nth shot, which has a chance of 1 in 2^n.
struct Duel(i32);

impl Duel {
    fn a_wins(&self) -> f64 {
        f64::from(self.0 % 2)
    }

    /// It is the rounds too.
    fn a_shots(&self) -> f64 {
        f64::from((self.0 + 1) / 2)
    }

    fn b_shots(&self) -> f64 {
        f64::from(self.0 / 2)
    }
}

fn mean_of(value: impl Fn(&Duel) -> f64) -> f64 {
    (1..200).map(|n| value(&Duel(n)) * 0.5_f64.powi(n)).sum()
}

/// Each way in which a formula can be counted is among these.
fn known_means() -> Vec<(&'static str, f64)> {
    let a_wins = mean_of(Duel::a_wins);
    let flag = |holds: bool| f64::from(holds);
    vec![
        ("a.wins - b.wins", 1.0 / 3.0),
        ("a.wins and rounds <= 1", 0.5),
        ("not a.wins or rounds > 1", 0.5),
        ("a.shots > b.shots", a_wins),
        ("a.shots + b.shots", 2.0),
        (
            "3 * a.shots - 2 * b.shots + 1",
            mean_of(|it| 3.0 * it.a_shots() - 2.0 * it.b_shots() + 1.0),
        ),
        (
            "a.shots * b.shots",
            mean_of(|it| it.a_shots() * it.b_shots()),
        ),
        ("-rounds", -4.0 / 3.0),
        ("abs(b.shots - 1)", mean_of(|it| (it.b_shots() - 1.0).abs())),
        (
            "min(a.shots, 2, 3) + max(b.shots, 1)",
            mean_of(|it| it.a_shots().min(2.0) + it.b_shots().max(1.0)),
        ),
        ("a.health", a_wins),
        ("b.has_shot", 0.5),
        ("a.points - b.points", 5.0 / 3.0),
        ("noise", 4.0),
        ("a.hits / a.shots", 0.5),
        ("100 * (a.hits / a.shots)", 50.0),
        ("(a.shots + b.shots) / a.hits", 3.0),
        ("b.shots given a.wins", 1.0 / 3.0),
        ("b.shots given b.out", 1.0 / 3.0),
        ("b.shots - a.shots given a.wins", -1.0),
        ("a.wins given rounds == 2", 2.0 / 3.0),
        (
            "a.health given b.shots >= 1",
            mean_of(|it| it.a_wins() * flag(it.0 > 1)) / 0.5,
        ),
        (
            "a.hits / a.shots given a.wins",
            a_wins / mean_of(|it| it.a_shots() * it.a_wins()),
        ),
    ]
}

#[test]
fn an_expression_is_solved_exactly() {
    let (names, means): (Vec<&str>, Vec<f64>) = known_means().into_iter().unzip();
    let desk = desk_with("");
    let together = asking(&desk, &["s.toml", "--exact"], &names);
    for (name, right) in names.into_iter().zip(means) {
        assert_close(mean(&together, name), right);
        assert_close(
            mean(&asking(&desk, &["s.toml", "--exact"], &[name]), name),
            right,
        );
    }
}

#[test]
fn every_way_of_sampling_gives_an_expression() {
    let known = known_means();
    let desk = desk_with("");
    for engine in ["walk", "interpreter", "native", "machine"] {
        // The Markov backend takes no counter that can fall.
        let can_fall = |name: &&str| engine == "machine" && name.contains(['-', '>', '*', '(']);
        let names: Vec<&str> = known
            .iter()
            .map(|it| it.0)
            .filter(|it| !can_fall(it))
            .collect();
        let report = asking(
            &desk,
            &["s.toml", "--trials=20000", "--engine", engine],
            &names,
        );
        for (name, right) in known.iter().filter(|it| names.contains(&it.0)) {
            let metric = &report["metrics"][name];
            let width = number(&metric["high"]) - number(&metric["low"]);
            assert!(width <= 0.2 * right.abs(), "{engine}: {name} is {metric}");
            let miss = (mean(&report, name) - right).abs();
            assert!(
                miss <= 1.3 * width + 1e-9,
                "{engine}: {name} is {metric}, not {right}"
            );
        }
    }
}

#[test]
fn a_ratio_has_no_distribution_and_a_condition_has_that_of_its_trials() {
    let names = ["a.hits / a.shots", "rounds given a.wins"];
    let report = asking(&desk_with(""), &["s.toml", "--exact"], &names);
    assert!(report["metrics"][names[0]].get("distribution").is_none());
    assert_close(chance(&report, names[1], 2), 3.0 / 16.0);
}

#[test]
fn a_ratio_over_nothing_is_null_and_a_dash() {
    let desk = desk_with("");
    let names = ["a.hits / draw", "rounds given draw"];
    for how in ["--exact", "--trials=100"] {
        let report = asking(&desk, &["s.toml", how], &names);
        for name in names {
            assert_eq!(report["metrics"][name].get("mean"), Some(&Value::Null));
        }
    }
    let shown = desk
        .run(&["s.toml", "--exact", "--metric", names[0]])
        .expect(0)
        .out;
    assert!(
        shown
            .lines()
            .any(|line| line.contains(names[0]) && line.ends_with('–')),
        "{shown}"
    );
    assert!(
        desk.read("reports/s/summary.csv")
            .contains("\na.hits / draw,,,,,,,,,\n")
    );
}

#[test]
fn what_is_named_is_shown_and_kept_as_it_was_typed() {
    let desk = desk_with("");
    let names = ["A.Near Misses", "rounds <= 1", "a.wins-b.wins"];
    let report = asking(&desk, &["s.toml", "--exact"], &names);
    assert_close(mean(&report, "A.Near Misses"), 2.0 / 3.0);
    assert_close(mean(&report, "rounds <= 1"), 0.75);
    assert_close(mean(&report, "rounds<=1"), 0.75);
    assert_close(mean(&report, "a.wins-b.wins"), 1.0 / 3.0);
    let shown = desk.run(&[
        "s.toml",
        "--exact",
        "--metric=b.near_misses",
        "--metric=b.health",
    ]);
    let shown = shown.expect(0).out;
    for name in ["b.near_misses", "b.health"] {
        assert!(
            shown
                .lines()
                .any(|line| line.contains(name) && line.contains("0.3333")),
            "{shown}"
        );
    }
}

#[test]
fn a_name_may_hold_spaces_signs_quotes_and_the_words_of_an_expression() {
    for name in [
        "X-wing",
        "Sword and Board",
        "O'Neil",
        "not ready",
        "2nd (elite)",
        "a/b",
        "7",
    ] {
        let scenario = format!("rules = \"game.rules\"\n[units.\"{name}\"]\n[units.b]\n");
        let desk = Desk::with(&[("game.rules", RULES), ("s.toml", &scenario)]);
        let names = [
            format!("{name}.wins"),
            format!("{name}.health"),
            format!("1-b.wins and {name}.shots-b.shots"),
            format!("\"{name}\".hits + 0"),
        ];
        let names = names.each_ref().map(String::as_str);
        let report = asking(&desk, &["s.toml", "--exact"], &names);
        for metric in names {
            assert_close(mean(&report, metric), 2.0 / 3.0);
        }
    }
}

#[test]
fn a_whole_name_wins_over_arithmetic() {
    let scenario = "rules = \"game.rules\"\n[units.\"rounds - b\"]\n[units.b]\n";
    let desk = Desk::with(&[("game.rules", RULES), ("s.toml", scenario)]);
    let report = asking(&desk, &["s.toml", "--exact"], &["rounds - b.health"]);
    assert_close(mean(&report, "rounds - b.health"), 2.0 / 3.0);
}

#[test]
fn a_variable_is_summed_over_the_figures_of_a_unit_or_a_side() {
    let scenario = "rules = \"game.rules\"\nmax_rounds = 1\n[units.a]\n[units.b]\nside = \"red\"\ncount = 70\n\
                    [units.c]\nside = \"red\"\nhealth = 4\n";
    let desk = Desk::with(&[("game.rules", RULES), ("s.toml", scenario)]);
    let report = asking(&desk, &["s.toml", "--exact"], &["b.health", "red.health"]);
    assert_close(mean(&report, "b.health"), 69.5);
    assert_close(mean(&report, "red.health"), 73.5);
}

#[test]
fn a_value_for_each_label_is_named_by_its_label_or_summed() {
    let rules = "choice Part = head, left_arm\nstat armour[Part] = 3\ntally hits[Part]\n\
                 round { for it in standing {\n let part = if d4 == 1 { head } else { left_arm }\n\
                 it.armour[part] -= 1\n it.hits[part] += 1 } }";
    let scenario = "rules = \"game.rules\"\nmax_rounds = 2\n[units.a]\n[units.b]\n";
    let desk = Desk::with(&[("game.rules", rules), ("s.toml", scenario)]);
    let known = [
        ("a.hits[head] / a.hits", 0.25),
        ("a.armour[head]", 2.5),
        ("a.armour", 4.0),
        ("a.armour[Left Arm] + a.hits[ left-arm ]", 3.0),
        ("a.hits[head] * b.hits[left_arm]", 0.75),
    ];
    let report = asking(&desk, &["s.toml", "--exact"], &known.map(|it| it.0));
    for (name, right) in known {
        assert_close(mean(&report, name), right);
    }
    desk.refuses(
        &["s.toml", "--metric=a.armour[hed] + 1"],
        &["did you mean `a.armour[head]`?"],
    );
}

#[test]
fn a_mistake_is_told_with_its_fix() {
    let desk = desk_with("[units.c]\nside = \"red\"");
    let deep = "abs(".repeat(30) + "1" + &")".repeat(30);
    let long = "rounds + ".repeat(200) + "1";
    for (metric, wanted) in [
        ("a.hits / a.shotz", "did you mean `a.shots`?"),
        ("a.helth + 1", "did you mean `a.health`?"),
        ("hits > 1", "say whose: a.hits"),
        ("c.wins", "a side wins, not a unit"),
        ("c.points", "a side has this, not a unit"),
        ("a.mood", "has to be a number"),
        ("a.hits / a.shots > 1", "multiply instead"),
        ("a.hits / a.shots - 1", "divide last"),
        ("rounds < 2.5", "whole number"),
        ("rounds given", "missing here"),
        ("(rounds + 1", "never closed"),
        ("1 < rounds < 3", "two things at a time"),
        ("a.wins && b.wins", "write `and`"),
        ("rounds if a.wins", "write `given`"),
        ("rounds * 999999999999999999 * 99", "overflows"),
        ("a.shots * b.shots * 999999999999999999 * 99", "overflows"),
        (&deep, "limit of 2,000 operations"),
        (&long, "limit of 1,000 letters"),
    ] {
        desk.refuses(
            &["s.toml", "--trials=100", "--metric", metric],
            &[wanted, "--metric"],
        );
    }
    let desk = desk_with("[[expect]]\nmetric = \"rounds given a.winz\"\nmax = 3");
    desk.refuses(&["s.toml"], &["s.toml:5:24", "`a.wins`"]);
}

#[test]
fn an_expectation_can_be_any_expression_and_is_no_part_of_a_baseline() {
    let expect = |metric: &str, range: &str| {
        desk_with(&format!("[[expect]]\nmetric = \"{metric}\"\n{range}"))
    };
    for how in ["--exact", "--sample"] {
        let check = ["check", "s.toml", how, "--trials=20000"];
        expect("a.hits / a.shots", "min = 0.45\nmax = 0.55")
            .run(&check)
            .expect(0);
        expect("a.hits / a.shots", "min = 0.55")
            .run(&check)
            .expect(1);
        expect("b.shots given a.wins", "max = 0.4")
            .run(&check)
            .expect(0);
        expect("a.health", "max = 0.6").run(&check).expect(1);
    }
    let never = expect("rounds given draw", "max = 3");
    never.run(&["check", "s.toml", "--exact"]).expect(1);
    never
        .run(&["check", "s.toml", "--sample", "--trials=100"])
        .expect(3);

    let desk = expect("a.hits / a.shots", "min = 0.45");
    desk.run(&["check", "s.toml", "--update"]).expect(0);
    desk.edit("s.toml", "a.hits / a.shots", "a.shots * b.shots");
    desk.run(&["check", "s.toml"]).expect(0);
}

#[test]
fn every_study_takes_an_expression() {
    let desk = crate::duel::desk();
    let name = "ann.hits / rounds";
    // Ann shoots once in each round, and needs 11 less her bonus.
    let compared = asking(
        &desk,
        &["compare", "duel.toml", "--set=units.ann.bonus=4"],
        &[name],
    );
    assert_close(number(&compared["metrics"][name]["difference"]), 0.2);
    let swept = asking(
        &desk,
        &["sweep", "duel.toml", "--vary=units.ann.bonus=0,2"],
        &[name],
    );
    assert_close(mean(&swept["points"][1], name), 0.6);
    let target = format!("--target={name}=0.64..0.66");
    let tuned = desk.json(&["tune", "duel.toml", "--vary=units.ann.bonus=0..9", &target]);
    assert_eq!(tuned["set"]["units.ann.bonus"], 3);
    let [solved, sampled] =
        ["--exact", "--sample"].map(|how| asking(&desk, &["audit", "duel.toml", how], &[name]));
    assert_close(
        number(&crate::reading::cell(&solved, "light,trained")["effect"]),
        -0.05,
    );
    crate::reading::assert_estimates(crate::reading::cell(&sampled, "light,trained"), -0.05);
}

/// Each point of a sweep has its own dice, and the limit of rounds is too far off to matter.
#[test]
fn the_interval_of_a_ratio_or_a_condition_misses_one_time_in_twenty() {
    let cases = [
        ("a.hits / a.shots", 0.5),
        ("a.near_misses / a.shots", 0.5),
        ("(a.shots + b.shots) / b.hits", 6.0),
        ("b.shots given a.wins", 1.0 / 3.0),
    ];
    let sweep = [
        "sweep",
        "s.toml",
        "--vary=max_rounds=101..700",
        "--engine=interpreter",
        "--trials=600",
    ];
    let report = asking(&desk_with(""), &sweep, &cases.map(|it| it.0));
    let points = report["points"].as_array().unwrap();
    for (name, right) in cases {
        let holds = |point: &&Value| {
            let metric = &point["metrics"][name];
            (number(&metric["low"])..=number(&metric["high"])).contains(&right)
        };
        // 30 are expected, with a standard deviation of 5.3.
        let misses = points.len() - points.iter().filter(holds).count();
        assert!(
            (12..=50).contains(&misses),
            "{name} missed {misses} times in 600"
        );
    }
}
