//! The habits of CSV, plain text and Markdown.

use crate::reading::*;
use crate::saving::markdown;

#[test]
fn any_common_encoding_and_line_end_reads_the_same() {
    let text = clean("damage").replace('-', "–");
    let units = |mark: &str| format!("{mark}{text}").encode_utf16().collect::<Vec<_>>();
    for bytes in [
        units("\u{feff}")
            .into_iter()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
        units("\u{feff}")
            .into_iter()
            .flat_map(u16::to_be_bytes)
            .collect(),
        units("").into_iter().flat_map(u16::to_le_bytes).collect(),
        clean("damage")
            .bytes()
            .map(|byte| if byte == b'-' { 0x96 } else { byte })
            .collect(),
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
        reshaped("damage", |rows| {
            rows.iter()
                .map(|row| row.iter().map(|it| change(it)).collect())
                .collect()
        })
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
        format!(
            "Damage, by chart, in points\n{}",
            clean("damage").replace(',', ";")
        ),
        with_column("damage", &["notes", "\"a graze, or\nless\""]),
    ] {
        println!("{text}");
        assert_clean("damage", read("damage", "sheet.txt", text));
    }
}

#[test]
fn a_header_of_two_rows_may_be_lined_up_with_spaces() {
    let lined_up = |row: &Vec<String>| {
        row.iter()
            .map(|cell| format!("{cell:12}"))
            .collect::<String>()
            + "\n"
    };
    let text: String = grid(&clean("regular_hit")).iter().map(lined_up).collect();
    assert_clean("regular_hit", read("regular_hit", "sheet.txt", text));
}

#[test]
fn a_decimal_comma_is_not_a_separator() {
    assert_clean(
        "to_hit",
        read(
            "to_hit",
            "sheet.csv",
            "armour;needed\nnone;3,0\nlight;4,0\nheavy;5,0\n",
        ),
    );
    assert_refused(
        read(
            "to_hit",
            "sheet.csv",
            "armour;needed\nnone;3,5\nlight;4,5\nheavy;5,5\n",
        ),
        &["3,5"],
    );
}

#[test]
fn a_quote_that_would_swallow_rows_is_refused() {
    let sheet = "armour,needed,notes\nnone,3\nlight,4,\"leather\nheavy,5";
    assert_refused(
        read("to_hit", "sheet.csv", sheet),
        &["sheet.csv", "row 3", "never closed"],
    );
}

#[test]
fn a_file_that_holds_no_table_is_refused_by_name() {
    assert_refused(
        read("damage", "old.xls", b"\xd0\xcf\x11\xe0\xa1\xb1"),
        &["old.xls", "save it as"],
    );
    assert_refused(
        read("damage", "cut.xlsx", b"PK\x03\x04 and no more"),
        &["cut.xlsx", "damaged"],
    );
    assert_refused(
        read(
            "damage",
            "photo.png",
            b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR and so on",
        ),
        &["photo.png"],
    );
    assert_refused(
        read("damage", "page.md", "# Damage\nRoll a die.\n"),
        &["page.md", "no table"],
    );
}

fn rulebook() -> String {
    let [damage, scatter, other] = [
        clean("damage"),
        clean("scatter"),
        edited("damage", "d6+3", "99"),
    ]
    .map(|it| markdown(&it));
    format!(
        "# Rules\n\n## Damage\n```\n{other}```\n<!--\n{other}-->\n{damage}\nWhere It Lands\n---\n\n{scatter}"
    )
}

#[test]
fn a_heading_chooses_among_the_tables_of_a_page() {
    assert_clean("damage", read("damage", "rules.md", rulebook()));
    assert_clean(
        "scatter",
        read("scatter", "rules.md#where-it-lands", rulebook()),
    );
    assert_refused(
        read("scatter", "rules.md", rulebook()),
        &["rules.md", "Damage, Where It Lands"],
    );
    assert_refused(
        read("damage", "rules.md#Damge", rulebook()),
        &["did you mean `Damage`?"],
    );
    let twice = format!("# Damage\n{0}\n{0}", markdown(&clean("damage")));
    assert_refused(read("damage", "rules.md", twice), &["more than one table"]);
}

#[test]
fn markup_is_not_part_of_a_cell() {
    let page = markdown(&clean("regular_hit"))
        .replace("19*15", "**19\\*15**")
        .replace("prone", "[Prone](#prone)");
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

#[test]
fn ditto_marks_swallow_no_rows() {
    for notes in [
        &["notes", "easy", "\"", "\""][..],
        &["notes", "\"", "\"", "\""],
        &["notes", "\"a, b\"", "\"", "\"c\""],
    ] {
        let sheet = with_column("to_hit", notes);
        assert_clean("to_hit", read("to_hit", "sheet.csv", &sheet));
        assert_clean("to_hit", read("to_hit", "sheet.csv", sheet.trim_end()));
    }
    assert_refused(
        read(
            "to_hit",
            "sheet.csv",
            "armour,needed\nnone,3\nlight,\"\nheavy,\"\n",
        ),
        &["cell B3", "`\"`"],
    );
}

#[test]
fn a_comment_or_a_fence_hides_every_row_that_it_covers() {
    let table = markdown(&clean("to_hit"));
    for page in [
        format!("{table}<!-- | plate | 6 |\n| mail | 5 | -->\n"),
        format!("{} <!-- for now\n| plate | 6 |\n-->\n", table.trim_end()),
        format!(
            "<div>\n<!--\n\n# Old\n{}\n-->\n{table}",
            table.replace('4', "9")
        ),
        format!(
            "<div>\n```\n{}```\n</div>\n\n{table}",
            table.replace('4', "9")
        ),
        table.replace("| 4 |", "| 4 <!-- or | 5 --> |"),
    ] {
        assert_clean("to_hit", read("to_hit", "rules.md", page));
    }
}

#[test]
fn struck_text_in_markdown_is_dropped_and_a_struck_row_is_read_with_a_warning() {
    let table = markdown(&clean("to_hit"));
    for cell in [
        "~~3~~ 4",
        "<del>3</del>4",
        "** 4 **",
        "<span style=\"color:red\">4</span>",
    ] {
        assert_clean(
            "to_hit",
            read(
                "to_hit",
                "rules.md",
                table.replace("| 4 |", &format!("| {cell} |")),
            ),
        );
    }
    let ran = read(
        "to_hit",
        "rules.md",
        table.replace("| light | 4 |", "| ~~light~~ | ~~4~~ |"),
    );
    assert!(ran.err.contains("line 4 is struck out"), "{}", ran.err);
    assert_clean("to_hit", ran);
}

#[test]
fn stars_between_numbers_are_no_emphasis() {
    for cell in ["19*13*11", "**19*13*11**", "19+*13+*11+"] {
        let page = markdown(&clean("regular_hit")).replacen("19*15", cell, 1);
        assert!(
            cells(read("regular_hit", "rules.md", page))
                .values()
                .any(|text| text == "19*13*11"),
            "{cell}"
        );
    }
}

#[test]
fn a_caption_names_a_table_as_a_heading_does() {
    let [damage, scatter] = [clean("damage"), clean("scatter")].map(|it| markdown(&it));
    for page in [
        format!(
            "## Charts\n\n**Scatter**\n\n{scatter}\n**Damage**\n\nRoll after each hit.\n\n{damage}"
        ),
        format!("## Charts\n\nScatter:\n{scatter}\nDamage\n\n{damage}"),
        format!("## Charts\n\n*Table 1: Scatter*\n{scatter}\n*Table 2: Damage*\n{damage}"),
        format!("#Scatter\n{scatter}\n#Damage\n{damage}"),
        format!(
            "## Scatter\n#draft\n\n{scatter}\n## Damage\n\n#combat #draft\n\n**Roll a d20**\n\n{damage}"
        ),
    ] {
        println!("{page}");
        assert_clean("damage", read("damage", "rules.md", &page));
        assert_clean("scatter", read("scatter", "rules.md", &page));
    }
}
