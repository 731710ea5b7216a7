//! The form of a scenario changes its file in one place, and leaves the rest as it was typed.

use serde_json::{Value, json};

use crate::client::Bench;
use crate::duel::{self, SCENARIO, first_wins};
use crate::harness::{Desk, assert_close, mean};

fn change(change: Value) -> Value {
    json!({ "call": "edit", "edit": { "kind": "scenario", "scenario": "duel.toml", "change": change } })
}

fn of_ann(stat: &str, text: &str) -> Value {
    json!({ "kind": "value", "place": { "of": "unit", "unit": "ann", "name": stat }, "text": text })
}

/// The text of the duel's file, once some changes are saved.
fn saved(desk: &Desk, changes: impl IntoIterator<Item = Value>) -> String {
    let bench = Bench::open(desk);
    for each in changes {
        bench.call(change(each));
    }
    bench.save();
    desk.read("duel.toml")
}

fn plain_desk(scenario: &str) -> Desk {
    let desk = duel::desk();
    desk.write("duel.toml", scenario);
    desk
}

#[test]
fn a_value_keeps_its_comment_and_the_line_ends_of_its_file() {
    let windows = SCENARIO.replace('\n', "\r\n");
    let text = saved(&plain_desk(&windows), [of_ann("bonus", "3")]);
    assert_eq!(text, windows.replace("bonus = 0 ", "bonus = 3 "));
}

#[test]
fn an_empty_field_goes_back_to_its_default() {
    let text = saved(&plain_desk(SCENARIO), [of_ann("armour", "")]);
    assert_eq!(text, SCENARIO.replace("armour = \"heavy\"\n", ""));
}

#[test]
fn a_bad_value_is_refused_with_its_fix() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    bench.refuses(change(of_ann("bonus", "11")), "0 to 10");
    bench.refuses(change(of_ann("skill", "vetran")), "did you mean `veteran`");
    bench.refuses(change(of_ann("count", "some")), "whole number");
    assert_eq!(bench.status()["unsaved_files"], 0);
}

#[test]
fn the_form_lists_labels_and_defaults_from_the_rules() {
    let desk = duel::desk();
    let form = Bench::open(&desk).call(json!({ "call": "form", "scenario": "duel.toml" }));
    let field = |label: &str| {
        let mut fields = form["units"][1]["fields"].as_array().unwrap().iter();
        fields.find(|field| field["label"] == label).unwrap()
    };
    assert_eq!(field("skill")["given"], "veteran");
    assert_eq!(field("skill")["choices"], json!(duel::SKILLS));
    assert_eq!(
        [&field("health")["given"], &field("health")["usual"]],
        [&json!(null), &json!("1")]
    );
}

#[test]
fn a_renamed_unit_keeps_its_turn_however_the_units_are_written() {
    let inline = "rules = \"duel.rules\"\nunits = { ann = { armour = \"heavy\" }, bob = { skill = \"veteran\" } }\n";
    for scenario in [SCENARIO, inline] {
        let desk = plain_desk(scenario);
        let text = saved(
            &desk,
            [json!({ "kind": "rename_unit", "unit": "ann", "name": "Anna" })],
        );
        assert_eq!(text, scenario.replace("ann", "Anna"));
    }
}

#[test]
fn a_copy_of_a_unit_fights_on_its_side_with_its_stats() {
    let before = SCENARIO.replace("[units.bob]\n", "[units.bob]\nside = \"men\"\n");
    let desk = plain_desk(&before);
    let text = saved(&desk, [json!({ "kind": "copy_unit", "unit": "bob" })]);
    let copy = "[units.\"bob 2\"]\nside = \"men\"\narmour = \"light\"\nskill = \"veteran\"\n";
    assert_eq!(text, format!("{before}\n{copy}"));
    let remove = json!({ "kind": "remove_unit", "unit": "bob 2" });
    assert_eq!(saved(&desk, [remove]), before);
}

#[test]
fn a_unit_that_was_its_own_side_leaves_its_name_to_the_side_when_another_joins() {
    let desk = plain_desk(SCENARIO);
    saved(&desk, [json!({ "kind": "copy_unit", "unit": "bob" })]);
    // A round of three ends with her hit (1/2), or else with one of theirs (1/2 of 3/4). After her hit, the last Bob
    // strikes first, and she wins one in three.
    let wins = (0.5 / 3.0) / (0.5 + 0.5 * 0.75);
    assert_close(
        mean(&desk.json(&["duel.toml", "--exact"]), "bob.wins"),
        1.0 - wins,
    );
}

#[test]
fn the_encounters_follow_a_unit_that_is_copied_renamed_or_removed() {
    let encounter = |units: &str| format!("\n[[encounter]]\nunits = {units}\n");
    let units = "rules = \"duel.rules\"\n[units.ann]\n[units.bob]\nside = \"men\"\n[units.cy]\nside = \"men\"\n";
    let desk = plain_desk(&format!(
        "{units}{}{}",
        encounter("\"bob\""),
        encounter("[\"cy\"]")
    ));
    let changes = [
        json!({ "kind": "copy_unit", "unit": "bob" }),
        json!({ "kind": "rename_unit", "unit": "bob", "name": "Rob" }),
        json!({ "kind": "remove_unit", "unit": "cy" }),
    ];
    let text = saved(&desk, changes);
    assert!(text.ends_with(&encounter("[\"Rob\", \"bob 2\"]")), "{text}");
}

#[test]
fn a_unit_from_the_roster_keeps_its_row_under_another_name() {
    let desk = plain_desk("rules = \"duel.rules\"\nroster = \"army.csv\"\n[units.ann]\n");
    desk.write(
        "army.csv",
        "unit,armour,skill\nann,heavy,trained\nbob,none,green\n",
    );
    let bench = Bench::open(&desk);
    bench.call(change(json!({ "kind": "enlist", "unit": "bob" })));
    bench.call(change(
        json!({ "kind": "rename_unit", "unit": "bob", "name": "Robert" }),
    ));
    assert_close(bench.wins("duel.toml"), first_wins(6, 19));
}

#[test]
fn a_range_that_is_wanted_gets_the_verdict_of_check() {
    let desk = plain_desk(SCENARIO);
    let bench = Bench::open(&desk);
    let want = |range: Value| change(json!({ "kind": "want", "number": 0, "range": range }));
    assert_eq!(bench.settled("duel.toml")["check"]["verdict"], json!(null));
    // Ann wins two in three.
    for (range, verdict, status) in [
        (
            json!({ "metric": "ann.wins", "min": "45%", "max": "55%" }),
            "fail",
            1,
        ),
        (json!({ "max": "0.7" }), "pass", 0),
    ] {
        bench.call(want(range));
        assert_eq!(bench.settled("duel.toml")["check"]["verdict"], verdict);
        bench.save();
        desk.run(&["check", "."]).expect(status);
    }
    bench.refuses(want(json!({ "min": "80%" })), "above its `max`");
    bench.refuses(want(json!({ "metric": "ann.wns" })), "ann.wins");
    bench.call(want(json!(null)));
    bench.save();
    assert_eq!(desk.read("duel.toml"), SCENARIO);
}

#[test]
fn changing_one_inherited_range_keeps_the_others() {
    let ranges =
        "[[expect]]\nmetric = \"ann.wins\"\nmin = 0.5\n[[expect]]\nmetric = \"rounds\"\nmax = 3\n";
    let desk = plain_desk("extends = \"base/duel.toml\"\n");
    desk.write(
        "base/duel.toml",
        SCENARIO.replace("duel.rules", "../duel.rules") + ranges,
    );
    saved(
        &desk,
        [json!({ "kind": "want", "number": 0, "range": { "min": "0.6" } })],
    );
    let checked = desk.json(&["check", "duel.toml"]).to_string();
    assert!(
        checked.contains("\"min\":0.6") && checked.contains("\"max\":3"),
        "{checked}"
    );
}

#[test]
fn a_new_scenario_is_a_copy_under_a_file_name_that_is_safe_and_free() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    for (name, file) in [
        ("Duel", "duel_2.toml"),
        ("../At <dawn>!", "at_dawn.toml"),
        ("?", "scenario.toml"),
    ] {
        let added =
            bench.edit(json!({ "kind": "add_scenario", "like": "duel.toml", "name": name }));
        assert_eq!(added["added"], file);
        assert_eq!(bench.settled(file)["name"], name);
    }
}

#[test]
fn a_mistake_in_the_rules_comes_with_its_line() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    let text = duel::RULES.replace("attacker.hits", "attacker.hts");
    bench.edit(json!({ "kind": "text", "file": "duel.rules", "text": text }));
    let shown = bench.settled("duel.toml");
    let line = text.lines().position(|line| line.contains("hts")).unwrap() + 1;
    assert_eq!(shown["mistakes"][0]["file"], "duel.rules");
    assert_eq!(shown["mistakes"][0]["line"], line);
    assert_eq!(shown["glance"], json!(null));
}

#[test]
fn a_copy_of_built_in_rules_plays_the_same_fight() {
    let desk = Desk::with(&[("duel.toml", "rules = \"minimal\"\n[units.a]\n[units.b]\n")]);
    let bench = Bench::open(&desk);
    let before = bench.wins("duel.toml");
    bench.edit(json!({ "kind": "copy_rules", "scenario": "duel.toml" }));
    let texts = bench.call(json!({ "call": "texts", "scenario": "duel.toml" }));
    assert_eq!(
        [&texts[0]["file"], &texts[0]["home"]],
        ["minimal/minimal.rules", "folder"]
    );
    assert_close(bench.wins("duel.toml"), before);
}
