//! One digit of a rank: a feature, and a coset representative for each of its values.

use rustc_hash::FxHashMap;

use super::Feature;
use crate::group::{Perm, Point, compose};
use crate::space::Space;

const ABSENT: u32 = u32::MAX;
/// The most digits that [`read_all`] takes.
pub const MAX_READ: usize = 16;

/// A feature's values under one group of the chain, numbered by their representatives.
#[derive(Clone, Debug)]
pub struct Digit {
    feature: Feature,
    degree: usize,
    radix: usize,
    representatives: Vec<Point>,
    inverses: Vec<Point>,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    /// A feature of one piece is decided by the place of one of its points.
    ByPlace(Point, Vec<u32>),
    ByKey(FxHashMap<u64, u32>),
}

impl Digit {
    /// `None` if two of the `representatives` give the feature the same value, or there is none.
    pub(super) fn new(space: &Space, feature: Feature, representatives: &[Perm]) -> Option<Self> {
        let slot = |&p: &Point| space.slots[usize::from(p)];
        let numbered = representatives.iter().zip(0..);
        let values = match &feature.blocks[..] {
            [block] if !block.is_empty() && block.iter().all(|p| slot(p) == slot(&block[0])) => {
                let mut values = vec![ABSENT; space.degree()];
                for (g, value) in numbered {
                    for &p in block {
                        let old = std::mem::replace(&mut values[usize::from(g.at(p))], value);
                        (old == ABSENT).then_some(())?;
                    }
                }
                Values::ByPlace(block[0], values)
            }
            _ => {
                let keys = numbered.map(|(g, value)| (feature.key(|p| g.at(p)), value));
                let values: FxHashMap<u64, u32> = keys.collect();
                (values.len() == representatives.len()).then_some(Values::ByKey(values))?
            }
        };
        let (mut forward, mut inverses) = (Vec::new(), Vec::new());
        for g in representatives {
            forward.extend_from_slice(g);
            inverses.extend_from_slice(&g.inverse());
        }
        (!representatives.is_empty()).then_some(Self {
            feature,
            degree: space.degree(),
            radix: representatives.len(),
            representatives: forward,
            inverses,
            values,
        })
    }

    /// What the digit tells.
    pub fn feature(&self) -> &Feature {
        &self.feature
    }

    /// The number of values.
    pub fn radix(&self) -> usize {
        self.radix
    }

    /// The representative of `value`.
    #[inline]
    pub fn representative(&self, value: usize) -> &[Point] {
        &self.representatives[value * self.degree..][..self.degree]
    }

    /// The inverse of the representative of `value`.
    #[inline]
    pub fn inverse(&self, value: usize) -> &[Point] {
        &self.inverses[value * self.degree..][..self.degree]
    }

    /// The digit of the state with these images, from which all earlier digits are stripped.
    #[inline]
    pub fn value(&self, image: impl Fn(Point) -> Point) -> Option<usize> {
        let value = match &self.values {
            Values::ByPlace(home, values) => values[usize::from(image(*home))],
            Values::ByKey(values) => *values.get(&self.feature.key(image))?,
        };
        (value != ABSENT).then_some(value as usize)
    }

    /// Reads the digit of `g` and strips it, which leaves `g` in the next group of the chain.
    #[inline]
    pub fn strip(&self, g: &mut [Point]) -> Option<usize> {
        let value = self.value(|p| g[usize::from(p)])?;
        if value != 0 {
            let inverse = self.inverse(value);
            g.iter_mut().for_each(|p| *p = inverse[usize::from(*p)]);
        }
        Some(value)
    }
}

/// The product of the radices of `digits`, which are some of an index's.
pub fn span(digits: &[Digit]) -> u64 {
    digits.iter().map(|digit| digit.radix as u64).product()
}

/// Strips all of `digits` from `g`, and returns the number that they spell.
#[inline]
pub fn strip_all(digits: &[Digit], g: &mut [Point]) -> Option<u64> {
    digits
        .iter()
        .try_fold(0, |number, digit| Some(number * digit.radix as u64 + digit.strip(g)? as u64))
}

/// The number that `digits` spell for the state with these images. Only the points that they read
/// are followed, which is quicker than stripping and cannot tell whether the rest end up at home.
#[inline]
pub fn read_all(digits: &[Digit], image: impl Fn(Point) -> Point) -> Option<u64> {
    let mut inverses: [&[Point]; MAX_READ] = [&[]; MAX_READ];
    digits.iter().enumerate().try_fold(0, |number, (count, digit)| {
        let stripped = |p| inverses[..count].iter().fold(image(p), |p, g| g[usize::from(p)]);
        let value = digit.value(stripped)?;
        inverses[count] = digit.inverse(value);
        Some(number * digit.radix as u64 + value as u64)
    })
}

/// Undoes [`strip_all`]: follows `g` by the representatives of `number`, the last digit's first.
#[inline]
pub fn restore_all(digits: &[Digit], mut number: u64, g: &mut [Point]) {
    for digit in digits.iter().rev() {
        let forward = digit.representative((number % digit.radix as u64) as usize);
        g.iter_mut().for_each(|p| *p = forward[usize::from(*p)]);
        number /= digit.radix as u64;
    }
}

/// The state that `digits` spell `number` for, with all later digits 0.
pub fn spelled(digits: &[Digit], number: u64, degree: usize) -> Vec<Point> {
    let mut g: Vec<Point> = (0..degree as Point).collect();
    restore_all(digits, number, &mut g);
    g
}

/// Runs `work` on room for `len` items, which is on the stack for the usual small degrees.
#[inline]
pub fn with_room<T: Copy + Default, R>(len: usize, work: impl FnOnce(&mut [T]) -> R) -> R {
    if len <= 64 {
        work(&mut [T::default(); 64][..len])
    } else {
        work(&mut vec![T::default(); len])
    }
}

/// Writes `s⁻¹ · g · s` to `out`, given the inverse of `s`.
#[inline]
pub fn conjugate_into(g: &[Point], s: &[Point], inverse: &[Point], out: &mut [Point]) {
    compose(inverse, g, out);
    out.iter_mut().for_each(|p| *p = s[usize::from(*p)]);
}
