//! Which cells are odd, out of reach or decisive, on the tables' own layout.

mod charts;
mod words;

use indexmap::{IndexMap, IndexSet};

pub use self::words::effect_of_a_step;
use super::line_up::{LineUpOf, introduce_if_alone};
use super::method_of;
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable};
use crate::source::names;
use crate::study::audit::{AuditAnswer, AuditedCell, CellFinding, MetricEffects};
use crate::study::order::{OddityKind, what_is_ordered};

pub fn audit(answer: &AuditAnswer) -> Report {
    let effects = &answer.effects;
    let mut sentences: Vec<String> = answer.all_effects().map(|it| lead(answer, it)).collect();
    sentences.push(count_out_of_order(answer));
    let mut report = Report {
        stem: "audit",
        title: format!("{}: audit", scenario_names(answer)),
        finding: sentences.join(" "),
        method: method(answer),
        sheets: vec![sheet(answer)],
        readings: answer.cells(effects).iter().filter_map(reading).collect(),
        inputs: answer.inputs.clone(),
        ..Report::default()
    };
    report.add_list("Out of order", messages(answer, OddityKind::OutOfOrder));
    report.add_list(
        "Orders taken from the tables, whose labels the rules do not know",
        inferred_orders(answer),
    );
    report.add_list(
        "Marks that are gained where results should fall",
        messages(answer, OddityKind::MarkGained),
    );
    for (at, effects) in answer.all_effects().enumerate() {
        add_decisive(&mut report, &chart_stem(at), answer, effects);
    }
    report.add_list("Not reached by these scenarios", unreached(answer));
    for (at, effects) in answer.all_effects().enumerate() {
        add_table_charts(&mut report, &chart_stem(at), answer, effects);
    }
    introduce_if_alone(&mut report, &answer.inputs, LineUpOf::OnlyFight);
    report
}

fn method(answer: &AuditAnswer) -> String {
    let method = method_of(answer.effects.subjects.iter().map(|it| it.method));
    let mut cells = answer.cells(&answer.effects);
    cells.retain(AuditedCell::has_fewer_trials);
    if cells.is_empty() {
        return method;
    }
    let cells = names::counted(cells.len(), "cell");
    format!(
        "{method} The smaller effects, of {cells}, rest on fewer trials: audit only those to see them closer."
    )
}

fn scenario_names(answer: &AuditAnswer) -> String {
    names::list(answer.inputs.iter().map(|(name, _)| name))
}

/// The files of the charts of the metric at this place start with it.
fn chart_stem(place: usize) -> String {
    match place {
        0 => "audit".to_owned(),
        _ => format!("audit_{}", place + 1),
    }
}

/// What tells a heading from that of another metric, if there is one.
fn for_metric(answer: &AuditAnswer, effects: &MetricEffects) -> String {
    if answer.other_effects.is_empty() {
        return String::new();
    }
    format!(" for {}", effects.metric())
}

fn add_decisive(report: &mut Report, stem: &str, answer: &AuditAnswer, effects: &MetricEffects) {
    let decisive = answer.decisive(effects);
    let metric = for_metric(answer, effects);
    let chart = charts::decisive(stem, &scenario_names(answer), effects, &decisive);
    report.add(Block::Chart(chart));
    if !decisive.is_empty() {
        report.add(Block::Heading(format!(
            "The cells that matter most{metric}"
        )));
        report.add(Block::Grid(decisive_grid(effects, &decisive)));
    }
}

fn lead(answer: &AuditAnswer, effects: &MetricEffects) -> String {
    match answer.decisive(effects).first() {
        Some(cell) => format!(
            "{} matters most: one step up moves {} by {}.",
            cell.title(),
            words::subject(effects, cell),
            words::effect(cell)
        ),
        None if answer.tables.is_empty() => "These rules have no tables.".to_owned(),
        None => format!(
            "No cell changes the result{} by one step.",
            for_metric(answer, effects)
        ),
    }
}

fn count_out_of_order(answer: &AuditAnswer) -> String {
    match answer.oddities(OddityKind::OutOfOrder).count() {
        0 => "No cell is out of order.".to_owned(),
        1 => "1 pair of cells is out of order.".to_owned(),
        count => format!(
            "{} of cells are out of order.",
            names::counted(count, "pair")
        ),
    }
}

fn reading(cell: &AuditedCell) -> Option<(String, Reading)> {
    let reading = Reading {
        estimate: cell.weight.effect?,
        is_event: false,
    };
    Some((cell.title(), reading))
}

fn messages(answer: &AuditAnswer, kind: OddityKind) -> Vec<String> {
    let oddities = answer.oddities(kind);
    oddities.map(|oddity| oddity.message.clone()).collect()
}

/// Tables that run the same way share a line.
fn inferred_orders(answer: &AuditAnswer) -> Vec<String> {
    let mut tables = IndexMap::<String, Vec<&str>>::new();
    for inferred in answer.inferred_orders() {
        let labels = inferred.order.labels.iter();
        let order = format!(
            "the {} {} along {}: {}",
            what_is_ordered(inferred.table, 0),
            inferred.direction(),
            inferred.axis.name,
            names::list(labels.map(|label| &inferred.axis.written[*label]))
        );
        tables.entry(order).or_default().push(&inferred.table.name);
    }
    tables
        .into_iter()
        .map(|(order, tables)| format!("In {}, {order}", names::list(tables)))
        .collect()
}

fn decisive_grid(effects: &MetricEffects, cells: &[AuditedCell]) -> TextTable {
    let row = |cell: &AuditedCell| {
        let subject = words::subject(effects, cell);
        let reads = words::reads(cell);
        let effect = words::effect(cell);
        vec![cell.title(), cell.text(), reads, effect, subject]
    };
    let head = ["cell", "is", "reads a fight", "one step up", "on"];
    TextTable {
        words: vec![0, 4],
        ..TextTable::new(head, cells.iter().map(row))
    }
}

fn unreached(answer: &AuditAnswer) -> Vec<String> {
    let line = |mut cells: Vec<AuditedCell>| {
        cells.retain(AuditedCell::is_wanted);
        let count = cells.iter().filter(|cell| !cell.is_reached()).count();
        let all = names::counted(cells.len(), "cell");
        (count > 0).then(|| format!("{}: {count} of {all}", cells[0].table().name))
    };
    let tables = answer.cells_by_table(&answer.effects);
    tables.into_iter().filter_map(line).collect()
}

/// A chart for each table that is read or has something odd in it.
fn add_table_charts(
    report: &mut Report,
    stem: &str,
    answer: &AuditAnswer,
    effects: &MetricEffects,
) {
    let mut charted = IndexSet::new();
    for (audited, cells) in answer.tables.iter().zip(answer.cells_by_table(effects)) {
        if audited.oddities.is_empty() && !cells.iter().any(AuditedCell::is_reached) {
            continue;
        }
        let name = &audited.table.name;
        let mut file = format!("{stem}_{name}");
        // Two scenarios may have different tables of one name.
        if !charted.insert(name) {
            file += &format!("_{}", report.blocks.len());
        }
        let chart = charts::table(&file, &scenario_names(answer), effects, &cells);
        report.add_to(Shown::OnPage, Block::Chart(chart));
    }
}

/// Each further metric adds three columns at the end.
fn sheet(answer: &AuditAnswer) -> CsvTable {
    let cells = answer.cells(&answer.effects);
    let kinds = |cell: &AuditedCell| {
        let kinds: Vec<&str> = cell.findings().map(CellFinding::kind).collect();
        kinds.join(" ")
    };
    let mut sheet = CsvTable::new("audit")
        .text("table", cells.iter().map(|cell| &cell.table().name))
        .text("cell", cells.iter().map(|cell| cell.labels().join(", ")))
        .text("text", cells.iter().map(AuditedCell::text))
        .decimal("reads", cells.iter().map(|cell| cell.weight.reads));
    sheet = with_effects(sheet, &cells, "").text("findings", cells.iter().map(kinds));
    for effects in &answer.other_effects {
        sheet = with_effects(sheet, &answer.cells(effects), &for_metric(answer, effects));
    }
    sheet
}

/// `suffix` follows the name of each column.
fn with_effects(sheet: CsvTable, cells: &[AuditedCell], suffix: &str) -> CsvTable {
    let effects = || cells.iter().map(|cell| cell.weight.effect);
    let means = effects().map(|effect| Some(effect?.mean));
    let lows = effects().map(|effect| Some(effect?.interval().low));
    let highs = effects().map(|effect| Some(effect?.interval().high));
    sheet
        .decimal(&format!("effect{suffix}"), means)
        .decimal(&format!("low{suffix}"), lows)
        .decimal(&format!("high{suffix}"), highs)
}
