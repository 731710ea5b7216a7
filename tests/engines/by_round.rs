//! On random games, a row of by_round.csv is the result of a fight that stops at that round.

use crate::harness::{Desk, mean};
use crate::property::{desk_with_game, games};

/// The metric and the mean of each row of one round.
fn after_round(desk: &Desk, how: &str, round: &str) -> Vec<(String, f64)> {
    desk.run(&["fight.toml", how, "--out", "out"]).expect(0);
    let sheet = desk.read("out/by_round.csv");
    let rows = sheet
        .lines()
        .map(|line| line.split(',').collect::<Vec<_>>());
    rows.filter(|row| row[0] == round)
        .map(|row| (row[1].to_owned(), row[2].parse().unwrap()))
        .collect()
}

#[test]
fn the_first_round_of_a_random_game_is_a_fight_of_one_round() {
    let mut compared = 0;
    for seed in 0..games() / 8 {
        let (desk, scenario) = desk_with_game(seed);
        // There the limit of rounds is that of each encounter.
        if scenario.concat().contains("[[encounter]]") {
            continue;
        }
        let stopped = desk.json(&["fight.toml", "--exact", "--set=max_rounds=1"]);
        for (how, within) in [("--exact", 1e-9), ("--trials=8000", 0.06)] {
            for (metric, found) in after_round(&desk, how, "1") {
                let right = mean(&stopped, &metric);
                assert!(
                    (found - right).abs() < within,
                    "game {seed}, {how}: {metric} is {found}, not {right}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 20, "only {compared} rows");
}
