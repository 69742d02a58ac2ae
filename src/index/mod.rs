//! The perfect ranking of a space's states, and their places in a table.
//!
//! Fixing one [`Feature`] after another gives a series of subgroups, from the group of the moves
//! down to the colouring's stabiliser. A state is a product of one coset representative per step,
//! and its **rank** is the mixed-radix number of those: exactly 0 to N − 1 for any group. Without
//! symmetry a state's **entry** in the table is its rank. With it, the leading digits are replaced
//! by their symmetry class.

mod actions;
mod builder;
mod columns;
mod count;
mod description;
mod diagram;
mod digit;
mod feature;
mod goals;
mod held;
mod move_images;
mod numbers;
mod orders;
mod packed;
mod partitions;
mod plan;
mod reduction;
mod room;
mod rows;
mod sides;
mod stepping;
mod subset;
mod tail;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::OnceLock;

use actions::{Action, ActionTable};
use builder::Builder;
pub use columns::{ColumnMap, Columns};
pub use count::{Count, count};
pub use description::Description;
use digit::strip_all;
pub use digit::{Digit, read_all, restore_all, span, watched};
pub use feature::Feature;
pub use goals::Goals;
use held::HeldAnyWay;
pub use move_images::MoveImages;
pub use numbers::{Entry, Rank, Row};
pub use plan::Side;
use reduction::{Reduction, kept_cuts};
use room::with_room;
pub use rows::{Carry, Cursor, Rows};
pub use stepping::{
    StepMethod, Stepping, is_worked_out, shuffle_bytes, table_allowance, tile_task_bytes,
};
use tail::Tail;

use crate::group::{Perm, Point, compose};
use crate::space::{FoldedSpace, Keeping, Pieces, Space, Symmetries};
use crate::sys::threads::once;

/// Ranks have at most this many bits, which leaves room to count the bytes of any encoding.
const MAX_BITS: u64 = 60;

/// How far symmetry reduces a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symmetry {
    /// Where that makes generation faster.
    #[default]
    Auto,
    /// As far as the symmetries allow.
    Full,
    /// Not at all.
    None,
}

/// A given order of features, for a solver that needs to know a table's layout.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// The digits that are reduced to symmetry classes. The symmetries must keep their stabiliser.
    pub prefix: Vec<Feature>,
    /// The digits after those. Whatever they leave open is added.
    pub rest: Vec<Feature>,
}

/// Why a space has no index.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum IndexError {
    #[error("the puzzle has more than 2^{MAX_BITS} states, too many for one table")]
    TooLarge,
    #[error("the puzzle's states cannot be ranked: {0}")]
    TooComplex(&'static str),
    #[error("goal {0} cannot be reached from the first goal with these moves")]
    UnreachableGoal(usize),
    #[error("the goal moves reach states that the moves do not")]
    GoalsOutside,
    #[error("the features do not suit the puzzle: {0}")]
    Unsuitable(&'static str),
    #[error("the index is malformed: {0}")]
    Malformed(&'static str),
    #[error("the puzzle's group failed a consistency check; please report this as a bug")]
    Inconsistent,
}

/// A bijection between the states of a space and the numbers below [`Index::states`].
#[derive(Clone, Debug)]
pub struct Index {
    space: Space,
    digits: Vec<Digit>,
    /// The points that the digits read.
    watched: Vec<Point>,
    tail: Tail,
    reduction: Option<Reduction>,
    /// For a puzzle that is held any way, the index that gives the entries instead of this one.
    held: Option<Box<HeldAnyWay>>,
    /// The list of symmetries where there is no reduction.
    identity: [Perm; 1],
    /// For each number of digits, whether the symmetries keep the subgroup that those leave.
    kept: OnceLock<Vec<bool>>,
    stepping: OnceLock<Stepping>,
    states: u64,
    /// The number of entries for each class, or for the whole table if it is not reduced.
    class_len: u64,
    /// The seconds of its planning in which the threads tried orders side by side.
    trying_seconds: f64,
    /// In a folded space, the weight of an entry of each shape, and that of a position.
    shares: Option<(Vec<u64>, u64)>,
}

impl Index {
    /// An index of `space`, which must be shrunken, with features chosen for a fast BFS.
    pub fn plan(space: &Space, symmetry: Symmetry) -> Result<Self, IndexError> {
        Self::plan_with_side(space, symmetry, Side::Never)
    }

    /// [`Index::plan`], with the `side` as the first digit if the space is two-sided.
    pub fn plan_with_side(
        space: &Space,
        symmetry: Symmetry,
        side: Side,
    ) -> Result<Self, IndexError> {
        plan::plan(space, symmetry, side)
    }

    /// An index for counting the positions of `folded`. No table can be made of it.
    pub fn of_folded(folded: &FoldedSpace) -> Result<Self, IndexError> {
        let index = Self::plan(&folded.space, Symmetry::None)?;
        let class_len = index.columns(1);
        let share = |shape: u64| folded.share(&index.unrank(Rank(shape * class_len)));
        let shares = Vec::from_iter((0..index.digits[0].radix()).map(share));
        shares.iter().sum::<u64>().checked_mul(class_len).ok_or(IndexError::TooLarge)?;
        Ok(Self { class_len, shares: Some((shares, folded.whole)), ..index })
    }

    /// An index of `space` with the given leading digits, reduced if there is a prefix.
    pub fn with_features(space: &Space, features: Features) -> Result<Self, IndexError> {
        let unsuitable = |reason| Err(IndexError::Unsuitable(reason));
        let mut builder = Builder::new(space)?;
        let pieces = Pieces::new(space);
        let mut prefix = 0;
        for (list, is_prefix) in [(&features.prefix, true), (&features.rest, false)] {
            for feature in list {
                if builder.push(feature)?.is_none() {
                    return unsuitable("a feature has too many values");
                }
                prefix = if is_prefix { builder.digits.len() } else { prefix };
            }
        }
        builder.push_all(&Feature::atoms(space, &pieces))?;
        if Count::Exact(builder.span() * builder.tail()?.radix()) != count(space) {
            return unsuitable("a feature tells apart what the colours do not");
        }
        if prefix == 0 {
            return Self::finish(builder);
        }
        let symmetries = Symmetries::listed(space, Keeping::Depths).perms;
        let kept = builder.kept_cuts(&symmetries);
        if !kept[prefix] {
            return unsuitable("the symmetries do not keep the prefix");
        }
        let index = Self::finish(builder)?;
        let reduction = ActionTable::new(symmetries, &[])
            .and_then(|group| Reduction::find(group, &index.digits[..prefix], &kept));
        let index = index.reduced(reduction.ok_or(IndexError::Inconsistent)?);
        Ok(Self { kept: kept.into(), ..index })
    }

    fn finish(builder: Builder) -> Result<Self, IndexError> {
        let space = builder.space();
        let tail = builder.tail()?;
        let index = Self::assemble(space.clone(), builder.digits, tail)?;
        let mut goal_moves = space.goal_subgroups.iter().flat_map(|goals| {
            let moved = goals.subgroup.generators().iter().map(|g| goals.goal.then(g));
            moved.chain([goals.goal.clone()])
        });
        match space.goals.iter().position(|g| index.rank(g).is_none()) {
            Some(goal) => Err(IndexError::UnreachableGoal(goal + 1)),
            None if goal_moves.any(|g| index.rank(&g).is_none()) => Err(IndexError::GoalsOutside),
            None => Ok(index),
        }
    }

    fn assemble(space: Space, digits: Vec<Digit>, tail: Tail) -> Result<Self, IndexError> {
        let states = digits.iter().map(Digit::radix).try_fold(tail.radix(), u64::checked_mul);
        let states = states.filter(|states| states >> MAX_BITS == 0);
        let states = states.ok_or(IndexError::TooLarge)?;
        Ok(Self {
            identity: [Perm::identity(space.degree())],
            kept: OnceLock::new(),
            stepping: OnceLock::new(),
            watched: watched(&digits),
            space,
            digits,
            tail,
            reduction: None,
            held: None,
            states,
            class_len: states,
            trying_seconds: 0.0,
            shares: None,
        })
    }

    fn reduced(self, reduction: Reduction) -> Self {
        Self {
            class_len: self.states / span(&self.digits[..reduction.prefix]),
            reduction: Some(reduction),
            ..self
        }
    }

    /// The space whose states it ranks.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The index whose digits lay out the table, and which a search steps. It is this one, unless
    /// the puzzle is held any way and reduced by its rotations too.
    pub fn stored(&self) -> &Self {
        self.held.as_ref().map_or(self, |held| &held.index)
    }

    /// The digits of a rank, the most significant first, without the tail.
    pub fn digits(&self) -> &[Digit] {
        &self.digits
    }

    /// Whether a last digit without representatives follows [`Index::digits`].
    pub fn has_tail(&self) -> bool {
        self.tail.radix() > 1
    }

    /// The symmetries that act on its own digits, the identity first.
    pub fn symmetries(&self) -> &[Perm] {
        self.reduction.as_ref().map_or(&self.identity, |reduction| reduction.group.symmetries())
    }

    /// The seconds of its planning in which the threads tried orders of features, and those in which
    /// they sorted the prefixes into classes.
    pub fn parallel_seconds(&self) -> [f64; 2] {
        let sorting = self.stored().reduction.as_ref().map_or(0.0, |reduction| reduction.seconds);
        [self.trying_seconds, sorting]
    }

    /// The most states that share an entry.
    pub fn symmetry_order(&self) -> usize {
        self.stored().symmetries().len()
    }

    fn kept(&self) -> &[bool] {
        once::<Vec<_>>(&self.kept, || {
            let digits = &self.digits;
            let prefix = self.reduction.as_ref().map(|r| r.prefix);
            let generators = |cut: usize| digits.get(cut).map_or(Vec::new(), Digit::generators);
            match prefix {
                // A file does not say what generates a tail, so only the prefix is known to be kept.
                Some(prefix) if self.has_tail() => {
                    (0..=digits.len()).map(|cut| cut == prefix || cut == digits.len()).collect()
                }
                _ => kept_cuts(digits, generators, self.symmetries()),
            }
        })
    }

    /// The numbers of leading digits whose new values after a move do not depend on the later ones,
    /// ascending. The first covers the shape, the side or the symmetry class.
    pub fn cuts(&self) -> impl Iterator<Item = usize> {
        let leading = digit::leading(&self.space, &self.digits);
        let first = self.reduction.as_ref().map_or(leading, |r| r.prefix);
        let kept = self.kept();
        (first..kept.len()).filter(|&cut| kept[cut])
    }

    /// How many entries share their first `cut` digits.
    pub fn columns(&self, cut: usize) -> u64 {
        span(&self.digits[cut..]) * self.tail.radix()
    }

    /// The points that all after the first `cut` digits depends on, ascending.
    pub fn used_points(&self, cut: usize) -> Vec<Point> {
        let tail: Vec<Point> = self.tail.points().collect();
        digit::used_points(&self.digits[cut..], &tail, self.symmetries())
    }

    /// About how many nanoseconds it takes to rank all after the first `cut` digits of a state.
    pub fn reading_cost(&self, cut: usize) -> f64 {
        stepping::reading_cost(&self.digits[cut..], self.tail.points().count())
    }

    /// The quickest way to step [`Index::stored`].
    pub fn stepping(&self) -> Stepping {
        let index = self.stored();
        *once(&index.stepping, || index.steppings()[0])
    }

    /// Every way to step [`Index::stored`], the quickest first. One is state by state.
    pub fn steppings(&self) -> Vec<Stepping> {
        plan::steppings(self.stored())
    }

    /// The number of states.
    pub fn states(&self) -> u64 {
        self.states
    }

    /// The number of entries that a table stores.
    pub fn entries(&self) -> u64 {
        let index = self.stored();
        index.reduction.as_ref().map_or(index.states, |r| index.class_len * r.classes.len() as u64)
    }

    /// Where the first digit is the side, how many entries have an even depth. Those come first.
    pub fn even_entries(&self) -> Option<u64> {
        let index = self.stored();
        if !digit::has_side(&index.digits) {
            return None;
        }
        let Some(reduction) = &index.reduction else {
            return Some(index.states / 2);
        };
        let half = span(&index.digits[..reduction.prefix]) / 2;
        let classes = reduction.classes.partition_point(|&least| u64::from(least) < half);
        Some(classes as u64 * index.class_len)
    }

    /// The sum of the weights of all entries.
    pub fn total_weight(&self) -> u64 {
        let Some((shares, _)) = &self.shares else { return self.stored().states };
        shares.iter().sum::<u64>() * self.class_len
    }

    /// The length of the runs of entries that have one [`Index::weight`].
    pub fn class_len(&self) -> u64 {
        self.stored().class_len
    }

    /// The share of one state in [`Index::weight`]. It is 1, unless the puzzle is held any way
    /// and is reduced by its rotations: then each way to hold a state counts. In a folded space it
    /// is that of a position.
    pub fn state_weight(&self) -> u64 {
        if let Some((_, whole)) = self.shares {
            return whole;
        }
        self.stored().reduction.as_ref().map_or(1, |r| r.group.rotations().len() as u64)
    }

    /// The size of the class of `entry`. The weights of a depth add up to its states, each of which
    /// counts for [`Index::state_weight`].
    pub fn weight(&self, Entry(entry): Entry) -> u64 {
        if let Some((shares, _)) = &self.shares {
            return shares[(entry / self.class_len) as usize];
        }
        let size = |r: &Reduction| r.sizes[(entry / self.class_len()) as usize].into();
        self.stored().reduction.as_ref().map_or(1, size)
    }

    /// The rank of `state`, or `None` if the moves cannot reach it.
    pub fn rank(&self, state: &[Point]) -> Option<Rank> {
        if state.len() != self.space.degree() {
            return None;
        }
        with_room(state.len(), |g| {
            g.copy_from_slice(state);
            self.number(g).map(Rank)
        })
    }

    /// The rank of `g`, which is overwritten.
    #[inline]
    fn number(&self, g: &mut [Point]) -> Option<u64> {
        let leading = strip_all(&self.digits, g)?;
        Some(leading * self.tail.radix() + self.tail.value(&self.space.colours, g)?)
    }

    /// Gets ready for about this many calls of [`Index::entry`]. A reduction that was read from a
    /// file tries every symmetry for each, unless so many make a table of folds worthwhile.
    pub fn expect(&mut self, calls: u64) {
        if let Some(held) = &mut self.held {
            held.index.expect(calls);
        }
        let Some(reduction) = self.reduction.as_ref().filter(|r| r.wants_folds(calls)) else {
            return;
        };
        let prepared = reduction.with_folds(&self.digits, self.kept(), calls);
        self.reduction = prepared.or(self.reduction.take());
    }

    /// The entry that holds the depth of `state`, or `None` if the moves cannot reach it.
    #[inline]
    pub fn entry(&self, state: &[Point]) -> Option<Entry> {
        Some(self.fold(state)?.0)
    }

    /// The entry of `state`, and the number of the symmetry that takes its places to the entry's.
    pub fn fold(&self, state: &[Point]) -> Option<(Entry, u8)> {
        if state.len() != self.space.degree() {
            return None;
        }
        match (&self.held, &self.reduction) {
            (Some(held), _) => self.rank(state).and(held.index.fold(&held.release(state))),
            (None, None) => self.rank(state).map(|Rank(rank)| (Entry(rank), 0)),
            (None, Some(reduction)) => {
                let (action, classes) = reduction.fold(&self.digits, state)?;
                Some((self.folded_entry(reduction, state, action, classes)?, action.right()))
            }
        }
    }

    /// The entry of the image of `state` under `action`, if that folds it into one of `classes`.
    fn folded_entry(
        &self,
        reduction: &Reduction,
        state: &[Point],
        action: Action,
        classes: Range<usize>,
    ) -> Option<Entry> {
        with_room(state.len(), |image| {
            reduction.group.apply(action, state, image);
            self.entry_of_folded(reduction, self.number(image)?, classes)
        })
    }

    /// The entry of a folded state, whose prefix is that of one of `classes`.
    #[inline]
    fn entry_of_folded(
        &self,
        reduction: &Reduction,
        rank: u64,
        classes: Range<usize>,
    ) -> Option<Entry> {
        let class = reduction.class(rank / self.class_len, classes)?;
        Some(Entry(class as u64 * self.class_len + rank % self.class_len))
    }

    /// [`Index::entry`] of `state` after `turn`. It is quicker, since it trusts that `state` is
    /// reachable and that `turn` is a move that may be made there.
    #[inline]
    pub fn entry_after(&self, state: &[Point], turn: &[Point]) -> Option<Entry> {
        if self.reduction.is_none() && self.held.is_none() && !self.has_tail() {
            return with_room(self.watched.len(), |places| {
                for (place, &home) in places.iter_mut().zip(&self.watched) {
                    *place = turn[usize::from(state[usize::from(home)])];
                }
                read_all(&self.digits, places).map(Entry)
            });
        }
        with_room(state.len(), |after| {
            compose(state, turn, after);
            match (&self.held, &self.reduction) {
                (Some(held), _) => held.index.entry(&held.release(after)),
                (None, Some(reduction)) if !self.has_tail() => {
                    let (rank, classes) = reduction.folded_rank(&self.digits, after)?;
                    self.entry_of_folded(reduction, rank, classes)
                }
                (None, _) => self.entry(after),
            }
        })
    }

    /// Every entry that holds the depth of `state`, some more than once. There are several where
    /// a symmetry keeps its prefix.
    pub fn entries_of(&self, state: &[Point]) -> Vec<Entry> {
        match (&self.held, &self.reduction) {
            (Some(held), _) => held.index.entries_of(&held.release(state)),
            (None, None) => self.entry(state).into_iter().collect(),
            (None, Some(reduction)) => {
                let entries =
                    reduction.candidates(&self.digits, state).map(|(actions, classes)| {
                        let entry =
                            |action| self.folded_entry(reduction, state, action, classes.clone());
                        actions.filter_map(entry).collect()
                    });
                entries.unwrap_or_default()
            }
        }
    }

    /// The image of `state` under a symmetry, whose number is below [`Index::symmetry_order`]. It
    /// has the same depth. Symmetry 0 changes nothing.
    pub fn image(&self, state: &Perm, symmetry: usize) -> Perm {
        let symmetry = &self.stored().symmetries()[symmetry];
        match &self.held {
            None => state.conjugate(symmetry),
            Some(held) => held
                .anchor(&held.release(state).conjugate(symmetry))
                .unwrap_or_else(|| state.clone()),
        }
    }

    /// The state of `rank`, which must be below [`Index::states`].
    pub fn unrank(&self, Rank(rank): Rank) -> Perm {
        let mut g: Vec<Point> = (0..self.space.degree() as Point).collect();
        let (leading, last) = (rank / self.tail.radix(), rank % self.tail.radix());
        self.tail.restore(&self.space.colours, last, &mut g);
        restore_all(&self.digits, leading, &mut g);
        Perm::new(g).expect("a product of permutations is a permutation")
    }

    /// The state that `entry` stores, which must be below [`Index::entries`].
    pub fn state_of_entry(&self, entry: Entry) -> Perm {
        if let Some(held) = &self.held {
            // Only a damaged header has entries that no rotation anchors, and a proof refuses it.
            let state = held.anchor(&held.index.state_of_entry(entry));
            return state.unwrap_or_else(|| self.identity[0].clone());
        }
        let class = entry.0 / self.class_len;
        let prefix = self.reduction.as_ref().map_or(class, |r| r.classes[class as usize].into());
        self.unrank(Rank(prefix * self.class_len + entry.0 % self.class_len))
    }
}
