//! What `matchups` and `price` both show of each unit against each other one.

use std::collections::HashMap;

use super::shade_key;
use crate::report::chart::{Chart, Colour, Heat, Patch};
use crate::report::csv::CsvTable;
use crate::report::{Reading, Report, number};
use crate::stats::digits::fixed;
use crate::stats::{Estimate, Interval};
use crate::study::matchups::{Entrant, Matchup};
use crate::table::{Axis, Frame};

pub const ABOUT_THE_GRID: &str = "How often each row beats each column, over both acting orders";

/// The pairs, with the order that their units are shown in.
pub struct PairGrid<'a> {
    pub units: Vec<&'a Entrant>,
    pub pairs: &'a [Matchup],
}

impl PairGrid<'_> {
    /// It has no note or legend yet.
    pub fn chart(&self, file: &str, title: String, patch: impl Fn(&Matchup) -> Patch) -> Chart {
        let labels: Vec<String> = self.units.iter().copied().map(label).collect();
        let axis = |name: &str| Axis {
            name: name.to_owned(),
            labels: labels.clone(),
            written: labels.clone(),
            bands: None,
        };
        let frame = Frame::standard(vec![axis("unit"), axis("against")]);
        let by_places = self
            .pairs
            .iter()
            .map(|it| ([it.unit.place, it.against.place], it));
        let by_places: HashMap<[usize; 2], &Matchup> = by_places.collect();
        let patch = |cell: usize| {
            let places = [cell / labels.len(), cell % labels.len()].map(|at| self.units[at].place);
            match by_places.get(&places) {
                Some(pair) => patch(pair),
                None => Patch::new("·".to_owned(), String::new(), String::new(), Colour::PAPER),
            }
        };
        Chart {
            note: Heat::caveat(&frame).to_string(),
            ..Chart::new(file, title, Heat::panels(&frame, patch))
        }
    }

    pub fn wins_chart(&self, file: &str, title: String) -> Chart {
        let mut chart = self.chart(file, title, wins_patch);
        chart.note = format!("{ABOUT_THE_GRID}.{}", chart.note);
        chart.legend = shade_key([
            ("the row always wins".to_owned(), 1.0),
            ("the row always loses".to_owned(), -1.0),
        ]);
        chart
    }
}

pub fn title(pair: &Matchup) -> String {
    format!("{} against {}", pair.unit.name, pair.against.name)
}

/// `3 × Levy`
pub fn label(entrant: &Entrant) -> String {
    match entrant.figures {
        1.0 => entrant.name.clone(),
        figures => {
            let figures = number::exact((figures * 10.0).round() / 10.0);
            format!("{figures} × {}", entrant.name)
        }
    }
}

pub fn sheet(name: &'static str, pairs: &[Matchup]) -> CsvTable {
    let pairs = || pairs.iter();
    CsvTable::new(name)
        .text("unit", pairs().map(|pair| &pair.unit.name))
        .text("against", pairs().map(|pair| &pair.against.name))
        .decimal("wins", pairs().map(|pair| pair.wins.mean))
        .decimal("losses", pairs().map(|pair| pair.losses.mean))
        .decimal("low", pairs().map(|pair| pair.wins.interval().low))
        .decimal("high", pairs().map(|pair| pair.wins.interval().high))
        .decimal("wins_first", pairs().map(|pair| pair.wins_first.mean))
        .decimal("wins_second", pairs().map(|pair| pair.wins_second.mean))
        .decimal("undecided", pairs().map(|pair| pair.undecided.mean))
}

pub fn add_stalemates(report: &mut Report, pairs: &[Matchup]) {
    let stuck = pairs
        .iter()
        .filter(|it| it.is_in_order() && it.is_stalemate());
    let mut stuck: Vec<&Matchup> = stuck.collect();
    stuck.sort_by(|a, b| b.undecided.mean.total_cmp(&a.undecided.mean));
    let line = |pair: &Matchup| format!("{}: {} undecided", title(pair), share(pair.undecided));
    report.add_list("Stalemates", stuck.into_iter().map(line).collect());
}

/// A chance among many. A bound such as `<0.4%` for no wins would look larger than the `0.1%` of one win,
/// so all that rest on as many trials have as many digits, and the two ends are words.
pub fn share(chance: Estimate) -> String {
    let Some(trials) = chance.trials else {
        return number::percent(chance.mean);
    };
    // An even chance is known to within 98 / √trials percentage points.
    let places = (-(98.0 / (trials as f64).sqrt() / 0.95).log10().floor()).max(0.0) as i32;
    let step = 10_f64.powi(-places);
    match chance.mean * 100.0 {
        percent if percent < 1e-9 => "none".to_owned(),
        percent if percent > 100.0 - 1e-9 => "all".to_owned(),
        percent if percent < step => format!("<{}%", fixed(step, places)),
        percent if percent > 100.0 - step => format!(">{}%", fixed(100.0 - step, places)),
        percent => format!("{}%", fixed(percent, places)),
    }
}

/// `+12.3 ±0.4`, in percentage points.
pub fn margin_text(margin: f64, interval: Interval) -> String {
    let scaled = Interval {
        low: interval.low * 100.0,
        high: interval.high * 100.0,
    };
    number::change(margin * 100.0, scaled, false)
}

fn wins_patch(pair: &Matchup) -> Patch {
    let tip = format!(
        "{} against {}: wins {}, loses {}, undecided {}",
        label(&pair.unit),
        label(&pair.against),
        Reading::chance(pair.wins).text(),
        Reading::chance(pair.losses).text(),
        Reading::chance(pair.undecided).text(),
    );
    let detail = match pair.is_stalemate() {
        true => "stalemate".to_owned(),
        false => format!("loses {}", share(pair.losses)),
    };
    Patch::new(share(pair.wins), detail, tip, Colour::shade(pair.margin()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fewer_wins_never_look_like_more() {
        let seen = |wins: u64| share(Estimate::chance(wins as f64 / 2_000.0, Some(2_000)));
        assert_eq!(
            [0, 1, 19, 20, 1_000, 1_999, 2_000].map(seen),
            ["none", "<1%", "<1%", "1%", "50%", ">99%", "all"]
        );
    }
}
