//! What each scenario is to come to: the targets that were asked for, or else its own expectations.

use super::target::Target;
use crate::fight::Fight;
use crate::outcome::MetricName;
use crate::scenario::{Expectation, Scenario};
use crate::source::{Diagnostic, ErrorKind, Result};
use crate::study::Effort;

/// A metric to make as large or as small as the targets allow. Over several scenarios, it is their mean.
#[derive(Clone)]
pub struct Objective {
    pub metric: MetricName,
    pub direction: Direction,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Maximise,
    Minimise,
}

#[derive(Clone)]
pub struct Aims {
    pub scenario: Scenario,
    /// There is at least one, which may have no range.
    pub targets: Vec<Target>,
    /// The place of the objective, which is the last of them.
    pub objective: Option<usize>,
    pub effort: Effort,
}

/// The same for every scenario.
pub struct AskedAims<'a> {
    pub targets: &'a [Target],
    pub objective: Option<&'a Objective>,
    pub effort: Effort,
}

impl Aims {
    pub fn metrics(&self) -> Vec<MetricName> {
        self.targets.iter().map(|it| it.metric.clone()).collect()
    }

    /// Of something for each target, all but that of the objective.
    pub fn without_objective<'a, T>(&self, all: &'a [T]) -> &'a [T] {
        &all[..self.objective.unwrap_or(all.len())]
    }

    pub fn has_range(&self) -> bool {
        self.targets.iter().any(Target::has_range)
    }
}

impl AskedAims<'_> {
    /// Has a scenario count all that may be asked of it.
    pub fn ask(&self, scenario: &mut Scenario) {
        let mut metrics: Vec<MetricName> =
            self.targets.iter().map(|it| it.metric.clone()).collect();
        metrics.extend(scenario.expectations.iter().map(|it| it.metric.clone()));
        metrics.extend(self.objective.map(|objective| objective.metric.clone()));
        scenario.ask_for(&metrics);
    }

    /// A metric is aimed at in each scenario whose fight has it. One that none has is refused.
    pub fn of_each(&self, scenarios: Vec<Scenario>, fights: &[Fight]) -> Result<Vec<Aims>> {
        let objective = self.objective.map(|objective| &objective.metric);
        for metric in self.targets.iter().map(|it| &it.metric).chain(objective) {
            if fights.iter().all(|fight| fight.key_of(metric).is_err()) {
                fights[0].key_of(metric)?;
            }
        }
        let pairs = scenarios.into_iter().zip(fights);
        let all: Vec<Aims> = pairs
            .map(|(scenario, fight)| self.of_one(scenario, fight))
            .collect();
        if self.objective.is_none() && !all.iter().any(Aims::has_range) {
            let error = Diagnostic::new(
                "there is nothing to aim for: no target was given, and no scenario has an `[[expect]]`",
            );
            return Err(error.of_kind(ErrorKind::NoTarget));
        }
        Ok(all)
    }

    /// Of a target that some scenarios lack, and of a range that its metric cannot have.
    pub fn warnings(&self, all: &[Aims], fights: &[Fight]) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for Target { metric, low, high } in self.targets {
            for (aims, fight) in all.iter().zip(fights) {
                warnings.extend(fight.doubt_about_range(metric, [*low, *high]));
                if fight.key_of(metric).is_err() {
                    let stem = aims.scenario.stem();
                    let message = format!(
                        "`{stem}` has no metric `{metric}`, so it is not held to that target"
                    );
                    warnings.push(Diagnostic::new(message));
                }
            }
        }
        warnings
    }

    fn of_one(&self, mut scenario: Scenario, fight: &Fight) -> Aims {
        let has = |metric: &MetricName| fight.key_of(metric).is_ok();
        let mut targets = self.targets_of(&scenario);
        targets.retain(|target| has(&target.metric));
        let objective = self.objective.filter(|objective| has(&objective.metric));
        let place = objective.map(|_| targets.len());
        targets.extend(objective.map(|objective| Target::without_range(&objective.metric)));
        if targets.is_empty() {
            let usual = MetricName::from(&fight.forces.usual_metric());
            targets.push(Target::without_range(&usual));
            scenario.ask_for(&[usual]);
        }
        Aims {
            scenario,
            targets,
            objective: place,
            effort: self.effort,
        }
    }

    fn targets_of(&self, scenario: &Scenario) -> Vec<Target> {
        let expected = |Expectation { metric, min, max }: &Expectation| Target {
            metric: metric.clone(),
            low: *min,
            high: *max,
        };
        match self.targets {
            [] => scenario.expectations.iter().map(expected).collect(),
            asked => asked.to_vec(),
        }
    }
}
