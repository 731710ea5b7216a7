//! `price`: the costs at which each unit wins as often as it loses.

use serde_json::Value;

use crate::harness::{Desk, assert_close};
use crate::reading::{assert_estimates, assert_says, list, number, rows, words};

/// One roll decides. Each point of might that a side leads by adds 1% to its wins, and so 2% to its margin.
/// A fair cost is therefore in proportion to might. A hand that beats the other's counts as 20 more.
pub const RULES: &str = "choice Hand = none, rock, paper, scissors
stat might: 0..20 = 1
stat hand: Hand = none
figure beaten = false
out when beaten
rule beats(a, b) {
    (a.hand == rock and b.hand == scissors) or (a.hand == scissors and b.hand == paper) or (a.hand == paper and b.hand == rock)
}
round {
    let own = first(figures) else return
    let other = first(enemies of own) else return
    let lead = sum(it.might for it in figures on own.side) - sum(it.might for it in figures on other.side)
    if beats(own, other) { lead += 20 }
    if beats(other, own) { lead -= 20 }
    let loser = if d100 <= 50 + lead { other.side } else { own.side }
    for it in figures on loser { it.beaten = true }
}
";
/// The listed costs add up to 30, so the fair ones are 5 for each point of might.
pub const ARMY: &str = "rules = \"might.rules\"
[units.weak]
cost = 10   # a guess
[units.fair]
cost = 10
might = 2
[units.strong]
cost = 10
might = 3
";
const FAIR: [(&str, f64); 3] = [("strong", 15.0), ("fair", 10.0), ("weak", 5.0)];

pub fn desk(scenario: &str) -> Desk {
    Desk::with(&[("might.rules", RULES), ("army.toml", scenario)])
}

#[track_caller]
fn unit<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut units = list(&report["units"]).iter();
    units.find(|unit| unit["unit"] == name).unwrap()
}

#[track_caller]
fn assert_near(found: &Value, right: f64, share: f64) {
    let is_near = (number(found) / right - 1.0).abs() <= share;
    assert!(is_near, "found {found}, and it should be {right}");
}

#[test]
fn fair_costs_even_out_every_unit_and_keep_the_total() {
    // The first buys whole figures at the fair costs, and the second fractions.
    for budget in ["30", "37"] {
        let report = desk(ARMY).json(&["price", "army.toml", "--budget", budget]);
        for (found, (name, cost)) in list(&report["units"]).iter().zip(FAIR) {
            assert_eq!(found["unit"], name);
            assert_eq!(found["listed"], 10.0);
            for field in ["cost", "low", "high"] {
                assert_near(&found[field], cost, 1e-7);
            }
        }
        assert_eq!(list(&report["pairs"]).len(), 6);
        for pair in list(&report["pairs"]) {
            assert_near(&pair["wins"], 0.5, 1e-7);
        }
    }
}

#[test]
fn the_margin_is_at_the_listed_costs_and_a_fraction_is_a_chance_of_one_more() {
    // 3.7 figures a side: the strong lead by 3.7 and by 7.4.
    let report = desk(ARMY).json(&words("price army.toml --budget 37"));
    for (name, lead) in [("strong", 5.55), ("fair", 0.0), ("weak", -5.55)] {
        assert_close(number(&unit(&report, name)["margin"]), 0.02 * lead);
    }
}

#[test]
fn the_usual_budget_buys_four_of_the_dearest_figure() {
    let report = desk(ARMY).json(&words("price army.toml --set units.strong.cost=12.5"));
    assert_eq!(report["budget"], 50);
}

#[test]
fn it_tells_a_designer_which_costs_are_furthest_out() {
    let desk = desk(ARMY);
    let ran = desk.run(&words("price army.toml")).expect(0);
    let told = [
        "strong is the most underpriced: it is listed at 10, and worth 15.",
        "weak is the most overpriced",
        "strong 10 15 +50% +12",
    ];
    assert_says(&ran.out, &told);
    assert_eq!(ran.err.matches("warning").count(), 0, "{}", ran.err);
    assert_eq!(rows(&desk, "reports/army/price.csv")[2]["unit"], "weak");
    assert_eq!(rows(&desk, "reports/army/price_pairs.csv").len(), 6);
    crate::pages::assert_written(&desk, "reports/army", "price");
}

/// Asserts that about 5% of 120 intervals miss.
fn assert_intervals_hold(flags: &str) {
    let desk = desk(ARMY);
    let mut missed = 0;
    for seed in 0..40 {
        let line = format!("price army.toml --sample --seed {seed} {flags}");
        let report = desk.json(&words(&line));
        for (name, cost) in FAIR {
            let [low, high] = ["low", "high"].map(|end| number(&unit(&report, name)[end]));
            assert!(
                high / low < 1.6,
                "{name} is only known to be {low} to {high}"
            );
            missed += usize::from(cost < low || cost > high);
        }
    }
    assert!(missed <= 15, "{missed} of 120");
}

#[test]
fn a_sampled_interval_holds_the_fair_cost_about_95_times_in_100() {
    assert_intervals_hold("--budget 70 --trials 4000");
}

#[test]
fn so_does_one_from_few_trials_of_many_figures() {
    assert_intervals_hold("--budget 310 --trials 200");
}

#[test]
fn threads_change_no_byte() {
    let desk = desk(ARMY);
    let [one, three] = [1, 3].map(|threads| {
        let line =
            format!("price army.toml --stats --sample --trials 999 --json --threads {threads}");
        desk.run(&words(&line)).expect(0).out
    });
    assert_eq!(one, three);
}

#[test]
fn pairs_that_no_price_can_even_out_are_named() {
    let hands = ["rock", "paper", "scissors"];
    let units = hands.map(|hand| format!("[units.{hand}]\ncost = 10\nhand = \"{hand}\"\n"));
    let desk = desk(&format!("rules = \"might.rules\"\n{}", units.concat()));
    let told = desk.run(&words("price army.toml")).expect(0).out;
    let heading = "Pairs that no price can even out";
    assert_says(&told, &["no listed cost is clearly unfair", heading]);
    for pair in [
        "rock against scissors",
        "paper against rock",
        "scissors against paper",
    ] {
        assert_says(&told, &[heading, &format!("{pair}: wins 70%, loses 30%")]);
    }
}

#[test]
fn a_point_of_might_is_worth_the_same_to_every_unit() {
    let desk = desk(ARMY);
    let [solved, sampled] = ["", "--sample --trials 40000"].map(|how| {
        desk.json(&words(&format!(
            "price army.toml --stats --budget 60 {how}"
        )))
    });
    let of_might = |report: &Value| -> Vec<Value> {
        let steps = list(&report["stats"]).iter();
        steps.filter(|it| it["stat"] == "might").cloned().collect()
    };
    assert_eq!(of_might(&solved).len(), 3);
    for (solved, sampled) in of_might(&solved).iter().zip(of_might(&sampled)) {
        assert_near(&solved["worth"], 5.0, 1e-6);
        assert_estimates(&sampled, 5.0);
    }
}

#[test]
fn a_unit_that_no_cost_makes_fair_is_said_to_have_none() {
    let desk = desk(&format!("{ARMY}[units.ghost]\ncost = 10\nmight = 0\n"));
    let ran = desk.run(&words("price army.toml --json")).expect(0);
    assert_says(&ran.err, &["no cost is clearly the fair one for: ghost"]);
    let report = ran.json();
    assert_eq!(unit(&report, "ghost")["is_priced"], false);
    let weak = number(&unit(&report, "weak")["cost"]);
    assert_near(&unit(&report, "strong")["cost"], 3.0 * weak, 1e-3);
}

#[test]
fn units_of_a_built_in_game_cost_what_a_separate_solver_found() {
    let army = "rules = \"d20_combat\"
units.levy = { cost = 10 }
units.twin = { cost = 10 }
units.berserker = { cost = 10, attacks = 4 }
units.shieldbearer = { cost = 10, armour_class = 18 }
units.giant = { cost = 10, hit_points = 60, weapon = \"great_axe\", attack_bonus = 6 }
";
    let report = desk(army).json(&words("price army.toml --budget 80 --trials 2000"));
    let fair = [
        ("levy", 5.86),
        ("twin", 5.86),
        ("shieldbearer", 8.07),
        ("berserker", 11.99),
        ("giant", 18.22),
    ];
    for (name, cost) in fair {
        assert_near(&unit(&report, name)["cost"], cost, 0.02);
    }
}

#[test]
fn a_missing_cost_a_bad_budget_or_too_many_units_is_refused() {
    let army = desk(ARMY);
    army.refuses(
        &words("price army.toml --budget 9"),
        &["buys no figure", "40"],
    );
    army.refuses(&words("price army.toml --budget 0"), &["budget"]);
    army.refuses(
        &words("price army.toml --budget 20001"),
        &["limit of 2,000"],
    );
    army.refuses(&words("price army.toml --every-row"), &["no roster"]);
    let line = words("price army.toml");
    desk(&format!("{ARMY}[units.free]\n")).refuses(&line, &["`free` has no `cost`"]);
    desk("rules = \"might.rules\"\n[units.one]\ncost = 1\n").refuses(&line, &["two units"]);
    let many: String = (0..198)
        .map(|at| format!("[units.u{at}]\ncost = 1\n"))
        .collect();
    desk(&format!("{ARMY}{many}")).refuses(&line, &["limit of 200"]);
}
