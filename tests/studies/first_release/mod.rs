//! A baseline of a built-in game, as the first release wrote it. Never write the files in this folder again.

use crate::harness::Desk;
use crate::reading::assert_says;

fn desk() -> Desk {
    Desk::with(&[
        ("grenades.toml", include_str!("grenades.toml")),
        (
            "grenades.baseline.json",
            include_str!("grenades.baseline.json"),
        ),
    ])
}

#[test]
fn it_passes_although_the_game_now_counts_more() {
    let desk = desk();
    assert!(!desk.read("grenades.baseline.json").contains("all_hits"));
    assert!(desk.json(&["grenades.toml", "--exact"])["metrics"]["blue.all_hits"].is_object());
    let shown = desk.run(&["check", "."]).expect(0).out;
    assert_says(&shown, &["simulate's own copy of the game was edited"]);
}

#[test]
fn it_still_fails_on_a_change_of_the_designers_own() {
    for (old, new, metric) in [
        ("\"good\"", "\"expert\"", "blue.wins"),
        ("[units.thrower]", "[units.bomber]", "bomber.out"),
    ] {
        let desk = desk();
        desk.edit("grenades.toml", old, new);
        let report = desk.run(&["check", ".", "--json"]).expect(1);
        assert_says(&report.out, &[metric]);
    }
}
