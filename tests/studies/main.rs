//! The commands that guard and balance a game: `check`, `compare`, `table`, `sweep`, `matchups`, `price`, `audit` and `tune`.

#[path = "../harness/mod.rs"]
mod harness;

mod audit;
mod baseline;
mod by_round;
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
mod first_release;
mod format_1;
mod matchups;
mod odds;
mod order;
mod own_workbook;
mod pages;
mod precision;
mod price;
mod price_write;
mod publishing;
mod ratios;
mod reading;
mod roster;
mod sweep;
mod table;
mod trial_rows;
mod tune;
mod tune_cells;
mod tune_folder;
mod tune_write;
mod warnings;
mod watch;
mod workflow;
