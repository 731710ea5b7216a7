//! Small random games, which between them use every part of the rules language.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const DECLARATIONS: &str = r#"
choice Kind = a, b, c
choice Card from cards
table hit[Kind, key: number] -> needed d4 from "hit.csv"
table harm[roll: 1..4, Kind] -> dice from "harm.csv"
table cards[Card] -> number from "cards.csv"
choice Trait from gear usually keen, cursed
table gear[Kind] -> { weight: number = 1, traits[Trait]: number, wards[Kind]: needed d4, bursts[Trait]: dice } from "gear.csv"
table clash[roll: 1..2] -> (winner: Kind, loss: number with stuns = "T", extra: dice) from "clash.csv"
deck pile from cards
figure deck hand from cards
side pips[pip: 1..2] = 1
setting edge = 1
stat health: 0..9 = 2
stat kind: Kind = a
stat skill = edge
stat blow: dice = d2
figure mood: -2..2 = 0
figure marked = false each round
side spirit: 0..2 = 1
fight last: figure = nobody
stat plates[Kind]: 0..2 = if Kind == kind { 2 } else { 1 }
setting lean[Kind, step: -1..0] = step + gear[Kind].weight
figure warded[Kind] = Kind == b each round
side stores[level: 1..2]: 0..1 = level - 1
fight favourite[is_hurt: flag]: Kind = b
tally hits, points, dents[Kind]
out when health == 0 or mood == -2 or plates[kind] == 0

rule hurt(by_whom, victim, amount: number) {
    if amount <= 0 { return }
    victim.health -= min(amount, victim.health)
    by_whom.hits += 1
}

rule flip(cards: deck) {
    if size(cards) == 0 { shuffle(cards) }
    if size(cards) == 0 { none } else { draw(cards) }
}

rule sign(x: number) -> number {
    if x < 0 { return -1 }
    min(x, 1)
}
"#;

pub struct Inventor {
    random: Xoshiro256PlusPlus,
    /// Each roll that is written multiplies the states, so a game gets only so many.
    rolls_left: u32,
}

impl Inventor {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            rolls_left: 4,
        }
    }

    fn pick(&mut self, options: &[&str]) -> String {
        options.choose(&mut self.random).unwrap().to_string()
    }

    /// Fills each `$x` of a pattern: `$n` is a number, `$f` a flag, `$s` steps, and so on.
    fn fill(&mut self, patterns: &[&str], depth: u32) -> String {
        let pattern = self.pick(patterns);
        let mut parts = pattern.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let deeper = depth.saturating_sub(1);
            text += &match &part[..1] {
                "n" => self.number(deeper),
                "f" => self.flag(deeper),
                "s" => self.steps(deeper),
                "w" => self.pick(&["me", "foe"]),
                "k" => self.fill(&["a", "c", "$w.kind", "shift($w.kind, $w.mood)"], 0),
                "g" => self.fill(
                    &[
                        "standing",
                        "enemies of $w",
                        "allies of $w",
                        "standing on $w.side",
                        "standing of $w.unit",
                    ],
                    0,
                ),
                "c" => self.pick(&["<", "<=", "==", "!=", ">=", ">"]),
                "o" => self.fill(
                    &[
                        "it.health > 1",
                        "it.kind == $w.kind",
                        "it != $w and it.mood >= 0",
                        "it.skill > 1 or it == $w",
                        "not it.marked",
                    ],
                    0,
                ),
                _ => self.random.random_range(0..4).to_string(),
            };
            text += &part[1..];
        }
        text
    }

    fn may_roll(&mut self) -> bool {
        let may = self.rolls_left > 0 && self.random.random_bool(0.3);
        self.rolls_left -= u32::from(may);
        may
    }

    fn number(&mut self, depth: u32) -> String {
        let rolls = [
            "d3",
            "(d4 - 2)",
            "2d2kh1",
            "dF",
            "roll($w.blow)",
            "roll(harm[d4, $k])",
            "die(1 + $w.health)",
            "count(2d3 >= $n)",
            "highest(pool(1 + min($w.health, 2), d3))",
            "sum(pool(min($w.health, 2), d2))",
            "d3rr1",
            "2d3min2",
            "d4max2",
            "(d2)d2",
            "(min($w.health, 2))d3kh1",
            "{d2,d3}kl1",
            "{$w.blow, d3}kh1",
            "d2!once",
            "min(d3!on>=2, 4)",
            "count(d3!onceeach >= $n)",
            "min(count((min($w.health, 2))d3!each >= 2), 2)",
            "$w.plates[shift(Kind.a, d3 - 1)]",
            "roll(gear[$k].bursts[keen])",
            "(0 + clash[d2].loss)",
            "roll(clash[1 + $w.health % 2].extra)",
            "lowest(pool({d2, $w.blow}))",
            "highest(pool(d2, d3, d4))",
            "count(face in pool(3d3) where face > $w.health)",
            "(max(it.health + d2 for it in allies of $w) else 0)",
        ];
        let plain = [
            "$d",
            "$w.health",
            "$w.mood",
            "$w.skill",
            "edge",
            "round",
            "$w.side.spirit",
            "total",
            "starting($w.health)",
            "size(pile)",
            "size($w.hand)",
            "$w.hand[high]",
            "gear[$k].weight",
            "$w.plates[$k]",
            "starting($w.plates[$k])",
            "lean[$k, clamp($w.mood, -1, 0)]",
            "$w.side.stores[1 + $w.health % 2]",
            "gear[$k].traits[cursed]",
            "gear[$k].traits[shift(Trait.keen, $w.mood)]",
        ];
        let built = [
            "($n + $n)",
            "($n - $n)",
            "($n * $n)",
            "($n / 2)",
            "($n % 3)",
            "($n / (1 + $w.health))",
            "($n % (-1 - $w.health))",
            "min($n, $n)",
            "max($n, $n)",
            "abs($n)",
            "sign($n)",
            "(if $f { $n } else { $n })",
            "count($g)",
            "count(it in $g where $o)",
            "sum(it.health for it in $g)",
            "(max(it.mood - it.health for it in $g where $o) else $d)",
            "min(count(standing of it) for it in units on $w.side)",
            "(match $w.kind { a => $n, else => $n })",
        ];
        let patterns = if self.may_roll() {
            &rolls[..]
        } else if depth == 0 || self.random.random_bool(0.4) {
            &plain[..]
        } else {
            &built[..]
        };
        self.fill(patterns, depth)
    }

    fn flag(&mut self, depth: u32) -> String {
        let plain = [
            "$w.marked",
            "($w is standing)",
            "(last == $w)",
            "($w.kind in [a, b])",
            "($n $c $n)",
            "($n $c $d)",
            "(last is out)",
            "$w.warded[$k]",
            "(favourite[$w.marked] == $k)",
            "clash[1 + $w.health % 2].loss.stuns",
            "(clash[1 + $w.health % 2].winner == $k)",
            "($w.unit is standing)",
            "(me.unit == $w.unit)",
        ];
        let built = [
            "($f and $f)",
            "($f or $f)",
            "(not $f)",
            "any(it in $g where $o)",
        ];
        let rolls = [
            "meets(hit[$k, $n])",
            "meets(hit[$k, $w.health], $w.mood)",
            "meets(gear[$k].wards[$k])",
        ];
        let patterns = if self.may_roll() {
            &rolls[..]
        } else if depth == 0 || self.random.random_bool(0.6) {
            &plain[..]
        } else {
            &built[..]
        };
        self.fill(patterns, depth)
    }

    fn steps(&mut self, depth: u32) -> String {
        let plain = [
            "hurt(me, foe, $n)",
            "$w.points += clamp($n, 0, 3)",
            "$w.points += clamp($n, -1, 2)",
            "$w.mood = clamp($n, -2, 2)",
            "$w.marked = $f",
            "total = clamp(total + $n, -3, 3)",
            "$w.side.spirit = clamp($n, 0, 2)",
            "last = $w",
            "$w.hand[high] = clamp($n, 0, 2)",
            "$w.kind = $k",
            "$w.health = min($w.health + 1, 2)",
            "$w.plates[$k] = clamp($n, 0, 2)",
            "$w.warded[$k] = $f",
            "$w.dents[$k] += clamp($n, 0, 2)",
            "$w.side.stores[clamp($n, 1, 2)] = min($w.health, 1)",
            "favourite[$f] = $k",
            "if $f { return }",
            "if $f { skip }",
            "if $f { stop }",
            "last = first(it in $g where $o) else foe",
        ];
        let built = [
            "if $f {\n$s\n}",
            "if $f {\n$s\n} else {\n$s\n}",
            "repeat clamp($n, 0, 2) {\n$s\n}",
            "repeat 2 while $f {\n$s\n}",
            "for foe in $g where foe.health > 1 or foe.kind == $k {\n$s\n}",
            "for n in 1..$w.health {\n$w.points += n\n}",
            "while total < 2 {\ntotal += 1\n$w.points += 1\n}",
            "for foe in allies of me by lowest foe.health {\n$s\n}",
        ];
        let rolls = [
            "if size(pile) == 0 { shuffle(pile) }\nif draw(pile) == high { hurt(me, foe, 1) }",
            "while d2 == d2 { me.marked = true }",
            "$w.points -= d2",
            "if flip(if $f { pile } else { $w.hand }) == high { hurt(me, foe, 1) }",
            "remove(foe.hand, flip(foe.hand))",
            "shuffle(me.side.pips)\nme.points += draw(me.side.pips)",
            "for face in pool(2d3) { if face > me.health { $w.points += face } else { $w.marked = true } }",
            "if true {\nlet hand = pool(3d2)\nhurt(me, foe, hand[2] - 1)\n$w.points += count(hand == hand[1]) * d2\n}",
            "$w.dents[shift(Kind.a, d2)] += 1",
        ];
        let count = self.random.random_range(1..=2);
        let mut step = |_| {
            let patterns = if self.random.random_bool(0.3) && self.may_roll() {
                &rolls[..]
            } else if depth > 1 && self.random.random_bool(0.5) {
                &built[..]
            } else {
                &plain[..]
            };
            self.fill(patterns, depth)
        };
        (0..count).map(&mut step).collect::<Vec<_>>().join("\n")
    }

    /// A loop that goes round by chance, through more than one state.
    fn rolled_loop(&mut self) -> String {
        let loops = [
            "while lead == 0 { lead = (d3 + me.health) - (d3 + foe.health) }",
            "while lead == 0 {\nlead = (d2 + me.mood) - (d3 + foe.mood)\n$w.points += 1\n}",
            "while abs(lead) < 2 { if d2 == 1 { lead += 1 } else { lead -= 1 } }",
            "while lead == 0 {\nwhile d3 == 1 { $w.marked = not $w.marked }\nlead = (d2 + me.health) - (d2 + me.health)\n}",
            "while d3 == 1 {\nlead = 1 - lead\nif d2 == 1 { $w.side.spirit = lead }\n}",
        ];
        let rolled_loop = self.fill(&loops, 0);
        format!("let lead = 0\n{rolled_loop}\nif lead > 0 {{ hurt(me, foe, 1) }}")
    }

    pub fn rules(&mut self) -> String {
        let order = self.pick(&[
            "",
            "",
            " by highest me.health",
            " by lowest d2",
            " by lowest me.mood, highest me.health * 1000000000000",
            " by highest me.skill, me.health",
            " where me.mood < 2",
        ]);
        let foe = self.pick(&[
            "first(enemies of me)",
            "random(enemies of me)",
            "first(it in enemies of me by lowest it.health)",
            "first(it in enemies of me by lowest it.kind, highest it.health)",
        ]);
        let attack = self.fill(
            &[
                "hurt(me, foe, harm[d4, me.kind])",
                "if meets(hit[foe.kind, me.skill]) { hurt(me, foe, 1) }",
            ],
            1,
        );
        let [before, after] = [3, 3].map(|depth| self.steps(depth));
        let rolled_loop = if self.random.random_bool(0.4) {
            self.rolled_loop()
        } else {
            String::new()
        };
        let around = self.around_the_rounds();
        format!(
            "{DECLARATIONS}\nround {{\nfor me in standing{order} {{\nlet foe = {foe} else skip\nlet total = 0\n{before}\n{attack}\n{rolled_loop}\n{after}\n}}\n}}\n{around}"
        )
    }

    /// A `between`, and perhaps a `finish` and a `wins when`.
    fn around_the_rounds(&mut self) -> String {
        let mut text = String::new();
        for (block, chance) in [("between", 1.0), ("finish", 0.4)] {
            if self.random.random_bool(chance) {
                let steps = self.steps(2);
                text += &format!(
                    "{block} {{\nfor me in figures where me.side == first(sides) {{\nlet foe = first(standing) else me\nlet total = 0\n{steps}\n}}\n}}\n"
                );
            }
        }
        let wins = [
            "",
            "",
            "wins when spirit == 2 or stores[1] == 1",
            "wins when round == 2 and count(standing on side) == 1",
        ];
        text + &self.pick(&wins) + "\n"
    }

    /// Tables with blanks, lists, marks and cells of several results.
    fn tables_of_compound_cells(&mut self) -> [(&'static str, String); 2] {
        let mut gear = "kind,weight,traits,wards,bursts\n".to_owned();
        for kind in ["a", "b", "c"] {
            let weight = self.fill(&["", "-", "$d"], 0);
            let traits = self.fill(
                &["", "keen", "2x cursed; keen $d", "long reach; cursed -1"],
                0,
            );
            let wards = self.pick(&["N/A", "a 3+", "b 2+; c 4+"]);
            let bursts = self.pick(&["", "keen d2", "keen; cursed d3"]);
            gear += &format!("{kind},{weight},{traits},{wards},{bursts}\n");
        }
        let clash = self.fill(&["roll,result\n1,A/$dT/d2\n2,c/$d/1\n"], 0);
        [("gear.csv", gear), ("clash.csv", clash)]
    }

    pub fn tables(&mut self) -> [(&'static str, String); 5] {
        let [gear, clash] = self.tables_of_compound_cells();
        let mut rows = |labels: &[&str], cells: &[&str]| {
            let row = |label: &&str| {
                format!(
                    "{label},{},{},{}\n",
                    self.pick(cells),
                    self.pick(cells),
                    self.pick(cells)
                )
            };
            labels.iter().map(row).collect::<String>()
        };
        [
            gear,
            clash,
            (
                "hit.csv",
                format!(
                    "kind,0 or less,1,2+\n{}",
                    rows(&["a", "b", "c"], &["1", "2", "3", "4", "5", "-", "2*3"])
                ),
            ),
            (
                "harm.csv",
                format!(
                    "roll,a,b,c\n{}",
                    rows(
                        &["1", "2-3", "4"],
                        &["0", "1", "2", "d2", "d3-1", "d3max2", "(d2-1)d2"]
                    )
                ),
            ),
            (
                "cards.csv",
                "card,count\nlow,2\nnone,0\nhigh,1\n".to_owned(),
            ),
        ]
    }

    /// Its head, a part for each unit, and perhaps one for encounters.
    pub fn scenario(&mut self) -> Vec<String> {
        let head = self.fill(
            &[
                "rules = \"game.rules\"\nmax_rounds = 2\n[settings]\nedge = $d\n",
                "rules = \"game.rules\"\nmax_rounds = 3\n",
            ],
            0,
        );
        let extras = [
            "",
            "",
            "[sides.y]\nbreaks_at = 1\n",
            "[sides.x]\nwins_at_limit = true\n",
            "[[change]]\nround = 2\nset = { \"units.u0.kind\" = \"c\", \"settings.edge\" = $d }\n",
            "[[change]]\nround = 2\nset = { \"units.u0.plates\" = { b = 2 }, \"settings.lean[*,0]\" = $d }\n",
        ];
        let mut parts = vec![head + &self.fill(&extras, 0)];
        let third = self.pick(&["x", "y", "z", "", ""]);
        for (at, side) in ["x", "y", &third]
            .into_iter()
            .filter(|side| !side.is_empty())
            .enumerate()
        {
            let count = if third.is_empty() && at == 1 {
                self.random.random_range(1..=2)
            } else {
                1
            };
            let stats = self.fill(
                &[
                    "kind = \"b\"\nskill = $d",
                    "health = 3\nblow = \"d{0,2}\"",
                    "health = 1\nkind = \"c\"",
                    "plates = { a = 1, c = 2 }",
                    "plates = \"a, 2x b\"",
                    "",
                ],
                0,
            );
            parts.push(format!(
                "[units.u{at}]\nside = \"{side}\"\ncount = {count}\n{stats}\n"
            ));
        }
        if self.random.random_bool(0.3) {
            parts.push(self.encounters(&third));
        }
        parts
    }

    /// Side `x` goes through. It meets those of the other units that are not on it, and then a newcomer.
    fn encounters(&mut self, third_side: &str) -> String {
        let first = match third_side {
            "y" | "z" => "\"u1\", \"u2\"",
            _ => "\"u1\"",
        };
        let set = self.fill(
            &["", "\"units.u0.skill\" = $d", "\"units.u0.plates[c]\" = 2"],
            0,
        );
        format!(
            "[units.late]\nside = \"y\"\nhealth = 1\n[[encounter]]\nunits = [{first}]\n[[encounter]]\nunits = [\"late\"]\nset = {{ {set} }}\n"
        )
    }
}
