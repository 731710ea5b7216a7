//! Scenarios and rules as people type them.

use crate::harness::{Desk, assert_close, mean, project};

const FIGHT: &str = "rules = \"own.rules\"\n[units.a]\nhealth = 1\n[units.b]\nhealth = 1\n";

/// Each hits half the time and one hit kills, so the first wins two times in three.
fn desk(saved: impl Fn(&str) -> Vec<u8>) -> Desk {
    let desk = Desk::with(&[("to_hit.csv", "armour,needed\nlight,4\nhalf_cover,7\n")]);
    desk.write(
        "own.rules",
        saved(&std::fs::read_to_string(project("rules/minimal/minimal.rules")).unwrap()),
    );
    desk.write("fight.toml", saved(FIGHT));
    desk
}

#[track_caller]
fn assert_mean(desk: &Desk, metric: &str, right: f64) {
    assert_close(mean(&desk.json(&["fight.toml", "--exact"]), metric), right);
}

#[test]
fn a_byte_order_mark_windows_line_ends_tabs_and_utf_16_change_nothing() {
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace("    ", "\t").trim_end().into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
    ];
    forms
        .into_iter()
        .for_each(|form| assert_mean(&desk(form), "a.wins", 2.0 / 3.0));
}

#[test]
fn case_spaces_and_hyphens_do_not_matter_in_a_label() {
    for label in ["Half Cover", "half-cover", " HALF_COVER "] {
        let desk = desk(|text| text.into());
        desk.write("fight.toml", format!("{FIGHT}Armour = \"{label}\"\n"));
        assert_mean(&desk, "b.wins", 1.0);
    }
}

#[test]
fn units_stats_and_tallies_may_be_in_any_script() {
    let desk = desk(|text| {
        text.replace("hits", "попадания")
            .replace("units.a", "units.\"騎士\"")
            .into()
    });
    assert_mean(&desk, "騎士.попадания", 2.0 / 3.0);
    desk.run(&["fight.toml", "--trials", "100"]).expect(0);
    assert!(desk.path("reports/fight/попадания.png").exists());
}

#[test]
fn curly_quotes_get_an_error_that_says_so() {
    for (file, straight, curly) in [
        ("fight.toml", "\"own.rules\"", "“own.rules”"),
        ("own.rules", "\"to_hit.csv\"", "“to_hit.csv”"),
    ] {
        let desk = desk(|text| text.into());
        desk.edit(file, straight, curly);
        desk.refuses(&["fight.toml"], &[file, "curly"]);
    }
    desk(|text| text.into()).refuses(
        &["fight.toml", "--set", "units.a.armour=“light”"],
        &["curly"],
    );
}

#[test]
fn a_line_that_is_not_toml_gets_its_fix() {
    for (line, fix) in [
        ("armour = light", "write `\"light\"`"),
        ("[units.orc chief]", "[units.\"orc chief\"]"),
        ("// a note", "start a comment with `#`"),
        ("count = 1,000", "2_000_000"),
        ("armour = \"light", "closing quote"),
        ("health = 2", "twice"),
    ] {
        let desk = desk(|text| text.into());
        desk.write("fight.toml", format!("{FIGHT}{line}\n"));
        desk.refuses(&["fight.toml"], &["fight.toml:6", fix]);
    }
}
