//! The habits of CSV, plain text and Markdown.

use crate::reading::*;
use crate::saving::markdown;

#[test]
fn any_common_encoding_and_line_end_reads_the_same() {
    let text = clean("damage").replace('-', "–");
    let units = |mark: &str| format!("{mark}{text}").encode_utf16().collect::<Vec<_>>();
    for bytes in [
        units("\u{feff}").into_iter().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        units("\u{feff}").into_iter().flat_map(u16::to_be_bytes).collect(),
        units("").into_iter().flat_map(u16::to_le_bytes).collect(),
        clean("damage").bytes().map(|byte| if byte == b'-' { 0x96 } else { byte }).collect(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\r\r\n").into(),
        text.trim_end().into(),
    ] {
        assert_clean("damage", read("damage", "sheet.csv", bytes));
    }
}

#[test]
fn any_common_separator_and_quoting_reads_the_same() {
    let each = |change: fn(&str) -> String| {
        reshaped("damage", |rows| rows.iter().map(|row| row.iter().map(|it| change(it)).collect()).collect())
    };
    for text in [
        each(|cell| format!("\"{cell}\"")),
        each(|cell| format!("=\"{cell}\"")),
        each(|cell| format!("'{cell}")),
        each(|cell| format!("{cell:10}")).replace(',', ""),
        clean("damage").replace(',', " "),
        clean("damage").replace(',', "|"),
        markdown(&clean("damage")),
        format!("sep=;\n{}", clean("damage").replace(',', ";")),
        format!("Damage, by chart, in points\n{}", clean("damage").replace(',', ";")),
        with_column("damage", &["notes", "\"a graze, or\nless\""]),
    ] {
        println!("{text}");
        assert_clean("damage", read("damage", "sheet.txt", text));
    }
}

#[test]
fn a_header_of_two_rows_may_be_lined_up_with_spaces() {
    let lined_up = |row: &Vec<String>| row.iter().map(|cell| format!("{cell:12}")).collect::<String>() + "\n";
    let text: String = grid(&clean("regular_hit")).iter().map(lined_up).collect();
    assert_clean("regular_hit", read("regular_hit", "sheet.txt", text));
}

#[test]
fn a_decimal_comma_is_not_a_separator() {
    assert_clean("to_hit", read("to_hit", "sheet.csv", "armour;needed\nnone;3,0\nlight;4,0\nheavy;5,0\n"));
    assert_refused(read("to_hit", "sheet.csv", "armour;needed\nnone;3,5\nlight;4,5\nheavy;5,5\n"), &["3,5"]);
}

#[test]
fn a_quote_that_would_swallow_rows_is_refused() {
    let sheet = "armour,needed,notes\nnone,3\nlight,4,\"leather\nheavy,5";
    assert_refused(read("to_hit", "sheet.csv", sheet), &["sheet.csv", "row 3", "never closed"]);
}

#[test]
fn a_file_that_holds_no_table_is_refused_by_name() {
    assert_refused(read("damage", "old.xls", b"\xd0\xcf\x11\xe0\xa1\xb1"), &["old.xls", "save it as"]);
    assert_refused(read("damage", "cut.xlsx", b"PK\x03\x04 and no more"), &["cut.xlsx", "damaged"]);
    assert_refused(read("damage", "photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR and so on"), &["photo.png"]);
    assert_refused(read("damage", "page.md", "# Damage\nRoll a die.\n"), &["page.md", "no table"]);
}

fn rulebook() -> String {
    let [damage, scatter, other] =
        [clean("damage"), clean("scatter"), edited("damage", "d6+3", "99")].map(|it| markdown(&it));
    format!("# Rules\n\n## Damage\n```\n{other}```\n<!--\n{other}-->\n{damage}\nWhere It Lands\n---\n\n{scatter}")
}

#[test]
fn a_heading_chooses_among_the_tables_of_a_page() {
    assert_clean("damage", read("damage", "rules.md", rulebook()));
    assert_clean("scatter", read("scatter", "rules.md#where-it-lands", rulebook()));
    assert_refused(read("scatter", "rules.md", rulebook()), &["rules.md", "Damage, Where It Lands"]);
    assert_refused(read("damage", "rules.md#Damge", rulebook()), &["did you mean `Damage`?"]);
    let twice = format!("# Damage\n{0}\n{0}", markdown(&clean("damage")));
    assert_refused(read("damage", "rules.md", twice), &["more than one table"]);
}

#[test]
fn markup_is_not_part_of_a_cell() {
    let page = markdown(&clean("regular_hit")).replace("19*15", "**19\\*15**").replace("prone", "[Prone](#prone)");
    let page = page
        .replace("half_cover", "<b>Half<br/>Cover</b>")
        .replace("| - |", "| &mdash; |")
        .replace("| 7 |", "| `7`[^a] |");
    assert_clean("regular_hit", read("regular_hit", "rules.md", page));
}

#[test]
fn a_blank_line_or_a_comment_does_not_cut_a_markdown_table_short() {
    for gap in ["\n", "<!-- | 14 | 40 | -->\n"] {
        let page = markdown(&clean("scatter")).replace("| 14+", &format!("{gap}| 14+"));
        assert_clean("scatter", read("scatter", "rules.md", page));
    }
}
