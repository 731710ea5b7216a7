//! Tables of results, for a spreadsheet.

use polars::prelude::{Column, CsvWriter, DataFrame, SerWriter};

use crate::source::{Diagnostic, Result, printable};

/// Who a CSV file is written for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum CsvStyle {
    #[default]
    Plain,
    /// Excel takes a file for UTF-8 only if it starts with a byte-order mark, and makes dates of bands.
    Excel,
}

impl CsvStyle {
    fn text(self, text: &str) -> String {
        let is_like_a_date = text.starts_with(|letter: char| letter.is_ascii_digit())
            && text.contains(['-', ':', '/'])
            && text
                .chars()
                .all(|letter| letter.is_ascii_digit() || "-:/".contains(letter));
        if self == Self::Excel && is_like_a_date {
            format!("=\"{text}\"")
        } else {
            text.to_owned()
        }
    }
}

pub struct CsvTable {
    pub name: &'static str,
    columns: Vec<(String, CsvColumn)>,
}

/// A column. Polars is only asked for one when a file is written.
enum CsvColumn {
    Text(Vec<String>),
    Whole(Vec<Option<i64>>),
    Decimal(Vec<Option<f64>>),
}

impl CsvTable {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            columns: Vec::new(),
        }
    }

    pub fn text<S: AsRef<str>>(self, name: &str, values: impl IntoIterator<Item = S>) -> Self {
        let texts = values.into_iter().map(|text| as_text(text.as_ref()));
        self.with(name, CsvColumn::Text(texts.collect()))
    }

    pub fn whole<N: Into<Option<i64>>>(
        self,
        name: &str,
        values: impl IntoIterator<Item = N>,
    ) -> Self {
        let numbers = values.into_iter().map(Into::into);
        self.with(name, CsvColumn::Whole(numbers.collect()))
    }

    /// A NaN, which stands for a ratio over nothing, leaves its cell blank.
    pub fn decimal<N: Into<Option<f64>>>(
        self,
        name: &str,
        values: impl IntoIterator<Item = N>,
    ) -> Self {
        let numbers = values.into_iter().map(Into::into);
        let numbers = numbers.map(|number| number.filter(|it| !it.is_nan()));
        self.with(name, CsvColumn::Decimal(numbers.collect()))
    }

    fn with(mut self, name: &str, values: CsvColumn) -> Self {
        let mut name = as_text(name);
        while self.columns.iter().any(|(taken, _)| *taken == name) {
            name.push('_');
        }
        self.columns.push((name, values));
        self
    }

    pub fn bytes(&self, style: CsvStyle) -> Result<Vec<u8>> {
        let columns = self.columns.iter().map(|(name, values)| {
            let name = style.text(name).into();
            match values {
                CsvColumn::Text(values) => Column::new(
                    name,
                    values.iter().map(|it| style.text(it)).collect::<Vec<_>>(),
                ),
                CsvColumn::Whole(values) => Column::new(name, values),
                CsvColumn::Decimal(values) => Column::new(name, values),
            }
        });
        let mut bytes = Vec::new();
        let written = DataFrame::new_infer_height(columns.collect()).and_then(|mut frame| {
            CsvWriter::new(&mut bytes)
                .include_bom(style == CsvStyle::Excel)
                .finish(&mut frame)
        });
        written
            .map(|()| bytes)
            .map_err(|error| Diagnostic::new(format!("cannot make {}.csv: {error}", self.name)))
    }
}

/// Text that a spreadsheet would take for a formula gets the apostrophe that keeps it text.
pub(super) fn as_text(text: &str) -> String {
    let text = printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && text != "-" && text.parse::<i64>().is_err() {
        format!("'{text}")
    } else {
        text
    }
}
