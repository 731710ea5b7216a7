//! New values in the XML of one sheet of an `.xlsx`, which leaves out the rows and cells that are empty.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use quick_xml::escape::escape;

use super::SheetChanges;
use super::stored::{NewValue, OldValue, Stored};
use super::xlsx::CellStyles;
use super::xml::{Element, NewTag};
use crate::source::Result;
use crate::table::sheet::address::Area;
use crate::table::sheet::rewrite::NewRow;
use crate::table::sheet::splice::Splices;
use crate::table::sheet::workbook::archive::{attribute, flag, number};
use crate::table::sheet::workbook::xlsx_markup::line;
use crate::table::sheet::{Address, CellAddress};

pub(super) struct SheetPatcher<'a> {
    sheet: &'a SheetChanges<'a>,
    styles: &'a mut CellStyles,
    reformatted: &'a mut Vec<CellAddress>,
    /// What the sheet's elements have before their names.
    prefix: String,
    /// The style of the cells that the file leaves out, in each run of columns.
    column_styles: Vec<(RangeInclusive<u32>, usize)>,
}

/// A row or a cell that is to change: the one that is there, or else the place to put one.
enum Slot<'a> {
    Filled(Element<'a>),
    Missing(usize),
}

impl<'a> SheetPatcher<'a> {
    pub fn new(
        sheet: &'a SheetChanges,
        styles: &'a mut CellStyles,
        reformatted: &'a mut Vec<CellAddress>,
    ) -> Self {
        Self {
            sheet,
            styles,
            reformatted,
            prefix: String::new(),
            column_styles: Vec::new(),
        }
    }

    pub fn patched(mut self, xml: &str) -> Result<String> {
        let parts = Element::root(xml)?.children()?;
        let mut splices = Splices::default();
        for part in &parts {
            if part.is("dimension") {
                self.widen(part, &mut splices);
            } else if part.is("cols") {
                let columns = part.children()?;
                self.column_styles
                    .extend(columns.iter().filter_map(column_style));
            } else if part.is("sheetData") {
                self.prefix = part.prefix();
                splices.replace(part.whole.clone(), self.rows(part)?);
            }
        }
        Ok(splices.apply(xml))
    }

    /// Some programs read only the cells within the range that a sheet says it uses.
    fn widen(&self, dimension: &Element, splices: &mut Splices) {
        let range = attribute(&dimension.tag, "ref").unwrap_or_default();
        let Some(old) = Area::parse(&range).or(Address::parse(&range).map(Area::of)) else {
            return;
        };
        let mut new = old;
        for (&row, cells) in &self.sheet.rows {
            for &column in cells.keys() {
                new = new.reaching(Address { row, column });
            }
        }
        if new.first != old.first || new.last != old.last {
            let tag = dimension
                .new_tag()
                .with("ref", format!("{}:{}", new.first, new.last));
            splices.replace(dimension.whole.clone(), tag.around(""));
        }
    }

    fn rows(&mut self, all: &Element) -> Result<String> {
        let rows = numbered(all.children_called("row")?, |row| line(&row.tag, "r"));
        let mut splices = Splices::default();
        for (&row, cells) in &self.sheet.rows {
            match slot(&rows, row, all) {
                Slot::Filled(old) => {
                    splices.replace(old.whole.clone(), self.row(row, &old, cells)?)
                }
                Slot::Missing(place) => {
                    let cells = cells.iter();
                    let cells = cells
                        .map(|(&column, text)| self.new_cell(Address { row, column }, None, text));
                    let cells: String = cells.collect();
                    splices.insert(place, self.tag("row").with("r", row + 1).around(&cells));
                }
            }
        }
        Ok(all
            .new_tag()
            .around(&splices.apply_within(all.source(), all.inner.clone())))
    }

    fn row(&mut self, row: u32, old: &Element, new: &NewRow) -> Result<String> {
        let column_of = |cell: &Element| Some(Address::parse(&attribute(&cell.tag, "r")?)?.column);
        let cells = numbered(old.children_called("c")?, column_of);
        let style = number(&old.tag, "s").filter(|_| flag(&old.tag, "customFormat") == Some(true));
        let mut tag = old.new_tag();
        let mut splices = Splices::default();
        for (&column, text) in new {
            let at = Address { row, column };
            match slot(&cells, column, old) {
                Slot::Filled(cell) => {
                    splices.replace(cell.whole.clone(), self.changed_cell(at, &cell, text))
                }
                Slot::Missing(place) => {
                    splices.insert(place, self.new_cell(at, style, text));
                    tag = tag.without(&["spans"]);
                }
            }
        }
        Ok(tag.around(&splices.apply_within(old.source(), old.inner.clone())))
    }

    fn new_cell(&mut self, at: Address, row_style: Option<usize>, text: &str) -> String {
        let mut columns = self.column_styles.iter();
        let of_column = columns.find(|(columns, _)| columns.contains(&at.column));
        let style = row_style
            .or(of_column.map(|(_, style)| *style))
            .unwrap_or(0);
        let tag = self.tag("c").with("r", at).with("s", style);
        self.cell(at, tag, style, OldValue::Other, text)
    }

    fn changed_cell(&mut self, at: Address, cell: &Element, text: &str) -> String {
        let old = match attribute(&cell.tag, "t").as_deref() {
            Some("s" | "str" | "inlineStr") => OldValue::Text(self.sheet.old_text(at)),
            Some("b") => OldValue::Flag,
            _ => OldValue::Other,
        };
        let style = number(&cell.tag, "s").unwrap_or(0);
        // The other two point to more about the old value.
        let tag = cell.new_tag().without(&["t", "cm", "vm"]);
        self.cell(at, tag, style, old, text)
    }

    /// Text is written in the cell itself, so that the list of shared texts stays as it is.
    fn cell(
        &mut self,
        at: Address,
        mut tag: NewTag,
        style: usize,
        old: OldValue,
        text: &str,
    ) -> String {
        let value = NewValue::showing(text, self.styles.format_of(style), old);
        if value.drops_format {
            tag = tag.with("s", self.styles.without_format(style));
            self.reformatted.push(self.sheet.address(at));
        }
        let stored = |value: String| self.tag("v").around(&value);
        match value.stored {
            Stored::Nothing => tag.around(""),
            Stored::Number(number) => tag.around(&stored(number.to_string())),
            Stored::Flag(flag) => tag
                .with("t", "b")
                .around(&stored(u8::from(flag).to_string())),
            Stored::Text => {
                // `_x0041_` would be read as the letter with that number.
                let text = escape(text.replace("_x0", "_x005F_x0"));
                let text = self.tag("t").with("xml:space", "preserve").around(&text);
                tag.with("t", "inlineStr")
                    .around(&self.tag("is").around(&text))
            }
        }
    }

    fn tag(&self, name: &str) -> NewTag {
        NewTag::new(format!("{}{name}", self.prefix))
    }
}

fn column_style(column: &Element) -> Option<(RangeInclusive<u32>, usize)> {
    let columns = line(&column.tag, "min")?..=line(&column.tag, "max")?;
    Some((columns, number(&column.tag, "style")?))
}

/// Rows or cells by their places. One that states none comes next after the last.
fn numbered<'x>(
    elements: Vec<Element<'x>>,
    stated: impl Fn(&Element) -> Option<u32>,
) -> BTreeMap<u32, Element<'x>> {
    let mut numbered = BTreeMap::new();
    let mut next = 0;
    for element in elements {
        let place = stated(&element).unwrap_or(next);
        numbered.insert(place, element);
        next = place.saturating_add(1);
    }
    numbered
}

fn slot<'x>(elements: &BTreeMap<u32, Element<'x>>, wanted: u32, parent: &Element) -> Slot<'x> {
    match elements.range(..=wanted).next_back() {
        Some((place, element)) if *place == wanted => Slot::Filled(element.clone()),
        Some((_, before)) => Slot::Missing(before.whole.end),
        None => Slot::Missing(parent.inner.start),
    }
}
