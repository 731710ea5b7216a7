//! What a change did.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::{Answer, Context, Edit, Effort, Overrides, Plan, RunSpec, Study, edits};
use crate::outcome::{Document, Inputs, Method, Metric, MetricKey, MetricName, Outcome};
use crate::source::{Diagnostic, Result};
use crate::stats::{Shift, are_real, difference};

pub struct CompareRequest {
    pub before: PathBuf,
    /// It may be the same file.
    pub after: PathBuf,
    /// The assignments change only the scenario after. The seed is that of both.
    pub overrides: Overrides,
    /// The metrics to lead with.
    pub metrics: Vec<MetricName>,
    pub effort: Effort,
}

pub struct CompareAnswer {
    pub before: Outcome,
    pub after: Outcome,
    pub inputs_before: Inputs,
    pub inputs_after: Inputs,
    pub edits: Vec<Edit>,
    /// Whether the two are one fight, which was run once.
    pub is_same_fight: bool,
    /// For each metric that both have.
    pub differences: Vec<Difference>,
    asked: Vec<MetricKey>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Difference {
    pub metric: MetricKey,
    pub before: Metric,
    pub after: Metric,
    pub shift: Shift,
    pub is_real: bool,
}

impl Study for CompareRequest {
    type Answer = CompareAnswer;

    fn run(&self, context: &Context) -> Result<CompareAnswer> {
        let seed_only = Overrides {
            seed: self.overrides.seed,
            ..Overrides::default()
        };
        let mut old_scenario = seed_only.load(context.files, &self.before)?;
        let mut new_scenario = self.overrides.load(context.files, &self.after)?;
        old_scenario.ask_for(&self.metrics);
        new_scenario.ask_for(&self.metrics);
        let old_fight = self.effort.bind(&old_scenario)?;
        let new_fight = self.effort.bind(&new_scenario)?;
        let asked = new_fight.keys_of(&self.metrics)?;
        old_fight.keys_of(&self.metrics)?;
        let mut warnings = context.warnings();
        warnings.add(&new_fight.warnings);
        context.progress.ready(&Plan::of(&old_scenario))?;

        let old = RunSpec::new(&old_scenario, &old_fight);
        let new = RunSpec::new(&new_scenario, &new_fight);
        let is_same_fight = old_fight.is_same_as(&new_fight);
        let [before, after] = if is_same_fight {
            let before = self.effort.outcome(old, context)?;
            let mut after = before.clone();
            after.name = new_fight.name.clone();
            [before, after]
        } else {
            self.run_both(old, new, context)?
        };
        warnings.add(&self.effort.warnings_about(&after, &new_fight));

        let inputs_before = old_fight.inputs(&old_scenario)?;
        let inputs_after = new_fight.inputs(&new_scenario)?;
        let mut differences = differences(&before, &after);
        if is_same_fight {
            for difference in differences.iter_mut().filter(|it| it.after.is_defined()) {
                difference.shift = Shift::exactly(0.0);
                difference.is_real = false;
            }
        }
        Ok(CompareAnswer {
            edits: edits(&inputs_before, &inputs_after),
            before,
            after,
            inputs_before,
            inputs_after,
            is_same_fight,
            differences,
            asked,
            warnings: warnings.into_vec(),
        })
    }
}

impl CompareRequest {
    /// Either both are solved or both are sampled.
    fn run_both(&self, old: RunSpec, new: RunSpec, context: &Context) -> Result<[Outcome; 2]> {
        if let Some(before) = self.effort.solve(old.fight, context)?
            && let Some(after) = self.effort.solve(new.fight, context)?
        {
            return Ok([before.outcome, after.outcome]);
        }
        let before = self.effort.sample(old, context)?;
        let after = self.effort.sample(new.on_stream(1), context)?;
        Ok([before, after])
    }
}

fn differences(before: &Outcome, after: &Outcome) -> Vec<Difference> {
    let mut differences = Vec::new();
    for (key, old) in &before.metrics {
        if let Some(new) = after.metrics.get(key) {
            differences.push(Difference {
                metric: key.clone(),
                before: old.clone(),
                after: new.clone(),
                shift: difference(&old.estimate(), &new.estimate()),
                is_real: false,
            });
        }
    }
    // They are judged together, since they share one chance of a false alarm.
    let verdicts = are_real(differences.iter().map(|difference| difference.shift));
    for (difference, is_real) in differences.iter_mut().zip(verdicts) {
        difference.is_real = is_real;
    }
    differences
}

impl CompareAnswer {
    /// The first metric that was asked for, or else the first that really changed.
    pub fn lead(&self) -> Option<&Difference> {
        let all = || self.differences.iter();
        all()
            .find(|difference| self.is_asked(difference))
            .or_else(|| all().find(|difference| difference.is_real))
    }

    /// Those that were asked for, then each side's wins, and then the real changes from the largest down.
    pub fn notable(&self) -> Vec<&Difference> {
        let rank = |difference: &Difference| {
            if self.is_asked(difference) {
                f64::INFINITY
            } else if difference.metric.is_win() {
                f64::MAX
            } else {
                difference.before.distance(&difference.after)
            }
        };
        let mut notable: Vec<&Difference> = self.differences.iter().collect();
        notable.retain(|difference| self.is_notable(difference));
        notable.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        notable
    }

    fn is_notable(&self, difference: &Difference) -> bool {
        let key = &difference.metric;
        let is_repeat = self.before.is_repeat(key) && self.after.is_repeat(key);
        self.is_asked(difference)
            || difference.metric.is_win()
            || (difference.is_real && !is_repeat)
    }

    fn is_asked(&self, difference: &Difference) -> bool {
        self.asked.contains(&difference.metric)
    }

    pub fn only_before(&self) -> Vec<&MetricKey> {
        only_in(&self.before, &self.after)
    }

    pub fn only_after(&self) -> Vec<&MetricKey> {
        only_in(&self.after, &self.before)
    }
}

fn only_in<'a>(own: &'a Outcome, other: &Outcome) -> Vec<&'a MetricKey> {
    let keys = own.metrics.keys();
    keys.filter(|key| !other.metrics.contains_key(*key))
        .collect()
}

impl Answer for CompareAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

#[derive(Serialize)]
struct CompareJson<'a> {
    #[serde(flatten)]
    method: Method,
    before: ComparedJson<'a>,
    after: ComparedJson<'a>,
    same_fight: bool,
    edits: &'a [Edit],
    metrics: IndexMap<&'a str, DifferenceJson>,
}

#[derive(Serialize)]
struct ComparedJson<'a> {
    name: &'a str,
    trials: Option<u64>,
}

#[derive(Clone, Copy, Serialize)]
struct DifferenceJson {
    before: f64,
    after: f64,
    difference: f64,
    low: f64,
    high: f64,
    real: bool,
}

impl Serialize for CompareAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [before, after] = [&self.before, &self.after].map(|outcome| ComparedJson {
            name: &outcome.name,
            trials: outcome.trials(),
        });
        let metrics = self.differences.iter().flat_map(|difference| {
            let json = DifferenceJson {
                before: difference.before.mean(),
                after: difference.after.mean(),
                difference: difference.shift.by,
                low: difference.shift.interval.low,
                high: difference.shift.interval.high,
                real: difference.is_real,
            };
            let names = self.after.spellings(&difference.metric);
            names.map(move |name| (name, json))
        });
        let json = CompareJson {
            method: self.after.method,
            before,
            after,
            same_fight: self.is_same_fight,
            edits: &self.edits,
            metrics: metrics.collect(),
        };
        Document::of(json).serialize(serializer)
    }
}
