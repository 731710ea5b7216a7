//! `trace --where` finds a fight, and `--brief` tells each action in a line.

use serde_json::Value;

use crate::fight::{Fight, assert_says};

fn game(declarations: &str, round: &str) -> Fight {
    let rules = format!(
        "stat health = 9\ntally score, tries\nout when health <= 0\n{declarations}\nround {{ {round} }}"
    );
    Fight::new("rules = 'game.rules'\nmax_rounds = 1\n[units.a]\n[units.b]\n")
        .file("game.rules", &rules)
}

/// `a` scores this.
fn scoring(value: &str) -> Fight {
    game("", &format!("let me = first(figures); me.score += {value}"))
}

fn found(fight: &Fight, flags: &[&str]) -> Value {
    let flags = [flags, &["--json"]].concat();
    fight.command("trace", &flags).expect(0).json()
}

fn refusal(fight: &Fight, condition: &str) -> String {
    let ran = fight.command("trace", &["--where", condition]).expect(2);
    assert_eq!(ran.out, "");
    ran.err
}

fn brief(fight: &Fight) -> Vec<String> {
    let story = found(fight, &["--brief"]);
    let lines = story["lines"].as_array().unwrap().iter();
    let actions = lines.filter(|line| line["depth"] != 0);
    actions
        .map(|line| line["text"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn the_fight_that_is_found_is_the_one_that_its_seed_gives() {
    let fight = scoring("3d6");
    let story = found(&fight, &["--where", "a.score == 18"]);
    assert_says(&story.to_string(), &["rolls 3d6: 18 (from 6, 6, 6)"]);
    assert_eq!(story["where"], "a.score == 18");
    let again = found(&fight, &["--seed", &story["seed"].to_string()]);
    assert_eq!(again["lines"], story["lines"]);
    assert!(again.get("where").is_none());
}

#[test]
fn a_condition_that_holds_already_keeps_the_fight() {
    let story = found(&scoring("3d6"), &["--where", "a.score >= 3", "--seed", "5"]);
    assert_eq!([&story["seed"], &story["tried"]], [5, 1]);
}

#[test]
fn another_seed_finds_another_fight() {
    let fight = scoring("d100");
    let [one, two] =
        ["1", "2"].map(|seed| found(&fight, &["--where", "a.score == 7", "--seed", seed]));
    assert_ne!(one["seed"], two["seed"]);
}

#[test]
fn a_condition_can_read_how_figures_end_up() {
    let fight = game("", "for it in figures { it.health -= d10 }");
    for condition in ["a.health == 1 and b.out == 1", "a.health == 1 given a.wins"] {
        let story = found(&fight, &["--where", condition]).to_string();
        assert_says(&story, &["health: 9 → 1", "b is out", "a wins"]);
    }
}

/// Each fight is long enough for the first look to end after a few hundred of them.
#[test]
fn a_rare_fight_is_found_past_the_first_look_on_any_threads() {
    let fight = game(
        "",
        "let me = first(figures); me.score += d1000; repeat 3000 { me.tries += 1 }",
    );
    let on = |threads: &str| {
        let words = ["trace", "fight.toml", "--where", "a.score == 1000"];
        let mut command = fight.desk.command(&words);
        let output = command.env("RAYON_NUM_THREADS", threads).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let story = on("1");
    assert_says(&story, &["rolls d1000: 1000"]);
    assert_eq!(on("3"), story);
}

#[test]
fn a_condition_that_cannot_hold_is_answered_with_its_chance() {
    assert_says(
        &refusal(&scoring("2 * d6"), "a.score == 7"),
        &["`a.score == 7` never holds", "--where"],
    );
    assert_says(
        &refusal(&scoring("12d6"), "a.score == 72"),
        &["1 fight of 2,176,782,336", "too rare"],
    );
}

#[test]
fn what_is_not_a_condition_is_refused_with_a_fix() {
    let fight = scoring("d6");
    assert_says(
        &refusal(&fight, "rounds + a.score"),
        &["is a number", ">= 3"],
    );
    assert_says(&refusal(&fight, "a.score / a.tries"), &["is a ratio"]);
    assert_says(&refusal(&fight, "a.scor > 1"), &["a.score"]);
}

#[test]
fn a_search_stops_at_a_mistake_in_the_rules_and_tells_that_fight() {
    let fight = scoring("100 / (d20 - 1)");
    let ran = fight
        .command("trace", &["--where", "a.score == 99"])
        .expect(2);
    assert_says(&ran.out, &["rolls d20: 1\n"]);
    assert!(!ran.out.contains("a.score"), "{}", ran.out);
    assert_says(&ran.err, &["game.rules:5:"]);
}

#[test]
fn a_brief_trace_gives_each_turn_one_line_with_what_it_came_to() {
    let fight = game(
        "figure guard = true",
        "for me in standing by lowest d{1,1} {
    let foe = first(enemies of me)
    if me is out { skip }
    me.guard = false
    repeat 3 { say \"swings\"; foe.health -= d{3,3}; me.score += 3; me.tries += 1 }
    me.guard = true
}",
    );
    let turn = "a: foe is b; swings (3 times); health of b: 9 → 0; b is out; score +9, tries +3";
    assert_eq!(brief(&fight), [turn]);
}

#[test]
fn a_brief_trace_tells_a_miss_and_what_happens_outside_turns() {
    let fight = game(
        "fight tide = 0",
        "tide += 1; tide += 1
for me in standing { let foe = first(enemies of me); if d6 > 6 { foe.health = 0 } }
tide = 9",
    );
    let lines = [
        "tide: 0 → 2",
        "a: foe is b; nothing comes of it",
        "b: foe is a; nothing comes of it",
        "tide: 2 → 9",
    ];
    assert_eq!(brief(&fight), lines);
}

#[test]
fn a_brief_trace_is_of_the_same_fight() {
    let fight = game("", "for it in standing { it.health -= d4 }").set("max_rounds=9");
    for seed in ["1", "2", "3"] {
        let changes = |flags: &[&str]| {
            let story = fight.command("trace", flags).expect(0).out;
            let lines = story.lines().filter_map(|line| line.split_once("health: "));
            let changes = lines.map(|(_, change)| change.split(';').next().unwrap().to_owned());
            changes.collect::<Vec<_>>()
        };
        let full = changes(&["--seed", seed]);
        assert!(full.len() >= 6);
        assert_eq!(changes(&["--seed", seed, "--brief"]), full);
    }
}
