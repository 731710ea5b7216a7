//! Squads with keyword weapons, against the product of their chances.

use crate::fight::Fight;
use crate::harness::{Desk, mean, project};

/// One weapon at an unarmed model with a toughness of 4 and no save, who outlasts the round.
fn volley(weapon: &str) -> Fight {
    let units = format!("units.firer.weapons = '{weapon}'\nunits.mark.W = 99\n");
    Fight::new(&format!("rules = 'warbands'\nmax_rounds = 1\n{units}"))
}

#[test]
fn an_attack_has_to_hit_and_wound_and_get_past_the_better_save() {
    // Two attacks hit on 3 and wound on 4. The save of 3 needs a 4.
    let fight = volley("battle_rifle").set("units.mark.Sv=3");
    fight.has(&[("firer.attacks", 2.0), ("firer.damage", 1.0 / 3.0)]);
    let warded = fight.set("units.mark.Inv=3");
    warded.has(&[("firer.damage", 2.0 / 9.0)]);
    let numb = fight.set("units.mark.FNP=5");
    numb.has(&[("firer.damage", 2.0 / 9.0)]);
}

#[test]
fn each_ability_does_what_the_manual_says() {
    let close = "settings.closes_in=1";
    let tank = "units.mark.T=10 units.mark.Sv=2 units.mark.keywords=vehicle";
    let cases = [
        // Attacks, times hits for each, times wounds for each, times damage.
        ("flamer", "", 3.5 * 0.5),
        ("pulse", "", 0.5 * 2.0 / 3.0),
        ("pulse", close, 2.0 * 0.5 * 2.0 / 3.0),
        ("fusion", close, 2.0 / 3.0 * 5.0 / 6.0 * 5.5),
        ("arc_gun", "", 2.0 * (4.0 + 2.0) / 6.0 * 2.0 / 3.0),
        ("blight_rifle", "", 2.0 * (1.0 / 6.0 + 0.5 * 0.5)),
        ("talons", close, 6.0 * 2.0 / 3.0 * 8.0 / 9.0),
        ("talons", "", 0.0),
        ("jammer", tank, 2.0 * 2.0 / 3.0 * 0.5 * 3.0),
    ];
    for (weapon, changes, damage) in cases {
        volley(weapon).set(changes).has(&[("firer.damage", damage)]);
    }
    volley("plasma").has(&[("firer.out", 1.0 / 6.0)]);
    let crowd = volley("acid_cannon").set("units.mark.count=5");
    crowd.has(&[("firer.attacks", 3.0)]);
}

#[test]
fn a_squads_weapons_are_dealt_round_its_models() {
    // The table has the rifle first, so it goes to the first model of each squad. It has two attacks.
    let squad = volley("2x pistol, 1x battle_rifle").set("units.firer.squad_size=3");
    for (models, attacks) in [(2, 3.0), (3, 4.0), (7, 10.0)] {
        let fight = squad.set(format!("units.firer.count={models}"));
        fight.has(&[("firer.attacks", attacks)]);
    }
}

/// The means are from two million trials of the same game, written apart with a table for every list.
#[test]
fn heavies_fare_against_brutes_as_they_do_in_rules_that_were_written_apart() {
    let scenario = project("scenarios/heavies_and_brutes.toml");
    let report = Desk::new().json(&[&scenario, "--trials", "100k"]);
    for (metric, right, within) in [
        ("heavies.wins", 0.9113, 0.004),
        ("brutes.wins", 0.0696, 0.004),
        ("rounds", 3.387, 0.01),
        ("heavies.kills", 19.480, 0.03),
    ] {
        let found = mean(&report, metric);
        assert!((found - right).abs() < within, "{metric} is {found}");
    }
}

#[test]
fn a_new_folder_reads_its_own_roster_and_meets_its_expectations() {
    let desk = Desk::new();
    desk.run(&["new", "mine", "--from", "warbands"]).expect(0);
    assert_eq!(
        desk.run(&["check", "mine", "--trials", "5k"]).expect(0).err,
        ""
    );
    desk.edit("mine/roster.csv", "militia,60,10", "militia,60,7");
    let report = desk.json(&["mine/two_armies.toml", "--trials", "10"]);
    assert_eq!(report["scenario"]["units"]["militia"]["count"], 7);
}
