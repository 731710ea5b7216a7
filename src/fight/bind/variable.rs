//! Reading and assigning locals, stats, settings and other variables.

use super::ranges::Leap;
use super::{Array, Binder, Note, Place, Slot, Value, ValueSet};
use crate::dice::Bounds;
use crate::fight::fault::Cause;
use crate::rules::{Expr, NOBODY, Owner, Type};
use crate::source::Span;

/// Where the state of a fight is kept.
#[derive(Default)]
pub struct State {
    /// A slot for each figure or side, or one for the fight. A variable that never changes has none.
    pub variables: Vec<Option<Array>>,
    /// For each variable, whether `out` depends on it.
    pub watched: Vec<bool>,
    pub standing: Option<Array>,
    /// For each side, whether it has broken.
    pub fled: Option<Array>,
    pub round: Slot,
    /// The round's number, up to one past the last `[[change]]`.
    pub stage: Slot,
    pub decks: Vec<super::chance::Deck>,
}

impl<'a> Binder<'a> {
    /// Gives a local a value that it will keep.
    pub(super) fn name(&mut self, local: usize, value: Value) {
        // A lookup that loses information is done at once, so that the exact engine can merge states sooner.
        let narrows = value.source().is_some_and(|(_, domain)| {
            domain.bounds.size() > 64 || value.bounds().size() < domain.bounds.size()
        });
        self.locals[local] = if narrows && !self.context.is_folding {
            self.hold(value)
        } else {
            value
        };
    }

    pub(super) fn define(&mut self, local: usize, expr: &'a Expr) -> Option<Value> {
        let value = self.expr(expr)?;
        if self.program.reassigned[local] {
            self.homes[local] = self.fresh();
            return Some(self.set_local(local, value, expr.ty));
        }
        self.name(local, value);
        Some(Value::NOTHING)
    }

    pub(super) fn set_local(&mut self, local: usize, value: Value, ty: Type) -> Value {
        self.copy(self.homes[local], &value);
        self.facts.insert(local, value.known());
        self.learned.ranges.add(
            Place::Local(local),
            value.known(),
            self.leap(ty, Bounds::ANY),
        );
        Value::NOTHING
    }

    pub(super) fn local(&mut self, local: usize, ty: Type) -> Value {
        if !self.program.reassigned[local] {
            return self.locals[local].clone();
        }
        let known = match self.facts.get(&local) {
            _ if !self.style.folds && !self.context.is_settling => {
                self.any_of(ty, Bounds::ANY).into()
            }
            Some(known) => *known,
            None => self.learned.ranges.get(Place::Local(local)),
        };
        self.read(self.homes[local], known)
    }

    /// Every value of a type. `bounds` are those of a number.
    pub(super) fn any_of(&self, ty: Type, bounds: Bounds) -> Bounds {
        let below = |count: usize| Bounds::new(0, count.max(1) as i64 - 1);
        match ty {
            Type::Flag => Bounds::FLAG,
            Type::Choice(choice) => below(self.program.choices[choice].size()),
            Type::Figure => Bounds::new(NOBODY, self.forces.figures() as i64 - 1),
            Type::Side => Bounds::new(NOBODY, self.forces.sides.len() as i64 - 1),
            Type::Dice => below(self.learned.interned.dice().len()),
            Type::Needed(_) | Type::Compound(_) => below(self.learned.interned.lists()),
            Type::Row(table) => below(
                self.program.tables[table].cells.len() / self.program.tables[table].kinds.len(),
            ),
            _ => bounds,
        }
    }

    fn leap(&self, ty: Type, bounds: Bounds) -> Option<Leap> {
        Some(Leap {
            to: self.any_of(ty, bounds),
            after_passes: if ty == Type::Number { 2 } else { 12 },
        })
    }

    /// The unit or side that holds a variable for this figure or side.
    pub(super) fn holder(&self, owner: Owner, number: i64) -> usize {
        if owner == Owner::Figure {
            self.forces.unit_of(number as usize)
        } else {
            number as usize
        }
    }

    pub(super) fn holders(&mut self, owner: Owner, known: ValueSet) -> Vec<usize> {
        let mut holders: Vec<usize> = match known.is_listed() {
            true => known
                .values()
                .map(|number| self.holder(owner, number))
                .collect(),
            false => (self.holder(owner, known.bounds.low)..=self.holder(owner, known.bounds.high))
                .collect(),
        };
        holders.dedup();
        self.learned.work += 4 * holders.len() as u64;
        holders
    }

    pub(super) fn note_read(&mut self, variable: usize, holders: &[usize]) {
        let holdings = holders.iter().map(|holder| (variable, *holder));
        match self.context.default_of {
            Some(default) => self
                .findings
                .read_by_default
                .entry(default)
                .or_default()
                .extend(holdings),
            None => self.findings.read.extend(holdings),
        }
    }

    pub(super) fn variable(&mut self, variable: usize, owner: &Value) -> Option<Value> {
        if let Some((_, value)) = self
            .context
            .fresh
            .clone()
            .filter(|(fresh, _)| *fresh == variable)
        {
            let holders = self.holders(self.program.variables[variable].owner, owner.known());
            self.note_read(variable, &holders);
            return Some(value);
        }
        let array = self.state.variables.get(variable).copied().flatten();
        let Some(array) = array.filter(|_| !self.context.is_settling) else {
            return self.starting(variable, owner);
        };
        let declared = &self.program.variables[variable];
        let holders = self.holders(declared.owner, owner.known());
        self.note_read(variable, &holders);
        if !self.style.folds {
            return Some(self.load(
                array,
                owner,
                self.any_of(declared.ty, declared.bounds).into(),
            ));
        }
        let ranges: Vec<ValueSet> = holders
            .iter()
            .map(|holder| {
                self.learned
                    .ranges
                    .get(Place::Variable((variable, *holder)))
            })
            .collect();
        if ranges.iter().all(|range| range.bounds.constant().is_some()) {
            return self.starting(variable, owner);
        }
        Some(self.load(array, owner, ranges.into_iter().reduce(ValueSet::join)?))
    }

    pub(super) fn starting(&mut self, variable: usize, owner: &Value) -> Option<Value> {
        let kind = self.program.variables[variable].owner;
        let holders = self.holders(kind, owner.known());
        self.note_read(variable, &holders);
        let values: Vec<i64> = holders
            .iter()
            .map(|holder| self.start((variable, *holder)))
            .collect::<Option<_>>()?;
        if values.iter().all(|value| *value == values[0]) {
            return Some(Value::Constant(values[0]));
        }
        Some(self.map(owner, |binder, number| {
            values[holders.partition_point(|holder| *holder < binder.holder(kind, number))]
        }))
    }

    /// An assignment that the rules or a `[[change]]` make.
    pub(super) fn assign(
        &mut self,
        variable: usize,
        owner: &Value,
        value: Value,
        span: &Span,
    ) -> Option<Value> {
        if self.is_telling() {
            let old = self.variable(variable, owner)?;
            self.tell(Note::Set(variable), &[owner, &old, &value]);
        }
        self.assign_quietly(variable, owner, value, span)
    }

    pub(super) fn assign_quietly(
        &mut self,
        variable: usize,
        owner: &Value,
        value: Value,
        span: &Span,
    ) -> Option<Value> {
        let declared = &self.program.variables[variable];
        let bounds = if declared.ty == Type::Number {
            declared.bounds
        } else {
            Bounds::ANY
        };
        let value = self.within(value, bounds, span, || {
            Cause::Range(format!("`{}`", declared.name), bounds)
        })?;
        let (value, leap) = (self.hold(value), self.leap(declared.ty, bounds));
        for holder in self.holders(declared.owner, owner.known()) {
            self.learned
                .ranges
                .add(Place::Variable((variable, holder)), value.known(), leap);
        }
        if let Some(array) = self.state.variables[variable] {
            self.store(array, owner, &value);
        }
        match declared.owner {
            _ if !self.state.watched[variable] => Some(Value::NOTHING),
            Owner::Figure => self.within_context(
                |context| context.fresh = Some((variable, value)),
                |binder| binder.judge(owner),
            ),
            _ => self.each_figure(None, (50, span), &mut |binder, figure| {
                binder.judge(&figure)
            }),
        }
    }
}
