//! `run --rows`: a row for each of the very trials that the report rests on.

use std::fs::File;

use polars::prelude::{ParquetReader, SerReader};

use crate::duel;
use crate::harness::{assert_close, mean};
use crate::reading::{rows, words};

const GIVEN: &str = "rounds given ann.wins";

#[test]
fn the_rows_give_the_means_of_the_report_on_every_backend() {
    let desk = duel::desk();
    for engine in ["walk", "interpreter", "native", "machine"] {
        let run = ["duel.toml", "--trials=3001", "--engine", engine];
        let run = [&run[..], &["--metric=rounds<=1", "--metric", GIVEN]].concat();
        let report = desk.json(&[&run[..], &["--rows=rows.csv"]].concat());
        assert_eq!(report, desk.json(&run), "saving rows changes the run");
        let rows = rows(&desk, "rows.csv");
        assert_eq!(rows.len(), 3001);
        let metrics = report["metrics"].as_object().unwrap();
        assert_eq!(rows[0].len(), metrics.len());
        for name in metrics.keys() {
            let cells = rows.iter().filter_map(|row| row[name].parse().ok());
            let values: Vec<f64> = cells.collect();
            let found = values.iter().sum::<f64>() / values.len() as f64;
            assert_close(found, mean(&report, name));
        }
        for row in &rows {
            assert_eq!(row["ann.wins"], row["bob.out"], "a row is one trial");
            assert_eq!(row[GIVEN].is_empty(), row["ann.wins"] == "0");
        }
    }
}

#[test]
fn parquet_holds_what_csv_does_on_any_threads() {
    let desk = duel::desk();
    desk.json(&words("duel.toml --trials=2k --rows=a.csv --threads=1"));
    desk.json(&words("duel.toml --trials=2k --rows=b.parquet --threads=3"));
    let file = File::open(desk.path("b.parquet")).unwrap();
    let frame = ParquetReader::new(file).finish().unwrap();
    let rows = rows(&desk, "a.csv");
    assert_eq!(frame.shape(), (2000, rows[0].len()));
    for name in rows[0].keys() {
        let column = frame.column(name).unwrap().i64().unwrap();
        let in_csv = rows.iter().map(|row| row[name].parse().ok());
        assert!(column.iter().eq(in_csv), "{name}");
    }
}

#[test]
fn a_run_to_a_precision_saves_just_the_trials_that_it_counts() {
    let desk = duel::desk();
    let report = desk.json(&words("duel.toml --precision=0.007 --rows=rows.csv"));
    assert_eq!(report["trials"], desk.read("rows.csv").lines().count() - 1);
}

#[test]
fn rows_that_cannot_be_saved_are_refused_and_nothing_is_lost() {
    let desk = duel::desk();
    desk.write("again.toml", duel::SCENARIO);
    desk.write("rows.csv", "mine");
    desk.write("folder.csv/file", "");
    for (more, wanted) in [
        ("--rows=rows.xlsx", "`.csv` or `.parquet`"),
        ("--rows=rows.csv --exact", "no trials"),
        ("--rows=rows.csv again.toml", "one at a time"),
        ("--rows=./hit.csv", "which the scenario reads"),
        (
            "--rows=out/summary.csv --out=out --trials=9",
            "a file of its own",
        ),
        ("--rows=folder.csv", "folder.csv"),
        ("--rows=rows.csv --trials=101M", "limit"),
    ] {
        desk.refuses(&words(&format!("duel.toml {more}")), &[wanted]);
    }
    assert_eq!(desk.read("rows.csv"), "mine");
    assert_eq!(desk.read("hit.csv"), duel::TABLE);
}
