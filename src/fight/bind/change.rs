//! What each `[[change]]`, and each encounter's `set`, does to the variables, and making it when its time comes.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Binder;
use super::start::Starts;
use super::target::Target;
use crate::dice::{Bounds, Operator};
use crate::fight::build::{LoopSize, Value, Writer, Written};
use crate::fight::encounters::Encounters;
use crate::fight::given::{Given, Holding};
use crate::rules::Owner;
use crate::source::{Diagnostic, Result, Span};

pub struct ChangeSchedule<'a> {
    by_round: Vec<Change<'a>>,
    by_encounter: Vec<Change<'a>>,
}

/// The new values that hold from a round, or from an encounter, on.
struct Change<'a> {
    from: i64,
    values: Vec<NewValue<'a>>,
}

/// What the variables would start at, had all changes so far been in the scenario from the first.
struct AsChanged<'a> {
    given: FxHashMap<Holding, &'a Given>,
    values: IndexMap<Holding, i64>,
}

/// An assignment that a trace tells of, or one that it does not.
type Assign<'a> = fn(&mut Binder<'a>, &Target, Value, &Span) -> Written;

struct NewValue<'a> {
    holding: Holding,
    value: i64,
    span: &'a Span,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// The change names it.
    Named,
    /// Its default rests on one that is named.
    Default,
}

impl<'a> Binder<'a> {
    /// `starts` is what each variable starts at. Those of a unit that joins later are mended here.
    pub(super) fn plan_changes(
        &mut self,
        starts: &mut IndexMap<Holding, i64>,
    ) -> Written<ChangeSchedule<'a>> {
        let resolved = self.resolved;
        let mut changes = ChangeSchedule {
            by_round: Vec::new(),
            by_encounter: Vec::new(),
        };
        let mut so_far = self.unchanged(starts);
        for (&from, made) in &resolved.changes {
            let values = self.new_values(made, &mut so_far)?;
            changes.by_round.push(self.lasting(from, values));
        }
        if let Some(encounters) = &resolved.encounters {
            let mut so_far = self.unchanged(starts);
            for (at, made) in encounters
                .changes
                .iter()
                .enumerate()
                .filter(|(_, made)| !made.is_empty())
            {
                let values = self.new_values(made, &mut so_far)?;
                self.refuse_both_ways(&changes.by_round, &values)?;
                let values = self.without_newcomers(encounters, at, values, starts);
                changes.by_encounter.push(self.lasting(at as i64, values));
            }
        }
        Ok(changes)
    }

    fn unchanged(&self, starts: &IndexMap<Holding, i64>) -> AsChanged<'a> {
        AsChanged {
            given: self.starts.given.clone(),
            values: starts.clone(),
        }
    }

    /// Each variable that is named, or that would now start at another value.
    fn new_values(
        &mut self,
        made: &'a IndexMap<Holding, Given>,
        so_far: &mut AsChanged<'a>,
    ) -> Written<Vec<NewValue<'a>>> {
        so_far
            .given
            .extend(made.iter().map(|(holding, given)| (*holding, given)));
        let as_changed = Starts::new(self.resolved, so_far.given.clone());
        let at_first = std::mem::replace(&mut self.starts, as_changed);
        let mut values = Vec::new();
        for (&holding, current) in &mut so_far.values {
            let value = self.start(holding)?;
            let old = std::mem::replace(current, value);
            let (span, origin) = match made.get(&holding) {
                Some(given) => (&given.span, Origin::Named),
                None if old != value => (
                    &self.program().variables[holding.variable].span,
                    Origin::Default,
                ),
                None => continue,
            };
            values.push(NewValue {
                holding,
                value,
                span,
                origin,
            });
        }
        let mut cells_read = std::mem::replace(&mut self.starts, at_first).cells_read;
        cells_read.retain(|counter| !self.starts.cells_read.contains(counter));
        self.starts.cells_read.extend(cells_read);
        Ok(values)
    }

    /// A default that rests on a changed stat changes with it, unless it keeps what the rules assign to it.
    fn lasting(&self, from: i64, mut values: Vec<NewValue<'a>>) -> Change<'a> {
        values.retain(|new| {
            let variable = &self.program().variables[new.holding.variable];
            let keeps_assignments = variable.is_assigned && !variable.resets;
            new.origin == Origin::Named || (variable.is_input && !keeps_assignments)
        });
        Change { from, values }
    }

    /// A unit that has not joined yet simply starts with its new values, and one that has left has no use for them.
    fn without_newcomers(
        &mut self,
        encounters: &Encounters,
        encounter: usize,
        mut values: Vec<NewValue<'a>>,
        starts: &mut IndexMap<Holding, i64>,
    ) -> Vec<NewValue<'a>> {
        values.retain(|new| {
            let unit = self.resolved.unit_of(new.holding);
            let Some(own) = unit.and_then(|unit| encounters.of_unit[unit]) else {
                return true;
            };
            if own >= encounter {
                self.starts.set(new.holding, new.value);
                starts.insert(new.holding, new.value);
            }
            false
        });
        values
    }

    /// Which of the two comes first is only known in play, so a default that follows both cannot be worked out.
    fn refuse_both_ways(&self, by_round: &[Change], of_encounter: &[NewValue]) -> Result<()> {
        let followers = |new: &&NewValue| new.origin == Origin::Default;
        let follows_a_change = |new: &&NewValue| {
            let all = by_round.iter().flat_map(|change| &change.values);
            all.filter(followers)
                .any(|other| other.holding == new.holding)
        };
        let Some(both) = of_encounter.iter().filter(followers).find(follows_a_change) else {
            return Ok(());
        };
        let title = self.resolved.title(both.holding);
        let error = Diagnostic::new(format!(
            "the default of {title} follows both a `[[change]]` and an encounter's `set`"
        ));
        Err(error
            .at(both.span)
            .hint("name it, with its new value, in one of the two"))
    }

    pub(super) fn make_changes_of_encounter(
        &mut self,
        changes: &ChangeSchedule,
        encounter: &Value,
    ) -> Written {
        for change in &changes.by_encounter {
            self.make_if_due(change, encounter)?;
        }
        Ok(())
    }

    /// As a round begins.
    pub(super) fn make_changes(&mut self, changes: &ChangeSchedule) -> Written {
        for change in &changes.by_encounter {
            let encounter = self.state.standing.stage(&mut self.builder);
            self.repeat_change(change, &encounter, Operator::AtLeast)?;
        }
        let Some(last) = changes.by_round.last() else {
            return Ok(());
        };
        let after_last = last.from + 1;
        let builder = &mut self.builder;
        let before = builder.read(self.state.rounds_begun, Bounds::new(0, after_last));
        let begun = builder.math_with(Operator::Add, &before, 1);
        let begun = builder.math_with(Operator::Min, &begun, after_last);
        builder.copy(self.state.rounds_begun, &begun);
        for change in &changes.by_round {
            self.make_if_due(change, &begun)?;
            self.repeat_change(change, &begun, Operator::Greater)?;
        }
        Ok(())
    }

    fn make_if_due(&mut self, change: &Change, now: &Value) -> Written {
        let is_due = self.builder.math_with(Operator::Equal, now, change.from);
        self.when(&is_due, |binder| {
            for new in &change.values {
                binder.make_change(new, Self::assign)?;
            }
            Ok(())
        })
    }

    /// A stat that goes back to its start each round has to be changed again. `is_past` compares now with the change.
    fn repeat_change(&mut self, change: &Change, now: &Value, is_past: Operator) -> Written {
        let variables = &self.program().variables;
        for new in &change.values {
            if variables[new.holding.variable].resets {
                let is_past = self.builder.math_with(is_past, now, change.from);
                self.when(&is_past, |binder| {
                    binder.make_change(new, Self::assign_quietly)
                })?;
            }
        }
        Ok(())
    }

    fn make_change(&mut self, new: &NewValue, assign: Assign<'a>) -> Written {
        let Holding { variable, holder } = new.holding;
        let mut assign = |binder: &mut Self, owner: Value| {
            let target = Target::new(variable, &owner);
            assign(binder, &target, Value::Constant(new.value), new.span)
        };
        match self.program().variables[variable].owner {
            Owner::Figure => {
                let figures = self.resolved.forces.units[holder].figures.clone();
                self.each_figure(figures, LoopSize::new(20, new.span), &mut assign)
            }
            Owner::Side | Owner::Fight => assign(self, holder.into()),
        }
    }
}
