//! The exact engine's short cuts, and where its reach ends.

use crate::harness::{Desk, assert_close, chance, disagreement, mean, project};

/// `blow` is what `me` does to a random `foe`.
fn skirmish(blow: &str, count: u32, health: u32, max_rounds: u32) -> Desk {
    let rules = format!(
        "stat health: 0..100 = {health}\ntally hits, damage\nout when health == 0\n\
         round {{\nfor me in standing {{\nif me is out {{ skip }}\n\
         let foe = random(enemies of me) else skip\n{blow}\n}}\n}}\n"
    );
    let scenario = format!(
        "rules = 'game.rules'\nmax_rounds = {max_rounds}\n\
         [units.a]\ncount = {count}\n[units.b]\ncount = {count}\n"
    );
    Desk::with(&[("game.rules", &rules), ("fight.toml", &scenario)])
}

const BLOW: &str = "if d6 >= 4 {\nlet lost = min(foe.health, d2)\n\
                    foe.health -= lost\nme.damage += lost\nme.hits += 1\n}";

/// The figure is from the Storm model checker.
#[test]
fn a_fight_of_700_000_states_is_solved() {
    let scenario = project("benches/solving/three_a_side.toml");
    let exact = Desk::new().json(&[&scenario, "--exact"]);
    assert!((mean(&exact, "a.wins") - 0.586022).abs() < 2e-6);
    assert!(exact["cut"].as_f64().unwrap() <= 1e-12);
}

/// Both miss in one round of four.
#[test]
fn the_last_round_has_all_the_fights_that_reach_it() {
    let exact = skirmish(BLOW, 1, 1, 3).json(&["fight.toml", "--exact"]);
    assert_close(chance(&exact, "rounds", 1), 3.0 / 4.0);
    assert_close(chance(&exact, "rounds", 2), 3.0 / 16.0);
    assert_close(chance(&exact, "rounds", 3), 1.0 / 16.0);
    assert_close(mean(&exact, "undecided"), 1.0 / 64.0);
}

/// A fight that ends in its first round makes that roll together with those that end in their third.
#[test]
fn a_roll_after_the_last_round_does_not_lengthen_a_fight() {
    let desk = skirmish(BLOW, 1, 1, 3);
    let finish = "finish { for me in standing { me.hits += d6 } }\n";
    desk.write("game.rules", desk.read("game.rules") + finish);
    let exact = desk.json(&["fight.toml", "--exact"]);
    assert_close(chance(&exact, "rounds", 1), 3.0 / 4.0);
    assert_close(chance(&exact, "rounds", 3), 1.0 / 16.0);
}

/// The state says how much damage was done, and not in how many hits. Two 1s are two hits, and so are a 1 and a 2.
#[test]
fn a_tally_may_or_may_not_follow_from_the_state() {
    let exact = skirmish(BLOW, 1, 2, 2).json(&["fight.toml", "--exact"]);
    // The second blow is struck unless the foe's one blow, or this one's first, is a hit for 2.
    let second_hits = 0.75 * 0.5;
    assert_close(chance(&exact, "a.hits", 2), 0.25 * second_hits);
    let in_one_hit = 0.25 + 0.5 * second_hits / 2.0;
    assert_close(
        chance(&exact, "a.damage", 2),
        in_one_hit + 0.25 * second_hits,
    );
}

/// Which slots a blow depends on differs from one state to the next.
#[test]
fn a_step_serves_only_states_that_agree_on_all_that_it_reads() {
    let blow = format!(
        "if foe.health == 1 and d4 <= me.health {{ me.health = min(me.health + 1, 3) }}\n{BLOW}"
    );
    let desk = skirmish(&blow, 2, 3, 100);
    let exact = desk.json(&["fight.toml", "--exact", "--threads", "1"]);
    let walked = desk.json(&["fight.toml", "--engine", "walk", "--trials", "50k"]);
    assert_eq!(disagreement(&exact, &walked), None);
    let threaded = desk.json(&["fight.toml", "--exact", "--threads", "3"]);
    assert_eq!(exact, threaded);
}

#[test]
fn a_hopeless_fight_is_refused() {
    let desk = skirmish(BLOW, 200, 4, 100);
    desk.refuses(&["fight.toml", "--exact"], &["too large to solve exactly"]);
}
