//! The free turn after a solution. If slice moves have taken its layer to another face, a rotation
//! first brings that back: `M2 U M x (U')`.

use super::adjust::FreeTurn;
use super::error::PuzzleError;
use super::position::Held;
use super::spelling::WrittenMove;
use super::task::Task;
use crate::group::Perm;

pub(super) struct Ending<'a> {
    /// Empty if the layer is in its place.
    pub rotations: String,
    pub turns: Vec<&'a WrittenMove>,
}

impl Task {
    /// The real turns of `made`, and what is left to do once they are played on `held`. It is an error
    /// if no free turn is enough.
    pub(super) fn replay_with_ending(
        &self,
        held: &Held,
        made: &[usize],
        free: &FreeTurn,
    ) -> Result<(Vec<&WrittenMove>, Ending<'_>), PuzzleError> {
        let frames = &self.move_set.frames;
        let start = frames.of(self.puzzle(), held).ok_or(PuzzleError::Unreachable)?;
        let (played, is_solved) = self.play(held, made)?;
        let wrong = || PuzzleError::WrongSolution(self.join(&played));
        if free.amounts.len() == 1 {
            let nothing = Ending { rotations: String::new(), turns: Vec::new() };
            return if is_solved { Ok((played, nothing)) } else { Err(wrong()) };
        }
        // `upright` turns the puzzle in the hands into one on which the table's free turn is the right one.
        let (upright, amount) = if free.follows_goal {
            let mut end = held.clone();
            played.iter().for_each(|turn| turn.swaps.apply(&mut end.position));
            self.upright(&end, free).ok_or_else(wrong)?
        } else {
            let solves = |amount: &&Vec<usize>| {
                self.play(held, &[made, amount].concat()).is_ok_and(|(_, is_solved)| is_solved)
            };
            let frame = played.last().map_or(start, |turn| turn.next);
            (frames.rotation(frame).clone(), free.amounts.iter().find(solves).ok_or_else(wrong)?)
        };
        // After the rotation, the free turn must have the name that it had at the start.
        let steps = free.amounts.iter().filter(|turns| turns.len() == 1);
        let turns =
            Vec::from_iter(steps.map(|step| self.move_set.moves[step[0]].perm(self.puzzle())));
        let keeps = |rotation: &Perm| turns.iter().all(|turn| turn.conjugate(rotation) == *turn);
        let first = frames.rotation(start);
        let way = |frame: usize| {
            let other = frames.rotation(frame);
            if !keeps(other) {
                return None;
            }
            let undone = frames.number(&first.then(other).then(&upright.inverse()))?;
            Some(if undone == 0 { String::new() } else { self.rotations_to(undone) })
        };
        let mut rotations = String::new();
        if upright != *first && !keeps(&upright.inverse().then(first)) {
            let ways = (0..frames.count()).filter_map(way);
            rotations = ways.min_by_key(|way| way.split(' ').count()).ok_or_else(wrong)?;
        }
        let turns = amount.iter().map(|&number| self.written(start, number));
        Ok((played, Ending { rotations, turns: turns.collect::<Result<_, _>>()? }))
    }

    /// Whether `held` is solved after some amount of the `free` turn.
    pub(super) fn is_solved_but_for(&self, held: &Held, free: &FreeTurn) -> bool {
        if free.follows_goal {
            return self.upright(held, free).is_some();
        }
        free.amounts.iter().any(|turns| self.play(held, turns).is_ok_and(|played| played.1))
    }

    /// A rotation of `held`, and an amount of the `free` turn, that make a goal as it was given.
    fn upright<'a>(&self, held: &Held, free: &'a FreeTurn) -> Option<(Perm, &'a Vec<usize>)> {
        let (frames, perm) = (&self.move_set.frames, held.perm());
        (0..frames.count()).map(|frame| frames.rotation(frame)).find_map(|rotation| {
            let state = self.project(&perm.then(rotation)).ok()?;
            let solves = |amount: &&Vec<usize>| {
                self.goal_after(&state, amount).is_some_and(|goal| !self.goals[goal].is_turned)
            };
            Some((rotation.clone(), free.amounts.iter().find(solves)?))
        })
    }
}
