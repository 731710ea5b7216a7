//! The baseline's file: what it holds, and what happens when it is damaged or cannot be replaced.

use serde_json::{Value, json};

use crate::duel::{self, make_ann_need};
use crate::harness::{Desk, assert_close, chance};
use crate::reading::{files, words};

const FILE: &str = "duel.baseline.json";

fn accepted() -> Desk {
    let desk = duel::desk();
    desk.run(&words("check duel.toml --update")).expect(0);
    desk
}

fn baseline(desk: &Desk) -> Value {
    serde_json::from_str(&desk.read(FILE)).unwrap()
}

#[test]
fn a_baseline_holds_its_method_its_histograms_the_scenario_and_every_cell() {
    let desk = accepted();
    let solved = baseline(&desk);
    assert_eq!(
        [&solved["format"], &solved["method"]],
        [&json!(1), &json!("exact")]
    );
    assert_close(chance(&solved, "rounds", 2), 0.25 * 0.75);
    assert_eq!(solved["scenario"]["units"]["bob"]["health"], 1);
    assert_eq!(solved["cells"].as_object().unwrap().len(), 9);
    assert_eq!(solved["cells"]["hit[heavy,green]"], "19");

    desk.run(&words(
        "check duel.toml --update --sample --trials 500 --seed 9",
    ))
    .expect(0);
    let sampled = baseline(&desk);
    assert_eq!(
        json!([sampled["method"], sampled["trials"], sampled["seed"]]),
        json!(["sample", 500, 9])
    );
}

#[test]
fn a_baseline_is_written_beside_its_scenario_with_the_same_bytes_from_any_folder() {
    let desk = duel::desk();
    desk.run(&words(
        "check duel.toml --update --sample --trials 50000 --threads 1",
    ))
    .expect(0);
    let elsewhere = Desk::new();
    let scenario = desk.path("duel.toml").display().to_string();
    let first = desk.read(FILE);
    std::fs::remove_file(desk.path(FILE)).unwrap();
    elsewhere
        .run(
            &[
                &["check", &scenario][..],
                &words("--update --sample --trials 50000 --threads 7"),
            ]
            .concat(),
        )
        .expect(0);
    assert_eq!(desk.read(FILE), first);
    assert!(files(&elsewhere.path(".")).is_empty());
}

#[test]
fn an_edited_cell_is_one_line_of_the_diff() {
    let desk = accepted();
    let before = desk.read(FILE);
    desk.edit("hit.csv", "none,11", "none,12");
    desk.run(&words("check . --update")).expect(0);
    let after = desk.read(FILE);
    let new: Vec<&str> = after
        .lines()
        .filter(|line| !before.contains(line) && !line.contains("digest"))
        .collect();
    assert_eq!(new, [r#"    "hit[none,green]": "12","#]);
}

#[test]
fn a_check_writes_nothing_and_an_update_accepts_the_drift() {
    let desk = accepted();
    make_ann_need(&desk, 12);
    let before = files(&desk.path("."));
    desk.run(&words("check .")).expect(1);
    assert!(files(&desk.path(".")) == before);
    desk.run(&words("check . --update")).expect(0);
    desk.run(&words("check .")).expect(0);
}

#[test]
fn a_corrupt_baseline_is_an_error_even_where_the_expectations_hold() {
    let desk = duel::desk_with("[[expect]]\nmetric = \"ann.wins\"\nmin = 0.5");
    desk.run(&words("check . --update")).expect(0);
    let text = desk.read(FILE);
    let whole = baseline(&desk);
    let with = |pointer: &str, value: Value| {
        let mut changed = whole.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        changed.to_string()
    };
    let damaged = [
        String::new(),
        text[..text.len() / 2].to_owned(),
        "{}".to_owned(),
        "[]".to_owned(),
        "null".to_owned(),
        with("/format", json!(0)),
        with("/format", json!("one")),
        with("/method", json!("guess")),
        with("/method", json!("sample")),
        with("/metrics", json!({})),
        with("/metrics/ann.wins/mean", json!(0.5)),
        with("/metrics/ann.wins/distribution", json!([])),
        with("/metrics/ann.wins/distribution/0/1", json!(0.9)),
        with("/metrics/ann.wins/distribution/0/1", json!(-0.1)),
    ];
    for text in damaged {
        desk.write(FILE, text);
        desk.refuses(&["check", "."], &[FILE, "corrupt", "--update"]);
    }
    desk.write(FILE, [0xff, 0x00, 0xfe, 0x80]);
    desk.refuses(&["check", "."], &[FILE]);
}

#[test]
fn a_baseline_with_the_marks_of_a_merge_conflict_is_an_error_that_an_update_mends() {
    let desk = accepted();
    let whole = desk.read(FILE);
    let line = "  \"name\": \"duel\",\n";
    desk.edit(
        FILE,
        line,
        &format!("<<<<<<< HEAD\n{line}=======\n{line}>>>>>>> theirs\n"),
    );
    desk.refuses(&["check", "."], &[FILE, "merge conflict", "--update"]);
    desk.run(&words("check . --update")).expect(0);
    assert_eq!(desk.read(FILE), whole);
}

#[test]
fn a_baseline_of_a_newer_format_is_an_error_and_is_not_replaced() {
    let desk = accepted();
    for newer in [
        desk.read(FILE).replace("\"format\": 1", "\"format\": 99"),
        r#"{ "format": 99 }"#.to_owned(),
    ] {
        desk.write(FILE, &newer);
        desk.refuses(&["check", "."], &[FILE, "99", "newer"]);
        desk.refuses(&["check", ".", "--update"], &[FILE, "newer"]);
        assert_eq!(desk.read(FILE), newer);
    }
}

#[test]
fn a_baseline_checked_out_with_windows_line_ends_still_passes() {
    let desk = accepted();
    for name in [FILE, "duel.rules", "duel.toml", "hit.csv"] {
        desk.write(name, desk.read(name).replace('\n', "\r\n"));
    }
    let ran = desk.run(&["check", "."]).expect(0);
    assert!(!ran.out.contains("edited"), "{}", ran.out);
}

#[test]
fn an_update_that_fails_leaves_every_file_as_it_was() {
    let desk = accepted();
    make_ann_need(&desk, 12);
    desk.write(
        "typo/typo.toml",
        "extends = \"../duel.toml\"\n[units.ann]\nskil = \"green\"\n",
    );
    desk.write("taken/notes.txt", "");
    let before = files(&desk.path("."));
    desk.refuses(&words("check . typo --update"), &["skil"]);
    desk.refuses(&words("check . --update --markdown taken"), &["taken"]);
    assert!(files(&desk.path(".")) == before);
}

#[cfg(unix)]
#[test]
fn an_update_that_is_cut_off_as_it_writes_leaves_the_old_baseline_whole() {
    let desk = accepted();
    let old = desk.read(FILE);
    make_ann_need(&desk, 12);
    // A file that passes one block ends the process, or with the signal ignored fails as on a full disk.
    for trap in ["", "trap '' XFSZ;"] {
        let script = format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" check . --update");
        let mut shell = std::process::Command::new("sh");
        let ran = shell
            .args(["-c", &script, crate::harness::BINARY])
            .current_dir(desk.path("."))
            .output()
            .unwrap();
        assert!(!ran.status.success());
        assert_eq!(desk.read(FILE), old);
    }
    desk.run(&["check", "."]).expect(1);
}
