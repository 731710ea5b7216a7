//! A table in its printed layout, with each cell shaded by its value.

mod draw;
mod text;

use super::{Colour, Panel, Plot};
use crate::source::names;
use crate::table::{Frame, Remarks};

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

/// A label of a header row, over so many columns.
#[derive(serde::Serialize)]
pub struct HeaderSpan<'a> {
    pub label: &'a str,
    pub columns: usize,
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
        let mut whole = Self::of_frame(frame, patch);
        for remarks in frame.remarks.iter().take(MOST_REMARKS) {
            whole.add_remarks(frame, remarks);
        }
        let parts = whole.parts(COLUMNS_IN_A_PART).into_iter();
        parts.map(|part| Plot::Heat(part).into()).collect()
    }

    fn of_frame(frame: &Frame, patch: impl Fn(usize) -> Patch) -> Self {
        let rows = &frame.rows[..frame.rows.len().min(MOST_ROWS)];
        let columns = &frame.columns[..frame.columns.len().min(MOST_COLUMNS)];
        let name = |axis: &usize| frame.axes[*axis].name.clone();
        let label = |axis: usize, key: usize| frame.axes[axis].written[key].clone();
        let row_labels = |keys: &Vec<usize>| {
            let pairs = frame.left.iter().zip(keys);
            pairs.map(|(axis, key)| label(*axis, *key)).collect()
        };
        let header_row = |depth: usize| {
            let axis = frame.top[depth];
            columns
                .iter()
                .map(|keys| label(axis, keys[depth]))
                .collect()
        };
        let patches = |row: usize| {
            let cells = (0..columns.len()).map(|column| frame.cell_at(row, column));
            cells.map(&patch).collect()
        };
        Self {
            left_names: frame.left.iter().map(name).collect(),
            top_names: frame.top.iter().map(name).collect(),
            left: rows.iter().map(row_labels).collect(),
            top: (0..frame.top.len()).map(header_row).collect(),
            cells: (0..rows.len()).map(patches).collect(),
        }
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
            let columns = frame.columns.iter().take(self.columns());
            self.top.push(columns.map(text).collect());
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
        let group = match self.top.len() {
            0 | 1 => 1,
            _ => self.spans(0).first().map_or(1, |span| span.columns),
        };
        let group = if group <= most { group } else { 1 };
        let groups = self.columns().div_ceil(group);
        let parts = groups.div_ceil((most / group).max(1)).max(1);
        let length = groups.div_ceil(parts).max(1) * group;
        (0..self.columns())
            .step_by(length)
            .map(|first| self.part(first..self.columns().min(first + length)))
            .collect()
    }

    /// Without the labels of the top header row under which no cell is marked. A lone header row is kept whole.
    pub fn marked_part(&self) -> Option<Self> {
        let all: Vec<usize> = (0..self.columns()).collect();
        let is_same =
            |a: &usize, b: &usize| self.top.len() < 2 || self.top[0][*a] == self.top[0][*b];
        let has_mark = |column: &usize| self.cells.iter().any(|row| row[*column].is_marked);
        let groups = all
            .chunk_by(is_same)
            .filter(|group| group.iter().any(has_mark));
        let columns: Vec<usize> = groups.flatten().copied().collect();
        (!columns.is_empty()).then(|| self.part(columns.into_iter()))
    }

    fn part(&self, columns: impl Iterator<Item = usize> + Clone) -> Self {
        Self {
            left_names: self.left_names.clone(),
            top_names: self.top_names.clone(),
            left: self.left.clone(),
            top: self
                .top
                .iter()
                .map(|row| columns.clone().map(|at| row[at].clone()).collect())
                .collect(),
            cells: self
                .cells
                .iter()
                .map(|row| columns.clone().map(|at| row[at].clone()).collect())
                .collect(),
        }
    }

    pub fn spans(&self, row: usize) -> Vec<HeaderSpan<'_>> {
        let columns: Vec<usize> = (0..self.columns()).collect();
        let is_same = |a: &usize, b: &usize| {
            self.top[..=row]
                .iter()
                .all(|labels| labels[*a] == labels[*b])
        };
        columns
            .chunk_by(is_same)
            .map(|span| HeaderSpan {
                label: &self.top[row][span[0]],
                columns: span.len(),
            })
            .collect()
    }
}
