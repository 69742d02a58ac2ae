//! Writing a puzzle as a `.tws` file or as KPuzzle JSON.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use crate::group::Perm;
use crate::puzzle::{Pattern, Piece, Position, Puzzle, Set, period};

/// The pieces of each set.
fn by_set<'a>(
    pattern: &'a Pattern,
    sets: &'a [Set],
) -> impl Iterator<Item = (&'a Set, &'a [Piece])> {
    let mut rest = &pattern.0[..];
    sets.iter().map(move |set| (set, rest.split_off(..set.slots).unwrap_or_default()))
}

fn labels(pieces: &[Piece]) -> Vec<u32> {
    pieces.iter().map(|piece| piece.label).collect()
}

fn turns(pieces: &[Piece]) -> Vec<usize> {
    pieces.iter().map(|piece| piece.turn).collect()
}

/// `pattern` as KPuzzle JSON.
pub fn pattern(pattern: &Pattern, sets: &[Set]) -> Value {
    let orbit = |(set, pieces): (&Set, &[Piece])| {
        let mut rows = json!({ "pieces": labels(pieces), "orientation": turns(pieces) });
        if pieces.iter().any(|piece| piece.period != set.sides) {
            rows["orientationMod"] = pieces.iter().map(|piece| piece.period % set.sides).collect();
        }
        (set.name.clone(), rows)
    };
    Value::Object(by_set(pattern, sets).map(orbit).collect())
}

/// A puzzle as a definition file has it.
struct Outline {
    solved: Pattern,
    /// Each move with the slot that each piece comes from, and how far it turns.
    moves: Vec<(String, Pattern)>,
}

impl Outline {
    /// `colours` are those of the points in the goal. Rotations follow the `moves`.
    fn new(puzzle: &Puzzle, colours: &[u32], moves: &[(String, Perm)]) -> Result<Self, String> {
        if !puzzle.fused.is_empty() {
            return Err("neither format can express fused blocks".into());
        }
        let (mut solved, mut unmoved, mut ranges) =
            (Vec::new(), Vec::new(), puzzle.slot_ranges().into_iter());
        for set in &puzzle.sets {
            let mut labels = FxHashMap::default();
            for (slot, sides) in ranges.by_ref().take(set.slots).enumerate() {
                let (colours, fresh) = (&colours[sides], labels.len() as u32);
                let turn = (0..set.sides).min_by_key(|&side| colours[side]).unwrap_or(0);
                solved.push(Piece {
                    label: *labels.entry(colours[turn]).or_insert(fresh),
                    turn,
                    period: period(colours),
                });
                unmoved.push(Piece { label: slot as u32, turn: 0, period: set.sides });
            }
        }
        let rotations = ["x", "y", "z", "Uv", "Fv", "Rv"].into_iter().filter_map(|name| {
            let read = puzzle.model.read_move(name).ok()??;
            let (turn, _) =
                read.turns.first().filter(|(turn, _)| turn.rotation && turn.name == name)?;
            moves
                .iter()
                .all(|(known, _)| known != name)
                .then(|| (name.to_owned(), turn.perm(puzzle.degree())))
        });
        let unmoved = Pattern(unmoved);
        let gathered = |(name, perm): (String, Perm)| {
            (name, unmoved.after(&Position::from_perm(&perm), &puzzle.sets))
        };
        Ok(Self {
            solved: Pattern(solved),
            moves: moves.iter().cloned().chain(rotations).map(gathered).collect(),
        })
    }
}

/// The `.tws` definition with these `colours` as its goal, and these base `moves`.
pub fn write_tws(
    puzzle: &Puzzle,
    colours: &[u32],
    moves: &[(String, Perm)],
) -> Result<String, String> {
    let (outline, sets) = (Outline::new(puzzle, colours, moves)?, &puzzle.sets);
    let word =
        |name: &str| name.replace(|c: char| c.is_whitespace() || c.is_control() || c == '#', "_");
    let mut text = format!("Name {}\n\n", word(&puzzle.name));
    for set in sets {
        let _ = writeln!(text, "Set {} {} {}", word(&set.name), set.slots, set.sides);
    }
    let blocks = outline.moves.iter().map(|(name, moved)| (format!("Move {name}"), moved, true));
    for (opening, pattern, is_move) in
        [("Solved".into(), &outline.solved, false)].into_iter().chain(blocks)
    {
        let _ = writeln!(text, "\n{opening}");
        for (set, pieces) in by_set(pattern, sets) {
            let mut turns = vec![String::new(); set.slots];
            for (slot, piece) in pieces.iter().enumerate() {
                turns[if is_move { piece.label as usize } else { slot }] = match piece.period {
                    period if period == set.sides => piece.turn.to_string(),
                    1 => "?".into(),
                    _ => {
                        return Err(
                            "a .tws file cannot express an orientationMod other than 0 or 1".into(),
                        );
                    }
                };
            }
            if !is_move
                || (pieces.iter().zip(0..))
                    .any(|(piece, slot)| (piece.label, piece.turn) != (slot, 0))
            {
                let labels =
                    Vec::from_iter(pieces.iter().map(|piece| (piece.label + 1).to_string()));
                let _ = writeln!(
                    text,
                    "{}\n{}\n{}",
                    word(&set.name),
                    labels.join(" "),
                    turns.join(" ")
                );
            }
        }
        text.push_str("End\n");
    }
    for &(slot, home) in &puzzle.illegal {
        let (set, number) = puzzle.set_of(slot);
        let _ = writeln!(
            text,
            "Illegal {} {} {}",
            word(&set.name),
            number + 1,
            outline.solved.0[home].label + 1
        );
    }
    Ok(text)
}

/// The same as KPuzzle JSON.
pub fn write_kpuzzle(
    puzzle: &Puzzle,
    colours: &[u32],
    moves: &[(String, Perm)],
) -> Result<String, String> {
    if !puzzle.illegal.is_empty() {
        return Err("KPuzzle JSON cannot express `Illegal` lines".into());
    }
    let (outline, sets) = (Outline::new(puzzle, colours, moves)?, &puzzle.sets);
    let orbit = |set: &Set| json!({ "orbitName": set.name, "numPieces": set.slots, "numOrientations": set.sides });
    let mut text = format!(
        "{{\n  \"name\": {},\n  \"orbits\": {},\n  \"defaultPattern\": {},\n  \"moves\": {{",
        json!(puzzle.name),
        Value::from_iter(sets.iter().map(orbit)),
        pattern(&outline.solved, sets)
    );
    for (number, (name, moved)) in outline.moves.iter().enumerate() {
        let rows = |(set, pieces): (&Set, &[Piece])| {
            (
                set.name.clone(),
                json!({ "permutation": labels(pieces), "orientationDelta": turns(pieces) }),
            )
        };
        let orbits = Value::Object(Map::from_iter(by_set(moved, sets).map(rows)));
        let _ =
            write!(text, "{}\n    {}: {orbits}", if number == 0 { "" } else { "," }, json!(name));
    }
    Ok(text + "\n  }\n}\n")
}
