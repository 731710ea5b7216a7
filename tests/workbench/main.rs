//! `simulate open`, through the calls that its page makes. `tests/browser` drives the page itself.

#[path = "../studies/duel/mod.rs"]
#[allow(dead_code)]
mod duel;
#[path = "../harness/mod.rs"]
mod harness;

mod cells;
mod client;
mod line_up;
mod refusals;
mod saving;
mod studies;
