//! Finding a cell by its labels, and reading it.

use super::findings::MissingRead;
use super::{Binder, band, roll};
use crate::dice::{Bounds, Operator};
use crate::fight::Note;
use crate::fight::build::{Stop, Value, Written};
use crate::fight::fault::Cause;
use crate::fight::labelled_axis::{LabelledAxis, off_axis};
use crate::rules::{Expr, ListColumn, TableAxis, TableId, Type};
use crate::source::Span;

/// No message lists more of the labels that one read may miss.
const MOST_MISSING: usize = 64;

impl<'a> Binder<'a> {
    /// The number of a cell, or of a row.
    pub(super) fn locate(&mut self, table: TableId, keys: &'a [Expr]) -> Written<Value> {
        let program = self.program();
        let name = &program.tables[table].name;
        let axes = &program.tables[table].frame.axes;
        let mut place = Value::ZERO;
        for (at, (axis, key)) in axes.iter().zip(keys).enumerate() {
            let value = self.expr(key)?;
            let label = match program.key_types[table][at] {
                Type::Choice(choice) => {
                    let on = TableAxis { table, axis: at };
                    self.label_place(on, choice, value, &key.span)?
                }
                _ => band::place_of(&mut self.builder, name, axis, value, &key.span)?,
            };
            let first =
                self.builder
                    .math_with(Operator::Multiply, &place, axis.labels.len() as i64);
            place = self.builder.math(Operator::Add, &first, &label);
        }
        Ok(place)
    }

    /// The place of a label on an axis, which may lack it.
    fn label_place(
        &mut self,
        on: TableAxis,
        choice: usize,
        label: Value,
        span: &Span,
    ) -> Written<Value> {
        let program = self.program();
        let length = program.tables[on.table].frame.axes[on.axis].labels.len();
        let places = Bounds::new(0, length as i64 - 1);
        let is_reordered = program.label_places.contains_key(&on);
        if !is_reordered && places.covers(label.bounds()) {
            return Ok(label);
        }
        let place_of = |label: i64| match program.place_on(on, label as usize) {
            Some(place) => place as i64,
            None => off_axis(label),
        };
        let of_choice = Bounds::new(0, program.choices[choice].size() as i64 - 1);
        let labels = label.known().meet(of_choice).ok_or(Stop::Unreachable)?;
        self.builder.budget.count(labels.bounds.size());
        let is_certain = labels.values().all(|label| place_of(label) < 0);
        let missing = labels.values().filter(|label| place_of(*label) < 0);
        for label in missing.take(MOST_MISSING) {
            self.findings.missing_reads.push(MissingRead {
                on,
                choice,
                label: label as usize,
                span: span.clone(),
                is_certain,
                for_default: self.scope.default_of,
            });
        }
        if is_certain && (self.builder.style.folds || self.builder.context.is_evaluating) {
            // The fight will be refused if this matters. Going on finds its other mistakes too.
            return Ok(Value::ZERO);
        }
        let place = if is_reordered {
            self.builder.map(&label, place_of)
        } else {
            label
        };
        let lacks = || Cause::Label(LabelledAxis::new(program, on, choice));
        self.builder.within(place, places, span, lacks)
    }

    pub(super) fn read_cell(&mut self, table: TableId, located: &Value, column: usize) -> Value {
        let cells = &self.resolved.rules.tables[table].cells;
        let program = self.program();
        let types = &program.cell_types[table];
        let cell = self.builder.map(located, |place| {
            let cell = place * types.len() as i64 + column as i64;
            cell.clamp(0, cells.len() as i64 - 1)
        });
        let is_list = matches!(types[column], Type::List(_));
        if !is_list {
            self.builder.tell(Note::Cell(table), &[&cell]);
        }
        if self.builder.style.counts_reads {
            self.count_read(table, &cell);
        }
        let own = self.builder.map(&cell, |cell| {
            self.findings.readable[table][cell as usize] = true;
            if is_list {
                return cell / types.len() as i64;
            }
            self.interned
                .add(&cells[cell as usize].value, types[column], program)
        });
        self.open_or(table, &cell, own)
    }

    /// What the list in one row gives for one label.
    pub(super) fn read_listed(
        &mut self,
        list: usize,
        row: &'a Expr,
        label: &'a Expr,
    ) -> Written<Value> {
        let program = self.program();
        let ListColumn {
            table,
            column,
            item,
            ..
        } = program.lists[list];
        let table = &self.resolved.rules.tables[table];
        let kind = program.list_kind(list);
        let labels = kind.choice.size() as i64;
        let last = (table.cells.len() / table.kinds.len()) as i64 * labels - 1;
        let row = self.expr(row)?;
        let label = self.expr(label)?;
        self.builder.tell(Note::Listed(list), &[&row, &label]);
        let first = self.builder.math_with(Operator::Multiply, &row, labels);
        let place = self.builder.math(Operator::Add, &first, &label);
        Ok(self.builder.map(&place, |place| {
            let place = place.min(last).max(0) as usize;
            let labels = labels.max(1) as usize;
            let cell = &table.cells[place / labels * table.kinds.len() + column];
            let value = kind.value_in(&cell.value, place % labels);
            self.interned.add(&value, item, program)
        }))
    }

    fn count_read(&mut self, table: TableId, cell: &Value) {
        let first = self.counters.reads[table].start as i64;
        let counter = self.builder.math_with(Operator::Add, cell, first);
        match counter.constant() {
            Some(counter) if self.builder.context.is_evaluating => {
                self.starts.cells_read.push(counter as usize);
            }
            _ => self.builder.tally(&counter, &Value::ONE),
        }
    }

    /// The dice or the number of a cell, which is a mistake if it holds a word.
    pub(super) fn without_words(&mut self, cell: &'a Expr, base: Type) -> Written<Value> {
        let whole = self.expr(cell)?;
        let Type::Compound(compound) = cell.ty else {
            return Ok(whole);
        };
        let words = &self.program().compounds[compound].fields;
        // The parts of a word end with its flag.
        let word = self.builder.map(&whole, |list| {
            self.interned.list(list).len().saturating_sub(1) as i64
        });
        let is_word = || Cause::Word(words.clone());
        self.builder
            .within(word, Bounds::only(0), &cell.span, is_word)?;
        Ok(self.part(&whole, 0, base))
    }

    /// One value of a cell that holds several.
    pub(super) fn part(&mut self, whole: &Value, at: usize, ty: Type) -> Value {
        let part = roll::part(&mut self.builder, &self.interned, whole, at);
        // Where little is known of the cell it may seem to be any other, whose part here is of another type.
        let valid = self.every_value(ty, Bounds::ANY);
        self.builder
            .map(&part, |part| part.clamp(valid.low, valid.high))
    }
}
