//! Telling a designer what is wrong with a line that is not TOML.

use std::sync::Arc;

use toml_edit::TomlError;

use super::assign::curly_quote;
use crate::source::{Diagnostic, Location, Source, Span, names};

pub(super) fn syntax_error(
    source: &Arc<Source>,
    location: &Location,
    error: &TomlError,
) -> Diagnostic {
    let span = Span::new(source, error.span().unwrap_or(0..0));
    let start = source.text[..span.range.start]
        .rfind('\n')
        .map_or(0, |at| at + 1);
    let line = source.text[start..].lines().next().unwrap_or_default();
    let line = line.split(" #").next().unwrap_or_default();
    let place = |(at, text): (usize, &str)| Span::new(source, start + at..start + at + text.len());
    if location.extension() != "toml" && !source.text.contains("[units") {
        let error = Diagnostic::new(format!("`{location}` is not a scenario"));
        return error.hint("a scenario is a `.toml` file; `simulate new` makes one");
    }
    let is_bare = |(at, _): &(usize, &str)| line[..*at].matches('"').count().is_multiple_of(2);
    let quotes = || line.match_indices(['“', '”', '‘', '’', '„', '«', '»']);
    let is_unclosed = line.matches('"').count() % 2 == 1;
    if let Some(quote) = quotes()
        .find(is_bare)
        .or(quotes().next_back().filter(|_| is_unclosed))
    {
        return curly_quote(&place(quote));
    }
    if let Some(letter) = line.match_indices(names::is_invisible).find(is_bare) {
        let error = Diagnostic::new(
            "there is an invisible character here, as text pasted from a page may have",
        );
        return error
            .at(&place(letter))
            .hint("remove it, or type a plain space in its place");
    }
    if error.message().contains("recursion") {
        return Diagnostic::new("this is past the limit of nesting in a scenario").at(&span);
    }
    let (fault, fix) = match error.message().contains("duplicate") {
        true => (
            "this is given twice".to_owned(),
            Some("give it once".to_owned()),
        ),
        false => explain(line.trim()).map_or_else(
            || {
                (
                    format!("cannot read this line: {}", error.message().trim()),
                    None,
                )
            },
            |(fault, fix)| (fault.to_owned(), Some(fix)),
        ),
    };
    fix.into_iter()
        .fold(Diagnostic::new(fault).at(&span), Diagnostic::hint)
}

/// The fault and its fix, for the mistakes that people make most.
fn explain(line: &str) -> Option<(&'static str, String)> {
    const NEEDS_QUOTES: &str =
        "a name with a space, a sign or a letter outside A to Z goes between quotes";
    let write = |fault, line: String| Some((fault, format!("write `{line}`")));
    if line.starts_with("//") || line.contains(" //") || line.starts_with(';') {
        return Some(("this is not a comment", "start a comment with `#`".into()));
    }
    if line.matches('"').count() % 2 == 1 && !line.contains('\\') {
        return Some(("this text has no closing quote", "end it with `\"`".into()));
    }
    if let Some(section) = line
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    {
        let quoted = quoted_path(section);
        return write(NEEDS_QUOTES, format!("[{quoted}]"))
            .filter(|_| quoted != section && !section.contains('['));
    }
    let Some((key, value)) = line
        .split_once('=')
        .map(|(key, value)| (key.trim(), value.trim()))
    else {
        return Some(("this line has no `=`", "write it like `count = 2`".into()))
            .filter(|_| !line.starts_with('['));
    };
    let number = value.replace([',', ' '], "");
    match value {
        _ if quoted_path(key) != key => write(NEEDS_QUOTES, quoted_path(key)),
        "" => Some(("this has no value", "give one after the `=`".into())),
        _ if value.contains('\\') => Some((
            "between double quotes, a `\\` changes the letter after it",
            "write a path with `/`, or between single quotes".into(),
        )),
        _ if value.contains(['"', '\'', '{', '[']) => None,
        _ if ["true", "false"].contains(&&*value.to_lowercase()) => {
            write("this goes in lower case", value.to_lowercase())
        }
        _ if number.trim_start_matches('.').parse::<f64>().is_ok() => Some((
            "cannot read this number",
            "write it like `7`, `0.5` or `2_000_000`".into(),
        )),
        _ => write("text goes between quotes", format!("\"{value}\"")),
    }
}

/// A path with quotes around each name that needs them.
fn quoted_path(path: &str) -> String {
    if path.contains(['"', '\'']) {
        return path.to_owned();
    }
    let is_plain = |name: &str| {
        name.trim()
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    let quoted = |name: &str| {
        if is_plain(name) {
            name.to_owned()
        } else {
            format!("\"{}\"", name.trim())
        }
    };
    path.split('.').map(quoted).collect::<Vec<_>>().join(".")
}
