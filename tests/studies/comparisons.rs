//! A comparison is a metric wherever a metric is named. A round of the duel decides it 3 times in 4.

use crate::duel;
use crate::harness::{assert_close, chance, mean};
use crate::reading::{assert_estimates, cell, list, number, words};

#[test]
fn each_comparison_is_worth_0_or_1() {
    let chances = [
        ("rounds<=2", 15.0 / 16.0),
        ("rounds<2", 0.75),
        ("rounds>=2", 0.25),
        ("rounds>2", 1.0 / 16.0),
        ("rounds==2", 3.0 / 16.0),
        ("rounds!=2", 13.0 / 16.0),
        ("bob.out>=1", 2.0 / 3.0),
        ("ann.hits>5", 0.0),
        ("ann.hits>-1", 1.0),
    ];
    let desk = duel::desk();
    let flags = chances
        .map(|(metric, _)| format!("--metric {metric}"))
        .join(" ");
    let [solved, sampled] = ["--exact", "--trials 20000"]
        .map(|how| desk.json(&words(&format!("duel.toml {how} {flags}"))));
    for (metric, right) in chances {
        assert_close(chance(&solved, metric, 1), right);
        assert_close(chance(&solved, metric, 0), 1.0 - right);
        assert_estimates(&sampled["metrics"][metric], right);
    }
}

#[test]
fn check_holds_a_comparison_to_its_range() {
    let desk = duel::desk_with("[[expect]]\nmetric = \"rounds <= 2\"\nmax = 0.9");
    let entry = &desk.run(&words("check . --json")).expect(1).json()["checks"][0];
    assert_eq!(entry["metric"], "rounds<=2");
    assert_close(number(&entry["mean"]), 15.0 / 16.0);
}

#[test]
fn compare_gives_the_difference_of_a_comparison() {
    let report = duel::desk().json(&words(
        "compare duel.toml --set units.ann.bonus=4 --metric rounds<=1",
    ));
    assert_close(
        number(&report["metrics"]["rounds<=1"]["difference"]),
        0.85 - 0.75,
    );
}

#[test]
fn sweep_follows_a_comparison() {
    let report = duel::desk().json(&words(
        "sweep duel.toml --vary units.ann.bonus=0,4,10 --metric rounds>1",
    ));
    for (at, right) in [0.25, 0.15, 0.0].into_iter().enumerate() {
        assert_close(mean(&list(&report["points"])[at], "rounds>1"), right);
    }
}

#[test]
fn audit_weighs_cells_by_a_comparison() {
    let desk = duel::desk();
    let [solved, sampled] = ["", "--sample"]
        .map(|how| desk.json(&words(&format!("audit duel.toml --metric rounds<=1 {how}"))));
    assert_close(number(&cell(&solved, "light,trained")["effect"]), -0.025);
    assert_estimates(cell(&sampled, "light,trained"), -0.025);
}

#[test]
fn tune_aims_at_a_comparison() {
    let report = duel::desk().json(&words(
        "tune duel.toml --vary units.ann.bonus=0..10 --target rounds<=1=0.84..1",
    ));
    assert_eq!(report["set"]["units.ann.bonus"], 4);
    assert_close(mean(&report, "rounds<=1"), 0.85);
}

#[test]
fn a_misspelt_or_unfinished_comparison_is_refused_by_every_command() {
    let desk = duel::desk();
    for command in [
        "run duel.toml",
        "compare duel.toml",
        "sweep duel.toml --vary units.ann.bonus=0,1",
        "audit duel.toml",
    ] {
        desk.refuses(
            &words(&format!("{command} --metric ronuds<=3")),
            &["ronuds", "`rounds`"],
        );
        desk.refuses(
            &words(&format!("{command} --metric rounds<=")),
            &["whole number"],
        );
    }
    desk.refuses(
        &words("tune duel.toml --vary units.ann.bonus=0,1 --target ronuds<=3=0..1"),
        &["ronuds", "`rounds`"],
    );
}
