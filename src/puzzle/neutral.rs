//! A step in any colour: solved if some rotation of the puzzle has the step solved.
//!
//! Its task tracks every piece that one of the rotations does. A state is solved with the step's own
//! small task, once for each rotation. Only a table or a count needs the large space.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::error::{OptionName, PuzzleError};
use super::move_set::MoveSet;
use super::options::Options;
use super::position::Position;
use super::task::{RotatedStep, Task, masked};
use crate::group::Perm;

fn refusal(message: impl ToString) -> PuzzleError {
    PuzzleError::option(OptionName::AnyColour, message)
}

/// Colours that tell apart whatever one of `colourings` does.
pub(super) fn finest(colourings: &[Vec<u32>]) -> Vec<u32> {
    let mut numbers = FxHashMap::default();
    let colour = |point: usize| {
        let next = numbers.len() as u32;
        *numbers.entry(Vec::from_iter(colourings.iter().map(|c| c[point]))).or_insert(next)
    };
    (0..colourings[0].len()).map(colour).collect()
}

/// The moves of all colours, where each has those of `own` rotated with it.
fn turned_all_ways(own: MoveSet, options: &Options) -> Result<MoveSet, PuzzleError> {
    let lists =
        (0..own.frames.count()).filter_map(|frame| own.list_after(own.frames.rotation(frame)));
    let lists = Vec::from_iter(lists);
    let turns = IndexSet::<&str>::from_iter(lists.iter().flat_map(|list| list.split(',')));
    let moves = Some(Vec::from_iter(turns).join(","));
    MoveSet::new(own.puzzle, &Options { moves, ..options.clone() })
}

impl RotatedStep {
    /// Takes `values` from the points of the step's own task to the unrotated points.
    pub(super) fn rotated_back(&self, values: &[u32]) -> Vec<u32> {
        self.rotation.iter().map(|&p| values[usize::from(p)]).collect()
    }

    /// Whether a permutation of the whole puzzle has this colour solved.
    fn is_solved(&self, perm: &Perm) -> bool {
        self.task.solves(&perm.conjugate(&self.rotation))
    }

    /// The state of the step's task for a permutation of the whole puzzle, if its moves can solve it.
    pub fn state(&self, perm: &Perm) -> Option<Perm> {
        let rotated = perm.conjugate(&self.rotation);
        if self.has_all_moves && self.task.goals[0].perm.is_identity() {
            return self.task.project(&rotated).ok();
        }
        self.task.state_of(&rotated).ok()
    }
}

impl Task {
    pub(super) fn in_any_colour(move_set: MoveSet, options: Options) -> Result<Self, PuzzleError> {
        let move_set =
            if options.moves_turn { turned_all_ways(move_set, &options)? } else { move_set };
        let (puzzle, frames) = (&move_set.puzzle, &move_set.frames);
        if frames.count() == 1 {
            return Err(refusal("this puzzle has no rotations"));
        }
        let part = |options: Options| {
            let move_set = MoveSet::new(puzzle.clone(), &options)?;
            Self::in_one_colour(move_set, options, true).map(Arc::new)
        };
        let own = Options { any_colour: false, moves_turn: false, ..options.clone() };
        let step = part(own.clone())?;
        let keeps = |rotation: &Perm| {
            step.is_kept_by(rotation)
                && (!options.moves_turn
                    || step.move_set.rotated_into(&step.move_set, rotation).is_some())
        };
        let keeping =
            Vec::from_iter((0..frames.count()).map(|frame| keeps(frames.rotation(frame))));
        if !keeping.contains(&false) {
            return Err(refusal(
                "it would change nothing, since every rotation of this goal is the same goal. Name \
                 a part of the puzzle, with the option step or the option track",
            ));
        }
        // Of the rotations that give one colour, the best keeps the moves and has a short name.
        let rated = |frame: usize| {
            let rotation = frames.rotation(frame);
            let name = step.rotations_to(frames.number(&rotation.inverse()).unwrap_or(0));
            let is_foreign = move_set.rotated_into(&move_set, rotation).is_none();
            (frame != 0, is_foreign, name.split(' ').count(), name, rotation)
        };
        let mut candidates = Vec::from_iter((0..frames.count()).map(rated));
        candidates.sort();
        let (mut steps, mut tried, mut left_out) = (Vec::<RotatedStep>::new(), Vec::new(), 0);
        let faces = step.faces(&keeping);
        for (is_turned, _, _, name, rotation) in candidates {
            let is_same = |other: &&Perm| frames.number(&other.inverse().then(rotation));
            if tried.iter().filter_map(is_same).any(|frame| keeping[frame]) {
                continue;
            }
            tried.push(rotation);
            let numbers = |task: Arc<Self>| {
                if !options.moves_turn {
                    move_set.rotated_into(&task.move_set, rotation)?;
                }
                let moves = task.move_set.rotated_into(&move_set, &rotation.inverse())?;
                let costs = moves.iter().map(|&number| &move_set.costs[number]);
                if costs.eq(&task.move_set.costs) { Some((moves, task)) } else { None }
            };
            let known = std::iter::once(&step).chain(steps.iter().map(|known| &known.task));
            let found = known.cloned().find_map(numbers).or_else(|| {
                let mut rotated = own.clone();
                if !options.moves_turn {
                    rotated.moves = Some(move_set.list_after(rotation)?);
                }
                if !move_set.has_even_costs {
                    rotated.cost = Some(move_set.costs_after(rotation));
                }
                numbers(part(rotated).ok()?)
            });
            let Some((moves, task)) = found else {
                left_out += 1;
                continue;
            };
            let name = match step.face_names(&faces, rotation) {
                Some(faces) if is_turned => format!("{faces} ({name})"),
                Some(faces) => faces,
                None => name,
            };
            let has_all_moves = moves.len() == move_set.moves.len();
            steps.push(RotatedStep {
                task,
                rotation: rotation.clone(),
                moves,
                has_all_moves,
                name,
            });
        }
        if steps.len() == 1 {
            return Err(refusal(
                "it would change nothing: the option moves allows only one colour",
            ));
        }
        let (_, _, mut asked) = masked(puzzle, &options)?;
        asked.truncate(1);
        let colours = finest(&Vec::from_iter(steps.iter().map(|s| s.rotated_back(&step.colours))));
        let mut task = Self::with_listed_goals(move_set, options, (colours, None, asked))?;
        if left_out > 0 {
            let all = steps.len() + left_out;
            task.notes
                .push(format!("These moves can solve only {} of the {all} colours.", steps.len()));
        }
        task.rotated_steps = steps;
        Ok(task)
    }

    /// Whether the puzzle after `rotation` is solved just when it was before.
    fn is_kept_by(&self, rotation: &Perm) -> bool {
        let mut traded = FxHashMap::default();
        let mut pairs =
            self.colours.iter().zip(rotation.iter().map(|&p| self.colours[usize::from(p)]));
        let upright =
            self.goals.iter().filter(|goal| !goal.is_turned).map(|goal| goal.perm.clone());
        let mut goals = upright.chain(self.goal_moves.iter().map(|m| self.goals[0].perm.then(m)));
        pairs.all(|(colour, image)| *traded.entry(colour).or_insert(image) == image)
            && goals.all(|goal| self.solves(&goal.conjugate(rotation)))
    }

    /// Whether a permutation of the whole puzzle in the table's frame is solved.
    pub(super) fn solves(&self, perm: &Perm) -> bool {
        self.is_solved(&Position::from_perm(perm), self.move_set.frames.rotation(0))
    }

    /// A point on each of the faces by which people know the step: the fewest that the rotations
    /// which are `keeping` it trade among themselves, and of those the ones with most to solve.
    pub fn faces(&self, keeping: &[bool]) -> Vec<usize> {
        let (Some(net), frames) = (self.puzzle().model.net(), &self.move_set.frames) else {
            return Vec::new();
        };
        let (mut alike, mut weights) = (FxHashMap::default(), vec![0; net.faces.len()]);
        self.colours.iter().for_each(|colour| *alike.entry(colour).or_insert(0) += 1);
        let points = || net.spots.iter().map(|spot| usize::from(spot.point));
        points().for_each(|p| weights[net.homes[p]] += (1 << 20) / alike[&self.colours[p]]);
        let orbit = |point: usize| {
            let kept = (0..keeping.len()).filter(|&frame| keeping[frame]);
            let mut points = Vec::from_iter(kept.map(|f| usize::from(frames.rotation(f)[point])));
            points.sort_by_cached_key(|&p| net.homes[p]);
            points.dedup_by_key(|p| net.homes[*p]);
            points
        };
        let rating = |orbit: &Vec<usize>| (orbit.len(), -weights[net.homes[orbit[0]]]);
        points().map(orbit).min_by_key(rating).filter(|orbit| orbit.len() <= 2).unwrap_or_default()
    }

    /// The names of the faces that `rotation` takes to those of `points`: `U`, or `F/B`.
    pub fn face_names(&self, points: &[usize], rotation: &Perm) -> Option<String> {
        let (net, back) =
            (self.puzzle().model.net().filter(|_| !points.is_empty())?, rotation.inverse());
        let mut faces = Vec::from_iter(points.iter().map(|&p| net.homes[usize::from(back[p])]));
        faces.sort_unstable();
        Some(Vec::from_iter(faces.into_iter().map(|face| net.faces[face].0)).join("/"))
    }

    /// The colours in which the step may be solved. Empty unless any colour counts.
    pub fn rotated_steps(&self) -> &[RotatedStep] {
        &self.rotated_steps
    }

    /// The first colour that a permutation of the whole puzzle has solved.
    pub fn solved_step(&self, perm: &Perm) -> Option<&RotatedStep> {
        self.rotated_steps.iter().find(|step| step.is_solved(perm))
    }

    /// The name of the colour that `solution` of `state` solves, if any colour counts.
    pub fn colour_after(&self, state: &Perm, solution: &[usize]) -> Option<String> {
        self.rotated_steps.first()?;
        let mut end = state.clone();
        solution.iter().for_each(|&turn| end.apply(&self.moving_space().moves[turn]));
        self.colour_at(&self.whole_perm(&end), solution)
    }

    /// The name of a colour that has all the moves of `solution`, and that is solved at its `end`.
    pub(super) fn colour_at(&self, end: &Perm, solution: &[usize]) -> Option<String> {
        // Half-turn reduction has one goal on all axes, so only the moves tell its colours apart.
        let has_moves = |step: &&RotatedStep| solution.iter().all(|turn| step.moves.contains(turn));
        let mut steps = self.rotated_steps.iter().filter(has_moves);
        Some(steps.find(|step| step.is_solved(end))?.name.clone())
    }

    /// Whether `state` is solved.
    pub fn is_goal(&self, state: &Perm) -> bool {
        if self.rotated_steps.is_empty() {
            self.space().is_goal(state)
        } else {
            self.solved_step(&self.whole_perm(state)).is_some()
        }
    }
}
