//! The sheets in `tests/sheets`, which real programs saved.

use crate::harness::{Desk, project};
use crate::reading::{assert_clean, grid, read_in};

/// Each row of the index with this expectation: the file, its table, and what a refusal has to name.
fn listed(expectation: &str) -> Vec<[String; 3]> {
    let index = std::fs::read_to_string(project("tests/sheets/index.csv")).unwrap();
    let rows = grid(&index).into_iter().filter(|row| row[2] == expectation);
    let rows: Vec<_> = rows
        .map(|row| [row[0].clone(), row[1].clone(), row[3].clone()])
        .collect();
    assert!(rows.len() >= 10);
    rows
}

#[test]
fn each_good_sample_reads_as_the_clean_table() {
    for [file, table, _] in listed("same") {
        println!("{file}");
        assert_clean(
            &table,
            read_in(
                &Desk::new(),
                &table,
                &project(&format!("tests/sheets/{file}")),
            ),
        );
    }
}

#[test]
fn each_bad_sample_is_refused_with_its_file_and_the_cause() {
    for [file, table, cause] in listed("refused") {
        let ran = read_in(
            &Desk::new(),
            &table,
            &project(&format!("tests/sheets/{file}")),
        )
        .expect(2);
        assert!(
            ran.err.contains(&file) && ran.err.to_lowercase().contains(&cause),
            "{file}: {}",
            ran.err
        );
    }
}
