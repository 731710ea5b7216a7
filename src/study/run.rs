//! What happens in each of some scenarios.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::course::{self, Unfolding};
use super::encounters::{self, EncounterResult};
use super::rows::{RowBatcher, RowSink};
use super::{Answer, Context, Effort, Overrides, Plan, Prefer, RunSpec, Study};
use crate::engine::TrialRows;
use crate::fight::Fight;
use crate::outcome::{
    Document, Inputs, Method, Metric, MetricKey, MetricName, Outcome, TitledRatio,
};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Mistakes, Result, limits, real_path};

pub struct RunRequest {
    /// Files, or folders of them.
    pub scenarios: Vec<PathBuf>,
    pub overrides: Overrides,
    /// These are reported beside the metrics that every run has.
    pub metrics: Vec<MetricName>,
    pub effort: Effort,
    pub detail: RunDetail,
    /// Is given every trial, of a request for one scenario.
    pub rows: Option<RowsWanted>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum RunDetail {
    /// How fights end, which is all that the JSON holds.
    #[default]
    Endings,
    /// Also how they unfold.
    Unfolding,
}

pub struct RowsWanted {
    /// Where the sink will save them, which must be none of the inputs.
    pub file: PathBuf,
    pub sink: Arc<dyn RowSink>,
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
    /// If it was asked for.
    pub unfolding: Option<Unfolding>,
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
        let fights = Mistakes::collect(scenarios.iter().map(|scenario| effort.bind(scenario)))?;
        let mut warnings = context.warnings();
        for fight in &fights {
            fight.keys_of(&self.metrics)?;
            warnings.add(&fight.warnings);
        }
        if let Some(rows) = &self.rows {
            rows.check(&scenarios, effort, context)?;
        }
        context.progress.ready(&Plan {
            stems: scenarios.iter().map(Scenario::stem).collect(),
            saves: self.rows.iter().map(|rows| rows.file.clone()).collect(),
        })?;

        let mut runs = Vec::new();
        for (scenario, fight) in scenarios.iter().zip(fights) {
            let followed = match self.detail {
                RunDetail::Endings => None,
                RunDetail::Unfolding => Some(for_a_report(course::followed(scenario, &fight)?)),
            };
            let fight = for_a_report(fight);
            let run = self.play(RunSpec::new(scenario, &fight), followed.as_ref(), context)?;
            warnings.add(&effort.warnings_about(&run.outcome, &fight));
            runs.push(run);
        }
        Ok(RunAnswer {
            runs,
            warnings: warnings.into_vec(),
        })
    }
}

fn for_a_report(mut fight: Fight) -> Fight {
    fight.read_out_encounters();
    fight.read_out_ratios();
    fight
}

impl RunRequest {
    fn play(&self, spec: RunSpec, followed: Option<&Fight>, context: &Context) -> Result<Run> {
        let (mut outcome, unfolding) =
            match self.effort.solve(followed.unwrap_or(spec.fight), context)? {
                Some(mut solution) => {
                    let unfolding =
                        followed.map(|fight| Unfolding::of_solution(fight, &mut solution));
                    (solution.outcome, unfolding)
                }
                None => {
                    let mut outcome = self.sample(spec, context)?;
                    let unfolding =
                        followed.and_then(|fight| sampled_unfolding(fight, &mut outcome, context));
                    context.cancel.check()?;
                    (outcome, unfolding)
                }
            };
        Ok(Run {
            encounters: encounters::take_results(spec.fight, &mut outcome),
            outcome,
            inputs: spec.fight.inputs(spec.scenario)?,
            unfolding,
        })
    }

    fn sample(&self, spec: RunSpec, context: &Context) -> Result<Outcome> {
        let Some(rows) = &self.rows else {
            return self.effort.sample(spec, context);
        };
        let batcher = RowBatcher::new(spec.fight, &*rows.sink);
        let listener = |rows: &TrialRows| batcher.add(rows);
        let outcome = self.effort.sample(spec.telling_rows(&listener), context)?;
        batcher.finish()?;
        Ok(outcome)
    }
}

/// Its trials are others than the run's, so they may meet a mistake in the rules that those did not. That is a warning.
fn sampled_unfolding(
    followed: &Fight,
    outcome: &mut Outcome,
    context: &Context,
) -> Option<Unfolding> {
    let unfolding = Unfolding::sample(followed, outcome.method.seed()?, outcome.trials()?, context);
    let note =
        "this came up in the trials that follow each round, so the report leaves those charts out";
    unfolding
        .map_err(|mistake| outcome.warnings.push(mistake.note(note)))
        .ok()
}

impl RowsWanted {
    fn check(&self, scenarios: &[Scenario], effort: Effort, context: &Context) -> Result<()> {
        let [scenario] = scenarios else {
            let error = Diagnostic::new("the rows of several scenarios cannot share one file");
            return Err(error.hint("run them one at a time"));
        };
        if effort.prefer != Prefer::Sample {
            let error =
                Diagnostic::new("a fight that is solved exactly has no trials to save as rows");
            return Err(error.hint("sample it, or read the exact chances in distributions.csv"));
        }
        let place = real_path(&self.file);
        if context
            .files
            .on_disk()
            .iter()
            .any(|input| real_path(input) == place)
        {
            let message = format!(
                "the rows would replace `{}`, which the scenario reads",
                self.file.display()
            );
            return Err(Diagnostic::new(message).hint("choose another name"));
        }
        limits::ROWS.check(effort.size(scenario))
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
    ratios: &'a IndexMap<MetricKey, TitledRatio>,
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
            ratios: &self.outcome.ratios,
            encounters: &self.encounters,
            scenario: &self.inputs.scenario,
            digest: &self.inputs.digest,
        };
        Document::of(json).serialize(serializer)
    }
}
