//! Mechanics that the language has to be able to say. Each is a rules file in shapes/.

use crate::fight::{Fight, binomial, counted};
use crate::harness::project;

/// One round between `a` and `b`.
fn shape(name: &str) -> Fight {
    let rules = project(&format!("tests/games/shapes/{name}.rules"));
    Fight::new(&format!(
        "rules = {rules:?}\nmax_rounds = 1\n[units.a]\n[units.b]\n"
    ))
}

#[test]
fn an_open_ended_d100_leads_to_a_critical_table() {
    // Of the first rolls from 96 to 100, a second roll of 4, 3, 2, 1 or none at all keeps the total within 100.
    let past_100 = 0.05 - 10.0 / 1e4;
    // Two open rolls make 192 to 200. A third roll keeps that within 200 in as many ways as it is short.
    let short: i32 = (96..=100)
        .flat_map(|a| (96..=100).map(move |b| 200 - a - b))
        .sum();
    let grave = 0.05 * 0.05 - f64::from(short) / 1e6;
    let light = past_100 - grave;
    let fight = shape("open_ended").set("units.a.swings=1");
    fight.has(&[("a.criticals", past_100)]);
    fight.spreads(
        "a.damage",
        &[
            (0, 0.6),
            (2, 0.4 - past_100),
            (6, light * 0.7),
            (8, light * 0.3),
            (19, grave * 0.7),
            (59, grave * 0.3),
        ],
    );
}

#[test]
fn a_cluster_table_is_followed_by_a_location_for_each_missile() {
    let clusters = [(2, 10.0 / 36.0), (4, 20.0 / 36.0), (6, 6.0 / 36.0)];
    let fight = shape("cluster").set("units.a.rack=6");
    let head: f64 = clusters
        .iter()
        .map(|&(missiles, p)| p * (1.0 - (35.0f64 / 36.0).powi(missiles)))
        .sum();
    fight.has(&[
        ("a.missiles", 136.0 / 36.0),
        ("a.limb_hits", 136.0 / 36.0 * 19.0 / 36.0),
        ("b.out", head),
    ]);
    let torso = |&(missiles, p): &(i32, f64)| {
        binomial(missiles, 16.0 / 36.0)
            .into_iter()
            .map(move |(n, q)| (n, p * q))
    };
    fight.spreads(
        "a.torso_hits",
        &clusters.iter().flat_map(torso).collect::<Vec<_>>(),
    );
}

#[test]
fn doubles_on_two_dice_are_an_event() {
    let fight = shape("doubles").set("units.a.needs=8 max_rounds=2");
    fight.has(&[("a.jams", 11.0 / 36.0)]);
    let hits = |roll: &[i64]| {
        i64::from(roll[0] + roll[1] >= 8) + i64::from(roll[0] != roll[1] && roll[2] + roll[3] >= 8)
    };
    fight.spreads("a.hits", &counted(&[6; 4], hits));
}

#[test]
fn a_pool_counts_successes() {
    let fight = shape("successes").set("units.a.dice=5");
    fight.spreads("a.successes", &binomial(5, 0.3));
    fight.has(&[
        ("a.botches", 0.7f64.powi(5) - 0.6f64.powi(5)),
        ("b.successes", 0.0),
        ("b.botches", 0.0),
    ]);
}

#[test]
fn a_morale_check_takes_a_figure_out_without_killing_it() {
    shape("morale")
        .set("units.a.armed=true max_rounds=9")
        .has(&[
            ("b.out", 1.0),
            ("b.fled", 15.0 / 36.0),
            ("b.dead", 21.0 / 36.0),
            ("rounds", 1.0 + 21.0 / 36.0),
        ]);
}

#[test]
fn cards_are_drawn_without_replacement() {
    // Three cards of ten, among which are three hits: 35, 63, 21 and 1 of the 120 hands.
    let hands = [
        (0, 35.0 / 120.0),
        (1, 63.0 / 120.0),
        (2, 21.0 / 120.0),
        (3, 1.0 / 120.0),
    ];
    shape("deck")
        .set("units.a.draws=3")
        .spreads("a.hits", &hands);
    shape("deck")
        .set("units.a.draws=1 units.b.draws=2 max_rounds=3")
        .spreads("a.hits", &hands);
}

#[test]
fn a_deck_gives_each_card_once_until_it_is_shuffled() {
    shape("deck")
        .set("units.a.draws=10")
        .spreads("a.hits", &[(3, 1.0)]);
    shape("deck")
        .set("units.a.draws=12")
        .spreads("a.jokers", &[(1, 0.8), (2, 0.2)]);
}
