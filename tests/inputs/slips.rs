//! Slips that are legal but change the meaning get a warning, and likely mistakes get their own fix.

use crate::harness::Desk;

const RULES: &str = r#"
choice Wind = calm, gale
choice Height = low, high
table hit[Height, Wind] -> needed d10 from "hit.csv"
stat health = 1
figure wait = 0
fight wind: Wind = calm
out when health == 0
round {
    for ship in standing {
        let foe = first(enemies of ship) else skip
        if meets(hit[low, wind]) { foe.health = 0 }
    }
}
"#;

fn desk_with(file: &str, old: &str, new: &str) -> Desk {
    let desk = Desk::with(&[
        ("sky.rules", RULES),
        ("hit.csv", "Height,calm,gale\nlow,4+,6+\nhigh,5+,7+\n"),
        (
            "raid.toml",
            "rules = \"sky.rules\"\n[units.galleon]\nside = \"navy\"\n[units.skiff]\n# end\n",
        ),
    ]);
    desk.edit(file, old, new);
    desk
}

fn warnings(file: &str, old: &str, new: &str) -> String {
    desk_with(file, old, new)
        .run(&["raid.toml", "--exact", "--json"])
        .expect(0)
        .err
}

#[track_caller]
fn assert_warns(file: &str, old: &str, new: &str, wanted: &str) {
    let said = warnings(file, old, new);
    assert!(said.contains("warning") && said.contains(wanted), "{said}");
}

#[test]
fn a_let_that_was_meant_to_change_a_variable_gets_a_warning() {
    assert_warns(
        "sky.rules",
        "let foe",
        "let wait = 2\nlet foe",
        "target.wait =",
    );
    assert_warns(
        "sky.rules",
        "let foe",
        "if d6 == 6 { let wind = gale }\nlet foe",
        "leave out `let`",
    );
}

#[test]
fn a_column_of_cells_that_is_left_out_gets_a_warning_unless_it_is_of_notes() {
    let old = "gale\nlow,4+,6+\nhigh,5+,7+";
    let new = "gale,storm\nlow,4+,6+,8+\nhigh,5+,7+,9+";
    assert_warns("hit.csv", old, new, "`storm` are not read");
    assert!(!warnings("hit.csv", old, &new.replace("storm", "page")).contains("warning"));
}

#[test]
fn a_percentage_without_its_sign_gets_a_warning() {
    assert_warns(
        "raid.toml",
        "# end",
        "[[expect]]\nmetric = \"navy.wins\"\nmax = 10",
        "\"10%\"",
    );
    assert!(
        !warnings(
            "raid.toml",
            "# end",
            "[[expect]]\nmetric = \"rounds\"\nmax = 10"
        )
        .contains("warning")
    );
    let tune = [
        "tune",
        "raid.toml",
        "--vary",
        "tables.hit[low,calm]=3..5",
        "--target",
        "rounds<=2=45..55",
        "--json",
    ];
    assert!(
        desk_with("raid.toml", "# end", "")
            .run(&tune)
            .expect(1)
            .err
            .contains("\"45%\"")
    );
}

#[test]
fn a_likely_mistake_in_a_file_gets_its_own_fix() {
    for (file, old, new, fix) in [
        (
            "sky.rules",
            "hit[low, wind]",
            "hit[wind, low]",
            "check the order",
        ),
        (
            "sky.rules",
            "meets(hit[low, wind])",
            "d100 <= 50%",
            "remainder",
        ),
        ("sky.rules", "health = 1", "health = 2d6", "to roll it once"),
        (
            "sky.rules",
            "needed d10",
            "needed d10 or under",
            "`or under`",
        ),
        ("raid.toml", "# end", "max_rounds = 3", "top of the file"),
        (
            "raid.toml",
            "# end",
            "[[expect]]\nmetric = \"rounds\"\nmin = 1\nseed = 3",
            "top of the file",
        ),
        (
            "raid.toml",
            "# end",
            "[[expect]]\nmetric = \"galleon.wins\"\nmin = 0.5",
            "not a unit: navy.wins",
        ),
        (
            "raid.toml",
            "# end",
            "[[change]]\nround = 2\nset = { \"units.skiff.count\" = 2 }",
            "cannot change",
        ),
        (
            "raid.toml",
            "# end",
            "[settings]\nwind = \"gale\"",
            "declare it as a `setting`",
        ),
    ] {
        desk_with(file, old, new).refuses(&["raid.toml"], &[fix]);
    }
}

#[test]
fn a_likely_mistake_in_a_command_gets_its_own_fix() {
    let desk = desk_with("raid.toml", "# end", "");
    desk.write("raid.baseline.json", "");
    desk.refuses(&["raid"], &["`raid.toml`"]);
    desk.refuses(
        &["sweep", "raid.toml", "--vary", "galleon.health=6..8"],
        &["put `units.`"],
    );
    desk.refuses(
        &["sweep", "raid.toml", "--vary", "units.galleon.health=6-8"],
        &["`6..8`"],
    );
}

#[test]
fn a_finding_does_not_pass_over_fights_that_mostly_stay_undecided() {
    // Each needs a 10, so both miss in 81 of 100 first rounds.
    let ran = desk_with("hit.csv", "4+", "10+")
        .run(&["raid.toml", "--exact", "--set", "max_rounds=1"])
        .expect(0);
    assert!(ran.out.contains("81% are undecided"), "{}", ran.out);
}
