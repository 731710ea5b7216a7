//! A report as one page that needs no network.

use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

use super::chart::{Chart, Colour, HeaderSpan, Heat, Panel, Patch, Plot};
use super::{Block, Link, Report, Shown, TextTable};
use crate::outcome::pretty;
use crate::source::{Diagnostic, Result, printable};

/// What `page.html` says of itself, in its first lines.
pub const MARK: &str = r#"<meta name="generator" content="Needed Roll">"#;

/// What `page.html` is filled in from.
#[derive(Serialize)]
struct ReportPage<'a> {
    title: &'a str,
    question: Option<&'a str>,
    finding: Prose<'a>,
    method: &'a str,
    command: &'a str,
    version: &'a str,
    blocks: Vec<PageBlock<'a>>,
    inputs: Vec<PageInputs<'a>>,
}

/// Words and code by turns, with words first.
#[derive(Serialize)]
struct Prose<'a>(Vec<&'a str>);

impl<'a> Prose<'a> {
    /// Code stands between backticks. Where they do not pair off, they are part of some name.
    fn of(text: &'a str) -> Self {
        if text.matches('`').count().is_multiple_of(2) {
            Self(text.split('`').collect())
        } else {
            Self(vec![text])
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum PageBlock<'a> {
    Heading(&'a str),
    Text(Prose<'a>),
    List(Vec<Prose<'a>>),
    Links(&'a [Link]),
    Grid(&'a TextTable),
    Chart {
        title: &'a str,
        note: &'a str,
        own_method: Option<&'a str>,
        legend: &'a [(String, Colour)],
        panels: Vec<PagePanel<'a>>,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
enum PagePanel<'a> {
    Drawn {
        title: &'a str,
        svg: String,
    },
    /// A heat map is a real table, so that it can be scrolled, searched and read aloud.
    Table {
        title: &'a str,
        heat: HeatTable<'a>,
    },
}

#[derive(Serialize)]
struct HeatTable<'a> {
    head: Vec<HeatHeader<'a>>,
    names: &'a [String],
    left: &'a [Vec<String>],
    cells: &'a [Vec<Patch>],
}

#[derive(Serialize)]
struct HeatHeader<'a> {
    name: &'a str,
    spans: Vec<HeaderSpan<'a>>,
}

#[derive(Serialize)]
struct PageInputs<'a> {
    name: &'a str,
    digest: &'a str,
    text: String,
}

pub(super) fn page(report: &Report, command: &str, left_out: &[Shown]) -> Result<String> {
    let blocks = report
        .blocks
        .iter()
        .filter(|(shown, _)| !left_out.contains(shown))
        .map(|(_, block)| page_block(block));
    let inputs = report.inputs.iter().map(|(name, inputs)| PageInputs {
        name,
        digest: &inputs.digest,
        text: pretty(&inputs.scenario),
    });
    let page = ReportPage {
        title: &report.title,
        question: report.question.as_deref(),
        finding: Prose::of(&report.finding),
        method: &report.method,
        command,
        version: env!("CARGO_PKG_VERSION"),
        blocks: blocks.collect::<Result<_>>()?,
        inputs: inputs.collect(),
    };
    // The name's ending turns on escaping, for every value that the template does not mark as safe.
    let html = Environment::new()
        .render_named_str("page.html", include_str!("page.html"), Serde(page))
        .map_err(|error| Diagnostic::new(format!("cannot make the page: {error}")))?;
    let lines: Vec<String> = html.split('\n').map(printable).collect();
    Ok(lines.join("\n"))
}

fn page_block(block: &Block) -> Result<PageBlock<'_>> {
    Ok(match block {
        Block::Heading(heading) => PageBlock::Heading(heading),
        Block::Text(text) => PageBlock::Text(Prose::of(text)),
        Block::Typed(text) => PageBlock::Text(Prose(vec!["", text.as_str()])),
        Block::List(items) => PageBlock::List(items.iter().map(|item| Prose::of(item)).collect()),
        Block::Links(links) => PageBlock::Links(links),
        Block::Grid(table) => PageBlock::Grid(table),
        Block::Chart(chart) => page_chart(chart)?,
    })
}

fn page_chart(chart: &Chart) -> Result<PageBlock<'_>> {
    Ok(PageBlock::Chart {
        title: &chart.title,
        note: &chart.note,
        own_method: chart.own_method.as_deref(),
        legend: &chart.legend,
        panels: chart.panels.iter().map(page_panel).collect::<Result<_>>()?,
    })
}

fn page_panel(panel: &Panel) -> Result<PagePanel<'_>> {
    let title = &panel.title;
    Ok(match &panel.plot {
        Plot::Heat(heat) => PagePanel::Table {
            title,
            heat: heat_table(heat),
        },
        Plot::Bars(_) | Plot::Graph(_) => PagePanel::Drawn {
            title,
            svg: panel.svg()?,
        },
    })
}

fn heat_table(heat: &Heat) -> HeatTable<'_> {
    let header = |row: usize| HeatHeader {
        name: &heat.top_names[row],
        spans: heat.spans(row),
    };
    HeatTable {
        head: (0..heat.top.len()).map(header).collect(),
        names: &heat.left_names,
        left: &heat.left,
        cells: &heat.cells,
    }
}
