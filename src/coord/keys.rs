//! From a state to its *key*: a 64-bit hash that two states share if a coordinate has one value
//! for both. A hash table then gives that value.

use super::spec::StickerSet;
use crate::group::{Perm, Point, StabiliserChain};
use crate::space::Space;

/// The key of an odd permutation. That of an even one is 0.
const ODD: u64 = 1 << 63 | 1;

pub enum Keys {
    /// Each watched sticker's home, and where its hashes start among all. It has one for each point.
    Places {
        stickers: Vec<(Point, u32)>,
        hashes: Vec<u64>,
    },
    /// The pieces of a parity, and the slot of each point where they count.
    Parity {
        pieces: Vec<(Point, u16)>,
        slots: Vec<Option<u16>>,
    },
    /// The partners, and a hash for each point, which is that of its slot.
    Partners {
        homes: Vec<Point>,
        together: usize,
        hashes: Vec<u64>,
    },
    Coset(Box<StabiliserChain>),
    /// The space whose colours and shapes are told apart.
    Shape(Box<Space>),
}

/// A number for each point of `slots` that looks random and depends only on `seed`, and 0 for the
/// other points. With `by_slot`, all sides of a slot have the same.
fn hashes(space: &Space, slots: &[usize], by_slot: bool, seed: &[Point]) -> Vec<u64> {
    let seed = Vec::from_iter(seed.iter().flat_map(|p| p.to_le_bytes()));
    let mut stream = blake3::Hasher::new().update(&seed).finalize_xof();
    let ranges = space.slot_ranges();
    let mut hashes = vec![0; space.degree()];
    for &slot in slots {
        let mut bytes = [0; 8];
        for point in ranges[slot].clone() {
            if !by_slot || point == ranges[slot].start {
                stream.fill(&mut bytes);
            }
            hashes[point] = u64::from_le_bytes(bytes);
        }
    }
    hashes
}

fn hash_of(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(blake3::hash(bytes).as_bytes().as_chunks().0[0])
}

impl Keys {
    pub fn of_places(space: &Space, sets: &[StickerSet]) -> Self {
        let mut stickers = Vec::new();
        let mut all = Vec::new();
        for (set, number) in sets.iter().zip(0..) {
            stickers.extend(set.homes.iter().map(|&home| (home, all.len() as u32)));
            all.extend(hashes(space, &set.slots, set.by_slot, &[number]));
        }
        Self::Places { stickers, hashes: all }
    }

    pub fn of_parity(space: &Space, pieces: &[(Point, u16)], slots: &[usize]) -> Self {
        let counted = |&slot: &u16| slots.contains(&slot.into()).then_some(slot);
        Self::Parity { pieces: pieces.to_vec(), slots: space.slots.iter().map(counted).collect() }
    }

    pub fn of_partners(space: &Space, homes: &[Point], together: usize) -> Self {
        let slots = Vec::from_iter(0..space.slot_ranges().len());
        Self::Partners { homes: homes.to_vec(), together, hashes: hashes(space, &slots, true, &[]) }
    }

    /// The stickers whose places it reads.
    pub fn homes(&self, degree: usize) -> Vec<Point> {
        match self {
            Self::Places { stickers, .. } => stickers.iter().map(|sticker| sticker.0).collect(),
            Self::Parity { pieces, .. } => pieces.iter().map(|piece| piece.0).collect(),
            Self::Partners { homes, .. } => homes.clone(),
            Self::Coset(_) | Self::Shape(_) => (0..degree as Point).collect(),
        }
    }

    /// The key of the state in which sticker number `i` of [`Keys::homes`] lies on `place(i, home)`.
    #[inline(always)]
    pub fn key(&self, degree: usize, place: impl Fn(usize, Point) -> Point) -> Option<u64> {
        let state = || Perm::new((0..degree).map(|p| place(p, p as Point)).collect());
        Some(match self {
            Self::Places { stickers, hashes } => {
                let hash = |(number, &(home, start)): (usize, &(Point, u32))| {
                    hashes[start as usize + usize::from(place(number, home))]
                };
                stickers.iter().enumerate().map(hash).fold(0, u64::wrapping_add)
            }
            Self::Parity { pieces, slots } => {
                let moved = |(number, &(home, from)): (usize, &(Point, u16))| {
                    Some((from, slots[usize::from(place(number, home))]?))
                };
                let moved = Vec::from_iter(pieces.iter().enumerate().filter_map(moved));
                let crossings = |(number, a): (usize, &(u16, u16))| {
                    moved[..number].iter().filter(|b| (a.0 < b.0) != (a.1 < b.1)).count()
                };
                ODD * (moved.iter().enumerate().map(crossings).sum::<usize>() as u64 % 2)
            }
            Self::Partners { homes, together, hashes } => {
                let of_set = |(set, homes): (usize, &[Point])| {
                    let places = homes.iter().zip(set * together..).map(|(&h, i)| place(i, h));
                    let sum = places.map(|p| hashes[usize::from(p)]).fold(0, u64::wrapping_add);
                    // Without this mixing, the whole sum would not say which slots were in one set.
                    (sum ^ sum >> 32).wrapping_mul(sum | 1)
                };
                homes.chunks_exact(*together).enumerate().map(of_set).fold(0, u64::wrapping_add)
            }
            Self::Coset(group) => hash_of(bytemuck::cast_slice(&group.least(&state()?))),
            Self::Shape(space) => hash_of(bytemuck::cast_slice(&space.key(&state()?))),
        })
    }
}
