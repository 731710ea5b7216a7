//! A cell of a workbook is read as its author sees it.

use crate::harness::{Desk, Ran};
use crate::reading::*;
use crate::saving::*;

const ARMOUR: &str = "armour,near,far\nnone,2,3\nlight,4,5\nheavy,6,7\n";
const BY_ARMOUR: &str = "choice Armour from t\nchoice Range = near, far\ntable t[Armour, Range]";
const BY_ROLL: &str = "choice Range = near, far\ntable t[roll: 1..6, Range]";
const NEEDED: &str = "needed d20";
const SHEET: &str = "xl/worksheets/0.xml";

/// Reads a workbook as the table `t` of a designer's own rules.
fn read_book(declarations: &str, book: &[u8]) -> Ran {
    let rules = format!(
        "{declarations} from \"book\"\nstat health = 1\nout when health == 0\nround {{ }}\n"
    );
    let desk = Desk::with(&[
        ("own.rules", &rules),
        (
            "fight.toml",
            "rules = \"own.rules\"\n[units.a]\n[units.b]\n",
        ),
    ]);
    desk.write("book", book);
    desk.run(&["table", "fight.toml", "t", "--json"])
}

fn read_armour(kind: &str, book: &[u8]) -> Ran {
    read_book(&format!("{BY_ARMOUR} -> {kind}"), book)
}

#[track_caller]
fn assert_quietly_holds(ran: Ran, cell: &str, text: &str) {
    assert_eq!(ran.err, "");
    assert_eq!(cells(ran)[cell], text);
}

#[track_caller]
fn assert_warns(ran: Ran, wanted: &str) {
    assert!(ran.err.contains(wanted), "no {wanted:?} in:\n{}", ran.err);
    assert_eq!(cells(ran).len(), 6);
}

/// Style 4 has the number format, and style 5 is struck out.
fn styled_xlsx(sheet: &str, format: &str) -> Vec<u8> {
    let format = format.replace('"', "&quot;");
    let formats = format!(r#"<numFmts><numFmt numFmtId="164" formatCode="{format}"/></numFmts>"#);
    let fonts = "<fonts><font></font><font><strike/></font></fonts>";
    let book = xlsx(&[("Sheet1", &xlsx_cells(sheet))], "");
    let book = rezipped(
        &book,
        "xl/styles.xml",
        "<cellXfs>",
        &format!("{formats}{fonts}<cellXfs>"),
    );
    rezipped(
        &book,
        "xl/styles.xml",
        "</cellXfs>",
        r#"<xf numFmtId="164"/><xf fontId="1"/></cellXfs>"#,
    )
}

/// The style `struck` is struck out, `lowered` is a subscript, and `hidden` hides a sheet.
fn styled_ods(sheet: &str) -> Vec<u8> {
    let styles = r#"<office:document-content>
        <style:style style:name="old"><style:text-properties style:text-line-through-style="solid"/></style:style>
        <style:style style:name="struck" style:parent-style-name="old"/>
        <style:style style:name="lowered"><style:text-properties style:text-position="sub 58%"/></style:style>
        <style:style style:name="hidden"><style:table-properties table:display="false"/></style:style>"#;
    rezipped(
        &ods(&[("Sheet1", &ods_rows(sheet))]),
        "content.xml",
        "<office:document-content>",
        styles,
    )
}

struct Formatted<'a> {
    stored: &'a str,
    format: &'a str,
    shown: &'a str,
}

impl Formatted<'_> {
    /// The sheet as both kinds of workbook, with this in place of the `old` at `address`.
    fn in_place_of(&self, old: &str, address: &str, sheet: &str) -> [Vec<u8>; 2] {
        let Self {
            stored,
            format,
            shown,
        } = self;
        let excel = format!(r#"<c r="{address}" s="4"><v>{stored}</v></c>"#);
        let value = format!(r#"office:value-type="float" office:value="{stored}""#);
        let libre =
            format!("<table:table-cell {value}><text:p>{shown}</text:p></table:table-cell>");
        [
            rezipped(
                &styled_xlsx(sheet, format),
                SHEET,
                &xlsx_cell(address, old),
                &excel,
            ),
            rezipped(&styled_ods(sheet), "content.xml", &ods_cell(old), &libre),
        ]
    }

    fn as_light_near(&self) -> [Vec<u8>; 2] {
        self.in_place_of("4", "B3", ARMOUR)
    }
}

fn xlsx_with_b3(cell: &str) -> Vec<u8> {
    rezipped(
        &styled_xlsx(ARMOUR, r#""d"@"#),
        SHEET,
        &xlsx_cell("B3", "4"),
        cell,
    )
}

fn ods_with_b3(content: &str) -> Vec<u8> {
    let cell =
        format!(r#"<table:table-cell office:value-type="string">{content}</table:table-cell>"#);
    rezipped(&styled_ods(ARMOUR), "content.xml", &ods_cell("4"), &cell)
}

#[test]
fn what_a_format_shows_counts_where_it_is_a_value() {
    for (kind, stored, format, shown) in [
        ("dice", "6", r#""d"0"#, "d6"),
        ("dice", "2", r#"General"d6""#, "2d6"),
        ("dice", "-1", r#""d6"+0;"d6"-0"#, "d6-1"),
        (NEEDED, "0", r#"0;-0;"-""#, "-"),
        (NEEDED, "1913", r#"00"*"00"#, "19*13"),
    ] {
        for book in (Formatted {
            stored,
            format,
            shown,
        })
        .as_light_near()
        {
            assert_quietly_holds(read_armour(kind, &book), "light,near", shown);
        }
    }
    let text = xlsx_with_b3(r#"<c r="B3" s="4" t="inlineStr"><is><t>8</t></is></c>"#);
    assert_quietly_holds(read_armour("dice", &text), "light,near", "d8");
}

#[test]
fn the_stored_number_counts_where_the_shown_text_is_no_value() {
    for (kind, stored, format, shown) in [
        ("number", "5", r#"0" ft""#, "5 ft"),
        ("dice", "5", r#"0" ft""#, "5 ft"),
        ("number", "1000", "#,##0", "1,000"),
        ("number", "5000", r#"0," k""#, "5 k"),
        ("number", "-2", "0;(0)", "(2)"),
        ("dice", "-2", "0;(0)", "(2)"),
        ("number", "-2", "0;[Red]0", "2"),
        ("number", "0", r#"0;-0;"-""#, "-"),
        ("number", "0", "0;-0;", ""),
        ("number", "4", "0_%", "4 "),
        ("number", "6", r#""d"0"#, "d6"),
    ] {
        for book in (Formatted {
            stored,
            format,
            shown,
        })
        .as_light_near()
        {
            assert_quietly_holds(read_armour(kind, &book), "light,near", stored);
        }
    }
}

#[test]
fn a_format_that_rounds_or_hides_a_cell_gives_a_warning() {
    for book in (Formatted {
        stored: "2.5",
        format: "0",
        shown: "3",
    })
    .as_light_near()
    {
        assert_warns(read_armour("number", &book), "`2.5` is read as `3`");
        assert_eq!(cells(read_armour("number", &book))["light,near"], "3");
    }
    for book in (Formatted {
        stored: "0",
        format: ";;;",
        shown: "",
    })
    .as_light_near()
    {
        assert_warns(read_armour(NEEDED, &book), "hides its `0`");
    }
}

#[test]
fn a_label_or_a_band_is_what_its_format_shows() {
    for book in (Formatted {
        stored: "2",
        format: r#""Mk "0"#,
        shown: "Mk 2",
    })
    .in_place_of("light", "A3", ARMOUR)
    {
        assert_quietly_holds(read_armour("number", &book), "mk_2,near", "4");
    }
    let bands = "roll,near,far\n1-3,1,2\nhigh,8,9\n";
    for book in (Formatted {
        stored: "4",
        format: r#"0"+""#,
        shown: "4+",
    })
    .in_place_of("high", "A3", bands)
    {
        assert_quietly_holds(
            read_book(&format!("{BY_ROLL} -> number"), &book),
            "4+,near",
            "8",
        );
    }
}

#[test]
fn a_column_with_a_kind_of_its_own_judges_what_is_shown_by_that_kind() {
    let declarations = "choice Armour from t\ntable t[Armour] -> { near: number, far: dice }";
    let die = Formatted {
        stored: "8",
        format: r#""d"0"#,
        shown: "d8",
    };
    for book in die.in_place_of("5", "C3", ARMOUR) {
        assert_quietly_holds(read_book(declarations, &book), "light,far", "d8");
    }
    for book in die.as_light_near() {
        assert_quietly_holds(read_book(declarations, &book), "light,near", "8");
    }
}

#[test]
fn text_that_is_struck_out_beside_other_text_is_dropped() {
    for book in [
        xlsx_with_b3(
            r#"<c r="B3" t="inlineStr"><is><r><rPr><strike/></rPr><t>3</t></r><r><t>4</t></r></is></c>"#,
        ),
        // Excel gives the first run the font of its cell.
        xlsx_with_b3(
            r#"<c r="B3" s="5" t="inlineStr"><is><r><t>3</t></r><r><rPr/><t>4</t></r></is></c>"#,
        ),
        ods_with_b3(r#"<text:p><text:span text:style-name="struck">3</text:span>4</text:p>"#),
    ] {
        assert_quietly_holds(read_armour("number", &book), "light,near", "4");
    }
}

#[test]
fn a_lowered_digit_never_joins_a_number_but_may_be_the_size_of_a_die() {
    let books = |before: &str| {
        let runs = format!(
            r#"<r><t>{before}</t></r><r><rPr><vertAlign val="subscript"/></rPr><t>6</t></r>"#
        );
        [
            xlsx_with_b3(&format!(r#"<c r="B3" t="inlineStr"><is>{runs}</is></c>"#)),
            ods_with_b3(&format!(
                r#"<text:p>{before}<text:span text:style-name="lowered">6</text:span></text:p>"#
            )),
        ]
    };
    for book in books("4") {
        let ran = read_armour("number", &book);
        assert!(ran.err.contains("4₆"), "{}", ran.err);
    }
    for book in books("d") {
        assert_quietly_holds(read_armour("dice", &book), "light,near", "d6");
    }
}

#[test]
fn a_raised_digit_in_one_cell_leaves_the_same_digits_in_another_alone() {
    let strings = r#"<si><r><t>1</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r></si><si><t>12</t></si>"#;
    let book = rezipped(
        &xlsx_with_b3(r#"<c r="B3" t="s"><v>1</v></c>"#),
        "xl/sharedStrings.xml",
        "</sst>",
        &format!("{strings}</sst>"),
    );
    assert_quietly_holds(read_armour("number", &book), "light,near", "12");
}

#[test]
fn a_text_box_is_not_part_of_the_cell_under_it() {
    let book = ods_with_b3(
        "<text:p>d6</text:p><draw:frame><draw:text-box><text:p>+1</text:p></draw:text-box></draw:frame>",
    );
    assert_quietly_holds(read_armour("dice", &book), "light,near", "d6");
}

#[test]
fn a_zero_that_only_waits_to_be_calculated_is_refused() {
    let calculated = xlsx_with_b3(r#"<c r="B3"><f>B2-2</f><v>0</v></c>"#);
    assert_quietly_holds(read_armour("number", &calculated), "light,near", "0");
    let waiting = rezipped(
        &calculated,
        "xl/workbook.xml",
        "</sheets>",
        r#"</sheets><calcPr fullCalcOnLoad="1"/>"#,
    );
    assert_refused(
        read_armour("number", &waiting),
        &["cell B3", "no stored value"],
    );
    let in_part = rezipped(
        &waiting,
        SHEET,
        &xlsx_cell("C3", "5"),
        r#"<c r="C3"><f>C2+2</f><v>5</v></c>"#,
    );
    assert_warns(
        read_armour("number", &in_part),
        "may never have been calculated",
    );
}

#[test]
fn what_is_hidden_or_struck_out_whole_is_read_with_a_warning() {
    let excel = |file, old, new| rezipped(&styled_xlsx(ARMOUR, "0"), file, old, new);
    let libre = |old, new| rezipped(&styled_ods(ARMOUR), "content.xml", old, new);
    let hidden_column = r#""Sheet1"><table:table-column table:number-columns-repeated="2"/><table:table-column table:visibility="collapse"/>"#;
    let struck_row =
        r#"</table:table-row><table:table-row table:default-cell-style-name="struck">"#;
    for (book, wanted) in [
        (
            excel(SHEET, r#"<row r="3">"#, r#"<row r="3" hidden="1">"#),
            "row 3 is hidden",
        ),
        (
            excel(
                SHEET,
                "<sheetData>",
                r#"<cols><col min="3" max="9" hidden="1"/></cols><sheetData>"#,
            ),
            "column C is hidden",
        ),
        (
            excel("xl/workbook.xml", "<sheet ", r#"<sheet state="hidden" "#),
            "`book#Sheet1` is hidden",
        ),
        (
            excel(SHEET, r#"<c r="A3""#, r#"<c r="A3" s="5""#),
            "cell A3 is struck out",
        ),
        (
            libre(
                "</table:table-row><table:table-row>",
                r#"</table:table-row><table:table-row table:visibility="filter">"#,
            ),
            "row 2 is hidden",
        ),
        (libre(r#""Sheet1">"#, hidden_column), "column C is hidden"),
        (
            libre(r#""Sheet1">"#, r#""Sheet1" table:style-name="hidden">"#),
            "`book#Sheet1` is hidden",
        ),
        (
            libre("</table:table-row><table:table-row>", struck_row),
            "row 2 is struck out",
        ),
    ] {
        assert_warns(read_armour("number", &book), wanted);
    }
}

#[test]
fn what_is_hidden_or_struck_out_beside_the_table_gives_no_warning() {
    let book = styled_xlsx(&format!("{ARMOUR}\nAn old note\n"), "0");
    let book = rezipped(
        &book,
        SHEET,
        r#"<row r="6"><c r="A6""#,
        r#"<row r="6" hidden="1"><c r="A6" s="5""#,
    );
    let book = rezipped(
        &book,
        SHEET,
        "<sheetData>",
        r#"<cols><col min="4" max="16384" hidden="1"/></cols><sheetData>"#,
    );
    assert_quietly_holds(read_armour("number", &book), "light,near", "4");
}

#[test]
fn a_tuned_copy_keeps_what_the_formats_showed() {
    let rules = format!(
        "{BY_ARMOUR} -> {NEEDED} from \"book.xlsx\"\nstat health = 1\nout when health == 0\n"
    );
    let round = "round { for f in standing { if meets(t[none, near]) { f.hits += 1 } } }\n";
    let fight = "rules = \"own.rules\"\nmax_rounds = 1\n[units.a]\n[units.b]\n";
    let desk = Desk::with(&[
        ("own.rules", &format!("{rules}tally hits\n{round}")),
        ("fight.toml", fight),
    ]);
    let [book, _] = Formatted {
        stored: "0",
        format: r#"0;-0;"-""#,
        shown: "-",
    }
    .as_light_near();
    desk.write("book.xlsx", book);
    let tune =
        "tune fight.toml --vary tables.t[none,near]=all --target a.hits=0.49..0.51 --write tuned";
    desk.run(&tune.split(' ').collect::<Vec<_>>()).expect(0);
    let tuned = cells(desk.run(&["table", "tuned/fight.toml", "t", "--json"]));
    assert_eq!([&tuned["none,near"], &tuned["light,near"]], ["11", "-"]);
}
