//! LibreOffice workbooks.
//!
//! Calamine reads these into a dense grid and drops merges, percentages and errors, so the cells are streamed here.

use quick_xml::events::{BytesStart, Event};

use super::archive::{Archive, attribute, number, text_of};
use super::number_format::{number_text, percentage_text};
use super::ods_styles::OdsStyles;
use crate::source::{Result, limits};
use crate::table::sheet::address::{Address, Area};
use crate::table::sheet::grid::{Content, Flaw, Sheet};
use crate::table::sheet::runs::{self, Font, Position, TextRun};
use crate::table::sheet::title::Title;

pub(super) const CONTENT: &str = "content.xml";

pub(super) struct OdsWorkbook {
    pub titles: Vec<Title>,
    styles: OdsStyles,
}

impl OdsWorkbook {
    pub fn open(archive: &mut Archive) -> Result<Self> {
        let mut styles = OdsStyles::default();
        archive.each_tag("styles.xml", |tag| styles.follow(tag))?;
        let mut titles = Vec::new();
        each_event_of_cells(archive, |event| {
            match event {
                Event::Start(tag) if tag.name().as_ref() == "table:table" => titles.push(Title {
                    name: attribute(tag, "table:name").unwrap_or_default(),
                    caption: None,
                    is_hidden: attribute(tag, "table:style-name")
                        .is_some_and(|style| styles.hides_sheet(&style)),
                }),
                Event::Start(tag) if titles.is_empty() => styles.follow(tag),
                _ => {}
            }
            Ok(())
        })?;
        Ok(Self { titles, styles })
    }

    pub fn read(&self, archive: &mut Archive, chosen: usize, sheet: &mut Sheet) -> Result<()> {
        let mut reader = SheetReader {
            sheet,
            styles: &self.styles,
            column_styles: Vec::new(),
            row_style: None,
            at: Address { row: 0, column: 0 },
            row_copies: 1,
            cell: None,
        };
        let mut sheets_seen = 0;
        each_event_of_cells(archive, |event| {
            if matches!(event, Event::Start(tag) if tag.name().as_ref() == "table:table") {
                sheets_seen += 1;
            }
            if sheets_seen == chosen + 1 {
                reader.follow(event)
            } else {
                Ok(())
            }
        })
    }
}

/// Leaves out comments, text boxes and pictures. The file has each inside the cell that it floats over.
fn each_event_of_cells(
    archive: &mut Archive,
    mut handle: impl FnMut(&Event) -> Result<()>,
) -> Result<()> {
    let floats = |name: &str| {
        name == "office:annotation" || name.starts_with("draw:") || name.starts_with("dr3d:")
    };
    let mut depth = 0_usize;
    archive.each_event(CONTENT, |event| {
        match event {
            Event::Start(tag) if depth > 0 || floats(tag.name().as_ref()) => depth += 1,
            Event::End(_) if depth > 0 => depth -= 1,
            _ if depth == 0 => handle(event)?,
            _ => {}
        }
        Ok(())
    })
}

pub(super) fn times(tag: &BytesStart, name: &str) -> u32 {
    number(tag, name).unwrap_or(1).max(1)
}

fn is_hidden(line: &BytesStart) -> bool {
    attribute(line, "table:visibility").is_some_and(|visibility| visibility != "visible")
}

struct SheetReader<'a> {
    sheet: &'a mut Sheet,
    styles: &'a OdsStyles,
    /// For each run of columns, the column after it, and the style of its cells that have none of their own.
    column_styles: Vec<(u32, Option<String>)>,
    row_style: Option<String>,
    at: Address,
    /// How often the present row is repeated.
    row_copies: u32,
    cell: Option<OpenCell>,
}

struct OpenCell {
    tag: BytesStart<'static>,
    font: Font,
    /// The font of each paragraph and span that is open.
    inner_fonts: Vec<Font>,
    runs: Vec<TextRun>,
}

impl SheetReader<'_> {
    fn follow(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Start(tag) => match tag.name().as_ref() {
                "table:table-column" => self.add_columns(tag),
                "table:table-row" => self.open_row(tag),
                "table:table-cell" | "table:covered-table-cell" => self.open_cell(tag),
                _ => {}
            },
            Event::End(tag) => match tag.name().as_ref() {
                "table:table-row" => self.at.row = self.at.row.saturating_add(self.row_copies),
                "table:table-cell" | "table:covered-table-cell" => self.close_cell()?,
                _ => {}
            },
            _ => {}
        }
        self.cell
            .as_mut()
            .map_or(Ok(()), |cell| cell.follow(event, self.styles))
    }

    fn add_columns(&mut self, tag: &BytesStart) {
        let first = self.column_styles.last().map_or(0, |(end, _)| *end);
        let end = first.saturating_add(times(tag, "table:number-columns-repeated"));
        self.column_styles
            .push((end, attribute(tag, "table:default-cell-style-name")));
        if is_hidden(tag) {
            self.sheet.appearance.hidden_columns.push(first..=end - 1);
        }
    }

    fn open_row(&mut self, tag: &BytesStart) {
        self.at.column = 0;
        self.row_copies = times(tag, "table:number-rows-repeated");
        self.row_style = attribute(tag, "table:default-cell-style-name");
        if is_hidden(tag) {
            self.sheet
                .appearance
                .hidden_rows
                .push(self.at.row..=self.at.row.saturating_add(self.row_copies - 1));
        }
    }

    fn open_cell(&mut self, tag: &BytesStart) {
        let own_style = attribute(tag, "table:style-name");
        let column = self.column_styles.get(
            self.column_styles
                .partition_point(|(end, _)| *end <= self.at.column),
        );
        let column_style = column.and_then(|(_, style)| style.as_deref());
        let style = own_style
            .as_deref()
            .or(self.row_style.as_deref())
            .or(column_style);
        // A whole cell that is raised is no mark on anything.
        let font = Font {
            position: Position::OnTheLine,
            ..self.styles.font(style, Font::default())
        };
        self.cell = Some(OpenCell {
            tag: tag.to_owned(),
            font,
            inner_fonts: Vec::new(),
            runs: Vec::new(),
        });
    }

    fn close_cell(&mut self) -> Result<()> {
        let Some(cell) = self.cell.take() else {
            return Ok(());
        };
        let tag = &cell.tag;
        let first = self.at;
        let corner = |rows: u32, columns: u32| Address {
            row: first.row.saturating_add(rows - 1),
            column: first.column.saturating_add(columns - 1),
        };
        let column_copies = times(tag, "table:number-columns-repeated");
        self.at.column = self.at.column.saturating_add(column_copies);
        if tag.name().as_ref() == "table:covered-table-cell" {
            return Ok(());
        }
        if attribute(tag, "table:formula").is_some() {
            let last = corner(
                times(tag, "table:number-matrix-rows-spanned").max(self.row_copies),
                times(tag, "table:number-matrix-columns-spanned").max(column_copies),
            );
            self.sheet.formulas.add(Area { first, last });
        }
        let spanned = corner(
            times(tag, "table:number-rows-spanned"),
            times(tag, "table:number-columns-spanned"),
        );
        if spanned != first {
            self.sheet.merged.push(Area {
                first,
                last: spanned,
            });
        }
        let content = cell.content();
        if content.text.is_empty() {
            return Ok(());
        }
        let copies = u64::from(self.row_copies) * u64::from(column_copies);
        let length = content.text.len() + content.shown.as_ref().map_or(0, String::len);
        limits::CELLS.check(copies.max(copies.saturating_mul(length as u64) / 100))?;
        let last = corner(self.row_copies, column_copies);
        for row in first.row..=last.row {
            for column in first.column..=last.column {
                self.sheet.put_content(Address { row, column }, &content)?;
            }
        }
        Ok(())
    }
}

impl OpenCell {
    fn follow(&mut self, event: &Event, styles: &OdsStyles) -> Result<()> {
        match event {
            Event::Start(tag) => {
                if matches!(tag.name().as_ref(), "text:p" | "text:span") {
                    let around = self.inner_fonts.last().copied().unwrap_or(self.font);
                    self.inner_fonts
                        .push(styles.font(attribute(tag, "text:style-name").as_deref(), around));
                }
                if matches!(
                    tag.name().as_ref(),
                    "text:p" | "text:s" | "text:line-break" | "text:tab"
                ) {
                    self.write(" ".to_owned());
                }
            }
            Event::End(tag) if matches!(tag.name().as_ref(), "text:p" | "text:span") => {
                _ = self.inner_fonts.pop()
            }
            _ => self.write(text_of(event)?),
        }
        Ok(())
    }

    fn write(&mut self, text: String) {
        let Some(&font) = self.inner_fonts.last() else {
            return;
        };
        match self.runs.last_mut() {
            Some(run) if run.font == font => run.text.push_str(&text),
            _ => self.runs.push(TextRun { text, font }),
        }
    }

    fn content(&self) -> Content {
        let stored = |name: &str| attribute(&self.tag, name);
        let displayed = runs::content(&self.runs);
        let is_blank = displayed.text.is_empty();
        let is_struck = if is_blank {
            self.font.is_struck
        } else {
            displayed.is_struck
        };
        // A spreadsheet stores the text that it shows, even when that is none. Other programs may not.
        let was_displayed = !self.runs.is_empty();
        let text = displayed.text;
        let value: Option<f64> = number(&self.tag, "office:value");
        let content = match (
            stored("office:value-type").as_deref(),
            value,
            stored("table:formula"),
        ) {
            _ if stored("calcext:value-type").as_deref() == Some("error") => {
                Content::flawed(text, Flaw::Error)
            }
            (Some("date" | "time"), ..) => Content::flawed(
                stored("office:date-value").unwrap_or(format!("time {text}")),
                Flaw::Date,
            ),
            (Some("boolean"), ..) => {
                Content::plain(stored("office:boolean-value").unwrap_or_default())
            }
            (Some(_), Some(0.0), Some(formula)) if !was_displayed => {
                Content::flawed(formula, Flaw::NoStoredValue)
            }
            (Some(kind), Some(value), _) => {
                let number = if kind == "percentage" {
                    percentage_text(value)
                } else {
                    number_text(value)
                };
                Content {
                    shown: was_displayed.then_some(text),
                    ..Content::plain(number)
                }
            }
            (None, _, Some(formula)) if is_blank => Content::flawed(formula, Flaw::NoStoredValue),
            _ => match stored("office:string-value").filter(|stored| !stored.is_empty()) {
                Some(stored) => Content {
                    shown: was_displayed.then_some(text),
                    ..Content::plain(stored)
                },
                None => Content::plain(text),
            },
        };
        Content {
            is_struck,
            ..content
        }
    }
}
