//! What each path of a scenario means. A file's keys and `--set` both come through here.

use super::number::{decimal, flag, seed, trials, whole};
use super::{Assignment, GivenValue, Scenario, Side, Threshold, ValueOrigin};
use crate::dice::Bounds;
use crate::rules::{NOT_STATS, Replacement, locate_rules};
use crate::source::{Diagnostic, Location, Result, Span, limits, names};
use crate::table::{CellEdit, SheetRef};

/// The first name of a path.
#[derive(Clone, Copy)]
enum TopKey {
    Name,
    Rules,
    Trials,
    Seed,
    MaxRounds,
    Settings,
    Tables,
    Roster,
    Units,
    Sides,
    Check,
    Extends,
    Expect,
    Change,
    Encounter,
}

impl TopKey {
    const ALL: [(&str, Self); 15] = [
        ("name", Self::Name),
        ("rules", Self::Rules),
        ("trials", Self::Trials),
        ("seed", Self::Seed),
        ("max_rounds", Self::MaxRounds),
        ("settings", Self::Settings),
        ("tables", Self::Tables),
        ("roster", Self::Roster),
        ("units", Self::Units),
        ("sides", Self::Sides),
        ("check", Self::Check),
        ("extends", Self::Extends),
        ("expect", Self::Expect),
        ("change", Self::Change),
        ("encounter", Self::Encounter),
    ];

    fn usage(self) -> &'static str {
        match self {
            Self::Name => "`name = \"A duel\"`",
            Self::Rules => "`rules = \"my_game.rules\"`",
            Self::Trials => "`trials = 2_000_000`",
            Self::Seed => "`seed = 7`",
            Self::MaxRounds => "`max_rounds = 20`",
            Self::Settings => "`settings.NAME = VALUE`",
            Self::Tables => "`tables.NAME = \"my_table.csv\"`",
            Self::Roster => "`roster = \"army.csv\"`",
            Self::Units => "`units.NAME.STAT = VALUE`",
            Self::Sides => "`sides.NAME.breaks_at = \"50%\"`",
            Self::Check => "`check.tolerance = 0.01` or `check.order = true`",
            Self::Extends => "`extends = \"base.toml\"` at the top of the scenario's `.toml`",
            Self::Expect => "`[[expect]]` in the scenario's `.toml`",
            Self::Encounter => {
                "`[[encounter]]` in the scenario's `.toml`, or `encounter.NUMBER.settings.NAME = VALUE`"
            }
            Self::Change => "`[[change]]` in the scenario's `.toml`",
        }
    }
}

pub(super) const NATURAL: Bounds = Bounds::new(0, i64::MAX);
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
        let (key_name, key) = self.top_key(&path[0])?;
        let misuse = || {
            Diagnostic::new(format!("`{key_name}` cannot be set like this"))
                .at(span)
                .hint(format!("write {}", key.usage()))
        };
        let has_labels = !assignment.labels_of_input().is_empty();
        let is_stat = |name: &Span| has_labels && names::position(NOT_STATS, name.text()).is_none();
        match (key, &path[1..], pattern) {
            (TopKey::Tables, [table], Some(pattern)) => {
                let edit = CellEdit {
                    pattern: pattern.clone(),
                    value: value.clone(),
                    adds: assignment.amount()?,
                    span: span.clone(),
                };
                self.edits.push((table.clone(), edit));
            }
            (TopKey::Encounter, [which, _, _, ..], _) if !assignment.is_relative() => {
                self.assign_to_encounter(which, assignment)?
            }
            (TopKey::Settings, [name, ..], _) => give(&mut self.settings, name, assignment)?,
            (TopKey::Units, [unit, name, ..], _) if is_stat(name) => {
                self.assign_to_unit(unit, name, assignment)?
            }
            (TopKey::Roster, keys, _) if !assignment.is_relative() => {
                self.assign_to_roster(file, keys, assignment)?
            }
            (_, _, Some(_)) => return Err(misuse()),
            (TopKey::Units, [unit, key], _) => self.assign_to_unit(unit, key, assignment)?,
            (TopKey::MaxRounds, [], _) => {
                self.max_rounds = counted(self.max_rounds, "`max_rounds`", POSITIVE, assignment)?;
                limits::ROUNDS
                    .check(self.max_rounds)
                    .map_err(|error| error.at(value))?;
            }
            _ if assignment.is_relative() => return Err(misuse()),
            (TopKey::Name, [], _) => self.name = value.text().to_owned(),
            (TopKey::Rules, [], _) => {
                self.rules = Some((locate_rules(&self.files, file, value)?, value.clone()))
            }
            (TopKey::Trials, [], _) => self.trials = trials(value)?,
            (TopKey::Seed, [], _) => self.seed = seed(value)?,
            (TopKey::Tables, [table], _) => self.replace_table(table, file, value)?,
            (TopKey::Sides, [side, key], _) => self.assign_to_side(side, key, value)?,
            (TopKey::Check, [key], _) if names::key(key.text()) == "tolerance" => {
                self.tolerance = tolerance(value)?
            }
            (TopKey::Check, [key], _) if names::key(key.text()) == "order" => {
                self.holds_order = flag(value, "`order`")?
            }
            (TopKey::Check, [key], _) => {
                return Err(unknown_in_section(
                    "key of `check`",
                    key,
                    ["tolerance", "order"],
                ));
            }
            _ => return Err(misuse()),
        }
        Ok(())
    }

    fn top_key(&self, name: &Span) -> Result<(&'static str, TopKey)> {
        let known = TopKey::ALL.map(|(name, _)| name);
        if let Some(at) = names::position(known, name.text()) {
            return Ok(TopKey::ALL[at]);
        }
        let error = names::unknown("key", name.text(), known).at(name);
        match self.unit(name) {
            Ok(_) => Err(error.hint("put `units.` before a unit's name")),
            Err(_) => Err(error),
        }
    }

    /// `path` starts from the folder of `file`.
    fn replace_table(&mut self, table: &Span, file: &Location, path: &Span) -> Result<()> {
        // The last assignment wins, and a new file is a new value for every cell.
        let is_another = |name: &str| names::key(name) != names::key(table.text());
        self.edits.retain(|(edited, _)| is_another(edited.text()));
        self.replacements.retain(|old| is_another(&old.table));
        self.replacements.push(Replacement {
            table: table.text().to_owned(),
            sheet: SheetRef::new(&self.files, file, path.text()),
            span: path.clone(),
        });
        limits::INPUTS
            .check(self.replacements.len())
            .map_err(|error| error.at(table))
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
        ["rules", "trials", "seed", "max_rounds", "extends", "roster"],
        key.text(),
    ) {
        Some(_) => error.hint("move this line to the top of the file, above every `[section]`"),
        None => error,
    }
}

/// The lines for one name stay in order, since a later one may name only some of the labels of an earlier one.
pub(super) fn give(
    inputs: &mut Vec<GivenValue>,
    name: &Span,
    assignment: &Assignment,
) -> Result<()> {
    let adds = assignment.amount()?;
    let mut new = GivenValue {
        name: name.clone(),
        labels: assignment.labels_of_input(),
        value: adds.is_none().then(|| assignment.value.clone()),
        adds: adds.unwrap_or(0),
        origin: ValueOrigin::Scenario,
    };
    let key = names::key(name.text());
    let is_of_the_name = |old: &GivenValue| names::key(old.name.text()) == key;
    if new.value.is_some() {
        inputs.retain(|old| !(is_of_the_name(old) && new.covers(old)));
    } else if let Some(last) = inputs.iter().rposition(is_of_the_name)
        && new.covers(&inputs[last])
        && inputs[last].covers(&new)
    {
        let old = inputs.remove(last);
        new.value = old.value;
        new.adds = new.adds.saturating_add(old.adds);
    }
    inputs.push(new);
    limits::INPUTS
        .check(inputs.len())
        .map_err(|error| error.at(name))
}

impl GivenValue {
    /// Whether it names every value that another line for the same name does.
    fn covers(&self, other: &Self) -> bool {
        let is_same =
            |(own, other): (&Span, &Span)| names::key(own.text()) == names::key(other.text());
        self.labels.len() <= other.labels.len()
            && self.labels.iter().zip(&other.labels).all(is_same)
    }
}

/// A count after an `=` or a `+=`.
pub(super) fn counted(
    old: u64,
    what: &str,
    bounds: Bounds,
    assignment: &Assignment,
) -> Result<u64> {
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
    let refusal =
        |fault: &str| Diagnostic::new(format!("the name of a unit or a side {fault}")).at(name);
    let mut letters = name.text().chars();
    if let Some(letter) = letters.find(|letter| is_forbidden_in_a_name(*letter)) {
        let fault = format!("cannot hold `{}`", letter.escape_debug());
        return Err(refusal(&fault).hint("leave out . [ ] = < > ,"));
    }
    if names::plain(name.text()).is_empty() {
        return Err(refusal("cannot be empty"));
    }
    Ok(name.clone())
}

pub(super) fn is_forbidden_in_a_name(letter: char) -> bool {
    ".[]=<>,≤≥≠".contains(letter) || letter.is_control()
}
