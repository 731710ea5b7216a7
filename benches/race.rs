//! Times `simulate` beside its rivals, and prints each ratio. `cargo bench -- duel threads` runs only some.

mod plain;
mod solving;

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

/// A scenario of `tests/cases`, which one of the plain loops can also play.
struct Case {
    name: &'static str,
    game: &'static str,
    trials: u64,
}

const CASES: [Case; 7] = [
    Case {
        name: "burst",
        game: "firefight",
        trials: 40_000_000,
    },
    Case {
        name: "duel",
        game: "firefight",
        trials: 20_000_000,
    },
    Case {
        name: "sniper",
        game: "firefight",
        trials: 10_000_000,
    },
    Case {
        name: "brawl",
        game: "cryptworld",
        trials: 10_000_000,
    },
    Case {
        name: "sniped",
        game: "cryptworld",
        trials: 10_000_000,
    },
    Case {
        name: "squads",
        game: "firefight",
        trials: 1_000_000,
    },
    Case {
        name: "werewolf",
        game: "cryptworld",
        trials: 3_000_000,
    },
];

/// How many times each side of a race is run. The fastest counts.
const TURNS: usize = 3;

#[derive(Clone, Copy)]
struct Timing {
    seconds: f64,
    /// Shows what was worked out in that time.
    mean: f64,
}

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
    for case in CASES.iter().filter(|case| is_wanted(case.name)) {
        let ours = format!(
            "tests/cases/{}.toml --trials {} --threads 1",
            case.name, case.trials
        );
        race(
            case.name,
            "the plain loop",
            0.01,
            || plain_loop(case),
            || simulate(&ours, "rounds"),
        );
    }
    if is_wanted("games") {
        whole_games();
    }
    if is_wanted("edits") {
        small_edits();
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
    if is_wanted("solving") {
        solving::main();
    }
    if is_wanted("scale") {
        scale();
    }
}

/// The two take turns. Their means have to agree to within the share `tolerance`.
fn race(
    name: &str,
    rival: &str,
    tolerance: f64,
    theirs: impl Fn() -> Timing,
    ours: impl Fn() -> Timing,
) {
    let (theirs, ours): (Vec<_>, Vec<_>) = (0..TURNS).map(|_| (theirs(), ours())).unzip();
    let theirs = fastest(theirs);
    let ours = fastest(ours);
    assert!(
        (ours.mean - theirs.mean).abs() <= tolerance * theirs.mean.abs(),
        "{name}: the means are {} and {}",
        ours.mean,
        theirs.mean
    );
    println!(
        "{name:12} {:6.2} times as fast as {rival} ({:.3} s against {:.3} s)",
        theirs.seconds / ours.seconds,
        ours.seconds,
        theirs.seconds
    );
}

fn fastest(timings: impl IntoIterator<Item = Timing>) -> Timing {
    timings
        .into_iter()
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .unwrap()
}

/// The whole process is timed.
fn simulate(words: &str, metric: &str) -> Timing {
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
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let mean = report["metrics"][metric]["mean"].as_f64().unwrap();
    Timing { seconds, mean }
}

/// This program, started again as one of the plain loops. Gives the mean of rounds.
fn plain_loop(case: &Case) -> Timing {
    let Case { name, game, trials } = *case;
    let numbers = std::fs::read_to_string(format!("benches/plain/{name}.txt")).unwrap();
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
    let counts = (0..).zip(&histograms[1]);
    let total: u64 = counts.map(|(rounds, count)| rounds * count).sum();
    let mean = total as f64 / trials as f64;
    Timing { seconds, mean }
}

/// No one has written these by hand. Their rival is the reference engine, which is given a tenth of the trials.
fn whole_games() {
    for (name, scenario) in [("mechs", "brawler_and_lancer"), ("day", "long_day")] {
        let run = |flags: &str| {
            let words = format!("scenarios/{scenario}.toml --threads 1 {flags}");
            simulate(&words, "rounds")
        };
        let walked = || {
            let mut timing = run("--trials 100k --engine walk");
            timing.seconds *= 10.0;
            timing
        };
        race(name, "the reference engine", 0.02, walked, || {
            run("--trials 1M")
        });
    }
}

/// What one small change to the rules costs a duel, for each round that is played.
fn small_edits() {
    let cost_of = |edit: &str| {
        let words =
            format!("benches/edits/duel.toml --threads 1 --trials 20M --set settings.edit={edit}");
        let timing = fastest((0..TURNS).map(|_| simulate(&words, "rounds")));
        timing.seconds / timing.mean
    };
    for (edit, before) in [
        ("exploding", "plain"),
        ("falling", "plain"),
        ("large", "plain"),
        ("open_pool", "pool"),
    ] {
        let times = cost_of(edit) / cost_of(before);
        println!("{edit:12} {times:6.2} times as long a round as `{before}`");
    }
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
            Timing {
                seconds: numbers[0],
                mean: numbers[1],
            }
        };
        race(job, "Icepool", 1e-9, icepool, || simulate(ours, metric));
    }
}

fn scale() {
    let best = |words: &str| fastest((0..TURNS).map(|_| simulate(words, "rounds")));
    let [few, many] = ["20M", "200M"].map(|trials| {
        let words = format!("tests/cases/burst.toml --threads 1 --trials {trials}");
        best(&words).seconds
    });
    println!(
        "{:12} {:6.2} times as long for ten times the trials",
        "trials",
        many / few
    );
    for target in ["first", "weakest"] {
        scale_figures(target);
    }
}

fn scale_figures(target: &str) {
    let [small, large] = [50, 500].map(|count| {
        let sets = ["veteran", "recruit"].map(|unit| {
            format!("--set units.{unit}.count={count} --set units.{unit}.target={target}")
        });
        let sets = sets.join(" ");
        let words = format!("scenarios/rifles.toml --threads 1 --trials 20k {sets}");
        let timing = fastest((0..TURNS).map(|_| simulate(&words, "rounds")));
        timing.seconds / timing.mean
    });
    println!(
        "{:12} {:6.2} times as long a round for 500 a side as for 50, with the target `{target}`",
        "figures",
        large / small
    );
}
