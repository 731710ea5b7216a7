//! What rules declare beside their tallies: totals, ratios, and who a tally is against.

use serde_json::Value;

use crate::harness::{Desk, assert_close, mean, project};
use crate::reading::{assert_estimates, assert_says, cell, number, rows, words};

/// A shot hits on 4 or more, and grazes on a 3. Either kills.
const RULES: &str = r#"
stat health: 0..9 = 1
stat armed = true
tally hits, kills, shots, grazes
total touches = hits + grazes
ratio hit_rate "Hit rate" = hits / shots as percent
ratio shots_per_touch = shots / touches
ratio pace "Shots a round" = shots / rounds
out when health == 0

round {
    for actor in standing where actor.armed {
        if actor is out { skip }
        let target = random(enemies of actor) else skip
        actor.shots += 1
        let rolled = d6
        if rolled < 3 { skip }
        if rolled == 3 { actor.grazes += 1 } else { actor.hits += 1 }
        target.health -= 1
        actor.kills += 1 against target
    }
}
"#;

/// One shot at one of four figures, of whom three are sheep.
const HUNT: &str = "rules = \"game.rules\"\nmax_rounds = 1\n[units.hunter]\n\
    [units.sheep]\nside = \"herd\"\ncount = 3\narmed = false\n\
    [units.goat]\nside = \"herd\"\narmed = false\n";

fn desk() -> Desk {
    let duel = "rules = \"game.rules\"\n[units.a]\n[units.b]\n";
    Desk::with(&[
        ("game.rules", RULES),
        ("duel.toml", duel),
        ("hunt.toml", HUNT),
    ])
}

fn ratio(report: &Value, name: &str) -> f64 {
    number(&report["ratios"][name]["mean"])
}

#[test]
fn a_ratio_is_given_for_each_unit_and_side_apart_from_the_metrics() {
    let report = desk().json(&words("hunt.toml --exact"));
    assert_close(ratio(&report, "hunter.hit_rate"), 0.5);
    assert_close(ratio(&report, "hunter.shots_per_touch"), 1.5);
    assert_close(ratio(&report, "hunter.pace"), 1.0);
    assert_close(mean(&report, "hunter.touches"), 2.0 / 3.0);
    assert_eq!(report["ratios"]["hunter.hit_rate"]["title"], "Hit rate");
    for owner in ["herd", "sheep", "goat"] {
        let over_nothing = &report["ratios"][format!("{owner}.hit_rate")];
        assert_eq!(over_nothing.get("mean"), Some(&Value::Null));
    }
    let mut metrics = report["metrics"].as_object().unwrap().values();
    assert!(metrics.all(|metric| metric["distribution"].is_array()));
}

/// `--metric` counts the covariance over all trials, where a declared ratio takes it from the first few.
#[test]
fn the_interval_of_a_declared_ratio_is_that_of_the_same_expression() {
    let width = |entry: &Value| number(&entry["high"]) - number(&entry["low"]);
    for engine in ["walk", "interpreter", "native", "machine"] {
        let command = format!(
            "duel.toml --trials=40k --engine={engine} --metric=b.hit_rate --metric=b.shots/(b.hits+b.grazes)"
        );
        let report = desk().json(&words(&command));
        for (name, asked, right) in [
            ("b.hit_rate", "b.hit_rate", 0.5),
            ("b.shots_per_touch", "b.shots/(b.hits+b.grazes)", 1.5),
        ] {
            let declared = &report["ratios"][name];
            assert_estimates(declared, right);
            assert_close(ratio(&report, name), mean(&report, asked));
            let share = width(declared) / width(&report["metrics"][asked]);
            assert!((0.9..1.1).contains(&share), "{engine}: {name}: {share}");
        }
    }
}

#[test]
fn who_put_out_whom_is_counted_for_each_pair_of_units() {
    let desk = desk();
    for (how, within) in [("--exact", 1e-9), ("--trials=20k", 0.02)] {
        desk.run(&["hunt.toml", how]).expect(0);
        let rows = rows(&desk, "reports/hunt/against.csv");
        for (unit, target, right) in [
            ("hunter", "sheep", 0.5),
            ("hunter", "goat", 1.0 / 6.0),
            ("goat", "hunter", 0.0),
        ] {
            let mut rows = rows.iter();
            let row = rows.find(|row| row["unit"] == unit && row["against"] == target);
            let found: f64 = row.unwrap()["mean"].parse().unwrap();
            assert!((found - right).abs() < within, "{unit}, {target}: {found}");
        }
        assert!(desk.path("reports/hunt/against_kills.png").is_file());
    }
}

#[test]
fn every_unit_has_a_row_in_the_terminal_and_on_the_page() {
    let unit = |at: usize| format!("[units.u{at}x]\nside = \"s{}\"\n", at % 2);
    let units: String = (0..12).map(unit).collect();
    let desk = desk();
    desk.write("many.toml", format!("rules = \"game.rules\"\n{units}"));
    let shown = desk.run(&words("many.toml --trials=500")).expect(0).out;
    let page = desk.read("reports/many/report.html");
    for at in 0..12 {
        assert_says(&shown, &[&format!("· u{at}x")]);
        assert_says(&page, &[&format!("· u{at}x")]);
    }
    assert!(desk.path("reports/many/by_unit.png").is_file());
}

#[test]
fn a_mistake_in_a_declaration_is_told_with_its_fix() {
    for (line, wanted) in [
        ("ratio r = hits / shotz", "did you mean `shots`?"),
        ("ratio r = hits + grazes / shots", "write it like"),
        ("ratio r = hits / shots + kills", "between brackets"),
        ("ratio hits = kills / shots", "hits"),
        ("total t = hits + hits", "name each tally once"),
        ("rule r(a) { a.health -= 1 against a }", "only a tally"),
        (
            "rule r(a) { a.kills += 1 against random(enemies of a) }",
            "with `let` first",
        ),
    ] {
        let desk = desk();
        desk.write("game.rules", format!("{RULES}{line}\n"));
        desk.refuses(&["duel.toml"], &["game.rules:23", wanted]);
    }
}

#[test]
fn the_new_words_are_still_free_as_names() {
    let rules = "stat ratio = 2\nstat against = 3\ntally total, percent\n\
                 round { for it in standing {\n let against = it.against\n it.total += against\n it.percent += it.ratio } }";
    let desk = desk();
    desk.write("game.rules", rules);
    let report = desk.json(&words("duel.toml --exact --set=max_rounds=1"));
    assert_close(mean(&report, "a.total"), 3.0);
    assert_close(mean(&report, "a.percent"), 2.0);
}

#[test]
fn in_firefight_nobody_is_killed_without_a_hit_of_some_kind() {
    for scenario in ["squads", "grenades"] {
        let path = project(&format!("scenarios/{scenario}.toml"));
        let unexplained = "blue.kills > blue.all_hits";
        let run = [&path, "--trials=2000", "--metric", unexplained];
        let desk = Desk::new();
        let report = desk.json(&run);
        assert!(mean(&report, "blue.kills") > 0.5);
        assert_eq!(mean(&report, unexplained), 0.0);
        assert_says(&desk.run(&run).expect(0).out, &["all hits", "kills"]);
        let page = desk.read(&format!("reports/{scenario}/report.html"));
        assert_eq!(page.contains(": hits by side"), scenario == "squads");
        assert_says(&page, &[": all hits by side", "hits, strays, direct hits"]);
    }
}

#[test]
fn a_total_that_only_repeats_its_tally_is_not_listed_as_a_change() {
    let sniper = project("scenarios/sniper.toml");
    let compare = ["compare", &sniper, "--set=units.patrol.count=1", "--exact"];
    let shown = Desk::new().run(&compare).expect(0).out;
    assert!(shown.contains("blue.hits"), "{shown}");
    assert!(!shown.contains("all_hits"), "{shown}");
}

/// The sniper needs 8 against a walking man, and 6 with his bonus. The patrol needs 19 and then 13.
#[test]
fn the_sniper_hits_as_often_as_the_view_says_and_his_summary_fits_one_screen() {
    let sniper = project("scenarios/sniper.toml");
    let desk = Desk::new();
    let report = desk.json(&[&sniper, "--exact"]);
    assert_close(ratio(&report, "blue.hit_rate"), 0.75);
    assert_close(ratio(&report, "patrol.hit_rate"), 0.1 * 0.4);
    let view = desk.json(&["table", &sniper, "sniper_specialty_hit_chance"]);
    assert_close(number(&cell(&view, "walking,expert,still")["value"]), 0.75);
    let ran = desk.run(&[&sniper]).expect(0);
    let lines = ran.out.lines().count() + ran.err.lines().count();
    assert!(lines < 24, "{}", ran.out);
}
