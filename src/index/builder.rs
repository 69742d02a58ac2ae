//! Building a series of subgroups, one feature at a time.

use std::sync::Arc;

use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::diagram::{Diagram, varying};
use super::digit::leading;
use super::reduction::kept_cuts;
use super::sides;
use super::subset::{Subset, binomial};
use super::tail::Tail;
use super::{Digit, Feature, IndexError};
use crate::group::{Perm, Point, StabiliserChain, orbit_ids};
use crate::space::{Blocking, Pieces, Space};

/// The most values of a digit whose representatives are stored.
pub(super) const MAX_RADIX: u64 = 1 << 14;

/// The most values of a digit of cosets. Nothing else could rank those.
const MAX_COSETS: u64 = 1 << 20;

/// A subset with more values than this is worked out instead. Stored representatives are quicker to
/// use, but slower to find, and they swell the header.
const MAX_LISTED_SUBSET: u64 = 1 << 11;

/// The most shapes of a puzzle with blocked moves.
const MAX_SHAPES: usize = 1 << 20;

/// The most bytes of one stabiliser chain, or of the representatives of one digit.
const MAX_BYTES: usize = 128 << 20;

/// About how many steps may go into a tail's diagram: a few seconds.
const TAIL_EFFORT: usize = 1 << 30;

/// The digits so far, and the subgroup that leaves them all 0.
#[derive(Clone)]
pub(super) struct Builder<'a> {
    space: &'a Space,
    group: StabiliserChain,
    /// Generators of the subgroup that each number of digits leaves, from none to all.
    generators: Vec<Arc<[Perm]>>,
    rng: fastrand::Rng,
    pub digits: Vec<Digit>,
}

/// The values of a feature, each with an element that gives it.
struct FeatureOrbit {
    points: Vec<Point>,
    numbers: FxHashMap<u64, usize>,
    elements: Vec<Perm>,
}

impl FeatureOrbit {
    /// `None` if there are more than `limit` values.
    fn new(feature: &Feature, degree: usize, generators: &[Perm], limit: u64) -> Option<Self> {
        let most = if feature.trades.is_some() { MAX_COSETS } else { MAX_RADIX };
        let limit = (limit.min(most) as usize).min(MAX_BYTES / size_of::<Point>() / degree.max(1));
        let points: Vec<Point> = feature.points().collect();
        let mut elements = vec![Perm::identity(degree)];
        let mut numbers = FxHashMap::from_iter([(feature.key(|i| points[i]), 0)]);
        let mut next = 0;
        while next < elements.len() {
            for generator in generators {
                let g = &elements[next];
                let key = feature.key(|i| generator.at(g.at(points[i])));
                if *numbers.entry(key).or_insert(elements.len()) == elements.len() {
                    elements.push(g.then(generator));
                }
            }
            if elements.len() > limit {
                return None;
            }
            next += 1;
        }
        Some(Self { points, numbers, elements })
    }

    /// `g` followed by the inverse of the element that has its value of the feature.
    fn strip(&self, feature: &Feature, g: &Perm) -> Option<Perm> {
        let number = *self.numbers.get(&feature.key(|i| g.at(self.points[i])))?;
        Some(g.then(&self.elements[number].inverse()))
    }
}

impl<'a> Builder<'a> {
    /// A builder without digits, or with only the shape where moves can be blocked.
    pub fn new(space: &'a Space) -> Result<Self, IndexError> {
        match &space.blocking {
            None => Self::for_group(space, &space.moves),
            Some(rule) => Self::for_shapes(space, rule),
        }
    }

    fn for_group(space: &'a Space, generators: &[Perm]) -> Result<Self, IndexError> {
        let group = StabiliserChain::within(space.degree(), generators, MAX_BYTES);
        let group = group.ok_or(IndexError::TooComplex("its group is too large to analyse"))?;
        Ok(Self {
            space,
            generators: vec![group.generators(0).into()],
            group,
            rng: fastrand::Rng::with_seed(3),
            digits: Vec::new(),
        })
    }

    /// The states with the solved shape form a group: that of the loops in the graph of shapes.
    fn for_shapes(space: &'a Space, rule: &Blocking) -> Result<Self, IndexError> {
        let shape = Feature::new(rule.blocks().to_vec(), rule.tells_blocks_apart());
        let graph =
            space.shapes(MAX_SHAPES.min(MAX_BYTES / size_of::<Point>() / space.degree().max(1)));
        let graph = graph.ok_or(IndexError::TooComplex("it has too many shapes"))?;
        let loops = graph.closing_edges(space.degree(), &space.moves, space.inverses().is_some());
        let mut builder = Self::for_group(space, &Vec::from_iter(loops.into_iter().map(|l| l.1)))?;
        builder.add_digit(shape, &graph.route_perms(space.degree(), &space.moves))?;
        builder.generators.insert(0, space.moves.clone().into());
        Ok(builder)
    }

    /// This builder without digits, with the side as its first if the first `moves` change one and any
    /// later ones keep it. With none there is no side.
    pub fn with_side(&self, pieces: &Pieces, moves: usize) -> Result<Self, IndexError> {
        let mut builder = self.clone();
        if let Some(side) = sides::side(self.space, pieces, moves) {
            builder.push(&side)?;
        }
        Ok(builder)
    }

    /// How many first digits are the shape or the side: 0 or 1.
    pub fn leading(&self) -> usize {
        leading(self.space, &self.digits)
    }

    /// The subgroup that is left.
    pub fn group(&self) -> &StabiliserChain {
        &self.group
    }

    /// The product of the radices so far.
    pub fn span(&self) -> BigUint {
        self.digits.iter().map(Digit::radix).product()
    }

    pub fn space(&self) -> &'a Space {
        self.space
    }

    /// Generators of the subgroup that the first `cut` digits leave.
    pub fn generators(&self, cut: usize) -> &[Perm] {
        &self.generators[cut]
    }

    /// For each number of digits, whether `symmetries` keep the subgroup that those leave.
    pub fn kept_cuts(&self, symmetries: &[Perm]) -> Vec<bool> {
        kept_cuts(&self.digits, |cut| self.generators[cut].to_vec(), symmetries)
    }

    /// This builder with only the first `cut` digits.
    pub fn truncated(mut self, cut: usize) -> Self {
        if cut < self.digits.len() {
            self.digits.truncate(cut);
            self.generators.truncate(cut + 1);
            self.group = StabiliserChain::new(self.space.degree(), &self.generators[cut]);
        }
        self
    }

    fn orbit(&self, feature: &Feature, limit: u64) -> Option<FeatureOrbit> {
        FeatureOrbit::new(feature, self.space.degree(), self.generators(self.digits.len()), limit)
    }

    /// `feature` as a subset, if it is the place of whole pieces, has many values, and the group
    /// can put the pieces of its slots in any even order.
    fn subset(&self, feature: &Feature) -> Option<Subset> {
        let ([block], None, space) = (&feature.blocks[..], &feature.trades, self.space) else {
            return None;
        };
        let ranges = space.slot_ranges();
        let sides = |p: Point| ranges[usize::from(space.slots[usize::from(p)])].clone();
        let homes = block.iter().copied().filter(|&p| sides(p).start == usize::from(p));
        let mut slots: Vec<Point> = homes.collect();
        let pieces = slots.len();
        let first = *slots.first()?;
        let is_whole =
            slots.iter().flat_map(|&p| sides(p)).eq(block.iter().map(|&p| usize::from(p)));
        if !is_whole || pieces <= 1 || feature.is_sign {
            return None;
        }
        let orbits = orbit_ids(space.degree(), self.generators(self.digits.len()));
        let others = ranges.iter().filter(|other| {
            orbits[(*other).clone()].contains(&orbits[usize::from(first)])
                && !block.contains(&(other.start as Point))
        });
        slots.extend(others.map(|other| other.start as Point));
        if binomial(slots.len(), pieces)? <= MAX_LISTED_SUBSET {
            return None;
        }
        let subset = Subset::new(space, slots, pieces)?;
        subset.generators().iter().all(|g| self.group.contains(g)).then_some(subset)
    }

    /// The radix that `feature` would have as the next digit, if that is at most `limit`.
    pub fn radix(&self, feature: &Feature, limit: u64) -> Option<u64> {
        match (limit > MAX_LISTED_SUBSET).then(|| self.subset(feature)).flatten() {
            Some(subset) => Some(subset.radix()).filter(|&radix| radix <= limit),
            None => Some(self.orbit(feature, limit)?.elements.len() as u64),
        }
    }

    /// Makes `feature` the next digit, unless it has one value, or is no subset and has too many
    /// to list. Returns its radix, or `None` in the last case.
    pub fn push(&mut self, feature: &Feature) -> Result<Option<u64>, IndexError> {
        if let Some(subset) = self.subset(feature) {
            let digit = Digit::of_subset(self.space, subset);
            self.descend(digit.radix(), |g| {
                let mut rest = g.to_vec();
                digit.strip(&mut rest).and_then(|_| Perm::new(rest))
            })?;
            self.digits.push(digit);
        } else {
            match self.orbit(feature, u64::MAX) {
                None => return Ok(None),
                Some(orbit) if orbit.elements.len() == 1 => return Ok(Some(1)),
                Some(orbit) => {
                    self.descend(orbit.elements.len() as u64, |g| orbit.strip(feature, g))?;
                    self.add_digit(feature.clone(), &orbit.elements)?;
                }
            }
        }
        if self.span().bits() > super::MAX_BITS {
            return Err(IndexError::TooLarge);
        }
        Ok(self.digits.last().map(Digit::radix))
    }

    /// Goes on to the subgroup that is `radix` times smaller, into which `strip` takes any element.
    fn descend(
        &mut self,
        radix: u64,
        strip: impl Fn(&Perm) -> Option<Perm>,
    ) -> Result<(), IndexError> {
        // Points that still matter come first in the base, so that the others take up parity.
        let matters = varying(self.space, self.generators(self.digits.len()));
        let mut base: Vec<Point> = (0..self.space.degree() as Point).collect();
        base.sort_by_cached_key(|&p| !matters[usize::from(p)]);
        let identity = Perm::identity(base.len());
        let sample =
            || strip(&self.group.random(&mut self.rng)).unwrap_or_else(|| identity.clone());
        let order = self.group.order() / radix;
        let stabiliser =
            Perm::new(base).and_then(|base| StabiliserChain::sampled(base, &order, sample));
        self.group = stabiliser.ok_or(IndexError::Inconsistent)?;
        self.generators.push(self.group.generators(0).into());
        Ok(())
    }

    /// Least representatives keep untouched pieces in order, so that a move acts on the later
    /// digits in few different ways. The identity is the least of all, and is value 0.
    fn add_digit(&mut self, feature: Feature, elements: &[Perm]) -> Result<(), IndexError> {
        let mut least: Vec<Perm> =
            elements.par_iter().with_min_len(256).map(|g| self.group.least(g)).collect();
        least.sort_unstable();
        let digit = Digit::listed(self.space, feature, &least);
        self.digits.push(digit.ok_or(IndexError::Inconsistent)?);
        Ok(())
    }

    /// Pushes each of `features` that fits, now or once others have been pushed.
    pub fn push_all<'f>(
        &mut self,
        features: impl IntoIterator<Item = &'f Feature>,
    ) -> Result<(), IndexError> {
        let mut waiting: Vec<&Feature> = features.into_iter().collect();
        loop {
            let digits = self.digits.len();
            let mut too_large = Vec::new();
            for feature in waiting {
                if self.push(feature)?.is_none() {
                    too_large.push(feature);
                }
            }
            if too_large.is_empty() || digits == self.digits.len() {
                return Ok(());
            }
            waiting = too_large;
        }
    }

    /// Whether colours alone tell all that the first `cut` digits leave open.
    pub fn leaves_colours(&self, cut: usize) -> bool {
        self.space.cosets.as_ref().is_none_or(|cosets| cosets.are_solved(self.generators(cut)))
    }

    /// The last digit, for whatever the others have left.
    pub fn tail(&self) -> Result<Tail, IndexError> {
        if !self.leaves_colours(self.digits.len()) {
            return Err(IndexError::TooComplex(
                "the goal moves leave too many cosets that differ only in one set of pieces",
            ));
        }
        let diagram = Diagram::of_orbit(self.space, &self.group, TAIL_EFFORT).ok_or(
            IndexError::TooComplex("its identical pieces have too many arrangements to rank"),
        )?;
        Tail::new(self.space, diagram).ok_or(IndexError::TooLarge)
    }
}
