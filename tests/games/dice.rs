//! Every form of dice notation, through `odds`, against a count of every roll.

use serde_json::Value;

use crate::fight::{ENGINES, assert_same, assert_says, binomial, counted};
use crate::harness::{Desk, assert_close, chance, disagreement, distribution, mean};

/// The exact odds, once each engine has agreed with them on the same dice in a game.
#[track_caller]
pub fn odds(dice: &str) -> Value {
    let desk = Desk::with(&[("cup.rules", "setting thrown: dice = 0\n")]);
    let exact = desk.json(&["odds", dice]);
    assert_eq!(exact["method"], "exact");
    let setting = format!("settings.thrown={dice}");
    for flags in ENGINES {
        let in_rules = desk.json(
            &[
                &[
                    "odds",
                    "--rules",
                    "cup.rules",
                    "roll(thrown)",
                    "--set",
                    &setting,
                ],
                flags,
            ]
            .concat(),
        );
        assert_eq!(
            disagreement(&exact, &in_rules),
            None,
            "{dice} with {flags:?}"
        );
    }
    exact
}

#[track_caller]
pub fn means(written: &str, dice: &[i64], score: impl Fn(&[i64]) -> i64) {
    assert_same(
        &distribution(&odds(written), "value"),
        &counted(dice, score),
        written,
    );
}

/// The sum of the dice at these places, counted from the lowest.
pub fn ranked(roll: &[i64], places: std::ops::Range<usize>) -> i64 {
    let mut sorted = roll.to_vec();
    sorted.sort_unstable();
    sorted[places].iter().sum()
}

#[track_caller]
pub fn refuses(dice: &str, wanted: &[&str]) {
    Desk::new().refuses(&["odds", dice], wanted);
}

#[test]
fn plain_dice_are_added_up() {
    means("3d6", &[6; 3], |roll| roll.iter().sum());
    means("d20", &[20], |roll| roll[0]);
    means("D6", &[6], |roll| roll[0]);
    means("0d6", &[], |_| 0);
}

#[test]
fn percentile_digit_and_fudge_dice_have_their_own_faces() {
    means("d%", &[100], |roll| roll[0]);
    means("d66", &[6, 6], |roll| 10 * roll[0] + roll[1]);
    means("4dF", &[3; 4], |roll| {
        roll.iter().map(|face| face - 2).sum()
    });
}

#[test]
fn a_die_can_list_its_faces() {
    means("d{0,0,1,2}", &[4], |roll| (roll[0] - 2).max(0));
    means("2d{-1,5}", &[2, 2], |roll| {
        roll.iter().map(|face| 6 * face - 7).sum()
    });
}

#[test]
fn arithmetic_has_the_usual_precedence() {
    means("d4+d6*2-1", &[4, 6], |roll| roll[0] + roll[1] * 2 - 1);
    means("(d4+d6)*2", &[4, 6], |roll| (roll[0] + roll[1]) * 2);
    means("10 - d4 - d4", &[4, 4], |roll| 10 - roll[0] - roll[1]);
    means("2d10x2", &[10, 10], |roll| (roll[0] + roll[1]) * 2);
    means("d6*d6", &[6, 6], |roll| roll[0] * roll[1]);
}

#[test]
fn three_times_a_die_is_one_die_tripled() {
    means("3*d6", &[6], |roll| 3 * roll[0]);
}

#[test]
fn division_rounds_down_below_zero_too() {
    means("d6/2", &[6], |roll| roll[0] / 2);
    means("(d6-4)/2", &[6], |roll| {
        ((roll[0] - 4) as f64 / 2.0).floor() as i64
    });
    means("d6/(0-d4)", &[6, 4], |roll| {
        (roll[0] as f64 / -roll[1] as f64).floor() as i64
    });
    means("6/d{-2,3}", &[2], |roll| if roll[0] == 1 { -3 } else { 2 });
}

#[test]
fn min_max_and_abs_work_on_totals() {
    means("min(d6, d8)", &[6, 8], |roll| roll[0].min(roll[1]));
    means("max(2d4, d6, 3)", &[4, 4, 6], |roll| {
        (roll[0] + roll[1]).max(roll[2]).max(3)
    });
    means("abs(d6-d6)", &[6, 6], |roll| (roll[0] - roll[1]).abs());
}

#[test]
fn dice_are_kept_and_dropped_from_either_end() {
    means("3d6kh2", &[6; 3], |roll| ranked(roll, 1..3));
    means("3d6kl1", &[6; 3], |roll| ranked(roll, 0..1));
    means("4d6dh1", &[6; 4], |roll| ranked(roll, 0..3));
    means("4d6dl1", &[6; 4], |roll| ranked(roll, 1..4));
}

#[test]
fn keeping_and_dropping_apply_in_the_order_written() {
    means("4d4kh3kl1", &[4; 4], |roll| ranked(roll, 1..2));
    means("4d4kl3kh1", &[4; 4], |roll| ranked(roll, 2..3));
    means("5d4dl1dh1", &[4; 5], |roll| ranked(roll, 1..4));
}

#[test]
fn advantage_and_ability_scores_have_their_published_means() {
    assert_close(mean(&odds("2d20kh1"), "value"), 13.825);
    assert_close(mean(&odds("4d6dl1"), "value"), 12.2445987654);
}

#[test]
fn an_explosion_is_not_cut_short() {
    assert_close(mean(&odds("d8!>=10"), "value"), 7.0 / 64.0);
    let report = odds("d6!");
    assert_close(mean(&report, "value"), 3.5 * 6.0 / 5.0);
    assert_close(chance(&report, "value", 6), 0.0);
    assert_close(chance(&report, "value", 61) * 6f64.powi(11), 1.0);
    assert!(report["cut"].as_f64().unwrap() <= 1e-12);
    assert_close(mean(&odds("3d6!"), "value"), 3.0 * 4.2);
}

#[test]
fn a_die_with_its_additions_counts_as_one_die() {
    assert_close(mean(&odds("2d6!kh1>=7"), "value"), 11.0 / 36.0);
    assert_same(
        &distribution(&odds("count(3d6!>=7)"), "value"),
        &binomial(3, 1.0 / 6.0),
        "count",
    );
}

#[test]
fn a_reroll_is_made_once_or_until_it_no_longer_applies() {
    means("d6ro1", &[6, 6], |roll| {
        if roll[0] == 1 { roll[1] } else { roll[0] }
    });
    means("2d6ro<=2", &[6; 4], |roll| {
        roll.chunks(2)
            .map(|die| if die[0] <= 2 { die[1] } else { die[0] })
            .sum()
    });
    means("d6rr1", &[5], |roll| roll[0] + 1);
    means("2d6rr<=2", &[4, 4], |roll| roll[0] + roll[1] + 4);
    means("4d4rr1dl1", &[3; 4], |roll| ranked(roll, 1..4) + 3);
}

#[test]
fn a_comparison_is_of_the_total() {
    means("3d6>=10", &[6; 3], |roll| {
        (roll.iter().sum::<i64>() >= 10).into()
    });
    means("2d6<7", &[6; 2], |roll| (roll[0] + roll[1] < 7).into());
    means("d6==d6", &[6; 2], |roll| (roll[0] == roll[1]).into());
}

#[test]
fn nine_d4_beat_six_d6_as_in_project_euler_205() {
    assert!((mean(&odds("9d4 > 6d6"), "value") - 0.5731441).abs() < 5e-8);
}

#[test]
fn count_tests_the_dice_one_by_one() {
    assert_same(
        &distribution(&odds("count(8d6>=5)"), "value"),
        &binomial(8, 1.0 / 3.0),
        "count",
    );
    means("count(3d6kh2>=5)", &[6; 3], |roll| {
        roll.iter().filter(|face| **face >= 5).count().min(2) as i64
    });
}

#[test]
fn a_form_that_tools_read_differently_is_refused_with_both_spellings() {
    refuses("4d6d1", &["4d6dl1", "4d6dh1"]);
    refuses("4d6k3", &["4d6kh3", "4d6kl3"]);
    refuses("d6r1", &["d6ro1", "d6rr1"]);
}

#[test]
fn a_roll_that_could_never_end_is_refused() {
    for dice in ["d1!", "d6rr<=6", "d{2,2}!", "d6rr<=5!"] {
        refuses(dice, &["never end"]);
    }
}

#[test]
fn a_divisor_that_can_be_zero_is_refused() {
    for dice in ["d6/0", "d6/(d2-1)", "6/dF"] {
        refuses(dice, &["divisor can be zero"]);
    }
}

#[test]
fn a_huge_roll_is_refused_with_the_limit() {
    refuses("999999999d999999999", &["limit of 10,000 dice"]);
    refuses("10001d6", &["limit of 10,000 dice"]);
    refuses("d1000001", &["limit of 1,000,000 faces"]);
}

#[test]
fn what_is_not_dice_is_refused() {
    refuses("d0", &["at least one face"]);
    refuses("2d6kh3", &["only 2"]);
    refuses("count(3d6)", &["count(8d6 >= 5)"]);
    for dice in ["", "3d6+", "d{}", "(d6", "1.5"] {
        refuses(dice, &["cannot read"]);
    }
}

#[test]
fn the_terminal_shows_exactly_at_least_and_at_most() {
    let out = Desk::new().run(&["odds", "d4"]).expect(0).out;
    assert_says(&out, &["exactly", "at least", "at most", "2.5"]);
    let row = ["2", "25%", "75%", "50%"];
    assert!(
        out.lines()
            .any(|line| line.split_whitespace().take(4).eq(row)),
        "{out}"
    );
}

#[test]
fn a_chart_is_written_only_with_out() {
    let desk = Desk::new();
    desk.run(&["odds", "2d6"]).expect(0);
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);
    desk.run(&["odds", "2d6", "--out", "charts"]).expect(0);
    let mut files = desk
        .path("charts")
        .read_dir()
        .unwrap()
        .map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
    assert!(files.any(|bytes| bytes.starts_with(b"\x89PNG")));
}

#[test]
fn plain_dice_stay_exact_and_say_so_when_a_sample_is_asked_for() {
    let ran = Desk::new()
        .run(&["odds", "3d6", "--sample", "--json"])
        .expect(0);
    assert!(ran.err.contains("always worked out exactly"), "{}", ran.err);
    assert_eq!(disagreement(&ran.json(), &odds("3d6")), None);
}
