//! `compare`: each difference, its interval, and which are real.

use serde_json::Value;

use crate::duel::{self, first_wins};
use crate::harness::{assert_close, project};
use crate::reading::{assert_estimates, assert_says, number, rows, words};

const HARDER: &str = "compare duel.toml --set tables.hit[light,trained]=13";

fn metrics(report: &Value) -> impl Iterator<Item = &Value> {
    report["metrics"].as_object().unwrap().values()
}

#[test]
fn two_cheap_fights_differ_exactly_and_set_applies_to_the_after_side() {
    let report = duel::desk().json(&words(HARDER));
    let wins = &report["metrics"]["ann.wins"];
    assert_eq!(report["method"], "exact");
    assert_close(number(&wins["before"]), 2.0 / 3.0);
    assert_close(number(&wins["after"]), 4.0 / 7.0);
    ["difference", "low", "high"]
        .iter()
        .for_each(|field| assert_close(number(&wins[field]), -2.0 / 21.0));
    assert_close(
        number(&report["metrics"]["rounds"]["difference"]),
        1.0 / 0.7 - 1.0 / 0.75,
    );
    assert_eq!(
        [&wins["real"], &report["metrics"]["draw"]["real"]],
        [true, false]
    );
}

#[test]
fn two_files_can_be_compared_with_a_change_to_the_second() {
    let desk = duel::desk();
    desk.write(
        "veteran.toml",
        "extends = \"duel.toml\"\n[units.ann]\nskill = \"veteran\"\n",
    );
    let wins = &desk.json(&words(
        "compare duel.toml veteran.toml --set units.bob.bonus=3",
    ))["metrics"]["ann.wins"];
    assert_close(number(&wins["before"]), first_wins(11, 11));
    assert_close(number(&wins["after"]), first_wins(6, 8));
}

#[test]
fn the_terminal_and_the_csv_give_the_difference_and_call_it_real() {
    let desk = duel::desk();
    let ran = desk.run(&words(HARDER)).expect(0);
    assert_says(
        &ran.out,
        &[
            "hit[light,trained]: 11 → 13",
            "ann.wins 66.67% 57.14% -9.524 points real",
            "exactly",
        ],
    );
    let row = rows(&desk, "reports/duel/compare.csv")
        .into_iter()
        .find(|row| row["metric"] == "ann.wins")
        .unwrap();
    for (column, right) in [
        ("before", 2.0 / 3.0),
        ("after", 4.0 / 7.0),
        ("difference", -2.0 / 21.0),
    ] {
        assert_close(row[column].parse().unwrap(), right);
    }
}

#[test]
fn sampled_intervals_hold_the_true_difference_19_times_in_20() {
    let desk = duel::desk();
    let mut held = [0; 2];
    for seed in 0..200 {
        let report = desk.json(&words(&format!(
            "{HARDER} --sample --trials 2000 --seed {seed}"
        )));
        for (held, (metric, right)) in held
            .iter_mut()
            .zip([("ann.wins", -2.0 / 21.0), ("rounds", 2.0 / 21.0)])
        {
            let entry = &report["metrics"][metric];
            *held += i32::from((number(&entry["low"])..=number(&entry["high"])).contains(&right));
        }
    }
    assert!(
        held.iter().all(|held| (180..=198).contains(held)),
        "{held:?} of 200"
    );
}

#[test]
fn luck_is_called_real_once_in_20_comparisons_at_most() {
    // These are two fights, but they differ once in 4^99 trials.
    let desk = duel::desk();
    let mut fooled = 0;
    for seed in 0..200 {
        let report = desk.json(&words(&format!(
            "compare duel.toml --set max_rounds=99 --sample --trials 2000 --seed {seed}"
        )));
        assert!(
            metrics(&report).any(|entry| number(&entry["difference"]) != 0.0),
            "the streams are not independent"
        );
        fooled += i32::from(metrics(&report).any(|entry| entry["real"] == true));
    }
    assert!(fooled <= 14, "{fooled} of 200");
}

#[test]
fn a_difference_within_the_noise_is_not_called_real() {
    let ran = duel::desk()
        .run(&words(
            "compare duel.toml --set max_rounds=6 --sample --trials 500",
        ))
        .expect(0);
    assert_says(
        &ran.out,
        &["luck", "ann.wins", "could be luck", "500 trials"],
    );
}

#[test]
fn the_same_fight_differs_by_exactly_zero_even_when_sampled_and_says_why() {
    let desk = duel::desk();
    for (change, why) in [
        ("", "the same inputs"),
        ("--set tables.hit[none,green]=2", "no rule that is played"),
    ] {
        let command = format!("compare duel.toml --sample --trials 1000 {change}");
        let report = desk.json(&words(&command));
        assert_eq!(metrics(&report).count(), 9);
        assert!(metrics(&report).all(|entry| {
            ["difference", "low", "high"]
                .iter()
                .all(|field| entry[field] == 0.0)
        }));
        assert_says(
            &desk.run(&words(&command)).expect(0).out,
            &["same fight", why],
        );
    }
}

#[test]
fn a_fight_too_large_to_solve_is_sampled() {
    let desk = duel::desk();
    let squads = project("tests/cases/squads.toml");
    let report = desk.json(
        &[
            &["compare", &squads][..],
            &words("--set units.blue_rifles.count=6 --trials 5000"),
        ]
        .concat(),
    );
    assert_eq!(report["method"], "sample");
    assert!(number(&report["metrics"]["blue.wins"]["low"]) > 0.0);
}

#[test]
fn a_sampled_mean_is_the_after_side_less_the_before_side() {
    let wins = &duel::desk().json(&words(&format!("{HARDER} --sample --trials 50000")))["metrics"]
        ["ann.wins"];
    assert_close(
        number(&wins["difference"]),
        number(&wins["after"]) - number(&wins["before"]),
    );
    assert_estimates(wins, -2.0 / 21.0);
    assert_eq!(wins["real"], true);
}

#[test]
fn a_metric_that_only_one_side_has_is_mentioned() {
    let desk = duel::desk();
    desk.write(
        "three.toml",
        "extends = \"duel.toml\"\n[units.cat]\nside = \"cat\"\n",
    );
    assert_says(
        &desk
            .run(&words("compare duel.toml three.toml"))
            .expect(0)
            .out,
        &["Only after", "cat.wins"],
    );
}
