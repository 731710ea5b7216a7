//! The charts of an audit: the cells that matter most, and each table in its own layout.

use super::words;
use crate::report::chart::{Bar, Bars, Chart, ChartAxis, Colour, Heat, Patch, Plot};
use crate::report::story::shade_key;
use crate::study::audit::{AuditedCell, MetricEffects, NOT_REACHED};

pub fn decisive(file: &str, name: &str, effects: &MetricEffects, cells: &[AuditedCell]) -> Chart {
    let bars: Vec<Bar> = cells.iter().filter_map(bar).collect();
    let first = &effects.subjects[0];
    let is_one_metric = effects
        .subjects
        .iter()
        .all(|other| other.metric == first.metric);
    let metric = if is_one_metric {
        first.metric.as_str()
    } else {
        "the first side's wins"
    };
    let scale = if first.is_event { 100.0 } else { 1.0 };
    let ends = bars
        .iter()
        .flat_map(|bar| [bar.interval.low, bar.interval.high]);
    let axis_title = format!("Change in {metric}{}", unit(effects));
    let axis = ChartAxis::of_amounts(&axis_title, ends, (scale, ""));
    let title = format!("{name}: the cells that matter most");
    let note =
        "What one step up in each cell would do. A needed roll that goes up is harder to meet.";
    Chart {
        note: note.to_owned(),
        legend: vec![
            ("raises it".to_owned(), Colour::series(0)),
            ("lowers it".to_owned(), Colour::series(1)),
        ],
        ..Chart::new(file, title, vec![Plot::Bars(Bars { axis, bars }).into()])
    }
}

fn bar(cell: &AuditedCell) -> Option<Bar> {
    let effect = cell.weight.effect?;
    Some(Bar {
        label: cell.title(),
        value: effect.mean,
        interval: effect.interval(),
        text: words::effect(cell),
        colour: Colour::series(usize::from(effect.mean < 0.0)),
    })
}

fn unit(effects: &MetricEffects) -> &'static str {
    if effects.subjects[0].is_event {
        ", in percentage points"
    } else {
        ""
    }
}

/// `cells` are all those of one table. Every table is shaded on the same scale.
pub fn table(file: &str, effects: &MetricEffects, cells: &[AuditedCell]) -> Chart {
    let table = cells[0].table();
    let weights = effects.weights.iter().flatten();
    let largest = weights.map(|weight| weight.size()).fold(1e-12, f64::max);
    let mut legend = shade_key([
        ("one step up raises the metric".to_owned(), 0.7),
        ("lowers it".to_owned(), -0.7),
    ]);
    legend.push((NOT_REACHED.to_owned(), Colour::PAPER));
    let panels = Heat::panels(&table.frame, |cell| patch(&cells[cell], largest));
    Chart {
        note: format!(
            "Under each cell is what one step up would do{}. A frame marks a finding about its order.{}",
            unit(effects),
            Heat::caveat(&table.frame)
        ),
        legend,
        ..Chart::new(file, format!("Audit of {}", table.name), panels)
    }
}

fn patch(cell: &AuditedCell, largest_effect: f64) -> Patch {
    let mut patch = if cell.is_reached() {
        reached_patch(cell, largest_effect)
    } else {
        unreached_patch(cell)
    };
    for oddity in cell.oddities() {
        patch.tip += &format!("\n{}", oddity.message);
        patch.is_marked = true;
    }
    patch
}

fn reached_patch(cell: &AuditedCell, largest_effect: f64) -> Patch {
    let effect = words::effect(cell);
    let tip = format!(
        "{}: read {} times a fight. One step up: {effect}",
        cell.title(),
        words::reads(cell)
    );
    let Some(estimate) = cell.weight.effect else {
        return Patch::new(cell.text(), String::new(), tip, shade(0.0));
    };
    // A cell has room for the number, without its unit or its interval.
    let number = effect.split(' ').next().unwrap_or_default().to_owned();
    let colour = shade(estimate.mean / largest_effect);
    Patch::new(cell.text(), number, tip, colour)
}

/// A small effect is still darker than a cell that is not reached.
fn shade(share: f64) -> Colour {
    Colour::shade(share.signum() * (0.08 + 0.92 * share.abs().sqrt()))
}

fn unreached_patch(cell: &AuditedCell) -> Patch {
    let tip = format!("{}: {NOT_REACHED}", cell.title());
    Patch {
        ink: Colour::GREY,
        ..Patch::new(cell.text(), String::new(), tip, Colour::PAPER)
    }
}
