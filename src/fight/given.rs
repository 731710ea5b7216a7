//! A value that a scenario gives for a stat or a setting, read as the type that the rules declare.

use crate::dice::Dice;
use crate::rules::{NOT_STATS, Owner, Program, Type, Variable, VariableId};
use crate::scenario::{self, GivenValue};
use crate::source::{Diagnostic, Result, Span, names};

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
}

#[derive(Clone)]
pub enum Typed {
    Number(i64),
    Dice(Dice),
}

impl Given {
    pub fn read(program: &Program, owner: Owner, input: &GivenValue) -> Result<Self> {
        let name = input.name.text();
        let found = program.variable(owner, name);
        let Some(variable) = found.filter(|variable| program.variables[*variable].is_input) else {
            return Err(no_such_input(program, owner, &input.name));
        };
        let declared = &program.variables[variable];
        if input.adds != 0 && !matches!(declared.ty, Type::Number | Type::Dice) {
            let kind = program.describe(declared.ty);
            let error = Diagnostic::new(format!("cannot add to `{name}`, which is {kind}"));
            return Err(error.at(&input.name).hint("give the new value with `=`"));
        }
        let value = input
            .value
            .as_ref()
            .map(|text| Typed::read(program, declared, text));
        Ok(Self {
            variable,
            span: input.name.clone(),
            value: value.transpose()?,
            adds: input.adds,
        })
    }
}

impl Typed {
    fn read(program: &Program, variable: &Variable, text: &Span) -> Result<Self> {
        let what = format!("`{}`", variable.name);
        match variable.ty {
            Type::Dice => {
                let dice = crate::table::dice(&names::plain(text.text()));
                dice.map(Self::Dice).map_err(|error| error.moved_to(text))
            }
            Type::Flag => Ok(Self::Number(i64::from(scenario::flag(text, &what)?))),
            Type::Choice(choice) => {
                let choice = &program.choices[choice];
                match choice.find(text.text()) {
                    Some(label) => Ok(Self::Number(label as i64)),
                    None => Err(choice.refuse(&variable.name, text.text()).at(text)),
                }
            }
            _ => scenario::whole(text, &what, variable.bounds).map(Self::Number),
        }
    }
}

fn no_such_input(program: &Program, owner: Owner, name: &Span) -> Diagnostic {
    let is_setting = owner == Owner::Fight;
    let kind = if is_setting { "setting" } else { "stat" };
    let mut known: Vec<&str> = program.inputs(owner).map(|it| it.name.as_str()).collect();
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
        let inputs = program.inputs(owner).map(|variable| &variable.name);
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
