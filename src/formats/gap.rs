//! Permutations in GAP's language: a `Group(...)`, or the named cycles that CayleyPy ships. They
//! are stickers without pieces, in one set.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::definition::{Definition, Role};
use super::error::FormatError;
use crate::group::{MAX_POINTS, Perm, Point};
use crate::notation::{self, Fault, excerpt, is_blank};
use crate::puzzle::{Dialect, Turn};

const GROUPS: [&str; 3] = ["Group", "GroupWithGenerators", "GroupByGenerators"];

/// Statements that only ask about a group.
const QUESTIONS: [&str; 7] =
    ["Size", "Order", "Print", "Display", "StructureDescription", "quit", "QUIT"];

/// Whether `line`, a definition's first, is GAP.
pub fn starts(line: &str) -> bool {
    line.contains(":=") || line.starts_with("gap>") || GROUPS.contains(&function(line))
}

/// The name of the function that `code` calls.
fn function(code: &str) -> &str {
    code.split('(').next().unwrap_or(code).trim_matches(is_blank)
}

fn inside(code: &str, [open, close]: [char; 2]) -> Option<&str> {
    code.trim_matches(is_blank).strip_prefix(open)?.strip_suffix(close)
}

/// The parts of `list` between the commas that are outside all brackets.
fn items(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let parts = list.split(|c| {
        depth += i32::from(c == '(' || c == '[') - i32::from(c == ')' || c == ']');
        c == ',' && depth == 0
    });
    parts.map(|part| part.trim_matches(is_blank)).filter(|part| !part.is_empty()).collect()
}

/// Reads lists such as `(1,2)(3,4)` or `[1],[2,3]`. Each number comes counted from 0, and once.
fn lists(text: &str, body: &str, [open, close]: [char; 2]) -> Result<Vec<Vec<Point>>, Fault> {
    let is_filler = |c| is_blank(c) || c == ',';
    let (mut lists, mut seen) = (Vec::new(), FxHashSet::default());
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

/// The permutation of `degree` points that `text` is, if it is cycles such as `(1,2)(3,4,5)`.
pub fn read_cycles(text: &str, degree: usize) -> Option<Result<Perm, String>> {
    let is_part = |c: char| c.is_ascii_digit() || is_blank(c) || "(,)".contains(c);
    // A tuple of labels from 0 is CayleyPy's state.
    let has_zero = text.split(|c: char| !c.is_ascii_digit()).any(|number| number == "0");
    if !text.starts_with('(') || !text.chars().all(is_part) || has_zero {
        return None;
    }
    let cycles = lists(text, text, ['(', ')']).map_err(|fault| fault.message);
    Some(cycles.and_then(|cycles| {
        if cycles.iter().flatten().any(|&point| usize::from(point) >= degree) {
            return Err(format!("{} has a sticker past the last, {degree}", excerpt(text)));
        }
        Ok(Turn::new("", &cycles, false).perm(degree))
    }))
}

/// `text` with its comments and a session's prompts turned to blanks, so that places in it stay
/// the same. GAP breaks a long line with a backslash, even within a number, and that is undone.
fn code_of(text: &str) -> String {
    let text = text.replace("\\\r\n", "").replace("\\\n", "");
    let mut code = text.clone();
    let mut blank = |part: Range<usize>| code.replace_range(part.clone(), &" ".repeat(part.len()));
    for (start, line) in notation::lines(&text) {
        let words = line.trim_start_matches(is_blank);
        let words = words.strip_prefix("gap>").or(words.strip_prefix('>')).unwrap_or(line);
        blank(start..start + line.len() - words.len());
        blank(start + line.find('#').unwrap_or(line.len())..start + line.len());
    }
    code
}

/// The definitions in the statements of a file.
#[derive(Default)]
struct Statements<'a> {
    /// Names, each with its cycles or with a product of other names.
    moves: Vec<(String, &'a str)>,
    /// Lists of generators by name.
    lists: Vec<(&'a str, &'a str)>,
    /// The arguments of `Group`.
    group: Option<&'a str>,
    /// The classes of identical stickers.
    classes: Vec<Vec<Point>>,
}

impl<'a> Statements<'a> {
    fn read(text: &'a str) -> Result<Self, Fault> {
        let mut all = Self::default();
        for statement in text.split(';').map(|s| s.trim_matches(is_blank)).filter(|s| !s.is_empty())
        {
            let fault = |why| Fault::of(text, statement, format!("{} {why}", excerpt(statement)));
            let (name, body) = statement.split_once(":=").unwrap_or(("", statement));
            let (name, body) = (name.trim_matches(is_blank), body.trim_matches(is_blank));
            match (name, inside(body, ['[', ']'])) {
                _ if QUESTIONS.contains(&function(body)) => {}
                _ if GROUPS.contains(&function(body)) => {
                    let arguments = inside(&body[function(body).len()..], ['(', ')']);
                    let arguments = arguments.ok_or_else(|| fault("does not end in its `)`"))?;
                    if all.group.replace(arguments).is_some() {
                        return Err(fault("is a second group, and a file defines one puzzle"));
                    }
                }
                ("", _) => return Err(fault("is not a move, a list of moves, `ip` or a `Group`")),
                ("ip", Some(list)) => all.classes = lists(text, list, ['[', ']'])?,
                (_, Some(list)) => all.lists.push((name, list)),
                (_, None) => all.moves.push((name.trim_start_matches("M_").into(), body)),
            }
        }
        Ok(all)
    }

    /// The names of the group's generators. Those that have none are added as `A`, `B` and so on.
    /// `None` if the file has no group, so that all its moves are turned, as in CayleyPy.
    fn generators(&mut self, defined: &FxHashSet<String>) -> Option<FxHashSet<String>> {
        let only_list =
            matches!(self.lists[..], [(name, _)] if name != "Gen" || self.moves.is_empty());
        let arguments = self.group.or_else(|| only_list.then(|| self.lists[0].1))?;
        let mut taken = defined.clone();
        let (mut letters, mut names) = ((0..).map(letters_of), FxHashSet::default());
        let mut seen = FxHashSet::default();
        for argument in items(arguments).into_iter().filter(|argument| seen.insert(*argument)) {
            let named = self.lists.iter().rfind(|(name, _)| *name == argument);
            let list = named.map(|&(_, list)| list).or(inside(argument, ['[', ']']));
            for item in list.map_or(vec![argument], items) {
                let (mut name, power) =
                    (item.trim_start_matches("M_").to_owned(), item.replace('^', ""));
                if !defined.contains(&name) {
                    // `R^2` is called `R2`.
                    let is_power = item.contains('^') && power.chars().all(char::is_alphanumeric);
                    let own = Some(power).filter(|name| is_power && !taken.contains(name));
                    name = own.or_else(|| letters.find(|name| !taken.contains(name)))?;
                    taken.insert(name.clone());
                    self.moves.push((name.clone(), item));
                }
                names.insert(name);
            }
        }
        Some(names)
    }
}

/// A name for a number from 0, as for the columns of a spreadsheet: `A` to `Z`, then `AA`.
fn letters_of(number: usize) -> String {
    let before = (number / 26).checked_sub(1).map_or(String::new(), letters_of);
    format!("{before}{}", char::from(b'A' + (number % 26) as u8))
}

pub fn read(text: &str, dialect: Dialect) -> Result<Definition, FormatError> {
    let text = &code_of(text);
    let mut statements = Statements::read(text)?;
    let defined = FxHashSet::from_iter(statements.moves.iter().map(|(name, _)| name.clone()));
    let generators = statements.generators(&defined);
    let Statements { moves, classes, .. } = statements;
    let cycles_of = |body: &str| {
        let mut words = body.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_unknown = |word: &&str| {
            word.contains(char::is_alphabetic) && !defined.contains(word.trim_start_matches("M_"))
        };
        match words.find(is_unknown) {
            Some(word) => Err(Fault::of(text, word, format!("{} is not defined", excerpt(word)))),
            None if body.contains(char::is_alphabetic) => Ok(None),
            None => lists(text, body, ['(', ')']).map(Some),
        }
    };
    let cycles: Vec<_> = moves.iter().map(|(_, body)| cycles_of(body)).collect::<Result<_, _>>()?;
    let points = cycles.iter().flatten().flatten().chain(&classes).flatten();
    let degree = points.max().map_or(1, |&last| usize::from(last) + 1);
    let mut definition = Definition { base: 1, is_gap: true, ..Definition::default() };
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
    for ((name, body), cycles) in moves.iter().zip(cycles) {
        let added = match cycles {
            Some(cycles) => definition.names.add(name, &Turn::new("", &cycles, false).perm(degree)),
            None => {
                let product = body.replace(is_blank, "").replace("M_", "");
                definition.names.derive(name, &product, degree)
            }
        };
        added.map_err(|why| Fault::of(text, body, why))?;
        let is_turned = generators.as_ref().is_none_or(|names| names.contains(name));
        definition.roles.push(if is_turned { Role::Turn } else { Role::Alias });
        // In GAP, `x` and `y` are the usual names of any two generators.
        if dialect != Dialect::FirstRelease && (generators.is_some() || !name.ends_with('v')) {
            definition.names.turns[name].rotation = false;
        }
    }
    definition.names.resolve(degree)?;
    Ok(definition)
}
