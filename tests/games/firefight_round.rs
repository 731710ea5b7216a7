//! Firefight: who acts when, and at whom.

use crate::fight::Fight;

/// Every shot hits and does 1 damage.
fn skirmish(units: &str) -> Fight {
    Fight::new(&format!("rules = 'firefight'\nmax_rounds = 1\n{units}"))
        .set("tables.regular_hit[*,*,*]=1 tables.damage[*,*]=1")
}

fn duel() -> Fight {
    skirmish("units.zed = { health = 3 }\nunits.abe = { health = 3 }")
}

fn line_up() -> Fight {
    skirmish(
        "units.gunner = { side = 'blue' }
         units.strong = { side = 'red', weapon = 'none', health = 3 }
         units.weak = { side = 'red', weapon = 'none', health = 2 }
         units.also_weak = { side = 'red', weapon = 'none', health = 2 }",
    )
}

#[test]
fn figures_act_in_file_order_and_one_that_is_out_does_nothing() {
    duel().has(&[("zed.wins", 1.0), ("abe.shots", 0.0), ("rounds", 1.0)]);
}

#[test]
fn when_simultaneous_every_figure_that_stood_at_the_start_of_the_round_acts() {
    duel().set("settings.order=simultaneous").has(&[
        ("draw", 1.0),
        ("abe.shots", 3.0),
        ("abe.kills", 1.0),
    ]);
}

#[test]
fn when_simultaneous_a_figure_that_fell_in_an_earlier_round_does_not_act() {
    duel()
        .set("settings.order=simultaneous max_rounds=2 units.zed.health=100 units.abe.count=2")
        .has(&[("abe.shots", 6.0 + 3.0), ("zed.wins", 1.0)]);
}

#[test]
fn a_figure_with_no_standing_enemy_does_nothing() {
    for order in ["listed", "simultaneous"] {
        let fight = duel().set(format!(
            "units.zed.count=2 units.zed.health=9 settings.order={order}"
        ));
        fight.has(&[("zed.shots", 3.0), ("zed.overkill", 0.0)]);
    }
}

#[test]
fn damage_applies_at_once_so_the_next_figure_picks_another_target() {
    line_up().set("units.gunner.count=2").has(&[
        ("strong.out", 1.0),
        ("weak.out", 1.0),
        ("gunner.shots", 5.0),
    ]);
}

#[test]
fn the_first_target_is_the_first_standing_enemy_in_file_order() {
    line_up().has(&[("strong.out", 1.0), ("red.out", 1.0)]);
}

#[test]
fn the_weakest_target_has_least_health_and_then_comes_first() {
    line_up()
        .set("units.gunner.target=weakest")
        .has(&[("weak.out", 1.0), ("red.out", 1.0)]);
}

#[test]
fn the_weakest_target_is_judged_by_the_health_that_is_left() {
    skirmish(
        "units.opener = { side = 'blue', rate_of_fire = 2 }
         units.closer = { side = 'blue', target = 'weakest' }
         units.hurt = { side = 'red', weapon = 'none', health = 3 }
         units.fresh = { side = 'red', weapon = 'none', health = 2 }",
    )
    .has(&[("hurt.out", 1.0), ("fresh.out", 0.0)]);
}

#[test]
fn a_random_target_is_any_standing_enemy_figure_with_equal_chance() {
    let fight = line_up().set("units.gunner.target=random units.weak.count=2");
    fight.has(&[
        ("strong.out", 0.25),
        ("weak.out", 0.5),
        ("also_weak.out", 0.25),
    ]);
    fight.set("max_rounds=4").has(&[("red.out", 4.0)]);
}

#[test]
fn every_other_side_is_an_enemy() {
    skirmish("units.a = { health = 3 }\nunits.b = { health = 3 }\nunits.c = { health = 3 }").has(
        &[
            ("a.kills", 1.0),
            ("b.shots", 0.0),
            ("c.kills", 1.0),
            ("c.wins", 1.0),
        ],
    );
}

#[test]
fn a_sides_tallies_are_the_sums_over_its_units() {
    skirmish(
        "units.a = { side = 'blue', count = 2 }
         units.b = { side = 'blue', weapon = 'smg' }
         units.c = { weapon = 'none', health = 99 }",
    )
    .has(&[
        ("a.hits", 6.0),
        ("b.hits", 5.0),
        ("blue.hits", 11.0),
        ("blue.damage", 11.0),
    ]);
}
