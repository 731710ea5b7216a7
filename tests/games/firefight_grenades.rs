//! Firefight: throwing a grenade.

use crate::fight::{Fight, counted};

const TRENCH: &str = r#"
rules = "firefight"
max_rounds = 1
units.thrower = { side = "blue", weapon = "none", grenades = 1 }
units.dummy = { side = "red", weapon = "none", health = 100, bunch = 1 }
units.mate = { side = "red", weapon = "none", health = 100, bunch = 1, count = 0 }
"#;

fn trench() -> Fight {
    Fight::new(TRENCH)
}

/// The grenade always misses by 5 ft, and does 3 damage to the exposed and 1 to the covered.
fn near_miss() -> Fight {
    trench().set("tables.grenade[*,*]=21 tables.scatter[*]=5 tables.blast[*,exposed]=3 tables.blast[*,covered]=1")
}

/// Each band of the blast does as much damage as its furthest distance.
fn measured() -> Fight {
    [5, 10, 15, 25, 40, 41]
        .iter()
        .fold(trench(), |fight, feet| {
            fight.set(format!("tables.blast[{feet},*]={feet}"))
        })
}

#[test]
fn the_needed_roll_is_at_the_throwers_handling_and_strength() {
    trench().has(&[("thrower.direct_hits", 0.2), ("thrower.throws", 1.0)]);
    trench()
        .set("units.thrower.handling=expert units.thrower.strength=weak")
        .has(&[("thrower.direct_hits", 0.3)]);
}

#[test]
fn specialty_does_not_apply_to_a_throw() {
    trench()
        .set("units.thrower.weapon=rifle units.thrower.specialty=assault")
        .has(&[("thrower.direct_hits", 0.2)]);
}

#[test]
fn a_direct_hit_kills_outright_and_removes_all_the_health_that_was_left() {
    trench()
        .set("tables.grenade[*,*]=1 units.dummy.state=full_cover")
        .has(&[
            ("thrower.kills", 1.0),
            ("thrower.damage", 100.0),
            ("thrower.overkill", 0.0),
            ("thrower.hits", 0.0),
        ]);
}

#[test]
fn a_miss_scatters_by_how_much_it_missed() {
    // A roll of 13 misses by 6, and lands at 15 ft. The bands at 20 and 30 ft end at 25 and 40.
    let damage = |roll: &[i64]| match 19 - roll[0] {
        ..=0 => 100,
        1..=2 => 5,
        3..=4 => 10,
        5..=6 => 15,
        7..=9 => 25,
        10..=13 => 40,
        _ => 41,
    };
    measured()
        .set("tables.grenade[*,*]=19")
        .spreads("thrower.damage", &counted(&[20], damage));
}

#[test]
fn terrain_is_added_to_a_miss() {
    let fight = measured().set("tables.grenade[*,*]=21 tables.scatter[*]=5 settings.terrain_ft=6");
    fight.has(&[("thrower.damage", 15.0)]);
}

#[test]
fn a_direct_hit_lands_at_zero_feet_whatever_the_terrain() {
    let fight = measured().set("tables.grenade[*,*]=1 settings.terrain_ft=30 units.mate.count=1");
    fight.has(&[("thrower.damage", 100.0 + 5.0)]);
}

#[test]
fn the_blast_reaches_each_bunch_mate_five_feet_further() {
    let fight = measured().set("tables.grenade[*,*]=21 tables.scatter[*]=10 units.mate.count=2");
    fight.has(&[("thrower.damage", 10.0 + 2.0 * 15.0)]);
    fight
        .set("units.mate.bunch=2")
        .has(&[("thrower.damage", 10.0)]);
    fight
        .set("units.mate.bunch=0 units.dummy.bunch=0")
        .has(&[("thrower.damage", 10.0)]);
}

#[test]
fn only_half_and_full_cover_count_as_covered() {
    for (state, damage) in [
        ("standing", 3.0),
        ("running", 3.0),
        ("prone", 3.0),
        ("half_cover", 1.0),
        ("full_cover", 1.0),
    ] {
        near_miss()
            .set(format!("units.dummy.state={state}"))
            .has(&[("thrower.damage", damage)]);
    }
}

#[test]
fn an_alert_figure_takes_cover_on_a_roll_that_the_fuse_sets() {
    let covered = (0.3 + 0.5 + 0.7) / 3.0;
    let alert = near_miss().set("units.dummy.alert=true");
    alert.spreads("thrower.damage", &[(1, covered), (3, 1.0 - covered)]);
    alert
        .set("tables.take_cover[*]=- tables.take_cover[5]=1")
        .spreads("thrower.damage", &[(1, 1.0 / 3.0), (3, 2.0 / 3.0)]);
}

#[test]
fn the_fuse_is_rolled_once_and_each_figure_makes_its_own_roll_for_cover() {
    let both = (0.3 * 0.3 + 0.5 * 0.5 + 0.7 * 0.7) / 3.0;
    near_miss()
        .set("units.mate.count=1 units.dummy.alert=true units.mate.alert=true")
        .spreads(
            "thrower.damage",
            &[(2, both), (4, 1.0 - 2.0 * both), (6, both)],
        );
}

#[test]
fn each_figure_rolls_its_own_blast_damage() {
    let fight = near_miss().set("units.mate.count=1 tables.blast[*,*]=d6");
    fight.spreads(
        "thrower.damage",
        &counted(&[6, 6], |roll| roll[0] + roll[1]),
    );
}

#[test]
fn taking_cover_lasts_for_one_grenade() {
    near_miss()
        .set("units.dummy.alert=true units.thrower.count=2")
        .spreads("thrower.damage", &[(2, 0.25), (4, 0.5), (6, 0.25)]);
}

#[test]
fn a_blast_counts_overkill_and_kills() {
    let fight = near_miss().set("units.dummy.health=2 units.mate.count=1 units.mate.health=1");
    fight.has(&[
        ("thrower.damage", 3.0),
        ("thrower.overkill", 3.0),
        ("thrower.kills", 2.0),
    ]);
}

#[test]
fn a_figure_throws_while_it_has_grenades_and_then_fires() {
    near_miss()
        .set("units.thrower.weapon=rifle units.thrower.grenades=2 max_rounds=3")
        .has(&[("thrower.throws", 2.0), ("thrower.shots", 3.0)]);
}

#[test]
fn a_grenade_is_thrown_up_to_the_maximum_range_and_no_further() {
    let fight = near_miss().set("units.thrower.weapon=rifle");
    fight
        .set("settings.range_ft=100")
        .has(&[("thrower.throws", 1.0), ("thrower.shots", 0.0)]);
    fight
        .set("settings.range_ft=101")
        .has(&[("thrower.throws", 0.0), ("thrower.shots", 3.0)]);
    fight
        .set("settings.max_throw_ft=59")
        .has(&[("thrower.throws", 0.0)]);
}

#[test]
fn a_grenade_cell_is_a_single_number() {
    trench()
        .set("tables.grenade[average,average]=19*13")
        .is_refused(&["19*13"]);
}
