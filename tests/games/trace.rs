//! `trace` tells one fight, with every roll and every cell that is read.

use crate::changes::drill;
use crate::fight::{Fight, assert_says};
use crate::harness::{Desk, project, project_files};
use crate::sides::cull;

fn told(fight: &Fight, seed: u8) -> String {
    fight
        .command("trace", &["--seed", &seed.to_string()])
        .expect(0)
        .out
}

/// The numbers that follow these words, in order.
fn after(story: &str, words: &str) -> Vec<i64> {
    let number = |rest: &str| {
        rest.chars()
            .take_while(char::is_ascii_digit)
            .collect::<String>()
            .parse()
            .unwrap()
    };
    story.split(words).skip(1).map(number).collect()
}

fn one_shot() -> Fight {
    Fight::new(
        "rules = 'firefight'\nmax_rounds = 1\nunits.gunner.rate_of_fire = 1\nunits.dummy.weapon = 'none'\n",
    )
}

#[test]
fn the_rolls_and_cells_of_a_shot_explain_its_damage() {
    let fight = one_shot().set("tables.damage[*,*]=d6+1");
    let mut hits = 0;
    for seed in 0..20 {
        let story = told(&fight, seed);
        assert_says(&story, &["regular_hit[standing,average,still]: 11"]);
        let d20s = after(&story, "rolls d20: ");
        if d20s[0] < 11 {
            assert!(d20s.len() == 1 && !story.contains("damage["), "{story}");
            continue;
        }
        hits += 1;
        let bands = [
            (4, "1-4"),
            (10, "5-10"),
            (15, "11-15"),
            (19, "16-19"),
            (20, "20"),
        ];
        let band = bands.iter().find(|(top, _)| d20s[1] <= *top).unwrap().1;
        let health = 10 - after(&story, "rolls d6+1: ")[0];
        assert_says(
            &story,
            &[
                &format!("damage[{band},regular]: d6+1"),
                &format!("10 → {health}"),
            ],
        );
    }
    assert!((1..20).contains(&hits));
}

#[test]
fn both_rolls_of_a_two_roll_cell_are_told() {
    let story = told(&one_shot().set("tables.regular_hit[*,*,*]=1*21"), 1);
    assert_eq!(after(&story, "rolls d20: ").len(), 2, "{story}");
    assert_says(&story, &["needing 1:", "needing 21:"]);
}

#[test]
fn the_needed_number_is_told_with_its_bonus_taken_off() {
    assert_says(
        &told(&one_shot().set("units.gunner.specialty=assault"), 1),
        &["needing 9"],
    );
}

#[test]
fn a_roll_is_told_even_when_it_cannot_fail() {
    let story = told(
        &one_shot().set("tables.regular_hit[*,*,*]=1 tables.damage[*,*]=1"),
        1,
    );
    assert_eq!(after(&story, "rolls d20: ").len(), 2, "{story}");
}

#[test]
fn a_grenade_is_told_from_the_throw_to_the_blast() {
    let story = told(
        &one_shot().set("units.gunner.grenades=1 units.dummy.alert=true tables.grenade[*,*]=21"),
        1,
    );
    assert_says(
        &story,
        &[
            "grenade[average,average]: 21",
            "scatter[",
            "fuse",
            "take_cover[",
            "blast[",
        ],
    );
}

#[test]
fn a_cryptworld_attack_reads_the_action_table_at_the_margin_of_its_roll() {
    let fight = Fight::new(
        "rules = 'cryptworld'\nmax_rounds = 1\nunits.a.melee = 100\nunits.b.melee_rate = 0\n",
    );
    for seed in 0..10 {
        let story = told(&fight.set("tables.action[*,*]=M"), seed);
        let margin = 100 - after(&story, "rolls d100: ")[0];
        let row = [0, 1, 5, 10, 30, 50, 70, 90, 95]
            .into_iter()
            .rfind(|low| *low <= margin)
            .unwrap();
        assert_eq!(after(&story, "action["), [row], "{story}");
        assert_says(
            &story,
            &[
                "rolls d10: ",
                "defense_column[46-60]: 4",
                ",4]: M",
                "rolls 2d10x2: ",
            ],
        );
    }
}

#[test]
fn a_trace_ends_with_how_the_fight_did() {
    let last = |fight: &Fight| told(fight, 1).lines().last().unwrap().to_owned();
    assert_eq!(last(&cull()), "blue wins after 5 rounds.");
    assert_eq!(
        last(&cull().set("max_rounds=1")),
        "Undecided after 1 round."
    );
    let both = cull().set("units.mob.count=1 units.mob.rate_of_fire=1 settings.order=simultaneous");
    assert_says(&last(&both).to_lowercase(), &["draw"]);
}

#[test]
fn a_break_and_a_change_are_told() {
    assert_says(
        &told(&cull().set("sides.red.breaks_at=2"), 1),
        &["mob 2 is out", "red breaks"],
    );
    let story = told(&drill(&[(2, "'units.dummy.state' = 'prone'")]), 1);
    assert_says(
        story.split_once("Round 2").unwrap().1,
        &["standing → prone", "regular_hit[prone,"],
    );
}

#[test]
fn a_seed_gives_its_own_fight_every_time() {
    let fight = Fight::new(&format!("extends = {:?}", project("tests/cases/duel.toml")));
    let body = |seed| told(&fight, seed).split_once('\n').unwrap().1.to_owned();
    assert_eq!(body(7), body(7));
    assert_ne!(body(7), body(8));
}

#[test]
fn every_shipped_scenario_can_be_traced_and_no_file_is_written() {
    let desk = Desk::new();
    for path in project_files("scenarios", ".toml") {
        assert_says(
            &desk.run(&["trace", &path]).expect(0).out,
            &["Round 1", "rolls ", " after "],
        );
    }
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn a_pick_is_told_however_its_let_is_spaced() {
    let rules = "round { for one in standing { let\tfoe=first(enemies of one)\nsay \"{foe}\" } }";
    let fight = Fight::new("rules = 'game.rules'\nmax_rounds = 1\n[units.a]\n[units.b]");
    let told = fight
        .file("game.rules", rules)
        .command("trace", &[])
        .expect(0)
        .out;
    assert!(told.contains("foe is b"), "{told}");
}
