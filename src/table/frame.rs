//! The labels of a table, and how they are printed.

use super::Remarks;
use crate::dice::Bounds;

#[derive(Clone, Debug)]
pub struct Frame {
    pub axes: Vec<Axis>,
    /// The axes that are printed down the left, and those across the top.
    pub left: Vec<usize>,
    pub top: Vec<usize>,
    /// For each printed row, its label on each axis of `left`. The same for columns and `top`.
    pub rows: Vec<Vec<usize>>,
    pub columns: Vec<Vec<usize>>,
    pub remarks: Vec<Remarks>,
}

#[derive(Clone, Debug, Default)]
pub struct Axis {
    pub name: String,
    /// As JSON, CSV and paths spell them.
    pub labels: Vec<String>,
    /// As the designer wrote them, which is how people see them.
    pub written: Vec<String>,
    /// What each label stands for, when they are numbers. They rise without overlap. Only single numbers have gaps.
    pub bands: Option<Vec<Bounds>>,
}

impl Frame {
    /// The first axis down the left, and the others across the top.
    pub fn standard(axes: Vec<Axis>) -> Self {
        let rows = (0..axes[0].labels.len()).map(|label| vec![label]).collect();
        let columns = axes[1..]
            .iter()
            .fold(vec![vec![]], |columns: Vec<Vec<usize>>, axis| {
                let extended = |column: Vec<usize>| {
                    (0..axis.labels.len()).map(move |label| [&column[..], &[label]].concat())
                };
                columns.into_iter().flat_map(extended).collect()
            });
        Self {
            left: vec![0],
            top: (1..axes.len()).collect(),
            rows,
            columns,
            axes,
            remarks: Vec::new(),
        }
    }

    /// The standard frame of the labels that have a wanted cell, and which cell of this one each of its cells is.
    /// With no wanted cell, all are kept.
    pub fn cut_to(&self, is_wanted: impl Fn(usize) -> bool) -> (Self, Vec<usize>) {
        let mut is_kept: Vec<Vec<bool>> = self
            .axes
            .iter()
            .map(|axis| vec![false; axis.labels.len()])
            .collect();
        let has_any = (0..self.size()).any(&is_wanted);
        for cell in (0..self.size()).filter(|cell| is_wanted(*cell) || !has_any) {
            for (axis, key) in self.keys(cell).into_iter().enumerate() {
                is_kept[axis][key] = true;
            }
        }
        let axes = self
            .axes
            .iter()
            .zip(&is_kept)
            .map(|(axis, is_kept)| axis.only(is_kept))
            .collect();
        let stays = |cell: &usize| {
            self.keys(*cell)
                .into_iter()
                .zip(&is_kept)
                .all(|(key, is_kept)| is_kept[key])
        };
        (
            Self::standard(axes),
            (0..self.size()).filter(stays).collect(),
        )
    }

    pub fn size(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    /// `row` or `column`, as the labels of an axis are printed.
    pub fn line_word(&self, axis: usize) -> &'static str {
        if self.left.contains(&axis) {
            "row"
        } else {
            "column"
        }
    }

    /// The labels of an axis, in the order in which they are printed.
    pub fn printed_order(&self, axis: usize) -> Vec<usize> {
        let (axes, lines) = if self.left.contains(&axis) {
            (&self.left, &self.rows)
        } else {
            (&self.top, &self.columns)
        };
        let place = axes.iter().position(|other| *other == axis).unwrap_or(0);
        let labels: indexmap::IndexSet<usize> = lines.iter().map(|line| line[place]).collect();
        labels.into_iter().collect()
    }

    /// The cell with this label on each axis.
    pub fn cell(&self, keys: &[usize]) -> usize {
        self.axes
            .iter()
            .zip(keys)
            .fold(0, |cell, (axis, key)| cell * axis.labels.len() + key)
    }

    /// The reverse of [`Frame::cell`].
    pub fn keys(&self, mut cell: usize) -> Vec<usize> {
        let mut keys = vec![0; self.axes.len()];
        for (key, axis) in keys.iter_mut().zip(&self.axes).rev() {
            *key = cell % axis.labels.len();
            cell /= axis.labels.len();
        }
        keys
    }

    pub fn labels(&self, cell: usize) -> Vec<&str> {
        self.axes
            .iter()
            .zip(self.keys(cell))
            .map(|(axis, key)| axis.labels[key].as_str())
            .collect()
    }

    /// The cell as `--set` names it: `regular_hit[prone,good,still]`.
    pub fn cell_name(&self, table: &str, cell: usize) -> String {
        format!("{table}[{}]", self.labels(cell).join(","))
    }

    pub fn written_labels(&self, cell: usize) -> Vec<&str> {
        self.axes
            .iter()
            .zip(self.keys(cell))
            .map(|(axis, key)| axis.written[key].as_str())
            .collect()
    }

    /// The cell as people see it named: `regular_hit[Zig-zag sprint,Elite,Braced]`. `--set` takes this too.
    pub fn cell_title(&self, table: &str, cell: usize) -> String {
        format!("{table}[{}]", self.written_labels(cell).join(","))
    }

    /// The cell that is printed at a row and a column.
    pub fn cell_at(&self, row: usize, column: usize) -> usize {
        let mut keys = vec![0; self.axes.len()];
        for (axis, key) in self
            .left
            .iter()
            .zip(&self.rows[row])
            .chain(self.top.iter().zip(&self.columns[column]))
        {
            keys[*axis] = *key;
        }
        self.cell(&keys)
    }
}

impl Axis {
    fn only(&self, is_kept: &[bool]) -> Self {
        fn kept<T: Clone>(all: &[T], is_kept: &[bool]) -> Vec<T> {
            all.iter()
                .zip(is_kept)
                .filter(|(_, is_kept)| **is_kept)
                .map(|(item, _)| item.clone())
                .collect()
        }
        Self {
            name: self.name.clone(),
            labels: kept(&self.labels, is_kept),
            written: kept(&self.written, is_kept),
            bands: self.bands.as_deref().map(|bands| kept(bands, is_kept)),
        }
    }
}
