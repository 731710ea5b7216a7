//! Good input with seeded slips of the hand, which has to be read or refused. `FUZZ_ROUNDS` makes the run longer.

use std::fs;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::harness::{Desk, project};
use crate::reading::clean;

const SLIPS: &str = "( ) [ ] { } , . .. : ; = == += -= <= > ! * / % + - -- – — ½ ² \" ' “ # | \\ d D d% d66 dF d0 d{} kh kl0 dh9 \
    ro rr x 0 00 1 -1 1e9 0.5 1000000 9223372036854775807 -9223372036854775808 99999999999999999999 é 骰 \u{feff} \u{a0} \0 \n \r \t \
    if else for in while let rule return skip not and where of standing round out true count( min( pool( roll( all";
const DUEL: &str = "rules = 'firefight'\ntrials = 20\nmax_rounds = 3\n[units.a]\n[units.b]\n";

fn slipped(text: &str, random: &mut Random) -> String {
    let (mut letters, slips): (Vec<char>, Vec<&str>) =
        (text.chars().collect(), SLIPS.split(' ').collect());
    for _ in 0..random.random_range(1..=2) {
        let [at, other] = [0; 2].map(|_| random.random_range(0..=letters.len()));
        let piece: Vec<char> = match random.random_range(0..4) {
            0 => Vec::new(),
            1 => letters[other..]
                .iter()
                .take(random.random_range(1..12))
                .copied()
                .collect(),
            _ => slips.choose(random).unwrap().chars().collect(),
        };
        letters.splice(
            at..(at + random.random_range(0..3)).min(letters.len()),
            piece,
        );
    }
    letters.into_iter().collect()
}

/// `prepare` is given the number of an example and its damaged text, and gives the command that reads it.
fn fuzz<S: AsRef<str>>(desk: &Desk, examples: &[S], prepare: impl Fn(usize, &str) -> Vec<String>) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let mut statuses = Vec::new();
    for seed in 0..rounds {
        let at = seed % examples.len();
        let text = slipped(
            examples[at].as_ref(),
            &mut Random::seed_from_u64(seed as u64),
        );
        let words: Vec<String> = prepare(at, &text)
            .iter()
            .map(|word| word.replace('\0', ""))
            .collect();
        let ran = desk.run_after(
            "ulimit -t 60",
            &words.iter().map(String::as_str).collect::<Vec<_>>(),
        );
        let is_orderly =
            ran.status == Some(0) || ran.status == Some(2) && ran.err.contains("error: ");
        assert!(
            is_orderly,
            "seed {seed}, {words:?}, ended with {:?}:\n{text}\n{}",
            ran.status, ran.err
        );
        statuses.push(ran.status);
    }
    assert!(
        statuses.contains(&Some(0)) && statuses.contains(&Some(2)),
        "the slips never reach both ends"
    );
}

fn words(words: &[&str]) -> Vec<String> {
    words
        .iter()
        .map(|word| word.to_string())
        .chain(["--json".to_owned()])
        .collect()
}

#[test]
fn dice() {
    let examples = [
        "4d6dl1",
        "2d10x2 - d{0,0,1,2}",
        "count(8d6ro<=2>=5)",
        "max(d8!, abs(4dF)) / 2",
        "d66 >= d%",
        "3d4rr1kh2",
    ];
    fuzz(&Desk::new(), &examples, |_, text| words(&["odds", text]));
}

#[test]
fn rules() {
    const GAMES: [&str; 10] = [
        "adventuring_day",
        "mech_duel",
        "minimal",
        "firefight",
        "cryptworld",
        "dice_battle",
        "d20_combat",
        "hit_wound_save",
        "odds_table",
        "modifier_decks",
    ];
    let desk = Desk::new();
    let code = GAMES.map(|game| {
        desk.run(&["new", game, "--from", game]).expect(0);
        let rules = desk.read(&format!("{game}/{game}.rules"));
        rules
            .lines()
            .map(|line| line.split('#').next().unwrap())
            .collect::<Vec<_>>()
            .join("\n")
    });
    fuzz(&desk, &code, |at, text| {
        desk.write(&format!("{0}/{0}.rules", GAMES[at]), text);
        let scenario = desk
            .files(GAMES[at])
            .into_keys()
            .find(|file| file.ends_with(".toml"))
            .unwrap();
        words(&[&format!("{}/{scenario}", GAMES[at]), "--trials", "20"])
    });
}

#[test]
fn scenarios() {
    let examples = [
        "sniper",
        "grenades",
        "squads",
        "werewolf",
        "assault",
        "overheating",
    ]
    .map(|name| fs::read_to_string(project(&format!("scenarios/{name}.toml"))).unwrap());
    let desk = Desk::new();
    fuzz(&desk, &examples, |_, text| {
        desk.write("fight.toml", text);
        words(&["fight.toml", "--trials", "20"])
    });
}

#[test]
fn sheets() {
    let desk = Desk::with(&[("fight.toml", DUEL)]);
    let tables = ["regular_hit", "damage", "sniper_hit"];
    fuzz(&desk, &tables.map(clean), |at, text| {
        desk.write("sheet.csv", text);
        words(&[
            "fight.toml",
            "--set",
            &format!("tables.{}=sheet.csv", tables[at]),
        ])
    });
}

#[test]
fn cells_and_bands() {
    let rules = "table t[roll: 1..20, column: 1..2] -> needed d20 from \"t.csv\"\nstat health = 1\nout when health == 0\nround { }\n";
    let desk = Desk::with(&[
        ("own.rules", rules),
        ("fight.toml", "rules = 'own.rules'\n[units.a]\n[units.b]\n"),
    ]);
    fuzz(
        &desk,
        &[
            "roll,1,2\n1-4,12+,18*11\n5 to 9,-,3\n10+,20,7",
            ",1,2\n<=5,1,2\n6–20,3,4",
        ],
        |_, text| {
            desk.write("t.csv", text);
            words(&["table", "fight.toml", "t"])
        },
    );
}

#[test]
fn assignments() {
    let examples = [
        "units.a.count=4",
        "units.a.health+=2",
        "settings.engagement=cqb",
        "sides.a.breaks_at=50%",
        "tables.regular_hit[prone,expert,still]=18*11",
        "tables.regular_hit[*,*,running]+=1",
        "tables.damage[7,regular]=2d6+1",
    ];
    fuzz(
        &Desk::with(&[("fight.toml", DUEL)]),
        &examples,
        |_, text| words(&["fight.toml", &format!("--set={text}")]),
    );
}

#[test]
fn values_to_vary() {
    let examples = [
        "units.a.health=1..3",
        "units.a.health=1..9:4",
        "units.a.state=all",
        "tables.damage[*,*]+=-1..1",
    ];
    fuzz(
        &Desk::with(&[("fight.toml", DUEL)]),
        &examples,
        |_, text| {
            words(&[
                "sweep",
                "fight.toml",
                "--sample",
                "--metric",
                "rounds<=2",
                &format!("--vary={text}"),
            ])
        },
    );
}
