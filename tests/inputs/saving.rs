//! Saving a sheet as each kind of file.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::reading::grid;

pub const FORMS: [&str; 6] = [
    "sheet.csv",
    "semicolons.csv",
    "sheet.tsv",
    "sheet.md",
    "sheet.xlsx",
    "sheet.ods",
];

/// `sheet` has a comma between each two cells, and no other.
pub fn saved(form: &str, sheet: &str) -> Vec<u8> {
    match form {
        "sheet.csv" => sheet.into(),
        "semicolons.csv" => {
            format!("\u{feff}{}", sheet.replace(',', ";").replace('\n', "\r\n")).into()
        }
        "sheet.tsv" => sheet.replace(',', "\t").into(),
        "sheet.md" => markdown(sheet).into(),
        "sheet.xlsx" => xlsx(&[("Sheet1", &xlsx_cells(sheet))], ""),
        _ => ods(&[("Sheet1", &ods_rows(sheet))]),
    }
}

pub fn markdown(sheet: &str) -> String {
    let mut lines: Vec<String> = grid(sheet)
        .iter()
        .map(|row| format!("| {} |\n", row.join(" | ")))
        .collect();
    lines.insert(1, "|---|:-:|\n".into());
    lines.concat()
}

pub fn zipped(files: &[(String, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive
            .start_file(name.as_str(), SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn is_number(text: &str) -> bool {
    text.parse::<i64>()
        .is_ok_and(|number| number.to_string() == text)
}

pub fn xlsx_cell(address: &str, text: &str) -> String {
    match is_number(text) {
        true => format!(r#"<c r="{address}"><v>{text}</v></c>"#),
        false => format!(
            r#"<c r="{address}" t="inlineStr"><is><t>{}</t></is></c>"#,
            escaped(text)
        ),
    }
}

pub fn xlsx_cells(sheet: &str) -> String {
    let row = |(number, row): (u32, Vec<String>)| {
        let filled = ('A'..).zip(&row).filter(|(_, text)| !text.is_empty());
        let cells: String = filled
            .map(|(letter, text)| xlsx_cell(&format!("{letter}{number}"), text))
            .collect();
        format!(r#"<row r="{number}">{cells}</row>"#)
    };
    format!(
        "<sheetData>{}</sheetData>",
        (1..).zip(grid(sheet)).map(row).collect::<String>()
    )
}

/// Style 1 is a date, 2 is a time and 3 is a percentage. `strings` is the list that cells of the type `s` point into.
pub fn xlsx(sheets: &[(&str, &str)], strings: &str) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut files = Vec::new();
    let mut listed = String::new();
    let mut related = String::new();
    for (at, (title, content)) in sheets.iter().enumerate() {
        listed += &format!(
            r#"<sheet name="{title}" sheetId="{}" r:id="r{at}"/>"#,
            at + 1
        );
        related += &format!(
            r#"<Relationship Id="r{at}" Type="{RELATIONS}/worksheet" Target="worksheets/{at}.xml"/>"#
        );
        files.push((
            format!("xl/worksheets/{at}.xml"),
            format!("<worksheet>{content}</worksheet>"),
        ));
    }
    let styles = [0, 16, 20, 9]
        .map(|format| format!(r#"<xf numFmtId="{format}"/>"#))
        .concat();
    let root = format!(
        r#"<Relationship Id="r" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>"#
    );
    files.extend([
        (
            "_rels/.rels".into(),
            format!("<Relationships>{root}</Relationships>"),
        ),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>"#),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{related}</Relationships>"),
        ),
        (
            "xl/styles.xml".into(),
            format!("<styleSheet><cellXfs>{styles}</cellXfs></styleSheet>"),
        ),
        (
            "xl/sharedStrings.xml".into(),
            format!("<sst>{strings}</sst>"),
        ),
    ]);
    zipped(&files)
}

pub fn ods_cell(text: &str) -> String {
    let kind = match text {
        "" => return "<table:table-cell/>".into(),
        number if is_number(number) => format!(r#""float" office:value="{number}""#),
        _ => r#""string""#.into(),
    };
    format!(
        "<table:table-cell office:value-type={kind}><text:p>{}</text:p></table:table-cell>",
        escaped(text)
    )
}

pub fn ods_rows(sheet: &str) -> String {
    let cells = |row: &[String]| row.iter().map(|text| ods_cell(text)).collect::<String>();
    grid(sheet)
        .iter()
        .map(|row| format!("<table:table-row>{}</table:table-row>", cells(row)))
        .collect()
}

/// The style `raised` is a superscript.
pub fn ods(sheets: &[(&str, &str)]) -> Vec<u8> {
    let style = r#"<style:style style:name="raised"><style:text-properties style:text-position="33% 58%"/></style:style>"#;
    let tables = sheets
        .iter()
        .map(|(title, rows)| format!(r#"<table:table table:name="{title}">{rows}</table:table>"#));
    let content = format!(
        "<office:document-content>{style}{}</office:document-content>",
        tables.collect::<String>()
    );
    zipped(&[
        (
            "mimetype".into(),
            "application/vnd.oasis.opendocument.spreadsheet".into(),
        ),
        ("content.xml".into(), content),
    ])
}

/// A workbook with a piece of one of its files replaced.
#[track_caller]
pub fn rezipped(workbook: &[u8], file: &str, old: &str, new: &str) -> Vec<u8> {
    let mut archive = zip::ZipArchive::new(Cursor::new(workbook)).unwrap();
    let names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    let mut files = Vec::new();
    for name in names {
        let mut text = std::io::read_to_string(archive.by_name(&name).unwrap()).unwrap();
        if name == file {
            assert!(text.contains(old), "{file} does not hold {old:?}");
            text = text.replacen(old, new, 1);
        }
        files.push((name, text));
    }
    zipped(&files)
}
