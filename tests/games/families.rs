//! `dice_battle`, `odds_table` and `minimal`, against published figures and small calculations.

use crate::fight::{Fight, binomial, counted};
use crate::harness::{mean, project};

fn battle(attackers: u8, defenders: u8) -> Fight {
    Fight::new(
        "rules = 'dice_battle'\n[units.attacker]\n[units.defender]\ndice = 2\nwins_ties = true\n",
    )
    .set(format!(
        "units.attacker.armies={attackers} units.defender.armies={defenders}"
    ))
}

#[test]
fn a_dice_battle_has_the_chances_that_osborne_published() {
    // J. A. Osborne, Mathematics Magazine, 2003.
    for (armies, published) in [(3, 0.470), (5, 0.506), (10, 0.568)] {
        let found = mean(&battle(armies, armies).solved(), "attacker.wins");
        assert!(
            (found - published).abs() < 0.0005,
            "{armies} armies: {found}"
        );
    }
}

#[test]
fn the_dice_of_a_battle_are_paired_from_the_highest_down() {
    let kills = |roll: &[i64]| {
        let mut own = roll[..3].to_vec();
        let mut theirs = roll[3..].to_vec();
        own.sort_unstable();
        theirs.sort_unstable();
        i64::from(own[2] > theirs[1]) + i64::from(own[1] > theirs[0])
    };
    battle(9, 9)
        .set("max_rounds=1")
        .spreads("attacker.kills", &counted(&[6; 5], kills));
}

#[test]
fn a_tie_costs_nobody_an_army_if_both_or_neither_win_ties() {
    for ties in [
        "units.attacker.wins_ties=true",
        "units.defender.wins_ties=false",
    ] {
        battle(1, 1)
            .set(ties)
            .has(&[("attacker.wins", 0.5), ("draw", 0.0), ("rounds", 1.2)]);
    }
}

#[test]
fn each_army_rolls_dice_with_its_own_faces() {
    // A d8 beats a d6 in 27 of the 48 ways.
    battle(1, 1)
        .set("units.attacker.faces=8")
        .has(&[("attacker.wins", 27.0 / 48.0)]);
}

fn assault(attack: u8, defense: u8) -> Fight {
    Fight::new("rules = 'odds_table'\nmax_rounds = 1\n[units.a]\n[units.d]\n").set(format!(
        "units.a.strength={attack} units.d.strength={defense}"
    ))
}

/// Only this column has any effect.
fn only_column(fight: &Fight, column: &str) -> Fight {
    fight.set(format!(
        "tables.combat[*,*]=NE tables.combat[*,{column}]=DE"
    ))
}

#[test]
fn the_ratio_of_strengths_rounds_down_to_a_column() {
    for (attack, column) in [
        (1, "1:2"),
        (9, "1:2"),
        (10, "1:1"),
        (14, "1:1"),
        (15, "3:2"),
        (29, "2:1"),
        (99, "4:1"),
    ] {
        only_column(&assault(attack, 10), column).has(&[("a.wins", 1.0)]);
    }
}

#[test]
fn terrain_shifts_the_column_as_far_as_the_edge_of_the_table() {
    only_column(&assault(30, 10), "3:2")
        .set("settings.terrain=town")
        .has(&[("a.wins", 1.0)]);
    only_column(&assault(10, 10), "1:2")
        .set("settings.terrain=fortress")
        .has(&[("a.wins", 1.0)]);
}

#[test]
fn a_d6_picks_the_result_code() {
    // The 2:1 column reads NE, EX, EX, DL, DL, DE.
    assault(8, 4).spreads(
        "d.steps_lost",
        &[(0, 1.0 / 6.0), (1, 4.0 / 6.0), (2, 1.0 / 6.0)],
    );
    // The 1:2 column reads AE, AE, AL, AL, NE, EX.
    assault(2, 4).spreads(
        "a.steps_lost",
        &[(0, 1.0 / 6.0), (1, 3.0 / 6.0), (2, 2.0 / 6.0)],
    );
}

#[test]
fn the_shipped_assault_agrees_with_a_recursion_over_the_steps_that_are_left() {
    const COLUMNS: [(i32, i32); 6] = [(1, 2), (1, 1), (3, 2), (2, 1), (3, 1), (4, 1)];
    fn wins(attack: i32, defense: i32, rounds: u8) -> f64 {
        if attack <= 0 || defense <= 0 || rounds == 0 {
            return f64::from(attack > 0 && defense <= 0);
        }
        let odds = COLUMNS
            .iter()
            .rposition(|(more, less)| attack * less >= defense * more)
            .unwrap_or(0);
        let rows = include_str!("../../rules/odds_table/combat.csv")
            .lines()
            .skip(1);
        let after = |row: &str| match row.split(',').nth(1 + odds.saturating_sub(2)).unwrap() {
            "AE" => (0, defense),
            "AL" => (attack - 1, defense),
            "EX" => (attack - 1, defense - 1),
            "DL" => (attack, defense - 1),
            "DE" => (attack, 0),
            _ => (attack, defense),
        };
        rows.map(after)
            .map(|(attack, defense)| wins(attack, defense, rounds - 1) / 6.0)
            .sum()
    }
    Fight::new(&format!(
        "extends = {:?}",
        project("scenarios/assault.toml")
    ))
    .set("max_rounds=4 settings.terrain=town units.attackers.count=3")
    .has(&[("attackers.wins", wins(6, 2, 4))]);
}

#[test]
fn a_minimal_duel_is_a_race_to_three_hits() {
    // With so many hits still to land, and the first to strike hitting with 1/3 and the second with 2/3.
    fn wins(own: u8, theirs: u8) -> f64 {
        let p = 1.0 / 3.0;
        let q = 2.0 / 3.0;
        if theirs == 0 {
            return 0.0;
        }
        let after_hit = if own == 1 {
            1.0
        } else {
            q * wins(own - 1, theirs - 1) + (1.0 - q) * wins(own - 1, theirs)
        };
        (p * after_hit + (1.0 - p) * q * wins(own, theirs - 1)) / (1.0 - (1.0 - p) * (1.0 - q))
    }
    let duel = Fight::new("rules = 'minimal'\nunits.a.armour = 'none'\nunits.b.armour = 'heavy'\n");
    duel.has(&[("a.wins", wins(3, 3)), ("b.wins", 1.0 - wins(3, 3))]);
    duel.set("max_rounds=2 units.b.armour=light")
        .spreads("a.hits", &binomial(2, 0.5));
}
