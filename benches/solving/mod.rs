//! `--exact` on whole fights: how long large ones take, and how soon hopeless ones are refused.

use std::process::{Command, Output};
use std::time::Instant;

use serde_json::Value;

use super::{TURNS, Timing, fastest, race};

const OURS: &str = env!("CARGO_BIN_EXE_simulate");

pub fn main() {
    if let Ok(earlier) = std::env::var("EARLIER_SIMULATE") {
        let smallest = three_a_side(4);
        let theirs = || solve(&earlier, &smallest);
        race("solving", &earlier, 1e-9, theirs, || solve(OURS, &smallest));
    }
    for health in [4, 6, 8] {
        let seconds = fastest((0..TURNS).map(|_| solve(OURS, &three_a_side(health)))).seconds;
        let states = 6 * (health + 1).pow(6);
        println!("solving      {seconds:6.2} s for {states} states");
    }
    let shipped = ["squads", "werewolf", "melee"].map(|name| format!("scenarios/{name}.toml"));
    for words in shipped.into_iter().chain([three_a_side(30)]) {
        let (seconds, output) = run(OURS, &words);
        assert!(String::from_utf8_lossy(&output.stderr).contains("too large to solve"));
        println!("refusing     {seconds:6.2} s for {words}");
    }
}

fn three_a_side(health: u64) -> String {
    let healths = format!("--set units.a.health={health} --set units.b.health={health}");
    format!("benches/solving/three_a_side.toml {healths}")
}

fn solve(program: &str, words: &str) -> Timing {
    let (seconds, output) = run(program, words);
    let report: Value = serde_json::from_slice(&output.stdout).expect("it is solved");
    let mean = report["metrics"]["a.wins"]["mean"].as_f64().unwrap();
    Timing { seconds, mean }
}

/// The whole process is timed, on one thread.
fn run(program: &str, words: &str) -> (f64, Output) {
    let started = Instant::now();
    let output = Command::new(program)
        .args(words.split(' '))
        .args(["--exact", "--json", "--threads", "1"])
        .output()
        .unwrap();
    (started.elapsed().as_secs_f64(), output)
}
