//! The same table with its labels in other places.

use crate::reading::*;

fn turned(table: &str) -> String {
    reshaped(table, |rows| {
        (0..rows[0].len())
            .map(|at| rows.iter().map(|row| row[at].clone()).collect())
            .collect()
    })
}

/// The hit matrix with one line for each cell: its state, handling, movement and text.
fn hit_lines() -> Vec<Vec<String>> {
    clean_cells("regular_hit")
        .iter()
        .map(|(labels, text)| grid(&format!("{labels},{text}")).remove(0))
        .collect()
}

fn hit_with_header(header: &str) -> String {
    clean("regular_hit")
        .lines()
        .skip(2)
        .fold(format!("{header}\n"), |sheet, line| sheet + line + "\n")
}

#[test]
fn rows_and_columns_may_come_in_any_order() {
    for table in [
        "damage", "action", "weapons", "combat", "to_wound", "scatter", "to_hit",
    ] {
        let reversed = reshaped(table, |mut rows| {
            rows[1..].reverse();
            rows.iter_mut().for_each(|row| row[1..].reverse());
            rows
        });
        same(table, &reversed);
    }
}

#[test]
fn a_table_may_be_turned_so_that_its_bands_run_across() {
    for table in [
        "damage",
        "action",
        "weapons",
        "combat",
        "scatter",
        "to_hit",
        "blast",
        "grenade",
        "regular_hit",
    ] {
        same(table, &turned(table));
    }
}

#[test]
fn a_table_that_fits_both_ways_round_is_refused_if_its_words_speak_for_the_other() {
    for corner in [
        "toughness",
        "Toughness \\ Strength",
        "Target's toughness",
        ",Strength\n",
    ] {
        refused(
            "to_wound",
            &turned("to_wound").replace("strength", corner),
            &["two ways", "`toughness` down the left"],
        );
    }
    for corner in ["", "Strength \\ Toughness", ",Toughness\n"] {
        same("to_wound", &edited("to_wound", "strength", corner));
    }
}

#[test]
fn two_columns_of_labels_may_stand_at_the_left() {
    let cells = clean_cells("regular_hit");
    let mut repeated = String::new();
    let mut merged = String::new();
    for state in [
        "standing",
        "walking",
        "running",
        "prone",
        "half_cover",
        "full_cover",
    ] {
        for (at, handling) in ["poor", "average", "good", "expert"].iter().enumerate() {
            let row = ["still", "walking", "running"]
                .map(|it| &*cells[&format!("{state},{handling},{it}")])
                .join(",");
            repeated += &format!("{state},{handling},{row}\n");
            merged += &format!("{},{handling},{row}\n", if at == 0 { state } else { "" });
        }
    }
    same(
        "regular_hit",
        &format!("State,Handling,Still,Walking,Running\n{repeated}"),
    );
    same("regular_hit", &format!(",,still,walking,running\n{merged}"));
}

#[test]
fn a_table_may_have_one_row_for_each_cell() {
    let lines = |order: [usize; 4]| {
        hit_lines()
            .iter()
            .map(|it| order.map(|at| &*it[at]).join(",") + "\n")
            .collect::<String>()
    };
    same(
        "regular_hit",
        &format!("target,skill,pace,needed\n{}", lines([0, 1, 2, 3])),
    );
    same(
        "regular_hit",
        &format!("movement,state,handling,needed\n{}", lines([2, 0, 1, 3])),
    );
}

#[test]
fn the_names_over_two_columns_of_labels_say_which_is_which() {
    let rules = "table t[range: 1..2, size: 1..2] -> number";
    let ran = read_own(rules, "size,range,n\n1,1,5\n1,2,6\n2,1,7\n2,2,8\n");
    assert_holds(
        ran,
        &[("1,1", "5"), ("2,1", "6"), ("1,2", "7"), ("2,2", "8")],
    );
    assert_refused(
        read_own(rules, "x,y,n\n1,1,5\n1,2,6\n2,1,7\n2,2,8\n"),
        &["two ways"],
    );
    let rules = "choice Arm from t\nchoice Range from t\nchoice Cover from t\ntable t[Arm, Range, Cover] -> number";
    let ran = read_own(rules, "Range,Arm,open,wall\nnear,bow,1,2\nfar,bow,3,4\n");
    assert_holds(
        ran,
        &[
            ("bow,near,open", "1"),
            ("bow,near,wall", "2"),
            ("bow,far,open", "3"),
            ("bow,far,wall", "4"),
        ],
    );
}

#[test]
fn the_two_rows_of_a_header_may_change_places() {
    let lower =
        "handling,poor,poor,poor,average,average,average,good,good,good,expert,expert,expert";
    same(
        "regular_hit",
        &hit_with_header(&format!(
            "movement{}\n{lower}",
            ",still,walking,running".repeat(4)
        )),
    );
}

#[test]
fn an_upper_label_may_be_centred_over_its_group() {
    let lower = ",still,walking,running".repeat(4);
    same(
        "regular_hit",
        &hit_with_header(&format!(",,poor,,,average,,,good,,,expert,\n{lower}")),
    );
    refused(
        "regular_hit",
        &hit_with_header(&format!(",,poor,,,average,,,,,,expert,\n{lower}")),
        &["no label above"],
    );
}

#[test]
fn both_labels_of_a_column_may_share_one_cell() {
    for pattern in ["H / M", "H M", "H_M", "H (M)"] {
        let group = |handling| {
            ["still", "walking", "running"]
                .map(|it| pattern.replace('H', handling).replace('M', it))
                .join(",")
        };
        let header = ["poor", "average", "good", "expert"].map(group).join(",");
        same("regular_hit", &hit_with_header(&format!("Target,{header}")));
        refused(
            "regular_hit",
            &hit_with_header(&format!("Target,{header}")).replace("prone,18", "prone,l8"),
            &["l8"],
        );
    }
}

#[test]
fn a_missing_or_misspelt_label_is_refused() {
    refused(
        "damage",
        &edited("damage", "shotgun", "shotgnu"),
        &["shotgnu", "did you mean `shotgun`?"],
    );
    refused(
        "sniper_hit",
        &edited("sniper_hit", "prone", "porne"),
        &["porne", "did you mean `prone`?"],
    );
    refused(
        "regular_hit",
        &edited("regular_hit", "prone", "porne"),
        &["prone"],
    );
    refused(
        "regular_hit",
        &edited("regular_hit", "good,,", ",,"),
        &["twice"],
    );
    refused("damage", &edited("damage", "sniper", "regular"), &["twice"]);
}

#[test]
fn another_table_is_not_taken_for_this_one() {
    refused(
        "damage",
        &clean("to_hit"),
        &["cannot find the table `damage`", "`roll` down the left"],
    );
    refused("action", &clean("regular_hit"), &[]);
}
