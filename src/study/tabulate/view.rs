//! The exact value of each cell of a view.

use super::tabulation::{TabulatedCell, Tabulation, rounded};
use crate::fight::Fight;
use crate::outcome::MetricKey;
use crate::rules::{Type, View};
use crate::scenario::{Rules, Scenario};
use crate::source::{ErrorKind, Result};
use crate::study::threads::in_order;
use crate::study::{Context, Effort, Prefer, RunSpec};

/// What a view shows where it would read a table at labels that the table lacks.
const NO_SUCH_CELL: &str = "n/a";

pub struct ScenarioView<'a> {
    pub scenario: &'a Scenario,
    pub rules: &'a Rules,
    pub view: &'a View,
}

impl ScenarioView<'_> {
    /// Labels that only other tables have are left out.
    pub fn tabulate(&self, context: &Context) -> Result<Tabulation> {
        let view = self.view;
        context.progress.begin(view.frame.size() as u64, "cells");
        let values = in_order(view.frame.size(), |cell| {
            let value = self.value(cell, &context.quiet());
            context.progress.advance(1);
            match value {
                Ok(value) => Ok(Some(value)),
                Err(error) if error.kind() == ErrorKind::MissingLabel => Ok(None),
                Err(error) => Err(error),
            }
        })?;
        let (frame, kept) = view.frame.cut_to(|cell| values[cell].is_some());
        let cell = |cell: usize| TabulatedCell {
            text: match values[cell] {
                Some(_) => String::new(),
                None => NO_SUCH_CELL.to_owned(),
            },
            value: values[cell],
            rank: values[cell],
            is_chance: view.body.ty == Type::Flag,
        };
        Ok(Tabulation {
            name: view.name.clone(),
            title: view.title.clone(),
            frame,
            cells: kept.into_iter().map(cell).collect(),
            is_difference: false,
            kinds: 1,
        })
    }

    fn value(&self, cell: usize, context: &Context) -> Result<f64> {
        let view = self.view;
        let inputs = view.inputs.iter().zip(view.frame.keys(cell));
        let locals: Vec<_> = inputs
            .map(|((local, values), key)| (*local, values[key]))
            .collect();
        let mut fight = Fight::question(self.scenario, self.rules.clone(), &locals, &view.body)?;
        fight.name = view.frame.cell_title(&view.name, cell);
        let effort = Effort {
            prefer: Prefer::Exact,
            ..Effort::default()
        };
        let outcome = effort
            .outcome(RunSpec::new(self.scenario, &fight), context)
            .map_err(|error| error.note(format!("for {}", fight.name)))?;
        Ok(rounded(outcome.metrics[&MetricKey::value()].mean()))
    }
}
