mod dice;
mod fight;
mod outcome;
mod rules;
mod scenario;
mod source;
mod stats;
mod table;
