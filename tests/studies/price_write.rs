//! `price --write`: each fair cost goes where the listed one was, in a copy.

use crate::harness::Desk;
use crate::price::{ARMY, desk};
use crate::reading::{assert_says, list, number, words};

/// Each figure is listed at 10.
const ROSTER: &str = "Spring list;;;\r
Unit;Models;Points;Might\r
Weak;4;40;\r
Fair;2;20;2\r
Strong;1;10;3\r
";

fn with_roster(units: &str) -> Desk {
    let roster = "[roster]\nfile = \"sheets/list.csv\"\ncolumns = { count = \"Models\", unit_cost = \"Points\" }";
    let desk = desk(&format!("rules = \"might.rules\"\n{roster}\n{units}"));
    desk.write("sheets/list.csv", ROSTER);
    desk
}

#[track_caller]
fn write(desk: &Desk, flags: &str) -> String {
    let line = format!("price army.toml --write priced {flags}");
    desk.run(&words(&line)).expect(0).err
}

#[test]
fn a_rosters_copy_differs_only_in_its_costs_and_is_fair() {
    let desk = with_roster("");
    assert_says(&write(&desk, ""), &["Saved", "list.csv"]);
    let right = ROSTER.replace("4;40", "4;20").replace("1;10", "1;15");
    assert_eq!(desk.read("priced/list.csv"), right);
    assert_eq!(desk.read("sheets/list.csv"), ROSTER);
    std::fs::remove_dir_all(desk.path("sheets")).unwrap();
    for unit in list(&desk.json(&words("price priced/army.toml"))["units"]) {
        assert!(number(&unit["margin"]).abs() < 1e-9, "{unit}");
    }
}

#[test]
fn a_scenarios_copy_keeps_its_layout_and_comments() {
    let desk = desk(ARMY);
    write(&desk, "");
    let right = ARMY
        .replace("cost = 10   #", "cost = 5   #")
        .replace("cost = 10\nmight = 3", "cost = 15\nmight = 3");
    assert_eq!(desk.read("priced/army.toml"), right);
}

#[test]
fn a_unit_that_differs_from_its_row_gets_a_cost_of_its_own() {
    let desk = with_roster("[units.weak]\n[units.fair]\n[units.strong]\nmight = 7\n");
    write(&desk, "");
    // Might of 1, 2 and 7 share 30 points.
    let right = ROSTER.replace("4;40", "4;12").replace("2;20", "2;12");
    assert_eq!(desk.read("priced/list.csv"), right);
    assert_says(&desk.read("priced/army.toml"), &["might = 7 cost = 21"]);
}

#[test]
fn a_change_that_the_copies_lack_is_pointed_out() {
    let told = write(&with_roster(""), "--set units.weak.might=2");
    assert_says(&told, &["the copies do not have it"]);
}

#[test]
fn neither_an_original_nor_an_edited_copy_is_replaced() {
    let desk = with_roster("");
    desk.refuses(&words("price army.toml --write sheets"), &["originals"]);
    write(&desk, "");
    write(&desk, "--budget 50");
    desk.edit("priced/list.csv", "Spring", "Autumn");
    desk.refuses(&words("price army.toml --write priced"), &["work of yours"]);
}
