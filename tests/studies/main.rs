//! The commands that guard and balance a game: `check`, `compare`, `table`, `sweep`, `matchups`, `audit` and `tune`.

#[path = "../harness/mod.rs"]
mod harness;

mod audit;
mod baseline;
mod chart_files;
mod compare;
mod comparisons;
mod curves;
mod drift;
mod duel;
mod every_game;
mod expect;
mod explain;
mod expressions;
mod few_trials;
mod format_1;
mod matchups;
mod odds;
mod own_workbook;
mod pages;
mod precision;
mod reading;
mod roster;
mod sweep;
mod table;
mod tune;
mod tune_write;
mod warnings;
mod watch;
mod workflow;
