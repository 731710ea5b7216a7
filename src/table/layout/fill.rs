//! Reading the cells of a table whose place is known.

use super::labels::Lines;
use super::locate::Placement;
use super::suffix::{self, Dropped};
use super::{Arrangement, Attempt, Found, Stage};
use crate::source::{Diagnostic, ErrorKind, Mistakes, Result, limits};
use crate::table::sheet::SheetCell;
use crate::table::{Axis, Frame, TableCell};

/// The cells of a table in the order of the sheet, as far as they can be read.
#[derive(Default)]
struct Contents<'a> {
    cells: Vec<TableCell>,
    dropped: Vec<Dropped<'a>>,
    errors: Vec<Diagnostic>,
}

/// Where a cell stands, with its label on each axis. A row may lack its label.
struct CellPosition<'a> {
    row: u32,
    column: u32,
    labels: Vec<Option<&'a SheetCell>>,
}

impl<'a> Arrangement<'a> {
    pub(super) fn fill(&self, place: &Placement<'a>) -> Attempt<Found> {
        let too_many = limits::CELLS.check(place.body.len() * place.columns.len());
        too_many.map_err(|error| {
            Stage::Content.failure(error.note(format!("`{}` has more than that", self.sheet.name)))
        })?;
        let row_labels = self.row_labels(place);
        let frame = self.frame(place, &row_labels);
        if let Err(error) = &frame
            && self.most_mistakes == 1
        {
            return Err(Stage::Content.failure(error.clone()));
        }
        let Contents {
            cells,
            dropped,
            errors,
        } = self.contents(place, &row_labels);
        let stage = if frame.is_ok() && self.is_mostly_cells(place) {
            Stage::Cells
        } else {
            Stage::Content
        };
        let mut mistakes = Mistakes::default();
        let frame = mistakes.keep(frame);
        for error in errors.into_iter().chain(self.mixed_units(&dropped)) {
            mistakes.add(error);
        }
        let kind = if stage == Stage::Cells {
            ErrorKind::Cell
        } else {
            ErrorKind::Other
        };
        mistakes
            .finish()
            .map_err(|error| stage.failure(error.of_kind(kind)))?;
        let mut frame = frame.ok_or_else(|| stage.failure(self.not_found()))?;

        let mut ordered = vec![None; frame.size()];
        for (at, cell) in cells.into_iter().enumerate() {
            ordered[frame.cell_at(at / place.columns.len(), at % place.columns.len())] = Some(cell);
        }
        frame.remarks = self.remarks(place, &frame);
        if self.sheet.is_transposed() {
            std::mem::swap(&mut frame.left, &mut frame.top);
            std::mem::swap(&mut frame.rows, &mut frame.columns);
        }
        let warnings = [
            self.unread_column(place),
            self.column_of_near_cells(place),
            self.total(place),
            self.note_on_suffixes(&dropped),
        ];
        Ok(Found {
            frame,
            cells: ordered.into_iter().flatten().collect(),
            warnings: warnings.into_iter().flatten().collect(),
        })
    }

    fn frame(
        &self,
        place: &Placement<'a>,
        row_labels: &[Vec<Option<&'a SheetCell>>],
    ) -> Result<Frame> {
        let [down, across] = if self.sheet.is_transposed() {
            ["column", "row"]
        } else {
            ["row", "column"]
        };
        let may_have_gaps = self.is_lenient() && self.starts_at_its_top(place);
        let mut axes = vec![Axis::default(); self.shape.axes.len()];
        let mut mistakes = Mistakes::default();

        let labels = place.columns.values().cloned().collect();
        let columns = mistakes.keep(self.keys(
            &Lines {
                word: across,
                axes: &self.top,
                labels,
                may_have_gaps,
            },
            &mut axes,
        ));
        let whole = place
            .body
            .iter()
            .zip(row_labels)
            .map(|(row, labels)| self.whole_labels(*row, labels, place));
        let rows = self.gathered(whole).and_then(|labels| {
            self.keys(
                &Lines {
                    word: down,
                    axes: &self.left,
                    labels,
                    may_have_gaps,
                },
                &mut axes,
            )
        });
        let rows = mistakes.keep(rows);
        mistakes.finish()?;
        Ok(Frame {
            axes,
            left: self.left.clone(),
            top: self.top.clone(),
            rows: rows.unwrap_or_default(),
            columns: columns.unwrap_or_default(),
            remarks: Vec::new(),
        })
    }

    /// An outer label that is merged down several rows stands in the first of them.
    fn row_labels(&self, place: &Placement) -> Vec<Vec<Option<&'a SheetCell>>> {
        let mut rows: Vec<Vec<Option<&SheetCell>>> = Vec::new();
        for &row in &place.body {
            let label = |(at, &column): (usize, &u32)| {
                let above = rows
                    .last()
                    .filter(|_| at + 1 < self.left.len())
                    .and_then(|labels| labels[at]);
                self.sheet.shown_at(row, column).or(above)
            };
            let labels = place.key_columns.iter().enumerate().map(label).collect();
            rows.push(labels);
        }
        rows
    }

    fn whole_labels(
        &self,
        row: u32,
        labels: &[Option<&'a SheetCell>],
        place: &Placement,
    ) -> Result<Vec<&'a SheetCell>> {
        let missing = |at: usize| {
            let span = self
                .sheet
                .span(self.sheet.address(row, place.key_columns[at]));
            let fix = format!("write its `{}` here", self.axis(self.left[at]).name);
            Diagnostic::new("this row has no label").at(&span).hint(fix)
        };
        labels
            .iter()
            .enumerate()
            .map(|(at, label)| label.ok_or_else(|| missing(at)))
            .collect()
    }

    fn contents(
        &self,
        place: &Placement<'a>,
        row_labels: &[Vec<Option<&'a SheetCell>>],
    ) -> Contents<'a> {
        let mut contents = Contents::default();
        let mut spot = CellPosition {
            row: 0,
            column: 0,
            labels: vec![None; self.shape.axes.len()],
        };
        for (&row, beside) in place.body.iter().zip(row_labels) {
            spot.row = row;
            for (axis, label) in self.left.iter().zip(beside) {
                spot.labels[*axis] = *label;
            }
            for (&column, above) in &place.columns {
                spot.column = column;
                for (axis, label) in self.top.iter().zip(above) {
                    spot.labels[*axis] = Some(label);
                }
                if let Err(error) = self.read_cell(&spot, &mut contents) {
                    contents.errors.push(error);
                }
                if contents.errors.len() >= self.most_mistakes {
                    return contents;
                }
            }
        }
        contents
    }

    fn read_cell(&self, spot: &CellPosition, contents: &mut Contents<'a>) -> Result<()> {
        // The kind of a cell under an unknown label is unknown, and the label has its own error.
        let Some(kind) = self.kind_at(spot) else {
            return Ok(());
        };
        let title = || {
            let labels: Vec<&str> = spot
                .labels
                .iter()
                .map(|label| label.map_or("?", |it| &it.text))
                .collect();
            format!("{}[{}]", self.shape.name, labels.join(","))
        };
        let address = self.sheet.address(spot.row, spot.column);
        let Some(entry) = self.sheet.shown_at(spot.row, spot.column) else {
            let value = self.shape.blank(kind).ok_or_else(|| {
                Diagnostic::new(format!("the cell `{}` is empty", title()))
                    .at(&self.sheet.span(address))
                    .hint("fill it in, or look for a cell missing from this row")
                    .note("to leave cells blank, give their kind a default in the rules, as in `number = 0`")
            })?;
            contents.cells.push(TableCell { value, address });
            return Ok(());
        };
        let placed =
            |error: Diagnostic| self.at(entry, error.note(format!("this is `{}`", title())));
        entry.check().map_err(placed)?;
        let value = match self.shape.read(kind, &entry.text) {
            Ok(value) => value,
            Err(error) => {
                let parts = suffix::split(&self.shape.kinds[kind], &entry.text)
                    .filter(|_| self.is_lenient());
                let (value, suffix) = parts.ok_or_else(|| placed(error))?;
                contents.dropped.push(Dropped {
                    entry,
                    suffix,
                    kind,
                });
                value
            }
        };
        contents.cells.push(TableCell { value, address });
        Ok(())
    }

    /// Which of the table's kinds a cell has.
    fn kind_at(&self, spot: &CellPosition) -> Option<usize> {
        if self.shape.kinds.len() == 1 {
            return Some(0);
        }
        self.shape.kind_under((*spot.labels.last()?)?)
    }

    /// Whether three in four of the first cells can be read.
    fn is_mostly_cells(&self, place: &Placement) -> bool {
        const SAMPLE: usize = 200;
        let spots = place
            .body
            .iter()
            .flat_map(|row| place.columns.keys().map(move |column| (*row, *column)));
        let is_cell = |(row, column)| {
            let entry = self.sheet.shown_at(row, column);
            self.may_be_blank(column, place) || entry.is_some_and(|it| self.reads_as_cell(it))
        };
        let sample: Vec<bool> = spots.take(SAMPLE).map(is_cell).collect();
        4 * sample.iter().filter(|is_cell| **is_cell).count() >= 3 * sample.len()
    }

    /// Every value, or else as many of the mistakes as are wanted.
    pub(super) fn gathered<T>(
        &self,
        results: impl IntoIterator<Item = Result<T>>,
    ) -> Result<Vec<T>> {
        let mut mistakes = Mistakes::default();
        let mut values = Vec::new();
        for (tried, result) in (1..).zip(results) {
            values.extend(mistakes.keep(result));
            if tried - values.len() >= self.most_mistakes {
                break;
            }
        }
        mistakes.finish()?;
        Ok(values)
    }

    /// Fails with as many of these errors as are wanted, if there are any.
    pub(super) fn refuse_all(&self, errors: impl IntoIterator<Item = Diagnostic>) -> Result<()> {
        self.gathered(errors.into_iter().map(Err::<(), _>))
            .map(drop)
    }
}
