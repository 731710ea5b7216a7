//! What each path of a scenario means. A file's keys and `--set` both come through here.

use super::number::{decimal, flag, trials, whole};
use super::{Assignment, GivenValue, Scenario, Side, Threshold, locate_rules};
use crate::dice::Bounds;
use crate::rules::Replacement;
use crate::source::{Diagnostic, Location, Result, Span, limits, names};
use crate::table::{CellEdit, SheetRef};

const KEYS: [(&str, &str); 13] = [
    ("name", "name = \"A duel\""),
    ("rules", "rules = \"my_game.rules\""),
    ("trials", "trials = 2_000_000"),
    ("seed", "seed = 7"),
    ("max_rounds", "max_rounds = 20"),
    ("settings", "settings.NAME = VALUE"),
    ("tables", "tables.NAME = \"my_table.csv\""),
    ("units", "units.NAME.STAT = VALUE"),
    ("sides", "sides.NAME.breaks_at = \"50%\""),
    ("check", "check.tolerance = 0.01"),
    (
        "extends",
        "extends = \"base.toml\"` at the top of the scenario's `.toml",
    ),
    ("expect", "[[expect]]` in the scenario's `.toml"),
    ("change", "[[change]]` in the scenario's `.toml"),
];

const NATURAL: Bounds = Bounds::new(0, i64::MAX);
const POSITIVE: Bounds = Bounds::new(1, i64::MAX);

impl Scenario {
    /// Makes an assignment from the command line, whose paths start from the current folder.
    pub(crate) fn assign(&mut self, assignment: &Assignment) -> Result<()> {
        self.assign_from(&Location::Disk("-".into()), assignment)
    }

    pub(super) fn assign_from(&mut self, file: &Location, assignment: &Assignment) -> Result<()> {
        let Assignment {
            path,
            pattern,
            value,
            span,
            ..
        } = assignment;
        let known = || KEYS.iter().map(|(key, _)| key);
        let key = names::position(known(), path[0].text());
        let unknown = || {
            let error = names::unknown("key", path[0].text(), known()).at(&path[0]);
            if self.unit(&path[0]).is_ok() {
                error.hint("put `units.` before a unit's name")
            } else {
                error
            }
        };
        let (key, usage) = KEYS[key.ok_or_else(unknown)?];
        let misuse = || {
            Diagnostic::new(format!("`{key}` cannot be set like this"))
                .at(span)
                .hint(format!("write `{usage}`"))
        };
        match (key, &path[1..], pattern) {
            ("tables", [table], Some(pattern)) => {
                let edit = CellEdit {
                    pattern: pattern.clone(),
                    value: value.clone(),
                    adds: assignment.amount()?,
                    span: span.clone(),
                };
                self.edits.push((table.clone(), edit));
            }
            (_, _, Some(_)) => return Err(misuse()),
            ("settings", [name], _) => give(&mut self.settings, name, assignment)?,
            ("units", [unit, key], _) => self.assign_to_unit(self.unit(unit)?, key, assignment)?,
            ("max_rounds", [], _) => {
                self.max_rounds = counted(self.max_rounds, "`max_rounds`", POSITIVE, assignment)?;
                limits::ROUNDS
                    .check(self.max_rounds)
                    .map_err(|error| error.at(value))?;
            }
            _ if assignment.is_relative() => return Err(misuse()),
            ("name", [], _) => self.name = value.text().to_owned(),
            ("rules", [], _) => self.rules = Some((locate_rules(file, value)?, value.clone())),
            ("trials", [], _) => self.trials = trials(value)?,
            ("seed", [], _) => {
                self.seed = value
                    .text()
                    .parse()
                    .or_else(|_| whole(value, "`seed`", NATURAL).map(|seed| seed as u64))?
            }
            ("tables", [table], _) => {
                // The last assignment wins, and a new file is a new value for every cell.
                self.edits
                    .retain(|(edited, _)| names::key(edited.text()) != names::key(table.text()));
                self.replacements
                    .retain(|old| names::key(&old.table) != names::key(table.text()));
                let sheet = SheetRef::new(file, value.text());
                self.replacements.push(Replacement {
                    table: table.text().to_owned(),
                    sheet,
                    span: value.clone(),
                });
                limits::INPUTS
                    .check(self.replacements.len())
                    .map_err(|error| error.at(table))?;
            }
            ("sides", [side, key], _) => self.assign_to_side(side, key, value)?,
            ("check", [key], _) if names::key(key.text()) == "tolerance" => {
                self.tolerance = tolerance(value)?
            }
            ("check", [key], _) => {
                return Err(unknown_in_section("key of `check`", key, ["tolerance"]));
            }
            _ => return Err(misuse()),
        }
        Ok(())
    }

    fn assign_to_unit(&mut self, unit: usize, key: &Span, assignment: &Assignment) -> Result<()> {
        let unit = &mut self.units[unit];
        match names::key(key.text()).as_str() {
            "side" if assignment.is_relative() => {
                let error =
                    Diagnostic::new("cannot add to `side`, which is a name").at(&assignment.span);
                return Err(error.hint("give the new side with `=`"));
            }
            "side" => unit.side = checked_name(&assignment.value)?,
            "cost" => {
                unit.cost = Some(counted(
                    unit.cost.unwrap_or(0),
                    "`cost`",
                    POSITIVE,
                    assignment,
                )?)
            }
            "count" => {
                unit.count = counted(unit.count, "`count`", NATURAL, assignment)?;
                limits::FIGURES
                    .check(unit.count)
                    .map_err(|error| error.at(&assignment.value))?;
            }
            _ => give(&mut unit.stats, key, assignment)?,
        }
        Ok(())
    }

    fn assign_to_side(&mut self, name: &Span, key: &Span, value: &Span) -> Result<()> {
        let at = names::position(self.sides.iter().map(|side| side.name.text()), name.text())
            .unwrap_or(self.sides.len());
        if at == self.sides.len() {
            limits::SIDES
                .check(at + 1)
                .map_err(|error| error.at(name))?;
            self.sides.push(Side {
                name: name.clone(),
                breaks_at: None,
                wins_at_limit: false,
            });
        }
        match names::key(key.text()).as_str() {
            "breaks_at" => self.sides[at].breaks_at = Some(threshold(value)?),
            "wins_at_limit" => self.sides[at].wins_at_limit = flag(value, "`wins_at_limit`")?,
            _ => {
                return Err(unknown_in_section(
                    "key of a side",
                    key,
                    ["breaks_at", "wins_at_limit"],
                ));
            }
        }
        Ok(())
    }
}

/// "There is no such key" within a section. In TOML a line belongs to the last section that was opened above it.
pub fn unknown_in_section<'a>(
    kind: &str,
    key: &Span,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let error = names::unknown(kind, key.text(), known).at(key);
    match names::position(
        ["rules", "trials", "seed", "max_rounds", "extends"],
        key.text(),
    ) {
        Some(_) => error.hint("move this line to the top of the file, above every `[section]`"),
        None => error,
    }
}

fn give(inputs: &mut Vec<GivenValue>, name: &Span, assignment: &Assignment) -> Result<()> {
    let old = names::position(inputs.iter().map(|input| input.name.text()), name.text())
        .map(|at| inputs.remove(at));
    let (value, adds) = match (assignment.amount()?, old) {
        (Some(amount), Some(old)) => (old.value, old.adds.saturating_add(amount)),
        (Some(amount), None) => (None, amount),
        (None, _) => (Some(assignment.value.clone()), 0),
    };
    inputs.push(GivenValue {
        name: name.clone(),
        value,
        adds,
    });
    limits::INPUTS
        .check(inputs.len())
        .map_err(|error| error.at(name))
}

/// A count after an `=` or a `+=`.
fn counted(old: u64, what: &str, bounds: Bounds, assignment: &Assignment) -> Result<u64> {
    let Some(amount) = assignment.amount()? else {
        return Ok(whole(&assignment.value, what, bounds)? as u64);
    };
    match (old as i64).saturating_add(amount) {
        new if bounds.contains(new) => Ok(new as u64),
        new => Err(Diagnostic::new(format!("this makes {what} {new}"))
            .at(&assignment.value)
            .hint(format!("it has to be {bounds:#}"))),
    }
}

fn threshold(value: &Span) -> Result<Threshold> {
    let hint = "give a number of figures, or a share such as \"50%\"";
    if !value.text().trim().ends_with('%') {
        return whole(value, "`breaks_at`", POSITIVE)
            .map(|count| Threshold::Figures(count as u64))
            .map_err(|error| error.hint(hint));
    }
    match decimal(value)? {
        share if share > 0.0 && share <= 1.0 => Ok(Threshold::Percent(share * 100.0)),
        _ => Err(
            Diagnostic::new("`breaks_at` has to be above 0% and at most 100%")
                .at(value)
                .hint(hint),
        ),
    }
}

fn tolerance(value: &Span) -> Result<f64> {
    match decimal(value)? {
        share if (0.0..=1.0).contains(&share) => Ok(share),
        _ => Err(Diagnostic::new("`tolerance` has to be from 0 to 1")
            .at(value)
            .hint("0.01 is one percentage point")),
    }
}

/// The name of a unit or a side, which has to be usable in a path and in a metric.
pub(super) fn checked_name(name: &Span) -> Result<Span> {
    let refuse = |fault: String| {
        Err(Diagnostic::new(format!("the name of a unit or a side {fault}")).at(name))
    };
    match name
        .text()
        .chars()
        .find(|letter| ".[]=<>,≤≥≠".contains(*letter) || letter.is_control())
    {
        Some(letter) => refuse(format!("cannot hold `{}`", letter.escape_debug()))
            .map_err(|error| error.hint("leave out . [ ] = < > ,")),
        None if names::plain(name.text()).is_empty() => refuse("cannot be empty".to_owned()),
        None => Ok(name.clone()),
    }
}
