//! A scenario under test, and the ways to hold it against known values.

use std::rc::Rc;

use serde_json::Value;

use crate::harness::{Desk, Ran, disagreement, distribution, mean};

/// The flags for the exact engine, the plain walk, and the sampler that a user gets.
pub const ENGINES: [&[&str]; 3] = [
    &["--exact"],
    &["--engine", "walk", "--trials", "2000"],
    &["--trials", "4000"],
];

#[derive(Clone)]
pub struct Fight {
    pub desk: Rc<Desk>,
    sets: Vec<String>,
}

impl Fight {
    /// The scenario is saved as `fight.toml`.
    pub fn new(scenario: &str) -> Self {
        Self {
            desk: Rc::new(Desk::with(&[("fight.toml", scenario)])),
            sets: Vec::new(),
        }
    }

    pub fn file(self, name: &str, text: &str) -> Self {
        self.desk.write(name, text);
        self
    }

    /// The same fight with a `--set` for each word.
    pub fn set(&self, words: impl AsRef<str>) -> Self {
        let added = words
            .as_ref()
            .split_whitespace()
            .flat_map(|word| ["--set".to_owned(), word.to_owned()]);
        Self {
            desk: self.desk.clone(),
            sets: self.sets.iter().cloned().chain(added).collect(),
        }
    }

    pub fn command(&self, command: &str, flags: &[&str]) -> Ran {
        let sets: Vec<&str> = self.sets.iter().map(String::as_str).collect();
        self.desk
            .run(&[&[command, "fight.toml"], &sets[..], flags].concat())
    }

    pub fn run(&self, flags: &[&str]) -> Ran {
        self.command("run", &[flags, &["--json", "--threads", "1"]].concat())
    }

    /// The exact report, once the other engines have agreed with it.
    #[track_caller]
    pub fn solved(&self) -> Value {
        let exact = self.run(ENGINES[0]).expect(0).json();
        assert_eq!(exact["method"], "exact");
        for flags in &ENGINES[1..] {
            let sampled = self.run(flags).expect(0).json();
            assert_eq!(sampled["method"], "sample");
            assert_eq!(
                disagreement(&exact, &sampled),
                None,
                "{flags:?} {:?}",
                self.sets
            );
        }
        exact
    }

    /// Asserts the means of these metrics, in every engine.
    #[track_caller]
    pub fn has(&self, means: &[(&str, f64)]) {
        let report = self.solved();
        for &(metric, right) in means {
            let found = mean(&report, metric);
            assert!(
                is_close(found, right),
                "{metric} is {found}, and should be {right}, with {:?}",
                self.sets
            );
        }
    }

    /// Asserts the whole distribution of a metric, in every engine.
    #[track_caller]
    pub fn spreads(&self, metric: &str, right: &[(i64, f64)]) {
        assert_same(&distribution(&self.solved(), metric), right, metric);
    }

    /// Asserts that the fight is refused as bad input, with each of these in the message.
    #[track_caller]
    pub fn is_refused(&self, wanted: &[&str]) {
        assert_says(&self.run(&["--trials", "100"]).expect(2).err, wanted);
    }
}

fn is_close(found: f64, right: f64) -> bool {
    (found - right).abs() <= 1e-9 * right.abs().max(1.0)
}

/// A value may be listed several times, and its chances add up.
#[track_caller]
pub fn assert_same(found: &[(i64, f64)], right: &[(i64, f64)], what: &str) {
    for (value, _) in found.iter().chain(right) {
        let [p, q]: [f64; 2] =
            [found, right].map(|all| all.iter().filter(|it| it.0 == *value).map(|it| it.1).sum());
        assert!(
            is_close(p, q),
            "P({what} = {value}) is {p}, and should be {q}"
        );
    }
}

#[track_caller]
pub fn assert_says(text: &str, wanted: &[&str]) {
    for part in wanted {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// Every way in which dice with these numbers of faces can fall.
pub fn every_roll(dice: &[i64]) -> Vec<Vec<i64>> {
    dice.iter().fold(vec![vec![]], |rolls, &faces| {
        rolls
            .iter()
            .flat_map(|roll| (1..=faces).map(move |face| [&roll[..], &[face]].concat()))
            .collect()
    })
}

/// The distribution of a score, by counting every roll.
pub fn counted(dice: &[i64], score: impl Fn(&[i64]) -> i64) -> Vec<(i64, f64)> {
    let rolls = every_roll(dice);
    let mut chances = std::collections::BTreeMap::new();
    rolls
        .iter()
        .for_each(|roll| *chances.entry(score(roll)).or_insert(0.0) += 1.0 / rolls.len() as f64);
    chances.into_iter().collect()
}

/// The number of successes in so many tries.
pub fn binomial(tries: i32, p: f64) -> Vec<(i64, f64)> {
    let ways = |k: i32| {
        (0..k)
            .map(|at| f64::from(tries - at) / f64::from(at + 1))
            .product::<f64>()
    };
    (0..=tries)
        .map(|k| (k.into(), ways(k) * p.powi(k) * (1.0 - p).powi(tries - k)))
        .collect()
}
