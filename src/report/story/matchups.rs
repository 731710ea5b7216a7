//! How each unit fares against each other one.

use super::pairs::{self, ABOUT_THE_GRID, PairGrid, label, margin_text, title};
use super::{method_of, shade_key};
use crate::report::chart::{Bar, Bars, Chart, ChartAxis, Colour, Patch, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable, number};
use crate::source::names;
use crate::stats::Interval;
use crate::study::matchups::{GridMetric, Matchup, MatchupsAnswer, RankedUnit};

const MOST_BARS: usize = 15;
const MOST_ROWS: usize = 7;
/// A side that leaves this share of the budget more than another is at a handicap worth pointing out.
const MUCH_UNSPENT: f64 = 0.1;

pub fn matchups(answer: &MatchupsAnswer) -> Report {
    let reading = |pair: &Matchup| (title(pair), Reading::chance(pair.wins));
    let mut report = Report {
        stem: "matchups",
        title: format!("{}: matchups", answer.name),
        finding: finding(answer),
        method: method_of(answer.methods.iter().copied()),
        sheets: vec![pairs_sheet(answer), units_sheet(&answer.units)],
        readings: answer.pairs.iter().map(reading).collect(),
        inputs: vec![(answer.name.clone(), answer.inputs.clone())],
        ..Report::default()
    };
    add_ranking(&mut report, answer);
    let grid = PairGrid {
        units: answer.units.iter().map(|unit| &unit.entrant).collect(),
        pairs: &answer.pairs,
    };
    report.add_to(Shown::InTerminal, Block::Heading(ABOUT_THE_GRID.to_owned()));
    let title = format!("{}: each unit against each other", answer.name);
    report.add(Block::Chart(grid.wins_chart("matchups", title)));
    for (at, metric) in answer.metrics.iter().enumerate() {
        let heading = format!("{} of each row, against each column", metric.name);
        report.add_to(Shown::InTerminal, Block::Heading(heading));
        report.add(Block::Chart(metric_chart(&grid, metric, at)));
    }
    pairs::add_stalemates(&mut report, &answer.pairs);
    add_going_first(&mut report, answer);
    report
}

fn finding(answer: &MatchupsAnswer) -> String {
    let Some(win) = answer.pairs.iter().find(|pair| pair.is_clear_win()) else {
        return "No unit clearly beats any other.".to_owned();
    };
    if answer.units.len() == 2 {
        let wins = Reading::chance(win.wins).text();
        return format!(
            "{} beats {} in {wins} of fights.",
            win.unit.name, win.against.name
        );
    }
    let lead = match answer.beats_all.first() {
        Some(best) => format!("{best} beats all the others."),
        None => format!(
            "No unit beats all the others. {} ranks first.",
            answer.units[0].unit
        ),
    };
    match &answer.beats_none[..] {
        [] => lead,
        [only] => format!("{lead} {only} beats none."),
        several => format!("{lead} {} beat none.", names::list(several)),
    }
}

fn pairs_sheet(answer: &MatchupsAnswer) -> CsvTable {
    let mut sheet = pairs::sheet("matchups", &answer.pairs);
    for (at, GridMetric { name, .. }) in answer.metrics.iter().enumerate() {
        let estimates = || answer.pairs.iter().map(|pair| pair.metrics[at].1);
        sheet = sheet
            .decimal(name, estimates().map(|it| it.mean))
            .decimal(
                &format!("{name} low"),
                estimates().map(|it| it.interval().low),
            )
            .decimal(
                &format!("{name} high"),
                estimates().map(|it| it.interval().high),
            );
    }
    sheet
}

fn units_sheet(units: &[RankedUnit]) -> CsvTable {
    let units = || units.iter();
    CsvTable::new("matchups_units")
        .text("unit", units().map(|unit| &unit.unit))
        .whole("count", units().map(|unit| unit.count as i64))
        .decimal("wins", units().map(|unit| unit.wins))
        .decimal("losses", units().map(|unit| unit.losses))
        .decimal("undecided", units().map(|unit| unit.undecided))
        .decimal("margin", units().map(|unit| unit.margin))
        .decimal("low", units().map(|unit| unit.low))
        .decimal("high", units().map(|unit| unit.high))
        .decimal("points", units().map(|unit| unit.points))
        .decimal("unspent", units().map(|unit| unit.unspent))
}

fn add_ranking(report: &mut Report, answer: &MatchupsAnswer) {
    let has_points = answer.units.iter().any(|unit| unit.points.is_some());
    let mut head = vec!["the best first", "wins", "loses", "margin"];
    head.extend(has_points.then_some("points"));
    head.extend(answer.budget.map(|_| "unspent"));
    let whole_percent = |share: f64| format!("{:.0}%", share * 100.0);
    let row = |unit: &RankedUnit| {
        let interval = Interval {
            low: unit.low,
            high: unit.high,
        };
        let mut row = vec![
            label(&unit.entrant),
            whole_percent(unit.wins),
            whole_percent(unit.losses),
            margin_text(unit.margin, interval),
        ];
        row.extend(has_points.then(|| unit.points.map_or(String::new(), number::exact)));
        row.extend(unit.unspent.map(number::exact));
        row
    };
    report.add(Block::Grid(TextTable::new(
        head,
        answer.units.iter().map(row),
    )));
    let mut about =
        "A margin is wins less losses in a hundred fights, over all the others.".to_owned();
    about.extend(handicaps(answer));
    report.add(Block::Text(about));
}

fn handicaps(answer: &MatchupsAnswer) -> Option<String> {
    let unspent = answer.units.iter().filter_map(|unit| unit.unspent);
    let much = unspent.reduce(f64::min)? + answer.budget? as f64 * MUCH_UNSPENT;
    let short = answer.units.iter().filter(|unit| unit.unspent > Some(much));
    let short = names::list(short.map(|unit| &unit.unit));
    (!short.is_empty()).then(|| {
        format!(" With so many points unspent, these look weaker than they are: {short}. `simulate price` spends every point.")
    })
}

/// `at` is the metric's place among those of a pair.
fn metric_chart(grid: &PairGrid, metric: &GridMetric, at: usize) -> Chart {
    let reading = |pair: &Matchup| Reading {
        estimate: pair.metrics[at].1,
        is_event: metric.is_event,
    };
    let means = || grid.pairs.iter().map(|pair| pair.metrics[at].1.mean);
    let least = means().fold(0.0, f64::min);
    let most = means().fold(0.0, f64::max);
    let level = |mean: f64| mean / most.max(-least).max(f64::MIN_POSITIVE);
    let patch = |pair: &Matchup| {
        let reading = reading(pair);
        let text = match metric.is_event && reading.estimate.is_chance {
            true => pairs::share(reading.estimate),
            false => reading.value(),
        };
        let fill = match reading.is_defined() {
            true => Colour::shade(level(reading.estimate.mean)),
            false => Colour::PAPER,
        };
        let tip = format!("{}: {}", title(pair), reading.text());
        Patch::new(text, String::new(), tip, fill)
    };
    let file = format!("matchups_{}", at + 1);
    let mut chart = grid.chart(
        &file,
        format!("{}: each unit against each other", metric.name),
        patch,
    );
    chart.note = format!(
        "That of the row, as the mean of both acting orders.{}",
        chart.note
    );
    let end = |mean: f64| match metric.is_event {
        true => (number::percent(mean), level(mean)),
        false => (number::exact(mean), level(mean)),
    };
    chart.legend = shade_key([end(most), end(least)]);
    chart
}

fn add_going_first(report: &mut Report, answer: &MatchupsAnswer) {
    const NO_DIFFERENCE: &str = "Going first makes no clear difference to any pair.";
    const ABOUT_THE_BARS: &str =
        "How much more often the unit that is named first wins when it acts first.";
    let pairs = answer.by_worth_of_going_first().into_iter();
    let bars: Vec<Bar> = pairs.take(MOST_BARS).map(going_first_bar).collect();
    let heading = Block::Heading("The worth of going first".to_owned());
    report.add_to(Shown::InTerminal, heading);
    let note = if answer.order_matters() {
        let row = |bar: &Bar| vec![bar.label.clone(), bar.text.clone()];
        let grid = TextTable::new([""; 0], bars.iter().take(MOST_ROWS).map(row));
        report.add_to(Shown::InTerminal, Block::Grid(grid));
        ABOUT_THE_BARS.to_owned()
    } else {
        report.add_to(Shown::InTerminal, Block::Text(NO_DIFFERENCE.to_owned()));
        format!("{NO_DIFFERENCE} {ABOUT_THE_BARS}")
    };
    let ends = bars
        .iter()
        .flat_map(|bar| [bar.interval.low, bar.interval.high]);
    let axis = ChartAxis::of_amounts("Extra wins, in percentage points", ends, (100.0, ""));
    let chart = Chart::new(
        "matchups_first",
        format!("{}: the worth of going first", answer.name),
        vec![Plot::Bars(Bars { axis, bars }).into()],
    );
    report.add(Block::Chart(Chart { note, ..chart }));
}

fn going_first_bar(pair: &Matchup) -> Bar {
    let worth = pair.worth_of_going_first();
    Bar {
        label: title(pair),
        value: worth.by,
        interval: worth.interval,
        text: number::shift(worth, true),
        colour: Colour::QUIET,
        goal: None,
    }
}
