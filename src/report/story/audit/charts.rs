//! The charts of an audit: the cells that matter most, and each table in its own layout.

use super::words;
use crate::report::chart::{Bar, Bars, Chart, ChartAxis, Colour, Heat, Patch, Plot};
use crate::study::audit::{AuditedCell, MetricEffects, NOT_REACHED};

/// Neither is the usual colour of a side, so that no gain for red is drawn in blue.
const RAISES: Colour = Colour(0x1b, 0x78, 0x37);
const LOWERS: Colour = Colour(0x76, 0x2a, 0x83);

pub fn decisive(file: &str, name: &str, effects: &MetricEffects, cells: &[AuditedCell]) -> Chart {
    let bars: Vec<Bar> = cells.iter().filter_map(|it| bar(effects, it)).collect();
    let metric = words::metric(effects);
    let scale = if effects.subjects[0].is_event {
        100.0
    } else {
        1.0
    };
    let ends = bars
        .iter()
        .flat_map(|bar| [bar.interval.low, bar.interval.high]);
    let axis_title = format!("Change in {metric}{}", unit(effects));
    let axis = ChartAxis::of_amounts(&axis_title, ends, (scale, ""));
    let title = format!("{name}: the cells that matter most to {metric}");
    let note =
        "What one step up in each cell would do. A needed roll that goes up is harder to meet.";
    Chart {
        note: note.to_owned(),
        legend: vec![
            ("raises it".to_owned(), RAISES),
            ("lowers it".to_owned(), LOWERS),
        ],
        ..Chart::new(file, title, vec![Plot::Bars(Bars { axis, bars }).into()])
    }
}

fn bar(effects: &MetricEffects, cell: &AuditedCell) -> Option<Bar> {
    let effect = cell.weight.effect?;
    let label = match effects.subjects.len() {
        1 => cell.title(),
        _ => format!("{} in {}", cell.title(), cell.subject.stem),
    };
    Some(Bar {
        label,
        value: effect.mean,
        interval: effect.interval(),
        text: words::effect(cell),
        colour: colour_of_sign(effect.mean),
        goal: None,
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
pub fn table(file: &str, name: &str, effects: &MetricEffects, cells: &[AuditedCell]) -> Chart {
    let table = cells[0].table();
    let weights = effects.weights.iter().flatten();
    let largest = weights.map(|weight| weight.size()).fold(1e-12, f64::max);
    let metric = words::metric(effects);
    let title = format!("{name}: what each cell of {} does to {metric}", table.name);
    let mut legend = vec![
        (format!("one step up raises {metric}"), shade(0.5)),
        ("lowers it".to_owned(), shade(-0.5)),
    ];
    let blank = if cells.iter().all(AuditedCell::is_wanted) {
        NOT_REACHED
    } else {
        "not reached, or not looked at"
    };
    legend.push((blank.to_owned(), Colour::PAPER));
    let panels = Heat::panels(&table.frame, |cell| patch(&cells[cell], largest));
    Chart {
        note: format!(
            "Under each cell is what one step up would do{}, or ? if that is too small to tell. A frame marks a finding about its order.{}",
            unit(effects),
            Heat::caveat(&table.frame)
        ),
        legend,
        ..Chart::new(file, title, panels)
    }
}

fn patch(cell: &AuditedCell, largest_effect: f64) -> Patch {
    if !cell.is_wanted() {
        return blank_patch(cell, "not looked at");
    }
    let mut patch = if cell.is_reached() {
        reached_patch(cell, largest_effect)
    } else {
        blank_patch(cell, NOT_REACHED)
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
    let interval = estimate.interval();
    if interval.low < 0.0 && interval.high > 0.0 {
        return Patch::new(cell.text(), "?".to_owned(), tip, shade(0.0));
    }
    // A cell has room for the number, without its unit or its interval.
    let number = effect.split(' ').next().unwrap_or_default().to_owned();
    let colour = shade(estimate.mean / largest_effect);
    Patch::new(cell.text(), number, tip, colour)
}

/// A small effect is still darker than a cell that is not reached.
fn shade(share: f64) -> Colour {
    let strength = 0.08 + 0.92 * share.abs().min(1.0).sqrt();
    Colour::shade(0.0).toward(colour_of_sign(share), strength)
}

fn colour_of_sign(effect: f64) -> Colour {
    if effect < 0.0 { LOWERS } else { RAISES }
}

fn blank_patch(cell: &AuditedCell, why: &str) -> Patch {
    let tip = format!("{}: {why}", cell.title());
    Patch {
        ink: Colour::GREY,
        ..Patch::new(cell.text(), String::new(), tip, Colour::PAPER)
    }
}
