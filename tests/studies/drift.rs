//! `check` against a baseline: a real change fails, and nothing else does.

use std::fs;

use serde_json::Value;

use crate::duel::{self, first_wins, make_ann_need};
use crate::harness::{Desk, assert_close, project};
use crate::reading::{assert_says, list, number, words};

const SAMPLED: &str = "--sample --trials 100000";
const METHODS: [&str; 2] = ["", SAMPLED];

fn accepted(desk: Desk, flags: &str) -> Desk {
    desk.run(&words(&format!("check . --update {flags}")))
        .expect(0);
    desk
}

#[track_caller]
fn check(desk: &Desk, flags: &str, status: i32) -> Value {
    desk.run(&words(&format!("check . --json {flags}")))
        .expect(status)
        .json()
}

#[track_caller]
fn entry<'a>(report: &'a Value, metric: &str) -> &'a Value {
    list(&report["checks"])
        .iter()
        .find(|entry| entry["metric"] == metric)
        .unwrap()
}

fn squads() -> Desk {
    Desk::with(&[(
        "squads.toml",
        &fs::read_to_string(project("tests/cases/squads.toml")).unwrap(),
    )])
}

/// One roll of a cell's dice, as a tally.
fn one_roll(dice: &str, more: &str) -> Desk {
    let rules = r#"
        choice Weapon from damage
        table damage[Weapon] -> dice from "damage.csv"
        stat weapon: Weapon = club
        stat health = 1
        tally dealt
        out when health == 0
        round { for attacker in standing { attacker.dealt += damage[attacker.weapon] } }
    "#;
    let scenario =
        format!("rules = \"roll.rules\"\nmax_rounds = 1\n[units.ann]\n[units.bob]\n{more}");
    Desk::with(&[
        ("roll.rules", rules),
        ("damage.csv", &format!("weapon,dice\nclub,{dice}\n")),
        ("roll.toml", &scenario),
    ])
}

#[test]
fn a_cheap_fight_is_solved_and_passes_against_its_own_baseline() {
    let report = check(&accepted(duel::desk(), ""), "", 0);
    assert_eq!(report["verdict"], "pass");
    assert_eq!(report["scenarios"][0]["method"], "exact");
    assert_eq!(entry(&report, "ann.wins")["scenario"], "duel");
    assert!(
        list(&report["checks"])
            .iter()
            .all(|entry| entry["verdict"] == "pass")
    );
}

#[test]
fn two_hundred_other_seeds_pass_against_the_baseline_of_squads() {
    let desk = accepted(squads(), "--sample --trials 20000");
    let mut means = Vec::new();
    for seed in 2..202 {
        let report = check(&desk, &format!("--sample --trials 20000 --seed {seed}"), 0);
        means.push(number(&entry(&report, "rounds")["after"]).to_bits());
    }
    means.sort_unstable();
    means.dedup();
    assert!(
        means.len() > 100,
        "the seeds gave only {} different runs",
        means.len()
    );
}

#[test]
fn another_method_size_or_thread_count_is_not_drift() {
    for before in METHODS {
        let desk = accepted(duel::desk(), before);
        for after in [
            "--exact",
            "--sample --trials 300",
            "--sample --trials 1M --seed 0 --threads 7",
        ] {
            assert_eq!(check(&desk, after, 0)["verdict"], "pass");
        }
    }
}

#[test]
fn one_step_in_a_cell_fails_a_solved_fight() {
    let desk = accepted(duel::desk(), "");
    make_ann_need(&desk, 12);
    let report = check(&desk, "", 1);
    let wins = entry(&report, "ann.wins");
    assert_eq!(
        [
            &report["verdict"],
            &wins["verdict"],
            &entry(&report, "draw")["verdict"]
        ],
        ["fail", "fail", "pass"]
    );
    assert_close(number(&wins["before"]), 2.0 / 3.0);
    assert_close(number(&wins["after"]), first_wins(12, 11));
    assert_says(
        &desk.run(&["check", "."]).expect(1).out,
        &["hit[light,trained]: 11 → 12"],
    );
}

#[test]
fn one_step_in_a_cell_fails_a_sampled_fight() {
    let desk = accepted(duel::desk(), SAMPLED);
    make_ann_need(&desk, 12);
    for seed in 1..=10 {
        let summary = &check(&desk, &format!("{SAMPLED} --seed {seed}"), 1)["scenarios"][0];
        assert_eq!(summary["method"], "sample");
        assert!(number(&summary["detectable"]) < first_wins(11, 11) - first_wins(12, 11));
    }
    assert_says(
        &desk
            .run(&words(&format!("check . {SAMPLED}")))
            .expect(1)
            .out,
        &["hit[light,trained]: 11 → 12"],
    );
}

#[test]
fn a_fight_too_large_to_solve_is_sampled_and_one_step_fails_it() {
    let desk = accepted(squads(), "--trials 20000");
    let ran = desk
        .run(&words(
            "check . --trials 20000 --set tables.regular_hit[half_cover,average,still]+=1",
        ))
        .expect(1);
    assert_says(
        &ran.out,
        &[
            "20,000 trials",
            "regular_hit[half_cover,average,still]: 16 → 17",
        ],
    );
}

#[test]
fn a_solved_fight_fails_for_a_change_of_one_in_a_million() {
    let desk = accepted(one_roll("d1000/1000*(d1000/1000)", ""), "--exact");
    desk.edit(
        "damage.csv",
        "d1000/1000*(d1000/1000)",
        "d1000/1000*(d1000/999)",
    );
    assert_close(
        number(&entry(&check(&desk, "--exact", 1), "ann.dealt")["after"]) * 1e6,
        2.0,
    );
}

#[test]
fn a_million_trials_detect_about_half_a_point_and_say_so() {
    let desk = accepted(duel::desk(), "--sample");
    let detectable = number(&check(&desk, "--sample", 0)["scenarios"][0]["detectable"]);
    assert!((0.0045..0.0060).contains(&detectable), "{detectable}");
    assert_says(
        &desk.run(&words("check . --sample")).expect(0).out,
        &[&format!("{:.2} points", detectable * 100.0)],
    );
}

#[test]
fn an_edit_to_a_cell_that_is_not_read_passes_and_is_mentioned() {
    for flags in METHODS {
        let desk = accepted(duel::desk(), flags);
        desk.edit("hit.csv", "none,11", "none,20");
        let ran = desk.run(&words(&format!("check . {flags}"))).expect(0);
        assert_says(&ran.out, &["no scenario reads", "hit[none,green]: 11 → 20"]);
    }
}

#[test]
fn edits_that_cancel_out_pass() {
    let desk = accepted(duel::desk(), "");
    make_ann_need(&desk, 12);
    desk.edit("duel.toml", "bonus = 0", "bonus = 1");
    desk.edit("duel.rules", "# One hit kills.", "# A single hit kills.");
    assert_eq!(check(&desk, "", 0)["verdict"], "pass");
}

#[test]
fn one_die_tripled_in_place_of_three_dice_fails_though_the_mean_is_the_same() {
    for flags in METHODS {
        let desk = accepted(one_roll("3d6", ""), flags);
        desk.edit("damage.csv", "3d6", "3*d6");
        let report = check(&desk, flags, 1);
        let dealt = entry(&report, "ann.dealt");
        assert_eq!(dealt["verdict"], "fail");
        assert!(
            ["before", "after"]
                .iter()
                .all(|side| (number(&dealt[side]) - 10.5).abs() < 0.1),
            "{dealt}"
        );
        let ran = desk.run(&words(&format!("check . {flags}"))).expect(1);
        assert_says(&ran.out, &["damage[club]: 3d6 → 3*d6", "ann.dealt>="]);
    }
}

#[test]
fn a_tolerance_accepts_that_much_on_a_chance() {
    // In one round Ann's chance falls by 5 points and Bob's rises by half of that.
    for flags in METHODS {
        for (tolerance, verdict) in [(0.03, "fail"), (0.06, "pass")] {
            let flags = format!("{flags} --set max_rounds=1");
            let desk = accepted(
                duel::desk_with(&format!("[check]\ntolerance = {tolerance}")),
                &flags,
            );
            make_ann_need(&desk, 12);
            let report = desk.run(&words(&format!("check . --json {flags}"))).json();
            assert_eq!(entry(&report, "ann.wins")["verdict"], verdict);
            assert_eq!(entry(&report, "bob.wins")["verdict"], "pass");
        }
    }
}

#[test]
fn a_tolerance_accepts_that_share_of_any_other_mean() {
    // The mean rises by 1 in 50.5, which is 2%, and each tail by 1 point.
    for (tolerance, status) in [(0.015, 1), (0.025, 0)] {
        let desk = accepted(
            one_roll("d100", &format!("[check]\ntolerance = {tolerance}")),
            "",
        );
        desk.edit("damage.csv", "d100", "d100+1");
        assert_close(
            number(&entry(&check(&desk, "", status), "ann.dealt")["after"]),
            51.5,
        );
    }
}

#[test]
fn a_metric_that_appears_or_disappears_fails_whatever_the_tolerance() {
    let desk = accepted(duel::desk_with("[check]\ntolerance = 0.5"), "");
    desk.edit("duel.rules", "tally hits", "tally hits, parries");
    assert_eq!(
        entry(&check(&desk, "", 1), "ann.parries")["verdict"],
        "fail"
    );
    assert_says(&desk.run(&["check", "."]).out, &["ann.parries", "new"]);

    let desk = accepted(desk, "");
    desk.edit("duel.rules", "tally hits, parries", "tally hits");
    assert_eq!(
        entry(&check(&desk, "", 1), "ann.parries")["verdict"],
        "fail"
    );
    assert_says(&desk.run(&["check", "."]).out, &["ann.parries", "gone"]);
}
