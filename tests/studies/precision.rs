//! `--precision`: sample until every chance is sure enough.

use serde_json::Value;

use crate::duel;
use crate::reading::{assert_says, list, number, words};

/// How far an interval reaches from its mean.
fn reach(entry: &Value) -> f64 {
    (number(&entry["high"]) - number(&entry["mean"]))
        .max(number(&entry["mean"]) - number(&entry["low"]))
}

/// The trials that a chance needs, by the normal approximation.
fn needed(chance: f64, precision: f64) -> f64 {
    1.96 * 1.96 * chance * (1.0 - chance) / (precision * precision)
}

#[test]
fn a_run_stops_soon_after_every_chance_is_within_the_precision() {
    // The finest needs more than the scenario's million trials.
    for precision in [0.01, 0.002, 0.0005] {
        let report = duel::desk().json(&["duel.toml", "--precision", &precision.to_string()]);
        for metric in ["ann.wins", "bob.wins", "draw", "undecided", "ann.out"] {
            assert!(reach(&report["metrics"][metric]) <= precision, "{metric}");
        }
        let share = number(&report["trials"]) / needed(2.0 / 3.0, precision);
        assert!(
            (0.95..2.0).contains(&share),
            "{share} times the trials that are needed"
        );
    }
}

#[test]
fn a_lopsided_fight_needs_fewer_trials_unless_an_even_comparison_is_asked_for() {
    // Ann alone strikes, and wins in the first round half the time.
    let desk = duel::desk();
    let command = "duel.toml --set units.bob.asleep=true --precision 0.002";
    assert!(number(&desk.json(&words(command))["trials"]) < 5_000.0);
    let report = desk.json(&words(&format!("{command} --metric rounds<=1")));
    assert!(reach(&report["metrics"]["rounds<=1"]) <= 0.002);
}

#[test]
fn one_two_and_seven_threads_give_the_same_bytes() {
    let desk = duel::desk_with("[[expect]]\nmetric = \"ann.wins\"\nmin = 0.66");
    let commands = [
        "run duel.toml --precision 0.001",
        "check duel.toml --precision 0.005",
        "compare duel.toml --set units.ann.bonus=1 --precision 0.002",
        "sweep duel.toml --vary units.ann.bonus=0..4 --precision 0.003",
        "matchups duel.toml --precision 0.003",
        "audit duel.toml --precision 0.01",
        "tune duel.toml --vary units.bob.bonus=0..10 --target ann.wins=0.5..0.6 --precision 0.003",
    ];
    for command in commands {
        let [one, two, seven] = [1, 2, 7].map(|threads| {
            desk.run(&words(&format!(
                "{command} --sample --json --threads {threads}"
            )))
            .expect(0)
            .out
        });
        assert!(one == two && one == seven, "{command}");
    }
}

#[test]
fn trials_are_the_cap_and_reaching_it_gets_a_warning() {
    let desk = duel::desk();
    let capped = desk
        .run(&words("duel.toml --precision 0.0001 --trials 12345 --json"))
        .expect(0);
    assert_eq!(capped.json()["trials"], 12_345);
    assert_says(&capped.err, &["warning", "cap", "--trials"]);
    let free = desk
        .run(&words("duel.toml --precision 0.01 --trials 1M --json"))
        .expect(0);
    assert!(number(&free.json()["trials"]) < 20_000.0);
    assert!(!free.err.contains("warning"), "{}", free.err);
}

#[test]
fn a_study_that_reaches_the_cap_gets_the_warning_too() {
    let commands = [
        "compare duel.toml --set units.ann.bonus=1",
        "sweep duel.toml --vary units.ann.bonus=0,1",
        "matchups duel.toml",
    ];
    for command in commands {
        let ran = duel::desk().run(&words(&format!(
            "{command} --sample --precision 0.0001 --trials 2000 --json"
        )));
        assert!(
            ran.expect(0).err.contains("cap"),
            "{command} does not say that it missed the precision"
        );
    }
}

#[test]
fn each_point_of_a_sweep_is_within_the_precision() {
    let report = duel::desk().json(&words(
        "sweep duel.toml --vary units.ann.bonus=0..8:4 --sample --precision 0.004",
    ));
    let reaches: Vec<f64> = list(&report["points"])
        .iter()
        .map(|point| reach(&point["metrics"]["ann.wins"]))
        .collect();
    assert!(
        reaches.len() == 3 && reaches.iter().all(|reach| (0.002..=0.004).contains(reach)),
        "{reaches:?}"
    );
}

#[test]
fn intervals_still_hold_the_truth_19_times_in_20_when_the_run_chooses_its_own_end() {
    let desk = duel::desk();
    let held = (0..200).filter(|seed| {
        let wins = &desk.json(&words(&format!("duel.toml --precision 0.01 --seed {seed}")))["metrics"]["ann.wins"];
        (number(&wins["low"])..=number(&wins["high"])).contains(&(2.0 / 3.0))
    });
    let held = held.count();
    assert!((180..=198).contains(&held), "{held} of 200");
}

#[test]
fn a_precision_that_cannot_be_met_is_refused() {
    for precision in ["0", "-0.1", "1e-7", "nan", "fine"] {
        duel::desk().refuses(
            &["duel.toml", &format!("--precision={precision}")],
            &["precision"],
        );
    }
}
