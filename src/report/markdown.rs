//! A report as Markdown, for a pull request or a job summary.

use super::{Block, Report, Shown};
use crate::source::printable;

pub fn text(report: &Report) -> String {
    let mut parts = vec![
        format!("## {}", escaped(&report.title)),
        escaped(&report.finding),
    ];
    for (_, block) in report
        .blocks
        .iter()
        .filter(|(shown, _)| *shown != Shown::InTerminal)
    {
        parts.push(match block {
            Block::Heading(heading) => format!("### {}", escaped(heading)),
            Block::Text(words) => escaped(words),
            Block::List(items) => items
                .iter()
                .map(|item| format!("- {}", code(item)))
                .collect::<Vec<_>>()
                .join("\n"),
            Block::Grid(grid) => {
                let line = |row: &Vec<String>| {
                    format!(
                        "| {} |",
                        row.iter()
                            .map(|cell| escaped(cell))
                            .collect::<Vec<_>>()
                            .join(" | ")
                    )
                };
                let columns = 0..grid.head.first().map_or(0, Vec::len);
                let rule: String = columns
                    .map(|at| {
                        if grid.words.contains(&at) {
                            "|---"
                        } else {
                            "|--:"
                        }
                    })
                    .collect();
                grid.head
                    .iter()
                    .map(line)
                    .chain([rule + "|"])
                    .chain(grid.rows.iter().map(line))
                    .collect::<Vec<_>>()
                    .join("\n")
            }
            Block::Chart(_) => continue,
        });
    }
    parts.join("\n\n") + "\n"
}

/// Text in which no sign has any effect.
fn escaped(text: &str) -> String {
    let (text, mut escaped) = (printable(text), String::new());
    let letters: Vec<char> = text.chars().collect();
    for (at, &letter) in letters.iter().enumerate() {
        let is_within_word = at > 0
            && letters[at - 1].is_alphanumeric()
            && letters
                .get(at + 1)
                .is_some_and(|next| next.is_alphanumeric());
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
