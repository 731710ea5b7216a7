//! The variable that a step reads or assigns, where its owner or its label may only be known in play.
//!
//! The arrays of a family's variables lie end to end, each with a slot for every owner. So a fixed label is an ordinary
//! variable, and one that is worked out in play is one `Load` or `Store`, at `place * owners + owner`.

use indexmap::IndexSet;

use super::Binder;
use crate::dice::{Bounds, Operator};
use crate::fight::Array;
use crate::fight::build::{Stop, Value, Written};
use crate::fight::resolve::Holding;
use crate::rules::{Expr, Family, Reference, VariableId};

pub struct Target {
    pub first: VariableId,
    /// The number of a figure or a side, or 0 for the fight.
    pub owner: Value,
    /// How far after `first` the variable is. If that is known, it is 0.
    pub place: Value,
}

/// Where a target is kept.
pub struct Address {
    pub array: Array,
    pub index: Value,
}

impl Target {
    pub fn new(variable: VariableId, owner: &Value) -> Self {
        Self {
            first: variable,
            owner: owner.clone(),
            place: Value::ZERO,
        }
    }

    /// The variable at a place in the family that `first` begins.
    pub fn at(first: VariableId, owner: &Value, place: Value) -> Self {
        match place.constant() {
            Some(place) => Self::new(first + place as usize, owner),
            None => Self {
                first,
                owner: owner.clone(),
                place,
            },
        }
    }

    /// Its variable, unless that is only known in play.
    pub fn only(&self) -> Option<VariableId> {
        self.place.constant().map(|_| self.first)
    }

    /// Every variable that it may be.
    pub fn variables(&self) -> impl Iterator<Item = VariableId> + use<> {
        let first = self.first;
        let places = self.place.known().values();
        places.map(move |place| first + place as usize)
    }
}

impl<'a> Binder<'a> {
    pub(super) fn target(&mut self, reference: &'a Reference) -> Written<Target> {
        let first = reference.variable;
        let owner = match &reference.owner {
            Some(owner) => self.present(owner)?,
            None => Value::ZERO,
        };
        let family = &self.program().variables[first].family;
        let place = self.place_in(family, reference.place.as_deref())?;
        Ok(Target::at(first, &owner, place))
    }

    pub(super) fn place_in(&mut self, family: &Family, place: Option<&'a Expr>) -> Written<Value> {
        let Some(place) = place else {
            return Ok(Value::ZERO);
        };
        let place = self.expr(place)?;
        let places = Bounds::new(0, family.size() as i64 - 1);
        if places.covers(place.bounds()) {
            return Ok(place);
        }
        // The check of types has proved it, but less may be known here of where a label came from.
        let known = place.known().meet(places).ok_or(Stop::Unreachable)?;
        Ok(self.builder.assume(place, known))
    }

    /// Each variable that a target may be, with each unit or side that may hold it.
    pub(super) fn holdings(&mut self, target: &Target) -> Vec<Holding> {
        let variables: Vec<VariableId> = target.variables().collect();
        self.holdings_of(&variables, &target.owner)
    }

    /// The same for some variables of one family.
    pub(super) fn holdings_of(&mut self, variables: &[VariableId], owner: &Value) -> Vec<Holding> {
        let holders = self.holders(&Target::new(variables[0], owner));
        let mut holdings = Vec::new();
        for &variable in variables {
            holdings.extend(holders.iter().map(|&holder| Holding { variable, holder }));
        }
        self.builder.budget.count(4 * holdings.len() as u64);
        holdings
    }

    pub(super) fn holdings_read(&mut self, target: &Target) -> Vec<Holding> {
        let holdings = self.holdings(target);
        self.findings
            .note_reads(self.scope.default_of, holdings.iter().copied());
        holdings
    }

    fn holders(&self, target: &Target) -> Vec<usize> {
        let kind = self.program().variables[target.first].owner;
        self.resolved.holders_of(kind, target.owner.known())
    }

    /// `None` for a variable that never changes.
    pub(super) fn address(&mut self, target: &Target) -> Option<Address> {
        let of_first = self.state.variables.get(target.first).copied().flatten()?;
        let owners = i64::from(of_first.length);
        let array = Array {
            first: of_first.first,
            length: of_first.length * (target.place.bounds().high as u32 + 1),
        };
        let builder = &mut self.builder;
        let start = builder.math_with(Operator::Multiply, &target.place, owners);
        let index = builder.math(Operator::Add, &start, &target.owner);
        Some(Address { array, index })
    }

    /// What a target was as the trial started.
    pub(super) fn starting(&mut self, target: &Target) -> Written<Value> {
        self.holdings_read(target);
        let holders = self.holders(target);
        // Those who start alike share a row, so that the owner need not be looked at if all do.
        let mut rows = IndexSet::new();
        let mut row_of_holder = Vec::new();
        for holder in &holders {
            let row = self.starts_of(target, *holder)?;
            row_of_holder.push(rows.insert_full(row).0);
        }
        let width = target.place.bounds().high + 1;
        let kind = self.program().variables[target.first].owner;
        let row_start = match rows.len() {
            1 => Value::ZERO,
            _ => self.builder.map(&target.owner, |number| {
                let holder = self.resolved.holder_of(kind, number);
                row_of_holder[holders.partition_point(|other| *other < holder)] as i64 * width
            }),
        };
        let index = self.builder.math(Operator::Add, &row_start, &target.place);
        let start = |index: i64| rows[(index / width) as usize][(index % width) as usize];
        Ok(self.builder.map(&index, start))
    }

    /// What a stat is for a unit that gives no stats.
    pub(super) fn default(&mut self, target: &Target) -> Written<Value> {
        let holder = self.resolved.forces.units.len();
        let holdings = target
            .variables()
            .map(|variable| Holding { variable, holder });
        self.findings.note_reads(self.scope.default_of, holdings);
        let row = self.starts_of(target, holder)?;
        Ok(self.builder.map(&target.place, |place| row[place as usize]))
    }

    /// What one holder starts with at each place. A place that the target cannot have repeats the next that it can.
    fn starts_of(&mut self, target: &Target, holder: usize) -> Written<Vec<i64>> {
        let mut row = Vec::new();
        for variable in target.variables() {
            let start = self.start(Holding { variable, holder })?;
            row.resize(variable.index() - target.first.index() + 1, start);
        }
        Ok(row)
    }
}
