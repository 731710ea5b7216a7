//! Numbers as they are typed in a scenario or after a flag.

use crate::dice::Bounds;
use crate::source::{Diagnostic, Result, Span, limits, names};
use crate::table;

/// A whole number within bounds. `what` names it in an error.
pub fn whole(span: &Span, what: &str, bounds: Bounds) -> Result<i64> {
    let text = names::plain(span.text()).replace('_', "");
    let refusal = || {
        Diagnostic::new(format!(
            "{what} cannot be `{}`",
            names::shortened(span.text(), 60)
        ))
        .at(span)
    };
    let hint = match text
        .split_once('-')
        .filter(|(low, high)| [low, high].iter().all(|it| it.parse::<u64>().is_ok()))
    {
        Some((low, high)) => {
            format!("give a whole number; `--vary` takes a range as `{low}..{high}`")
        }
        None => "give a whole number".to_owned(),
    };
    let value = table::whole(&text)
        .ok_or_else(|| refusal().hint(hint))?
        .map_err(|error| error.at(span))?;
    if bounds.contains(value) {
        Ok(value)
    } else {
        Err(refusal().hint(format!("it has to be {bounds:#}")))
    }
}

/// `0.55` or `55%`.
pub fn decimal(span: &Span) -> Result<f64> {
    let text = names::plain(span.text()).replace('_', "");
    // Reading `55%` as `55e-2` gives exactly the number that `0.55` does.
    let text = text
        .strip_suffix('%')
        .map_or(text.clone(), |percent| format!("{}e-2", percent.trim()));
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
        .ok_or_else(|| {
            Diagnostic::new(format!("cannot read `{}` as a number", span.text()))
                .at(span)
                .hint("write it like `0.55` or `55%`")
        })
}

pub fn flag(span: &Span, what: &str) -> Result<bool> {
    let refusal = || {
        Diagnostic::new(format!("{what} cannot be `{}`", span.text()))
            .at(span)
            .hint("write `true` or `false`")
    };
    table::flag(span.text()).ok_or_else(refusal)
}

/// `5000000`, `5e6` or `5M`.
pub fn trials(span: &Span) -> Result<u64> {
    let mut text = span.text().trim().replace('_', "").to_lowercase();
    if text.split(',').skip(1).all(|group| group.len() == 3) {
        text = text.replace(',', "");
    }
    for (suffix, power) in [('k', 3), ('m', 6), ('b', 9), ('g', 9), ('t', 12)] {
        text = text
            .strip_suffix(suffix)
            .map_or(text.clone(), |digits| format!("{digits}e{power}"));
    }
    match text.parse::<f64>() {
        Ok(count) if count > limits::TRIALS.most as f64 => Err(limits::TRIALS.exceeded().at(span)),
        Ok(count) if count >= 1.0 && count.fract() == 0.0 => Ok(count as u64),
        _ => {
            let error =
                Diagnostic::new(format!("`{}` is not a number of trials", span.text())).at(span);
            Err(error.hint("give 1 or more, like `5000000`, `5e6` or `5M`"))
        }
    }
}

/// Any whole number of 64 bits that is not negative.
pub fn seed(span: &Span) -> Result<u64> {
    match span.text().parse() {
        Ok(seed) => Ok(seed),
        Err(_) => whole(span, "`seed`", Bounds::new(0, i64::MAX)).map(|seed| seed as u64),
    }
}
