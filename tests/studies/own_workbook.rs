//! From a designer's workbook to a folder that runs.

use crate::harness::{Desk, assert_close, mean, project};

fn with_workbook() -> Desk {
    let desk = Desk::new();
    for file in ["charts.xlsx", "sniper.toml", "grenade.toml"] {
        desk.write(
            file,
            std::fs::read(project(&format!("tests/studies/own_workbook/{file}"))).unwrap(),
        );
    }
    desk
}

const HITS: &str =
    ",Green,Green,Elite,Elite\n,Braced,Moving,Braced,Moving\nOpen,11,16,6,11\nWall,16,19,11,16\n";

/// The chances are from a solver that was written from the printed rules alone.
#[test]
fn the_workbook_gives_the_known_chances_with_no_edit_to_the_rules() {
    let desk = with_workbook();
    assert_close(
        mean(&desk.json(&["sniper.toml", "--exact"]), "sniper.wins"),
        0.611_667_745,
    );
    assert_close(
        mean(&desk.json(&["grenade.toml", "--exact"]), "thrower.wins"),
        0.490_569_673,
    );
}

#[test]
fn new_finds_each_table_by_name_or_shape_and_writes_scenarios_that_run_without_a_warning() {
    let desk = with_workbook();
    let made = desk
        .run(&[
            "new",
            "mine",
            "--from",
            "firefight",
            "--tables",
            "charts.xlsx",
        ])
        .expect(0);
    let said = made.out.split_whitespace().collect::<Vec<_>>().join(" ");
    for pair in [
        "blast charts.xlsx#Grenade Damage",
        "damage charts.xlsx#Damage Chart",
        "in: weapons, scatter, take_cover",
        "Elite for expert",
    ] {
        assert!(said.contains(pair), "{said}");
    }
    let ran = desk.run(&["mine", "--json"]).expect(0);
    assert_eq!(ran.err, "");
    assert_eq!(ran.json().as_array().unwrap().len(), 5);
    assert!(
        desk.read("mine/sniper.toml")
            .contains("handling = \"Elite\"")
    );
}

#[test]
fn new_names_the_game_that_a_workbook_fits() {
    let command = ["new", "mine", "--tables", "charts.xlsx"];
    with_workbook().refuses(&command, &["fit the game `firefight`", "--from"]);
}

#[test]
fn audit_takes_the_order_from_a_table_whose_labels_are_unknown() {
    let audit = with_workbook().json(&["audit", "sniper.toml", "--trials", "100"]);
    let messages = audit["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["kind"] == "out_of_order");
    let messages: Vec<&str> = messages
        .map(|finding| finding["message"].as_str().unwrap())
        .collect();
    // 2/20 of 3/20 is 1.5%, and 1/20 of 7/20 is 1.75%.
    let pair = "regular_hit[Zig-zag sprint,Untrained,Running] is `19*18` and regular_hit[Prone,Untrained,Running] is `20*14`";
    assert!(
        messages.iter().any(|message| message.contains(pair)),
        "{messages:?}"
    );
    assert!(
        messages
            .iter()
            .all(|message| message.contains("`19*18`") && message.contains("`20*14`")),
        "{messages:?}"
    );
    assert_eq!(audit["orders_taken"][0]["direction"], "falls");
}

#[test]
fn a_mistyped_cell_stops_new_before_anything_is_written() {
    let desk = Desk::with(&[("regular hit.csv", &HITS.replace("19", "l9"))]);
    desk.refuses(
        &[
            "new",
            "mine",
            "--from",
            "firefight",
            "--tables",
            "regular hit.csv",
        ],
        &["l9", "C4"],
    );
    assert!(!desk.path("mine").exists());
}

#[test]
fn two_sheets_that_fit_equally_are_not_guessed_between_and_can_be_named() {
    let desk = Desk::with(&[("a.csv", HITS), ("b.csv", HITS)]);
    desk.refuses(
        &[
            "new",
            "mine",
            "--from",
            "firefight",
            "--tables",
            "a.csv",
            "b.csv",
        ],
        &["a.csv", "b.csv", "TABLE="],
    );
    let made = desk
        .run(&[
            "new",
            "mine",
            "--from",
            "firefight",
            "--tables",
            "regular_hit=a.csv",
            "sniper_hit=b.csv",
        ])
        .expect(0);
    assert!(
        made.out.contains("Left built in: weapons, shotgun_hit,"),
        "{}",
        made.out
    );
    desk.run(&["mine", "--trials", "200", "--json"]).expect(0);
}

#[test]
fn a_sheet_that_only_happens_to_fit_is_not_used() {
    let desk = Desk::with(&[
        ("hits.csv", HITS),
        (
            "levels.csv",
            "level,xp\n1,100\n2,300\n3,600\n4,1000\n5,1500\n",
        ),
    ]);
    let made = desk
        .run(&[
            "new",
            "mine",
            "--from",
            "firefight",
            "--tables",
            "hits.csv",
            "levels.csv",
        ])
        .expect(0);
    assert!(made.out.contains("Not used: levels.csv"), "{}", made.out);
}

#[test]
fn any_built_in_game_takes_a_designers_labels() {
    let desk = Desk::with(&[(
        "armour.csv",
        "Armour,Needs\nCloth,2\nMail,4\nFull plate,6\n",
    )]);
    desk.run(&["new", "mine", "--tables", "armour.csv"])
        .expect(0);
    assert!(
        desk.read("mine/first_fight.toml")
            .contains("\"Full plate\"")
    );
    desk.json(&["mine", "--exact"]);
}
