//! Columns whose cells list a value for each label, and the choices that are made from such lists.

use super::Loader;
use super::choices::is_named;
use super::listed_choices::{ListedChoice, ListedChoices};
use crate::dice::Bounds;
use crate::rules::syntax::{AxisText, CellText, ColumnText, TableText, TypeText};
use crate::rules::{ListColumn, ListKey, TableId, Type};
use crate::source::{Diagnostic, Result, Span, limits};
use crate::table::{CellKind, Choice, ListKind, ListLabels, Table};

impl Loader<'_> {
    /// The cells of `name[axis]: item`, which is the column at this place.
    pub(super) fn list_cell(
        &mut self,
        table: &TableText,
        column: usize,
        name: &Span,
        axis: &AxisText,
        (item, item_type): (CellKind, Type),
    ) -> Result<(CellKind, Type)> {
        use CellKind::{Dice, Flag, Needed, Number};
        if !matches!(item, Number | Flag | Dice | Needed(_)) {
            let error = Diagnostic::new("a list cannot hold this kind of value").at(name);
            return Err(error.hint("after `:`, write `number`, `flag`, `dice` or `needed d6`"));
        }
        let key = match &axis.kind {
            TypeText::Range(bounds) => ListKey::Range(*bounds),
            TypeText::Named(choice) => ListKey::Choice(self.choice_number(choice)?),
        };
        let labels = match key {
            ListKey::Choice(choice) if self.is_from_lists(choice) => ListLabels::Any,
            _ => ListLabels::OfChoice,
        };
        let kind = ListKind {
            column: name.text().to_owned(),
            choice: self.labels_so_far(key, &axis.name, table)?,
            labels,
            item,
        };
        let tables = &self.file.tables;
        let table = tables.iter().position(|other| std::ptr::eq(other, table));
        self.program.lists.push(ListColumn {
            table: TableId::new(table.unwrap_or_default()),
            column,
            key,
            item: item_type,
        });
        let ty = Type::List(self.program.lists.len() - 1);
        Ok((CellKind::List(Box::new(kind)), ty))
    }

    fn labels_so_far(&mut self, key: ListKey, axis: &Span, table: &TableText) -> Result<Choice> {
        let choice = match key {
            ListKey::Range(bounds) => return choice_of_numbers(axis, bounds),
            ListKey::Choice(choice) => choice,
        };
        let text = &self.file.choices[choice];
        if self.is_from_lists(choice) && self.is_defined_by(choice, table.name.text()) {
            let usual = text.labels.iter().map(|label| label.text().to_owned());
            let origin = "the rules and the lists in their tables".to_owned();
            self.choices[choice] = Some(Choice::new(text.name.text(), usual.collect(), origin));
        }
        self.choice(&text.name).map(|(_, known)| known)
    }

    /// Whether a choice is `from` a table that has it only in the lists of a column.
    pub(super) fn is_from_lists(&self, choice: usize) -> bool {
        let name = &self.file.choices[choice].name;
        let has_choice = |axis: &AxisText| is_named(&axis.kind, name);
        let mut tables = self.file.tables.iter();
        let source = tables.find(|table| self.is_defined_by(choice, table.name.text()));
        source.is_some_and(|table| {
            let mut listed = columns(table).iter().flat_map(|column| &column.axis);
            listed.any(has_choice) && !table.axes.iter().any(has_choice)
        })
    }

    /// Adds the labels that a table's cells list to the choices that are made from them.
    pub(super) fn take_listed_labels(&mut self, table: &Table, cell_types: &[Type]) {
        for ty in cell_types {
            if let Type::List(list) = ty
                && let ListColumn { column, key, .. } = self.program.lists[*list]
                && let ListKey::Choice(choice) = key
                && self.is_from_lists(choice)
                && let Some(known) = &mut self.choices[choice]
            {
                *known = known.with_listed(table.listed_labels(column).map(|(_, label)| label));
            }
        }
    }

    pub(super) fn listed_choices(&self) -> ListedChoices {
        let from_lists = (0..self.choices.len()).filter(|choice| self.is_from_lists(*choice));
        let listed = from_lists.map(|choice| ListedChoice {
            choice,
            name: self.file.choices[choice].name.clone(),
            usual: self.file.choices[choice].labels.len(),
            in_tables: self.choices[choice].as_ref().map_or(0, Choice::size),
        });
        ListedChoices(listed.collect())
    }
}

fn columns(table: &TableText) -> &[ColumnText] {
    match &table.cells {
        CellText::Record(columns) => columns,
        _ => &[],
    }
}

/// The labels of `slots[level: 1..9]`.
fn choice_of_numbers(axis: &Span, bounds: Bounds) -> Result<Choice> {
    limits::LISTED_LABELS
        .check(bounds.size())
        .map_err(|error| {
            error
                .at(axis)
                .hint("give it a shorter range, with both ends")
        })?;
    let labels = bounds.values().map(|number| number.to_string()).collect();
    Ok(Choice::new(axis.text(), labels, "the rules".to_owned()))
}
