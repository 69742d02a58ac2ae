//! Daniel Karnaukh's notation for the Square-1: `10 U' M' U 01` is `(1,0) / (-3,0) / (-1,-1) /
//! (3,0) / (0,1)`. A blank is a slice, a pair has no comma, and the common pairs have letters.

use crate::notation::{excerpt, is_blank, is_prime};

type Pair = [i32; 2];

/// The names of one turn of the top and the bottom.
const TURNS: [(&str, Pair); 22] = [
    ("U", [3, 0]),
    ("D", [0, 3]),
    ("E", [3, -3]),
    ("e", [3, 3]),
    ("u", [2, -1]),
    ("d", [-1, 2]),
    ("F", [4, 1]),
    ("f", [1, 4]),
    ("T", [2, -4]),
    ("t", [4, -2]),
    ("M", [1, 1]),
    ("m", [2, 2]),
    ("K", [5, 2]),
    ("k", [2, 5]),
    ("u2", [5, -1]),
    ("d2", [-1, 5]),
    ("U2", [6, 0]),
    ("D2", [0, 6]),
    ("U2D", [6, 3]),
    ("U2D2", [6, 6]),
    ("UD2", [3, 6]),
    ("U'D2", [-3, 6]),
];

/// The names of several.
const SEQUENCES: [(&str, &str); 20] = [
    ("W", "U U'"),
    ("B", "D D'"),
    ("w", "u u'"),
    ("b", "d d'"),
    ("F2", "F F'"),
    ("f2", "f f'"),
    ("T2", "T T'"),
    ("t2", "t t'"),
    ("UU", "U U"),
    ("DD", "D D"),
    ("U3", "U U' U"),
    ("D3", "D D' D"),
    ("u3", "u u' u"),
    ("d3", "d d' d"),
    ("F3", "F F' F"),
    ("f3", "f f' f"),
    ("U4", "U U' U U'"),
    ("D4", "D D' D D'"),
    ("u4", "u u' u u'"),
    ("d4", "d d' d d'"),
];

/// The pairs that the name `word` stands for. A prime turns each the other way.
fn named(word: &str) -> Option<Vec<Pair>> {
    if let Some(name) = word.strip_suffix(is_prime) {
        return Some(named(name)?.iter().map(|pair| pair.map(|steps| -steps)).collect());
    }
    if let Some(&(_, pair)) = TURNS.iter().find(|(name, _)| *name == word) {
        return Some(vec![pair]);
    }
    let (_, names) = SEQUENCES.iter().find(|(name, _)| *name == word)?;
    Some(names.split(' ').filter_map(named).flatten().collect())
}

/// Reads `10`, `-2-2` or `1,0`.
fn numbered(word: &str) -> Option<Pair> {
    let (top, bottom) = word.split_at_checked(1 + usize::from(word.starts_with('-')))?;
    let pair = [top.parse().ok()?, bottom.strip_prefix(',').unwrap_or(bottom).parse().ok()?];
    pair.iter().all(|steps| (-6..=6).contains(steps)).then_some(pair)
}

/// `moves` in the WCA's notation, if they are in Karnaukh's.
pub fn translate(moves: &str) -> Option<Result<String, String>> {
    const LONGEST_WORD: usize = 8;
    let is_slice = |c| c == '/' || c == '\\';
    let words = moves.split(|c| is_blank(c) || is_slice(c)).filter(|word| !word.is_empty());
    let words = Vec::from_iter(words.map(|word| word.trim_matches(['(', ')'])));
    let name = |word: &str| if word.len() <= LONGEST_WORD { named(word) } else { None };
    let has_names = words.iter().any(|word| name(word).is_some());
    let is_compact = (words.len() > 1 || moves.contains(is_slice))
        && words.iter().all(|word| numbered(word).is_some())
        && words.iter().any(|word| !word.contains(','));
    if !has_names && !is_compact {
        return None;
    }
    let mut pairs = Vec::new();
    for word in &words {
        match numbered(word).map(|pair| vec![pair]).or_else(|| name(word)) {
            Some(more) => pairs.extend(more.iter().map(|[top, down]| format!("({top},{down})"))),
            None => {
                return Some(Err(format!("{} is no turn in Karnaukh's notation", excerpt(word))));
            }
        }
    }
    // Programs differ on whether a letter at either end has a slice beyond it.
    let mut ends = Vec::new();
    for (word, has_slice) in
        [(words.first()?, moves.starts_with(is_slice)), (words.last()?, moves.ends_with(is_slice))]
    {
        if !has_slice && numbered(word).is_none() {
            return Some(Err(format!(
                "{} at an end is ambiguous in Karnaukh's notation: add `/` if a slice is meant \
                 there, or else write its numbers, as in `30`",
                excerpt(word)
            )));
        }
        ends.push(if has_slice { "/" } else { "" });
    }
    Some(Ok(format!("{} {} {}", ends[0], pairs.join(" / "), ends[1])))
}
