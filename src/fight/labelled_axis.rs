//! An axis of a table, as a message speaks of it when it lacks a label.

use std::sync::Arc;

use crate::rules::{Program, TableAxis};
use crate::source::{Diagnostic, ErrorKind, Location, names};
use crate::table::{Choice, Table};

/// What stands for the place of a label on an axis that lacks it. It is its own reverse.
pub fn off_axis(label: i64) -> i64 {
    -1 - label
}

/// An axis of a table, with the choice that it is read by.
#[derive(Clone, Debug)]
pub struct LabelledAxis {
    table: Arc<Table>,
    axis: usize,
    choice: Choice,
}

impl LabelledAxis {
    pub fn new(program: &Program, on: TableAxis, choice: usize) -> Self {
        Self {
            table: Arc::clone(&program.tables[on.table]),
            axis: on.axis,
            choice: program.choices[choice].clone(),
        }
    }

    pub fn lacks(&self, label: usize) -> Diagnostic {
        let message = format!(
            "`{}` has no {} `{}`",
            self.table.name,
            self.word(),
            self.choice.written_label(label)
        );
        self.explain(Diagnostic::new(message).hint("add it to the table"))
    }

    pub fn table_name(&self) -> &str {
        &self.table.name
    }

    fn word(&self) -> &'static str {
        self.table.frame.line_word(self.axis)
    }

    /// Adds the labels that it does have.
    pub fn explain(&self, error: Diagnostic) -> Diagnostic {
        let origin = &self.table.origin;
        let labels = names::list(&self.table.frame.axes[self.axis].written);
        let error = error.of_kind(ErrorKind::MissingLabel);
        match origin.location {
            Location::Disk(_) => error.note(format!("the {}s of {} allow: {labels}", self.word(), origin.short())),
            Location::BuiltIn(_) => error.note(format!(
                "`{}` is still the built-in table, which allows: {labels}. Name your own under `[tables]`",
                self.table.name
            )),
        }
    }
}
