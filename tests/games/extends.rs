//! `extends`: a scenario that starts from another.

use crate::fight::Fight;

const BASE: &str = "
rules = 'firefight'
max_rounds = 1
settings = { engagement = 'cqb', specialty_bonus = 4 }
units.gunner = { weapon = 'smg', specialty = 'cqb', rate_of_fire = 1 }
units.dummy = { weapon = 'none', health = 99 }
";

fn child(keys: &str) -> Fight {
    Fight::new(&format!("extends = 'base/base.toml'\n{keys}")).file("base/base.toml", BASE)
}

#[test]
fn a_scenario_that_only_extends_is_the_same_fight() {
    child("").has(&[("gunner.hits", 0.7), ("rounds", 1.0)]);
}

#[test]
fn keys_here_replace_keys_there_and_the_others_stay() {
    child("max_rounds = 2").has(&[("gunner.hits", 1.4)]);
    child("[settings]\nspecialty_bonus = 1").has(&[("gunner.hits", 0.55)]);
    child("[units.gunner]\nhandling = 'expert'")
        .has(&[("gunner.hits", 0.9), ("gunner.shots", 1.0)]);
}

#[test]
fn a_new_unit_acts_after_those_of_the_base_which_keep_their_order() {
    child("units.late = { side = 'blue' }\nunits.dummy.health = 1\nunits.gunner.side = 'blue'")
        .has(&[("gunner.kills", 0.7), ("late.kills", 0.3 * 0.875)]);
}

#[test]
fn a_count_of_zero_takes_a_unit_of_the_base_away() {
    child("units.dummy.count = 0\nunits.sack = { weapon = 'none', state = 'prone' }")
        .has(&[("gunner.hits", 0.5)]);
}

#[test]
fn a_chain_is_followed_and_each_path_is_relative_to_its_own_file() {
    Fight::new("extends = 'middle/middle.toml'\nmax_rounds = 2")
        .file(
            "middle/middle.toml",
            "extends = '../base/base.toml'\ntables.damage = 'flat.csv'",
        )
        .file(
            "middle/flat.csv",
            "roll,regular,shotgun,sniper\n1-20,5,5,5\n",
        )
        .file("base/base.toml", BASE)
        .has(&[("gunner.damage", 2.0 * 0.7 * 5.0)]);
}

#[test]
fn the_rules_of_a_base_are_found_beside_it() {
    Fight::new("extends = 'game/base.toml'")
        .file(
            "game/base.toml",
            "rules = 'own.rules'\nmax_rounds = 2\n[units.a]\n[units.b]",
        )
        .file(
            "game/own.rules",
            "tally pips\nround { for it in standing { it.pips += d6 } }",
        )
        .has(&[("a.pips", 7.0)]);
}

#[test]
fn changes_and_sides_are_inherited_unless_they_are_replaced() {
    let extra = "sides.dummy.wins_at_limit = true\nchange = [{ round = 1, set = { 'units.dummy.state' = 'prone' } }]";
    let fight = |keys: &str| child(keys).file("base/base.toml", &format!("{BASE}{extra}"));
    fight("").has(&[("gunner.hits", 0.5), ("dummy.wins", 1.0)]);
    fight("change = []\nsides.dummy.wins_at_limit = false")
        .has(&[("gunner.hits", 0.7), ("undecided", 1.0)]);
}

#[test]
fn a_set_on_the_command_line_replaces_both() {
    child("max_rounds = 2")
        .set("max_rounds=3 settings.engagement=assault")
        .has(&[("gunner.hits", 1.5)]);
}

#[test]
fn a_circle_is_refused() {
    child("")
        .file("base/base.toml", "extends = '../fight.toml'")
        .is_refused(&["circle", "fight.toml", "base.toml"]);
    Fight::new("extends = 'fight.toml'").is_refused(&["circle"]);
}

#[test]
fn a_missing_base_is_refused() {
    Fight::new("extends = 'gone.toml'").is_refused(&["gone.toml", "fight.toml:1"]);
}

#[test]
fn a_mistake_in_the_base_is_shown_in_the_base() {
    let fight = child("").file("base/base.toml", &BASE.replace("'smg'", "'sgm'"));
    fight.is_refused(&["base.toml:5", "did you mean `smg`"]);
}
