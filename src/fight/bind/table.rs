//! Finding a cell by its labels, and reading it.

use super::arithmetic::LONGEST_MAP;
use super::{Binder, Note, Value};
use crate::dice::{Bounds, Operator};
use crate::fight::fault::Cause;
use crate::fight::labels::{LabelledAxis, MissingRead, off_axis};
use crate::rules::{Expr, TableAxis, Type};
use crate::source::{Span, names};
use crate::table::Axis;

/// No message lists more of the labels that one read may miss.
const MOST_MISSING: usize = 64;

impl<'a> Binder<'a> {
    /// The number of a cell, or of a row.
    pub(super) fn locate(&mut self, table: usize, keys: &'a [Expr]) -> Option<Value> {
        let number = table;
        let table = &self.program.tables[number];
        let mut place = Value::Constant(0);
        for (at, (axis, key)) in table.frame.axes.iter().zip(keys).enumerate() {
            let value = self.expr(key)?;
            let count = axis.labels.len() as i64;
            let label = match self.program.key_types[number][at] {
                Type::Choice(choice) => self.label_place(
                    TableAxis {
                        table: number,
                        axis: at,
                    },
                    choice,
                    value,
                    &key.span,
                )?,
                _ => self.band(&table.name, axis, value, &key.span)?,
            };
            let first = self.math_with(Operator::Multiply, &place, count);
            place = self.math(Operator::Add, &first, &label);
        }
        Some(place)
    }

    /// The place of a label on an axis, which may lack it.
    fn label_place(
        &mut self,
        on: TableAxis,
        choice: usize,
        label: Value,
        span: &Span,
    ) -> Option<Value> {
        let program = self.program;
        let places = Bounds::new(
            0,
            program.tables[on.table].frame.axes[on.axis].labels.len() as i64 - 1,
        );
        let place_of = |label: i64| {
            program
                .place_on(on, label as usize)
                .map_or(off_axis(label), |place| place as i64)
        };
        let is_reordered = program.label_places.contains_key(&on);
        if !is_reordered && places.covers(label.bounds()) {
            return Some(label);
        }
        let labels = label
            .known()
            .meet(Bounds::new(0, program.choices[choice].size() as i64 - 1))?;
        let is_certain = labels.values().all(|label| place_of(label) < 0);
        self.learned.work += labels.bounds.size();
        for label in labels
            .values()
            .filter(|label| place_of(*label) < 0)
            .take(MOST_MISSING)
        {
            let for_default = self.context.default_of;
            let read = MissingRead {
                on,
                choice,
                label: label as usize,
                span: span.clone(),
                is_certain,
                for_default,
            };
            self.findings.missing_reads.push(read);
        }
        if is_certain && (self.style.folds || self.context.is_settling) {
            // The fight will be refused if this matters. Going on finds its other mistakes too.
            return Some(Value::Constant(0));
        }
        let place = if is_reordered {
            self.map(&label, |_, label| place_of(label))
        } else {
            label
        };
        self.within(place, places, span, || {
            Cause::Label(LabelledAxis::new(program, on, choice))
        })
    }

    /// The place of the band that holds a number.
    fn band(&mut self, table: &str, axis: &Axis, key: Value, span: &Span) -> Option<Value> {
        let bands = axis.bands.as_deref()?;
        let (first, last) = (*bands.first()?, *bands.last()?);
        let cover = first.join(last);
        let mut key = self.within(key, cover, span, || {
            Cause::Band(table.to_owned(), cover.to_string())
        })?;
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
            let cause = || Cause::Gap {
                table: table.to_owned(),
                numbers: names::list(&axis.written),
            };
            self.within(checked, Bounds::only(first.high), span, cause)?;
        }
        Some(found)
    }

    /// The place of the band that holds a number, or of one beside the gap that it falls in.
    fn nearest_band(&mut self, bands: &[Bounds], key: Value) -> Value {
        if key.bounds().size() <= LONGEST_MAP {
            return self.map(&key, |_, key| {
                bands
                    .partition_point(|band| band.high < key)
                    .min(bands.len() - 1) as i64
            });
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
        let (cells, types) = (
            &self.resolved.rules.tables[table].cells,
            &self.program.cell_types[table],
        );
        let cell = self.map(located, |_, place| {
            (place * types.len() as i64 + column as i64).clamp(0, cells.len() as i64 - 1)
        });
        self.tell(Note::Cell(table), &[&cell]);
        if self.style.counts_reads {
            let counter = self.math_with(
                Operator::Add,
                &cell,
                self.counters.reads[table].start as i64,
            );
            match counter.constant().filter(|_| self.context.is_settling) {
                Some(counter) => self.starts.cells_read.push(counter as usize),
                None => self.tally(counter, Value::Constant(1)),
            }
        }
        self.map(&cell, |binder, cell| {
            binder.findings.readable[table][cell as usize] = true;
            binder
                .learned
                .interned
                .add(&cells[cell as usize].value, types[column])
        })
    }

    /// The dice or the number of a cell, which is a mistake if it holds a word.
    pub(super) fn without_words(&mut self, cell: &'a Expr, base: Type) -> Option<Value> {
        let whole = self.expr(cell)?;
        let Type::Compound(compound) = cell.ty else {
            return Some(whole);
        };
        let words = &self.program.compounds[compound].fields;
        // The parts of a word end with its flag.
        let word = self.map(&whole, |binder, list| {
            binder.learned.interned.list(list).len().saturating_sub(1) as i64
        });
        self.within(word, Bounds::only(0), &cell.span, || {
            Cause::Word(words.clone())
        })?;
        let plain = self.item(&whole, 0);
        // Where little is known of the cell it may seem to be any list, whose first part is no dice.
        let valid = self.any_of(base, Bounds::ANY);
        Some(self.map(&plain, |_, plain| plain.clamp(valid.low, valid.high)))
    }

    /// One of the numbers of a needed roll, or of a cell with several values.
    pub(super) fn item(&mut self, whole: &Value, at: usize) -> Value {
        self.map(whole, |binder, list| {
            binder
                .learned
                .interned
                .list(list)
                .get(at)
                .copied()
                .unwrap_or(0)
        })
    }
}
