//! Tables and views, with what each cell really means.

use serde_json::{Value, json};

use super::shade_key;
use crate::outcome::{Inputs, document};
use crate::report::chart::{Chart, Colour, Heat, Patch};
use crate::report::csv::CsvTable;
use crate::report::number::{change, exact, percent};
use crate::report::{Block, Reading, Report, Shown, TextTable};
use crate::source::names;
use crate::stats::{Estimate, Interval};
use crate::study::tabulate::{Entry, Tabulation};

/// With `is_named` there is one table, which was asked for by name.
pub fn table(scenario: &str, tables: &[Tabulation], is_named: bool, inputs: Inputs) -> Report {
    let cells = || {
        tables.iter().flat_map(|table| {
            table
                .cells
                .iter()
                .enumerate()
                .map(move |(cell, entry)| (table, cell, entry))
        })
    };
    let sheet = CsvTable::new("table")
        .text("table", cells().map(|(table, ..)| &table.name))
        .text(
            "cell",
            cells().map(|(table, cell, _)| table.frame.labels(cell).join(", ")),
        )
        .text("text", cells().map(|(.., entry)| &entry.text))
        .decimal("value", cells().map(|(.., entry)| entry.value));
    let reading = |(table, cell, entry): (&Tabulation, usize, &Entry)| {
        Some((
            table.frame.cell_title(&table.name, cell),
            Reading {
                estimate: Estimate::exactly(entry.value?),
                is_event: entry.is_chance && !table.is_difference,
            },
        ))
    };
    let (title, finding, json) = match tables {
        [only] if is_named => (heading(only), finding(only), to_json(only)),
        _ => {
            let finding =
                "These are the tables and views of the rules. Name one to see it alone.".to_owned();
            (
                format!("{scenario}: tables and views"),
                finding,
                json!({ "tables": tables.iter().map(to_json).collect::<Vec<_>>() }),
            )
        }
    };
    let mut report = Report {
        stem: "table",
        title,
        finding,
        method: "Solved exactly.".to_owned(),
        sheets: vec![sheet],
        json: document([json!({ "method": "exact" }), json]),
        readings: cells().filter_map(reading).collect(),
        inputs: vec![(scenario.to_owned(), inputs)],
        ..Report::default()
    };
    if !is_named {
        let rows = tables.iter().map(|table| {
            vec![
                table.name.clone(),
                table.title.clone(),
                table.cells.len().to_string(),
            ]
        });
        report.add(Block::Grid(TextTable {
            words: vec![0, 1],
            ..TextTable::new(["name", "shows", "cells"], rows)
        }));
    }
    for table in tables {
        let (shown, file) = if is_named {
            (Shown::Everywhere, "table".to_owned())
        } else {
            (Shown::OnPage, format!("table_{}", table.name))
        };
        report.add_to(shown, Block::Chart(chart(&file, table)));
    }
    report
}

/// A view without a title goes by its name.
fn heading(table: &Tabulation) -> String {
    if table.title.starts_with(&table.name) {
        table.title.clone()
    } else {
        format!("{}: {}", table.name, table.title)
    }
}

fn to_json(table: &Tabulation) -> Value {
    let cell = |(cell, entry): (usize, &Entry)| {
        let text = if entry.text.is_empty() {
            shown(table, entry)
        } else {
            entry.text.clone()
        };
        let mut fields =
            json!({ "cell": table.frame.labels(cell), "text": text, "value": entry.value });
        let remarks = table.frame.remarks_on(cell);
        if !remarks.is_empty() {
            let remark = |(heading, text)| json!({ "heading": heading, "text": text });
            fields["remarks"] = remarks.into_iter().map(remark).collect();
        }
        fields
    };
    json!({ "name": table.name, "title": table.title, "cells": table.cells.iter().enumerate().map(cell).collect::<Vec<_>>() })
}

fn shown(table: &Tabulation, entry: &Entry) -> String {
    match entry.value {
        None => entry.text.clone(),
        Some(value) if table.is_difference => {
            change(value, Interval::around(value, 0.0), entry.is_chance).replace(" points", "")
        }
        Some(value) if entry.is_chance => percent(value),
        Some(value) => exact(value),
    }
}

/// The cells with the least and the greatest rank, among those of one kind.
fn extremes(table: &Tabulation, kind: usize) -> Option<[(usize, f64); 2]> {
    let ranked = || {
        table
            .cells
            .iter()
            .enumerate()
            .skip(kind)
            .step_by(table.kinds)
            .filter_map(|(cell, entry)| Some((cell, entry.rank?)))
    };
    Some([
        ranked().min_by(|a, b| a.1.total_cmp(&b.1))?,
        ranked().rev().max_by(|a, b| a.1.total_cmp(&b.1))?,
    ])
}

fn finding(table: &Tabulation) -> String {
    let Some(ends) = extremes(table, 0).filter(|_| table.kinds == 1) else {
        return format!("It has {}.", names::counted(table.cells.len(), "cell"));
    };
    let [low, high] = ends.map(|(cell, _)| {
        format!(
            "{} at {}",
            shown(table, &table.cells[cell]),
            table.frame.written_labels(cell).join(", ")
        )
    });
    let unit = if table.is_difference && table.cells[0].is_chance {
        ", in percentage points,"
    } else {
        ""
    };
    format!("It runs{unit} from {low} to {high}.")
}

fn chart(file: &str, table: &Tabulation) -> Chart {
    let ends: Vec<_> = (0..table.kinds).map(|kind| extremes(table, kind)).collect();
    let level = |cell: usize| {
        let ([(_, low), (_, high)], rank) = (ends[cell % table.kinds]?, table.cells[cell].rank?);
        Some(if table.is_difference {
            rank / high.abs().max(low.abs()).max(1e-12)
        } else {
            (rank - low) / (high - low).max(1e-12)
        })
    };
    let patch = |cell: usize| {
        let (entry, text) = (&table.cells[cell], shown(table, &table.cells[cell]));
        let detail = if entry.text == text {
            String::new()
        } else {
            entry.text.clone()
        };
        let tip = format!(
            "{}: {} {}",
            table.frame.cell_title(&table.name, cell),
            entry.text,
            entry
                .value
                .map_or(String::new(), |value| format!("= {}", value as f32))
        );
        Patch::new(
            text,
            detail,
            tip + &table.frame.aside(cell),
            Colour::shade(level(cell).unwrap_or(0.0)),
        )
    };
    let key = ends[0].filter(|_| table.kinds == 1).map(|ends| {
        shade_key(
            ends.map(|(cell, _)| (shown(table, &table.cells[cell]), level(cell).unwrap_or(0.0))),
        )
    });
    let note = match (table.is_difference, table.cells[0].is_chance) {
        (true, true) => "In percentage points. Blue is higher, and orange lower.",
        (true, false) => "Blue is higher, and orange lower.",
        (false, _) => "Darker is higher.",
    };
    let panels = Heat::panels(&table.frame, patch);
    Chart {
        note: format!("{note}{}", Heat::caveat(&table.frame)),
        legend: key.unwrap_or_default(),
        ..Chart::new(file, heading(table), panels)
    }
}
