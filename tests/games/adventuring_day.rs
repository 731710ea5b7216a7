//! `adventuring_day`, against counts of the d20's faces and the same game written out without labels or encounters.

use serde_json::Value;

use crate::fight::Fight;
use crate::harness::{Desk, assert_sampled_means, project};

/// The rapier hits armour class 15 on 12 faces for d8+4, and on a 20 for 2d8+4.
const BOUT: &str = "
rules = 'adventuring_day'
max_rounds = 1
units.hero = { kind = 'rogue' }
units.foe = { kind = 'ogre', armour_class = 15, makes = 0 }
";

fn sampled(scenario: &str) -> Value {
    let path = project(&format!("scenarios/{scenario}.toml"));
    Desk::new().json(&[&path, "--sample", "--trials", "300k"])
}

#[test]
fn a_critical_hit_rolls_the_dice_twice() {
    Fight::new(BOUT).has(&[("hero.damage", 0.6 * 8.5 + 0.05 * 13.0)]);
}

/// Half of each total is odd, and loses a half in the rounding.
#[test]
fn resistance_halves_the_damage() {
    let resisted = 0.6 * (8.5 / 2.0 - 0.25) + 0.05 * (13.0 / 2.0 - 0.25);
    let against_a_wight = Fight::new(BOUT).set("units.foe.kind=wight");
    against_a_wight.has(&[("hero.damage", resisted)]);
}

/// These means, and those of the day, are from 2 million trials of the game as it was written out.
#[test]
fn one_fight_has_the_means_of_the_game_written_out() {
    let means = [
        ("party.wins", 0.9511, 0.0003),
        ("rounds", 4.411, 0.002),
        ("party.deaths", 0.0629, 0.0004),
    ];
    assert_sampled_means(&sampled("troll_den"), &means);
}

#[test]
fn the_day_has_the_means_of_the_game_written_out() {
    let means = [
        ("party.wins", 0.7065, 0.0006),
        ("rounds", 8.646, 0.002),
        ("party.deaths", 0.4093, 0.0009),
    ];
    assert_sampled_means(&sampled("long_day"), &means);
}
