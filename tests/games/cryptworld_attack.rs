//! Cryptworld: the six steps of an attack.

use crate::fight::{Fight, counted};

/// Nobody moves, only the hero strikes, and every strike number is sure to hit.
const CRYPT: &str = r#"
rules = "cryptworld"
max_rounds = 1
settings.initiative = "first_side"
units.hero = { side = "blue", melee = 100, stamina = 100, move_ft = 0 }
units.friend = { side = "blue", melee = 100, stamina = 100, move_ft = 0, count = 0 }
units.foe = { side = "red", melee = 100, stamina = 100, move_ft = 0, melee_rate = 0 }
units.other = { side = "red", melee = 100, stamina = 100, move_ft = 0, count = 0 }
"#;

pub const SHOOTS: &str = "units.hero.tactic=shoot units.hero.missile=100 units.foe.position_ft=100";

/// Every hit has this result, and costs 10 STA.
pub fn always(code: &str) -> Fight {
    Fight::new(CRYPT).set(format!(
        "tables.action[*,*]={code} tables.results[*,stamina]=10"
    ))
}

/// A hit marks 5 boxes in this column, and 1 in the others.
fn marked_column(column: u8) -> Fight {
    always("S").set(format!("tables.action[*,{column}]=C"))
}

fn called(shot: &str) -> Fight {
    always("C").set(format!(
        "units.hero.weapon=none units.hero.called_shot={shot}"
    ))
}

fn lucky() -> Fight {
    marked_column(10)
        .set(SHOOTS)
        .set("units.foe.pc=true units.foe.luck=3 units.foe.luck_use=2")
}

#[test]
fn the_strike_number_is_the_score_plus_the_modifier() {
    let fight = always("M").set("units.hero.modifier=-15");
    fight
        .set("units.hero.melee=60")
        .has(&[("hero.attacks", 1.0), ("hero.hits", 0.45)]);
    fight
        .set(SHOOTS)
        .set("units.hero.missile=80")
        .has(&[("hero.attacks", 1.0), ("hero.hits", 0.65)]);
    fight
        .set("units.hero.melee=10")
        .has(&[("hero.attacks", 1.0), ("hero.hits", 0.0)]);
}

#[test]
fn the_row_is_the_margin_of_the_check() {
    // In column 4, margins 0 to 9 are L, 10 to 49 M, and 50 to 59 H.
    Fight::new(CRYPT)
        .set("units.hero.melee=60 units.foe.defense=50")
        .spreads("hero.wounds", &[(0, 0.4), (2, 0.1), (3, 0.4), (4, 0.1)]);
}

#[test]
fn the_column_in_melee_comes_from_the_defense_which_is_the_melee_score_by_default() {
    marked_column(7).has(&[("hero.wounds", 5.0)]);
    marked_column(7)
        .set("units.foe.defense=90")
        .has(&[("hero.wounds", 1.0)]);
    marked_column(6)
        .set("units.foe.defense=90")
        .has(&[("hero.wounds", 5.0)]);
}

#[test]
fn a_defense_below_one_reads_column_one() {
    marked_column(1)
        .set("units.foe.defense=-20")
        .has(&[("hero.wounds", 5.0)]);
}

#[test]
fn the_column_against_a_missile_is_a_d10() {
    for column in [1, 7, 10] {
        marked_column(column)
            .set(SHOOTS)
            .spreads("hero.wounds", &[(1, 0.9), (5, 0.1)]);
    }
}

#[test]
fn each_code_has_its_stamina_loss_and_its_armed_and_unarmed_boxes() {
    for (code, stamina, armed, unarmed) in [
        ("S", 1.5, 1.0, 0.0),
        ("L", 11.0, 2.0, 0.0),
        ("M", 22.0, 3.0, 0.0),
        ("H", 33.0, 4.0, 1.0),
        ("C", 33.0, 5.0, 2.0),
    ] {
        let fight = Fight::new(CRYPT).set(format!("tables.action[*,*]={code}"));
        fight.has(&[("hero.damage", stamina), ("hero.wounds", armed)]);
        fight
            .set("units.hero.weapon=none")
            .has(&[("hero.damage", stamina), ("hero.wounds", unarmed)]);
    }
}

#[test]
fn natural_weapons_and_missiles_use_the_armed_results() {
    always("H")
        .set("units.hero.weapon=natural")
        .has(&[("hero.wounds", 4.0)]);
    always("H")
        .set(SHOOTS)
        .set("units.hero.weapon=none")
        .has(&[("hero.wounds", 4.0)]);
}

#[test]
fn a_figure_with_no_stamina_is_out_but_not_dead() {
    let fight = Fight::new(CRYPT).set("tables.action[*,*]=L units.foe.stamina=7");
    fight.spreads("hero.damage", &counted(&[10], |roll| (2 * roll[0]).min(7)));
    fight.has(&[("hero.kills", 0.7), ("foe.out", 0.7), ("foe.dead", 0.0)]);
}

#[test]
fn a_figure_dies_when_the_last_of_its_thirteen_boxes_is_marked() {
    always("C").set("units.hero.melee_rate=9").has(&[
        ("hero.attacks", 3.0),
        ("hero.wounds", 13.0),
        ("hero.damage", 30.0),
        ("hero.kills", 1.0),
        ("foe.dead", 1.0),
    ]);
}

#[test]
fn a_blow_that_takes_the_last_stamina_and_the_last_box_is_one_kill() {
    always("C")
        .set("units.foe.stamina=10 units.foe.wound_boxes=5")
        .has(&[("hero.kills", 1.0), ("foe.dead", 1.0)]);
}

#[test]
fn a_creature_with_no_boxes_takes_no_wounds() {
    always("C").set("units.foe.wound_boxes=0").has(&[
        ("hero.wounds", 0.0),
        ("hero.damage", 10.0),
        ("foe.out", 0.0),
    ]);
}

#[test]
fn each_point_of_luck_moves_the_column_up_to_ten_at_most() {
    lucky().spreads("hero.wounds", &[(1, 0.7), (5, 0.3)]);
    lucky()
        .set("units.foe.luck_use=1")
        .spreads("hero.wounds", &[(1, 0.8), (5, 0.2)]);
}

#[test]
fn a_defender_spends_what_luck_it_has_left() {
    // It spends 2, 1 and 0 points, so column 10 comes up with 0.3, 0.2 and 0.1.
    let fight = lucky().set("units.hero.missile_rate=3 units.foe.wound_boxes=99");
    fight.has(&[("foe.luck_spent", 3.0), ("hero.wounds", 3.0 + 4.0 * 0.6)]);
}

#[test]
fn luck_is_gone_even_if_the_missile_misses() {
    lucky()
        .set("units.hero.modifier=-100")
        .has(&[("hero.hits", 0.0), ("foe.luck_spent", 2.0)]);
}

#[test]
fn only_a_player_character_uses_luck_and_only_against_missiles() {
    lucky()
        .set("units.foe.pc=false")
        .has(&[("foe.luck_spent", 0.0), ("hero.wounds", 1.4)]);
    lucky()
        .set("units.foe.position_ft=0")
        .has(&[("foe.luck_spent", 0.0), ("hero.hits", 1.0)]);
}

#[test]
fn no_more_than_two_points_of_luck_go_on_one_missile() {
    lucky()
        .set("units.foe.luck_use=3")
        .is_refused(&["luck_use", "2"]);
}

#[test]
fn a_called_disarm_marks_no_boxes_and_empties_the_hands() {
    called("disarm").has(&[
        ("hero.called_shots", 1.0),
        ("hero.wounds", 0.0),
        ("hero.damage", 10.0),
        ("foe.drops", 1.0),
    ]);
}

#[test]
fn a_called_knockout_takes_all_the_stamina_that_is_left() {
    called("knockout").has(&[
        ("hero.damage", 100.0),
        ("hero.wounds", 0.0),
        ("hero.kills", 1.0),
        ("foe.dead", 0.0),
    ]);
}

#[test]
fn a_called_shot_needs_an_unarmed_c() {
    called("knockout")
        .set("tables.action[*,*]=H")
        .has(&[("hero.called_shots", 0.0), ("hero.wounds", 1.0)]);
    called("knockout")
        .set("units.hero.weapon=held")
        .has(&[("hero.called_shots", 0.0), ("hero.wounds", 5.0)]);
    called("knockout")
        .set("tables.action[*,*]=CK")
        .has(&[("hero.called_shots", 1.0), ("hero.knockdowns", 0.0)]);
}

#[test]
fn a_figure_holds_something_if_its_weapon_is_held_or_it_has_a_missile_score() {
    let natural = called("disarm").set("units.foe.weapon=natural");
    natural.has(&[("hero.called_shots", 1.0), ("foe.drops", 0.0)]);
    natural
        .set("units.foe.missile=1")
        .has(&[("foe.drops", 1.0)]);
}

#[test]
fn empty_hands_cannot_drop_anything() {
    called("disarm")
        .set("units.hero.melee_rate=2")
        .has(&[("hero.called_shots", 2.0), ("foe.drops", 1.0)]);
}

#[test]
fn a_knockdown_cancels_the_rest_of_the_defenders_round() {
    always("M")
        .set("units.foe.melee_rate=1")
        .has(&[("hero.knockdowns", 0.0), ("foe.attacks", 1.0)]);
    always("MK")
        .set("units.foe.melee_rate=1")
        .has(&[("hero.knockdowns", 1.0), ("foe.attacks", 0.0)]);
}

#[test]
fn a_defender_who_is_out_is_not_knocked_down() {
    always("MK").set("units.foe.stamina=10").has(&[
        ("hero.knockdowns", 0.0),
        ("foe.drops", 0.0),
        ("foe.out", 1.0),
    ]);
}

#[test]
fn a_figure_that_was_knocked_down_is_on_its_feet_next_round() {
    always("MK")
        .set("max_rounds=2 units.hero.melee_rate=0 units.hero.tactic=shoot units.hero.missile=100 units.hero.ammo=1")
        .set("units.foe.position_ft=20 units.foe.move_ft=30 units.foe.melee_rate=1 units.foe.dexterity=100")
        .has(&[("hero.knockdowns", 1.0), ("foe.attacks", 1.0)]);
}

#[test]
fn a_knockdown_moves_the_defender_five_feet_back() {
    always("SK")
        .set("units.hero.melee_rate=9")
        .has(&[("hero.attacks", 2.0)]);
    always("SK")
        .set("units.hero.melee_rate=9 settings.reach_ft=4")
        .has(&[("hero.attacks", 1.0)]);
}

#[test]
fn back_is_away_from_the_attacker() {
    for (hero, friend, attacks) in [(1, -10, 1.0), (1, 10, 0.0), (-1, 10, 1.0), (-1, -10, 0.0)] {
        always("SK")
            .set(format!("units.hero.position_ft={hero} units.friend.count=1 units.friend.position_ft={friend}"))
            .has(&[("friend.attacks", attacks)]);
    }
}

#[test]
fn from_the_same_spot_the_first_side_falls_lower_and_the_second_higher() {
    always("SK")
        .set("units.friend.count=1 units.friend.position_ft=10")
        .has(&[("friend.attacks", 1.0)]);
    always("SK")
        .set("units.hero.melee_rate=0 units.foe.melee_rate=1 units.other.count=1 units.other.position_ft=-10")
        .has(&[("other.attacks", 1.0)]);
}

#[test]
fn an_armed_knockdown_makes_the_defender_drop_on_a_roll_above_its_dexterity() {
    let fight = always("MK").set("units.foe.dexterity=70");
    fight.has(&[("foe.drops", 0.3)]);
    fight
        .set("units.hero.weapon=none")
        .has(&[("hero.knockdowns", 1.0), ("foe.drops", 0.0)]);
    fight
        .set("units.foe.weapon=natural")
        .has(&[("hero.knockdowns", 1.0), ("foe.drops", 0.0)]);
}
