//! A task as a definition file for another program.
//!
//! The file must be the same puzzle. So moves are renamed where their names would be misread, and
//! a note says whatever the format or its programs cannot take.

use rustc_hash::FxHashSet;

use super::error::ExportError;
use super::names::is_rotation;
use super::{model, write};
use crate::group::Perm;
use crate::notation::read_amount;
use crate::puzzle::{Dialect, Metric, MoveName, Puzzle, Task};

/// A format of definitions that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For twsearch.
    Tws,
    /// For cubing.js and twips.
    KPuzzle,
}

/// A definition, and what its user should know about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    pub text: String,
    pub notes: Vec<String>,
}

type Moves = Vec<(String, Perm)>;

/// How many names a note lists.
const LISTED: usize = 8;

/// The tracked pieces, the first goal and the moves of `task`, with the puzzle's rotations.
pub fn export(task: &Task, format: Format) -> Result<Export, ExportError> {
    let (puzzle, mut moves, mut notes) = (task.puzzle(), task.base_moves(), Vec::new());
    let rotations = rotations(puzzle);
    if task.is_held_any_way() || task.has_further_goals() {
        notes.push(
            "The format has one goal in a fixed frame, so the file counts only that as solved."
                .into(),
        );
    }
    if format == Format::KPuzzle && !puzzle.fused.is_empty() {
        notes.push(
            "The format cannot block a move, so other programs will let `/` cut a corner.".into(),
        );
    }
    for (name, _) in &mut moves {
        // A sequence such as `(R L')` is written as `R_Li`.
        if name.starts_with('(') && name.contains(' ') {
            *name = name.replace(['(', ')'], "").replace(' ', "_").replace('\'', "i");
        }
        // A Square-1's `(1,0)` is written under its base move's name.
        if let Ok(Some(MoveName { length, turns })) = puzzle.model.read_move(name)
            && let [(turn, 1)] = &turns[..]
            && length == name.len()
        {
            name.clone_from(&turn.name);
        }
    }
    notes.extend(metric_note(task.options().metric));
    if task.options().cost.is_some() {
        notes.push("The format cannot state costs, so give them again when you read it.".into());
    }
    notes.extend(rename(&mut moves, &rotations, format));
    notes.extend(limit_notes(puzzle, moves.len(), format));
    let written = |rotations: &[(String, Perm)]| -> Result<(String, bool), ExportError> {
        let write = if format == Format::Tws { write::tws } else { write::kpuzzle };
        let text = write(puzzle, task.goal_colours(), &[&moves, rotations].concat())?;
        let read = model::read("", &text, Dialect::Current).map_err(ExportError::Invalid)?;
        let turns = read.model.turns(false);
        Ok((text, turns.iter().map(|turn| &turn.name).eq(moves.iter().map(|(name, _)| name))))
    };
    // KPuzzle does not say which moves are turned. Beside the rotations, a slice or a wide turn
    // looks like a mere spelling of the others.
    let (text, is_exact) = written(&rotations)?;
    if is_exact {
        return Ok(Export { text, notes });
    }
    if let (plain, true) = written(&[])? {
        notes.push(
            "The rotations are left out, so that every move in the file is one to turn.".into(),
        );
        return Ok(Export { text: plain, notes });
    }
    let names = Vec::from_iter(moves.iter().map(|(name, _)| &name[..])).join(",");
    notes.push(format!("The format does not say which moves are turned, so list them: {names}."));
    Ok(Export { text, notes })
}

/// The named rotations, under names by which twsearch knows them as such.
fn rotations(puzzle: &Puzzle) -> Moves {
    let mut all = Moves::new();
    for turn in puzzle.model.rotations() {
        let name = match turn.name.strip_suffix('v') {
            Some(axis) => format!("{}v", axis.to_uppercase()),
            None => turn.name.clone(),
        };
        let clashes =
            |(other, _): &(String, _)| name.starts_with(other) || other.starts_with(&name);
        if is_rotation(&name) && !all.iter().any(clashes) {
            all.push((name, turn.perm(puzzle.degree())));
        }
    }
    all
}

fn metric_note(metric: Metric) -> Option<String> {
    let advice = match metric {
        Metric::Htm | Metric::Stm => return None,
        Metric::Qtm | Metric::Qstm => {
            "ask for quarter turns: `-q` in twsearch, the quantum metric in twips, and qtm here"
        }
        Metric::Axial | Metric::Slash => "ask for it again when you read the file here",
        Metric::Listed => "read it here with the metric listed; other programs add the inverses",
    };
    Some(format!("The format cannot state the metric {metric}. For the same depths, {advice}."))
}

/// Notes on what is past the limits of the format's own programs.
fn limit_notes(puzzle: &Puzzle, moves: usize, format: Format) -> Vec<String> {
    let (program, sides) = if format == Format::Tws { ("twsearch", 127) } else { ("twips", 107) };
    let most = |size: fn(&crate::puzzle::Set) -> usize| puzzle.sets.iter().map(size).max();
    let limits = [
        (most(|set| set.slots), 255, "pieces in a set"),
        (most(|set| set.sides), sides, "orientations of a piece"),
        ((format == Format::Tws).then_some(moves), 63, "moves"),
    ];
    let note = |(found, limit, what): (Option<usize>, usize, &str)| {
        let found = found.filter(|&found| found > limit)?;
        Some(format!(
            "{program} will refuse the file: it takes {limit} {what}, and this has {found}."
        ))
    };
    limits.into_iter().filter_map(note).collect()
}

/// Renames the moves that would be taken for a rotation or for another move's power, or that
/// cubing.js could not play. Returns a note if there are any.
fn rename(moves: &mut Moves, rotations: &Moves, format: Format) -> Option<String> {
    let old: FxHashSet<String> =
        moves.iter().chain(rotations).map(|(name, _)| name.clone()).collect();
    let (mut taken, mut changes) = (old.clone(), Vec::new());
    for (name, perm) in moves {
        let is_power = name.char_indices().skip(1).any(|(end, _)| {
            old.contains(&name[..end]) && end + read_amount(&name[end..]).0 == name.len()
        });
        let is_lower_rotation = name.strip_suffix('v').is_some_and(|axis| old.contains(axis));
        let is_writable = match format {
            Format::Tws => !name.contains('#'),
            // cubing.js finds `R2` without `R`, but none of its powers.
            Format::KPuzzle => {
                let half_turn = name.strip_suffix('2').filter(|_| perm.then(perm).is_identity());
                is_playable(half_turn.unwrap_or(name)) && !is_lower_rotation
            }
        };
        if is_writable && !is_power && !is_rotation(name) {
            continue;
        }
        let stem = in_letters(name);
        let mut suffixes =
            (0..).map(|n| if n == 0 { String::new() } else { in_letters(&format!("_{n}")) });
        let is_free = |new: &String| !taken.contains(new) && !is_rotation(new);
        let new = suffixes.by_ref().map(|suffix| format!("{stem}{suffix}")).find(is_free)?;
        taken.insert(new.clone());
        changes.push(format!("{name} is {new}"));
        *name = new;
    }
    if changes.len() > LISTED {
        let more = format!("and {} more", changes.len() - LISTED);
        changes.splice(LISTED.., [more]);
    }
    let changes = (!changes.is_empty()).then(|| changes.join(", "))?;
    Some(format!("Moves are renamed where the format would misread them: {changes}."))
}

/// Whether `name` has the form that cubing.js needs: letters, after a layer or a range of layers.
fn is_playable(name: &str) -> bool {
    let family = name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    let layers = Vec::from_iter(name[..name.len() - family.len()].split('-'));
    let is_layer = |layer: &&str| !layer.is_empty() && !layer.starts_with('0');
    !family.is_empty()
        && family.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_')
        && (layers == [""] || layers.len() <= 2 && layers.iter().all(is_layer))
}

/// `name` in letters alone: `R2` is `R_two`, and `x` is `x_turn`.
fn in_letters(name: &str) -> String {
    const DIGITS: [&str; 10] =
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    let mut new = String::new();
    for c in name.chars() {
        match c {
            'a'..='z' | 'A'..='Z' => new.push(c),
            '0'..='9' => new.extend(["_", DIGITS[c as usize - '0' as usize]]),
            '\'' => new.push_str("_prime"),
            '+' => new.push_str("_plus"),
            '-' => new.push_str("_minus"),
            _ => new.push('_'),
        }
    }
    // A name has at most 64 bytes, and may need a suffix yet.
    new.truncate(32);
    if new == name { new + "_turn" } else { new }
}
