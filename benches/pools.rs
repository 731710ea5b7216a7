//! Times each question of `tests/cases/pools.rules` beside Icepool. `cargo bench --bench pools -- set` runs only those
//! with that word in their names.

use std::process::Command;
use std::time::Instant;

use serde_json::{Map, Value};

/// How many times each rival is run. The fastest counts.
const TURNS: usize = 5;
/// A time is the difference between two processes, so one that is shorter than this cannot be told, and counts as this.
const SHORTEST: f64 = 0.000_3;

struct Answer {
    seconds: f64,
    mean: f64,
}

fn main() {
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
    let import = Command::new("python3")
        .args(["-c", "import icepool"])
        .output();
    if !import.is_ok_and(|output| output.status.success()) {
        return println!("pools are not raced: that needs `pip install icepool`");
    }
    let mut ratios: Vec<f64> = wanted_questions().iter().map(|name| race(name)).collect();
    ratios.sort_by(f64::total_cmp);
    if let [lowest, .., highest] = ratios[..] {
        let median = ratios[ratios.len() / 2];
        println!("pools: {lowest:.1} to {highest:.0} times as fast, with a median of {median:.0}");
    }
}

fn wanted_questions() -> Vec<String> {
    let words = std::env::args().skip(1);
    let words: Vec<String> = words.filter(|word| !word.starts_with('-')).collect();
    let answers = std::fs::read_to_string("tests/cases/expected/pools.json").unwrap();
    let answers: Map<String, Value> = serde_json::from_str(&answers).unwrap();
    let is_wanted = |name: &&String| words.is_empty() || words.iter().any(|it| name.contains(it));
    answers.keys().filter(is_wanted).cloned().collect()
}

/// Prints and gives how many times as fast as Icepool a question is answered. Neither's start-up is counted.
fn race(name: &str) -> f64 {
    let [mut theirs, mut whole, mut start_up] = [f64::INFINITY; 3];
    for _ in 0..TURNS {
        let icepool = icepool(name);
        let own = simulate(&format!("{name}()"));
        let gap = (own.mean - icepool.mean).abs();
        assert!(gap < 1e-8, "{name}: {} and {}", own.mean, icepool.mean);
        theirs = theirs.min(icepool.seconds);
        whole = whole.min(own.seconds);
        start_up = start_up.min(simulate("0").seconds);
    }
    let ours = (whole - start_up).max(SHORTEST);
    let ratio = theirs / ours;
    println!(
        "{name:26} {ratio:6.1} times as fast as Icepool ({:.1} ms against {:.1} ms)",
        1e3 * ours,
        1e3 * theirs
    );
    ratio
}

fn simulate(question: &str) -> Answer {
    let started = Instant::now();
    let report = printed(
        Command::new(env!("CARGO_BIN_EXE_simulate"))
            .args(["odds", "--rules", "tests/cases/pools.rules", question])
            .args(["--exact", "--json", "--threads", "1"]),
    );
    Answer {
        seconds: started.elapsed().as_secs_f64(),
        mean: report["metrics"]["value"]["mean"].as_f64().unwrap(),
    }
}

fn icepool(name: &str) -> Answer {
    let report = printed(Command::new("python3").args(["benches/pools.py", name]));
    Answer {
        seconds: report["seconds"].as_f64().unwrap(),
        mean: report["mean"].as_f64().unwrap(),
    }
}

fn printed(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{error}");
    serde_json::from_slice(&output.stdout).unwrap()
}
