//! Faults that other combat tools are known for.

use std::collections::BTreeMap;

use crate::fight::{ENGINES, Fight, assert_says};
use crate::harness::{Desk, distribution, mean, project};

/// One shot a round each, which hits half the time and kills.
fn coin_duel() -> Fight {
    Fight::new("rules = 'firefight'\nunits.a.rate_of_fire = 1\nunits.b.rate_of_fire = 1\n")
        .set("tables.damage[*,*]=10")
}

fn case(name: &str) -> String {
    project(&format!("tests/cases/{name}.toml"))
}

#[test]
fn who_fires_first_wins_two_times_in_three() {
    coin_duel().has(&[
        ("a.wins", 2.0 / 3.0),
        ("b.wins", 1.0 / 3.0),
        ("draw", 0.0),
        ("rounds", 4.0 / 3.0),
    ]);
}

#[test]
fn simultaneous_fire_gives_a_third_each_and_a_third_draws() {
    let third = 1.0 / 3.0;
    coin_duel().set("settings.order=simultaneous").has(&[
        ("a.wins", third),
        ("b.wins", third),
        ("draw", third),
    ]);
}

#[test]
fn a_fight_in_which_nobody_can_hit_is_undecided_and_the_warning_says_why() {
    let fight = coin_duel().set("tables.regular_hit[*,*,*]=-");
    fight.has(&[("undecided", 1.0), ("rounds", 100.0), ("a.shots", 100.0)]);
    for flags in ENGINES {
        assert_says(
            &fight.run(flags).expect(0).err,
            &[
                "nobody can win",
                "regular_hit[standing,average,still] is `-`",
            ],
        );
    }
}

#[test]
fn overkill_is_counted_apart_and_the_next_figure_is_untouched() {
    coin_duel()
        .set("max_rounds=1 tables.regular_hit[*,*,*]=1 units.b.count=2 units.b.health=3 units.b.rate_of_fire=0")
        .has(&[("a.damage", 3.0), ("a.overkill", 7.0), ("b.out", 1.0)]);
}

#[test]
fn fights_that_hit_the_round_limit_are_undecided() {
    let slow = coin_duel().set("max_rounds=3 tables.regular_hit[*,*,*]=20");
    let undecided = 0.95f64.powi(6);
    let first = 1.0 / 1.95;
    slow.has(&[
        ("undecided", undecided),
        ("draw", 0.0),
        ("a.wins", (1.0 - undecided) * first),
        ("b.wins", (1.0 - undecided) * (1.0 - first)),
    ]);
}

#[test]
fn what_was_never_seen_is_not_called_impossible() {
    // The first figure wins once in 160,000 fights.
    let rare = coin_duel()
        .set("max_rounds=1 units.b.rate_of_fire=0 units.b.health=20 units.a.rate_of_fire=2");
    let rare = rare.set("tables.regular_hit[*,*,*]=20*20");
    let report = rare.run(&["--trials", "1000"]).expect(0).json();
    assert_eq!(mean(&report, "a.wins"), 0.0);
    let z_squared = 1.959964f64.powi(2);
    let high = report["metrics"]["a.wins"]["high"].as_f64().unwrap();
    assert!(
        (high - z_squared / (1000.0 + z_squared)).abs() < 1e-7,
        "{high}"
    );
    let out = rare.command("run", &["--trials", "1000"]).expect(0).out;
    assert_says(&out, &["<0.4%"]);
    let is_absolute =
        |word: &str| ["0%", "0.0%", "100%", "100.0%"].contains(&word.trim_end_matches([',', '.']));
    assert!(!out.split_whitespace().any(is_absolute), "{out}");
}

#[test]
fn no_digit_is_shown_that_the_interval_does_not_support() {
    let decimals = |number: &str| number.split_once('.').map_or(0, |(_, digits)| digits.len());
    let bare = |word: &str| {
        word.trim_matches(|letter: char| !letter.is_ascii_digit())
            .to_owned()
    };
    for name in ["duel", "squads", "werewolf"] {
        let out = Desk::new()
            .run(&[&case(name), "--trials", "1000"])
            .expect(0)
            .out;
        let words: Vec<&str> = out.split_whitespace().collect();
        let pairs: Vec<[String; 2]> = (words.windows(2))
            .filter(|pair| pair[1].starts_with('±') && pair[1] != "±")
            .map(|pair| [bare(pair[0]), bare(pair[1])])
            .collect();
        assert!(pairs.len() >= 8, "{out}");
        for [value, margin] in pairs {
            assert_eq!(
                decimals(&value),
                decimals(&margin),
                "{value} ±{margin} in:\n{out}"
            );
            let mut digits: u32 = margin.replace('.', "").parse().unwrap();
            let mut rounded: u32 = value.replace(['.', ','], "").parse().unwrap();
            // In `200 ±100`, the zeros only hold places.
            while digits >= 20
                && digits.is_multiple_of(10)
                && rounded.is_multiple_of(10)
                && !margin.contains('.')
            {
                digits /= 10;
                rounded /= 10;
            }
            assert!((1..20).contains(&digits), "{value} ±{margin} in:\n{out}");
        }
        // A thousand trials know no chance to a hundredth of a point.
        assert!(
            words
                .iter()
                .filter(|word| word.contains('%'))
                .all(|word| decimals(&bare(word)) <= 1),
            "{out}"
        );
    }
}

#[test]
fn threads_do_not_change_a_byte_of_any_file() {
    for (name, trials) in [
        ("sniper", "300000"),
        ("squads", "70001"),
        ("werewolf", "70001"),
    ] {
        let [one, two, seven] = ["1", "2", "7"].map(|threads| {
            let desk = Desk::new();
            let ran = desk.run(&[
                &case(name),
                "--trials",
                trials,
                "--threads",
                threads,
                "--json",
                "--out",
                "out",
            ]);
            let entries = desk.path("out").read_dir().unwrap().map(Result::unwrap);
            let mut files: BTreeMap<_, _> = entries
                .map(|it| (it.file_name(), std::fs::read(it.path()).unwrap()))
                .collect();
            files.insert("standard output".into(), ran.expect(0).out.into_bytes());
            files
        });
        assert!(one.len() >= 10, "{:?}", one.keys());
        for other in [two, seven] {
            assert!(one.keys().eq(other.keys()));
            one.iter().for_each(|(file, bytes)| {
                assert!(other[file] == *bytes, "{name}: {file:?} differs")
            });
        }
    }
}

#[test]
fn threads_do_not_change_a_byte_of_a_walk_or_an_exact_solution() {
    for flags in [&["--engine", "walk", "--trials", "70001"][..], &["--exact"]] {
        let [one, two, seven] = ["1", "2", "7"].map(|threads| {
            Desk::new()
                .run(&[&[&case("duel"), "--json", "--threads", threads], flags].concat())
                .expect(0)
                .out
        });
        assert!(one == two && one == seven, "{flags:?}");
    }
}

#[test]
fn every_trial_starts_with_its_ammo_grenades_and_luck() {
    let grenades =
        coin_duel().set("max_rounds=5 units.a.grenades=2 units.b.rate_of_fire=0 units.b.count=9");
    let luck = Fight::new(
        "rules = 'cryptworld'
         max_rounds = 5
         units.a = { missile = 1, modifier = -1, ammo = 3, tactic = 'shoot', position_ft = 900 }
         units.b = { pc = true, luck = 2, luck_use = 1 }",
    );
    for flags in ENGINES {
        assert_eq!(
            distribution(&grenades.run(flags).expect(0).json(), "a.throws")
                .iter()
                .map(|it| it.0)
                .collect::<Vec<_>>(),
            [2]
        );
        let report = luck.run(flags).expect(0).json();
        for (metric, always) in [("a.attacks", 3), ("b.luck_spent", 2)] {
            assert_eq!(
                distribution(&report, metric)
                    .iter()
                    .map(|it| it.0)
                    .collect::<Vec<_>>(),
                [always]
            );
        }
    }
}

#[test]
fn about_ninety_five_in_a_hundred_intervals_hold_the_answer() {
    let fight = coin_duel();
    let answers = [("a.wins", 2.0 / 3.0), ("rounds", 4.0 / 3.0)];
    let mut held = [0; 2];
    for seed in 0..400 {
        let report = fight
            .run(&["--trials", "1000", "--seed", &seed.to_string()])
            .expect(0)
            .json();
        for (count, (metric, right)) in held.iter_mut().zip(answers) {
            let [low, high] =
                ["low", "high"].map(|end| report["metrics"][metric][end].as_f64().unwrap());
            *count += u32::from((low..=high).contains(&right));
        }
    }
    // The count has a mean of 380 and a standard deviation of 4.4.
    assert!(
        held.iter().all(|count| (365..=393).contains(count)),
        "{held:?}"
    );
}

#[test]
fn a_fight_too_large_to_solve_is_refused_with_the_advice_to_sample() {
    Desk::new().refuses(
        &[
            &case("squads"),
            "--exact",
            "--set",
            "units.red_rifles.count=5000",
        ],
        &["sampl"],
    );
}
