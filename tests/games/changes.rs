//! `[[change]]`: a stat or a setting that changes as a round begins.

use crate::fight::{Fight, binomial};
use crate::harness::{Desk, assert_close, mean};

/// One shot a round, for three rounds. It needs 11 against a standing target and 15 against a prone one.
const DRILL: &str = "
rules = 'firefight'
max_rounds = 3
units.gunner = { rate_of_fire = 1 }
units.dummy = { rate_of_fire = 0, health = 50 }
";

pub fn drill(changes: &[(u8, &str)]) -> Fight {
    let entries = changes
        .iter()
        .map(|(round, set)| format!("[[change]]\nround = {round}\nset = {{ {set} }}\n"));
    Fight::new(&format!("{DRILL}{}", entries.collect::<String>())).set("tables.damage[*,*]=1")
}

const PRONE: &str = "'units.dummy.state' = 'prone'";

#[test]
fn a_change_is_made_as_its_round_begins_and_lasts() {
    drill(&[(2, PRONE)]).has(&[("gunner.hits", 0.5 + 0.3 + 0.3)]);
    drill(&[(3, PRONE)]).has(&[("gunner.hits", 0.5 + 0.5 + 0.3)]);
}

#[test]
fn a_change_in_round_one_comes_before_any_roll() {
    drill(&[(1, PRONE)]).spreads("gunner.hits", &binomial(3, 0.3));
    drill(&[(1, PRONE)])
        .set("max_rounds=1")
        .has(&[("gunner.hits", 0.3)]);
}

#[test]
fn changes_go_by_their_round_and_not_by_their_place_in_the_file() {
    let fight = drill(&[(3, "units.dummy.state = 'standing'"), (2, PRONE)]);
    fight
        .set("max_rounds=5")
        .has(&[("gunner.hits", 4.0 * 0.5 + 0.3)]);
}

#[test]
fn a_change_reaches_every_figure_of_a_unit() {
    drill(&[(2, "'units.gunner.rate_of_fire' = 2")])
        .set("units.gunner.count=3")
        .has(&[("gunner.shots", 3.0 * 5.0)]);
}

#[test]
fn one_change_can_set_a_setting_and_a_stat() {
    drill(&[(
        3,
        "'settings.specialty_bonus' = 6, 'units.gunner.specialty' = 'assault'",
    )])
    .has(&[("gunner.hits", 0.5 + 0.5 + 0.8)]);
}

#[test]
fn a_change_to_what_is_used_up_is_made_only_once() {
    let fight =
        drill(&[(2, "'units.gunner.grenades' = 1")]).set("max_rounds=5 units.dummy.count=2");
    fight.has(&[("gunner.throws", 1.0), ("gunner.shots", 4.0)]);
}

#[test]
fn a_change_can_put_a_figure_out() {
    drill(&[(2, "'units.dummy.health' = 0")]).has(&[
        ("gunner.wins", 1.0),
        ("gunner.shots", 1.0),
        ("dummy.out", 1.0),
    ]);
}

#[test]
fn a_change_of_weapon_brings_its_chart() {
    drill(&[(2, "'units.gunner.weapon' = 'shotgun'")]).has(&[("gunner.hits", 0.5 + 0.65 + 0.65)]);
}

#[test]
fn a_change_to_dice_works_with_other_rules() {
    Fight::new(
        "rules = 'hit_wound_save'
         max_rounds = 2
         units.a = { attacks = 'd2' }
         units.b = { attacks = 0, wounds = 50 }
         change = [{ round = 2, set = { 'units.a.attacks' = '2d4' } }]",
    )
    .has(&[("a.attacks", 1.5 + 5.0)]);
}

#[test]
fn a_wrong_change_is_refused() {
    drill(&[(0, PRONE)]).is_refused(&["round"]);
    drill(&[(2, "'units.dumy.state' = 'prone'")]).is_refused(&["did you mean `dummy`"]);
    drill(&[(2, "'units.dummy.state' = 'pron'")]).is_refused(&["did you mean `prone`"]);
    drill(&[(2, "'units.dummy.health' = -1")]).is_refused(&["health"]);
    drill(&[(2, "'units.dummy.count' = 2")]).is_refused(&["count"]);
    drill(&[(2, "'max_rounds' = 2")]).is_refused(&["a stat or a setting"]);
}

#[test]
fn a_default_follows_a_change_to_the_stat_that_it_comes_from() {
    Fight::new(
        "rules = 'firefight'
         max_rounds = 2
         units.a = { weapon = 'pistol' }
         units.b = { weapon = 'none', health = 99 }
         change = [{ round = 2, set = { 'units.a.weapon' = 'smg' } }]",
    )
    .has(&[("a.shots", 2.0 + 5.0)]);
}

#[test]
fn a_change_can_bring_a_figure_into_the_fight() {
    let fight = drill(&[(2, "'units.gunner.health' = 5")]);
    fight.desk.edit(
        "fight.toml",
        "units.dummy =",
        "units.guard = { rate_of_fire = 0 }\nunits.dummy =",
    );
    fight
        .set("units.gunner.health=0 units.gunner.side=blue units.guard.side=blue")
        .has(&[("gunner.shots", 2.0), ("gunner.out", 0.0)]);
}

#[test]
fn a_change_of_wound_boxes_keeps_the_boxes_that_are_marked() {
    // Each blow marks 3 boxes, so the 8 are gone in round 3.
    let fight = Fight::new(
        "rules = 'cryptworld'
         units.a = { melee = 100 }
         units.b = { melee_rate = 0 }
         change = [{ round = 2, set = { 'units.b.wound_boxes' = 8 } }]",
    )
    .set("tables.action[*,*]=M tables.results[*,stamina]=1");
    fight.has(&[("rounds", 3.0), ("a.wounds", 8.0), ("b.dead", 1.0)]);
    fight
        .set("units.b.wound_boxes=0")
        .has(&[("rounds", 4.0), ("a.wounds", 8.0), ("b.dead", 1.0)]);
}

#[test]
fn a_change_lasts_on_a_stat_that_resets_each_round() {
    let rules = "stat power = 1 each round\nstat reach = power * 2 each round\ntally score, range\n\
        round { for me in standing { me.score += me.power; me.range += me.reach; me.power = 0; me.reach = 0 } }";
    let scenario = "rules = 'game.rules'\nmax_rounds = 5\n[units.a]\n[units.b]\n\
        [[change]]\nround = 2\nset = { 'units.a.power' = 10 }\n\
        [[change]]\nround = 4\nset = { 'units.a.power' = 100 }\n";
    let desk = Desk::with(&[("game.rules", rules), ("s.toml", scenario)]);
    let report = desk.json(&["s.toml", "--exact"]);
    assert_close(mean(&report, "a.score"), 1.0 + 2.0 * 10.0 + 2.0 * 100.0);
    assert_close(mean(&report, "a.range"), 2.0 * 221.0);
    assert_close(mean(&report, "b.score"), 5.0);
}
