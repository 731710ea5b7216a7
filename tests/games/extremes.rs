//! Numbers, loops and armies at the far ends of what is allowed.

use crate::harness::{Desk, assert_close, mean};

const ENGINES: [&[&str]; 4] = [
    &["--exact"],
    &["--trials", "3", "--engine", "walk"],
    &["--trials", "3", "--engine", "interpreter"],
    &["--trials", "3", "--engine", "native"],
];

/// One round of these steps, for these units.
fn desk(steps: &str, units: &str) -> Desk {
    let rules = format!("stat key = 0\ntally score\nround {{\n{steps}\n}}");
    let scenario = format!("rules = 'game.rules'\nmax_rounds = 1\n{units}");
    Desk::with(&[("game.rules", &rules), ("s.toml", &scenario)])
}

fn on_every_engine(desk: &Desk, means: &[(&str, f64)]) {
    for engine in ENGINES {
        let report = desk.json(&[&["s.toml"], engine].concat());
        for (metric, right) in means {
            assert_close(mean(&report, metric), *right);
        }
    }
}

#[test]
fn any_number_can_be_a_sort_key() {
    let steps =
        "let place = 0\nfor me in standing by highest me.key { place += 1; me.score += place }";
    let units = "[units.a]\nkey = -9000000000000000000\n[units.b]\nkey = 9000000000000000000\n\
        [units.c]\nkey = 5\ncount = 2\n[units.d]\nkey = 9000000000000000000\n";
    let places = [
        ("b.score", 1.0),
        ("d.score", 2.0),
        ("c.score", 3.0 + 4.0),
        ("a.score", 5.0),
    ];
    on_every_engine(&desk(steps, units), &places);
}

/// `a` goes first unless it rolls 1 and `b` rolls 2.
#[test]
fn large_rolled_keys_that_tie_keep_their_order() {
    let steps = "for me in standing by highest d2 * 1000000000000000 { me.score += 1; stop }";
    let report = desk(steps, "[units.a]\n[units.b]").json(&["s.toml", "--exact"]);
    assert_close(mean(&report, "a.score"), 0.75);
}

#[test]
fn a_loop_can_end_at_the_largest_number() {
    let steps = "for me in standing { for n in me.key..9223372036854775807 { me.score += 1 } }";
    let units = "[units.a]\nkey = 9223372036854775788\n[units.b]\nkey = 9223372036854775807\n";
    on_every_engine(&desk(steps, units), &[("a.score", 20.0), ("b.score", 1.0)]);
}

#[test]
fn the_dice_of_an_endless_loop_count_toward_the_limit() {
    let desk = desk(
        "while 1000d6 < 7000 - d2 { first(standing).score += 1 }",
        "[units.a]\n[units.b]",
    );
    desk.refuses(&["s.toml", "--trials", "1"], &["does not end"]);
}

/// The steps that are never taken make each turn count for a hundred, as a far larger army would.
#[test]
fn every_figure_of_a_large_army_can_look_at_every_enemy() {
    let never_taken = "foe.score += round\n".repeat(300);
    let steps = format!(
        "for me in standing {{ for foe in enemies of me {{ if foe.key > 0 {{\n{never_taken}}} }} }}\n\
         for me in standing {{ me.key = 1; me.score += 1 }}"
    );
    let desk = desk(&steps, "[units.a]\ncount = 900\n[units.b]\ncount = 900\n");
    let report = desk.json(&["s.toml", "--trials", "1", "--engine", "interpreter"]);
    assert_close(mean(&report, "a.score"), 900.0);
}

#[test]
fn a_loop_that_is_only_long_is_not_called_endless() {
    let desk = desk(
        "repeat 1000000000 { first(standing).score += 1 }",
        "[units.a]\n[units.b]",
    );
    let words = ["s.toml", "--trials", "1", "--engine", "native"];
    desk.refuses(
        &words,
        &["past the limit of 100,000,000 steps", "fewer repeats"],
    );
}
