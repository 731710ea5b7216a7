//! Telling the columns of labels and of values from those of notes.

use std::collections::{BTreeMap, BTreeSet};

use super::{Arrangement, NAME_A_RANGE, ROWS_OF_TITLES};
use crate::source::{Diagnostic, Result, names};
use crate::table::sheet::{Entry, Row};
use crate::table::{AxisShape, number};

impl<'a> Arrangement<'a> {
    /// With no labels across the top, exactly one column may hold values.
    pub(super) fn value_column(
        &self,
        below: &[(u32, &'a Row)],
        used: &BTreeSet<u32>,
        after: u32,
    ) -> Result<BTreeMap<u32, Vec<&'a Entry>>> {
        let named = |axis: &usize| used.iter().copied().find(|column| self.is_headed(*column, self.axis(*axis)));
        let after = self.left.iter().filter_map(named).chain([after]).max().unwrap_or(after);
        let mut columns = BTreeMap::<u32, Vec<&Entry>>::new();
        for (_, row) in below.iter().filter(|(_, row)| row.len() > 1) {
            row.range(after.saturating_add(1)..).for_each(|(at, entry)| columns.entry(*at).or_default().push(entry));
        }
        if columns.len() > 1 {
            let is_of_notes = |entries: &[&'a Entry]| {
                entries.iter().copied().take_while(|entry| !self.reads_as_cell(entry)).any(Entry::heads_notes)
            };
            columns.retain(|_, entries| !is_of_notes(entries));
        }
        // A column whose values are all mistyped must not lose its place to one of costs or page numbers.
        let is_value = |entry: &Entry| entry.starts_as_a_number() || self.reads_as_cell(entry);
        let holds_values = |entries: &[&Entry]| {
            let values = entries.iter().filter(|entry| is_value(entry)).count();
            values > 0 && 2 * values + 1 >= entries.len()
        };
        let is_first_and_blank = |at: usize, entries: &[&Entry]| at == 0 && entries.len() == 1;
        let mut holding = (columns.iter().enumerate())
            .filter(|(at, (_, entries))| holds_values(entries) || is_first_and_blank(*at, entries))
            .map(|(_, column)| column);
        let (first, second) = (holding.next(), holding.next());
        let has_name = |entries: &[&Entry]| names::key(&entries[0].text) == names::key(&self.shape.name);
        let named: Vec<_> = columns.iter().filter(|(_, entries)| has_name(entries)).collect();
        let column = match (&named[..], first, second) {
            ([named], ..) => Some(*named),
            (_, Some((_, first)), Some((_, second))) => return Err(self.either_column(first[0], second[0])),
            _ => first.or(columns.iter().next()),
        };
        Ok(column.into_iter().map(|(column, _)| (*column, Vec::new())).collect())
    }

    fn either_column(&self, first: &Entry, second: &Entry) -> Diagnostic {
        let columns = format!("the values could be those from {} or those from {}", first.address, second.address);
        let error = Diagnostic::new(format!("`{}` can be read two ways", self.sheet.name)).hint(columns);
        let fix = format!("write `{}` above the right ones, or `notes` above the others", self.shape.name);
        self.at(second, error.note(fix).note(NAME_A_RANGE))
    }

    pub(super) fn is_headed(&self, column: u32, axis: &AxisShape) -> bool {
        self.sheet
            .rows
            .values()
            .take(ROWS_OF_TITLES)
            .any(|row| row.len() > 1 && row.get(&column).is_some_and(|entry| axis.is_named_by(entry)))
    }

    /// The column of labels for each axis down the left, among the columns before the cells.
    pub(super) fn key_columns(&self, candidates: &[u32], below: &[(u32, &Row)]) -> Result<Vec<u32>> {
        let mut chosen: Vec<u32> = Vec::new();
        for (at, axis) in self.left.iter().map(|axis| self.axis(*axis)).enumerate() {
            let labels =
                |column: u32| below.iter().filter_map(move |(_, row)| row.get(&column).filter(|_| row.len() > 1));
            let fits = |column: &u32| {
                let known = labels(*column)
                    .filter(|entry| axis.recognises(entry) || entry.flaw.is_some() || number::is_date(&entry.text));
                2 * known.count() >= labels(*column).count()
            };
            let free: Vec<u32> = candidates.iter().copied().filter(|column| chosen.last() < Some(column)).collect();
            let named = free.iter().copied().find(|column| self.is_headed(*column, axis));
            let fitting: Vec<u32> = free.iter().copied().filter(fits).collect();
            let is_forced = free.len() == self.left.len() - at;
            chosen.push(match (named, fitting.as_slice()) {
                _ if is_forced
                    && (axis.takes_any_label()
                        || labels(free[0]).any(|entry| axis.recognises(entry))
                        || fits(&free[0])) =>
                {
                    free[0]
                }
                (Some(column), _) | (_, &[column]) if !is_forced => column,
                (_, [first, second, ..]) if !is_forced => {
                    let [first, second] = [first, second]
                        .map(|column| labels(*column).next().map_or(String::new(), |entry| entry.address.to_string()));
                    return Err(Diagnostic::new(format!("`{}` can be read two ways", self.sheet.name))
                        .note(format!(
                            "the labels of `{}` could be those from {first} or those from {second}",
                            axis.name
                        ))
                        .note(format!("write `{}` above the right ones", axis.name)));
                }
                _ => return Err(self.not_found()),
            });
        }
        Ok(chosen)
    }
}
