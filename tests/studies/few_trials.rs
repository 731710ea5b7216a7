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
