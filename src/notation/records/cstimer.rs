//! Moves that csTimer writes with another meaning than ours. A scramble alone need not show that,
//! so they are translated where the file is known to be csTimer's.

use super::record::Expected;
use crate::notation::amount::read_amount;
use crate::notation::characters::{digits, is_blank};

/// The scramble `text` in our notation. `kind` is its scramble type, if the file gives that.
pub fn translate(text: &str, kind: &str, expected: &Expected) -> String {
    let is_big_cube = expected.faces.len() == 6 && expected.faces.iter().all(|&size| size >= 16);
    let translate: fn(&str) -> Option<String> = match &*expected.name {
        _ if is_big_cube => wide_turn,
        name if name.starts_with("minx") && !text.contains("FR") && !text.contains("FL") => {
            minx_face
        }
        "redi" if kind == "redim" => |word| Some(format!("B{}", word.strip_prefix('L')?)),
        _ => return text.into(),
    };
    let words = text.split_inclusive(is_blank);
    words.map(|word| translate(word).unwrap_or_else(|| word.into())).collect()
}

fn is_amount(rest: &str) -> bool {
    rest[read_amount(rest).0..].chars().all(is_blank)
}

/// csTimer never turns an inner layer alone. Its `3R` and its `R³` are both `3Rw`.
fn wide_turn(word: &str) -> Option<String> {
    let (prefix, rest) = word.split_at(digits(word));
    let (face, rest) = rest.split_at_checked(1).filter(|(face, _)| "URFDLB".contains(face))?;
    let suffixes = [("&sup2;", "2"), ("²", "2"), ("&sup3;", "3"), ("³", "3")];
    let suffixed = suffixes.iter().find_map(|&(mark, n)| Some((n, rest.strip_prefix(mark)?)));
    let (layers, rest) = suffixed.unwrap_or((prefix, rest));
    (!layers.is_empty() && is_amount(rest)).then(|| format!("{layers}{face}w{rest}"))
}

/// csTimer's DR and DL are our FR and FL.
fn minx_face(word: &str) -> Option<String> {
    let amount = word.strip_prefix("DR").or(word.strip_prefix("DL"))?;
    is_amount(amount).then(|| format!("F{}", &word[1..]))
}
