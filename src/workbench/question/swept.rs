//! What a sweep varies, and some values around the one that it has.

use serde::Deserialize;

use crate::dice::Bounds;
use crate::fight::{Fight, Style};
use crate::rules::{Owner, Type};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Result, Source, names};
use crate::table::{CellKind, Table};
use crate::workbench::edit::{Place, find_cell};

/// A sweep takes so many steps each way.
const STEPS: i64 = 4;
const EVERY_LABEL: &str = "=all";
const A_FEW_MORE_OR_LESS: &str = "+=-3..3";

/// The page sends no path, since a path can name a file.
#[derive(Deserialize)]
#[serde(tag = "of", rename_all = "snake_case")]
pub enum SweptInput {
    Value { place: Place },
    Cell { table: String, labels: Vec<String> },
}

struct Sweep {
    path: String,
    /// From the `=` or `+=` on.
    usual_values: String,
}

impl SweptInput {
    /// As `--vary` takes it. With no `values`, those around where it stands.
    pub fn vary(&self, scenario: &Scenario, values: &str) -> Result<String> {
        let Sweep { path, usual_values } = match self {
            Self::Value { place } => of_value(scenario, place)?,
            Self::Cell { table, labels } => {
                let rules = scenario.rules()?;
                let table = &rules.tables[rules.table(&Source::line("the table", table))?];
                of_cell(table, find_cell(table, labels)?)
            }
        };
        Ok(match values {
            "" => path + &usual_values,
            _ => format!("{path}={values}"),
        })
    }
}

fn of_cell(table: &Table, cell: usize) -> Sweep {
    let usual_values = match (table.kind(cell).plain(), table.text(cell).parse()) {
        (CellKind::Code(..) | CellKind::Flag, _) => EVERY_LABEL.to_owned(),
        (CellKind::Needed(contest) | CellKind::NeededOnce(contest), Ok(now)) => {
            around(now, contest.dice.bounds())
        }
        (CellKind::Number, Ok(now)) if now > 0 => around(now, Bounds::new(0, i64::MAX)),
        _ => A_FEW_MORE_OR_LESS.to_owned(),
    };
    Sweep {
        path: format!("tables.{}", table.cell_name(cell)),
        usual_values,
    }
}

fn of_value(scenario: &Scenario, place: &Place) -> Result<Sweep> {
    let fight = Fight::bind(scenario, Style::FAST)?;
    let (section, owner, name, holder) = match place {
        Place::Setting { name, .. } => ("settings".to_owned(), Owner::Fight, name, 0),
        Place::Unit { unit, name, .. } => {
            let units = &fight.forces.units;
            let known = || units.iter().map(|unit| &unit.name);
            let holder = names::position(known(), unit)
                .ok_or_else(|| names::unknown("unit in the fight", unit, known()))?;
            let quote = if unit.contains('.') { "\"" } else { "" };
            let section = format!("units.{quote}{unit}{quote}");
            if name == "count" {
                let count = units.raw[holder].figures.len() as i64;
                return Ok(Sweep {
                    path: format!("{section}.count"),
                    usual_values: around(count, Bounds::new(1, i64::MAX)),
                });
            }
            (section, Owner::Figure, name, holder)
        }
        Place::Name | Place::MaxRounds | Place::Trials => return Err(not_an_input()),
    };
    let program = &fight.rules.program;
    let full_name = match place.label() {
        Some(label) => format!("{name}[{label}]"),
        None => name.clone(),
    };
    let of_label = program
        .variables
        .position(|it| it.owner == owner && it.name == full_name);
    let id = of_label
        .or(program.variable(owner, name))
        .ok_or_else(not_an_input)?;
    let variable = &program.variables[id];
    let usual_values = match variable.ty {
        Type::Choice(_) | Type::Flag => EVERY_LABEL.to_owned(),
        Type::Number if of_label.is_some() => around(fight.starts[id][holder], variable.bounds),
        _ => A_FEW_MORE_OR_LESS.to_owned(),
    };
    Ok(Sweep {
        path: format!("{section}.{full_name}"),
        usual_values,
    })
}

fn not_an_input() -> Diagnostic {
    Diagnostic::new("only a count, a stat, a setting or a cell can be swept")
}

/// Steps of about a tenth of the number. Those that the bounds leave no room for below it go above it.
fn around(now: i64, bounds: Bounds) -> String {
    let step = (now / 10).abs().max(1);
    let room = |distance: i64| distance.max(0) / step;
    let down = room(now.saturating_sub(bounds.low)).min(STEPS);
    let up = room(bounds.high.saturating_sub(now)).min(2 * STEPS - down);
    let range = format!("={}..{}", now - down * step, now + up * step);
    if step == 1 {
        range
    } else {
        format!("{range}:{step}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_values_hold_the_present_one_and_keep_within_bounds() {
        assert_eq!(around(11, Bounds::new(1, 20)), "=7..15");
        assert_eq!(around(19, Bounds::new(1, 20)), "=15..20");
        assert_eq!(around(1, Bounds::new(0, 100)), "=0..8");
        assert_eq!(around(65, Bounds::new(0, 80)), "=41..77:6");
    }
}
