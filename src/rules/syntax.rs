//! A rules file as it was written, before its names mean anything.

use super::Owner;
use crate::dice::{Bounds, Dice, Operator};
use crate::source::Span;

#[derive(Debug, Default)]
pub struct File {
    pub choices: Vec<ChoiceText>,
    pub tables: Vec<TableText>,
    pub variables: Vec<VariableText>,
    pub tallies: Vec<Span>,
    /// Each deck, and the table that counts its cards.
    pub decks: Vec<(Span, Span)>,
    pub rules: Vec<RuleText>,
    pub orders: Vec<OrderText>,
    pub views: Vec<ViewText>,
    pub out: Vec<Node>,
    /// `setup` blocks and `require` lines, in file order.
    pub setup: Vec<Node>,
    pub round: Option<Node>,
}

#[derive(Debug)]
pub struct ChoiceText {
    pub name: Span,
    /// With `from`, those that its table usually has.
    pub labels: Vec<Span>,
    pub from: Option<Span>,
}

#[derive(Debug)]
pub struct TableText {
    pub name: Span,
    pub axes: Vec<AxisText>,
    pub cells: CellText,
    pub file: Span,
}

#[derive(Debug)]
pub struct AxisText {
    pub name: Span,
    pub kind: TypeText,
    pub step: Option<StepText>,
}

/// `step 10`.
#[derive(Debug)]
pub struct StepText {
    pub size: i64,
    pub span: Span,
}

#[derive(Debug)]
pub enum CellText {
    Plain(TypeText),
    /// A choice, and the name and letters of each mark.
    Marked(Span, Vec<(Span, Span)>),
    Several(Vec<Span>),
    Needed {
        dice: Dice,
        under: bool,
        once: bool,
    },
    Record(Vec<(Span, CellText)>),
    /// `dice or kill or 0 ["none"]`.
    OrWords(Span, Vec<WordText>),
}

#[derive(Debug)]
pub struct WordText {
    pub meaning: WordMeaning,
    pub spellings: Vec<Span>,
}

#[derive(Debug)]
pub enum WordMeaning {
    Named(Span),
    Number(i64),
}

#[derive(Debug)]
pub enum TypeText {
    Named(Span),
    Range(Bounds),
}

#[derive(Debug)]
pub struct VariableText {
    pub name: Span,
    pub owner: Owner,
    pub is_input: bool,
    pub kind: Option<TypeText>,
    pub start: Option<Node>,
    pub resets: bool,
}

#[derive(Debug)]
pub struct RuleText {
    pub name: Span,
    pub parameters: Vec<(Span, Option<TypeText>)>,
    pub gives: Option<TypeText>,
    pub body: Node,
}

#[derive(Debug)]
pub struct OrderText {
    pub tables: Vec<Span>,
    pub rises: bool,
    pub axis: Span,
    pub labels: Vec<Span>,
}

#[derive(Debug)]
pub struct ViewText {
    pub name: Span,
    pub axes: Vec<AxisText>,
    pub title: Option<Span>,
    pub body: Node,
}

#[derive(Debug)]
pub struct Node {
    pub form: Form,
    pub span: Span,
}

#[derive(Debug)]
pub enum Form {
    Number(i64),
    Dice(Dice),
    /// A name, or a label between quotes.
    Name {
        name: Span,
        quoted: bool,
    },
    Not(Box<Node>),
    Negative(Box<Node>),
    Binary(Operator, Box<Node>, Box<Node>),
    Field(Box<Node>, Span),
    Index(Box<Node>, Vec<Node>),
    Call(Span, Vec<Node>),
    /// `first(...)`, `count(...)` and the like over a group. `sum` has something to add up.
    Ask(Span, Box<QueryText>, Option<Box<Node>>),
    IsStanding(Box<Node>),
    In(Box<Node>, Vec<Node>),
    As(Box<Node>, Span),
    Else(Box<Node>, Box<Node>),
    If(Box<Node>, Box<Node>, Option<Box<Node>>),
    /// An arm without labels is the `else`.
    Match(Box<Node>, Vec<(Vec<Node>, Node)>),
    Block(Vec<Node>),
    Let(Span, Option<TypeText>, Box<Node>),
    Assign {
        target: Box<Node>,
        operator: Option<Operator>,
        value: Box<Node>,
        to_tally: bool,
    },
    For(Box<QueryText>, Box<Node>),
    Repeat(Box<Node>, Option<Box<Node>>, Box<Node>),
    While(Box<Node>, Box<Node>),
    Skip,
    Stop,
    Return(Option<Box<Node>>),
    Require(Box<Node>, Span),
    Say(Span),
}

#[derive(Debug)]
pub struct QueryText {
    pub member: Option<Span>,
    pub group: GroupText,
    pub filter: Option<Node>,
    /// The key, and whether the highest comes first.
    pub by: Option<(Node, bool)>,
}

#[derive(Debug)]
pub enum GroupText {
    Figures {
        standing: bool,
        on: Option<Node>,
    },
    Enemies(Node),
    Allies(Node),
    Sides,
    Range(Node, Node),
    /// A pool, or the name of a choice.
    Other(Node),
}
