//! Coordinates with too many values for a table of moves, whose moves are worked out instead.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::pairing::Pairing;
use super::subset::Subset;
use super::values::UNSEEN;
use crate::group::Point;
use crate::progress::Progress;
use crate::sys::pages::Pages;

/// Entries are searched in blocks of this many.
const BLOCK: usize = 1 << 14;

/// A pairing's search ends at a level that has more than one in so many entries. Going on would
/// take ten times as long, for bounds that only the few nodes near a search's root could use.
const LAST_SHARE: usize = 20;

pub enum Formula {
    Pairing(Pairing),
    Subset(Subset),
}

impl Formula {
    pub fn size(&self) -> usize {
        match self {
            Self::Pairing(pairing) => pairing.size(),
            Self::Subset(subset) => subset.size,
        }
    }

    /// The points whose places it reads.
    pub fn points(&self) -> Vec<Point> {
        match self {
            Self::Pairing(pairing) => pairing.points().collect(),
            Self::Subset(subset) => subset.points(),
        }
    }

    /// The value of `state`, if it has one.
    #[inline]
    pub fn read(&self, state: &[Point]) -> Option<u32> {
        match self {
            Self::Pairing(pairing) => pairing.read(state),
            Self::Subset(subset) => subset.read(state),
        }
    }

    /// What gives the value that each move, by its number, makes of `value`.
    #[inline(always)]
    pub fn stepper(&self, value: u32) -> impl Fn(usize) -> u32 {
        let partners = if let Self::Pairing(pairing) = self { pairing.partners(value) } else { 0 };
        move |turn| match self {
            Self::Pairing(pairing) => pairing.step(partners, turn),
            Self::Subset(subset) => subset.step(value, turn),
        }
    }

    /// The entry of `value` in its table. That of the goal is the first.
    #[inline(always)]
    pub fn entry(&self, value: u32) -> u32 {
        match self {
            Self::Pairing(_) => value,
            Self::Subset(subset) => subset.entry(value),
        }
    }

    /// Tells `hasher` all that decides the depths.
    pub fn describe(&self, hasher: &mut blake3::Hasher) {
        match self {
            Self::Pairing(pairing) => pairing.describe(hasher),
            Self::Subset(subset) => subset.describe(hasher),
        }
    }

    /// Finds a bound for each value, with so many `moves`. The first of `pages` must be [`UNSEEN`], one
    /// for each entry. `None` if it is cancelled.
    pub fn search(&self, moves: usize, pages: &mut Pages, progress: &dyn Progress) -> Option<()> {
        let (mut frontier, share) = match self {
            Self::Pairing(_) => (vec![0], LAST_SHARE),
            Self::Subset(subset) => (subset.values().take(1).collect(), 1),
        };
        let (mut depth, most, shared) = (0, BLOCK.max(self.size() / share), pages.shared());
        let entry = |value: u32| &shared[self.entry(value) as usize];
        shared[0].store(0, Relaxed);
        while !frontier.is_empty() && frontier.len() <= most && depth < UNSEEN - 2 {
            depth += 1;
            let expand = |values: &[u32]| {
                let (mut found, mut next) = (Vec::new(), Vec::new());
                for values in values.chunks(8) {
                    next.clear();
                    for step in values.iter().map(|&value| self.stepper(value)) {
                        let after = (0..moves).map(step);
                        next.extend(after.inspect(|&value| crate::sys::prefetch(entry(value))));
                    }
                    // Two threads may both find an entry, which only repeats a little work.
                    let new = next.iter().filter(|&&value| entry(value).load(Relaxed) == UNSEEN);
                    found.extend(new.inspect(|&&value| entry(value).store(depth, Relaxed)));
                }
                progress.advance((found.len() * share.div_ceil(2)) as u64);
                (!progress.cancelled()).then_some(found)
            };
            let found: Option<Vec<Vec<u32>>> = frontier.par_chunks(BLOCK).map(expand).collect();
            frontier = found?.concat();
        }
        let rest = if frontier.is_empty() { UNSEEN } else { depth + 1 };
        let blocks = pages[..self.size()].par_chunks_mut(1 << 20);
        blocks.for_each(|block| block.iter_mut().for_each(|depth| *depth = rest.min(*depth)));
        Some(())
    }
}
