//! The coordinate of where some identical pieces lie, such as eight of a big cube's 24 centres.
//!
//! A value has a bit for each place. Three small tables make a move of it and two more give its
//! entry, where a table of moves would take hundreds of megabytes.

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
    pub size: usize,
}

impl Subset {
    /// The stickers from `homes`, unless the moves take them to more than 24 points, or the goal
    /// moves to any but those. `is_seen` must hold of all those points together.
    pub fn new(
        homes: &[Point],
        moves: &[Perm],
        goal_moves: &[Perm],
        is_seen: impl FnOnce(&[Point]) -> bool,
    ) -> Option<Self> {
        let degree = moves.first()?.len();
        let orbits = orbit_ids(degree, moves);
        let orbit = orbits[usize::from(*homes.first()?)];
        let is_near = |p: &Point| orbits[usize::from(*p)] == orbit;
        let others = (0..degree as Point).filter(|p| is_near(p) && !homes.contains(p));
        let places = Vec::from_iter(homes.iter().copied().chain(others));
        let is_kept = |m: &Perm| homes.iter().all(|&home| homes.contains(&m.at(home)));
        (places.len() <= PLACES && homes.iter().all(is_near) && goal_moves.iter().all(is_kept))
            .then_some(())?;
        is_seen(&places).then_some(())?;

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
        Some(Self { homes: homes.to_vec(), bits, moved, firsts, offsets, size: size as usize })
    }

    /// The points whose places it reads.
    pub fn points(&self) -> Vec<Point> {
        self.homes.clone()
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

    /// All values, in the order of their entries. The first is the goal.
    pub fn values(&self) -> impl Iterator<Item = u32> {
        // The next number with as many bits, by R. W. Gosper's rule (HAKMEM, item 175).
        let next = |&value: &u32| {
            let carried = value + (1 << value.trailing_zeros());
            Some(carried | (carried ^ value) >> (value.trailing_zeros() + 2))
        };
        std::iter::successors(Some((1 << self.homes.len()) - 1), next).take(self.size)
    }

    pub fn describe(&self, hasher: &mut blake3::Hasher) {
        hasher.update(&(self.homes.len() as u64).to_le_bytes());
        hasher.update(bytemuck::cast_slice(self.moved.as_flattened().as_flattened()));
    }
}
