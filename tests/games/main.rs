//! Holds the built-in games, the dice and the scenario's own keys against answers worked out another way.

#[path = "../harness/mod.rs"]
mod harness;

mod adventuring_day;
mod cases;
mod changes;
mod cryptworld_attack;
mod cryptworld_checks;
mod cryptworld_round;
mod d20_combat;
mod decks;
mod dice;
mod dice_forms;
mod encounters;
mod extends;
mod extremes;
mod families;
mod fight;
mod firefight_firing;
mod firefight_grenades;
mod firefight_round;
mod groups;
mod hit_wound_save;
mod include;
mod labels;
mod mech_duel;
mod mistakes;
mod modifier_decks;
mod own_labels;
mod pools;
mod set;
mod shapes;
mod sides;
mod syntax;
mod trace;
mod trace_search;
mod traps;
mod unlike_dice;
mod warbands;
mod warnings;
