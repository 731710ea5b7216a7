//! Each study of the page is the one that its command gives.

use serde_json::{Value, json};

use crate::client::{Bench, ann_needs};
use crate::duel;
use crate::harness::{BINARY, Desk};

fn result_of(kind: &Value) -> Value {
    json!({ "of": "job", "kind": kind })
}

#[test]
#[cfg(unix)]
fn a_saved_report_has_the_numbers_that_its_command_gives() {
    let desk = duel::desk_with("cost = 6\n[[expect]]\nmetric = \"ann.wins\"\nmin = 0.7");
    desk.edit("duel.toml", "bonus = 0", "cost = 4\nbonus = 0");
    let bench = Bench::open(&desk);
    let bonus = json!({ "of": "value", "place": { "of": "unit", "unit": "ann", "name": "bonus" } });
    let cell = json!({ "of": "cell", "table": "hit", "labels": ["light", "trained"] });
    let questions = [
        json!({ "kind": "sweep", "scenario": "duel.toml", "input": bonus, "values": "", "metric": "rounds <= 2" }),
        json!({ "kind": "sweep", "scenario": "duel.toml", "input": cell, "values": "", "metric": "" }),
        json!({ "kind": "matchups", "scenario": "duel.toml", "budget": "12", "every_row": false, "metric": "" }),
        json!({ "kind": "price", "scenario": "duel.toml", "budget": "12", "every_row": false, "with_stats": false }),
        json!({ "kind": "audit", "scenario": "duel.toml", "metric": "" }),
        json!({ "kind": "odds", "scenario": null, "rolls": ["2d6", "-d4 + 9"] }),
        json!({ "kind": "odds", "scenario": "duel.toml", "rolls": ["meets(hit[light, green])"] }),
        json!({ "kind": "tune", "scenario": "duel.toml", "table": "hit" }),
    ];
    for question in questions {
        let result = result_of(&question["kind"]);
        let job = bench.ask(question);
        assert_eq!(job["state"], "answered", "{job}");
        assert_same_as_its_command(&desk, &bench, result);
    }
    bench.settled("duel.toml");
    assert_same_as_its_command(
        &desk,
        &bench,
        json!({ "of": "scenario", "scenario": "duel.toml" }),
    );
}

#[track_caller]
fn assert_same_as_its_command(desk: &Desk, bench: &Bench, result: Value) {
    let shown = bench.call(json!({ "call": "result", "result": result }));
    let command = shown["command"].as_str().unwrap();
    let said = bench.call(json!({ "call": "save_report", "result": result }));
    let folder = said
        .as_str()
        .unwrap()
        .rsplit(' ')
        .next()
        .unwrap()
        .trim_end_matches('.');
    let script = command
        .replacen("simulate", "\"$0\"", 1)
        .replacen(" -- ", " --out typed -- ", 1);
    let script = if script.contains("--out") {
        script
    } else {
        script + " --out typed"
    };
    let mut shell = std::process::Command::new("sh");
    let ran = shell
        .args(["-c", &script, BINARY])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    assert!(
        ran.status.success(),
        "{command}: {}",
        String::from_utf8_lossy(&ran.stderr)
    );

    let sheets = |folder: &str| {
        let mut files = desk.files(folder);
        files.retain(|name, _| name.ends_with(".csv"));
        std::fs::remove_dir_all(desk.path(folder)).unwrap();
        files
    };
    let saved = sheets(folder);
    assert!(!saved.is_empty() && saved == sheets("typed"), "{command}");
}

#[test]
fn a_study_reads_the_edits_that_are_not_saved() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    bench.edit(ann_needs("17"));
    bench.ask(json!({ "kind": "trace", "scenario": "duel.toml", "seed": "3", "condition": "", "is_brief": false }));
    let shown = bench.call(json!({ "call": "result", "result": result_of(&json!("trace")) }));
    bench.save();
    assert_eq!(shown["command"], "simulate trace duel.toml --seed 3");
    assert_eq!(
        shown["text"],
        desk.run(&["trace", "duel.toml", "--seed", "3"]).out
    );
}

#[test]
fn the_edits_that_balancing_offers_meet_the_range() {
    // Needing 9, Ann wins 0.6 / (1 - 0.4 * 0.5) = 75% of fights.
    let desk = duel::desk_with("[[expect]]\nmetric = \"ann.wins\"\nmin = 0.745\nmax = 0.755");
    let bench = Bench::open(&desk);
    bench.ask(json!({ "kind": "tune", "scenario": "duel.toml", "table": "hit" }));
    let offer =
        &bench.call(json!({ "call": "result", "result": result_of(&json!("tune")) }))["offer"];
    let cell = &offer["cells"][0];
    assert_eq!(
        [&cell["title"], &cell["from"], &cell["to"]],
        ["hit[light,trained]", "11", "9"]
    );
    assert_eq!(bench.status()["unsaved_files"], 0);
}

#[test]
fn long_work_tells_its_progress_and_can_be_stopped() {
    let desk = Desk::with(&[(
        "long.toml",
        "rules = \"firefight\"\ntrials = 1e11\n[units.a]\ncount = 9\n[units.b]\ncount = 9",
    )]);
    let bench = Bench::open(&desk);
    let input = json!({ "of": "value", "place": { "of": "unit", "unit": "a", "name": "count" } });
    let question = json!({ "kind": "sweep", "scenario": "long.toml", "input": input, "values": "9", "metric": "" });
    bench.call(json!({ "call": "ask", "question": question }));
    bench.status_once(|status| status["jobs"]["sweep"]["total"] != 0);
    bench.call(json!({ "call": "stop", "kind": "sweep" }));
    assert_eq!(bench.status()["jobs"]["sweep"]["state"], "stopped");
}
