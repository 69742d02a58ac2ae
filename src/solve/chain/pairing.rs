//! The coordinate of pairing a big cube's edges.
//!
//! The phase's moves keep two halves of the slots apart, and each piece has a partner in the other
//! half. A value says, for each slot of the first half, where its piece's partner lies. That is a
//! permutation of up to 12, too many for a table of moves, so it is held as a nibble for each slot.

use super::parity::movers;
use crate::group::{Perm, Point};
use crate::space::Space;

const MOST: usize = 12;

pub struct Pairing {
    /// A point of each of two partners.
    pairs: Vec<[Point; 2]>,
    /// For each point: the number of its pair of slots, plus 16 in the second half.
    sides: Vec<u8>,
    /// For each move and each byte of the nibbles, what that byte becomes.
    moved: Vec<[[u64; 256]; MOST / 2]>,
    /// Whether the moves make only even permutations, which are then all that is numbered.
    is_even: bool,
    /// What each digit of a value counts for.
    weights: [u32; MOST],
    /// 2^55 over each of those, rounded up, which spares a division.
    reciprocals: [u64; MOST],
}

fn is_odd(partners: u64, count: usize) -> bool {
    let nibble = |i: usize| partners >> (4 * i) & 15;
    (0..count).map(|i| (i..count).filter(|&j| nibble(j) < nibble(i)).count()).sum::<usize>() % 2
        == 1
}

impl Pairing {
    /// Partners are the pieces of `slots` that the goal moves always move together. `None` unless they
    /// are pairs, which the moves keep in two halves of 3 to 12 slots.
    pub fn new(
        space: &Space,
        slots: &[usize],
        moves: &[Perm],
        goal_moves: &[Perm],
    ) -> Option<Self> {
        let ranges = space.slot_ranges();
        let orbits = Space { moves: moves.to_vec(), ..space.clone() }.slot_orbits();
        let first = |slot: usize| ranges[slot].start as Point;
        let movers = |slot| movers(space, first(slot), goal_moves.iter());
        let half = orbits[*slots.first()?];
        let (own, other): (Vec<usize>, Vec<usize>) =
            slots.iter().partition(|&&s| orbits[s] == half);
        let count = own.len();
        (count == other.len() && (3..=MOST).contains(&count)).then_some(())?;
        let (mut pairs, mut sides) = (Vec::new(), vec![u8::MAX; space.degree()]);
        for (&slot, number) in own.iter().zip(0..) {
            let partner = *other.iter().find(|&&other| movers(other) == movers(slot))?;
            (sides[ranges[partner].start] == u8::MAX).then_some(())?;
            sides[ranges[slot].clone()].fill(number);
            sides[ranges[partner].clone()].fill(number + 16);
            pairs.push([first(slot), first(partner)]);
        }
        let mut pairing = Self {
            pairs,
            sides,
            moved: Vec::new(),
            is_even: true,
            weights: [0; MOST],
            reciprocals: [0; MOST],
        };
        for m in moves {
            pairing.is_even &= !is_odd(pairing.partners_in(m)?, count);
            pairing.moved.push(pairing.tabulate(m));
        }
        let mut weight = 1;
        for place in (0..count - 1 - usize::from(pairing.is_even)).rev() {
            pairing.weights[place] = weight;
            pairing.reciprocals[place] = (1u64 << 55).div_ceil(weight.into());
            weight *= (count - place) as u32;
        }
        let solved = pairing.partners(0);
        let keeps_pairs = |m: &Perm| pairing.partners_in(m) == Some(solved);
        goal_moves.iter().all(keeps_pairs).then_some(pairing)
    }

    fn tabulate(&self, m: &Perm) -> [[u64; 256]; MOST / 2] {
        let image = |pair: usize, half: usize| {
            let pair = self.pairs.get(pair)?;
            Some(u64::from(self.sides[usize::from(m.at(pair[half]))] & 15))
        };
        let nibble = |slot, partner| Some(image(partner, 1)? << (4 * image(slot, 0)?));
        std::array::from_fn(|i| {
            std::array::from_fn(|byte| {
                nibble(2 * i, byte & 15).unwrap_or(0) | nibble(2 * i + 1, byte >> 4).unwrap_or(0)
            })
        })
    }

    /// The points whose places it reads.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.pairs.iter().flatten().copied()
    }

    pub fn size(&self) -> usize {
        self.weights[0] as usize * self.pairs.len()
    }

    /// The nibbles of `state`, unless two partners lie in one half.
    #[inline]
    fn partners_in(&self, state: &[Point]) -> Option<u64> {
        self.pairs.iter().try_fold(0, |partners, pair| {
            let [a, b] = pair.map(|p| self.sides[usize::from(state[usize::from(p)])]);
            let (low, high) = (a.min(b), a.max(b));
            (low < 16 && high >> 4 == 1).then(|| partners | u64::from(high & 15) << (4 * low))
        })
    }

    #[inline]
    pub fn read(&self, state: &[Point]) -> Option<u32> {
        let partners = self.partners_in(state)?;
        (!self.is_even || !is_odd(partners, self.pairs.len())).then(|| self.rank(partners))
    }

    #[inline(always)]
    fn rank(&self, partners: u64) -> u32 {
        // Each nibble of `lesser` counts the unused numbers below its own.
        let (mut lesser, mut rank) = (0xfedc_ba98_7654_3210_u64, 0);
        for place in 0..MOST - 1 {
            let shift = (partners >> (4 * place) & 15) * 4;
            rank += (lesser >> shift & 15) as u32 * self.weights[place];
            lesser = lesser.wrapping_sub(0x1111_1111_1111_1110 << shift);
        }
        rank
    }

    /// The nibbles of `value`.
    #[inline]
    pub fn partners(&self, mut value: u32) -> u64 {
        let (mut unused, mut partners, mut inversions) = (0xfedc_ba98_7654_3210_u64, 0, 0);
        let count = self.pairs.len();
        for (place, &weight) in self.weights[..count].iter().enumerate() {
            let digit = match self.is_even && place + 2 == count {
                true => inversions & 1,
                false => ((u64::from(value) * self.reciprocals[place]) >> 55) as u32,
            };
            (value, inversions) = (value - digit * weight, inversions + digit);
            let below = (1 << (4 * digit)) - 1;
            partners |= (unused >> (4 * digit) & 15) << (4 * place);
            unused = unused & below | unused >> 4 & !below;
        }
        partners
    }

    /// The value after move number `turn`.
    #[inline(always)]
    pub fn step(&self, partners: u64, turn: usize) -> u32 {
        let bytes = self.moved[turn].iter().zip(partners.to_le_bytes());
        self.rank(bytes.fold(0, |moved, (table, byte)| moved | table[usize::from(byte)]))
    }

    pub fn describe(&self, hasher: &mut blake3::Hasher) {
        hasher.update(bytemuck::cast_slice(self.moved.as_flattened().as_flattened()));
    }
}
