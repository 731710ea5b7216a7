//! The keys and values of one TOML file, each with its place.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use toml_edit::{Item, Key, TableLike, Value};

use super::number::{decimal, whole};
use super::set::unknown_in_section;
use super::{Assignment, Expectation, ScheduledChange, split};
use crate::dice::Bounds;
use crate::outcome::MetricName;
use crate::source::{Diagnostic, Mistakes, Result, Source, Span, names};

/// Those that are written with two brackets, once for each item.
pub(super) const REPEATED_SECTIONS: [&str; 3] = ["expect", "change", "encounter"];

pub(super) struct TomlEntry<'t> {
    pub key: Span,
    pub item: &'t Item,
}

pub(super) struct TomlFile<'a> {
    pub source: &'a Arc<Source>,
}

impl TomlFile<'_> {
    /// The place of a key or a value, if the file spells it as it reads. Otherwise a line of its own.
    pub fn span(&self, range: Option<Range<usize>>, text: &str) -> Span {
        let written = Span::new(self.source, range.unwrap_or(0..0));
        let inner = written.trimmed();
        if inner.text() == text {
            inner
        } else {
            Source::line(written.place(), text)
        }
    }

    pub fn entries<'t>(&self, table: &'t dyn TableLike) -> Result<Vec<TomlEntry<'t>>> {
        let mut seen = FxHashMap::default();
        let mut entries = Vec::new();
        for (name, item) in table.iter() {
            let key = self.span(table.key(name).and_then(Key::span), name);
            if let Some(first) = seen.insert(names::key(name), name) {
                return Err(same_name(first, &key));
            }
            entries.push(TomlEntry { key, item });
        }
        Ok(entries)
    }

    pub fn value(&self, entry: &TomlEntry) -> Result<Span> {
        let TomlEntry { key, item } = entry;
        let written = Span::new(self.source, item.span().unwrap_or(0..0));
        // In `"tables\new.csv"`, TOML reads `\n` as a line end.
        let is_broken_path = |text: &str| {
            names::key(key.text()) != "name"
                && text.contains('.')
                && text.contains(char::is_control)
                && written.text().contains('\\')
        };
        match item.as_value() {
            Some(Value::String(text)) if is_broken_path(text.value()) => {
                let error =
                    Diagnostic::new("between double quotes, a `\\` changes the letter after it");
                Err(error
                    .at(&written)
                    .hint("write a path with `/`, or between single quotes"))
            }
            Some(Value::String(text)) => Ok(self.span(item.span(), text.value())),
            Some(Value::Integer(number)) if !written.text().contains('_') => {
                Ok(self.span(item.span(), &number.value().to_string()))
            }
            Some(Value::Integer(_) | Value::Float(_) | Value::Boolean(_)) => Ok(written),
            None if item.is_array_of_tables() => {
                let error = Diagnostic::new(
                    "only `[[expect]]`, `[[change]]` and `[[encounter]]` have two brackets",
                )
                .at(key);
                let error = error.hint("write one, as in `[settings]` or `[units.NAME]`");
                Err(error.suggest(key.text(), REPEATED_SECTIONS))
            }
            _ => {
                let error =
                    Diagnostic::new(format!("`{}` needs a single value", key.text())).at(key);
                let error = error.hint("give a number, `true`, `false`, or text between quotes");
                Err(error.note("a value for each label is written `{ head = 2, body = 3 }`, or as one text: \"2x spear, sling\""))
            }
        }
    }

    pub fn value_if_given(&self, entry: Option<TomlEntry>) -> Result<Option<Span>> {
        entry.map(|entry| self.value(&entry)).transpose()
    }

    /// Every value under a key, with the keys that lead to it.
    pub fn assignments(&self, outer_keys: &[Span], entry: &TomlEntry) -> Result<Vec<Assignment>> {
        let key = &entry.key;
        let Some(table) = entry.item.as_table_like() else {
            let mut assignment = Assignment::new(key, self.value(entry)?)?;
            assignment.path = [outer_keys, &assignment.path].concat();
            return Ok(vec![assignment]);
        };
        let known = ["settings", "tables", "roster", "units", "sides", "check"];
        if table.is_empty() && outer_keys.is_empty() && names::position(known, key.text()).is_none()
        {
            return Err(names::unknown("section", key.text(), known).at(key));
        }
        // In a `set`, a whole path may lead to a table of labels.
        let path = match outer_keys {
            [] => split(key, '.'),
            _ => [outer_keys, std::slice::from_ref(key)].concat(),
        };
        let entries = self.entries(table)?;
        let inner = entries.iter().map(|entry| self.assignments(&path, entry));
        Ok(Mistakes::collect(inner)?.concat())
    }

    /// Reads each table of a list such as `[[expect]]`.
    pub fn each<T>(
        &self,
        entry: &TomlEntry,
        read: fn(&Self, &Span, &dyn TableLike) -> Result<T>,
    ) -> Result<Vec<T>> {
        let key = &entry.key;
        let place = |range: Option<Range<usize>>| {
            range.map_or(key.clone(), |range| Span::new(self.source, range))
        };
        let misuse = || {
            Diagnostic::new(format!("each `{0}` starts with `[[{0}]]`", key.text()))
                .at(key)
                .hint("write two brackets")
        };
        match entry.item {
            Item::ArrayOfTables(tables) => Mistakes::collect(
                tables
                    .iter()
                    .map(|table| read(self, &place(table.span()), table)),
            ),
            Item::Value(Value::Array(items)) => items
                .iter()
                .map(|item| {
                    let table = item.as_inline_table().ok_or_else(misuse)?;
                    read(self, &place(item.span()), table)
                })
                .collect(),
            _ => Err(misuse()),
        }
    }

    /// The entries with these keys. There may be no others.
    pub fn fields<'t, const N: usize>(
        &self,
        table: &'t dyn TableLike,
        keys: [&str; N],
    ) -> Result<[Option<TomlEntry<'t>>; N]> {
        let mut fields = [const { None }; N];
        for entry in self.entries(table)? {
            let at = names::position(keys, entry.key.text())
                .ok_or_else(|| unknown_in_section("key", &entry.key, keys))?;
            fields[at] = Some(entry);
        }
        Ok(fields)
    }

    pub fn expectation(&self, place: &Span, table: &dyn TableLike) -> Result<Expectation> {
        let [metric, min, max] = self.fields(table, ["metric", "min", "max"])?;
        let min = self
            .value_if_given(min)?
            .as_ref()
            .map(decimal)
            .transpose()?;
        let max = self
            .value_if_given(max)?
            .as_ref()
            .map(decimal)
            .transpose()?;
        let metric = self.value_if_given(metric)?;
        let refuse = |fault: &str, fix: &str| {
            Err(Diagnostic::new(format!("this `[[expect]]` {fault}"))
                .at(place)
                .hint(fix))
        };
        match (metric, min, max) {
            (None, ..) => refuse("names no metric", "add a line like `metric = \"rounds\"`"),
            (_, None, None) => refuse("has no range", "add `min`, `max` or both"),
            (_, Some(min), Some(max)) if min > max => {
                refuse("has its `min` above its `max`", "swap them")
            }
            (Some(metric), ..) => Ok(Expectation {
                metric: MetricName::new(&metric),
                min,
                max,
            }),
        }
    }

    pub fn change(&self, place: &Span, table: &dyn TableLike) -> Result<ScheduledChange> {
        let [Some(round), Some(set)] = self.fields(table, ["round", "set"])? else {
            let error = Diagnostic::new("a `[[change]]` needs a `round` and a `set`").at(place);
            return Err(error.hint("write `round = 2` and `set = { \"units.NAME.STAT\" = VALUE }`"));
        };
        let span = self.value(&round)?;
        Ok(ScheduledChange {
            assignments: self.set_list(place, &set)?,
            round: whole(&span, "`round`", Bounds::new(1, i64::MAX))? as u64,
            span,
        })
    }

    /// What a `set = { ... }` lists.
    pub fn set_list(&self, place: &Span, set: &TomlEntry) -> Result<Vec<Assignment>> {
        let Some(table) = set.item.as_table_like() else {
            let error = Diagnostic::new("`set` lists paths with their new values").at(place);
            return Err(error.hint("write `set = { \"PATH\" = VALUE }`"));
        };
        let mut assignments = Vec::new();
        for entry in self.entries(table)? {
            assignments.extend(self.assignments(&[], &entry)?);
        }
        Ok(assignments)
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
