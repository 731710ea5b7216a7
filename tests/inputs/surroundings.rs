//! Titles, notes and other tables around a table.

use crate::reading::*;

const TABLES: [&str; 8] = [
    "regular_hit",
    "damage",
    "action",
    "weapons",
    "scatter",
    "to_hit",
    "combat",
    "to_wound",
];

#[test]
fn titles_blank_rows_a_margin_and_footnotes_are_not_part_of_a_table() {
    for table in TABLES {
        let mut lines: Vec<String> = clean(table)
            .lines()
            .map(|line| format!(",{line}\n"))
            .collect();
        lines.insert(3, ",,\n".into());
        same(
            table,
            &format!(
                "Table 4: the chart,\nVersion,3\n,\n{},\n* Roll again on a tie.,\nDrawn up by,Ann\n",
                lines.concat()
            ),
        );
    }
}

#[test]
fn a_title_with_numbers_is_not_a_header_of_numbers() {
    same("action", &format!("Edition,2,2024\n{}", clean("action")));
    same(
        "to_wound",
        &format!("Edition,2,2024\n{}", clean("to_wound")),
    );
}

#[test]
fn a_title_is_not_a_header_of_labels_that_only_the_table_gives() {
    let ran = read_own(
        "choice Cover from t\ntable t[roll: 1..2, Cover] -> number",
        "Chart,by Ann\nroll,a,b,c,d\n1-2,1,2,3,4\n",
    );
    assert_holds(
        ran,
        &[
            ("1-2,a", "1"),
            ("1-2,b", "2"),
            ("1-2,c", "3"),
            ("1-2,d", "4"),
        ],
    );
}

#[test]
fn a_short_note_that_stands_apart_is_not_a_row() {
    same(
        "regular_hit",
        &format!("{},\nVersion,3\n", clean("regular_hit")),
    );
    same("action", &format!("{},\nKey,S,Scratch\n", clean("action")));
}

#[test]
fn a_column_of_notes_is_left_out() {
    for table in TABLES {
        same(
            table,
            &with_column(table, &["Notes", "", "-", "see page 12", "12"]),
        );
        same(
            table,
            &with_column(table, &["Why", "", "a graze", "too harsh?"]),
        );
        same(table, &with_column(table, &["", "", "check this"]));
    }
    same(
        "scatter",
        &with_column("scatter", &["Page", "4", "4", "4", "5", "5", "5"]),
    );
    same(
        "to_hit",
        "armour,what it is,needed\nnone,a shirt,3\nlight,leather,4\nheavy,plate,5\n",
    );
    same(
        "damage",
        &reshaped("damage", |rows| {
            rows.into_iter()
                .map(|row| [&row[..1], &["wound".into()], &row[1..]].concat())
                .collect()
        }),
    );
}

#[test]
fn two_columns_of_values_are_refused_unless_one_has_the_name_of_the_table() {
    refused(
        "to_hit",
        "armour,needed,cost\nnone,3,0\nlight,4,1\nheavy,5,2\n",
        &["two ways"],
    );
    same(
        "to_hit",
        "armour,cost,To Hit\nnone,0,3\nlight,1,4\nheavy,2,5\n",
    );
}

#[test]
fn a_column_of_costs_never_stands_in_for_values_that_cannot_be_read() {
    refused(
        "to_hit",
        "armour,needed,cost\nnone,3 up,0\nlight,4 up,1\nheavy,5 up,2\n",
        &["two ways"],
    );
    refused(
        "to_hit",
        "armour,needed,cost\nnone,,0\nlight,,1\nheavy,,2\n",
        &["two ways"],
    );
}

#[test]
fn a_footnote_mark_is_dropped_only_where_the_footnote_is_there() {
    same(
        "regular_hit",
        &(edited("regular_hit", "prone,18", "prone*,18†") + "* Or crawling.\n† Ours.\n"),
    );
    same(
        "damage",
        &(edited("damage", "2d6+4", "2d6+4¹") + "¹ Ours.\n"),
    );
    refused("damage", &edited("damage", "2d6+4", "2d6+4²"), &["2d6+4²"]);
    refused(
        "regular_hit",
        &(edited("regular_hit", "19*15", "19*") + "* means two rolls.\n"),
        &["19*"],
    );
}

#[test]
fn a_mark_that_the_rules_declare_is_kept() {
    let ran = read_own(
        "choice R = hit, miss\ntable t[roll: 1..2] -> R with dire = \"*\"",
        "roll,r\n1,hit\n2,hit*\n* Dire.\n",
    );
    assert_holds(ran, &[("1", "hit"), ("2", "hit*")]);
}

#[test]
fn a_header_may_come_again_after_a_page_break() {
    same(
        "action",
        &edited("action", "50-69", "margin,1,2,3,4,5,6,7,8,9,10\n50-69"),
    );
    same(
        "scatter",
        &edited("scatter", "7-9", "missed_by,distance_ft\n7-9"),
    );
    let headers: String = clean("regular_hit")
        .lines()
        .take(2)
        .map(|line| format!("{line}\n"))
        .collect();
    same(
        "regular_hit",
        &edited("regular_hit", "prone", &format!("{headers}prone")),
    );
}

#[test]
fn a_header_that_comes_again_in_another_order_is_refused() {
    refused(
        "damage",
        &edited("damage", "16-19", "roll,sniper,shotgun,regular\n16-19"),
        &["`sniper` here", "`regular`"],
    );
    refused(
        "action",
        &edited("action", "50-69", "margin,10,9,8,7,6,5,4,3,2,1\n50-69"),
        &["`10` here"],
    );
}

#[test]
fn a_table_in_two_halves_side_by_side_is_refused() {
    refused(
        "scatter",
        "missed_by,ft,missed_by,ft\n1-2,5,7-9,20\n3-4,10,10-13,30\n5-6,15,14+,45\n",
        &["two ways"],
    );
    refused(
        "damage",
        "roll,regular,roll,shotgun,sniper\n1-10,1,1-15,2,3\n11-20,4,16-20,5,6\n",
        &["second column"],
    );
}

#[test]
fn the_labels_may_be_repeated_at_the_right() {
    same(
        "action",
        &reshaped("action", |rows| {
            rows.into_iter()
                .map(|row| [&row[..], &row[..1]].concat())
                .collect()
        }),
    );
}

#[test]
fn two_tables_one_under_the_other_are_refused() {
    refused(
        "regular_hit",
        &format!("{},\n{}", clean("regular_hit"), clean("sniper_hit")),
        &["twice", "range"],
    );
    refused(
        "to_hit",
        &format!("{},\ncover,needed\nwall,5\nhedge,4\n", clean("to_hit")),
        &["range"],
    );
}

#[test]
fn a_row_with_a_cell_too_many_or_too_few_is_refused() {
    refused(
        "action",
        &edited("action", "70-89,", "70-89,CK,"),
        &["70-89", "under no label"],
    );
    refused(
        "damage",
        &edited("damage", "5-10,d4,", "5-10,"),
        &["damage[5-10,sniper]", "empty"],
    );
    refused(
        "to_hit",
        &edited("to_hit", "light,4", "light,"),
        &["to_hit[light]", "empty"],
    );
    refused("to_hit", &edited("to_hit", "light,4", ",4"), &["no label"]);
}

#[test]
fn a_mistyped_first_or_last_row_is_not_taken_for_a_title() {
    refused(
        "to_hit",
        &edited("to_hit", "none,3", "none,three"),
        &["three"],
    );
    refused(
        "scatter",
        &edited("scatter", "14+,45", "14 on,45 ft"),
        &["14 on"],
    );
    assert_refused(
        read_own(
            "choice A from t\ntable t[A] -> number",
            "a,n\nx,one\ny,2\nz,3\n",
        ),
        &["one"],
    );
}
