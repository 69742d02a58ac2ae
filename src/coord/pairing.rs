//! The coordinate of pairing a big cube's edges.
//!
//! The phase's moves keep two halves of the slots apart, and each piece has a partner in the other
//! half. A value says, for each slot of the first half, where its piece's partner lies. That is a
//! permutation of up to 12, too many for a table of moves, so it is held as a nibble for each slot.

use super::spec::PhaseMoves;
use crate::group::{Perm, Point};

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
    /// The weight of each digit of a value.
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
    /// `None` unless there are 3 to 12 `pairs`, the moves keep the first of each among the slots of
    /// the firsts and the second among the others, and the goal moves keep the pairs together.
    pub fn new(pairs: &[[Point; 2]], phase: &PhaseMoves) -> Option<Self> {
        let (space, count) = (&phase.space, pairs.len());
        if !(3..=MOST).contains(&count) {
            return None;
        }
        let ranges = space.slot_ranges();
        let mut sides = vec![u8::MAX; space.degree()];
        for (pair, number) in pairs.iter().zip(0..) {
            for (&point, half) in pair.iter().zip([0, 16]) {
                if sides[usize::from(point)] != u8::MAX {
                    return None;
                }
                sides[ranges[space.slot_of(point)].clone()].fill(number + half);
            }
        }
        let half = |point: Point| sides[usize::from(point)] >> 4;
        let keeps_halves = |m: &Perm| pairs.iter().flatten().all(|&p| half(m.at(p)) == half(p));
        if !phase.moves().iter().all(keeps_halves) {
            return None;
        }
        let mut pairing = Self {
            pairs: pairs.to_vec(),
            sides,
            moved: Vec::new(),
            is_even: true,
            weights: [0; MOST],
            reciprocals: [0; MOST],
        };
        for m in phase.moves() {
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
        phase.goal_moves.iter().flatten().all(keeps_pairs).then_some(pairing)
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
            let digit = if self.is_even && place + 2 == count {
                inversions & 1
            } else {
                ((u64::from(value) * self.reciprocals[place]) >> 55) as u32
            };
            value -= digit * weight;
            inversions += digit;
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
}
