//! `modifier_decks`, against counts of its cards.

use crate::fight::Fight;
use crate::harness::{Desk, mean, project};

const BOUT: &str = "
rules = 'modifier_decks'
max_rounds = 1
units.hero = { hit_points = 500 }
units.ogre = { hit_points = 500 }
";

fn bout() -> Fight {
    Fight::new(BOUT)
}

/// The standard mix with only these cards.
fn only(cards: &[&str]) -> Fight {
    let each = cards
        .iter()
        .map(|card| format!("tables.mixes[{card},standard]+=1"));
    each.fold(bout().set("tables.mixes[*,standard]=0"), |fight, card| {
        fight.set(card)
    })
}

#[test]
fn an_attack_takes_the_card_that_is_drawn() {
    let of_twenty = [
        (0, 1.0),
        (1, 1.0),
        (2, 5.0),
        (3, 6.0),
        (4, 5.0),
        (5, 1.0),
        (6, 1.0),
    ];
    bout().spreads(
        "hero.damage",
        &of_twenty.map(|(damage, cards)| (damage, cards / 20.0)),
    );
}

#[test]
fn a_rolling_card_adds_before_the_next_multiplies() {
    only(&["rolling1", "double"]).spreads("hero.damage", &[(6, 0.5), (8, 0.5)]);
}

#[test]
fn a_miss_has_the_deck_shuffled_as_the_round_ends() {
    // After the zero only the miss is left. After the miss, both are.
    only(&["miss", "zero"])
        .set("max_rounds=2")
        .spreads("hero.misses", &[(1, 0.75), (2, 0.25)]);
}

#[test]
fn those_who_share_a_deck_do_not_draw_the_same_card() {
    let pair = only(&["miss", "zero"]).set("units.ogre.count=2");
    pair.spreads("ogre.misses", &[(0, 0.25), (1, 0.5), (2, 0.25)]);
    pair.set("units.ogre.shares_deck=true")
        .spreads("ogre.misses", &[(1, 1.0)]);
}

#[test]
fn a_blessing_is_used_once() {
    only(&["zero"])
        .set("max_rounds=4 units.hero.modifiers[bless]=1")
        .spreads("hero.damage", &[(15, 1.0)]);
}

#[test]
fn a_curse_goes_into_the_deck_of_the_target() {
    // The ogre acts first if its d100 is the lower, and then the curse is one card of two.
    let cursed = only(&["zero"]).set("units.ogre.curses=true");
    cursed.has(&[("hero.misses", 0.495 / 2.0), ("ogre.misses", 0.0)]);
    cursed
        .set("settings.most_curses=0")
        .has(&[("hero.misses", 0.0)]);
}

/// The means are from 2 million trials of the same game, written with three decks of the fight and a `match` on each card.
#[test]
fn the_guard_room_gives_the_means_of_the_game_spelt_out() {
    const TRIALS: f64 = 200_000.0;
    let report = Desk::new().json(&[&project("scenarios/guard_room.toml"), "--trials", "200k"]);
    for (metric, right, margin) in [
        ("heroes.wins", 0.6289, 0.0007),
        ("rounds", 4.386, 0.002),
        ("heroes.misses", 0.3082, 0.0008),
    ] {
        let error = report["metrics"][metric]["sd"].as_f64().unwrap() / TRIALS.sqrt();
        let found = mean(&report, metric);
        assert!(
            (found - right).abs() < 4.0 * error + margin,
            "{metric} is {found}"
        );
    }
}
