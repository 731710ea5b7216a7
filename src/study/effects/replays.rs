//! Playing trials as the scenario stands, and then again with each change that could have altered them.

use std::ops::Range;

use super::paired::PairedSums;
use crate::engine::{ReplayWorker, Replayer};
use crate::fight::{AskedMetric, Fight, SlotPatch};
use crate::outcome::MetricName;
use crate::source::Result;
use crate::study::Context;
use crate::study::threads::in_order;

/// So many trials are played by a thread at a time.
const TRIALS_IN_A_JOB: u64 = 50;
/// The results of so many jobs are held at once.
const JOBS_IN_A_BLOCK: u64 = 64;

/// How to play a change.
pub enum Variant {
    /// A trial that does not read the cell goes the same way whatever it holds. `reads` is the cell's counter.
    Patched {
        patch: SlotPatch,
        reads: usize,
    },
    Rebound(Box<Replayer>),
}

/// The trials that one change is still to be tried on.
pub struct Replay {
    /// Its place among the changes.
    pub change: usize,
    pub variant: Variant,
    pub trials: Range<u64>,
}

/// For each metric. `None` once a trial has run into a mistake in the rules.
pub type ReplaySums = Option<Vec<PairedSums>>;

pub struct PairedTrials<'a> {
    /// The scenario as it stands.
    pub base: &'a Replayer,
    pub metrics: &'a [MetricName],
    pub context: &'a Context<'a>,
}

impl PairedTrials<'_> {
    /// The sums of each of these.
    pub fn play(&self, replays: &[Replay]) -> Result<Vec<ReplaySums>> {
        let start = replays.iter().map(|it| it.trials.start).min().unwrap_or(0);
        let end = replays.iter().map(|it| it.trials.end).max().unwrap_or(0);
        let mut totals = vec![self.no_sums(); replays.len()];
        let play = |trials| self.play_job(replays, trials);
        in_jobs(start..end, self.context, play, |sums| {
            for (total, part) in totals.iter_mut().zip(&sums) {
                merge(total, part);
            }
        })?;
        Ok(totals)
    }

    pub fn no_sums(&self) -> ReplaySums {
        Some(vec![PairedSums::default(); self.metrics.len()])
    }

    pub fn metrics_in<'f>(&self, fight: &'f Fight) -> Result<Vec<&'f AskedMetric>> {
        self.metrics
            .iter()
            .map(|name| fight.asked_metric(name))
            .collect()
    }

    fn play_job(&self, replays: &[Replay], trials: Range<u64>) -> Result<Vec<ReplaySums>> {
        let metrics = self.metrics_in(&self.base.fight)?;
        let mut base = self.base.worker();
        let mut patched = self.base.worker();
        let mut rebound: Vec<_> = replays.iter().map(|it| self.own_player(it)).collect();
        let mut all_sums = vec![self.no_sums(); replays.len()];
        let mut played = 0;
        for trial in trials {
            let before = base.play(trial, None)?;
            for (at, replay) in replays.iter().enumerate() {
                let Some(sums) = all_sums[at].as_mut() else {
                    continue;
                };
                let (after, metrics_after) = match (&replay.variant, &mut rebound[at]) {
                    _ if !replay.trials.contains(&trial) => continue,
                    (Variant::Patched { patch, reads }, _) if before[*reads] > 0 => {
                        (patched.play(trial, Some(*patch)), &metrics)
                    }
                    (_, Some(own)) => (own.worker.play(trial, None), &own.metrics),
                    _ => continue,
                };
                played += 1;
                let added = after.and_then(|after| {
                    for (at, sums) in sums.iter_mut().enumerate() {
                        sums.add(
                            metrics[at].in_trial(before)?,
                            metrics_after[at].in_trial(after)?,
                        );
                    }
                    Ok(())
                });
                if added.is_err() {
                    all_sums[at] = None;
                }
            }
        }
        self.context.progress.advance(played);
        Ok(all_sums)
    }

    fn own_player<'a>(&'a self, replay: &'a Replay) -> Option<OwnPlayer<'a>> {
        let Variant::Rebound(replayer) = &replay.variant else {
            return None;
        };
        Some(OwnPlayer {
            worker: replayer.worker(),
            metrics: self.metrics_in(&replayer.fight).ok()?,
        })
    }
}

/// For a change that has a fight of its own.
struct OwnPlayer<'a> {
    worker: ReplayWorker<'a>,
    metrics: Vec<&'a AskedMetric>,
}

pub fn merge(total: &mut ReplaySums, part: &ReplaySums) {
    let (Some(totals), Some(parts)) = (total.as_mut(), part) else {
        *total = None;
        return;
    };
    for (total, part) in totals.iter_mut().zip(parts) {
        total.merge(part);
    }
}

/// Plays trials on all threads, and takes the results in order.
pub fn in_jobs<T: Send>(
    trials: Range<u64>,
    context: &Context,
    play: impl Fn(Range<u64>) -> Result<T> + Sync,
    mut take: impl FnMut(T),
) -> Result<()> {
    for block in pieces(trials, TRIALS_IN_A_JOB * JOBS_IN_A_BLOCK) {
        let jobs: Vec<Range<u64>> = pieces(block, TRIALS_IN_A_JOB).collect();
        let results = in_order(jobs.len(), |job| {
            context.cancel.check()?;
            play(jobs[job].clone())
        })?;
        results.into_iter().for_each(&mut take);
    }
    Ok(())
}

fn pieces(trials: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    let end = trials.end;
    trials
        .step_by(size as usize)
        .map(move |start| start..end.min(start + size))
}
