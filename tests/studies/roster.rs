//! A roster gives units what `[units.NAME]` would, in every command.

use serde_json::{Value, json};

use crate::harness::{Desk, assert_close, mean};
use crate::reading::{assert_says, list, number, words};

/// Each figure rolls once a round for each blade that it carries.
const RULES: &str = "choice Blade = knife, long_sword
stat health: 0..20 = 1
stat needs = 4
stat carries[Blade] = 0
out when health == 0
round {
    for actor in standing {
        repeat actor.carries[knife] + actor.carries[long_sword] {
            if actor is out { stop }
            let target = first(enemies of actor) else stop
            if d6 >= actor.needs { target.health -= 1 }
        }
    }
}
";
const ROSTER: &str = "Unit,Models,Points,W,Needs,Carries
Levy,3,20,,5+,\"2x knife, long sword\"
Ogre,1,20,6,,knife
Sgt. Rock,1,7.5,,,knife
";
const ALL: &str = "rules = \"game.rules\"
[roster]
file = \"sheets/roster.csv\"
columns = { count = \"Models\", unit_cost = \"Points\", health = \"W\" }
";

fn desk(units: &str) -> Desk {
    Desk::with(&[
        ("game.rules", RULES),
        ("sheets/roster.csv", ROSTER),
        ("all.toml", ALL),
        (
            "fights/s.toml",
            &format!("extends = \"../all.toml\"\n{units}"),
        ),
    ])
}

/// Two like figures, of whom the first wins two fights in three.
fn duel() -> Desk {
    desk("[units.a]\nis = \"Sgt. Rock\"\n[units.\"sgt rock\"]\n")
}

fn units(desk: &Desk, flags: &str) -> Value {
    let line = format!("fights/s.toml --trials 10 {flags}");
    desk.json(&words(&line))["scenario"]["units"].take()
}

fn counts(desk: &Desk, line: &str) -> Vec<(String, Value)> {
    let report = desk.json(&words(&format!("matchups {line} --sample --trials 10")));
    let count = |pair: &Value| {
        (
            pair["unit"].as_str().unwrap().to_owned(),
            pair["count"].clone(),
        )
    };
    let mut counts: Vec<_> = list(&report["pairs"]).iter().map(count).collect();
    counts.dedup();
    counts
}

#[test]
fn a_row_fights_as_the_same_unit_written_out_does() {
    let desk = desk("[units.levy]\n[units.ogre]\n");
    let written = "rules = \"game.rules\"
[units.levy]\ncount = 3\nneeds = 5\ncarries = { knife = 2, long_sword = 1 }
[units.ogre]\nhealth = 6\ncarries = { knife = 1 }\n";
    desk.write("written.toml", written);
    let [rows, written] = ["fights/s.toml", "written.toml"].map(|it| desk.json(&[it, "--exact"]));
    assert_eq!(rows["metrics"], written["metrics"]);
    assert_close(
        mean(&duel().json(&words("fights/s.toml --exact")), "a.wins"),
        2.0 / 3.0,
    );
}

#[test]
fn keys_replace_the_rows_label_by_label_and_add_to_them() {
    let desk =
        desk("[units.a]\nis = \"Levy\"\nhealth = 2\ncarries = { knife = 5 }\n[units.ogre]\n");
    let found = units(&desk, "--set units.a.count-=2 --set units.ogre.health+=3");
    let right = json!({
        "side": "a", "count": 1, "health": 2, "needs": 5, "carries[knife]": 5, "carries[long_sword]": 1,
    });
    assert_eq!(found["a"], right);
    assert_eq!(found["ogre"]["health"], 9);
}

#[test]
fn one_label_of_a_stat_may_have_a_column_of_its_own() {
    let desk = desk("[roster.columns]\ncarries = { knife = \"Knives\" }\n[units.a]\n[units.b]\n");
    let sheet = "Unit,Models,Points,W,Knives,Carries (long sword)\na,1,1,1,2,3\nb,1,1,1,,1\n";
    desk.write("sheets/roster.csv", sheet);
    let found = units(&desk, "");
    let carried = |unit: &str| {
        ["knife", "long_sword"].map(|it| found[unit][format!("carries[{it}]")].clone())
    };
    assert_eq!(carried("a"), [2, 3]);
    assert_eq!(carried("b"), [0, 1]);
}

#[test]
fn with_no_units_matchups_takes_every_row_at_its_cost() {
    let desk = desk("[units.levy]\ncount = 9\n[units.ogre]\nunit_cost = 25\ncount = 2\n");
    let named = |counts: &[(&str, u64)]| -> Vec<(String, Value)> {
        let named = counts.iter();
        named
            .map(|(name, count)| (name.to_string(), json!(count)))
            .collect()
    };
    assert_eq!(
        counts(&desk, "all.toml --budget 40"),
        named(&[("Levy", 6), ("Ogre", 2), ("Sgt Rock", 5)])
    );
    assert_eq!(
        counts(
            &desk,
            "all.toml --set units.ogre.count=0 --set units.levy.count+=1"
        ),
        named(&[("Levy", 4), ("Sgt Rock", 1)])
    );
    // A larger unit costs no less for each figure, and a unit's own `unit_cost` is for its own count.
    assert_eq!(
        counts(&desk, "fights/s.toml --budget 40"),
        named(&[("levy", 6), ("ogre", 3)])
    );
    desk.refuses(&["all.toml"], &["who fights", "Levy, Ogre"]);
}

#[test]
fn a_roster_that_gives_sides_is_a_fight_by_itself() {
    let desk = desk("");
    desk.write(
        "sides.csv",
        "Unit,Side,Carries\na,Red,knife\nb,red,-\nc,Blue,knife\n",
    );
    desk.write("s.toml", "rules = \"game.rules\"\nroster = \"sides.csv\"\n");
    // Only one figure of each side is armed, and Red's shoots first.
    assert_close(
        mean(&desk.json(&words("s.toml --exact")), "Red.wins"),
        2.0 / 3.0,
    );
}

#[test]
fn a_row_can_be_varied_and_traced() {
    let desk = duel();
    let line = "sweep fights/s.toml --exact --vary units.a.needs+=-3..0:3 --metric a.wins";
    let report = desk.json(&words(line));
    let points = list(&report["points"]);
    assert_close(number(&points[0]["metrics"]["a.wins"]["mean"]), 1.0);
    assert_close(number(&points[1]["metrics"]["a.wins"]["mean"]), 2.0 / 3.0);
    assert_says(
        &desk.run(&words("trace fights/s.toml")).expect(0).out,
        &["sgt rock"],
    );
}

#[test]
fn check_names_the_cell_that_changed() {
    let desk = duel();
    desk.run(&words("check fights/s.toml --update")).expect(0);
    desk.edit("sheets/roster.csv", "7.5,,", "7.5,2,");
    let ran = desk.run(&words("check fights/s.toml")).expect(1);
    assert_says(&ran.out, &["units.a.health: 1 → 2"]);
}

#[test]
fn the_copies_that_tune_writes_need_nothing_outside_their_folder() {
    let desk = duel();
    let line = "tune fights/s.toml --vary units.a.needs=1..6 --target a.wins=0.99..1 --write tuned";
    desk.run(&words(line)).expect(0);
    std::fs::remove_dir_all(desk.path("sheets")).unwrap();
    assert_close(
        mean(&desk.json(&words("tuned/s.toml --exact")), "a.wins"),
        1.0,
    );
}

#[test]
fn a_unit_with_no_row_needs_stats_of_its_own_or_to_say_so() {
    let line = words("fights/s.toml --exact --json");
    desk("[units.ogr]\n[units.levy]\n").refuses(&line, &["`ogr`", "mean `Ogre`"]);
    desk("[units.a]\nis = \"Troll\"\nhealth = 2\n[units.levy]\n").refuses(&line, &["`Troll`"]);
    let warnings = |unit: &str| {
        desk(&format!("{unit}\n[units.levy]\n"))
            .run(&line)
            .expect(0)
            .err
    };
    assert_eq!(warnings("[units.hero]\nhealth = 2"), "");
    assert_eq!(warnings("[units.ogr]\nis = \"\""), "");
    assert_says(&warnings("[units.ogr]\nhealth = 2"), &["no row", "`Ogre`"]);
}

#[test]
fn mistakes_in_the_roster_section_are_refused_with_their_fix() {
    let refuses = |old: &str, new: &str, wanted: &[&str]| {
        let desk = duel();
        desk.edit("all.toml", old, new);
        desk.refuses(&["fights/s.toml"], wanted);
    };
    refuses("\"Models\"", "\"Modles\"", &["all.toml:4", "mean `Models`"]);
    refuses("health =", "helth =", &["all.toml:4", "mean `health`"]);
    refuses(
        "health = \"W\"",
        "W = \"health\"",
        &["the stat comes first"],
    );
    refuses("file =", "fiel =", &["mean `file`"]);
    refuses("file = \"sheets/roster.csv\"", "", &["names no file"]);
    refuses("sheets/", "", &["all.toml:3", "roster.csv"]);
}

#[test]
fn stats_called_unit_cost_or_name_are_still_stats() {
    let desk = desk("[units.a]\nunit_cost = 3\n[units.b]\n");
    desk.edit(
        "game.rules",
        "stat needs",
        "stat unit_cost = 1\nstat name = 0\nstat needs",
    );
    desk.write("all.toml", "rules = \"game.rules\"");
    assert_eq!(units(&desk, "")["a"]["unit_cost"], 3);
    desk.write("all.toml", "rules = \"game.rules\"\nroster = \"r.csv\"");
    desk.write("r.csv", "Name,Unit cost\nb,8\n");
    assert_eq!(units(&desk, "")["b"]["unit_cost"], 8);
    assert_eq!(units(&desk, "")["b"]["name"], 0);
}
