//! Tables and views, with what each cell really means.

use super::lines::{AxisRoles, GridForm, LineFamily};
use super::shade_key;
use crate::report::chart::{Chart, Colour, Heat, Patch};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable};
use crate::source::names;
use crate::stats::Estimate;
use crate::study::tabulate::{RankExtremes, RankedCell, TableAnswer, Tabulated, Tabulation};

pub fn table(answer: &TableAnswer, form: GridForm) -> Report {
    let tables = answer.tabulated.tables();
    let mut report = Report {
        stem: "table",
        method: "Solved exactly.".to_owned(),
        sheets: vec![sheet(tables)],
        readings: tables.iter().flat_map(readings).collect(),
        inputs: vec![(answer.scenario.clone(), answer.inputs.clone())],
        ..Report::default()
    };
    match &answer.tabulated {
        Tabulated::One(table) => {
            report.title = heading(table);
            report.finding = finding(table);
            match family("table", table, form) {
                Some(family) => family.add_to(&mut report),
                None => report.add(Block::Chart(chart("table", table))),
            }
            if form == GridForm::Lines && !has_one_scale(table) {
                let note = "It has no lines, since its cells are not all numbers of one kind.";
                report.add(Block::Text(note.to_owned()));
            }
        }
        Tabulated::All { tables } => {
            report.title = format!("{}: tables and views", answer.scenario);
            report.finding =
                "These are the tables and views of the rules. Name one to see it alone.".to_owned();
            report.add(Block::Grid(contents(tables)));
            for table in tables {
                let file = format!("table_{}", table.name);
                let lines = family(&file, table, form).map(|family| family.chart());
                let chart = lines.unwrap_or_else(|| chart(&file, table));
                report.add_to(Shown::OnPage, Block::Chart(chart));
            }
        }
    }
    report
}

fn sheet(tables: &[Tabulation]) -> CsvTable {
    let places = || {
        tables
            .iter()
            .flat_map(|table| (0..table.cells.len()).map(move |cell| (table, cell)))
    };
    let labels = places().map(|(table, cell)| table.frame.labels(cell).join(", "));
    let cells = || tables.iter().flat_map(|table| &table.cells);
    CsvTable::new("table")
        .text("table", places().map(|(table, _)| &table.name))
        .text("cell", labels)
        .text("text", cells().map(|cell| &cell.text))
        .decimal("value", cells().map(|cell| cell.value))
}

fn readings(table: &Tabulation) -> impl Iterator<Item = (String, Reading)> {
    (0..table.cells.len()).filter_map(|cell| {
        let reading = reading(table, cell)?;
        Some((table.frame.cell_title(&table.name, cell), reading))
    })
}

fn reading(table: &Tabulation, cell: usize) -> Option<Reading> {
    let cell = &table.cells[cell];
    Some(Reading {
        estimate: Estimate::exactly(cell.value?),
        is_event: cell.is_chance && !table.is_difference,
    })
}

fn has_one_scale(table: &Tabulation) -> bool {
    table.kinds == 1 && table.cells.iter().any(|cell| cell.value.is_some())
}

/// `None` for a table that is drawn as a map.
fn family<'a>(file: &'a str, table: &'a Tabulation, form: GridForm) -> Option<LineFamily<'a>> {
    if form == GridForm::Map || !has_one_scale(table) {
        return None;
    }
    let (what, scale) = match (table.is_difference, table.cells[0].is_chance) {
        (true, true) => ("Difference, in percentage points", 100.0),
        (true, false) => ("Difference", 1.0),
        (false, true) => ("Chance", 1.0),
        (false, false) => ("Mean", 1.0),
    };
    let scaled = |reading: Reading| Reading {
        estimate: Estimate::exactly(reading.estimate.mean * scale),
        ..reading
    };
    let cells = 0..table.cells.len();
    Some(LineFamily {
        file,
        title: heading(table),
        what: what.to_owned(),
        frame: &table.frame,
        readings: cells.map(|cell| reading(table, cell).map(scaled)).collect(),
        roles: AxisRoles::chosen_for(&table.frame),
    })
}

fn contents(tables: &[Tabulation]) -> TextTable {
    let row = |table: &Tabulation| {
        let size = table.cells.len().to_string();
        vec![table.name.clone(), table.title.clone(), size]
    };
    TextTable {
        words: vec![0, 1],
        ..TextTable::new(["name", "shows", "cells"], tables.iter().map(row))
    }
}

/// A view without a title goes by its name.
fn heading(table: &Tabulation) -> String {
    if table.title.starts_with(&table.name) {
        table.title.clone()
    } else {
        format!("{}: {}", table.name, table.title)
    }
}

fn finding(table: &Tabulation) -> String {
    let Some(RankExtremes { lowest, highest }) = table.extremes() else {
        return format!("It has {}.", names::counted(table.cells.len(), "cell"));
    };
    let words = |end: RankedCell| {
        let labels = table.frame.written_labels(end.cell).join(", ");
        format!("{} at {labels}", table.shown(end.cell))
    };
    let unit = if table.is_difference && table.cells[0].is_chance {
        ", in percentage points,"
    } else {
        ""
    };
    format!(
        "It runs{unit} from {} to {}.",
        words(lowest),
        words(highest)
    )
}

fn chart(file: &str, table: &Tabulation) -> Chart {
    let levels = levels(table);
    let swatch = |end: RankedCell| (table.shown(end.cell), levels[end.cell]);
    let legend = match table.extremes() {
        Some(RankExtremes { lowest, highest }) => shade_key([swatch(lowest), swatch(highest)]),
        None => Vec::new(),
    };
    let note = match (table.is_difference, table.cells[0].is_chance) {
        (true, true) => "In percentage points. Blue is higher, and orange lower.",
        (true, false) => "Blue is higher, and orange lower.",
        (false, _) => "Darker is higher.",
    };
    let panels = Heat::panels(&table.frame, |cell| patch(table, cell, levels[cell]));
    Chart {
        note: format!("{note}{}", Heat::caveat(&table.frame)),
        legend,
        ..Chart::new(file, heading(table), panels)
    }
}

/// The colour of each cell.
pub fn shades(table: &Tabulation) -> Vec<Colour> {
    levels(table).into_iter().map(Colour::shade).collect()
}

/// How dark each cell is shaded among those of its kind: from 0 to 1, or from -1 for a difference.
fn levels(table: &Tabulation) -> Vec<f64> {
    let extremes: Vec<Option<RankExtremes>> = (0..table.kinds)
        .map(|kind| table.extremes_of_kind(kind))
        .collect();
    let level = |cell: usize| {
        let RankExtremes { lowest, highest } = extremes[cell % table.kinds]?;
        let rank = table.cells[cell].rank?;
        Some(if table.is_difference {
            rank / highest.rank.abs().max(lowest.rank.abs()).max(1e-12)
        } else {
            (rank - lowest.rank) / (highest.rank - lowest.rank).max(1e-12)
        })
    };
    (0..table.cells.len())
        .map(|cell| level(cell).unwrap_or(0.0))
        .collect()
}

fn patch(table: &Tabulation, cell: usize, level: f64) -> Patch {
    let printed = &table.cells[cell].text;
    let shown = table.shown(cell);
    let detail = if *printed == shown {
        String::new()
    } else {
        printed.clone()
    };
    let value = match table.cells[cell].value {
        Some(value) => format!("= {}", value as f32),
        None => String::new(),
    };
    let title = table.frame.cell_title(&table.name, cell);
    let tip = format!("{title}: {printed} {value}{}", table.frame.aside(cell));
    Patch::new(shown, detail, tip, Colour::shade(level))
}
