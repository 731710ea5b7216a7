//! The declaration of a table: its axes, and what its cells hold.
//!
//! ```text
//! table     = "table" name axes "->" (cell | "{" (label ":" cell),* "}") "from" QUOTED
//! axes      = "[" (name (":" kind)? ("step" signed)?),+ "]"
//! cell      = "(" name,* ")"
//!           | "needed" DICE ("or" "under")? "once"?
//!           | name ("with" name "=" QUOTED)*
//!           | name ("or" word)*
//! word      = label spellings? | signed spellings
//! spellings = "[" label,* "]"
//! ```

use super::RulesParser;
use crate::dice::Dice;
use crate::rules::lex::Class;
use crate::rules::syntax::{
    AxisText, CellText, ColumnText, MarkText, StepText, TableText, TypeText, WordMeaning, WordText,
};
use crate::source::Result;

impl RulesParser {
    pub(super) fn table(&mut self) -> Result<TableText> {
        let name = self.name()?;
        let axes = self.axes()?;
        self.expect("->")?;
        let cells = if self.sees("{") {
            CellText::Record(self.list("{", Self::column)?)
        } else {
            self.cell()?
        };
        self.expect("from")?;
        let file = self.quoted("the name of a file")?;
        Ok(TableText {
            name,
            axes,
            cells,
            file,
        })
    }

    pub(super) fn axes(&mut self) -> Result<Vec<AxisText>> {
        let axes = self.list("[", Self::axis)?;
        if axes.is_empty() {
            return Err(self.expected("at least one kind of label between the brackets"));
        }
        Ok(axes)
    }

    fn axis(&mut self) -> Result<AxisText> {
        let name = self.name()?;
        let stated = self.after(":", Self::type_text)?;
        let kind = stated.unwrap_or_else(|| TypeText::Named(name.clone()));
        let step = self.step()?;
        Ok(AxisText { name, kind, step })
    }

    fn step(&mut self) -> Result<Option<StepText>> {
        let start = self.peek().span.clone();
        if !self.eat("step") {
            return Ok(None);
        }
        let size = self.signed()?;
        let span = self.since(&start);
        Ok(Some(StepText { size, span }))
    }

    fn column(&mut self) -> Result<ColumnText> {
        let name = self.label()?;
        self.expect(":")?;
        let cell = self.cell()?;
        Ok(ColumnText { name, cell })
    }

    fn cell(&mut self) -> Result<CellText> {
        if self.sees("(") {
            return Ok(CellText::Several(self.list("(", Self::name)?));
        }
        if self.eat("needed") {
            return self.needed_roll();
        }
        match self.type_text()? {
            TypeText::Named(choice) if self.sees("with") => Ok(CellText::Marked(
                choice,
                self.each_after("with", Self::mark)?,
            )),
            TypeText::Named(kind) if self.sees("or") => {
                Ok(CellText::OrWords(kind, self.each_after("or", Self::word)?))
            }
            kind => Ok(CellText::Plain(kind)),
        }
    }

    fn each_after<T>(&mut self, text: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while self.eat(text) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn needed_roll(&mut self) -> Result<CellText> {
        if self.peek().class != Class::Dice {
            return Err(self.expected("dice such as `d20`"));
        }
        let dice = Dice::parse(&self.next())?;
        let under = self.eat("or");
        if under {
            self.expect("under")?;
        }
        let once = self.eat("once");
        Ok(CellText::Needed { dice, under, once })
    }

    fn mark(&mut self) -> Result<MarkText> {
        let name = self.name()?;
        self.expect("=")?;
        let letters = self.quoted("its letters")?;
        Ok(MarkText { name, letters })
    }

    /// `kill`, `kill ["killed"]` or `0 ["none", "-"]`.
    fn word(&mut self) -> Result<WordText> {
        if self.peek().class == Class::Number || self.sees("-") {
            let meaning = WordMeaning::Number(self.signed()?);
            return Ok(WordText {
                meaning,
                spellings: self.list("[", Self::label)?,
            });
        }
        let meaning = WordMeaning::Named(self.label()?);
        let spellings = if self.sees("[") {
            self.list("[", Self::label)?
        } else {
            Vec::new()
        };
        Ok(WordText { meaning, spellings })
    }
}
