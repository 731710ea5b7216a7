//! Choosing among the sheets of a workbook, or the tables of a page.

use rustc_hash::FxHashMap;

use crate::source::{Diagnostic, Result, names};

/// What a sheet, or a table of a page, goes by.
#[derive(Clone, Debug, Default)]
pub(super) struct Title {
    /// The title of a sheet, or the heading over a table.
    pub name: String,
    /// A line that stands by itself over a table.
    pub caption: Option<String>,
    pub is_hidden: bool,
}

/// The one that is meant: the one asked for, the one named after the table, or the only one.
pub(super) fn choose(
    kind: &str,
    titles: &[Title],
    asked: Option<&str>,
    table: &str,
) -> Result<usize> {
    let wanted = asked.unwrap_or(table);
    let key = names::key(wanted);
    let only = |test: &dyn Fn(&Title) -> bool| {
        let mut found = (0..titles.len()).filter(|at| test(&titles[*at]));
        found.next().filter(|_| found.next().is_none())
    };
    let has_name = |title: &Title| names::key(&title.name) == key;
    let has_caption = |title: &Title| {
        title
            .caption
            .as_ref()
            .is_some_and(|caption| names::key(caption) == key)
    };
    let named = only(&|title| title.name == wanted)
        .or_else(|| only(&has_name))
        .or_else(|| only(&has_caption))
        .or_else(|| only(&|title| has_name(title) && title.caption.is_none()));
    if let Some(named) = named {
        return Ok(named);
    }
    if titles
        .iter()
        .any(|title| has_name(title) || has_caption(title))
    {
        return Err(
            Diagnostic::new(format!("more than one table has the {kind} `{wanted}`"))
                .hint(format!("give each table a {kind} of its own"))
                .note(format!("choose from: {}", names::list(names_of(titles)))),
        );
    }
    if titles.len() > 1 && names_of(titles).is_empty() {
        let error = Diagnostic::new(format!(
            "there are {} tables here, and none has a {kind}",
            titles.len()
        ));
        return Err(error.hint(format!("write `## {wanted}` above the one that you mean")));
    }
    if asked.is_some() {
        return Err(names::unknown(kind, wanted, names_of(titles)));
    }
    let mentions_table = |title: &Title| {
        title
            .caption
            .iter()
            .chain([&title.name])
            .any(|name| mentions(name, table))
    };
    let likely = only(&|_| true)
        .or_else(|| only(&|title| !title.is_hidden && mentions_table(title)))
        .or_else(|| only(&|title| !title.is_hidden).filter(|_| !titles.iter().any(mentions_table)));
    likely.ok_or_else(|| {
        let message = match titles.iter().filter(|title| mentions_table(title)).count() {
            0 | 1 => format!("no {kind} is named after the table `{table}`"),
            _ => format!("more than one {kind} could be the table `{table}`"),
        };
        Diagnostic::new(message)
            .hint(format!("add `#` and the {kind} to the file's name"))
            .note(format!("choose from: {}", names::list(names_of(titles))))
    })
}

/// What to write after `#` for each that has a name: its caption, where a heading does not tell it from the others.
pub(super) fn names_of(titles: &[Title]) -> Vec<&str> {
    let mut uses = FxHashMap::<&str, usize>::default();
    for title in titles {
        *uses.entry(&title.name).or_default() += 1;
    }
    let names = titles.iter().map(|title| match &title.caption {
        Some(caption) if title.name.is_empty() || uses[title.name.as_str()] > 1 => caption.as_str(),
        _ => title.name.as_str(),
    });
    names.filter(|name| !name.is_empty()).collect()
}

/// Whether a title has every word of a table's name, as `Regular Hit Chart` has those of `regular_hit`.
fn mentions(title: &str, table: &str) -> bool {
    let title = names::words(title);
    names::words(table)
        .split(' ')
        .all(|wanted| title.split(' ').any(|word| word == wanted))
}
