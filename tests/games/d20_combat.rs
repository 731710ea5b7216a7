//! `d20_combat`, against counts of the d20's faces.

use crate::fight::{Fight, binomial, counted};

const BOUT: &str = "
rules = 'd20_combat'
max_rounds = 1
units.hero = { attack_bonus = 5 }
units.ogre = { attacks = 0, hit_points = 500, armour_class = 15 }
";

fn bout() -> Fight {
    Fight::new(BOUT)
}

#[test]
fn a_d20_with_its_bonus_has_to_reach_the_armour_class() {
    bout().has(&[("hero.hits", 0.55), ("hero.criticals", 0.05)]);
}

#[test]
fn a_natural_one_misses_and_a_natural_twenty_hits() {
    bout()
        .set("units.ogre.armour_class=0")
        .has(&[("hero.hits", 0.95)]);
    bout()
        .set("units.ogre.armour_class=99")
        .has(&[("hero.hits", 0.05)]);
}

#[test]
fn advantage_keeps_the_higher_of_two_and_disadvantage_the_lower() {
    let edge = |edge: &str| bout().set(format!("units.hero.edge={edge}"));
    edge("advantage").has(&[
        ("hero.hits", 1.0 - 0.45 * 0.45),
        ("hero.criticals", 1.0 - 0.95 * 0.95),
    ]);
    edge("disadvantage").has(&[("hero.hits", 0.55 * 0.55), ("hero.criticals", 0.05 * 0.05)]);
}

#[test]
fn a_natural_twenty_doubles_the_damage_dice_and_not_the_bonus() {
    let damage = |roll: &[i64]| match roll[0] {
        20 => roll[1] + roll[2] + 3,
        10.. => roll[1] + 3,
        _ => 0,
    };
    bout()
        .set("units.hero.damage_bonus=3")
        .spreads("hero.damage", &counted(&[20, 8, 8], damage));
}

#[test]
fn a_turn_has_several_attacks_and_moves_on_from_a_fallen_target() {
    let flurry = bout().set("units.hero.attacks=3");
    flurry.spreads("hero.hits", &binomial(3, 0.55));
    flurry
        .set("units.ogre.count=3 units.ogre.hit_points=1")
        .spreads("hero.kills", &binomial(3, 0.55));
}

#[test]
fn initiative_is_rolled_once_and_a_tie_goes_by_file_order() {
    // With a bonus of 3 the ogre leads unless the hero's d20 is 3 or more above its own: 153 of 400 ways.
    let leads = 153.0 / 400.0;
    // Each hits half the time and one hit kills, so whoever leads wins two times in three.
    bout()
        .set("max_rounds=100 units.hero.hit_points=1 units.hero.armour_class=14 units.ogre.armour_class=16")
        .set("units.ogre.hit_points=1 units.ogre.attacks=1 units.ogre.initiative_bonus=3")
        .has(&[("hero.wins", leads * 2.0 / 3.0 + (1.0 - leads) / 3.0)]);
}

#[test]
fn a_party_gangs_up_on_a_monster() {
    bout()
        .set("units.hero.count=3 units.ogre.hit_points=1")
        .has(&[("hero.wins", 1.0 - 0.45f64.powi(3))]);
}
