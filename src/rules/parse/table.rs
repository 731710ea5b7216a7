//! The declaration of a table: its axes, and what its cells hold.
//!
//! ```text
//! table     = "table" name axes "->" (cell default? | "{" column,* "}") "from" QUOTED
//! axes      = "[" axis,+ "]"
//! axis      = name (":" kind)? ("step" signed)?
//! column    = label (":" cell | "[" axis "]" (":" cell)?) default?
//! default   = "=" (QUOTED | what a cell would say)
//! cell      = "(" (name (":" cell)?),* ")"
//!           | "needed" DICE ("or" "under")? "once"?
//!           | name ("with" name "=" QUOTED)*
//!           | name ("or" word)*
//! word      = label spellings? | signed spellings
//! spellings = "[" label,* "]"
//! ```

use super::RulesParser;
use crate::dice::{Bounds, Dice};
use crate::rules::lex::Class;
use crate::rules::syntax::{
    AxisText, CellText, ColumnText, MarkText, PartText, StepText, TableText, TypeText, WordMeaning,
    WordText,
};
use crate::source::{Diagnostic, Result, Span};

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
        let default = self.after("=", Self::cell_default)?;
        self.expect("from")?;
        let file = self.quoted("the name of a file")?;
        Ok(TableText {
            name,
            axes,
            cells,
            default,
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
        if self.peek().class == Class::Number {
            let hint = "name the range, as in `[level: 1..9]`";
            return Err(self.expected("a name").hint(hint));
        }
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
        let axis = self.list_axis()?;
        let cell = if axis.is_some() {
            self.cell_or_number()?
        } else {
            self.expect(":")?;
            self.cell()?
        };
        let default = self.after("=", Self::cell_default)?;
        Ok(ColumnText {
            name,
            axis,
            cell,
            default,
        })
    }

    fn list_axis(&mut self) -> Result<Option<AxisText>> {
        if !self.sees("[") {
            return Ok(None);
        }
        let mut axes = self.axes()?.into_iter();
        let axis = axes.next();
        match axes.next() {
            None => Ok(axis),
            Some(second) => Err(Diagnostic::new("a list in a cell has one kind of label")
                .at(&second.name)
                .hint("move this between the square brackets of the table")),
        }
    }

    /// The text up to the end of its column, which is read as a cell is.
    fn cell_default(&mut self) -> Result<Span> {
        if self.peek().class == Class::Quoted {
            return self.quoted("a default");
        }
        let start = self.peek().span.clone();
        let first = self.at;
        while !self.sees_end_of_default() {
            self.next();
        }
        if self.at == first {
            return Err(self.expected("what a blank cell holds"));
        }
        Ok(self.since(&start))
    }

    fn sees_end_of_default(&self) -> bool {
        let next = self.peek();
        next.class == Class::End
            || next.starts_line
            || [",", ";", "}", "from"].contains(&next.span.text())
    }

    fn part(&mut self) -> Result<PartText> {
        let name = self.name()?;
        let cell = self.cell_or_number()?;
        Ok(PartText { name, cell })
    }

    fn cell_or_number(&mut self) -> Result<CellText> {
        let stated = self.after(":", Self::cell)?;
        Ok(stated.unwrap_or(CellText::Plain(TypeText::Range(Bounds::ANY))))
    }

    fn cell(&mut self) -> Result<CellText> {
        if self.sees("(") {
            return Ok(CellText::Several(self.list("(", Self::part)?));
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
