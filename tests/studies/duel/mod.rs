//! A game in which one hit kills, so that its answers follow from arithmetic.

use crate::harness::Desk;

pub const RULES: &str = include_str!("duel.rules");
pub const TABLE: &str = include_str!("hit.csv");
pub const SCENARIO: &str = include_str!("duel.toml");

pub const ARMOURS: [&str; 3] = ["none", "light", "heavy"];
pub const SKILLS: [&str; 3] = ["green", "trained", "veteran"];
/// The table, by armour and skill.
pub const NEEDED: [[i64; 3]; 3] = [[11, 6, 3], [16, 11, 6], [19, 16, 11]];

pub fn desk() -> Desk {
    desk_with("")
}

/// With more at the end of the scenario.
pub fn desk_with(more: &str) -> Desk {
    Desk::with(&[
        ("duel.rules", RULES),
        ("hit.csv", TABLE),
        ("duel.toml", &format!("{SCENARIO}\n{more}\n")),
    ])
}

/// Edits the cell that Ann reads, `hit[light,trained]`, from its 11.
pub fn make_ann_need(desk: &Desk, needed: i64) {
    desk.edit("hit.csv", "light,16,11,6", &format!("light,16,{needed},6"));
}

/// The chance that a d20 meets a needed roll.
pub fn hits(needed: i64) -> f64 {
    (21 - needed).clamp(0, 20) as f64 / 20.0
}

/// The chance that the one who strikes first wins, from the roll that each needs: a geometric series.
pub fn first_wins(first: i64, second: i64) -> f64 {
    hits(first) / (1.0 - (1.0 - hits(first)) * (1.0 - hits(second)))
}
