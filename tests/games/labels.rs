//! A value for each label: stats, variables and tallies, in rules and in scenarios.

use serde_json::Value;

use crate::harness::{Desk, assert_close, disagreement, mean};

const HEAD: &str = "
choice Location = head, body, legs
choice Frame from plating
table plating[Frame, Location] -> number from \"plating.csv\"
table struck[roll: 1..6] -> Location from \"struck.csv\"
stat frame: Frame = light
stat armour[Location]: 0..20 = plating[frame, Location]
";

const DUEL: &str = "
tally hits[Location]
out when armour[head] == 0 or armour[body] == 0
round {
    for actor in standing {
        if actor is out { skip }
        let target = first(enemies of actor) else skip
        let at = struck[d6]
        if target.armour[at] == 0 { at = body }
        target.armour[at] -= min(d2, target.armour[at])
        actor.hits[at] += 1
    }
}
";

/// Counts what each figure has in each round, so that a scenario's values can be read from the report.
const SHOWN: &str = "
stat immune[Location] = false
stat resist[level: 1..2, Location] = 10 * level
stat blow[Location]: dice = d4
setting wind[Location] = 0
tally has[Location], is_immune[Location], resists[level: 1..2, Location], blows[Location], winds[Location]
round {
    for me in figures {
        for at in Location {
            me.has[at] += me.armour[at]
            me.winds[at] += wind[at]
            me.blows[at] += me.blow[at]
            if me.immune[at] { me.is_immune[at] += 1 }
            for level in 1..2 { me.resists[level, at] += me.resist[level, at] }
        }
    }
}
";

const ONE_ROUND: &str = "rules = 'game.rules'\nmax_rounds = 1\n[units.b]\n[units.a]\n";

fn desk(rules: &str, scenario: &str) -> Desk {
    Desk::with(&[
        ("game.rules", &format!("{HEAD}{rules}")),
        (
            "plating.csv",
            "frame,head,body,legs\nlight,1,3,2\nheavy,2,4,3\n",
        ),
        ("struck.csv", "roll,location\n1,head\n2-4,body\n5-6,legs\n"),
        ("s.toml", scenario),
    ])
}

fn duel() -> Desk {
    let units = "[units.scout]\narmour = { head = 2 }\n[units.hulk]\nframe = 'heavy'\n";
    desk(DUEL, &format!("rules = 'game.rules'\n{units}"))
}

/// The exact report, once every other engine has agreed with it.
fn solved(desk: &Desk, changes: &[&str]) -> Value {
    let mut words = vec!["s.toml"];
    for change in changes {
        words.extend(["--set", change]);
    }
    let exact = desk.json(&[&words[..], &["--exact"]].concat());
    for engine in ["walk", "interpreter", "native"] {
        let sampled = desk.json(&[&words[..], &["--trials", "2000", "--engine", engine]].concat());
        assert_eq!(disagreement(&exact, &sampled), None, "{engine}");
    }
    exact
}

#[track_caller]
fn assert_each(report: &Value, metric: &str, means: [f64; 3]) {
    for (label, right) in ["head", "body", "legs"].into_iter().zip(means) {
        let name = metric.replace('*', label);
        assert!(
            (mean(report, &name) - right).abs() < 1e-8,
            "{name} is {}",
            mean(report, &name)
        );
    }
}

/// The report of one round in which unit `a` has these lines.
fn shown(lines: &str, changes: &[&str]) -> Value {
    let mut words = vec!["s.toml", "--exact"];
    for change in changes {
        words.extend(["--set", change]);
    }
    desk(SHOWN, &format!("{ONE_ROUND}{lines}")).json(&words)
}

/// The means are from a solver that was written apart.
#[test]
fn a_rolled_label_is_read_assigned_and_tallied() {
    let desk = duel();
    let report = solved(&desk, &[]);
    assert_close(mean(&report, "scout.wins"), 0.438795331);
    assert_close(mean(&report, "scout.hits"), 2.552163742);
    assert_close(mean(&report, "scout.hits[legs]"), 0.806074536);
    let legless = solved(&desk, &["units.hulk.armour[legs]=0"]);
    assert_close(mean(&legless, "scout.wins"), 0.672896997);
}

#[test]
fn fixed_labels_give_the_code_of_the_same_stats_spelt_out() {
    let round = "round { for me in standing {
        let foe = first(enemies of me) else skip
        if d6 == 1 { foe.HEAD -= min(1, foe.HEAD); me.HITS += 1 } else { foe.BODY -= min(d2, foe.BODY) }
    } }\nout when HEAD == 0 or BODY == 0\n";
    let code = |declarations: &str, [head, body, hits]: [&str; 3]| {
        let steps = round.replace("HEAD", head).replace("BODY", body);
        let rules = format!("{declarations}\n{}", steps.replace("HITS", hits));
        let scenario = "rules = 'game.rules'\n[units.a]\ncount = 2\n[units.b]\ncount = 20\n";
        let desk = Desk::with(&[("game.rules", &rules), ("s.toml", scenario)]);
        desk.run(&["trace", "s.toml", "--ir"]).expect(0).out
    };
    assert_eq!(
        code(
            "choice Part = head, body\nstat hp[Part] = 3\ntally hits[Part]",
            ["hp[head]", "hp[body]", "hits[body]"]
        ),
        code(
            "stat head = 3\nstat body = 3\ntally on_head, on_body",
            ["head", "body", "on_body"]
        )
    );
}

#[test]
fn each_kind_of_variable_can_have_labels() {
    let rules = "
        setting gust[Location] = if Location == head { 6 } else { 0 }
        figure struck_at[Location] = false each round
        side losses[Location] = 1
        fight seen[level: 2..4]: number = if level == 2 { 1 } else { 2 * seen[level - 1] }
        tally gusts, marks[Location], lost[Location], sights, firsts, usual
        round {
            for me in figures {
                let at = struck[d6]
                me.struck_at[at] = true
                me.side.losses[at] += 6
                me.armour[at] = 0
                me.gusts += gust[at]
                me.sights += seen[1 + d3]
                me.firsts += starting(me.armour[at])
                me.usual += default(armour[at])
                for each in Location { if me.struck_at[each] { me.marks[each] += 1 } }
            }
        }
        finish { for me in figures { for at in Location { me.lost[at] += me.side.losses[at] } } }";
    let scenario = format!("{ONE_ROUND}frame = 'heavy'\n");
    let report = solved(&desk(rules, &scenario), &["max_rounds=2"]);
    assert_each(&report, "a.marks[*]", [2.0 / 6.0, 1.0, 4.0 / 6.0]);
    assert_each(&report, "a.lost[*]", [3.0, 7.0, 5.0]);
    assert_close(mean(&report, "a.gusts"), 2.0);
    assert_close(mean(&report, "a.sights"), 2.0 * 7.0 / 3.0);
    assert_close(
        mean(&report, "a.firsts"),
        2.0 * (2.0 + 3.0 * 4.0 + 2.0 * 3.0) / 6.0,
    );
    assert_close(
        mean(&report, "a.usual"),
        2.0 * (1.0 + 3.0 * 3.0 + 2.0 * 2.0) / 6.0,
    );
}

#[test]
fn the_label_of_a_change_is_rolled_once() {
    let rules = "figure marks[Location] = 0\ntally total
        round { for me in figures { me.marks[struck[d6]] += 1; me.marks[struck[d6]] += 1 } }
        finish { for me in figures { me.total += sum(me.marks[at] for at in Location) } }";
    let report = solved(&desk(rules, ONE_ROUND), &[]);
    assert_eq!(
        report["metrics"]["a.total"]["distribution"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_close(mean(&report, "a.total"), 2.0);
}

#[test]
fn a_figure_and_a_label_may_both_be_rolled() {
    let rules = "tally seen[Location]\nround { let at = struck[d6]; first(figures).seen[at] += 6 * random(figures).armour[at] }";
    let report = solved(&desk(rules, &format!("{ONE_ROUND}frame = 'heavy'\n")), &[]);
    assert_each(&report, "b.seen[*]", [1.5, 3.0 * 3.5, 2.0 * 2.5]);
}

#[test]
fn a_scenario_gives_some_labels_a_list_or_one_value_for_all() {
    for (lines, right) in [
        ("", [1.0, 3.0, 2.0]),
        ("armour = { head = 7 }", [7.0, 3.0, 2.0]),
        ("armour.Legs = 7", [1.0, 3.0, 7.0]),
        ("'armour[body]' = 7", [1.0, 7.0, 2.0]),
        ("[units.a.armour]\nhead = 7\nlegs = 8", [7.0, 3.0, 8.0]),
        ("armour = 5", [5.0; 3]),
        ("armour = '2x head, legs'", [2.0, 0.0, 1.0]),
        ("armour = '-'", [0.0; 3]),
        ("armour = ''", [0.0; 3]),
    ] {
        assert_each(&shown(lines, &[]), "a.has[*]", right);
    }
}

#[test]
fn flags_dice_settings_and_two_axes_are_given_the_same_way() {
    let lines = "immune = 'head, legs'\nblow = { body = '2d6' }\nresist = { 1 = { head = 3 }, 2 = 'body 4' }
        [settings]\nwind = { legs = 9 }";
    let report = shown(
        lines,
        &[
            "units.b.resist[*,legs]=1",
            "units.b.immune=true",
            "units.b.blow=head d6, legs 2",
        ],
    );
    assert_each(&report, "a.is_immune[*]", [1.0, 0.0, 1.0]);
    assert_each(&report, "b.is_immune[*]", [1.0; 3]);
    assert_each(&report, "a.blows[*]", [2.5, 7.0, 2.5]);
    assert_each(&report, "b.blows[*]", [3.5, 0.0, 2.0]);
    assert_each(&report, "a.winds[*]", [0.0, 0.0, 9.0]);
    assert_each(&report, "a.resists[1,*]", [3.0, 10.0, 10.0]);
    assert_each(&report, "a.resists[2,*]", [0.0, 4.0, 0.0]);
    assert_each(&report, "b.resists[2,*]", [20.0, 20.0, 1.0]);
}

#[test]
fn later_lines_replace_earlier_ones_label_by_label() {
    for (changes, right) in [
        (&["units.a.armour[head]=9"][..], [9.0, 5.0, 2.0]),
        (&["units.a.armour[head]=9", "units.a.armour=4"], [4.0; 3]),
        (&["units.a.armour+=1"], [2.0, 6.0, 3.0]),
        (
            &[
                "units.a.armour=4",
                "units.a.armour[head]=9",
                "units.a.armour+=1",
            ],
            [10.0, 5.0, 5.0],
        ),
        (
            &["units.a.armour[*]+=2", "units.a.armour[body]-=1"],
            [3.0, 6.0, 4.0],
        ),
    ] {
        assert_each(&shown("armour = { body = 5 }", changes), "a.has[*]", right);
    }
    let desk = desk(
        SHOWN,
        "extends = 'base.toml'\n[units.a]\narmour = { head = 9 }\n",
    );
    desk.write(
        "base.toml",
        format!("{ONE_ROUND}armour = {{ head = 4, body = 5 }}"),
    );
    assert_each(
        &desk.json(&["s.toml", "--exact"]),
        "a.has[*]",
        [9.0, 5.0, 2.0],
    );
}

#[test]
fn a_change_sets_labels_and_their_defaults_follow() {
    for (set, second_round) in [
        ("'units.a.armour[head]' = 9", [9.0, 3.0, 2.0]),
        ("'units.a.armour' = { head = 9, legs = 0 }", [9.0, 3.0, 0.0]),
        ("units.a.armour = 'body 2'", [0.0, 2.0, 0.0]),
        ("'units.a.frame' = 'heavy'", [2.0, 4.0, 3.0]),
    ] {
        let lines = format!("[[change]]\nround = 2\nset = {{ {set} }}");
        let [head, body, legs] = second_round;
        let report = shown(&lines, &["max_rounds=2"]);
        assert_each(&report, "a.has[*]", [1.0 + head, 3.0 + body, 2.0 + legs]);
    }
}

#[test]
fn an_encounter_sets_a_label_and_counts_all_labels_as_one_resource() {
    let rules =
        "out when armour[body] == 0\nround { first(enemies of first(figures)).armour[body] = 0 }";
    let scenario =
        "rules = 'game.rules'\n[units.a]\n[units.b]\n[units.c]\n[[encounter]]\nunits = ['b']
        [[encounter]]\nunits = ['c']\nset = { 'units.a.armour[legs]' = 9 }";
    let report = solved(&desk(rules, scenario), &[]);
    assert_eq!(report["encounters"][0]["left"]["armour"]["mean"], 6.0);
    assert_eq!(report["encounters"][1]["left"]["armour"]["mean"], 13.0);
}

#[test]
fn a_label_may_hold_a_dot() {
    let rules = "choice Round = \"7.62mm\", slug\nstat ammo[Round] = 1\ntally shots[Round]
        round { for me in figures { for it in Round { me.shots[it] += me.ammo[it] } } }";
    let desk = desk(rules, &format!("{ONE_ROUND}ammo = {{ '7.62mm' = 4 }}"));
    let report = desk.json(&["s.toml", "--exact", "--set", "units.b.ammo[7.62mm]=3"]);
    assert_close(mean(&report, "a.shots[7.62mm]"), 4.0);
    assert_close(mean(&report, "b.shots[7.62mm]"), 3.0);
}

#[test]
fn a_table_and_a_stat_may_share_a_name() {
    let rules = "stat plating[Location] = plating[frame, Location] + 1\ntally has[Location]
        out when plating[head] == 0
        round { for me in figures { for at in Location { me.has[at] += me.plating[at] } } }";
    assert_each(
        &solved(&desk(rules, ONE_ROUND), &[]),
        "a.has[*]",
        [2.0, 4.0, 3.0],
    );
}

#[test]
fn a_trace_names_the_label() {
    let rules = "tally hits[Location]\nround { for me in figures { let at = shift(legs, d1); me.armour[at] -= 1; me.hits[at] += 2 } }";
    let told = desk(rules, ONE_ROUND)
        .run(&["trace", "s.toml"])
        .expect(0)
        .out;
    assert!(told.contains("armour[legs]: 2 → 1"), "{told}");
    assert!(told.contains("counts hits[legs] +2"), "{told}");
}

#[test]
fn a_line_gets_a_warning_only_if_none_of_its_labels_is_read() {
    let rules = "stat kit[Location] = 0\nout when armour[body] == 0\nround { first(figures).armour[body] = 0 }";
    let warnings = |lines: &str| {
        let desk = desk(rules, &format!("{ONE_ROUND}{lines}"));
        desk.run(&["s.toml", "--exact", "--json"]).expect(0).err
    };
    assert_eq!(warnings("armour = 4"), "");
    let of_one = warnings("armour = { body = 4, legs = 4 }");
    assert!(
        of_one.contains("`armour[legs]` of `a` cannot affect"),
        "{of_one}"
    );
    let of_all = warnings("kit = 'head, body'");
    assert!(of_all.contains("`kit` of `a` cannot affect"), "{of_all}");
    assert_eq!(of_all.matches("cannot affect").count(), 1);
}

#[test]
fn each_mistake_in_rules_has_its_line_and_a_fix() {
    for (rules, message, fix) in [
        (
            "rule r(me) { me.armour -= 1 }",
            "has a value for each `Location`",
            "`armour[head]`",
        ),
        (
            "out when armour == 0",
            "has a value for each `Location`",
            "`armour[head]`",
        ),
        (
            "rule r(me) { me.armour[head, legs] }",
            "takes 1 label",
            "`armour[Location]`",
        ),
        (
            "rule r(me) { me.armour[haed] }",
            "no value `haed`",
            "`head`",
        ),
        (
            "rule r(me) { me.armour[3] }",
            "this is a number",
            "a label of `Location`",
        ),
        (
            "rule r(me) { armour[head] }",
            "nothing here is called",
            "`me.armour`",
        ),
        (
            "rule r(me) { me.frame[head] }",
            "has one value",
            "remove the brackets",
        ),
        (
            "tally t[Location]; rule r(me) { me.t += 1 }",
            "for each `Location`",
            "`t[head]`",
        ),
        (
            "tally t; rule r(me) { me.t[head] += 1 }",
            "has one value",
            "remove the brackets",
        ),
        (
            "tally t[Location]; rule r(me) { me.t[head] > 0 }",
            "is a tally",
            "a variable",
        ),
        (
            "fight s[n: 1..3] = 0; rule r() { s[4] }",
            "no value for 4",
            "1 to 3",
        ),
        (
            "stat s[n: 1..] = 0",
            "needs a list of labels",
            "`[level: 1..9]`",
        ),
        ("stat s[1..9] = 0", "expected a name", "`[level: 1..9]`"),
        (
            "stat s[n: 1..9000]: number = if n == 9000 { 0 } else { s[n + 1] }",
            "limit of 2,000",
            "only those before it",
        ),
        (
            "stat s[Location] = { head = 2 }",
            "one formula",
            "`match Location {",
        ),
        ("stat s[n: 1..3] = [4, 3, 2]", "one formula", "`match n {"),
        ("stat s[head, body] = 0", "called `head`", "`choice Part ="),
        ("stat s[Locaton] = 0", "called `Locaton`", "`Location`"),
        ("stat s[Location, Location] = 0", "already", "name each"),
        (
            "stat s[n: 1..999999999999] = 0",
            "limit of 10,000",
            "values for labels",
        ),
        (
            "stat s[n: 1..101, m: 1..100] = 0",
            "limit of 10,000",
            "values for labels",
        ),
        (
            "fight s[n: 1..3] = 0; setup { s[3 + d2] = 1 }",
            "the `n` of `s` would be",
            "clamp",
        ),
    ] {
        let desk = desk(&format!("{rules}\nround {{ }}"), ONE_ROUND);
        desk.refuses(&["s.toml"], &["game.rules:8:", message, fix]);
    }
}

#[test]
fn each_mistake_in_a_scenario_has_its_line_and_a_fix() {
    for (line, message, fix) in [
        ("armour = { haed = 1 }", "no label `haed`", "`head`"),
        ("armour = '2x haed'", "no label `haed`", "`head`"),
        (
            "armour = { head = 21 }",
            "`armour[head]` cannot be `21`",
            "0 to 20",
        ),
        ("armour = 21", "`armour` cannot be `21`", "0 to 20"),
        ("armour = 'legs 21'", "makes `armour[legs]` 21", "0 to 20"),
        ("immune = '2x legs'", "`2`", "the value of `legs`"),
        (
            "armour = { head = { left = 1 } }",
            "takes 1 label",
            "`armour[head]`",
        ),
        ("armour = '{head=1}'", "braces cannot", "`armour[head]=...`"),
        ("armour = [1, 2, 3]", "needs a single value", "{ head = 2"),
        ("frame = { head = 1 }", "has one value", "`frame = ...`"),
        ("resist = { 3 = 1 }", "no label `3`", "allow: 1, 2"),
    ] {
        desk(SHOWN, &format!("{ONE_ROUND}{line}"))
            .refuses(&["s.toml"], &["s.toml:5:", message, fix]);
    }
    let without_default = desk(
        "stat kit[Location]: number\nround { }",
        &format!("{ONE_ROUND}kit.head = 1"),
    );
    without_default.refuses(
        &["s.toml"],
        &["`kit = { head = ... }`", "`kit = { body = ... }`"],
    );
}

#[test]
fn too_many_labels_for_the_figures_are_refused() {
    let desk = desk(
        "figure s[n: 1..1000] = 0\nround { }",
        &format!("{ONE_ROUND}count = 1000"),
    );
    desk.refuses(&["s.toml"], &["limit of 1,000,000 values for labels"]);
}

#[test]
fn a_sweep_varies_one_label_and_measures_another() {
    let words = [
        "sweep",
        "s.toml",
        "--exact",
        "--vary",
        "units.hulk.armour[legs]=0,3",
        "--metric",
        "scout.hits[legs]",
    ];
    let report = duel().json(&words);
    assert_close(mean(&report["points"][0], "scout.hits[legs]"), 0.0);
    assert_close(mean(&report["points"][1], "scout.hits[legs]"), 0.806074536);
}

#[test]
fn a_check_says_which_label_was_edited() {
    let desk = duel();
    desk.run(&["check", "s.toml", "--update"]).expect(0);
    desk.run(&["check", "s.toml"]).expect(0);
    desk.edit("s.toml", "head = 2", "head = 1");
    let told = desk.run(&["check", "s.toml"]).expect(1).out;
    assert!(told.contains("units.scout.armour[head]: 2 → 1"), "{told}");
}

#[test]
fn tune_writes_one_label_however_the_scenario_gave_the_stat() {
    for line in [
        "",
        "armour = { body = 4 }",
        "armour = '2x head, 4x body, 3x legs'",
        "[units.hulk.armour]\nlegs = 3",
    ] {
        let desk = duel();
        desk.write("s.toml", desk.read("s.toml") + line);
        let vary = "units.hulk.armour[legs]=0..3";
        let target = "scout.wins=0.67..0.68";
        desk.run(&[
            "tune", "s.toml", "--exact", "--vary", vary, "--target", target, "--write", "tuned",
        ])
        .expect(0);
        let tuned = desk.json(&["tuned/s.toml", "--exact"]);
        assert_close(mean(&tuned, "scout.wins"), 0.672896997);
    }
}

#[test]
fn tune_writes_an_addition_to_every_label_as_sums() {
    let desk = desk(SHOWN, &format!("{ONE_ROUND}armour = 4  # thick\n"));
    let words = [
        "tune",
        "s.toml",
        "--exact",
        "--vary",
        "units.a.armour+=0..2",
        "--target",
        "a.has=14..16",
    ];
    desk.run(&[&words[..], &["--write", "tuned"]].concat())
        .expect(0);
    assert_each(
        &desk.json(&["tuned/s.toml", "--exact"]),
        "a.has[*]",
        [5.0; 3],
    );
    assert!(desk.read("tuned/s.toml").contains("# thick"));
}

#[test]
fn the_terminal_shows_the_sum_and_the_files_show_each_label() {
    let desk = duel();
    let told = desk
        .run(&["s.toml", "--exact", "--out", "out"])
        .expect(0)
        .out;
    assert!(told.contains("2.552") && !told.contains("hits["), "{told}");
    assert!(
        desk.read("out/summary.csv")
            .contains("scout.hits[legs],0.806")
    );
    assert!(desk.path("out/hits.png").exists() && desk.path("out/hits_by_label.png").exists());
}

#[test]
fn the_schema_offers_each_label() {
    let schema = duel()
        .run(&["schema", "--rules", "game.rules"])
        .expect(0)
        .json();
    let unit = "/then/properties/units/additionalProperties/properties";
    let of_rules = schema["allOf"].as_array().unwrap().last().unwrap();
    let head = of_rules.pointer(&format!("{unit}/armour/anyOf/0/properties/head/type"));
    assert_eq!(head, Some(&"integer".into()));
}
