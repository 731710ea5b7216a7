//! The groups that `for`, `first`, `count` and the like go through.
//!
//! ```text
//! query = (name "in")? group ("where" condition)? ("by" order condition (then order? condition)*)?
//! group = ("figures" | "standing") (within sum)?
//!       | ("enemies" | "allies") "of" sum
//!       | "sides"
//!       | "units" within sum
//!       | sum (".." sum)?
//! within = "on" | "of" | "in"
//! order = "lowest" | "highest"
//! then  = ","? "then"? "by"?, but not none of them
//! ```

use super::RulesParser;
use crate::rules::syntax::{ExprText, Extreme, GroupText, QueryText, RankText};
use crate::source::{Result, Span, limits};

const WITHIN: [&str; 3] = ["on", "of", "in"];

impl RulesParser {
    pub(super) fn sees_query(&self) -> bool {
        let second = self.ahead(1).span.text();
        match self.peek().span.text() {
            _ if second == "in" => self.ahead(2).span.text() != "[",
            "figures" | "standing" | "sides" => true,
            "enemies" | "allies" => second == "of",
            "units" => ["on", "of", "where", "by"].contains(&second),
            _ => false,
        }
    }

    pub(super) fn query(&mut self) -> Result<QueryText> {
        let member = self.member()?;
        let group = self.group()?;
        let filter = self.after("where", Self::condition)?;
        let by = self.after("by", Self::ranks)?.unwrap_or_default();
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
            let on = self.within()?;
            return Ok(GroupText::Figures { standing, on });
        }
        if self.eat("sides") {
            return Ok(GroupText::Sides);
        }
        if WITHIN.contains(&self.ahead(1).span.text()) && self.eat("units") {
            self.next();
            return self.sum().map(GroupText::Units);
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

    /// The side or the unit that a group is narrowed to.
    fn within(&mut self) -> Result<Option<ExprText>> {
        let is_narrowed = WITHIN.iter().any(|word| self.eat(word));
        is_narrowed.then(|| self.sum()).transpose()
    }

    /// What follows `by`. A later key that does not say its order has that of the key before it.
    fn ranks(&mut self) -> Result<Vec<RankText>> {
        let Some(mut first) = self.order() else {
            return Err(self.expected("`lowest` or `highest`"));
        };
        let mut ranks = Vec::new();
        loop {
            let key = self.condition()?;
            limits::SORT_KEYS
                .check(ranks.len() + 1)
                .map_err(|error| error.at(&key.span))?;
            ranks.push(RankText { first, key });
            let links = [",", "then", "by"].map(|word| self.eat(word));
            if !links.contains(&true) {
                return Ok(ranks);
            }
            first = self.order().unwrap_or(first);
        }
    }

    fn order(&mut self) -> Option<Extreme> {
        if self.eat("highest") {
            return Some(Extreme::Highest);
        }
        self.eat("lowest").then_some(Extreme::Lowest)
    }
}
