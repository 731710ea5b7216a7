//! A pool whose dice are not all alike.

use crate::fight::{Fight, counted};

fn scoring(steps: &str) -> Fight {
    let rules = format!(
        "stat edge: dice = d4
stat many = 2
tally score
rule value(me) {{ {steps} }}
round {{ let me = first(figures); me.score += value(me) }}"
    );
    Fight::new("rules = 'game.rules'\nmax_rounds = 1\n[units.a]\n[units.b]\n")
        .file("game.rules", &rules)
}

#[test]
fn unlike_dice_are_sorted_together() {
    let middle = counted(&[4, 6, 6], |dice| {
        let mut sorted = dice.to_vec();
        sorted.sort();
        sorted[1]
    });
    for pool in [
        "pool(d6, d4, d6)",
        "pool({d4, 2d6})",
        "pool(me.edge, die(6), d6)",
        "pool(pool(me.many, d6), me.edge)",
    ] {
        scoring(&format!("let hand = {pool}; hand[2]")).spreads("a.score", &middle);
    }
}

#[test]
fn dice_between_braces_are_a_pool_wherever_one_is_wanted() {
    scoring("count({d4, d8} >= me.many + 2)").has(&[("a.score", 0.25 + 0.625)]);
    scoring("lowest({d2, d4})").has(&[("a.score", 1.375)]);
}

#[test]
fn of_two_arguments_the_first_is_how_many() {
    scoring("size(pool(d4, d8))").has(&[("a.score", 2.5)]);
    scoring("size(pool({d4, d8}))").spreads("a.score", &[(2, 1.0)]);
}

#[test]
fn a_pool_that_cannot_be_read_is_answered_with_our_spelling() {
    scoring("sum(pool(2, d4, d8))").is_refused(&["game.rules:4:", "pool({d4, d8})"]);
    scoring("sum(pool(2d6 + d8))").is_refused(&["game.rules:4:", "pool({d4, d8})"]);
    scoring("let hand = pool(2d6); sum(pool({pool(hand), d4}))").is_refused(&["rolled already"]);
}

#[test]
fn all_the_dice_of_a_pool_count_toward_the_limit() {
    scoring("sum(pool({6000d4, 6000d6}))").is_refused(&["limit of 10,000"]);
    scoring("sum(pool({pool(3000 * me.many, d4), 6000d6}))").is_refused(&["would be 12000"]);
}

#[test]
fn dice_between_braces_may_stand_where_a_block_could() {
    let highest = counted(&[4, 6], |dice| dice[0].max(dice[1]));
    let in_an_arm = "match me.many { 2 => {me.edge, d6}kh1, else => 0 }";
    scoring(in_an_arm).spreads("a.score", &highest);
}
