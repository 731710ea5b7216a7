//! Units as the rules see them, `max` and `min` over a group, and several sort keys.

use crate::fight::{Fight, assert_says, counted};
use crate::harness::{assert_close, mean};

/// Five figures in three units. `b` is on `a`'s side.
const UNITS: &str = "
[units.a]
side = 'x'
count = 2
skill = 1
speed = 5
[units.b]
side = 'x'
skill = 3
speed = 5
[units.c]
count = 2
skill = 2
speed = 7
";

fn game(declarations: &str, round: &str) -> Fight {
    let rules = format!(
        "stat skill = 0
stat speed = 0
stat health: 0..9 = 1
tally score
out when health == 0
{declarations}
round {{ {round} }}"
    );
    Fight::new(&format!("rules = 'game.rules'\nmax_rounds = 1\n{UNITS}")).file("game.rules", &rules)
}

/// The first figure of `a` goes out, and then `b` scores this value.
fn scoring(value: &str) -> Fight {
    let steps = "let fallen = first(figures); fallen.health = 0
let me = first(it in figures where it.skill == 3)";
    game("", &format!("{steps}\nme.score += {value}"))
}

#[test]
fn the_figures_of_a_unit_can_be_named_with_of_on_or_in() {
    for word in ["of", "on", "in"] {
        let all = format!("count(figures {word} fallen.unit)");
        let standing = format!("sum(1 for it in standing {word} fallen.unit)");
        scoring(&format!("10 * {all} + {standing}")).has(&[("b.score", 21.0)]);
    }
}

#[test]
fn units_are_a_group_and_have_sides() {
    let digits = "1000 * count(units) + 100 * count(units on me.side) \
        + 10 * count(enemies of me.unit) + count(it in units where it.side != me.side)";
    scoring(digits).has(&[("b.score", 3221.0)]);
    scoring("count(it in figures where it.unit == fallen.unit)").has(&[("b.score", 2.0)]);
}

#[test]
fn a_unit_stands_while_any_of_its_figures_does() {
    let round = "for it in figures where it.skill > 1 { it.health = 0 }
first(figures).health = 0
for squad in units where squad is standing { reward(squad) }";
    let reward = "rule reward(squad: unit) { first(figures of squad).score += 1 }";
    game(reward, round).has(&[("a.score", 1.0), ("b.score", 0.0), ("c.score", 0.0)]);
}

#[test]
fn a_unit_is_picked_at_random_whatever_its_size() {
    let round = "aim = random(units) else nobody; first(figures of aim).score += 1";
    game("fight aim: unit = nobody", round).has(&[("a.score", 1.0 / 3.0), ("b.score", 1.0 / 3.0)]);
}

#[test]
fn a_unit_is_found_in_a_large_army() {
    let round = "for me in standing { me.score += count(standing of me.unit) }";
    game("", round)
        .set("units.a.count=70 units.c.count=60")
        .has(&[("a.score", 4900.0), ("b.score", 1.0), ("c.score", 3600.0)]);
}

#[test]
fn a_trace_names_a_unit() {
    let told =
        game("", "let squad = first(figures).unit; say \"{squad} moves\"").command("trace", &[]);
    assert_says(&told.expect(0).out, &["squad is a\n", "a moves"]);
}

#[test]
fn a_unit_that_is_used_as_something_else_is_answered_with_our_spelling() {
    for (value, fix) in [
        ("count(it in me.unit)", "`standing of me.unit`"),
        ("count(me.unit)", "`count(standing of me.unit)`"),
        ("size(me.unit)", "`figures of ...`"),
        ("count(it in me.unit.figures)", "`figures of me.unit`"),
        ("me.unit.count", "`count(figures of me.unit)`"),
        ("me.unit.skill", "`first(figures of me.unit).skill`"),
        ("count(figures of me)", "`.side` or `.unit`"),
    ] {
        scoring(value).is_refused(&["game.rules:9:", fix]);
    }
}

#[test]
fn a_name_of_the_rules_own_wins_over_unit_and_units() {
    let own = "choice units = foot, horse\nstat unit = 4\nrule worth(x: units) { if x == horse { 10 } else { 1 } }";
    let round = "let me = first(figures)
me.score += me.unit + sum(worth(it) for it in units) + worth(first(units))";
    game(own, round).has(&[("a.score", 16.0)]);
}

#[test]
fn max_and_min_go_over_any_group() {
    for (value, right) in [
        ("max(it.skill for it in standing)", 3.0),
        ("min(it.speed - it.skill for it in enemies of me)", 5.0),
        (
            "highest(-it.skill for it in figures where it.skill > 1)",
            -2.0,
        ),
        ("min(count(standing of it) for it in units on me.side)", 1.0),
        ("max(n * (n - 9) for n in 1..3)", -8.0),
        (
            "max(it.skill for it in standing where it.skill > 3) else -7",
            -7.0,
        ),
        ("min(n for n in 1..0) else 4", 4.0),
    ] {
        scoring(value).has(&[("b.score", right)]);
    }
}

#[test]
fn the_value_of_a_max_is_rolled_once_for_each_member() {
    let right = counted(&[4, 4], |dice| dice[0].max(dice[1]) - 7);
    scoring("max(d4 - it.speed for it in enemies of me)").spreads("b.score", &right);
}

#[test]
fn the_max_of_labels_is_the_latest() {
    let sizes =
        "choice Size = small, large\nstat bulk: Size = if speed > 5 { large } else { small }";
    let round =
        "for me in standing where me.bulk == max(it.bulk for it in standing) { me.score += 1 }";
    game(sizes, round).has(&[("x.score", 0.0), ("c.score", 2.0)]);
}

#[test]
fn the_max_of_nobody_is_a_mistake_with_a_fix() {
    scoring("max(it.skill for it in standing where it.skill > 3)").is_refused(&[
        "game.rules:9:",
        "no member",
        "else 0",
    ]);
    scoring("max(enemies of me)").is_refused(&["max(foe.health for foe in enemies of me)"]);
    scoring("max(it for it in standing)").is_refused(&["first(foe in enemies of me by highest"]);
}

/// Each unit scores the sum of its figures' places in the order, counted from 1.
fn places(order: &str) -> Fight {
    game(
        "",
        &format!(
            "let place = 0\nfor it in standing by {order} {{ place += 1; it.score += place }}"
        ),
    )
}

#[test]
fn each_sort_key_settles_the_ties_of_those_before_it() {
    let b_then_a_then_c = [("b.score", 1.0), ("a.score", 5.0), ("c.score", 9.0)];
    for order in [
        "lowest it.speed, highest it.skill",
        "lowest it.speed then highest it.skill",
        "lowest it.speed, then by highest it.skill",
        "lowest it.speed, -it.skill",
        "lowest it.speed * 100000000000000000, highest it.skill * 100000000000000000",
        "highest 0, 0, 0, 0, lowest it.speed * 1000, highest it.skill",
    ] {
        places(order).has(&b_then_a_then_c);
        let pick = format!("first(it in standing by {order}).score += 1");
        game("", &pick).has(&[("b.score", 1.0)]);
    }
}

#[test]
fn a_later_sort_key_may_roll() {
    // `c` is first. `b` is ahead of a figure of `a` only if it rolls 2 against 1.
    places("highest it.speed, d2").has(&[("c.score", 3.0), ("b.score", 4.5)]);
}

#[test]
fn there_is_a_limit_to_sort_keys() {
    let order = format!("highest {}", ["it.speed"; 17].join(", "));
    places(&order).is_refused(&["game.rules:8:", "limit of 16"]);
}

/// No die is rolled, so every engine has to play the very same fight. The walk looks at every figure in every pick.
#[test]
fn a_pick_from_a_large_army_sees_every_change() {
    let declarations = "figure worth = 0
figure fatigue[leg: 1..2] = 0 each round
side panic = 0
fight tide = 1
fight marked: figure = nobody
rule threat(it) { let sum = it.worth; for leg in 1..2 { sum += it.fatigue[leg] }; sum }
setup { for it in figures { tide = (tide * 17 + 5) % 101; it.worth = tide; marked = it } }";
    for pick in [
        "it in enemies of me by lowest it.worth",
        "it in allies of me where it.worth % 3 > 0 by highest it.health, lowest threat(it)",
        "it in figures by lowest (it.worth + it.side.panic) * tide % 13",
        "it in standing by lowest abs(it.worth - me.worth)",
        "it in standing by lowest abs(it.worth - marked.worth)",
        "it in standing by lowest (it.worth + round * 40) % 101",
    ] {
        let round = format!(
            "for me in standing {{
    let foe = first({pick}) else skip
    me.score += foe.worth
    foe.worth = (foe.worth + me.worth) % 101
    me.fatigue[1 + me.worth % 2] += 9
    if foe.worth % 7 == 0 {{ foe.health = 1 - foe.health }}
    if foe.worth % 23 == 0 {{ foe.side.panic += 1 }}
    if foe.worth % 29 == 0 {{ tide += 1 }}
}}"
        );
        let armies =
            game(declarations, &round).set("max_rounds=3 units.a.count=70 units.c.count=80");
        let [walked, solved, compiled] = [
            &["--engine", "walk", "--trials", "2"][..],
            &["--exact"],
            &["--engine", "native", "--trials", "2"],
        ]
        .map(|flags| armies.run(flags).expect(0).json());
        for metric in ["a.score", "b.score", "c.score", "x.out", "c.out"] {
            assert_close(mean(&solved, metric), mean(&walked, metric));
            assert_close(mean(&compiled, metric), mean(&walked, metric));
        }
    }
}
