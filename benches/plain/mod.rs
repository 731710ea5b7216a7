//! The loops that `simulate` has to beat: each game written by hand, for itself alone.
//!
//! Each `.txt` file here is the case of that name in `tests/cases`, with its tables, as the numbers that a loop reads.

pub mod cryptworld;
pub mod firefight;
mod kit;
