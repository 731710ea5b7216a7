//! Editing a table, and what the page then shows.

use serde_json::{Value, json};

use crate::client::{Bench, ann_needs};
use crate::duel::{self, first_wins};
use crate::harness::{Desk, assert_close, project};

fn grid(bench: &Bench) -> Value {
    bench.call(json!({ "call": "table", "scenario": "duel.toml", "table": "hit" }))
}

#[test]
fn an_edit_shows_beside_the_saved_state_in_each_scenario_that_it_bears_on() {
    let desk = duel::desk();
    desk.write(
        "charmed.toml",
        "extends = \"duel.toml\"\n[units.ann]\nbonus = 2",
    );
    desk.write("apart.toml", "rules = \"minimal\"\n[units.a]\n[units.b]");
    let bench = Bench::open(&desk);
    bench.settled("duel.toml");
    bench.settled("charmed.toml");
    let apart = bench.settled("apart.toml");

    bench.edit(ann_needs("6"));
    for (file, bonus) in [("duel.toml", 0), ("charmed.toml", 2)] {
        let wins = &bench.settled(file)["glance"]["endings"][0];
        assert_close(wins["value"].as_f64().unwrap(), first_wins(6 - bonus, 11));
        assert_close(
            wins["saved"]["value"].as_f64().unwrap(),
            first_wins(11 - bonus, 11),
        );
    }
    let after = bench.settled("apart.toml");
    assert_eq!(after["glance"], apart["glance"]);
    assert_eq!(after["result"], apart["result"]);
}

#[test]
fn a_result_is_never_called_fresh_unless_it_is_of_the_last_edit() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    for needed in [2, 20, 3, 19, 4, 18] {
        bench.settled("duel.toml");
        bench.edit(ann_needs(&needed.to_string()));
        let shown = &bench.status()["scenarios"][0];
        let wins = shown["glance"]["endings"][0]["value"].as_f64().unwrap();
        let is_near = (wins - first_wins(needed, 11)).abs() < 0.05;
        assert!(shown["freshness"] == "stale" || is_near, "{shown:#}");
    }
}

#[test]
fn undo_and_redo_go_through_the_edits() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    bench.edit(ann_needs("6"));
    bench.edit(ann_needs("9"));
    for (call, needed) in [("undo", 6), ("undo", 11), ("redo", 6)] {
        bench.call(json!({ "call": call }));
        assert_close(bench.wins("duel.toml"), first_wins(needed, 11));
    }
    bench.edit(ann_needs("11"));
    assert_eq!(bench.status()["unsaved_files"], 0);
}

#[test]
fn a_bad_value_of_a_block_is_refused_with_its_fix_and_the_rest_are_taken() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    let mut block = ann_needs("6");
    let bad = json!({ "labels": ["heavy", "green"], "text": "=A1" });
    block["cells"].as_array_mut().unwrap().push(bad);
    let refused = &bench.edit(block)["refused"];
    assert_eq!(refused[0]["number"], 1);
    assert!(refused[0]["message"]["hint"].is_string(), "{refused}");
    let cells = &grid(&bench)["cells"];
    assert_eq!([&cells[1][1]["text"], &cells[1][1]["saved"]], ["6", "11"]);
    assert_eq!(cells[2][0]["text"], "19");
}

#[test]
fn a_cell_that_leaves_its_order_is_marked_with_its_neighbour() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    // A trained fighter would do better than a veteran, who needs 6, and than against no armour.
    bench.edit(ann_needs("5"));
    let table = grid(&bench);
    let cells = table["cells"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|row| row.as_array().unwrap());
    let marked: Vec<&Value> = cells
        .filter(|cell| cell["disorder"] != json!([]))
        .map(|cell| &cell["title"])
        .collect();
    assert_eq!(
        marked,
        [
            "hit[none,trained]",
            "hit[light,trained]",
            "hit[light,veteran]"
        ]
    );
}

#[test]
fn the_two_cells_that_the_fight_reads_are_those_that_matter() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    bench.status_once(|status| status["scenarios"][0]["is_audited"] == true);
    let table = grid(&bench);
    let cells = table["cells"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|row| row.as_array().unwrap());
    let marked: Vec<&Value> = cells
        .filter(|cell| cell["matters"].is_string())
        .map(|cell| &cell["title"])
        .collect();
    assert_eq!(marked, ["hit[light,trained]", "hit[heavy,veteran]"]);
}

#[test]
fn editing_a_built_in_table_makes_one_copy_for_all_the_scenarios_that_read_it() {
    let scenario = "rules = \"minimal\"\n\n[units.a]\n\n[units.b]\n";
    let desk = Desk::with(&[
        ("one.toml", scenario),
        ("two.toml", scenario),
        ("to_hit.csv", "mine"),
    ]);
    let bench = Bench::open(&desk);
    let cells = json!([{ "labels": ["none"], "text": "2" }]);
    bench.edit(
        json!({ "kind": "cells", "scenario": "one.toml", "table": "to_hit", "cells": cells }),
    );
    bench.save();
    assert_eq!(desk.read("to_hit.csv"), "mine");
    for file in ["one.toml", "two.toml"] {
        assert_eq!(
            desk.read(file),
            format!("{scenario}\n[tables]\nto_hit = \"to_hit_2.csv\"\n")
        );
    }
    assert_eq!(
        desk.json(&["table", "two.toml", "to_hit"])["cells"][0]["text"],
        "2"
    );
}

#[test]
fn a_workbook_is_saved_with_the_cell_that_was_listed() {
    let desk = Desk::new();
    for file in ["charts.xlsx", "sniper.toml"] {
        desk.write(
            file,
            std::fs::read(project(&format!("tests/studies/own_workbook/{file}"))).unwrap(),
        );
    }
    let cells = |desk: &Desk| {
        desk.json(&["table", "sniper.toml", "regular_hit"])["cells"]
            .as_array()
            .unwrap()
            .clone()
    };
    let before = cells(&desk);
    let bench = Bench::open(&desk);
    let typed = json!([{ "labels": before[0]["cell"], "text": "19*3" }]);
    bench.edit(json!({ "kind": "cells", "scenario": "sniper.toml", "table": "regular_hit", "cells": typed }));
    let listed = &bench.call(json!({ "call": "changes" }))[0];
    assert_eq!(listed["file"], "charts.xlsx");
    assert!(
        listed["cells"][0]["address"]
            .as_str()
            .unwrap()
            .starts_with("Regular Hit Chart!")
    );
    bench.save();
    let after = cells(&desk);
    assert_eq!(after[0]["text"], "19*3");
    assert_eq!(after[1..], before[1..]);
}
