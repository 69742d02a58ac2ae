//! Goals that are a subgroup: whatever some *goal moves* reach is solved.
//!
//! Usually those moves only trade colours among themselves. Two colourings that differ by such a
//! trade then have the same depth, and are one state: a coset. Colours that can be traded for each
//! other are merged into one, which says most of what there is to say of a coset. [`Cosets`] say
//! the rest. For the half-turn group of the 3x3x3, merging leaves two sets of four corners, which
//! lie in 70 ways, and there are 6 cosets for each of those.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Pieces, Space};
use crate::group::{Perm, Point, Subgroup, orbit_ids};

/// Finer colours and their trades, which tell apart the cosets that have one merged colouring.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cosets {
    /// The colour of each point before merging.
    pub colours: Vec<u32>,
    /// The points of each of those colours that is traded, ascending.
    pub blocks: Vec<Vec<Point>>,
    /// The trades, as permutations of the blocks.
    pub trades: Subgroup,
}

/// A goal, and a subgroup whose elements take it to further goals.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GoalSubgroup {
    pub goal: Perm,
    pub subgroup: Subgroup,
}

impl GoalSubgroup {
    /// Whether `state` of `space` is one of its goals.
    pub fn has(&self, space: &Space, state: &Perm) -> bool {
        space.same_shape(&self.goal, state)
            && self.subgroup.takes(&space.colouring(&self.goal), &space.colouring(state))
    }

    /// Whether `symmetry` takes it to `other`.
    pub fn conjugates_to(&self, space: &Space, symmetry: &Perm, other: &Self) -> bool {
        self.subgroup.conjugates_to(symmetry, &other.subgroup)
            && other.has(space, &self.goal.conjugate(symmetry))
    }

    /// These goals on `degree` other points, to which `image` carries permutations.
    pub fn map(&self, degree: usize, image: impl Fn(&Perm) -> Option<Perm>) -> Option<Self> {
        Some(Self { goal: image(&self.goal)?, subgroup: self.subgroup.map(degree, image)? })
    }
}

/// Why some moves cannot make a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GoalMovesError {
    #[error("they take a piece where the moves cannot")]
    Outside,
    #[error("moves can be blocked here, so each must end in the solved shape")]
    ChangeShape,
    #[error("their group is too large to analyse")]
    TooLarge,
}

/// The permutation of `blocks` that `g` makes, if it takes each to one of them.
pub fn on_blocks(blocks: &[Vec<Point>], g: &Perm) -> Option<Perm> {
    let mut numbers = vec![None; g.len()];
    for (block, number) in blocks.iter().zip(0..) {
        block.iter().for_each(|&p| numbers[usize::from(p)] = Some(number));
    }
    let image = |block: &Vec<Point>| {
        let image = |&p: &Point| numbers[usize::from(g.at(p))];
        image(block.first()?).filter(|&first| block.iter().all(|p| image(p) == Some(first)))
    };
    Perm::new(blocks.iter().map(image).collect::<Option<_>>()?)
}

impl Cosets {
    /// The blocks in the one order that all states of the coset of `state` agree on, which goes by
    /// their places. `first` gives the least place of each.
    pub fn order(&self, first: impl Fn(usize) -> Point) -> impl Iterator<Item = usize> {
        let mut order = Vec::from_iter((0..self.blocks.len()).map(|block| (first(block), block)));
        let mut spare = order.clone();
        self.trades.make_least(&mut order, &mut spare);
        order.into_iter().map(|(_, block)| block)
    }

    /// The places of the blocks in `state`, the same for a whole coset.
    pub fn key(&self, state: &Perm) -> Vec<Point> {
        let places = |block: usize| self.blocks[block].iter().map(|&p| state.at(p));
        let mut key = Vec::new();
        for block in self.order(|block| places(block).min().unwrap_or(0)) {
            let start = key.len();
            key.extend(places(block));
            key[start..].sort_unstable();
        }
        key
    }

    /// Whether the goal's coset is that of each of `states`, as far as the traded colours say.
    pub fn are_solved(&self, states: &[Perm]) -> bool {
        let solved = self.key(&Perm::identity(self.colours.len()));
        states.iter().all(|state| self.key(state) == solved)
    }

    /// Whether `symmetry` takes cosets to cosets.
    pub fn are_kept_by(&self, symmetry: &Perm) -> bool {
        on_blocks(&self.blocks, symmetry)
            .is_some_and(|s| self.trades.conjugates_to(&s, &self.trades))
    }

    pub(super) fn fits(&self, degree: usize) -> bool {
        let mut is_free = vec![true; degree];
        let mut take = |&p: &Point| is_free.get_mut(usize::from(p)).is_some_and(std::mem::take);
        self.colours.len() == degree
            && self.trades.degree() == self.blocks.len()
            && self.blocks.iter().all(|block| !block.is_empty() && block.iter().all(&mut take))
    }
}

impl Space {
    /// This space, in which whatever `goal_moves` reach from a goal is solved too. Its states are
    /// cosets if it has one goal and they only trade colours. Otherwise it gains goal subgroups.
    pub fn with_goal_moves(mut self, goal_moves: &[Perm]) -> Result<Self, GoalMovesError> {
        self.check_goal_moves(goal_moves)?;
        let pieces = Pieces::new(&self);
        let mut classes = vec![Vec::new(); pieces.colours.iter().max().map_or(0, |last| last + 1)];
        pieces.colours.iter().zip(0..).for_each(|(&colour, p)| classes[colour].push(p));
        let trades: Option<Vec<Perm>> = goal_moves.iter().map(|g| on_blocks(&classes, g)).collect();
        let Some(trades) = trades.filter(|_| self.goals.len() == 1 && self.has_listed_goals())
        else {
            let subgroup = Subgroup::new(self.degree(), goal_moves.to_vec());
            let subgroup = subgroup.ok_or(GoalMovesError::TooLarge)?;
            let from =
                |goal: &Perm| GoalSubgroup { goal: goal.clone(), subgroup: subgroup.clone() };
            self.goal_subgroups.extend(self.goals.iter().map(from));
            return Ok(self);
        };
        let is_traded = |&colour: &usize| trades.iter().any(|g| usize::from(g[colour]) != colour);
        let traded = (0..classes.len()).filter(is_traded);
        let blocks = Vec::from_iter(traded.map(|colour| classes[colour].clone()));
        if blocks.is_empty() {
            return Ok(self);
        }
        let generators = goal_moves.iter().filter_map(|g| on_blocks(&blocks, g)).collect();
        let group = Subgroup::new(blocks.len(), generators).ok_or(GoalMovesError::TooLarge)?;
        let merged = orbit_ids(classes.len(), &trades);
        let merged = pieces.colours.iter().map(|&colour| merged[colour].into()).collect();
        let colours = std::mem::replace(&mut self.colours, merged);
        Ok(Self { cosets: Some(Cosets { colours, blocks, trades: group }), ..self })
    }

    /// The quick checks. Whether the moves can make each goal move is for the caller to find out.
    fn check_goal_moves(&self, goal_moves: &[Perm]) -> Result<(), GoalMovesError> {
        let orbits = orbit_ids(self.degree(), &self.moves);
        let slot_orbits = self.slot_orbits();
        let colours_by_orbit = |g: &Perm| {
            let mut counts = FxHashMap::<_, usize>::default();
            for (&place, &colour) in g.iter().zip(&self.colours) {
                *counts.entry((orbits[usize::from(place)], colour)).or_default() += 1;
            }
            counts
        };
        let identity = Perm::identity(self.degree());
        let slot_orbit = |p: Point| slot_orbits[self.slot_of(p)];
        for g in goal_moves {
            if self.blocking.as_ref().is_some_and(|rule| rule.shape(g) != rule.shape(&identity)) {
                return Err(GoalMovesError::ChangeShape);
            } else if colours_by_orbit(g) != colours_by_orbit(&identity)
                || g.iter().zip(0..).any(|(&place, home)| slot_orbit(place) != slot_orbit(home))
            {
                return Err(GoalMovesError::Outside);
            }
        }
        Ok(())
    }

    /// The colours before any were merged for cosets.
    pub fn fine_colours(&self) -> &[u32] {
        self.cosets.as_ref().map_or(&self.colours, |cosets| &cosets.colours)
    }

    /// The space with those colours, in which each coset is as many states as there are trades.
    pub fn without_cosets(&self) -> Self {
        Self { colours: self.fine_colours().to_vec(), cosets: None, ..self.clone() }
    }

    /// Whether the colourings of [`Space::goals`] say all of what is solved.
    pub fn has_listed_goals(&self) -> bool {
        self.cosets.is_none() && self.goal_subgroups.is_empty()
    }

    /// Whether its cosets and goal subgroups are those of `other`, whatever their generators.
    pub fn has_subgroups_of(&self, other: &Self) -> bool {
        let identity = Perm::identity(self.degree());
        let is_same = |a: &GoalSubgroup, b: &GoalSubgroup| a.conjugates_to(self, &identity, b);
        let covers = |a: &Self, b: &Self| {
            a.goal_subgroups.iter().all(|own| b.goal_subgroups.iter().any(|g| is_same(own, g)))
        };
        let same_cosets = match (&self.cosets, &other.cosets) {
            (Some(own), Some(theirs)) => {
                own.blocks == theirs.blocks && own.trades.is_same(&theirs.trades)
            }
            (own, theirs) => own == theirs,
        };
        self.degree() == other.degree() && same_cosets && covers(self, other) && covers(other, self)
    }
}
