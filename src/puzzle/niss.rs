//! NISS: solutions that are partly on the inverse of the scramble.
//!
//! `R U (F)` stands for `F' R U`: the moves in brackets are undone *before* the scramble. So `w (v)`
//! solves the scramble `s` if `v⁻¹·s·w` has the step solved. Where the inverse of each goal is a goal,
//! that is the same as `v` solving `(s·w)⁻¹`, and the step's own table finds `v` too.

use super::data::Puzzle;
use super::error::PuzzleError;
use super::listing::{Letter, Lister, Style, TIP, Written};
use super::moves::Move;
use super::position::{Held, Position};
use super::spelling::WrittenMove;
use super::task::Task;
use crate::group::{Perm, Point};

/// What is added to the code of a move on the inverse, in a solution's key.
const ON_INVERSE: u16 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Normal,
    Inverse,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Normal { Self::Inverse } else { Self::Normal }
    }
}

/// The moves of both sides as one text, such as `U F (R B)`.
pub fn with_brackets(normal: &str, inverse: &str) -> String {
    if inverse.is_empty() {
        normal.into()
    } else {
        format!("{normal} ({inverse})").trim_start().into()
    }
}

impl Puzzle {
    /// The scramble `text` without NISS: its moves in round brackets are undone before the others. A
    /// typed state stays as it is.
    pub fn without_brackets(&self, text: &str) -> Result<String, PuzzleError> {
        if !text.contains('(') || self.try_state(text).is_some() {
            return Ok(text.into());
        }
        let (mut undone, mut made) = (Vec::new(), Vec::new());
        self.walk_scramble(text, |turn, steps, written| {
            let (side, steps) =
                if written.is_bracketed { (&mut undone, -steps) } else { (&mut made, steps) };
            if turn.reduce(steps) != 0 {
                side.push(
                    Move { turn: turn.clone().into(), steps: turn.reduce(steps) }.spell(self),
                );
            }
            Ok(())
        })?;
        let words = undone.iter().rev().chain(&made);
        Ok(self.model.join(&Vec::from_iter(words.map(String::as_str))))
    }
}

impl Held {
    /// This position, if `perm` had been made before its scramble.
    pub fn after_premoves(&self, perm: &Perm) -> Self {
        Self { position: Position::from_perm(&perm.then(&self.perm())), ..self.clone() }
    }
}

impl Task {
    /// Where `held` has each sticker, in the table's frame, and the number of that frame.
    pub fn normalise(&self, held: &Held) -> Result<(usize, Perm), PuzzleError> {
        self.move_set.normalise(held)
    }

    /// The frame after the move with this number is made in `frame`.
    pub fn frame_after(&self, frame: usize, number: usize) -> Option<usize> {
        Some(self.written(frame, number).ok()?.next)
    }

    /// The real turns of moves on the inverse. That starts from the solved puzzle, so in frame 0.
    fn turns_on_inverse(&self, moves: &[usize]) -> Result<Vec<&WrittenMove>, PuzzleError> {
        let (mut turns, mut frame) = (Vec::new(), 0);
        for &number in moves {
            let written = self.written(frame, number)?;
            frame = written.next;
            turns.push(written);
        }
        Ok(turns)
    }
}

/// `held`, if `turns` had been undone before its scramble.
fn undone_before<'a>(held: &Held, turns: impl Iterator<Item = &'a WrittenMove>) -> Held {
    let mut made = Position((0..held.0.len() as Point).collect());
    turns.for_each(|turn| turn.swaps.apply(&mut made));
    held.after_premoves(&made.perm().inverse())
}

impl Lister {
    /// As [`Lister::write`], for a solution that has the moves `inverse` on the inverse. Each side keeps
    /// the rules of a list, and the step is not solved before both have ended.
    pub fn write_niss(
        &self,
        held: &Held,
        normal: &[usize],
        inverse: &[usize],
        shortest: usize,
        style: &Style,
    ) -> Result<Option<Written>, PuzzleError> {
        let task = &*self.task;
        let premoves = task.turns_on_inverse(inverse)?;
        let start = undone_before(held, premoves.iter().copied());
        let cost = |moves: &[usize]| self.rules.space().cost_of(moves);
        let spare = (cost(normal) + cost(inverse)).saturating_sub(shortest);
        let Some(own) =
            self.write(&start, 0, normal, shortest.saturating_sub(cost(inverse)), style)?
        else {
            return Ok(None);
        };
        let (played, _) = task.play(&start, normal)?;
        let mut unswitched = held.clone();
        played.iter().for_each(|turn| turn.swaps.apply(&mut unswitched.position));
        let end = undone_before(&unswitched, premoves.iter().copied());
        let letters = self.letters(&premoves);
        let has_twin = |Move { turn, steps }: &Move| {
            let twin = end.after_premoves(&turn.power(task.puzzle().degree(), 2 * steps));
            task.is_solved_but_for(&twin, &style.free)
        };
        if self.repeats_a_layer(&letters)
            || self.respells_an_axis(&letters)
            || style.drops_twins && self.anticlockwise_endings(&letters).any(has_twin)
            || self.is_solved_sooner(&unswitched, &self.letters(&played), &letters, spare)
        {
            return Ok(None);
        }
        let turns = [normal, inverse].concat();
        let colour = task.colour_at(&task.normalise(&end)?.1, &turns);
        if colour.is_none() && !task.rotated_steps.is_empty() {
            // Its two sides have the moves of different colours.
            return Ok(None);
        }
        let letters = self.ordered(&letters);
        let shown = Vec::from_iter(letters.iter().map(|letter| letter.written));
        let ease = style
            .weights
            .as_ref()
            .map(|w| w.cost(task.puzzle(), shown.iter().map(|turn| &turn.read)));
        let mut key = own.key;
        key.extend(letters.iter().map(|letter| ON_INVERSE + letter.rank));
        key.sort_by_cached_key(|&code| code == TIP);
        Ok(Some(Written {
            text: with_brackets(&own.text, &task.join(&shown)),
            turns,
            ease: own.ease.zip(ease).map(|(normal, inverse)| normal + inverse),
            colour,
            key,
        }))
    }

    /// Whether the step is solved without one of the last turns of `inverse`, and perhaps without further
    /// last turns of either side, which cost up to `spare` in all. `unswitched` has the `normal` turns made.
    fn is_solved_sooner(
        &self,
        unswitched: &Held,
        normal: &[Letter],
        inverse: &[Letter],
        spare: usize,
    ) -> bool {
        let free = Default::default();
        let mut endings = (0..inverse.len()).filter(|&place| self.can_be_last(inverse, place));
        endings.any(|place| {
            let Some(spare) = self.spare_without(&inverse[place], spare) else { return false };
            let fewer = [&inverse[..place], &inverse[place + 1..]].concat();
            let mut end = undone_before(unswitched, fewer.iter().map(|letter| letter.written));
            self.task.is_solved_but_for(&end, &free)
                || self.is_solved_without(&mut end, normal, &mut Vec::new(), spare, &free)
                || self.is_solved_sooner(unswitched, normal, &fewer, spare)
        })
    }
}
