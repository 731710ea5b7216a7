//! What happens in each of some scenarios.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::encounters::{self, EncounterResult};
use super::{Answer, Context, Effort, Overrides, Plan, RunSpec, Study};
use crate::outcome::{Document, Inputs, Method, Metric, MetricKey, MetricName, Outcome};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Mistakes, Result};

pub struct RunRequest {
    /// Files, or folders of them.
    pub scenarios: Vec<PathBuf>,
    pub overrides: Overrides,
    /// These are reported beside the metrics that every run has.
    pub metrics: Vec<MetricName>,
    pub effort: Effort,
}

pub struct RunAnswer {
    /// One for each scenario.
    pub runs: Vec<Run>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Run {
    pub outcome: Outcome,
    pub inputs: Inputs,
    /// There are none for a single fight.
    pub encounters: Vec<EncounterResult>,
}

/// One way for a fight to end.
pub struct Ending<'a> {
    pub key: &'a MetricKey,
    /// The number of the side that wins, if one does.
    pub winner: Option<usize>,
    pub chance: &'a Metric,
}

impl Run {
    /// Each side's win, the likeliest first, and then a draw and an undecided fight.
    pub fn endings(&self) -> Vec<Ending<'_>> {
        let forces = &self.outcome.forces;
        let mut endings = Vec::new();
        for (at, key) in forces.endings().iter().enumerate() {
            if let Some((key, chance)) = self.outcome.metrics.get_key_value(key) {
                let winner = key.is_win().then_some(at);
                endings.push(Ending {
                    key,
                    winner,
                    chance,
                });
            }
        }
        let wins = &mut endings[..forces.sides.len()];
        wins.sort_by(|a, b| b.chance.mean().total_cmp(&a.chance.mean()));
        endings
    }
}

impl Study for RunRequest {
    type Answer = RunAnswer;

    fn run(&self, context: &Context) -> Result<RunAnswer> {
        let effort = self.effort;
        let mut scenarios = self.overrides.load_all(context.files, &self.scenarios)?;
        for scenario in &mut scenarios {
            scenario.ask_for(&self.metrics);
        }
        let mut fights = Mistakes::collect(scenarios.iter().map(|scenario| effort.bind(scenario)))?;
        let mut warnings = context.warnings();
        for fight in &mut fights {
            fight.keys_of(&self.metrics)?;
            fight.read_out_encounters();
            warnings.add(&fight.warnings);
        }
        context.progress.ready(&Plan {
            stems: scenarios.iter().map(Scenario::stem).collect(),
            ..Plan::default()
        })?;

        let mut runs = Vec::new();
        for (scenario, fight) in scenarios.iter().zip(&fights) {
            let spec = RunSpec::new(scenario, fight);
            let mut outcome = effort.outcome(spec, context)?;
            let encounters = encounters::take_results(fight, &mut outcome);
            warnings.add(&effort.warnings_about(&outcome, fight));
            let inputs = fight.inputs(scenario)?;
            runs.push(Run {
                outcome,
                inputs,
                encounters,
            });
        }
        Ok(RunAnswer {
            runs,
            warnings: warnings.into_vec(),
        })
    }
}

impl Answer for RunAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// One document for one scenario, and a list of them for several.
impl Serialize for RunAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.runs[..] {
            [only] => only.serialize(serializer),
            several => several.serialize(serializer),
        }
    }
}

#[derive(Serialize)]
struct RunJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    method: Method,
    metrics: IndexMap<&'a str, &'a Metric>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    encounters: &'a [EncounterResult],
    scenario: &'a serde_json::Value,
    digest: &'a str,
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = RunJson {
            name: &self.outcome.name,
            method: self.outcome.method,
            metrics: self.outcome.metrics_for_json(),
            encounters: &self.encounters,
            scenario: &self.inputs.scenario,
            digest: &self.inputs.digest,
        };
        Document::of(json).serialize(serializer)
    }
}
