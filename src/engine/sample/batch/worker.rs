//! The worker that plays its trials in batches, and records each batch when all of its trials have ended.

use super::counting::count_into;
use super::plan::BatchPlan;
use super::queues::Queues;
use super::sweep::Lanes;
use crate::engine::interpret::Trap;
use crate::engine::sample::random_words::{RandomWords, Stream};
use crate::engine::sample::rows::TrialRows;
use crate::engine::sample::worker::{self, Worker};
use crate::fight::Series;
use crate::stats::Histogram;

pub struct BatchWorker<'a, L> {
    plan: &'a BatchPlan,
    lanes: L,
    queues: Queues<'a>,
    stream: Stream,
    random: RandomWords,
    histograms: Vec<Histogram>,
    rows: TrialRows,
    /// One series, for each lane.
    sums: Vec<i64>,
}

impl<'a, L: Lanes> BatchWorker<'a, L> {
    pub fn new(plan: &'a BatchPlan, lanes: L, stream: Stream) -> Self {
        Self {
            plan,
            lanes,
            queues: Queues::new(&plan.segments, plan.lanes),
            stream,
            random: RandomWords::default(),
            histograms: worker::empty_histograms(&plan.fight),
            rows: TrialRows::default(),
            sums: vec![0; plan.lanes],
        }
    }

    fn keep_rows(&mut self, trials: usize) {
        let column = |series: &Series| {
            let mut sums = vec![0; trials];
            for counter in series {
                self.lanes.add_counter(*counter, &mut sums);
            }
            sums
        };
        let columns: Vec<_> = self.plan.fight.series.iter().map(column).collect();
        for trial in 0..trials {
            self.rows.add(columns.iter().map(|column| column[trial]));
        }
    }

    #[inline(never)]
    fn record(&mut self, trials: usize) {
        let sums = &mut self.sums[..trials];
        for (histogram, series) in self.histograms.iter_mut().zip(&self.plan.fight.series) {
            if series.is_empty() {
                histogram.add(0, trials as u64);
                continue;
            }
            if let [only] = series[..]
                && let Some(values) = self.lanes.column(only)
            {
                count_into(histogram, &values[..trials]);
                continue;
            }
            sums.fill(0);
            for counter in series {
                self.lanes.add_counter(*counter, sums);
            }
            count_into(histogram, sums);
        }
    }
}

impl<L: Lanes> Worker for BatchWorker<'_, L> {
    fn play(&mut self, chunk: u64, trials: u64) -> Result<(), Trap> {
        self.random.seek(self.stream, chunk);
        for done in (0..trials as usize).step_by(self.plan.lanes) {
            let batch = self.plan.lanes.min(trials as usize - done);
            self.lanes.restart();
            self.queues.play_batch(batch, |segment, sweep| {
                self.lanes.play(segment, sweep, &mut self.random)
            })?;
            self.record(batch);
            if self.rows.room > 0 {
                self.keep_rows(batch.min(self.rows.room));
            }
        }
        Ok(())
    }

    fn histograms(&self) -> &[Histogram] {
        &self.histograms
    }

    fn rows(&mut self) -> &mut TrialRows {
        &mut self.rows
    }

    fn finish(self: Box<Self>) -> Vec<Histogram> {
        self.histograms
    }
}
