//! Random questions about pools. Going face by face has to give what rolling and sorting single dice gives.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::harness::{Desk, assert_close, distribution};
use crate::property::games;

const SIZE: usize = 3;
const DICE: &[&str] = &["d3", "d4", "d4", "d{2,3,3,4}", "dF", "d{0,0,5}", "d{2}"];

/// In each pattern `$n` is a number, `$f` a flag, `$s` a step, `$h` a pool, `$p` a place in one, and `$d` a digit.
const PLAIN_NUMBERS: &[&str] = &["$h[$p]", "$h[$p]", "$h[place]", "total", "best", "$d"];
const BUILT_NUMBERS: &[&str] = &[
    "($n + $n)",
    "($n - $n)",
    "($d * $n)",
    "($h[$p] * $h[$p])",
    "($n / 2)",
    "($n % 3)",
    "(6 / $n)",
    "min($n, $n)",
    "max($n, $n)",
    "abs($n)",
    "(if $f { $n } else { $n })",
    "$h[clamp($n, 1, 3)]",
    "$h[1 + abs($n) / 3]",
    "count(place in 1..3 where $f)",
    "sum($n for place in 1..3)",
    "max($n for place in 1..3)",
    "(match $h[$p] { 1 => 4, 2, 4 => $n, else => 0 })",
];
const PLAIN_FLAGS: &[&str] = &["($n >= $d)", "($n == $d)", "($n < $n)", "($n == $n)"];
const BUILT_FLAGS: &[&str] = &["($n > $n)", "($f and $f)", "($f or $f)", "(not $f)"];
const PLAIN_STEPS: &[&str] = &[
    "total += $n",
    "total = $n",
    "best = max(best, $n)",
    "if $h[place] > best { best = $h[place] }",
    "if $f { total += d2 }",
    "if $f { return $n }",
    "if place < 3 and $f { place += 1 }",
];
const BUILT_STEPS: &[&str] = &[
    "if $f {\n$s\n}",
    "if $f {\n$s\n} else {\n$s\n}",
    "for turn in 1..9 {\nlet place = 1 + turn % 3\nif $f { skip }\ntotal += $h[place]\n}",
    "for turn in 1..3 {\nlet place = turn\n$s\nif $f { stop }\n}",
    "while place < 3 and $f { place += 1 }",
    "repeat clamp($n, 0, 2) {\n$s\n}",
];

struct QuestionInventor(Xoshiro256PlusPlus);

impl QuestionInventor {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options.choose(&mut self.0).unwrap()
    }

    fn either(&mut self, plain: &[&'static str], built: &[&'static str], depth: u32) -> String {
        let is_built = depth > 0 && self.0.random_bool(0.6);
        let pattern = self.pick(if is_built { built } else { plain });
        self.fill(pattern, depth.saturating_sub(1))
    }

    fn fill(&mut self, pattern: &str, depth: u32) -> String {
        let mut parts = pattern.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            text += &match &part[..1] {
                "n" => self.either(PLAIN_NUMBERS, BUILT_NUMBERS, depth),
                "f" => self.either(PLAIN_FLAGS, BUILT_FLAGS, depth),
                "s" => self.either(PLAIN_STEPS, BUILT_STEPS, depth),
                "h" => self.pick(&["own", "own", "theirs"]).to_owned(),
                "p" => self.0.random_range(1..=SIZE).to_string(),
                _ => self.0.random_range(0..5).to_string(),
            };
            text += &part[1..];
        }
        text
    }

    fn hand(&mut self) -> [&'static str; SIZE] {
        if self.0.random_bool(0.6) {
            [self.pick(DICE); SIZE]
        } else {
            std::array::from_fn(|_| self.pick(DICE))
        }
    }
}

/// A rule that leaves three dice sorted in a variable, with no pool.
fn sorting_rule(name: &str) -> String {
    format!(
        "fight {name}[place: 1..3]: -1..5 = 0
        rule sort_into_{name}(a: number, b: number, c: number) {{
            {name}[1] = max(a, max(b, c))
            {name}[2] = max(min(a, b), min(max(a, b), c))
            {name}[3] = min(a, min(b, c))
        }}\n"
    )
}

#[test]
fn a_pool_answers_as_its_dice_do_when_they_are_sorted_one_by_one() {
    let mut answered = 0;
    for seed in 0..2 * games() {
        let mut inventor = QuestionInventor(Xoshiro256PlusPlus::seed_from_u64(seed));
        let hands = ["own", "theirs"].map(|name| (name, inventor.hand()));
        let steps = inventor.fill("$s\n$s\n(total + 7 * best + $n)", 3);
        let rule = |rolls: [String; 2]| {
            let rolls = rolls.concat();
            let start = "let total = 0\nlet best = 0\nlet place = 1";
            format!("rule question() -> number {{\n{rolls}{start}\n{steps}\n}}\n")
        };
        let pooled =
            rule(hands.map(|(name, dice)| format!("let {name} = pool({})\n", dice.join(", "))));
        let singly =
            rule(hands.map(|(name, dice)| format!("sort_into_{name}({})\n", dice.join(", "))));
        let singly = hands.map(|(name, _)| sorting_rule(name)).concat() + &singly;
        let desk = Desk::with(&[("pooled.rules", &pooled), ("singly.rules", &singly)]);
        let [found, right] = ["pooled.rules", "singly.rules"]
            .map(|rules| desk.run(&["odds", "--rules", rules, "question()", "--exact", "--json"]));
        println!("question {seed}:\n{pooled}{}{}", found.err, right.err);
        // A question may divide by zero, or read past the end of a pool.
        assert_eq!(found.status, right.status);
        if right.status != Some(0) {
            continue;
        }
        let [found, right] = [found, right].map(|ran| distribution(&ran.json(), "value"));
        assert_eq!(found.len(), right.len());
        for (found, right) in found.iter().zip(&right) {
            assert_eq!(found.0, right.0);
            assert_close(found.1, right.1);
        }
        answered += 1;
    }
    assert!(answered > games(), "only {answered} had an answer");
}
