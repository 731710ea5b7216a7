//! All that a rules file declares, with its tables loaded.

use std::sync::Arc;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{
    Compound, CompoundKind, Expr, Family, Kind, ListColumn, Ratio, Reference, RulesFile, TableId,
    Total, VariableId,
};
use crate::dice::Bounds;
use crate::source::{Diagnostic, Span, names};
use crate::table::{Choice, Contest, Frame, Shape, Table};

/// What a scenario says of every unit, whatever its rules.
pub const NOT_STATS: [&str; 3] = ["side", "count", "cost"];

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The file that was named, and then those that it includes.
    pub sources: Vec<RulesFile>,
    pub choices: Vec<Choice>,
    pub tables: IndexVec<TableId, Arc<Table>>,
    /// For each table, its file as the rules name it.
    pub files: IndexVec<TableId, Span>,
    /// For each table, what a file has to hold to stand in for it.
    pub shapes: IndexVec<TableId, Shape>,
    /// For each table, the type of each kind of cell.
    pub cell_types: IndexVec<TableId, Vec<Type>>,
    /// For each table, the type of each key.
    pub key_types: IndexVec<TableId, Vec<Type>>,
    /// For each table and axis whose labels are not simply the first of its choice, the place of each label on it.
    pub label_places: FxHashMap<TableAxis, Vec<Option<usize>>>,
    pub contests: Vec<Contest>,
    pub compounds: Vec<Compound>,
    pub lists: Vec<ListColumn>,
    pub variables: IndexVec<VariableId, Variable>,
    pub tallies: Vec<Family>,
    pub totals: Vec<Total>,
    pub ratios: Vec<Ratio>,
    /// The tallies that are added to `against` a figure, each once.
    pub tallies_with_targets: Vec<usize>,
    pub decks: Vec<Deck>,
    pub rules: Vec<Rule>,
    pub orders: Vec<Order>,
    pub views: Vec<View>,
    /// A figure is out while any of these holds. Local 0 is the figure.
    pub out: Vec<Expr>,
    pub setup: Vec<Expr>,
    pub round: Option<Expr>,
    /// The steps between two encounters, and those that end a trial.
    pub between: Vec<Expr>,
    pub finish: Vec<Expr>,
    /// A side wins at the end of a round in which any of these holds. Local 0 is the side.
    pub wins: Vec<Expr>,
    /// For each local of the whole program, whether it is assigned after its `let`.
    pub reassigned: Vec<bool>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Number,
    Flag,
    Choice(usize),
    Figure,
    Unit,
    Side,
    Dice,
    Pool,
    Deck(Cards),
    /// By its contest.
    Needed(usize),
    Compound(usize),
    /// A row of a table whose columns have names.
    Row(TableId),
    /// A cell that lists a value for each label, by its place in [`Program::lists`]. Its value is its row.
    List(usize),
    Nothing,
    /// Play does not come back from it, as for `skip`.
    Never,
}

impl Type {
    /// Whether it is one of those who fight, or else `nobody`.
    pub fn may_be_nobody(self) -> bool {
        matches!(self, Self::Figure | Self::Unit | Self::Side)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableAxis {
    pub table: TableId,
    pub axis: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Figure,
    Side,
    Fight,
}

/// A stat, a setting, or something that only the rules set. One that is declared with labels is a variable for each,
/// and they stand side by side.
#[derive(Clone, Debug)]
pub struct Variable {
    /// With its labels, as in `armour[head]`.
    pub name: String,
    pub family: Arc<Family>,
    /// Which value of its family it is.
    pub place: usize,
    pub span: Span,
    pub owner: Owner,
    /// Whether a scenario may give it.
    pub is_input: bool,
    pub ty: Type,
    pub bounds: Bounds,
    /// Local 0 is its owner. An input without this has to be given.
    pub start: Option<Expr>,
    pub resets: bool,
    pub is_assigned: bool,
}

/// A number for each label, from which the rules draw.
#[derive(Clone, Debug)]
pub struct Deck {
    /// The first of the variables that count each card that is left to draw.
    pub variable: VariableId,
    pub cards: Cards,
    /// The table that it starts from, if it was declared with `deck`.
    pub table: Option<TableId>,
}

/// What is drawn from a deck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cards {
    /// Those of this choice.
    Labels(usize),
    Numbers,
}

impl Cards {
    pub fn of(ty: Type) -> Option<Self> {
        match ty {
            Type::Choice(choice) => Some(Self::Labels(choice)),
            Type::Number => Some(Self::Numbers),
            _ => None,
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Self::Labels(choice) => Type::Choice(choice),
            Self::Numbers => Type::Number,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub parameters: Vec<(usize, Type, Bounds)>,
    pub body: Expr,
}

/// The order that a table's cells are meant to keep along some labels of one axis.
#[derive(Clone, Debug)]
pub struct Order {
    pub table: TableId,
    pub axis: usize,
    pub labels: Vec<usize>,
    pub rises: bool,
    /// Whether it names labels that the table lacks.
    pub is_partial: bool,
}

#[derive(Clone, Debug)]
pub struct View {
    pub name: String,
    pub title: String,
    pub frame: Frame,
    /// For each axis, its local and the value of each label.
    pub inputs: Vec<(usize, Vec<i64>)>,
    pub body: Expr,
}

impl Variable {
    /// The line of a scenario that would give it, such as `armour = { head = ... }`.
    pub fn line_to_give(&self) -> String {
        let mut value = "...".to_owned();
        for label in self.family.labels_at(self.place).into_iter().rev() {
            value = format!("{{ {} = {value} }}", toml_edit::Key::new(label));
        }
        format!("{} = {value}", self.family.name)
    }
}

impl Program {
    pub fn table(&self, name: &str) -> Option<TableId> {
        names::position(self.tables.iter().map(|table| &table.name), name).map(TableId::new)
    }

    /// The variable of this name, or the first of those that it has for its labels.
    pub fn variable(&self, owner: Owner, name: &str) -> Option<VariableId> {
        let key = names::key(name);
        self.variables.position(|variable| {
            variable.place == 0
                && variable.owner == owner
                && names::key(&variable.family.name) == key
        })
    }

    /// Every variable that is declared together with this one.
    pub fn family_of(&self, variable: VariableId) -> impl Iterator<Item = VariableId> + use<> {
        let declared = &self.variables[variable];
        let first = variable - declared.place;
        (0..declared.family.size()).map(move |place| first + place)
    }

    /// The deck whose cards this variable counts some of.
    pub fn deck_of(&self, variable: VariableId) -> Option<usize> {
        let first = variable - self.variables[variable].place;
        self.decks.iter().position(|deck| deck.variable == first)
    }

    /// The variables that an expression reads by itself, apart from those within it.
    pub fn read_by(&self, value: &Expr) -> Vec<VariableId> {
        match &value.kind {
            Kind::Variable(reference) => self.meant_by(reference),
            Kind::Deck(reference) => self.family_of(reference.variable).collect(),
            _ => Vec::new(),
        }
    }

    /// Every variable that a reference may mean in play.
    pub fn meant_by(&self, reference: &Reference) -> Vec<VariableId> {
        match reference.place {
            Some(_) => self.family_of(reference.variable).collect(),
            None => vec![reference.variable],
        }
    }

    /// How many values the declarations with labels have, given how many there are of each kind of owner.
    pub fn values_for_labels(&self, owners: impl Fn(Owner) -> usize) -> usize {
        let variables = self.variables.iter().filter(|it| it.family.has_labels());
        let tallies = self.tallies.iter().filter(|tally| tally.has_labels());
        let of_variables = variables.map(|variable| owners(variable.owner));
        let of_tallies = tallies.map(|tally| tally.size() * owners(Owner::Figure));
        of_variables.chain(of_tallies).sum()
    }

    /// Where a label of its choice stands on an axis, if it does.
    pub fn place_on(&self, on: TableAxis, label: usize) -> Option<usize> {
        match self.label_places.get(&on) {
            Some(places) => places.get(label).copied().flatten(),
            None => Some(label)
                .filter(|label| *label < self.tables[on.table].frame.axes[on.axis].labels.len()),
        }
    }

    /// Every axis that has the labels of a choice.
    pub fn axes_of(&self, choice: usize) -> impl Iterator<Item = TableAxis> {
        self.key_types
            .iter_enumerated()
            .flat_map(move |(table, types)| {
                let axes =
                    (0..types.len()).filter(move |axis| types[*axis] == Type::Choice(choice));
                axes.map(move |axis| TableAxis { table, axis })
            })
    }

    /// Whether each table that is read by a choice has all its labels.
    pub fn tables_agree_on(&self, choice: usize) -> bool {
        let count = self.choices[choice].labels().len();
        self.axes_of(choice)
            .all(|on| self.tables[on.table].frame.axes[on.axis].labels.len() == count)
    }

    /// The stats or the settings. Of one with labels, this is only its first variable.
    pub fn inputs(&self, owner: Owner) -> impl Iterator<Item = &Variable> {
        let firsts = self.variables.iter().filter(|variable| variable.place == 0);
        firsts.filter(move |variable| variable.is_input && variable.owner == owner)
    }

    /// Every expression that stands at the top level, and so has no other around it.
    pub fn roots(&self) -> impl Iterator<Item = &Expr> {
        let starts = self
            .variables
            .iter()
            .filter_map(|variable| variable.start.as_ref());
        starts
            .chain(self.rules.iter().map(|rule| &rule.body))
            .chain(&self.out)
            .chain(&self.setup)
            .chain(&self.round)
            .chain(&self.between)
            .chain(&self.finish)
            .chain(&self.wins)
    }

    /// Visits an expression and all within it, and each rule that it can reach once.
    pub fn visit(&self, value: &Expr, visitor: &mut impl FnMut(&Expr)) {
        let mut waiting = vec![value];
        let mut seen = vec![false; self.rules.len()];
        while let Some(next) = waiting.pop() {
            next.visit(&mut |part| {
                visitor(part);
                if let Kind::Call(rule, _) = part.kind
                    && !std::mem::replace(&mut seen[rule], true)
                {
                    waiting.push(&self.rules[rule].body);
                }
            });
        }
    }

    /// For each variable, whether `out` depends on it.
    pub fn decides_out(&self) -> IndexVec<VariableId, bool> {
        let mut decides = index_vec::index_vec![false; self.variables.len()];
        for out in &self.out {
            self.visit(out, &mut |part| {
                for variable in self.read_by(part) {
                    decides[variable] = true;
                }
            });
        }
        decides
    }

    /// A type in a designer's words.
    pub fn describe(&self, ty: Type) -> String {
        let text = match ty {
            Type::Choice(choice) => return format!("a label of `{}`", self.choices[choice].name()),
            Type::Row(table) => return format!("a whole row of `{}`", self.tables[table].name),
            Type::Needed(contest) => {
                return format!("a needed roll of {}", self.contests[contest].dice);
            }
            Type::Compound(compound)
                if let CompoundKind::Worded(base) = self.compounds[compound].kind =>
            {
                return format!("a cell that holds {} or a word", self.describe(base));
            }
            Type::Deck(Cards::Labels(choice)) => {
                return format!("a deck of `{}`", self.choices[choice].name());
            }
            Type::Deck(Cards::Numbers) => "a deck of numbers",
            Type::Number => "a number",
            Type::Flag => "true or false",
            Type::Figure => "a figure",
            Type::Unit => "a unit",
            Type::Side => "a side",
            Type::Dice => "dice",
            Type::Pool => "a pool of dice",
            Type::Compound(_) => "a cell with several values",
            Type::List(_) => "a list with a value for each label",
            Type::Nothing | Type::Never => "a step that gives no value",
        };
        text.to_owned()
    }
}
