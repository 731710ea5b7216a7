//! Cryptworld: specific checks, through `odds --rules`.

use serde_json::Value;

use crate::fight::{assert_same, counted};
use crate::harness::{Desk, assert_close, distribution, mean};

fn odds(expression: &str, flags: &[&str]) -> Value {
    Desk::new().json(&[&["odds", "--rules", "cryptworld", expression], flags].concat())
}

/// Asserts how many faces of the d100 give each outcome.
#[track_caller]
fn assert_faces(report: &Value, faces: &[(&str, u8)]) {
    let value = &report["metrics"]["value"];
    let found: Vec<(String, f64)> = serde_json::from_value(value["distribution"].clone()).unwrap();
    assert_eq!(found.len(), faces.len(), "{found:?}");
    for ((outcome, chance), (right, count)) in found.iter().zip(faces) {
        assert_eq!(outcome, right);
        assert_close(*chance, f64::from(*count) / 100.0);
    }
    assert!(value["mean"].is_null(), "a named outcome has no mean");
}

#[test]
fn a_skill_check_reads_column_three() {
    // Margins 0 to 4 are L, 5 to 29 M, 30 to 49 H, and 50 to 64 C.
    assert_faces(
        &odds("skill_check(65)", &[]),
        &[("miss", 35), ("L", 5), ("M", 25), ("H", 20), ("C", 15)],
    );
}

#[test]
fn an_ability_check_reads_column_two() {
    // Margin 0 is L, 1 to 9 M, 10 to 29 H, and 30 to 64 C.
    assert_faces(
        &odds("ability_check(65)", &[]),
        &[("miss", 35), ("L", 1), ("M", 9), ("H", 20), ("C", 35)],
    );
}

#[test]
fn the_columns_of_the_checks_are_settings() {
    let tenth = [("miss", 35), ("S", 10), ("L", 40), ("M", 15)];
    assert_faces(
        &odds("skill_check(65)", &["--set", "settings.skill_column=10"]),
        &tenth,
    );
    assert_faces(
        &odds(
            "ability_check(65)",
            &["--set", "settings.ability_column=10"],
        ),
        &tenth,
    );
}

#[test]
fn a_check_succeeds_on_a_roll_of_at_most_the_score() {
    assert_faces(&odds("skill_check(0)", &[]), &[("miss", 100)]);
    assert_faces(&odds("skill_check(1)", &[]), &[("miss", 99), ("L", 1)]);
    assert_faces(
        &odds("skill_check(100)", &[]),
        &[("L", 5), ("M", 25), ("H", 20), ("C", 50)],
    );
}

#[test]
fn a_margin_past_the_last_band_reads_its_row() {
    assert_faces(&odds("skill_check(500)", &[]), &[("C", 100)]);
}

#[test]
fn a_comparison_of_an_outcome_is_a_chance() {
    assert_close(mean(&odds("skill_check(65) >= H", &[]), "value"), 0.35);
}

#[test]
fn the_stamina_of_a_medium_result_is_two_d10_doubled() {
    let found = distribution(&odds("results[M].stamina", &[]), "value");
    assert_same(
        &found,
        &counted(&[10, 10], |roll| 2 * (roll[0] + roll[1])),
        "stamina",
    );
}

#[test]
fn the_defense_column_goes_up_by_one_for_each_fifteen_points() {
    let found = distribution(&odds("defense_column[d200]", &[]), "value");
    assert_same(
        &found,
        &counted(&[200], |roll| ((roll[0] + 14) / 15).min(10)),
        "column",
    );
}

#[test]
fn odds_takes_the_rules_tables_and_settings_of_a_scenario() {
    let desk = Desk::with(&[(
        "s.toml",
        "rules = 'cryptworld'\nsettings.skill_column = 2\n[units.a]\n[units.b]\n",
    )]);
    let report = desk.json(&["odds", "--rules", "s.toml", "skill_check(10)"]);
    assert_faces(&report, &[("miss", 90), ("L", 1), ("M", 9)]);
}

#[test]
fn odds_takes_a_rules_file() {
    let desk = Desk::with(&[(
        "my.rules",
        "rule best(bonus: number) { max(d4, d4) + bonus }\n",
    )]);
    assert_close(
        mean(
            &desk.json(&["odds", "--rules", "my.rules", "best(2)"]),
            "value",
        ),
        50.0 / 16.0 + 2.0,
    );
}

#[test]
fn a_misspelt_rule_or_a_missing_value_is_refused() {
    let desk = Desk::new();
    desk.refuses(
        &["odds", "--rules", "cryptworld", "skil_check(65)"],
        &["did you mean `skill_check`"],
    );
    desk.refuses(
        &["odds", "--rules", "cryptworld", "skill_check()"],
        &["takes 1 value"],
    );
    desk.refuses(&["odds", "skill_check(65)"], &["--rules"]);
}
