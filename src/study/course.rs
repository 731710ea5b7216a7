//! How a fight unfolds: where it stands after each round, and who does what to whom.

use index_vec::IndexVec;

use super::Context;
use crate::engine::{Course, SampledCourse, Solution, sample_course};
use crate::fight::{Fight, Style, TargetCounters};
use crate::outcome::{Method, Metric, UnitId};
use crate::scenario::Scenario;
use crate::source::Result;
use crate::stats::Estimate;

/// Chances that should add up to 1 may fall short by this much.
const ROUNDING: f64 = 1e-9;

pub struct Unfolding {
    /// If the run was sampled, this may rest on fewer trials.
    pub method: Method,
    pub course: Course,
    pub targets: Vec<TargetGrid>,
}

/// The mean of a tally, for each unit that it is credited to and each that it was against.
pub struct TargetGrid {
    pub tally: String,
    pub means: IndexVec<UnitId, IndexVec<UnitId, Estimate>>,
}

/// The same fight, counting all that an [`Unfolding`] tells. That is dearer to sample, so a run is not drawn from it.
pub(super) fn followed(scenario: &Scenario, plain: &Fight) -> Result<Fight> {
    let has_targets = !plain.rules.program.tallies_with_targets.is_empty();
    let mut fight = if has_targets && TargetCounters::suit(plain.forces.units.len()) {
        let style = Style {
            counts_targets: true,
            ..Style::FAST
        };
        Fight::bind(scenario, style)?
    } else {
        plain.clone()
    };
    fight.follows_rounds = true;
    Ok(fight)
}

impl Unfolding {
    /// The length of the fights that end in one way. `None` if none does, or if some outlast the rounds that were followed.
    pub fn rounds_to_end(&self, ending: usize) -> Option<Metric> {
        let all_endings = self.course.iter().flat_map(|after| &after.ends_now);
        let ended: f64 = all_endings.map(|chance| chance.mean).sum();
        let chances = || self.course.iter().map(|after| after.ends_now[ending].mean);
        let share: f64 = chances().sum();
        if share == 0.0 || ended < 1.0 - ROUNDING {
            return None;
        }
        let rounds = (1..).zip(chances().map(|chance| chance / share));
        let trials = self.method.trials();
        let trials = trials.map(|all| (all as f64 * share).round() as u64);
        Some(Metric::of(
            rounds.filter(|(_, chance)| *chance > 0.0).collect(),
            trials,
        ))
    }

    pub(super) fn of_solution(followed: &Fight, solution: &mut Solution) -> Self {
        let means = &solution.means[followed.counters.targets.all()];
        let means: Vec<Estimate> = means.iter().copied().map(Estimate::exactly).collect();
        Self {
            method: solution.outcome.method,
            course: std::mem::take(&mut solution.course),
            targets: grids(followed, &means),
        }
    }

    pub(super) fn sample(
        followed: &Fight,
        seed: u64,
        trials_of_run: u64,
        context: &Context,
    ) -> Result<Self> {
        let SampledCourse {
            trials,
            course,
            targets,
        } = sample_course(followed, seed, trials_of_run, &context.cancel)?;
        Ok(Self {
            method: Method::Sample { trials, seed },
            course,
            targets: grids(followed, &targets),
        })
    }
}

fn grids(fight: &Fight, means: &[Estimate]) -> Vec<TargetGrid> {
    let units = fight.forces.units.len();
    let tallies = fight.counters.targets.tallies.iter();
    let grid = |(tally, means): (&usize, &[Estimate])| TargetGrid {
        tally: fight.forces.tallies[*tally].name.clone(),
        means: means
            .chunks(units)
            .map(|row| row.iter().copied().collect())
            .collect(),
    };
    tallies.zip(means.chunks(units * units)).map(grid).collect()
}
