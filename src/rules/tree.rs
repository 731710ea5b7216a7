//! Checked rules. Every step is an expression, and every value is one whole number.

use super::{TableId, Type, VariableId};
use crate::dice::{Bounds, Dice, Operator};
use crate::source::Span;

/// The value of a figure, a unit or a side that is not there.
pub const NOBODY: i64 = -1;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Type,
    pub span: Span,
    pub effects: Effects,
    /// How many expressions this is, and how deep they go, with every call written out.
    pub weight: u64,
    pub depth: u64,
}

/// What an expression may do besides giving a value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effects {
    pub rolls: bool,
    /// It changes a variable, a tally or a deck.
    pub changes: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Constant(i64),
    Dice(Dice),
    Local(usize),
    Variable(Reference),
    Starting(Reference),
    /// What a stat is for a unit that gives no stats. It names no owner.
    Default(Reference),
    Round,
    /// Of a figure or of a unit.
    SideOf(Box<Expr>),
    UnitOf(Box<Expr>),
    IsStanding(Box<Expr>),
    Math(Operator, Box<Expr>, Box<Expr>),
    /// The value, which must be within the bounds. The text names it in an error.
    Within(Box<Expr>, Bounds, String),
    /// The item of the list at the value.
    Lookup(Vec<i64>, Box<Expr>),
    /// The number of a table's cell, or of its row when the last key is left out.
    Locate(TableId, Vec<Expr>),
    /// A table's cell, by what was located and its named column. The column is 0 where they have no names.
    Read(TableId, Box<Expr>, usize),
    /// What a cell's list gives for a label, by the label's place.
    Listed(usize, Box<Expr>, Box<Expr>),
    /// One of the values in a cell that holds several.
    Part(Box<Expr>, usize),
    /// The dice or the number of a cell that may hold a word. It is a mistake if it does hold one.
    Plain(Box<Expr>),
    /// A default that is only a guess, so that a fight which relies on it gets a warning.
    Guess(Box<Expr>),
    Meets(Box<Expr>, Box<Expr>),
    Roll(Box<Expr>),
    Die(Box<Expr>),
    Pool(Vec<LikeDice>),
    PoolSize(Box<Expr>),
    /// Counted from 1, the highest first.
    PoolAt(Box<Expr>, Box<Expr>),
    /// The deck whose first variable this is.
    Deck(Reference),
    /// A deck, and then what the use needs.
    UseDeck(DeckUse, Vec<Expr>),
    Pick(Pick, Box<Query>),
    /// The figure or side, or the second expression if it is nobody.
    Else(Box<Expr>, Box<Expr>),
    Call(usize, Vec<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Block(Vec<Expr>),
    Let(usize, Box<Expr>),
    /// A figure or a side that a `let` gives this name to, which a trace says.
    Named(String, Box<Expr>),
    SetLocal(usize, Box<Expr>),
    Set(Reference, Box<Expr>),
    Tally(Box<Addition>),
    For(Box<Query>, Box<Expr>),
    /// Over and over, until a `Stop`.
    Loop(Box<Expr>),
    Skip,
    Stop,
    Return(Box<Expr>),
    Require(Box<Expr>, String),
    /// The mistake of asking for the `max` or the `min` of a group that has no member.
    EmptyGroup,
    Say(Vec<Piece>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeckUse {
    Draw,
    Shuffle,
    Size,
    /// How many are left of a card.
    Copies,
    /// It needs a card, and how many there are to be left of it.
    SetCopies,
    /// It needs a card.
    Remove,
}

/// Those dice of a pool that are alike.
#[derive(Clone, Debug)]
pub struct LikeDice {
    pub count: Expr,
    /// Dice, or a [`Kind::Die`] that is rolled for each.
    pub die: Expr,
}

/// A variable, as the rules name it.
#[derive(Clone, Debug)]
pub struct Reference {
    /// With a `place`, the first of its family.
    pub variable: VariableId,
    /// A figure or a side. The fight's variables have none.
    pub owner: Option<Box<Expr>>,
    /// Which of the family is meant, where its labels are worked out.
    pub place: Option<Box<Expr>>,
}

/// A step that adds to a tally.
#[derive(Clone, Debug)]
pub struct Addition {
    pub tally: usize,
    pub figure: Expr,
    /// Which of the tally's values, if it has labels.
    pub place: Option<Expr>,
    pub amount: Expr,
    /// The figure that it is counted against.
    pub target: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Value(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pick {
    First,
    Random,
    Count,
}

#[derive(Clone, Debug)]
pub struct Query {
    /// The local that holds each member in turn.
    pub member: usize,
    pub group: Group,
    /// All of these must hold.
    pub filters: Vec<Expr>,
    /// The members come in falling order of the first of these, then of the next, and in file order where all tie.
    pub keys: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub enum Group {
    Figures {
        standing: bool,
        /// A side or a unit.
        on: Option<Expr>,
    },
    /// The standing figures of other sides than this one.
    Enemies(Expr),
    /// The other standing figures of this figure's side.
    Allies(Expr),
    Sides,
    Units,
    /// Both ends included. It has no filters and no keys.
    Range(Expr, Expr),
}

impl Effects {
    pub fn and(self, other: Self) -> Self {
        Self {
            rolls: self.rolls || other.rolls,
            changes: self.changes || other.changes,
        }
    }
}

impl Kind {
    pub fn children(&self) -> Vec<&Expr> {
        use Kind::*;
        match self {
            Constant(_) | Dice(_) | Local(_) | Round | Skip | Stop | EmptyGroup => vec![],
            Variable(reference) | Starting(reference) | Default(reference) | Deck(reference) => {
                reference.children()
            }
            SideOf(a)
            | UnitOf(a)
            | IsStanding(a)
            | Within(a, ..)
            | Lookup(_, a)
            | Read(_, a, _)
            | Part(a, _)
            | Plain(a)
            | Named(_, a)
            | Guess(a)
            | Roll(a)
            | Die(a) => vec![a],
            PoolSize(a) | Let(_, a) | SetLocal(_, a) | Loop(a) | Return(a) | Require(a, _) => {
                vec![a]
            }
            Math(_, a, b) | Listed(_, a, b) | Meets(a, b) | PoolAt(a, b) | Else(a, b) => vec![a, b],
            Tally(addition) => addition.children(),
            If(a, b, c) => vec![a, b, c],
            Pool(all) => all.iter().flat_map(|it| [&it.count, &it.die]).collect(),
            Locate(_, all) | Call(_, all) | UseDeck(_, all) | Block(all) => all.iter().collect(),
            Set(reference, value) => [reference.children(), vec![value]].concat(),
            Pick(_, query) => query.children(),
            For(query, body) => [query.children(), vec![body]].concat(),
            Say(pieces) => pieces
                .iter()
                .filter_map(|piece| {
                    if let Piece::Value(value) = piece {
                        Some(value)
                    } else {
                        None
                    }
                })
                .collect(),
        }
    }
}

impl Reference {
    pub fn new(variable: VariableId, owner: Option<Expr>) -> Self {
        Self {
            variable,
            owner: owner.map(Box::new),
            place: None,
        }
    }

    fn children(&self) -> Vec<&Expr> {
        let parts = self.owner.iter().chain(&self.place);
        parts.map(Box::as_ref).collect()
    }
}

impl Addition {
    fn children(&self) -> Vec<&Expr> {
        let whose = [&self.figure].into_iter().chain(&self.place);
        whose.chain([&self.amount]).chain(&self.target).collect()
    }
}

impl Query {
    /// The whole of a group, in file order.
    pub fn all_of(group: Group, member: usize) -> Self {
        Self {
            member,
            group,
            filters: Vec::new(),
            keys: Vec::new(),
        }
    }

    fn children(&self) -> Vec<&Expr> {
        let group = match &self.group {
            Group::Figures { on, .. } => on.iter().collect(),
            Group::Enemies(of) | Group::Allies(of) => vec![of],
            Group::Sides | Group::Units => vec![],
            Group::Range(low, high) => vec![low, high],
        };
        group
            .into_iter()
            .chain(&self.filters)
            .chain(&self.keys)
            .collect()
    }
}

impl Expr {
    /// Visits this expression and all within it, but not the rules that it calls.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Expr)) {
        visitor(self);
        for child in self.kind.children() {
            child.visit(visitor);
        }
    }
}
