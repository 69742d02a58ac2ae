//! A turn that costs nothing before and after a solution, such as the `U` around an algorithm. It may be
//! of several layers, as of both of a Square-1.
//!
//! A turn before is one more state to start from. A turn after usually is too: it only renames the
//! pieces, so `s·w·U` is solved just if `U·s·w` is. That fails where it takes a tracked piece to the
//! place of one that is ignored, or where moves can be blocked. A search must then make it itself.

use rustc_hash::FxHashSet;

use super::error::{OptionName, PuzzleError};
use super::frames::Framing;
use super::moves::{Move, read_list};
use super::position::Held;
use super::task::Task;
use crate::canonical::{Canonical, Pair};
use crate::group::{Perm, closure};
use crate::notation::excerpt;
use crate::space::{Pieces, on_blocks};

/// The most amounts of a free turn, which a Square-1's two layers have. A search starts from as many
/// states as their square.
const MAX_AMOUNTS: usize = 144;

#[derive(Clone, Debug)]
pub struct FreeTurn {
    /// For each amount by which it can be turned, the fewest moves that do so. The first is none.
    pub amounts: Vec<Vec<usize>>,
    /// The moves that are such an amount.
    pub moves: Vec<usize>,
    /// The amounts that may be made before the scramble, without changing its solutions.
    pub renamings: Vec<usize>,
    /// Whether those stand for every turn after a solution.
    pub only_renames: bool,
    /// Whether slice moves may leave the goal held another way. The turn after a solution is then
    /// that of the same layer, wherever it lies.
    pub follows_goal: bool,
    /// Whether its moves cost nothing in the middle of a solution either.
    pub is_free_anywhere: bool,
    /// The greatest cost of an amount.
    dearest: usize,
}

impl Default for FreeTurn {
    /// No turn is free.
    fn default() -> Self {
        Self {
            amounts: vec![Vec::new()],
            moves: Vec::new(),
            renamings: vec![0],
            only_renames: true,
            follows_goal: false,
            is_free_anywhere: false,
            dearest: 0,
        }
    }
}

fn refusal(why: impl ToString) -> PuzzleError {
    PuzzleError::option(OptionName::Adjust, why)
}

/// The number of the move `asked`. On a puzzle that is solved held any way, that is the move which
/// has this name as the puzzle is `held`.
fn find(task: &Task, asked: &Move, held: &Held) -> Result<usize, PuzzleError> {
    let (puzzle, moves, frames) = (task.puzzle(), &task.move_set.moves, &task.move_set.frames);
    let perm = asked.perm(puzzle);
    let is_asked = |m: &Move| m.perm(puzzle) == perm;
    let named = moves.iter().position(is_asked).ok_or_else(|| {
        let known = Vec::from_iter(task.base_moves().into_iter().map(|(name, _)| name)).join(", ");
        refusal(format!(
            "{} is not one of the moves, {}",
            excerpt(&asked.as_item(puzzle)),
            excerpt(&known)
        ))
    })?;
    let frame = frames.of(puzzle, held).filter(|&f| f != 0 && frames.framing == Framing::AnyWay);
    let is_so_written = |frame, turn| task.written(frame, turn).is_ok_and(|w| is_asked(&w.read));
    let as_held = frame.and_then(|frame| (0..moves.len()).find(|&turn| is_so_written(frame, turn)));
    Ok(as_held.unwrap_or(named))
}

impl FreeTurn {
    /// The moves of `task` in `list` and their products, for the puzzle as it is `held`.
    pub fn new(task: &Task, list: &str, held: &Held) -> Result<Self, PuzzleError> {
        let (puzzle, space) = (task.puzzle(), task.moving_space());
        let real = |turn: usize| task.move_set.moves[turn].perm(puzzle);
        let asked = read_list(puzzle, list).map_err(refusal)?;
        let listed = asked.iter().map(|m| find(task, m, held).map(real));
        let listed: Vec<Perm> = listed.collect::<Result<_, _>>()?;
        let products = closure(puzzle.degree(), &listed, MAX_AMOUNTS).ok_or_else(|| {
            refusal(format!("{} can be turned by more than {MAX_AMOUNTS} amounts", excerpt(list)))
        })?;
        let own = (0..space.moves.len()).map(|turn| (turn, real(turn)));
        let own = Vec::from_iter(own.filter(|(_, perm)| products.contains(perm)));
        let mut made = vec![Perm::identity(puzzle.degree())];
        let (mut amounts, mut next) = (vec![Vec::new()], 0);
        while next < amounts.len() {
            for (turn, perm) in &own {
                let product = made[next].then(perm);
                if !made.contains(&product) {
                    made.push(product);
                    amounts.push([&amounts[next][..], &[*turn]].concat());
                }
            }
            next += 1;
        }
        // Held any way, turning the other half of the puzzle is the same move.
        let has_halves = task.is_held_any_way();
        let is_free = |&turn: &usize| {
            own.iter().any(|&(m, _)| m == turn || has_halves && space.moves[m] == space.moves[turn])
        };
        let moves = (0..space.moves.len()).filter(is_free).collect();
        let dearest = amounts.iter().map(|turns| space.cost_of(turns)).max().unwrap_or(0);
        let mut free = Self { amounts, moves, dearest, only_renames: false, ..Self::default() };
        let upright = task.goals.iter().take_while(|goal| !goal.is_turned).count();
        if upright < task.goals.len() && task.move_set.moves_anchor() && puzzle.has_fixed_centres()
        {
            free.find_renamings(task, &space.goals[..upright]);
            free.follows_goal = free.only_renames;
        }
        if !free.follows_goal {
            free.find_renamings(task, &space.goals);
            free.is_free_anywhere = dearest == 0;
        }
        Ok(free)
    }

    fn find_renamings(&mut self, task: &Task, goals: &[Perm]) {
        let space = task.moving_space();
        if !space.goal_subgroups.is_empty() || !task.rotated_steps().is_empty() {
            return;
        }
        let colours = Pieces::new(space).colours;
        let mut classes = vec![Vec::new(); colours.iter().max().map_or(0, |last| last + 1)];
        colours.iter().zip(0..).for_each(|(&colour, point)| classes[colour].push(point));
        let (perms, identity) = (self.perms(&space.moves), Perm::identity(space.degree()));
        let keys = |product: fn(&Perm, &Perm) -> Perm| {
            let pairs = goals.iter().flat_map(|goal| perms.iter().map(move |t| (goal, t)));
            FxHashSet::from_iter(pairs.map(|(goal, turn)| space.key(&product(goal, turn))))
        };
        let turned_goals = keys(|goal, turn| goal.then(turn));
        let renames = |turn: &Perm| {
            on_blocks(&classes, turn).is_some()
                && space.cosets.as_ref().is_none_or(|cosets| cosets.are_kept_by(turn))
                && space.blocking.iter().all(|rule| rule.shape(turn) == rule.shape(&identity))
                && goals.iter().all(|g| turned_goals.contains(&space.key(&turn.then(g))))
        };
        let is_legal = |amount: usize| self.after(task, &identity, amount).is_some();
        let renamings = (0..perms.len()).filter(|&n| renames(&perms[n]) && is_legal(n));
        self.renamings = renamings.collect();
        self.only_renames = self.renamings.len() == perms.len()
            && space.blocking.is_none()
            && keys(|goal, turn| turn.then(goal)) == turned_goals;
    }

    /// The permutation of each amount, where these are the permutations of the moves.
    pub fn perms(&self, moves: &[Perm]) -> Vec<Perm> {
        let identity = Perm::identity(moves.first().map_or(0, |first| first.len()));
        let product = |turns: &Vec<usize>| {
            turns.iter().fold(identity.clone(), |perm, &turn| perm.then(&moves[turn]))
        };
        self.amounts.iter().map(product).collect()
    }

    /// `state` after this amount, unless that is blocked.
    pub fn after(&self, task: &Task, state: &Perm, amount: usize) -> Option<Perm> {
        task.moving_space().after(state, &self.amounts[amount])
    }

    /// The states from which a search for `state` starts, each with the amount that is made first.
    pub fn starts(&self, task: &Task, state: &Perm) -> Vec<(Perm, usize)> {
        if self.moves.is_empty() {
            return vec![(state.clone(), 0)];
        }
        let (space, mut seen, mut starts) = (task.moving_space(), FxHashSet::default(), Vec::new());
        let mut renamings = self.perms(&space.moves);
        renamings.truncate(if self.only_renames { usize::MAX } else { 1 });
        for amount in 0..self.amounts.len() {
            let turned = self.after(task, state, amount);
            let renamed = turned.iter().flat_map(|s| renamings.iter().map(|turn| turn.then(s)));
            starts.extend(renamed.filter(|s| seen.insert(space.key(s))).map(|s| (s, amount)));
        }
        starts
    }

    /// `turns` without the free moves that `rules` allow to be made last.
    pub fn cut_from(&self, turns: &[usize], rules: &Canonical) -> Vec<usize> {
        let mut kept = Vec::new();
        for &turn in turns.iter().rev() {
            let passes = |&later: &usize| rules.pair(turn, later) == Pair::Commutes;
            if !self.moves.contains(&turn) || !kept.iter().all(passes) {
                kept.push(turn);
            }
        }
        kept.reverse();
        kept
    }

    /// `turns` without the free moves that `rules` allow to be made first or last.
    pub fn cut_from_both_ends(&self, turns: &[usize], rules: &Canonical) -> Vec<usize> {
        let mut backwards = self.cut_from(turns, rules);
        backwards.reverse();
        let mut kept = self.cut_from(&backwards, rules);
        kept.reverse();
        kept
    }

    /// The most that a search from one of those has to add to a length, for the turn after a solution.
    pub fn longest_ending(&self) -> usize {
        if self.only_renames { 0 } else { self.dearest }
    }
}
