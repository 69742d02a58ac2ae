//! Stabiliser chains on points, built by the randomised Schreier–Sims method.
//!
//! A chain never holds an element from outside its group. Where the order is not known beforehand,
//! building stops after [`CONFIRMATIONS`] random elements in a row were found to be members, each
//! of which an incomplete chain would reject at least half of the time. The seed is fixed, so the
//! same generators always give the same chain.

use num_bigint::BigUint;

use super::{Perm, Point};
use crate::random::Random;

const CONFIRMATIONS: usize = 64;
const ABSENT: u16 = u16::MAX;

/// A permutation group: its order, membership test and uniformly random elements.
///
/// Inside, points are renumbered so that the base is 0, 1, 2, …, and an element that fixes the
/// points before `i` is stored from `i` on.
#[derive(Clone, Debug)]
pub struct StabiliserChain {
    /// From outer to inner point numbers, and back.
    inward: Perm,
    outward: Perm,
    levels: Vec<Option<Box<BasicOrbit>>>,
    /// Strong generators, each with the first point that it moves.
    generators: Vec<(usize, Perm)>,
    /// How many points all levels store together.
    stored: usize,
}

/// The orbit of one base point under the stabiliser of those before it.
#[derive(Clone, Debug)]
struct BasicOrbit {
    point: usize,
    orbit: Vec<Point>,
    /// For each point from `point` on, its place in `orbit`.
    places: Vec<u16>,
    /// For each point of the orbit, an element that takes it back to `point`.
    returns: Vec<Point>,
}

impl BasicOrbit {
    fn new(point: usize, degree: usize) -> Self {
        let mut places = vec![ABSENT; degree - point];
        places[0] = 0;
        Self {
            point,
            orbit: vec![point as Point],
            places,
            returns: (point as Point..degree as Point).collect(),
        }
    }

    fn place(&self, point: Point) -> Option<usize> {
        let place = self.places[usize::from(point) - self.point];
        (place != ABSENT).then_some(usize::from(place))
    }

    fn way_back(&self, place: usize) -> &[Point] {
        &self.returns[place * self.places.len()..][..self.places.len()]
    }

    /// Follows `g`, which fixes the earlier points, by the way back from `place`.
    fn apply(&self, place: usize, g: &mut [Point]) {
        let back = self.way_back(place);
        for p in &mut g[self.point..] {
            *p = back[usize::from(*p) - self.point];
        }
    }

    /// Adds the image of the orbit's point at `place` under `generator`, if it is new.
    fn reach(&mut self, place: usize, generator: &Perm) {
        let image = generator.at(self.orbit[place]);
        if self.place(image).is_some() {
            return;
        }
        let width = self.places.len();
        let start = self.returns.len();
        self.places[usize::from(image) - self.point] = self.orbit.len() as u16;
        self.orbit.push(image);
        self.returns.resize(start + width, 0);
        let (old, new) = self.returns.split_at_mut(start);
        for (&moved, &back) in generator[self.point..].iter().zip(&old[place * width..]) {
            new[usize::from(moved) - self.point] = back;
        }
    }
}

impl StabiliserChain {
    /// The group that `generators` generate. Time and memory grow with the cube of the degree at
    /// worst, so use [`StabiliserChain::within`] for more than a few hundred points.
    pub fn new(degree: usize, generators: &[Perm]) -> Self {
        let mut chain = Self::trivial(Perm::identity(degree));
        chain.complete(generators, usize::MAX);
        chain
    }

    /// The group that `generators` generate, unless its chain takes more than `bytes`.
    pub fn within(degree: usize, generators: &[Perm], bytes: usize) -> Option<Self> {
        let mut chain = Self::trivial(Perm::identity(degree));
        let complete = chain.complete(generators, bytes / size_of::<Point>());
        complete.then_some(chain)
    }

    /// The group of this `order` of which `sample` draws uniform elements. `base` lists all points,
    /// in the order that [`StabiliserChain::least`] compares by. `None` if the samples do not bear it out.
    pub fn sampled(base: Perm, order: &BigUint, mut sample: impl FnMut() -> Perm) -> Option<Self> {
        let mut chain = Self::trivial(base);
        let mut misses = 0;
        let mut reached = BigUint::from(1u8);
        while reached < *order && misses < 2 * CONFIRMATIONS {
            if chain.insert(sample().conjugate(&chain.inward), usize::MAX) {
                (misses, reached) = (0, chain.order());
            } else {
                misses += 1;
            }
        }
        (reached == *order).then_some(chain)
    }

    /// The first of `candidates` that are needed to generate what all of them do, which is a group
    /// of this `order`. Unlike [`generating_subset`](super::generating_subset) it builds one chain
    /// only, and keeps some that could be left out.
    pub fn generators_among<T>(
        degree: usize,
        order: &BigUint,
        mut candidates: impl Iterator<Item = T>,
        perm: impl Fn(&T) -> &Perm,
    ) -> Vec<T> {
        let (mut chain, mut chosen) = (Self::trivial(Perm::identity(degree)), Vec::new());
        while chain.order() < *order {
            let Some(new) = candidates.find(|g| chain.insert(perm(g).clone(), usize::MAX)) else {
                break;
            };
            chosen.push(new);
        }
        chosen
    }

    fn trivial(base: Perm) -> Self {
        Self {
            inward: base.inverse(),
            levels: vec![None; base.len()],
            outward: base,
            generators: Vec::new(),
            stored: 0,
        }
    }

    fn complete(&mut self, generators: &[Perm], limit: usize) -> bool {
        if generators.iter().all(Perm::is_identity) {
            return true;
        }
        for generator in generators {
            if self.stored <= limit {
                self.insert(generator.clone(), limit);
            }
        }
        let mut mixer = Mixer::new(generators);
        let mut members = 0;
        while members < CONFIRMATIONS && self.stored <= limit {
            members = if self.insert(mixer.next(), limit) { 0 } else { members + 1 };
        }
        self.stored <= limit
    }

    /// Strips `g` as far as the chain goes, and returns the first point that it still moves.
    fn sift(&self, g: &mut [Point]) -> Option<usize> {
        for (point, level) in self.levels.iter().enumerate() {
            if usize::from(g[point]) != point {
                match level.as_ref().and_then(|l| Some((l, l.place(g[point])?))) {
                    Some((level, place)) => level.apply(place, g),
                    None => return Some(point),
                }
            }
        }
        None
    }

    /// Makes `g` a member, or stops part-way past `limit`. Returns whether it was new.
    fn insert(&mut self, mut g: Perm, limit: usize) -> bool {
        let Some(first) = self.sift(g.images_mut()) else {
            return false;
        };
        let degree = g.len();
        let is_new = self.levels[first].is_none();
        self.levels[first].get_or_insert_with(|| Box::new(BasicOrbit::new(first, degree)));
        self.generators.push((first, g));
        for level in self.levels[..=first].iter_mut().flatten() {
            let point = level.point;
            let known = level.orbit.len();
            let mut place = 0;
            while place < level.orbit.len() && self.stored <= limit {
                // The older generators have been tried on the older points.
                let tried = place < known && !(is_new && point == first);
                let untried = if tried { self.generators.len() - 1 } else { 0 };
                let before = level.returns.len();
                for (_, generator) in self.generators[untried..].iter().filter(|g| g.0 >= point) {
                    level.reach(place, generator);
                }
                self.stored += level.returns.len() - before;
                place += 1;
            }
        }
        true
    }

    fn levels(&self) -> impl Iterator<Item = &BasicOrbit> {
        self.levels.iter().flatten().map(|level| &**level)
    }

    /// The places in the base of the points that the stabiliser of the earlier ones moves.
    pub fn base(&self) -> impl Iterator<Item = usize> {
        self.levels().map(|level| level.point)
    }

    /// The number of elements.
    pub fn order(&self) -> BigUint {
        let mut order = BigUint::from(1u8);
        self.levels().for_each(|level| order *= level.orbit.len());
        order
    }

    /// Whether `g` is an element.
    pub fn contains(&self, g: &Perm) -> bool {
        g.len() == self.inward.len() && self.sift(g.conjugate(&self.inward).images_mut()).is_none()
    }

    /// A uniformly random element.
    pub fn random(&self, rng: &mut impl Random) -> Perm {
        let mut g = Perm::identity(self.inward.len());
        for level in self.levels() {
            let back = level.way_back(rng.index(level.orbit.len()));
            for p in g.images_mut() {
                if let Some(offset) = usize::from(*p).checked_sub(level.point) {
                    *p = back[offset];
                }
            }
        }
        g.conjugate(&self.outward)
    }

    /// Elements that generate the stabiliser of the first `fixed` points of the base.
    pub fn generators(&self, fixed: usize) -> Vec<Perm> {
        let deep = self.generators.iter().filter(|(first, _)| *first >= fixed);
        deep.map(|(_, g)| g.conjugate(&self.outward)).collect()
    }

    /// The stabiliser of the first `fixed` points of the base.
    #[must_use]
    pub fn stabiliser(mut self, fixed: usize) -> Self {
        self.levels[..fixed].fill(None);
        self.generators.retain(|(first, _)| *first >= fixed);
        self
    }

    /// For each point to which the stabiliser of the first `fixed` points of the base can take the
    /// next one, an element of that stabiliser that takes it back.
    pub fn returns(&self, fixed: usize) -> Vec<Perm> {
        let identity = Perm::identity(self.inward.len());
        let Some(level) = &self.levels[fixed] else {
            return vec![identity];
        };
        let element = |place| {
            let mut g = identity.clone();
            level.apply(place, g.images_mut());
            g.conjugate(&self.outward)
        };
        (0..level.orbit.len()).map(element).collect()
    }

    /// The least of the products `k · g` with `k` in the group. Elements compare by the images of
    /// the base points in turn, and points by their place in the base.
    pub fn least(&self, g: &Perm) -> Perm {
        let mut g = g.conjugate(&self.inward);
        let mut before = g.clone();
        for level in self.levels() {
            let places = 0..level.orbit.len();
            let best = places.min_by_key(|&place| g.at(level.orbit[place]));
            if let Some(best @ 1..) = best {
                before.images_mut().copy_from_slice(&g);
                let images = g.images_mut();
                for (&back, &image) in level.way_back(best).iter().zip(&before[level.point..]) {
                    images[usize::from(back)] = image;
                }
            }
        }
        g.conjugate(&self.outward)
    }
}

/// Nearly uniform elements of a group that is known only by generators: product replacement.
struct Mixer {
    pool: Vec<Perm>,
    product: Perm,
    rng: fastrand::Rng,
}

impl Mixer {
    fn new(generators: &[Perm]) -> Self {
        let size = generators.len().max(10);
        let mut mixer = Self {
            pool: generators.iter().cycle().take(size).cloned().collect(),
            product: generators[0].clone(),
            rng: fastrand::Rng::with_seed(1),
        };
        (0..20 * size).for_each(|_| mixer.stir());
        mixer
    }

    fn stir(&mut self) {
        let size = self.pool.len();
        let i = self.rng.usize(..size);
        let j = (i + self.rng.usize(1..size)) % size;
        if let Ok([a, b]) = self.pool.get_disjoint_mut([i, j]) {
            a.apply(b);
            self.product.apply(a);
        }
    }

    fn next(&mut self) -> Perm {
        (0..4).for_each(|_| self.stir());
        self.product.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group::closure;

    fn shuffled(degree: usize, rng: &mut fastrand::Rng) -> Perm {
        let mut images: Vec<Point> = (0..degree as Point).collect();
        rng.shuffle(&mut images);
        Perm::new(images).unwrap()
    }

    #[test]
    fn chains_agree_with_the_listed_group() {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let degree = rng.usize(1..8);
            let generators: Vec<Perm> = (0..rng.usize(0..3))
                .map(|_| shuffled(degree, &mut rng).pow(rng.i64(1..4)))
                .collect();
            let elements = closure(degree, &generators, 5040).unwrap();
            let first = StabiliserChain::new(degree, &generators);
            assert_eq!(first.order(), BigUint::from(elements.len()));

            let base = shuffled(degree, &mut rng);
            let chain =
                StabiliserChain::sampled(base.clone(), &first.order(), || first.random(&mut rng));
            let chain = chain.unwrap();
            let g = shuffled(degree, &mut rng);
            assert_eq!(chain.contains(&g), elements.contains(&g));
            assert!(elements.contains(&chain.random(&mut rng)));
            let coset = elements.iter().map(|k| k.then(&g));
            let least = coset.min_by_key(|x| x.conjugate(&base.inverse()));
            assert_eq!(Some(chain.least(&g)), least);
        }
    }

    #[test]
    fn a_chain_past_its_limit_is_given_up() {
        let mut rng = fastrand::Rng::with_seed(7);
        let generators = [shuffled(5000, &mut rng), shuffled(5000, &mut rng)];
        assert!(StabiliserChain::within(5000, &generators, 1 << 20).is_none());
    }
}
