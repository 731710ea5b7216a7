//! `tune --write`: edited copies that keep the designer's layout and stand alone.

use std::fs;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::duel::{self, RULES, SCENARIO, TABLE, first_wins};
use crate::harness::{Desk, assert_close, mean, project};
use crate::reading::{assert_says, files, words};

/// Ann has to need 14.
const HARDER: &str = "--vary tables.hit[light,trained]=all --target ann.wins=0.35..0.55";

/// Tunes, asserts that no original changed, and moves the copies to a desk of their own.
#[track_caller]
fn copies(desk: &Desk, command: &str) -> Desk {
    let originals = files(&desk.path("."));
    let alone = Desk::new();
    desk.json(&words(&format!("tune {command} --write tuned")));
    files(&desk.path("tuned"))
        .iter()
        .for_each(|(name, bytes)| alone.write(name.to_str().unwrap(), bytes));
    fs::remove_dir_all(desk.path("tuned")).unwrap();
    assert!(
        files(&desk.path(".")) == originals,
        "an original was touched"
    );
    alone
}

#[track_caller]
fn assert_they_need(alone: &Desk, ann: i64, bob: i64) {
    assert_close(
        mean(&alone.json(&words("duel.toml --exact")), "ann.wins"),
        first_wins(ann, bob),
    );
}

/// A workbook with one sheet, called Hits. A cell such as `=11` is a formula.
pub fn workbook(rows: &str) -> Vec<u8> {
    const SCHEMAS: &str = "http://schemas.openxmlformats.org";
    let row = |(row, line): (usize, &str)| {
        let cell = |(text, column): (&str, char)| match text.parse::<i64>() {
            Ok(_) => format!(r#"<c r="{column}{}"><v>{text}</v></c>"#, row + 1),
            Err(_) if text.starts_with('=') => {
                let number = &text[1..];
                format!(
                    r#"<c r="{column}{}"><f>{number}</f><v>{number}</v></c>"#,
                    row + 1
                )
            }
            Err(_) => format!(
                r#"<c r="{column}{}" t="inlineStr"><is><t>{text}</t></is></c>"#,
                row + 1
            ),
        };
        format!(
            r#"<row r="{}">{}</row>"#,
            row + 1,
            line.split(',').zip('A'..).map(cell).collect::<String>()
        )
    };
    let link = |kind: &str, target: &str| {
        let link = format!(
            r#"<Relationship Id="rId1" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/>"#
        );
        format!(
            r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{link}</Relationships>"#
        )
    };
    let spaces = format!(
        r#"xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships""#
    );
    let sheet = r#"<sheet name="Hits" sheetId="1" r:id="rId1"/>"#;
    let rows = rows.lines().enumerate().map(row).collect::<String>();
    let parts = [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        (
            "xl/_rels/workbook.xml.rels",
            link("worksheet", "worksheets/sheet1.xml"),
        ),
        (
            "xl/workbook.xml",
            format!("<workbook {spaces}><sheets>{sheet}</sheets></workbook>"),
        ),
        (
            "xl/worksheets/sheet1.xml",
            format!("<worksheet {spaces}><sheetData>{rows}</sheetData></worksheet>"),
        ),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn own_rules_are_copied_and_only_the_tuned_cell_differs() {
    let alone = copies(&duel::desk(), &format!("duel.toml {HARDER}"));
    assert_they_need(&alone, 14, 11);
    assert_eq!(
        alone.read("hit.csv"),
        TABLE.replace("light,16,11", "light,16,14")
    );
    assert_eq!(
        [
            alone.read("duel.rules").trim(),
            alone.read("duel.toml").trim()
        ],
        [RULES.trim(), SCENARIO.trim()]
    );
}

#[test]
fn a_tuned_stat_keeps_its_place_and_its_comment() {
    let alone = copies(
        &duel::desk(),
        "duel.toml --vary units.ann.bonus=0..10 --target ann.wins=0.8..",
    );
    assert_they_need(&alone, 7, 11);
    assert_eq!(
        alone.read("duel.toml").trim(),
        SCENARIO.replace("bonus = 0", "bonus = 4").trim()
    );
}

#[test]
fn an_added_amount_a_stat_left_at_its_default_and_each_set_are_written_too() {
    let sets = "--set units.ann.bonus=1 --set tables.hit[heavy,*]+=1";
    let alone = copies(
        &duel::desk(),
        &format!("duel.toml {sets} --vary units.bob.bonus+=0..5 --target ann.wins=..0.68"),
    );
    assert_they_need(&alone, 10, 9);
    assert_says(&alone.read("hit.csv"), &["heavy,20,17,12"]);
}

#[test]
fn a_built_in_table_is_copied_in_its_printed_layout() {
    let scenario = fs::read_to_string(project("tests/cases/burst.toml")).unwrap();
    let desk = Desk::with(&[("burst.toml", &format!("# One shot.\n{scenario}"))]);
    // The gunner needs 12, less 2 in his specialty.
    let aim = "--set units.gunner.rate_of_fire=1 --vary tables.regular_hit[running,good,*]+=-3..3 --target gunner.hits=0.44..0.46";
    let alone = copies(&desk, &format!("burst.toml {aim}"));
    assert_close(
        mean(&alone.json(&words("burst.toml --exact")), "gunner.hits"),
        0.45,
    );
    let printed = fs::read_to_string(project("rules/firefight/regular_hit.csv")).unwrap();
    assert_eq!(
        alone.read("regular_hit.csv"),
        printed.replace("19,12,14,17,10,12,15\nprone", "19,14,16,19,10,12,15\nprone")
    );
    assert_says(
        &alone.read("burst.toml"),
        &["# One shot.", "rules = \"firefight\"", "regular_hit.csv"],
    );
}

#[test]
fn a_csv_keeps_its_title_notes_separators_order_and_line_ends() {
    let table = "\u{feff}To hit;;;\r\n\r\nArmour;Veteran;Trained;Green\r\nHeavy;11;16;19\r\nLight;6;11;16\r\nNone;3;6;11\r\n\r\nRoll a d20.;;;\r\n";
    let desk = duel::desk_with("[tables]\nhit = \"charts/mine.csv\"   # from the playtest");
    desk.write("charts/mine.csv", table);
    let alone = copies(&desk, &format!("duel.toml {HARDER}"));
    assert_they_need(&alone, 14, 11);
    assert_eq!(
        alone.read("mine.csv"),
        table.replace("Light;6;11", "Light;6;14")
    );
    assert_says(&alone.read("duel.toml"), &["# from the playtest"]);
}

#[test]
fn a_markdown_rulebook_keeps_its_prose_and_its_other_tables() {
    let table = "| armour | green | trained | veteran |\n|---|---|---|---|\n| none   | 11    | 6       | 3       |\n\
                 | light  | 16    | 11      | 6       |\n| heavy  | 19    | 16      | 11      |\n";
    let book = |hits: &str| {
        format!("# Rules\n\nRoll *high*.\n\n## Old\n\n{table}\n## Hits\n\n{hits}\nThat is all.\n")
    };
    let desk = duel::desk_with("[tables]\nhit = \"book.md#Hits\"");
    desk.write("book.md", book(table));
    let alone = copies(&desk, &format!("duel.toml {HARDER}"));
    assert_they_need(&alone, 14, 11);
    assert_eq!(
        alone.read("book.md"),
        book(&table.replace("| 16    | 11 ", "| 16    | 14 "))
    );
}

#[test]
fn a_sheet_of_a_workbook_is_saved_with_its_title_and_notes() {
    let desk = duel::desk_with("[tables]\nhit = \"charts.xlsx#Hits\"");
    desk.write(
        "charts.xlsx",
        workbook(&format!(
            "To hit\n{}Roll a d20.",
            TABLE.replace("heavy,19,16,11", "heavy,19,16,12")
        )),
    );
    let alone = copies(&desk, &format!("duel.toml {HARDER}"));
    assert_they_need(&alone, 14, 12);
    let texts = files(&alone.path("."))
        .into_values()
        .filter_map(|bytes| String::from_utf8(bytes).ok());
    let sheet = texts
        .into_iter()
        .find(|text| text.contains("light,16,14,6"))
        .unwrap();
    assert_says(
        &sheet,
        &[
            "To hit",
            "armour,green,trained,veteran",
            "heavy,19,16,12",
            "Roll a d20.",
        ],
    );
}

#[test]
fn rules_and_tables_in_other_folders_come_along() {
    let rules = RULES.replace("\"hit.csv\"", "\"../charts/hit.csv\"");
    let scenario = SCENARIO.replace("duel.rules", "../rules/duel.rules");
    let desk = Desk::with(&[
        ("rules/duel.rules", &rules),
        ("charts/hit.csv", TABLE),
        ("fights/duel.toml", &scenario),
    ]);
    assert_they_need(
        &copies(&desk, &format!("fights/duel.toml {HARDER}")),
        14,
        11,
    );
}

#[test]
fn all_that_a_scenario_extends_comes_along() {
    let desk = Desk::with(&[
        ("game/duel.rules", RULES),
        ("game/hit.csv", TABLE),
        ("game/duel.toml", SCENARIO),
        (
            "house/duel.toml",
            "# House rules.\nextends = \"../game/duel.toml\"\n[tables]\nhit = \"hit.csv\"\n",
        ),
        (
            "house/hit.csv",
            &TABLE.replace("heavy,19,16,11", "heavy,19,16,12"),
        ),
        (
            "duel.toml",
            "# Tonight.\nextends = \"house/duel.toml\"\n[units.bob]\nbonus = 3\n",
        ),
    ]);
    let alone = copies(&desk, &format!("duel.toml {HARDER}"));
    assert_they_need(&alone, 13, 9);
    let all: Vec<String> = files(&alone.path("."))
        .into_values()
        .map(|bytes| String::from_utf8(bytes).unwrap())
        .collect();
    for comment in [
        "# Tonight.",
        "# House rules.",
        "# her lucky charm",
        "# Ann strikes first.",
    ] {
        assert!(
            all.iter().any(|text| text.contains(comment)),
            "{comment} was lost"
        );
    }
    assert_they_need(
        &copies(
            &desk,
            "duel.toml --vary units.ann.bonus=0..10 --target ann.wins=0.7..",
        ),
        9,
        9,
    );
}

#[test]
fn copies_tuned_by_sampling_reach_the_target_too() {
    assert_they_need(
        &copies(
            &duel::desk(),
            &format!("duel.toml {HARDER} --sample --trials 50000"),
        ),
        14,
        11,
    );
}

#[test]
fn writing_over_an_original_is_refused() {
    let desk = duel::desk();
    desk.write("fights/other.toml", "extends = \"../duel.toml\"\n");
    let originals = files(&desk.path("."));
    for (scenario, folder) in [
        ("duel.toml", "."),
        ("duel.toml", "fights/.."),
        ("fights/other.toml", "."),
    ] {
        desk.refuses(
            &words(&format!("tune {scenario} {HARDER} --json --write {folder}")),
            &["original"],
        );
        assert!(files(&desk.path(".")) == originals);
    }
}

#[test]
fn an_edited_cell_keeps_the_manner_in_which_it_was_written() {
    for (old, new) in [
        ("11+", "14+"),
        ("11 or more", "14 or more"),
        (">=11", ">=14"),
    ] {
        let desk = duel::desk();
        desk.edit("hit.csv", "light,16,11", &format!("light,16,{old}"));
        assert_says(
            &copies(&desk, &format!("duel.toml {HARDER}")).read("hit.csv"),
            &[&format!("light,16,{new},6")],
        );
    }
}

#[test]
fn earlier_copies_are_replaced_only_until_they_are_edited() {
    let desk = duel::desk();
    let command = format!("tune duel.toml {HARDER} --json --write tuned");
    desk.run(&words(&command.replace("0.35..0.55", "0.8..0.9")))
        .expect(0);
    desk.run(&words(&command)).expect(0);
    desk.edit("tuned/hit.csv", "light,16,14", "light,15,14");
    let edited = files(&desk.path("tuned"));
    desk.refuses(&words(&command), &["hit.csv", "work of yours"]);
    assert!(files(&desk.path("tuned")) == edited);
}

#[test]
fn an_answer_that_replaces_another_says_so() {
    let desk = duel::desk();
    let command = format!("tune duel.toml {HARDER} --json --write tuned");
    let warnings = |command: &str| desk.run(&words(command)).expect(0).err;
    for _ in 0..2 {
        assert!(!warnings(&command).contains("earlier"));
    }
    let easier = warnings(&command.replace("0.35..0.55", "0.8..0.9"));
    assert_says(&easier, &["replaces an earlier one", "replaced: hit.csv"]);
}

#[test]
fn every_copy_keeps_the_line_ends_and_the_byte_order_mark_of_its_original() {
    let markdown = "# Hit\n\n| armour | green | trained | veteran |\n|---|---|---|---|\n| none | 11 | 6 | 3 |\n| light | 16 | 11 | 6 |\n| heavy | 19 | 16 | 11 |\n";
    let lined_up = TABLE.replace(',', "    ");
    for (file, table) in [
        ("hit.csv", TABLE),
        ("hit.md", markdown),
        ("hit.txt", &lined_up),
    ] {
        for (mark, line_end) in [("\u{feff}", "\r\n"), ("", "\r\n"), ("", "\r"), ("", "\n")] {
            let desk = Desk::new();
            let save = |name: &str, text: &str| {
                desk.write(name, mark.to_owned() + &text.replace('\n', line_end));
            };
            save("duel.rules", &RULES.replace("hit.csv", file));
            save("first.toml", SCENARIO);
            save("duel.toml", "# Tuned\nextends = \"first.toml\"\n");
            save(file, table);
            let alone = copies(&desk, &format!("duel.toml {HARDER}"));
            assert_they_need(&alone, 14, 11);
            let mut copied = files(&alone.path("."));
            copied.retain(|name, _| !name.ends_with(".tuned"));
            assert!(copied.len() >= 4);
            for (name, bytes) in copied {
                let text = String::from_utf8(bytes).unwrap();
                let other_ends = text.replace(line_end, "").contains(['\r', '\n']);
                assert!(text.contains(line_end) && !other_ends, "{name:?}: {text:?}");
                assert_eq!(
                    text.matches('\u{feff}').collect::<String>(),
                    mark,
                    "{name:?}"
                );
            }
        }
    }
}
