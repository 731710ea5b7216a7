//! Text beside the cells that no rule reads, such as a hit location.

use rustc_hash::FxHashMap;

use super::Frame;
use crate::source::names;

/// The most letters of one remark that stand in a line of a trace.
const LONGEST_IN_A_LINE: usize = 60;

/// One column of text, or one row of it.
#[derive(Clone, Debug)]
pub struct Remarks {
    pub heading: String,
    /// The axes whose labels it stands beside.
    pub axes: Vec<usize>,
    /// By the label on each of `axes`. A blank is left out.
    pub texts: FxHashMap<Vec<usize>, String>,
}

impl Frame {
    /// The heading and the text of each remark that stands in line with a cell.
    pub fn remarks_on(&self, cell: usize) -> Vec<(&str, &str)> {
        let keys = self.keys(cell);
        let in_line = self.remarks.iter().filter_map(|remarks| {
            let line: Vec<usize> = remarks.axes.iter().map(|axis| keys[*axis]).collect();
            Some((remarks.heading.as_str(), remarks.texts.get(&line)?.as_str()))
        });
        in_line.collect()
    }

    /// What to add to a line that names a cell: ` (Location: Arm)`, or nothing.
    pub fn aside(&self, cell: usize) -> String {
        let short = |text: &str| names::shortened(text, LONGEST_IN_A_LINE);
        let remarks = self.remarks_on(cell);
        if remarks.is_empty() {
            return String::new();
        }
        let parts: Vec<String> = remarks
            .into_iter()
            .map(|(heading, text)| format!("{}: {}", short(heading), short(text)))
            .collect();
        format!(" ({})", parts.join("; "))
    }
}
