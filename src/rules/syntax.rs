//! A rules file as it was written, before its names mean anything.

use super::{Owner, RulesFile};
use crate::dice::{Bounds, Dice, Handful, Operator, Selection};
use crate::source::Span;

#[derive(Debug, Default)]
pub struct RulesText {
    /// The file that was named, and then those that it includes.
    pub sources: Vec<RulesFile>,
    pub choices: Vec<ChoiceText>,
    pub tables: Vec<TableText>,
    pub variables: Vec<VariableText>,
    pub tallies: Vec<FamilyText>,
    pub totals: Vec<TotalText>,
    pub ratios: Vec<RatioText>,
    pub decks: Vec<DeckText>,
    pub rules: Vec<RuleText>,
    pub orders: Vec<OrderText>,
    pub views: Vec<ViewText>,
    pub out: Vec<ExprText>,
    /// `setup` blocks and `require` lines, in file order.
    pub setup: Vec<ExprText>,
    pub round: Option<ExprText>,
    pub between: Vec<ExprText>,
    pub finish: Vec<ExprText>,
    pub wins: Vec<ExprText>,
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
    /// What a blank cell holds.
    pub default: Option<Span>,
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
    /// A choice or `number`, and the marks that may follow its values.
    Marked(Span, Vec<MarkText>),
    Several(Vec<PartText>),
    Needed {
        dice: Dice,
        under: bool,
        once: bool,
    },
    Record(Vec<ColumnText>),
    /// `dice or kill or 0 ["none"]`.
    OrWords(Span, Vec<WordText>),
}

/// `with knockdown = "K"`.
#[derive(Debug)]
pub struct MarkText {
    pub name: Span,
    pub letters: Span,
}

/// `damage: dice`, in a table whose columns have names.
#[derive(Debug)]
pub struct ColumnText {
    pub name: Span,
    /// The `Trait` of `traits[Trait]`, where a cell lists a value for each label.
    pub axis: Option<AxisText>,
    pub cell: CellText,
    /// What a blank cell holds.
    pub default: Option<Span>,
}

/// `attacker: Result`, in a cell with `/` between its values.
#[derive(Debug)]
pub struct PartText {
    pub name: Span,
    pub cell: CellText,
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

/// The kind of what a rule is handed or gives, or of a `let`.
#[derive(Debug)]
pub enum LocalTypeText {
    Plain(TypeText),
    /// `deck of Card`.
    DeckOf(Span),
}

/// `health`, or `armour[Location]`.
#[derive(Debug)]
pub struct FamilyText {
    pub name: Span,
    pub axes: Vec<AxisText>,
}

#[derive(Debug)]
pub struct VariableText {
    pub family: FamilyText,
    pub owner: Owner,
    pub set_by: SetBy,
    pub kind: Option<TypeText>,
    pub start: Option<ExprText>,
    pub resets: bool,
}

/// Who gives a variable its first value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetBy {
    Scenario,
    Rules,
}

#[derive(Debug)]
pub struct DeckText {
    pub name: Span,
    pub owner: Owner,
    pub set_by: SetBy,
    /// The table that counts its cards.
    pub table: Span,
}

#[derive(Debug)]
pub struct RuleText {
    pub name: Span,
    pub parameters: Vec<ParameterText>,
    pub gives: Option<LocalTypeText>,
    pub body: ExprText,
}

#[derive(Debug)]
pub struct ParameterText {
    pub name: Span,
    /// A figure, if none is given.
    pub kind: Option<LocalTypeText>,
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
    pub body: ExprText,
}

#[derive(Debug)]
pub struct ExprText {
    pub form: Form,
    pub span: Span,
}

#[derive(Debug)]
pub enum Form {
    Number(i64),
    Dice(Dice),
    /// `(how_many)d6`.
    Counted(Box<ExprText>, Box<Handful>),
    /// `{d4, me.blade}kh1`.
    Kept(Vec<ExprText>, Vec<Selection>),
    /// The name of a value or of a label.
    Name(Span),
    /// A label, without its quotes.
    Quoted(Span),
    Not(Box<ExprText>),
    Negative(Box<ExprText>),
    Binary(Operator, Box<ExprText>, Box<ExprText>),
    Field(Box<ExprText>, Span),
    Index(Box<ExprText>, Vec<ExprText>),
    Call(Span, Vec<ExprText>),
    /// `{d4, d8}`, the dice of a pool.
    DiceList(Vec<ExprText>),
    /// `first(...)`, `count(...)` and the like over a group. `sum`, `max` and `min` have a value for each member.
    Ask(Span, Box<QueryText>, Option<Box<ExprText>>),
    IsStanding(Box<ExprText>),
    In(Box<ExprText>, Vec<ExprText>),
    As(Box<ExprText>, Span),
    Else(Box<ExprText>, Box<ExprText>),
    If(Box<ExprText>, Box<ExprText>, Option<Box<ExprText>>),
    Match(Box<ExprText>, Vec<ArmText>),
    Block(Vec<ExprText>),
    Let(Span, Option<LocalTypeText>, Box<ExprText>),
    Assign(Box<AssignText>),
    For(Box<QueryText>, Box<ExprText>),
    Repeat(Box<ExprText>, Option<Box<ExprText>>, Box<ExprText>),
    While(Box<ExprText>, Box<ExprText>),
    Skip,
    Stop,
    Return(Option<Box<ExprText>>),
    Require(Box<ExprText>, Span),
    Say(Span),
}

/// A line of a `match`.
#[derive(Debug)]
pub struct ArmText {
    /// There are none in the `else`.
    pub labels: Vec<ExprText>,
    pub body: ExprText,
}

#[derive(Debug)]
pub struct AssignText {
    pub target: ExprText,
    /// That of `+=` and the like.
    pub operator: Option<Operator>,
    pub value: ExprText,
    /// Whether the line starts with `tally`.
    pub to_tally: bool,
    /// The figure that what is tallied is done to.
    pub against: Option<ExprText>,
}

#[derive(Debug)]
pub struct TotalText {
    pub name: Span,
    pub parts: Vec<CountText>,
}

#[derive(Debug)]
pub struct RatioText {
    pub name: Span,
    pub title: Option<Span>,
    pub value: Vec<CountText>,
    pub per: Vec<CountText>,
    pub is_percent: bool,
}

/// Such as `hits` or `hits[head]`.
#[derive(Debug)]
pub struct CountText {
    pub name: Span,
    pub labels: Vec<Span>,
}

#[derive(Debug)]
pub struct QueryText {
    pub member: Option<Span>,
    pub group: GroupText,
    pub filter: Option<ExprText>,
    /// Each key settles the ties of those before it.
    pub by: Vec<RankText>,
}

/// `by lowest foe.health`.
#[derive(Debug)]
pub struct RankText {
    pub first: Extreme,
    pub key: ExprText,
}

#[derive(Clone, Copy, Debug)]
pub enum Extreme {
    Lowest,
    Highest,
}

#[derive(Debug)]
pub enum GroupText {
    Figures {
        standing: bool,
        on: Option<ExprText>,
    },
    Enemies(ExprText),
    Allies(ExprText),
    Sides,
    /// `units on s`.
    Units(ExprText),
    Range(ExprText, ExprText),
    /// A pool, the name of a choice, or `units`.
    Other(ExprText),
}

impl ExprText {
    /// What stands before `[ ]`, and what stands between them. With no brackets, that is itself and nothing.
    pub fn without_brackets(&self) -> (&Self, &[Self]) {
        match &self.form {
            Form::Index(subject, keys) => (subject, keys),
            _ => (self, &[]),
        }
    }

    /// The name that this is, with or without quotes.
    pub fn name(&self) -> Option<&Span> {
        match &self.form {
            Form::Name(name) | Form::Quoted(name) => Some(name),
            _ => None,
        }
    }
}
