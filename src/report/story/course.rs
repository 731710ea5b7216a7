//! The fight in time: who has won and who still stands after each round, and how long it takes each side to win.

use super::colours::{side_colours, tint};
use super::titles::{metric_title, side_title};
use super::{method_of, sample_sizes};
use crate::engine::AfterRound;
use crate::outcome::{MetricKey, Outcome, UnitId};
use crate::report::Reading;
use crate::report::chart::{Chart, ChartAxis, Colour, Curve, CurvePlot, Panel, Plot, Point};
use crate::report::csv::CsvTable;
use crate::source::names;
use crate::stats::{Estimate, Interval};
use crate::study::course::Unfolding;

/// A chart ends once all but this share of the fights have.
const TAIL: f64 = 0.002;
const FEWEST_ROUNDS_DRAWN: usize = 3;
/// With more than this, columns side by side are too thin to see, and lines are drawn.
const MOST_COLUMNS: usize = 90;

pub struct CourseStory<'a> {
    pub outcome: &'a Outcome,
    pub unfolding: &'a Unfolding,
}

struct RoundRow<'a> {
    round: i64,
    key: &'a MetricKey,
    estimate: &'a Estimate,
}

fn sheet(name: &'static str, rows: &[RoundRow]) -> CsvTable {
    let intervals: Vec<Interval> = rows.iter().map(|row| row.estimate.interval()).collect();
    CsvTable::new(name)
        .whole("round", rows.iter().map(|row| row.round))
        .text("metric", rows.iter().map(|row| row.key))
        .decimal("mean", rows.iter().map(|row| row.estimate.mean))
        .decimal("low", intervals.iter().map(|interval| interval.low))
        .decimal("high", intervals.iter().map(|interval| interval.high))
}

/// One line of a chart.
struct RoundCurve {
    label: String,
    colour: Colour,
    /// From round 1 on.
    readings: Vec<Reading>,
}

impl RoundCurve {
    fn curve(&self) -> Curve {
        let point = |(round, reading): (i32, &Reading)| Point {
            x: round.into(),
            y: reading.estimate.mean,
            interval: reading.estimate.interval(),
            tip: format!("{}, round {round}: {}", self.label, reading.text()),
        };
        Curve {
            colour: self.colour,
            points: (1..).zip(&self.readings).map(point).collect(),
        }
    }
}

/// For a chart of what a sampled run follows in trials of its own.
pub fn own_method(unfolding: &Unfolding) -> Option<String> {
    let is_sampled = unfolding.method.trials().is_some();
    is_sampled.then(|| method_of([unfolding.method]))
}

impl CourseStory<'_> {
    /// What a reader of by_round.csv has to know, if anything.
    pub fn caveat(&self) -> Option<String> {
        let mut parts = Vec::new();
        if let Some(trials) = self
            .unfolding
            .method
            .trials()
            .filter(|own| Some(*own) < self.outcome.trials())
        {
            parts.push(format!("rests on {}", sample_sizes(&[trials])));
        }
        let followed = self.unfolding.course.len() as i64;
        if self.outcome.metrics[&MetricKey::rounds()]
            .distribution
            .quantile(1.0 - TAIL)
            > followed
        {
            parts.push(format!(
                "stops at round {}",
                names::grouped(followed as u64)
            ));
        }
        (!parts.is_empty()).then(|| format!("by_round.csv {}.", parts.join(", and ")))
    }

    /// How the fight stands after each round, and the chance that it ends in each.
    pub fn sheets(&self) -> [CsvTable; 2] {
        let forces = &self.outcome.forces;
        let endings = forces.endings();
        let units = forces.units.iter();
        let outs: Vec<MetricKey> = units.map(|unit| MetricKey::out(&unit.name)).collect();
        let mut standing = Vec::new();
        let mut ending = Vec::new();
        for (round, after) in (1..).zip(&self.unfolding.course) {
            let row = |(key, estimate)| RoundRow {
                round,
                key,
                estimate,
            };
            let so_far = endings.iter().zip(&after.endings).map(row);
            standing.extend(so_far.filter(|row| *row.key != MetricKey::draw()));
            standing.extend(outs.iter().zip(&after.out).map(row));
            ending.extend(endings.iter().zip(&after.ends_now).map(row));
        }
        [
            sheet("by_round", &standing),
            sheet("rounds_by_winner", &ending),
        ]
    }

    /// `None` for a fight of one round, as are the other charts.
    pub fn wins_chart(&self, file: &str) -> Option<Chart> {
        let curves = self.ending_curves(|after| &after.endings)?;
        let panel = self.panel(&curves, "After round", "Share of fights", None);
        let note = "Each point is how fights would end if they stopped after that round.";
        Some(self.chart(file, "who has won after each round", note, &curves, panel))
    }

    pub fn length_chart(&self, file: &str) -> Option<Chart> {
        let mut curves = self.ending_curves(|after| &after.ends_now)?;
        curves.retain(|curve| curve.readings.iter().any(|it| it.estimate.mean > 0.0));
        let has_columns = curves.len() * curves.first()?.readings.len() <= MOST_COLUMNS;
        let room = has_columns.then_some(1.0);
        let panel = self.panel(
            &curves,
            "Round in which the fight ends",
            "Share of fights",
            room,
        );
        let mut chart = self.chart(file, "how long it lasts, by who wins", "", &curves, panel);
        for (side, key) in self.outcome.forces.endings().iter().enumerate() {
            let title = metric_title(&self.outcome.forces, key);
            let mut labels = chart.legend.iter_mut().map(|(label, _)| label);
            let label = labels.find(|label| key.is_win() && **label == title);
            if let Some((label, rounds)) = label.zip(self.unfolding.rounds_to_end(side)) {
                *label += &format!(", in {} rounds on average", Reading::from(&rounds).text());
            }
        }
        Some(chart)
    }

    /// A line for each unit, or for each side where the units are too many to tell apart.
    pub fn standing_chart(&self, file: &str) -> Option<Chart> {
        let forces = &self.outcome.forces;
        let mut curves = Vec::new();
        let colours = side_colours(forces);
        let by_unit = forces.units.len() <= Colour::SERIES.len();
        for (side, name) in forces.sides.iter_enumerated().take(Colour::SERIES.len()) {
            let units: Vec<UnitId> = forces.units_on(side).map(|(unit, _)| unit).collect();
            let colour = colours[side.index()];
            if !by_unit {
                curves.push(self.standing_curve(side_title(forces, side), colour, &units)?);
                continue;
            }
            for (at, unit) in units.iter().enumerate() {
                let label = match &forces.units[*unit].name {
                    own if own.starts_with(name.as_str()) => names::spaced(own),
                    own => format!("{} ({})", names::spaced(name), names::spaced(own)),
                };
                curves.push(self.standing_curve(label, tint(colour, at, units.len()), &[*unit])?);
            }
        }
        let panel = self.panel(&curves, "After round", "Share of its figures", None);
        let note = "A figure counts as standing unless it is out.";
        Some(self.chart(
            file,
            "who still stands after each round",
            note,
            &curves,
            panel,
        ))
    }

    fn drawn_rounds(&self) -> Option<&[AfterRound]> {
        let course = &self.unfolding.course;
        let usual = self.outcome.metrics[&MetricKey::rounds()]
            .distribution
            .quantile(1.0 - TAIL);
        let rounds = (usual as usize).max(FEWEST_ROUNDS_DRAWN).min(course.len());
        (rounds > 1).then(|| &course[..rounds])
    }

    /// Each side's wins, and each other ending that comes about.
    fn ending_curves(&self, chances: fn(&AfterRound) -> &Vec<Estimate>) -> Option<Vec<RoundCurve>> {
        let rounds = self.drawn_rounds()?;
        let colours = side_colours(&self.outcome.forces);
        let mut curves = Vec::new();
        for (at, key) in self.outcome.forces.endings().iter().enumerate() {
            let readings: Vec<Reading> = rounds
                .iter()
                .map(|after| Reading::chance(chances(after)[at]))
                .collect();
            let comes_about = readings.iter().any(|reading| reading.estimate.mean > 0.0);
            let colour = match key {
                _ if key.is_win() && at < Colour::SERIES.len() => colours[at],
                _ if key.is_win() || !comes_about => continue,
                _ if *key == MetricKey::draw() => Colour::QUIET,
                _ => Colour::GREY,
            };
            let label = metric_title(&self.outcome.forces, key);
            curves.push(RoundCurve {
                label,
                colour,
                readings,
            });
        }
        Some(curves)
    }

    /// The losses of several units are not independent, so their spreads are added as if they went together.
    fn standing_curve(
        &self,
        label: String,
        colour: Colour,
        units: &[UnitId],
    ) -> Option<RoundCurve> {
        let sizes = units
            .iter()
            .map(|unit| self.outcome.forces.units[*unit].figures.len());
        let figures = sizes.sum::<usize>() as f64;
        let standing = |after: &AfterRound| {
            let losses = || units.iter().map(|unit| after.out[*unit]);
            let out = losses().map(|it| it.mean).sum::<f64>() / figures;
            let spread = losses().map(|it| it.variance.sqrt()).sum::<f64>() / figures;
            Reading::chance(Estimate {
                variance: spread * spread,
                is_chance: figures == 1.0,
                ..Estimate::chance(1.0 - out, self.unfolding.method.trials())
            })
        };
        let readings = self.drawn_rounds()?.iter().map(standing).collect();
        Some(RoundCurve {
            label,
            colour,
            readings,
        })
    }

    fn panel(
        &self,
        curves: &[RoundCurve],
        across: &str,
        up: &str,
        column_room: Option<f64>,
    ) -> Panel {
        let rounds = curves.first().map_or(1, |curve| curve.readings.len());
        let curves: Vec<Curve> = curves.iter().map(RoundCurve::curve).collect();
        let heights = curves
            .iter()
            .flat_map(|curve| &curve.points)
            .map(|point| point.y);
        Panel::from(Plot::Graph(CurvePlot {
            x: ChartAxis::of_numbers(across, (1, rounds as i64), 0.6),
            y: ChartAxis::of_readings(up, heights, true),
            curves,
            column_room,
            goal: None,
        }))
    }

    fn chart(
        &self,
        file: &str,
        what: &str,
        note: &str,
        curves: &[RoundCurve],
        panel: Panel,
    ) -> Chart {
        let mut notes = vec![note.to_owned()];
        if self.outcome.forces.sides.len() > Colour::SERIES.len() {
            notes.push(format!(
                "The first {} sides are drawn.",
                Colour::SERIES.len()
            ));
        }
        notes.retain(|note| !note.is_empty());
        Chart {
            note: notes.join(" "),
            own_method: own_method(self.unfolding),
            legend: curves
                .iter()
                .map(|curve| (curve.label.clone(), curve.colour))
                .collect(),
            ..Chart::new(file, format!("{}: {what}", self.outcome.name), vec![panel])
        }
    }
}
