//! Rules that are written in several files.

use crate::fight::{Fight, assert_says};
use crate::harness::mean;

const SCENARIO: &str = "rules = 'rules/game.rules'\nmax_rounds = 1\n[units.a]\n[units.b]\n";

const GAME: &str = r#"include "parts/harm.rules"
include "core.rules"
round { for actor in figures { actor.score += harm() } }
"#;

const HARM: &str = r#"include "../core.rules"
table blow[roll: 1..2] -> number from "blow.csv"
rule harm() { blow[d2] + bonus }
"#;

/// Both files include `core.rules`, by different paths. A figure scores 2 or 4, and 10 more.
fn game() -> Fight {
    Fight::new(SCENARIO)
        .file("rules/game.rules", GAME)
        .file("rules/core.rules", "tally score\nsetting bonus = 10\n")
        .file("rules/parts/harm.rules", HARM)
        .file("rules/parts/blow.csv", "roll,harm\n1,2\n2,4\n")
}

#[test]
fn a_path_starts_from_its_own_file_and_no_file_is_read_twice() {
    game().has(&[("a.score", 13.0)]);
}

#[test]
fn steps_run_in_the_order_in_which_they_are_included() {
    let rules = "setup { bonus = 1 }\ninclude \"twice.rules\"\nsetup { bonus += 1 }\n";
    game()
        .file("rules/game.rules", &format!("{rules}{GAME}"))
        .file("rules/twice.rules", "setup { bonus *= 2 }")
        .has(&[("a.score", 6.0)]);
}

#[test]
fn a_mistake_is_shown_in_the_file_that_has_it() {
    let with_harm = |text: &str| game().file("rules/parts/harm.rules", text);
    with_harm("\nrule harm() { bonsu }").is_refused(&["harm.rules:2:15", "`bonus`"]);
    with_harm("rule harm() { 1 / (d2 - 1) }").is_refused(&["harm.rules:1:", "divides by zero"]);
    with_harm("tally score").is_refused(&["core.rules:1:7", "harm.rules:1:7"]);
    with_harm("round { }").is_refused(&["game.rules:3:1", "harm.rules:1:7"]);
    with_harm("include \"hram.rules\"").is_refused(&["harm.rules:1:", "did you mean `harm.rules`"]);
    with_harm("include core.rules").is_refused(&["harm.rules:1:9", "between quotes"]);
}

#[test]
fn a_circle_is_named() {
    game()
        .file("rules/core.rules", "include \"./game.rules\"")
        .is_refused(&[
            "core.rules:1:",
            "game.rules → harm.rules → core.rules → game.rules",
        ]);
}

#[test]
fn there_is_a_limit_to_the_files_of_a_game() {
    let mut game = game().file("rules/core.rules", "include \"0.rules\"");
    for number in 0..100 {
        let text = format!("include \"{}.rules\"", number + 1);
        game = game.file(&format!("rules/{number}.rules"), &text);
    }
    game.is_refused(&["limit of 100 files"]);
}

#[test]
fn a_built_in_game_is_included_by_its_name() {
    let house_rule = "tally luck\nfinish { for actor in figures { actor.luck += d6 } }";
    let including = |name: &str| {
        game().file(
            "rules/game.rules",
            &format!("include \"{name}\"\n{house_rule}"),
        )
    };
    including("minimal").has(&[("a.luck", 3.5)]);
    including("minimal.rules").is_refused(&["include \"minimal\""]);
}

#[test]
fn a_change_to_an_included_file_is_a_change_to_the_rules() {
    let game = game();
    let digest = || game.run(&["--exact"]).expect(0).json()["digest"].clone();
    let before = digest();
    game.desk.edit("rules/core.rules", "10", "11");
    assert_ne!(digest(), before);
}

#[test]
fn the_copies_that_tune_writes_need_nothing_outside_their_folder() {
    let game = game();
    let flags = [
        "--exact",
        "--target",
        "a.score=14.9..15.1",
        "--vary",
        "tables.blow[2]=4..9",
        "--write",
        "tuned",
    ];
    game.command("tune", &flags).expect(0);
    std::fs::remove_dir_all(game.desk.path("rules")).unwrap();
    let report = game.desk.json(&["tuned/fight.toml", "--exact"]);
    assert_eq!(mean(&report, "a.score"), 15.0);
    assert_says(
        &game.desk.read("tuned/game.rules"),
        &["include \"harm.rules\""],
    );
}
