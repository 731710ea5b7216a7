//! What every variable starts at: the value that the scenario gives, or else its default.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Binder;
use crate::fight::build::{Enclosure, Stop, Value, Writer, Written};
use crate::fight::given::{Given, Typed};
use crate::fight::resolve::{Holding, ResolvedScenario};
use crate::rules::{Expr, Owner, Type, VariableId};
use crate::source::{Diagnostic, Mistakes, Result, limits};

pub struct Starts<'a> {
    pub given: FxHashMap<Holding, &'a Given>,
    /// For each variable and holder. One more holder stands for a unit that gives no stats.
    values: IndexVec<VariableId, Vec<Start>>,
    /// The counters of the cells that defaults read.
    pub cells_read: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Start {
    Unknown,
    BeingWorkedOut,
    Known(i64),
}

impl<'a> Starts<'a> {
    pub fn new(resolved: &ResolvedScenario, given: FxHashMap<Holding, &'a Given>) -> Self {
        let variables = resolved.rules.program.variables.iter();
        let unknown = variables.map(|it| vec![Start::Unknown; resolved.holders(it.owner) + 1]);
        Self {
            given,
            values: unknown.collect(),
            cells_read: Vec::new(),
        }
    }

    fn of(&mut self, holding: Holding) -> &mut Start {
        &mut self.values[holding.variable][holding.holder]
    }

    pub fn set(&mut self, holding: Holding, value: i64) {
        *self.of(holding) = Start::Known(value);
    }

    pub fn into_values(self) -> IndexVec<VariableId, Vec<i64>> {
        let number = |start| match start {
            Start::Known(value) => value,
            Start::Unknown | Start::BeingWorkedOut => 0,
        };
        let numbers = |starts: Vec<Start>| starts.into_iter().map(number).collect();
        self.values.into_iter().map(numbers).collect()
    }
}

impl<'a> Binder<'a> {
    /// Names every stat and setting that has no value at once.
    pub(super) fn refuse_ungiven(&self, holdings: &[Holding]) -> Result<()> {
        let mut mistakes = Mistakes::default();
        // One label of a stat stands for all that it lacks.
        let mut refused = FxHashSet::default();
        for holding in holdings {
            let declared = &self.program().variables[holding.variable];
            let given = self.starts.given.get(holding);
            let is_given = given.is_some_and(|given| given.value.is_some());
            let first = holding.variable - declared.place;
            if !is_given && declared.start.is_none() && refused.insert((first, holding.holder)) {
                mistakes.add(ungiven(self.resolved, *holding));
            }
        }
        mistakes.finish()
    }

    pub(super) fn start(&mut self, holding: Holding) -> Written<i64> {
        let declared = &self.program().variables[holding.variable];
        match *self.starts.of(holding) {
            Start::Known(value) => return Ok(value),
            Start::BeingWorkedOut => {
                let message = format!(
                    "the default of `{}` ends up depending on itself",
                    declared.name
                );
                let error = Diagnostic::new(message).at(&declared.span);
                return Err(error.hint("give one of those stats a plain default").into());
            }
            Start::Unknown => *self.starts.of(holding) = Start::BeingWorkedOut,
        }
        let given = self.starts.given.get(&holding).copied();
        let value = match (
            given.and_then(|given| given.value.as_ref()),
            &declared.start,
        ) {
            (Some(Typed::Number(value)), _) => *value,
            (Some(Typed::Dice(dice)), _) => self.interned.add_dice(dice),
            (None, Some(default)) => self.evaluate_default(holding, default)?,
            (None, None) => return Err(ungiven(self.resolved, holding).into()),
        };
        let value = self.adjusted(holding, value, given)?;
        *self.starts.of(holding) = Start::Known(value);
        Ok(value)
    }

    fn evaluate_default(&mut self, holding: Holding, default: &'a Expr) -> Written<i64> {
        let forces = &self.resolved.forces;
        let owner = match self.program().variables[holding.variable].owner {
            Owner::Figure => {
                let unit = forces.units.get(holding.holder);
                unit.map_or(forces.figures(), |unit| unit.figures.start)
            }
            Owner::Side | Owner::Fight => holding.holder,
        };
        let depth = self.scope.depth_of_defaults + default.depth;
        limits::DEPTH.check(depth).map_err(|error| {
            let hint = "this default rests on too long a chain of others: let each use only those before it";
            error.at(&default.span).hint(hint)
        })?;
        self.in_scope(
            |scope| {
                scope.default_of = Some(holding);
                scope.depth_of_defaults = depth;
            },
            |binder| binder.evaluate(owner, |binder| binder.expr(default)),
        )
    }

    /// Works something out for a figure or a side, from starting values alone.
    pub(super) fn evaluate(
        &mut self,
        owner: usize,
        steps: impl FnOnce(&mut Self) -> Written<Value>,
    ) -> Written<i64> {
        let mark = self.builder.mark();
        let evaluating = |context: &mut Enclosure| {
            context.is_evaluating = true;
            context.within = "a starting value".to_owned();
        };
        let just_assigned = self.scope.just_assigned.take();
        let value = self.in_context(evaluating, |binder| {
            binder.with_own_locals(owner.into(), steps)
        });
        self.scope.just_assigned = just_assigned;
        self.builder.cut_back_to(mark);
        value?.constant().ok_or(Stop::Unreachable)
    }

    /// A starting value after any `+=`, held to its range.
    fn adjusted(&mut self, holding: Holding, value: i64, given: Option<&Given>) -> Result<i64> {
        let declared = &self.program().variables[holding.variable];
        let adds = given.map_or(0, |given| given.adds);
        let span = given.map_or(&declared.span, |given| &given.span);
        match declared.ty {
            Type::Dice if adds != 0 => {
                let dice = self.interned.dice_at(value).plus(adds);
                let dice = dice.map_err(|error| error.moved_to(span))?;
                Ok(self.interned.add_dice(&dice))
            }
            Type::Number => {
                let sum = i128::from(value) + i128::from(adds);
                match i64::try_from(sum) {
                    Ok(sum) if declared.bounds.contains(sum) => Ok(sum),
                    _ => {
                        let title = self.resolved.title(holding);
                        let error = Diagnostic::new(format!("{title} would start at {sum}"));
                        Err(error
                            .at(span)
                            .hint(format!("it has to be {}", declared.bounds)))
                    }
                }
            }
            _ => Ok(value),
        }
    }
}

fn ungiven(resolved: &ResolvedScenario, holding: Holding) -> Diagnostic {
    let line = resolved.rules.program.variables[holding.variable].line_to_give();
    let title = resolved.title(holding);
    let hint = match resolved.unit_of(holding) {
        Some(_) => format!("add a line `{line}` to this unit"),
        None => "give it in the scenario, or give it a default here".to_owned(),
    };
    Diagnostic::new(format!("{title} is not given, and has no default"))
        .at(resolved.place(holding))
        .hint(hint)
}
