//! A report as text for a terminal. Whoever prints it strips the styles where they are not wanted.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::chart::{Chart, Plot};
use super::wrap::wrap;
use super::{Block, Report, Shown, TextTable};
use crate::source::{names, printable};

const WIDTH: usize = 100;
const WIDEST_CELL: usize = 60;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

pub fn text(report: &Report) -> String {
    let mut text = heading(&report.title) + &paragraph(&report.finding, "");
    let mut follows_heading = false;
    for (shown, block) in &report.blocks {
        if matches!(shown, Shown::OnPage | Shown::OnSavedPage) {
            continue;
        }
        let part = block_text(block);
        if !follows_heading && !part.is_empty() {
            text.push('\n');
        }
        text += &part;
        follows_heading = matches!(block, Block::Heading(_));
    }
    if !report.method.is_empty() {
        let method = paragraph(&report.method, "");
        text += &format!("\n{DIM}{}{DIM:#}\n", method.trim_end());
    }
    text
}

fn block_text(block: &Block) -> String {
    match block {
        Block::Heading(words) => heading(words),
        Block::Text(words) => paragraph(words, ""),
        Block::Typed(words) => format!("{}\n", printable(words)),
        Block::List(items) => items.iter().map(|item| list_item(item)).collect(),
        Block::Links(links) => links.iter().map(|link| list_item(&link.text)).collect(),
        Block::Grid(table) => table_text(table),
        Block::Chart(chart) => heat_maps(chart),
    }
}

fn heading(words: &str) -> String {
    format!("{BOLD}{}{BOLD:#}\n", printable(words))
}

fn paragraph(words: &str, indent: &str) -> String {
    let room = (WIDTH - indent.len()) as f64;
    let lines = wrap(&printable(words), room, |text| text.width() as f64);
    lines
        .iter()
        .map(|line| format!("{indent}{line}\n"))
        .collect()
}

fn list_item(words: &str) -> String {
    format!("  {}", paragraph(words, "    ").trim_start())
}

/// No other kind of plot can be shown as text.
fn heat_maps(chart: &Chart) -> String {
    let mut parts = Vec::new();
    for panel in &chart.panels {
        if let Plot::Heat(heat) = &panel.plot {
            for table in heat.text_tables(WIDTH) {
                parts.push(paragraph(&panel.title, "  ") + &table_text(&table));
            }
        }
    }
    parts.join("\n")
}

fn table_text(table: &TextTable) -> String {
    let shown = |cell: &String| printable(&names::shortened(cell, WIDEST_CELL));
    let rows = table.head.iter().chain(&table.rows);
    let rows: Vec<Vec<String>> = rows.map(|row| row.iter().map(shown).collect()).collect();
    let widths = column_widths(&rows);
    let mut text = String::new();
    for (number, row) in rows.iter().enumerate() {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let gap = " ".repeat(widths[column] - cell.width());
            if table.words.contains(&column) {
                line += &format!("  {cell}{gap}");
            } else {
                line += &format!("  {gap}{cell}");
            }
        }
        let is_header = number < table.head.len();
        let style = if is_header { DIM } else { Style::new() };
        text += &format!("{style}{}{style:#}\n", line.trim_end());
    }
    text
}

fn column_widths(rows: &[Vec<String>]) -> Vec<usize> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.width()).max().unwrap_or(0)
    };
    (0..columns).map(width).collect()
}

/// A bar that is `length` letters long when `share` is 1.
pub(super) fn bar(share: f64, length: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * (8 * length) as f64).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
