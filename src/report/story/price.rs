//! What each unit should cost, and what its stats are worth.

use indexmap::IndexMap;

use super::pairs::{self, PairGrid, margin_text, share};
use crate::report::chart::{Bar, Bars, Chart, ChartAxis, Colour, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable, number};
use crate::source::names;
use crate::stats::{Estimate, Interval};
use crate::study::matchups::Matchup;
use crate::study::price::{PriceAnswer, PricedUnit, StatWorth};

const MOST_BARS: usize = 60;
/// With more steps than this, the terminal has only a line for each stat.
const MOST_STEPS_IN_TERMINAL: usize = 30;

pub fn price(answer: &PriceAnswer) -> Report {
    let mut report = Report {
        stem: "price",
        title: format!("{}: fair costs", answer.name),
        finding: finding(answer),
        method: method(answer),
        sheets: vec![
            units_sheet(&answer.units),
            pairs::sheet("price_pairs", &answer.pairs),
        ],
        readings: answer.units.iter().map(reading).collect(),
        inputs: vec![(answer.name.clone(), answer.inputs.clone())],
        ..Report::default()
    };
    add_costs(&mut report, answer);
    report.add(Block::Chart(costs_chart(answer)));
    let lopsided = answer.lopsided().into_iter().map(lopsided_line);
    report.add_list("Pairs that no price can even out", lopsided.collect());
    pairs::add_stalemates(&mut report, &answer.pairs);
    let grid = PairGrid {
        units: answer.units.iter().map(|unit| &unit.entrant).collect(),
        pairs: &answer.pairs,
    };
    let title = format!(
        "{}: each unit against each other, at the fair costs",
        answer.name
    );
    report.add_to(
        Shown::OnPage,
        Block::Chart(grid.wins_chart("price_pairs", title)),
    );
    if let Some(worths) = &answer.stats {
        add_stats(&mut report, worths, &answer.name);
    }
    report
}

fn finding(answer: &PriceAnswer) -> String {
    let lead = format!("At {} points a side,", names::grouped(answer.budget));
    let mispriced = || {
        answer
            .units
            .iter()
            .filter(|it| it.is_priced && it.is_mispriced())
    };
    let claim = |unit: &PricedUnit, fault: &str| {
        let listed = number::exact(unit.listed);
        let fair = cost_text(unit, 1);
        format!(
            "{} is the most {fault}: it is listed at {listed}, and worth {fair}.",
            unit.unit
        )
    };
    let under = mispriced().find(|unit| unit.rise() > 0.0);
    let over = mispriced().rfind(|unit| unit.rise() < 0.0);
    let claims = [
        under.map(|it| claim(it, "underpriced")),
        over.map(|it| claim(it, "overpriced")),
    ];
    let claims: Vec<String> = claims.into_iter().flatten().collect();
    match claims.is_empty() {
        true => format!("{lead} no listed cost is clearly unfair."),
        false => format!("{lead} {}", claims.join(" ")),
    }
}

fn method(answer: &PriceAnswer) -> String {
    let Some((trials, seed)) = answer.trials.zip(answer.seed) else {
        return "Solved exactly.".to_owned();
    };
    let confirmed = if answer.confirmed {
        ", and confirmed on fresh dice"
    } else {
        ""
    };
    format!(
        "Sampled: {} trials in all, seed {seed}{confirmed}. ± is the 95% interval.",
        names::grouped(trials)
    )
}

fn reading(unit: &PricedUnit) -> (String, Reading) {
    let interval = Interval {
        low: unit.low,
        high: unit.high,
    };
    let reading = Reading {
        estimate: Estimate::with_interval(unit.cost, interval),
        is_event: false,
    };
    (format!("the cost of {}", unit.unit), reading)
}

/// The fair cost of so many figures.
fn cost_text(unit: &PricedUnit, figures: u64) -> String {
    if !unit.is_priced {
        return "–".to_owned();
    }
    let figures = figures as f64;
    let interval = Interval {
        low: unit.low * figures,
        high: unit.high * figures,
    };
    let text = number::change(unit.cost * figures, interval, false);
    text.trim_start_matches('+').to_owned()
}

fn rise_interval(unit: &PricedUnit) -> Interval {
    Interval {
        low: unit.low / unit.listed - 1.0,
        high: unit.high / unit.listed - 1.0,
    }
}

fn rise_text(unit: &PricedUnit) -> String {
    match unit.is_priced {
        true => signed_percent(unit.rise()),
        false => "no fair cost".to_owned(),
    }
}

fn signed_percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 => "0%".to_owned(),
        percent => format!("{percent:+}%"),
    }
}

fn add_costs(report: &mut Report, answer: &PriceAnswer) {
    let has_squads = answer.units.iter().any(|unit| unit.count > 1);
    let mut head = vec!["one figure of", "listed", "fair", "change", "margin"];
    if has_squads {
        head.extend(["count", "listed", "fair"]);
    }
    let row = |unit: &PricedUnit| {
        let mut row = vec![
            unit.unit.clone(),
            number::exact(unit.listed),
            cost_text(unit, 1),
            rise_text(unit),
            margin_text(unit.margin, unit.margin_interval),
        ];
        if has_squads {
            let listed = number::exact(unit.listed * unit.count as f64);
            row.extend([unit.count.to_string(), listed, cost_text(unit, unit.count)]);
        }
        row
    };
    report.add(Block::Grid(TextTable::new(
        head,
        answer.units.iter().map(row),
    )));
    let mut about = "A margin is wins less losses in a hundred fights, over all the others, at the listed costs. \
        The fair costs make each margin zero, and have the same total."
        .to_owned();
    if has_squads {
        about += " The last columns are for the whole unit.";
    }
    report.add(Block::Text(about));
}

fn costs_chart(answer: &PriceAnswer) -> Chart {
    let bar = |unit: &PricedUnit| Bar {
        label: unit.unit.clone(),
        value: unit.rise(),
        interval: rise_interval(unit),
        text: format!("{} → {}", number::exact(unit.listed), cost_text(unit, 1)),
        colour: Colour::series(usize::from(unit.rise() < 0.0)),
        goal: None,
    };
    let mut priced: Vec<&PricedUnit> = answer.units.iter().filter(|it| it.is_priced).collect();
    let mut note = "How far the cost of one figure has to move to be fair.".to_owned();
    if priced.len() > MOST_BARS {
        priced.drain(MOST_BARS / 2..priced.len() - MOST_BARS / 2);
        note += " Those that move least are left out.";
    }
    let bars = priced.into_iter().map(bar).collect();
    let title = format!("{}: listed and fair costs", answer.name);
    Chart {
        note,
        legend: vec![
            ("too cheap".to_owned(), Colour::series(0)),
            ("too dear".to_owned(), Colour::series(1)),
        ],
        ..Chart::new(
            "price",
            title,
            vec![percent_bars("Change in cost", bars).into()],
        )
    }
}

fn percent_bars(title: &str, bars: Vec<Bar>) -> Plot {
    let ends = bars
        .iter()
        .flat_map(|bar| [bar.interval.low, bar.interval.high]);
    let axis = ChartAxis::of_amounts(title, ends, (100.0, "%"));
    Plot::Bars(Bars { axis, bars })
}

fn lopsided_line(pair: &Matchup) -> String {
    let wins = share(pair.wins);
    format!(
        "{}: wins {wins}, loses {}",
        pairs::title(pair),
        share(pair.losses)
    )
}

fn units_sheet(units: &[PricedUnit]) -> CsvTable {
    let units = || units.iter();
    CsvTable::new("price")
        .text("unit", units().map(|unit| &unit.unit))
        .decimal("listed", units().map(|unit| unit.listed))
        .decimal("cost", units().map(|unit| unit.cost))
        .decimal("low", units().map(|unit| unit.low))
        .decimal("high", units().map(|unit| unit.high))
        .decimal("margin", units().map(|unit| unit.margin))
        .whole("count", units().map(|unit| unit.count as i64))
}

fn add_stats(report: &mut Report, worths: &[StatWorth], name: &str) {
    report.sheets.push(stats_sheet(worths));
    report.add(Block::Heading(
        "What one step of a stat is worth, for one figure".to_owned(),
    ));
    if worths.is_empty() {
        return report.add(Block::Text(
            "No stat that these fights read can go up.".to_owned(),
        ));
    }
    let stats = by_stat(worths);
    let shown = match worths.len() <= MOST_STEPS_IN_TERMINAL {
        true => Shown::Everywhere,
        false => {
            report.add(Block::Grid(summary(&stats)));
            Shown::OnPage
        }
    };
    let row = |step: &StatWorth| {
        let interval = Interval {
            low: step.low,
            high: step.high,
        };
        vec![
            step.stat.clone(),
            step.unit.clone(),
            format!("{} → {}", step.from, step.to),
            number::change(step.worth, interval, false),
            signed_percent(step.share),
        ]
    };
    let rows = stats
        .iter()
        .flat_map(|stat| stat.0.iter().copied())
        .map(row);
    let table = TextTable::new(["stat", "unit", "step", "points", "of its cost"], rows);
    report.add_to(shown, Block::Grid(table.with_words_in(0..3)));
    report.add(Block::Chart(stats_chart(&stats, name)));
}

/// The steps of one stat, from the unit that gains the least share of its cost to the one that gains most.
struct StatAcrossUnits<'a>(Vec<&'a StatWorth>);

impl StatAcrossUnits<'_> {
    fn typical_share(&self) -> f64 {
        let count = self.0.len();
        self.0[(count - 1) / 2]
            .share
            .midpoint(self.0[count / 2].share)
    }

    fn ends(&self) -> [&StatWorth; 2] {
        [self.0[0], self.0[self.0.len() - 1]]
    }
}

/// The stat that is typically worth most is first.
fn by_stat(worths: &[StatWorth]) -> Vec<StatAcrossUnits<'_>> {
    let mut sorted: Vec<&StatWorth> = worths.iter().collect();
    sorted.sort_by(|a, b| a.share.total_cmp(&b.share));
    let mut steps: IndexMap<&str, Vec<&StatWorth>> = IndexMap::new();
    for step in sorted {
        steps.entry(&step.stat).or_default().push(step);
    }
    let mut stats: Vec<_> = steps.into_values().map(StatAcrossUnits).collect();
    stats.sort_by(|a, b| b.typical_share().total_cmp(&a.typical_share()));
    stats
}

fn summary(stats: &[StatAcrossUnits]) -> TextTable {
    let row = |stat: &StatAcrossUnits| {
        let [least, most] = stat.ends().map(|step| {
            let points = number::exact((step.worth * 10.0).round() / 10.0);
            format!(
                "{} ({points} points) for {}",
                signed_percent(step.share),
                step.unit
            )
        });
        vec![
            stat.0[0].stat.clone(),
            signed_percent(stat.typical_share()),
            least,
            most,
        ]
    };
    TextTable::new(
        ["stat", "typically", "least", "most"],
        stats.iter().map(row),
    )
    .with_words_in([0, 2, 3])
}

fn stats_chart(stats: &[StatAcrossUnits], name: &str) -> Chart {
    let bar = |stat: &StatAcrossUnits| {
        let [low, high] = stat.ends().map(|step| step.share);
        let typical = stat.typical_share();
        Bar {
            label: stat.0[0].stat.clone(),
            value: typical,
            interval: Interval { low, high },
            text: signed_percent(typical),
            colour: Colour::series(usize::from(typical < 0.0)),
            goal: None,
        }
    };
    let bars = stats.iter().take(MOST_BARS).map(bar).collect();
    let title = format!("{name}: what one step up in a stat is worth");
    let panel = percent_bars("Share of the unit's fair cost", bars);
    Chart {
        note: "A bar is the median over the units. Its line runs from the unit that gains least to the one that gains most.".to_owned(),
        ..Chart::new("price_stats", title, vec![panel.into()])
    }
}

fn stats_sheet(worths: &[StatWorth]) -> CsvTable {
    let steps = || worths.iter();
    CsvTable::new("price_stats")
        .text("unit", steps().map(|step| &step.unit))
        .text("stat", steps().map(|step| &step.stat))
        .text("from", steps().map(|step| &step.from))
        .text("to", steps().map(|step| &step.to))
        .decimal("worth", steps().map(|step| step.worth))
        .decimal("low", steps().map(|step| step.low))
        .decimal("high", steps().map(|step| step.high))
        .decimal("share", steps().map(|step| step.share))
}
