//! The IR: it passes the verifier, and small fights are bound to the code that they should be.

use insta::assert_snapshot;

use crate::harness::{Desk, project_files};
use crate::property::{desk_with_game, games};

#[track_caller]
fn assert_verified(desk: &Desk, scenario: &str) {
    for code in ["fast", "literal", "told", "optimised"] {
        desk.run(&["trace", scenario, "--ir", code]).expect(0);
    }
}

#[test]
fn every_shipped_scenario_passes_the_verifier() {
    for scenario in project_files("scenarios", ".toml") {
        assert_verified(&Desk::new(), &scenario);
    }
}

#[test]
fn large_armies_pass_the_verifier() {
    let army = "{ count = 500, target = 'weakest' }";
    let scenario = format!("rules = 'firefight'\nunits.a = {army}\nunits.b = {army}\n");
    assert_verified(&Desk::with(&[("fight.toml", &scenario)]), "fight.toml");
}

#[test]
fn every_random_game_passes_the_verifier() {
    for seed in 0..games() {
        let (desk, _) = desk_with_game(seed);
        assert_verified(&desk, "fight.toml");
    }
}

/// One round of two figures, in which the first of them takes these steps.
fn listing(steps: &str) -> String {
    let rules =
        format!("stat skill = 4\ntally hits\nround {{\nlet me = first(standing)\n{steps}\n}}\n");
    let scenario = "rules = 'game.rules'\nmax_rounds = 1\n[units.a]\n[units.b]\n";
    let desk = Desk::with(&[("game.rules", &rules), ("fight.toml", scenario)]);
    desk.run(&["trace", "fight.toml", "--ir"]).expect(0).out
}

#[test]
fn a_stat_that_never_changes_is_a_constant() {
    assert_snapshot!(listing("if d6 >= me.skill { me.hits += 2d4 }"));
}

#[test]
fn a_while_loop_counts_its_steps() {
    assert_snapshot!(listing("while d6 == 6 { me.hits += 1 }"));
}

#[test]
fn only_a_division_that_can_fail_is_checked() {
    assert_snapshot!(listing("let n = d6\nme.hits += 12 / n + 12 / (n - 1)"));
}
