//! The groups that `for`, `first`, `count` and the like go through.
//!
//! ```text
//! query = (name "in")? group ("where" condition)? ("by" ("lowest" | "highest") condition)?
//! group = ("figures" | "standing") ("on" sum)?
//!       | ("enemies" | "allies") "of" sum
//!       | "sides"
//!       | sum (".." sum)?
//! ```

use super::RulesParser;
use crate::rules::syntax::{Extreme, GroupText, QueryText, RankText};
use crate::source::{Result, Span};

impl RulesParser {
    pub(super) fn sees_query(&self) -> bool {
        let second = self.ahead(1).span.text();
        match self.peek().span.text() {
            _ if second == "in" => self.ahead(2).span.text() != "[",
            "figures" | "standing" | "sides" => true,
            "enemies" | "allies" => second == "of",
            _ => false,
        }
    }

    pub(super) fn query(&mut self) -> Result<QueryText> {
        let member = self.member()?;
        let group = self.group()?;
        let filter = self.after("where", Self::condition)?;
        let by = self.after("by", Self::rank)?;
        Ok(QueryText {
            member,
            group,
            filter,
            by,
        })
    }

    /// The name before `in`. Only a group of figures or sides may go without.
    fn member(&mut self) -> Result<Option<Span>> {
        if self.sees_query() && self.ahead(1).span.text() != "in" {
            return Ok(None);
        }
        let name = self.name()?;
        self.expect("in")?;
        Ok(Some(name))
    }

    fn group(&mut self) -> Result<GroupText> {
        let standing = self.eat("standing");
        if standing || self.eat("figures") {
            let on = self.after("on", Self::sum)?;
            return Ok(GroupText::Figures { standing, on });
        }
        if self.eat("sides") {
            return Ok(GroupText::Sides);
        }
        if self.eat("enemies") {
            self.expect("of")?;
            return self.sum().map(GroupText::Enemies);
        }
        if self.eat("allies") {
            self.expect("of")?;
            return self.sum().map(GroupText::Allies);
        }
        let first = self.sum()?;
        match self.after("..", Self::sum)? {
            Some(last) => Ok(GroupText::Range(first, last)),
            None => Ok(GroupText::Other(first)),
        }
    }

    fn rank(&mut self) -> Result<RankText> {
        let first = if self.eat("highest") {
            Extreme::Highest
        } else if self.eat("lowest") {
            Extreme::Lowest
        } else {
            return Err(self.expected("`lowest` or `highest`"));
        };
        let key = self.condition()?;
        Ok(RankText { first, key })
    }
}
