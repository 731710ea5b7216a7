//! Loops that go round by chance. However long they may run, preparing for them has to end.

use serde_json::Value;

use crate::harness::{Desk, assert_close, disagreement, mean};

/// Two figures with a health of 3. The steps are played in each round, with `me` as the first of them.
fn duel(steps: &str, max_rounds: u32) -> Desk {
    let rules = format!(
        "stat health: 0..100 = 3\ntally points\nout when health == 0\nround {{\n\
         let me = first(standing)\nlet foe = first(enemies of me)\nlet lead = 0\n{steps}\n}}\n"
    );
    let scenario =
        format!("rules = 'game.rules'\nmax_rounds = {max_rounds}\n[units.a]\n[units.b]\n");
    Desk::with(&[("game.rules", &rules), ("fight.toml", &scenario)])
}

/// The exact answer, once every way to sample has agreed with it.
#[track_caller]
fn solved_and_sampled(desk: &Desk) -> Value {
    let exact = desk.json(&["fight.toml", "--exact"]);
    for (path, trials) in [
        ("walk", "20k"),
        ("interpreter", "20k"),
        ("native", "20k"),
        ("machine", "1M"),
    ] {
        let sampled = desk.json(&["fight.toml", "--engine", path, "--trials", trials]);
        assert_eq!(disagreement(&exact, &sampled), None, "{path}");
    }
    exact
}

const WOUND_THE_LOSER: &str = "if lead > 0 { foe.health -= 1 } else { me.health -= 1 }";

#[test]
fn equal_figures_win_half_of_their_roll_offs() {
    let roll_off = "while lead == 0 { lead = (d6 + me.health) - (d6 + foe.health) }";
    let exact = solved_and_sampled(&duel(&format!("{roll_off}\n{WOUND_THE_LOSER}"), 100));
    assert_close(mean(&exact, "a.wins"), 0.5);
}

/// One roll in six is a tie, so a roll-off takes 6/5 of them.
#[test]
fn a_tally_counts_every_turn_of_a_roll_off() {
    let roll_off =
        "while lead == 0 {\nlead = (d6 + me.health) - (d6 + foe.health)\nme.points += 1\n}";
    let exact = solved_and_sampled(&duel(&format!("{roll_off}\n{WOUND_THE_LOSER}"), 1));
    assert_close(mean(&exact, "a.points"), 1.2);
}

/// A fair walk from 0 takes 3 × 3 steps to reach 3 or -3.
#[test]
fn a_roll_off_may_be_one_step_of_another_loop() {
    let steps = "while abs(lead) < 3 {\nlet edge = 0\n\
                 while edge == 0 { edge = (d4 + me.health) - (d4 + foe.health) }\n\
                 lead += clamp(edge, -1, 1)\nme.points += 1\n}";
    let exact = solved_and_sampled(&duel(&format!("{steps}\n{WOUND_THE_LOSER}"), 1));
    assert!((mean(&exact, "a.points") - 9.0).abs() < 1e-8);
}

/// It ends after an odd number of turns with a chance of 1 / (2 - 1/300).
#[test]
fn a_loop_that_seldom_ends_is_played_to_its_end() {
    let desk = duel(
        "lead = 1\nwhile d300 > 1 { lead = 1 - lead }\nme.points += lead",
        1,
    );
    assert_close(mean(&solved_and_sampled(&desk), "a.points"), 300.0 / 599.0);
}

/// Each variable would be carried through each loop, so compiling would take gigabytes. The interpreter needs none.
#[test]
fn rules_too_costly_to_compile_are_sampled_without_it() {
    let variables: String = (0..900).map(|at| format!("let v{at} = 0\n")).collect();
    let loops: String = (0..900)
        .map(|at| format!("while d3 == 1 {{ v{at} = (v{at} + d2) % 9 }}\n"))
        .collect();
    let sums: String = (0..900)
        .map(|at| format!("foe.points += v{at}\n"))
        .collect();
    let desk = duel(&format!("{variables}{loops}{sums}me.points += d2"), 1);
    desk.refuses(
        &["fight.toml", "--engine", "native", "--trials", "10"],
        &["cannot be sampled that way"],
    );
    let sampled = desk.json(&["fight.toml", "--trials", "2500"]);
    assert!((mean(&sampled, "a.points") - 1.5).abs() < 0.06);
}

/// The binder leaves these as loops, since they have more than 8 turns. Their counters decide their branches.
#[test]
fn a_loop_that_is_written_out_keeps_its_odds() {
    for steps in [
        "for n in 1..12 {\nif n % 3 == 0 { skip }\nif d12 <= n { me.points += n }\n}",
        "for n in 1..12 {\nif n > 3 and d6 == 1 { stop }\nlead += 1\n}\nme.points += lead",
        "for n in 1..10 {\nif n % 4 != 1 { skip }\nlead = n\n\
         while lead < 12 and d2 == 1 { lead += n }\nme.points += lead\n}",
        "for n in 1..10 {\nif n < 9 { skip }\nfor m in 1..n {\n\
         if m % 2 == 0 { skip }\nif d10 <= m { lead += 1 }\n}\n}\nfoe.health -= min(lead / 4, foe.health)",
    ] {
        let desk = duel(steps, 2);
        solved_and_sampled(&desk);
        desk.run(&["trace", "fight.toml", "--ir", "optimised"])
            .expect(0);
    }
}

#[test]
fn turns_that_do_nothing_are_dropped() {
    let desk = duel(
        "for n in 1..30 {\nif n != 17 { skip }\nme.points += d6\n}",
        1,
    );
    let loops_in = |code: &str| {
        let listing = desk.run(&["trace", "fight.toml", "--ir", code]).expect(0);
        listing.out.matches("loop to").count()
    };
    assert_eq!(loops_in("optimised"), loops_in("fast") - 1);
    assert_close(mean(&solved_and_sampled(&desk), "a.points"), 3.5);
}
