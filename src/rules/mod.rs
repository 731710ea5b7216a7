//! Rules text becomes a checked program.

mod cell_type;
mod check;
mod family;
mod id;
mod include;
mod lex;
mod measure;
mod parse;
mod program;
mod syntax;
mod tree;

pub use cell_type::{Compound, CompoundKind, ListColumn, ListKey};
pub use check::{Replacement, check_question, load};
pub use family::{Family, FamilyAxis};
pub use id::{TableId, VariableId};
pub use include::{RulesFile, locate_rules, rules_files};
pub use measure::{Count, Ratio, Total};
pub use parse::reads_as_rules;
pub use program::{
    Cards, Deck, NOT_STATS, Order, Owner, Program, Rule, TableAxis, Type, Variable, View,
};
pub use tree::{
    Addition, DeckUse, Effects, Expr, Group, Kind, LikeDice, NOBODY, Pick, Piece, Query, Reference,
};
