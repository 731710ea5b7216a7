//! `[sides]`, and units with a count of 0.

use crate::fight::{Fight, assert_says};

/// The gunner kills one of the mob each round, and nobody else fires.
const CULL: &str = "
rules = 'firefight'
units.gunner = { side = 'blue', rate_of_fire = 1 }
units.mob = { side = 'red', count = 5, rate_of_fire = 0 }
units.crowd = { side = 'green', count = 0, rate_of_fire = 0 }
";

pub fn cull() -> Fight {
    Fight::new(CULL).set("tables.regular_hit[*,*,*]=1 tables.damage[*,*]=10")
}

#[test]
fn a_side_breaks_once_so_many_of_its_figures_are_out() {
    cull().has(&[("rounds", 5.0)]);
    cull()
        .set("sides.red.breaks_at=2")
        .has(&[("rounds", 2.0), ("blue.wins", 1.0)]);
}

#[test]
fn a_share_breaks_a_side_once_at_least_that_share_is_out() {
    for (count, share, rounds) in [
        (5, 50, 3.0),
        (4, 50, 2.0),
        (5, 1, 1.0),
        (5, 100, 5.0),
        (10, 70, 7.0),
        (25, 28, 7.0),
    ] {
        cull()
            .set(format!(
                "units.mob.count={count} sides.red.breaks_at={share}%"
            ))
            .has(&[("rounds", rounds)]);
    }
}

#[test]
fn the_threshold_counts_all_the_units_of_a_side() {
    cull()
        .set("units.mob.count=1 units.crowd.side=red units.crowd.count=5 sides.red.breaks_at=50%")
        .has(&[("rounds", 3.0), ("mob.out", 1.0), ("crowd.out", 2.0)]);
}

#[test]
fn figures_that_leave_with_a_broken_side_are_not_out() {
    cull().set("sides.red.breaks_at=2").has(&[
        ("red.out", 2.0),
        ("mob.out", 2.0),
        ("blue.kills", 2.0),
    ]);
}

#[test]
fn a_side_breaks_only_at_the_end_of_a_round() {
    cull().set("sides.red.breaks_at=1 units.gunner.count=3 units.gunner.health=99 units.mob.rate_of_fire=1").has(&[
        ("rounds", 1.0),
        ("red.out", 3.0),
        ("mob.shots", 2.0),
    ]);
}

#[test]
fn a_break_in_the_last_round_decides_the_fight() {
    cull()
        .set("sides.red.breaks_at=2 max_rounds=2")
        .has(&[("blue.wins", 1.0)]);
    cull()
        .set("sides.red.breaks_at=1 max_rounds=1")
        .has(&[("blue.wins", 1.0)]);
}

#[test]
fn two_sides_that_break_together_draw() {
    cull()
        .set("units.gunner.count=2 units.mob.count=3 units.mob.rate_of_fire=1 sides.red.breaks_at=1 sides.blue.breaks_at=1")
        .has(&[("draw", 1.0), ("blue.out", 1.0), ("red.out", 2.0)]);
}

#[test]
fn the_chance_of_breaking_a_side_is_that_of_enough_kills() {
    cull()
        .set("tables.regular_hit[*,*,*]=11 sides.red.breaks_at=2 max_rounds=3")
        .spreads("red.out", &[(0, 0.125), (1, 0.375), (2, 0.5)]);
}

#[test]
fn with_three_sides_a_broken_side_is_no_target_and_the_others_fight_on() {
    let three = cull().set("units.crowd.count=3 sides.red.breaks_at=2");
    three.has(&[
        ("rounds", 5.0),
        ("red.out", 2.0),
        ("green.out", 3.0),
        ("blue.wins", 1.0),
    ]);
    three
        .set("max_rounds=3")
        .has(&[("undecided", 1.0), ("red.out", 2.0), ("green.out", 1.0)]);
    three
        .set("sides.green.breaks_at=1")
        .has(&[("rounds", 3.0), ("green.out", 1.0)]);
}

#[test]
fn with_three_sides_a_broken_side_no_longer_acts() {
    cull()
        .set("units.crowd.count=3 sides.red.breaks_at=2 units.mob.rate_of_fire=1 units.gunner.health=999")
        .has(&[("mob.shots", 4.0 + 3.0), ("rounds", 5.0)]);
}

#[test]
fn a_side_of_many_figures_breaks_in_the_same_way() {
    cull().set("units.mob.count=150 units.crowd.count=70 units.gunner.count=30 sides.red.breaks_at=50%").has(&[
        ("red.out", 90.0),
        ("green.out", 70.0),
        ("rounds", 6.0),
    ]);
}

#[test]
fn an_undecided_fight_is_a_win_for_the_side_that_only_has_to_hold() {
    let hold =
        cull().set("tables.regular_hit[*,*,*]=11 units.mob.count=1 sides.red.wins_at_limit=true");
    hold.set("max_rounds=2")
        .has(&[("red.wins", 0.25), ("blue.wins", 0.75), ("undecided", 0.0)]);
}

#[test]
fn a_holder_that_is_gone_wins_nothing() {
    let three = cull().set("units.crowd.count=9 max_rounds=6 sides.red.wins_at_limit=true");
    three.has(&[("red.wins", 0.0), ("undecided", 1.0)]);
    three.set("max_rounds=4").has(&[("red.wins", 1.0)]);
    three
        .set("max_rounds=4 sides.red.breaks_at=2")
        .has(&[("red.wins", 0.0), ("undecided", 1.0)]);
}

#[test]
fn sides_work_with_any_rules_and_from_the_file() {
    let sides = "[sides.b]\nbreaks_at = '50%'\n[sides.a]\nwins_at_limit = true\n";
    Fight::new(&format!(
        "rules = 'minimal'\nmax_rounds = 1\n[units.a]\n[units.b]\ncount = 2\nhealth = 1\n{sides}"
    ))
    .has(&[("a.wins", 1.0), ("b.out", 0.5)]);
}

#[test]
fn a_wrong_entry_for_a_side_is_refused() {
    cull()
        .set("sides.rde.breaks_at=2")
        .is_refused(&["did you mean `red`"]);
    cull()
        .set("sides.red.break_at=2")
        .is_refused(&["did you mean `breaks_at`"]);
    for threshold in ["0", "0%", "101%", "half"] {
        cull()
            .set(format!("sides.red.breaks_at={threshold}"))
            .is_refused(&["breaks_at"]);
    }
    cull()
        .set("sides.red.wins_at_limit=true sides.blue.wins_at_limit=true")
        .is_refused(&["only one side"]);
}

#[test]
fn a_count_of_zero_leaves_a_unit_out() {
    let report = cull().set("sides.green.breaks_at=1").solved();
    let metrics: Vec<&String> = report["metrics"].as_object().unwrap().keys().collect();
    assert_says(&format!("{metrics:?}"), &["mob.out", "red.wins"]);
    assert!(
        !metrics
            .iter()
            .any(|name| name.starts_with("crowd.") || name.starts_with("green.")),
        "{metrics:?}"
    );
}

#[test]
fn a_fight_needs_two_sides_with_a_figure_each() {
    cull().set("units.mob.count=0").is_refused(&["two sides"]);
    cull().set("units.mob.side=blue").is_refused(&["two sides"]);
}

#[test]
fn a_figure_that_starts_with_no_health_starts_out() {
    cull().set("units.mob.health=0 units.crowd.count=2").has(&[
        ("rounds", 2.0),
        ("red.out", 5.0),
        ("blue.kills", 2.0),
    ]);
}
