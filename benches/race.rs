//! Times `simulate` beside its rivals, and prints each ratio. `cargo bench -- duel threads` runs only some.

mod plain;

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

/// Each case with its game and its trials.
const CASES: [(&str, &str, u64); 5] = [
    ("burst", "firefight", 40_000_000),
    ("duel", "firefight", 20_000_000),
    ("sniper", "firefight", 10_000_000),
    ("squads", "firefight", 1_000_000),
    ("werewolf", "cryptworld", 3_000_000),
];

/// The seconds that something took, and a mean that shows what it worked out.
type Lap = (f64, f64);

fn main() {
    let words: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    match words.first().map(String::as_str) {
        Some("firefight") => return plain::firefight::main(),
        Some("cryptworld") => return plain::cryptworld::main(),
        _ => std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap(),
    }
    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| word == name);
    for (case, game, trials) in CASES.into_iter().filter(|(case, ..)| is_wanted(case)) {
        let ours = format!("tests/cases/{case}.toml --trials {trials} --threads 1");
        race(
            case,
            "the plain loop",
            0.01,
            || plain_loop(case, game, trials),
            || simulate(&ours, "rounds"),
        );
    }
    if is_wanted("threads") {
        let on = |threads: u32| {
            simulate(
                &format!("tests/cases/sniper.toml --trials 40M --threads {threads}"),
                "rounds",
            )
        };
        race("two threads", "one", 0.0, || on(1), || on(2));
    }
    if is_wanted("exact") {
        against_icepool();
    }
    if is_wanted("scale") {
        scale();
    }
}

/// The best of three turns each. The two means have to agree to within this share.
fn race(name: &str, rival: &str, tolerance: f64, theirs: impl Fn() -> Lap, ours: impl Fn() -> Lap) {
    let laps = [(); 3].map(|()| [theirs(), ours()]);
    let [(_, right), (_, found)] = laps[0];
    assert!(
        (found - right).abs() <= tolerance * right.abs(),
        "{name}: the means are {found} and {right}"
    );
    let best = |side: usize| laps.iter().map(|lap| lap[side].0).fold(f64::MAX, f64::min);
    println!(
        "{name:12} {:6.2} times as fast as {rival} ({:.3} s against {:.3} s)",
        best(0) / best(1),
        best(1),
        best(0)
    );
}

/// The whole process is timed.
fn simulate(words: &str, metric: &str) -> Lap {
    let started = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_simulate"))
        .args(words.split(' '))
        .arg("--json")
        .output()
        .unwrap();
    let seconds = started.elapsed().as_secs_f64();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    (
        seconds,
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["metrics"][metric]["mean"]
            .as_f64()
            .unwrap(),
    )
}

/// This program, started again as one of the plain loops. Gives the mean of rounds.
fn plain_loop(case: &str, game: &str, trials: u64) -> Lap {
    let numbers = std::fs::read_to_string(format!("benches/plain/{case}.txt")).unwrap();
    let started = Instant::now();
    let mut child = Command::new(std::env::current_exe().unwrap())
        .arg(game)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    write!(child.stdin.take().unwrap(), "{trials} {numbers}").unwrap();
    let output = child.wait_with_output().unwrap();
    let seconds = started.elapsed().as_secs_f64();
    let histograms: Vec<Vec<u64>> = serde_json::from_slice(&output.stdout).unwrap();
    (
        seconds,
        (0..)
            .zip(&histograms[1])
            .map(|(rounds, count)| rounds * count)
            .sum::<u64>() as f64
            / trials as f64,
    )
}

fn against_icepool() {
    if !Command::new("python3")
        .args(["-c", "import icepool"])
        .output()
        .is_ok_and(|output| output.status.success())
    {
        return println!("exact        not raced: it needs `pip install icepool`");
    }
    let armies = "tests/cases/armies.toml --exact --set max_rounds=200 --set units.attacker.armies=100 --set units.defender.armies=100";
    for (job, ours, metric) in [
        ("armies", armies, "attacker.wins"),
        ("60d20kh30", "odds 60d20kh30", "value"),
        ("100d20", "odds 100d20", "value"),
    ] {
        let icepool = || {
            let output = Command::new("python3")
                .args(["benches/rival.py", job])
                .output()
                .unwrap();
            let numbers: Vec<f64> = String::from_utf8_lossy(&output.stdout)
                .split_whitespace()
                .map(|it| it.parse().unwrap())
                .collect();
            (numbers[0], numbers[1])
        };
        race(job, "Icepool", 1e-9, icepool, || simulate(ours, metric));
    }
}

fn scale() {
    let best = |words: &str| {
        [(); 3]
            .map(|()| simulate(words, "rounds"))
            .into_iter()
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap()
    };
    let [few, many] = ["20M", "200M"].map(|trials| {
        best(&format!(
            "tests/cases/burst.toml --threads 1 --trials {trials}"
        ))
        .0
    });
    println!(
        "{:12} {:6.2} times as long for ten times the trials",
        "trials",
        many / few
    );
    let [small, large] = [50, 500].map(|count| {
        let counts = format!("--set units.veteran.count={count} --set units.recruit.count={count}");
        let (seconds, rounds) = best(&format!(
            "scenarios/rifles.toml --threads 1 --trials 20k {counts}"
        ));
        seconds / rounds
    });
    println!(
        "{:12} {:6.2} times as long a round for 500 a side as for 50",
        "figures",
        large / small
    );
}
