//! How many digits of a number to show.

/// With so many decimal places. Fewer than none rounds to tens, hundreds and so on.
pub fn fixed(value: f64, places: i32) -> String {
    let step = 10_f64.powi(-places);
    // Adding zero takes the sign from -0.
    let rounded = (value / step).round() * step + 0.0;
    format!("{rounded:.*}", places.max(0) as usize)
}

/// Four digits, or all those before the point, without zeros at the end.
pub fn exact(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-4 {
        return format!("{value:.1e}");
    }
    let places = (3.0 - value.abs().log10().floor()).clamp(0.0, 5.0);
    let text = fixed(value, places as i32);
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

/// An exact chance. Only what cannot happen is 0%, and only what must is 100%.
pub fn percent(chance: f64) -> String {
    match chance * 100.0 {
        share if share > 0.0 && share < 0.005 => "<0.01%".to_owned(),
        share if (99.995..100.0 - 1e-11).contains(&share) => ">99.99%".to_owned(),
        share => exact((share * 100.0).round() / 100.0) + "%",
    }
}

/// An exact difference times `scale`, with its sign.
pub fn exact_change(by: f64, scale: f64) -> String {
    if by.abs() < 1e-12 {
        return "0".to_owned();
    }
    with_sign(by, &exact(by.abs() * scale))
}

/// The digits of a difference's size, after its sign. One that rounds to nothing has no sign.
pub fn with_sign(by: f64, size: &str) -> String {
    if !size.contains(|digit: char| ('1'..='9').contains(&digit)) {
        return size.to_owned();
    }
    let sign = if by < 0.0 { '-' } else { '+' };
    format!("{sign}{size}")
}
