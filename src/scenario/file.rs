//! Reading a scenario's TOML, and those that it extends.

use std::ops::Range;
use std::sync::Arc;

use toml_edit::{Document, Item, Key, TableLike, Value};

use super::number::{decimal, whole};
use super::set::{checked_name, unknown_in_section};
use super::toml_errors::syntax_error;
use super::{Assignment, Expectation, Scenario, ScheduledChange, UnitSpec};
use crate::dice::Bounds;
use crate::outcome::MetricName;
use crate::source::{Diagnostic, Files, Location, Mistakes, Result, Source, Span, limits, names};

impl Scenario {
    pub(crate) fn read(files: &Files, location: &Location) -> Result<Self> {
        let mut scenario = Self::blank(files, location);
        scenario.include(location, &mut Vec::new())?;
        Ok(scenario)
    }

    /// Takes in a file's keys. `chain` holds the files that extend it.
    fn include(&mut self, location: &Location, chain: &mut Vec<Location>) -> Result<()> {
        let source = self.files.text(location)?;
        let signs = source
            .text
            .bytes()
            .filter(|byte| b"=,[.{".contains(byte))
            .count();
        let megabytes = (source.text.len() as u64).div_ceil(limits::MB);
        (limits::SCENARIO_MB
            .check(megabytes)
            .and(limits::WORDS.check(signs)))
        .map_err(|error| error.note(format!("`{location}` has more than that")))?;
        let document = Document::parse(source.text.as_str())
            .map_err(|error| syntax_error(&source, location, &error))?;
        let file = File { source: &source };
        let entries = file.entries(document.as_table())?;
        if let Some((key, item)) = entries
            .iter()
            .find(|(key, _)| names::key(key.text()) == "extends")
        {
            let path = file.value(key, item)?;
            chain.push(location.clone());
            self.extend(&location.beside(path.text()), chain)
                .map_err(|error| error.at(&path))?;
        }
        Mistakes::collect(
            entries
                .into_iter()
                .map(|(key, item)| self.take_entry(&file, location, key, item)),
        )
        .map(drop)
    }

    fn take_entry(
        &mut self,
        file: &File,
        location: &Location,
        key: Span,
        item: &Item,
    ) -> Result<()> {
        match names::key(key.text()).as_str() {
            "extends" => {}
            "expect" => self.expectations = file.each(&key, item, File::expectation)?,
            "change" => self.changes = file.each(&key, item, File::change)?,
            name => {
                if let ("units", Some(units)) = (name, item.as_table_like()) {
                    Mistakes::collect(
                        file.entries(units)?
                            .iter()
                            .map(|(name, _)| self.add_unit(name)),
                    )?;
                }
                let assignments = file.assignments(vec![key], item)?;
                Mistakes::collect(
                    assignments
                        .iter()
                        .map(|each| self.assign_from(location, each)),
                )?;
            }
        }
        Ok(())
    }

    fn extend(&mut self, base: &Location, chain: &mut Vec<Location>) -> Result<()> {
        let real = |location: &Location| {
            location
                .path()
                .canonicalize()
                .unwrap_or_else(|_| location.path().to_owned())
        };
        if let Some(start) = chain.iter().position(|file| real(file) == real(base)) {
            let circle: Vec<String> = chain[start..]
                .iter()
                .chain([base])
                .map(Location::file_name)
                .collect();
            let error = Diagnostic::new(format!(
                "`extends` goes round in a circle: {}",
                circle.join(" → ")
            ));
            return Err(error.hint("remove one of them"));
        }
        limits::NESTING.check(chain.len())?;
        self.include(base, chain)
    }

    fn add_unit(&mut self, name: &Span) -> Result<()> {
        let name = checked_name(name)?;
        let known = self.units.iter().map(|unit| unit.name.text());
        match names::position(known, name.text()) {
            Some(old) if self.units[old].name.text() != name.text() => {
                return Err(same_name(self.units[old].name.text(), &name));
            }
            Some(_) => {}
            None => self.units.push(UnitSpec {
                side: name.clone(),
                name: name.clone(),
                count: 1,
                cost: None,
                stats: Vec::new(),
            }),
        }
        limits::UNITS
            .check(self.units.len())
            .map_err(|error| error.at(&name))
    }
}

pub fn same_name(first: &str, second: &Span) -> Diagnostic {
    let error = Diagnostic::new(format!(
        "`{first}` and `{}` differ only by case or spacing",
        second.text()
    ));
    error
        .at(second)
        .hint("spell one name one way, and give two things two names")
}

struct File<'a> {
    source: &'a Arc<Source>,
}

impl File<'_> {
    /// The place of a key or a value, if the file spells it as it reads. Otherwise a line of its own.
    fn span(&self, range: Option<Range<usize>>, text: &str) -> Span {
        let written = Span::new(self.source, range.unwrap_or(0..0));
        let inner = written.trimmed();
        if inner.text() == text {
            inner
        } else {
            Source::line(written.place(), text)
        }
    }

    fn entries<'t>(&self, table: &'t dyn TableLike) -> Result<Vec<(Span, &'t Item)>> {
        let mut seen = rustc_hash::FxHashMap::default();
        let entry = |(name, item): (&'t str, &'t Item)| {
            let key = self.span(table.key(name).and_then(Key::span), name);
            seen.insert(names::key(name), name)
                .map_or(Ok((key.clone(), item)), |first| Err(same_name(first, &key)))
        };
        table.iter().map(entry).collect()
    }

    fn value(&self, key: &Span, item: &Item) -> Result<Span> {
        let is_broken_path = |text: &str| {
            let is_written = || self.source.text[item.span().unwrap_or(0..0)].contains('\\');
            names::key(key.text()) != "name"
                && text.contains('.')
                && text.contains(char::is_control)
                && is_written()
        };
        match item.as_value() {
            Some(Value::String(text)) if is_broken_path(text.value()) => {
                let error =
                    Diagnostic::new("between double quotes, a `\\` changes the letter after it");
                let span = Span::new(self.source, item.span().unwrap_or(0..0));
                Err(error
                    .at(&span)
                    .hint("write a path with `/`, or between single quotes"))
            }
            Some(Value::String(text)) => Ok(self.span(item.span(), text.value())),
            Some(Value::Integer(number))
                if !self.source.text[item.span().unwrap_or(0..0)].contains('_') =>
            {
                Ok(self.span(item.span(), &number.value().to_string()))
            }
            Some(Value::Integer(_) | Value::Float(_) | Value::Boolean(_)) => {
                Ok(Span::new(self.source, item.span().unwrap_or(0..0)))
            }
            None if item.is_array_of_tables() => {
                let error =
                    Diagnostic::new("only `[[expect]]` and `[[change]]` have two brackets").at(key);
                Err(error.hint("write one, as in `[settings]` or `[units.NAME]`"))
            }
            _ => {
                let error =
                    Diagnostic::new(format!("`{}` needs a single value", key.text())).at(key);
                Err(error.hint("give a number, `true`, `false`, or text between quotes"))
            }
        }
    }

    /// Every value under a key, with the keys that lead to it.
    fn assignments(&self, path: Vec<Span>, item: &Item) -> Result<Vec<Assignment>> {
        let key = path[path.len() - 1].clone();
        let Some(table) = item.as_table_like() else {
            let mut assignment = Assignment::new(&key, self.value(&key, item)?)?;
            assignment
                .path
                .splice(..0, path[..path.len() - 1].iter().cloned());
            return Ok(vec![assignment]);
        };
        let known = ["settings", "tables", "units", "sides", "check"];
        if table.is_empty() && path.len() == 1 && names::position(known, key.text()).is_none() {
            return Err(names::unknown("section", key.text(), known).at(&key));
        }
        let within =
            |(key, item): (Span, &Item)| self.assignments([&path[..], &[key]].concat(), item);
        Ok(Mistakes::collect(self.entries(table)?.into_iter().map(within))?.concat())
    }

    /// Reads each table of a list such as `[[expect]]`.
    fn each<T>(
        &self,
        key: &Span,
        item: &Item,
        read: fn(&Self, &Span, &dyn TableLike) -> Result<T>,
    ) -> Result<Vec<T>> {
        let place = |range: Option<Range<usize>>| {
            range.map_or(key.clone(), |range| Span::new(self.source, range))
        };
        let misuse = || {
            Diagnostic::new(format!("each `{0}` starts with `[[{0}]]`", key.text()))
                .at(key)
                .hint("write two brackets")
        };
        match item {
            Item::ArrayOfTables(tables) => Mistakes::collect(
                tables
                    .iter()
                    .map(|table| read(self, &place(table.span()), table)),
            ),
            Item::Value(Value::Array(items)) => items
                .iter()
                .map(|item| {
                    read(
                        self,
                        &place(item.span()),
                        item.as_inline_table().ok_or_else(misuse)?,
                    )
                })
                .collect(),
            _ => Err(misuse()),
        }
    }

    /// The entries with these keys. There may be no others.
    fn fields<'t, const N: usize>(
        &self,
        table: &'t dyn TableLike,
        keys: [&str; N],
    ) -> Result<[Option<(Span, &'t Item)>; N]> {
        let mut fields = [const { None }; N];
        for (key, item) in self.entries(table)? {
            let at = names::position(keys, key.text())
                .ok_or_else(|| unknown_in_section("key", &key, keys))?;
            fields[at] = Some((key, item));
        }
        Ok(fields)
    }

    fn expectation(&self, place: &Span, table: &dyn TableLike) -> Result<Expectation> {
        let fields = self.fields(table, ["metric", "min", "max"])?;
        let [metric, min, max] =
            fields.map(|field| field.map(|(key, item)| self.value(&key, item)).transpose());
        let (min, max) = (
            min?.as_ref().map(decimal).transpose()?,
            max?.as_ref().map(decimal).transpose()?,
        );
        let refuse = |fault: &str, fix: &str| {
            Err(Diagnostic::new(format!("this `[[expect]]` {fault}"))
                .at(place)
                .hint(fix))
        };
        match (metric?, min, max) {
            (None, ..) => refuse("names no metric", "add a line like `metric = \"rounds\"`"),
            (_, None, None) => refuse("has no range", "add `min`, `max` or both"),
            (_, Some(min), Some(max)) if min > max => {
                refuse("has its `min` above its `max`", "swap them")
            }
            (Some(metric), ..) => Ok(Expectation {
                metric: MetricName::parse(&metric)?,
                min,
                max,
            }),
        }
    }

    fn change(&self, place: &Span, table: &dyn TableLike) -> Result<ScheduledChange> {
        let [Some((key, round)), Some((_, set))] = self.fields(table, ["round", "set"])? else {
            let error = Diagnostic::new("a `[[change]]` needs a `round` and a `set`").at(place);
            return Err(error.hint("write `round = 2` and `set = { \"units.NAME.STAT\" = VALUE }`"));
        };
        let span = self.value(&key, round)?;
        let misuse = || {
            Diagnostic::new("`set` lists paths with their new values")
                .at(place)
                .hint("write `set = { \"PATH\" = VALUE }`")
        };
        let entries = self.entries(set.as_table_like().ok_or_else(misuse)?)?;
        let assignments = entries
            .into_iter()
            .map(|(key, item)| self.assignments(vec![key], item))
            .collect::<Result<Vec<_>>>()?;
        Ok(ScheduledChange {
            round: whole(&span, "`round`", Bounds::new(1, i64::MAX))? as u64,
            span,
            assignments: assignments.concat(),
        })
    }
}
