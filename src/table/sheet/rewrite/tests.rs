//! Each copy is compared with the text that it should have, or read back.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::*;
use crate::source::ErrorKind;

fn copy(name: &str, bytes: &[u8], changes: &[(&str, &str)]) -> Result<Rewritten> {
    let change = |(cell, text): &(&str, &str)| {
        let (sheet, at) = cell
            .rsplit_once('!')
            .map_or((None, *cell), |(sheet, at)| (Some(sheet.to_owned()), at));
        let at = Address::parse(at).unwrap();
        CellChange {
            address: CellAddress { sheet, at },
            text: (*text).to_owned(),
        }
    };
    let changes: Vec<CellChange> = changes.iter().map(change).collect();
    rewrite(&Location::Disk(name.into()), bytes, &changes)
}

fn text_copy(name: &str, text: &str, changes: &[(&str, &str)]) -> String {
    String::from_utf8(copy(name, text.as_bytes(), changes).unwrap().bytes).unwrap()
}

fn refusal(name: &str, bytes: &[u8], cell: &str) -> ErrorKind {
    let error = copy(name, bytes, &[(cell, "1")]).err().unwrap();
    assert!(error.message().contains(cell), "{error}");
    error.kind()
}

/// What each entry of the only sheet shows.
fn shown(name: &str, bytes: &[u8]) -> String {
    let files = Files::with_unsaved([(name.into(), bytes.to_vec())]);
    let origin = SheetRef {
        location: Location::Disk(name.into()),
        part: None,
    };
    let sheet = crate::table::sheet::read(&files, &origin, "t").unwrap();
    let sheet = sheet.clone().with_texts(&sheet.appearance.shown);
    let entries = sheet.rows.values().flat_map(|row| row.values());
    let texts: Vec<String> = entries
        .map(|it| format!("{}={}", it.address, it.text))
        .collect();
    texts.join(" ")
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn part(bytes: &[u8], name: &str) -> String {
    let mut text = String::new();
    let mut zip = ZipArchive::new(Cursor::new(bytes)).unwrap();
    zip.by_name(name)
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    text
}

#[test]
fn only_the_changed_fields_of_a_text_file_change() {
    let old = "\u{feff}\"a\"; b ;c\r\n\"x;y\"; 4 ;\"5\"\r\nz;=\"1-4\"\r\nw;\"\r\n";
    let changes = [
        ("B2", "12"),
        ("C2", "6"),
        ("B3", "2-5"),
        ("D3", "a;b"),
        ("A1", "=1"),
    ];
    let new = "\u{feff}\"'=1\"; b ;c\r\n\"x;y\"; 12 ;\"6\"\r\nz;=\"2-5\";;\"a;b\"\r\nw;\"\r\n";
    assert_eq!(text_copy("t.csv", old, &changes), new);
    let lined_up = text_copy("t.txt", "a   bb   c\nx   10   2\n", &[("B2", "9")]);
    assert_eq!(lined_up, "a   bb   c\nx   9    2\n");
    let windows_1252 = copy("t.csv", b"\xe9lite,4\n", &[("B1", "5")]).unwrap();
    assert_eq!(windows_1252.bytes, b"\xe9lite,5\n");
    assert_eq!(
        refusal("t.csv", b"a,b\n1,=A2+1\n", "B2"),
        ErrorKind::Formula
    );
    assert_eq!(refusal("t.csv", b"a,b\n", "B7"), ErrorKind::Other);
}

#[test]
fn a_markdown_cell_keeps_its_markup_and_its_width() {
    let old = "| a | b      |     c |\r\n|---|--------|------:|\r\n| x | **14** |     3 |\r\n| y | 4<sup>1</sup> |\r\n";
    let changes = [("B3", "9"), ("C3", "19*13"), ("B4", "5¹"), ("C4", "a|b")];
    let new = "| a | b      |     c |\r\n|---|--------|------:|\r\n| x | **9**  | 19\\*13 |\r\n| y | 5<sup>1</sup> | a\\|b |\r\n";
    assert_eq!(text_copy("t.md", old, &changes), new);
    assert_eq!(refusal("t.md", old.as_bytes(), "A2"), ErrorKind::Other);
}

const SHEET: &str = "xl/worksheets/sheet1.xml";

/// Style 1 shows a 6 as `d6`, and style 2 is a percentage.
fn xlsx(sheet: &str) -> Vec<u8> {
    let relation = |kind: &str, target: &str| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(
            r#"<Relationships><Relationship Id="r1" Type="{kind}" Target="{target}"/></Relationships>"#
        )
    };
    zipped(&[
        (
            "_rels/.rels",
            &relation("officeDocument", "xl/workbook.xml"),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &relation("worksheet", "worksheets/sheet1.xml"),
        ),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="T" sheetId="1" r:id="r1"/></sheets><extLst/></workbook>"#,
        ),
        ("xl/sharedStrings.xml", "<sst><si><t>19*13</t></si></sst>"),
        (
            "xl/styles.xml",
            r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="\d0"/></numFmts><cellXfs count="3"><xf numFmtId="0"/><xf numFmtId="164" borderId="0"/><xf numFmtId="9"/></cellXfs></styleSheet>"#,
        ),
        ("xl/charts/chart1.xml", "<chart/>"),
        (SHEET, sheet),
    ])
}

#[test]
fn an_xlsx_gains_missing_cells_and_rows_in_order_under_any_prefix() {
    let old = xlsx(
        r#"<x:worksheet xmlns:x="m"><x:dimension ref="A1:C4"/><x:sheetData><x:row><x:c t="s"><x:v>0</x:v></x:c><x:c t="s"><x:v>0</x:v></x:c></x:row><x:row r="3"/><x:row r="4"><x:c r="C4"><x:v>7</x:v></x:c></x:row></x:sheetData></x:worksheet>"#,
    );
    let changes = [
        ("T!B1", "14"),
        ("T!A2", "=1<2"),
        ("T!B3", "1-4"),
        ("T!A4", "1"),
        ("T!D4", "2"),
    ];
    let new = copy("t.xlsx", &old, &changes).unwrap();
    assert_eq!(
        shown("t.xlsx", &new.bytes),
        "A1=19*13 B1=14 A2==1<2 B3=1-4 A4=1 C4=7 D4=2"
    );
    let sheet = part(&new.bytes, SHEET);
    assert!(
        sheet.contains("<x:c><x:v>14</x:v></x:c>") && sheet.contains(r#"ref="A1:D4""#),
        "{sheet}"
    );
    assert!(
        ["A2", "B3", "\"A4", "C4", "\"D4"]
            .map(|cell| sheet.find(cell))
            .is_sorted()
    );
    for other in [
        "xl/workbook.xml",
        "xl/styles.xml",
        "xl/sharedStrings.xml",
        "xl/charts/chart1.xml",
    ] {
        assert_eq!(part(&new.bytes, other), part(&old, other));
    }
    assert!(new.notes.is_empty());
}

#[test]
fn an_xlsx_cell_shows_its_new_value_whatever_its_number_format() {
    let cell = |style: u32| format!(r#"<c s="{style}"><v>1</v></c>"#);
    let cells = [1, 1, 1, 2].map(cell).concat();
    let old = xlsx(&format!(
        "<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>"
    ));
    let new = copy(
        "t.xlsx",
        &old,
        &[("A1", "d8"), ("B1", "3"), ("C1", "2d6"), ("D1", "45%")],
    )
    .unwrap();
    assert_eq!(shown("t.xlsx", &new.bytes), "A1=d8 B1=3 C1=2d6 D1=45%");
    assert!(part(&new.bytes, SHEET).contains(r#"<c s="1"><v>8</v></c><c s="3"><v>3</v></c>"#));
    assert!(new.notes[0].message().ends_with("taken off T!B1"));
}

#[test]
fn an_xlsx_keeps_its_formulas_and_asks_for_them_to_be_worked_out() {
    let old = xlsx(
        r#"<worksheet><sheetData><row><c><v>1</v></c><c><f t="array" ref="B1:C1">A1*0</f><v>0</v></c><c><v>0</v></c><c><v>4</v></c></row></sheetData><mergeCells><mergeCell ref="D1:E1"/></mergeCells></worksheet>"#,
    );
    assert_eq!(refusal("t.xlsx", &old, "T!B1"), ErrorKind::Formula);
    assert_eq!(refusal("t.xlsx", &old, "T!C1"), ErrorKind::Formula);
    assert_eq!(refusal("t.xlsx", &old, "T!E1"), ErrorKind::Merged);
    let new = copy("t.xlsx", &old, &[("A1", "2")]).unwrap();
    assert_eq!(shown("t.xlsx", &new.bytes), "A1=2 B1=0 C1=0 D1=4");
    assert!(part(&new.bytes, "xl/workbook.xml").contains(r#"fullCalcOnLoad="1"/><extLst/>"#));
    assert!(new.notes[0].message().contains("stale"));
}

/// The style `die` shows a 6 as `d6`.
fn ods(rows: &str) -> Vec<u8> {
    let styles = r#"<number:number-style style:name="N1"><number:text>d</number:text><number:number number:decimal-places="0" number:min-integer-digits="1"/></number:number-style><style:style style:name="die" style:family="table-cell" style:data-style-name="N1"/>"#;
    let content = format!(
        r#"<office:document-content><office:automatic-styles>{styles}</office:automatic-styles><office:body><office:spreadsheet><table:table table:name="T">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    zipped(&[
        ("content.xml", &content),
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
    ])
}

fn ods_cell(attributes: &str, value: u32) -> String {
    format!(
        r#"<table:table-cell {attributes} office:value-type="float" office:value="{value}"><text:p>{value}</text:p></table:table-cell>"#
    )
}

#[test]
fn repeated_rows_and_cells_of_an_ods_are_split_around_a_change() {
    let sevens = ods_cell(r#"table:number-columns-repeated="3""#, 7);
    let old = ods(&format!(
        r#"<table:table-row-group><table:table-row table:number-rows-repeated="3">{sevens}</table:table-row></table:table-row-group>"#
    ));
    let new = copy("t.ods", &old, &[("B2", "1-4"), ("E2", "8"), ("B5", "9")]).unwrap();
    assert_eq!(
        shown("t.ods", &new.bytes),
        "A1=7 B1=7 C1=7 A2=7 B2=1-4 C2=7 E2=8 A3=7 B3=7 C3=7 B5=9"
    );
    let mut zip = ZipArchive::new(Cursor::new(&new.bytes)).unwrap();
    let first = zip.by_index(0).unwrap();
    assert_eq!(first.name().unwrap(), "mimetype");
    assert_eq!(first.compression(), CompressionMethod::Stored);
}

#[test]
fn an_ods_keeps_its_formulas_merged_cells_and_the_formats_that_still_fit() {
    let cells = [
        ods_cell(r#"table:number-columns-spanned="2""#, 1),
        "<table:covered-table-cell/>".to_owned(),
        ods_cell(r#"table:formula="of:=[.A1]""#, 1),
        ods_cell(
            r#"table:style-name="die" table:number-columns-repeated="2""#,
            6,
        ),
    ];
    let old = ods(&format!(
        "<table:table-row>{}</table:table-row>",
        cells.concat()
    ));
    assert_eq!(refusal("t.ods", &old, "T!B1"), ErrorKind::Merged);
    assert_eq!(refusal("t.ods", &old, "T!C1"), ErrorKind::Formula);
    let new = copy("t.ods", &old, &[("A1", "2"), ("D1", "d8"), ("E1", "3")]).unwrap();
    assert_eq!(shown("t.ods", &new.bytes), "A1=2 C1=1 D1=d8 E1=3");
    let content = part(&new.bytes, "content.xml");
    assert!(
        content.contains(r#""die" office:value-type="float" office:value="8""#),
        "{content}"
    );
    assert!(
        content.contains(r#""plain1" office:value-type="float" office:value="3""#),
        "{content}"
    );
    assert_eq!(new.notes.len(), 2);
}
