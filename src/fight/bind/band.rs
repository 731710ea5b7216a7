//! Finding the band of a table's axis that holds a number.

use crate::dice::{Bounds, Operator};
use crate::fight::build::{Builder, LONGEST_MAP, Stop, Value, Written};
use crate::fight::fault::Cause;
use crate::source::{Span, names};
use crate::table::Axis;

/// The place of the band that holds `key`. It is a mistake if none does.
pub fn place_of(
    builder: &mut Builder,
    table: &str,
    axis: &Axis,
    key: Value,
    span: &Span,
) -> Written<Value> {
    let bands = axis.bands.as_deref().unwrap_or_default();
    let (Some(first), Some(last)) = (bands.first(), bands.last()) else {
        return Err(Stop::Unreachable);
    };
    let cover = first.join(*last);
    let outside = || Cause::Band(table.to_owned(), cover.to_string());
    let mut key = builder.within(key, cover, span, outside)?;
    if key.bounds().size() > 1_024 {
        // Every number in the first band or the last reads the same as its nearest end.
        key = builder.math_with(Operator::Max, &key, first.high);
        key = builder.math_with(Operator::Min, &key, last.low);
    }
    let found = nearest(builder, bands, key.clone());
    let has_gaps = bands.windows(2).any(|pair| pair[0].high + 1 < pair[1].low);
    if has_gaps {
        let is_held = holds(builder, bands, &found, &key);
        // A fault names the value that was out of bounds, so a key in a gap has to stay itself.
        let checked = builder.select(&is_held, &Value::Constant(first.high), &key);
        let in_gap = || Cause::Gap {
            table: table.to_owned(),
            numbers: names::list(&axis.written),
        };
        builder.within(checked, Bounds::only(first.high), span, in_gap)?;
    }
    Ok(found)
}

fn holds(builder: &mut Builder, bands: &[Bounds], band: &Value, key: &Value) -> Value {
    let low = builder.map(band, |band| bands[band as usize].low);
    let high = builder.map(band, |band| bands[band as usize].high);
    let reaches_low = builder.math(Operator::AtLeast, key, &low);
    let is_under_high = builder.math(Operator::AtLeast, &high, key);
    builder.math(Operator::Min, &reaches_low, &is_under_high)
}

/// The place of the band that holds a number, or of one beside the gap that it falls in.
fn nearest(builder: &mut Builder, bands: &[Bounds], key: Value) -> Value {
    let last = bands.len() - 1;
    if key.bounds().size() <= LONGEST_MAP {
        return builder.map(&key, |key| {
            bands.partition_point(|band| band.high < key).min(last) as i64
        });
    }
    // A binary search, one bit of the answer at a time.
    let key = builder.hold(key);
    let mut found = Value::ZERO;
    for bit in (0..=bands.len().ilog2()).rev() {
        let further = builder.math_with(Operator::Add, &found, 1 << bit);
        let further = builder.math_with(Operator::Min, &further, last as i64);
        let start = builder.map(&further, |band| bands[band as usize].low);
        let reaches = builder.math(Operator::AtLeast, &key, &start);
        found = builder.select(&reaches, &further, &found);
    }
    found
}
