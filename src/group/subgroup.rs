//! A small group that acts on lists of values, such as colourings, by rearranging them.

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Perm, Point, StabiliserChain, mix, orbit_ids};

/// The most bytes of a subgroup's stabiliser chain.
const MAX_BYTES: usize = 32 << 20;

/// A group with its generators. Two are equal if they have the same generators.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<Perm>", into = "Vec<Perm>")]
pub struct Subgroup {
    generators: Arc<[Perm]>,
    chain: Arc<StabiliserChain>,
    base: Arc<[BasePoint]>,
}

/// A point of the stabiliser chain's base, under the stabiliser of those before it.
#[derive(Debug)]
struct BasePoint {
    point: usize,
    /// Each point of its orbit, with an element that takes that back to it.
    returns: Vec<(usize, Perm)>,
    /// The least point of each point's orbit.
    orbits: Vec<Point>,
}

impl Subgroup {
    /// `None` unless the `generators` have this `degree`, and their group is small enough to analyse.
    pub fn new(degree: usize, mut generators: Vec<Perm>) -> Option<Self> {
        if !generators.iter().all(|g| g.len() == degree) {
            return None;
        }
        generators.retain(|g| !g.is_identity());
        let chain = StabiliserChain::within(degree, &generators, MAX_BYTES)?;
        let base_point = |point: usize| {
            let origin = |g: Perm| (usize::from(g.inverse()[point]), g);
            let returns = chain.returns(point).into_iter().map(origin).collect();
            BasePoint { point, returns, orbits: orbit_ids(degree, &chain.generators(point)) }
        };
        let base = chain.base().map(base_point).collect();
        // A file learns the degree from the generators.
        generators.extend(generators.is_empty().then(|| Perm::identity(degree)));
        Some(Self { generators: generators.into(), chain: chain.into(), base })
    }

    /// There is at least one.
    pub fn generators(&self) -> &[Perm] {
        &self.generators
    }

    pub fn degree(&self) -> usize {
        self.generators[0].len()
    }

    pub fn order(&self) -> BigUint {
        self.chain.order()
    }

    /// Whether `s⁻¹ · self · s` has the elements of `other`.
    pub fn conjugates_to(&self, s: &Perm, other: &Self) -> bool {
        self.order() == other.order()
            && self.generators.iter().all(|g| other.chain.contains(&g.conjugate(s)))
    }

    /// Whether it has the elements of `other`.
    pub fn is_same(&self, other: &Self) -> bool {
        self.conjugates_to(&Perm::identity(self.degree()), other)
    }

    /// The group that `image` makes of the generators, on `degree` points.
    pub fn map(&self, degree: usize, image: impl Fn(&Perm) -> Option<Perm>) -> Option<Self> {
        Self::new(degree, self.generators.iter().map(image).collect::<Option<_>>()?)
    }

    /// Rearranges `values`, which must all differ, into the first list in dictionary order that the
    /// group makes of them. `spare` is room for as many.
    #[inline]
    pub fn make_least<T: Copy + Ord>(&self, values: &mut [T], spare: &mut [T]) {
        for base_point in self.base.iter() {
            let least = base_point.returns.iter().min_by_key(|(point, _)| values[*point]);
            if let Some((_, back)) = least.filter(|(point, _)| *point != base_point.point) {
                back.arrange_into(values, spare);
                values.copy_from_slice(spare);
            }
        }
    }

    /// Whether some element rearranges the colours `from` into `to`.
    pub fn takes(&self, from: &[u32], to: &[u32]) -> bool {
        self.search(0, from, to, &mut FxHashSet::default())
    }

    /// Tries each way to bring the right colour to one more point of the base. Identical colours
    /// give several ways, so those that have `failed` are remembered.
    fn search(
        &self,
        depth: usize,
        from: &[u32],
        to: &[u32],
        failed: &mut FxHashSet<(usize, Vec<u32>)>,
    ) -> bool {
        let Some(base_point) = self.base.get(depth).filter(|_| from != to) else {
            return from == to;
        };
        // No element changes which colours an orbit has, and so none changes this sum.
        let sum = |colours: &[u32]| {
            let pairs = colours.iter().zip(&base_point.orbits);
            let mixed =
                pairs.map(|(&colour, &orbit)| mix(u64::from(colour) << 16 | u64::from(orbit)));
            mixed.fold(0, u64::wrapping_add)
        };
        if sum(from) != sum(to) || !failed.insert((depth, from.to_vec())) {
            return false;
        }
        let mut moved = from.to_vec();
        base_point.returns.iter().filter(|(point, _)| from[*point] == to[base_point.point]).any(
            |(_, back)| {
                back.arrange_into(from, &mut moved);
                self.search(depth + 1, &moved, to, failed)
            },
        )
    }
}

impl PartialEq for Subgroup {
    fn eq(&self, other: &Self) -> bool {
        self.generators == other.generators
    }
}

impl Eq for Subgroup {}

impl TryFrom<Vec<Perm>> for Subgroup {
    type Error = &'static str;

    fn try_from(generators: Vec<Perm>) -> Result<Self, Self::Error> {
        let degree = generators.first().ok_or("a subgroup has no generators")?.len();
        Self::new(degree, generators).ok_or("a subgroup is malformed or too large")
    }
}

impl From<Subgroup> for Vec<Perm> {
    fn from(subgroup: Subgroup) -> Self {
        subgroup.generators.to_vec()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group::closure;

    #[test]
    fn rearrangements_agree_with_the_listed_group() {
        let mut rng = fastrand::Rng::with_seed(15);
        for _ in 0..300 {
            let degree = rng.usize(1..8);
            let mut shuffled = |power: i64| {
                let mut images = Vec::from_iter(0..degree as Point);
                rng.shuffle(&mut images);
                Perm::new(images).unwrap().pow(power)
            };
            let generators = vec![shuffled(2), shuffled(6)];
            let other = shuffled(1);
            let elements = closure(degree, &generators, 5040).unwrap();
            let group = Subgroup::new(degree, generators).unwrap();
            let mut values = Vec::from_iter(other.iter().map(|&p| u32::from(p)));
            let least = elements.iter().map(|g| g.arrange(&values)).min();
            group.make_least(&mut values, &mut vec![0; degree]);
            assert_eq!(Some(values), least);

            let from = Vec::from_iter((0..degree).map(|_| rng.u32(..3)));
            let to = other.arrange(&from);
            assert_eq!(group.takes(&from, &to), elements.iter().any(|g| g.arrange(&from) == to));
        }
    }
}
