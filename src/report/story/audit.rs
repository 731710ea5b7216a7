//! Which cells are odd, out of reach or decisive, on the tables' own layout.

use serde_json::{Value, json};

use super::{method_of, shade_key};
use crate::outcome::{Inputs, document};
use crate::report::chart::{Bar, Bars, Chart, ChartAxis, Colour, Heat, Patch, Plot};
use crate::report::csv::CsvTable;
use crate::report::number::{change, exact};
use crate::report::{Block, Reading, Report, Shown, TextTable};
use crate::rules::Order;
use crate::source::names;
use crate::study::audit::{Audit, Audited, Oddity, OddityKind, Weight};

const MOST_DECISIVE: usize = 10;
const NOT_REACHED: &str = "not reached by these scenarios";

type Cell<'a> = (&'a Audited, usize, Weight);

pub fn audit(audit: &Audit, inputs: Vec<(String, Inputs)>) -> Report {
    let cells: Vec<Cell> = audit
        .tables
        .iter()
        .flat_map(|it| {
            it.weights
                .iter()
                .enumerate()
                .map(move |(cell, weight)| (it, cell, *weight))
        })
        .collect();
    let mut decisive: Vec<Cell> = cells
        .iter()
        .copied()
        .filter(|(.., weight)| weight.reads > 0.0 && weight.size() > 1e-12)
        .collect();
    decisive.sort_by(|a, b| b.2.size().total_cmp(&a.2.size()));
    decisive.truncate(MOST_DECISIVE);
    let messages = |kind| {
        audit
            .tables
            .iter()
            .flat_map(|it| &it.oddities)
            .filter(|it| it.kind == kind)
            .map(|it| it.message.clone())
            .collect::<Vec<_>>()
    };
    let (disorder, name) = (
        messages(OddityKind::OutOfOrder),
        names::list(inputs.iter().map(|(name, _)| name)),
    );
    let lead = decisive.first().map_or(
        "No cell changes the result by one step.".to_owned(),
        |(it, cell, weight)| {
            format!(
                "{} matters most: one step up moves {} by {}.",
                it.table.cell_title(*cell),
                audit.subjects[weight.subject].metric,
                effect(audit, weight)
            )
        },
    );
    let order = if disorder.is_empty() {
        "No cell is".to_owned()
    } else {
        format!(
            "{} of cells {}",
            names::counted(disorder.len(), "pair"),
            if disorder.len() == 1 { "is" } else { "are" }
        )
    };
    let reading = |(it, cell, weight): &Cell| {
        Some((
            it.table.cell_title(*cell),
            Reading {
                estimate: weight.effect?,
                is_event: false,
            },
        ))
    };
    let mut report = Report {
        stem: "audit",
        title: format!("{name}: audit"),
        finding: format!("{lead} {order} out of order."),
        method: method_of(audit.subjects.iter().map(|subject| subject.method)),
        sheets: vec![sheet(&cells)],
        json: to_json(audit, &cells),
        readings: cells.iter().filter_map(reading).collect(),
        inputs,
        ..Report::default()
    };
    report.add_list("Out of order", disorder);
    report.add_list(
        "Orders taken from the tables, whose labels the rules do not know",
        taken_orders(audit),
    );
    report.add_list(
        "Marks that are gained where results should fall",
        messages(OddityKind::MarkGained),
    );
    report.add(Block::Chart(decisive_chart(&name, audit, &decisive)));
    if !decisive.is_empty() {
        report.add(Block::Heading("The cells that matter most".to_owned()));
        report.add(Block::Grid(decisive_grid(audit, &decisive)));
    }
    let unreached = audit.tables.iter().filter_map(|it| {
        let count = it
            .weights
            .iter()
            .filter(|weight| weight.reads == 0.0)
            .count();
        (count > 0).then(|| {
            format!(
                "{}: {count} of {}",
                it.table.name,
                names::counted(it.weights.len(), "cell")
            )
        })
    });
    report.add_list("Not reached by these scenarios", unreached.collect());
    let mut files = indexmap::IndexSet::new();
    for audited in audit
        .tables
        .iter()
        .filter(|it| !it.oddities.is_empty() || it.weights.iter().any(|weight| weight.reads > 0.0))
    {
        let twin = if files.insert(&audited.table.name) {
            String::new()
        } else {
            format!("_{}", report.blocks.len())
        };
        report.add_to(
            Shown::OnPage,
            Block::Chart(table_chart(
                &format!("audit_{}{twin}", audited.table.name),
                audit,
                audited,
            )),
        );
    }
    report
}

/// Tables that run the same way share a line.
fn taken_orders(audit: &Audit) -> Vec<String> {
    let mut tables = indexmap::IndexMap::<String, Vec<&str>>::new();
    for audited in &audit.tables {
        for order in &audited.inferred {
            let axis = &audited.table.frame.axes[order.axis];
            let labels = names::list(order.labels.iter().map(|label| &axis.written[*label]));
            let run = format!("{} along {}: {labels}", direction(order), axis.name);
            let what = if audited.table.kind(0).is_chance() {
                "chance"
            } else {
                "result"
            };
            tables
                .entry(format!("the {what} {run}"))
                .or_default()
                .push(&audited.table.name);
        }
    }
    tables
        .into_iter()
        .map(|(order, tables)| format!("In {}, {order}", names::list(tables)))
        .collect()
}

fn direction(order: &Order) -> &'static str {
    if order.rises { "rises" } else { "falls" }
}

fn effect(audit: &Audit, weight: &Weight) -> String {
    weight.effect.map_or("no step up".to_owned(), |effect| {
        change(
            effect.mean,
            effect.interval(),
            audit.subjects[weight.subject].is_event,
        )
    })
}

/// A count of reads is only a guide, so two digits are enough.
fn reads(weight: &Weight) -> String {
    exact(
        format!("{:.1e}", weight.reads)
            .parse()
            .unwrap_or(weight.reads),
    )
}

fn decisive_grid(audit: &Audit, cells: &[Cell]) -> TextTable {
    let row = |(it, cell, weight): &Cell| {
        let subject = &audit.subjects[weight.subject];
        let on = if audit.subjects.len() > 1 {
            format!("{} in {}", subject.metric, subject.stem)
        } else {
            subject.metric.clone()
        };
        vec![
            it.table.cell_title(*cell),
            it.table.text(*cell),
            reads(weight),
            effect(audit, weight),
            on,
        ]
    };
    TextTable {
        words: vec![0, 4],
        ..TextTable::new(
            ["cell", "is", "reads a fight", "one step up", "on"],
            cells.iter().map(row),
        )
    }
}

fn decisive_chart(name: &str, audit: &Audit, cells: &[Cell]) -> Chart {
    let bar = |(it, cell, weight): &Cell| {
        let estimate = weight.effect?;
        let colour = Colour::series(usize::from(estimate.mean < 0.0));
        Some(Bar {
            label: it.table.cell_title(*cell),
            value: estimate.mean,
            interval: estimate.interval(),
            text: effect(audit, weight),
            colour,
        })
    };
    let (bars, subject): (Vec<Bar>, _) =
        (cells.iter().filter_map(bar).collect(), &audit.subjects[0]);
    let metric = if audit
        .subjects
        .iter()
        .all(|other| other.metric == subject.metric)
    {
        &subject.metric
    } else {
        "the first side's wins"
    };
    let (scale, unit) = if subject.is_event {
        (100.0, ", in percentage points")
    } else {
        (1.0, "")
    };
    let axis = ChartAxis::of_amounts(
        &format!("Change in {metric}{unit}"),
        bars.iter()
            .flat_map(|bar| [bar.interval.low, bar.interval.high]),
        (scale, ""),
    );
    Chart {
        note:
            "What one step up in each cell would do. A needed roll that goes up is harder to meet."
                .to_owned(),
        legend: vec![
            ("raises it".to_owned(), Colour::series(0)),
            ("lowers it".to_owned(), Colour::series(1)),
        ],
        ..Chart::new(
            "audit",
            format!("{name}: the cells that matter most"),
            vec![Plot::Bars(Bars { axis, bars }).into()],
        )
    }
}

fn table_chart(file: &str, audit: &Audit, audited: &Audited) -> Chart {
    let (table, largest) = (
        &audited.table,
        audit
            .tables
            .iter()
            .flat_map(|it| &it.weights)
            .map(Weight::size)
            .fold(1e-12, f64::max),
    );
    let patch = |cell: usize| {
        let (weight, name) = (&audited.weights[cell], table.cell_title(cell));
        let oddities: Vec<&Oddity> = audited
            .oddities
            .iter()
            .filter(|it| blamed(it).contains(&cell))
            .collect();
        let mut patch = if weight.reads == 0.0 {
            Patch {
                ink: Colour::GREY,
                ..Patch::new(
                    table.text(cell),
                    String::new(),
                    format!("{name}: {NOT_REACHED}"),
                    Colour::PAPER,
                )
            }
        } else {
            let (level, effect) = (
                weight.effect.map_or(0.0, |effect| effect.mean / largest),
                effect(audit, weight),
            );
            let tip = format!(
                "{name}: read {} times a fight. One step up: {effect}",
                reads(weight)
            );
            let short = effect
                .split(' ')
                .next()
                .filter(|_| weight.effect.is_some())
                .unwrap_or_default()
                .to_owned();
            Patch::new(
                table.text(cell),
                short,
                tip,
                Colour::shade(level.signum() * (0.08 + 0.92 * level.abs().sqrt())),
            )
        };
        oddities
            .iter()
            .for_each(|oddity| patch.tip += &format!("\n{}", oddity.message));
        Patch {
            is_marked: !oddities.is_empty(),
            ..patch
        }
    };
    let mut legend = shade_key([
        ("one step up raises the metric".to_owned(), 0.7),
        ("lowers it".to_owned(), -0.7),
    ]);
    legend.push((NOT_REACHED.to_owned(), Colour::PAPER));
    let unit = if audit.subjects[0].is_event {
        ", in percentage points"
    } else {
        ""
    };
    let panels = Heat::panels(&table.frame, patch);
    Chart {
        note: format!(
            "Under each cell is what one step up would do{unit}. A frame marks a finding about its order.{}",
            Heat::caveat(&table.frame)
        ),
        legend,
        ..Chart::new(file, format!("Audit of {}", table.name), panels)
    }
}

/// Either cell of a pair that is out of order may be the wrong one.
fn blamed(oddity: &Oddity) -> &[usize] {
    &oddity.cells[usize::from(oddity.kind == OddityKind::MarkGained)..]
}

/// The kind and the message of each finding about a cell.
fn findings<'a>(
    (audited, cell, weight): &Cell<'a>,
) -> impl Iterator<Item = (&'static str, &'a str)> {
    let oddities = audited
        .oddities
        .iter()
        .filter(|it| blamed(it).contains(cell));
    let oddities = oddities.map(|it| {
        (
            if it.kind == OddityKind::OutOfOrder {
                "out_of_order"
            } else {
                "mark_gained"
            },
            it.message.as_str(),
        )
    });
    oddities.chain((weight.reads == 0.0).then_some(("not_reached", NOT_REACHED)))
}

fn to_json(audit: &Audit, cells: &[Cell]) -> Value {
    let found = cells.iter().flat_map(|entry| {
        let table = &entry.0.table;
        findings(entry).map(|(kind, message)| json!({ "table": table.name, "cell": table.frame.labels(entry.1), "kind": kind, "message": message }))
    });
    let weights = cells.iter().map(|(it, cell, Weight { reads, effect, subject })| {
        let interval = effect.map(|effect| effect.interval());
        json!({
            "table": it.table.name, "cell": it.table.frame.labels(*cell), "reads": reads, "effect": effect.map(|effect| effect.mean),
            "low": interval.map(|it| it.low), "high": interval.map(|it| it.high), "scenario": audit.subjects[*subject].stem,
        })
    });
    let subjects = audit.subjects.iter().map(|it| json!({ "scenario": it.stem, "metric": it.metric, "method": it.method.name(), "trials": it.method.trials(), "seed": it.method.seed() }));
    let inferred = audit.tables.iter().flat_map(|audited| {
        audited.inferred.iter().map(|order| {
            let axis = &audited.table.frame.axes[order.axis];
            let labels: Vec<&String> = order.labels.iter().map(|label| &axis.labels[*label]).collect();
            json!({ "table": audited.table.name, "axis": axis.name, "direction": direction(order), "labels": labels })
        })
    });
    document([
        json!({ "scenarios": subjects.collect::<Vec<_>>(), "findings": found.collect::<Vec<_>>(), "cells": weights.collect::<Vec<_>>() }),
        json!({ "orders_taken": inferred.collect::<Vec<_>>() }),
    ])
}

fn sheet(cells: &[Cell]) -> CsvTable {
    let effects = || cells.iter().map(|(.., weight)| weight.effect);
    CsvTable::new("audit")
        .text("table", cells.iter().map(|(it, ..)| &it.table.name))
        .text(
            "cell",
            cells
                .iter()
                .map(|(it, cell, _)| it.table.frame.labels(*cell).join(", ")),
        )
        .text(
            "text",
            cells.iter().map(|(it, cell, _)| it.table.text(*cell)),
        )
        .decimal("reads", cells.iter().map(|(.., weight)| weight.reads))
        .decimal("effect", effects().map(|effect| Some(effect?.mean)))
        .decimal("low", effects().map(|effect| Some(effect?.interval().low)))
        .decimal(
            "high",
            effects().map(|effect| Some(effect?.interval().high)),
        )
        .text(
            "findings",
            cells.iter().map(|cell| {
                findings(cell)
                    .map(|(kind, _)| kind)
                    .collect::<Vec<_>>()
                    .join(" ")
            }),
        )
}
