//! Building a chain of subgroups, one feature at a time.

use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::diagram::{Diagram, varying};
use super::tail::Tail;
use super::{Digit, Feature, IndexError};
use crate::group::{Chain, Perm, Point};
use crate::space::{Blocking, Space};

/// The most values of a digit. Each has a stored representative.
pub(super) const MAX_RADIX: usize = 1 << 14;

/// The most shapes of a puzzle with blocked moves.
const MAX_SHAPES: usize = 1 << 20;

/// The most bytes of one stabiliser chain, or of the representatives of one digit.
const MAX_BYTES: usize = 128 << 20;

const TAIL_EFFORT: usize = 1 << 30;

/// The digits so far, and the subgroup that leaves them all 0.
#[derive(Clone)]
pub(super) struct Builder<'a> {
    space: &'a Space,
    group: Chain,
    generators: Vec<Perm>,
    rng: fastrand::Rng,
    pub digits: Vec<Digit>,
}

/// The values of a feature, each with an element that gives it.
struct Orbit {
    numbers: FxHashMap<u64, usize>,
    elements: Vec<Perm>,
}

impl Orbit {
    /// `None` if there are more than `limit` values.
    fn new(feature: &Feature, degree: usize, generators: &[Perm], limit: usize) -> Option<Self> {
        let limit = limit.min(MAX_BYTES / size_of::<Point>() / degree.max(1));
        let mut elements = vec![Perm::identity(degree)];
        let mut numbers = FxHashMap::from_iter([(feature.key(|p| p), 0)]);
        let mut next = 0;
        while next < elements.len() {
            for generator in generators {
                let g = &elements[next];
                let key = feature.key(|p| generator.at(g.at(p)));
                if *numbers.entry(key).or_insert(elements.len()) == elements.len() {
                    elements.push(g.then(generator));
                }
            }
            (elements.len() <= limit).then_some(())?;
            next += 1;
        }
        Some(Self { numbers, elements })
    }

    /// What is left of `g` when its value of the feature is undone.
    fn strip(&self, feature: &Feature, g: &Perm) -> Option<Perm> {
        let number = *self.numbers.get(&feature.key(|p| g.at(p)))?;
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
        let group = Chain::within(space.degree(), generators, MAX_BYTES);
        let group = group.ok_or(IndexError::TooComplex("its group is too large to analyse"))?;
        Ok(Self {
            space,
            generators: group.generators(0),
            group,
            rng: fastrand::Rng::with_seed(3),
            digits: Vec::new(),
        })
    }

    /// The states with the solved shape form a group: that of the loops in the graph of shapes.
    fn for_shapes(space: &'a Space, rule: &Blocking) -> Result<Self, IndexError> {
        let shape = Feature { blocks: rule.blocks().to_vec(), ordered: rule.tells_blocks_apart() };
        let graph =
            space.shapes(MAX_SHAPES.min(MAX_BYTES / size_of::<Point>() / space.degree().max(1)));
        let graph = graph.ok_or(IndexError::TooComplex("it has too many shapes"))?;
        let inverses =
            space.inverses().ok_or(IndexError::TooComplex("a blocked move has no inverse"))?;
        let loops = graph.loops(space.degree(), &space.moves, &inverses);
        let mut builder =
            Self::for_group(space, &Vec::from_iter(loops.into_iter().map(|l| l.perm)))?;
        builder.add_digit(shape, &graph.route_perms(space.degree(), &space.moves))?;
        Ok(builder)
    }

    /// The subgroup that is left.
    pub fn group(&self) -> &Chain {
        &self.group
    }

    /// The product of the radices so far.
    pub fn span(&self) -> BigUint {
        self.digits.iter().map(Digit::radix).product()
    }

    fn orbit(&self, feature: &Feature, limit: usize) -> Option<Orbit> {
        let degree = self.space.degree();
        Orbit::new(feature, degree, &self.generators, limit)
    }

    /// The radix that `feature` would have as the next digit, if that is at most `limit`.
    pub fn radix(&self, feature: &Feature, limit: usize) -> Option<usize> {
        Some(self.orbit(feature, limit)?.elements.len())
    }

    /// Makes `feature` the next digit, unless it has one value or more than [`MAX_RADIX`].
    /// Returns its radix, or `None` in the last case.
    pub fn push(&mut self, feature: &Feature) -> Result<Option<usize>, IndexError> {
        let Some(orbit) = self.orbit(feature, MAX_RADIX) else {
            return Ok(None);
        };
        let radix = orbit.elements.len();
        if radix > 1 {
            // Points that still matter come first in the base, so that the others take up parity.
            let matters = varying(self.space, &self.generators);
            let mut base: Vec<Point> = (0..self.space.degree() as Point).collect();
            base.sort_by_key(|&p| !matters[usize::from(p)]);
            let identity = Perm::identity(base.len());
            let sample = || {
                let g = orbit.strip(feature, &self.group.random(&mut self.rng));
                g.unwrap_or_else(|| identity.clone())
            };
            let order = self.group.order() / radix;
            let stabiliser = Perm::new(base).and_then(|base| Chain::sampled(base, &order, sample));
            self.group = stabiliser.ok_or(IndexError::Inconsistent)?;
            self.generators = self.group.generators(0);
            self.add_digit(feature.clone(), &orbit.elements)?;
            (self.span().bits() <= super::MAX_BITS).then_some(()).ok_or(IndexError::TooLarge)?;
        }
        Ok(Some(radix))
    }

    /// Least representatives keep untouched pieces in order, so that a move acts on the later
    /// digits in few different ways. The identity is the least of all, and is value 0.
    fn add_digit(&mut self, feature: Feature, elements: &[Perm]) -> Result<(), IndexError> {
        let mut least: Vec<Perm> =
            elements.par_iter().with_min_len(256).map(|g| self.group.least(g)).collect();
        least.sort_unstable();
        let digit = Digit::new(self.space, feature, &least);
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

    /// The last digit, for whatever the others have left.
    pub fn tail(&self) -> Result<Tail, IndexError> {
        let diagram = Diagram::of_orbit(self.space, &self.group, TAIL_EFFORT).ok_or(
            IndexError::TooComplex("its identical pieces have too many arrangements to rank"),
        )?;
        Tail::new(self.space, diagram).ok_or(IndexError::TooLarge)
    }
}
