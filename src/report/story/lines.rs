//! A grid of readings as a family of lines: one input runs across, another gives the lines, and any others the panels.

use crate::dice::Bounds;
use crate::report::chart::{Chart, ChartAxis, Colour, Curve, CurvePlot, Panel, Plot};
use crate::report::{Block, Reading, Report, Shown, TextTable};
use crate::table::{Axis, Frame};

const MOST_LINES: usize = 24;
const MOST_PANELS: usize = 12;
const MOST_ROWS_IN_TERMINAL: usize = 25;
const MOST_ROWS_ON_PAGE: usize = 500;
const MOST_COLUMNS_IN_TERMINAL: usize = 10;

/// How readings over two inputs or more are drawn.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum GridForm {
    #[default]
    Map,
    Lines,
}

pub struct LineFamily<'a> {
    pub file: &'a str,
    pub title: String,
    /// What the lines show, for the axis beside them.
    pub what: String,
    pub frame: &'a Frame,
    /// For each cell of the frame.
    pub readings: Vec<Option<Reading>>,
    pub roles: AxisRoles,
}

/// What each axis of a frame is used for.
pub struct AxisRoles {
    pub across: usize,
    /// `None` where there is no second axis, and so one line.
    lines: Option<usize>,
    panels: Vec<usize>,
}

impl AxisRoles {
    /// Numbers run across sooner than labels do, and a long axis sooner than a short one.
    pub fn chosen_for(frame: &Frame) -> Self {
        Self::among(frame, (0..frame.axes.len()).collect())
    }

    /// With a line for each label of the first axis.
    pub fn with_first_as_lines(frame: &Frame) -> Self {
        let mut roles = Self::among(frame, (1..frame.axes.len()).collect());
        roles.panels.splice(..0, roles.lines.replace(0));
        roles
    }

    fn among(frame: &Frame, mut axes: Vec<usize>) -> Self {
        let fitness = |axis: &usize| {
            let axis = &frame.axes[*axis];
            let length = axis.labels.len();
            let is_ordered = axis.bands.is_some() || numbers(axis).is_some();
            (length > 1, is_ordered, length)
        };
        let across = axes.iter().copied().max_by_key(fitness).unwrap_or(0);
        axes.retain(|axis| *axis != across);
        let lines = (!axes.is_empty()).then(|| axes.remove(0));
        Self {
            across,
            lines,
            panels: axes,
        }
    }
}

impl LineFamily<'_> {
    /// Adds the chart, and the same numbers as a table for each panel.
    pub fn add_to(&self, report: &mut Report) {
        report.add(Block::Chart(self.chart()));
        self.add_tables_to(report);
    }

    pub fn add_tables_to(&self, report: &mut Report) {
        for panel in 0..self.panel_count().min(MOST_PANELS) {
            if self.panel_count() > 1 {
                report.add(Block::Heading(self.panel_title(panel)));
            }
            let short = self.table(panel, MOST_ROWS_IN_TERMINAL, MOST_COLUMNS_IN_TERMINAL);
            let long = self.table(panel, MOST_ROWS_ON_PAGE, MOST_LINES);
            report.add_to(Shown::InTerminal, Block::Grid(short));
            report.add_to(Shown::OnPage, Block::Grid(long));
        }
        if self.across().labels.len() > MOST_ROWS_IN_TERMINAL
            || self.line_count() > MOST_COLUMNS_IN_TERMINAL
            || self.panel_count() > MOST_PANELS
        {
            let note = "Only some points are listed. `--json` and the CSV have them all.";
            report.add_to(Shown::InTerminal, Block::Text(note.to_owned()));
        }
    }

    fn across(&self) -> &Axis {
        &self.frame.axes[self.roles.across]
    }

    fn line_count(&self) -> usize {
        let lines = self.roles.lines;
        lines.map_or(1, |axis| self.frame.axes[axis].labels.len())
    }

    fn panel_count(&self) -> usize {
        let axes = self.roles.panels.iter();
        axes.map(|axis| self.frame.axes[*axis].labels.len())
            .product()
    }

    /// The key of each axis in a panel, where those of the lines and of the axis across are 0.
    fn keys_of_panel(&self, mut panel: usize) -> Vec<usize> {
        let mut keys = vec![0; self.frame.axes.len()];
        for &axis in self.roles.panels.iter().rev() {
            let length = self.frame.axes[axis].labels.len();
            keys[axis] = panel % length;
            panel /= length;
        }
        keys
    }

    fn reading(&self, panel: usize, line: usize, across: usize) -> Option<Reading> {
        let mut keys = self.keys_of_panel(panel);
        keys[self.roles.across] = across;
        if let Some(axis) = self.roles.lines {
            keys[axis] = line;
        }
        self.readings[self.frame.cell(&keys)]
    }

    fn panel_title(&self, panel: usize) -> String {
        let keys = self.keys_of_panel(panel);
        let axes = self.roles.panels.iter();
        let labels = axes.map(|&axis| {
            let Axis { name, written, .. } = &self.frame.axes[axis];
            format!("{name}: {}", written[keys[axis]])
        });
        labels.collect::<Vec<_>>().join(", ")
    }

    fn line_name(&self, line: usize) -> String {
        match self.roles.lines {
            Some(axis) => named(&self.frame.axes[axis], line),
            None => self.what.clone(),
        }
    }

    pub fn chart(&self) -> Chart {
        let lines = evenly_chosen(self.line_count(), MOST_LINES);
        let colours = colours(lines.len());
        let drawn: Vec<(usize, Colour)> = lines.into_iter().zip(colours).collect();
        let panels = (0..self.panel_count().min(MOST_PANELS)).map(|at| self.panel(at, &drawn));
        let mut chart = Chart::new(self.file, self.title.clone(), panels.collect());
        if self.roles.lines.is_some() {
            let entry = |&(line, colour): &(usize, Colour)| (self.line_name(line), colour);
            chart.legend = drawn.iter().map(entry).collect();
        }
        let mut notes = Vec::new();
        let mut readings = self.readings.iter().flatten();
        if readings.any(|reading| reading.estimate.interval().width() > 0.0) {
            notes.push("The band around a line is its interval.".to_owned());
        }
        for (all, most, what) in [
            (self.line_count(), drawn.len(), "lines"),
            (self.panel_count(), MOST_PANELS, "panels"),
        ] {
            if all > most {
                notes.push(format!(
                    "{most} of {all} {what} are drawn: the CSV has all."
                ));
            }
        }
        chart.note = notes.join(" ");
        chart
    }

    /// All panels have the same axes, so that they can be compared.
    fn panel(&self, panel: usize, lines: &[(usize, Colour)]) -> Panel {
        let (x, places) = chart_axis(self.across());
        let curve = |&(line, colour): &(usize, Colour)| -> Curve {
            let readings = places.iter().enumerate().filter_map(|(across, place)| {
                let reading = self.reading(panel, line, across)?;
                Some((*place, named(self.across(), across), reading))
            });
            super::sweep::curve(&self.line_name(line), readings, colour)
        };
        let readings = || self.readings.iter().flatten();
        let intervals = readings().map(|reading| reading.estimate.interval());
        let reach = intervals.flat_map(|interval| [interval.low, interval.high]);
        let are_chances = readings().all(|reading| reading.is_event);
        let plot = CurvePlot {
            x,
            y: ChartAxis::of_readings(&self.what, reach, are_chances),
            curves: lines.iter().map(curve).collect(),
            column_room: None,
            goal: None,
        };
        Panel {
            title: self.panel_title(panel),
            plot: Plot::Graph(plot),
        }
    }

    fn table(&self, panel: usize, most_rows: usize, most_columns: usize) -> TextTable {
        let lines = evenly_chosen(self.line_count(), most_columns);
        let mut head = vec![self.across().name.clone()];
        head.extend(lines.iter().map(|line| self.line_name(*line)));
        let row = |across: usize| {
            let readings = lines.iter().map(|line| self.reading(panel, *line, across));
            let mut cells = vec![self.across().written[across].clone()];
            cells.extend(readings.map(|reading| reading.map_or(String::new(), Reading::text)));
            cells
        };
        let rows = evenly_chosen(self.across().labels.len(), most_rows);
        TextTable::new(head, rows.into_iter().map(row))
    }
}

/// A label that says what it is by itself stands alone. A number or a flag gets the name of its axis.
fn named(axis: &Axis, key: usize) -> String {
    let label = &axis.written[key];
    let is_word = label.contains(char::is_alphabetic) && label.parse::<bool>().is_err();
    if is_word || axis.name.is_empty() {
        label.clone()
    } else {
        format!("{} = {label}", axis.name)
    }
}

fn numbers(axis: &Axis) -> Option<Vec<i64>> {
    axis.labels.iter().map(|label| label.parse().ok()).collect()
}

/// An axis as it is drawn, and where each of its labels stands on it.
fn chart_axis(axis: &Axis) -> (ChartAxis, Vec<f64>) {
    if let Some(numbers) = numbers(axis)
        && let Some(bounds) = Bounds::of(numbers.iter().copied())
    {
        let margin = (bounds.size() as f64 / 40.0).max(0.3);
        let drawn = ChartAxis::of_numbers(&axis.name, (bounds.low, bounds.high), margin);
        return (drawn, numbers.into_iter().map(|it| it as f64).collect());
    }
    let places = (0..axis.labels.len()).map(|at| at as f64);
    let drawn = ChartAxis::of_labels(&axis.name, &axis.written);
    (drawn, places.collect())
}

/// At most so many of the places below `count`, at even steps, and always the last.
fn evenly_chosen(count: usize, most: usize) -> Vec<usize> {
    let step = count.saturating_sub(1).div_ceil(most - 1).max(1);
    let is_chosen = |place: &usize| place.is_multiple_of(step) || place + 1 == count;
    (0..count).filter(is_chosen).collect()
}

/// Too many lines for a colour each run in order from dark blue, through green, to orange.
fn colours(lines: usize) -> Vec<Colour> {
    const STOPS: [Colour; 5] = [
        Colour(0x30, 0x12, 0x6b),
        Colour::SERIES[0],
        Colour::SERIES[2],
        Colour::SERIES[4],
        Colour(0xb0, 0x30, 0x00),
    ];
    if lines <= Colour::SERIES.len() {
        return (0..lines).map(Colour::series).collect();
    }
    let colour = |line: usize| {
        let along = line as f64 / (lines - 1) as f64 * (STOPS.len() - 1) as f64;
        let stop = (along as usize).min(STOPS.len() - 2);
        STOPS[stop].toward(STOPS[stop + 1], along - stop as f64)
    };
    (0..lines).map(colour).collect()
}
