//! What Calamine leaves out of an `.xlsx`: fonts within a cell, hidden rows and columns, and the reach of formulas.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;

use super::archive::{Archive, attribute, flag, number, text_of};
use crate::source::Result;
use crate::table::sheet::address::{Address, Area};
use crate::table::sheet::runs::{Font, Position, TextRun};
use crate::table::sheet::structure::Formulas;

/// The runs of a text. One with no font of its own has that of its cell.
#[derive(Debug, Default)]
pub(super) struct RichText(Vec<(String, Option<Font>)>);

impl RichText {
    pub fn runs(&self, cell_font: Font) -> Vec<TextRun> {
        self.0
            .iter()
            .map(|(text, font)| TextRun {
                text: text.clone(),
                font: font.unwrap_or(cell_font),
            })
            .collect()
    }

    /// Whether its fonts, with that of its cell, make it mean anything other than its letters.
    pub fn is_marked(&self, cell_font: Font) -> bool {
        cell_font != Font::default()
            || self
                .0
                .iter()
                .any(|(_, font)| font.is_some_and(|font| font != Font::default()))
    }
}

/// Gathers the runs of one text after another.
#[derive(Default)]
struct RunReader {
    text: RichText,
    in_run: bool,
    in_text: bool,
}

impl RunReader {
    fn follow(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Start(tag) if tag.local_name().as_ref() == "r" => {
                self.in_run = true;
                self.text.0.push((String::new(), None));
            }
            Event::End(tag) if tag.local_name().as_ref() == "r" => self.in_run = false,
            _ => {}
        }
        let Some((text, font)) = self.text.0.last_mut().filter(|_| self.in_run) else {
            return Ok(());
        };
        match event {
            Event::Start(tag) => match tag.local_name().as_ref() {
                "rPr" => *font = Some(Font::default()),
                "t" => self.in_text = true,
                _ if let Some(font) = font => change_font(font, tag),
                _ => {}
            },
            Event::End(_) => self.in_text = false,
            _ if self.in_text => text.push_str(&text_of(event)?.replace("_x000D_", "")),
            _ => {}
        }
        Ok(())
    }

    /// The text that has just ended, if it has runs.
    fn finish(&mut self) -> Option<Arc<RichText>> {
        (!self.text.0.is_empty()).then(|| Arc::new(std::mem::take(&mut self.text)))
    }
}

fn change_font(font: &mut Font, tag: &BytesStart) {
    match tag.local_name().as_ref() {
        "strike" => font.is_struck = flag(tag, "val").unwrap_or(true),
        "vertAlign" => {
            font.position = match attribute(tag, "val").as_deref() {
                Some("superscript") => Position::Raised,
                Some("subscript") => Position::Lowered,
                _ => Position::OnTheLine,
            }
        }
        _ => {}
    }
}

/// The shared texts that have runs, by their place in the list.
pub(super) type SharedTexts = FxHashMap<usize, Arc<RichText>>;

pub(super) fn shared_texts(archive: &mut Archive, file: &str) -> Result<SharedTexts> {
    let mut texts = SharedTexts::default();
    let mut reader = RunReader::default();
    let mut place = 0;
    archive.each_event(file, |event| {
        if matches!(event, Event::End(tag) if tag.local_name().as_ref() == "si") {
            texts.extend(reader.finish().map(|text| (place, text)));
            place += 1;
        }
        reader.follow(event)
    })?;
    Ok(texts)
}

/// The font of each style that a cell can have.
pub(super) fn cell_fonts(archive: &mut Archive, file: &str) -> Result<Vec<Font>> {
    let mut fonts = Vec::new();
    let mut of_styles = Vec::new();
    let mut in_fonts = false;
    let mut in_styles = false;
    archive.each_event(file, |event| {
        match event {
            Event::Start(tag) => match tag.local_name().as_ref() {
                "fonts" => in_fonts = true,
                "cellXfs" => in_styles = true,
                "font" if in_fonts => fonts.push(Font::default()),
                "xf" if in_styles => {
                    let font = fonts.get(number::<usize>(tag, "fontId").unwrap_or(0));
                    of_styles.push(font.copied().unwrap_or_default());
                }
                _ if in_fonts && let Some(font) = fonts.last_mut() => change_font(font, tag),
                _ => {}
            },
            Event::End(tag) => match tag.local_name().as_ref() {
                "fonts" => in_fonts = false,
                "cellXfs" => in_styles = false,
                _ => {}
            },
            _ => {}
        }
        Ok(())
    })?;
    Ok(of_styles)
}

#[derive(Default)]
pub(super) struct SheetMarkup {
    pub texts: BTreeMap<Address, Arc<RichText>>,
    pub hidden_rows: Vec<RangeInclusive<u32>>,
    pub hidden_columns: Vec<RangeInclusive<u32>>,
    pub formulas: Formulas,
}

impl SheetMarkup {
    pub fn read(archive: &mut Archive, file: &str, shared: &SharedTexts) -> Result<Self> {
        let mut markup = Self::default();
        let mut reader = RunReader::default();
        let mut at = Address { row: 0, column: 0 };
        // The value of the open cell, if it is a place among the shared texts.
        let mut place: Option<String> = None;
        let mut in_cell = false;
        archive.each_event(file, |event| {
            match event {
                Event::Start(tag) => match tag.local_name().as_ref() {
                    "col" if is_hidden(tag, "width") => {
                        markup.hidden_columns.extend(
                            line(tag, "min")
                                .zip(line(tag, "max"))
                                .map(|(min, max)| min..=max),
                        );
                    }
                    "row" => {
                        at = Address {
                            row: line(tag, "r").unwrap_or(at.row),
                            column: 0,
                        };
                        markup
                            .hidden_rows
                            .extend(is_hidden(tag, "ht").then_some(at.row..=at.row));
                    }
                    "c" => {
                        at = attribute(tag, "r")
                            .and_then(|text| Address::parse(&text))
                            .unwrap_or(at);
                        place = (attribute(tag, "t").as_deref() == Some("s")).then(String::new);
                        in_cell = true;
                    }
                    "f" if in_cell => markup.formulas.add(filled_by(tag).unwrap_or(Area::of(at))),
                    _ => {}
                },
                Event::End(tag) => match tag.local_name().as_ref() {
                    "row" => at.row = at.row.saturating_add(1),
                    "c" => {
                        let pointed_at = place
                            .take()
                            .and_then(|place| shared.get(&place.trim().parse().ok()?).cloned());
                        markup
                            .texts
                            .extend(reader.finish().or(pointed_at).map(|text| (at, text)));
                        at.column = at.column.saturating_add(1);
                        in_cell = false;
                    }
                    _ => {}
                },
                _ => {
                    if let Some(place) = &mut place {
                        place.push_str(&text_of(event)?);
                    }
                }
            }
            reader.follow(event)
        })?;
        Ok(markup)
    }
}

/// The cells that one formula fills. The others of them hold only its results.
fn filled_by(formula: &BytesStart) -> Option<Area> {
    let kind = attribute(formula, "t")?;
    let area = Area::parse(&attribute(formula, "ref")?)?;
    (kind != "shared").then_some(area)
}

/// A row or a column, which the file counts from 1.
pub(super) fn line(tag: &BytesStart, name: &str) -> Option<u32> {
    number::<u32>(tag, name)?.checked_sub(1)
}

fn is_hidden(tag: &BytesStart, size: &str) -> bool {
    flag(tag, "hidden") == Some(true) || number::<f64>(tag, size) == Some(0.0)
}
