//! The fight in time: each row of by_round.csv is what a fight that stopped there would give.

use std::collections::BTreeMap;

use crate::harness::{Desk, assert_close, mean};
use crate::reading::{assert_says, rows, words};

/// It has every way to end: on points, by morale, at the limit and in a draw. Its `finish` rolls, and heals the fallen.
const RULES: &str = r#"
stat health: 0..9 = 1
stat needs: 1..7 = 4
side points = 0
tally hits, loot
out when health == 0
wins when points >= 3

round {
    for actor in standing {
        let target = random(enemies of actor) else skip
        if d6 >= actor.needs {
            actor.hits += 1
            actor.side.points += 1
            target.health -= 1
        }
    }
}

finish {
    for it in standing { it.loot += d4 }
    for it in figures { it.health = 1 }
}
"#;

const SKIRMISH: &str = r#"
rules = "game.rules"
max_rounds = 5
[units.guards]
side = "blue"
count = 2
needs = 5
[units.captain]
side = "blue"
health = 2
needs = 6
[units.raiders]
side = "red"
count = 2
[sides.blue]
breaks_at = 2
[[change]]
round = 3
set = { "units.captain.needs" = 2 }
"#;

/// The hero strikes first. Every blow kills half the time.
const DAY: &str = r#"
rules = "duel.rules"
[units.hero]
[units.wolf]
[units.bear]
[[encounter]]
units = ["wolf"]
[[encounter]]
units = ["bear"]
"#;

const DUEL: &str = "stat health: 0..1 = 1\nout when health == 0\n\
    round { for actor in standing {\n if actor is out { skip }\n\
    let target = first(enemies of actor) else skip\n if d2 == 2 { target.health = 0 } } }";

struct RoundRow {
    mean: f64,
    low: f64,
    high: f64,
}

fn by_round(desk: &Desk, command: &str) -> BTreeMap<(i32, String), RoundRow> {
    desk.run(&words(&format!("{command} --out out"))).expect(0);
    let sheet = desk.read("out/by_round.csv");
    assert!(sheet.starts_with("round,metric,mean,low,high\n"), "{sheet}");
    let mut found = BTreeMap::new();
    for row in rows(desk, "out/by_round.csv") {
        let [mean, low, high] = ["mean", "low", "high"].map(|name| row[name].parse().unwrap());
        let key = (row["round"].parse().unwrap(), row["metric"].clone());
        found.insert(key, RoundRow { mean, low, high });
    }
    found
}

#[track_caller]
fn assert_near(row: &RoundRow, right: f64) {
    let width = row.high - row.low;
    assert!(width < 0.06, "{} to {}", row.low, row.high);
    assert!(
        (row.mean - right).abs() <= 1.25 * width + 1e-9,
        "{} is not near {right}",
        row.mean
    );
}

#[test]
fn each_row_is_the_result_of_a_run_that_stops_at_that_round() {
    let metrics = "blue.wins red.wins undecided guards.out captain.out raiders.out";
    for more in ["", "[sides.red]\nwins_at_limit = true"] {
        let scenario = format!("{SKIRMISH}{more}");
        let desk = Desk::with(&[("game.rules", RULES), ("s.toml", &scenario)]);
        let solved = by_round(&desk, "s.toml --exact");
        let sampled = by_round(&desk, "s.toml --trials=20000");
        assert_eq!(solved.len(), 5 * words(metrics).len());
        for round in 1..=5 {
            let limit = format!("--set=max_rounds={round}");
            let stopped = desk.json(&["s.toml", "--exact", &limit]);
            for metric in words(metrics) {
                let key = (round, metric.to_owned());
                assert_close(solved[&key].mean, mean(&stopped, metric));
                assert_near(&sampled[&key], mean(&stopped, metric));
            }
        }
    }
}

/// In a round the hero kills with a chance of 1/2, and falls with 1/4.
#[test]
fn rounds_are_counted_through_all_encounters() {
    let desk = Desk::with(&[("duel.rules", DUEL), ("day.toml", DAY)]);
    let solved = by_round(&desk, "day.toml --exact");
    let sampled = by_round(&desk, "day.toml --trials=20000");
    let mut at_wolf = 1.0;
    let mut at_bear = 0.0;
    let [mut wolf_out, mut bear_out, mut hero_out] = [0.0; 3];
    for round in 1..=6 {
        wolf_out += at_wolf / 2.0;
        bear_out += at_bear / 2.0;
        hero_out += (at_wolf + at_bear) / 4.0;
        at_bear = at_bear / 4.0 + at_wolf / 2.0;
        at_wolf /= 4.0;
        for (metric, right) in [
            ("hero.wins", bear_out),
            ("undecided", at_wolf + at_bear),
            ("hero.out", hero_out),
            ("wolf.out", wolf_out),
            ("bear.out", bear_out),
        ] {
            let key = (round, metric.to_owned());
            assert_close(solved[&key].mean, right);
            assert_near(&sampled[&key], right);
        }
    }
}

/// Ann wins in round n with a chance of 2 / 4^n, and Bob with half of that. Either takes 4/3 rounds on average.
#[test]
fn the_length_of_a_fight_is_told_for_each_winner() {
    let desk = crate::duel::desk();
    desk.run(&words("duel.toml --exact --out out")).expect(0);
    let rows = rows(&desk, "out/rounds_by_winner.csv");
    assert!(rows.len() > 40);
    for row in rows {
        let bobs = 0.25_f64.powi(row["round"].parse().unwrap());
        let right = match row["metric"].as_str() {
            "ann.wins" => 2.0 * bobs,
            "bob.wins" => bobs,
            _ => 0.0,
        };
        assert_close(row["mean"].parse().unwrap(), right);
    }
    let page = desk.read("out/report.html");
    assert_says(&page, &["ann wins, in 1.333 rounds", "bob wins, in 1.333"]);
}

#[test]
fn a_fight_of_one_round_has_its_row_and_no_chart_of_time() {
    let desk = crate::duel::desk();
    for how in ["--exact", "--trials=20000"] {
        let found = by_round(&desk, &format!("duel.toml --set=max_rounds=1 {how}"));
        assert!(found.keys().all(|(round, _)| *round == 1));
        assert_near(&found[&(1, "ann.wins".to_owned())], 0.5);
        assert_near(&found[&(1, "ann.out".to_owned())], 0.25);
        assert!(!desk.path("out/by_round.png").exists());
    }
}

#[test]
fn a_smaller_sample_is_owned_up_to_and_threads_change_no_byte() {
    let desk = crate::duel::desk();
    let [one, three] = ["1", "3"].map(|threads| {
        let ran = desk.run(&["duel.toml", "--trials=300k", "--threads", threads]);
        assert_says(&ran.expect(0).out, &["by_round.csv rests on", "trials"]);
        desk.files("reports/duel")
    });
    for chart in ["by_round", "standing_by_round", "rounds_by_winner"] {
        assert!(one.contains_key(&format!("{chart}.png")), "no {chart}");
    }
    assert!(one["by_round.csv"] == three["by_round.csv"]);
}

#[test]
fn several_scenarios_get_an_index_that_spares_a_page_of_your_own() {
    let desk = crate::duel::desk();
    let second = format!("name = \"<b>Again</b>\"\n{}", crate::duel::SCENARIO);
    desk.write("round #2.toml", second);
    let both = ["duel.toml", "round #2.toml", "--exact"];
    desk.run(&both).expect(0);
    let index = desk.read("reports/index.html");
    assert!(!index.contains("<b>"), "{index}");
    assert_says(&index, &["href=\"duel", "66.67%", "href=\"round%20%232"]);
    assert!(desk.path("reports/round #2/report.html").is_file());

    desk.write("reports/index.html", "mine");
    let ran = desk.run(&both).expect(0);
    assert_says(&ran.err, &["index.html", "a page of your own"]);
    assert_eq!(desk.read("reports/index.html"), "mine");
}
