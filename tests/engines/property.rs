//! Random games, on which every engine has to agree.

use serde_json::{Map, Value, json};

use crate::harness::{Desk, disagreement, distribution, mean};
use crate::invent::Inventor;

/// Only some games have each of these.
const RARER_PARTS: [&str; 5] = [
    "[[encounter]]",
    "finish {",
    "wins when",
    ".dents[",
    "plates = ",
];

/// `GAMES=2000 cargo test --release --test engines` tries more.
pub fn games() -> u64 {
    std::env::var("GAMES").map_or(80, |count| count.parse().unwrap())
}

pub fn desk_with_game(seed: u64) -> (Desk, Vec<String>) {
    let mut inventor = Inventor::new(seed);
    let desk = Desk::new();
    desk.write("game.rules", inventor.rules());
    inventor
        .tables()
        .iter()
        .for_each(|(name, text)| desk.write(name, text));
    let scenario = inventor.scenario();
    desk.write("fight.toml", scenario.concat());
    (desk, scenario)
}

/// How one encounter's report differs from the exact one, in its length or in what is left after a win.
fn disagreement_in_encounter(exact: &Value, sampled: &Value, trials: f64) -> Option<String> {
    let mut means = vec![
        ("reached", "/rounds".to_owned()),
        ("won", "/standing".to_owned()),
    ];
    let resources = sampled["left"].as_object()?.keys();
    means.extend(resources.map(|name| ("won", format!("/left/{name}"))));
    means.into_iter().find_map(|(event, path)| {
        let metrics = |report: &Value| {
            let metric = report.pointer(&path).cloned().unwrap_or_default();
            Map::from_iter([(path.clone(), metric)])
        };
        let trials = trials * sampled[event]["mean"].as_f64().filter(|it| *it > 0.0)?;
        disagreement(
            &json!({ "metrics": metrics(exact) }),
            &json!({ "metrics": metrics(sampled), "trials": trials }),
        )
    })
}

#[track_caller]
fn assert_agree(desk: &Desk, what: String, exact: &Value, sampled: &Value) {
    let in_encounters = || {
        let trials = sampled["trials"].as_f64()?;
        let encounters = exact["encounters"].as_array()?.iter();
        let mut pairs = encounters.zip(sampled["encounters"].as_array()?);
        pairs.find_map(|(exact, sampled)| disagreement_in_encounter(exact, sampled, trials))
    };
    if let Some(fault) = disagreement(exact, sampled).or_else(in_encounters) {
        let rules = desk.read("game.rules");
        let scenario = desk.read("fight.toml");
        panic!(
            "{what}: {fault}\n{}\n{scenario}",
            &rules[rules.rfind("round {").unwrap()..]
        );
    }
}

#[test]
fn walk_exact_and_each_sampling_path_agree_on_random_games() {
    let mut machines = 0;
    let mut unseen = RARER_PARTS.to_vec();
    for seed in 0..games() {
        let (desk, _) = desk_with_game(seed);
        let sample = |path: &str, trials: &str| {
            desk.run(&["fight.toml", "--json", "--engine", path, "--trials", trials])
        };
        let exact = desk.json(&["fight.toml", "--exact"]);
        assert_agree(
            &desk,
            format!("game {seed}, walk"),
            &exact,
            &sample("walk", "8000").expect(0).json(),
        );
        let interpreted = sample("interpreter", "8000").expect(0);
        let native = sample("native", "8000").expect(0);
        assert_agree(
            &desk,
            format!("game {seed}, interpreter"),
            &exact,
            &interpreted.json(),
        );
        assert!(
            interpreted.out == native.out,
            "game {seed}: native code drew other numbers than the interpreter"
        );
        // Few trials make small tables, and many make large ones.
        let machine = sample("machine", if seed % 2 == 0 { "8000" } else { "500000" });
        if !machine.err.contains("cannot be sampled that way") {
            assert_agree(
                &desk,
                format!("game {seed}, machine"),
                &exact,
                &machine.expect(0).json(),
            );
            machines += 1;
            let text = desk.read("game.rules") + &desk.read("fight.toml");
            unseen.retain(|part| !text.contains(part));
        }
    }
    assert!(
        machines > games() / 2,
        "only {machines} games ran as a machine"
    );
    assert!(unseen.is_empty(), "no game on every engine had {unseen:?}");
}

/// More than 63 figures are kept in several words, by other code.
#[test]
fn a_crowd_that_is_out_from_the_start_changes_nothing() {
    for seed in 0..games() / 3 {
        let (desk, mut scenario) = desk_with_game(seed);
        let alone = desk.json(&["fight.toml", "--exact"]);
        scenario.insert(
            2,
            format!(
                "[units.crowd]\ncount = {}\nhealth = 0\n",
                60 + 3 * (seed % 30)
            ),
        );
        let met_first = (scenario.concat()).replacen("units = [", "units = [\"crowd\", ", 1);
        desk.write("fight.toml", met_first);
        for path in ["native", "walk"] {
            let mut crowded = desk.json(&["fight.toml", "--engine", path, "--trials", "4000"]);
            crowded["metrics"]
                .as_object_mut()
                .unwrap()
                .retain(|name, _| !name.starts_with("crowd."));
            assert_agree(&desk, format!("game {seed}, {path}"), &alone, &crowded);
        }
    }
}

/// Most fights end at once, so the machine takes several rounds in a step. A rare long one still has to stop at the limit.
#[test]
fn a_machine_never_plays_past_the_limit_of_rounds() {
    let rules = "stat health = 1\nout when health == 0\nround { if d4 > 1 { first(standing).health = 0 } }\n";
    for limit in 6..=9 {
        let scenario =
            format!("rules = 'game.rules'\nmax_rounds = {limit}\n[units.a]\n[units.b]\n");
        let desk = Desk::with(&[("game.rules", rules), ("fight.toml", &scenario)]);
        let report = desk.json(&["fight.toml", "--engine", "machine", "--trials", "20M"]);
        let found = mean(&report, "undecided") * 2e7;
        let right = 2e7 / 4_f64.powi(limit);
        assert!(
            (found - right).abs() < 5.0 * right.sqrt(),
            "{found} undecided, and it should be {right}"
        );
        assert_eq!(
            distribution(&report, "rounds").last().unwrap().0,
            i64::from(limit)
        );
    }
}

/// The pilot all but never sees the long run of sixes, so the machine has no room for its tally and has to hand it over.
#[test]
fn a_machine_drops_no_rare_outcome() {
    let rules = "tally sixes\nround {\n for me in standing {\n  while d6 == 6 { me.sixes += 1 }\n  if d100 == 1 and d100 == 1 { me.sixes += 1; me.sixes += d2! }\n }\n}\n";
    let desk = Desk::with(&[
        ("game.rules", rules),
        (
            "fight.toml",
            "rules = \"game.rules\"\nmax_rounds = 1\n[units.a]\n[units.b]\n",
        ),
    ]);
    let machine = desk.json(&["fight.toml", "--engine", "machine", "--trials", "20M"]);
    assert_eq!(
        disagreement(&desk.json(&["fight.toml", "--exact"]), &machine),
        None
    );
    // Eight sixes in a row come 20,000,000 / 6^8, or about 12, times.
    assert!(distribution(&machine, "a.sixes").last().unwrap().0 >= 8);
}

/// Three rounds of these steps by one figure, sampled as a machine and held against the exact answer.
#[track_caller]
fn as_a_machine(steps: &str) -> Value {
    let rules = format!("tally points\nround {{\nlet me = first(standing)\n{steps}\n}}\n");
    let scenario = "rules = 'game.rules'\nmax_rounds = 3\n[units.a]\n[units.b]\n";
    let desk = Desk::with(&[("game.rules", &rules), ("fight.toml", scenario)]);
    let machine = desk.json(&["fight.toml", "--engine", "machine", "--trials", "1M"]);
    let exact = desk.json(&["fight.toml", "--exact"]);
    assert_eq!(disagreement(&exact, &machine), None, "{steps}");
    machine
}

#[test]
fn a_machine_keeps_a_tally_that_falls_or_is_large() {
    for (steps, least, most) in [
        ("me.points += d6 - 4", -9, 6),
        ("me.points += 1000000 * d6", 3_000_000, 18_000_000),
        ("me.points += 5000 * (d3 - 2)", -15_000, 15_000),
    ] {
        let points = distribution(&as_a_machine(steps), "a.points");
        assert_eq!((points[0].0, points[points.len() - 1].0), (least, most));
    }
}

/// An exploding d6 has a mean of 3.5 × 6/5.
#[test]
fn a_machine_rolls_dice_that_explode() {
    let machine = as_a_machine("me.points += d6!");
    assert!((mean(&machine, "a.points") - 3.0 * 4.2).abs() < 0.03);
}
