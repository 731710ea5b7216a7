//! `table`: what each cell of a table or a view really means.

use serde_json::Value;

use crate::duel::{self, ARMOURS, NEEDED, SKILLS, hits};
use crate::harness::{Desk, assert_close, project};
use crate::reading::{assert_says, cell, list, number, rows, words};

fn shipped(scenario: &str, more: &str) -> Value {
    Desk::new().json(
        &[
            &["table", &project(&format!("scenarios/{scenario}.toml"))][..],
            &words(more),
        ]
        .concat(),
    )
}

#[track_caller]
fn assert_values(report: &Value, values: &[(&str, f64)]) {
    values
        .iter()
        .for_each(|(labels, right)| assert_close(number(&cell(report, labels)["value"]), *right));
}

/// Asserts each cell of a duel's table or view, from the chance to hit with it.
#[track_caller]
fn assert_every_cell(command: &str, right: impl Fn(f64) -> f64) {
    let report = duel::desk().json(&words(command));
    assert_eq!(list(&report["cells"]).len(), 9);
    for (armour, row) in ARMOURS.iter().zip(NEEDED) {
        for (skill, needed) in SKILLS.iter().zip(row) {
            assert_values(
                &report,
                &[(&format!("{armour},{skill}"), right(hits(needed)))],
            );
        }
    }
}

#[test]
fn a_needed_roll_becomes_its_chance() {
    assert_every_cell("table duel.toml hit", |chance| chance);
}

#[test]
fn a_view_of_a_designers_own_is_worked_out_for_every_cell() {
    assert_every_cell("table duel.toml two_hits", |chance| chance * chance);
}

#[test]
fn against_takes_the_second_from_the_first() {
    assert_every_cell("table duel.toml hit --against two_hits", |chance| {
        chance - chance * chance
    });
    assert_every_cell("table duel.toml two_hits --against hit", |chance| {
        chance * chance - chance
    });
    let report = shipped("sniper", "sniper_hit --against regular_hit");
    assert_values(
        &report,
        &[
            ("standing,expert,still", 0.8 - 0.7),
            ("full_cover,poor,still", 0.05 * 0.4 - 0.1 * 0.3),
        ],
    );
}

#[test]
fn a_chain_multiplies_and_a_dash_is_impossible() {
    let report = shipped("sniper", "regular_hit");
    assert_values(
        &report,
        &[
            ("half_cover,poor,walking", 0.1 * 0.4),
            ("full_cover,poor,running", 0.0),
        ],
    );
    assert_eq!(cell(&report, "half_cover,poor,walking")["text"], "19*13");
}

#[test]
fn dice_become_their_mean() {
    assert_values(
        &shipped("sniper", "damage"),
        &[
            ("1-4,regular", 1.0),
            ("11-15,shotgun", 6.0),
            ("16-19,sniper", 11.0),
        ],
    );
}

#[test]
fn a_change_shows_in_the_table_and_in_its_views() {
    let desk = duel::desk();
    for (name, right) in [("hit", 0.2), ("two_hits", 0.04)] {
        let report = desk.json(&[
            "table",
            "duel.toml",
            name,
            "--set",
            "tables.hit[light,*]+=1",
        ]);
        assert_values(&report, &[("light,green", right)]);
    }
}

#[test]
fn the_terminal_keeps_the_tables_own_layout_and_the_csv_has_every_cell() {
    let desk = duel::desk();
    desk.write(
        "hit.csv",
        "armour,veteran,green,trained\nheavy,11,19,16\nnone,3,11,6\nlight,6,16,11\n",
    );
    let ran = desk.run(&words("table duel.toml hit")).expect(0);
    assert_says(
        &ran.out,
        &[
            "veteran green trained",
            "heavy 50% 10% 25%",
            "none 90% 50% 75%",
            "light 75% 25% 50%",
        ],
    );
    let rows = rows(&desk, "reports/duel/table.csv");
    assert_eq!(
        (
            rows.len(),
            rows[1]["cell"].as_str(),
            rows[1]["text"].as_str()
        ),
        (9, "heavy, green", "19")
    );
    assert_close(rows[1]["value"].parse().unwrap(), 0.1);
}

#[test]
fn without_a_name_every_table_and_view_is_listed() {
    assert_says(
        &duel::desk().run(&words("table duel.toml")).expect(0).out,
        &["hit", "two_hits Chance to hit twice"],
    );
}

#[test]
fn firefight_shows_the_chance_to_hit_and_to_kill_with_each_chart() {
    // The chance of 10 damage or more, row by row of the damage chart.
    let charts = [
        ("regular", 0.05),
        ("shotgun", 0.05 + 0.2 * 15.0 / 36.0),
        ("sniper", 0.05 + 0.2 * 26.0 / 36.0 + 0.25 / 6.0),
    ];
    for (chart, kills) in charts {
        let set = format!("--set tables.{chart}_hit[prone,good,still]=9");
        assert_values(
            &shipped("sniper", &format!("{chart}_hit_chance {set}")),
            &[("prone,good,still", 0.6)],
        );
        assert_values(
            &shipped("sniper", &format!("{chart}_kill_chance {set}")),
            &[("prone,good,still", 0.6 * kills)],
        );
    }
}

#[test]
fn firefight_shows_the_chance_that_a_grenade_kills() {
    // A throw that needs 11 kills outright. A miss by 1 or 2 rolls 3d6, and by 3 or 4 rolls 2d6. Cover stops both.
    let exposed = 0.5 + 0.1 * 135.0 / 216.0 + 0.1 * 6.0 / 36.0;
    assert_values(
        &shipped("sniper", "grenade_kill_chance"),
        &[
            ("expert,exposed,strong", exposed),
            ("expert,covered,strong", 0.5),
        ],
    );
}

#[test]
fn cryptworld_shows_each_result_and_the_mean_loss_by_strike_number_and_column() {
    // In column 3 a margin of 0 to 4 is L, 5 to 29 is M, and 30 to 49 is H. Their means are 11, 22 and 33.
    let results = [
        ("50,miss,3", 0.5),
        ("50,S,3", 0.0),
        ("50,L,3", 0.05),
        ("50,M,3", 0.25),
        ("50,H,3", 0.2),
        ("50,C,3", 0.0),
    ];
    assert_values(&shipped("melee", "result_chance"), &results);
    assert_values(
        &shipped("melee", "mean_stamina_loss"),
        &[("50,3", 0.05 * 11.0 + 0.25 * 22.0 + 0.2 * 33.0)],
    );
}

#[test]
fn an_unknown_name_or_two_of_different_shapes_are_refused() {
    let desk = duel::desk();
    let sniper = project("scenarios/sniper.toml");
    desk.refuses(
        &words("table duel.toml two_hit"),
        &["two_hit", "`two_hits`"],
    );
    desk.refuses(
        &words("table duel.toml hit --against hti"),
        &["hti", "`hit`"],
    );
    desk.refuses(
        &["table", &sniper, "sniper_hit", "--against", "damage"],
        &["sniper_hit", "damage", "labels"],
    );
}
