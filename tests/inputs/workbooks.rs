//! The habits of `.xlsx` and `.ods`.

use crate::harness::Ran;
use crate::reading::*;
use crate::saving::*;

/// The hit table, whose cell B3 is the 4 of `light`, with that cell as given.
fn xlsx_with(cell: &str, strings: &str) -> Ran {
    let cells = xlsx_cells(&clean("to_hit")).replace(&xlsx_cell("B3", "4"), cell);
    read("to_hit", "book.xlsx", xlsx(&[("Hit", &cells)], strings))
}

fn ods_with(cell: &str) -> Ran {
    read(
        "to_hit",
        "book.ods",
        ods(&[(
            "Hit",
            &ods_rows(&clean("to_hit")).replace(&ods_cell("4"), cell),
        )]),
    )
}

fn books(sheets: [(&str, String); 2]) -> [(&'static str, Vec<u8>); 2] {
    let [(first, one), (second, other)] = sheets;
    [
        (
            "book.xlsx",
            xlsx(
                &[(first, &xlsx_cells(&one)), (second, &xlsx_cells(&other))],
                "",
            ),
        ),
        (
            "book.ods",
            ods(&[(first, &ods_rows(&one)), (second, &ods_rows(&other))]),
        ),
    ]
}

#[test]
fn the_sheet_is_the_one_asked_for_or_the_one_named_after_the_table() {
    for (file, bytes) in books([
        ("Rifles", clean("regular_hit")),
        ("Sniper Hit", clean("sniper_hit")),
    ]) {
        assert_clean("sniper_hit", read("sniper_hit", file, &bytes));
        assert_clean(
            "regular_hit",
            read("regular_hit", &format!("{file}#rifles"), &bytes),
        );
        assert_refused(
            read("regular_hit", file, &bytes),
            &[file, "Rifles, Sniper Hit"],
        );
        assert_refused(
            read("regular_hit", &format!("{file}#Riffles"), &bytes),
            &["did you mean `Rifles`?"],
        );
    }
}

#[test]
fn a_range_chooses_among_the_tables_of_a_sheet() {
    let both: String = format!(
        "Charts\n\n{}\n{}",
        clean("regular_hit"),
        clean("sniper_hit")
    )
    .replace('\n', "\n,");
    for (file, bytes) in books([("Notes", "none".into()), ("All Charts", both)]) {
        assert_clean(
            "regular_hit",
            read("regular_hit", &format!("{file}#All Charts!B3:N10"), &bytes),
        );
        assert_clean(
            "sniper_hit",
            read(
                "sniper_hit",
                &format!("{file}#'All Charts'!$B$12:$N$19"),
                &bytes,
            ),
        );
        assert_refused(
            read("sniper_hit", &format!("{file}#All Charts!B12:M19"), &bytes),
            &["expert, running"],
        );
        assert_refused(
            read("sniper_hit", &format!("{file}#All Charts!B:N"), &bytes),
            &["not a range"],
        );
    }
}

#[test]
fn a_formula_is_its_stored_value() {
    assert_clean(
        "to_hit",
        xlsx_with(r#"<c r="B3"><f>B2+1</f><v>4.0000000000000009</v></c>"#, ""),
    );
    let cell = r#"<table:table-cell table:formula="of:=[.B2]+1" office:value-type="float" office:value="4"/>"#;
    assert_clean("to_hit", ods_with(cell));
}

#[test]
fn a_formula_that_shows_nothing_is_an_empty_cell() {
    let blank = r#"<c r="E3" t="str"><f>IF(B3=4,"","check")</f><v></v></c>"#;
    let cells = xlsx_cells(&clean("damage"))
        .replace(&xlsx_cell("D3", "d4+2"), &(xlsx_cell("D3", "d4+2") + blank));
    assert_clean(
        "damage",
        read("damage", "book.xlsx", xlsx(&[("Damage", &cells)], "")),
    );
}

#[test]
fn a_formula_with_no_value_or_with_an_error_is_refused_by_its_cell() {
    assert_refused(
        xlsx_with(r#"<c r="B3"><f>B2+1</f></c>"#, ""),
        &["book.xlsx#Hit, cell B3", "no stored value"],
    );
    assert_refused(
        xlsx_with(r#"<c r="B3"><f>B2+1</f><v></v></c>"#, ""),
        &["cell B3", "no stored value"],
    );
    assert_refused(
        xlsx_with(r#"<c r="B3" t="e"><f>#REF!+1</f><v>#REF!</v></c>"#, ""),
        &["cell B3", "#REF!"],
    );
    assert_refused(
        ods_with(r#"<table:table-cell table:formula="of:=[.B2]+1"/>"#),
        &["book.ods#Hit, cell B3", "no stored value"],
    );
    let error = r#"office:value-type="float" office:value="0" calcext:value-type="error"><text:p>Err:502</text:p>"#;
    assert_refused(
        ods_with(&format!("<table:table-cell {error}</table:table-cell>")),
        &["cell B3", "Err:502"],
    );
}

#[test]
fn a_date_or_a_time_is_never_read_as_the_number_under_it() {
    assert_refused(
        xlsx_with(r#"<c r="B3" s="1"><v>46026</v></c>"#, ""),
        &["cell B3", "date"],
    );
    let cells = xlsx_cells(&clean("combat")).replace(
        &xlsx_cell("B1", "1:2"),
        r#"<c r="B1" s="2"><v>0.0430555555555556</v></c>"#,
    );
    assert_refused(
        read("combat", "book.xlsx", xlsx(&[("Odds", &cells)], "")),
        &["cell B1", "time"],
    );
    let cell = r#"<table:table-cell office:value-type="date" office:date-value="2026-01-04"/>"#;
    assert_refused(ods_with(cell), &["cell B3", "date"]);
}

#[test]
fn a_percentage_is_read_as_it_is_shown() {
    let cells = xlsx_cells(&clean("scatter"))
        .replace(&xlsx_cell("B7", "45"), r#"<c r="B7" s="3"><v>0.45</v></c>"#);
    assert_clean(
        "scatter",
        read("scatter", "book.xlsx", xlsx(&[("Scatter", &cells)], "")),
    );
    let cell = r#"<table:table-cell office:value-type="percentage" office:value="0.45"/>"#;
    let rows = ods_rows(&clean("scatter")).replace(&ods_cell("45"), cell);
    assert_clean(
        "scatter",
        read("scatter", "book.ods", ods(&[("Scatter", &rows)])),
    );
}

#[test]
fn a_merged_cell_stands_for_all_that_it_covers_and_hides_what_is_under_it() {
    let merged = r#"<mergeCells><mergeCell ref="C2:E2"/></mergeCells>"#;
    for under in ["0,0", "9,9", ","] {
        let sheet = edited("to_wound", "1,4,6,6,6", &format!("1,4,6,{under}"));
        let cells = xlsx_cells(&sheet) + merged;
        assert_clean(
            "to_wound",
            read("to_wound", "book.xlsx", xlsx(&[("Wound", &cells)], "")),
        );
    }
}

#[test]
fn a_raised_digit_is_not_part_of_a_number() {
    let raised =
        r#"<si><r><t>4</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r></si>"#;
    assert_refused(
        xlsx_with(r#"<c r="B3" t="s"><v>0</v></c>"#, raised),
        &["cell B3", "4¹"],
    );
    let text = r#"<text:p>4<text:span text:style-name="raised">1</text:span></text:p>"#;
    assert_refused(
        ods_with(&format!(
            r#"<table:table-cell office:value-type="string">{text}</table:table-cell>"#
        )),
        &["cell B3", "4¹"],
    );
}

#[test]
fn a_comment_is_not_part_of_its_cell() {
    let text = "<office:annotation><text:p>was 5</text:p></office:annotation><text:p>4</text:p>";
    assert_clean(
        "to_hit",
        ods_with(&format!(
            r#"<table:table-cell office:value-type="string">{text}</table:table-cell>"#
        )),
    );
}

#[test]
fn a_million_empty_rows_cost_nothing() {
    let empty = r#"<table:table-row table:number-rows-repeated="1048570"><table:table-cell table:number-columns-repeated="16384"/></table:table-row>"#;
    assert_clean(
        "damage",
        read(
            "damage",
            "book.ods",
            ods(&[("Damage", &(ods_rows(&clean("damage")) + empty))]),
        ),
    );
    let far = format!(
        r#"<row r="1048576">{}</row></sheetData>"#,
        xlsx_cell("XFD1048576", "end")
    );
    let cells = xlsx_cells(&clean("damage")).replace("</sheetData>", &far);
    assert_clean(
        "damage",
        read("damage", "book.xlsx", xlsx(&[("Damage", &cells)], "")),
    );
}

#[test]
fn a_title_that_holds_the_name_of_the_table_chooses_its_sheet_unless_another_does_too() {
    for (file, bytes) in books([
        ("Sniper Hit Chart", clean("sniper_hit")),
        ("Hit (regular)", clean("regular_hit")),
    ]) {
        assert_clean("sniper_hit", read("sniper_hit", file, &bytes));
        assert_clean("regular_hit", read("regular_hit", file, &bytes));
    }
    for (file, bytes) in books([
        ("Damage Chart", clean("damage")),
        ("Grenade Damage", clean("damage")),
    ]) {
        assert_refused(
            read("damage", file, &bytes),
            &["more than one sheet", "Damage Chart, Grenade Damage"],
        );
    }
}

#[test]
fn a_locked_workbook_or_one_of_another_kind_is_called_that() {
    let stream = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes);
    let compound_file: Vec<u8> = b"\xd0\xcf\x11\xe0\xa1\xb1"
        .iter()
        .copied()
        .chain(stream)
        .collect();
    let manifest = "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>";
    let locked_ods = zipped(&[
        ("META-INF/manifest.xml".into(), manifest.into()),
        ("content.xml".into(), "<<".into()),
    ]);
    for (file, bytes, wanted) in [
        ("book.xlsx", compound_file, "locked with a password"),
        ("book.ods", locked_ods, "locked with a password"),
        (
            "book.xlsb",
            zipped(&[("xl/workbook.bin".into(), String::new())]),
            "binary `.xlsb`",
        ),
    ] {
        assert_refused(read("damage", file, bytes), &[file, wanted]);
    }
}
