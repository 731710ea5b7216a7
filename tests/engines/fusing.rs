//! Rolls that rest on nothing else are drawn as one, with the odds that they had.

use serde_json::Value;

use crate::harness::{Desk, chance, disagreement};

const TRIALS: f64 = 200_000.0;
const SAMPLED: [&str; 5] = ["fight.toml", "--engine", "native", "--trials", "200000"];

/// Two rounds, in each of which the first figure takes these steps.
fn desk(steps: &str) -> Desk {
    let rules = format!(
        "figure carried = 0\ntally points\nround {{\nlet me = first(standing)\n{steps}\n}}\n"
    );
    let scenario = "rules = 'game.rules'\nmax_rounds = 2\n[units.a]\n[units.b]\n";
    Desk::with(&[("game.rules", &rules), ("fight.toml", scenario)])
}

/// How many rolls the optimised code has, and its report, which has to agree with the exact one.
#[track_caller]
fn sample(steps: &str) -> (usize, Value) {
    let desk = desk(steps);
    let sampled = desk.json(&SAMPLED);
    let exact = desk.json(&["fight.toml", "--exact"]);
    assert_eq!(disagreement(&exact, &sampled), None, "{steps}");
    let listing = desk
        .run(&["trace", "fight.toml", "--ir", "optimised"])
        .expect(0)
        .out;
    let rolls = listing.matches("= die ").count() + listing.matches("= roll ").count();
    (rolls, sampled)
}

#[track_caller]
fn assert_near(found: f64, right: f64) {
    let error = (right * (1.0 - right) / TRIALS).sqrt();
    assert!(
        (found - right).abs() < 5.0 * error,
        "found {found}, and it should be {right}"
    );
}

/// Of the 54 throws that do not tie, the d10 wins 39.
#[test]
fn a_roll_off_is_one_draw() {
    let (rolls, report) =
        sample("let lead = 0\nwhile lead == 0 { lead = d10 - d6 }\nif lead > 0 { me.points += 1 }");
    assert_eq!(rolls, 1);
    assert_near(chance(&report, "a.points", 2), (39.0_f64 / 54.0).powi(2));
}

#[test]
fn a_handful_of_dice_is_one_draw() {
    let (rolls, report) =
        sample("let n = 0\nrepeat 10 { if d6 == 6 and d6 > 2 { n += 1 } }\nme.points += n");
    assert_eq!(rolls, 1);
    assert_near(chance(&report, "a.points", 0), (8.0_f64 / 9.0).powi(20));
}

#[test]
fn values_that_come_of_the_same_dice_stay_tied_to_each_other() {
    let steps = "let top = 0\nlet total = 0\nrepeat 4 { let x = d4\ntop = max(top, x)\nif x > 1 { total += x } }";
    sample(&format!(
        "{steps}\nme.points += 100 * top + total + me.carried\nme.carried = top"
    ));
}

#[test]
fn what_has_no_end_or_may_leave_the_state_alone_keeps_its_odds() {
    sample("let n = 0\nwhile d6 > 4 { n += 1 }\nme.points += n");
    sample("if d6 > 3 and d6 > 3 { me.carried = d4 }\nme.points += me.carried");
    sample("let n = d4!\nif d6 > 3 { n += d4! }\nme.points += n");
}

#[test]
fn a_mistake_that_the_dice_can_lead_to_is_still_met() {
    let desk = desk("let n = 1\nif d20 == 1 and d20 == 1 { n = d100 - 1 }\nme.points += 12 / n");
    desk.refuses(
        &[
            "fight.toml",
            "--engine",
            "native",
            "--trials",
            "1M",
            "--json",
        ],
        &["zero"],
    );
}

/// It is no fusing of rolls, but of the selects that a `match` becomes once its branches are gone.
#[test]
fn a_match_over_two_small_values_keeps_its_odds() {
    let steps = "let card = d6\nlet value = me.carried - 1\nme.carried = d3
        me.points += match card { 1 => 0\n2 => value * 2\n3 => value - 2\n4 => value + 1\n5 => 7\nelse => value }";
    sample(steps);
}
