//! Small points of the rules language: separators, ranges, `step`, and labels that read as something else.

use crate::fight::{Fight, assert_says};

/// One round in which the figure `a` scores what the rule `value` gives.
fn scoring(declarations: &str) -> Fight {
    let rules = format!(
        "{declarations}
tally score
round {{ for actor in figures {{ actor.score += value() }} }}
"
    );
    Fight::new("rules = 'game.rules'\nmax_rounds = 1\n[units.a]\n[units.b]\n")
        .file("game.rules", &rules)
        .file("hurt.csv", "roll,low,high\n1,1,10\n2,2,20\n")
}

#[test]
fn a_semicolon_parts_the_items_between_any_braces() {
    scoring("rule value() { match d2 { 1 => 3; else => 5; } }").has(&[("a.score", 4.0)]);
    scoring(
        "table hurt[roll: 1..2] -> { low: number; high: number } from \"hurt.csv\"
order hurt { rises along roll; rises along column }
rule value() { hurt[d2].high }",
    )
    .has(&[("a.score", 15.0)]);
}

#[test]
fn a_rule_is_held_to_the_range_after_its_arrow() {
    for body in ["9", "d6", "if d2 == 1 { return 9 }; 1", "return d6"] {
        scoring(&format!("rule value() -> 0..5 {{ {body} }}")).is_refused(&[
            "game.rules:1:",
            "the value of `value`",
            "0 to 5",
        ]);
    }
    scoring("rule value() -> 0..5 { if d2 == 1 { return 5 }; d5 }").has(&[("a.score", 4.0)]);
}

#[test]
fn a_step_outside_the_range_of_a_view_gets_a_warning() {
    let said = |declaration: &str| {
        scoring(&format!("{declaration}\nrule value() {{ d2 }}"))
            .run(&["--exact"])
            .expect(0)
            .err
    };
    for declaration in [
        "table hurt[roll: 1..2 step 7] -> { low: number, high: number } from \"hurt.csv\"",
        "view chart[aimed: flag step 7] { aimed }",
    ] {
        assert_says(&said(declaration), &["warning", "game.rules:1:", "`step`"]);
    }
    assert!(!said("view chart[bonus: 0..14 step 7] { bonus }").contains("`step`"));
}

#[test]
fn a_label_that_reads_as_dice_or_a_number_is_told_to_be_quoted() {
    for label in ["D1", "2d6", "12"] {
        let quoted = format!("\"{label}\"");
        let game = |declared: &str, used: &str| {
            scoring(&format!(
                "choice Result = miss, {declared}
setting result: Result = {quoted}
rule value() {{ match result {{ {used} => 3; else => 0 }} }}"
            ))
        };
        game(label, &quoted).is_refused(&["game.rules:1:", "between quotes", &quoted]);
        game(&quoted, label).is_refused(&["game.rules:3:", "between quotes", &quoted]);
        game(&quoted, &quoted).has(&[("a.score", 3.0)]);
    }
}

#[test]
fn a_match_that_names_every_number_of_a_roll_or_a_range_needs_no_else() {
    scoring("rule value() { match d2 { 1 => 3; 2 => 5 } }").has(&[("a.score", 4.0)]);
    scoring("rule value() { let roll: 2..4 = 2d2; match roll { 2, 3 => 0; 4 => 8 } }")
        .has(&[("a.score", 2.0)]);
    for subject in ["d3", "d2!", "d2 + 1"] {
        scoring(&format!(
            "rule value() {{ match {subject} {{ 1 => 3; 2 => 5 }} }}"
        ))
        .is_refused(&["does not say what to do"]);
    }
}
