//! The words for what happens to figures, variables and tallies. They do not name the figure whose turn it is.

use super::event::{Change, OwnedTally, OwnedVariable};
use crate::fight::Fight;
use crate::rules::{Owner, Type};

pub struct Wording<'a> {
    fight: &'a Fight,
    pub acting: Option<i64>,
}

pub fn value_text(fight: &Fight, value: i64, ty: Type) -> String {
    let program = &fight.rules.program;
    fight.interned.text(value, ty, program, &fight.forces)
}

impl<'a> Wording<'a> {
    pub fn new(fight: &'a Fight) -> Self {
        Self {
            fight,
            acting: None,
        }
    }

    pub fn figure(&self, figure: i64) -> String {
        value_text(self.fight, figure, Type::Figure)
    }

    /// What follows a variable's name.
    fn whose(&self, OwnedVariable { variable, owner }: OwnedVariable) -> String {
        match self.fight.rules.program.variables[variable].owner {
            Owner::Fight => String::new(),
            Owner::Figure if self.acting == Some(owner) => String::new(),
            Owner::Figure => format!(" of {}", self.figure(owner)),
            Owner::Side => format!(" of {}", value_text(self.fight, owner, Type::Side)),
        }
    }

    pub fn deck(&self, words: &str, deck: OwnedVariable) -> String {
        let family = &self.fight.rules.program.variables[deck.variable].family;
        format!("{words} {}{}", family.name, self.whose(deck))
    }

    pub fn change(&self, changed: OwnedVariable, change: Change) -> String {
        let declared = &self.fight.rules.program.variables[changed.variable];
        let name = declared.family.title_at(declared.place);
        let old = value_text(self.fight, change.old, declared.ty);
        let new = value_text(self.fight, change.new, declared.ty);
        format!("{name}{}: {old} → {new}", self.whose(changed))
    }

    pub fn standing(&self, figure: i64, change: Change) -> String {
        let figure = self.figure(figure);
        if change.new == 1 {
            format!("{figure} stands again")
        } else {
            format!("{figure} is out")
        }
    }

    pub fn tally(&self, OwnedTally { name, figure }: &OwnedTally, amount: i64) -> String {
        if self.acting == Some(*figure) {
            format!("{name} {amount:+}")
        } else {
            format!("{name} {amount:+} for {}", self.figure(*figure))
        }
    }
}
