//! One digit of a rank: a feature, and a coset representative for each of its values.
//!
//! To *strip* a digit from a state is to follow the state by the inverse of the digit's
//! representative. That sets the digit to 0, and leaves the next one ready to be read.

use rustc_hash::FxHashMap;

use super::Feature;
use super::room::with_room;
use super::subset::Subset;
use crate::group::{Perm, Point};
use crate::space::Space;

const ABSENT: u32 = u32::MAX;

/// A feature's values under one group of the series, numbered by their representatives.
#[derive(Clone, Debug)]
pub struct Digit {
    feature: Feature,
    /// The home points whose places decide the value.
    watched: Vec<Point>,
    radix: u64,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    Listed(Listed),
    Subset(Subset),
}

/// Representatives that are stored, one after another.
#[derive(Clone, Debug)]
struct Listed {
    degree: usize,
    representatives: Vec<Point>,
    inverses: Vec<Point>,
    lookup: Lookup,
}

#[derive(Clone, Debug)]
enum Lookup {
    /// A feature of one piece is decided by the place of one of its points.
    ByPlace(Vec<u32>),
    ByKey(FxHashMap<u64, u32>),
}

impl Digit {
    /// `None` if two of the `representatives` give the feature the same value, or there is none.
    pub(super) fn listed(
        space: &Space,
        feature: Feature,
        representatives: &[Perm],
    ) -> Option<Self> {
        let slot = |&p: &Point| space.slots[usize::from(p)];
        let numbered = representatives.iter().zip(0..);
        let mut watched: Vec<Point> = feature.points().collect();
        let lookup = match &feature.blocks[..] {
            [block]
                if feature.trades.is_none()
                    && !feature.is_sign
                    && !block.is_empty()
                    && block.iter().all(|p| slot(p) == slot(&block[0])) =>
            {
                let mut values = vec![ABSENT; space.degree()];
                for (g, value) in numbered {
                    for &p in block {
                        let old = std::mem::replace(&mut values[usize::from(g.at(p))], value);
                        if old != ABSENT {
                            return None;
                        }
                    }
                }
                watched.truncate(1);
                Lookup::ByPlace(values)
            }
            _ => {
                let keys = numbered.map(|(g, value)| (feature.key(|i| g.at(watched[i])), value));
                let values: FxHashMap<u64, u32> = keys.collect();
                if values.len() != representatives.len() {
                    return None;
                }
                Lookup::ByKey(values)
            }
        };
        let mut forward = Vec::new();
        let mut inverses = Vec::new();
        for g in representatives {
            forward.extend_from_slice(g);
            inverses.extend_from_slice(&g.inverse());
        }
        let listed = Listed { degree: space.degree(), representatives: forward, inverses, lookup };
        (!representatives.is_empty()).then_some(Self {
            feature,
            watched,
            radix: representatives.len() as u64,
            values: Values::Listed(listed),
        })
    }

    /// The digit for which slots some identical pieces fill.
    pub(super) fn of_subset(space: &Space, subset: Subset) -> Self {
        let ranges = space.slot_ranges();
        let sides = |&p: &Point| ranges[usize::from(space.slots[usize::from(p)])].clone();
        let points = subset.homes().iter().flat_map(sides).map(|p| p as Point);
        Self {
            feature: Feature::set(points.collect()),
            watched: subset.homes().to_vec(),
            radix: subset.radix(),
            values: Values::Subset(subset),
        }
    }

    /// The feature whose values the digit numbers.
    pub fn feature(&self) -> &Feature {
        &self.feature
    }

    /// The number of values.
    pub fn radix(&self) -> u64 {
        self.radix
    }

    /// The digit as a subset, if its representatives are not stored.
    pub fn subset(&self) -> Option<&Subset> {
        match &self.values {
            Values::Subset(subset) => Some(subset),
            Values::Listed(_) => None,
        }
    }

    /// The representatives that are stored, in order. A subset has none.
    pub(super) fn representatives(&self) -> impl Iterator<Item = &[Point]> {
        match &self.values {
            Values::Subset(_) => [].chunks(1),
            Values::Listed(listed) => listed.representatives.chunks(listed.degree.max(1)),
        }
    }

    /// Permutations that generate every representative.
    pub(super) fn generators(&self) -> Vec<Perm> {
        let listed = self.representatives().filter_map(|g| Perm::new(g.to_vec()));
        listed.chain(self.subset().into_iter().flat_map(Subset::generators)).collect()
    }

    /// The places to which the representatives take `point`, some more than once.
    fn reach(&self, point: Point) -> Vec<Point> {
        match &self.values {
            Values::Subset(subset) => subset.same_sides(point).collect(),
            Values::Listed(Listed { degree, representatives, .. }) => {
                representatives[usize::from(point)..].iter().step_by(*degree).copied().collect()
            }
        }
    }

    /// The value of a state whose watched points are at `places`, and from which all earlier
    /// digits are stripped. This digit is stripped from the places `later`.
    #[inline(always)]
    fn take(&self, places: &[Point], later: &mut [Point]) -> Option<u64> {
        let listed = match &self.values {
            Values::Listed(listed) => listed,
            Values::Subset(subset) => return subset.take(places, later),
        };
        let value = match &listed.lookup {
            Lookup::ByPlace(values) => values[usize::from(places[0])],
            Lookup::ByKey(values) => *values.get(&self.feature.key(|i| places[i]))?,
        };
        if value == ABSENT {
            return None;
        }
        let inverse = &listed.inverses[value as usize * listed.degree..][..listed.degree];
        later.iter_mut().for_each(|p| *p = inverse[usize::from(*p)]);
        Some(value.into())
    }

    /// Reads the digit of `g` and strips it, which leaves `g` in the next group of the series.
    #[inline]
    pub fn strip(&self, g: &mut [Point]) -> Option<u64> {
        if let [home] = self.watched[..] {
            return self.take(&[g[usize::from(home)]], g);
        }
        with_room(self.watched.len(), |places| {
            crate::group::compose(&self.watched, g, places);
            self.take(places, g)
        })
    }

    /// Follows `points` by the representative of `value`.
    #[inline]
    pub fn restore(&self, value: u64, points: &mut [Point]) {
        match &self.values {
            Values::Subset(subset) => subset.restore(value, points),
            Values::Listed(Listed { degree, representatives, .. }) => {
                let forward = &representatives[value as usize * degree..][..*degree];
                points.iter_mut().for_each(|p| *p = forward[usize::from(*p)]);
            }
        }
    }
}

/// Whether the first of `digits` is the side of a two-sided space.
pub fn has_side(digits: &[Digit]) -> bool {
    digits.first().is_some_and(|digit| digit.feature.is_sign && digit.radix == 2)
}

/// How many of the first `digits` of `space` are its shape or its side: 0 or 1. Every row has those.
pub fn leading(space: &Space, digits: &[Digit]) -> usize {
    usize::from(space.blocking.is_some() || has_side(digits))
}

/// The product of the radices of `digits`, which are some of an index's.
pub fn span(digits: &[Digit]) -> u64 {
    digits.iter().map(Digit::radix).product()
}

/// The home points whose places decide `digits`, in the order that [`read_all`] takes them.
pub fn watched(digits: &[Digit]) -> Vec<Point> {
    digits.iter().flat_map(|digit| &digit.watched).copied().collect()
}

/// The points that some last `digits` and a tail on the points `tail` depend on: wherever their
/// pieces can be. `symmetries` has at least the identity.
pub fn used_points(digits: &[Digit], tail: &[Point], symmetries: &[Perm]) -> Vec<Point> {
    let mut used = vec![false; symmetries[0].len()];
    let features = digits.iter().flat_map(|digit| digit.feature.points());
    let mut waiting: Vec<Point> = features.chain(tail.iter().copied()).collect();
    while let Some(p) = waiting.pop() {
        if !std::mem::replace(&mut used[usize::from(p)], true) {
            let moved = digits.iter().flat_map(|digit| digit.reach(p));
            let images = moved.chain(symmetries.iter().map(|s| s.at(p)));
            waiting.extend(images.filter(|&q| !used[usize::from(q)]));
        }
    }
    (0..used.len() as Point).filter(|&p| used[usize::from(p)]).collect()
}

/// Strips all of `digits` from `g`, and returns their mixed-radix number.
#[inline]
pub fn strip_all(digits: &[Digit], g: &mut [Point]) -> Option<u64> {
    digits.iter().try_fold(0, |number, digit| Some(number * digit.radix + digit.strip(g)?))
}

/// The mixed-radix number of `digits`, from only the places of the [`watched`] points. Any further
/// `places` have the digits stripped from them. This is quicker than [`strip_all`], but cannot tell
/// a state that the moves do not reach.
#[inline]
pub fn read_all(digits: &[Digit], mut places: &mut [Point]) -> Option<u64> {
    let mut number = 0;
    for digit in digits {
        let (own, later) = places.split_at_mut(digit.watched.len());
        number = number * digit.radix + digit.take(own, later)?;
        places = later;
    }
    Some(number)
}

/// Undoes [`strip_all`]: follows `points` by the representatives of `number`, the last digit's first.
#[inline]
pub fn restore_all(digits: &[Digit], mut number: u64, points: &mut [Point]) {
    for digit in digits.iter().rev() {
        digit.restore(number % digit.radix, points);
        number /= digit.radix;
    }
}

/// The state in which `digits` have this `number`, and all later digits are 0.
pub fn first_state(digits: &[Digit], number: u64, degree: usize) -> Vec<Point> {
    let mut g: Vec<Point> = (0..degree as Point).collect();
    restore_all(digits, number, &mut g);
    g
}
