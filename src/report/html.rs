//! A report as one page that needs no network.

use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::chart::{Panel, Plot};
use super::{Block, Report, Shown};
use crate::outcome::pretty;
use crate::source::{Diagnostic, Result, printable};

pub fn page(report: &Report, command: &str) -> Result<String> {
    let blocks = report
        .blocks
        .iter()
        .filter(|(shown, _)| *shown != Shown::InTerminal)
        .map(|(_, it)| block(it));
    let inputs = report
        .inputs
        .iter()
        .map(|(name, inputs)| json!({ "name": name, "digest": inputs.digest, "text": pretty(&inputs.scenario) }));
    let context = json!({
        "title": report.title,
        "finding": report.finding,
        "method": report.method,
        "command": command,
        "version": env!("CARGO_PKG_VERSION"),
        "blocks": blocks.collect::<Result<Vec<_>>>()?,
        "inputs": inputs.collect::<Vec<_>>(),
    });
    // The name's ending turns on escaping, for every value that the template does not mark as safe.
    let page =
        Environment::new().render_named_str("page.html", include_str!("page.html"), Serde(context));
    let page = page.map_err(|error| Diagnostic::new(format!("cannot make the page: {error}")))?;
    let lines: Vec<String> = page.split('\n').map(printable).collect();
    Ok(lines.join("\n"))
}

fn block(block: &Block) -> Result<Value> {
    Ok(match block {
        Block::Heading(heading) => json!({ "heading": heading }),
        Block::Text(text) => json!({ "text": text }),
        Block::List(items) => json!({ "list": items }),
        Block::Grid(grid) => json!({ "grid": grid }),
        Block::Chart(chart) => {
            let panels: Vec<Value> = chart.panels.iter().map(panel).collect::<Result<_>>()?;
            json!({ "chart": { "title": chart.title, "note": chart.note, "legend": chart.legend, "panels": panels } })
        }
    })
}

/// A heat map is a real table, so that it can be scrolled, searched and read aloud.
fn panel(panel: &Panel) -> Result<Value> {
    Ok(match &panel.plot {
        Plot::Heat(heat) => {
            let head: Vec<_> = (0..heat.top.len())
                .map(|row| json!({ "name": heat.top_names[row], "spans": heat.spans(row) }))
                .collect();
            json!({ "title": panel.title, "heat": { "head": head, "names": heat.left_names, "left": heat.left, "cells": heat.cells } })
        }
        _ => json!({ "title": panel.title, "svg": panel.svg()? }),
    })
}
