//! Control and direction characters in a name reach no screen and no file.

use crate::harness::Desk;

/// Escape, bell, delete, the one-byte CSI, a right-to-left override, isolate and mark, and a line separator.
const CONTROLS: &str = "\u{1b}\u{7}\u{7f}\u{9b}\u{202e}\u{2067}\u{200f}\u{2028}";

fn desk() -> Desk {
    let escapes: String = CONTROLS
        .chars()
        .map(|letter| format!("\\u{:04x}", u32::from(letter)))
        .collect();
    let scenario = format!(
        "name = \"duel{escapes}\"\nrules = 'minimal'\nmax_rounds = 2\n[units.\"or\\u202ec\"]\n[units.elf]\n"
    );
    let table = format!("armour,needed\nlight,4\nhea{CONTROLS}vy,5\n");
    let scenario = scenario + "[tables]\nto_hit = 'hit.csv'\n";
    Desk::with(&[("s.toml", &scenario), ("hit.csv", &table)])
}

#[track_caller]
fn assert_has_none(place: &str, text: &str) {
    assert!(
        !text.contains(|letter| CONTROLS.contains(letter)),
        "{place}: {text:?}"
    );
}

#[test]
fn no_command_passes_them_on() {
    let desk = desk();
    for command in [
        "run s.toml --out out",
        "run s.toml --json",
        "run s.toml --metric nothing",
        "trace s.toml",
        "trace s.toml --json",
        "compare s.toml --set max_rounds=3 --out out",
        "sweep s.toml --vary max_rounds=1..2 --out out",
        "table s.toml to_hit --out out",
        "matchups s.toml --out out",
        "check s.toml --update --markdown out/check.md",
    ] {
        let ran = desk.run(&command.split(' ').collect::<Vec<_>>());
        let ran = ran.expect(if command.ends_with("nothing") { 2 } else { 0 });
        assert_has_none(command, &ran.out);
        assert_has_none(command, &ran.err);
    }
    for (name, bytes) in desk.files("out") {
        assert_has_none("a file's name", &name);
        if !name.ends_with(".png") {
            assert_has_none(&name, &String::from_utf8(bytes).unwrap());
        }
    }
}

#[test]
fn json_keeps_the_name_whole() {
    let report = desk().json(&["s.toml", "--exact"]);
    assert_eq!(report["name"], format!("duel{CONTROLS}"));
}
