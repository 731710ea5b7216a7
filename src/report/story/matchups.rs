//! How each unit fares against each other one.

use serde_json::json;

use super::{method_of, shade_key};
use crate::outcome::{Inputs, document};
use crate::report::chart::{Bar, Bars, Chart, ChartAxis, Colour, Heat, Patch, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable, number};
use crate::study::matchups::{Matchups, Pair};
use crate::table::{self, Frame};

const MOST_BARS: usize = 15;

pub fn matchups(name: &str, matchups: &Matchups, inputs: Inputs) -> Report {
    let (unit, pairs) = (
        |at: usize| matchups.units[at].0.as_str(),
        || matchups.pairs.iter(),
    );
    let all = || 0..matchups.units.len();
    let best: Vec<&str> = all()
        .filter(|at| matchups.of(*at).iter().all(Pair::is_better))
        .map(unit)
        .collect();
    let worst: Vec<&str> = all()
        .filter(|at| !matchups.of(*at).iter().any(Pair::is_better))
        .map(unit)
        .collect();
    let finding = match (best.first(), worst.len()) {
        (None, count) if count == matchups.units.len() => {
            "No unit clearly beats any other.".to_owned()
        }
        (Some(best), _) if matchups.units.len() == 2 => {
            let wins = pairs()
                .filter(|pair| pair.is_better())
                .map(|pair| Reading::chance(pair.wins).text());
            format!(
                "{best} beats {} in {} of fights.",
                worst.concat(),
                wins.collect::<String>()
            )
        }
        (best, count) => {
            let lead = best.map_or("No unit beats all the others.".to_owned(), |unit| {
                format!("{unit} beats all the others.")
            });
            if count == 0 {
                lead
            } else {
                format!(
                    "{lead} {} {} none.",
                    crate::source::names::list(&worst),
                    if count == 1 { "beats" } else { "beat" }
                )
            }
        }
    };
    let json = pairs().map(|pair| {
        let (interval, [first, second]) = (pair.wins.interval(), pair.by_order.map(|wins| wins.mean));
        json!({
            "unit": unit(pair.unit), "against": unit(pair.against), "wins": pair.wins.mean, "losses": pair.losses.mean,
            "low": interval.low, "high": interval.high, "wins_first": first, "wins_second": second, "count": matchups.units[pair.unit].1,
            "method": if pair.wins.trials.is_some() { "sample" } else { "exact" }, "trials": pair.wins.trials,
        })
    });
    let sheet = CsvTable::new("matchups")
        .text("unit", pairs().map(|pair| unit(pair.unit)))
        .text("against", pairs().map(|pair| unit(pair.against)))
        .decimal("wins", pairs().map(|pair| pair.wins.mean))
        .decimal("losses", pairs().map(|pair| pair.losses.mean))
        .decimal("low", pairs().map(|pair| pair.wins.interval().low))
        .decimal("high", pairs().map(|pair| pair.wins.interval().high))
        .decimal("wins_first", pairs().map(|pair| pair.by_order[0].mean))
        .decimal("wins_second", pairs().map(|pair| pair.by_order[1].mean));
    let mut report = Report {
        stem: "matchups",
        title: format!("{name}: matchups"),
        finding,
        method: method_of(matchups.methods.iter().copied()),
        sheets: vec![sheet],
        json: document([
            json!({ "name": name, "seed": matchups.methods.iter().find_map(|it| it.seed()), "beats_all": best, "beats_none": worst, "pairs": json.collect::<Vec<_>>() }),
        ]),
        readings: pairs()
            .map(|pair| {
                (
                    format!("{} against {}", unit(pair.unit), unit(pair.against)),
                    Reading::chance(pair.wins),
                )
            })
            .collect(),
        inputs: vec![(name.to_owned(), inputs)],
        ..Report::default()
    };
    report.add_to(
        Shown::InTerminal,
        Block::Heading("How often each row beats each column, over both acting orders".to_owned()),
    );
    report.add(Block::Chart(wins_chart(name, matchups)));
    let bars = going_first(matchups);
    report.add_to(
        Shown::InTerminal,
        Block::Heading("The worth of going first".to_owned()),
    );
    let mut note =
        "How much more often the unit that is named first wins when it acts first.".to_owned();
    if matchups.order_matters() {
        let rows = bars
            .iter()
            .take(MOST_BARS / 2)
            .map(|bar| vec![bar.label.clone(), bar.text.clone()]);
        report.add_to(
            Shown::InTerminal,
            Block::Grid(TextTable::new([""; 0], rows)),
        );
    } else {
        let verdict = "Going first makes no clear difference to any pair.";
        note = format!("{verdict} {note}");
        report.add_to(Shown::InTerminal, Block::Text(verdict.to_owned()));
    }
    let axis = ChartAxis::of_amounts(
        "Extra wins, in percentage points",
        bars.iter()
            .flat_map(|bar| [bar.interval.low, bar.interval.high]),
        (100.0, ""),
    );
    let chart = Chart::new(
        "matchups_first",
        format!("{name}: the worth of going first"),
        vec![Plot::Bars(Bars { axis, bars }).into()],
    );
    report.add(Block::Chart(Chart { note, ..chart }));
    report
}

fn wins_chart(name: &str, matchups: &Matchups) -> Chart {
    let labels: Vec<String> = matchups
        .units
        .iter()
        .map(|(name, count)| {
            if *count == 1 {
                name.clone()
            } else {
                format!("{count} × {name}")
            }
        })
        .collect();
    let frame = Frame::standard(
        ["unit", "against"]
            .map(|name| table::Axis {
                name: name.to_owned(),
                labels: labels.clone(),
                written: labels.clone(),
                bands: None,
            })
            .into(),
    );
    let patch = |cell: usize| match matchups
        .of(cell / labels.len())
        .iter()
        .find(|pair| pair.against == cell % labels.len())
    {
        Some(pair) => {
            let [wins, losses] = [pair.wins, pair.losses].map(Reading::chance);
            let tip = format!(
                "{} against {}: wins {}, loses {}",
                labels[pair.unit],
                labels[pair.against],
                wins.text(),
                losses.text()
            );
            Patch::new(
                wins.value(),
                format!("loses {}", losses.value()),
                tip,
                Colour::shade(pair.wins.mean - pair.losses.mean),
            )
        }
        None => Patch::new("·".to_owned(), String::new(), String::new(), Colour::PAPER),
    };
    Chart {
        note: format!(
            "How often each row beats each column, over both acting orders.{}",
            Heat::caveat(&frame)
        ),
        legend: shade_key([
            ("the row always wins".to_owned(), 1.0),
            ("the row always loses".to_owned(), -1.0),
        ]),
        ..Chart::new(
            "matchups",
            format!("{name}: each unit against each other"),
            Heat::panels(&frame, patch),
        )
    }
}

/// The pairs in which the order matters most.
fn going_first(matchups: &Matchups) -> Vec<Bar> {
    let bar = |pair: &Pair| {
        let (worth, label) = (
            pair.worth_of_going_first(),
            format!(
                "{} against {}",
                matchups.units[pair.unit].0, matchups.units[pair.against].0
            ),
        );
        Bar {
            label,
            value: worth.by,
            interval: worth.interval,
            text: number::shift(worth, true),
            colour: Colour::series(0),
        }
    };
    let mut bars: Vec<Bar> = matchups.meetings().map(bar).collect();
    bars.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
    bars.truncate(MOST_BARS);
    bars
}
