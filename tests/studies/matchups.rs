//! `matchups`: each unit against each other one, in both acting orders.

use serde_json::{Value, json};

use crate::duel::{self, first_wins};
use crate::harness::{Desk, assert_close};
use crate::reading::{assert_estimates, assert_says, list, number, rows, words};

/// Each unit with the roll that it needs.
const LADDER: [(&str, i64); 3] = [("trained", 11), ("veteran", 6), ("green", 16)];

fn desk(units: &str) -> Desk {
    let desk = duel::desk();
    desk.write("duel.toml", format!("rules = \"duel.rules\"\n{units}"));
    desk
}

/// All are on one side, which does not matter here.
fn ladder() -> Desk {
    desk(
        &LADDER
            .map(|(name, _)| format!("[units.{name}]\nskill = \"{name}\"\nside = \"blue\"\n"))
            .concat(),
    )
}

#[track_caller]
fn pair<'a>(report: &'a Value, unit: &str, against: &str) -> &'a Value {
    list(&report["pairs"])
        .iter()
        .find(|pair| pair["unit"] == unit && pair["against"] == against)
        .unwrap()
}

#[test]
fn a_units_wins_are_the_mean_of_both_acting_orders() {
    let desk = ladder();
    let [solved, sampled] = ["", "--sample --trials 20000"]
        .map(|how| desk.json(&words(&format!("matchups duel.toml {how}"))));
    assert_eq!(list(&solved["pairs"]).len(), 6);
    for (unit, own) in LADDER {
        for (against, other) in LADDER.into_iter().filter(|(against, _)| *against != unit) {
            let found = pair(&solved, unit, against);
            let first = first_wins(own, other);
            let second = 1.0 - first_wins(other, own);
            let wins = first.midpoint(second);
            let fields = [
                ("wins", wins),
                ("low", wins),
                ("high", wins),
                ("losses", 1.0 - wins),
                ("wins_first", first),
                ("wins_second", second),
            ];
            fields
                .iter()
                .for_each(|(field, right)| assert_close(number(&found[field]), *right));
            assert_estimates(pair(&sampled, unit, against), wins);
        }
    }
}

#[test]
fn equals_are_even_and_the_worth_of_going_first_is_shown_apart() {
    let desk = duel::desk();
    let ran = desk.run(&words("matchups duel.toml")).expect(0);
    assert_says(
        &ran.out,
        &[
            "No unit clearly beats any other",
            "50%",
            "going first",
            "+33.33 points",
            "exactly",
        ],
    );
    let row = &rows(&desk, "reports/duel/matchups.csv")[0];
    assert_eq!([&row["unit"], &row["against"]], ["ann", "bob"]);
    assert_close(row["wins"].parse().unwrap(), 0.5);
}

#[test]
fn a_unit_that_beats_all_or_none_is_pointed_out() {
    assert_says(
        &ladder().run(&words("matchups duel.toml")).expect(0).out,
        &["veteran beats all", "green beats none"],
    );
}

#[test]
fn luck_does_not_crown_one_of_two_equals() {
    let desk = duel::desk();
    let reports = (0..100).map(|seed| {
        desk.json(&words(&format!(
            "matchups duel.toml --sample --trials 500 --seed {seed}"
        )))
    });
    let crowned = reports
        .filter(|report| report["beats_all"] != json!([]))
        .count();
    assert!(crowned <= 10, "{crowned} of 100");
}

#[test]
fn an_undecided_fight_is_neither_a_win_nor_a_loss() {
    let report = duel::desk().json(&words("matchups duel.toml --set max_rounds=1"));
    ["wins", "losses"]
        .iter()
        .for_each(|field| assert_close(number(&pair(&report, "ann", "bob")[field]), 0.375));
}

#[test]
fn a_budget_buys_as_many_whole_figures_as_it_can() {
    // One against two wins 4/21 when it strikes first, and a quarter of that when it has to see both miss.
    let desk = desk("[units.hero]\ncost = 20\ncount = 5\n[units.mob]\ncost = 10\n");
    for budget in ["20", "29"] {
        let report = desk.json(&["matchups", "duel.toml", "--budget", budget]);
        assert_close(number(&pair(&report, "hero", "mob")["wins"]), 2.5 / 21.0);
        assert_eq!(
            [
                &pair(&report, "hero", "mob")["count"],
                &pair(&report, "mob", "hero")["count"]
            ],
            [1, 2]
        );
    }
}

#[test]
fn without_a_budget_each_unit_keeps_its_count_and_an_absent_one_is_left_out() {
    let report = desk("[units.hero]\n[units.mob]\ncount = 2\n[units.ghost]\ncount = 0\n")
        .json(&words("matchups duel.toml"));
    assert_eq!(list(&report["pairs"]).len(), 2);
    assert_close(number(&pair(&report, "hero", "mob")["wins"]), 2.5 / 21.0);
}

#[test]
fn a_missing_cost_a_small_budget_or_a_lone_unit_is_refused() {
    let priced = desk("[units.hero]\ncost = 20\n[units.mob]\n");
    priced.refuses(&words("matchups duel.toml --budget 40"), &["mob", "cost"]);
    priced.refuses(
        &words("matchups duel.toml --budget 15 --set units.mob.cost=5"),
        &["hero", "20", "budget"],
    );
    priced.refuses(
        &words("matchups duel.toml --budget 40 --set units.mob.cost=0"),
        &["cost"],
    );
    desk("[units.hero]\n").refuses(&words("matchups duel.toml"), &["two units"]);
}

#[test]
fn an_acting_order_that_is_worth_nothing_is_said_to_be() {
    let desk = desk("[units.guard]\n[units.sleeper]\nasleep = true\n");
    for how in ["", "--sample --trials 500"] {
        let ran = desk
            .run(&words(&format!(
                "matchups duel.toml --set max_rounds=1 {how}"
            )))
            .expect(0);
        assert_says(&ran.out, &["Going first makes no clear difference"]);
    }
}

#[test]
fn units_are_ranked_by_their_wins_less_their_losses() {
    let report = ladder().json(&words("matchups duel.toml"));
    let wins = |own, other| first_wins(own, other).midpoint(1.0 - first_wins(other, own));
    let ranking = [
        ("veteran", wins(6, 11) + wins(6, 16)),
        ("trained", wins(11, 6) + wins(11, 16)),
        ("green", wins(16, 6) + wins(16, 11)),
    ];
    assert_eq!(list(&report["units"]).len(), 3);
    for (found, (name, wins)) in list(&report["units"]).iter().zip(ranking) {
        assert_eq!(found["unit"], name);
        assert_close(number(&found["margin"]), wins - 1.0);
    }
}

#[test]
fn the_points_that_a_side_leaves_unspent_are_shown() {
    let desk = desk("[units.hero]\ncost = 21\n[units.mob]\ncost = 12.5\n");
    let ran = desk.run(&words("matchups duel.toml --budget 40"));
    let told = [
        "unspent",
        "3 × mob",
        "37.5 2.5",
        "hero",
        "21 19",
        "weaker than they are: hero.",
    ];
    assert_says(&ran.expect(0).out, &told);
    let hero = &rows(&desk, "reports/duel/matchups_units.csv")[1];
    assert_close(hero["unspent"].parse().unwrap(), 19.0);
}

#[test]
fn a_metric_is_that_of_the_unit_in_the_row_over_both_acting_orders() {
    let desk = ladder();
    let metrics = ["hits", "against.hits", "rounds", "hits - against.hits"];
    let flags = metrics.map(|metric| ["--metric", metric]).concat();
    let report = desk.json(&[&["matchups", "duel.toml", "--out", "out"], &flags[..]].concat());
    // One hit wins, and a round goes on only if a half and a quarter both miss.
    let found = pair(&report, "veteran", "trained");
    let wins = first_wins(6, 11).midpoint(1.0 - first_wins(11, 6));
    for (metric, right) in metrics
        .into_iter()
        .zip([wins, 1.0 - wins, 8.0 / 7.0, 2.0 * wins - 1.0])
    {
        assert_close(number(&found["metrics"][metric]["mean"]), right);
    }
    assert!(desk.path("out/matchups_4.png").is_file());
    assert!(rows(&desk, "out/matchups.csv")[0].contains_key("rounds"));
    desk.refuses(
        &words("matchups duel.toml --metric hist"),
        &["hist", "against."],
    );
}

#[test]
fn a_stalemate_is_not_taken_for_an_even_fight() {
    let desk = desk("max_rounds = 1\n[units.a]\nskill = \"green\"\n[units.b]\nskill = \"green\"\n");
    let ran = desk.run(&words("matchups duel.toml")).expect(0);
    assert_says(&ran.out, &["Stalemates", "a against b: 56.25% undecided"]);
}

#[test]
fn encounters_are_left_out_with_a_warning() {
    let units = "units = { hero.cost = 1, rat.cost = 1, bat.cost = 1 }\n";
    let day = "[[encounter]]\nunits = [\"rat\"]\n[[encounter]]\nunits = [\"bat\"]\n";
    let desk = desk(&format!("{units}{day}"));
    for command in ["matchups", "price"] {
        let ran = desk.run(&[command, "duel.toml", "--json"]).expect(0);
        assert_eq!(ran.err.matches("encounters are left out").count(), 1);
        assert_close(number(&pair(&ran.json(), "hero", "bat")["wins"]), 0.5);
    }
}
