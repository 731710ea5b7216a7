mod dice;
mod rules;
mod source;
mod stats;
mod table;
