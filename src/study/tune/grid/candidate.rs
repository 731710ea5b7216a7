//! The points of a grid that were tried, and how each stands to the targets.

use indexmap::IndexSet;

use crate::study::Grid;
use crate::study::check::Verdict;
use crate::study::tune::standing::{TargetResult, verdict};
use crate::study::tune::target::Target;

pub struct TuneCandidate {
    pub point: usize,
    /// One for each target of each scenario in turn.
    pub results: Vec<TargetResult>,
    /// How far it is from all the targets, each in its own scale.
    pub miss: f64,
    /// How far it is from the middles of their ranges.
    pub(super) off_centre: f64,
}

pub struct GridFindings {
    pub grid: Grid,
    /// Those that were tried, from the smallest change up.
    pub candidates: Vec<TuneCandidate>,
    /// The point that reached the targets, or else came nearest.
    pub chosen: usize,
    /// The points that might be better than the chosen one, for all that their trials could show.
    pub too_near: Vec<usize>,
}

impl TuneCandidate {
    pub(super) fn new(point: usize, targets: &[&Target], results: Vec<TargetResult>) -> Self {
        let means = || {
            targets
                .iter()
                .zip(results.iter().map(|it| it.metric.mean()))
        };
        let miss = means()
            .filter(|(target, _)| target.has_range())
            .map(|(target, mean)| target.miss(mean).abs() / target.scale())
            .sum();
        let off_centre = means()
            .filter_map(|(target, mean)| Some((mean - target.middle()?).abs()))
            .sum();
        Self {
            point,
            results,
            miss,
            off_centre,
        }
    }

    pub fn verdict(&self) -> Verdict {
        verdict(&self.results)
    }
}

impl GridFindings {
    pub fn candidate(&self, point: usize) -> Option<&TuneCandidate> {
        self.candidates.iter().find(|it| it.point == point)
    }

    pub fn too_near(&self) -> Vec<&TuneCandidate> {
        let points: IndexSet<&usize> = self.too_near.iter().collect();
        self.candidates
            .iter()
            .filter(|it| points.contains(&it.point))
            .collect()
    }

    /// A candidate's value of each input, with labels as the designer wrote them.
    pub fn written_values(&self, candidate: &TuneCandidate) -> Vec<String> {
        let places = self.grid.places(candidate.point);
        let inputs = self.grid.inputs.iter().zip(places);
        inputs
            .map(|(input, place)| input.written[place].clone())
            .collect()
    }

    /// Every candidate: the chosen one, and then the nearest to the targets.
    pub fn by_nearness(&self) -> Vec<&TuneCandidate> {
        let mut candidates: Vec<&TuneCandidate> = self.candidates.iter().collect();
        candidates.sort_by(|a, b| a.miss.total_cmp(&b.miss));
        candidates.sort_by_key(|candidate| candidate.point != self.chosen);
        candidates
    }

    /// The chosen candidate, and for each target those closest from below and from above.
    pub(in crate::study::tune) fn near_misses(&self, targets: &[&Target]) -> Vec<&TuneCandidate> {
        let chosen = self
            .candidates
            .iter()
            .position(|it| it.point == self.chosen);
        let mut places: IndexSet<usize> = chosen.into_iter().collect();
        for (at, target) in targets.iter().enumerate() {
            let miss = |it: &TuneCandidate| target.miss(it.results[at].metric.mean());
            places.extend(self.least_above_zero(|candidate| -miss(candidate)));
            places.extend(self.least_above_zero(miss));
        }
        places.iter().map(|at| &self.candidates[*at]).collect()
    }

    fn least_above_zero(&self, gap: impl Fn(&TuneCandidate) -> f64) -> Option<usize> {
        let gaps: Vec<f64> = self.candidates.iter().map(gap).collect();
        (0..gaps.len())
            .filter(|at| gaps[*at] > 0.0 && gaps[*at].is_finite())
            .min_by(|a, b| gaps[*a].total_cmp(&gaps[*b]))
    }
}
