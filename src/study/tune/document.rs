//! A scenario's file, edited so that its layout and comments stay.

use toml_edit::{DocumentMut, InlineTable, Item, TableLike, Value};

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

    /// Sets a value, and keeps the spacing and the comment of the one that it replaces.
    pub fn set(&mut self, path: &[&str], value: impl Into<Value>) {
        let mut value = value.into();
        if let Some(old) = self.value_at(path, &value) {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
    }

    /// Names the roster's file, in whichever of the two ways the document does.
    pub fn set_roster(&mut self, file: String) {
        let key = spelling(self.document.as_table(), "roster");
        match self.document.get(&key).is_some_and(Item::is_table_like) {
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

    pub fn has(&self, key: &str) -> bool {
        self.document
            .contains_key(&spelling(self.document.as_table(), key))
    }

    /// Replaces the `set` of the `[[encounter]]` at this place.
    pub fn set_lines_of_encounter(&mut self, place: usize, lines: InlineTable) {
        let key = spelling(self.document.as_table(), "encounter");
        let encounter = self
            .document
            .get_mut(&key)
            .and_then(|all| all.get_mut(place));
        if let Some(encounter) = encounter.and_then(Item::as_table_like_mut) {
            let key = spelling(encounter, "set");
            encounter.insert(&key, toml_edit::value(lines));
        }
    }

    /// `default` is put there first, if the path leads nowhere yet.
    fn value_at(&mut self, path: &[&str], default: &Value) -> Option<&mut Value> {
        let (last, sections) = path.split_last()?;
        let table = self.section(sections)?;
        let key = spelling(table, last);
        let item = table.entry(&key).or_insert(Item::Value(default.clone()));
        item.as_value_mut()
    }

    /// It is added if the file lacks it.
    fn section(&mut self, path: &[&str]) -> Option<&mut dyn TableLike> {
        let mut table: &mut dyn TableLike = self.document.as_table_mut();
        for section in path {
            let key = spelling(table, section);
            let mut new = toml_edit::Table::new();
            new.set_implicit(true);
            let entry = table.entry(&key).or_insert(Item::Table(new));
            table = entry.as_table_like_mut()?;
        }
        Some(table)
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

/// A number or a flag where the text is one, and otherwise a string.
pub fn typed_value(text: &str) -> Value {
    if let Ok(number) = text.parse::<i64>() {
        return number.into();
    }
    if let Some(number) = text
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite() && it.to_string() == text)
    {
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
