//! A trace as text for a terminal.

use crate::engine::TraceLine;
use crate::source::printable;
use crate::study::trace::TraceAnswer;

pub fn text(trace: &TraceAnswer) -> String {
    let name = printable(&trace.name);
    let lines: String = trace.lines.iter().map(line).collect();
    format!("{name}: one fight, with seed {}\n{lines}", trace.seed)
}

fn line(line: &TraceLine) -> String {
    let bold = anstyle::Style::new().bold();
    let text = printable(&line.text);
    match line.depth {
        0 => format!("\n{bold}{text}{bold:#}\n"),
        depth => format!("{}{text}\n", "  ".repeat(depth)),
    }
}
