//! The space of a step in any colour, with the goals of all colours.
//!
//! The permutations that leave one colour solved are a subgroup: for the cross, 5,160,960 ways to mix the other edges.

use rustc_hash::FxHashSet;

use super::error::{OptionName, PuzzleError};
use super::task::{RotatedStep, Task};
use crate::group::{Perm, Subgroup};
use crate::reach::{Effort, Lift, Membership};
use crate::space::{GoalSubgroup, Space};

/// The most goals of all colours together, each of which has a subgroup.
const MAX_SUBGROUPS: usize = 1024;

/// The states that are solved in one colour: any product of the `generators`, followed by one of the `goals`.
struct Solved {
    generators: Vec<Perm>,
    goals: Vec<Perm>,
}

fn refusal(why: &str) -> PuzzleError {
    let message = format!("states can be solved, but there is no table or count, since {why}");
    PuzzleError::option(OptionName::AnyColour, message)
}

fn too_large() -> PuzzleError {
    refusal("the pieces of all colours together are too many")
}

impl Task {
    /// `None` unless any colour counts.
    pub(super) fn neutral_space(&self) -> Option<Result<&Space, &PuzzleError>> {
        let is_neutral = !self.rotated_steps.is_empty();
        is_neutral.then(|| self.neutral.get_or_init(|| self.with_all_goals()).as_ref())
    }

    fn with_all_goals(&self) -> Result<Space, PuzzleError> {
        if self.has_moves_by_colour() {
            return Err(refusal("each colour has moves of its own"));
        }
        let mut space = self.moving_space().clone();
        let mut known = self.goal_keys();
        for step in &self.rotated_steps {
            let Solved { generators, goals } = self.solved_in(step)?;
            if generators.iter().all(|g| space.colouring(g) == space.colours) {
                space.goals.extend(goals.into_iter().filter(|goal| known.insert(self.key(goal))));
                continue;
            }
            for goal in goals {
                if space.goal_subgroups.len() == MAX_SUBGROUPS {
                    let why = format!("its colours have more than {MAX_SUBGROUPS} goals in all");
                    return Err(refusal(&why));
                }
                let generators = generators.iter().map(|g| g.conjugate(&goal)).collect();
                let subgroup = Subgroup::new(space.degree(), generators).ok_or_else(too_large)?;
                space.goal_subgroups.push(GoalSubgroup { goal, subgroup });
            }
        }
        Ok(space)
    }

    fn solved_in(&self, step: &RotatedStep) -> Result<Solved, PuzzleError> {
        let ((space, projection), slots) = (self.shrunken(), self.puzzle().slots());
        let points = Vec::from_iter((0..space.degree()).map(|p| projection.large_point(p)));
        let kept = FxHashSet::from_iter(points.iter().map(|&p| slots[p]));
        let (stickers, homes) =
            (step.rotated_back(&step.task.colours), self.goals[0].perm.inverse());
        let first = Vec::from_iter(homes.iter().map(|&home| stickers[usize::from(home)]));
        let small = |whole: &[u32]| Vec::from_iter(points.iter().map(|&p| whole[p]));
        let own = Space { colours: small(&first), ..space.clone() };
        let group = Membership::new(&own, &own.moves, Effort::Thorough);
        let mut generators = group.stabiliser().ok_or_else(too_large)?;
        // A state with the colours that the step has in its goal `perm`, if the moves make one.
        let member = |perm: &Perm| {
            let colours = perm
                .inverse()
                .iter()
                .map(|&p| step.task.colours[usize::from(p)])
                .collect::<Vec<_>>();
            let wanted = step.rotated_back(&colours);
            let fits = (0..slots.len()).all(|p| kept.contains(&slots[p]) || wanted[p] == first[p]);
            match fits.then(|| group.with_colours(&small(&wanted))) {
                Some(Lift::Member(member)) => Ok(Some(member)),
                Some(Lift::Unknown) => Err(too_large()),
                _ => Ok(None),
            }
        };
        let base = &step.task.goals[0].perm;
        for perm in &step.task.goal_moves {
            let both = member(&base.then(perm))?.zip(member(base)?);
            generators.extend(both.map(|(after, before)| after.then(&before.inverse())));
        }
        let goals = step.task.goals.iter().filter_map(|goal| member(&goal.perm).transpose());
        Ok(Solved { generators, goals: goals.collect::<Result<_, _>>()? })
    }
}
