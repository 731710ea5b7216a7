//! `matchups`, `audit`, `tune` and `table` give the warnings that `run` gives, once each.

use crate::duel;
use crate::harness::Desk;
use crate::reading::words;

const TUNE: &str = "tune duel.toml --vary units.ann.bonus=0..2 --target ann.wins=0..1";

fn stderr(desk: &Desk, command: &str) -> String {
    let line = format!("{command} --json");
    desk.run(&words(&line)).expect(0).err
}

#[track_caller]
fn assert_each_says_once(desk: &Desk, commands: &[&str], warning: &str) {
    for command in commands {
        let said = stderr(desk, command);
        assert_eq!(said.matches(warning).count(), 1, "{command}:\n{said}");
    }
}

#[test]
fn a_stat_that_no_rule_reads_gets_one_warning() {
    let desk = duel::desk_with("hat = true\n[units.cy]\n[units.di]");
    desk.edit("duel.rules", "tally hits", "stat hat = false\ntally hits");
    desk.write("again.toml", "extends = \"duel.toml\"");
    let commands = [
        "duel.toml --exact",
        "matchups duel.toml",
        "audit duel.toml again.toml",
        "table duel.toml hit",
        TUNE,
    ];
    assert_each_says_once(&desk, &commands, "`hat` of `bob` cannot affect this fight");
}

#[test]
fn a_cell_that_only_some_duels_read_gets_no_warning() {
    let desk = duel::desk_with("[units.cy]\narmour = \"light\"\nskill = \"green\"");
    let edit = |cell: &str| {
        stderr(
            &desk,
            &format!("matchups duel.toml --set tables.hit[{cell}]=9"),
        )
    };
    // Only Cy reads this one, and only against Ann. Nobody is without armour.
    assert_eq!(edit("heavy,green"), "");
    assert_eq!(edit("none,green").matches("cannot affect").count(), 1);
}

#[test]
fn a_fight_that_nobody_wins_in_time_gets_one_warning() {
    // Ten rounds do at most ten points of damage.
    let desk = duel::desk();
    let scenario = "rules = \"duel.rules\"\nmax_rounds = 10\n[units.ann]\nhealth = 20\n[units.bob]\nhealth = 20\n";
    desk.write("duel.toml", scenario);
    let commands = ["duel.toml", "matchups duel.toml", "audit duel.toml", TUNE];
    let sampled = commands.map(|command| format!("{command} --sample --trials 100"));
    let sampled = sampled.each_ref().map(String::as_str);
    assert_each_says_once(&desk, &sampled, "nobody won any fight within 10 rounds");
    assert!(stderr(&desk, "matchups duel.toml").contains("in ann against bob"));
}

#[test]
fn a_precision_that_is_not_reached_gets_one_warning() {
    let commands = ["duel.toml", "matchups duel.toml", "audit duel.toml", TUNE];
    let capped =
        commands.map(|command| format!("{command} --sample --trials 100 --precision 0.01"));
    let capped = capped.each_ref().map(String::as_str);
    assert_each_says_once(&duel::desk(), &capped, "the cap on trials was reached");
}

#[test]
fn a_needed_roll_that_is_set_beyond_its_die_gets_a_warning_and_a_dash_none() {
    let with = |value| {
        let command = format!("duel.toml --set tables.hit[light,trained]={value}");
        stderr(&crate::duel::desk(), &command)
    };
    assert!(with("41").contains("1 cell impossible to meet"));
    for value in ["20", "-"] {
        assert!(!with(value).contains("impossible"));
    }
}

#[test]
fn a_folder_in_place_of_one_scenario_is_answered_with_one_of_its_own() {
    for command in ["trace", "table"] {
        crate::duel::desk().refuses(&[command, "."], &["is a folder", "duel.toml"]);
    }
}
