//! No name of a designer's takes the file of another chart.

use crate::harness::Desk;

/// A fight of one round, in which each tally is counted once.
fn desk_with_tallies(tallies: &[&str]) -> Desk {
    let declared: String = tallies
        .iter()
        .map(|tally| format!("tally {tally}\n"))
        .collect();
    let counted: String = tallies
        .iter()
        .map(|tally| format!("me.{tally} += 1\n"))
        .collect();
    let rules = format!(
        "stat health = 1\n{declared}out when health == 0\n\
         round {{\nfor me in standing {{\n{counted}me.health = 0\n}}\n}}\n"
    );
    let scenario = "rules = \"game.rules\"\n[units.a]\n[units.b]\n";
    Desk::with(&[("game.rules", &rules), ("fight.toml", scenario)])
}

fn charts(desk: &Desk) -> Vec<String> {
    let names = desk.files("out").into_keys();
    names.filter(|name| name.ends_with(".png")).collect()
}

#[test]
fn a_tally_leaves_the_charts_of_other_commands_as_they_were() {
    let desk = desk_with_tallies(&["sweep", "compare_rounds"]);
    let sweep = [
        "sweep",
        "fight.toml",
        "--vary",
        "units.a.health=1..2",
        "--out",
        "out",
    ];
    desk.run(&sweep).expect(0);
    desk.run(&["compare", "fight.toml", "--out", "out"])
        .expect(0);
    let before = desk.files("out");
    desk.run(&["fight.toml", "--exact", "--out", "out"])
        .expect(0);
    let after = desk.files("out");
    for (name, bytes) in &before {
        assert!(after[name] == *bytes, "{name} was replaced");
    }
    assert!(after.contains_key("tally_sweep.png"));
    assert!(after.contains_key("tally_compare_rounds.png"));
}

#[test]
fn tallies_whose_files_would_share_a_name_each_get_a_chart() {
    let long = "a".repeat(50);
    let tallies = [
        &format!("{long}b"),
        &format!("{long}c"),
        "outcomes",
        "outcomes_tally",
    ];
    let desk = desk_with_tallies(&tallies);
    desk.run(&["fight.toml", "--exact", "--out", "out"])
        .expect(0);
    assert_eq!(
        charts(&desk).len(),
        2 + tallies.len(),
        "{:?}",
        charts(&desk)
    );
}

#[test]
fn a_tally_and_the_encounters_each_keep_a_chart() {
    let desk = desk_with_tallies(&["encounters"]);
    let day = desk.read("fight.toml") + "[[encounter]]\nunits = ['b']\n";
    desk.write("fight.toml", day);
    desk.run(&["fight.toml", "--out", "out"]).expect(0);
    let files = desk.files("out");
    assert_ne!(files["encounters.png"], files["encounters_chart.png"]);
}
