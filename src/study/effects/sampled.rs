//! The effects of changes in a fight that is sampled.

use super::allowance::Allowance;
use super::replays::{PairedTrials, Replay, ReplaySums, Variant, merge};
use super::totals::RunTotals;
use super::{Effects, EffectsQuestion, Emphasis, reads_of};
use crate::engine::Replayer;
use crate::fight::{Fight, OtherValues, SlotPatch, Style};
use crate::outcome::Method;
use crate::scenario::Scenario;
use crate::source::Result;
use crate::stats::Estimate;
use crate::study::Context;
use crate::study::threads::in_order;
use crate::table::CellKind;

/// So many changes that need a fight of their own are held at once.
const REBOUND_AT_ONCE: usize = 32;

struct SampledEffects<'a> {
    question: &'a EffectsQuestion<'a>,
    other_values: OtherValues,
    paired: PairedTrials<'a>,
    /// For each change, how it is made in the base's code, if it can be.
    patches: Vec<Option<SlotPatch>>,
    /// For each change, the trials that it has been tried on.
    trials: Vec<u64>,
    sums: Vec<ReplaySums>,
    unchanged: RunTotals,
}

/// `counting` is the scenario as it stands.
pub fn effects(question: &EffectsQuestion, counting: &Fight, context: &Context) -> Result<Effects> {
    let (mut other_values, places) = other_values(question, counting);
    let fight = bind(question, question.scenario, &other_values).or_else(|_| {
        // Some value cannot be played. Binding each change by itself shows which.
        other_values.clear();
        bind(question, question.scenario, &other_values)
    })?;
    let changes = question.changes.iter().zip(places);
    let patches = changes.map(|(change, place)| fight.open_cells.patch(change.cell, place?));
    let patches = patches.collect();
    let base = replayer(question, fight, Allowance::of_run(question.trials))?;
    let paired = PairedTrials {
        base: &base,
        metrics: question.metrics,
        context,
    };
    let sampled = SampledEffects {
        question,
        other_values,
        patches,
        trials: vec![0; question.changes.len()],
        sums: vec![paired.no_sums(); question.changes.len()],
        unchanged: RunTotals::of(&paired, question.trials)?,
        paired,
    };
    sampled.measure()
}

/// The values that play may read, and the place of each change among those of its cell.
fn other_values(question: &EffectsQuestion, fight: &Fight) -> (OtherValues, Vec<Option<usize>>) {
    let mut all = OtherValues::new();
    let mut places = Vec::new();
    for change in question.changes {
        let kind = fight.rules.tables[change.cell.table].kind(change.cell.cell);
        let is_open = fight.may_read(change.cell) && !matches!(kind, CellKind::List(_));
        let value = is_open.then(|| kind.parse(&change.text));
        places.push(value.and_then(Result::ok).map(|value| {
            let values = all.entry(change.cell).or_default();
            values.push(value);
            values.len() - 1
        }));
    }
    (all, places)
}

fn bind(question: &EffectsQuestion, scenario: &Scenario, open: &OtherValues) -> Result<Fight> {
    let mut fight = Fight::with_open_cells(scenario, Style::COUNTING, open.clone())?;
    fight.keep_only(question.metrics)?;
    Ok(fight)
}

fn replayer(question: &EffectsQuestion, fight: Fight, plays: u64) -> Result<Replayer> {
    Replayer::new(
        fight,
        question.scenario.seed,
        plays,
        question.effort.backend,
    )
}

impl SampledEffects<'_> {
    fn measure(mut self) -> Result<Effects> {
        let trials = self.question.trials;
        let changes = 0..self.question.changes.len();
        let allowance = Allowance {
            trials,
            costs: changes.clone().map(|change| self.cost(change)).collect(),
        };
        self.replay_up_to(&allowance.first_trials(self.question.emphasis), &allowance)?;
        if self.question.emphasis == Emphasis::Largest {
            self.replay_up_to(
                &allowance.final_trials(&self.trials, &self.ranking()),
                &allowance,
            )?;
        }
        let means: Vec<f64> = self
            .unchanged
            .sums
            .iter()
            .map(|sum| sum / trials as f64)
            .collect();
        Ok(Effects {
            method: Method::Sample {
                trials,
                seed: self.question.scenario.seed,
            },
            reads: reads_of(&self.paired.base.fight, &means),
            moves: changes.map(|change| self.estimates(change)).collect(),
        })
    }

    /// The counter of the reads of a change's cell.
    fn counter(&self, change: usize) -> usize {
        let cell = self.question.changes[change].cell;
        self.paired.base.fight.counters.reads[cell.table].start + cell.cell
    }

    /// The share of trials that a change has to be played on. Other code may draw otherwise, so it plays them all.
    fn cost(&self, change: usize) -> f64 {
        let readers = self.unchanged.trials[self.counter(change)];
        if readers > 0 && self.patches[change].is_none() {
            return 1.0;
        }
        readers as f64 / self.question.trials as f64
    }

    /// Tries each change on more trials, until it has had so many.
    fn replay_up_to(&mut self, wanted: &[u64], allowance: &Allowance) -> Result<()> {
        let work =
            |change: usize| (wanted[change] - self.trials[change]) as f64 * allowance.costs[change];
        let due = (0..wanted.len()).filter(|change| work(*change) > 0.0);
        let replays: f64 = due.clone().map(work).sum();
        self.paired
            .context
            .progress
            .begin(replays as u64, "replays");
        let (patched, rebound): (Vec<_>, Vec<_>) = due.partition(|it| self.patches[*it].is_some());
        for batch in std::iter::once(&patched[..]).chain(rebound.chunks(REBOUND_AT_ONCE)) {
            self.replay(batch, wanted)?;
        }
        self.trials = wanted.to_vec();
        Ok(())
    }

    fn replay(&mut self, changes: &[usize], wanted: &[u64]) -> Result<()> {
        let prepared = in_order(changes.len(), |at| {
            self.paired.context.cancel.check()?;
            Ok(self.prepare(changes[at], wanted[changes[at]]))
        })?;
        for (change, replay) in changes.iter().zip(&prepared) {
            if replay.is_none() {
                self.sums[*change] = None;
            }
        }
        let replays: Vec<Replay> = prepared.into_iter().flatten().collect();
        for (replay, sums) in replays.iter().zip(self.paired.play(&replays)?) {
            merge(&mut self.sums[replay.change], &sums);
        }
        Ok(())
    }

    /// `None` if the rules cannot be played with this change.
    fn prepare(&self, change: usize, wanted: u64) -> Option<Replay> {
        let trials = self.trials[change]..wanted;
        let variant = match self.patches[change] {
            Some(patch) => Variant::Patched {
                patch,
                reads: self.counter(change),
            },
            None => {
                let question = self.question;
                let scenario = question.changed(&self.paired.base.fight, &question.changes[change]);
                let fight = bind(question, &scenario, &self.other_values).ok()?;
                Variant::Rebound(Box::new(
                    replayer(question, fight, wanted - trials.start).ok()?,
                ))
            }
        };
        Some(Replay {
            change,
            variant,
            trials,
        })
    }

    fn estimates(&self, change: usize) -> Option<Vec<Estimate>> {
        let sums = self.sums[change]
            .as_ref()?
            .iter()
            .zip(&self.unchanged.metrics);
        Some(
            sums.map(|(sums, base)| sums.estimate(self.trials[change], base))
                .collect(),
        )
    }

    /// The changes by how large their effects may be, the largest first. The metrics take turns.
    fn ranking(&self) -> Vec<usize> {
        let changes = 0..self.question.changes.len();
        let measured: Vec<_> = changes
            .filter_map(|it| Some((it, self.estimates(it)?)))
            .collect();
        let mut ranks = Vec::new();
        for metric in 0..self.question.metrics.len() {
            let reach = |estimates: &[Estimate]| estimates[metric].interval().reach(0.0);
            let mut reaches: Vec<_> = measured.iter().map(|(at, all)| (*at, reach(all))).collect();
            reaches.sort_by(|a, b| b.1.total_cmp(&a.1));
            ranks.extend(reaches.into_iter().map(|(change, _)| change).enumerate());
        }
        ranks.sort_unstable();
        let ranking: indexmap::IndexSet<usize> =
            ranks.into_iter().map(|(_, change)| change).collect();
        ranking.into_iter().collect()
    }
}
