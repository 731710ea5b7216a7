//! The revisions that have really been played, and what each scenario gave.

use indexmap::{IndexMap, IndexSet};

use super::beam::badness;
use super::forecast::{Played, miss_of};
use super::revision::Revision;
use super::varied::VariedCells;
use crate::source::{ErrorKind, Result};
use crate::study::Context;
use crate::study::threads::in_order;
use crate::study::tune::aims::Aims;
use crate::study::tune::judge::{Judge, Looks};
use crate::study::tune::standing::TargetResult;

pub struct SearchRecord<'a> {
    varied: &'a VariedCells,
    aims: &'a [Aims],
    /// Those that could not be played too.
    pub tried: IndexSet<Revision>,
    /// For each target of each scenario in turn, what its miss is multiplied by.
    pub weights: Vec<f64>,
    /// For each scenario.
    pub played: Vec<Played>,
    /// For each revision that could be played, the place of its results among those of each scenario.
    places: IndexMap<Revision, Vec<usize>>,
}

/// One scenario with a revision.
struct ScenarioRun {
    /// The part of the revision that it can read.
    read: Revision,
    /// `None` if it has been played with that part before.
    results: Option<Vec<TargetResult>>,
}

impl<'a> SearchRecord<'a> {
    /// `unchanged` has the results of each scenario as it stands.
    pub fn new(
        varied: &'a VariedCells,
        aims: &'a [Aims],
        unchanged: Vec<Vec<TargetResult>>,
    ) -> Self {
        let first = |results| Played::from([(Revision::default(), results)]);
        let targets = aims.iter().map(|aims| aims.targets.len()).sum();
        Self {
            varied,
            aims,
            weights: vec![1.0; targets],
            tried: IndexSet::from([Revision::default()]),
            played: unchanged.into_iter().map(first).collect(),
            places: IndexMap::from([(Revision::default(), vec![0; aims.len()])]),
        }
    }

    /// Plays each scenario that the revision makes into a new fight.
    pub fn play(&mut self, revision: &Revision, context: &Context) -> Result<()> {
        self.tried.insert(revision.clone());
        let runs = match in_order(self.aims.len(), |at| self.run(at, revision, context)) {
            Ok(runs) => runs,
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // The rules do not allow one of its values, so it is passed over.
            Err(_) => return Ok(()),
        };
        let mut places = Vec::new();
        for (played, run) in self.played.iter_mut().zip(runs) {
            let entry = played.entry(run.read);
            places.push(entry.index());
            entry.or_insert(run.results.unwrap_or_default());
        }
        self.places.insert(revision.clone(), places);
        Ok(())
    }

    fn run(&self, place: usize, revision: &Revision, context: &Context) -> Result<ScenarioRun> {
        let aims = &self.aims[place];
        let scenario = self.varied.revised(place, &aims.scenario, revision);
        let mut fight = aims.effort.bind(&scenario)?;
        let may_read = |cell| {
            self.varied
                .id_in(place, cell)
                .is_some_and(|id| fight.may_read(id))
        };
        let read = revision.only(|cell| aims.has_range() && may_read(cell));
        if self.played[place].contains_key(&read) {
            return Ok(ScenarioRun {
                read,
                results: None,
            });
        }
        fight.keep_only(&aims.metrics())?;
        let judge = Judge {
            aims,
            looks: Looks::AT_A_REVISION,
            stream: self.tried.len() as u64,
            context,
        };
        let results = Some(judge.run(&scenario, &fight)?.results);
        Ok(ScenarioRun { read, results })
    }

    /// Of a revision that was played.
    pub fn results(&self, revision: &Revision, scenario: usize) -> &[TargetResult] {
        &self.played[scenario][self.places[revision][scenario]]
    }

    /// Whether two revisions that were played are the same fight in a scenario.
    pub fn are_alike(&self, revisions: [&Revision; 2], scenario: usize) -> bool {
        let [one, other] = revisions.map(|revision| self.places[revision][scenario]);
        one == other
    }

    pub fn replace_results(
        &mut self,
        revision: &Revision,
        scenario: usize,
        results: Vec<TargetResult>,
    ) {
        self.played[scenario][self.places[revision][scenario]] = results;
    }

    /// For each target of each scenario in turn.
    pub fn misses(&self, revision: &Revision) -> Vec<f64> {
        let mut misses = Vec::new();
        for (place, aims) in self.aims.iter().enumerate() {
            let results = aims.targets.iter().zip(self.results(revision, place));
            misses.extend(results.map(|(target, result)| miss_of(target, result)));
        }
        for (miss, weight) in misses.iter_mut().zip(&self.weights) {
            *miss *= weight;
        }
        misses
    }

    pub fn smallest_meeting(&self) -> Option<&Revision> {
        let meeting = self
            .places
            .keys()
            .filter(|it| self.misses(it).iter().all(|miss| *miss == 0.0));
        meeting.min_by_key(|revision| revision.size(self.varied))
    }

    /// Those that could be played, the nearest first.
    pub fn by_nearness(&self) -> Vec<&Revision> {
        let badness = |it: &Revision| badness(self.misses(it).iter().sum(), it.size(self.varied));
        let mut revisions: Vec<&Revision> = self.places.keys().collect();
        revisions.sort_by(|a, b| badness(a).total_cmp(&badness(b)));
        revisions
    }

    /// The smallest that meets the targets, or else the nearest.
    pub fn best(&self) -> Revision {
        let nearest = || self.by_nearness().first().copied();
        self.smallest_meeting()
            .or_else(nearest)
            .cloned()
            .unwrap_or_default()
    }
}
