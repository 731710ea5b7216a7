//! `sweep`: each kind of input, each way to write its values, and grids of them.

use serde_json::{Value, json};

use crate::duel::{self, ARMOURS, NEEDED, SKILLS, first_wins};
use crate::harness::{assert_close, mean};
use crate::reading::{assert_estimates, assert_says, list, rows, words};

fn points(flags: &str) -> Vec<Value> {
    list(&duel::desk().json(&words(&format!("sweep duel.toml {flags}")))["points"]).to_vec()
}

/// Asserts the values that one input takes, and Ann's wins at each.
#[track_caller]
fn assert_line(vary: &str, values: Value, wins: impl Fn(&Value) -> f64) {
    let points = points(&format!("--vary {vary}"));
    let path = vary.split_once('=').unwrap().0;
    assert_eq!(
        points
            .iter()
            .map(|point| point["set"][path].clone())
            .collect::<Value>(),
        values
    );
    points
        .iter()
        .for_each(|point| assert_close(mean(point, "ann.wins"), wins(&point["set"][path])));
}

fn whole(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

fn place(labels: [&str; 3], value: &Value) -> usize {
    labels.iter().position(|label| value == label).unwrap()
}

#[test]
fn a_range_holds_both_ends_and_may_take_steps() {
    let wins = |bonus: &Value| first_wins(11 - whole(bonus), 11);
    assert_line("units.ann.bonus=1..4", json!([1, 2, 3, 4]), wins);
    assert_line("units.ann.bonus=3..3", json!([3]), wins);
    assert_line("units.ann.bonus=0..10:5", json!([0, 5, 10]), wins);
    assert_line("units.ann.bonus=0..10:4", json!([0, 4, 8]), wins);
    assert_line("units.ann.bonus=7,0,2", json!([7, 0, 2]), wins);
}

#[test]
fn all_is_every_label_both_flags_or_every_face() {
    let wins = |skill: &Value| first_wins(NEEDED[1][place(SKILLS, skill)], 11);
    assert_line("units.ann.skill=all", json!(SKILLS), wins);
    assert_line(
        "units.ann.skill=veteran,green",
        json!(["veteran", "green"]),
        wins,
    );
    assert_line("units.bob.asleep=all", json!([false, true]), |asleep| {
        if asleep == true { 1.0 } else { 2.0 / 3.0 }
    });
    assert_line(
        "tables.hit[light,trained]=all",
        (1..=20).collect(),
        |needed| first_wins(whole(needed), 11),
    );
}

#[test]
fn a_cell_takes_anything_that_it_could_hold() {
    let wins = |needed: &Value| {
        if needed == "-" {
            0.0
        } else {
            first_wins(16, 11)
        }
    };
    assert_line(
        "tables.hit[light,trained]=16,11*11,-",
        json!([16, "11*11", "-"]),
        wins,
    );
}

#[test]
fn an_amount_is_added_to_each_cell_of_a_pattern_afresh_at_each_point() {
    assert_line("tables.hit[*,*]+=-2..2", json!([-2, -1, 0, 1, 2]), |by| {
        first_wins(11 + whole(by), 11 + whole(by))
    });
    assert_line("tables.hit[heavy,*]+=-1,3", json!([-1, 3]), |by| {
        first_wins(11, 11 + whole(by))
    });
}

#[test]
fn a_count_and_the_round_limit_can_be_varied() {
    // Against two, Ann has to hit and then see the last miss, or miss and see both miss: w = 1/2 × 1/3 + w/8.
    assert_line("units.bob.count=1..2", json!([1, 2]), |count| {
        if count == 1 { 2.0 / 3.0 } else { 4.0 / 21.0 }
    });
    assert_line("max_rounds=1..3", json!([1, 2, 3]), |most| {
        2.0 / 3.0 * (1.0 - 0.25_f64.powi(whole(most) as i32))
    });
}

#[test]
fn a_setting_can_be_varied() {
    let desk = duel::desk();
    desk.edit(
        "duel.rules",
        "stat asleep",
        "setting daylight: 0..2 = 0\nstat asleep",
    );
    desk.edit("duel.rules", "attacker.bonus)", "daylight)");
    let report = desk.json(&words("sweep duel.toml --vary settings.daylight=all"));
    for light in 0..=2 {
        assert_close(
            mean(&report["points"][light as usize], "ann.wins"),
            first_wins(11 - light, 11 - light),
        );
    }
}

#[test]
fn a_unit_may_be_left_out_at_one_point() {
    let desk = duel::desk_with("side = \"red\"\n[units.cat]\nside = \"red\"\nskill = \"veteran\"");
    let report = desk.json(&words(
        "sweep duel.toml --vary units.cat.count=0..1 --metric ann.wins --metric cat.hits",
    ));
    assert_close(mean(&report["points"][0], "ann.wins"), 2.0 / 3.0);
    assert_close(mean(&report["points"][1], "ann.wins"), 4.0 / 21.0);
}

#[test]
fn set_applies_at_every_point_and_vary_wins_over_it() {
    let points =
        points("--vary units.ann.bonus=0,2 --set units.bob.bonus=5 --set units.ann.bonus=9");
    assert_close(mean(&points[0], "ann.wins"), first_wins(11, 6));
    assert_close(mean(&points[1], "ann.wins"), first_wins(9, 6));
}

#[test]
fn two_inputs_make_a_map() {
    let desk = duel::desk();
    let ran = desk
        .run(&words(
            "sweep duel.toml --vary units.ann.bonus=0,5 --vary units.bob.bonus=0,5,10",
        ))
        .expect(0);
    assert_says(
        &ran.out,
        &["0 [66.67%] 57.14% 50%", "5 85.71% 80% 75%", "exactly"],
    );
    let rows: Vec<_> = rows(&desk, "reports/duel/sweep.csv")
        .into_iter()
        .filter(|row| row["metric"] == "ann.wins")
        .collect();
    assert_eq!(rows.len(), 6);
    for row in rows {
        let [ann, bob] = ["units.ann.bonus", "units.bob.bonus"]
            .map(|column| 11 - row[column].parse::<i64>().unwrap());
        assert_close(row["mean"].parse().unwrap(), first_wins(ann, bob));
    }
}

#[test]
fn three_inputs_make_a_map_for_each_value_of_the_third() {
    let desk = duel::desk();
    let vary = "--vary units.ann.skill=all --vary units.bob.armour=all --vary units.bob.bonus=0,5";
    let report = desk.json(&words(&format!("sweep duel.toml {vary} --out maps")));
    let mut seen = std::collections::BTreeSet::new();
    for point in list(&report["points"]) {
        let set = &point["set"];
        let needed = NEEDED[place(ARMOURS, &set["units.bob.armour"])]
            [place(SKILLS, &set["units.ann.skill"])];
        assert_close(
            mean(point, "ann.wins"),
            first_wins(needed, 11 - whole(&set["units.bob.bonus"])),
        );
        seen.insert(set.to_string());
    }
    assert_eq!(seen.len(), 18);
    let page = desk.read("maps/sweep.html");
    assert_eq!(page.matches("<td title=").count(), 18);
    assert_says(
        &page,
        &[
            "s bonus: 0</h3>",
            "<table",
            "40%",
            "</table>",
            "s bonus: 5</h3>",
            "<table",
            "30.77%",
        ],
    );
}

#[test]
fn each_sampled_point_has_an_interval_and_a_stream_of_its_own() {
    let points = points(
        "--vary max_rounds=90..99 --sample --trials 20000 --metric ann.wins --metric rounds",
    );
    for point in &points {
        assert_eq!(point["method"], "sample");
        assert_estimates(&point["metrics"]["ann.wins"], 2.0 / 3.0);
        assert_estimates(&point["metrics"]["rounds"], 4.0 / 3.0);
    }
    assert!(
        points
            .iter()
            .any(|point| mean(point, "ann.wins") != mean(&points[0], "ann.wins"))
    );
}

#[test]
fn a_bad_input_or_value_is_refused_before_anything_is_written() {
    let desk = duel::desk();
    let refusals: [(&str, &[&str]); 9] = [
        ("units.ann.bonsu=0..2", &["bonsu", "`bonus`"]),
        ("units.ann.skill=green,vetran", &["vetran", "`veteran`"]),
        ("units.ann.bonus=0..11", &["11", "10"]),
        ("units.ann.bonus=5..1", &["range"]),
        ("units.ann.bonus=0..5:0", &["step"]),
        ("units.ann.bonus=1,,2", &["missing"]),
        ("units.ann.count=all", &["`all`", "range"]),
        ("units.ann.bonus=0,1 --vary units.ann.bonus=2", &["twice"]),
        (
            "max_rounds=1..1000 --vary units.ann.count=1..101",
            &["100,000"],
        ),
    ];
    refusals.iter().for_each(|(vary, says)| {
        desk.refuses(&words(&format!("sweep duel.toml --vary {vary}")), says)
    });
    assert!(!desk.path("reports").exists());
}
