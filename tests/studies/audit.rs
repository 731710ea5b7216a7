//! `audit`: cells that are out of order, not reached, or decisive.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::duel::{self, first_wins};
use crate::harness::{Desk, assert_close, project};
use crate::reading::{assert_estimates, assert_says, cell, labels_of, list, number, rows, words};

/// The cells that have a finding of this kind.
fn found(report: &Value, kind: &str) -> BTreeSet<String> {
    list(&report["findings"])
        .iter()
        .filter(|finding| finding["kind"] == kind)
        .map(labels_of)
        .collect()
}

fn shipped(command: &str, scenario: &str, more: &str) -> Value {
    Desk::new().json(&[&[command, &project(scenario)][..], &words(more)].concat())
}

/// The cells of these tables with the largest effects, each with the `--set` path that names it.
fn decisive<'a>(report: &'a Value, tables: &[&str], count: usize) -> Vec<(String, &'a Value)> {
    let is_wanted = |entry: &&Value| {
        entry["effect"].is_number() && tables.iter().any(|table| entry["table"] == *table)
    };
    let mut cells: Vec<&Value> = list(&report["cells"]).iter().filter(is_wanted).collect();
    cells.sort_by(|a, b| {
        number(&b["effect"])
            .abs()
            .total_cmp(&number(&a["effect"]).abs())
    });
    let path = |entry: &Value| {
        format!(
            "tables.{}[{}]",
            entry["table"].as_str().unwrap(),
            labels_of(entry)
        )
    };
    cells[..count]
        .iter()
        .map(|entry| (path(entry), *entry))
        .collect()
}

#[test]
fn a_cell_put_out_of_order_is_found_even_where_no_scenario_reads_it() {
    let desk = duel::desk();
    assert!(found(&desk.json(&words("audit duel.toml")), "out_of_order").is_empty());
    desk.edit("hit.csv", "heavy,19", "heavy,15");
    let report = desk.json(&words("audit duel.toml"));
    assert_eq!(
        Vec::from_iter(found(&report, "out_of_order")),
        ["heavy,green", "heavy,trained", "light,green"]
    );
    let ran = desk.run(&words("audit duel.toml")).expect(0);
    assert_says(
        &ran.out,
        &[
            "Out of order",
            "hit[heavy,green] is `15`",
            "fall along Armour",
        ],
    );
    assert_says(
        &ran.out,
        &[
            "Out of order",
            "hit[heavy,trained] is `16`",
            "rise along Skill",
        ],
    );
    assert_eq!(
        desk.read("reports/duel/audit.html")
            .matches("class=\"marked\"")
            .count(),
        3
    );
}

#[test]
fn order_is_judged_by_chance_and_equals_are_in_order() {
    // Its neighbours need 16, which is 25%, as is 11*11. And 10*11 is 27.5%.
    for (needed, is_in_order) in [("16", true), ("11*11", true), ("-", true), ("10*11", false)] {
        let report = duel::desk().json(&[
            "audit",
            "duel.toml",
            "--set",
            &format!("tables.hit[heavy,green]={needed}"),
        ]);
        assert_eq!(
            found(&report, "out_of_order").is_empty(),
            is_in_order,
            "{needed}"
        );
    }
}

#[test]
fn reads_and_effects_are_those_of_the_arithmetic() {
    // Ann strikes in each of 4/3 rounds, and Bob in half of them.
    let cells = [
        ("light,trained", 4.0 / 3.0, first_wins(12, 11)),
        ("heavy,veteran", 2.0 / 3.0, first_wins(11, 12)),
    ];
    let desk = duel::desk();
    let [solved, sampled] =
        ["", "--sample"].map(|how| desk.json(&words(&format!("audit duel.toml {how}"))));
    for (labels, reads, after) in cells {
        assert_close(number(&cell(&solved, labels)["reads"]), reads);
        assert_close(number(&cell(&solved, labels)["effect"]), after - 2.0 / 3.0);
        assert!((number(&cell(&sampled, labels)["reads"]) - reads).abs() < 0.03);
        assert_estimates(cell(&sampled, labels), after - 2.0 / 3.0);
    }
    let ran = desk.run(&words("audit duel.toml")).expect(0);
    let row = rows(&desk, "reports/duel/audit.csv")
        .into_iter()
        .find(|row| row["cell"] == "light, trained")
        .unwrap();
    assert_close(
        row["effect"].parse().unwrap(),
        first_wins(12, 11) - 2.0 / 3.0,
    );
    assert_says(
        &ran.out,
        &[
            "hit[light,trained] matters most",
            "-4.598 points",
            "hit[heavy,veteran]",
            "+2.299 points",
        ],
    );
}

#[test]
fn the_interval_of_a_sampled_effect_holds_the_truth_19_times_in_20() {
    let desk = duel::desk();
    let held = (0..200).filter(|seed| {
        let report = desk.json(&words(&format!(
            "audit duel.toml --sample --trials 2000 --seed {seed}"
        )));
        let entry = cell(&report, "light,trained");
        (number(&entry["low"])..=number(&entry["high"])).contains(&(first_wins(12, 11) - 2.0 / 3.0))
    });
    let held = held.count();
    assert!((180..=198).contains(&held), "{held} of 200");
}

#[test]
fn a_cell_is_not_reached_only_if_none_of_the_scenarios_reads_it() {
    let desk = duel::desk();
    desk.write(
        "green.toml",
        "extends = \"duel.toml\"\n[units.ann]\nskill = \"green\"\n",
    );
    let [one, both] = ["audit duel.toml", "audit duel.toml green.toml"]
        .map(|it| found(&desk.json(&words(it)), "not_reached"));
    assert_eq!((one.len(), both.len()), (7, 6));
    assert_eq!(Vec::from_iter(one.difference(&both)), ["light,green"]);
    let ran = desk.run(&words("audit duel.toml")).expect(0);
    assert_says(&ran.out, &["Not reached by these scenarios", "7 of 9"]);
    assert!(!ran.out.contains("unused"));
}

#[test]
fn solved_and_sampled_effects_agree_with_compare_on_needed_rolls_and_dice() {
    let case = "tests/cases/burst.toml";
    let flags = "--metric gunner.damage";
    let solved = shipped("audit", case, flags);
    let sampled = shipped("audit", case, &format!("{flags} --sample"));
    for (path, entry) in decisive(&solved, &["regular_hit", "damage"], 5) {
        let change = shipped("compare", case, &format!("--exact --set {path}+=1"));
        let right = number(&change["metrics"]["gunner.damage"]["difference"]);
        assert_close(number(&entry["effect"]), right);
        let is_twin =
            |other: &&Value| other["table"] == entry["table"] && other["cell"] == entry["cell"];
        assert_estimates(list(&sampled["cells"]).iter().find(is_twin).unwrap(), right);
    }
}

#[test]
fn effects_in_a_fight_too_large_to_solve_agree_with_compare() {
    let report = shipped("audit", "tests/cases/squads.toml", "--trials 1000");
    assert_eq!(report["scenarios"][0]["method"], "sample");
    for (path, entry) in decisive(&report, &["regular_hit"], 2) {
        let change = shipped(
            "compare",
            "tests/cases/squads.toml",
            &format!("--sample --trials 40000 --set {path}+=1"),
        );
        assert_estimates(entry, number(&change["metrics"]["blue.wins"]["difference"]));
    }
}

#[test]
fn one_step_up_in_a_code_is_its_next_label() {
    let case = "tests/cases/exchange.toml";
    let flags = "--exact";
    let report = shipped("audit", case, flags);
    let metric = report["scenarios"][0]["metric"].as_str().unwrap();
    let table = shipped("table", case, "action");
    let all = decisive(&report, &["action"], 1);
    let (path, entry) = &all[0];
    let text = cell(&table, &labels_of(entry))["text"].as_str().unwrap();
    let next = "SLMHC".split_once(&text[..1]).unwrap().1[..1].to_owned() + &text[1..];
    let change = shipped("compare", case, &format!("{flags} --set {path}={next}"));
    assert!(number(&entry["effect"]) != 0.0);
    assert_close(
        number(&entry["effect"]),
        number(&change["metrics"][metric]["difference"]),
    );
}

#[test]
fn a_code_with_no_order_has_no_step_up() {
    let report = shipped("audit", "tests/cases/burst.toml", "--metric gunner.damage");
    let chart = cell(&report, "smg,chart");
    assert!(
        number(&chart["reads"]) > 0.0 && chart["effect"].is_null(),
        "{chart}"
    );
}

#[test]
fn the_printed_action_table_is_in_order_and_its_gained_knockdowns_are_noted() {
    let printed = fs::read_to_string(project("rules/cryptworld/action.csv")).unwrap();
    let mut gained = BTreeSet::new();
    for row in printed
        .lines()
        .skip(1)
        .map(|line| line.split(',').collect::<Vec<_>>())
    {
        let columns = (2..=10)
            .filter(|column| row[*column].ends_with('K') && !row[column - 1].ends_with('K'));
        gained.extend(columns.map(|column| format!("{},{column}", row[0])));
    }
    assert_eq!(gained.len(), 9);
    let report = shipped("audit", "scenarios/melee.toml", "--sample --trials 100");
    assert!(found(&report, "out_of_order").is_empty());
    assert_eq!(found(&report, "mark_gained"), gained);
    let notes = list(&report["findings"])
        .iter()
        .filter(|finding| finding["kind"] == "mark_gained");
    notes.for_each(|note| assert_says(note["message"].as_str().unwrap(), &["knockdown"]));
}

#[test]
fn a_code_put_out_of_order_is_found() {
    let report = shipped(
        "audit",
        "scenarios/melee.toml",
        "--sample --trials 100 --set tables.action[0,10]=L",
    );
    assert_eq!(
        Vec::from_iter(found(&report, "out_of_order")),
        ["0,10", "0,9", "1-4,10"]
    );
}

#[test]
fn each_metric_that_is_asked_for_is_audited_once() {
    let desk = duel::desk();
    let command = "audit duel.toml --metric ann.wins --metric rounds --metric Rounds";
    let report = desk.json(&words(command));
    let effect = |part: &Value| number(&cell(part, "light,trained")["effect"]);
    assert_close(effect(&report), first_wins(12, 11) - first_wins(11, 11));
    let [rounds] = list(&report["other_metrics"]) else {
        panic!("{report}")
    };
    assert_eq!(rounds["metric"], "rounds");
    // The fight goes on while both miss. Bob misses half the time, and Ann 55% in place of 50%.
    let mean_rounds = |ann_misses: f64| 1.0 / (1.0 - ann_misses * 0.5);
    assert_close(effect(rounds), mean_rounds(0.55) - mean_rounds(0.5));

    let ran = desk.run(&words(command)).expect(0);
    assert_says(
        &ran.out,
        &["matter most for ann.wins", "matter most for rounds"],
    );
    let sheet = desk.read("reports/duel/audit.csv");
    assert_says(&sheet, &["effect,low,high,findings,effect for rounds,"]);
    assert!(desk.path("reports/duel/audit_2.png").is_file());
}

#[test]
fn only_the_cells_of_a_pattern_are_looked_at() {
    let desk = duel::desk();
    desk.edit("hit.csv", "heavy,19", "heavy,15");
    let report = desk.json(&words(
        "audit duel.toml --only tables.hit[*,veteran] --only hit[none,green]",
    ));
    let cells: Vec<String> = list(&report["cells"]).iter().map(labels_of).collect();
    assert_eq!(
        cells,
        [
            "none,green",
            "none,veteran",
            "light,veteran",
            "heavy,veteran"
        ]
    );
    assert!(found(&report, "out_of_order").is_empty());
    assert_close(
        number(&cell(&report, "heavy,veteran")["effect"]),
        first_wins(11, 12) - 2.0 / 3.0,
    );
    desk.refuses(&words("audit duel.toml --only tables.hti"), &["`hit`"]);
}

/// Each trial reads every one of so many cells. One step up in the cell `n` adds `n` to the score, 1 time in 4.
fn many_cells(count: usize) -> Desk {
    let rules = format!(
        "table points[n: 1..{count}] -> number from \"points.csv\"\n\
         stat health = 1\nstat head_start = points[1]\nstat scores = false\ntally score\nout when health == 0\n\
         setup {{ for me in figures where me.scores {{ me.score += 500 * me.head_start }} }}\n\
         round {{ for me in figures where me.scores {{\n\
         for n in 1..{count} {{ if d4 <= points[n] {{ me.score += n }} }} }} }}\n"
    );
    let rows: String = (1..=count).map(|n| format!("{n},1\n")).collect();
    let scenario = "rules = 'game.rules'\nmax_rounds = 1\n[units.a]\nscores = true\n[units.b]\n";
    Desk::with(&[
        ("game.rules", &rules),
        ("points.csv", &format!("n,points\n{rows}")),
        ("s.toml", scenario),
    ])
}

#[test]
fn many_cells_share_the_replays_and_the_largest_effects_get_every_trial() {
    let desk = many_cells(80);
    let command = "audit s.toml --metric a.score --sample --trials 400 --engine";
    let [report, native] =
        ["interpreter", "native"].map(|engine| desk.json(&words(&format!("{command} {engine}"))));
    assert_eq!(report, native);
    for n in 1..=80 {
        let from_the_start = if n == 1 { 500.0 } else { 0.0 };
        assert_estimates(
            cell(&report, &n.to_string()),
            from_the_start + f64::from(n) / 4.0,
        );
    }
    let trials = list(&report["cells"])
        .iter()
        .map(|it| number(&it["trials"]));
    assert!(trials.sum::<f64>() <= 40.0 * 400.0);
    assert_eq!(cell(&report, "1")["trials"], 400);
    assert_eq!(cell(&report, "2")["trials"], 100);
}
