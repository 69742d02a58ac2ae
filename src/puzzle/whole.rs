//! A task on all the points of its puzzle and with its real turns, as a chain of phases sees it.

use super::choice;
use super::costs::Costs;
use super::error::PuzzleError;
use super::frames::Framing;
use super::goal_moves::GoalMoves;
use super::mask;
use super::moves::Move;
use super::options::Options;
use super::position::Held;
use super::task::Task;
use crate::group::Perm;
use crate::space::Space;

impl Task {
    /// The space of the first goal on all points, in which no rotation follows a turn.
    pub fn real_space(&self) -> Space {
        let moves = self.move_set.moves.iter().map(|m| m.perm(self.puzzle())).collect();
        Space { moves, ..self.whole_space() }
    }

    /// The options for the same moves and frame, with every piece tracked and only the first goal.
    pub fn whole_options(&self) -> Options {
        let Options { moves, metric, cost, goals, centred, .. } = self.options().clone();
        let is_fixed = moves.is_none() && self.move_set.frames.framing == Framing::ByRotations;
        let sets = Vec::from_iter(self.puzzle().sets.iter().map(|set| set.name.as_str()));
        let is_scramble = self.goals[0].scramble.as_ref().is_some_and(|moves| !moves.is_empty());
        let goals = goals.into_iter().take(is_scramble.into()).collect();
        let track = is_fixed.then(|| sets.join(","));
        Options { moves, metric, cost, track, goals, centred, ..Options::default() }
    }

    /// Whether it asks for less than the whole puzzle.
    pub fn is_step(&self) -> bool {
        let Options { goal_moves, any_colour, .. } = self.options();
        !self.tracks_all() || goal_moves.is_some() || *any_colour
    }

    /// The options of a whole puzzle whose solutions solve this step. Where the step may be solved with
    /// the puzzle held any way, so may that.
    pub fn options_of_the_whole(&self) -> Options {
        let options = self.whole_options();
        if self.options().anywhere { Options { track: None, ..options } } else { options }
    }

    /// Its own numbers for the real turns that `solution` of the `other` task makes on `held`. `None`
    /// if one of them is not among its moves.
    pub fn same_turns(&self, held: &Held, other: &Self, solution: &[usize]) -> Option<Vec<usize>> {
        let puzzle = self.puzzle();
        let mut frame = self.move_set.frames.of(puzzle, held)?;
        let mut numbers = Vec::new();
        for turn in other.replay(held, solution).ok()? {
            let own = (0..self.move_set.moves.len()).filter_map(|n| self.written(frame, n).ok());
            let wanted = turn.read.perm(puzzle);
            let same = own.clone().find(|own| own.text == turn.text);
            let same = same.or_else(|| own.clone().find(|own| own.read.perm(puzzle) == wanted))?;
            numbers.push(same.number);
            frame = same.next;
        }
        Some(numbers)
    }

    /// Cuts `moves` short where they first take `state` to a goal. False if they never do.
    pub fn end_at_a_goal(&self, state: &Perm, moves: &mut Vec<usize>) -> bool {
        let mut state = state.clone();
        let is_solved = |&turn: &usize| {
            state.apply(&self.moving_space().moves[turn]);
            self.is_goal(&state)
        };
        let last = moves.iter().position(is_solved);
        last.inspect(|last| moves.truncate(last + 1)).is_some()
    }

    /// Where turns move the anchor: the rotations, and the space's moves on all points.
    pub fn anchoring(&self) -> Option<(Vec<Perm>, Vec<Perm>)> {
        let frames = &self.move_set.frames;
        let rotations = (0..frames.count()).map(|frame| frames.rotation(frame).clone());
        self.is_held_any_way().then(|| (rotations.collect(), self.whole_space().moves))
    }

    /// Whether it tells apart all the stickers that the puzzle does.
    pub fn tracks_all(&self) -> bool {
        let mut known = rustc_hash::FxHashMap::default();
        let mut pairs = self.colours.iter().zip(&self.puzzle().colours);
        pairs.all(|(tracked, colour)| *known.entry(tracked).or_insert(colour) == colour)
    }

    /// A state of the task's space, on all points.
    pub fn whole_state(&self, state: &Perm) -> Perm {
        self.shrunken().1.lift(state)
    }

    /// The turns of a list such as `U,R2`, with all their powers.
    pub fn powers_of(&self, list: &str) -> Result<Vec<Perm>, PuzzleError> {
        let options = Options { moves: Some(list.into()), ..Options::default() };
        let chosen =
            choice::choose(self.puzzle(), &options, &Costs::read(self.puzzle(), &options)?)?;
        Ok(chosen.moves.iter().map(|m| m.perm(self.puzzle())).collect())
    }

    /// For each move that is a sequence, the permutations of its turns.
    pub fn sequences(&self) -> Vec<(usize, Vec<Perm>)> {
        let (puzzle, moves) = (self.puzzle(), self.move_set.moves.iter().enumerate());
        let turns = |m: &Move| m.turns(puzzle).iter().map(|turn| turn.perm(puzzle)).collect();
        moves.filter(|(_, m)| m.is_sequence()).map(|(number, m)| (number, turns(m))).collect()
    }

    /// For each frame, the list of its costs as the puzzle is held there. It is empty if they are all alike.
    pub fn costs_by_frame(&self) -> Vec<String> {
        let rotations = self.rotations().iter().filter(|_| !self.move_set.has_even_costs);
        rotations.map(|rotation| self.move_set.costs_after(rotation)).collect()
    }

    /// Whether its moves leave the anchor alone, and make quarter turns of all but one of the puzzle's
    /// layers. On a 3x3x3 they then reach every state.
    pub fn lacks_at_most_a_layer(&self) -> bool {
        let (generators, turns) = (&self.move_set.generators, self.puzzle().model.turns(false));
        let has = |name: &str| generators.iter().any(|m| m.turn.name == name && m.steps.abs() == 1);
        !self.move_set.moves_anchor() && turns.iter().filter(|turn| !has(&turn.name)).count() <= 1
    }

    /// The permutation of each item of a list of goal moves, such as those of `U,(R U R')`.
    pub fn items_of(&self, list: &str) -> Result<Vec<Perm>, PuzzleError> {
        let options = Options { goal_moves: Some(list.into()), ..Options::default() };
        let items =
            GoalMoves::read(&self.move_set, &options)?.into_iter().flat_map(|read| read.items);
        Ok(items.map(|(_, perm)| perm).collect())
    }

    /// Each turn of a sequence.
    pub fn turns_of(&self, sequence: &str) -> Result<Vec<Perm>, String> {
        let (puzzle, mut turns) = (self.puzzle(), Vec::new());
        let walked = puzzle.walk(sequence, |turn, steps, _| {
            turns.push(turn.power(puzzle.degree(), steps));
            Ok(())
        });
        walked.map(|()| turns).map_err(|fault| fault.to_string())
    }

    /// The colour of each point when only the items of `list` are tracked.
    pub fn tracked_colours(&self, list: &str) -> Result<Vec<u32>, String> {
        mask::colours(self.puzzle(), list)
    }
}
