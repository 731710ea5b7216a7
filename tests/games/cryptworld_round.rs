//! Cryptworld: the fourteen steps of a round.

use crate::cryptworld_attack::{SHOOTS, always};
use crate::fight::{Fight, binomial};

const MEDIUM: &str = "units.hero.tactic=talent units.hero.talent=100 units.hero.talent_uses=1";
const WATCHES: &str = "units.foe.tactic=overwatch units.foe.missile=100 units.foe.position_ft=30";

/// The first blow puts either figure out.
fn sudden_death() -> Fight {
    always("S").set("units.hero.stamina=10 units.foe.stamina=10 units.foe.melee_rate=1")
}

#[test]
fn a_fight_has_exactly_two_sides() {
    always("S")
        .set("units.other.count=1 units.other.side=green")
        .is_refused(&["exactly two sides"]);
}

#[test]
fn the_defaults_are_fifty_stamina_and_fifty_melee() {
    Fight::new("rules = 'cryptworld'\nmax_rounds = 1\n[units.a]\n[units.b]\n")
        .set("settings.initiative=first_side tables.results[*,stamina]=99")
        .has(&[("a.wins", 0.5), ("a.damage", 25.0), ("b.wins", 0.25)]);
}

#[test]
fn initiative_is_even_unless_a_side_always_has_it() {
    sudden_death()
        .set("settings.initiative=roll")
        .has(&[("blue.wins", 0.5), ("red.wins", 0.5)]);
    sudden_death().has(&[("blue.wins", 1.0), ("foe.attacks", 0.0)]);
    sudden_death()
        .set("settings.initiative=second_side")
        .has(&[("red.wins", 1.0), ("hero.attacks", 0.0)]);
}

#[test]
fn initiative_is_rolled_each_round() {
    // Whoever leads knocks the other down, and makes the round's only attack.
    always("SK")
        .set("settings.initiative=roll max_rounds=3 settings.reach_ft=100 units.foe.melee_rate=1")
        .set("units.hero.weapon=none units.foe.weapon=none")
        .spreads("hero.attacks", &binomial(3, 0.5));
}

#[test]
fn a_figure_that_dropped_its_weapon_spends_the_next_round_picking_it_up() {
    // The hero's one missile comes in round 1. The foe acts first, and shoots in rounds 1 and 3.
    always("SK")
        .set(SHOOTS)
        .set("max_rounds=3 settings.initiative=second_side units.hero.ammo=1 units.foe.dexterity=0")
        .set("units.foe.tactic=shoot units.foe.missile=1 units.foe.modifier=-1")
        .has(&[("foe.drops", 1.0), ("foe.attacks", 2.0)]);
}

#[test]
fn the_weapon_is_picked_up_at_once_and_can_be_dropped_again_that_round() {
    always("SK")
        .set(SHOOTS)
        .set("max_rounds=3 units.foe.dexterity=0")
        .has(&[("foe.drops", 3.0)]);
}

#[test]
fn a_talent_is_a_check_in_the_skill_column_at_any_distance_with_the_unarmed_result() {
    let fight = always("S")
        .set(MEDIUM)
        .set("tables.action[*,3]=H units.hero.talent=60 units.hero.modifier=30 units.foe.position_ft=5000");
    fight.has(&[
        ("hero.attacks", 1.0),
        ("hero.hits", 0.6),
        ("hero.damage", 6.0),
        ("hero.wounds", 0.6),
    ]);
    fight
        .set("settings.skill_column=4")
        .has(&[("hero.wounds", 0.0)]);
}

#[test]
fn a_talent_makes_no_knockdown_and_no_called_shot() {
    always("CK")
        .set(MEDIUM)
        .set("units.hero.called_shot=knockout")
        .has(&[
            ("hero.knockdowns", 0.0),
            ("hero.called_shots", 0.0),
            ("hero.wounds", 2.0),
        ]);
}

#[test]
fn a_figure_with_no_use_of_its_talent_left_charges() {
    // Two talents mark no box, and then one armed blow marks 3.
    let fight = always("M")
        .set(MEDIUM)
        .set("units.hero.talent_uses=2 max_rounds=3");
    fight.has(&[("hero.attacks", 3.0), ("hero.wounds", 3.0)]);
}

#[test]
fn a_shooter_fires_at_its_rate_while_its_ammo_lasts() {
    let fight = always("S")
        .set(SHOOTS)
        .set("units.hero.missile_rate=2 max_rounds=3");
    fight.has(&[("hero.attacks", 6.0)]);
    fight.set("units.hero.ammo=3").has(&[("hero.attacks", 3.0)]);
}

#[test]
fn a_shooter_charges_with_no_score_no_ammo_or_an_enemy_within_reach() {
    let fight = always("S")
        .set(SHOOTS)
        .set("units.hero.melee_rate=4 units.hero.move_ft=100");
    fight
        .set("units.foe.position_ft=6")
        .has(&[("hero.attacks", 1.0)]);
    for cause in [
        "units.hero.missile=0",
        "units.hero.ammo=0",
        "units.foe.position_ft=5",
        "units.other.count=1",
    ] {
        fight
            .set("units.other.melee_rate=0")
            .set(cause)
            .has(&[("hero.attacks", 4.0)]);
    }
}

#[test]
fn a_charge_moves_by_its_move_and_strikes_only_within_reach() {
    let fight = always("S").set("units.hero.move_ft=30 units.hero.melee_rate=2");
    for (position, attacks) in [(35, 2.0), (36, 0.0), (-35, 2.0), (-36, 0.0)] {
        fight
            .set(format!("units.foe.position_ft={position}"))
            .has(&[("hero.attacks", attacks)]);
    }
    fight
        .set("units.foe.position_ft=95 max_rounds=4")
        .has(&[("hero.attacks", 4.0)]);
}

#[test]
fn a_charge_stops_at_its_target() {
    always("S")
        .set("units.hero.move_ft=30 units.foe.position_ft=10 settings.reach_ft=0")
        .has(&[("hero.attacks", 1.0)]);
}

#[test]
fn the_target_is_the_first_the_nearest_or_a_random_enemy() {
    let fight = always("S")
        .set(SHOOTS)
        .set("units.foe.stamina=10 units.other.count=1 units.other.stamina=10");
    let nearer = fight.set("units.other.position_ft=-99");
    nearer.has(&[("foe.out", 1.0)]);
    nearer
        .set("units.hero.target=nearest")
        .has(&[("other.out", 1.0)]);
    nearer
        .set("units.hero.target=random")
        .has(&[("foe.out", 0.5), ("other.out", 0.5)]);
    fight
        .set("units.other.position_ft=-100 units.hero.target=nearest")
        .has(&[("foe.out", 1.0)]);
}

#[test]
fn a_target_is_kept_for_the_round_and_is_not_attacked_once_it_is_out() {
    let fight =
        always("S").set("units.foe.stamina=10 units.other.count=1 units.other.melee_rate=0");
    let crowded = fight.set("units.hero.melee_rate=3 units.friend.count=1");
    crowded.has(&[("hero.attacks", 1.0), ("friend.attacks", 0.0)]);
    crowded
        .set("max_rounds=2")
        .has(&[("hero.attacks", 4.0), ("friend.attacks", 1.0)]);
    fight
        .set(SHOOTS)
        .set("units.other.position_ft=100 units.hero.missile_rate=3")
        .has(&[("hero.attacks", 1.0)]);
}

#[test]
fn nobody_moves_toward_a_target_that_is_out() {
    // Had the friend moved, the watcher would have shot the friend and not the hero.
    always("S")
        .set(SHOOTS)
        .set("units.foe.stamina=10 units.hero.stamina=10 units.friend.count=1 units.friend.move_ft=30")
        .set("units.other.count=1 units.other.tactic=overwatch units.other.missile=100 units.other.position_ft=99")
        .has(&[("foe.out", 1.0), ("hero.out", 1.0)]);
}

#[test]
fn talents_come_before_missiles() {
    always("S")
        .set(SHOOTS)
        .set("units.foe.stamina=10 units.friend.count=1")
        .set("units.friend.tactic=talent units.friend.talent=100 units.friend.talent_uses=1")
        .has(&[("friend.kills", 1.0), ("hero.attacks", 0.0)]);
}

#[test]
fn missiles_come_before_movement() {
    // The missile knocks the foe from 30 ft to 35. Only a move made after that ends on its spot.
    always("SK")
        .set("settings.reach_ft=0 units.hero.move_ft=35 units.foe.position_ft=30")
        .set("units.friend.count=1 units.friend.tactic=shoot units.friend.missile=100")
        .has(&[("hero.attacks", 1.0)]);
}

#[test]
fn defensive_fire_comes_after_the_other_sides_missiles_and_before_its_melee() {
    let fight = sudden_death().set(WATCHES);
    fight
        .set("units.hero.move_ft=30")
        .has(&[("red.wins", 1.0), ("hero.attacks", 0.0)]);
    fight
        .set(SHOOTS)
        .has(&[("blue.wins", 1.0), ("foe.attacks", 0.0)]);
}

#[test]
fn the_side_with_the_initiative_makes_its_defensive_fire_in_step_twelve() {
    let fight = sudden_death()
        .set(WATCHES)
        .set("settings.initiative=second_side");
    fight.set(SHOOTS).has(&[("blue.wins", 1.0)]);
    fight
        .set("units.hero.move_ft=30")
        .has(&[("red.wins", 1.0), ("hero.attacks", 0.0)]);
}

#[test]
fn side_a_melees_before_side_b_uses_talents() {
    sudden_death()
        .set("units.foe.tactic=talent units.foe.talent=100 units.foe.talent_uses=1")
        .has(&[("blue.wins", 1.0), ("foe.attacks", 0.0)]);
}

#[test]
fn overwatch_shoots_the_first_enemy_that_moved_or_else_its_own_target() {
    let fight = sudden_death()
        .set(WATCHES)
        .set("units.friend.count=2 units.friend.stamina=10");
    fight
        .set("units.friend.move_ft=1")
        .has(&[("friend.out", 1.0), ("hero.out", 0.0)]);
    fight
        .set("units.friend.move_ft=1 units.hero.move_ft=1")
        .has(&[("friend.out", 0.0), ("hero.out", 1.0)]);
    fight.has(&[("friend.out", 0.0), ("hero.out", 1.0)]);
}

#[test]
fn overwatch_fires_once_a_round_at_its_rate() {
    always("S")
        .set(WATCHES)
        .set("units.foe.missile_rate=2 max_rounds=2")
        .has(&[("foe.attacks", 4.0)]);
}

#[test]
fn a_knockdown_from_defensive_fire_cancels_the_melee() {
    always("SK")
        .set(WATCHES)
        .set("units.hero.move_ft=30 settings.reach_ft=10")
        .has(&[("foe.knockdowns", 1.0), ("hero.attacks", 0.0)]);
}

#[test]
fn drain_is_taken_in_step_fourteen_and_is_nobodys_kill() {
    always("S").set("max_rounds=9 units.foe.drain=15").has(&[
        ("rounds", 4.0),
        ("hero.damage", 40.0),
        ("hero.kills", 0.0),
        ("foe.out", 1.0),
    ]);
}

#[test]
fn a_figure_that_is_drained_to_nothing_does_not_recover() {
    let fight = always("S").set("units.hero.melee_rate=0 units.foe.recovery=500");
    fight.set("units.foe.drain=100").has(&[("foe.out", 1.0)]);
    fight
        .set("units.foe.drain=99 max_rounds=5")
        .has(&[("foe.out", 0.0)]);
    fight
        .set("units.foe.drain=100 units.hero.drain=200")
        .has(&[("draw", 1.0)]);
}

#[test]
fn recovery_gives_stamina_back_each_round() {
    // It starts its rounds with 22, 16 and 10.
    let fight = always("S").set("max_rounds=9 units.foe.stamina=22 units.foe.recovery=4");
    fight.has(&[("rounds", 3.0), ("hero.damage", 30.0)]);
}

#[test]
fn recovery_stops_at_the_starting_stamina() {
    always("S")
        .set("max_rounds=3 units.hero.move_ft=30 units.foe.position_ft=90 units.foe.stamina=10 units.foe.recovery=5")
        .has(&[("hero.attacks", 1.0), ("foe.out", 1.0)]);
}
