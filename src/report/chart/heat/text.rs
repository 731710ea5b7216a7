//! A heat map as tables of text, for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{Heat, Patch};
use crate::report::TextTable;

/// The spaces between two columns.
const GAP: usize = 2;

impl Heat {
    /// In parts that are at most so many letters wide.
    pub(in crate::report) fn text_tables(&self, letters: usize) -> Vec<TextTable> {
        let label_width = |at: usize| {
            let rows = self.left.iter().chain([&self.left_names]);
            column_width(rows.map(|row| &row[at]))
        };
        let labels: usize = (0..self.left_names.len()).map(label_width).sum();
        let width = |column: usize| {
            let texts = self.cells.iter().map(|row| &row[column].text);
            column_width(texts.chain(self.top.iter().map(|row| &row[column])))
        };
        let widths: Vec<usize> = (0..self.columns()).map(width).collect();
        let room = letters.saturating_sub(labels);
        let fit = |count: &usize| {
            widths
                .windows(*count)
                .all(|run| run.iter().sum::<usize>() <= room)
        };
        let columns = (2..=widths.len()).take_while(fit).last().unwrap_or(1);
        self.parts(columns).iter().map(Self::text_table).collect()
    }

    fn text_table(&self) -> TextTable {
        let rows = self.left.iter().zip(&self.cells).map(|(labels, cells)| {
            let texts = cells.iter().map(marked_text);
            labels.iter().cloned().chain(texts).collect()
        });
        TextTable {
            head: (0..self.top.len())
                .map(|row| self.header_row(row))
                .collect(),
            rows: rows.collect(),
            words: (0..self.left_names.len()).collect(),
        }
    }

    fn header_row(&self, row: usize) -> Vec<String> {
        let mut texts = if row + 1 == self.top.len() {
            self.left_names.clone()
        } else {
            vec![String::new(); self.left_names.len()]
        };
        for span in self.spans(row) {
            texts.push(span.label.to_owned());
            texts.extend(vec![String::new(); span.columns - 1]);
        }
        texts
    }
}

fn column_width<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| text.width()).max().unwrap_or(0) + GAP
}

fn marked_text(patch: &Patch) -> String {
    if patch.is_marked {
        format!("[{}]", patch.text)
    } else {
        patch.text.clone()
    }
}
