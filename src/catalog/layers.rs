//! The layer notation that cubes and minxes share: `R`, `2R`, `Rw`, `r`, `3Rw`, `2-3r` and `Rv`.

use std::ops::Range;

use super::geometry::LayerRange;
use crate::notation::{is_prime, read_amount};

/// The longest start of `text` whose characters all pass `test`.
fn run(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !test(c)).unwrap_or(text.len())]
}

/// The letters out of `set` at the start of `text`, as far as the name of one move can reach.
/// Reading on would take quadratic time where moves have no blanks between them.
pub fn letters<'a>(text: &'a str, set: &str) -> &'a str {
    const LONGEST: usize = 12;
    &text[..text.bytes().take(LONGEST).take_while(|b| set.as_bytes().contains(b)).count()]
}

/// `word` without the amount at its end, if it is letters and an amount.
pub fn stem(word: &str) -> Option<&str> {
    let stem = run(word, |c| c.is_ascii_alphabetic());
    (stem.len() + read_amount(&word[stem.len()..]).0 == word.len()).then_some(stem)
}

fn digits(text: &str) -> &str {
    run(text, |c| c.is_ascii_digit())
}

/// The numbers that stand before a face's name.
#[derive(Clone, Copy)]
pub struct Prefix {
    first: Option<usize>,
    last: Option<usize>,
    /// In bytes.
    pub length: usize,
}

impl Prefix {
    /// Reads `3`, `2-3` or nothing.
    pub fn read(text: &str) -> Self {
        // A number that overflows is past the last layer all the same.
        let number = |text: &str| (!text.is_empty()).then(|| text.parse().unwrap_or(usize::MAX));
        let one = digits(text);
        let two = text[one.len()..].strip_prefix('-').map_or("", digits);
        let (first, last, length) = match (number(one), number(two)) {
            (Some(first), Some(last)) => (Some(first), Some(last), one.len() + 1 + two.len()),
            (last, _) => (None, last, one.len()),
        };
        Self { first, last, length }
    }

    /// The layers that the move `name` turns, where the deepest that can turn is `deepest`.
    pub fn layers(self, name: &str, wide: bool, deepest: u8) -> Result<Range<u8>, String> {
        let last = self.last.unwrap_or(if wide { 2 } else { 1 });
        let first = self.first.unwrap_or(if wide { 1 } else { last });
        if first > last {
            return Err(format!("{name} must give its outer layer first"));
        }
        if first == 0 || last > deepest.into() {
            let missing = if first == 0 { "0" } else { "that deep" };
            return Err(format!(
                "{name} turns a layer that this puzzle lacks: none is {missing}, and the deepest is {deepest}"
            ));
        }
        Ok(first as u8 - 1..last as u8)
    }
}

/// The name of a turn of some layers under a face.
pub fn spell(face: &str, layers: &Range<u8>) -> String {
    match (layers.start + 1, layers.end) {
        (1, 1) => face.to_owned(),
        (1, 2) => format!("{face}w"),
        (1, last) => format!("{last}{face}w"),
        (first, last) if first == last => format!("{last}{face}"),
        (first, last) => format!("{first}-{last}{face}w"),
    }
}

/// Refuses digits between two moves that could be an amount of the first or a layer of the second,
/// as in `U3Fw`. The first move's name takes `length` bytes of `text`. `takes_layer` says whether
/// the move at the start of some text could be meant to have the given layer.
pub fn refuse_ambiguous(
    text: &str,
    length: usize,
    takes_layer: impl Fn(&str, usize) -> bool,
) -> Result<(), String> {
    let start =
        length + text[length..].chars().next().filter(|&c| is_prime(c)).map_or(0, char::len_utf8);
    let number = digits(&text[start..]);
    let end = start + number.len();
    let next = letters(&text[end..], "URFDLBurfdlbw");
    let is_layer = |from: usize| (number[from..].parse()).is_ok_and(|k| takes_layer(next, k));
    // No layer has more than three digits.
    if (number.len().saturating_sub(3)..number.len()).any(is_layer) {
        let (before, token) = (&text[..start], &text[..end + next.len()]);
        return Err(format!(
            "{token} is ambiguous: write \"{before}{number} {next}\" or \"{before} {number}{next}\""
        ));
    }
    Ok(())
}

/// Adds its amount to the name of `length` bytes at the start of `text`, for layers that turn only
/// by halves: `R2` is one step of theirs. Returns the new length, and the steps.
pub fn read_half_turns(text: &str, length: usize) -> Option<(usize, i64)> {
    let (more, quarters) = read_amount(&text[length..]);
    quarters.filter(|quarters| quarters % 2 == 0).map(|quarters| (length + more, quarters / 2))
}

/// The outer and wide turns of `faces` faces to `half` layers, then the inner layers one by one.
pub fn outer_and_inner(faces: usize, half: u8, slices: bool) -> Vec<LayerRange> {
    let wide = (1..=half).map(|last| 0..last);
    let inner = (1..half).filter(|_| slices).map(|layer| layer..layer + 1);
    let on_each_face =
        |layers: Range<u8>| (0..faces).map(move |axis| LayerRange { axis, layers: layers.clone() });
    wide.chain(inner).flat_map(on_each_face).collect()
}

/// Names a piece by the faces that it shows, then in lower case by the other faces whose layers it
/// lies in, as a move would name that layer: `UFr`, `U3f4r`. `near` pairs faces with depths.
pub fn piece_name<'a>(near: impl Iterator<Item = (&'a str, u8)>, separator: &str) -> String {
    let mut near: Vec<_> = near.collect();
    near.sort_by_cached_key(|&(_, depth)| depth > 0);
    let part = |&(face, depth): &(&str, u8)| match depth {
        0 => face.to_owned(),
        1 => face.to_lowercase(),
        _ => format!("{}{}", depth + 1, face.to_lowercase()),
    };
    near.iter().map(part).collect::<Vec<_>>().join(separator)
}
