//! Who fights and why, in the designer's own words.

use indexmap::IndexMap;

use crate::outcome::{GivenStat, GivenUnit, Inputs};
use crate::report::{Block, Report, Shown, TextTable};
use crate::source::names;

/// A longer line-up would crowd a chart out.
const MOST_LETTERS_ON_A_CHART: usize = 240;
/// A longer one would push the results off the screen, so it follows them.
const MOST_UNITS_AT_THE_TOP: usize = 12;

/// Which fight a line-up is that of, where a report tells of several.
#[derive(Clone, Copy)]
pub enum LineUpOf {
    OnlyFight,
    AsItStands,
    Changed,
}

/// How much a caption says of each unit.
#[derive(Clone, Copy)]
enum Detail {
    Stats,
    Labels,
    Names,
}

/// Opens the page with the question and the line-up, and says who is who on each chart that the report has by now.
pub fn introduce(report: &mut Report, inputs: &Inputs, fight: LineUpOf) {
    let units = &inputs.line_up;
    let (heading, opening) = match fight {
        LineUpOf::OnlyFight => ("Who fights", ""),
        LineUpOf::AsItStands => ("Who fights, as it stands", "As it stands, "),
        LineUpOf::Changed => ("Who fights, after the change", "After the change, "),
    };
    report.question = inputs.question.clone();
    if let Some(caption) = caption(units) {
        for (_, block) in &mut report.blocks {
            if let Block::Chart(chart) = block {
                chart.line_up = format!("{opening}{caption}.");
            }
        }
    }
    let place = match units.len() {
        0 => return,
        1..=MOST_UNITS_AT_THE_TOP => 0,
        _ => report.blocks.len(),
    };
    let blocks = [Block::Heading(heading.to_owned()), Block::Grid(grid(units))];
    let on_page = blocks.map(|block| (Shown::OnSavedPage, block));
    report.blocks.splice(place..place, on_page);
}

/// A report on several scenarios has no one line-up.
pub fn introduce_if_alone(report: &mut Report, inputs: &[(String, Inputs)], fight: LineUpOf) {
    if let [(_, inputs)] = inputs {
        introduce(report, inputs, fight);
    }
}

/// It has no column that repeats another, or is empty.
fn grid(units: &[GivenUnit]) -> TextTable {
    let has_sides = units.iter().any(|unit| unit.side != unit.name);
    let has_stats = units.iter().any(|unit| !unit.stats.is_empty());
    let shown = |side: String, unit: String, figures: String, stats: String| {
        let mut cells = Vec::from_iter(has_sides.then_some(side));
        cells.extend([unit, figures]);
        cells.extend(has_stats.then_some(stats));
        cells
    };
    let row = |unit: &GivenUnit| {
        shown(
            names::spaced(&unit.side),
            names::spaced(&unit.name),
            unit.figures.to_string(),
            names::list(unit.stats.iter().map(stat_words)),
        )
    };
    let [side, unit, figures, stats] = ["side", "unit", "figures", "stats"].map(String::from);
    let head = shown(side, unit, figures, stats);
    let words = (0..head.len()).filter(|column| head[*column] != "figures");
    TextTable::new(&head, units.iter().map(row)).with_words_in(words)
}

/// Such as `blue: sniper (handling: Elite) against red: 3 × patrol`, in as much detail as fits.
/// `None` if that would only name the sides, as each chart does.
fn caption(units: &[GivenUnit]) -> Option<String> {
    let says_no_more = |unit: &GivenUnit| {
        unit.name == unit.side && unit_words(unit, Detail::Stats) == names::spaced(&unit.name)
    };
    if units.iter().all(says_no_more) {
        return None;
    }
    let mut sides = IndexMap::<&str, Vec<&GivenUnit>>::new();
    for unit in units {
        sides.entry(unit.side.as_str()).or_default().push(unit);
    }
    // After a list of units, a bare word would seem to be about the last of them.
    let against = if sides.len() < units.len() {
        "; against "
    } else {
        " against "
    };
    let captions = [Detail::Stats, Detail::Labels, Detail::Names].map(|detail| {
        let each = sides.values().map(|units| side_words(units, detail));
        each.collect::<Vec<_>>().join(against)
    });
    let fits = |caption: &String| caption.chars().count() <= MOST_LETTERS_ON_A_CHART;
    captions.into_iter().find(fits)
}

fn side_words(units: &[&GivenUnit], detail: Detail) -> String {
    let listed = names::list(units.iter().map(|unit| unit_words(unit, detail)));
    match units {
        [only] if only.name == only.side => listed,
        _ => format!("{}: {listed}", names::spaced(&units[0].side)),
    }
}

fn unit_words(unit: &GivenUnit, detail: Detail) -> String {
    let mut words = names::spaced(&unit.name);
    if unit.figures > 1 {
        words = format!("{} × {words}", unit.figures);
    }
    let is_told = |stat: &&GivenStat| match detail {
        _ if is_named_after(unit, stat) => false,
        Detail::Stats => true,
        Detail::Labels => stat.is_label,
        Detail::Names => false,
    };
    let stats = names::list(unit.stats.iter().filter(is_told).map(stat_words));
    if stats.is_empty() {
        words
    } else {
        format!("{words} ({stats})")
    }
}

/// As `orcs` are after `kind = "orc"`.
fn is_named_after(unit: &GivenUnit, stat: &GivenStat) -> bool {
    let name = names::key(&unit.name);
    let value = names::key(&stat.value);
    name == value || name == value + "s"
}

fn stat_words(stat: &GivenStat) -> String {
    let name = names::spaced(&stat.name);
    match stat.value.as_str() {
        "true" => name,
        value => format!("{name}: {}", names::spaced(value)),
    }
}
