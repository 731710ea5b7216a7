//! The miniatures sequence, against the product of its chances.

use crate::fight::{Fight, binomial, counted};

const VOLLEY: &str = "
rules = 'hit_wound_save'
max_rounds = 1
units.firer = { leadership = 99 }
units.mob = { attacks = 0, wounds = 99, leadership = 99 }
";

fn volley() -> Fight {
    Fight::new(VOLLEY)
}

/// Every attack hits and wounds.
fn sure() -> Fight {
    volley().set("units.firer.skill=1 tables.to_wound[*,*]=1")
}

#[test]
fn an_attack_has_to_hit_and_wound_and_get_past_the_save() {
    // It hits on 3, wounds on 3, and the save of 3 needs a 4.
    let fight = volley().set("units.firer.attacks=6 units.firer.skill=3 units.firer.strength=5");
    let fight = fight.set("units.firer.piercing=1 units.mob.save=3");
    fight.has(&[
        ("firer.attacks", 6.0),
        ("firer.hits", 4.0),
        ("firer.wounding_hits", 8.0 / 3.0),
    ]);
    fight.spreads("firer.unsaved", &binomial(6, 2.0 / 3.0 * 2.0 / 3.0 * 0.5));
}

#[test]
fn the_number_of_attacks_is_rolled_once() {
    sure()
        .set("units.firer.attacks=d3+1")
        .spreads("firer.attacks", &counted(&[3], |roll| roll[0] + 1));
}

#[test]
fn ones_or_all_failures_are_rolled_again_once() {
    volley()
        .set("units.firer.reroll=ones")
        .has(&[("firer.hits", 0.5 + 0.5 / 6.0)]);
    volley()
        .set("units.firer.reroll=failures")
        .has(&[("firer.hits", 0.75)]);
}

#[test]
fn the_wound_roll_sets_strength_against_toughness() {
    for (strength, faces) in [(2, 1.0), (3, 2.0), (4, 3.0), (5, 4.0), (8, 5.0), (50, 5.0)] {
        let fight = volley().set(format!(
            "units.firer.skill=1 units.firer.strength={strength}"
        ));
        fight.has(&[("firer.wounding_hits", faces / 6.0)]);
    }
}

#[test]
fn piercing_can_leave_no_save() {
    sure()
        .set("units.mob.save=5 units.firer.piercing=2")
        .has(&[("firer.unsaved", 1.0)]);
}

#[test]
fn damage_is_rolled_for_each_attack_and_its_excess_is_lost() {
    let damage = |roll: &[i64]| {
        if roll[0] >= 3 {
            3 + roll[1].min(3)
        } else {
            (roll[0] + roll[1]).min(3)
        }
    };
    sure()
        .set("units.firer.attacks=2 units.firer.damage=d6 units.mob.count=3 units.mob.wounds=3")
        .spreads("firer.damage", &counted(&[6, 6], damage));
}

#[test]
fn a_side_that_took_losses_rolls_for_morale_and_the_routed_are_not_the_dead() {
    let fight = sure()
        .set("units.firer.attacks=2 units.mob.count=5 units.mob.wounds=1 units.mob.leadership=4");
    fight.spreads(
        "mob.routed",
        &counted(&[6], |roll| (roll[0] + 2 - 4).clamp(0, 3)),
    );
    fight.has(&[
        ("mob.dead", 2.0),
        ("firer.kills", 2.0),
        ("mob.out", 3.5),
        ("firer.wins", 1.0 / 3.0),
    ]);
}

#[test]
fn a_side_with_no_losses_this_round_does_not_roll_for_morale() {
    // One model dies in round 2, and none in rounds 1 and 3.
    sure()
        .set("max_rounds=3 units.mob.count=9 units.mob.wounds=2 units.mob.leadership=6 units.firer.leadership=0")
        .has(&[("mob.dead", 1.0), ("mob.routed", 1.0 / 6.0), ("firer.routed", 0.0)]);
}
