//! Goal moves: whatever they reach from a goal is solved.
//!
//! They become part of the space where they can, and a state is then mostly a coset. Where they
//! cannot, because they may be blocked or are followed by rotations, the goals are listed.

use rustc_hash::FxHashSet;

use super::error::{OptionName, PuzzleError};
use super::frames::Framing;
use super::goal::Goal;
use super::move_set::MoveSet;
use super::moves::{self, Move, read_list};
use super::options::Options;
use super::position::{Held, Position};
use super::task::Task;
use crate::group::{Perm, StabiliserChain};
use crate::notation::{excerpt, is_blank};
use crate::space::Space;

/// The most goals that are listed.
const MAX_GOALS: usize = 4096;

/// Up to so many goals are listed rather than given by a subgroup. Each then has its scramble.
const FEW_GOALS: usize = 64;

/// The most items of the list, and the most bytes for analysing their group.
const MAX_ITEMS: usize = 256;
const MAX_CHAIN: usize = 32 << 20;

/// How many products of the goal moves are tested for being in reach.
const SAMPLES: usize = 64;

pub(super) struct GoalMoves {
    /// Each item, as a scramble and as what it does to the real puzzle.
    pub items: Vec<(String, Perm)>,
    /// Generators of what they reach in the table's frame. `None` if that is no group.
    pub perms: Option<Vec<Perm>>,
}

fn refusal(message: impl ToString) -> PuzzleError {
    PuzzleError::option(OptionName::GoalMoves, message)
}

impl GoalMoves {
    /// The goal moves of `options`, if it has any.
    pub fn read(move_set: &MoveSet, options: &Options) -> Result<Option<Self>, PuzzleError> {
        let (Some(list), puzzle) = (&options.goal_moves, &move_set.puzzle) else {
            return Ok(None);
        };
        let mut items = Vec::new();
        for part in moves::items(list) {
            if !part.starts_with(['(', '[']) {
                let turns = read_list(puzzle, part).map_err(refusal)?;
                if turns.len() > 1 && part.contains(is_blank) {
                    let part = excerpt(part);
                    return Err(refusal(format!("{part} is a sequence, so put it in brackets")));
                }
                items.extend(turns.iter().map(|m| (m.spell(puzzle), m.perm(puzzle))));
                continue;
            }
            let (mut position, mut words) = (puzzle.solved(), Vec::new());
            let walked = puzzle.walk(part, |turn, steps, _| {
                position.turn(turn, steps);
                words.push(Move { turn: turn.clone().into(), steps }.spell(puzzle));
                Ok(())
            });
            walked.map_err(|fault| refusal(format!("in {}, {fault}", excerpt(part))))?;
            items.push((words.join(" "), position.perm()));
        }
        match items.len() {
            0 => Err(refusal("the list is empty")),
            1..=MAX_ITEMS => Ok(Some(Self { perms: in_table_frame(move_set, &items), items })),
            _ => Err(refusal(format!("the list is past the limit of {MAX_ITEMS} items"))),
        }
    }
}

/// Held any way, a product of the `items` is followed by the rotation that brings the anchor home.
/// That need not leave a group: on a 2x2x2 it does for `U,D` and does not for `U,L`.
fn in_table_frame(move_set: &MoveSet, items: &[(String, Perm)]) -> Option<Vec<Perm>> {
    let (MoveSet { puzzle, frames, .. }, degree) = (move_set, move_set.puzzle.degree());
    let real = Vec::from_iter(items.iter().map(|(_, perm)| perm.clone()));
    let home = |perm: &Perm| frames.space_move(puzzle, perm.clone());
    if frames.framing != Framing::AnyWay || real.iter().all(|perm| home(perm) == *perm) {
        return Some(real);
    }
    // One product for each place of the anchor, and the steps between those.
    let place = |perm: &Perm| Vec::from_iter(puzzle.anchor.iter().map(|&p| perm.at(p)));
    let (mut ways, mut steps, mut next) = (vec![Perm::identity(degree)], Vec::new(), 0);
    while let Some(way) = ways.get(next).cloned() {
        for longer in real.iter().map(|perm| way.then(perm)) {
            steps.push(home(&way).inverse().then(&home(&longer)));
            ways.extend(ways.iter().all(|known| place(known) != place(&longer)).then_some(longer));
        }
        next += 1;
    }
    steps.sort_unstable();
    steps.dedup();
    let group = StabiliserChain::within(degree, &real, MAX_CHAIN)?;
    let rotations = (0..frames.count()).filter(|&f| group.contains(frames.rotation(f))).count();
    (StabiliserChain::within(degree, &steps, MAX_CHAIN)?.order() * rotations == group.order())
        .then_some(steps)
}

impl Task {
    /// Equal for two permutations if they are the same state.
    pub fn key(&self, state: &Perm) -> Vec<u32> {
        self.moving_space().key(state)
    }

    pub(super) fn goal_keys(&self) -> FxHashSet<Vec<u32>> {
        self.shrunken().0.goals.iter().map(|goal| self.key(goal)).collect()
    }

    /// Makes solved what `goal_moves` reach. With `needs_states`, that must be cosets or a list, so
    /// that each goal is one state.
    pub(super) fn add_goal_moves(
        &mut self,
        goal_moves: &GoalMoves,
        needs_states: bool,
    ) -> Result<(), PuzzleError> {
        let (listed, is_blocked) = (self.goals.len(), self.blocking.is_some());
        let perms = goal_moves.perms.as_ref().filter(|_| !is_blocked);
        let is_new = match perms {
            Some(perms) => self.check_reach(goal_moves, perms)?,
            None => true,
        };
        let space =
            perms.filter(|_| is_new).map(|perms| self.with_goal_moves(perms)).transpose()?;
        let is_better_than_a_list = |space: &Space| {
            space.goal_subgroups.is_empty() || !needs_states && has_many_goals(space)
        };
        match space.filter(is_better_than_a_list).zip(perms) {
            Some((space, perms)) => {
                self.shrunken.get_mut().expect("the reach was checked in it").0 = space;
                self.goal_moves.clone_from(perms);
            }
            None => self.list_goals(goal_moves)?,
        }
        if self.goal_moves.is_empty() && self.goals.len() == listed {
            Err(refusal("they would change nothing, since they disturb nothing that counts"))
        } else {
            Ok(())
        }
    }

    /// Refuses goal moves that lead where the moves cannot. Says whether they reach a new goal.
    fn check_reach(&self, goal_moves: &GoalMoves, perms: &[Perm]) -> Result<bool, PuzzleError> {
        let MoveSet { puzzle, frames, .. } = &self.move_set;
        let mut is_new = false;
        for goal in &self.goals {
            for (text, perm) in &goal_moves.items {
                let after = goal.perm.then(&frames.space_move(puzzle, perm.clone()));
                self.state_of(&after).map_err(|_| leaves_the_space(Some(text)))?;
            }
            let (mut product, mut rng) = (goal.perm.clone(), fastrand::Rng::with_seed(1));
            let products = std::iter::repeat_with(|| {
                (0..3).for_each(|_| product.apply(&perms[rng.usize(..perms.len())]));
                product.clone()
            });
            for after in perms.iter().map(|perm| goal.perm.then(perm)).chain(products.take(SAMPLES))
            {
                let state = self.state_of(&after).map_err(|_| leaves_the_space(None))?;
                is_new |= !self.space().is_goal(&state);
            }
        }
        Ok(is_new)
    }

    /// The shrunken space with these goal moves. It has the same points as without them.
    fn with_goal_moves(&self, perms: &[Perm]) -> Result<Space, PuzzleError> {
        let (mut whole, first) = (self.whole_space(), self.goals[0].perm.inverse());
        whole.goals = self.goals.iter().map(|goal| first.then(&goal.perm)).collect();
        let shrunken = whole.with_goal_moves(perms).map_err(refusal)?.shrink();
        Ok(shrunken.ok_or_else(|| leaves_the_space(None))?.0)
    }

    /// Adds every goal that the items reach by legal turns.
    fn list_goals(&mut self, goal_moves: &GoalMoves) -> Result<(), PuzzleError> {
        let items = self.spelled_items(goal_moves);
        let start = |goal: &Goal| {
            let scramble = goal.scramble.clone().filter(|_| goal.frame == 0);
            (Held::from(Position::from_perm(&goal.perm)), scramble)
        };
        let (mut known, mut walked) = (self.goal_keys(), FxHashSet::default());
        let mut queue = std::collections::VecDeque::from_iter(self.goals.iter().map(start));
        while let Some((held, scramble)) = queue.pop_front() {
            for text in &items {
                let Ok(after) = self.move_set.apply(held.clone(), text) else {
                    continue;
                };
                let (frame, perm) = self.move_set.normalise(&after)?;
                let state = self.state_of(&perm).map_err(|_| leaves_the_space(Some(text)))?;
                let scramble = scramble.as_ref().map(|s| format!("{s} {text}").trim().to_owned());
                if known.insert(self.key(&state)) {
                    let goal = Goal::new(scramble.clone(), frame, perm, &self.colours);
                    self.push_goal(goal, state.clone());
                }
                queue.extend(walked.insert((frame, self.key(&state))).then_some((after, scramble)));
            }
            if self.goals.len() > MAX_GOALS {
                return Err(refusal(format!(
                    "they reach more than {MAX_GOALS} goals, which have to be listed where moves \
                     can be blocked, or with the option anywhere or the option any-colour"
                )));
            }
        }
        Ok(())
    }

    /// The items as scrambles. A turn that may be blocked comes with its powers, which may not be.
    fn spelled_items(&self, goal_moves: &GoalMoves) -> Vec<String> {
        let puzzle = self.puzzle();
        let powers = |text: &String| match read_list(puzzle, text).as_deref() {
            Ok([Move { turn, steps }]) if self.blocking.is_some() => (1..turn.order().min(64))
                .map(|times| Move { turn: turn.clone(), steps: steps * times })
                .filter(|power| turn.reduce(power.steps) != 0)
                .map(|power| power.spell(puzzle))
                .collect(),
            _ => vec![text.clone()],
        };
        goal_moves.items.iter().flat_map(|(text, _)| powers(text)).collect()
    }
}

fn has_many_goals(space: &Space) -> bool {
    let (mut open, mut seen) = (space.goals.clone(), FxHashSet::default());
    while let Some(goal) = open.pop().filter(|_| seen.len() <= FEW_GOALS) {
        if seen.insert(space.key(&goal)) {
            open.extend(space.goal_subgroups[0].subgroup.generators().iter().map(|g| goal.then(g)));
        }
    }
    seen.len() > FEW_GOALS
}

fn leaves_the_space(item: Option<&str>) -> PuzzleError {
    let item = item.map_or_else(|| "a product of them".into(), excerpt);
    refusal(format!(
        "{item} leaves the space: the option moves cannot reach the state that it makes"
    ))
}
