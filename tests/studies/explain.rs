//! What a failed check says, in the terminal and in Markdown.

use crate::duel::{self, make_ann_need};
use crate::harness::Desk;
use crate::reading::{assert_says, words};

/// Ann now needs 12 and Bob 9, so she wins 0.45 / (1 - 0.55 × 0.4) = 57.69%.
fn edited() -> Desk {
    let desk = duel::desk();
    desk.run(&words("check . --update")).expect(0);
    make_ann_need(&desk, 12);
    desk.edit("hit.csv", "none,11", "none,12");
    desk.edit("duel.toml", "[units.bob]", "[units.bob]\nbonus = 2");
    desk
}

const STORY: [&str; 9] = [
    "fail",
    "hit[light,trained]: 11 → 12",
    "units.bob.bonus: 0 → 2",
    "ann.wins",
    "66.67%",
    "57.69%",
    "no scenario reads",
    "hit[none,green]: 11 → 12",
    "simulate check duel.toml --update",
];

#[test]
fn a_failure_gives_the_edits_then_what_moved_then_the_unread_edits_then_what_to_do() {
    assert_says(&edited().run(&["check", "duel.toml"]).expect(1).out, &STORY);
}

#[test]
fn markdown_tells_the_same_story() {
    let desk = edited();
    desk.run(&words("check duel.toml --markdown summary.md"))
        .expect(1);
    let page = desk.read("summary.md");
    assert_says(&page, &STORY);
    assert!(page.starts_with("## "), "{page}");
    assert_says(&page, &["| ann.wins | 66.67% | 57.69% |"]);
}

#[test]
fn markdown_is_written_for_a_pass_and_beside_json() {
    let desk = duel::desk_with("[[expect]]\nmetric = \"ann.wins\"\nmin = 0.5");
    assert_eq!(
        desk.json(&words("check . --markdown out/summary.md"))["verdict"],
        "pass"
    );
    assert_says(&desk.read("out/summary.md"), &["| duel | pass |"]);
}

#[test]
fn the_wins_come_first_and_then_the_metric_that_moved_most() {
    // In one round, with Bob needing 16: Ann's wins fall 20 points, undecided rises 15, and Bob's wins rise 5.
    let desk = duel::desk();
    let flags = "--set max_rounds=1 --set tables.hit[heavy,veteran]=16";
    desk.run(&words(&format!("check . --update {flags}")))
        .expect(0);
    make_ann_need(&desk, 15);
    let ran = desk.run(&words(&format!("check . {flags}"))).expect(1);
    assert_says(
        &ran.out,
        &[
            "ann.wins 50% 30%",
            "bob.wins 12.5% 17.5%",
            "ann.hits 0.5 0.3",
            "undecided 37.5% 52.5%",
            "bob.hits 0.125 0.175",
        ],
    );
}

#[test]
fn an_edit_to_the_rules_is_named() {
    let desk = duel::desk();
    desk.run(&words("check . --update")).expect(0);
    desk.edit("duel.rules", "attacker.bonus)", "attacker.bonus + 1)");
    assert_says(
        &desk.run(&["check", "."]).expect(1).out,
        &["the rules file was edited", "ann.wins"],
    );
}

#[test]
fn a_cell_that_one_scenario_reads_is_not_called_unread() {
    let desk = duel::desk();
    desk.write(
        "green.toml",
        "extends = \"duel.toml\"\n[units.ann]\nskill = \"green\"\n",
    );
    desk.run(&words("check . --update")).expect(0);
    make_ann_need(&desk, 12);
    let ran = desk.run(&["check", "."]).expect(1);
    assert_says(
        &ran.out,
        &["duel fail", "green pass", "hit[light,trained]: 11 → 12"],
    );
    assert!(!ran.out.contains("no scenario reads"), "{}", ran.out);
}

#[test]
fn a_failed_expectation_shows_its_range_and_what_was_found() {
    let desk = duel::desk_with("[[expect]]\nmetric = \"ann.wins\"\nmin = 0.45\nmax = 0.55");
    assert_says(
        &desk.run(&["check", "."]).expect(1).out,
        &["ann.wins", "45%", "55%", "66.67%", "fail", "tune"],
    );
}
