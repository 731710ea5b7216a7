//! One panel as SVG, for a page.

use plotters::prelude::SVGBackend;

use super::Panel;
use super::pen::{Pen, Surface, Tip, cannot_draw, in_pixels};
use crate::source::{Result, printable};

/// Narrow enough for its text to be read on a phone.
const WIDTH: f64 = 400.0;
const NAMESPACE: &str = r#" xmlns="http://www.w3.org/2000/svg""#;

impl Panel {
    /// Its text is escaped, and it has a tip for each number.
    pub fn svg(&self) -> Result<String> {
        let size = self.plot.size(WIDTH);
        let mut svg = String::new();
        let backend = SVGBackend::with_string(&mut svg, in_pixels(size));
        let mut pen = Pen::new(backend, Surface::Svg);
        self.plot.draw(&mut pen, size);
        let tips: String = pen.finish()?.iter().map(tip_element).collect();
        let shapes = svg.trim_end().strip_suffix("</svg>");
        let shapes = shapes.ok_or_else(|| cannot_draw("its SVG is not whole"))?;
        // A page needs no namespace, and without it has no address in it at all.
        let shapes = shapes.replacen(NAMESPACE, r#" role="img""#, 1);
        Ok(format!("{shapes}{tips}</svg>"))
    }
}

fn tip_element(tip: &Tip) -> String {
    let (left, top) = tip.top_left;
    let (right, bottom) = tip.bottom_right;
    let width = right - left;
    let height = bottom - top;
    let lines: Vec<String> = tip.text.lines().map(printable).collect();
    let text = quick_xml::escape::escape(lines.join("\n"));
    let place = format!(r#"x="{left}" y="{top}" width="{width}" height="{height}""#);
    format!("<rect class=\"tip\" {place}><title>{text}</title></rect>\n")
}
