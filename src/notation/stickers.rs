//! Telling a state's stickers from moves, which are written with the same letters.
//!
//! A state has each colour equally often, and often the same one twice in a row. A scramble has
//! primes and amounts, and does not turn one face twice in a row.

use super::characters::is_blank;

/// Whether `c` may stand between stickers, or draw the lines of a net.
pub fn is_separator(c: char) -> bool {
    is_blank(c)
        || matches!(c, '|' | '/' | ',' | ';' | '+' | '-' | '"')
        || matches!(c, '[' | ']' | '(' | ')' | '{' | '}')
}

/// The runs of letters and digits in `text`, with the colon of a label such as `U:`. `None` if the
/// text has other characters than those and separators, or more than `limit` letters and digits.
pub fn words(text: &str, limit: usize) -> Option<Vec<&str>> {
    if (1..=limit).contains(&text.len()) && text.bytes().all(|b| b.is_ascii_alphanumeric()) {
        return Some(vec![text]);
    }
    // In Python's `['U', 'R']` a quote comes first, where no prime can stand.
    let is_quoted = text.trim_start_matches(is_separator).starts_with('\'');
    let is_between = move |c| is_separator(c) || is_quoted && c == '\'';
    let mut count = 0;
    let is_allowed = |c: char| {
        count += usize::from(!is_between(c));
        count <= limit && (c.is_ascii_alphanumeric() || c == ':' || is_between(c))
    };
    let words = || text.split(is_between).flat_map(|word| word.split_inclusive(':'));
    text.chars().all(is_allowed).then(|| words().collect())
}

/// The single characters of `words`.
pub fn letters<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let mut letters = Vec::with_capacity(words.iter().map(|word| word.len()).sum());
    // They are all ASCII.
    words.iter().for_each(|word| letters.extend((0..word.len()).map(|at| &word[at..=at])));
    letters
}

/// Whether `letters` are all digits or have none. Moves such as `U2` mix the two.
pub fn is_one_alphabet(letters: &[&str]) -> bool {
    let digits = letters.iter().filter(|letter| letter.as_bytes()[0].is_ascii_digit()).count();
    !letters.iter().any(|letter| letter.starts_with(':'))
        && (digits == 0 || digits == letters.len())
}

/// How often one of `symbols` is the same as the one before.
pub fn repeats(symbols: &[&str]) -> usize {
    symbols.windows(2).filter(|pair| pair[0] == pair[1]).count()
}

/// Whether `symbols` are `colours` colours in equal numbers, but for one that is mistyped.
pub fn is_balanced(symbols: &[&str], colours: usize) -> bool {
    let mut counts: Vec<(usize, &str)> = Vec::new();
    for symbol in symbols {
        match counts.iter().position(|(_, known)| known == symbol) {
            Some(place) => counts[place].0 += 1,
            None if counts.len() > colours => return false,
            None => counts.push((1, symbol)),
        }
    }
    counts.sort_unstable_by(|a, b| b.cmp(a));
    let share = (symbols.len() + colours / 2) / colours;
    let in_place: usize = counts.iter().take(colours).map(|&(count, _)| count.min(share)).sum();
    counts.len() >= colours && in_place + 1 >= symbols.len().max(share * colours)
}

/// Whether `symbols` could be the stickers of faces of these `sizes`, which on a cuboid differ.
pub fn fills_faces(symbols: &[&str], sizes: &[usize]) -> bool {
    if sizes.windows(2).all(|pair| pair[0] == pair[1]) {
        return is_balanced(symbols, sizes.len());
    }
    let (mut sorted, mut sizes) = (symbols.to_vec(), sizes.to_vec());
    sorted.sort_unstable();
    let mut counts = Vec::from_iter(sorted.chunk_by(|a, b| a == b).map(<[_]>::len));
    [&mut counts, &mut sizes].into_iter().for_each(|list| list.sort_unstable_by(|a, b| b.cmp(a)));
    let in_place: usize = counts.iter().zip(&sizes).map(|(count, size)| count.min(size)).sum();
    in_place + 1 >= symbols.len().max(sizes.iter().sum())
}

/// The number of facelets, if `text` looks like the state of any built-in puzzle.
pub fn count_of_any_puzzle(text: &str) -> Option<usize> {
    const LARGEST: usize = 1 << 17;
    let words = words(text, LARGEST).filter(|_| text.len() >= 24)?;
    if words.len() >= 60 && is_balanced(&words, 12) && repeats(&words) >= 3 {
        return Some(words.len());
    }
    let letters = Some(letters(&words)).filter(|letters| is_one_alphabet(letters))?;
    let (count, repeats) = (letters.len(), repeats(&letters));
    let has_colours = is_balanced(&letters, 6) || count == 36 && is_balanced(&letters, 4);
    // A Reid string has the 48 stickers of a 3x3x3's 20 pieces.
    if has_colours && (count, words.len()) == (48, 20) {
        return Some(54);
    }
    let is_size = count >= 24 && [30, 36, 6 * (count / 6).isqrt().pow(2)].contains(&count);
    let is_whole = is_size && has_colours && (repeats >= 3 || words.len() == 1 && count <= 54);
    // A string that was cut short, or pasted with too much, still has a state's many repeats.
    let colours = || letters.iter().collect::<std::collections::BTreeSet<_>>().len();
    let is_part = words.len() == 1 && (27..100).contains(&count) && 8 * repeats >= count;
    (is_whole || is_part && (5..=6).contains(&colours())).then_some(count)
}
