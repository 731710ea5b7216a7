//! `check` on a cell that has left its order since the baseline.

use crate::duel;
use crate::harness::Desk;
use crate::reading::{assert_says, list, words};

/// No fight reads this cell, so nothing drifts.
fn break_order(desk: &Desk) {
    desk.edit("hit.csv", "none,11,6,3", "none,11,6,7");
}

fn checked(more: &str) -> Desk {
    let desk = duel::desk_with(more);
    desk.run(&words("check duel.toml --update")).expect(0);
    desk
}

#[test]
fn it_is_mentioned_and_fails_only_where_the_scenario_says_so() {
    for (section, status) in [
        ("", 0),
        ("[check]\norder = false", 0),
        ("[check]\norder = true", 1),
    ] {
        let desk = checked(section);
        break_order(&desk);
        let ran = desk.run(&words("check duel.toml")).expect(status);
        assert_says(
            &ran.out,
            &[
                "Out of order since the baseline",
                "hit[none,veteran] is `7`",
            ],
        );
        let report = desk.run(&words("check duel.toml --json")).json();
        assert_eq!(list(&report["scenarios"][0]["out_of_order"]).len(), 2);
    }
}

#[test]
fn an_update_accepts_it_and_only_a_new_pair_fails_again() {
    let desk = checked("[check]\norder = true");
    break_order(&desk);
    desk.run(&words("check duel.toml --update")).expect(0);
    desk.edit("hit.csv", "none,11,6,7", "none,12,6,8");
    let ran = desk.run(&words("check duel.toml")).expect(0);
    assert!(!ran.out.contains("Out of order"));
    desk.edit("hit.csv", "heavy,19", "heavy,15");
    desk.run(&words("check duel.toml")).expect(1);
}

#[test]
fn a_new_folder_turns_it_on() {
    let desk = Desk::new();
    desk.run(&words("new game --from firefight")).expect(0);
    desk.run(&words("check game/rifles.toml --update"))
        .expect(0);
    desk.edit(
        "game/regular_hit.csv",
        "standing,14,16,19",
        "standing,17,16,19",
    );
    let report = desk
        .run(&words("check game/rifles.toml --json"))
        .expect(1)
        .json();
    assert!(
        list(&report["checks"])
            .iter()
            .all(|it| it["verdict"] == "pass")
    );
}
