//! The rotations in which each step may follow the one before.
//!
//! A rotation of a step *continues* the step before if its goal has that one solved too, and if its
//! moves can solve all that that one leaves. So after a cross on D, `xcross` has the four slots of D, and
//! after edges oriented on F/B, domino reduction has the other two axes. Both are tested on samples.

use super::step::{Choice, Mark, Step, Variant};
use crate::group::Perm;
use crate::puzzle::{Alphabet, Task};
use crate::solve::chain_error::{ChainError, PhaseFault};
use crate::solve::phases::ChainFile;

/// How many scrambles the first step must be able to solve.
const SCRAMBLES: usize = 24;

/// Positions that the moves of `whole` make.
fn scrambles(whole: &Task) -> Vec<Perm> {
    let (space, mut rng) = (whole.whole_space(), fastrand::Rng::with_seed(1));
    let mut state = Perm::identity(space.degree());
    let scramble = |_| {
        for _ in 0..rng.usize(20..40) {
            let turn = rng.usize(..space.moves.len());
            if space.allows(&state, turn) {
                state.apply(&space.moves[turn]);
            }
        }
        state.clone()
    };
    (0..SCRAMBLES).map(scramble).collect()
}

/// What a step starts from.
struct Start<'a> {
    /// The variant of the step before, if there is one.
    before: Option<&'a Variant>,
    positions: &'a [Perm],
}

impl Start<'_> {
    fn is_solvable_by(&self, variant: &Variant, rotation: &Perm) -> bool {
        let task = variant.task();
        // A scrambled puzzle may be taken up in any way.
        let ways =
            &task.rotations()[..if self.before.is_none() { task.rotations().len() } else { 1 }];
        let is_solvable = |position: &Perm| {
            ways.iter().any(|way| task.reaches(&position.then(way).conjugate(rotation)))
        };
        task.options().moves.is_none() || self.positions.iter().all(is_solvable)
    }

    fn is_kept_by(&self, variant: &Variant, rotation: &Perm) -> bool {
        let back = rotation.inverse();
        self.before.is_none_or(|before| {
            let mut goals = variant.goals.upright.iter();
            goals.all(|goal| before.task().is_upright_goal(&goal.conjugate(&back)))
        })
    }

    /// What tells `variant` after `rotation` from its other rotations. `keeping` says which of those
    /// leave it as it is.
    fn mark(&self, variant: &Variant, rotation: &Perm, keeping: &Keeping) -> Mark {
        let (task, puzzle) = (variant.task(), variant.task().puzzle());
        let before = Vec::from_iter(self.positions.iter().map(|p| p.conjugate(rotation)));
        let is_home =
            |point: usize, all: &[Perm]| all.iter().all(|p| usize::from(p[point]) == point);
        let is_new =
            |&point: &usize| is_home(point, &variant.goals.upright) && !is_home(point, &before);
        let pieces = puzzle.slot_ranges().into_iter().filter(|sides| sides.len() > 1);
        let mut solved = Vec::from_iter(pieces.filter(|sides| is_new(&sides.start)));
        solved.sort_by_cached_key(ExactSizeIterator::len);
        // A pair is known by its edge, and a block by its one corner.
        if let Some(only) =
            solved.chunk_by(|a, b| a.len() == b.len()).find(|alike| alike.len() == 1)
        {
            return Mark::Piece(only[0].start);
        }
        let is_anyway_alike = !keeping.goal.contains(&false);
        match task.faces(if is_anyway_alike { &keeping.all } else { &keeping.goal }) {
            faces if faces.is_empty() && keeping.all.contains(&false) => Mark::Rotation,
            faces if faces.is_empty() => Mark::Nothing,
            faces => Mark::Faces(faces),
        }
    }
}

/// For each frame, whether its rotation leaves a variant's goal as it is, and whether its moves too.
struct Keeping {
    goal: Vec<bool>,
    all: Vec<bool>,
}

impl Keeping {
    fn new(variant: &Variant) -> Self {
        let task = variant.task();
        let moves = task.real_space().moves;
        let keeps_goal = |rotation: &Perm| {
            variant.goals.upright.iter().all(|goal| task.is_upright_goal(&goal.conjugate(rotation)))
        };
        let keeps_all = |(rotation, &keeps_goal): (&Perm, &bool)| {
            keeps_goal && moves.iter().all(|m| moves.contains(&m.conjugate(rotation)))
        };
        let goal = Vec::from_iter(task.rotations().iter().map(keeps_goal));
        Self { all: task.rotations().iter().zip(&goal).map(keeps_all).collect(), goal }
    }
}

/// The ways in which `step` can go on from `start`, in its first so many `frames`.
fn choices(step: &Step, start: &Start, frames: usize, alphabet: &Alphabet) -> Vec<Choice> {
    let (mut continuing, mut others) = (Vec::new(), Vec::new());
    for (number, variant) in step.variants.iter().enumerate() {
        let (keeping, mut tried) = (Keeping::new(variant), Vec::new());
        for frame in 0..frames {
            let is_same =
                |&other: &usize| keeping.all[alphabet.product(alphabet.inverse(other), frame)];
            if tried.iter().any(is_same) {
                continue;
            }
            tried.push(frame);
            let rotation = alphabet.rotation(frame);
            if !start.is_solvable_by(variant, rotation) {
                continue;
            }
            let is_shown = frames > 1 || start.before.is_none();
            let mark =
                if is_shown { start.mark(variant, rotation, &keeping) } else { Mark::Nothing };
            let list =
                if start.is_kept_by(variant, rotation) { &mut continuing } else { &mut others };
            list.push(Choice { variant: number, frame, mark });
        }
    }
    // A step may also undo the one before, if that is what its author has asked for.
    if continuing.is_empty() { others } else { continuing }
}

/// Gives `steps` their choices. Refuses a method in which one cannot follow, or that ends too soon.
pub fn link(
    whole: &Task,
    file: &ChainFile,
    alphabet: &Alphabet,
    steps: &mut [Step],
) -> Result<(), ChainError> {
    let scrambles = scrambles(whole);
    for number in 0..steps.len() {
        let step = &steps[number];
        if step.variants.iter().any(|variant| variant.spoken[0].is_none()) {
            return Err(file.fault(number, PhaseFault::ForeignMove));
        }
        let turns = file.phases[number].any_colour.unwrap_or(file.any_colour);
        // What blocks moves does not turn with the step.
        let turns = turns && whole.moving_space().blocking.is_none();
        let frames = if turns { whole.rotations().len() } else { 1 };
        let starts = match number.checked_sub(1) {
            None => vec![Start { before: None, positions: &scrambles }],
            Some(before) => {
                let variants = steps[before].variants.iter();
                variants.map(|v| Start { before: Some(v), positions: &v.goals.upright }).collect()
            }
        };
        let all = Vec::from_iter(starts.iter().map(|start| choices(step, start, frames, alphabet)));
        if all.iter().any(Vec::is_empty) {
            return Err(match number.checked_sub(1) {
                None => file.fault(0, PhaseFault::TooFewMoves),
                Some(weak) => {
                    file.fault(weak, PhaseFault::WeakGoal(number + 1, Some(step.name.clone())))
                }
            });
        }
        steps[number].choices = all;
    }
    let mut ends = steps[steps.len() - 1].variants.iter().flat_map(|last| &last.goals.upright);
    if !file.partial && !ends.all(|end| whole.is_goal_held_so(end)) {
        return Err(file.fault(steps.len() - 1, PhaseFault::EndsEarly));
    }
    Ok(())
}
