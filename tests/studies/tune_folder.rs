//! `tune` on several scenarios at once, and its answer in the designer's own files.

use std::fs;

use serde_json::Value;

use crate::duel::{self, RULES, SCENARIO, TABLE, first_wins};
use crate::harness::{Desk, assert_close, mean, project};
use crate::reading::{assert_says, cell, labels_of, list, words};
use crate::tune_cells::{edits, tune};

/// A folder of duels, each with Ann's skill and the range of her wins. Bob always reads `hit[heavy,veteran]`.
fn folder(duels: &[(&str, &str, f64, f64)]) -> Desk {
    let desk = Desk::with(&[("game/duel.rules", RULES), ("game/hit.csv", TABLE)]);
    for (name, skill, min, max) in duels {
        let scenario = SCENARIO.replace("\"trained\"", &format!("\"{skill}\""));
        let expect = format!("[[expect]]\nmetric = 'ann.wins'\nmin = {min}\nmax = {max}\n");
        desk.write(&format!("game/{name}.toml"), scenario + &expect);
    }
    desk
}

fn around(chance: f64) -> (f64, f64) {
    (chance - 0.004, chance + 0.004)
}

/// Only Bob's cell is read by all three, and one change to it suits them all.
fn three_duels() -> Desk {
    let [green, trained, veteran] = [16, 11, 6].map(|needed| around(first_wins(needed, 14)));
    folder(&[
        ("green", "green", green.0, green.1),
        ("trained", "trained", trained.0, trained.1),
        ("veteran", "veteran", veteran.0, veteran.1),
    ])
}

fn conflicts(report: &Value) -> Vec<Vec<&str>> {
    let all = list(&report["conflicts"]).iter();
    all.map(|conflict| {
        list(conflict)
            .iter()
            .map(|it| it["scenario"].as_str().unwrap())
            .collect()
    })
    .collect()
}

#[test]
fn every_expectation_is_a_target_and_one_cell_is_preferred_to_three() {
    let desk = three_duels();
    desk.run(&words("check game")).expect(1);
    let report = tune(&desk, "game --vary tables.hit --write tuned", 0);
    assert_eq!(edits(&report), ["heavy,veteran=14"]);
    assert_eq!(list(&report["targets"]).len(), 3);
    assert_eq!(
        desk.read("tuned/hit.csv"),
        TABLE.replace("19,16,11", "19,16,14")
    );
    desk.run(&words("check tuned")).expect(0);
}

#[test]
fn values_given_by_hand_are_held_to_every_scenario() {
    let desk = three_duels();
    let report = tune(
        &desk,
        "game --vary tables.hit[heavy,veteran]=all --write tuned",
        0,
    );
    assert_eq!(edits(&report), ["heavy,veteran=14"]);
    desk.run(&words("check tuned")).expect(0);
}

#[test]
fn a_target_is_asked_of_each_scenario_in_place_of_its_expectations() {
    let desk = three_duels();
    let ran = desk
        .run(&words(
            "tune game --vary tables.hit --target ann.wins=0.45..0.9 --json",
        ))
        .expect(0);
    // Only the green Ann, at 40%, is outside. Needing 15 she wins 46%, and against Bob's 13 it is 45.5%.
    assert_eq!(edits(&ran.json()), ["light,green=15"]);
    assert_says(&ran.err, &["`simulate check` would fail"]);
}

#[test]
fn targets_that_conflict_are_named_and_the_nearest_table_meets_the_others() {
    let desk = folder(&[
        ("easy", "trained", 0.7, 0.8),
        ("hard", "trained", 0.5, 0.6),
        ("other", "green", 0.45, 0.5),
    ]);
    let report = tune(&desk, "game --vary tables.hit --write tuned", 1);
    assert_eq!(conflicts(&report), [["easy", "hard"]]);
    let targets = list(&report["targets"]);
    assert_eq!(
        targets
            .iter()
            .filter(|it| it["standing"] == "within")
            .count(),
        2
    );
    assert_eq!(targets[2]["standing"], "within");
    assert!(!desk.path("tuned/easy.toml").exists());
    let ran = desk.run(&words("tune game --vary tables.hit")).expect(1);
    assert_says(
        &ran.out,
        &["ann.wins in easy (70% to 80%) and ann.wins in hard (50% to 60%) conflict"],
    );
}

#[test]
fn a_target_that_is_out_of_reach_is_named_alone() {
    // Needing 20 against a Bob who never misses, Ann still wins 5%.
    let desk = folder(&[("never", "green", 0.0, 0.01), ("fine", "veteran", 0.5, 1.0)]);
    assert_eq!(
        conflicts(&tune(&desk, "game --vary tables.hit", 1)),
        [["never"]]
    );
}

#[test]
fn the_copies_of_a_folder_get_the_baselines_that_a_check_needs() {
    let desk = three_duels();
    desk.write("game/plain.toml", SCENARIO);
    desk.write(
        "game/child.toml",
        "extends = 'plain.toml'\n[units.ann]\nbonus = 1\n",
    );
    desk.write(
        "game/other.toml",
        "rules = 'minimal'\n[units.a]\n[units.b]\n",
    );
    desk.run(&words(
        "check game/plain.toml game/child.toml game/other.toml --update",
    ))
    .expect(0);
    for _ in 0..2 {
        tune(&desk, "game --vary tables.hit --write tuned", 0);
    }
    fs::remove_dir_all(desk.path("game")).unwrap();
    desk.run(&words("check tuned")).expect(0);
    assert_close(
        mean(&desk.json(&words("tuned/child.toml --exact")), "ann.wins"),
        first_wins(10, 14),
    );
}

#[test]
fn a_cell_that_one_scenario_sets_for_itself_is_left_alone_and_stays_its_own() {
    let desk = folder(&[("plain", "trained", 0.7, 0.8)]);
    desk.write(
        "game/own.toml",
        format!("{SCENARIO}[tables]\n'hit[light,trained]' = 12\n"),
    );
    let ran = desk
        .run(&words("tune game --vary tables.hit --write tuned --json"))
        .expect(0);
    assert_says(
        &ran.err,
        &["a scenario has its own value", "hit[light,trained]"],
    );
    // Against Bob's 12 and 13, Ann wins 69% and 71%.
    assert_eq!(edits(&ran.json()), ["heavy,veteran=13"]);
    for (name, ann) in [("plain", 11), ("own", 12)] {
        let report = desk.json(&words(&format!("tuned/{name}.toml --exact")));
        assert_close(mean(&report, "ann.wins"), first_wins(ann, 13));
    }
}

#[test]
fn scenarios_with_different_files_for_the_table_are_refused() {
    let desk = three_duels();
    desk.write("game/second.csv", TABLE);
    desk.write(
        "game/own.toml",
        format!("{SCENARIO}[tables]\nhit = 'second.csv'\n"),
    );
    desk.refuses(
        &words("tune game --vary tables.hit"),
        &["do not share one table", "second.csv"],
    );
}

#[test]
fn a_workbook_is_copied_with_only_the_listed_cells_changed() {
    let desk = Desk::new();
    for file in ["charts.xlsx", "sniper.toml"] {
        desk.write(
            file,
            fs::read(project(&format!("tests/studies/own_workbook/{file}"))).unwrap(),
        );
    }
    let flags = "--vary tables.regular_hit --target sniper.wins=0.2..0.6 --set max_rounds=8 --set units.patrol.count=1 --set units.sniper.health=1";
    let report = tune(&desk, &format!("sniper.toml {flags} --write tuned"), 0);
    assert_says(
        &desk.read("tuned/sniper.toml"),
        &["regular_hit = \"charts.xlsx#Regular Hit Chart\""],
    );
    let [before, after] =
        ["sniper.toml", "tuned/sniper.toml"].map(|it| desk.json(&["table", it, "regular_hit"]));
    let changed = list(&after["cells"])
        .iter()
        .filter(|it| cell(&before, &labels_of(it))["text"] != it["text"]);
    let changed: Vec<String> = changed
        .map(|it| format!("{}={}", labels_of(it), it["text"].as_str().unwrap()))
        .collect();
    assert!(!changed.is_empty());
    assert_eq!(changed, edits(&report));
    assert_eq!(report["edits"][0]["file"], "charts.xlsx");
    assert_says(
        report["edits"][0]["address"].as_str().unwrap(),
        &["Regular Hit Chart!"],
    );
}

#[test]
fn a_formula_is_never_chosen_and_never_overwritten() {
    let desk = duel::desk_with("[tables]\nhit = 'charts.xlsx'");
    let workbook = crate::tune_write::workbook(&TABLE.replace("light,16,11", "light,16,=11"));
    desk.write("charts.xlsx", &workbook);
    let target = "--target ann.wins=0.55..0.6 --write tuned --json";
    let chosen = desk
        .run(&words(&format!(
            "tune duel.toml --vary tables.hit {target}"
        )))
        .expect(0);
    assert_says(
        &chosen.err,
        &["a formula gives the value", "hit[light,trained]"],
    );
    assert_eq!(edits(&chosen.json()), ["heavy,veteran=7"]);

    let by_hand = desk
        .run(&words(&format!(
            "tune duel.toml --vary tables.hit[light,trained]=13 {target}"
        )))
        .expect(0);
    assert_says(&by_hand.err, &["lacks the changes", "formula"]);
    assert_eq!(fs::read(desk.path("tuned/charts.xlsx")).unwrap(), workbook);
    assert_close(
        mean(&desk.json(&words("tuned/duel.toml --exact")), "ann.wins"),
        first_wins(13, 11),
    );
}

#[test]
fn a_path_into_an_encounter_is_written_into_the_file_that_lists_them() {
    let encounters = "[units.cy]\narmour = 'light'\nskill = 'veteran'\n[[encounter]]\nunits = ['bob']\n\
                      [[encounter]]\nname = 'Last'\nunits = ['cy']\nset = { units.ann.bonus = 9 }\n";
    let desk = duel::desk_with(encounters);
    desk.write("day.toml", "extends = 'duel.toml'\n");
    // She has to win both. With a bonus of 9, 8 and 7 in the second, that is 65%, 63% and 61%.
    for (scenario, path) in [("duel.toml", "2.set"), ("day.toml", "Last")] {
        let path = format!("encounter.{path}.units.ann.bonus");
        let report = tune(
            &desk,
            &format!("{scenario} --vary {path}=0..10 --target ann.wins=..0.62 --write tuned"),
            0,
        );
        assert_eq!(report["set"][&path], 7);
        let copy = desk.json(&words(&format!("tuned/{scenario} --exact")));
        assert_close(
            mean(&copy, "ann.wins"),
            first_wins(11, 11) * first_wins(4, 11),
        );
    }
}
