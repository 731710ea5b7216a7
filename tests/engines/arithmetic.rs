//! Random sums over numbers of both signs, tallied as they are. The random games clamp theirs, which hides small faults.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::harness::{Desk, assert_close, chance, disagreement};

const SUMS_IN_A_GAME: usize = 8;

/// Its text, and its value for each pair of rolls.
struct Sum(String, Vec<i64>);

type Operation = (&'static str, fn(i64, i64) -> i64);

const OPERATIONS: [Operation; 11] = [
    ("(A + B)", |a, b| a + b),
    ("(A - B)", |a, b| a - b),
    ("(A * B)", |a, b| a * b),
    ("(A / B)", rounded_down),
    ("(A % B)", |a, b| a - b * rounded_down(a, b)),
    ("min(A, B)", i64::min),
    ("max(A, B)", i64::max),
    ("abs(A - B)", |a, b| (a - b).abs()),
    (
        "(if A < B { A } else { 7 })",
        |a, b| if a < b { a } else { 7 },
    ),
    (
        "(if A >= B { 1 } else { B })",
        |a, b| if a >= b { 1 } else { b },
    ),
    (
        "(if A == B { -5 } else { A })",
        |a, b| if a == b { -5 } else { a },
    ),
];

fn rounded_down(a: i64, b: i64) -> i64 {
    (a as f64 / b as f64).floor() as i64
}

fn leaf(text: &str, value: impl Fn(i64, i64) -> i64) -> Sum {
    let rolls = (-4..=4).flat_map(|x| [-3, -1, 2, 5].map(|y| (x, y)));
    Sum(text.to_owned(), rolls.map(|(x, y)| value(x, y)).collect())
}

fn invent(random: &mut Xoshiro256PlusPlus, depth: u32) -> Sum {
    if depth == 0 {
        return match (random.random_range(0..3), random.random_range(-4..=4)) {
            (0, _) => leaf("x", |x, _| x),
            (1, _) => leaf("y", |_, y| y),
            (_, number) => leaf(&format!("({number})"), |_, _| number),
        };
    }
    let (text, apply) = OPERATIONS[random.random_range(0..OPERATIONS.len())];
    let right_depth = random.random_range(0..depth);
    let a = invent(random, depth - 1);
    let b = invent(random, right_depth);
    if text.contains(['/', '%']) && b.1.contains(&0) {
        return invent(random, depth);
    }
    Sum(
        text.replace('A', &a.0).replace('B', &b.0),
        a.1.iter().zip(&b.1).map(|(a, b)| apply(*a, *b)).collect(),
    )
}

/// A machine is not built for tallies that fall.
fn lifted(Sum(text, values): Sum) -> Sum {
    let least = *values.iter().min().unwrap();
    Sum(
        format!("{text} - ({least})"),
        values.iter().map(|value| value - least).collect(),
    )
}

#[test]
fn every_engine_works_out_random_sums_as_rust_does() {
    for seed in 0..30 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let sums = [(); SUMS_IN_A_GAME].map(|()| lifted(invent(&mut random, 2 + seed as u32 % 2)));
        let tallies: String = (0..SUMS_IN_A_GAME)
            .map(|at| format!("tally t{at}\n"))
            .collect();
        let steps: String = (0..)
            .zip(&sums)
            .map(|(at, sum)| format!("me.t{at} += {}\n", sum.0))
            .collect();
        let rules = format!(
            "stat rolls = false\n{tallies}round {{\nfor me in standing where me.rolls {{\n\
             let x = d9 - 5\nlet y = d{{-3,-1,2,5}}\n{steps}}}\n}}\n"
        );
        let scenario =
            "rules = \"sums.rules\"\nmax_rounds = 1\n[units.a]\nrolls = true\n[units.b]\n";
        let desk = Desk::with(&[("sums.rules", &rules), ("sums.toml", scenario)]);
        let exact = desk.json(&["sums.toml", "--exact"]);
        for (at, Sum(_, values)) in sums.iter().enumerate() {
            for value in values {
                let share = values.iter().filter(|other| *other == value).count() as f64
                    / values.len() as f64;
                assert_close(chance(&exact, &format!("a.t{at}"), *value), share);
            }
        }
        for path in ["walk", "interpreter", "native", "machine"] {
            let sampled = desk.json(&["sums.toml", "--engine", path, "--trials", "20000"]);
            assert_eq!(disagreement(&exact, &sampled), None, "{path}:\n{rules}");
        }
    }
}
