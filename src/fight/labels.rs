//! Labels that a fight needs and a table lacks, and defaults that are only guesses.

use std::sync::Arc;

use super::bind::Findings;
use super::resolve::{Holding, ResolvedScenario};
use crate::rules::{Owner, Program, TableAxis, Type};
use crate::source::{Diagnostic, ErrorKind, Location, Mistakes, Result, Span, names};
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

/// A table that play may read at a label that it lacks.
#[derive(Clone)]
pub struct MissingRead {
    pub on: TableAxis,
    pub choice: usize,
    pub label: usize,
    pub span: Span,
    /// Whether no label that it may be read at there would do.
    pub is_certain: bool,
    /// The stat or setting whose default reads it.
    pub for_default: Option<Holding>,
}

/// A stat or a setting that has to be given another label, or had better be given one.
pub struct LabelNeed {
    pub variable: usize,
    /// `None` for a setting.
    pub unit: Option<String>,
    /// The axis that lacks its label, if one in particular does.
    pub on: Option<TableAxis>,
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

    fn word(&self) -> &'static str {
        self.table.frame.line_word(self.axis)
    }

    fn explain(&self, error: Diagnostic) -> Diagnostic {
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

/// What binding a fight has shown of its labels.
pub(super) struct LabelCheck<'a> {
    pub resolved: &'a ResolvedScenario,
    pub findings: &'a Findings,
    /// For each variable, what each holder starts with.
    pub starts: &'a [Vec<i64>],
}

/// A stat or a setting whose label play will not find.
struct Unmet {
    holding: Holding,
    choice: usize,
    on: Option<TableAxis>,
}

impl LabelCheck<'_> {
    /// Refuses each label that play would look for in vain, at the stat that has it if there is one.
    pub fn refuse_missing(&self) -> Result<()> {
        let mut mistakes = Mistakes::default();
        let unmet = self.unmet();
        for each in &unmet {
            mistakes.add(self.refusal(each));
        }
        for read in self.missing_reads().filter(|read| read.is_certain) {
            let is_explained =
                |each: &Unmet| each.choice == read.choice && self.start(each.holding) == read.label;
            if !unmet.iter().any(is_explained) {
                let axis = LabelledAxis::new(self.program(), read.on, read.choice);
                mistakes.add(axis.lacks(read.label).at(&read.span));
            }
        }
        mistakes.finish()
    }

    /// A warning for each guessed default that play relies on.
    pub fn guesses(&self) -> Vec<Diagnostic> {
        let warning = |holding: Holding| {
            let variable = &self.program().variables[holding.0];
            let message = format!(
                "{} is not given, and the rules can only guess it",
                self.resolved.title(holding)
            );
            let warning = Diagnostic::new(message).at(self.resolved.place(holding));
            let warning = warning.hint(format!("add a line `{} = ...`", variable.name));
            let Type::Choice(choice) = variable.ty else {
                return warning;
            };
            let choice = &self.program().choices[choice];
            warning
                .note(format!(
                    "it is taken as `{}`",
                    choice.written_label(self.start(holding))
                ))
                .note(choice.offer())
        };
        self.guessed().map(warning).collect()
    }

    pub fn needs(&self) -> Vec<LabelNeed> {
        let unmet = self.unmet().into_iter().map(|each| (each.holding, each.on));
        let guessed = self.guessed().map(|holding| (holding, None));
        let need = |(holding, on): (Holding, Option<TableAxis>)| LabelNeed {
            variable: holding.0,
            unit: self
                .resolved
                .unit_of(holding)
                .map(|unit| self.resolved.forces.units[unit].name.clone()),
            on,
        };
        unmet.chain(guessed).map(need).collect()
    }

    fn program(&self) -> &Program {
        &self.resolved.rules.program
    }

    fn start(&self, (variable, holder): Holding) -> usize {
        self.starts[variable][holder] as usize
    }

    fn guessed(&self) -> impl Iterator<Item = Holding> {
        self.findings
            .guessed
            .iter()
            .copied()
            .filter(|holding| self.findings.read.contains(holding))
    }

    fn missing_reads(&self) -> impl Iterator<Item = &MissingRead> {
        let matters = |read: &&MissingRead| {
            read.for_default
                .is_none_or(|default| self.findings.read.contains(&default))
        };
        self.findings.missing_reads.iter().filter(matters)
    }

    /// The stats and settings that play reads, unit by unit.
    fn inputs_read(&self) -> Vec<Holding> {
        let is_input = |(variable, _): &Holding| self.program().variables[*variable].is_input;
        let mut read: Vec<Holding> = self
            .findings
            .read
            .iter()
            .copied()
            .filter(is_input)
            .collect();
        read.sort_by_key(|&(variable, holder)| {
            (
                self.program().variables[variable].owner == Owner::Figure,
                holder,
                variable,
            )
        });
        read
    }

    fn unmet(&self) -> Vec<Unmet> {
        self.inputs_read()
            .into_iter()
            .filter_map(|holding| self.as_unmet(holding))
            .collect()
    }

    /// A label that was given and may never be looked up is left for play to find.
    fn as_unmet(&self, holding: Holding) -> Option<Unmet> {
        let Type::Choice(choice) = self.program().variables[holding.0].ty else {
            return None;
        };
        let label = self.start(holding);
        let is_default = !self.resolved.given.contains_key(&holding);
        let is_of_it = |read: &&MissingRead| read.choice == choice && read.label == label;
        let read = self
            .missing_reads()
            .filter(is_of_it)
            .find(|read| read.is_certain || is_default);
        let is_unmet = read.is_some() || self.program().choices[choice].is_absent(label);
        is_unmet.then(|| Unmet {
            holding,
            choice,
            on: read.map(|read| read.on),
        })
    }

    fn refusal(&self, unmet: &Unmet) -> Diagnostic {
        let name = &self.program().variables[unmet.holding.0].name;
        let title = self.resolved.title(unmet.holding);
        let choice = &self.program().choices[unmet.choice];
        let label = choice.written_label(self.start(unmet.holding));
        let axis = unmet
            .on
            .map(|on| LabelledAxis::new(self.program(), on, unmet.choice));
        let lacking = axis.as_ref().map_or("the tables have".to_owned(), |axis| {
            format!("`{}` has", axis.table.name)
        });
        let error = match self.resolved.given.get(&unmet.holding) {
            Some(given) => {
                Diagnostic::new(format!("{title} is `{label}`, and {lacking} no such label"))
                    .at(&given.span)
                    .hint("choose another, or add this one to the table")
            }
            None => Diagnostic::new(format!(
                "{title} is not given, and {lacking} no `{label}`, which is its default"
            ))
            .at(self.resolved.place(unmet.holding))
            .hint(format!("add a line `{name} = ...`")),
        };
        match axis {
            Some(axis) => axis.explain(error),
            None => error.of_kind(ErrorKind::MissingLabel).note(choice.offer()),
        }
    }
}
