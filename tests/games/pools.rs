//! Pools at the sizes that games use, against Icepool's answers and against arithmetic.

use serde_json::{Map, Value};

use crate::fight::{Fight, assert_same, binomial};
use crate::harness::{Desk, assert_close, distribution, mean, project};

/// With no `--exact` among the words, it also has to be cheap to solve.
#[track_caller]
fn solved(words: &[&str]) -> Value {
    let report = Desk::new().json(&[&["odds"], words].concat());
    assert_eq!(report["method"], "exact", "{words:?}");
    report
}

#[test]
fn each_question_is_solved_with_the_answer_that_icepool_gives() {
    let rules = project("tests/cases/pools.rules");
    let answers = std::fs::read_to_string(project("tests/cases/expected/pools.json")).unwrap();
    let answers: Map<String, Value> = serde_json::from_str(&answers).unwrap();
    assert!(answers.len() > 40);
    for (name, answer) in answers {
        let question = format!("{name}()");
        let mut words = vec!["--rules", &rules, &question];
        // The one question that is sampled unless it is asked for exactly.
        if name == "cancelling_by_dice" {
            words.push("--exact");
        }
        let report = solved(&words);
        println!("{name}");
        for figure in ["mean", "sd"] {
            let found = report["metrics"]["value"][figure].as_f64().unwrap();
            assert_close(found, answer[figure].as_f64().unwrap());
        }
    }
}

#[test]
fn the_highest_of_many_dice_is_at_most_a_face_when_all_of_them_are() {
    let at_most = |face: i64| (face as f64 / 100.0).powi(12);
    let right: Vec<_> = (1..=100)
        .map(|face| (face, at_most(face) - at_most(face - 1)))
        .collect();
    let found = distribution(&solved(&["highest(pool(12d100))"]), "value");
    for (face, chance) in found {
        assert_close(chance / right[face as usize - 1].1, 1.0);
    }
}

#[test]
fn a_count_on_a_large_pool_is_binomial() {
    let report = solved(&["let hand = pool(20d20); count(hand >= 11)"]);
    let found = distribution(&report, "value");
    assert_same(&found, &binomial(20, 0.5), "the count");
}

#[test]
fn a_pool_has_the_total_of_its_dice() {
    let found = distribution(&solved(&["sum(pool(100d6))"]), "value");
    let report = solved(&["100d6"]);
    assert_same(&found, &distribution(&report, "value"), "the total");
}

#[test]
fn one_pool_can_give_the_size_of_the_next() {
    let question = "let hits = pool(20d6)
        let wounds = pool(count(hits >= 3) + count(hits == 6), d6)
        count(wounds >= 4) + count(wounds == 6)";
    let right = 20.0 * (5.0 / 6.0) * (4.0 / 6.0);
    assert_close(mean(&solved(&[question]), "value"), right);
}

#[test]
fn a_pool_can_be_rolled_again_for_as_long_as_it_has_tens() {
    let question = "let left = 10
        let hits = 0
        while left > 0 {
            let hand = pool(left, d10)
            hits += count(hand >= 8)
            left = count(hand == 10)
        }
        hits";
    assert_close(mean(&solved(&[question]), "value"), 10.0 * 0.3 / 0.9);
}

#[test]
fn a_mistake_that_only_one_roll_in_very_many_meets_is_reported() {
    let question = "let hand = pool(15d10); 1 / (15 - count(hand == 1))";
    Desk::new().refuses(&["odds", question, "--exact"], &["zero"]);
}

#[test]
fn a_fight_with_large_pools_is_solved() {
    let rules = "stat needs = 8
        stat held: 0..15 = 15
        tally hits, ones
        round {
            for actor in standing {
                let hand = pool(actor.held, d10)
                for face in hand { if face >= actor.needs { actor.hits += 1 } }
                actor.ones += count(hand == 1)
                actor.held -= count(hand == 1)
            }
        }";
    let scenario = "rules = 'game.rules'\nmax_rounds = 2\n[units.a]\n[units.b]\nneeds = 6\n";
    let dice = 15.0 + 15.0 * 0.9;
    Fight::new(scenario).file("game.rules", rules).has(&[
        ("a.hits", dice * 0.3),
        ("b.hits", dice * 0.5),
        ("a.ones", dice * 0.1),
    ]);
}

#[test]
fn the_size_of_a_pool_needs_no_declared_range() {
    let rules = "stat held = 4
        tally hits
        round {
            for actor in standing {
                if d6 == 1 { actor.held += 1 }
                if highest(pool(actor.held, d6)) >= 5 { actor.hits += 1 }
            }
        }";
    let scenario = "rules = 'game.rules'\nmax_rounds = 3\n[units.a]\n[units.b]\n";
    // Each round has a chance of a sixth to add a die, which misses two times in three.
    let all_miss = |round: i32| (2.0_f64 / 3.0).powi(4) * (17.0_f64 / 18.0).powi(round);
    let hits = (1..=3).map(|round| 1.0 - all_miss(round)).sum();
    Fight::new(scenario)
        .file("game.rules", rules)
        .has(&[("a.hits", hits)]);
}

#[test]
fn figures_that_are_sorted_are_no_pool() {
    let scenario = "rules = 'game.rules'\nmax_rounds = 1\n[units.a]\ncount = 6\n[units.b]\ncount = 6\nskill = 3\n";
    let rules = "stat skill = 1
        tally score
        round { for actor in standing by highest actor.skill { actor.score += d2 } }";
    Fight::new(scenario)
        .file("game.rules", rules)
        .has(&[("a.score", 9.0)]);
}
