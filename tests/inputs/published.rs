//! Tables as rulebooks and wikis print them.

use crate::harness::{Desk, Ran};
use crate::reading::*;

const ARMS: &str = "choice Weapon from t\ntable t[Weapon] -> { damage: dice }";
const PRICES: &str = "choice Weapon from t\ntable t[Weapon] -> { price: number }";
const BY_NUMBER: &str = "table t[n: number] -> number";
const SALVO: &str = "table t[roll: 1..2, tubes: number] -> number";

#[track_caller]
fn assert_pike_and_knife(sheet: &str) {
    println!("{sheet}");
    assert_holds(
        read_own(ARMS, sheet),
        &[("pike,damage", "d10"), ("knife,damage", "d4")],
    );
}

fn run(declarations: &str, sheet: &str, words: &[&str]) -> Ran {
    let rules = format!(
        "{declarations} from \"t.csv\"\nstat health = 1\nout when health == 0\nround {{ }}\n"
    );
    let fight = "rules = \"own.rules\"\n[units.a]\n[units.b]\n";
    Desk::with(&[
        ("own.rules", &rules),
        ("t.csv", sheet),
        ("fight.toml", fight),
    ])
    .run(words)
}

#[test]
fn columns_that_no_rule_wants_may_stand_anywhere() {
    assert_pike_and_knife("name,grip,damage\npike,two hands,d10\nknife,one hand,d4\n");
    assert_pike_and_knife(
        "#,Item,Cost,Damage,Weight\n1,pike,5 gp,d10,18 lb.\n2,knife,2 sp,d4,1 lb.\n",
    );
    assert_pike_and_knife("Class,Item,Damage\nmelee,pike,d10\nmelee,knife,d4\n");
    assert_pike_and_knife("Class,Name,Damage\nlong,pike,d10\nshort,knife,d4\n");
    assert_pike_and_knife("Weapon,pike,knife\nCost,5,2\nDamage,d10,d4\n");
}

#[test]
fn labels_may_stand_at_the_right_of_the_cells() {
    assert_pike_and_knife("Damage,Weapon\nd10,pike\nd4,knife\n");
    assert_pike_and_knife("Damage,Item\nd10,pike\nd4,knife\n");
    assert_holds(
        read_own(BY_NUMBER, "value,n\n1,5\n2,6\n"),
        &[("5", "1"), ("6", "2")],
    );
    for table in ["damage", "weapons", "to_hit", "scatter", "combat"] {
        same(
            table,
            &reshaped(table, |rows| {
                rows.iter()
                    .map(|row| [&row[1..], &row[..1]].concat())
                    .collect()
            }),
        );
    }
}

#[test]
fn a_header_may_carry_a_unit() {
    for header in ["Price (coins)", "Price [gp]", "Price in gp", "Price†"] {
        let ran = read_own(PRICES, &format!("Weapon,{header}\npike,12\nknife,3\n"));
        assert_holds(ran, &[("pike,price", "12"), ("knife,price", "3")]);
    }
    assert_pike_and_knife("Weapon,Damage (mounted),Damage\npike,2d10,d10 stab\nknife,d3,d4 cut\n");
    assert_refused(
        read_own(
            ARMS,
            "Weapon,Damage (S),Damage (M)\npike,d8,d10\nknife,d3,d4\n",
        ),
        &["twice"],
    );
}

#[test]
fn a_label_that_starts_with_the_name_of_its_axis_is_a_label() {
    let ran = read_own(
        "choice Cover from t\ntable t[Cover] -> number",
        "Type,n\nopen,1\nCover(hard),2\n",
    );
    assert_holds(ran, &[("open", "1"), ("Cover(hard)", "2")]);
}

#[test]
fn group_rows_are_not_rows_of_the_table() {
    assert_pike_and_knife(
        "Weapon,Damage\nLong arms,\npike,1d10 stab\nShort arms,\nknife,1d4 cut\n",
    );
    assert_pike_and_knife("Long arms,Damage\npike,d10\nShort arms,Damage\nknife,d4\n");
}

#[test]
fn a_row_under_a_group_row_or_a_blank_one_is_never_lost() {
    assert_pike_and_knife("Weapon,Damage\npike,d10\nShort arms,\nknife,1d4 cut\n");
    assert_pike_and_knife("Weapon,Damage\npike,d10\n,\nknife,d4 cut\n");
    assert_refused(
        read_own(ARMS, "Weapon,Damage\nOdd arms,\nnet,special\npike,d10\n"),
        &["special"],
    );
    assert_refused(
        read_own(
            ARMS,
            "Weapon,Damage\npike,d10\nShort arms,\nknife,d4 or d6\n",
        ),
        &["d4 or d6"],
    );
}

#[test]
fn words_and_marks_after_values_get_one_note() {
    let ran = read_own(
        PRICES,
        "Weapon,Price\npike,12 gp\nknife,3gp\nclub,4†\naxe,5[a]\n",
    );
    assert_eq!(ran.err.matches("warning").count(), 1, "{}", ran.err);
    assert!(
        ran.err.contains("4 cells") && ran.err.contains("`gp`"),
        "{}",
        ran.err
    );
    assert_holds(
        ran,
        &[
            ("pike,price", "12"),
            ("knife,price", "3"),
            ("club,price", "4"),
            ("axe,price", "5"),
        ],
    );
}

#[test]
fn what_changes_a_value_is_never_dropped() {
    let cells = [
        "d6 or d8",
        "d6 + Str",
        "d6 per level",
        "d6 twice",
        "1d8 (1d10)",
        "5k",
        "2 dozen",
        "d6 exploding",
    ];
    for cell in cells {
        assert_refused(
            read_own(ARMS, &format!("Weapon,Damage\npike,{cell}\nknife,d4\n")),
            &[cell],
        );
    }
    for cell in ["2 x 3", "7 [12]", "3 and up", "10 thousand"] {
        assert_refused(
            read_own(PRICES, &format!("Weapon,Price\npike,{cell}\nknife,4\n")),
            &[cell],
        );
    }
    for cell in ["19*", "4 + Str", "4 or less"] {
        assert_refused(
            read_own(
                "table t[n: 1..2] -> needed d20",
                &format!("n,v\n1,{cell}\n2,4\n"),
            ),
            &[cell],
        );
    }
}

#[test]
fn two_units_in_one_column_are_refused() {
    assert_refused(
        read_own(PRICES, "Weapon,Price\npike,2 gp\nknife,5 sp\n"),
        &["5 sp", "same unit"],
    );
    assert_refused(
        read_own(BY_NUMBER, "n,v\n0-5 ft,1\n6-10 m,2\n"),
        &["6-10 m", "same unit"],
    );
}

#[test]
fn bands_may_be_ordinals_or_have_units() {
    for [low, high] in [
        ["1st-3rd", "4th+"],
        ["1-3 ft", "Over 3 ft"],
        ["Levels 1 to 3", "Level 4 and up"],
    ] {
        assert_holds(
            read_own(BY_NUMBER, &format!("n,v\n{low},7\n{high},8\n")),
            &[("1-3", "7"), ("4+", "8")],
        );
    }
}

#[test]
fn each_class_reads_its_own_column_of_levels() {
    let sheet = "soldier,priest,1,2\n0,-,6,5\n1,1-2,5,4\n2,3,4,3\n";
    let soldier = [
        ("0,1", "6"),
        ("0,2", "5"),
        ("1,1", "5"),
        ("1,2", "4"),
        ("2,1", "4"),
        ("2,2", "3"),
    ];
    assert_holds(
        read_own("table t[soldier: 0..2, guard: 1..2] -> needed d6", sheet),
        &soldier,
    );
    let priest = [("1-2,1", "5"), ("1-2,2", "4"), ("3,1", "4"), ("3,2", "3")];
    assert_holds(
        read_own("table t[priest: 1..3, guard: 1..2] -> needed d6", sheet),
        &priest,
    );
    assert_refused(
        read_own("table t[level: 1..2, guard: 1..2] -> needed d6", sheet),
        &["two ways"],
    );
}

#[test]
fn between_single_numbers_only_reading_a_gap_is_an_error() {
    let odds = |roll: &str| {
        run(
            SALVO,
            "roll,2,4,8\n1,1,2,3\n2,2,3,6\n",
            &["odds", "--rules", "own.rules", roll, "--json"],
        )
    };
    assert_eq!(
        crate::harness::mean(&odds("t[2, 8]").expect(0).json(), "value"),
        6.0
    );
    assert_eq!(
        crate::harness::mean(&odds("t[2, 4 * d2]").expect(0).json(), "value"),
        4.5
    );
    assert_refused(odds("t[2, 5]"), &["no cell for 5", "2, 4, 8"]);
    assert_refused(odds("t[2, 2 * d4]"), &["no cell for 6"]);
}

#[test]
fn a_row_of_cells_is_not_a_header_with_gaps() {
    read_own(SALVO, "roll,few,many\n0,2,4\n1,3,6\n2,4,8\n").expect(2);
}

#[test]
fn a_total_is_read_with_a_warning() {
    let ran = read_own(PRICES, "Weapon,Price\npike,12\nTotal,12\n");
    assert!(
        ran.err.contains("`Total` is read as a label"),
        "{}",
        ran.err
    );
    assert_holds(ran, &[("pike,price", "12"), ("Total,price", "12")]);
}

#[test]
fn one_run_reports_every_bad_label_and_cell() {
    let sheet = "roll,regular,shotgun,sniper\n1-4,l,d4,2\n5-1O,d4,,3\nll-20,d6,d8,2e6\n";
    refused(
        "damage",
        sheet,
        &[
            "`5-1O`",
            "`ll-20`",
            "damage[1-4,regular]",
            "damage[5-1O,shotgun]",
            "2e6",
        ],
    );
    refused(
        "damage",
        "roll,regular\n1-4,1\n6-10,2\n10-20,3\n",
        &["`shotgun`", "`sniper`", "holds 5", "both hold 10"],
    );
}

#[test]
fn a_table_that_is_not_found_is_told_the_cell_that_spoiled_it() {
    assert_refused(
        read_own(ARMS, "pike,long,3,d10\nknife,short,1,d4\n"),
        &["no header row", "cell A1"],
    );
    assert_refused(
        read_own(ARMS, "Weapon,Damge\npike,d10\n"),
        &["cell B1", "did you mean `damage`?"],
    );
    assert_refused(
        read_own(SALVO, "roll,2,3\nlow,1,2\nhigh,2,3\n"),
        &["cell A", "no number or band for `roll`"],
    );
    let own_columns = "choice Cover from t\ntable t[roll: 1..3, Cover] -> dice";
    assert_refused(
        read_own(own_columns, "1,d4,d6\n2,d6,d8\n3,d8,d10\n"),
        &["no header row"],
    );
}

#[test]
fn a_column_of_text_is_shown_beside_its_row() {
    let long = "a very long remark ".repeat(20);
    let sheet = format!("d6,Location,harm,Notes\n1-4,Arm,1,\n5-6,Head,3,{long}\n");
    let rules = "table t[roll: 1..6] -> number";
    let shown = run(rules, &sheet, &["table", "fight.toml", "t"])
        .expect(0)
        .out;
    assert!(
        shown
            .lines()
            .any(|line| line.contains("5-6") && line.contains("Head")),
        "{shown}"
    );
    assert!(
        shown.lines().all(|line| line.chars().count() <= 100),
        "{shown}"
    );
    let report = read_own(rules, &sheet).expect(0).json();
    assert_eq!(
        report["cells"][0]["remarks"],
        serde_json::json!([{ "heading": "Location", "text": "Arm" }])
    );
    assert_eq!(report["cells"][1]["remarks"][1]["text"], long.trim());
}

#[test]
fn a_trace_shows_the_text_beside_the_cell_that_it_reads() {
    let sheet = "d20,Location,regular,shotgun,sniper\n1-20,Chest,5,5,5\n";
    let fight = "rules = \"firefight\"\n[tables]\ndamage = \"damage.csv\"\n[units.a]\n[units.b]\n";
    let trace = Desk::with(&[("damage.csv", sheet), ("fight.toml", fight)])
        .run(&["trace", "fight.toml"])
        .expect(0)
        .out;
    assert!(
        trace
            .lines()
            .any(|line| line.contains("reads damage") && line.contains("(Location: Chest)")),
        "{trace}"
    );
}
