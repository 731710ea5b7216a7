//! A table that gives the labels of all its axes, in the layouts that designers choose.

use crate::harness::{Desk, Ran};
use crate::reading::*;

const HIT: &str = "choice State from t\nchoice Handling from t\nchoice Movement from t\n\
    table t[State, Handling, Movement] -> number";

/// The names and labels of the three axes. `Walking` is on two of them.
const NAMES: [&str; 3] = ["Defender state", "Weapons handling", "Attacker movement"];
const LABELS: [&[&str]; 3] = [
    &["Open", "Walking", "Kneeling", "Prone"],
    &["Recruit", "Elite"],
    &["Braced", "Walking", "Sprinting"],
];

/// A cell spells out its own place.
fn number(keys: [usize; 3]) -> usize {
    100 * (keys[0] + 1) + 10 * keys[1] + keys[2]
}

/// The matrix with these axes down the left, in the upper header and in the lower one.
fn matrix([left, upper, lower]: [usize; 3], [upper_corner, lower_corner]: [&str; 2]) -> String {
    let gap = ",".repeat(LABELS[lower].len() - 1);
    let groups: String = LABELS[upper]
        .iter()
        .map(|label| format!(",{label}{gap}"))
        .collect();
    let inner = format!(",{}", LABELS[lower].join(",")).repeat(LABELS[upper].len());
    let mut sheet = format!("HIT CHART,\n,\n{upper_corner}{groups}\n{lower_corner}{inner}\n");
    for (row, label) in LABELS[left].iter().enumerate() {
        sheet += label;
        for column in 0..LABELS[upper].len() * LABELS[lower].len() {
            let mut keys = [row; 3];
            keys[upper] = column / LABELS[lower].len();
            keys[lower] = column % LABELS[lower].len();
            sheet += &format!(",{}", number(keys));
        }
        sheet += "\n";
    }
    sheet + ",\n* Roll high.,\n"
}

fn turned(sheet: &str) -> String {
    let rows = grid(sheet);
    let width = rows.iter().map(Vec::len).max().unwrap();
    let line = |at: usize| {
        rows.iter()
            .map(|row| row.get(at).map_or("", String::as_str))
            .collect::<Vec<_>>()
            .join(",")
    };
    (0..width).map(|at| line(at) + "\n").collect()
}

fn right_cells() -> Cells {
    let places = (0..4).flat_map(|state| {
        (0..2).flat_map(move |skill| (0..3).map(move |pace| [state, skill, pace]))
    });
    let name = |keys: [usize; 3]| {
        [0, 1, 2]
            .map(|axis| LABELS[axis][keys[axis]])
            .join(",")
            .to_lowercase()
    };
    places
        .map(|keys| (name(keys), number(keys).to_string()))
        .collect()
}

#[track_caller]
fn assert_right(ran: Ran) {
    let read: Cells = cells(ran)
        .into_iter()
        .map(|(labels, text)| (labels.to_lowercase(), text))
        .collect();
    assert_eq!(read, right_cells());
}

/// Reads a sheet in the place of a table whose usual labels are like those of firefight.
fn replacing(sheet: &str) -> Ran {
    let rules = "choice State from t usually standing, walking, prone\nchoice Handling from t usually poor, good\n\
        choice Movement from t usually still, walking\ntable t[State, Handling, Movement] -> number from \"usual.csv\"\n\
        stat health = 1\nout when health == 0\nround { }\n";
    let fight = "rules = \"own.rules\"\n[tables]\nt = \"t.csv\"\n[units.a]\n[units.b]\n";
    let desk = Desk::with(&[
        ("own.rules", rules),
        ("t.csv", sheet),
        ("fight.toml", fight),
    ]);
    desk.run(&["table", "fight.toml", "t", "--json"])
}

const ORDERS: [[usize; 3]; 6] = [
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
    [2, 0, 1],
    [2, 1, 0],
];

#[test]
fn the_words_in_the_corner_say_which_labels_are_which() {
    for order in [[0, 1, 2], [0, 2, 1]] {
        let sheet = matrix(order, [NAMES[order[1]], NAMES[order[0]]]);
        assert_right(read_own(HIT, &sheet));
        assert_right(replacing(&sheet));
    }
}

#[test]
fn any_layout_is_read_rightly_or_with_a_word_of_doubt() {
    for order in ORDERS {
        for corner in [
            ["", ""],
            [NAMES[order[1]], NAMES[order[0]]],
            [NAMES[order[1]], NAMES[order[2]]],
        ] {
            for sheet in [matrix(order, corner), turned(&matrix(order, corner))] {
                println!("{sheet}");
                assert_right_or_doubted(replacing(&sheet));
                // With no known label, the name of the rows in the last corner is taken to stand above them.
                if order[2] != 0 || corner[1] != NAMES[0] {
                    assert_right_or_doubted(read_own(HIT, &sheet));
                }
            }
        }
    }
}

#[track_caller]
fn assert_right_or_doubted(ran: Ran) {
    if !ran.err.contains("two ways") && !ran.err.contains("which labels are which") {
        assert_right(ran);
    }
}

#[test]
fn a_column_with_a_word_in_every_cell_is_not_left_out_in_silence() {
    let rules = "choice Cover from t\ntable t[roll: 1..2, Cover] -> dice";
    let ran = read_own(rules, "roll,Open,Wall\n1,d6 fire,d4\n2,d8 fire,d6\n").expect(0);
    assert!(
        ran.err
            .contains("the cells under `Open` are taken for notes"),
        "{}",
        ran.err
    );
}

#[test]
fn a_caption_may_stand_between_the_header_rows() {
    let sheet = matrix([0, 1, 2], [NAMES[1], NAMES[0]]);
    for caption in [",Shooter is", ",Shooter is,,,Shooter is"] {
        assert_right(read_own(
            HIT,
            &sheet.replace("\nDefender", &format!("\n{caption}\nDefender")),
        ));
    }
}

#[test]
fn own_columns_stand_beside_bands_and_a_column_of_text() {
    let rules = "choice Cover from t\ntable t[distance_ft: number, Cover] -> dice";
    let sheet = "BLAST,,,\nRange,Zone,Open,Wall\n0-5 ft,inner,3d6,d6\nOver 5 ft,outer,d4,1\n";
    let wanted = [
        ("0-5,Open", "3d6"),
        ("0-5,Wall", "d6"),
        ("6+,Open", "d4"),
        ("6+,Wall", "1"),
    ];
    assert_holds(read_own(rules, sheet), &wanted);
    assert_holds(read_own(rules, &turned(sheet)), &wanted);
    assert_holds(
        read_own(rules, &sheet.replace("BLAST,,,", "Thrown,,Target is,")),
        &wanted,
    );
}
