//! A snapshot of each kind of chart. The SVG is the whole picture, drawn by the calls that draw the PNG.

use plotters::prelude::SVGBackend;

use super::*;
use crate::report::chart::{
    Bar, Bars, ChartAxis, Curve, CurvePlot, Goal, Heat, Patch, Plot, Point,
};
use crate::stats::Interval;

fn chart(plot: Plot) -> Chart {
    let panel = Panel {
        title: "A panel".to_owned(),
        plot,
    };
    Chart {
        note: "A note.".to_owned(),
        legend: vec![
            ("orcs".to_owned(), Colour::series(0)),
            ("elves".to_owned(), Colour::series(1)),
        ],
        ..Chart::new("chart", "A title".to_owned(), vec![panel])
    }
}

fn whole_svg(chart: &Chart) -> String {
    let layout = chart.lay_out("Solved exactly.");
    let mut svg = String::new();
    let backend = SVGBackend::with_string(&mut svg, in_pixels(layout.size));
    let mut pen = Pen::new(backend, Surface::Svg);
    chart.draw(&mut pen, &layout);
    pen.finish().unwrap();
    svg
}

fn bars(first_label: &str) -> Chart {
    let bar = |number: usize, label: &str, value: f64| Bar {
        label: label.to_owned(),
        value,
        interval: Interval::around(value, 0.05),
        text: format!("{value}"),
        colour: Colour::series(number),
        goal: None,
    };
    chart(Plot::Bars(Bars {
        axis: ChartAxis::of_readings("Change", [-0.3, 0.55], true),
        bars: vec![bar(0, first_label, 0.5), bar(1, "<elves>", -0.25)],
    }))
}

fn curves() -> CurvePlot {
    let curve = |number: usize, heights: [f64; 3]| {
        let point = |(x, y): (u8, f64)| Point {
            x: x.into(),
            y,
            interval: Interval::around(y, 0.05),
            tip: format!("{x}: {y}"),
        };
        Curve {
            colour: Colour::series(number),
            points: (1..).zip(heights).map(point).collect(),
        }
    };
    CurvePlot {
        x: ChartAxis::of_numbers("Rounds", (1, 3), 0.6),
        y: ChartAxis::of_readings("Chance", [0.8], true),
        curves: vec![curve(0, [0.1, 0.4, 0.7]), curve(1, [0.6, 0.3, 0.2])],
        column_room: None,
        goal: None,
    }
}

fn lines_with_a_goal() -> Chart {
    let goal = Some(Goal {
        range: Interval::around(0.4, 0.1),
        chosen: Some((2.0, 0.4)),
    });
    chart(Plot::Graph(CurvePlot { goal, ..curves() }))
}

#[test]
fn bars_run_from_zero_to_each_side_with_their_intervals() {
    insta::assert_snapshot!("bars", whole_svg(&bars("orcs")));
}

#[test]
fn a_long_label_stands_above_its_bar() {
    insta::assert_snapshot!(
        "long_label",
        whole_svg(&bars(&"orcs with spears, ".repeat(4)))
    );
}

#[test]
fn lines_have_their_intervals_and_the_goal_behind_them() {
    insta::assert_snapshot!("lines", whole_svg(&lines_with_a_goal()));
}

#[test]
fn columns_at_one_value_stand_side_by_side() {
    let plot = CurvePlot {
        column_room: Some(1.0),
        ..curves()
    };
    insta::assert_snapshot!("columns", whole_svg(&chart(Plot::Graph(plot))));
}

#[test]
fn a_heat_map_has_headers_that_span_and_a_marked_cell() {
    let words = |text: &str| text.split(' ').map(str::to_owned).collect::<Vec<_>>();
    let patch = |level: f64| Patch {
        is_marked: level == 0.0,
        ..Patch::new(
            format!("{level}"),
            "detail".to_owned(),
            String::new(),
            Colour::shade(level),
        )
    };
    let heat = Heat {
        left_names: words("cover"),
        top_names: words("skill pace"),
        left: vec![words("open")],
        top: vec![words("poor poor good good"), words("walk run walk run")],
        cells: vec![[-1.0, 0.0, 0.5, 1.0].map(patch).into()],
    };
    insta::assert_snapshot!("heat", whole_svg(&chart(Plot::Heat(heat))));
}

#[test]
fn a_panel_of_a_page_has_a_tip_for_each_value() {
    insta::assert_snapshot!("page_panel", lines_with_a_goal().panels[0].svg().unwrap());
}

/// We paint the lines and letters of a PNG ourselves. Each sign here is the darkest of 12 by 24 pixels.
#[test]
fn a_png_has_its_ink_where_the_shapes_are() {
    let bytes = lines_with_a_goal().png("Solved exactly.", "").unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let row_bytes = reader.next_frame(&mut pixels).unwrap().line_size;
    let mut sketch = String::new();
    for rows in pixels.chunks(24 * row_bytes) {
        let mut darkest = vec![u8::MAX; row_bytes.div_ceil(3 * 12)];
        for (at, level) in rows.iter().enumerate() {
            let block = &mut darkest[at % row_bytes / (3 * 12)];
            *block = (*block).min(*level);
        }
        let sign = |level: &u8| match level {
            0..100 => '#',
            100..220 => '+',
            220..250 => '.',
            _ => ' ',
        };
        sketch += darkest.iter().map(sign).collect::<String>().trim_end();
        sketch.push('\n');
    }
    insta::assert_snapshot!("png", sketch);
}
