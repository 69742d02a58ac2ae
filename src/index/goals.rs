//! Every goal of a space, where subgroups make too many to list.

use super::builder::Builder;
use super::{Feature, Index, IndexError, Rank};
use crate::group::Perm;
use crate::space::{GoalSubgroup, Pieces, Projection, Space};

/// The goals of a space, numbered from 0. Some may come more than once.
pub struct Goals<'a> {
    listed: &'a [Perm],
    /// For each goal subgroup, its goal and an index of what it makes of that.
    orbits: Vec<(&'a Perm, Index, Projection)>,
}

impl<'a> Goals<'a> {
    /// Goals that one of `symmetries` takes to others may be left out.
    pub fn new(space: &'a Space, symmetries: &[Perm]) -> Result<Self, IndexError> {
        let mut kept: Vec<&GoalSubgroup> = Vec::new();
        for goals in &space.goal_subgroups {
            let is_image =
                |of: &&GoalSubgroup| symmetries.iter().any(|s| of.conjugates_to(space, s, goals));
            kept.extend((!kept.iter().any(is_image)).then_some(goals));
        }
        let orbit = |GoalSubgroup { goal, subgroup }: &'a GoalSubgroup| {
            let orbit = Space {
                slots: space.slots.clone(),
                colours: space.colouring(goal),
                moves: subgroup.generators().to_vec(),
                goals: vec![Perm::identity(space.degree())],
                ..Space::default()
            };
            let (small, projection) = orbit.shrink().ok_or(IndexError::Inconsistent)?;
            Ok((goal, Index::finish(by_atoms(&small)?)?, projection))
        };
        let orbits = kept.into_iter().map(orbit).collect::<Result<_, _>>()?;
        Ok(Self { listed: &space.goals, orbits })
    }

    pub fn count(&self) -> u64 {
        let sizes = self.orbits.iter().map(|(_, index, _)| index.states());
        sizes.fold(self.listed.len() as u64, u64::saturating_add)
    }

    /// The goal of this `number`, which must be below [`Goals::count`].
    pub fn get(&self, mut number: u64) -> Perm {
        for (goal, index, projection) in &self.orbits {
            match number.checked_sub(index.states()) {
                None => return goal.then(&projection.lift(&index.unrank(Rank(number)))),
                Some(rest) => number = rest,
            }
        }
        self.listed[number as usize].clone()
    }
}

/// The plainest order of `space`.
fn by_atoms(space: &Space) -> Result<Builder<'_>, IndexError> {
    let mut builder = Builder::new(space)?;
    builder.push_all(&Feature::atoms(space, &Pieces::new(space)))?;
    Ok(builder)
}
