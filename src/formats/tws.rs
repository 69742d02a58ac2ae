//! twsearch's `.tws` definitions.

use super::definition::{Definition, Role};
use super::error::FormatError;
use crate::notation::{self, Fault, excerpt, is_blank};
use crate::puzzle::{Pattern, Piece, Set};

/// The words of each line that has any, without comments.
pub struct Lines<'a> {
    text: &'a str,
    lines: std::iter::Peekable<Box<dyn Iterator<Item = Vec<&'a str>> + 'a>>,
}

/// How the rows of a block are to be read.
#[derive(Clone, Copy)]
pub struct Rows {
    /// The first label.
    pub base: u32,
    /// Whether an orientation may be `?`.
    pub wildcards: bool,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = |(_, line): (usize, &'a str)| {
            let code = line.split('#').next().unwrap_or(line);
            Vec::from_iter(code.split(|c| is_blank(c) || c <= ' ').filter(|word| !word.is_empty()))
        };
        let lines: Box<dyn Iterator<Item = _>> =
            Box::new(notation::lines(text).map(words).filter(|words| !words.is_empty()));
        Self { text, lines: lines.peekable() }
    }

    pub fn next(&mut self) -> Option<Vec<&'a str>> {
        self.lines.next()
    }

    pub fn fault(&self, word: &str, message: impl Into<String>) -> Fault {
        Fault::of(self.text, word, message)
    }

    fn number(&self, word: &str) -> Result<u32, Fault> {
        let number = word.parse().ok().filter(|&n| n < 1 << 30 && !word.starts_with('+'));
        number.ok_or_else(|| {
            self.fault(word, format!("{} is not a number below the limit of 2^30", excerpt(word)))
        })
    }

    fn row(&mut self, set: &Set, after: &str) -> Result<Vec<&'a str>, Fault> {
        let name = excerpt(&set.name);
        let row = self
            .next()
            .ok_or_else(|| self.fault(after, format!("the pieces of {name} are missing")))?;
        if row.len() == set.slots {
            Ok(row)
        } else {
            Err(self.fault(
                row[0],
                format!("{name} has {} pieces, and this line has {} entries", set.slots, row.len()),
            ))
        }
    }

    /// Reads a block's sets up to its `End` into `pattern`, where those that it omits stay as they
    /// are.
    pub fn block(
        &mut self,
        opening: &str,
        definition: &Definition,
        rows: Rows,
        mut pattern: Pattern,
    ) -> Result<Pattern, Fault> {
        let mut seen = rustc_hash::FxHashSet::default();
        loop {
            let line = self
                .next()
                .ok_or_else(|| self.fault(opening, format!("{} has no `End`", excerpt(opening))))?;
            let name = line[0];
            let (set, first) = match (&line[..], definition.set(name)) {
                (["End"], _) => return Ok(pattern),
                ([_], Some(found)) if seen.insert(name) => found,
                ([_], Some(_)) => {
                    return Err(self.fault(name, format!("{} is given twice", excerpt(name))));
                }
                _ => {
                    return Err(self.fault(
                        name,
                        format!(
                            "{} stands where a set's name or `End` should",
                            excerpt(&line.join(" "))
                        ),
                    ));
                }
            };
            let pieces = &mut pattern.0[first..first + set.slots];
            for (piece, word) in pieces.iter_mut().zip(self.row(set, name)?) {
                let label = self.number(word)?.checked_sub(rows.base);
                let label = label.ok_or_else(|| {
                    self.fault(word, "`0` is not a piece: here they count from 1")
                })?;
                *piece = Piece { label, orientation: 0, period: set.sides };
            }
            let is_row = |line: &Vec<&str>| {
                line[0].starts_with(|c: char| c.is_ascii_digit() || c == '?')
                    && (line.len() > 1 || definition.set(line[0]).is_none())
            };
            if self.lines.peek().is_some_and(is_row) {
                for (piece, word) in pieces.iter_mut().zip(self.row(set, name)?) {
                    match word {
                        "?" if rows.wildcards => piece.period = 1,
                        "?" => return Err(self.fault(word, "`?` is not allowed in a move")),
                        _ => piece.orientation = self.number(word)? as usize,
                    }
                    if piece.orientation >= set.sides {
                        let message = format!(
                            "{} is not an orientation: {} has {}",
                            excerpt(word),
                            excerpt(name),
                            set.sides
                        );
                        return Err(self.fault(word, message));
                    }
                }
            }
        }
    }
}

pub fn read(text: &str) -> Result<Definition, FormatError> {
    let (mut lines, mut definition) = (Lines::new(text), Definition::default());
    let mut has_goal = false;
    while let Some(line) = lines.next() {
        let keyword = line[0];
        let fault = |message: String| Fault::of(text, keyword, message);
        let shown = excerpt(keyword);
        match line[..] {
            ["Name", ref name @ ..] if !name.is_empty() && definition.name.is_none() => {
                definition.name = Some(name.join(" "))
            }
            ["Set", name, slots, sides] if !has_goal => {
                definition
                    .add_set(name, lines.number(slots)? as usize, lines.number(sides)? as usize)
                    .map_err(fault)?;
            }
            ["Solved" | "StartState"] if !has_goal => {
                (definition.base, has_goal) = (u32::from(keyword == "Solved"), true);
                let rows = Rows { base: definition.base, wildcards: true };
                definition.solved =
                    lines.block(keyword, &definition, rows, definition.unmoved())?;
                check_wildcards(&definition).map_err(fault)?;
            }
            ["Set" | "Solved" | "StartState", ..] if has_goal => {
                return Err(fault(format!("{shown} cannot follow the solved state")).into());
            }
            ["Move" | "MoveTransformation" | "MoveAlias" | "MoveSequence" | "Illegal", ..]
                if !has_goal =>
            {
                return Err(
                    fault(format!("{shown} must follow a `Solved` or `StartState` block")).into()
                );
            }
            ["Move" | "MoveTransformation", name] => {
                let rows = Rows { base: u32::from(keyword == "Move"), wildcards: false };
                let mut moved = lines.block(keyword, &definition, rows, definition.unmoved())?;
                let about = |why| fault(format!("in the move {}, {why}", excerpt(name)));
                definition.gathering(&moved).map_err(about)?;
                if keyword == "Move" {
                    turn_by_source(&definition.sets, &mut moved);
                }
                let perm = definition.gathering(&moved).map_err(about)?;
                definition.names.add(name, &perm).map_err(fault)?;
                definition.roles.push(Role::Turn);
            }
            ["MoveAlias", name, _] | ["MoveSequence", name, _, ..] => {
                let degree = definition.degree();
                definition.names.derive(name, &line[2..].join(" "), degree).map_err(fault)?;
                definition.roles.push(if keyword == "MoveAlias" {
                    Role::Alias
                } else {
                    Role::Turn
                });
            }
            ["Illegal", set, slot, ref labels @ ..] if !labels.is_empty() => {
                forbid(&mut definition, &lines, set, slot, labels)?
            }
            [
                "Name" | "Set" | "Solved" | "StartState" | "Move" | "MoveTransformation"
                | "MoveAlias" | "MoveSequence" | "Illegal",
                ..,
            ] => {
                return Err(fault(format!(
                    "{shown} is repeated, or has the wrong number of words"
                ))
                .into());
            }
            _ => return Err(fault(format!("{shown} is not a supported keyword")).into()),
        }
    }
    let degree = definition.degree();
    definition.names.resolve(degree)?;
    Ok(definition)
}

/// An old-style move gives each orientation by the slot that the piece leaves.
fn turn_by_source(sets: &[Set], moved: &mut Pattern) {
    let mut rest = &mut moved.0[..];
    for set in sets {
        let pieces = rest.split_off_mut(..set.slots).unwrap_or_default();
        let turns: Vec<usize> = pieces.iter().map(|piece| piece.orientation).collect();
        pieces.iter_mut().for_each(|piece| piece.orientation = turns[piece.label as usize]);
    }
}

fn check_wildcards(definition: &Definition) -> Result<(), String> {
    let mut pieces = definition.solved.0.iter();
    for set in &definition.sets {
        let mut periods = rustc_hash::FxHashMap::default();
        for piece in pieces.by_ref().take(set.slots) {
            if *periods.entry(piece.label).or_insert(piece.period) != piece.period {
                let (label, name) = (piece.label + definition.base, excerpt(&set.name));
                return Err(format!(
                    "only some of the pieces {label} of {name} have the orientation `?`"
                ));
            }
        }
    }
    Ok(())
}

/// The labels of `pieces`, in order, each once. `Illegal` and `CPOS` number labels by this list.
pub fn compacted(pieces: &[Piece]) -> Vec<u32> {
    let mut labels: Vec<u32> = pieces.iter().map(|piece| piece.label).collect();
    labels.sort_unstable();
    labels.dedup();
    labels
}

fn forbid(
    definition: &mut Definition,
    lines: &Lines,
    name: &str,
    slot: &str,
    labels: &[&str],
) -> Result<(), Fault> {
    let (set, first) = definition
        .set(name)
        .ok_or_else(|| lines.fault(name, format!("{} is not a set", excerpt(name))))?;
    let pieces = &definition.solved.0[first..first + set.slots];
    let place = |word: &str, count: usize, what: &str| {
        let place = (lines.number(word)? as usize).checked_sub(1).filter(|&place| place < count);
        place.ok_or_else(|| lines.fault(word, format!("{} has no {what} {word}", excerpt(name))))
    };
    let (slot, known, mut illegal) =
        (first + place(slot, set.slots, "slot")?, compacted(pieces), Vec::new());
    for word in labels {
        let label = known.get(place(word, set.slots, "piece")?);
        illegal.extend(
            (first..)
                .zip(pieces)
                .filter(|(_, piece)| Some(&piece.label) == label)
                .map(|(home, _)| (slot, home)),
        );
        if definition.illegal.len() + illegal.len() > 1 << 16 {
            return Err(
                lines.fault(word, "the puzzle is past the limit of 65536 illegal placements")
            );
        }
    }
    definition.illegal.append(&mut illegal);
    Ok(())
}
