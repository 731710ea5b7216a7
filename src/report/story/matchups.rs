//! How each unit fares against each other one.

use super::{method_of, shade_key};
use crate::report::chart::{Bar, Bars, Chart, ChartAxis, Colour, Heat, Patch, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable, number};
use crate::source::names;
use crate::study::matchups::{Entrant, Matchup, MatchupsAnswer};
use crate::table::{Axis, Frame};

const MOST_BARS: usize = 15;
const MOST_ROWS: usize = 7;
const ABOUT_THE_GRID: &str = "How often each row beats each column, over both acting orders";

pub fn matchups(answer: &MatchupsAnswer) -> Report {
    let reading = |pair: &Matchup| (title(pair), Reading::chance(pair.wins));
    let mut report = Report {
        stem: "matchups",
        title: format!("{}: matchups", answer.name),
        finding: finding(answer),
        method: method_of(answer.methods.iter().copied()),
        sheets: vec![sheet(answer)],
        readings: answer.pairs.iter().map(reading).collect(),
        inputs: vec![(answer.name.clone(), answer.inputs.clone())],
        ..Report::default()
    };
    report.add_to(Shown::InTerminal, Block::Heading(ABOUT_THE_GRID.to_owned()));
    report.add(Block::Chart(wins_chart(answer)));
    add_going_first(&mut report, answer);
    report
}

fn title(pair: &Matchup) -> String {
    format!("{} against {}", pair.unit.name, pair.against.name)
}

fn finding(answer: &MatchupsAnswer) -> String {
    let Some(win) = answer.pairs.iter().find(|pair| pair.is_clear_win()) else {
        return "No unit clearly beats any other.".to_owned();
    };
    if answer.entrants.len() == 2 {
        let wins = Reading::chance(win.wins).text();
        return format!(
            "{} beats {} in {wins} of fights.",
            win.unit.name, win.against.name
        );
    }
    let best = answer.beats_all.first().map_or("No unit", String::as_str);
    let lead = format!("{best} beats all the others.");
    match &answer.beats_none[..] {
        [] => lead,
        [only] => format!("{lead} {only} beats none."),
        several => format!("{lead} {} beat none.", names::list(several)),
    }
}

fn sheet(answer: &MatchupsAnswer) -> CsvTable {
    let pairs = || answer.pairs.iter();
    CsvTable::new("matchups")
        .text("unit", pairs().map(|pair| &pair.unit.name))
        .text("against", pairs().map(|pair| &pair.against.name))
        .decimal("wins", pairs().map(|pair| pair.wins.mean))
        .decimal("losses", pairs().map(|pair| pair.losses.mean))
        .decimal("low", pairs().map(|pair| pair.wins.interval().low))
        .decimal("high", pairs().map(|pair| pair.wins.interval().high))
        .decimal("wins_first", pairs().map(|pair| pair.wins_first.mean))
        .decimal("wins_second", pairs().map(|pair| pair.wins_second.mean))
}

fn label(entrant: &Entrant) -> String {
    match entrant.figures {
        1 => entrant.name.clone(),
        count => format!("{count} × {}", entrant.name),
    }
}

fn wins_chart(answer: &MatchupsAnswer) -> Chart {
    let labels: Vec<String> = answer.entrants.iter().map(label).collect();
    let axis = |name: &str| Axis {
        name: name.to_owned(),
        labels: labels.clone(),
        written: labels.clone(),
        bands: None,
    };
    let frame = Frame::standard(vec![axis("unit"), axis("against")]);
    let patch = |cell: usize| {
        let row = answer.matchups_of(&answer.entrants[cell / labels.len()]);
        let column = cell % labels.len();
        match row.iter().find(|pair| pair.against.place == column) {
            Some(pair) => wins_patch(pair),
            None => Patch::new("·".to_owned(), String::new(), String::new(), Colour::PAPER),
        }
    };
    let title = format!("{}: each unit against each other", answer.name);
    Chart {
        note: format!("{ABOUT_THE_GRID}.{}", Heat::caveat(&frame)),
        legend: shade_key([
            ("the row always wins".to_owned(), 1.0),
            ("the row always loses".to_owned(), -1.0),
        ]),
        ..Chart::new("matchups", title, Heat::panels(&frame, patch))
    }
}

fn wins_patch(pair: &Matchup) -> Patch {
    let wins = Reading::chance(pair.wins);
    let losses = Reading::chance(pair.losses);
    let tip = format!(
        "{} against {}: wins {}, loses {}",
        label(&pair.unit),
        label(&pair.against),
        wins.text(),
        losses.text()
    );
    let detail = format!("loses {}", losses.value());
    let shade = Colour::shade(pair.wins.mean - pair.losses.mean);
    Patch::new(wins.value(), detail, tip, shade)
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
        colour: Colour::series(0),
        goal: None,
    }
}
