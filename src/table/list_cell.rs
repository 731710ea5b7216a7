//! A cell that holds a value for each label, such as the traits of a weapon.

use indexmap::IndexMap;

use super::list::{self, Amount, ListItem};
use super::{CellKind, CellValue, Choice, Table, TableCell};
use crate::dice::Dice;
use crate::source::{Diagnostic, Result, names};

#[derive(Clone, Debug)]
pub struct ListKind {
    /// The name of its column.
    pub column: String,
    pub choice: Choice,
    pub labels: ListLabels,
    /// A number, a flag, dice or a needed roll.
    pub item: CellKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListLabels {
    /// Those of the choice, and no other.
    OfChoice,
    /// The choice is still to be made from what the cells list.
    Any,
}

/// The labels that a cell lists, in its order, by their keys.
#[derive(Clone, Debug, Default)]
pub struct ListValue(IndexMap<String, ListEntry>);

#[derive(Clone, Debug)]
struct ListEntry {
    label: String,
    value: CellValue,
}

impl ListValue {
    /// As the cell writes them.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(|entry| entry.label.as_str())
    }

    pub fn values(&self) -> impl Iterator<Item = &CellValue> {
        self.0.values().map(|entry| &entry.value)
    }

    pub(super) fn get(&self, label: &str) -> Option<&CellValue> {
        self.0.get(&names::key(label)).map(|entry| &entry.value)
    }

    /// The list with a label given this value, in its old place or else at the end.
    pub(super) fn with(mut self, label: &str, value: CellValue) -> Self {
        let label = label.to_owned();
        self.0
            .insert(names::key(&label), ListEntry { label, value });
        self
    }
}

impl Table {
    /// One label of a cell's list, with its value: `weapons[club,traits[heavy]]: 2`.
    pub fn listed_text(&self, cell: usize, label: usize) -> String {
        let CellKind::List(kind) = self.kind(cell) else {
            return self.text(cell);
        };
        let labels = self.frame.written_labels(cell).join(",");
        let value = kind
            .item
            .text(&kind.value_in(&self.cells[cell].value, label));
        let label = kind.choice.written_label(label);
        format!("{}[{labels}[{label}]]: {value}", self.name)
    }

    /// Each label that a cell of this column lists, with the cell.
    pub fn listed_labels(&self, column: usize) -> impl Iterator<Item = (&TableCell, &str)> {
        let cells = self.cells.iter().skip(column).step_by(self.kinds.len());
        let lists = cells.filter_map(|cell| match &cell.value {
            CellValue::List(list) => Some((cell, list)),
            _ => None,
        });
        lists.flat_map(|(cell, list)| list.labels().map(move |label| (cell, label)))
    }
}

impl ListKind {
    /// The value of a label that a cell does not list.
    pub fn unlisted(&self) -> CellValue {
        match self.item {
            CellKind::Dice => CellValue::Dice(Dice::number(0)),
            CellKind::Needed(_) => CellValue::Needed(Vec::new()),
            _ => CellValue::Parts(vec![0]),
        }
    }

    /// What a cell gives for a label, by its place in the choice.
    pub fn value_in(&self, cell: &CellValue, label: usize) -> CellValue {
        let value = match cell {
            CellValue::List(list) => list.get(self.choice.label(label)),
            _ => None,
        };
        value.cloned().unwrap_or_else(|| self.unlisted())
    }

    pub fn parse(&self, text: &str) -> Result<ListValue> {
        let mut list = ListValue::default();
        for item in list::items(text, &self.choice)? {
            if self.labels == ListLabels::OfChoice {
                item.place(&self.choice, &self.column)?;
            }
            list = list.with(&item.label, self.value_of(&item)?);
        }
        Ok(list)
    }

    /// Whether the text is a list of labels that are known.
    pub(super) fn recognises(&self, text: &str) -> bool {
        let is_known = |item: &ListItem| self.choice.find(&item.label).is_some();
        list::items(text, &self.choice).is_ok_and(|items| items.iter().all(is_known))
    }

    pub(super) fn value_of(&self, item: &ListItem) -> Result<CellValue> {
        let value = match (&self.item, &item.amount) {
            (CellKind::Number, _) => return Ok(CellValue::Parts(vec![item.number()?])),
            (_, Amount::Count(count)) => self.item.parse(&count.to_string()),
            (_, Amount::Value(value)) => self.item.parse(value),
        };
        value.map_err(|error| error.note(format!("it is the value of `{}`", item.label)))
    }

    /// `heavy 2, brutal`, or `-` if no label has a value.
    pub(super) fn text(&self, list: &ListValue) -> String {
        let entries = list.0.values();
        let texts: Vec<String> = entries
            .filter_map(|entry| self.entry_text(&entry.label, &entry.value))
            .collect();
        if texts.is_empty() {
            return "-".to_owned();
        }
        texts.join(", ")
    }

    /// One label with its value, unless that is what it would have anyway.
    pub(super) fn entry_text(&self, label: &str, value: &CellValue) -> Option<String> {
        let text = self.item.text(value);
        if text == self.item.text(&self.unlisted()) {
            return None;
        }
        let spaced = format!("{label} {text}");
        let needs_colon = self.choice.find(&spaced).is_some()
            || text.contains(' ')
            || label.ends_with(|letter: char| letter.is_ascii_digit());
        Some(match text.as_str() {
            "1" | "yes" => label.to_owned(),
            _ if needs_colon => format!("{label}: {text}"),
            _ => spaced,
        })
    }

    /// Moves every value that the cell lists.
    pub(super) fn plus(&self, list: &ListValue, amount: i64) -> Result<ListValue> {
        if matches!(self.item, CellKind::Flag) {
            let error = Diagnostic::new(format!("cannot add a number to `{}`", self.column));
            return Err(error.hint("give the new list with `=`"));
        }
        let mut moved = list.clone();
        for entry in moved.0.values_mut() {
            entry.value = self.item.plus(&entry.value, amount)?;
        }
        Ok(moved)
    }
}
