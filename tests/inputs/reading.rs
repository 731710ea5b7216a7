//! Showing how a sheet was read, and holding that against the clean table.

use std::collections::BTreeMap;
use std::fs;

use crate::harness::{Desk, Ran, project};
use crate::saving::{FORMS, saved};

/// The text of each cell, by its labels with commas between them.
pub type Cells = BTreeMap<String, String>;

const GAMES: [&str; 5] = [
    "firefight",
    "cryptworld",
    "odds_table",
    "hit_wound_save",
    "minimal",
];

fn game_of(table: &str) -> &'static str {
    GAMES
        .into_iter()
        .find(|game| fs::exists(project(&format!("rules/{game}/{table}.csv"))).unwrap())
        .unwrap()
}

/// A built-in table as its own file has it.
pub fn clean(table: &str) -> String {
    fs::read_to_string(project(&format!("rules/{}/{table}.csv", game_of(table)))).unwrap()
}

#[track_caller]
pub fn edited(table: &str, old: &str, new: &str) -> String {
    assert!(clean(table).contains(old), "{table} does not hold {old:?}");
    clean(table).replacen(old, new, 1)
}

pub fn grid(text: &str) -> Vec<Vec<String>> {
    text.lines()
        .map(|line| line.split(',').map(str::to_owned).collect())
        .collect()
}

/// The clean table with its rows or columns changed.
pub fn reshaped(table: &str, change: impl Fn(Vec<Vec<String>>) -> Vec<Vec<String>>) -> String {
    change(grid(&clean(table)))
        .iter()
        .map(|row| row.join(",") + "\n")
        .collect()
}

/// The clean table with one more column.
pub fn with_column(table: &str, column: &[&str]) -> String {
    clean(table)
        .lines()
        .enumerate()
        .map(|(at, line)| format!("{line},{}\n", column.get(at).unwrap_or(&"")))
        .collect()
}

/// What the clean table holds, worked out without the program.
pub fn clean_cells(table: &str) -> Cells {
    let rows = grid(&clean(table));
    let headers = if table.ends_with("_hit") && table != "to_hit" {
        2
    } else {
        1
    };
    let mut cells = Cells::new();
    for row in &rows[headers..] {
        for (column, cell) in row.iter().enumerate().skip(1) {
            let above = rows[..headers]
                .iter()
                .map(|header| header[..=column].iter().rfind(|it| !it.is_empty()).unwrap());
            let labels: Vec<&str> = [&row[0]]
                .into_iter()
                .chain(above.filter(|_| row.len() > 2))
                .map(String::as_str)
                .collect();
            cells.insert(labels.join(","), spelt_one_way(cell));
        }
    }
    cells
}

fn spelt_one_way(cell: &str) -> String {
    let cell = cell.to_lowercase().replace(' ', "");
    cell.strip_prefix("1d")
        .map_or(cell.clone(), |rest| format!("d{rest}"))
}

#[track_caller]
pub fn cells(ran: Ran) -> Cells {
    let report = ran.expect(0).json();
    let entry = |cell: &serde_json::Value| {
        let labels: Vec<&str> = cell["cell"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.as_str().unwrap())
            .collect();
        (
            labels.join(","),
            spelt_one_way(cell["text"].as_str().unwrap()),
        )
    };
    report["cells"]
        .as_array()
        .unwrap()
        .iter()
        .map(entry)
        .collect()
}

/// Reads a file of the desk in the place of a built-in table.
pub fn read_in(desk: &Desk, table: &str, file: &str) -> Ran {
    desk.write(
        "fight.toml",
        format!("rules = \"{}\"\n[units.a]\n[units.b]\n", game_of(table)),
    );
    desk.run(&[
        "table",
        "fight.toml",
        table,
        "--json",
        "--set",
        &format!("tables.{table}={file}"),
    ])
}

/// `file` may name a part after `#`.
pub fn read(table: &str, file: &str, bytes: impl AsRef<[u8]>) -> Ran {
    let desk = Desk::new();
    desk.write(file.split('#').next().unwrap(), bytes);
    read_in(&desk, table, file)
}

/// Reads a sheet as the table `t` of a designer's own rules.
pub fn read_own(declarations: &str, sheet: &str) -> Ran {
    let rules = format!(
        "{declarations} from \"t.csv\"\nstat health = 1\nout when health == 0\nround {{ }}\n"
    );
    let fight = "rules = \"own.rules\"\n[units.a]\n[units.b]\n";
    Desk::with(&[
        ("own.rules", &rules),
        ("t.csv", sheet),
        ("fight.toml", fight),
    ])
    .run(&["table", "fight.toml", "t", "--json"])
}

#[track_caller]
pub fn assert_holds(ran: Ran, wanted: &[(&str, &str)]) {
    assert_eq!(
        cells(ran),
        wanted
            .iter()
            .map(|(labels, text)| (labels.to_string(), text.to_string()))
            .collect()
    );
}

#[track_caller]
pub fn assert_clean(table: &str, ran: Ran) {
    assert_eq!(cells(ran), clean_cells(table));
}

#[track_caller]
pub fn assert_refused(ran: Ran, wanted: &[&str]) {
    let ran = ran.expect(2);
    wanted
        .iter()
        .for_each(|part| assert!(ran.err.contains(part), "no {part:?} in:\n{}", ran.err));
}

/// The sheet reads as the clean table, in whatever form it is saved.
#[track_caller]
pub fn same(table: &str, sheet: &str) {
    for form in FORMS {
        println!("{form}:\n{sheet}");
        assert_clean(table, read(table, form, saved(form, sheet)));
    }
}

/// The sheet is refused with these words and its file's name, in whatever form it is saved.
#[track_caller]
pub fn refused(table: &str, sheet: &str, wanted: &[&str]) {
    for form in FORMS {
        println!("{form}:\n{sheet}");
        assert_refused(
            read(table, form, saved(form, sheet)),
            &[wanted, &[form]].concat(),
        );
    }
}
