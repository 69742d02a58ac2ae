//! GAP files of cycles, as CayleyPy ships them: stickers without pieces, in one set.

use super::FormatError;
use super::definition::{Definition, Role};
use crate::group::{MAX_POINTS, Perm, Point};
use crate::notation::{self, Fault, excerpt, is_blank};

/// Reads lists such as `(1,2)(3,4)` or `[1],[2,3]`. Each number comes counted from 0, and once.
fn lists(text: &str, body: &str, [open, close]: [char; 2]) -> Result<Vec<Vec<Point>>, Fault> {
    let is_filler = |c| is_blank(c) || c == ',';
    let (mut lists, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    let mut rest = body.trim_start_matches(is_filler);
    while !rest.is_empty() {
        let list = rest.strip_prefix(open).and_then(|rest| rest.split_once(close));
        let (list, after) = list.ok_or_else(|| {
            Fault::of(
                text,
                rest,
                format!("{} is not a list between `{open}` and `{close}`", excerpt(rest)),
            )
        })?;
        let mut point = |word: &str| match word.parse::<Point>() {
            Ok(number @ 1..) if seen.insert(number) => Ok(number - 1),
            Ok(1..) => Err(Fault::of(text, word, format!("sticker {word} occurs twice"))),
            _ => Err(Fault::of(
                text,
                word,
                format!("{} is not a sticker from 1 to the limit of {MAX_POINTS}", excerpt(word)),
            )),
        };
        lists.push(
            list.split(is_filler)
                .filter(|word| !word.is_empty())
                .map(&mut point)
                .collect::<Result<_, _>>()?,
        );
        rest = after.trim_start_matches(is_filler);
    }
    Ok(lists)
}

/// `text` with its comments turned to blanks, so that places in it stay the same.
fn without_comments(text: &str) -> String {
    let mut code = String::from(text);
    for (start, line) in notation::lines(text) {
        if let Some(hash) = line.find('#') {
            code.replace_range(start + hash..start + line.len(), &" ".repeat(line.len() - hash));
        }
    }
    code
}

pub fn read(text: &str) -> Result<Definition, FormatError> {
    let text = &without_comments(text);
    let (mut moves, mut classes) = (Vec::new(), Vec::new());
    for statement in text.split(';').map(|s| s.trim_matches(is_blank)).filter(|s| !s.is_empty()) {
        let unknown = || {
            Fault::of(
                text,
                statement,
                format!("{} is not a move, `Gen` or `ip`", excerpt(statement)),
            )
        };
        let (name, body) = statement.split_once(":=").ok_or_else(unknown)?;
        let body = body.trim_matches(is_blank);
        let list = body.strip_prefix('[').and_then(|body| body.strip_suffix(']'));
        match (name.trim_matches(is_blank), list) {
            // As in CayleyPy, the moves are those of the file and not those of this list.
            ("Gen", Some(_)) => {}
            ("ip", Some(list)) => classes = lists(text, list, ['[', ']'])?,
            (name, None) => moves.push((name, lists(text, body, ['(', ')'])?)),
            _ => return Err(unknown().into()),
        }
    }
    let points = moves.iter().flat_map(|(_, cycles)| cycles).chain(&classes).flatten();
    let degree = points.max().map_or(1, |&last| usize::from(last) + 1);
    let mut definition = Definition::default();
    definition.add_set("STICKERS", degree, 1)?;
    // Colours are numbered by where they first occur.
    let mut firsts: Vec<Point> = (0..degree as Point).collect();
    for class in &classes {
        let least = class.iter().copied().min().unwrap_or(0);
        class.iter().for_each(|&point| firsts[usize::from(point)] = least);
    }
    let mut colours = 0..;
    for (point, first) in firsts.into_iter().map(usize::from).enumerate() {
        let fresh = (point == first).then(|| colours.next()).flatten();
        definition.solved.0[point].label = fresh.unwrap_or(definition.solved.0[first].label);
    }
    for (name, cycles) in moves {
        let mut images: Vec<Point> = (0..degree as Point).collect();
        for cycle in cycles {
            (cycle.iter().zip(cycle.iter().cycle().skip(1)))
                .for_each(|(&from, &to)| images[usize::from(from)] = to);
        }
        let perm = Perm::new(images)
            .ok_or_else(|| Fault::of(text, name, "the cycles are not a permutation"))?;
        definition
            .names
            .add(name.trim_start_matches("M_"), &perm)
            .map_err(|why| Fault::of(text, name, why))?;
        definition.roles.push(Role::Turn);
    }
    Ok(definition)
}
