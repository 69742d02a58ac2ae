//! The coordinate of where some identical pieces lie, such as eight of a big cube's 24 centres.
//!
//! A value has a bit for each place. Three small tables make a move of it and two more give its
//! entry, where a table of moves would take hundreds of megabytes.

use std::sync::OnceLock;

use super::spec::PhaseMoves;
use crate::group::{Perm, Point, orbit_ids};

/// The most places, and half as many.
const PLACES: usize = 24;
const HALF: usize = PLACES / 2;

pub struct Subset {
    homes: Vec<Point>,
    /// The bit of each point, or 0 if the moves bring no piece there. The homes have the lowest.
    bits: Vec<u32>,
    /// For each move and each byte of a value, what that byte becomes.
    moved: Vec<[[u32; 256]; PLACES / 8]>,
    /// Entries are in the order of their values. For each upper half, the first entry that has it.
    firsts: Vec<u32>,
    /// For each lower half, how many lesser ones have as many bits.
    offsets: Vec<u32>,
    /// The value of each entry. Only generating and proving a table need it.
    values: OnceLock<Vec<u32>>,
    pub size: usize,
}

impl Subset {
    /// `homes`, and then the other points to which `moves` take the first of them.
    pub fn places(homes: &[Point], moves: &[Perm]) -> Option<Vec<Point>> {
        let orbits = orbit_ids(moves.first()?.len(), moves);
        let orbit = orbits[usize::from(*homes.first()?)];
        let mut places = Vec::from_iter((0..).zip(&orbits).filter(|p| *p.1 == orbit).map(|p| p.0));
        let count = places.len();
        places.retain(|p| !homes.contains(p));
        (homes.len() + places.len() == count).then(|| [homes, &places].concat())
    }

    /// The stickers from `homes`, unless the moves take them to more than 24 points, or the goal
    /// moves to any but those.
    pub fn new(homes: &[Point], phase: &PhaseMoves) -> Option<Self> {
        let (moves, degree) = (phase.moves(), phase.space.degree());
        let places = Self::places(homes, moves)?;
        let is_kept = |m: &Perm| homes.iter().all(|&home| homes.contains(&m.at(home)));
        if places.len() > PLACES || !phase.goal_moves.iter().flatten().all(is_kept) {
            return None;
        }
        let mut bits = vec![0; degree];
        places.iter().zip(0..).for_each(|(&p, bit)| bits[usize::from(p)] = 1 << bit);
        let image = |m: &Perm, value: usize| {
            let filled = places.iter().enumerate().filter(|(bit, _)| value >> bit & 1 == 1);
            filled.map(|(_, &p)| bits[usize::from(m.at(p))]).sum()
        };
        let tabulate =
            |m| std::array::from_fn(|i| std::array::from_fn(|byte| image(m, byte << (8 * i))));
        let moved = moves.iter().map(tabulate).collect();

        // How many lower halves have each number of bits.
        let mut counts = [0; PLACES + 1];
        let mut count = |low: u32| {
            counts[low.count_ones() as usize] += 1;
            counts[low.count_ones() as usize] - 1
        };
        let offsets = (0..1 << places.len().min(HALF)).map(&mut count).collect();
        let mut size = 0;
        let first = |high: u32| {
            let own = homes.len().checked_sub(high.count_ones() as usize);
            let next = size + own.map_or(0, |own| counts[own]);
            std::mem::replace(&mut size, next)
        };
        let firsts = (0..1 << places.len().saturating_sub(HALF)).map(first).collect();
        let (homes, size) = (homes.to_vec(), size as usize);
        Some(Self { homes, bits, moved, firsts, offsets, values: OnceLock::new(), size })
    }

    /// The value of `state`, unless a piece lies where the moves could not have brought it.
    #[inline]
    pub fn read(&self, state: &[Point]) -> Option<u32> {
        let bit = |&home: &Point| self.bits[usize::from(state[usize::from(home)])];
        let value = self.homes.iter().map(bit).fold(0, |value, bit| value | bit);
        (value.count_ones() as usize == self.homes.len()).then_some(value)
    }

    /// The value after move number `turn`.
    #[inline(always)]
    pub fn step(&self, value: u32, turn: usize) -> u32 {
        let bytes = self.moved[turn].iter().zip(value.to_le_bytes());
        bytes.fold(0, |moved, (table, byte)| moved | table[usize::from(byte)])
    }

    #[inline(always)]
    pub fn entry(&self, value: u32) -> u32 {
        self.firsts[value as usize >> HALF] + self.offsets[value as usize % (1 << HALF)]
    }

    /// The value of `entry`. That of the first is the goal.
    #[inline]
    pub fn value(&self, entry: u32) -> u32 {
        // The next number with as many bits, by R. W. Gosper's rule (HAKMEM, item 175).
        let next = |&value: &u32| {
            let carried = value + (1 << value.trailing_zeros());
            Some(carried | (carried ^ value) >> (value.trailing_zeros() + 2))
        };
        let all = std::iter::successors(Some((1 << self.homes.len()) - 1), next);
        self.values.get_or_init(|| all.take(self.size).collect())[entry as usize]
    }
}
