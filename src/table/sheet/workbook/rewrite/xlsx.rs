//! The parts of an `.xlsx` that change with its cells: its sheets, perhaps its styles, and its request to calculate.

use indexmap::IndexSet;
use quick_xml::events::Event;

use super::xlsx_sheet::SheetPatcher;
use super::xml::{Element, NewTag};
use super::{Patch, SheetChanges};
use crate::source::Result;
use crate::table::sheet::splice::Splices;
use crate::table::sheet::workbook::archive::{Archive, damaged, flag};
use crate::table::sheet::workbook::xlsx::XlsxWorkbook;
use crate::table::sheet::workbook::xlsx_package::{CALCULATED_BEFORE_AN_EDIT, Package};

/// The children of a workbook that have to stand after `calcPr`.
const AFTER_CALCULATION: &str = "oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing \
    fileRecoveryPr webPublishObjects extLst";

/// The styles that cells can have, and those that are added for cells that lose their number format.
pub(super) struct CellStyles {
    formats: Vec<String>,
    /// The style that each added one is a copy of.
    copied: IndexSet<usize>,
}

impl CellStyles {
    pub fn format_of(&self, style: usize) -> &str {
        self.formats.get(style).map_or("", String::as_str)
    }

    /// A style that looks the same, and has no number format.
    pub fn without_format(&mut self, style: usize) -> usize {
        self.formats.len() + self.copied.insert_full(style).0
    }

    fn patched(&self, xml: &str) -> Result<String> {
        let list = Element::root(xml)?.child("cellXfs")?;
        let styles = list.children_called("xf")?;
        let mut inner = list.inner_text().to_owned();
        for style in self.copied.iter().filter_map(|style| styles.get(*style)) {
            let tag = style
                .new_tag()
                .with("numFmtId", 0)
                .with("applyNumberFormat", 1);
            inner += &tag.around(style.inner_text());
        }
        let tag = list
            .new_tag()
            .with("count", styles.len() + self.copied.len());
        let mut splices = Splices::default();
        splices.replace(list.whole, tag.around(&inner));
        Ok(splices.apply(xml))
    }
}

pub(super) fn patch(
    book: &XlsxWorkbook,
    archive: &mut Archive,
    sheets: &[SheetChanges],
) -> Result<Patch> {
    let package = &book.package;
    let mut patch = Patch::default();
    let mut styles = CellStyles {
        formats: book.number_formats(sheets[0].title)?,
        copied: IndexSet::new(),
    };
    for sheet in sheets {
        let file = package.sheets.get(sheet.title);
        let file = file.ok_or_else(|| damaged("a sheet is missing"))?;
        let patcher = SheetPatcher::new(sheet, &mut styles, &mut patch.reformatted);
        let xml = patcher.patched(&archive.text(file)?)?;
        patch.files.push((file.clone(), xml));
    }
    if !styles.copied.is_empty() {
        let file = format!("{}styles.xml", package.folder);
        let xml = styles.patched(&archive.text(&file)?)?;
        patch.files.push((file, xml));
    }
    patch.has_formulas = has_formulas(package, archive)?;
    if patch.has_formulas {
        let xml = asking_to_calculate(&archive.text(&package.workbook)?)?;
        patch.files.push((package.workbook.clone(), xml));
    }
    Ok(patch)
}

/// In a cell of any sheet. Rules for colours and lists of allowed values have an `f` too, but no stored result.
fn has_formulas(package: &Package, archive: &mut Archive) -> Result<bool> {
    let mut found = false;
    for file in package.sheets.values() {
        let mut in_cells = false;
        archive.each_event(file, |event| {
            match event {
                Event::Start(tag) if tag.local_name().as_ref() == "sheetData" => in_cells = true,
                Event::End(tag) if tag.local_name().as_ref() == "sheetData" => in_cells = false,
                Event::Start(tag) => found |= in_cells && tag.local_name().as_ref() == "f",
                _ => {}
            }
            Ok(())
        })?;
    }
    Ok(found)
}

fn asking_to_calculate(xml: &str) -> Result<String> {
    let workbook = Element::root(xml)?;
    let children = workbook.children()?;
    let asking = |tag: NewTag| {
        let tag = tag.with("calcId", CALCULATED_BEFORE_AN_EDIT);
        tag.with("fullCalcOnLoad", 1).around("")
    };
    let mut splices = Splices::default();
    match children.iter().find(|child| child.is("calcPr")) {
        Some(old) if flag(&old.tag, "fullCalcOnLoad") == Some(true) => {}
        Some(old) => splices.replace(old.whole.clone(), asking(old.new_tag())),
        None => {
            let is_later =
                |child: &&Element| AFTER_CALCULATION.split(' ').any(|name| child.is(name));
            let next = children.iter().find(is_later);
            let place = next.map_or(workbook.inner.end, |next| next.whole.start);
            splices.insert(place, asking(NewTag::new(workbook.prefix() + "calcPr")));
        }
    }
    Ok(splices.apply(xml))
}
