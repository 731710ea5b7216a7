//! The values that tuning chose, those that came near, and their JSON.

use indexmap::{IndexMap, IndexSet};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::candidate::TuneCandidate;
use super::copies::EditedCopies;
use super::search::ChosenPoint;
use super::target::Target;
use crate::outcome::{Document, Inputs, Method, Metric};
use crate::source::Diagnostic;
use crate::study::{Answer, Grid};

pub struct TuneAnswer {
    pub name: String,
    pub grid: Grid,
    pub targets: Vec<Target>,
    /// Those that were tried, from the smallest change up.
    pub candidates: Vec<TuneCandidate>,
    pub chosen: ChosenPoint,
    /// If they were asked for, and the targets were reached. Nothing has been written yet.
    pub copies: Option<EditedCopies>,
    pub inputs: Inputs,
    pub warnings: Vec<Diagnostic>,
}

impl Answer for TuneAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl TuneAnswer {
    /// What the chosen values give for each target.
    pub fn results(&self) -> impl Iterator<Item = (&Target, Metric)> {
        self.targets.iter().filter_map(|target| {
            let metric = self.chosen.outcome.measure(&target.metric).ok()?;
            Some((target, metric))
        })
    }

    /// `None` if every point leaves out a unit that a target is about.
    pub fn chosen_candidate(&self) -> Option<&TuneCandidate> {
        self.chosen_place().map(|place| &self.candidates[place])
    }

    fn chosen_place(&self) -> Option<usize> {
        let mut candidates = self.candidates.iter();
        candidates.position(|candidate| candidate.point == self.chosen.point)
    }

    /// A candidate's value of each input, with labels as the designer wrote them.
    pub fn written_values(&self, candidate: &TuneCandidate) -> Vec<String> {
        let places = self.grid.places(candidate.point);
        let inputs = self.grid.inputs.iter().zip(places);
        inputs
            .map(|(input, place)| input.written[place].clone())
            .collect()
    }

    /// Every candidate, the nearest to the targets first.
    pub fn by_nearness(&self) -> Vec<&TuneCandidate> {
        let mut candidates: Vec<&TuneCandidate> = self.candidates.iter().collect();
        candidates.sort_by(|a, b| a.miss.total_cmp(&b.miss));
        candidates
    }

    /// Where the targets were not reached: the nearest candidate, and for each target those closest from below and from above.
    pub fn near_misses(&self) -> Vec<&TuneCandidate> {
        if self.chosen.is_reached {
            return Vec::new();
        }
        let mut places: IndexSet<usize> = self.chosen_place().into_iter().collect();
        for (at, target) in self.targets.iter().enumerate() {
            let miss = |candidate: &TuneCandidate| target.miss(candidate.metrics[at].mean());
            places.extend(self.least_above_zero(|candidate| -miss(candidate)));
            places.extend(self.least_above_zero(miss));
        }
        places.iter().map(|at| &self.candidates[*at]).collect()
    }

    fn least_above_zero(&self, gap: impl Fn(&TuneCandidate) -> f64) -> Option<usize> {
        let gaps: Vec<f64> = self.candidates.iter().map(gap).collect();
        (0..gaps.len())
            .filter(|at| gaps[*at] > 0.0)
            .min_by(|a, b| gaps[*a].total_cmp(&gaps[*b]))
    }
}

#[derive(Serialize)]
struct TuneJson<'a> {
    name: &'a str,
    reached: bool,
    set: Map<String, Value>,
    #[serde(flatten)]
    method: Method,
    nearest: Vec<NearMissJson<'a>>,
    metrics: IndexMap<&'a str, &'a Metric>,
}

#[derive(Serialize)]
struct NearMissJson<'a> {
    set: Map<String, Value>,
    metrics: IndexMap<String, &'a Metric>,
}

impl Serialize for TuneAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = || self.targets.iter().map(|target| target.metric.to_string());
        let near_misses = self.near_misses().into_iter();
        let nearest = near_misses.map(|candidate| NearMissJson {
            set: self.grid.to_json(candidate.point),
            metrics: names().zip(&candidate.metrics).collect(),
        });
        let json = TuneJson {
            name: &self.name,
            reached: self.chosen.is_reached,
            set: self.grid.to_json(self.chosen.point),
            method: self.chosen.outcome.method,
            nearest: nearest.collect(),
            metrics: self.chosen.outcome.metrics_for_json(),
        };
        Document::of(json).serialize(serializer)
    }
}
