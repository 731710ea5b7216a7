//! A heat map as a picture.

use plotters::prelude::DrawingBackend;

use super::{Heat, Patch};
use crate::report::chart::Colour;
use crate::report::chart::font::Weight;
use crate::report::chart::geometry::{Size, Spot, spot};
use crate::report::chart::pen::Pen;
use crate::report::chart::text_style::TextStyle;

const HEAD_ROW: f64 = 22.0;
const WIDEST_LABEL: f64 = 170.0;
const DETAIL: TextStyle = TextStyle::new(10.0, Weight::Regular);

struct HeatLayout {
    /// Of each column of labels at the left.
    label_width: f64,
    cell: Size,
    /// The top left corner of the first cell.
    corner: Spot,
}

impl Heat {
    pub(in crate::report::chart) fn size(&self) -> Size {
        let HeatLayout { cell, corner, .. } = self.layout();
        Size {
            width: corner.x + cell.width * self.columns() as f64,
            height: corner.y + cell.height * self.cells.len() as f64,
        }
    }

    pub(in crate::report::chart) fn draw<B: DrawingBackend>(&self, pen: &mut Pen<B>) {
        let layout = self.layout();
        self.draw_headers(pen, &layout);
        self.draw_row_labels(pen, &layout);
        let HeatLayout { cell, corner, .. } = layout;
        for (row, patches) in self.cells.iter().enumerate() {
            for (column, patch) in patches.iter().enumerate() {
                let top_left = corner.moved(cell.width * column as f64, cell.height * row as f64);
                draw_patch(pen, patch, top_left, cell);
            }
        }
    }

    fn layout(&self) -> HeatLayout {
        let patches = || self.cells.iter().flatten();
        let labels = self.left.iter().flatten().chain(&self.left_names);
        let label_width = TextStyle::PLAIN.widest(labels).min(WIDEST_LABEL) + 12.0;
        let headers = self.top.last().into_iter().flatten();
        let text = TextStyle::PLAIN.widest(patches().map(|patch| &patch.text).chain(headers));
        let detail = DETAIL.widest(patches().map(|patch| &patch.detail));
        HeatLayout {
            label_width,
            cell: Size {
                width: text.max(detail).clamp(36.0, WIDEST_LABEL) + 14.0,
                height: if detail > 0.0 { 38.0 } else { 27.0 },
            },
            corner: Spot {
                x: label_width * self.left_names.len().max(1) as f64,
                y: HEAD_ROW * (self.top.len() + 1) as f64,
            },
        }
    }

    fn draw_headers<B: DrawingBackend>(&self, pen: &mut Pen<B>, layout: &HeatLayout) {
        let across = layout.cell.width * self.columns() as f64;
        let middle = spot(layout.corner.x + across / 2.0, HEAD_ROW / 2.0);
        let names = self.top_names.join(", then ");
        let room = across + layout.label_width;
        pen.text_within(middle, &names, TextStyle::QUIET.centred(), room);
        for row in 0..self.top.len() {
            let mut start = spot(layout.corner.x, HEAD_ROW * (row as f64 + 1.5));
            for span in self.spans(row) {
                let width = layout.cell.width * span.columns as f64;
                let end = start.moved(width, 0.0);
                let middle = start.moved(width / 2.0, 0.0);
                pen.text_within(middle, span.label, TextStyle::PLAIN.centred(), width);
                if row + 1 < self.top.len() {
                    pen.rule(start.moved(4.0, 10.0), end.moved(-4.0, 10.0), Colour::GREY);
                }
                start = end;
            }
        }
    }

    fn draw_row_labels<B: DrawingBackend>(&self, pen: &mut Pen<B>, layout: &HeatLayout) {
        let mut write_row = |y: f64, labels: &[String], style: TextStyle| {
            for (column, label) in labels.iter().enumerate() {
                let x = layout.label_width * (column + 1) as f64 - 8.0;
                pen.text_within(spot(x, y), label, style.right_aligned(), WIDEST_LABEL);
            }
        };
        let top = layout.corner.y;
        for (row, labels) in self.left.iter().enumerate() {
            let y = top + layout.cell.height * (row as f64 + 0.5);
            write_row(y, labels, TextStyle::PLAIN);
        }
        write_row(top - HEAD_ROW / 2.0, &self.left_names, TextStyle::QUIET);
    }
}

fn draw_patch<B: DrawingBackend>(pen: &mut Pen<B>, patch: &Patch, top_left: Spot, size: Size) {
    let bottom_right = top_left.moved(size.width, size.height);
    let mut fill = |inset: f64, colour: Colour| {
        let end = bottom_right.moved(-inset - 0.5, -inset - 0.5);
        pen.rectangle(top_left.moved(inset, inset), end, colour);
    };
    let border = if patch.is_marked {
        Colour::INK
    } else {
        patch.fill
    };
    fill(0.5, border);
    fill(3.5, patch.fill);
    let middle = top_left.moved(size.width / 2.0, size.height / 2.0);
    let mut write = |down: f64, text: &str, style: TextStyle| {
        let style = style.centred().coloured(patch.ink);
        pen.text_within(middle.moved(0.0, down), text, style, size.width);
    };
    let lift = if patch.detail.is_empty() { 0.0 } else { 6.5 };
    write(-lift, &patch.text, TextStyle::PLAIN);
    write(8.0, &patch.detail, DETAIL);
}
