//! Labels that a fight needs and a table lacks, and defaults that are only guesses.

use super::bind::{Bound, Findings, MissingRead};
use super::labelled_axis::LabelledAxis;
use super::resolve::{Holding, ResolvedScenario};
use crate::rules::{Owner, Program, TableAxis, Type, VariableId};
use crate::source::{Diagnostic, ErrorKind, Mistakes, Result};
use index_vec::IndexVec;

/// A stat or a setting that has to be given another label, or had better be given one.
pub struct LabelNeed {
    pub variable: VariableId,
    /// `None` for a setting.
    pub unit: Option<String>,
    /// The axis that lacks its label, if one in particular does.
    pub on: Option<TableAxis>,
}

/// What binding a fight has shown of its labels.
pub(super) struct LabelCheck<'a> {
    resolved: &'a ResolvedScenario,
    findings: &'a Findings,
    /// For each variable, what each holder starts with.
    starts: &'a IndexVec<VariableId, Vec<i64>>,
}

/// A stat or a setting whose label play will not find.
struct Unmet {
    holding: Holding,
    choice: usize,
    on: Option<TableAxis>,
}

impl<'a> LabelCheck<'a> {
    pub fn new(resolved: &'a ResolvedScenario, bound: &'a Bound) -> Self {
        Self {
            resolved,
            findings: &bound.findings,
            starts: &bound.starts,
        }
    }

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
            let variable = &self.program().variables[holding.variable];
            let message = format!(
                "{} is not given, and the rules can only guess it",
                self.resolved.title(holding)
            );
            let warning = Diagnostic::new(message).at(self.resolved.place(holding));
            let warning = warning.hint(format!("add a line `{}`", variable.line_to_give()));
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
        let need = |holding: Holding, on: Option<TableAxis>| {
            let unit = self.resolved.unit_of(holding);
            LabelNeed {
                variable: holding.variable,
                unit: unit.map(|unit| self.resolved.forces.units[unit].name.clone()),
                on,
            }
        };
        let unmet = self.unmet().into_iter();
        let unmet = unmet.map(|each| need(each.holding, each.on));
        let guessed = self.guessed().map(|holding| need(holding, None));
        unmet.chain(guessed).collect()
    }

    fn program(&self) -> &Program {
        &self.resolved.rules.program
    }

    fn start(&self, holding: Holding) -> usize {
        self.starts[holding.variable][holding.holder] as usize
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
        let is_input = |holding: &Holding| self.program().variables[holding.variable].is_input;
        let mut read: Vec<Holding> = self
            .findings
            .read
            .iter()
            .copied()
            .filter(is_input)
            .collect();
        read.sort_by_key(|&Holding { variable, holder }| {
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
        let Type::Choice(choice) = self.program().variables[holding.variable].ty else {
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
        let line = self.program().variables[unmet.holding.variable].line_to_give();
        let title = self.resolved.title(unmet.holding);
        let choice = &self.program().choices[unmet.choice];
        let label = choice.written_label(self.start(unmet.holding));
        let axis = unmet
            .on
            .map(|on| LabelledAxis::new(self.program(), on, unmet.choice));
        let lacking = axis.as_ref().map_or("the tables have".to_owned(), |axis| {
            format!("`{}` has", axis.table_name())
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
            .hint(format!("add a line `{line}`")),
        };
        match axis {
            Some(axis) => axis.explain(error),
            None => error.of_kind(ErrorKind::MissingLabel).note(choice.offer()),
        }
    }
}
