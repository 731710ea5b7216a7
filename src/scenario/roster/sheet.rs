//! A roster as it was read: finding a row by its name, and making a unit of it.

use rustc_hash::FxHashMap;

use super::columns::{ColumnKey, Columns, Purpose};
use crate::scenario::set::{checked_name, is_forbidden_in_a_name};
use crate::scenario::unit::{Cost, CostCell, UnitKey, points};
use crate::scenario::{Assignment, AssignmentKind, Scenario, UnitSpec, ValueOrigin};
use crate::source::{Diagnostic, Mistakes, Result, Source, Span, limits, names};
use crate::table::{Address, Record, Records, RecordsShape};

pub(super) struct Roster<'a> {
    keys: &'a [ColumnKey],
    records: Records<'a>,
    /// The rows that a name may mean, by the key of the name that a unit would have.
    by_name: FxHashMap<String, Vec<usize>>,
}

/// A cell as the key that it stands for.
struct RowKey {
    key: UnitKey,
    purpose: Purpose,
    address: Address,
}

impl<'a> Roster<'a> {
    /// `None` if the scenario has none.
    pub fn read(scenario: &'a Scenario, columns: &'a Columns) -> Result<Option<Self>> {
        let Some((origin, place)) = &scenario.roster.file else {
            let Some(renaming) = scenario.roster.columns.first() else {
                return Ok(None);
            };
            let error = Diagnostic::new("`[roster]` names no file").at(&renaming.span);
            return Err(error.hint("add a line like `file = \"army.csv\"`"));
        };
        let shape = RecordsShape {
            titles: ["roster", "units"],
            names_under: columns.names_under.as_ref().map(Span::text),
            fields: &columns.fields,
        };
        let records = Records::read(&scenario.files, origin, &shape);
        let records = records.map_err(|error| error.at(place))?;
        let mut by_name = FxHashMap::<String, Vec<usize>>::default();
        for (at, row) in records.rows.iter().enumerate() {
            let key = names::key(&unit_name(&row.name));
            by_name.entry(key).or_default().push(at);
        }
        let roster = Self {
            keys: &columns.keys,
            records,
            by_name,
        };
        roster.check_columns(place)?;
        Ok(Some(roster))
    }

    fn check_columns(&self, place: &Span) -> Result<()> {
        let headings = || self.records.headings();
        let mut mistakes = Mistakes::default();
        for (field, key) in self.keys.iter().enumerate() {
            if let Some(heading) = &key.renamed
                && self.records.heading_of(field).is_none()
            {
                mistakes.add(names::unknown("column", heading.text(), headings()).at(heading));
            }
        }
        if (0..self.keys.len()).all(|field| self.records.heading_of(field).is_none()) {
            let message = format!(
                "no header of `{}` names a stat, `count` or `cost`",
                self.records.sheet_name()
            );
            let error = Diagnostic::new(message)
                .at(place)
                .hint("add a header row, or say under `[roster]` which of its `columns` is which")
                .note(format!("its first row has: {}", names::list(headings())))
                .note(format!(
                    "a column may be: {}",
                    names::list(self.key_names())
                ));
            mistakes.add(error);
        }
        mistakes.finish()
    }

    fn key_names(&self) -> impl Iterator<Item = &str> {
        let whole = self.keys.iter().filter(|key| key.labels.is_empty());
        whole.map(|key| key.name.as_str())
    }

    fn sure_rows(&self) -> impl Iterator<Item = &Record> {
        self.records.rows.iter().filter(|row| !row.is_doubtful)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.sure_rows().map(|row| row.name.as_str())
    }

    pub fn gives_sides(&self) -> bool {
        let side = self.keys.iter().position(|it| it.purpose == Purpose::Side);
        side.is_some_and(|field| self.records.heading_of(field).is_some())
    }

    /// A group row may have the name of a unit under it.
    pub fn find(&self, name: &Span) -> Result<Option<usize>> {
        let Some(named) = self.by_name.get(&names::key(&unit_name(name.text()))) else {
            return Ok(None);
        };
        let rows = &self.records.rows;
        let mut sure = named.iter().copied().filter(|at| !rows[*at].is_doubtful);
        let first = sure.next().unwrap_or(named[0]);
        let Some(second) = sure.next() else {
            return Ok(Some(first));
        };
        let message = format!(
            "`{}` is the name of this row and of that at {}",
            rows[second].name, rows[first].address
        );
        Err(Diagnostic::new(message)
            .at(&self.records.span(rows[second].address))
            .hint("give each row a name of its own")
            .note("if the names are in another column, say so: `columns = { name = \"Unit\" }`"))
    }

    pub fn no_such_row(&self, name: &Span) -> Diagnostic {
        let kind = format!("row of `{}`", self.records.sheet_name());
        names::unknown(&kind, name.text(), self.names()).at(name)
    }

    /// A unit for each row, with only its name so far.
    pub fn every_row(&self) -> Result<Vec<UnitSpec>> {
        limits::UNITS
            .check(self.sure_rows().count())
            .map_err(|error| error.note(format!("in `{}`", self.records.sheet_name())))?;
        Mistakes::collect(self.sure_rows().map(|row| {
            let name = Source::line(self.records.place(row.address), unit_name(&row.name));
            Ok(UnitSpec::new(&checked_name(&name)?))
        }))
    }

    /// The warning for the rows that [`Self::every_row`] leaves out.
    pub fn doubtful_rows(&self) -> Option<Diagnostic> {
        let rows = &self.records.rows;
        let doubtful = || rows.iter().filter(|row| row.is_doubtful);
        let first = doubtful().next()?;
        let quoted = doubtful().map(|row| format!("`{}`", names::shortened(&row.name, 30)));
        let message = format!(
            "taken for a heading or a note, and not for a unit: {}",
            names::list(quoted)
        );
        let warning = Diagnostic::new(message).at(&self.records.span(first.address));
        Some(warning.hint("if it is a unit, fill in more of its row"))
    }

    /// The unit that a row gives.
    pub fn unit(&self, row: usize, name: &Span) -> Result<UnitSpec> {
        let row = &self.records.rows[row];
        let keys = Mistakes::collect((0..self.keys.len()).map(|field| self.key(row, field)))?;
        let is_cost = |key: &RowKey| matches!(key.purpose, Purpose::Cost | Purpose::UnitCost);
        let (costs, others): (Vec<_>, Vec<_>) = keys.into_iter().flatten().partition(is_cost);
        let mut unit = UnitSpec::new(name);
        Mistakes::collect(others.iter().map(|each| unit.assign(&each.key)))?;
        for stat in &mut unit.stats {
            stat.origin = ValueOrigin::Roster;
        }
        unit.cost = self.cost(&costs, unit.count)?;
        Ok(unit)
    }

    /// Its place is the cell, and its text says what that cell is: `Ogre: health = 6`.
    fn key(&self, row: &Record, field: usize) -> Result<Option<RowKey>> {
        let Some(value) = self.records.value(row, field)? else {
            return Ok(None);
        };
        let key = &self.keys[field];
        let place = self.records.place(value.address);
        let text = format!("{}: {} = {}", row.name, key.title(), value.text);
        let line = Source::line(&place, &text);
        let start = row.name.len() + ": ".len();
        let name = line.part(start..start + key.name.len());
        let label = |label: &String| Source::line(&place, label);
        let labels: Vec<Span> = key.labels.iter().map(label).collect();
        let assignment = Assignment {
            path: vec![
                Source::line(&place, "units"),
                line.part(0..row.name.len()),
                name.clone(),
            ],
            pattern: Some(labels).filter(|labels| !labels.is_empty()),
            value: line.part(text.len() - value.text.len()..text.len()),
            kind: AssignmentKind::Set,
            span: name.clone(),
        };
        Ok(Some(RowKey {
            key: UnitKey { name, assignment },
            purpose: key.purpose,
            address: value.address,
        }))
    }

    /// A row that costs 0 has no cost. One that has both kinds has to agree with itself, but for rounding.
    fn cost(&self, costs: &[RowKey], count: u64) -> Result<Option<Cost>> {
        let cost_in = |cell: &RowKey| {
            let figures = match cell.purpose {
                Purpose::UnitCost => count.max(1),
                _ => 1,
            };
            let value = &cell.key.assignment.value;
            let listed = points(value)?;
            if listed < 0.0 {
                return Err(Diagnostic::new("a cost cannot be below 0").at(value));
            }
            Ok(Cost {
                points: listed / figures as f64,
                origin: ValueOrigin::Roster,
                is_of_whole_unit: false,
                cell: Some(CostCell {
                    address: self.records.cell_address(cell.address),
                    figures,
                }),
            })
        };
        let found = Mistakes::collect(costs.iter().map(cost_in))?;
        if let [of_figure, of_row] = &found[..]
            && (of_figure.points - of_row.points).abs() > 0.5
        {
            let message = format!(
                "this is not {count} times the `cost` of {}",
                of_figure.points
            );
            let error = Diagnostic::new(message).at(&costs[1].key.assignment.value);
            return Err(error.hint("give a row one of the two, or make them agree"));
        }
        Ok(found.into_iter().next().filter(|cost| cost.points > 0.0))
    }

    /// `used` are the rows that gave a unit.
    pub fn warnings(&self, used: &[usize]) -> Vec<Diagnostic> {
        let mut warnings = self.records.warnings.clone();
        warnings.extend(self.unread_columns());
        warnings.extend(self.displaced_stats());
        let used = used.iter().map(|row| &self.records.rows[*row]);
        warnings.extend(self.records.caveats(used));
        warnings
    }

    /// It points at the one that is likeliest to be a slip.
    fn unread_columns(&self) -> Option<Diagnostic> {
        let unread = self.records.unread();
        let keys = self.keys.iter().enumerate();
        let missing = keys.filter(|(field, _)| self.records.heading_of(*field).is_none());
        let missing: Vec<String> = missing.map(|(_, key)| key.title()).collect();
        let mut slips = unread.iter();
        let slip = slips.find(|heading| names::nearest(&heading.text, &missing).is_some());
        let shown = slip.or(unread.first())?;
        let message = format!(
            "nothing reads {} of the roster: {}",
            names::counted(unread.len(), "column"),
            names::list(unread.iter().map(|heading| format!("`{}`", heading.text)))
        );
        let note = Diagnostic::new(message)
            .at(&self.records.span(shown.address))
            .hint("if it is a stat, name it in `columns` under `[roster]`");
        Some(note.suggest(&shown.text, &missing))
    }

    fn displaced_stats(&self) -> impl Iterator<Item = Diagnostic> {
        let displaced = self.keys.iter();
        let displaced = displaced.filter(|key| key.is_displaced && key.purpose == Purpose::Stat);
        displaced.filter_map(|stat| {
            let name = &stat.title();
            let mut headings = self.keys.iter().filter_map(|key| key.renamed.as_ref());
            let heading = headings.find(|it| names::key(it.text()) == names::key(name))?;
            let message = format!("this column is renamed, so it does not give the stat `{name}`");
            let hint = format!("to read it for both, add `{name} = \"{}\"`", heading.text());
            Some(Diagnostic::new(message).at(heading).hint(hint))
        })
    }
}

/// The name of a row, without the signs that a path or a metric would misread: `Sgt. Rock` is `Sgt Rock`.
fn unit_name(row: &str) -> String {
    let words = row.split(|letter: char| is_forbidden_in_a_name(letter) || letter.is_whitespace());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ")
}
