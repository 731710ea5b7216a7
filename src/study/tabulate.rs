//! What each cell of a table or a view really means.

use super::threads::in_order;
use super::{Context, Effort, Prefer, RunSpec};
use crate::fight::Fight;
use crate::rules::{Type, View};
use crate::scenario::{Rules, Scenario};
use crate::source::{Diagnostic, ErrorKind, Result, Span, names};
use crate::table::{CellKind, Frame, Table};

/// What a view shows where it would read a table at labels that the table lacks.
const NO_SUCH_CELL: &str = "n/a";

pub struct Tabulation {
    pub name: String,
    pub title: String,
    pub frame: Frame,
    pub cells: Vec<Entry>,
    pub is_difference: bool,
    /// How many kinds of cell it has, side by side. Only those of one kind can be compared.
    pub kinds: usize,
}

#[derive(Clone)]
pub struct Entry {
    /// As it is printed. A view has none.
    pub text: String,
    /// A chance or a mean. A code has none.
    pub value: Option<f64>,
    /// The value, or else a code's place among its labels.
    pub rank: Option<f64>,
    pub is_chance: bool,
}

/// Without the last digits, which only hold the error of adding chances up.
fn rounded(value: f64) -> f64 {
    format!("{value:.13e}").parse().unwrap_or(value)
}

/// Every table, and then every view.
pub fn names(rules: &Rules) -> Vec<&str> {
    let views = rules.program.views.iter().map(|view| view.name.as_str());
    rules
        .tables
        .iter()
        .map(|table| table.name.as_str())
        .chain(views)
        .collect()
}

pub fn find(rules: &Rules, name: &Span) -> Result<usize> {
    names::position(names(rules), name.text())
        .ok_or_else(|| names::unknown("table or view", name.text(), names(rules)).at(name))
}

/// `number` is a place among [`names`].
pub fn tabulate(
    scenario: &Scenario,
    rules: &Rules,
    number: usize,
    context: &Context,
) -> Result<Tabulation> {
    match rules.tables.get(number) {
        Some(table) => Ok(of_table(table)),
        None => of_view(
            scenario,
            rules,
            &rules.program.views[number - rules.tables.len()],
            context,
        ),
    }
}

fn of_table(table: &Table) -> Tabulation {
    let mut known = rustc_hash::FxHashMap::default();
    let entry = |cell: usize| {
        let (kind, text) = (table.kind(cell), table.text(cell));
        let worked_out = || {
            (
                table.worth(cell).map(rounded),
                kind.rank(&table.cells[cell].value),
            )
        };
        let (value, rank) = *known
            .entry((cell % table.kinds.len(), text.clone()))
            .or_insert_with(worked_out);
        Entry {
            text,
            value,
            rank,
            is_chance: kind.is_chance(),
        }
    };
    let title = match &table.kinds[..] {
        [CellKind::Needed(contest) | CellKind::NeededOnce(contest)] => {
            format!("Chance to meet each needed roll on {}", contest.dice)
        }
        [kind] if matches!(kind.plain(), CellKind::Dice) => "Mean of each roll".to_owned(),
        _ => "Each cell as it is read".to_owned(),
    };
    let cells = (0..table.cells.len()).map(entry).collect();
    Tabulation {
        name: table.name.clone(),
        title,
        frame: table.frame.clone(),
        cells,
        is_difference: false,
        kinds: table.kinds.len(),
    }
}

/// Labels that only other tables have are left out.
fn of_view(
    scenario: &Scenario,
    rules: &Rules,
    view: &View,
    context: &Context,
) -> Result<Tabulation> {
    context.progress.begin(view.frame.size() as u64, "cells");
    let values = in_order(view.frame.size(), |cell| {
        let value = value_of_view(scenario, rules, view, cell);
        context.progress.advance(1);
        match value {
            Err(error) if error.kind() != ErrorKind::MissingLabel => Err(error),
            value => Ok(value.ok()),
        }
    })?;
    let (frame, kept) = view.frame.cut_to(|cell| values[cell].is_some());
    let entry = |cell: usize| {
        let value = values[cell];
        let text = if value.is_some() {
            String::new()
        } else {
            NO_SUCH_CELL.to_owned()
        };
        Entry {
            text,
            value,
            rank: value,
            is_chance: view.body.ty == Type::Flag,
        }
    };
    Ok(Tabulation {
        name: view.name.clone(),
        title: view.title.clone(),
        frame,
        cells: kept.into_iter().map(entry).collect(),
        is_difference: false,
        kinds: 1,
    })
}

fn value_of_view(scenario: &Scenario, rules: &Rules, view: &View, cell: usize) -> Result<f64> {
    let inputs = view.inputs.iter().zip(view.frame.keys(cell));
    let locals: Vec<_> = inputs
        .map(|((local, values), key)| (*local, values[key]))
        .collect();
    let name = view.frame.cell_title(&view.name, cell);
    let fight = Fight {
        name: name.clone(),
        ..Fight::question(scenario, rules.clone(), &locals, &view.body)?
    };
    let outcome = Effort {
        prefer: Prefer::Exact,
        ..Effort::default()
    }
    .outcome(
        RunSpec::new(scenario, &fight),
        &Context::new(&scenario.files),
    );
    Ok(rounded(
        outcome
            .map_err(|error| error.note(format!("for {name}")))?
            .metrics[0]
            .mean(),
    ))
}

impl Tabulation {
    /// Each value less the one with the same labels in the other.
    pub fn against(self, other: &Self) -> Result<Self> {
        let refuse = |why: &str| {
            Diagnostic::new(format!(
                "`{}` cannot be held against `{}`: {why}",
                self.name, other.name
            ))
        };
        let same_axis = |(own, theirs): (&crate::table::Axis, &crate::table::Axis)| {
            let places = own
                .labels
                .iter()
                .map(|label| names::position(&theirs.labels, label));
            places
                .collect::<Option<Vec<usize>>>()
                .filter(|places| places.len() == theirs.labels.len())
        };
        let places: Option<Vec<Vec<usize>>> = self
            .frame
            .axes
            .iter()
            .zip(&other.frame.axes)
            .map(same_axis)
            .collect();
        let places = places.filter(|_| self.frame.axes.len() == other.frame.axes.len());
        let places = places.ok_or_else(|| {
            refuse("their labels differ").hint("choose two with the same rows and columns")
        })?;
        let mut cells = Vec::new();
        for (cell, own) in self.cells.iter().enumerate() {
            let keys: Vec<usize> = self
                .frame
                .keys(cell)
                .into_iter()
                .zip(&places)
                .map(|(key, places)| places[key])
                .collect();
            let theirs = &other.cells[other.frame.cell(&keys)];
            if own.is_chance != theirs.is_chance {
                return Err(refuse("one holds chances and the other does not")
                    .hint("choose two of one kind"));
            }
            let less =
                |a: Option<f64>, b: Option<f64>| Some(((a? - b?) * 1e13).round() / 1e13 + 0.0);
            let text = if own.text.is_empty() || theirs.text.is_empty() {
                String::new()
            } else {
                format!("{} vs {}", own.text, theirs.text)
            };
            cells.push(Entry {
                text,
                value: less(own.value, theirs.value),
                rank: less(own.rank, theirs.rank),
                is_chance: own.is_chance,
            });
        }
        let title = format!("{}, less that of {}", self.title, other.name);
        Ok(Self {
            title,
            cells,
            is_difference: true,
            ..self
        })
    }
}
