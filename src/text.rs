//! Numbers as people read them.

use std::fmt::Display;

/// A whole number with its digits in threes.
pub fn count(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A size, in the powers of 1024 that `--memory` uses.
pub fn bytes(size: u64) -> String {
    let units = [" bytes", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"];
    scaled(size as f64, 1024.0, &units)
}

/// An amount to three digits.
pub fn rounded(amount: f64) -> String {
    scaled(amount, 1000.0, &["", " k", " M", " G", " T", " P"])
}

/// A time, as exactly as a person cares.
pub fn duration(seconds: f64) -> String {
    match seconds as u64 {
        0 => format!("{:.0} ms", seconds * 1e3),
        1..60 => format!("{seconds:.1} s"),
        whole @ 60..3600 => format!("{} min {} s", whole / 60, whole % 60),
        whole => format!("{} h {} min", whole / 3600, whole / 60 % 60),
    }
}

fn scaled(mut amount: f64, step: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while amount >= step && unit + 1 < units.len() {
        amount /= step;
        unit += 1;
    }
    let decimals = match amount {
        _ if unit == 0 && amount.fract() == 0.0 => 0,
        ..10.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    format!("{amount:.decimals$}{}", units[unit])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!([count(999), count(19_958_400)], ["999", "19,958,400"]);
        assert_eq!([bytes(512), bytes(3 << 29)], ["512 bytes", "1.50 GiB"]);
        assert_eq!([duration(0.05), duration(3725.0)], ["50 ms", "1 h 2 min"]);
    }
}
