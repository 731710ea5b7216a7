//! Rules text becomes a checked program.

mod cell_type;
mod check;
mod id;
mod lex;
mod parse;
mod program;
mod syntax;
mod tree;

pub use cell_type::{Compound, CompoundKind, ListColumn, ListKey};
pub use check::{Replacement, check_question, load};
pub use id::{TableId, VariableId};
pub use program::{Deck, NOT_STATS, Order, Owner, Program, Rule, TableAxis, Type, Variable, View};
pub use tree::{Effects, Expr, Group, Kind, NOBODY, Pick, Piece, Query};
