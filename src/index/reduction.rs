//! Symmetry classes of the leading digits. A reduced table stores the states whose leading digits,
//! the *prefix*, spell the least number of their class.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::digit::{Digit, conjugate_into, span, spelled, strip_all, with_room};
use crate::group::{Perm, Point};

const UNSEEN: u8 = u8::MAX;

/// The classes of the prefix under a group of symmetries.
#[derive(Clone, Debug)]
pub struct Reduction {
    /// The group, the identity first.
    pub(super) symmetries: Vec<Perm>,
    inverses: Vec<Perm>,
    /// How many digits the prefix has.
    pub(super) prefix: usize,
    /// The least number of each class, in ascending order.
    pub(super) classes: Vec<u32>,
    /// How many numbers each class has.
    pub(super) sizes: Vec<u8>,
    /// For each number, the first symmetry that makes it least. It falls out of finding the
    /// classes; a reduction that was read from a file has none, and tries every symmetry.
    fold: Vec<u8>,
}

impl Reduction {
    pub(super) fn new(symmetries: Vec<Perm>, prefix: usize, classes: Vec<(u32, u8)>) -> Self {
        let (classes, sizes) = classes.into_iter().unzip();
        Self {
            inverses: symmetries.iter().map(Perm::inverse).collect(),
            symmetries,
            prefix,
            classes,
            sizes,
            fold: Vec::new(),
        }
    }

    /// Finds the classes of `digits`, whose stabiliser the symmetries must keep.
    pub(super) fn find(symmetries: Vec<Perm>, digits: &[Digit]) -> Option<Self> {
        let all = Self::new(symmetries, digits.len(), Vec::new());
        let numbers: FxHashMap<&Perm, u8> = all.symmetries.iter().zip(0..=u8::MAX).collect();
        let quotients = |undo: &Perm| -> Option<Vec<u8>> {
            let products = all.symmetries.iter().map(|s| undo.then(s));
            products.map(|s| numbers.get(&s).copied()).collect()
        };
        let quotients: Vec<Vec<u8>> = all.inverses.iter().map(quotients).collect::<Option<_>>()?;
        let count = u32::try_from(span(digits)).ok()?;
        let fold: Vec<AtomicU8> = (0..count).map(|_| AtomicU8::new(UNSEEN)).collect();

        // Two threads may meet the same class. They then write the same bytes.
        let visit = |number: u32| {
            let g = spelled(digits, number.into(), all.symmetries[0].len());
            let images = (0..all.symmetries.len()).map(|s| all.image(digits, &g, s, u64::MAX));
            let images: Vec<u64> = images.collect::<Option<_>>()?;
            let least = *images.iter().min()?;
            let takers: Vec<usize> = (0..images.len()).filter(|&s| images[s] == least).collect();
            for (&image, quotients) in images.iter().zip(&quotients) {
                fold[image as usize].store(takers.iter().map(|&s| quotients[s]).min()?, Relaxed);
            }
            Some((least as u32, (images.len() / takers.len()) as u8))
        };
        let unseen = |&number: &u32| fold[number as usize].load(Relaxed) == UNSEEN;
        let classes = (0..count).into_par_iter().filter(unseen).map(visit);
        let mut classes: Vec<(u32, u8)> = classes.collect::<Option<_>>()?;
        classes.par_sort_unstable();
        classes.dedup();
        Some(Self {
            fold: fold.into_iter().map(AtomicU8::into_inner).collect(),
            ..Self::new(all.symmetries, digits.len(), classes)
        })
    }

    pub(super) fn expect(&mut self, digits: &[Digit], calls: u64) {
        let digits = &digits[..self.prefix];
        if self.fold.is_empty()
            && calls.saturating_mul(self.symmetries.len() as u64) > 4 * span(digits)
        {
            self.fold =
                Self::find(self.symmetries.clone(), digits).map_or(Vec::new(), |found| found.fold);
        }
    }

    /// The number that `digits` spell for the image of `g` under symmetry `s`, or any number of at
    /// least `bound` if it is one.
    #[inline]
    fn image(&self, digits: &[Digit], g: &[Point], s: usize, bound: u64) -> Option<u64> {
        with_room(g.len(), |image| {
            self.conjugate(g, s, image);
            let (mut number, mut weight) = (0, span(digits));
            for digit in digits {
                weight = u64::from(weight as u32 / digit.radix() as u32);
                number += weight * digit.strip(image)? as u64;
                if number >= bound {
                    break;
                }
            }
            Some(number)
        })
    }

    /// Writes the image of `g` under symmetry `s` to `out`.
    #[inline]
    pub fn conjugate(&self, g: &[Point], s: usize, out: &mut [Point]) {
        conjugate_into(g, &self.symmetries[s], &self.inverses[s], out);
    }

    /// The first symmetry that makes the prefix of `g` least.
    pub fn folding(&self, digits: &[Digit], g: &[Point]) -> Option<usize> {
        let digits = &digits[..self.prefix];
        if !self.fold.is_empty() {
            let number = self.image(digits, g, 0, u64::MAX)?;
            return Some(usize::from(self.fold[number as usize]));
        }
        let (mut best, mut least) = (0, u64::MAX);
        for s in 0..self.symmetries.len() {
            let number = self.image(digits, g, s, least)?;
            if number < least {
                (best, least) = (s, number);
            }
        }
        Some(best)
    }

    /// Strips the prefix from `g`, and returns its class if it is the least of one.
    pub fn strip(&self, digits: &[Digit], g: &mut [Point]) -> Option<usize> {
        let number = strip_all(&digits[..self.prefix], g)?;
        self.classes.binary_search(&(number as u32)).ok()
    }

    /// The least prefix of `class`.
    pub fn least(&self, class: usize) -> u64 {
        self.classes[class].into()
    }

    /// How many digits the prefix has.
    pub fn prefix(&self) -> usize {
        self.prefix
    }

    /// The number of prefixes in each class.
    pub fn sizes(&self) -> &[u8] {
        &self.sizes
    }
}

/// For each number of digits from none to all, whether `symmetries` keep the subgroup that leaves
/// those digits 0. That subgroup is generated by the later representatives and by the colouring's
/// stabiliser, which they keep anyway; `rest` adds generators for a tail.
pub fn kept_cuts(digits: &[Digit], rest: &[Perm], symmetries: &[Perm]) -> Vec<bool> {
    let mut kept = vec![true; digits.len() + 1];
    let mut test = |g: &[Point], level: usize, s: &Perm, inverse: &Perm| {
        with_room(g.len(), |image| {
            conjugate_into(g, s, inverse, image);
            let stays = |digit: &&Digit| digit.strip(image) == Some(0);
            let zeros = digits[..level].iter().take_while(stays).count();
            kept[zeros + 1..=level].fill(false);
        });
    };
    for s in symmetries.iter().filter(|s| !s.is_identity()) {
        let inverse = s.inverse();
        rest.iter().for_each(|g| test(g, digits.len(), s, &inverse));
        for (level, digit) in digits.iter().enumerate().skip(1) {
            (1..digit.radix()).for_each(|v| test(digit.representative(v), level, s, &inverse));
        }
    }
    kept
}
