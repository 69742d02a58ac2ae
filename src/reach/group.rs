//! Membership in the group that some permutations generate.
//!
//! With distinct pieces a state is one permutation, and the group's stabiliser chain decides. With
//! identical pieces the question is whether any member has the state's colours. Backtracking
//! through the chain settles that, unless it runs out of steps.

use std::sync::OnceLock;

use crate::group::{Perm, Point, StabiliserChain, orbit_ids};
use crate::space::{Lens, Pieces, Space};

/// A space of up to this many points is tested whole.
const MAX_POINTS: usize = 1024;
/// A larger one is tested in bundles of orbits with this many. Chains take seconds beyond it.
const BUNDLE_POINTS: usize = 640;

/// A stabiliser is complete once so many random members in a row were known. An incomplete one
/// lacks at least half of them.
const CONFIRMATIONS: usize = 64;

/// The most work that a test of reachability may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Microseconds for a state, after at most a moment of preparation. A big puzzle is not tested.
    Quick,
    /// Milliseconds for a state, after seconds of preparation. A big puzzle is tested in parts.
    Thorough,
}

impl Effort {
    /// How many images backtracking may try.
    fn steps(self) -> usize {
        if self == Self::Quick { 1 << 14 } else { 1 << 20 }
    }

    /// The most memory for one chain.
    fn bytes(self) -> usize {
        if self == Self::Quick { 16 << 20 } else { 256 << 20 }
    }
}

/// Whether the moves reach a state, as far as that is known.
pub enum Lift {
    /// This member of the group has its colours.
    Member(Perm),
    Impossible,
    Unknown,
}

/// The test for a group on the points of a space.
pub struct Membership {
    /// The group on each bundle of orbits that is small enough to analyse.
    parts: Vec<(Lens, Part)>,
    /// Whether one part has all the points, so that it can prove a state reachable.
    is_whole: bool,
    effort: Effort,
}

struct Part {
    space: Space,
    chain: StabiliserChain,
    are_distinct: bool,
    /// For each point, the least point of its orbit.
    orbits: Vec<Point>,
    /// Each point, those of rare colours first, with an element for each place that the
    /// stabiliser of the earlier points can take it to.
    levels: OnceLock<Vec<(Point, Vec<Perm>)>>,
}

impl Membership {
    /// The group of `generators`, which act on the points of `space`.
    pub fn new(space: &Space, generators: &[Perm], effort: Effort) -> Self {
        let bundles = match effort {
            _ if space.degree() <= MAX_POINTS => vec![Vec::from_iter(0..space.degree() as Point)],
            Effort::Quick => Vec::new(),
            Effort::Thorough => bundles(&Pieces::new(space), BUNDLE_POINTS),
        };
        let part = |points| {
            let lens = Lens::new(space.degree(), points);
            let (space, generators) = (lens.space(space)?, lens.restrict_all(generators)?);
            let chain = StabiliserChain::within(space.degree(), &generators, effort.bytes())?;
            let are_distinct =
                rustc_hash::FxHashSet::from_iter(&space.colours).len() == space.degree();
            let orbits = orbit_ids(space.degree(), &generators);
            Some((lens, Part { space, chain, are_distinct, orbits, levels: OnceLock::new() }))
        };
        let parts = Vec::from_iter(bundles.into_iter().filter_map(part));
        Self { is_whole: space.degree() <= MAX_POINTS && parts.len() == 1, parts, effort }
    }

    /// Whether a space of so many points can have a [`Membership::stabiliser`].
    pub fn can_stabilise(degree: usize) -> bool {
        degree <= MAX_POINTS
    }

    /// A member of the group with the colours of `state`.
    pub fn lift(&self, state: &Perm) -> Lift {
        for (lens, part) in &self.parts {
            let seen = lens.restrict(state);
            match seen.map_or(Lift::Impossible, |seen| part.lift(seen, self.effort.steps())) {
                Lift::Impossible => return Lift::Impossible,
                lift if self.is_whole => return lift,
                _ => {}
            }
        }
        Lift::Unknown
    }

    fn whole(&self) -> Option<&Part> {
        self.parts.first().filter(|_| self.is_whole).map(|(_, part)| part)
    }

    /// A member that puts the `wanted` colour on each point. It depends on those colours alone.
    pub fn with_colours(&self, wanted: &[u32]) -> Lift {
        let Some(part) = self.whole() else {
            return Lift::Unknown;
        };
        let by_orbit = |colours: &[u32]| {
            let mut pairs = Vec::from_iter(part.orbits.iter().zip(colours.iter().copied()));
            pairs.sort_unstable();
            pairs
        };
        if by_orbit(wanted) == by_orbit(&part.space.colours) {
            part.with_colours(wanted, self.effort.steps())
        } else {
            Lift::Impossible
        }
    }

    /// Generators of the members that leave every colour where it is. `None` if the group is too
    /// large to analyse.
    ///
    /// A random member, followed by the way back from its colouring, is a random one of those.
    pub fn stabiliser(&self) -> Option<Vec<Perm>> {
        // The members that the chain was built from lead back to the identity, so draw others.
        let (part, mut rng) = (self.whole()?, fastrand::Rng::with_seed(2));
        let (degree, mut generators, mut known) = (part.space.degree(), Vec::new(), 0);
        let mut found = StabiliserChain::new(degree, &[]);
        while known < CONFIRMATIONS {
            let member = part.chain.random(&mut rng);
            let Lift::Member(alike) = self.with_colours(&part.space.colouring(&member)) else {
                return None;
            };
            let sample = member.then(&alike.inverse());
            known += 1;
            if !found.contains(&sample) {
                generators.push(sample);
                (found, known) = (StabiliserChain::new(degree, &generators), 0);
            }
        }
        Some(generators)
    }
}

/// The points of whole orbits, in groups of at most `most`. A larger orbit is left out.
fn bundles(pieces: &Pieces, most: usize) -> Vec<Vec<Point>> {
    let mut bundles: Vec<Vec<Point>> = Vec::new();
    for points in (0..pieces.orbits.len()).map(|orbit| pieces.points(&[orbit])) {
        match bundles.last_mut() {
            Some(last) if last.len() + points.len() <= most => last.extend(points),
            _ if points.len() <= most => bundles.push(points),
            _ => {}
        }
    }
    bundles.iter_mut().for_each(|points| points.sort_unstable());
    bundles
}

impl Part {
    fn lift(&self, state: Perm, steps: usize) -> Lift {
        if self.chain.contains(&state) {
            return Lift::Member(state);
        } else if self.are_distinct {
            return Lift::Impossible;
        }
        self.with_colours(&self.space.colouring(&state), steps)
    }

    fn with_colours(&self, wanted: &[u32], mut steps: usize) -> Lift {
        match self.extend(0, &Perm::identity(wanted.len()), wanted, &mut steps) {
            Some(member) if self.space.colouring(&member) == wanted => Lift::Member(member),
            None if steps > 0 => Lift::Impossible,
            _ => Lift::Unknown,
        }
    }

    /// A rare colour leaves few choices, so its points are placed first.
    fn levels(&self) -> &[(Point, Vec<Perm>)] {
        self.levels.get_or_init(|| {
            let colours = &self.space.colours;
            let mut base = Vec::from_iter(0..colours.len() as Point);
            base.sort_by_cached_key(|&p| {
                colours.iter().filter(|&&c| c == colours[usize::from(p)]).count()
            });
            let mut rng = fastrand::Rng::with_seed(1);
            let rebased = Perm::new(base.clone()).and_then(|base| {
                StabiliserChain::sampled(base, &self.chain.order(), || self.chain.random(&mut rng))
            });
            let levels = rebased.iter().flat_map(|chain| {
                let outward = |level| chain.returns(level).iter().map(Perm::inverse).collect();
                base.iter().copied().zip((0..colours.len()).map(outward))
            });
            levels.collect()
        })
    }

    /// A member that agrees with `g` on the points before `level`, and has the wanted colours.
    fn extend(&self, level: usize, g: &Perm, wanted: &[u32], steps: &mut usize) -> Option<Perm> {
        let Some((point, elements)) = self.levels().get(level) else {
            return Some(g.clone());
        };
        *steps = steps.saturating_sub(elements.len() + g.len() / 16);
        let colour = self.space.colours[usize::from(*point)];
        for element in elements.iter().filter(|u| wanted[usize::from(g.at(u.at(*point)))] == colour)
        {
            let found = match elements.len() {
                _ if *steps == 0 => return None,
                1 => self.extend(level + 1, g, wanted, steps),
                _ => self.extend(level + 1, &element.then(g), wanted, steps),
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }
}

#[test]
fn no_verdict_contradicts_a_plain_search() {
    let (mut rng, mut verdicts) = (fastrand::Rng::with_seed(1), [0; 2]);
    for _ in 0..100 {
        let (space, states) = crate::testing::random_space(3000, &mut rng);
        let reached =
            rustc_hash::FxHashSet::from_iter(states.iter().map(|(g, _)| space.colouring(g)));
        let (laws, group) =
            (super::Laws::new(&space), Membership::new(&space, &space.moves, Effort::Thorough));
        let (ranges, orbits) = (space.slot_ranges(), space.slot_orbits());
        for _ in 0..if ranges.is_empty() { 0 } else { 10 } {
            // Two pieces of one orbit are swapped by hand, and one of them is turned.
            let (a, mut images) =
                (rng.usize(..ranges.len()), Vec::from_iter(0..space.degree() as Point));
            let b = rng
                .choice(Vec::from_iter((0..ranges.len()).filter(|&b| orbits[b] == orbits[a])))
                .unwrap();
            ranges[a].clone().zip(ranges[b].clone()).for_each(|(p, q)| images.swap(p, q));
            images[ranges[a].clone()].rotate_left(rng.usize(..ranges[a].len()));
            let state = Perm::new(images).unwrap().then(&states[rng.usize(..states.len())].0);
            let is_reached = reached.contains(&space.colouring(&state));
            assert!(!is_reached || laws.broken_by(&space, &state).is_none());
            match group.lift(&state) {
                Lift::Member(member) => assert!(is_reached && space.same_state(&member, &state)),
                Lift::Impossible => assert!(!is_reached),
                Lift::Unknown => continue,
            }
            verdicts[usize::from(is_reached)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}
