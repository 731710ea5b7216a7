//! Trying values that were given by hand, from the smallest change up, until one is confirmed to reach the targets.

mod candidate;
mod distance;
mod race;

pub use self::candidate::{GridFindings, TuneCandidate};
use super::aims::{Aims, Direction};
use super::judge::{self, Judge, Looks, Verified};
use super::target::Target;
use crate::source::Result;
use crate::study::check::Verdict;
use crate::study::threads::in_order;
use crate::study::{Context, Grid};

pub struct GridSearch<'a> {
    pub grid: Grid,
    pub aims: &'a [Aims],
    /// That of the objective, if there is one.
    pub direction: Option<Direction>,
    pub context: &'a Context<'a>,
}

struct ConfirmedPoint {
    point: usize,
    verified: Verified,
}

impl GridSearch<'_> {
    pub fn run(self) -> Result<(Verified, GridFindings)> {
        let mut candidates = Vec::new();
        let mut confirmed = None;
        self.context
            .progress
            .begin(self.grid.size as u64, "candidates");
        for points in distance::groups(&self.aims[0].scenario, &self.grid) {
            let first = candidates.len();
            candidates.extend(self.try_all(&points)?);
            if self.direction.is_none() {
                let group = first..candidates.len();
                confirmed = self.confirm_one(&mut candidates, group)?;
            }
            if confirmed.is_some() {
                break;
            }
            self.tell_nearest(&candidates, first);
        }
        let mut rivals = Vec::new();
        if let Some(direction) = self.direction {
            let ranking = race::rank(&self, direction, &mut candidates)?;
            rivals.extend(
                ranking.best_first[..ranking.leaders]
                    .iter()
                    .map(|it| candidates[*it].point),
            );
            confirmed = self.confirm_one(&mut candidates, ranking.best_first)?;
        }
        let ConfirmedPoint { point, verified } = match confirmed {
            Some(confirmed) => confirmed,
            None => self.nearest(&candidates)?,
        };
        let open = candidates
            .iter()
            .filter(|it| it.verdict() == Verdict::Inconclusive);
        rivals.extend(open.map(|candidate| candidate.point));
        rivals.retain(|rival| *rival != point || !verified.is_reached());
        let findings = GridFindings {
            grid: self.grid,
            candidates,
            chosen: point,
            too_near: rivals,
        };
        Ok((verified, findings))
    }

    /// Those nearest the middles of the ranges come first.
    fn try_all(&self, points: &[usize]) -> Result<Vec<TuneCandidate>> {
        let tried = in_order(points.len(), |at| {
            self.context.cancel.check()?;
            let candidate = self
                .try_point(points[at])
                .map_err(|error| self.grid.blame(points[at], error))?;
            self.context.progress.advance(1);
            Ok(candidate)
        })?;
        let mut candidates: Vec<TuneCandidate> = tried.into_iter().flatten().collect();
        candidates.sort_by(|a, b| a.off_centre.total_cmp(&b.off_centre));
        Ok(candidates)
    }

    /// `None` if it leaves out a unit that a target is about.
    fn try_point(&self, point: usize) -> Result<Option<TuneCandidate>> {
        let mut results = Vec::new();
        for aims in self.aims {
            let scenario = self.grid.scenario(&aims.scenario, point)?;
            let mut fight = aims.effort.bind(&scenario)?;
            if fight.keep_only(&aims.metrics()).is_err() {
                return Ok(None);
            }
            let judge = Judge {
                aims,
                looks: Looks::AT_A_POINT,
                stream: self.stream(point, 0),
                context: self.context,
            };
            results.extend(judge.run(&scenario, &fight)?.results);
        }
        Ok(Some(TuneCandidate::new(point, &self.targets(), results)))
    }

    /// Judges again, on fresh trials, each of these that seems to be within the targets, until one still is.
    fn confirm_one(
        &self,
        candidates: &mut [TuneCandidate],
        places: impl IntoIterator<Item = usize>,
    ) -> Result<Option<ConfirmedPoint>> {
        for place in places {
            let candidate = &mut candidates[place];
            if candidate.verdict() != Verdict::Pass {
                continue;
            }
            let fresh = self.verify(candidate.point)?;
            let results = fresh
                .verified
                .runs
                .iter()
                .flat_map(|run| run.results.clone());
            *candidate = TuneCandidate::new(fresh.point, &self.targets(), results.collect());
            if fresh.verified.is_reached() {
                return Ok(Some(fresh));
            }
        }
        Ok(None)
    }

    fn nearest(&self, candidates: &[TuneCandidate]) -> Result<ConfirmedPoint> {
        let nearest = candidates.iter().min_by(|a, b| a.miss.total_cmp(&b.miss));
        self.verify(nearest.map_or(0, |nearest| nearest.point))
    }

    /// Tells of the nearest candidate, if that is one of those from `first` on.
    fn tell_nearest(&self, candidates: &[TuneCandidate], first: usize) {
        let nearest = (0..candidates.len())
            .min_by(|a, b| candidates[*a].miss.total_cmp(&candidates[*b].miss));
        if let Some(place) = nearest.filter(|place| *place >= first) {
            self.tell_best(candidates[place].point);
        }
    }

    fn tell_best(&self, point: usize) {
        self.context
            .progress
            .best(&self.grid.written_settings(point).join(" and "));
    }

    fn verify(&self, point: usize) -> Result<ConfirmedPoint> {
        let at_point = |aims: &Aims| self.grid.scenario(&aims.scenario, point);
        let scenarios = self.aims.iter().map(at_point).collect::<Result<_>>()?;
        let verified = judge::verify(
            self.aims,
            scenarios,
            self.stream(point, 1),
            &self.context.quiet(),
        )?;
        Ok(ConfirmedPoint { point, verified })
    }

    /// Each run of each point has dice of its own.
    fn stream(&self, point: usize, run: usize) -> u64 {
        (1 + run * self.grid.size + point) as u64
    }

    fn targets(&self) -> Vec<&Target> {
        self.aims.iter().flat_map(|aims| &aims.targets).collect()
    }
}
