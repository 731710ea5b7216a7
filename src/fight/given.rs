//! A value that a scenario gives for a stat or a setting, read as the type that the rules declare.

use crate::dice::Dice;
use crate::rules::{NOT_STATS, Owner, Program, Type, Variable, VariableId};
use crate::scenario::{self, GivenValue};
use crate::source::{Diagnostic, Result, Span, names};
use crate::table::{self, CellKind, CellValue, Choice, ListKind, ListLabels};

/// A variable, and whose it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Holding {
    pub variable: VariableId,
    /// The number of a unit or a side, or 0 for the fight.
    pub holder: usize,
}

#[derive(Clone)]
pub struct Given {
    pub variable: VariableId,
    pub span: Span,
    /// `None` keeps the default.
    pub value: Option<Typed>,
    pub adds: i64,
    pub origin: scenario::ValueOrigin,
}

#[derive(Clone)]
pub enum Typed {
    Number(i64),
    Dice(Dice),
}

impl Given {
    /// What a line gives each variable that it names: one, unless the stat or the setting has labels.
    pub fn read(program: &Program, owner: Owner, input: &GivenValue) -> Result<Vec<Self>> {
        let name = input.name.text();
        let found = program.variable(owner, name);
        let Some(first) = found.filter(|variable| program.variables[*variable].is_input) else {
            return Err(no_such_input(program, owner, &input.name));
        };
        let declared = &program.variables[first];
        if input.adds != 0 && !matches!(declared.ty, Type::Number | Type::Dice) {
            let kind = program.describe(declared.ty);
            let error = Diagnostic::new(format!("cannot add to `{name}`, which is {kind}"));
            return Err(error.at(&input.name).hint("give the new value with `=`"));
        }
        let places = declared.family.places(&input.labels)?;
        let values = match &input.value {
            Some(text) => Typed::read_each(program, first + places[0], &input.labels, text)?,
            None => Vec::new(),
        };
        let mut values = values.into_iter().cycle();
        let given = |place| Self {
            variable: first + place,
            span: input.labels.last().unwrap_or(&input.name).clone(),
            value: values.next(),
            adds: input.adds,
            origin: input.origin,
        };
        Ok(places.into_iter().map(given).collect())
    }

    /// What a later line makes of this. A `+=` keeps the value.
    pub fn followed_by(&self, later: Self) -> Self {
        if later.value.is_some() {
            return later;
        }
        Self {
            value: self.value.clone(),
            adds: self.adds.saturating_add(later.adds),
            ..later
        }
    }
}

impl Typed {
    /// One value for all that the labels name, or from a list a value for each label of the last axis.
    /// `variable` is the first that they name.
    fn read_each(
        program: &Program,
        variable: VariableId,
        labels: &[Span],
        text: &Span,
    ) -> Result<Vec<Self>> {
        let declared = &program.variables[variable];
        let axes = &declared.family.axes;
        let Some(last) = axes.last().filter(|_| labels.len() < axes.len()) else {
            return Ok(vec![Self::read(program, declared, &declared.name, text)?]);
        };
        let plain = names::plain(text.text());
        let list_of = match declared.ty {
            Type::Number if table::whole(&plain.replace('_', "")).is_none() => {
                Some(CellKind::Number)
            }
            Type::Flag if table::flag(&plain).is_none() => Some(CellKind::Flag),
            Type::Dice if table::dice(&plain).is_err() => Some(CellKind::Dice),
            _ => None,
        };
        if list_of.is_some() && plain.starts_with('{') && plain.contains(['=', ':']) {
            let hint = format!(
                "put each label in a path of its own, as in `{}=...`",
                declared.name
            );
            return Err(Diagnostic::new("braces cannot give labels here")
                .at(text)
                .hint(hint));
        }
        let values = match list_of {
            Some(item) => Self::read_list(declared, &last.labels, item, text),
            None => Self::read(program, declared, &declared.family.name, text).map(|all| vec![all]),
        };
        let line = declared.line_to_give();
        values.map_err(|error| error.note(format!("to give only some labels, write `{line}`")))
    }

    /// It reads as the same list would in a table's cell.
    fn read_list(
        variable: &Variable,
        labels: &Choice,
        item: CellKind,
        text: &Span,
    ) -> Result<Vec<Self>> {
        let name = &variable.family.name;
        let kind = ListKind {
            column: name.clone(),
            choice: labels.clone(),
            labels: ListLabels::OfChoice,
            item,
        };
        let list = kind
            .parse(text.text())
            .map_err(|error| error.moved_to(text))?;
        let list = CellValue::List(list);
        let mut values = Vec::new();
        for label in 0..labels.size() {
            values.push(match kind.value_in(&list, label) {
                CellValue::Dice(dice) => Self::Dice(dice),
                CellValue::Parts(parts) if variable.bounds.contains(parts[0]) => {
                    Self::Number(parts[0])
                }
                other => {
                    let label = labels.written_label(label);
                    let value = kind.item.text(&other);
                    let error =
                        Diagnostic::new(format!("this list makes `{name}[{label}]` {value}"));
                    let hint = format!(
                        "it has to be {:#}; a label that is not listed is 0",
                        variable.bounds
                    );
                    return Err(error.at(text).hint(hint));
                }
            });
        }
        Ok(values)
    }

    fn read(program: &Program, variable: &Variable, name: &str, text: &Span) -> Result<Self> {
        let what = format!("`{name}`");
        match variable.ty {
            Type::Dice => {
                let dice = table::dice(&names::plain(text.text()));
                dice.map(Self::Dice).map_err(|error| error.moved_to(text))
            }
            Type::Flag => Ok(Self::Number(i64::from(scenario::flag(text, &what)?))),
            Type::Choice(choice) => {
                let choice = &program.choices[choice];
                match choice.find(text.text()) {
                    Some(label) => Ok(Self::Number(label as i64)),
                    None => Err(choice.refuse(name, text.text()).at(text)),
                }
            }
            _ => scenario::whole(text, &what, variable.bounds).map(Self::Number),
        }
    }
}

fn no_such_input(program: &Program, owner: Owner, name: &Span) -> Diagnostic {
    let is_setting = owner == Owner::Fight;
    let kind = if is_setting { "setting" } else { "stat" };
    let mut known: Vec<&str> = program
        .inputs(owner)
        .map(|it| it.family.name.as_str())
        .collect();
    if !is_setting {
        known.extend(NOT_STATS);
    }
    let error = scenario::unknown_in_section(kind, name, known);
    if program.variable(owner, name.text()).is_some() {
        return error.hint(format!(
            "only the rules can set it, unless they declare it as a `{kind}`"
        ));
    }
    let is_input_of = |owner| {
        let inputs = program.inputs(owner).map(|variable| &variable.family.name);
        names::position(inputs, name.text()).is_some()
    };
    if is_setting && is_input_of(Owner::Figure) {
        error.hint("it is a stat, which goes under a `[units.NAME]`")
    } else if !is_setting && is_input_of(Owner::Fight) {
        error.hint("it is a setting, which goes under `[settings]`")
    } else {
        error
    }
}
