//! The perfect ranking of a space's states, and their places in a table.
//!
//! Fixing one [`Feature`] after another gives a chain of subgroups, from the group of the moves
//! down to the colouring's stabiliser. A state is a product of one coset representative per step,
//! and its **rank** is the mixed-radix number of those: exactly 0 to N − 1 for any group. Without
//! symmetry a state's **entry** in the table is its rank. With it, the leading digits are replaced
//! by their symmetry class.

mod builder;
mod count;
mod description;
mod diagram;
mod digit;
mod feature;
mod plan;
mod reduction;
mod symmetry;
mod tail;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use builder::Builder;
pub use count::{Count, count};
pub use description::Description;
pub use digit::{Digit, span, spelled, strip_all};
use digit::{MAX_READ, read_all, restore_all, with_room};
pub use feature::Feature;
pub use plan::WORD_BITS;
pub use reduction::Reduction;
use reduction::kept_cuts;
use tail::Tail;

use crate::group::{Perm, Point, compose};
use crate::space::{Pieces, Space};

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
    tail: Tail,
    reduction: Option<Reduction>,
    /// What stands for the symmetries where there is no reduction.
    identity: [Perm; 1],
    /// For each number of digits, whether the symmetries keep the subgroup that those leave.
    kept: OnceLock<Vec<bool>>,
    states: u64,
    /// The number of entries for each class, or for the whole table if it is not reduced.
    class_len: u64,
}

impl Index {
    /// An index of `space`, which must be shrunken, with features chosen for a fast BFS.
    pub fn plan(space: &Space, symmetry: Symmetry) -> Result<Self, IndexError> {
        if count::has_unrankable_part(space) {
            return Err(IndexError::TooLarge);
        }
        let (start, pieces) = (Builder::new(space)?, Pieces::new(space));
        let plain = Self::finish(space, plan::plain(&start, &pieces)?)?;
        if symmetry == Symmetry::None || symmetry == Symmetry::Auto && plain.states < 1 << 25 {
            return Ok(plain);
        }
        let symmetries = symmetry::usable(space, &pieces);
        let enough = symmetry == Symmetry::Full || plain.states >= 1 << 32;
        if symmetries.len() < if enough { 2 } else { 4 } {
            return Ok(plain);
        }
        let builder = plan::symmetric(&start, space, &pieces, &symmetries)?;
        let kept = kept_cuts(&builder.digits, &builder.group().generators(0), &symmetries);
        let size = (plain.states, symmetry);
        let prefix = plan::prefix_length(&start, &builder.digits, &kept, &symmetries, size);
        let reduced = Self::finish(space, builder)?.reduce(symmetries, prefix)?;
        let pays = match symmetry {
            Symmetry::Auto => 2.0 * reduced.effort() < plain.effort(),
            _ => reduced.entries() < plain.entries(),
        };
        Ok(if pays { reduced } else { plain })
    }

    /// An index of `space` with the given leading digits, reduced if there is a prefix.
    pub fn with_features(space: &Space, features: Features) -> Result<Self, IndexError> {
        let unsuitable = |reason| Err(IndexError::Unsuitable(reason));
        let (mut builder, pieces) = (Builder::new(space)?, Pieces::new(space));
        let mut prefix = 0;
        for (list, is_prefix) in [(&features.prefix, true), (&features.rest, false)] {
            for feature in list {
                if builder.push(feature)?.is_none() {
                    return unsuitable("a feature has too many values");
                }
                prefix = if is_prefix { builder.digits.len() } else { prefix };
            }
        }
        builder.push_all(&Feature::atoms(&pieces))?;
        if Count::Exact(builder.span() * builder.tail()?.radix()) != count(space) {
            return unsuitable("a feature tells apart what the colours do not");
        }
        if prefix == 0 {
            return Self::finish(space, builder);
        }
        let symmetries = symmetry::usable(space, &pieces);
        if !kept_cuts(&builder.digits, &builder.group().generators(0), &symmetries)[prefix] {
            return unsuitable("the symmetries do not keep the prefix");
        }
        Self::finish(space, builder)?.reduce(symmetries, prefix)
    }

    fn finish(space: &Space, builder: Builder) -> Result<Self, IndexError> {
        let tail = builder.tail()?;
        let index = Self::assemble(space.clone(), builder.digits, tail)?;
        match space.goals.iter().position(|g| index.rank(g).is_none()) {
            Some(goal) => Err(IndexError::UnreachableGoal(goal + 1)),
            None => Ok(index),
        }
    }

    fn assemble(space: Space, digits: Vec<Digit>, tail: Tail) -> Result<Self, IndexError> {
        let mut radices = digits.iter().map(|digit| digit.radix() as u64);
        let states = radices.try_fold(tail.radix(), u64::checked_mul);
        let states = states.filter(|states| states >> MAX_BITS == 0);
        let states = states.ok_or(IndexError::TooLarge)?;
        Ok(Self {
            identity: [Perm::identity(space.degree())],
            kept: OnceLock::new(),
            space,
            digits,
            tail,
            reduction: None,
            states,
            class_len: states,
        })
    }

    fn reduce(self, symmetries: Vec<Perm>, prefix: usize) -> Result<Self, IndexError> {
        let reduction = Reduction::find(symmetries, &self.digits[..prefix]);
        Ok(self.reduced(reduction.ok_or(IndexError::Inconsistent)?))
    }

    fn reduced(self, reduction: Reduction) -> Self {
        Self {
            class_len: self.states / span(&self.digits[..reduction.prefix]),
            reduction: Some(reduction),
            kept: OnceLock::new(),
            ..self
        }
    }

    /// The time that a BFS takes, in arbitrary units.
    fn effort(&self) -> f64 {
        let spans = self.cuts().map(|cut| span(&self.digits[cut..]));
        let per_state = match self.has_tail() {
            true => 100.0,
            false => plan::word_cost(spans.filter(|&bits| bits <= WORD_BITS).max().unwrap_or(1)),
        };
        per_state * self.entries() as f64
    }

    /// The space whose states it ranks.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The digits of a rank, the most significant first, without the tail.
    pub fn digits(&self) -> &[Digit] {
        &self.digits
    }

    /// Whether a last digit without representatives follows [`Index::digits`].
    pub fn has_tail(&self) -> bool {
        self.tail.radix() > 1
    }

    /// The symmetry classes, if the index is reduced.
    pub fn reduction(&self) -> Option<&Reduction> {
        self.reduction.as_ref()
    }

    /// The symmetries that it is reduced by, the identity first.
    pub fn symmetries(&self) -> &[Perm] {
        self.reduction().map_or(&self.identity, |reduction| &reduction.symmetries)
    }

    /// The numbers of leading digits whose new values after a move do not depend on the later ones,
    /// ascending. The first covers the shape or the symmetry class.
    pub fn cuts(&self) -> impl Iterator<Item = usize> {
        let first =
            self.reduction().map_or(usize::from(self.space.blocking.is_some()), Reduction::prefix);
        let kept = self.kept.get_or_init(|| kept_cuts(&self.digits, &[], self.symmetries()));
        (first..kept.len()).filter(|&cut| kept[cut])
    }

    /// The number of states.
    pub fn states(&self) -> u64 {
        self.states
    }

    /// The number of entries that a table stores.
    pub fn entries(&self) -> u64 {
        self.class_len * self.reduction().map_or(1, |r| r.classes.len() as u64)
    }

    /// The length of the runs of entries that have one [`Index::weight`].
    pub fn class_len(&self) -> u64 {
        self.class_len
    }

    /// How many states `entry` counts for. The weights of all entries add up to the states.
    pub fn weight(&self, entry: u64) -> u64 {
        let size = |r: &Reduction| r.sizes[(entry / self.class_len) as usize].into();
        self.reduction().map_or(1, size)
    }

    /// The rank of `state`, or `None` if the moves cannot reach it.
    pub fn rank(&self, state: &[Point]) -> Option<u64> {
        (state.len() == self.space.degree()).then_some(())?;
        with_room(state.len(), |g| {
            g.copy_from_slice(state);
            self.number(&self.digits, g)
        })
    }

    #[inline]
    fn number(&self, digits: &[Digit], g: &mut [Point]) -> Option<u64> {
        let leading = strip_all(digits, g)?;
        Some(leading * self.tail.radix() + self.tail.value(&self.space.colours, g)?)
    }

    /// Gets ready for about this many calls of [`Index::entry`]. A reduction that was read from a
    /// file tries every symmetry for each, unless so many make it worth finding the classes again.
    pub fn expect(&mut self, calls: u64) {
        if let Some(reduction) = &mut self.reduction {
            reduction.expect(&self.digits, calls);
        }
    }

    /// The entry that holds the depth of `state`, or `None` if the moves cannot reach it.
    pub fn entry(&self, state: &[Point]) -> Option<u64> {
        let Some(reduction) = &self.reduction else {
            return self.rank(state);
        };
        (state.len() == self.space.degree()).then_some(())?;
        with_room(state.len(), |g| {
            reduction.conjugate(state, reduction.folding(&self.digits, state)?, g);
            self.stored_entry(g)
        })
    }

    /// [`Index::entry`] of `state` after `turn`. It is quicker, since it trusts that `state` is
    /// reachable and that `turn` is a move that may be made there.
    #[inline]
    pub fn entry_after(&self, state: &[Point], turn: &[Point]) -> Option<u64> {
        if self.reduction.is_none() && !self.has_tail() && self.digits.len() <= MAX_READ {
            return read_all(&self.digits, |p| turn[usize::from(state[usize::from(p)])]);
        }
        with_room(state.len(), |after| {
            compose(state, turn, after);
            self.entry(after)
        })
    }

    /// Every entry that holds the depth of `state`, some more than once. There are several where
    /// a symmetry keeps its prefix.
    pub fn images(&self, state: &Perm) -> impl Iterator<Item = u64> {
        let images = self.symmetries().iter().map(|s| state.conjugate(s).to_vec());
        images.filter_map(|mut image| self.stored_entry(&mut image))
    }

    /// The entry of `state` itself, if it is one of those that are stored. It is overwritten.
    fn stored_entry(&self, state: &mut [Point]) -> Option<u64> {
        let (class, prefix) = match &self.reduction {
            Some(reduction) => (reduction.strip(&self.digits, state)?, reduction.prefix),
            None => (0, 0),
        };
        Some(class as u64 * self.class_len + self.number(&self.digits[prefix..], state)?)
    }

    /// The state of `rank`, which must be below [`Index::states`].
    pub fn unrank(&self, rank: u64) -> Perm {
        let mut g: Vec<Point> = (0..self.space.degree() as Point).collect();
        let (leading, last) = (rank / self.tail.radix(), rank % self.tail.radix());
        self.tail.restore(&self.space.colours, last, &mut g);
        restore_all(&self.digits, leading, &mut g);
        Perm::new(g).expect("a product of permutations is a permutation")
    }

    /// The state that `entry` stores, which must be below [`Index::entries`].
    pub fn state_of_entry(&self, entry: u64) -> Perm {
        let least = |r: &Reduction| r.classes[(entry / self.class_len) as usize].into();
        let prefix: u64 = self.reduction().map_or(0, least);
        self.unrank(prefix * self.class_len + entry % self.class_len)
    }
}
