//! `check` against `[[expect]]`: the verdicts and their exit statuses. Ann wins 2 fights in 3.

use crate::duel::{self, make_ann_need};
use crate::harness::Desk;
use crate::reading::{assert_says, list, words};

const SAMPLED: &str = "--sample --trials 1000";

fn expectation(metric: &str, range: &str) -> String {
    format!("[[expect]]\nmetric = \"{metric}\"\n{range}\n")
}

#[track_caller]
fn assert_verdict(desk: &Desk, flags: &str, verdict: &str) {
    let status = match verdict {
        "pass" => 0,
        "fail" => 1,
        _ => 3,
    };
    assert_eq!(
        desk.run(&words(&format!("check --json {flags}")))
            .expect(status)
            .json()["verdict"],
        verdict
    );
}

#[test]
fn a_mean_inside_its_range_passes_and_one_outside_fails() {
    let ranges = [
        ("min = 0.6\nmax = 0.7", "pass"),
        ("min = 0.6", "pass"),
        ("max = 0.7", "pass"),
        ("min = 0.7", "fail"),
        ("max = 0.6", "fail"),
        ("min = 0.1\nmax = 0.2", "fail"),
    ];
    for (range, verdict) in ranges {
        let desk = duel::desk_with(&expectation("ann.wins", range));
        assert_verdict(&desk, "duel.toml", verdict);
        assert_verdict(&desk, &format!("duel.toml {SAMPLED}"), verdict);
    }
}

#[test]
fn a_mean_that_is_not_a_chance_can_be_expected() {
    // A round ends the fight 3 times in 4, so there are 4/3 rounds.
    for (range, verdict) in [("min = 1.3\nmax = 1.4", "pass"), ("min = 1.4", "fail")] {
        let desk = duel::desk_with(&expectation("rounds", range));
        assert_verdict(&desk, "duel.toml", verdict);
        assert_verdict(&desk, "duel.toml --sample --trials 10000", verdict);
    }
}

#[test]
fn a_range_holds_both_of_its_ends() {
    assert_verdict(
        &duel::desk_with(&expectation("rounds<=1", "min = 0.75\nmax = 0.75")),
        "duel.toml",
        "pass",
    );
}

#[test]
fn a_mean_too_near_the_end_of_its_range_is_inconclusive_unless_it_is_solved() {
    let desk = duel::desk_with(&expectation("ann.wins", "min = 0.6666"));
    assert_verdict(&desk, &format!("duel.toml {SAMPLED}"), "inconclusive");
    assert_says(
        &desk
            .run(&words(&format!("check . {SAMPLED}")))
            .expect(3)
            .out,
        &["ann.wins", "inconclusive", "--exact"],
    );
    assert_verdict(&desk, "duel.toml", "pass");
}

#[test]
fn more_trials_are_drawn_when_the_first_do_not_settle_it() {
    // The margin is 1.8 standard errors at 1,000 trials, and 7 at 16,000.
    assert_verdict(
        &duel::desk_with(&expectation("ann.wins", "min = 0.64")),
        &format!(". {SAMPLED}"),
        "pass",
    );
}

#[test]
fn sampling_cannot_prove_that_something_never_happens_and_says_so() {
    let desk = duel::desk_with(&expectation("draw", "max = 0"));
    assert_says(
        &desk
            .run(&words(&format!("check . {SAMPLED}")))
            .expect(3)
            .out,
        &["draw", "Sampling cannot prove"],
    );
    assert_verdict(&desk, ".", "pass");
}

#[test]
fn something_rare_fails_an_expectation_that_it_never_happens() {
    assert_verdict(
        &duel::desk_with(&expectation("rounds>=4", "max = 0")),
        &format!(". {SAMPLED}"),
        "fail",
    );
    // Once in 4^15 fights.
    assert_verdict(
        &duel::desk_with(&expectation("rounds>=16", "max = 0")),
        ".",
        "fail",
    );
}

#[test]
fn verdicts_at_the_very_end_of_a_range_are_wrong_once_in_a_thousand_at_most() {
    // Each bound is a hair from the truth. A plain 95% interval, looked at as often, would be wrong dozens of times.
    let truths = [
        ("ann.wins", "min = 0.66666", "pass"),
        ("ann.wins", "min = 0.66667", "fail"),
        ("rounds", "max = 1.33334", "pass"),
        ("rounds", "max = 1.33333", "fail"),
    ];
    let desk = duel::desk_with(
        &truths
            .map(|(metric, range, _)| expectation(metric, range))
            .concat(),
    );
    let mut wrong = 0;
    for seed in 0..300 {
        let report = desk
            .run(&words(&format!("check . --json {SAMPLED} --seed {seed}")))
            .json();
        let checks = list(&report["checks"]);
        assert_eq!(checks.len(), truths.len());
        let verdicts = checks.iter().map(|entry| &entry["verdict"]).zip(truths);
        wrong += verdicts
            .filter(|(found, (.., right))| *found != right && *found != "inconclusive")
            .count();
    }
    assert!(wrong <= 2, "{wrong} wrong verdicts in 300 checks");
}

#[test]
fn a_folder_takes_the_worst_verdict_of_its_scenarios() {
    let desk = duel::desk_with(&expectation("ann.wins", "min = 0.5"));
    let add = |name: &str, range: &str| {
        desk.write(
            name,
            format!("{}\n{}", duel::SCENARIO, expectation("ann.wins", range)),
        )
    };
    assert_verdict(&desk, &format!(". {SAMPLED}"), "pass");
    add("near.toml", "min = 0.6666");
    assert_verdict(&desk, &format!(". {SAMPLED}"), "inconclusive");
    add("far.toml", "min = 0.9");
    let report = desk
        .run(&words(&format!("check . --json {SAMPLED}")))
        .expect(1)
        .json();
    let found: Vec<_> = list(&report["checks"])
        .iter()
        .map(|entry| [&entry["scenario"], &entry["verdict"]])
        .collect();
    assert_eq!(
        found,
        [["duel", "pass"], ["far", "fail"], ["near", "inconclusive"]]
    );
    assert_verdict(
        &desk,
        &format!("duel.toml near.toml {SAMPLED}"),
        "inconclusive",
    );
}

#[test]
fn an_update_never_waives_an_expectation() {
    let desk = duel::desk_with(&expectation("ann.wins", "min = 0.65"));
    desk.run(&words("check . --update")).expect(0);
    let baseline = desk.read("duel.baseline.json");
    make_ann_need(&desk, 12);
    assert_says(
        &desk.run(&words("check . --update")).expect(1).out,
        &["ann.wins", "never waives"],
    );
    assert_eq!(desk.read("duel.baseline.json"), baseline);
    assert_verdict(&desk, ".", "fail");
}

#[test]
fn a_matching_baseline_does_not_excuse_an_expectation() {
    let desk = duel::desk();
    desk.run(&words("check . --update")).expect(0);
    desk.write(
        "duel.toml",
        format!(
            "{}\n{}",
            duel::SCENARIO,
            expectation("ann.wins", "max = 0.6")
        ),
    );
    assert_verdict(&desk, ".", "fail");
}

#[test]
fn nothing_to_check_is_an_error_and_never_a_pass() {
    let desk = duel::desk();
    desk.refuses(
        &["check", "duel.toml"],
        &["duel.toml", "no baseline", "--update"],
    );
    desk.write("empty/notes.txt", "");
    desk.refuses(&["check", "empty"], &["empty"]);
    desk.refuses(&["check", "missing.toml"], &["missing.toml"]);
}

#[test]
fn an_expectation_that_makes_no_sense_is_refused() {
    duel::desk_with(&expectation("ann.wnis", "min = 0.5"))
        .refuses(&["check", "."], &["ann.wnis", "ann.wins"]);
    duel::desk_with(&expectation("ann.wins", "min = 0.7\nmax = 0.6"))
        .refuses(&["check", "."], &["min", "max"]);
    duel::desk_with(&expectation("ann.wins", "")).refuses(&["check", "."], &["min", "max"]);
}
