//! Giving names their meaning and checking types, before any trial runs.

mod builtin;
mod declare;
mod expression;
mod intent;
mod label;
mod name;
mod query;
mod statement;
mod tables;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::syntax::{AxisText, File, TypeText};
use super::{Effects, Expr, Kind, Owner, Program, Type, parse};
use crate::dice::{Bounds, Operator};
use crate::source::{Diagnostic, Files, Location, Result, Span, limits, names};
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
    let source = files.text(location)?;
    let text = Span::new(&source, 0..source.text.len());
    let file = parse::file(&text)?;
    let tables::Tables {
        mut program,
        takes_any_label,
    } = tables::load(&file, files, location, replacements)?;
    // Labels are numbered before the check, so one that finds absent labels has to be made again with them.
    loop {
        let mut checker = Checker {
            takes_any_label: &takes_any_label,
            ..Checker::new(&file, program.clone())
        };
        let checked = checker.declare_all();
        let absent = checker.absent_labels.take();
        if absent.is_empty() {
            return checked.map(|()| checker.program);
        }
        for (choice, labels) in absent {
            program.choices[choice] = program.choices[choice].with_absent(&labels);
        }
    }
}

/// Checks an expression that stands alone, as `odds` is given one. The program gains its locals.
pub fn check_question(program: Program, text: &Span) -> Result<(Program, Expr)> {
    let (node, file) = (parse::expression(text)?, File::default());
    let mut checker = Checker::new(&file, program);
    let answer = checker.answer(&node)?;
    Ok((checker.program, answer))
}

/// The local that holds the figure or side whose default or `out` is being worked out.
const OWN: usize = 0;

struct Checker<'a> {
    file: &'a File,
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
}

/// What can be named in one rule.
#[derive(Default)]
struct Scope {
    locals: Vec<Local>,
    /// Whose variables a bare name can mean.
    own: Option<Owner>,
    in_loop: bool,
    /// `None` outside a rule, and where a `return` may not stand.
    gives: Option<Gives>,
}

/// What the rule that is being checked gives.
#[derive(Clone)]
struct Gives {
    rule: Span,
    /// Stated after `->`, or learnt from the first `return`.
    ty: Option<Type>,
    bounds: Bounds,
}

struct Local {
    name: Span,
    id: usize,
    ty: Type,
    bounds: Bounds,
    can_change: bool,
    is_used: Cell<bool>,
}

impl<'a> Checker<'a> {
    fn new(file: &'a File, mut program: Program) -> Self {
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
        }
    }

    fn make(&self, kind: Kind, ty: Type, span: &Span) -> Expr {
        let mut parts = kind.children();
        if let Kind::Call(rule, _) = &kind {
            parts.push(&self.program.rules[*rule].body);
        }
        let own = Self::effects(&kind);
        let effects = parts.iter().fold(own, |all, part| all.and(part.effects));
        // What is only said in a trace must not sway how the other engines lay the code out.
        let weight = if let Kind::Say(_) = kind {
            0
        } else {
            parts
                .iter()
                .fold(1, |all: u64, part| all.saturating_add(part.weight))
        };
        let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
        Expr {
            kind,
            ty,
            span: span.clone(),
            effects,
            weight,
            depth,
        }
    }

    fn effects(kind: &Kind) -> Effects {
        let picks_at_random = matches!(kind, Kind::Pick(super::Pick::Random, _));
        Effects {
            rolls: picks_at_random
                || matches!(
                    kind,
                    Kind::Meets(..) | Kind::Roll(_) | Kind::Die(_) | Kind::Pool(..) | Kind::Draw(_)
                ),
            changes: matches!(
                kind,
                Kind::Set(..) | Kind::Tally(..) | Kind::Draw(_) | Kind::Shuffle(_)
            ),
        }
    }

    fn constant(&self, value: i64, ty: Type, span: &Span) -> Expr {
        self.make(Kind::Constant(value), ty, span)
    }

    fn nothing(&self, span: &Span) -> Expr {
        self.make(Kind::Block(Vec::new()), Type::Nothing, span)
    }

    fn math(&self, operator: Operator, a: Expr, b: Expr, span: &Span) -> Expr {
        let ty = if operator.compares() {
            Type::Flag
        } else {
            Type::Number
        };
        self.make(Kind::Math(operator, Box::new(a), Box::new(b)), ty, span)
    }

    fn math_with(&self, operator: Operator, a: Expr, b: i64) -> Expr {
        let span = a.span.clone();
        self.math(operator, a, self.constant(b, Type::Number, &span), &span)
    }

    fn branch(&self, condition: Expr, then: Expr, otherwise: Expr, span: &Span) -> Expr {
        let ty = if then.ty == Type::Never {
            otherwise.ty
        } else {
            then.ty
        };
        self.make(
            Kind::If(Box::new(condition), Box::new(then), Box::new(otherwise)),
            ty,
            span,
        )
    }

    /// The steps in order, with the value of the last.
    fn sequence(&self, steps: Vec<Expr>, span: &Span) -> Expr {
        let ty = steps.last().map_or(Type::Nothing, |last| last.ty);
        self.make(Kind::Block(steps), ty, span)
    }

    fn within(&self, value: Expr, bounds: Bounds, what: &str) -> Expr {
        if bounds == Bounds::ANY || value.ty != Type::Number {
            return value;
        }
        let span = value.span.clone();
        self.make(
            Kind::Within(Box::new(value), bounds, what.to_owned()),
            Type::Number,
            &span,
        )
    }

    fn new_local(&mut self) -> usize {
        self.program.reassigned.push(false);
        self.program.reassigned.len() - 1
    }

    fn name_local(&mut self, name: &Span, (ty, bounds): (Type, Bounds), can_change: bool) -> usize {
        let id = self.new_local();
        self.scope.locals.push(Local {
            name: name.clone(),
            id,
            ty,
            bounds,
            can_change,
            is_used: Cell::new(false),
        });
        id
    }

    /// Works a value out once, as a step of `steps`. What comes back reads it again.
    fn hold(&mut self, value: Expr, steps: &mut Vec<Expr>) -> Expr {
        let (local, ty, span) = (self.new_local(), value.ty, value.span.clone());
        steps.push(self.make(Kind::Let(local, Box::new(value)), Type::Nothing, &span));
        self.make(Kind::Local(local), ty, &span)
    }

    fn in_scope<T>(
        &mut self,
        scope: Scope,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.scope, scope);
        let checked = check(self);
        self.scope = outer;
        checked
    }

    fn resolve(&self, kind: &TypeText) -> Result<(Type, Bounds)> {
        let name = match kind {
            TypeText::Range(bounds) => return Ok((Type::Number, *bounds)),
            TypeText::Named(name) => name,
        };
        let plain = [
            ("number", Type::Number),
            ("flag", Type::Flag),
            ("dice", Type::Dice),
            ("figure", Type::Figure),
            ("side", Type::Side),
            ("pool", Type::Pool),
        ];
        let choices = self
            .program
            .choices
            .iter()
            .enumerate()
            .map(|(at, choice)| (choice.name(), Type::Choice(at)));
        // A table's name stands for the kind of its cells, so that a rule can be handed one.
        let cells = self
            .program
            .tables
            .iter()
            .enumerate()
            .map(|(at, table)| (table.name.as_str(), self.found_in(at)));
        let known: Vec<(&str, Type)> = plain.into_iter().chain(choices).collect();
        let found = known
            .iter()
            .copied()
            .chain(cells)
            .find(|(known, _)| *known == name.text());
        let unknown = || {
            names::unknown(
                "kind of value",
                name.text(),
                known.iter().map(|(name, _)| name),
            )
            .at(name)
        };
        found.map(|(_, ty)| (ty, Bounds::ANY)).ok_or_else(unknown)
    }

    /// The type of `table[...]`.
    fn found_in(&self, table: usize) -> Type {
        let has_fields =
            self.program.key_types[table].len() < self.program.tables[table].frame.axes.len();
        if has_fields {
            Type::Row(table)
        } else {
            self.program.cell_types[table][0]
        }
    }

    fn bounded(&self, value: Expr) -> Result<Expr> {
        let checked = limits::OPERATIONS
            .check(value.weight)
            .and(limits::DEPTH.check(value.depth));
        checked
            .map_err(|error| error.at(&value.span))
            .map(|()| value)
    }
}

/// Refuses a name that is given twice.
fn distinct<'a>(kind: &str, spans: impl IntoIterator<Item = &'a Span>) -> Result<()> {
    let mut seen = rustc_hash::FxHashSet::default();
    match spans
        .into_iter()
        .find(|span| !seen.insert(names::key(span.text())))
    {
        Some(again) => {
            let error = Diagnostic::new(format!(
                "there is a {kind} called `{}` already",
                again.text()
            ));
            Err(error.at(again).hint("give this one another name"))
        }
        None => Ok(()),
    }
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
