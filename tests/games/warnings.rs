//! Warnings for an input that cannot affect the fight and for a fight that nobody can win, and their absence.

use crate::changes::drill;
use crate::fight::{ENGINES, Fight, assert_says};
use crate::harness::{Desk, project_files};

fn duel() -> Fight {
    Fight::new("rules = 'firefight'\n[units.a]\n[units.b]\n")
}

fn brawl() -> Fight {
    Fight::new("rules = 'cryptworld'\nmax_rounds = 1\nunits.a.stamina = 9\nunits.b.stamina = 9\n")
}

#[track_caller]
fn warns(fight: &Fight, wanted: &[&str]) {
    for flags in ENGINES {
        assert_says(
            &fight.run(flags).expect(0).err,
            &[&["warning"], wanted].concat(),
        );
    }
}

#[track_caller]
fn is_quiet(fight: &Fight) {
    for flags in ENGINES {
        let err = fight.run(flags).expect(0).err;
        assert!(!err.contains("warning"), "{flags:?}:\n{err}");
    }
}

#[test]
fn a_stat_that_no_rule_will_read_gets_a_warning() {
    warns(
        &duel().set("units.a.strength=strong"),
        &["`strength` of `a` cannot affect this fight"],
    );
    warns(
        &duel().set("units.a.grenades=1 units.a.alert=true"),
        &["`alert` of `a` cannot affect"],
    );
    warns(
        &brawl().set("units.a.luck=3"),
        &["`luck` of `a` cannot affect"],
    );
}

#[test]
fn a_setting_that_no_rule_will_read_gets_a_warning() {
    warns(
        &duel().set("settings.terrain_ft=10"),
        &["`terrain_ft` cannot affect this fight"],
    );
    warns(
        &duel().set("settings.specialty_bonus=3"),
        &["`specialty_bonus` cannot affect"],
    );
}

#[test]
fn an_edit_to_cells_that_no_rule_will_read_gets_a_warning() {
    for edit in [
        "sniper_hit[*,*,*]=5",
        "regular_hit[prone,*,*]=5",
        "damage[*,shotgun]+=1",
        "blast[*,*]=1",
    ] {
        warns(
            &duel().set(format!("tables.{edit}")),
            &["cannot affect this fight", edit],
        );
    }
}

#[test]
fn a_table_that_no_rule_will_read_gets_a_warning() {
    let fight = duel().file("far.csv", "missed_by,distance_ft\n1+,50\n");
    warns(
        &fight.set("tables.scatter=far.csv"),
        &["cannot affect this fight", "far.csv"],
    );
}

#[test]
fn a_change_or_a_threshold_that_is_never_reached_gets_a_warning() {
    warns(
        &drill(&[(4, "'units.dummy.state' = 'prone'")]),
        &["cannot affect", "`max_rounds` is 3"],
    );
    warns(
        &drill(&[(2, "'units.dummy.strength' = 'weak'")]),
        &["`strength` of `dummy` cannot affect"],
    );
    warns(
        &duel().set("sides.a.breaks_at=2"),
        &["`breaks_at` cannot affect", "only 1 figure"],
    );
}

#[test]
fn an_input_that_can_affect_the_fight_gets_no_warning() {
    is_quiet(&duel());
    is_quiet(
        &duel().set("units.a.state=prone units.a.handling=good tables.regular_hit[prone,*,*]+=-1"),
    );
    is_quiet(
        &duel().set(
            "units.a.specialty=assault settings.specialty_bonus=3 settings.order=simultaneous",
        ),
    );
    is_quiet(
        &duel().set(
            "units.a.grenades=1 units.a.strength=weak units.b.alert=true settings.terrain_ft=5",
        ),
    );
    is_quiet(&duel().set("units.a.grenades=1 settings.range_ft=500"));
    is_quiet(&brawl().set(
        "units.a.melee=70 units.b.dexterity=10 units.b.stamina=99 settings.initiative=first_side",
    ));
}

#[test]
fn an_input_that_only_a_default_reads_gets_no_warning() {
    // Its `defense` comes from its `melee`.
    is_quiet(&brawl().set("units.b.melee_rate=0 units.b.melee=120"));
}

#[test]
fn an_input_that_is_read_only_after_a_change_gets_no_warning() {
    let fight = drill(&[(2, "'units.dummy.state' = 'prone'")]);
    is_quiet(&fight.set("units.dummy.health=1 tables.regular_hit[prone,average,still]=3"));
}

#[test]
fn a_fight_that_nobody_can_win_gets_a_warning() {
    warns(
        &duel().set("units.a.weapon=none units.b.weapon=none"),
        &["nobody can win"],
    );
    warns(&duel().set("tables.damage[*,*]=0"), &["nobody"]);
    warns(
        &duel().set("tables.regular_hit[*,*,*]=21"),
        &["nobody can win", "is `21`"],
    );
    warns(&brawl().set("units.a.melee=0 units.b.melee=0"), &["nobody"]);
    warns(
        &brawl().set("max_rounds=100 units.a.move_ft=0 units.b.move_ft=0 units.b.position_ft=50"),
        &["nobody"],
    );
}

#[test]
fn a_fight_that_somebody_can_win_gets_no_warning() {
    let dashes = duel().set("tables.regular_hit[*,*,*]=-");
    is_quiet(&duel().set("units.b.weapon=none"));
    is_quiet(&dashes.set("units.a.grenades=1"));
    is_quiet(&dashes.set("sides.b.wins_at_limit=true"));
    is_quiet(&duel().set("tables.regular_hit[*,*,*]=21 units.a.specialty=assault"));
    is_quiet(&brawl().set("units.a.melee=0 units.b.melee=0 units.b.drain=9"));
}

#[test]
fn no_shipped_scenario_gets_a_warning() {
    for path in project_files("scenarios", ".toml") {
        let err = Desk::new().run(&[&path, "--json"]).expect(0).err;
        assert!(!err.contains("warning"), "{err}");
    }
}

#[test]
fn a_side_that_is_out_from_the_start_gets_a_warning() {
    let rules = "stat health: 0.. = 1\nout when health == 0\nround { for me in standing { me.health -= d2 - 1 } }\n";
    let scenario = "rules = 'game.rules'\n[units.a]\n[units.b]\nhealth = 0\n";
    let ran = Desk::with(&[("game.rules", rules), ("fight.toml", scenario)])
        .run(&["fight.toml", "--json"])
        .expect(0);
    assert_says(
        &ran.err,
        &["`b` is out before the fight begins", "`health == 0`"],
    );
    assert!(!ran.err.contains("`a` is out"), "{}", ran.err);
}
