//! A report as text for a terminal. Whoever prints it strips the styles where they are not wanted.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::chart::Plot;
use super::{Block, Report, Shown, TextTable};
use crate::source::{names, printable};

const WIDTH: usize = 100;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

pub fn text(report: &Report) -> String {
    let mut text = format!(
        "{BOLD}{}{BOLD:#}\n{}",
        printable(&report.title),
        paragraph(&report.finding, "")
    );
    let mut follows_heading = false;
    for (_, block) in report
        .blocks
        .iter()
        .filter(|(shown, _)| *shown != Shown::OnPage)
    {
        let part = match block {
            Block::Heading(heading) => format!("{BOLD}{}{BOLD:#}\n", printable(heading)),
            Block::Text(words) => paragraph(words, ""),
            Block::List(items) => items
                .iter()
                .map(|item| format!("  {}", paragraph(item, "    ").trim_start()))
                .collect(),
            Block::Grid(table) => grid(table),
            Block::Chart(chart) => {
                let heats = chart.panels.iter().filter_map(|panel| {
                    if let Plot::Heat(heat) = &panel.plot {
                        Some((&panel.title, heat))
                    } else {
                        None
                    }
                });
                let titled = heats.flat_map(|(title, heat)| {
                    heat.grids(WIDTH).into_iter().map(move |part| (title, part))
                });
                let parts = titled.map(|(title, part)| {
                    if title.is_empty() {
                        grid(&part)
                    } else {
                        paragraph(title, "  ") + &grid(&part)
                    }
                });
                parts.collect::<Vec<_>>().join("\n")
            }
        };
        text += if follows_heading || part.is_empty() {
            ""
        } else {
            "\n"
        };
        text += &part;
        follows_heading = matches!(block, Block::Heading(_));
    }
    if report.method.is_empty() {
        text
    } else {
        format!(
            "{text}\n{DIM}{}{DIM:#}\n",
            paragraph(&report.method, "").trim_end()
        )
    }
}

fn paragraph(words: &str, indent: &str) -> String {
    let lines = super::chart::wrap(&printable(words), (WIDTH - indent.len()) as f64, |text| {
        text.width() as f64
    });
    lines
        .iter()
        .map(|line| format!("{indent}{line}\n"))
        .collect()
}

fn grid(grid: &TextTable) -> String {
    let rows: Vec<Vec<String>> = grid
        .head
        .iter()
        .chain(&grid.rows)
        .map(|row| {
            row.iter()
                .map(|cell| printable(&names::shortened(cell, 60)))
                .collect()
        })
        .collect();
    let columns = 0..rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths: Vec<usize> = columns
        .map(|at| {
            rows.iter()
                .filter_map(|row| row.get(at))
                .map(|cell| cell.width())
                .max()
                .unwrap_or(0)
        })
        .collect();
    let line = |(at, row): (usize, &Vec<String>)| {
        let cells = row
            .iter()
            .zip(&widths)
            .enumerate()
            .map(|(column, (cell, width))| {
                let gap = " ".repeat(width - cell.width());
                if grid.words.contains(&column) {
                    format!("  {cell}{gap}")
                } else {
                    format!("  {gap}{cell}")
                }
            });
        let style = if at < grid.head.len() {
            DIM
        } else {
            Style::new()
        };
        format!("{style}{}{style:#}\n", cells.collect::<String>().trim_end())
    };
    rows.iter().enumerate().map(line).collect()
}

/// A bar that is `length` letters long when `share` is 1.
pub(super) fn bar(share: f64, length: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * (8 * length) as f64).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
