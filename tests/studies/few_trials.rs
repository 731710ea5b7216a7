//! Rare tallies and tiny samples claim no more than their trials show.

use crate::harness::Desk;

const FIGHT: &str =
    "rules = 'minimal'\nmax_rounds = 20\n[units.a]\ncount = 3\n[units.b]\ncount = 3\n";

fn desk() -> Desk {
    Desk::with(&[("s.toml", FIGHT)])
}

#[test]
fn the_intervals_of_a_tiny_sample_stay_within_what_can_happen() {
    let desk = desk();
    for trials in ["1", "2", "3"] {
        let report = desk.json(&["s.toml", "--trials", trials]);
        for (metric, least, most) in [
            ("rounds", 1.0, 20.0),
            ("a.out", 0.0, 3.0),
            ("b.out", 0.0, 3.0),
        ] {
            let [low, high] =
                ["low", "high"].map(|end| report["metrics"][metric][end].as_f64().unwrap());
            assert!(
                least <= low && low < high && high <= most,
                "{metric}: {low} to {high}"
            );
        }
    }
}

#[test]
fn one_trial_of_each_shows_no_real_difference() {
    let desk = desk();
    for seed in ["1", "2", "3"] {
        let change = ["compare", "s.toml", "--set", "max_rounds=21"];
        let report =
            desk.json(&[&change[..], &["--sample", "--trials", "1", "--seed", seed]].concat());
        let metrics = report["metrics"].as_object().unwrap();
        assert!(metrics.values().any(|metric| metric["difference"] != 0.0));
        assert!(metrics.values().all(|metric| metric["real"] == false));
    }
}

#[test]
fn a_mean_that_few_trials_lie_behind_is_warned_of() {
    let warnings = |flags: &[&str]| {
        desk()
            .run(&[&["s.toml", "--json"], flags].concat())
            .expect(0)
            .err
    };
    let few = warnings(&["--trials", "20"]);
    assert!(
        few.contains("`rounds`") && few.contains("fewer than 30 trials"),
        "{few}"
    );
    assert!(!few.contains("wins"), "{few}");
    assert_eq!(warnings(&["--trials", "2000"]), "");
}
