//! Least and most values, rolled numbers of dice, unlike dice, the kinds of explosion, and other tools' spellings.

use crate::dice::{means, odds, ranked, refuses};
use crate::fight::{ENGINES, assert_same, assert_says, counted};
use crate::harness::{Desk, assert_close, chance, disagreement, distribution, mean};

fn mean_of(dice: &str) -> f64 {
    mean(&odds(dice), "value")
}

/// What `odds` says beside its answer.
fn warnings(dice: &str) -> String {
    Desk::new().run(&["odds", dice]).expect(0).err
}

#[test]
fn a_least_or_a_most_holds_for_each_die() {
    means("3d8min2", &[8; 3], |roll| {
        roll.iter().map(|face| *face.max(&2)).sum()
    });
    means("2d8min3max6", &[8; 2], |roll| {
        roll.iter().map(|face| *face.clamp(&3, &6)).sum()
    });
}

#[test]
fn the_number_of_dice_can_be_rolled() {
    means("(d3)d4", &[3, 4, 4, 4], |roll| {
        roll[1..=roll[0] as usize].iter().sum()
    });
    means("(d3-1)d4kh1", &[3, 4, 4], |roll| {
        roll[1..roll[0] as usize].iter().copied().max().unwrap_or(0)
    });
    refuses("(d4-2)d6", &["below zero", "max(0, d4-2)"]);
    refuses("(d6!)d6", &["limit of 10,000 dice", "min(100, d6!)"]);
}

#[test]
fn unlike_rolls_are_kept_by_their_totals() {
    means("{d4,d10}kh1", &[4, 10], |roll| roll[0].max(roll[1]));
    means("{d4,d6,d8,d6}dl1dh1", &[4, 6, 8, 6], |it| ranked(it, 1..3));
    means("{2d4, d8}kl1", &[4, 4, 8], |roll| {
        (roll[0] + roll[1]).min(roll[2])
    });
    refuses("{4d6+3d8}kh4", &["{d6,d6,d8}kh2"]);
}

#[test]
fn a_die_can_explode_once() {
    means("d6!once", &[6, 6], |roll| match roll[0] {
        6 => 6 + roll[1],
        face => face,
    });
}

/// Each die is rolled 1 / (1 - 0.2) times, and Wald's identity gives the mean.
#[test]
fn a_die_can_explode_on_a_range() {
    assert_close(mean_of("2d10!on>=9"), 2.0 * 5.5 / 0.8);
    assert_close(chance(&odds("d10!on>=9"), "value", 11), 0.02);
    assert_close(mean_of("d6!on1"), 3.5 * 1.2);
    refuses("d6!on>=1", &["never end"]);
    refuses("d6!on7", &["no face", "1 to 6"]);
}

#[test]
fn added_dice_can_count_by_themselves() {
    assert_close(mean_of("count(6d10!each>=8)"), 6.0 * 0.3 / 0.9);
    assert_close(mean_of("count(6d10!on>=9each>=8)"), 6.0 * 0.3 / 0.8);
    // The best die is a 6 if any explodes, so it is the best of the first two.
    means("2d6!eachkh1", &[6, 6], |roll| ranked(roll, 1..2));
    // The worst is the worst of the two that end their runs.
    means("2d6!eachkl1", &[5, 5], |roll| ranked(roll, 0..1));
}

#[test]
fn a_number_that_is_worked_out_in_play_gives_the_same_odds_as_one_that_is_written() {
    let desk = Desk::with(&[("game.rules", "setting n = 3\nsetting blade: dice = 2d3\n")]);
    for (in_play, written) in [
        ("(n)d4", "3d4"),
        ("roll((n - 1)d4min2)", "2d4min2"),
        ("(n + 1)d4kh3dh1", "4d4kh3dh1"),
        ("(n + 1)d4kl3dl1", "4d4kl3dl1"),
        ("(n)d4kh5", "3d4"),
        ("{blade, d6, d4}kh2", "{2d3,d6,d4}kh2"),
        ("sum(pool((n)d4))", "3d4"),
        ("count((n)d4!each >= n)", "count(3d4!each>=3)"),
        (
            "count(2d4!on>=3onceeach >= n)",
            "count(2d4!on>=3onceeach>=3)",
        ),
        ("count(4d4kl2 >= n)", "count(4d4kl2>=3)"),
    ] {
        let expected = desk.json(&["odds", written]);
        for flags in ENGINES {
            let found = desk.json(&[&["odds", "--rules", "game.rules", in_play], flags].concat());
            assert_eq!(disagreement(&expected, &found), None, "{in_play} {flags:?}");
        }
    }
}

#[test]
fn the_new_forms_are_read_in_cells_and_take_a_step() {
    let rules = "table harm[roll: 1..3] -> dice from \"harm.csv\"";
    let table = "roll,harm\n1,(d3)d8\n2,\"{d4,d10}kh1\"\n3,3d8min2\n";
    let desk = Desk::with(&[("game.rules", rules), ("harm.csv", table)]);
    let question = ["odds", "--rules", "game.rules", "harm[d3]"];
    let plain = (9.0 + 5.75 + 13.875) / 3.0;
    assert_close(mean(&desk.json(&question), "value"), plain);
    let stepped = [&question[..], &["--set", "tables.harm[*]+=1"]].concat();
    assert_close(mean(&desk.json(&stepped), "value"), plain + 1.0);
}

#[test]
fn rounding_is_read_where_it_is_of_one_division() {
    means("floor(2d6/3)", &[6, 6], |roll| (roll[0] + roll[1]) / 3);
    means("ceil((d6+1)/2)", &[6], |roll| (roll[0] + 2) / 2);
    means("round(d8/4)", &[8], |it| {
        (it[0] as f64 / 4.0).round() as i64
    });
    refuses("floor(d6/2 + d6/2)", &["`/` rounds down"]);
}

#[test]
fn a_rule_called_floor_keeps_its_meaning() {
    let rules = "rule floor(x: number) -> dice { d4 }";
    let desk = Desk::with(&[("game.rules", rules)]);
    let report = desk.json(&["odds", "--rules", "game.rules", "roll(floor(d6 / 2))"]);
    assert_close(mean(&report, "value"), 2.5);
}

#[test]
fn another_tools_spelling_is_answered_with_ours() {
    refuses("6d8cs>=6", &["`count(6d8>=6)`"]);
    refuses("3d6x", &["`3d6!`", "`3d6!each`"]);
    refuses("3d10x>=9", &["`3d10!on>=9`"]);
    refuses("d6xo", &["`d6!once`"]);
    refuses("8d6mi2", &["`8d6min2`"]);
    refuses("output [highest 3 of 4d6]", &["`4d6kh3`"]);
    refuses("2@4d6", &["`4d6kh2kl1`"]);
}

#[test]
fn a_form_that_tools_read_differently_gets_a_warning_that_either_spelling_silences() {
    for (form, ours, theirs) in [
        ("2d8!>=7", "2d8! >= 7", "2d8!on>=7"),
        ("8d6>=5", "8d6 >= 5", "count(8d6>=5)"),
        ("count(6d10!>=7)", "count(6d10!!>=7)", "count(6d10!each>=7)"),
        ("2d4!kh1", "2d4!!kh1", "2d4!eachkh1"),
        ("d8x8", "d8*8", "d8!"),
        ("2d6ro<2", "2d6ro<=1", "2d6ro<=2"),
    ] {
        assert_says(&warnings(form), &["warning", ours, theirs]);
        assert_eq!(warnings(ours) + &warnings(theirs), "", "{form}");
        let desk = Desk::new();
        let [before, after] = [form, ours].map(|dice| desk.json(&["odds", dice]));
        assert_eq!(disagreement(&before, &after), None, "{form}");
    }
    for plain in ["2d10x2", "d8!>=10", "3d6>=10", "d6>=5", "{d8!,d6!}kh1"] {
        assert_eq!(warnings(plain), "");
    }
}

#[test]
fn the_warning_is_given_once_in_rules_in_cells_and_in_scenarios() {
    let rules = "table harm[roll: 1..2] -> dice from \"harm.csv\"\n\
                 stat health = 9\nstat blow: dice = d4\nout when health <= 0\n\
                 round { for me in standing {\n\
                 if 2d8!>=7 { me.health -= harm[d2] + me.blow + count(2d10! >= me.health) }\n} }";
    let scenario = "rules = \"game.rules\"\n[units.a]\nblow = \"d4x4\"\n[units.b]\n";
    let desk = Desk::with(&[
        ("game.rules", rules),
        ("harm.csv", "roll,harm\n1,d6x6\n2,d6x6\n"),
        ("s.toml", scenario),
    ]);
    let said = desk.run(&["trace", "s.toml"]).expect(0).err;
    let places = ["game.rules:6", "`harm[1]`", "s.toml:3", "2d10!each"];
    assert_says(&said, &places);
    assert_eq!(said.matches("warning:").count(), 4, "{said}");
}

#[test]
fn what_needs_no_game_needs_no_rules() {
    let desk = Desk::new();
    type Score = fn(&[i64]) -> i64;
    let cases: [(&str, Score); 4] = [
        ("roll(2, d6) % 3", |roll| (roll[0] + roll[1]) % 3),
        ("let x = d6; x * x + d6", |it| it[0] * it[0] + it[1]),
        ("highest(pool(2d6))", |roll| roll[0].max(roll[1])),
        ("if d6 > 4 { d6 } else { 0 }", |it| it[1] * (it[0] / 5)),
    ];
    for (text, score) in cases {
        let found = distribution(&desk.json(&["odds", text]), "value");
        assert_same(&found, &counted(&[6, 6], score), text);
    }
    refuses("skill_check(65)", &["--rules"]);
    refuses("d20 + bonus", &["--vary"]);
}
