//! Finding a cell by its labels, and reading it.

use super::arithmetic::LONGEST_MAP;
use super::{Binder, Note, Value};
use crate::dice::{Bounds, Operator};
use crate::fight::fault::Cause;
use crate::rules::Expr;
use crate::source::{Span, names};
use crate::table::Axis;

impl<'a> Binder<'a> {
    /// The number of a cell, or of a row.
    pub(super) fn locate(&mut self, table: usize, keys: &'a [Expr]) -> Option<Value> {
        let table = &self.program.tables[table];
        let mut place = Value::Constant(0);
        for (axis, key) in table.frame.axes.iter().zip(keys) {
            let (value, count) = (self.expr(key)?, axis.labels.len() as i64);
            let label = match &axis.bands {
                Some(_) => self.band(&table.name, axis, value, &key.span)?,
                None => {
                    self.within(value, Bounds::new(0, count - 1), &key.span, || Cause::Label(table.name.clone()))?
                }
            };
            let first = self.math_with(Operator::Multiply, &place, count);
            place = self.math(Operator::Add, &first, &label);
        }
        Some(place)
    }

    /// The place of the band that holds a number.
    fn band(&mut self, table: &str, axis: &Axis, key: Value, span: &Span) -> Option<Value> {
        let bands = axis.bands.as_deref()?;
        let (first, last) = (*bands.first()?, *bands.last()?);
        let cover = first.join(last);
        let mut key = self.within(key, cover, span, || Cause::Band(table.to_owned(), cover.to_string()))?;
        if key.bounds().size() > 1_024 {
            // Every number in the first band or the last reads the same as its nearest end.
            key = self.math_with(Operator::Max, &key, first.high);
            key = self.math_with(Operator::Min, &key, last.low);
        }
        let found = self.nearest_band(bands, key.clone());
        if bands.windows(2).any(|pair| pair[0].high + 1 < pair[1].low) {
            let low = self.map(&found, |_, band| bands[band as usize].low);
            let high = self.map(&found, |_, band| bands[band as usize].high);
            let reaches_low = self.math(Operator::AtLeast, &key, &low);
            let is_under_high = self.math(Operator::AtLeast, &high, &key);
            let is_held = self.math(Operator::Min, &reaches_low, &is_under_high);
            // A fault names the value that was out of bounds, so a key in a gap has to stay itself.
            let checked = self.select(&is_held, &Value::Constant(first.high), &key);
            let cause = || Cause::Gap { table: table.to_owned(), numbers: names::list(&axis.written) };
            self.within(checked, Bounds::only(first.high), span, cause)?;
        }
        Some(found)
    }

    /// The place of the band that holds a number, or of one beside the gap that it falls in.
    fn nearest_band(&mut self, bands: &[Bounds], key: Value) -> Value {
        if key.bounds().size() <= LONGEST_MAP {
            return self.map(&key, |_, key| bands.partition_point(|band| band.high < key).min(bands.len() - 1) as i64);
        }
        // A binary search, one bit of the answer at a time.
        let (key, mut found) = (self.hold(key), Value::Constant(0));
        for bit in (0..=bands.len().ilog2()).rev() {
            let further = self.math_with(Operator::Add, &found, 1 << bit);
            let further = self.math_with(Operator::Min, &further, bands.len() as i64 - 1);
            let start = self.map(&further, |_, band| bands[band as usize].low);
            let reaches = self.math(Operator::AtLeast, &key, &start);
            found = self.select(&reaches, &further, &found);
        }
        found
    }

    pub(super) fn read_cell(&mut self, table: usize, located: &Value, column: usize) -> Value {
        let (cells, types) = (&self.muster.rules.tables[table].cells, &self.program.cell_types[table]);
        let cell =
            self.map(located, |_, place| (place * types.len() as i64 + column as i64).clamp(0, cells.len() as i64 - 1));
        self.tell(Note::Cell(table), &[&cell]);
        if self.style.counts_reads {
            let counter = self.math_with(Operator::Add, &cell, self.counters.reads[table].start as i64);
            match counter.constant().filter(|_| self.context.is_settling) {
                Some(counter) => self.starts.cells_read.push(counter as usize),
                None => self.tally(counter, Value::Constant(1)),
            }
        }
        self.map(&cell, |binder, cell| {
            binder.findings.readable[table][cell as usize] = true;
            binder.learned.stock.add(&cells[cell as usize].value, types[column])
        })
    }

    /// One of the numbers of a needed roll, or of a cell with several values.
    pub(super) fn item(&mut self, whole: &Value, at: usize) -> Value {
        self.map(whole, |binder, list| binder.learned.stock.list(list).get(at).copied().unwrap_or(0))
    }
}
