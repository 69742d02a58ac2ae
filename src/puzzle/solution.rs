//! Solutions as text. Each is replayed on the real puzzle before it is given out.

use super::error::PuzzleError;
use super::move_set::MoveSet;
use super::moves::Move;
use super::position::{Held, Position};
use super::spelling::WrittenMove;
use super::task::Task;
use crate::group::Perm;

impl Task {
    /// How the space's move `number` is written in the table's frame.
    pub fn move_name(&self, number: usize) -> &str {
        &self.spellings.names()[number]
    }

    pub(super) fn written(&self, frame: usize, number: usize) -> Result<&WrittenMove, PuzzleError> {
        self.spellings.written(&self.move_set, frame, number)
    }

    /// The real turns of `solution`, once replaying them has solved `held`.
    pub(super) fn replay(
        &self,
        held: &Held,
        solution: &[usize],
    ) -> Result<Vec<&WrittenMove>, PuzzleError> {
        match self.play(held, solution)? {
            (turns, true) => Ok(turns),
            (turns, false) => Err(PuzzleError::WrongSolution(self.join(&turns))),
        }
    }

    /// The real turns of `solution`, and whether they are legal and solve `held`.
    pub(super) fn play(
        &self,
        held: &Held,
        solution: &[usize],
    ) -> Result<(Vec<&WrittenMove>, bool), PuzzleError> {
        let MoveSet { puzzle, frames, restrictions, .. } = &self.move_set;
        let mut frame = frames.of(puzzle, held).ok_or(PuzzleError::Unreachable)?;
        let (mut position, mut is_legal) = (held.position.clone(), true);
        let mut turns = Vec::with_capacity(solution.len());
        for &number in solution {
            let written = self.written(frame, number)?;
            frame = written.next;
            match restrictions {
                None => written.swaps.apply(&mut position),
                Some(restrictions) => {
                    let (Move { turn, steps }, rotation) = (&written.read, frames.rotation(frame));
                    is_legal &= restrictions
                        .turn(puzzle, &mut position, turn, *steps, Some(rotation))
                        .is_ok();
                }
            }
            turns.push(written);
        }
        Ok((turns, is_legal && self.is_solved(&position, frames.rotation(frame))))
    }

    /// Whether `position` shows a goal's tracked colours, and has its shape, after `rotation`.
    pub(super) fn is_solved(&self, position: &Position, rotation: &Perm) -> bool {
        if !self.rotated_steps.is_empty() {
            return self.solved_step(&position.perm().then(rotation)).is_some();
        } else if !self.goal_moves.is_empty() {
            let state = self.project(&position.perm().then(rotation));
            return state.is_ok_and(|state| self.space().is_goal(&state));
        }
        self.goals.iter().any(|goal| {
            let mut stickers = position.0.iter().zip(rotation.iter());
            let shape = |rule: &crate::space::Blocking| {
                let back = self.goals[0].perm.inverse();
                rule.shape(&back.then(&position.perm()).then(rotation))
                    == rule.shape(&back.then(&goal.perm))
            };
            stickers.all(|(&sticker, &place)| {
                self.colours[usize::from(sticker)] == goal.colouring[usize::from(place)]
            }) && self.blocking.as_ref().is_none_or(shape)
        })
    }

    /// Writes `solution` for the puzzle as it is held. The written moves are replayed on the real
    /// puzzle, and refused unless each is legal and together they solve it.
    /// The turns of any tips come last, and are counted in the length that is returned too.
    pub fn spell(&self, held: &Held, solution: &[usize]) -> Result<(String, usize), PuzzleError> {
        let turns = self.replay(held, solution)?;
        let tips = self.tips_after(held, &turns)?;
        Ok((self.join_with_tips(&turns, &tips), turns.len() + tips.len()))
    }

    /// How many turns of tips every solution of `held` has, beside the moves of the space.
    pub fn tip_turns(&self, held: &Held) -> Result<usize, PuzzleError> {
        Ok(self.tips.solution(held)?.len())
    }

    /// The moves that solve the tips of `held` once `turns` are made.
    pub(super) fn tips_after(
        &self,
        held: &Held,
        turns: &[&WrittenMove],
    ) -> Result<Vec<Move>, PuzzleError> {
        if !self.tips.matter() {
            return Ok(Vec::new());
        }
        let mut position = held.position.clone();
        turns.iter().for_each(|turn| turn.swaps.apply(&mut position));
        self.tips.solution(&position)
    }

    pub(super) fn join_with_tips(&self, turns: &[&WrittenMove], tips: &[Move]) -> String {
        let mut text = self.join(turns);
        for tip in tips {
            text.extend([if text.is_empty() { "" } else { " " }, &tip.turn.spell(tip.steps)]);
        }
        text
    }

    /// Whether the moves with these numbers commute on the real puzzle.
    pub fn moves_commute(&self, a: usize, b: usize) -> bool {
        self.move_set.commute(&self.move_set.moves[a], &self.move_set.moves[b])
    }

    /// The goal that `solution` of `state` leads to, if that is one of those that are listed.
    pub fn goal_after(&self, state: &Perm, solution: &[usize]) -> Option<usize> {
        let (space, mut end) = (self.moving_space(), state.clone());
        solution.iter().filter_map(|&m| space.moves.get(m)).for_each(|m| end.apply(m));
        space.goals.iter().position(|goal| space.same_state(goal, &end))
    }

    /// A scramble that makes `state`: the goal that `solution` leads to, then `solution` undone.
    pub fn scramble(&self, state: &Perm, solution: &[usize]) -> Result<String, PuzzleError> {
        let goal = &self.goals[self.goal_after(state, solution).ok_or(PuzzleError::Unreachable)?];
        let unwritable =
            |why: &str| PuzzleError::Unwritable(format!("there is no scramble, since {why}"));
        let start =
            goal.scramble.clone().ok_or_else(|| unwritable("the goal was given as a state"))?;
        let (mut words, mut frame) = (vec![start], goal.frame);
        for &number in solution.iter().rev() {
            let leads_here = |before| {
                Some((before, self.written(before, number).ok().filter(|s| s.next == frame)?))
            };
            let mut frames = std::iter::once(frame).chain(0..self.move_set.frames.count());
            let (before, written) =
                frames.find_map(leads_here).ok_or_else(|| unwritable("a turn has no name"))?;
            let Move { turn, steps } = written.read.clone();
            words.push(Move { turn, steps: -steps }.spell(self.puzzle()));
            frame = before;
        }
        words.retain(|word| !word.is_empty());
        Ok(self.puzzle().model.join(&Vec::from_iter(words.iter().map(String::as_str))))
    }

    pub(super) fn join(&self, turns: &[&WrittenMove]) -> String {
        self.puzzle().model.join(&Vec::from_iter(turns.iter().map(|turn| &*turn.text)))
    }
}
