//! Curves with no fight: several rolls on one chart, a roll as its inputs vary, and families of lines.

use serde_json::{Value, json};

use crate::harness::{Desk, assert_close, chance, mean};

const VIEWS: &str =
    "view hit[bonus: 0..4, needed: 10..12] \"Chance to hit\" { d20 + bonus >= needed }";

fn means(curve: &Value) -> Vec<f64> {
    let points = curve["points"].as_array().unwrap();
    points.iter().map(|point| mean(point, "value")).collect()
}

#[track_caller]
fn assert_means(curve: &Value, expected: impl IntoIterator<Item = f64>) {
    let expected: Vec<f64> = expected.into_iter().collect();
    assert_eq!(means(curve).len(), expected.len());
    for (found, expected) in means(curve).into_iter().zip(expected) {
        assert_close(found, expected);
    }
}

fn has_row(text: &str, row: &[&str]) -> bool {
    let is_row = |line: &str| line.split_whitespace().eq(row.iter().copied());
    text.lines().any(is_row)
}

#[test]
fn several_rolls_give_the_documents_that_each_gives_alone() {
    let desk = Desk::new();
    let rolls = ["-d6", "4d6dl1", "d6 % 2 == 0"];
    let together = desk.json(&[&["odds"], &rolls[..]].concat());
    let alone = rolls.map(|roll| desk.json(&["odds", roll]));
    assert_eq!(together, json!(alone));
}

#[test]
fn several_rolls_share_a_chart_a_table_and_a_sheet() {
    let desk = Desk::new();
    let ran = desk
        .run(&["odds", "d4", "2d2", "--out", "charts"])
        .expect(0);
    assert!(has_row(&ran.out, &["3", "50%", "75%"]), "{}", ran.out);
    assert!(desk.read("charts/odds.csv").contains("3,0.5,0.75,0.75,2d2"));
    assert!(desk.read("charts/odds.html").contains("2d2: mean 3"));
    assert!(desk.path("charts/odds.png").is_file());
}

#[test]
fn flags_after_a_roll_that_starts_with_a_hyphen_are_still_flags() {
    let report = Desk::new().json(&["odds", "-d6", "--rules", "minimal", "--seed", "3"]);
    assert_close(mean(&report, "value"), -3.5);
}

#[test]
fn a_roll_that_the_shell_split_is_refused() {
    let desk = Desk::new();
    desk.refuses(&["odds", "2d6", "+1"], &["needs quotes", "2d6 +1"]);
    desk.refuses(&["odds", "2d6", "-", "1"], &["needs quotes"]);
}

#[test]
fn a_curve_has_a_point_for_each_value() {
    let curve = Desk::new().json(&["odds", "2d20kh1 >= x", "--vary", "x=1..20"]);
    assert_means(
        &curve,
        (0..20).map(|below| 1.0 - (f64::from(below) / 20.0).powi(2)),
    );
    assert_eq!(curve["points"][4]["set"], json!({ "x": 5 }));
    assert_eq!(curve["points"][4]["method"], "exact");
}

#[test]
fn a_name_can_be_part_of_dice_or_stand_for_them() {
    let desk = Desk::new();
    let curve = |roll: &str, vary: &str| desk.json(&["odds", roll, "--vary", vary]);
    assert_means(&curve("nd6", "n=0..2"), [0.0, 3.5, 7.0]);
    assert_means(&curve("(n)d6 - n", "n=1..2"), [2.5, 5.0]);
    assert_means(&curve("2dx", "x=65..67"), [66.0, 67.0, 68.0]);
    assert_means(&curve("2d2khk", "k=1,2"), [1.75, 3.0]);
    assert_means(&curve("2 * x", "x=d4,d6+1,-3"), [5.0, 9.0, -6.0]);
    assert_means(&curve("sum(i for i in 1..n)", "n=3,4"), [6.0, 10.0]);
}

#[test]
fn two_inputs_make_a_grid_whose_last_input_changes_fastest() {
    let desk = Desk::new();
    let command = ["odds", "ndx", "--vary", "n=1..2", "--vary", "x=4,6,8"];
    assert_means(&desk.json(&command), [2.5, 3.5, 4.5, 5.0, 7.0, 9.0]);
    let lines = desk.run(&[&command[..], &["--lines"]].concat()).expect(0);
    assert!(has_row(&lines.out, &["6", "3.5", "7"]), "{}", lines.out);
}

#[test]
fn a_setting_and_a_label_of_a_game_can_vary() {
    let rules = "choice Mood = calm, angry\nsetting edge = 0\n\
                 rule mood() -> Mood { if d4 <= edge { angry } else { calm } }";
    let desk = Desk::with(&[("game.rules", rules)]);
    let ask = |roll, vary| desk.json(&["odds", "--rules", "game.rules", roll, "--vary", vary]);
    assert_means(&ask("mood() == angry", "settings.edge=1..2"), [0.25, 0.5]);
    assert_means(&ask("mood() == angry", "edge=3"), [0.75]);
    assert_means(&ask("mood() == x", "x=calm,angry"), [1.0, 0.0]);
    let command = [
        "odds",
        "--rules",
        "game.rules",
        "mood()",
        "--vary",
        "edge=0..2",
    ];
    let shown = desk.run(&command).expect(0).out;
    assert!(has_row(&shown, &["1", "75%", "25%"]), "{shown}");
}

#[test]
fn a_mistake_in_a_curve_names_its_point() {
    let desk = Desk::new();
    desk.refuses(
        &["odds", "d6/x", "--vary", "x=-1..1"],
        &["zero", "with x=0"],
    );
    desk.refuses(&["odds", "d6", "--vary", "x=1..3"], &["not in the roll"]);
    desk.refuses(&["odds", "d6", "--vary", "settings.x=1"], &["--rules"]);
    let many = [&["odds"], &["d6"; 101][..]].concat();
    desk.refuses(&many, &["limit of 100 rolls"]);
}

#[test]
fn views_need_no_round_and_no_units() {
    let scenario = "rules = \"views.rules\"\n";
    let desk = Desk::with(&[("views.rules", VIEWS), ("s.toml", scenario)]);
    for file in ["views.rules", "s.toml"] {
        let table = desk.json(&["table", file, "hit"]);
        assert_close(table["cells"][0]["value"].as_f64().unwrap(), 0.55);
    }
    let odds = desk.json(&["odds", "--rules", "views.rules", "d4"]);
    assert_close(chance(&odds, "value", 1), 0.25);
}

#[test]
fn a_table_can_be_a_family_of_lines() {
    let desk = Desk::with(&[("views.rules", VIEWS)]);
    let ran = desk
        .run(&["table", "views.rules", "hit", "--lines"])
        .expect(0);
    assert!(
        has_row(&ran.out, &["2", "65%", "60%", "55%"]),
        "{}",
        ran.out
    );
    assert!(
        desk.read("reports/views/table.html")
            .contains("needed = 11")
    );
}

#[test]
fn a_sweep_of_two_inputs_can_be_a_family_of_lines() {
    let rules = "stat health = 1\nstat aim = 1\nout when health == 0\n\
                 round { for me in standing { if d4 > me.aim { me.health = 0 } } }";
    let scenario = "rules = \"game.rules\"\nmax_rounds = 1\n[units.a]\n[units.b]\n";
    let desk = Desk::with(&[("game.rules", rules), ("s.toml", scenario)]);
    let command = "sweep s.toml --vary units.a.aim=1..4 --vary units.b.aim=0,2 --lines";
    let ran = desk.run(&command.split(' ').collect::<Vec<_>>()).expect(0);
    assert!(has_row(&ran.out, &["2", "50%", "25%"]), "{}", ran.out);
    assert!(desk.read("reports/s/sweep.html").contains("= 2"));
}
