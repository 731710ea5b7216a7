//! A table in its printed layout, with each cell shaded by its value.

use std::ops::Range;

use plotters::prelude::DrawingBackend;
use unicode_width::UnicodeWidthStr;

use super::pen::{Pen, Spot, TextStyle};
use super::{Colour, Panel, Plot};
use crate::report::TextTable;
use crate::source::names;
use crate::table::{Frame, Remarks};

const HEAD_ROW: f64 = 22.0;
const WIDEST_LABEL: f64 = 170.0;
const DETAIL: TextStyle = TextStyle {
    size: 10.0,
    ..TextStyle::PLAIN
};
/// A larger table is cut off here. Its CSV has the rest.
const MOST_ROWS: usize = 60;
const MOST_COLUMNS: usize = 120;
const COLUMNS_IN_A_PART: usize = 16;
/// Remarks are cut short so that they leave room for the cells. The JSON has them whole.
const MOST_REMARKS: usize = 2;
const LONGEST_REMARK: usize = 24;

pub struct Heat {
    pub left_names: Vec<String>,
    pub top_names: Vec<String>,
    /// For each row its labels, and for each header row the label of each column.
    pub left: Vec<Vec<String>>,
    pub top: Vec<Vec<String>>,
    pub cells: Vec<Vec<Patch>>,
}

#[derive(Clone, serde::Serialize)]
pub struct Patch {
    pub text: String,
    /// A smaller line under the text.
    pub detail: String,
    pub tip: String,
    pub fill: Colour,
    pub ink: Colour,
    pub is_marked: bool,
}

impl Patch {
    pub fn new(text: String, detail: String, tip: String, fill: Colour) -> Self {
        Self {
            text,
            detail,
            tip,
            fill,
            ink: fill.ink(),
            is_marked: false,
        }
    }
}

impl Heat {
    /// One map, or several if the table is wide. `patch` is asked about each cell by its number.
    pub fn panels(frame: &Frame, patch: impl Fn(usize) -> Patch) -> Vec<Panel> {
        let names = |axes: &[usize]| {
            axes.iter()
                .map(|axis| frame.axes[*axis].name.clone())
                .collect()
        };
        let label = |(axis, key): (&usize, &usize)| frame.axes[*axis].written[*key].clone();
        let (rows, columns) = (
            0..frame.rows.len().min(MOST_ROWS),
            0..frame.columns.len().min(MOST_COLUMNS),
        );
        let top = frame.top.iter().enumerate().map(|(at, axis)| {
            columns
                .clone()
                .map(|column| label((axis, &frame.columns[column][at])))
                .collect()
        });
        let mut whole = Self {
            left_names: names(&frame.left),
            top_names: names(&frame.top),
            left: rows
                .clone()
                .map(|row| frame.left.iter().zip(&frame.rows[row]).map(label).collect())
                .collect(),
            top: top.collect(),
            cells: rows
                .map(|row| {
                    columns
                        .clone()
                        .map(|column| patch(frame.cell_at(row, column)))
                        .collect()
                })
                .collect(),
        };
        for remarks in frame.remarks.iter().take(MOST_REMARKS) {
            whole.add_remarks(frame, remarks);
        }
        whole
            .parts(COLUMNS_IN_A_PART)
            .into_iter()
            .map(|part| Plot::Heat(part).into())
            .collect()
    }

    /// Puts remarks beside the labels of their rows, or under those of their columns.
    fn add_remarks(&mut self, frame: &Frame, remarks: &Remarks) {
        let short = |text: &String| names::shortened(text, LONGEST_REMARK);
        let text = |line: &Vec<usize>| remarks.texts.get(line).map(short).unwrap_or_default();
        if remarks.axes == frame.left {
            self.left_names.push(short(&remarks.heading));
            for (labels, row) in self.left.iter_mut().zip(&frame.rows) {
                labels.push(text(row));
            }
        } else {
            self.top_names.push(short(&remarks.heading));
            self.top.push(
                frame
                    .columns
                    .iter()
                    .take(self.columns())
                    .map(text)
                    .collect(),
            );
        }
    }

    /// What to say under a title if the frame is too large to draw in full.
    pub fn caveat(frame: &Frame) -> &'static str {
        if frame.rows.len() > MOST_ROWS || frame.columns.len() > MOST_COLUMNS {
            " Only the first rows and columns are drawn: the CSV has all."
        } else {
            ""
        }
    }

    fn columns(&self) -> usize {
        self.cells.first().map_or(0, Vec::len)
    }

    /// Maps of at most so many columns, cut between the labels of the top header row where that can be done.
    fn parts(&self, most: usize) -> Vec<Self> {
        let group = if self.top.len() > 1 {
            self.spans(0).first().map_or(1, |span| span.1)
        } else {
            1
        };
        let group = if group <= most { group } else { 1 };
        let groups = self.columns().div_ceil(group);
        let length = groups
            .div_ceil(groups.div_ceil((most / group).max(1)).max(1))
            .max(1)
            * group;
        (0..self.columns())
            .step_by(length)
            .map(|first| self.part(first..self.columns().min(first + length)))
            .collect()
    }

    fn part(&self, columns: Range<usize>) -> Self {
        Self {
            left_names: self.left_names.clone(),
            top_names: self.top_names.clone(),
            left: self.left.clone(),
            top: self
                .top
                .iter()
                .map(|row| row[columns.clone()].to_vec())
                .collect(),
            cells: self
                .cells
                .iter()
                .map(|row| row[columns.clone()].to_vec())
                .collect(),
        }
    }

    /// The labels of a header row, each with how many columns it stands over.
    pub fn spans(&self, row: usize) -> Vec<(&str, usize)> {
        let columns: Vec<usize> = (0..self.columns()).collect();
        let is_same = |a: &usize, b: &usize| {
            self.top[..=row]
                .iter()
                .all(|labels| labels[*a] == labels[*b])
        };
        columns
            .chunk_by(is_same)
            .map(|span| (self.top[row][span[0]].as_str(), span.len()))
            .collect()
    }

    /// As text, in parts that are at most so many letters wide.
    pub fn grids(&self, letters: usize) -> Vec<TextTable> {
        let widest = |texts: &mut dyn Iterator<Item = &String>| {
            texts.map(|text| text.width()).max().unwrap_or(0) + 2
        };
        let of_labels = |at: usize| {
            widest(
                &mut self
                    .left
                    .iter()
                    .chain([&self.left_names])
                    .map(|row| &row[at]),
            )
        };
        let labels: usize = (0..self.left_names.len()).map(of_labels).sum();
        let column = widest(
            &mut self
                .cells
                .iter()
                .flatten()
                .map(|patch| &patch.text)
                .chain(self.top.iter().flatten()),
        );
        self.parts((letters.saturating_sub(labels) / column).max(1))
            .iter()
            .map(Self::grid)
            .collect()
    }

    fn grid(&self) -> TextTable {
        let blanks = |count: usize| std::iter::repeat_n(String::new(), count);
        let head = (0..self.top.len()).map(|row| {
            let labels = self
                .spans(row)
                .into_iter()
                .flat_map(|(label, count)| [label.to_owned()].into_iter().chain(blanks(count - 1)));
            let is_last = row + 1 == self.top.len();
            let corner = if is_last {
                self.left_names.clone()
            } else {
                blanks(self.left_names.len()).collect()
            };
            corner.into_iter().chain(labels).collect()
        });
        let text = |patch: &Patch| {
            if patch.is_marked {
                format!("[{}]", patch.text)
            } else {
                patch.text.clone()
            }
        };
        let rows = self.left.iter().zip(&self.cells).map(|(labels, cells)| {
            labels
                .iter()
                .cloned()
                .chain(cells.iter().map(text))
                .collect()
        });
        TextTable {
            head: head.collect(),
            rows: rows.collect(),
            words: (0..self.left_names.len()).collect(),
        }
    }

    /// The width of a label at the left, and the size of a cell.
    fn measures(&self) -> (f64, Spot) {
        let widest = |texts: &mut dyn Iterator<Item = &String>, style: TextStyle| {
            texts
                .map(|text| style.width(text))
                .fold(0.0, f64::max)
                .min(WIDEST_LABEL)
        };
        let patches = || self.cells.iter().flatten();
        let label = widest(
            &mut self.left.iter().flatten().chain(&self.left_names),
            TextStyle::PLAIN,
        );
        let text = widest(
            &mut patches()
                .map(|patch| &patch.text)
                .chain(self.top.last().into_iter().flatten()),
            TextStyle::PLAIN,
        );
        let detail = widest(&mut patches().map(|patch| &patch.detail), DETAIL);
        (
            label + 12.0,
            (
                text.max(detail).max(36.0) + 14.0,
                if detail > 0.0 { 38.0 } else { 27.0 },
            ),
        )
    }

    pub fn size(&self) -> Spot {
        let (label, (width, height)) = self.measures();
        (
            label * self.left_names.len().max(1) as f64 + width * self.columns() as f64,
            HEAD_ROW * (self.top.len() + 1) as f64 + height * self.cells.len() as f64,
        )
    }

    pub fn draw<B: DrawingBackend>(&self, pen: &mut Pen<B>) {
        let (label, (width, height)) = self.measures();
        let (left, top) = (
            label * self.left_names.len().max(1) as f64,
            HEAD_ROW * (self.top.len() + 1) as f64,
        );
        let write = |pen: &mut Pen<B>, spot: Spot, text: &str, style: TextStyle, room: f64| {
            pen.text(spot, &style.fit(text, room), style)
        };
        let across = width * self.columns() as f64;
        write(
            pen,
            (left + across / 2.0, HEAD_ROW / 2.0),
            &self.top_names.join(", then "),
            TextStyle::QUIET.at(0.5),
            across + label,
        );
        for row in 0..self.top.len() {
            let (mut x, y) = (left, HEAD_ROW * (row as f64 + 1.5));
            for (text, count) in self.spans(row) {
                let span = width * count as f64;
                write(
                    pen,
                    (x + span / 2.0, y),
                    text,
                    TextStyle::PLAIN.at(0.5),
                    span,
                );
                if row + 1 < self.top.len() {
                    pen.line(
                        &[(x + 4.0, y + 10.0), (x + span - 4.0, y + 10.0)],
                        1.0,
                        Colour::GREY,
                    );
                }
                x += span;
            }
        }
        let rows = self
            .left
            .iter()
            .enumerate()
            .map(|(row, labels)| (top + height * (row as f64 + 0.5), labels, TextStyle::PLAIN));
        for (y, labels, style) in
            rows.chain([(top - HEAD_ROW / 2.0, &self.left_names, TextStyle::QUIET)])
        {
            (1..).zip(labels).for_each(|(at, text)| {
                write(
                    pen,
                    (label * f64::from(at) - 8.0, y),
                    text,
                    style.at(1.0),
                    WIDEST_LABEL,
                )
            });
        }
        for (row, column, patch) in (0..).zip(&self.cells).flat_map(|(row, cells)| {
            (0..)
                .zip(cells)
                .map(move |(column, patch)| (row, column, patch))
        }) {
            let (x, y) = (
                left + width * f64::from(column),
                top + height * f64::from(row),
            );
            for (inset, colour) in [
                (
                    0.5,
                    if patch.is_marked {
                        Colour::INK
                    } else {
                        patch.fill
                    },
                ),
                (3.5, patch.fill),
            ] {
                pen.rectangle(
                    (x + inset, y + inset),
                    (x + width - inset - 0.5, y + height - inset - 0.5),
                    colour,
                );
            }
            let (middle, lift) = (
                x + width / 2.0,
                if patch.detail.is_empty() { 0.0 } else { 6.5 },
            );
            write(
                pen,
                (middle, y + height / 2.0 - lift),
                &patch.text,
                TextStyle {
                    colour: patch.ink,
                    ..TextStyle::PLAIN.at(0.5)
                },
                width,
            );
            write(
                pen,
                (middle, y + height / 2.0 + 8.0),
                &patch.detail,
                TextStyle {
                    colour: patch.ink,
                    ..DETAIL.at(0.5)
                },
                width,
            );
        }
    }
}
