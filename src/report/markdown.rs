//! A report as Markdown, for a pull request or a job summary.

use super::{Block, Report, Shown, TextTable};
use crate::source::printable;

pub fn text(report: &Report) -> String {
    let mut parts = vec![
        format!("## {}", escaped(&report.title)),
        escaped(&report.finding),
    ];
    for (shown, block) in &report.blocks {
        if *shown == Shown::InTerminal {
            continue;
        }
        match block {
            Block::Heading(heading) => parts.push(format!("### {}", escaped(heading))),
            Block::Text(words) | Block::Typed(words) => parts.push(escaped(words)),
            Block::List(items) => parts.push(list(items)),
            Block::Grid(table) => parts.push(table_text(table)),
            Block::Chart(_) | Block::Links(_) => {}
        }
    }
    parts.join("\n\n") + "\n"
}

fn list(items: &[String]) -> String {
    let lines: Vec<String> = items
        .iter()
        .map(|item| format!("- {}", code(item)))
        .collect();
    lines.join("\n")
}

fn table_text(table: &TextTable) -> String {
    let line = |row: &Vec<String>| {
        let cells: Vec<String> = row.iter().map(|cell| escaped(cell)).collect();
        format!("| {} |", cells.join(" | "))
    };
    let alignment = |column: usize| {
        if table.words.contains(&column) {
            "|---"
        } else {
            "|--:"
        }
    };
    let columns = table.head.first().map_or(0, Vec::len);
    let rule: String = (0..columns).map(alignment).collect();
    let mut lines: Vec<String> = table.head.iter().map(line).collect();
    lines.push(rule + "|");
    lines.extend(table.rows.iter().map(line));
    lines.join("\n")
}

/// Text in which no sign has any effect.
fn escaped(text: &str) -> String {
    let letters: Vec<char> = printable(text).chars().collect();
    let is_in_a_word = |at: usize| {
        letters
            .get(at)
            .is_some_and(|letter| letter.is_alphanumeric())
    };
    let mut escaped = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_within_word = at > 0 && is_in_a_word(at - 1) && is_in_a_word(at + 1);
        match letter {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '_' if is_within_word => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '@' => {
                escaped.extend(['\\', letter])
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// An edit such as `hit[a,b]: 19*13 → 20` reads best as code, if nothing in it could end the code.
fn code(text: &str) -> String {
    if text.contains(['`', '<']) {
        escaped(text)
    } else {
        format!("`{}`", printable(text))
    }
}
