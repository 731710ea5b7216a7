//! Holds the manual to the binary, by reading its Markdown and doing as it says.

#[path = "../harness/mod.rs"]
mod harness;

mod examples;
mod games;
mod links;
mod page;
mod reader;
