//! Finding the best candidate for an objective: those that are clearly behind drop out, and the others get more trials.

use super::{GridSearch, TuneCandidate};
use crate::outcome::Metric;
use crate::source::Result;
use crate::stats::Interval;
use crate::study::check::Verdict;
use crate::study::threads::in_order;
use crate::study::tune::aims::{Aims, Direction};
use crate::study::{Effort, RunSpec};

/// The trials of the first heat. Each later one has four times those of the last.
const FIRST_TRIALS: u64 = 8_000;
/// The chance that one interval of one heat is wrong.
const ERROR: f64 = 1e-3;
/// The runs of a point before this one try it and confirm it.
const FIRST_RUN: usize = 2;

pub struct Ranking {
    /// The places of the candidates that are within the targets. Of equals, the smaller change comes first.
    pub best_first: Vec<usize>,
    /// So many at its head could not be told apart.
    pub leaders: usize,
}

/// The mean of the objective over the scenarios, with its sign turned so that more is better.
struct Score {
    mean: f64,
    interval: Interval,
}

struct Race<'a> {
    search: &'a GridSearch<'a>,
    direction: Direction,
    /// Each scenario that has the objective, with the place of that among a candidate's results.
    entries: Vec<(&'a Aims, usize)>,
}

pub fn rank(
    search: &GridSearch,
    direction: Direction,
    candidates: &mut [TuneCandidate],
) -> Result<Ranking> {
    let race = Race::new(search, direction);
    let is_in = |it: &TuneCandidate| it.verdict() == Verdict::Pass && !race.score(it).mean.is_nan();
    let mut best_first: Vec<usize> = (0..candidates.len())
        .filter(|it| is_in(&candidates[*it]))
        .collect();
    let mut leaders = race.sort(&mut best_first, candidates);
    let mut heat = 0;
    while leaders > 1 && race.has_heat(heat, leaders) {
        search.tell_best(candidates[best_first[0]].point);
        race.run_heat(heat, &best_first[..leaders], candidates)?;
        leaders = race.sort(&mut best_first[..leaders], candidates);
        heat += 1;
    }
    Ok(Ranking {
        best_first,
        leaders,
    })
}

impl<'a> Race<'a> {
    fn new(search: &'a GridSearch<'a>, direction: Direction) -> Self {
        let mut entries = Vec::new();
        let mut first = 0;
        for aims in search.aims {
            entries.extend(aims.objective.map(|place| (aims, first + place)));
            first += aims.targets.len();
        }
        Self {
            search,
            direction,
            entries,
        }
    }

    fn score(&self, candidate: &TuneCandidate) -> Score {
        let mean_of = |figure: &dyn Fn(&Metric) -> f64| {
            let figures = self
                .entries
                .iter()
                .map(|(_, place)| figure(&candidate.results[*place].metric));
            figures.sum::<f64>() / self.entries.len() as f64
        };
        let sign = match self.direction {
            Direction::Maximise => 1.0,
            Direction::Minimise => -1.0,
        };
        let mean = sign * mean_of(&Metric::mean);
        let reach = mean_of(&|metric| {
            metric
                .estimate()
                .strict_interval(ERROR)
                .reach(metric.mean())
        });
        Score {
            mean,
            interval: Interval::around(mean, reach),
        }
    }

    /// Puts the best first, and then those that may be better still. It gives how many those are together.
    fn sort(&self, places: &mut [usize], candidates: &[TuneCandidate]) -> usize {
        let score = |place: &usize| self.score(&candidates[*place]);
        // Exact figures that differ only by rounding are equal.
        let rounded = |place: &usize| (score(place).mean * 1e9).round();
        places.sort_by(|a, b| rounded(b).total_cmp(&rounded(a)).then(a.cmp(b)));
        let Some((best, others)) = places.split_first_mut() else {
            return 0;
        };
        let least = score(best).interval.low;
        let is_rival = |place: &usize| score(place).interval.high > least + 1e-9;
        others.sort_by_cached_key(|place| !is_rival(place));
        1 + others.iter().take_while(|place| is_rival(place)).count()
    }

    /// The last heat is the first in which every scenario has all its trials.
    fn has_heat(&self, heat: usize, runners: usize) -> bool {
        let mut entries = self.entries.iter();
        heat == 0
            || entries
                .any(|(aims, _)| trials(aims, heat - 1, runners) < trials(aims, heat, runners))
    }

    fn run_heat(
        &self,
        heat: usize,
        places: &[usize],
        candidates: &mut [TuneCandidate],
    ) -> Result<()> {
        let context = self.search.context;
        context.progress.begin(places.len() as u64, "candidates");
        let all = in_order(places.len(), |at| {
            let point = candidates[places[at]].point;
            let of_scenario =
                |(aims, _): &(&Aims, usize)| self.measure(aims, point, heat, places.len());
            let metrics: Result<Vec<Metric>> = self.entries.iter().map(of_scenario).collect();
            context.progress.advance(1);
            metrics
        })?;
        for (place, metrics) in places.iter().zip(all) {
            for ((_, result), metric) in self.entries.iter().zip(metrics) {
                candidates[*place].results[*result].metric = metric;
            }
        }
        Ok(())
    }

    fn measure(&self, aims: &Aims, point: usize, heat: usize, runners: usize) -> Result<Metric> {
        let objective = &aims.targets[aims.objective.unwrap_or_default()].metric;
        let effort = Effort {
            trials: Some(trials(aims, heat, runners)),
            precision: None,
            ..aims.effort
        };
        let scenario = self.search.grid.scenario(&aims.scenario, point)?;
        let mut fight = effort.bind(&scenario)?;
        fight.keep_only(std::slice::from_ref(objective))?;
        let spec =
            RunSpec::new(&scenario, &fight).on_stream(self.search.stream(point, FIRST_RUN + heat));
        effort
            .outcome(spec, &self.search.context.quiet())?
            .measure(objective)
    }
}

/// Many runners share the work, as the points of a sweep do.
fn trials(aims: &Aims, heat: usize, runners: usize) -> u64 {
    let shared = Effort {
        shared_by: runners as u64,
        ..aims.effort
    };
    (FIRST_TRIALS << (2 * heat)).min(shared.size(&aims.scenario))
}
