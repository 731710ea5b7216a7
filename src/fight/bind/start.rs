//! What every variable starts at, and what each `[[change]]` does to it.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{Binder, Code, Place, Value, ValueSet};
use crate::fight::resolve::{Given, Holding, ResolvedScenario, Typed};
use crate::rules::{Kind, Owner, Type};
use crate::source::{Diagnostic, Mistakes, Result, Span};

pub struct Starts<'a> {
    given: FxHashMap<Holding, &'a Given>,
    /// For each variable and holder. One more holder stands for a unit that gives no stats.
    values: Vec<Vec<Progress>>,
    /// The counters of the cells that defaults read.
    pub cells_read: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Progress {
    Unknown,
    Begun,
    ValueSet(i64),
}

/// The new values that hold from a round on.
pub struct Change<'a> {
    pub round: i64,
    pub values: Vec<(Holding, i64, &'a Span)>,
}

impl<'a> Starts<'a> {
    pub fn new(resolved: &'a ResolvedScenario) -> Self {
        let variables = resolved.rules.program.variables.iter();
        Self {
            given: resolved
                .given
                .iter()
                .map(|(holding, given)| (*holding, given))
                .collect(),
            values: variables
                .map(|variable| vec![Progress::Unknown; resolved.holders(variable.owner) + 1])
                .collect(),
            cells_read: Vec::new(),
        }
    }

    pub fn into_values(self) -> Vec<Vec<i64>> {
        let number = |progress| {
            if let Progress::ValueSet(value) = progress {
                value
            } else {
                0
            }
        };
        self.values
            .into_iter()
            .map(|values| values.into_iter().map(number).collect())
            .collect()
    }
}

impl<'a> Binder<'a> {
    /// Works out the starting values and lays out the state. A question only needs the settings that it reads.
    pub(super) fn prepare(&mut self, is_fight: bool) -> Option<Vec<Change<'a>>> {
        let mut holdings = self.holdings();
        holdings
            .retain(|(variable, _)| is_fight || self.program.variables[*variable].start.is_some());
        self.refuse_ungiven(&holdings)?;
        let values: Vec<i64> = holdings
            .iter()
            .map(|holding| self.start(*holding))
            .collect::<Option<_>>()?;
        let changes = self.changes(
            holdings
                .iter()
                .copied()
                .zip(values.iter().copied())
                .collect(),
        )?;
        let standing = self.standing_at_start()?;
        for (holding, value) in holdings.into_iter().zip(values) {
            self.learned
                .ranges
                .add(Place::Variable(holding), ValueSet::only(value), None);
        }
        (self.code, self.constants) = (Code::default(), FxHashMap::default());
        self.lay_out(standing)?;
        self.code.state = self.code.slots.len();
        for counter in std::mem::take(&mut self.starts.cells_read) {
            self.tally(counter.into(), Value::Constant(1));
        }
        Some(changes)
    }

    /// Names every stat and setting that has no value at once.
    fn refuse_ungiven(&mut self, holdings: &[Holding]) -> Option<()> {
        let has_value = |holding: &Holding| {
            let is_given = self
                .starts
                .given
                .get(holding)
                .is_some_and(|given| given.value.is_some());
            is_given || self.program.variables[holding.0].start.is_some()
        };
        let ungiven = holdings.iter().filter(|holding| !has_value(holding));
        match Mistakes::collect::<()>(ungiven.map(|holding| Err(self.missing(*holding)))) {
            Ok(_) => Some(()),
            Err(error) => self.refuse(error),
        }
    }

    fn holdings(&self) -> Vec<Holding> {
        let variables = self.program.variables.iter().enumerate();
        variables
            .flat_map(|(at, variable)| {
                (0..self.resolved.holders(variable.owner)).map(move |holder| (at, holder))
            })
            .collect()
    }

    fn lay_out(&mut self, standing: Vec<i64>) -> Option<()> {
        self.state.watched = vec![false; self.program.variables.len()];
        for out in &self.program.out {
            self.program.visit(out, &mut |part| {
                if let Kind::Variable(variable, _) = part.kind {
                    self.state.watched[variable] = true;
                }
            });
        }
        for (at, variable) in self.program.variables.iter().enumerate() {
            let holders = self.resolved.holders(variable.owner);
            let ranges: Vec<ValueSet> = (0..holders)
                .map(|holder| self.learned.ranges.get(Place::Variable((at, holder))))
                .collect();
            let varies =
                !self.style.folds || ranges.iter().any(|range| range.bounds.constant().is_none());
            let owners = if variable.owner == Owner::Figure {
                self.forces.figures()
            } else {
                holders
            };
            let mut values = Vec::new();
            for owner in 0..if varies { owners as i64 } else { 0 } {
                values.push(self.start((at, self.holder(variable.owner, owner)))?);
            }
            let array = varies.then(|| self.array(values));
            self.state.variables.push(array);
        }
        self.state.standing = Some(self.array(standing));
        self.state.fled = Some(self.array(vec![0; self.forces.sides.len()]));
        (self.state.round, self.state.stage) = (self.fresh(), self.fresh());
        self.state.decks = (0..self.program.decks.len())
            .map(|deck| self.new_deck(deck))
            .collect::<Option<_>>()?;
        Some(())
    }

    /// A default that rests on a changed stat changes with it, unless the rules assign it themselves.
    fn changes(&mut self, mut current: IndexMap<Holding, i64>) -> Option<Vec<Change<'a>>> {
        let (mut changes, mut given) = (Vec::new(), self.starts.given.clone());
        for (&round, made) in &self.resolved.changes {
            given.extend(made.iter().map(|(holding, given)| (*holding, given)));
            let first = std::mem::replace(
                &mut self.starts,
                Starts {
                    given: given.clone(),
                    ..Starts::new(self.resolved)
                },
            );
            let mut values = Vec::new();
            for (&holding, old) in &mut current {
                let (new, variable) = (self.start(holding)?, &self.program.variables[holding.0]);
                let follows = std::mem::replace(old, new) != new
                    && variable.is_input
                    && !variable.is_assigned;
                values.extend(
                    made.get(&holding)
                        .map(|given| &given.span)
                        .or(follows.then_some(&variable.span))
                        .map(|span| (holding, new, span)),
                );
            }
            let later = std::mem::replace(&mut self.starts, first);
            self.starts.cells_read.extend(
                later
                    .cells_read
                    .into_iter()
                    .filter(|counter| !self.starts.cells_read.contains(counter))
                    .collect::<Vec<_>>(),
            );
            changes.push(Change { round, values });
        }
        Some(changes)
    }

    pub(super) fn start(&mut self, (variable, holder): Holding) -> Option<i64> {
        let declared = &self.program.variables[variable];
        match std::mem::replace(&mut self.starts.values[variable][holder], Progress::Begun) {
            Progress::ValueSet(value) => {
                self.starts.values[variable][holder] = Progress::ValueSet(value);
                return Some(value);
            }
            Progress::Begun => {
                let error = Diagnostic::new(format!(
                    "the default of `{}` ends up depending on itself",
                    declared.name
                ));
                return self.refuse(
                    error
                        .at(&declared.span)
                        .hint("give one of those stats a plain default"),
                );
            }
            Progress::Unknown => {}
        }
        let given = self.starts.given.get(&(variable, holder)).copied();
        let value = match (
            given.and_then(|given| given.value.as_ref()),
            &declared.start,
        ) {
            (Some(Typed::Number(value)), _) => *value,
            (Some(Typed::Dice(dice)), _) => self.learned.interned.add_dice(dice),
            (None, Some(default)) => {
                let figure = self
                    .forces
                    .units
                    .get(holder)
                    .map_or(self.forces.figures(), |unit| unit.figures.start);
                self.settle(
                    if declared.owner == Owner::Figure {
                        figure
                    } else {
                        holder
                    },
                    |binder| {
                        binder.context.default_of = Some((variable, holder));
                        binder.expr(default)
                    },
                )?
            }
            (None, None) => return self.refuse(self.missing((variable, holder))),
        };
        let value = self
            .adjusted((variable, holder), value, given)
            .map_or_else(|error| self.refuse(error), Some)?;
        self.starts.values[variable][holder] = Progress::ValueSet(value);
        Some(value)
    }

    /// Works something out from starting values alone, with local 0 as its owner.
    pub(super) fn settle(
        &mut self,
        owner: usize,
        steps: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<i64> {
        let (length, outer) = (
            self.code.ops.len(),
            (self.locals.clone(), self.homes.clone(), self.facts.clone()),
        );
        self.locals[0] = owner.into();
        let value = self.within_context(
            |context| (context.is_settling, context.fresh, context.rule) = (true, None, None),
            steps,
        );
        self.code.ops.truncate(length);
        (self.locals, self.homes, self.facts) = outer;
        value?.constant()
    }

    /// A starting value after any `+=`, held to its range.
    fn adjusted(
        &mut self,
        (variable, holder): Holding,
        value: i64,
        given: Option<&Given>,
    ) -> Result<i64> {
        let declared = &self.program.variables[variable];
        let (adds, span) = given.map_or((0, &declared.span), |given| (given.adds, &given.span));
        match declared.ty {
            Type::Dice if adds != 0 => {
                let dice = self
                    .learned
                    .interned
                    .dice_at(value)
                    .plus(adds)
                    .map_err(|error| error.moved_to(span))?;
                Ok(self.learned.interned.add_dice(&dice))
            }
            Type::Number => value
                .checked_add(adds)
                .filter(|sum| declared.bounds.contains(*sum))
                .ok_or_else(|| {
                    let sum = i128::from(value) + i128::from(adds);
                    let title = self.resolved.title((variable, holder));
                    let error = Diagnostic::new(format!("{title} would start at {sum}")).at(span);
                    error.hint(format!("it has to be {}", declared.bounds))
                }),
            _ => Ok(value),
        }
    }

    fn missing(&self, (variable, holder): Holding) -> Diagnostic {
        let declared = &self.program.variables[variable];
        let title = self.resolved.title((variable, holder));
        let error = Diagnostic::new(format!("{title} is not given, and has no default"));
        match self
            .resolved
            .unit_spans
            .get(holder)
            .filter(|_| declared.owner == Owner::Figure)
        {
            Some(unit) => error
                .at(unit)
                .hint(format!("add a line `{} = ...` to this unit", declared.name)),
            None => error
                .at(&declared.span)
                .hint("give it in the scenario, or give it a default here"),
        }
    }
}
