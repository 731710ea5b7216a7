//! Excel workbooks.

use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx};
use quick_xml::events::Event;
use rustc_hash::FxHashMap;

use super::workbook::{Archive, attribute, damaged, each_event, number_text, raised, text_of};
use super::{Address, Area, Flaw, Sheet};
use crate::source::Result;

pub(super) fn read(
    bytes: &[u8],
    archive: &mut Archive,
    choose: impl Fn(&[String], &mut Sheet) -> Result<usize>,
    sheet: &mut Sheet,
) -> Result<()> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let titles = book.sheet_names();
    let title = &titles[choose(&titles, sheet)?];
    let address = |(row, column)| Address { row, column };

    let superscripts = superscripts(archive)?;
    let mut cells = book.worksheet_cells_reader(title).map_err(damaged)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let (text, flaw) = shown(cell.get_value(), format.map_or("", |format| &format.format_code));
        let is_text = matches!(cell.get_value(), DataRef::String(_) | DataRef::SharedString(_));
        let text = superscripts.get(text.trim()).filter(|_| is_text).unwrap_or(&text);
        sheet.put(address(cell.get_position()), text, flaw)?;
    }
    drop(cells);

    let mut formulas = book.worksheet_cells_reader(title).map_err(damaged)?;
    while let Some(cell) = formulas.next_cell_with_formula().map_err(damaged)? {
        if let (DataRef::Empty, Some(formula)) = (&cell.value, &cell.formula) {
            sheet.put(address(cell.pos), &format!("={formula}"), Some(Flaw::NoStoredValue))?;
        }
    }
    drop(formulas);

    let merged = book.merge_cells_by_sheet_name(title).map_err(damaged)?;
    merged.iter().for_each(|area| sheet.merge(Area(address(area.start), address(area.end))));
    Ok(())
}

/// Each text with raised digits as Calamine gives it, which is without its formats, and as it is shown.
fn superscripts(archive: &mut Archive) -> Result<FxHashMap<String, String>> {
    let holds_text =
        |file: &String| file.ends_with(".xml") && ["sharedStrings", "worksheets/"].iter().any(|it| file.contains(it));
    let files: Vec<String> = archive.file_names().flatten().map(String::from).filter(holds_text).collect();
    let (mut found, mut flat, mut shown) = (FxHashMap::default(), String::new(), String::new());
    let (mut is_raised, mut in_text) = (false, false);
    for file in files {
        each_event(archive, &file, |event| {
            match event {
                Event::Start(tag) => match tag.local_name().as_ref() {
                    "si" | "is" => (flat, shown) = Default::default(),
                    "vertAlign" => is_raised = attribute(tag, "val").as_deref() == Some("superscript"),
                    name => in_text = name == "t",
                },
                Event::End(tag) => match tag.local_name().as_ref() {
                    "si" | "is" if flat != shown => _ = found.insert(flat.trim().to_owned(), shown.clone()),
                    "r" => is_raised = false,
                    _ => in_text = false,
                },
                _ if in_text => {
                    let text = text_of(event)?;
                    flat += &text;
                    shown += &if is_raised { raised(&text) } else { text };
                }
                _ => {}
            }
            Ok(())
        })?;
    }
    Ok(found)
}

fn shown(value: &DataRef, format: &str) -> (String, Option<Flaw>) {
    // In `0"%"` and `0\%` the sign is only decoration.
    let is_percentage = format.split('"').step_by(2).any(|bare| bare.replace("\\%", "").contains('%'));
    let number = |number: f64| match number_text(number, is_percentage) {
        zero if zero == "0" && format == "00" => "00".to_owned(),
        text => text,
    };
    match value {
        DataRef::Empty => (String::new(), None),
        DataRef::Int(value) => (number(*value as f64), None),
        DataRef::Float(value) => (number(*value), None),
        DataRef::String(text) => (text.clone(), None),
        DataRef::SharedString(text) => ((*text).to_owned(), None),
        DataRef::Bool(flag) => (flag.to_string(), None),
        DataRef::Error(error) => (error.to_string(), Some(Flaw::Error)),
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => (text.clone(), Some(Flaw::Date)),
        DataRef::DateTime(date) if (0.0..3e6).contains(&date.as_f64()) => {
            let (year, month, day, hour, minute, ..) = date.to_ymd_hms_milli();
            let is_time = date.as_f64() < 1.0;
            (
                if is_time { format!("{hour:02}:{minute:02}") } else { format!("{year}-{month:02}-{day:02}") },
                Some(Flaw::Date),
            )
        }
        DataRef::DateTime(date) => (date.as_f64().to_string(), Some(Flaw::Date)),
    }
}
