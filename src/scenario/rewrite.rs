//! A scenario's file, edited so that its layout and comments stay.

use toml_edit::{Array, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};

use crate::source::{Diagnostic, Files, Location, Result, SavedAs, names};

/// Keys are found however the file spells them.
pub struct ScenarioDocument {
    document: DocumentMut,
    /// The comments of keys that were taken out.
    preamble: String,
    saved_as: SavedAs,
}

impl ScenarioDocument {
    pub fn read(files: &Files, location: &Location) -> Result<Self> {
        let source = files.text(location)?;
        let document = source
            .text
            .parse()
            .map_err(|error| Diagnostic::new(format!("cannot edit `{location}`: {error}")))?;
        Ok(Self {
            document,
            preamble: String::new(),
            saved_as: SavedAs::of(&files.bytes(location)?),
        })
    }

    /// The path of the scenario that this one extends.
    pub fn extends(&self) -> Option<&str> {
        let key = spelling(self.document.as_table(), "extends");
        self.document.get(&key)?.as_str()
    }

    pub fn get(&self, path: &[&str]) -> Option<&Item> {
        path.iter().try_fold(self.document.as_item(), |item, key| {
            let table = item.as_table_like()?;
            table.get(&spelling(table, key))
        })
    }

    /// Sets a value, and keeps the spacing and the comment of the one that it replaces.
    pub fn set(&mut self, path: &[&str], value: impl Into<Value>) {
        if let Some((key, sections)) = path.split_last()
            && let Some(table) = self.section(sections)
        {
            put(table, key, value.into());
        }
    }

    /// Names the roster's file, in whichever of the two ways the document does.
    pub fn set_roster(&mut self, file: String) {
        match self.get(&["roster"]).is_some_and(Item::is_table_like) {
            true => self.set(&["roster", "file"], file),
            false => self.set(&["roster"], file),
        }
    }

    /// Sets what some labels of a stat or a setting name, however the file has given it so far.
    pub fn set_labelled(&mut self, path: &[&str], labels: &[&str], value: Value) {
        if let Some((name, sections)) = path.split_last()
            && let Some(section) = self.section(sections)
        {
            set_last(section, name, labels, value);
        }
    }

    /// Takes a key or a section out, with its comments.
    pub fn unset(&mut self, path: &[&str]) {
        if self.get(path).is_some()
            && let Some((key, sections)) = path.split_last()
            && let Some(table) = self.section(sections)
        {
            table.remove(&spelling(table, key));
        }
    }

    /// Adds an empty section after the others that are within `outer`.
    pub fn add_section(&mut self, outer: &[&str], name: &str) {
        let is_inline = self.get(outer).is_some_and(Item::is_inline_table);
        let new = if is_inline {
            InlineTable::new().into()
        } else {
            toml_edit::table()
        };
        if let Some(table) = self.section(outer) {
            table.insert(name, new);
        }
    }

    /// The key keeps its place, which for a unit is its turn to act.
    pub fn rename(&mut self, outer: &[&str], old: &str, new: &str) {
        let Some(table) = self.section(outer) else {
            return;
        };
        let old = spelling(table, old);
        let keys = table
            .iter()
            .filter_map(|(name, _)| table.key(name).cloned());
        for key in keys.collect::<Vec<Key>>() {
            let item = table.remove(key.get()).unwrap_or_default();
            let key = match key.get() == old {
                true => Key::new(new).with_leaf_decor(key.leaf_decor().clone()),
                false => key,
            };
            table.entry_format(&key).or_insert(item);
        }
    }

    /// Sets a key of one table of a list such as `[[expect]]`, or with `None` takes it out. The one after the last is added.
    pub fn set_in_list(&mut self, list: &str, number: usize, key: &str, value: Option<Value>) {
        let list = self.list(list);
        match list {
            Item::ArrayOfTables(tables) if tables.len() == number => tables.push(Table::new()),
            Item::Value(Value::Array(items)) if items.len() == number => {
                items.push(InlineTable::new())
            }
            _ => {}
        }
        match (
            list.get_mut(number).and_then(Item::as_table_like_mut),
            value,
        ) {
            (Some(table), Some(value)) => put(table, key, value),
            (Some(table), None) => _ = table.remove(&spelling(table, key)),
            (None, _) => {}
        }
    }

    /// Where nothing is left of a list, an empty one stands in place of any that would be inherited.
    pub fn remove_from_list(&mut self, list: &str, number: usize) {
        let inherits = self.extends().is_some();
        let list = self.list(list);
        match list {
            Item::ArrayOfTables(tables) if tables.len() == 1 && inherits => {
                *list = Array::new().into()
            }
            Item::ArrayOfTables(tables) if number < tables.len() => _ = tables.remove(number),
            Item::Value(Value::Array(items)) if number < items.len() => _ = items.remove(number),
            _ => {}
        }
    }

    /// Puts some units in the place of one, in each `[[encounter]]` that lists it. One that is left with nobody goes.
    pub fn replace_in_encounters(&mut self, unit: &str, others: &[&str]) {
        let mut number = 0;
        while let Some(listed) = self.units_of_encounter(number) {
            let mut units = listed.clone();
            if let Some(at) = names::position(&listed, unit) {
                units.splice(at..=at, others.iter().map(ToString::to_string));
            }
            if units.is_empty() && !listed.is_empty() {
                self.remove_from_list("encounter", number);
                continue;
            }
            if units != listed {
                self.set_in_list("encounter", number, "units", Some(Value::from_iter(units)));
            }
            number += 1;
        }
    }

    fn units_of_encounter(&self, number: usize) -> Option<Vec<String>> {
        let encounter = self.get(&["encounter"])?.get(number)?.as_table_like()?;
        let listed: Vec<&Value> = match encounter.get(&spelling(encounter, "units"))?.as_value()? {
            Value::Array(several) => several.iter().collect(),
            one => vec![one],
        };
        let names = listed.into_iter().filter_map(Value::as_str);
        Some(names.map(str::to_owned).collect())
    }

    fn list(&mut self, name: &str) -> &mut Item {
        let key = spelling(self.document.as_table(), name);
        self.document.entry(&key).or_insert(toml_edit::array())
    }

    /// It is added, if the file does not have it yet.
    fn section(&mut self, path: &[&str]) -> Option<&mut dyn TableLike> {
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for section in path {
            let key = spelling(table, section);
            if !table.contains_key(&key) {
                let mut new = Table::new();
                new.set_implicit(true);
                table.insert(&key, Item::Table(new));
            }
            table = table.get_mut(&key)?.as_table_like_mut()?;
        }
        Some(table)
    }

    /// Drops the comment at the top, which asks the scenario's question. A line for editors stays.
    pub fn forget_question(&mut self) {
        let Some((mut key, _)) = self.document.iter_mut().next() else {
            return;
        };
        let decor = key.leaf_decor_mut();
        let comments = decor
            .prefix()
            .and_then(|prefix| prefix.as_str())
            .unwrap_or_default();
        let kept: String = comments
            .split_inclusive('\n')
            .filter(|line| line.starts_with("#:"))
            .collect();
        decor.set_prefix(kept);
    }

    /// Takes a key out. The comments that stood above it go to the top of the file.
    pub fn remove(&mut self, key: &str) {
        let key = spelling(self.document.as_table(), key);
        let Some((key, item)) = self.document.remove_entry(&key) else {
            return;
        };
        let decor = match item.as_table() {
            Some(section) => section.decor(),
            None => key.leaf_decor(),
        };
        let comments = decor.prefix().and_then(|prefix| prefix.as_str());
        self.preamble += comments.unwrap_or_default();
    }

    /// Takes out the lines of `[tables]` that change cells, such as `"hit[light,*]" = 12`.
    pub fn remove_cell_edits(&mut self) {
        let tables = self.document.get_mut("tables");
        let Some(tables) = tables.and_then(Item::as_table_like_mut) else {
            return;
        };
        let keys: Vec<String> = tables.iter().map(|(key, _)| key.to_owned()).collect();
        for key in keys.iter().filter(|key| key.contains('[')) {
            tables.remove(key);
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let text = format!("{}{}", self.preamble, self.document);
        self.saved_as.encode_rewritten(&text)
    }
}

/// It keeps the spacing and the comment of a value that it replaces.
fn put(table: &mut dyn TableLike, key: &str, mut value: Value) {
    let key = spelling(table, key);
    match table.get_mut(&key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => _ = table.insert(&key, Item::Value(value)),
    }
}

/// A number or a flag where the text is one, and otherwise a string.
pub fn typed_value(text: &str) -> Value {
    if let Ok(number) = text.parse::<i64>() {
        return number.into();
    }
    let is_as_typed = |number: &f64| number.is_finite() && number.to_string() == text;
    if let Some(number) = text.parse().ok().filter(is_as_typed) {
        return number.into();
    }
    match text.parse::<bool>() {
        Ok(flag) => flag.into(),
        Err(_) => text.into(),
    }
}

/// A later line wins, so the value goes into the last line that may name it, or else into a new line after that.
fn set_last(table: &mut dyn TableLike, name: &str, labels: &[&str], mut value: Value) {
    let own = spelling(table, name);
    let may_name_it = |key: &&str| {
        let stem = key.split('[').next().unwrap_or(key);
        name == "*" || stem == "*" || names::key(stem) == names::key(name)
    };
    let last = table.iter().map(|(key, _)| key).filter(may_name_it).last();
    if last.is_none_or(|last| last == own) {
        let item = table.entry(&own).or_insert(InlineTable::new().into());
        if let ([], Some(old)) = (labels, item.as_value_mut()) {
            *value.decor_mut() = old.decor().clone();
            *old = value;
            return;
        }
        if let ([label, rest @ ..], Some(inner)) = (labels, item.as_table_like_mut()) {
            set_last(inner, label, rest, value);
            if let Some(inline) = item.as_inline_table_mut() {
                inline.fmt();
            }
            return;
        }
    }
    let key = match labels {
        [] => own,
        _ => spelling(table, &format!("{name}[{}]", labels.join(","))),
    };
    table.remove(&key);
    table.insert(&key, value.into());
}

/// The key as the table spells it, if it has it.
fn spelling(table: &dyn TableLike, key: &str) -> String {
    let mut keys = table.iter().map(|(own, _)| own);
    let own = keys.find(|own| names::key(own) == names::key(key));
    own.unwrap_or(key).to_owned()
}
