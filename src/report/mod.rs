//! Results for people and for spreadsheets.
//!
//! `story/` tells each study as a [`Report`], which knows no format. Each other file here writes one format.

mod chart;
mod csv;
mod file_names;
mod folder;
mod html;
pub mod markdown;
mod number;
mod replace;
mod rows;
pub mod story;
pub mod terminal;
pub mod trace;
mod wrap;

use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use self::chart::Chart;
pub use self::chart::Colour;
pub use self::csv::CsvStyle;
use self::csv::CsvTable;
pub use self::folder::Folder;
pub use self::number::Reading;
pub use self::replace::{lock_writing, replace};
pub use self::rows::RowsFile;
use crate::outcome::{Inputs, pretty};
use crate::source::{Result, real_path};

#[derive(Default)]
pub struct Report {
    /// The stem of its files.
    stem: &'static str,
    title: String,
    /// What the designer asked, which the page opens with.
    question: Option<String>,
    /// What was found, in a sentence.
    finding: String,
    /// How it was worked out.
    method: String,
    blocks: Vec<(Shown, Block)>,
    sheets: Vec<CsvTable>,
    /// The answer, for a report that keeps it as a JSON file beside its page.
    saved_json: Option<Value>,
    /// The numbers that `--watch` follows from one run to the next.
    pub readings: Vec<(String, Reading)>,
    /// Each with the name of its scenario.
    pub inputs: Vec<(String, Inputs)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Everywhere,
    InTerminal,
    OnPage,
    /// Only on a page that is read away from its scenario.
    OnSavedPage,
}

enum Block {
    Heading(String),
    Text(String),
    /// What is to be typed into a shell, which is never broken into lines.
    Typed(String),
    List(Vec<String>),
    Links(Vec<Link>),
    Grid(TextTable),
    Chart(Chart),
}

/// To another page.
#[derive(serde::Serialize)]
struct Link {
    text: String,
    address: String,
    about: String,
}

#[derive(Default, serde::Serialize)]
struct TextTable {
    head: Vec<Vec<String>>,
    rows: Vec<Vec<String>>,
    /// The columns that hold words. The others hold numbers, and line up on the right.
    words: Vec<usize>,
}

impl TextTable {
    /// With one header row, and words in the first column.
    fn new<S: ToString>(
        head: impl IntoIterator<Item = S>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let header: Vec<String> = head.into_iter().map(|name| name.to_string()).collect();
        let mut table = Self {
            head: Vec::new(),
            rows: rows.into_iter().collect(),
            words: vec![0],
        };
        if !header.is_empty() {
            table.head.push(header);
        }
        table
    }

    fn with_words_in(self, columns: impl IntoIterator<Item = usize>) -> Self {
        Self {
            words: columns.into_iter().collect(),
            ..self
        }
    }
}

impl Report {
    pub fn finding(&self) -> &str {
        &self.finding
    }

    fn add(&mut self, block: Block) {
        self.blocks.push((Shown::Everywhere, block));
    }

    fn add_to(&mut self, shown: Shown, block: Block) {
        self.blocks.push((shown, block));
    }

    /// A heading and its list, unless that is empty. The terminal shows only the first few.
    fn add_list(&mut self, heading: &str, items: Vec<String>) {
        const FEW: usize = 12;
        const MANY: usize = 500;
        if items.is_empty() {
            return;
        }
        self.add(Block::Heading(heading.to_owned()));
        for (shown, most) in [(Shown::OnPage, MANY), (Shown::InTerminal, FEW)] {
            let rest = (items.len() > most).then(|| format!("and {} more", items.len() - most));
            self.add_to(
                shown,
                Block::List(items.iter().take(most).cloned().chain(rest).collect()),
            );
        }
    }

    /// Whether it would write a CSV file to this place.
    pub fn has_sheet_at(&self, folder: &Folder, place: &Path) -> bool {
        let path = |sheet: &CsvTable| folder.path().join(format!("{}.csv", sheet.name));
        let mut paths = self.sheets.iter().map(path);
        paths.any(|path| real_path(&path) == real_path(place))
    }

    fn charts(&self) -> Vec<&Chart> {
        let charts = self.blocks.iter().filter_map(|(shown, block)| match block {
            Block::Chart(chart) if *shown != Shown::InTerminal => Some(chart),
            _ => None,
        });
        charts.collect()
    }

    /// Its page, for a reader who has the scenario in view. It says that `command` would make it again.
    pub fn page_beside_scenario(&self, command: &str) -> Result<String> {
        html::page(self, command, &[Shown::InTerminal, Shown::OnSavedPage])
    }

    /// Writes every file, and removes the charts of an earlier run that are no longer drawn. `command` would make them again.
    pub fn write(&self, folder: &Folder, command: &str) -> Result<usize> {
        let page = || html::page(self, command, &[Shown::InTerminal]);
        let (pictures, page) = rayon::join(|| self.pictures(), page);
        let mut files = pictures?;
        files.push((format!("{}.html", self.stem), page?.into_bytes()));
        for sheet in &self.sheets {
            let bytes = sheet.bytes(folder.csv_style)?;
            files.push((format!("{}.csv", sheet.name), bytes));
        }
        if let Some(json) = &self.saved_json {
            files.push((format!("{}.json", self.stem), pretty(json).into_bytes()));
        }
        folder.write(&files)?;
        folder.remove_old_charts(self.stem, &files);
        Ok(files.len())
    }

    /// The name and the bytes of a PNG file for each chart.
    fn pictures(&self) -> Result<Vec<(String, Vec<u8>)>> {
        let picture = |(chart, name): (&Chart, String)| {
            let name = format!("{name}.png");
            let method = chart.own_method.as_ref().unwrap_or(&self.method);
            let png = chart.png(method, &folder::mark(self.stem, &name))?;
            Ok((name, png))
        };
        let charts = self.charts();
        let wanted: Vec<&str> = charts.iter().map(|chart| chart.file.as_str()).collect();
        let names = file_names::distinct(&wanted);
        charts.into_par_iter().zip(names).map(picture).collect()
    }
}
