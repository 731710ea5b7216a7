//! Reading the labels and cells of a table whose place is known, and checking that each is there once.

use rustc_hash::FxHashMap;

use super::locate::Place;
use super::{Arrangement, Found};
use crate::source::{Diagnostic, Result, limits, names};
use crate::table::sheet::Entry;
use crate::table::{Axis, Cell, Choice, Frame, Keys, band, number, ratio};

/// The rows, or the columns: the labels that each one has.
struct Lines<'a> {
    word: &'static str,
    axes: &'a [usize],
    labels: Vec<Vec<&'a Entry>>,
}

impl Arrangement<'_> {
    pub(super) fn fill(&self, place: &Place) -> Result<Found> {
        let too_many = limits::CELLS.check(place.body.len() * place.columns.len());
        too_many.map_err(|error| error.note(format!("`{}` has more than that", self.sheet.name)))?;
        let [down, across] = if self.sheet.is_transposed() { ["column", "row"] } else { ["row", "column"] };
        let rows = Lines { word: down, axes: &self.left, labels: self.row_labels(place)? };
        let columns = Lines { word: across, axes: &self.top, labels: place.columns.values().cloned().collect() };

        let mut axes = vec![Axis::default(); self.shape.axes.len()];
        let (columns, rows) = (self.keys(&columns, &mut axes)?, self.keys(&rows, &mut axes)?);
        let frame = Frame { axes, left: self.left.clone(), top: self.top.clone(), rows, columns };
        let mut cells = vec![None; frame.size()];
        for (row, &sheet_row) in place.body.iter().enumerate() {
            for (column, &sheet_column) in place.columns.keys().enumerate() {
                let cell = frame.cell_at(row, column);
                cells[cell] = Some(self.cell(&frame, cell, sheet_row, sheet_column)?);
            }
        }
        let frame = match self.sheet.is_transposed() {
            true => Frame { left: frame.top, top: frame.left, rows: frame.columns, columns: frame.rows, ..frame },
            false => frame,
        };
        Ok(Found {
            frame,
            cells: cells.into_iter().flatten().collect(),
            warnings: self.unread_column(place).into_iter().collect(),
        })
    }

    fn cell(&self, frame: &Frame, cell: usize, row: u32, column: u32) -> Result<Cell> {
        let name = || frame.cell_title(&self.shape.name, cell);
        let address = self.sheet.address(row, column);
        let Some(entry) = self.sheet.shown_at(row, column) else {
            let error = Diagnostic::new(format!("the cell `{}` is empty", name())).at(&self.sheet.span(address));
            return Err(error.hint("fill it in, or look for a cell missing from this row"));
        };
        let value = entry.check().and_then(|()| self.shape.kinds[cell % self.shape.kinds.len()].parse(&entry.text));
        Ok(Cell { value: value.map_err(|error| self.at(entry, error.note(format!("this is `{}`", name()))))?, address })
    }

    /// An outer label that is merged down several rows stands in the first of them.
    fn row_labels(&self, place: &Place) -> Result<Vec<Vec<&Entry>>> {
        let mut rows: Vec<Vec<&Entry>> = Vec::new();
        for &row in &place.body {
            let label = |(at, &column): (usize, &u32)| {
                let above = rows.last().filter(|_| at + 1 < self.left.len()).map(|labels| labels[at]);
                self.sheet.shown_at(row, column).or(above).ok_or_else(|| {
                    let error =
                        Diagnostic::new("this row has no label").at(&self.sheet.span(self.sheet.address(row, column)));
                    error.hint(format!("write its `{}` here", self.axis(self.left[at]).name))
                })
            };
            let labels = place.key_columns.iter().enumerate().map(label).collect::<Result<_>>()?;
            rows.push(labels);
        }
        Ok(rows)
    }

    /// Settles the axes of some lines, and gives each line's place on them.
    fn keys(&self, lines: &Lines, axes: &mut [Axis]) -> Result<Vec<Vec<usize>>> {
        let mut keys = vec![Vec::new(); lines.labels.len()];
        for (at, &axis) in lines.axes.iter().enumerate() {
            let entries: Vec<&Entry> = lines.labels.iter().map(|labels| labels[at]).collect();
            let places;
            (axes[axis], places) = self.settle(axis, &entries, lines.word)?;
            keys.iter_mut().zip(places).for_each(|(keys, place)| keys.push(place));
        }
        let name =
            |keys: &[usize]| names::list(lines.axes.iter().zip(keys).map(|(axis, key)| &axes[*axis].labels[*key]));
        let mut seen = FxHashMap::default();
        for (keys, labels) in keys.iter().zip(&lines.labels) {
            let Some(entry) = labels.last() else { continue };
            if let Some(first) = seen.insert(keys.clone(), entry.address) {
                let error = Diagnostic::new(format!("the {} `{}` is here twice", lines.word, name(keys)));
                let error = error.hint(format!("it is also at {first}; remove one"));
                return Err(self.at(entry, error.note(super::NAME_A_RANGE)));
            }
        }
        let sizes: Vec<usize> = lines.axes.iter().map(|axis| axes[*axis].labels.len()).collect();
        let mut wanted = vec![0; sizes.len()];
        while let Some(last) =
            (0..sizes.len()).rev().find(|at| wanted[*at] + 1 < sizes[*at]).filter(|_| seen.contains_key(&wanted))
        {
            wanted[last] += 1;
            wanted[last + 1..].fill(0);
        }
        if sizes.is_empty() || seen.contains_key(&wanted) {
            return Ok(keys);
        }
        Err(self.missing(lines, &name(&wanted), &wanted))
    }

    fn missing(&self, lines: &Lines, name: &str, wanted: &[usize]) -> Diagnostic {
        let mut error = Diagnostic::new(format!("`{}` has no {} for `{name}`", self.sheet.name, lines.word));
        for (axis, key) in lines.axes.iter().zip(wanted) {
            let Keys::Labels(choice) = &self.axis(*axis).keys else { continue };
            let entries = || self.sheet.rows.values().flat_map(|row| row.values());
            let strangers =
                entries().filter(|entry| choice.find(&entry.text).is_none()).take(1_000).map(|entry| &entry.text);
            let misspelt = names::nearest(choice.label(*key), strangers)
                .and_then(|text| entries().find(|entry| entry.text == text));
            if let Some(entry) = misspelt.filter(|_| !entries().any(|entry| choice.find(&entry.text) == Some(*key))) {
                error = self.at(entry, error.hint(format!("did you mean `{}`?", choice.label(*key))));
            }
            error = error.note(format!(
                "{} give `{}` these labels: {}",
                choice.origin(),
                choice.name(),
                names::list(choice.labels())
            ));
        }
        error.note(format!("add the {}: every label needs one", lines.word))
    }

    /// The axis that some labels make, and the place of each on it.
    fn settle(&self, axis: usize, entries: &[&Entry], word: &str) -> Result<(Axis, Vec<usize>)> {
        let shape = self.axis(axis);
        for entry in entries.iter().filter(|entry| !shape.recognises(entry) || entry.flaw.is_some()) {
            let checked =
                if number::is_date(&entry.text) { Err(number::date_error(&entry.text)) } else { entry.check() };
            checked.map_err(|error| self.at(entry, error))?;
        }
        let has_odds = shape.keys.choice().is_some_and(|known| known.labels().iter().any(|it| ratio(it).is_some()));
        if let Some(entry) = entries.iter().find(|entry| has_odds && number::is_share_of_a_day(&entry.text)) {
            return Err(self.at(entry, number::date_error(&entry.text)));
        }
        let choice = match &shape.keys {
            Keys::Bands(cover) => return self.settle_bands(axis, entries, *cover),
            Keys::Labels(choice) => choice.clone(),
            Keys::Defining(known) => known.as_found(entries.iter().map(|entry| entry.text.as_str())),
        };
        let place = |entry: &&Entry| {
            choice.find(&entry.text).ok_or_else(|| self.at(entry, stranger(&choice, &entry.text, word)))
        };
        let places: Vec<usize> = entries.iter().map(place).collect::<Result<_>>()?;
        let labels = choice.labels().to_vec();
        let written = as_written(&labels, entries, &places);
        Ok((Axis { name: shape.name.clone(), labels, written, bands: None }, places))
    }

    fn settle_bands(
        &self,
        axis: usize,
        entries: &[&Entry],
        cover: Option<crate::dice::Bounds>,
    ) -> Result<(Axis, Vec<usize>)> {
        let parse = |entry: &&Entry| {
            let error = || Diagnostic::new(format!("`{}` is not a number or a band", entry.text));
            let examples = "write it like `7`, `1-4`, `20+` or `3 or less`";
            band::parse(&entry.text).ok_or_else(|| self.at(entry, error().hint(examples)))
        };
        let mut printed: Vec<_> = entries.iter().map(parse).collect::<Result<_>>()?;
        band::settle_hundreds(&entries.iter().map(|entry| entry.text.as_str()).collect::<Vec<_>>(), &mut printed);
        let mut bands = printed.clone();
        bands.sort_by_key(|band| (band.low, band.high));
        bands.dedup();
        band::check(&bands, cover).map_err(|(at, error)| {
            match entries.iter().find(|entry| number::is_day_number(&entry.text)) {
                Some(entry) => self.at(entry, number::date_error(&entry.text)),
                None => self.at(entries[printed.iter().position(|band| *band == bands[at]).unwrap_or(0)], error),
            }
        })?;
        let places: Vec<usize> =
            printed.iter().map(|band| bands.partition_point(|other| other.low < band.low)).collect();
        let labels: Vec<String> = bands.iter().copied().map(band::label).collect();
        let written = as_written(&labels, entries, &places);
        Ok((Axis { name: self.axis(axis).name.clone(), labels, written, bands: Some(bands) }, places))
    }
}

/// Each label as the sheet first spells it. `places` has the label of each entry.
fn as_written(labels: &[String], entries: &[&Entry], places: &[usize]) -> Vec<String> {
    let mut written = labels.to_vec();
    for (entry, place) in entries.iter().zip(places).rev() {
        written[*place] = entry.text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    written
}

fn stranger(choice: &Choice, label: &str, word: &str) -> Diagnostic {
    if choice.find_even_retired(label).is_some() {
        let error = Diagnostic::new(format!("{} lack `{label}`, which this table has", choice.origin()));
        return error.hint(format!("add it there, or remove this {word}"));
    }
    choice.refuse(choice.name(), label).note("a new label goes there too, and in every table that has these labels")
}
