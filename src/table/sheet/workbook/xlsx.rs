//! Excel workbooks.

use std::io::Cursor;
use std::sync::Mutex;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use rustc_hash::FxHashMap;

use super::archive::{Archive, damaged};
use super::number_format::{Format, number_text, percentage_text};
use super::xlsx_markup::{self, SharedTexts, SheetMarkup};
use super::xlsx_package::Package;
use crate::source::{Diagnostic, Result, locked};
use crate::table::sheet::address::{Address, Area};
use crate::table::sheet::grid::{Content, Flaw, Sheet};
use crate::table::sheet::runs::{self, Font};
use crate::table::sheet::title::Title;

type CellReader = Xlsx<Cursor<Vec<u8>>>;

pub(super) struct XlsxWorkbook {
    pub titles: Vec<Title>,
    values: Mutex<Box<CellReader>>,
    pub package: Package,
    shared_texts: SharedTexts,
    cell_fonts: Vec<Font>,
}

impl XlsxWorkbook {
    pub fn open(bytes: &[u8], archive: &mut Archive) -> Result<Self> {
        let values = Xlsx::new(Cursor::new(bytes.to_vec())).map_err(damaged)?;
        let sheets = values
            .sheets_metadata()
            .iter()
            .filter(|sheet| sheet.typ != SheetType::ChartSheet);
        let titles = sheets.map(|sheet| Title {
            name: sheet.name.clone(),
            caption: None,
            is_hidden: sheet.visible != SheetVisible::Visible,
        });
        let titles: Vec<Title> = titles.collect();
        if titles.is_empty() {
            return Err(Diagnostic::new("this workbook has no sheet of cells"));
        }
        let package = Package::read(archive)?;
        let shared_texts =
            xlsx_markup::shared_texts(archive, &format!("{}sharedStrings.xml", package.folder))?;
        let cell_fonts =
            xlsx_markup::cell_fonts(archive, &format!("{}styles.xml", package.folder))?;
        Ok(Self {
            titles,
            values: Mutex::new(Box::new(values)),
            package,
            shared_texts,
            cell_fonts,
        })
    }

    pub fn read(&self, archive: &mut Archive, chosen: usize, sheet: &mut Sheet) -> Result<()> {
        let title = &self.titles[chosen].name;
        let file = self
            .package
            .sheets
            .get(title)
            .ok_or_else(|| damaged("a sheet is missing"))?;
        let markup = SheetMarkup::read(archive, file, &self.shared_texts)?;
        let mut values = locked(&self.values);
        self.read_cells(&mut values, title, &markup, sheet)?;
        self.read_formulas(&mut values, title, sheet)?;
        for area in values.merge_cells_by_sheet_name(title).map_err(damaged)? {
            sheet.merge(Area {
                first: address(area.start),
                last: address(area.end),
            });
        }
        sheet.appearance.hidden_rows = markup.hidden_rows;
        sheet.appearance.hidden_columns = markup.hidden_columns;
        sheet.formulas = markup.formulas;
        Ok(())
    }

    /// The code of the number format of each style that a cell can have.
    pub fn number_formats(&self, title: &str) -> Result<Vec<String>> {
        let mut values = locked(&self.values);
        let cells = values.worksheet_cells_reader(title).map_err(damaged)?;
        let code = |style: usize| {
            let format = cells.styles().get(style)?.number_format.as_ref()?;
            Some(format.format_code.clone())
        };
        let styles = 0..self.cell_fonts.len();
        Ok(styles
            .map(|style| code(style).unwrap_or_default())
            .collect())
    }

    fn read_cells(
        &self,
        values: &mut CellReader,
        title: &str,
        markup: &SheetMarkup,
        sheet: &mut Sheet,
    ) -> Result<()> {
        let mut formats = FxHashMap::default();
        let mut cells = values.worksheet_cells_reader(title).map_err(damaged)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let at = address(cell.get_position());
            let format = formats.entry(style).or_insert_with(|| {
                let format = cells.styles().get(style)?.number_format.as_ref()?;
                Format::parse(&format.format_code)
            });
            let font = self.cell_fonts.get(style).copied().unwrap_or_default();
            let content = match markup.texts.get(&at).filter(|text| text.is_marked(font)) {
                Some(text) => with_text_format(runs::content(&text.runs(font)), format.as_ref()),
                None => Content {
                    is_struck: font.is_struck,
                    ..content(cell.get_value(), format.as_ref())
                },
            };
            sheet.put_content(at, &content)?;
        }
        Ok(())
    }

    /// Marks the formulas that were never calculated.
    fn read_formulas(&self, values: &mut CellReader, title: &str, sheet: &mut Sheet) -> Result<()> {
        let mut zeros = Vec::new();
        let mut any_was_calculated = false;
        let mut cells = values.worksheet_cells_reader(title).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula().map_err(damaged)? {
            let Some(formula) = &cell.formula else {
                continue;
            };
            let at = address(cell.pos);
            match cell.value {
                DataRef::Empty => {
                    sheet.put(at, &format!("={formula}"), Some(Flaw::NoStoredValue))?
                }
                DataRef::Float(0.0) | DataRef::Int(0) if self.package.is_calculated_on_opening => {
                    zeros.extend(sheet.entry(at).map(|_| (at, format!("={formula}"))));
                }
                _ => any_was_calculated = true,
            }
        }
        for (at, formula) in zeros {
            if any_was_calculated {
                sheet.appearance.doubtful_zeros.insert(at);
            } else {
                sheet.appearance.shown.remove(&at);
                sheet.put(at, &formula, Some(Flaw::NoStoredValue))?;
            }
        }
        Ok(())
    }
}

fn address((row, column): (u32, u32)) -> Address {
    Address { row, column }
}

fn content(value: &DataRef, format: Option<&Format>) -> Content {
    match value {
        DataRef::Empty => Content::default(),
        DataRef::Int(value) => number(*value as f64, format),
        DataRef::Float(value) => number(*value, format),
        DataRef::String(text) => with_text_format(Content::plain(text), format),
        DataRef::SharedString(text) => with_text_format(Content::plain(*text), format),
        DataRef::Bool(flag) => Content::plain(flag.to_string()),
        DataRef::Error(error) => Content::flawed(error.to_string(), Flaw::Error),
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            Content::flawed(text, Flaw::Date)
        }
        DataRef::DateTime(date) => Content::flawed(date_text(date), Flaw::Date),
    }
}

fn number(value: f64, format: Option<&Format>) -> Content {
    let text = if format.is_some_and(Format::is_percentage) {
        percentage_text(value)
    } else {
        number_text(value)
    };
    Content {
        shown: format.and_then(|format| format.number(value)),
        ..Content::plain(text)
    }
}

fn with_text_format(content: Content, format: Option<&Format>) -> Content {
    Content {
        shown: format.and_then(|format| format.text(&content.text)),
        ..content
    }
}

fn date_text(date: &ExcelDateTime) -> String {
    let days = date.as_f64();
    if !(0.0..3e6).contains(&days) {
        return days.to_string();
    }
    let (year, month, day, hour, minute, ..) = date.to_ymd_hms_milli();
    if days < 1.0 {
        format!("{hour:02}:{minute:02}")
    } else {
        format!("{year}-{month:02}-{day:02}")
    }
}
