//! `tune`: the smallest change that reaches the targets.

use serde_json::{Value, json};

use crate::duel::{self, first_wins};
use crate::harness::{Desk, assert_close, mean, project};
use crate::reading::{assert_estimates, assert_says, list, number, rows, words};

const METHODS: [&str; 2] = ["", "--sample --trials 200000"];
const CELL: &str = "tables.hit[light,trained]";

#[track_caller]
fn tune(flags: &str, status: i32) -> Value {
    let report = duel::desk()
        .run(&words(&format!("tune duel.toml --json {flags}")))
        .expect(status)
        .json();
    assert_eq!(report["reached"], status == 0);
    report
}

#[test]
fn the_smallest_change_that_reaches_the_target_is_chosen() {
    // Needing 13, 14, 15 and 16, Ann wins 57%, 52%, 46% and 40%. Needing 8 and 7, she wins 79% and 82%.
    for (target, needed) in [
        ("0.35..0.55", 14),
        ("..0.55", 14),
        ("0.8..", 7),
        ("0.6..0.7", 11),
    ] {
        let flags = format!("--vary {CELL}=all --target ann.wins={target}");
        let [solved, sampled] = METHODS.map(|how| tune(&format!("{flags} {how}"), 0));
        assert_eq!(
            [&solved["set"], &sampled["set"]],
            [&json!({ CELL: needed }); 2]
        );
        assert_close(mean(&solved, "ann.wins"), first_wins(needed, 11));
        assert_estimates(&sampled["metrics"]["ann.wins"], first_wins(needed, 11));
    }
}

#[test]
fn a_metric_need_not_be_monotone() {
    // With Bob asleep the fight takes two rounds with the chance p(1 - p). That is 9% at a needed 3 and at 19.
    for how in METHODS {
        for (now, nearest) in [(10, 3), (12, 19)] {
            let start = format!("--set units.bob.asleep=true --set {CELL}={now}");
            let report = tune(
                &format!("{start} --vary {CELL}=all --target rounds==2=0.08..0.10 {how}"),
                0,
            );
            assert_eq!(report["set"][CELL], nearest);
        }
    }
}

#[test]
fn several_targets_are_all_met_by_the_least_change_in_several_inputs() {
    let is_met = |(ann, bob): &(i64, i64)| {
        let rounds = 1.0 / (1.0 - (1.0 - duel::hits(11 - ann)) * (1.0 - duel::hits(11 - bob)));
        (0.70..=0.72).contains(&first_wins(11 - ann, 11 - bob)) && rounds <= 1.1
    };
    let least = (0..121)
        .map(|at| (at / 11, at % 11))
        .filter(is_met)
        .map(|(ann, bob)| ann + bob)
        .min()
        .unwrap();
    let vary = "--vary units.ann.bonus=0..10 --vary units.bob.bonus=0..10";
    let set = &tune(
        &format!("{vary} --target ann.wins=0.70..0.72 --target rounds=..1.1"),
        0,
    )["set"];
    let ann = set["units.ann.bonus"].as_i64().unwrap();
    let bob = set["units.bob.bonus"].as_i64().unwrap();
    assert!(is_met(&(ann, bob)) && ann > 0 && bob > 0, "{set}");
    assert_eq!(ann + bob, least);
}

#[test]
fn an_amount_or_a_label_can_be_tuned() {
    assert_eq!(
        tune(
            "--vary tables.hit[light,*]+=-5..5 --target ann.wins=0.35..0.55",
            0
        )["set"],
        json!({ "tables.hit[light,*]+": 3 })
    );
    assert_eq!(
        tune("--vary units.ann.skill=all --target ann.wins=0.35..0.55", 0)["set"],
        json!({ "units.ann.skill": "green" })
    );
}

#[test]
fn a_target_between_two_steps_exits_with_1_and_shows_the_nearest_on_each_side() {
    for how in METHODS {
        let flags = format!("--vary {CELL}=all --target ann.wins=0.53..0.55 {how}");
        let report = tune(&flags, 1);
        let nearest: Vec<&Value> = list(&report["nearest"])
            .iter()
            .map(|point| &point["set"][CELL])
            .collect();
        assert_eq!(nearest, [14, 13]);
        let ran = duel::desk()
            .run(&words(&format!("tune duel.toml {flags}")))
            .expect(1);
        assert_says(
            &ran.out,
            &["nearest on each side", "14", "too low", "13", "too high"],
        );
    }
}

#[test]
fn a_target_beyond_every_value_shows_the_last_and_writes_no_copies() {
    let desk = duel::desk();
    let ran =
        desk.run(&words("tune duel.toml --vary units.bob.bonus=0..10 --target ann.wins=0.1..0.2 --write tuned --json"));
    let report = ran.expect(1).json();
    assert_eq!(report["set"]["units.bob.bonus"], 10);
    assert_close(mean(&report, "ann.wins"), 0.5);
    assert!(!desk.path("tuned/duel.toml").exists());
}

#[test]
fn a_target_that_is_reached_has_its_whole_interval_inside() {
    let report = tune(
        &format!("--vary {CELL}=all --target ann.wins=0.42..0.525 --sample --trials 5000"),
        0,
    );
    let wins = &report["metrics"]["ann.wins"];
    assert!(
        number(&wins["low"]) >= 0.42 && number(&wins["high"]) <= 0.525,
        "{wins}"
    );
}

#[test]
fn the_luckiest_of_many_near_misses_does_not_reach_the_target() {
    // All 50 candidates win 2/3, which is just short. A plain interval would pass one in most of these searches.
    for seed in 0..8 {
        tune(
            &format!(
                "--vary max_rounds=51..100 --target ann.wins=0.667..1 --sample --trials 4000 --seed {seed}"
            ),
            1,
        );
    }
}

#[test]
fn a_target_that_makes_no_sense_is_refused() {
    let desk = duel::desk();
    let refusals = [
        ("ann.wins", "range"),
        ("ann.wins=0.5", "range"),
        ("ann.wins=0.6..0.4", "lower"),
        ("ann.wnis=0..1", "`ann.wins`"),
    ];
    for (target, says) in refusals {
        desk.refuses(
            &[
                "tune",
                "duel.toml",
                "--vary",
                "units.ann.bonus=0..1",
                "--target",
                target,
            ],
            &[says],
        );
    }
}

#[test]
fn an_answer_that_leaves_the_die_or_breaks_an_order_gets_a_warning() {
    let err = |flags: &str| {
        let command = format!("tune duel.toml --vary {CELL}=11,14,18,21 {flags}");
        duel::desk().run(&words(&command)).expect(0).err
    };
    assert!(!err("--target ann.wins=..0.55").contains("warning"));
    let out_of_order = err("--target ann.wins=..0.3");
    assert_says(
        &out_of_order,
        &[
            "2 pairs of cells out of order",
            "hit[light,trained] is `18`",
        ],
    );
    assert!(!out_of_order.contains("off the d20"));
    assert_says(
        &err("--target ann.wins=..0"),
        &["1 cell off the d20", "`21`"],
    );
}

#[test]
fn each_target_has_its_own_verdict() {
    let desk = duel::desk();
    let flags = "--vary units.ann.bonus=0 --target ann.wins=0.9.. --target rounds=..1.1 --target bob.wins=..0.5";
    let report = desk
        .run(&words(&format!("tune duel.toml {flags} --json")))
        .expect(1)
        .json();
    let standings: Vec<&Value> = list(&report["targets"])
        .iter()
        .map(|it| &it["standing"])
        .collect();
    assert_eq!(standings, ["too_low", "too_high", "within"]);
    desk.run(&words(&format!("tune duel.toml {flags}")))
        .expect(1);
    let sheet = rows(&desk, "reports/duel/tune.csv");
    let standings: Vec<&String> = sheet.iter().map(|row| &row["standing"]).collect();
    assert_eq!(standings, ["too low", "too high", "within"]);
}

#[test]
fn a_smaller_change_that_is_too_near_to_call_is_listed() {
    // Needing 14, Ann wins 51.85%.
    let flags = format!("--vary {CELL}=11..16 --target ann.wins=..0.519 --sample --trials 4000");
    let report = tune(&flags, 0);
    assert_eq!(report["set"][CELL], 15);
    assert_eq!(report["too_near"][0]["set"][CELL], 14);
    let ran = duel::desk().run(&words(&format!("tune duel.toml {flags}")));
    assert_says(&ran.out, &["Too near to call", "--trials"]);
}

#[test]
fn an_input_that_cannot_matter_gets_one_warning() {
    for input in ["units.ann.cost=1..3", "tables.hit[none,green]=9..11"] {
        for command in ["sweep duel.toml", "tune duel.toml --target ann.wins=0.7.."] {
            let flags = format!("{command} --vary {input} --vary units.ann.bonus=0..2");
            let ran = duel::desk().run(&words(&flags)).expect(0);
            assert_eq!(ran.err.matches("cannot affect").count(), 1, "{}", ran.err);
        }
    }
}

#[test]
fn the_most_or_the_least_is_found_among_those_that_reach_the_targets() {
    // With Bob asleep the fight takes two rounds with the chance p(1 - p), which is greatest at a half.
    let asleep = format!("--set units.bob.asleep=true --vary {CELL}=2,6,11,16,19");
    for how in METHODS {
        let best = |flags: &str| tune(&format!("{asleep} {flags} {how}"), 0)["set"][CELL].clone();
        assert_eq!(best("--maximise rounds==2"), 11);
        assert_eq!(best("--minimise rounds"), 2);
        assert_eq!(best("--maximise rounds --target rounds=..5"), 16);
    }
}

#[test]
fn of_equally_good_values_the_smallest_change_is_taken() {
    // With a bonus of 10 she cannot miss a needed 11 or less.
    let report = tune(
        &format!("--set units.ann.bonus=10 --vary {CELL}=6..16 --maximise ann.wins"),
        0,
    );
    assert_eq!(report["set"][CELL], 11);
}

#[test]
fn the_examples_of_the_help_propose_nothing_that_gets_a_warning() {
    let desk = Desk::new();
    let help = desk
        .run(&words("tune --help"))
        .out
        .replace("scenarios/", &project("scenarios/"));
    let examples = help
        .lines()
        .filter_map(|line| line.trim().strip_prefix("simulate "));
    let examples: Vec<&str> = examples.filter(|line| line.contains(".toml")).collect();
    assert_eq!(examples.len(), 3);
    for example in examples {
        let ran = desk.run(&words(&format!("{example} --json"))).expect(0);
        assert!(
            !ran.err.contains("out of order") && !ran.err.contains("off the"),
            "{}",
            ran.err
        );
    }
}
