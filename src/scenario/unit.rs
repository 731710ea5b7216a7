//! One unit of a scenario, and what each of its keys means.

use super::number::decimal;
use super::set::{NATURAL, checked_name, counted, give};
use super::{Assignment, AssignmentKind, GivenValue, ValueOrigin};
use crate::source::{Diagnostic, Result, Span, limits, names};
use crate::table::CellAddress;

/// What `[units.NAME]` says. Its row of the roster is in it only after [`Scenario::with_rows`](super::Scenario::with_rows).
#[derive(Clone, Debug)]
pub struct UnitSpec {
    pub name: Span,
    pub side: Span,
    pub count: u64,
    pub cost: Option<Cost>,
    pub stats: Vec<GivenValue>,
    /// Its own keys in the order that they were given, to be given again on top of its row.
    pub(super) keys: Vec<UnitKey>,
}

/// What one figure costs.
#[derive(Clone, Debug)]
pub struct Cost {
    pub points: f64,
    pub origin: ValueOrigin,
    /// Whether the scenario gives it as `unit_cost`.
    pub is_of_whole_unit: bool,
    /// Where its row lists a cost, even one that the scenario replaces.
    pub cell: Option<CostCell>,
}

/// Where a roster lists a cost.
#[derive(Clone, Debug, PartialEq)]
pub struct CostCell {
    pub address: CellAddress,
    /// How many figures the cell pays for.
    pub figures: u64,
}

/// An assignment to a unit, with the name in its path that follows the unit's.
#[derive(Clone, Debug)]
pub(super) struct UnitKey {
    pub name: Span,
    pub assignment: Assignment,
}

impl UnitKey {
    /// The key that names a unit's row.
    pub const ROW: &str = "is";
    /// The cost of all its figures, unless the rules have a stat of this name.
    pub const UNIT_COST: &str = "unit_cost";

    pub fn is(&self, name: &str) -> bool {
        names::key(self.name.text()) == name
    }
}

impl UnitSpec {
    pub(super) fn new(name: &Span) -> Self {
        Self {
            side: name.clone(),
            name: name.clone(),
            count: 1,
            cost: None,
            stats: Vec::new(),
            keys: Vec::new(),
        }
    }

    /// What `[units.NAME]` says of it, in order.
    pub fn assignments(&self) -> impl Iterator<Item = &Assignment> {
        self.keys.iter().map(|key| &key.assignment)
    }

    pub(super) fn assign(&mut self, key: &UnitKey) -> Result<()> {
        let assignment = &key.assignment;
        match names::key(key.name.text()).as_str() {
            name @ ("side" | UnitKey::ROW) if assignment.is_relative() => {
                let message = format!("cannot add to `{name}`, which is a name");
                let error = Diagnostic::new(message).at(&assignment.span);
                return Err(error.hint("give the new name with `=`"));
            }
            UnitKey::ROW => {}
            "side" => self.side = checked_name(&assignment.value)?,
            "cost" => self.assign_cost(key)?,
            "count" => {
                self.count = counted(self.count, "`count`", NATURAL, assignment)?;
                limits::FIGURES
                    .check(self.count)
                    .map_err(|error| error.at(&assignment.value))?;
            }
            _ => give(&mut self.stats, &key.name, assignment)?,
        }
        Ok(())
    }

    /// Takes a `cost`, or a `unit_cost` for as many figures as it has now.
    pub(super) fn assign_cost(&mut self, key: &UnitKey) -> Result<()> {
        let assignment = &key.assignment;
        let figures = if key.is(UnitKey::UNIT_COST) {
            self.count
        } else {
            1
        };
        let value = &assignment.value;
        let amount = points(value)? / figures.max(1) as f64;
        let old = self.cost.as_ref().map_or(0.0, |cost| cost.points);
        let points = match assignment.kind {
            AssignmentKind::Set => amount,
            AssignmentKind::Add => old + amount,
            AssignmentKind::Subtract => old - amount,
        };
        if points <= 0.0 {
            let error = Diagnostic::new(format!("this makes `cost` {points}")).at(value);
            return Err(error.hint("it has to be above 0"));
        }
        self.cost = Some(Cost {
            points,
            origin: ValueOrigin::Scenario,
            is_of_whole_unit: key.is(UnitKey::UNIT_COST),
            cell: self.cost.take().and_then(|old| old.cell),
        });
        Ok(())
    }
}

pub(super) fn points(value: &Span) -> Result<f64> {
    let points = decimal(value).ok().filter(|_| !value.text().contains('%'));
    points.ok_or_else(|| {
        let text = names::shortened(value.text(), 60);
        let error = Diagnostic::new(format!("`cost` cannot be `{text}`")).at(value);
        error.hint("write it like `12`, `7.5` or `1500`")
    })
}
