//! Each way of running a fight, held against the others.

mod arithmetic;
mod by_round;
mod fusing;
#[path = "../harness/mod.rs"]
mod harness;
mod invent;
mod ir;
mod large;
mod loops;
mod pools;
mod property;
mod shipped;
