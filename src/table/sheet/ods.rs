//! LibreOffice workbooks.
//!
//! Calamine reads these into a dense grid and drops merges, percentages and errors, so the cells are streamed here.

use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashSet;

use super::workbook::{Archive, attribute, each_event, number_text, raised, text_of};
use super::{Address, Area, Flaw, Sheet};
use crate::source::{Result, limits};

pub(super) const CONTENT: &str = "content.xml";

pub(super) fn read(
    archive: &mut Archive,
    choose: impl Fn(&[String], &mut Sheet) -> Result<usize>,
    sheet: &mut Sheet,
) -> Result<()> {
    let (mut titles, mut style, mut raising) = (Vec::new(), None, FxHashSet::default());
    each_event(archive, CONTENT, |event| {
        let Event::Start(tag) = event else { return Ok(()) };
        let raises = |position: String| !position.starts_with(['0', '-']) && !position.starts_with("sub");
        match tag.name().as_ref() {
            "table:table" => titles.push(attribute(tag, "table:name").unwrap_or_default()),
            "style:style" => style = attribute(tag, "style:name"),
            "style:text-properties" if attribute(tag, "style:text-position").is_some_and(raises) => {
                raising.extend(style.take())
            }
            _ => {}
        }
        Ok(())
    })?;
    let chosen = choose(&titles, sheet)?;
    let mut cells = Cells {
        sheet,
        raising,
        tables_seen: 0,
        row: 0,
        rows: 1,
        column: 0,
        cell: None,
        comments: 0,
        in_text: false,
        is_raised: false,
    };
    each_event(archive, CONTENT, |event| cells.follow(event, chosen))
}

fn times(tag: &BytesStart, name: &str) -> u32 {
    attribute(tag, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

struct Cells<'a> {
    sheet: &'a mut Sheet,
    /// The styles that make a superscript.
    raising: FxHashSet<String>,
    tables_seen: usize,
    row: u32,
    /// How often the present row is repeated.
    rows: u32,
    column: u32,
    /// The tag of the open cell, and its text so far.
    cell: Option<(BytesStart<'static>, String)>,
    comments: usize,
    in_text: bool,
    is_raised: bool,
}

impl Cells<'_> {
    fn follow(&mut self, event: &Event, chosen: usize) -> Result<()> {
        match event {
            Event::Start(tag) if tag.name().as_ref() == "table:table" => self.tables_seen += 1,
            _ if self.tables_seen != chosen + 1 => {}
            Event::Start(tag) => match tag.name().as_ref() {
                "table:table-row" => (self.rows, self.column) = (times(tag, "table:number-rows-repeated"), 0),
                "table:table-cell" | "table:covered-table-cell" => self.cell = Some((tag.to_owned(), String::new())),
                "office:annotation" => self.comments += 1,
                "text:span" => {
                    self.is_raised =
                        attribute(tag, "text:style-name").is_some_and(|style| self.raising.contains(&style))
                }
                "text:p" | "text:s" | "text:line-break" | "text:tab" => {
                    self.in_text = true;
                    self.write(" ");
                }
                _ => {}
            },
            Event::End(tag) => match tag.name().as_ref() {
                "table:table-row" => self.row = self.row.saturating_add(self.rows),
                "table:table-cell" | "table:covered-table-cell" => self.close_cell()?,
                "office:annotation" => self.comments = self.comments.saturating_sub(1),
                "text:p" => self.in_text = false,
                "text:span" => self.is_raised = false,
                _ => {}
            },
            _ if self.is_raised => self.write(&raised(&text_of(event)?)),
            _ => self.write(&text_of(event)?),
        }
        Ok(())
    }

    fn write(&mut self, more: &str) {
        if let Some((_, text)) = self.cell.as_mut().filter(|_| self.comments == 0 && self.in_text) {
            text.push_str(more);
        }
    }

    fn close_cell(&mut self) -> Result<()> {
        let Some((tag, text)) = self.cell.take() else { return Ok(()) };
        let first = Address { row: self.row, column: self.column };
        let corner = |rows: u32, columns: u32| Address {
            row: first.row.saturating_add(rows - 1),
            column: first.column.saturating_add(columns - 1),
        };
        let columns = times(&tag, "table:number-columns-repeated");
        self.column = self.column.saturating_add(columns);
        let (text, flaw) = shown(&tag, text.trim());
        if text.is_empty() || tag.name().as_ref() == "table:covered-table-cell" {
            return Ok(());
        }
        let spanned = corner(times(&tag, "table:number-rows-spanned"), times(&tag, "table:number-columns-spanned"));
        if spanned != first {
            self.sheet.merged.push(Area(first, spanned));
        }
        let copies = u64::from(self.rows) * u64::from(columns);
        limits::CELLS.check(copies.max(copies.saturating_mul(text.len() as u64) / 100))?;
        let last = corner(self.rows, columns);
        let mut places = (first.row..=last.row)
            .flat_map(|row| (first.column..=last.column).map(move |column| Address { row, column }));
        places.try_for_each(|address| self.sheet.put(address, &text, flaw))
    }
}

fn shown(tag: &BytesStart, text: &str) -> (String, Option<Flaw>) {
    let stored = |name: &str| attribute(tag, name);
    let number = stored("office:value").and_then(|value| value.parse().ok());
    match (stored("office:value-type").as_deref(), number) {
        _ if stored("calcext:value-type").as_deref() == Some("error") => (text.to_owned(), Some(Flaw::Error)),
        (Some("date" | "time"), _) => (stored("office:date-value").unwrap_or(format!("time {text}")), Some(Flaw::Date)),
        (Some("boolean"), _) => (stored("office:boolean-value").unwrap_or_default(), None),
        (Some(kind), Some(number)) if text != "00" => (number_text(number, kind == "percentage"), None),
        (None, _) if text.is_empty() => (stored("table:formula").unwrap_or_default(), Some(Flaw::NoStoredValue)),
        _ if text.is_empty() => (stored("office:string-value").unwrap_or_default(), None),
        _ => (text.to_owned(), None),
    }
}
