//! Firefight: needed rolls, specialty, damage, repeated fire and stray shots.

use crate::fight::{Fight, binomial};

const RANGE: &str = r#"
rules = "firefight"
max_rounds = 1
units.gunner = { side = "blue" }
units.dummy = { side = "red", weapon = "none", health = 100 }
units.second = { side = "red", weapon = "none", health = 100, count = 0 }
units.third = { side = "red", weapon = "none", health = 100, count = 0 }
"#;

const SPECIALIST: &str = "units.gunner.specialty=assault";

fn one_shot() -> Fight {
    Fight::new(RANGE).set("units.gunner.rate_of_fire=1")
}

fn needing(cell: &str) -> Fight {
    one_shot().set(format!("tables.regular_hit[*,*,*]={cell}"))
}

/// One shot at the first of three bunched figures, that hits half the time and does 1 damage.
fn bunched() -> Fight {
    needing("11").set(
        "tables.damage[*,*]=1 units.second.count=1 units.third.count=1
         units.dummy.bunch=1 units.second.bunch=1 units.third.bunch=1",
    )
}

#[test]
fn a_needed_roll_is_met_by_a_d20_equal_to_it_or_higher() {
    needing("11").has(&[("gunner.hits", 0.5), ("gunner.shots", 1.0)]);
    needing("20").has(&[("gunner.hits", 0.05)]);
}

#[test]
fn no_face_hits_or_misses_by_itself() {
    needing("1").has(&[("gunner.hits", 1.0)]);
    needing("21").has(&[("gunner.hits", 0.0)]);
}

#[test]
fn a_two_roll_cell_needs_both_rolls() {
    needing("19*13").has(&[("gunner.hits", 0.1 * 0.4)]);
}

#[test]
fn a_dash_cannot_be_met_with_any_bonus() {
    needing("-")
        .set(SPECIALIST)
        .set("settings.specialty_bonus=1000")
        .has(&[("gunner.hits", 0.0)]);
}

#[test]
fn the_cell_is_at_the_targets_state_and_the_shooters_handling_and_movement() {
    needing("-")
        .set("tables.regular_hit[prone,good,walking]=15")
        .set("units.gunner.state=running units.gunner.handling=good units.gunner.movement=walking")
        .set("units.dummy.state=prone units.dummy.handling=poor units.dummy.movement=running")
        .has(&[("gunner.hits", 0.3)]);
}

#[test]
fn each_weapon_reads_its_own_chart() {
    // An average shooter who is still needs 11, 8 and 10 against a standing target.
    for (weapon, chance) in [("rifle", 0.5), ("shotgun", 0.65), ("sniper_rifle", 0.55)] {
        one_shot()
            .set(format!("units.gunner.weapon={weapon}"))
            .has(&[("gunner.hits", chance)]);
    }
}

#[test]
fn specialty_takes_its_bonus_off_the_needed_roll() {
    needing("11").set(SPECIALIST).has(&[("gunner.hits", 0.6)]);
    needing("21")
        .set(SPECIALIST)
        .set("settings.specialty_bonus=5")
        .has(&[("gunner.hits", 0.25)]);
}

#[test]
fn specialty_needs_the_shooter_the_weapon_and_the_engagement_to_agree() {
    let all = needing("11")
        .set("units.gunner.specialty=cqb units.gunner.weapon=smg settings.engagement=cqb");
    all.has(&[("gunner.hits", 0.6)]);
    for odd_one in [
        "units.gunner.specialty=support",
        "units.gunner.weapon=rifle",
        "settings.engagement=sniper",
    ] {
        all.set(odd_one).has(&[("gunner.hits", 0.5)]);
    }
}

#[test]
fn no_specialty_with_no_weapon_is_not_a_specialty() {
    needing("11")
        .set("units.gunner.weapon=none")
        .has(&[("gunner.hits", 0.5)]);
}

#[test]
fn specialty_lowers_only_the_first_of_two_rolls() {
    needing("19*13")
        .set(SPECIALIST)
        .has(&[("gunner.hits", 0.2 * 0.4)]);
}

#[test]
fn damage_is_a_d20_for_the_row_and_then_the_cell_in_the_charts_column() {
    let rows = [0.2, 0.3, 0.25, 0.2, 0.05];
    let sure = needing("1").set("tables.shotgun_hit[*,*,*]=1 tables.sniper_hit[*,*,*]=1");
    for (weapon, cells) in [
        ("rifle", [1.0, 2.5, 4.5, 6.5, 10.0]),
        ("shotgun", [2.5, 3.5, 6.0, 9.0, 12.0]),
        ("sniper_rifle", [2.0, 4.5, 7.5, 11.0, 15.0]),
    ] {
        let mean = rows.iter().zip(cells).map(|(row, cell)| row * cell).sum();
        sure.set(format!("units.gunner.weapon={weapon}"))
            .has(&[("gunner.damage", mean)]);
    }
}

#[test]
fn no_damage_is_below_zero() {
    let weak = needing("1").set("tables.damage[*,*]=d4-3");
    weak.spreads("gunner.damage", &[(0, 0.75), (1, 0.25)]);
    weak.has(&[("gunner.overkill", 0.0), ("gunner.hits", 1.0)]);
}

#[test]
fn a_figure_is_out_at_no_health_and_has_ten_by_default() {
    let fight = Fight::new(
        "rules = 'firefight'\nmax_rounds = 1\n[units.a]\nrate_of_fire = 1\n[units.b]\nweapon = 'none'",
    );
    let sure = fight.set("tables.regular_hit[*,*,*]=1");
    sure.set("tables.damage[*,*]=9")
        .has(&[("b.out", 0.0), ("undecided", 1.0)]);
    sure.set("tables.damage[*,*]=10")
        .has(&[("b.out", 1.0), ("a.kills", 1.0), ("a.wins", 1.0)]);
}

#[test]
fn the_rate_of_fire_is_the_weapons_unless_it_is_given() {
    let fight = Fight::new(RANGE).set("tables.damage[*,*]=1");
    fight.spreads("gunner.hits", &binomial(3, 0.5));
    fight
        .set("units.gunner.weapon=machine_gun")
        .has(&[("gunner.shots", 6.0), ("dummy.shots", 0.0)]);
    fight
        .set("units.gunner.weapon=machine_gun units.gunner.rate_of_fire=2")
        .has(&[("gunner.shots", 2.0)]);
}

#[test]
fn shots_left_over_when_the_target_goes_out_are_not_fired() {
    let fight = Fight::new(RANGE).set("tables.damage[*,*]=100 units.second.count=1");
    fight.spreads("gunner.shots", &[(1, 0.5), (2, 0.25), (3, 0.25)]);
    fight.has(&[("second.out", 0.0), ("dummy.out", 0.875)]);
}

#[test]
fn a_miss_passes_the_bunch_mates_in_file_order_and_stops_at_the_first_it_hits() {
    bunched().set("tables.damage[*,*]=100").has(&[
        ("dummy.out", 0.5),
        ("second.out", 0.25),
        ("third.out", 0.125),
        ("gunner.hits", 0.5),
        ("gunner.strays", 0.375),
        ("gunner.kills", 0.875),
        ("gunner.shots", 1.0),
    ]);
}

#[test]
fn a_stray_is_rolled_at_the_bunch_mates_own_state_and_with_specialty() {
    let fight = bunched()
        .set("units.third.count=0 units.second.state=prone tables.regular_hit[prone,*,*]=17");
    fight.has(&[("gunner.strays", 0.5 * 0.2)]);
    fight.set(SPECIALIST).has(&[("gunner.strays", 0.4 * 0.3)]);
}

#[test]
fn a_bunch_is_one_number_above_zero_on_one_side() {
    let pair = bunched().set("units.third.count=0");
    pair.has(&[("gunner.strays", 0.25)]);
    for apart in [
        "units.second.bunch=2",
        "units.second.bunch=0 units.dummy.bunch=0",
        "units.second.side=green",
    ] {
        pair.set(apart).has(&[("gunner.strays", 0.0)]);
    }
}

#[test]
fn a_stray_passes_a_bunch_mate_who_is_out_and_does_not_end_the_burst() {
    bunched()
        .set("units.gunner.rate_of_fire=3 tables.damage[*,*]=100 tables.regular_hit[*,*,*]=1")
        .set("units.dummy.state=prone tables.regular_hit[prone,*,*]=-")
        .has(&[
            ("gunner.shots", 3.0),
            ("gunner.strays", 2.0),
            ("red.out", 2.0),
            ("gunner.overkill", 0.0),
        ]);
}

#[test]
fn a_weapon_added_to_the_table_can_be_used_without_touching_the_rules() {
    Fight::new(RANGE)
        .file(
            "arms.csv",
            "weapon,chart,specialty,rate_of_fire\nnone,regular,none,0\nrifle,regular,assault,3\nflamer,shotgun,cqb,4\n",
        )
        .set("tables.weapons=arms.csv units.gunner.weapon=flamer tables.damage[*,*]=1")
        .spreads("gunner.hits", &binomial(4, 0.65));
}

#[test]
fn a_state_added_to_the_three_matrices_can_be_used_without_touching_the_rules() {
    let chart = include_str!("../../rules/firefight/regular_hit.csv")
        .trim_end()
        .to_owned();
    one_shot()
        .file(
            "hit.csv",
            &format!("{chart}\nswimming{}\n", ",18".repeat(12)),
        )
        .set("tables.regular_hit=hit.csv tables.shotgun_hit=hit.csv tables.sniper_hit=hit.csv")
        .set("units.dummy.state=swimming")
        .has(&[("gunner.hits", 0.15)]);
}
