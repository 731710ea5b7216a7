//! Totals and ratios of tallies.
//!
//! ```text
//! total  = "total" name "=" counts
//! ratio  = "ratio" name QUOTED? "=" factor "/" factor ("as" "percent")?
//! factor = count | "(" counts ")"
//! counts = count ("+" count)*
//! count  = (name | "out") ("[" (label | NUMBER),+ "]")?
//! ```

use super::RulesParser;
use crate::rules::lex::Class;
use crate::rules::syntax::{CountText, RatioText, TotalText};
use crate::source::{Result, Span};

const LIKE_THIS: &str =
    "write it like `ratio hit_rate \"Hit rate\" = (hits + strays) / shots as percent`";

impl RulesParser {
    pub(super) fn total(&mut self) -> Result<TotalText> {
        let name = self.name()?;
        self.expect("=")?;
        let parts = self.counts()?;
        Ok(TotalText { name, parts })
    }

    pub(super) fn ratio(&mut self) -> Result<RatioText> {
        let name = self.name()?;
        let has_title = self.peek().class == Class::Quoted;
        let title = has_title.then(|| self.quoted("a title")).transpose()?;
        self.expect("=").map_err(|error| error.hint(LIKE_THIS))?;
        let value = self.factor()?;
        self.expect("/").map_err(|error| error.hint(LIKE_THIS))?;
        let per = self.factor()?;
        if self.continues_with("+") {
            return Err(self
                .expected("the end of the ratio")
                .hint("put a sum between brackets"));
        }
        let is_percent = self.eat_on_line("as");
        if is_percent {
            self.expect("percent")?;
        }
        Ok(RatioText {
            name,
            title,
            value,
            per,
            is_percent,
        })
    }

    fn factor(&mut self) -> Result<Vec<CountText>> {
        if self.sees("(") {
            return self.enclosed("(", |parser, _| parser.counts());
        }
        Ok(vec![self.count()?])
    }

    fn counts(&mut self) -> Result<Vec<CountText>> {
        let mut counts = vec![self.count()?];
        while self.eat("+") {
            counts.push(self.count()?);
        }
        Ok(counts)
    }

    fn count(&mut self) -> Result<CountText> {
        if self.peek().class != Class::Word {
            return Err(self.expected("a tally"));
        }
        let name = self.next();
        let mut labels = Vec::new();
        if self.continues_with("[") {
            labels = self.list("[", Self::label_or_number)?;
        }
        Ok(CountText { name, labels })
    }

    fn label_or_number(&mut self) -> Result<Span> {
        if self.peek().class == Class::Number {
            return Ok(self.next());
        }
        self.label()
    }
}
