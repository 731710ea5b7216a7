//! Giving names their meaning and checking types, before any trial runs.

mod assign;
mod branch;
mod build;
mod builtin;
mod coerce;
mod deck;
mod declare;
mod expression;
mod extreme;
mod family;
mod group;
mod intent;
mod label;
mod list;
mod measure;
mod name;
mod notation;
mod pool;
mod query;
mod rule;
mod scope;
mod statement;
mod tables;
mod variable;

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use self::scope::{Scope, ValueKind};
use super::syntax::{AxisText, LocalTypeText, RulesText, TypeText};
use super::{Expr, Program, TableId, Type, include, parse};
use crate::source::{Diagnostic, Files, Location, Result, Span, names};
use crate::table::SheetRef;

/// A designer's own file in place of a table.
#[derive(Clone, Debug)]
pub struct Replacement {
    pub table: String,
    pub sheet: SheetRef,
    pub span: Span,
}

/// Reads and checks a rules file with its tables.
pub fn load(files: &Files, location: &Location, replacements: &[Replacement]) -> Result<Program> {
    let file = include::read(files, location)?;
    let tables::LoadedTables {
        mut program,
        takes_any_label,
        listed_choices,
    } = tables::load(&file, files, replacements)?;
    program.sources.clone_from(&file.sources);
    // Labels are numbered before the check, so one that finds absent labels has to be made again with them.
    loop {
        let mut checker = Checker {
            takes_any_label: &takes_any_label,
            ..Checker::new(&file, program.clone())
        };
        let checked = checker.declare_all();
        let absent = checker.absent_labels.take();
        if absent.is_empty() {
            checked?;
            return listed_choices.finish(checker.program, &checker.named_labels.take());
        }
        for (choice, labels) in absent {
            let known = &program.choices[choice];
            program.choices[choice] = if listed_choices.has(choice) {
                known.with_listed(labels.iter().map(String::as_str))
            } else {
                known.with_absent(&labels)
            };
        }
    }
}

/// Checks an expression that stands alone, as `odds` is given one. The program gains its locals.
pub fn check_question(program: Program, text: &Span) -> Result<(Program, Expr)> {
    let node = parse::question(text)?;
    let file = RulesText::default();
    let mut checker = Checker::new(&file, program);
    let answer = checker.answer(&node)?;
    Ok((checker.program, answer))
}

/// The local that holds the figure or side whose default or `out` is being worked out.
const OWN: usize = 0;

const PLAIN_TYPES: [(&str, Type); 6] = [
    ("number", Type::Number),
    ("flag", Type::Flag),
    ("dice", Type::Dice),
    ("figure", Type::Figure),
    ("side", Type::Side),
    ("pool", Type::Pool),
];

struct Checker<'a> {
    file: &'a RulesText,
    program: Program,
    scope: Scope,
    /// The rules whose check has begun and not ended.
    calling: Vec<String>,
    /// The rules whose check has failed, so that none is checked twice.
    failed: FxHashMap<String, Diagnostic>,
    depth: usize,
    /// For each choice, whether the rules may name any label of it.
    takes_any_label: &'a [bool],
    /// The labels of those choices that the rules name, and that are not known yet.
    absent_labels: RefCell<FxHashMap<usize, Vec<String>>>,
    named_labels: RefCell<tables::NamedLabels>,
}

impl<'a> Checker<'a> {
    fn new(file: &'a RulesText, mut program: Program) -> Self {
        program
            .reassigned
            .resize(program.reassigned.len().max(OWN + 1), false);
        Self {
            file,
            program,
            scope: Scope::default(),
            calling: Vec::new(),
            failed: FxHashMap::default(),
            depth: 0,
            takes_any_label: &[],
            absent_labels: RefCell::default(),
            named_labels: RefCell::default(),
        }
    }

    fn resolve_local(&self, kind: &LocalTypeText) -> Result<ValueKind> {
        match kind {
            LocalTypeText::DeckOf(cards) => self.deck_of(cards).map(ValueKind::any),
            LocalTypeText::Plain(kind) => self.resolve(kind),
        }
    }

    fn resolve(&self, kind: &TypeText) -> Result<ValueKind> {
        match kind {
            TypeText::Range(bounds) => Ok(ValueKind {
                ty: Type::Number,
                bounds: *bounds,
            }),
            TypeText::Named(name) => self.type_named(name).map(ValueKind::any),
        }
    }

    fn type_named(&self, name: &Span) -> Result<Type> {
        let choices = self.program.choices.iter().enumerate();
        let choices = choices.map(|(at, choice)| (choice.name(), Type::Choice(at)));
        let known: Vec<(&str, Type)> = PLAIN_TYPES.into_iter().chain(choices).collect();
        if let Some((_, ty)) = known.iter().find(|(known, _)| *known == name.text()) {
            return Ok(*ty);
        }
        // A table's name stands for the kind of its cells, so that a rule can be handed one.
        let tables = &self.program.tables;
        if let Some(table) = tables.position(|table| table.name == name.text()) {
            return Ok(self.found_in(table));
        }
        // A choice or a table may have one of these names.
        match name.text() {
            "unit" => Ok(Type::Unit),
            "deck" => self.only_kind_of_deck(name),
            text => {
                let known = known.iter().map(|(name, _)| *name).chain(["unit", "deck"]);
                Err(names::unknown("kind of value", text, known).at(name))
            }
        }
    }

    /// The type of `table[...]`.
    fn found_in(&self, table: TableId) -> Type {
        let has_fields =
            self.program.key_types[table].len() < self.program.tables[table].frame.axes.len();
        if has_fields {
            Type::Row(table)
        } else {
            self.program.cell_types[table][0]
        }
    }
}

/// Refuses a name that is given twice.
fn distinct<'a>(kind: &str, spans: impl IntoIterator<Item = &'a Span>) -> Result<()> {
    let mut seen = FxHashMap::default();
    for span in spans {
        if let Some(first) = seen.insert(names::key(span.text()), span) {
            let message = format!("there is a {kind} called `{}` already", span.text());
            let error = Diagnostic::new(message)
                .at(span)
                .hint("give this one another name")
                .note(format!("the other is at {}", first.place()));
            return Err(error);
        }
    }
    Ok(())
}

/// The warning for a `step` on an axis that has no use for one.
fn unused_step(axis: &AxisText) -> Option<Diagnostic> {
    let step = axis.step.as_ref()?;
    let warning = Diagnostic::new("this `step` changes nothing")
        .at(&step.span)
        .hint("remove it")
        .note("`step` only thins out a range of numbers in a `view`");
    Some(warning)
}
