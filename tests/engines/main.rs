//! Each way of running a fight, held against the others.

#[path = "../harness/mod.rs"]
mod harness;
mod invent;
mod property;
mod shipped;
