//! A whole chart as a PNG, and one panel as SVG.

use plotters::prelude::{BitMapBackend, DrawingBackend, SVGBackend};

use super::pen::{Pen, SCALE, Spot, TextStyle};
use super::{Chart, Colour, Panel, wrap};
use crate::source::{Diagnostic, Result, printable};

const MARGIN: f64 = 24.0;
const GAP: f64 = 26.0;
const LINE: f64 = 19.0;
/// The width that panels share, unless one is wider by itself.
const ROOM: f64 = 920.0;
/// So many panels widen the picture by a column, so that it is no long strip.
const PANELS_IN_A_COLUMN: usize = 6;
const LONE_PANEL: f64 = 720.0;
/// Narrow enough for its text to be read on a phone.
const PAGE_PANEL: f64 = 400.0;
const TITLE: TextStyle = TextStyle {
    size: 18.0,
    is_bold: true,
    ..TextStyle::PLAIN
};
const PANEL_TITLE: TextStyle = TextStyle {
    size: 13.0,
    is_bold: true,
    ..TextStyle::PLAIN
};

fn failure(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot draw a chart: {error}"))
}

fn pixels((width, height): Spot) -> (u32, u32) {
    ((width * SCALE) as u32, (height * SCALE) as u32)
}

/// Lays boxes out in rows. Gives the corner of each, and the size of the whole.
fn flow(sizes: &[Spot], room: f64, gap: Spot) -> (Vec<Spot>, Spot) {
    let (mut corners, mut next, mut whole) = (Vec::new(), (0.0, 0.0), (0.0_f64, 0.0_f64));
    for &(width, height) in sizes {
        if next.0 > 0.0 && next.0 + width > room + 1.0 {
            next = (0.0, whole.1 + gap.1);
        }
        corners.push(next);
        whole = (whole.0.max(next.0 + width), whole.1.max(next.1 + height));
        next.0 += width + gap.0;
    }
    (corners, whole)
}

impl Panel {
    fn heading(&self) -> f64 {
        if self.title.is_empty() { 0.0 } else { 24.0 }
    }

    /// Its text is escaped, and it has a tip for each number.
    pub fn svg(&self) -> Result<String> {
        let (mut svg, size) = (String::new(), self.plot.size(PAGE_PANEL));
        let mut pen = Pen::new(SVGBackend::with_string(&mut svg, pixels(size)), false);
        self.plot.draw(&mut pen, size);
        let (tips, has_failed) = (std::mem::take(&mut pen.tips), pen.has_failed);
        drop(pen);
        let mut svg = svg
            .trim_end()
            .strip_suffix("</svg>")
            .filter(|_| !has_failed)
            .ok_or_else(|| failure("its SVG is not whole"))?
            .to_owned();
        for ([(left, top), (right, bottom)], text) in tips {
            let text = text
                .lines()
                .map(|line| quick_xml::escape::escape(printable(line)).into_owned())
                .collect::<Vec<_>>()
                .join("\n");
            let (width, height) = (right - left, bottom - top);
            svg += &format!(
                "<rect class=\"tip\" x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\"><title>{text}</title></rect>\n"
            );
        }
        // A page needs no namespace, and without it has no address in it at all.
        Ok(svg.replacen(" xmlns=\"http://www.w3.org/2000/svg\"", " role=\"img\"", 1) + "</svg>")
    }
}

struct ChartLayout {
    size: Spot,
    notes: Vec<String>,
    legend: Vec<Spot>,
    /// The corner and the size of each.
    panels: Vec<(Spot, Spot)>,
}

impl Chart {
    /// `mark` goes into the file as a comment.
    pub fn png(&self, method: &str, mark: &str) -> Result<Vec<u8>> {
        let layout = self.lay_out(method);
        let (width, height) = pixels(layout.size);
        let mut bitmap = vec![0xff; 3 * width as usize * height as usize];
        let mut pen = Pen::new(
            BitMapBackend::with_buffer(&mut bitmap, (width, height)),
            true,
        );
        self.draw(&mut pen, &layout);
        let has_failed = pen.has_failed;
        drop(pen);
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        encoder.set_filter(png::Filter::Up);
        encoder
            .add_text_chunk("Software".to_owned(), mark.to_owned())
            .map_err(failure)?;
        encoder
            .write_header()
            .and_then(|mut writer| {
                writer
                    .write_image_data(&bitmap)
                    .and_then(|()| writer.finish())
            })
            .map_err(failure)?;
        if has_failed {
            Err(failure("plotters refused a shape"))
        } else {
            Ok(bytes)
        }
    }

    fn lay_out(&self, method: &str) -> ChartLayout {
        let each = if self.panels.len() == 1 {
            LONE_PANEL
        } else {
            (ROOM - GAP) / 2.0
        };
        let sizes: Vec<Spot> = self
            .panels
            .iter()
            .map(|panel| panel.plot.size(each))
            .collect();
        let boxes: Vec<Spot> = sizes
            .iter()
            .zip(&self.panels)
            .map(|(size, panel)| (size.0, size.1 + panel.heading()))
            .collect();
        let columns = (boxes.len() / PANELS_IN_A_COLUMN + 1).min(3) as f64;
        let widest = boxes.iter().map(|size| size.0).fold(0.0, f64::max);
        let (corners, whole) = flow(&boxes, ROOM.max((widest + GAP) * columns - GAP), (GAP, GAP));
        let width = whole.0.max(TITLE.width(&self.title).clamp(480.0, ROOM));
        let notes = wrap(format!("{} {method}", self.note).trim(), width, |text| {
            TextStyle::QUIET.width(text)
        });
        let entries: Vec<Spot> = self
            .legend
            .iter()
            .map(|(label, _)| (18.0 + TextStyle::PLAIN.width(label).min(width - 18.0), LINE))
            .collect();
        let (legend, key) = flow(&entries, width, (18.0, 0.0));
        let top = 32.0 + LINE * notes.len() as f64 + 6.0;
        let below = top + key.1 + 12.0;
        ChartLayout {
            size: (width + 2.0 * MARGIN, below + whole.1 + 2.0 * MARGIN - 6.0),
            notes,
            legend: legend.into_iter().map(|(x, y)| (x, top + y)).collect(),
            panels: corners
                .into_iter()
                .map(|(x, y)| (x, below + y))
                .zip(sizes)
                .collect(),
        }
    }

    fn draw<B: DrawingBackend>(&self, pen: &mut Pen<B>, layout: &ChartLayout) {
        let width = layout.size.0 - 2.0 * MARGIN;
        pen.origin = (MARGIN, MARGIN);
        pen.text((0.0, 10.0), &TITLE.fit(&self.title, width + 1.0), TITLE);
        (0..).zip(&layout.notes).for_each(|(at, line)| {
            pen.text((0.0, 38.0 + LINE * f64::from(at)), line, TextStyle::QUIET)
        });
        for (&(x, y), (label, colour)) in layout.legend.iter().zip(&self.legend) {
            pen.rectangle(
                (x, y + 3.0),
                (x + 12.0, y + 15.0),
                colour.toward(Colour::INK, 0.2),
            );
            pen.rectangle((x + 0.5, y + 3.5), (x + 11.5, y + 14.5), *colour);
            pen.text(
                (x + 18.0, y + 9.0),
                &TextStyle::PLAIN.fit(label, width - 17.0),
                TextStyle::PLAIN,
            );
        }
        for (&((x, y), size), panel) in layout.panels.iter().zip(&self.panels) {
            pen.origin = (MARGIN + x, MARGIN + y + panel.heading());
            pen.text(
                (0.0, -14.0),
                &PANEL_TITLE.fit(&panel.title, size.0),
                PANEL_TITLE,
            );
            panel.plot.draw(pen, size);
        }
    }
}
