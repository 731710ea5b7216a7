//! The loop of the search: forecast, propose, play, and forecast again.

use std::sync::Arc;

use super::beam::{Beam, Proposals};
use super::conflict::ConflictFinder;
use super::forecast::{Outlook, ScenarioForecast};
use super::record::SearchRecord;
use super::revision::{Revision, RevisionSize};
use super::survey::{Survey, Surveyor};
use super::varied::VariedCells;
use crate::source::{Result, names};
use crate::study::tune::aims::Aims;
use crate::study::tune::standing::TargetStanding;
use crate::study::{Context, Prefer};

/// So many proposals are played for one outlook on one set of surveys.
const MOST_PROPOSALS: usize = 24;
/// The same, where a proposal is only hoped to do, and a scenario has to be sampled.
const MOST_SAMPLED_HOPES: usize = 6;
const MOST_NEAR_PROPOSALS: usize = 6;
/// While the targets are missed, the cells are surveyed again so many times, around the nearest revision.
const MOST_NEW_SURVEYS: usize = 3;

pub struct CellSearch<'a> {
    pub varied: &'a VariedCells,
    pub aims: &'a [Aims],
    pub record: SearchRecord<'a>,
    pub context: &'a Context<'a>,
}

/// A survey of each scenario.
#[derive(Clone)]
pub struct Surveys {
    centre: Revision,
    all: Vec<Arc<Survey>>,
}

impl CellSearch<'_> {
    pub fn first_surveys(&self) -> Result<Surveys> {
        self.survey(Revision::default(), None)
    }

    /// Plays revisions until no smaller one is forecast to meet the targets. `first` is of the tables as they stand.
    pub fn explore(&mut self, first: &Surveys) -> Result<()> {
        let mut latest = first.clone();
        self.pursue(first, &first.centre)?;
        for _ in 0..MOST_NEW_SURVEYS {
            if self.record.smallest_meeting().is_some() {
                break;
            }
            self.approach(&latest)?;
            let nearest = self.record.best();
            if nearest == latest.centre {
                break;
            }
            latest = self.survey(nearest, Some(&latest))?;
            self.pursue(&latest, &latest.centre)?;
        }
        if self.record.smallest_meeting().is_none() {
            return self.approach(&latest);
        }
        // What it took to meet the targets may show how to do so with less.
        self.pursue(&latest, &self.record.best())?;
        self.pursue(&latest, &first.centre)
    }

    /// Plays revisions that come ever nearer to targets that none can meet.
    pub fn climb(&mut self, start: &Revision) -> Result<()> {
        self.play(start)?;
        let mut latest: Option<Surveys> = None;
        for _ in 0..=MOST_NEW_SURVEYS {
            let nearest = self.record.best();
            if latest.as_ref().is_some_and(|it| it.centre == nearest) {
                break;
            }
            let surveys = self.survey(nearest, latest.as_ref())?;
            self.approach(&surveys)?;
            latest = Some(surveys);
        }
        Ok(())
    }

    /// Each is some targets, by their places among those of all the scenarios.
    pub fn conflicts(&self, first: &Surveys, nearest: &Revision) -> Result<Vec<Vec<usize>>> {
        let misses = self.record.misses(nearest);
        let is_missed: Vec<bool> = misses.iter().map(|miss| *miss > 0.0).collect();
        let finder = ConflictFinder {
            varied: self.varied,
            forecasts: &self.forecasts(first, Outlook::Cautious),
            is_missed: &is_missed,
            cancel: &self.context.cancel,
        };
        finder.conflicts()
    }

    /// A scenario that is the same fight as in the `earlier` surveys keeps its own.
    fn survey(&self, centre: Revision, earlier: Option<&Surveys>) -> Result<Surveys> {
        let mut all = Vec::new();
        for (place, aims) in self.aims.iter().enumerate() {
            let kept = earlier.filter(|it| self.record.are_alike([&it.centre, &centre], place));
            let surveyor = Surveyor {
                varied: self.varied,
                aims,
                place,
                centre: &centre,
                at_centre: self.record.results(&centre, place),
            };
            all.push(match kept {
                Some(earlier) => Arc::clone(&earlier.all[place]),
                None => Arc::new(surveyor.survey(self.context)?),
            });
        }
        Ok(Surveys { centre, all })
    }

    /// Plays the revisions that are forecast to meet the targets, and then those that might.
    fn pursue(&mut self, surveys: &Surveys, start: &Revision) -> Result<()> {
        for outlook in [Outlook::Cautious, Outlook::Hopeful] {
            let is_dear = outlook == Outlook::Hopeful && self.is_sampled();
            let proposals = if is_dear {
                MOST_SAMPLED_HOPES
            } else {
                MOST_PROPOSALS
            };
            self.context.progress.begin(proposals as u64, "tables");
            for _ in 0..proposals {
                let best = self
                    .record
                    .smallest_meeting()
                    .map(|it| it.size(self.varied));
                let limit = if is_dear {
                    best.map(RevisionSize::without_steps)
                } else {
                    best
                };
                let Some(revision) = self.propose(surveys, start, outlook, limit)?.meeting else {
                    break;
                };
                self.play(&revision)?;
            }
        }
        Ok(())
    }

    /// Plays the revisions that are forecast to come nearest, until that is one that has been played.
    fn approach(&mut self, surveys: &Surveys) -> Result<()> {
        self.context
            .progress
            .begin(MOST_NEAR_PROPOSALS as u64, "tables");
        for _ in 0..MOST_NEAR_PROPOSALS {
            let nearest = self
                .propose(surveys, &surveys.centre, Outlook::Cautious, None)?
                .nearest;
            if self.record.tried.contains(&nearest) {
                break;
            }
            self.play(&nearest)?;
        }
        Ok(())
    }

    fn propose(
        &self,
        surveys: &Surveys,
        start: &Revision,
        outlook: Outlook,
        limit: Option<RevisionSize>,
    ) -> Result<Proposals> {
        let beam = Beam {
            varied: self.varied,
            forecasts: &self.forecasts(surveys, outlook),
            weights: &self.record.weights,
            limit,
            excluded: &self.record.tried,
            cancel: &self.context.cancel,
        };
        beam.search(start)
    }

    fn forecasts<'s>(
        &'s self,
        surveys: &'s Surveys,
        outlook: Outlook,
    ) -> Vec<ScenarioForecast<'s>> {
        let forecast = |at: usize| {
            ScenarioForecast::new(
                &self.aims[at],
                &surveys.all[at],
                &self.record.played[at],
                outlook,
            )
        };
        (0..self.aims.len()).map(forecast).collect()
    }

    fn play(&mut self, revision: &Revision) -> Result<()> {
        self.record.play(revision, self.context)?;
        self.context.progress.advance(1);
        self.context
            .progress
            .best(&self.summary(&self.record.best()));
        Ok(())
    }

    /// Such as `4 of 5 targets, with 3 cells changed`.
    fn summary(&self, revision: &Revision) -> String {
        let mut met = 0;
        let mut targets = 0;
        let mut of_objective = Vec::new();
        for (place, aims) in self.aims.iter().enumerate() {
            let results = self.record.results(revision, place);
            for (target, result) in aims.targets.iter().zip(aims.without_objective(results)) {
                targets += usize::from(target.has_range());
                met += usize::from(target.has_range() && result.standing == TargetStanding::Within);
            }
            of_objective.extend(aims.objective.map(|at| &results[at].metric));
        }
        let mut parts = Vec::new();
        if targets > 0 {
            parts.push(format!("{met} of {}", names::counted(targets, "target")));
        }
        if !of_objective.is_empty() {
            let sum: f64 = of_objective.iter().map(|metric| metric.mean()).sum();
            parts.push(format!("a mean of {:.3}", sum / of_objective.len() as f64));
        }
        let cells = names::counted(revision.settings().len(), "cell");
        format!("{}, with {cells} changed", parts.join(" and "))
    }

    fn is_sampled(&self) -> bool {
        let mut aims = self.aims.iter();
        aims.any(|aims| aims.has_range() && aims.effort.prefer == Prefer::Sample)
    }
}
