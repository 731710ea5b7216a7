//! Changing the cells that a pattern names.

use super::list::{Amount, ListItem};
use super::{Address, Axis, CellKind, CellValue, ListKind, Table, band};
use crate::source::{Diagnostic, Files, Result, Span, names};

const QUOTES: [char; 2] = ['"', '\''];

/// `[prone,*,still]=12` or `[*,*,running]+=1`.
#[derive(Clone, Debug)]
pub struct CellEdit {
    /// A label or `*` for each axis.
    pub pattern: Vec<Span>,
    pub value: Span,
    /// The amount of a `+=`.
    pub adds: Option<i64>,
    pub span: Span,
}

pub struct EditedCells {
    pub cells: Vec<usize>,
    /// Those of them that could be met before, and by what may be a slip no longer can.
    pub made_impossible: Vec<usize>,
}

/// A pattern that ends in one label of a list, as `[club,traits[heavy]]` does.
struct ListedPattern<'a> {
    cells: Vec<Span>,
    list: &'a ListKind,
    label: Span,
}

impl Table {
    /// The cells that a pattern names. There is at least one.
    pub fn matching(&self, pattern: &[Span]) -> Result<Vec<usize>> {
        match self.listed_pattern(pattern) {
            Some(listed) => self.whole_cells(&listed.cells),
            None => self.whole_cells(pattern),
        }
    }

    /// The kind of value that a pattern takes.
    pub fn kind_named_by(&self, pattern: &[Span]) -> Result<&CellKind> {
        let cells = self.matching(pattern)?;
        let listed = self.listed_pattern(pattern);
        Ok(listed.map_or(self.kind(cells[0]), |listed| &listed.list.item))
    }

    /// Also reads `[club,traits,heavy]`, and `[club].traits[heavy]` as the rules spell it.
    fn listed_pattern(&self, pattern: &[Span]) -> Option<ListedPattern<'_>> {
        let mut cells: Vec<Span> = pattern.iter().flat_map(between_brackets).collect();
        let label = cells.pop()?;
        let column = self.frame.axes.last()?.select(cells.last()?).ok()??;
        let CellKind::List(list) = self.kinds.get(column)? else {
            return None;
        };
        (cells.len() >= self.frame.axes.len()).then_some(ListedPattern { cells, list, label })
    }

    fn whole_cells(&self, pattern: &[Span]) -> Result<Vec<usize>> {
        let axes = &self.frame.axes;
        let rejoined = (pattern.len() > axes.len())
            .then(|| labels_with_commas(axes, pattern))
            .flatten();
        let pattern = rejoined.as_deref().unwrap_or(pattern);
        if pattern.len() != axes.len() {
            let wanted = names::counted(axes.len(), "label");
            let order = names::list(axes.iter().map(|axis| &axis.name));
            let error = Diagnostic::new(format!("a cell of `{}` has {wanted}: {order}", self.name));
            return Err(error.hint(format!("as in `tables.{}`", self.cell_name(0))));
        }
        let keys: Vec<_> = axes
            .iter()
            .zip(pattern)
            .map(|(axis, label)| axis.select(label))
            .collect::<Result<_>>()?;
        let matches = |cell: &usize| {
            self.frame
                .keys(*cell)
                .into_iter()
                .zip(&keys)
                .all(|(key, wanted)| wanted.is_none_or(|label| label == key))
        };
        Ok((0..self.cells.len()).filter(matches).collect())
    }

    /// The text of some cells, each in the manner of the one that is printed there: `3+` in place of `5+`.
    pub fn as_printed(&self, files: &Files, cells: &[usize]) -> Result<Vec<(Address, String)>> {
        let texts = self.texts_to_write(files, cells)?;
        Ok(cells
            .iter()
            .map(|cell| self.cells[*cell].address)
            .zip(texts)
            .collect())
    }

    pub fn apply(&mut self, edit: &CellEdit) -> Result<EditedCells> {
        let cells = self
            .matching(&edit.pattern)
            .map_err(|error| error.at(&edit.span))?;
        if let Some(listed) = self.listed_pattern(&edit.pattern) {
            let changed = |cell: &usize| listed.changed(&self.cells[*cell].value, edit);
            let values: Vec<CellValue> = cells.iter().map(changed).collect::<Result<_>>()?;
            for (cell, value) in cells.iter().zip(values) {
                self.cells[*cell].value = value;
            }
            return Ok(EditedCells {
                cells,
                made_impossible: Vec::new(),
            });
        }
        let mut made_impossible = Vec::new();
        for &cell in &cells {
            let kind = self.kind(cell);
            let old = &self.cells[cell].value;
            let new = match edit.adds {
                Some(amount) => kind.plus(old, amount),
                None => kind.parse(edit.value.text()),
            };
            let new = new.map_err(|error| error.moved_to(&edit.value))?;
            let impossible = |value: &CellValue| kind.is_chance() && kind.worth(value) == Some(0.0);
            let is_a_dash = matches!(&new, CellValue::Needed(rolls) if rolls.is_empty());
            // A dash is meant to be impossible, and so is a number that many cells are given at once.
            let is_meant = edit.adds.is_none() && (is_a_dash || cells.len() > 1);
            if impossible(&new) && !impossible(old) && !is_meant {
                made_impossible.push(cell);
            }
            self.cells[cell].value = new;
        }
        Ok(EditedCells {
            cells,
            made_impossible,
        })
    }
}

impl ListedPattern<'_> {
    /// A cell's list, with the edit made to its one label.
    fn changed(&self, cell: &CellValue, edit: &CellEdit) -> Result<CellValue> {
        let CellValue::List(old) = cell else {
            return Ok(cell.clone());
        };
        let item = ListItem {
            label: self.label.text().trim_matches(QUOTES).to_owned(),
            amount: Amount::Value(names::plain(edit.value.text())),
        };
        let ListKind { choice, column, .. } = self.list;
        let label = item
            .place(choice, column)
            .map_err(|error| error.at(&self.label))?;
        let value = match edit.adds {
            Some(amount) => self
                .list
                .item
                .plus(&self.list.value_in(cell, label), amount),
            None => self.list.value_of(&item),
        };
        let value = value.map_err(|error| error.moved_to(&edit.value))?;
        Ok(CellValue::List(
            old.clone().with(choice.written_label(label), value),
        ))
    }
}

/// The names in `traits[heavy]` or `club].traits[heavy`.
fn between_brackets(part: &Span) -> Vec<Span> {
    let mut names = Vec::new();
    let mut start = 0;
    for piece in part.text().split(['[', ']']) {
        let dot = usize::from(start > 0 && piece.starts_with('.'));
        names.push(part.part(start + dot..start + piece.len()).trimmed());
        start += piece.len() + 1;
    }
    names.retain(|name| !name.text().is_empty());
    names
}

/// A label for each axis, from the parts of a pattern that was also split at the commas within its labels.
fn labels_with_commas(axes: &[Axis], parts: &[Span]) -> Option<Vec<Span>> {
    let Some((axis, later_axes)) = axes.split_first() else {
        return parts.is_empty().then(Vec::new);
    };
    let lengths = axis.written.iter().map(|label| label.split(',').count());
    let most_parts = lengths.max()?.min(parts.len());
    (1..=most_parts).find_map(|length| {
        let label = parts[0].to(&parts[length - 1]);
        axis.select(&label).ok()?;
        let later = labels_with_commas(later_axes, &parts[length..])?;
        Some([vec![label], later].concat())
    })
}

impl Axis {
    /// The label that a part of a pattern names, or `None` for `*`.
    fn select(&self, label: &Span) -> Result<Option<usize>> {
        let written = names::plain(label.text());
        let unquoted = written.trim_matches(QUOTES).trim();
        if unquoted == "*" {
            return Ok(None);
        }
        let without_quotes = self.labels.iter().map(|it| it.trim_matches(QUOTES));
        let found = self
            .find(&written)
            .or_else(|| self.find(unquoted))
            .or_else(|| names::position(without_quotes, unquoted));
        found.map(Some).ok_or_else(|| {
            names::unknown(&format!("`{}` label", self.name), unquoted, &self.written).at(label)
        })
    }

    /// A label by its name, or a band by itself or by any number in it.
    fn find(&self, text: &str) -> Option<usize> {
        match (&self.bands, band::parse(text)) {
            (Some(bands), Some(wanted)) => bands.iter().position(|band| {
                *band == wanted || wanted.constant().is_some_and(|n| band.contains(n))
            }),
            _ => names::position(&self.labels, text),
        }
    }
}
