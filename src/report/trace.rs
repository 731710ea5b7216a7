//! A trace as text for a terminal.

use crate::engine::TraceLine;
use crate::source::{names, printable};
use crate::study::trace::{SearchResult, TraceAnswer};

pub fn text(trace: &TraceAnswer) -> String {
    let name = printable(&trace.name);
    let lines: String = trace.lines.iter().map(line).collect();
    let seed = trace.seed;
    let search = trace.search.as_ref().map(search).unwrap_or_default();
    format!("{name}: one fight, with seed {seed}\n{search}{lines}")
}

fn search(search: &SearchResult) -> String {
    let condition = printable(&search.condition);
    match search.tried {
        1 => format!("In it, {condition}. It is the first that was tried.\n"),
        tried => {
            let tried = names::grouped(tried);
            format!("In it, {condition}. It took {tried} fights to find.\n")
        }
    }
}

fn line(line: &TraceLine) -> String {
    let bold = anstyle::Style::new().bold();
    let text = printable(&line.text);
    match line.depth {
        0 => format!("\n{bold}{text}{bold:#}\n"),
        depth => format!("{}{text}\n", "  ".repeat(depth)),
    }
}
