//! A whole chart as a PNG: its title, notes, legend and panels.

use plotters::prelude::{BitMapBackend, DrawingBackend};

use super::font::Weight;
use super::geometry::{Size, Spot, spot};
use super::pen::{Pen, Surface, cannot_draw, in_pixels};
use super::text_style::TextStyle;
use super::{Chart, Colour, Panel};
use crate::report::wrap::wrap;
use crate::source::Result;

const MARGIN: f64 = 24.0;
const GAP: f64 = 26.0;
const LINE: f64 = 19.0;
const TITLE_LINE: f64 = 24.0;
const MOST_TITLE_LINES: usize = 3;
/// The width that panels share, unless one is wider by itself.
const ROOM: f64 = 920.0;
/// So many panels widen the picture by a column, so that it is no long strip.
const PANELS_IN_A_COLUMN: usize = 6;
const LONE_PANEL: f64 = 720.0;
/// The square of colour in a legend, with the space after it.
const SWATCH: f64 = 18.0;
const TITLE: TextStyle = TextStyle::new(18.0, Weight::Bold);
const PANEL_TITLE: TextStyle = TextStyle::new(13.0, Weight::Bold);

struct ChartLayout {
    /// With the margins, within which every spot here is counted.
    size: Size,
    title: Vec<(String, TextStyle)>,
    notes_top: f64,
    notes: Vec<(String, TextStyle)>,
    legend: Vec<Spot>,
    panel_corners: Vec<Spot>,
    plot_sizes: Vec<Size>,
}

/// Boxes laid out from left to right, in as many rows as they need.
#[derive(Default)]
struct BoxRows {
    corners: Vec<Spot>,
    size: Size,
}

impl BoxRows {
    fn new(boxes: &[Size], room: f64, gap: Size) -> Self {
        let mut rows = Self::default();
        let mut next = Spot::default();
        for size in boxes {
            if next.x > 0.0 && next.x + size.width > room + 1.0 {
                next = spot(0.0, rows.size.height + gap.height);
            }
            rows.corners.push(next);
            rows.size.width = rows.size.width.max(next.x + size.width);
            rows.size.height = rows.size.height.max(next.y + size.height);
            next.x += size.width + gap.width;
        }
        rows
    }

    fn corners_below(&self, top: f64) -> Vec<Spot> {
        self.corners
            .iter()
            .map(|corner| corner.moved(0.0, top))
            .collect()
    }
}

impl Chart {
    /// `mark` goes into the file as a comment.
    pub fn png(&self, method: &str, mark: &str) -> Result<Vec<u8>> {
        let layout = self.lay_out(method);
        let (width, height) = in_pixels(layout.size);
        let mut bitmap = vec![0xff; 3 * width as usize * height as usize];
        let backend = BitMapBackend::with_buffer(&mut bitmap, (width, height));
        let mut pen = Pen::new(backend, Surface::Bitmap);
        self.draw(&mut pen, &layout);
        pen.finish()?;
        encode(&bitmap, layout.size, mark).map_err(cannot_draw)
    }

    fn lay_out(&self, method: &str) -> ChartLayout {
        let each = if self.panels.len() == 1 {
            LONE_PANEL
        } else {
            (ROOM - GAP) / 2.0
        };
        let plot_sizes: Vec<Size> = self
            .panels
            .iter()
            .map(|panel| panel.plot.size(each))
            .collect();
        let panels = self.lay_out_panels(&plot_sizes);
        let title_width = TITLE.width(&self.title).clamp(480.0, ROOM);
        let width = panels.size.width.max(title_width);
        let note = format!("{} {method}", self.note);
        let mut notes = lines(&self.line_up, TextStyle::PLAIN, width);
        notes.extend(lines(note.trim(), TextStyle::QUIET, width));
        let legend = self.lay_out_legend(width);
        let mut title = lines(&self.title, TITLE, width + 1.0);
        title.truncate(MOST_TITLE_LINES);
        let notes_top = 14.0 + TITLE_LINE * title.len() as f64;
        let legend_top = notes_top + LINE * notes.len() as f64;
        let panels_top = legend_top + legend.size.height + 12.0;
        ChartLayout {
            size: Size {
                width: width + 2.0 * MARGIN,
                height: panels_top + panels.size.height + 2.0 * MARGIN - 6.0,
            },
            title,
            notes_top,
            notes,
            legend: legend.corners_below(legend_top),
            panel_corners: panels.corners_below(panels_top),
            plot_sizes,
        }
    }

    fn lay_out_panels(&self, plot_sizes: &[Size]) -> BoxRows {
        let with_title = |(plot, panel): (&Size, &Panel)| Size {
            height: plot.height + title_height(panel),
            ..*plot
        };
        let boxes: Vec<Size> = plot_sizes
            .iter()
            .zip(&self.panels)
            .map(with_title)
            .collect();
        let columns = (boxes.len() / PANELS_IN_A_COLUMN + 1).min(3) as f64;
        let widest = boxes.iter().map(|size| size.width).fold(0.0, f64::max);
        let room = ROOM.max((widest + GAP) * columns - GAP);
        BoxRows::new(
            &boxes,
            room,
            Size {
                width: GAP,
                height: GAP,
            },
        )
    }

    fn lay_out_legend(&self, room: f64) -> BoxRows {
        let entry = |label: &str| Size {
            width: SWATCH + TextStyle::PLAIN.width(label).min(room - SWATCH),
            height: LINE,
        };
        let entries: Vec<Size> = self.legend.iter().map(|(label, _)| entry(label)).collect();
        BoxRows::new(
            &entries,
            room,
            Size {
                width: SWATCH,
                height: 0.0,
            },
        )
    }

    fn draw<B: DrawingBackend>(&self, pen: &mut Pen<B>, layout: &ChartLayout) {
        // With a point to spare, so that rounding cuts nothing that was measured to fit.
        let room = layout.size.width - 2.0 * MARGIN + 1.0;
        pen.origin = spot(MARGIN, MARGIN);
        for (number, (line, style)) in layout.title.iter().enumerate() {
            let start = spot(0.0, 10.0 + TITLE_LINE * number as f64);
            pen.text_within(start, line, *style, room);
        }
        for (number, (line, style)) in layout.notes.iter().enumerate() {
            pen.text(
                spot(0.0, layout.notes_top + LINE * number as f64),
                line,
                *style,
            );
        }
        for (corner, (label, colour)) in layout.legend.iter().zip(&self.legend) {
            let border = colour.toward(Colour::INK, 0.2);
            pen.rectangle(corner.moved(0.0, 3.0), corner.moved(12.0, 15.0), border);
            pen.rectangle(corner.moved(0.5, 3.5), corner.moved(11.5, 14.5), *colour);
            pen.text_within(
                corner.moved(SWATCH, 9.0),
                label,
                TextStyle::PLAIN,
                room - SWATCH,
            );
        }
        for (number, panel) in self.panels.iter().enumerate() {
            let size = layout.plot_sizes[number];
            pen.origin = layout.panel_corners[number].moved(MARGIN, MARGIN + title_height(panel));
            pen.text_within(spot(0.0, -14.0), &panel.title, PANEL_TITLE, size.width);
            panel.plot.draw(pen, size);
        }
    }
}

fn lines(text: &str, style: TextStyle, width: f64) -> Vec<(String, TextStyle)> {
    let mut lines = wrap(text, width, |text| style.width(text));
    lines.retain(|line| !line.is_empty());
    lines.into_iter().map(|line| (line, style)).collect()
}

fn title_height(panel: &Panel) -> f64 {
    if panel.title.is_empty() { 0.0 } else { 24.0 }
}

fn encode(bitmap: &[u8], size: Size, mark: &str) -> Result<Vec<u8>, png::EncodingError> {
    let (width, height) = in_pixels(size);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(png::Filter::Up);
    encoder.add_text_chunk("Software".to_owned(), mark.to_owned())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bitmap)?;
    writer.finish()?;
    Ok(bytes)
}

#[cfg(test)]
mod tests;
