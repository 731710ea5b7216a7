//! Designers' files are taken as they are, bad input is refused clearly, and nothing is lost.

#[path = "../harness/mod.rs"]
mod harness;

mod appearance;
mod arrangements;
mod cells;
mod command;
mod controls;
mod fuzz;
mod limits;
mod lists;
mod messages;
mod mistakes;
mod names;
mod own_labels;
mod published;
mod reading;
mod roster_sheets;
#[cfg(unix)]
mod safety;
mod samples;
mod saving;
mod slips;
mod surroundings;
mod text_files;
mod typing;
mod workbooks;
