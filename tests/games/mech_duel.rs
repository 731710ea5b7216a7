//! `mech_duel`, against counts of 2d6 and the same game written out with a stat for each location.

use crate::fight::Fight;
use crate::harness::{Desk, assert_sampled_means, project};

/// Only the heavy cannon is loaded. At range 6 it needs 8, which is 15 rolls in 36.
const ONE_SHOT: &str = "
rules = 'mech_duel'
max_rounds = 1
units.gunner = { mech = 'brawler', ammo = 0, 'ammo[1]' = 1 }
units.dummy = { mech = 'lancer', ammo = 0, armour = 20 }
";
const HIT: f64 = 15.0 / 36.0;

#[test]
fn a_hit_lands_on_the_location_that_is_rolled() {
    Fight::new(ONE_SHOT).has(&[
        ("gunner.damage", 20.0 * HIT),
        ("gunner.damage[head]", 20.0 * HIT / 36.0),
        ("gunner.damage[centre]", 20.0 * HIT * 7.0 / 36.0),
    ]);
}

/// The arm is struck on 5 rolls in 36. It takes its 8 of structure, and the side takes the other 12.
#[test]
fn damage_passes_inward_from_a_limb() {
    Fight::new(ONE_SHOT)
        .set("units.dummy.armour[left_arm]=0")
        .has(&[
            ("gunner.damage[left_arm]", 8.0 * HIT * 5.0 / 36.0),
            ("gunner.damage[left_side]", (20.0 + 12.0) * HIT * 5.0 / 36.0),
        ]);
}

#[test]
fn a_machine_without_its_head_is_out() {
    let bare_headed = Fight::new(ONE_SHOT).set("units.dummy.armour[head]=0");
    bare_headed.has(&[("gunner.wins", HIT / 36.0)]);
}

/// The means are from 2 million trials of the game as it was written without labels.
#[test]
fn the_duel_has_the_means_of_the_game_written_out() {
    let scenario = project("scenarios/brawler_and_lancer.toml");
    let report = Desk::new().json(&[&scenario, "--sample", "--trials", "500k"]);
    let means = [
        ("brawler.wins", 0.7964, 0.0006),
        ("lancer.wins", 0.1968, 0.0006),
        ("rounds", 11.037, 0.009),
        ("brawler.damage", 100.70, 0.05),
    ];
    assert_sampled_means(&report, &means);
}
