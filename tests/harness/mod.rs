//! Runs the real binary in a folder of its own.

// Each test program uses its own part of this.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_simulate");

/// A path within the project.
pub fn project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The files in a folder of the project that end like this, in order.
pub fn project_files(folder: &str, ending: &str) -> Vec<String> {
    let entries = fs::read_dir(project(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path().display().to_string());
    let mut files: Vec<String> = entries.filter(|path| path.ends_with(ending)).collect();
    files.sort();
    assert!(!files.is_empty(), "{folder} has no {ending} file");
    files
}

/// An empty folder to work in.
pub struct Desk(TempDir);

pub struct Ran {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        assert_eq!(
            self.status,
            Some(status),
            "stdout:\n{}\nstderr:\n{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.out, self.err))
    }
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self::new();
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Replaces text that has to be there.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} does not hold {old:?}");
        self.write(name, text.replacen(old, new, 1));
    }

    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(words)
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, words: &[&str]) -> Ran {
        self.command(words).output().unwrap().into()
    }

    /// Runs a command from a shell, after a line such as `ulimit -v 2000000`.
    pub fn run_after(&self, line: &str, words: &[&str]) -> Ran {
        let script = format!("{line}; exec \"$0\" \"$@\"");
        Command::new("sh")
            .args(["-c", &script, BINARY])
            .args(words)
            .current_dir(self.0.path())
            .output()
            .unwrap()
            .into()
    }

    /// Every file in a folder, with its bytes.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let files = fs::read_dir(self.path(folder))
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().is_file());
        files
            .map(|file| {
                (
                    file.file_name().into_string().unwrap(),
                    fs::read(file.path()).unwrap(),
                )
            })
            .collect()
    }

    /// What a command that has to succeed prints with `--json`.
    #[track_caller]
    pub fn json(&self, words: &[&str]) -> Value {
        self.run(&[words, &["--json"]].concat()).expect(0).json()
    }

    /// Asserts that a command is refused as bad input, with each of these in its message.
    #[track_caller]
    pub fn refuses(&self, words: &[&str], wanted: &[&str]) {
        let ran = self.run(words).expect(2);
        wanted
            .iter()
            .for_each(|part| assert!(ran.err.contains(part), "no {part:?} in:\n{}", ran.err));
    }
}

#[track_caller]
pub fn mean(report: &Value, metric: &str) -> f64 {
    report["metrics"][metric]["mean"]
        .as_f64()
        .unwrap_or_else(|| panic!("no mean for {metric}"))
}

#[track_caller]
pub fn distribution(report: &Value, metric: &str) -> Vec<(i64, f64)> {
    serde_json::from_value(report["metrics"][metric]["distribution"].clone())
        .unwrap_or_else(|_| panic!("no distribution for {metric}"))
}

/// The probability that a metric has this value.
#[track_caller]
pub fn chance(report: &Value, metric: &str, value: i64) -> f64 {
    distribution(report, metric)
        .into_iter()
        .find(|point| point.0 == value)
        .map_or(0.0, |point| point.1)
}

/// For exact results.
#[track_caller]
pub fn assert_close(found: f64, right: f64) {
    assert!(
        (found - right).abs() <= 1e-9 * right.abs().max(1.0),
        "found {found}, and it should be {right}"
    );
}

/// The first way in which two reports differ by more than rounding and luck explain. Each of these many comparisons
/// is allowed 6 standard errors.
pub fn disagreement(a: &Value, b: &Value) -> Option<String> {
    let weight: f64 = [a, b]
        .iter()
        .filter_map(|report| report["trials"].as_f64())
        .map(|trials| 1.0 / trials)
        .sum();
    let is_near = |x: f64, y: f64, sd: f64, step: f64| {
        (x - y).abs() <= 6.0 * sd * weight.sqrt() + 20.0 * step * weight + 1e-9 * x.abs().max(1.0)
    };
    let names = |report: &Value| {
        report["metrics"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<Vec<_>>()
    };
    if names(a) != names(b) {
        return Some(format!("the metrics are {:?} and {:?}", names(a), names(b)));
    }
    names(a).iter().find_map(|name| {
        let values: Vec<i64> = [a, b]
            .iter()
            .flat_map(|report| distribution(report, name))
            .map(|point| point.0)
            .collect();
        let spread = (values.iter().max()? - values.iter().min()?) as f64;
        let sd = [a, b]
            .map(|report| report["metrics"][name]["sd"].as_f64().unwrap())
            .into_iter()
            .fold(0.0, f64::max);
        if !is_near(mean(a, name), mean(b, name), sd, spread) {
            return Some(format!("{name} is {} and {}", mean(a, name), mean(b, name)));
        }
        let [first, second] = [a, b].map(|report| {
            distribution(report, name)
                .into_iter()
                .collect::<std::collections::HashMap<_, _>>()
        });
        values.iter().find_map(|value| {
            let [p, q] =
                [&first, &second].map(|chances| chances.get(value).copied().unwrap_or(0.0));
            let sd = (p * (1.0 - p)).max(q * (1.0 - q)).max(0.0).sqrt();
            (!is_near(p, q, sd, 1.0)).then(|| format!("P({name} = {value}) is {p} and {q}"))
        })
    })
}

/// Holds a sampled report to means that were sampled another way, each given with half of its 95% interval.
/// Each is allowed 4 standard errors of the difference.
#[track_caller]
pub fn assert_sampled_means(report: &Value, means: &[(&str, f64, f64)]) {
    for (metric, right, half) in means {
        let found = mean(report, metric);
        let own_half = report["metrics"][metric]["high"].as_f64().unwrap() - found;
        let allowed = 4.0 * own_half.hypot(*half) / 1.96;
        assert!(
            (found - right).abs() <= allowed,
            "{metric} is {found}, and it should be within {allowed} of {right}"
        );
    }
}
