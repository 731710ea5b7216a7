//! New values in the XML of an `.ods`, where one row or cell may stand for many that are alike.

use std::collections::BTreeMap;

use quick_xml::escape::escape;

use super::ods_formats::OdsFormats;
use super::stored::{NewValue, OldValue, Stored};
use super::xml::{Element, NewTag};
use super::{Patch, SheetChanges};
use crate::source::{Result, limits};
use crate::table::sheet::rewrite::NewRow;
use crate::table::sheet::splice::Splices;
use crate::table::sheet::workbook::archive::{Archive, attribute, damaged};
use crate::table::sheet::workbook::ods::{CONTENT, times};
use crate::table::sheet::{Address, CellAddress};

const ROWS_REPEATED: &str = "table:number-rows-repeated";
const COLUMNS_REPEATED: &str = "table:number-columns-repeated";
const DEFAULT_STYLE: &str = "table:default-cell-style-name";
const OF_THE_VALUE: [&str; 8] = [
    "office:value-type",
    "calcext:value-type",
    "office:value",
    "office:string-value",
    "office:boolean-value",
    "office:date-value",
    "office:time-value",
    "office:currency",
];

pub(super) fn patch(archive: &mut Archive, sheets: &[SheetChanges]) -> Result<Patch> {
    let content = archive.text(CONTENT)?;
    let common = archive.text("styles.xml")?;
    let parts = Element::root(&content)?.children()?;
    let part = |name: &str| parts.iter().find(|part| part.is(name));
    let body = part("body").ok_or_else(|| damaged("it has no `body`"))?;
    let tables = body.child("spreadsheet")?.children_called("table")?;
    let automatic = part("automatic-styles");

    let mut lists = match common.is_empty() {
        true => Vec::new(),
        false => Element::root(&common)?.children_called("styles")?,
    };
    lists.extend(automatic.cloned());
    let mut formats = OdsFormats::read(&lists, &content)?;
    let mut patch = Patch::default();
    let mut splices = Splices::default();
    for sheet in sheets {
        let table = tables
            .get(sheet.number)
            .ok_or_else(|| damaged("a sheet is missing"))?;
        let patcher = TablePatcher {
            sheet,
            formats: &mut formats,
            reformatted: &mut patch.reformatted,
            columns: within_groups(table, &["table-column"], 0)?,
        };
        splices.replace(table.whole.clone(), patcher.table(table)?);
    }

    let added = formats.added_xml();
    match automatic {
        _ if added.is_empty() => {}
        Some(list) => splices.replace(
            list.whole.clone(),
            list.new_tag()
                .around(&(list.inner_text().to_owned() + &added)),
        ),
        None => splices.insert(
            body.whole.start,
            NewTag::new("office:automatic-styles").around(&added),
        ),
    }
    patch.has_formulas = content.contains("table:formula=");
    patch
        .files
        .push((CONTENT.to_owned(), splices.apply(&content)));
    Ok(patch)
}

/// The rows or the columns of a table, with those in its headers and groups.
fn within_groups<'x>(
    parent: &Element<'x>,
    names: &[&str],
    depth: usize,
) -> Result<Vec<Element<'x>>> {
    const GROUPS: &str = "table-rows table-header-rows table-row-group table-columns table-header-columns table-column-group";
    limits::NESTING.check(depth)?;
    let mut found = Vec::new();
    for child in parent.children()? {
        if names.iter().any(|name| child.is(name)) {
            found.push(child);
        } else if GROUPS.split(' ').any(|name| child.is(name)) {
            found.extend(within_groups(&child, names, depth + 1)?);
        }
    }
    Ok(found)
}

/// The rows of a table, or the cells of a row.
struct Runs<'x> {
    parent: Element<'x>,
    elements: Vec<Element<'x>>,
    /// The attribute that says how many each of them stands for.
    repeated: &'static str,
    /// An empty one, for the places after the last.
    empty: Element<'x>,
}

impl Runs<'_> {
    /// The parent with some of them changed. One that stands for many is split around each change.
    fn changed<T>(
        &self,
        changes: &BTreeMap<u32, T>,
        mut change: impl FnMut(u32, &Element, &T) -> Result<String>,
    ) -> Result<String> {
        let mut split = |element: &Element, first: u32, end: u32| -> Result<String> {
            let mut xml = String::new();
            let mut next = first;
            for (&place, new) in changes.range(first..end) {
                xml += &self.copies(element, place - next);
                xml += &change(place, element, new)?;
                next = place + 1;
            }
            Ok(xml + &self.copies(element, end - next))
        };
        let mut splices = Splices::default();
        let mut first = 0_u32;
        for element in &self.elements {
            let end = first.saturating_add(times(&element.tag, self.repeated));
            if changes.range(first..end).next().is_some() {
                splices.replace(element.whole.clone(), split(element, first, end)?);
            }
            first = end;
        }
        let parent = &self.parent;
        if let Some((last, _)) = changes.range(first..).next_back() {
            let place = self
                .elements
                .last()
                .map_or(parent.inner.end, |it| it.whole.end);
            splices.insert(place, split(&self.empty, first, last + 1)?);
        }
        let inner = splices.apply_within(parent.source(), parent.inner.clone());
        Ok(parent.new_tag().without(&[ROWS_REPEATED]).around(&inner))
    }

    fn copies(&self, element: &Element, count: u32) -> String {
        let tag = match count {
            0 => return String::new(),
            1 => element.new_tag().without(&[self.repeated]),
            _ => element.new_tag().with(self.repeated, count),
        };
        tag.around(element.inner_text())
    }
}

struct TablePatcher<'a, 'x> {
    sheet: &'a SheetChanges<'a>,
    formats: &'a mut OdsFormats<'x>,
    reformatted: &'a mut Vec<CellAddress>,
    columns: Vec<Element<'x>>,
}

impl TablePatcher<'_, '_> {
    fn table(mut self, table: &Element) -> Result<String> {
        let rows = Runs {
            parent: table.clone(),
            elements: within_groups(table, &["table-row"], 0)?,
            repeated: ROWS_REPEATED,
            empty: Element::root("<table:table-row><table:table-cell/></table:table-row>")?,
        };
        rows.changed(&self.sheet.rows, |row, old, new| self.row(row, old, new))
    }

    fn row(&mut self, row: u32, old: &Element, new: &NewRow) -> Result<String> {
        let cells = Runs {
            parent: old.clone(),
            elements: within_groups(old, &["table-cell", "covered-table-cell"], 0)?,
            repeated: COLUMNS_REPEATED,
            empty: Element::root("<table:table-cell/>")?,
        };
        cells.changed(new, |column, cell, text| {
            let style = attribute(&cell.tag, "table:style-name")
                .or(attribute(&old.tag, DEFAULT_STYLE))
                .or_else(|| self.column_style(column));
            self.cell(
                Address { row, column },
                cell,
                &style.unwrap_or_default(),
                text,
            )
        })
    }

    fn column_style(&self, wanted: u32) -> Option<String> {
        let mut end = 0_u32;
        let column = self.columns.iter().find(|column| {
            end = end.saturating_add(times(&column.tag, COLUMNS_REPEATED));
            wanted < end
        })?;
        attribute(&column.tag, DEFAULT_STYLE)
    }

    fn cell(&mut self, at: Address, cell: &Element, style: &str, text: &str) -> Result<String> {
        if cell.is("covered-table-cell") {
            return Err(self.sheet.address(at).is_merged());
        }
        let kind = attribute(&cell.tag, "office:value-type");
        let old = match kind.as_deref() {
            Some("string") => OldValue::Text(self.sheet.old_text(at)),
            Some("boolean") => OldValue::Flag,
            _ => OldValue::Other,
        };
        let code = self.formats.code_of(style)?;
        let value = NewValue::showing(text, &code, old);
        let mut tag = cell
            .new_tag()
            .without(&OF_THE_VALUE)
            .without(&[COLUMNS_REPEATED]);
        if value.drops_format {
            tag = tag.with("table:style-name", self.formats.without_format(style));
            self.reformatted.push(self.sheet.address(at));
        }
        let of_kind = |kind: &str| tag.clone().with("office:value-type", kind);
        let tag = match value.stored {
            Stored::Nothing => tag.clone(),
            Stored::Text => of_kind("string"),
            Stored::Flag(flag) => of_kind("boolean").with("office:boolean-value", flag),
            Stored::Number(number) if value.is_percentage => {
                of_kind("percentage").with("office:value", number)
            }
            Stored::Number(number) => of_kind("float").with("office:value", number),
        };
        Ok(tag.around(&with_paragraph(cell, &value.shown)?))
    }
}

/// What a cell holds, with one paragraph in place of its old ones. Its comments and pictures stay.
fn with_paragraph(cell: &Element, text: &str) -> Result<String> {
    let (old, kept): (Vec<Element>, Vec<Element>) = cell
        .children()?
        .into_iter()
        .partition(|child| child.is("p"));
    let mut inner: String = kept.iter().map(Element::text).collect();
    if !text.is_empty() {
        let tag = old.first().map_or(NewTag::new("text:p"), Element::new_tag);
        inner += &tag.around(&escape(text).replace("  ", " <text:s/>"));
    }
    Ok(inner)
}
