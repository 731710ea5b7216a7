//! A row for each trial and a column for each metric, handed on in batches so that memory does not grow with the trials.

use std::sync::{Mutex, MutexGuard};

use indexmap::IndexMap;

use crate::engine::TrialRows;
use crate::fight::{AskedMetric, Fight, Readout};
use crate::source::{Result, locked};

/// A batch is handed on once it has so many rows, or cells. Parquet keeps a few kilobytes to the end for each column of
/// each batch, so they may not be small.
const ROWS_IN_A_BATCH: usize = 1 << 16;
const CELLS_IN_A_BATCH: usize = 1 << 22;

/// The values of one metric. One with a condition has none in a trial where that does not hold.
pub struct RowColumn {
    pub name: String,
    pub values: Vec<Option<i64>>,
}

/// Keeps the rows of a run. Every batch has the same columns.
pub trait RowSink: Send + Sync {
    fn add(&self, batch: &[RowColumn]) -> Result<()>;
}

#[derive(Clone, Copy)]
enum ColumnSource<'a> {
    Readout(&'a Readout),
    Asked(&'a AskedMetric),
}

pub(super) struct RowBatcher<'a> {
    fight: &'a Fight,
    sources: Vec<ColumnSource<'a>>,
    batch: Mutex<Vec<RowColumn>>,
    sink: &'a dyn RowSink,
}

impl<'a> RowBatcher<'a> {
    /// The columns are named as the metrics are in JSON. A ratio of means has no value in one trial, and so no column.
    pub fn new(fight: &'a Fight, sink: &'a dyn RowSink) -> Self {
        let mut sources = IndexMap::new();
        for readout in fight.readouts.iter().filter(|it| !it.key.is_of_encounter()) {
            sources.insert(readout.key.as_str(), ColumnSource::Readout(readout));
        }
        for (typed, metric) in fight.asked_metrics().filter(|(_, it)| !it.is_ratio()) {
            for name in [metric.key.as_str(), typed] {
                sources.entry(name).or_insert(ColumnSource::Asked(metric));
            }
        }
        let columns = sources.keys().map(|name| RowColumn {
            name: (*name).to_owned(),
            values: Vec::new(),
        });
        Self {
            fight,
            batch: Mutex::new(columns.collect()),
            sources: sources.into_values().collect(),
            sink,
        }
    }

    pub fn add(&self, rows: &TrialRows) -> Result<()> {
        let mut batch = self.batch();
        for row in rows.iter() {
            for (column, source) in batch.iter_mut().zip(&self.sources) {
                column.values.push(match source {
                    ColumnSource::Readout(readout) => Some(readout.value(row[readout.series])),
                    ColumnSource::Asked(metric) => {
                        let trial = metric.in_row(&self.fight.series, row)?;
                        (trial.weight != 0).then_some(trial.value)
                    }
                });
            }
            let held = batch[0].values.len();
            if held >= ROWS_IN_A_BATCH || held * batch.len() >= CELLS_IN_A_BATCH {
                self.hand_on(&mut batch)?;
            }
        }
        Ok(())
    }

    /// Hands on the last rows.
    pub fn finish(&self) -> Result<()> {
        let mut batch = self.batch();
        if batch[0].values.is_empty() {
            return Ok(());
        }
        self.hand_on(&mut batch)
    }

    fn hand_on(&self, batch: &mut [RowColumn]) -> Result<()> {
        self.sink.add(batch)?;
        for column in batch {
            column.values.clear();
        }
        Ok(())
    }

    fn batch(&self) -> MutexGuard<'_, Vec<RowColumn>> {
        locked(&self.batch)
    }
}
