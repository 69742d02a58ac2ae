//! From a cube to its entry in a subgroup pruning table, in a few shuffles.
//!
//! The index ranks a state by dividing out one coset representative for each digit. This module does
//! the same on a [`Cube`], with representatives that it reads from the index, and then checks itself
//! against [`Index::entry`]. The search therefore cannot read a table in a layout that it does not have.

use indexmap::IndexSet;

use super::cube::Cube;
use super::geometry::Geometry;
use super::subgroups::{ORDERS, SLICES, Subgroup};
use crate::index::{Entry, Index};
use crate::kernel::{CubeOps, Half, PortableCubes};

const TWISTS: usize = 2187;
const SPLITS: usize = 128;
/// Each of the 16 symmetries, with and without the swap of two edges that keeps the parity.
const CONJUGATIONS: usize = 32;
/// How many states are compared with the index.
const SAMPLES: usize = 256;

/// The symmetry that turns a cube's corners into the representative of their class, as two products
/// on the edges. The second also divides that representative out.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(32))]
struct Conjugation {
    before: Half,
    after: Half,
}

/// A digit that a key of a few bits decides.
struct Digit<const KEYS: usize, const VALUES: usize> {
    values: [u16; KEYS],
    /// For each value, the inverse of its representative.
    undo: [Half; VALUES],
}

/// For each twist and split of the corners, their class times [`CONJUGATIONS`] plus their
/// conjugation.
///
/// A plain table would take 1 MiB, and miss the caches. But the classes of one twist lie together,
/// and most twists differ only in where theirs begin, so that they can share a row.
struct Classes {
    /// Each twist's least value, and where its row begins.
    twists: Vec<(u32, u32)>,
    rows: Vec<u16>,
}

/// An entry that is partly computed. Each step is a short chain of loads, so a loop that takes one
/// step for many cubes keeps the processor busier than a loop that takes them all.
#[derive(Clone, Copy, Default)]
pub struct PartialEntry {
    edges: Half,
    class: u32,
    slice: u16,
}

/// Computes entries of one pruning table.
pub struct Address {
    classes: Classes,
    conjugations: [Conjugation; CONJUGATIONS],
    slice: Digit<2048, 512>,
    order: Digit<256, 32>,
    flips: [u16; 2048],
    /// The bits of the corners' split and of the edges' flips that the pruning table knows.
    split_mask: usize,
    flip_mask: usize,
    orders: u64,
    flip_count: u64,
}

impl Address {
    /// Reads the layout of `index`. `None` if it is not the one that `subgroup` asks for.
    pub fn probe(geometry: &Geometry, subgroup: Subgroup, index: &Index) -> Option<Box<Self>> {
        let orders = subgroup.orders();
        let flip_count = subgroup.flips();
        if index.entries() != subgroup.entries() {
            return None;
        }
        let Entry(solved) = index.entry(&Cube::SOLVED.perm())?;
        // The states that differ from the solved one in a single digit are its representatives.
        let representatives = |stride: u64, radix: u64| {
            let first = solved - solved / stride % radix * stride;
            (0..radix).map(move |value| index.state_of_entry(Entry(first + value * stride)))
        };
        let edges = |stride, radix| representatives(stride, radix).map(|g| Cube::from_perm(&g));
        let mut address = Box::new(Self {
            classes: Classes::new(&[]),
            conjugations: [Conjugation::default(); CONJUGATIONS],
            slice: Digit::new(edges(orders * flip_count, SLICES), slice_key),
            order: Digit::new(edges(flip_count, orders), order_key),
            flips: [0; 2048],
            split_mask: if subgroup.split { SPLITS - 1 } else { 0 },
            flip_mask: flip_count as usize - 1,
            orders,
            flip_count,
        });
        for (value, cube) in edges(1, flip_count).enumerate() {
            address.flips[PortableCubes.bits(cube.edges, 4) & address.flip_mask] = value as u16;
        }
        let mut conjugations = Vec::new();
        let mut classes = vec![[None; SPLITS]; TWISTS];
        let class_size = SLICES * orders * flip_count;
        for (class, least) in representatives(class_size, subgroup.classes()).enumerate() {
            let undo = Cube::from_perm(&least).inverse();
            for (symmetry, inverse) in geometry.upright_symmetries() {
                let member = Cube::from_perm(&least.conjugate(inverse));
                let conjugation = Conjugation {
                    before: Cube::from_perm(inverse).edges,
                    after: Cube::from_perm(symmetry).then(&undo).edges,
                };
                let number = conjugations.iter().position(|known| *known == conjugation);
                let number = number.unwrap_or_else(|| {
                    conjugations.push(conjugation);
                    conjugations.len() - 1
                });
                *address.conjugations.get_mut(number)? = conjugation;
                let (twist, split) = address.corner_key(PortableCubes, member.corners);
                classes[twist][split] = Some((class * CONJUGATIONS + number) as u32);
            }
        }
        address.classes = Classes::new(&classes);
        address.agrees(geometry, index).then_some(address)
    }

    /// The entry of the cube with these corners and edges. Where a symmetry keeps the corners'
    /// digits, it may be another entry than the index gives, of the same depth.
    pub fn entry(&self, cube: &Cube) -> u64 {
        let mut partial = self.begin(PortableCubes, cube.corners, cube.edges);
        self.align(PortableCubes, &mut partial);
        self.finish(PortableCubes, &partial)
    }

    /// The first of the three steps of [`Address::entry`]: finds the corners' class.
    #[inline(always)]
    pub fn begin<C: CubeOps>(&self, ops: C, corners: C::Vector, edges: C::Vector) -> PartialEntry {
        PartialEntry {
            edges: ops.store(edges),
            class: self.classes.get(self.corner_key(ops, corners)),
            slice: 0,
        }
    }

    /// The second step: applies that class's symmetry to the edges, and finds the slice's place.
    #[inline(always)]
    pub fn align<C: CubeOps>(&self, ops: C, partial: &mut PartialEntry) {
        let conjugation = &self.conjugations[partial.class as usize % CONJUGATIONS];
        let edges = ops.edge_product(ops.load(&partial.edges), ops.load(&conjugation.after));
        let edges = ops.edge_product(ops.load(&conjugation.before), edges);
        partial.edges = ops.store(edges);
        partial.slice = self.slice.value(slice_key(ops, edges));
    }

    /// The last step: finds the slice's order and the flips.
    #[inline(always)]
    pub fn finish<C: CubeOps>(&self, ops: C, partial: &PartialEntry) -> u64 {
        let mut edges = self.slice.strip(ops, partial.slice, ops.load(&partial.edges));
        let mut entry =
            u64::from(partial.class / CONJUGATIONS as u32) * SLICES + u64::from(partial.slice);
        if self.orders == ORDERS {
            let order = self.order.value(order_key(ops, edges));
            edges = self.order.strip(ops, order, edges);
            entry = entry * ORDERS + u64::from(order);
        }
        let flips = self.flips[ops.bits(edges, 4) & self.flip_mask & 2047];
        entry * self.flip_count + u64::from(flips)
    }

    /// The twists of seven corners in base 3, and which of the seven belong to the D face.
    #[inline(always)]
    fn corner_key<C: CubeOps>(&self, ops: C, corners: C::Vector) -> (usize, usize) {
        // Bytes 3 and 7 of the product are each the value of four digits. No byte passes 80.
        let twists = ops.low_bytes(corners) >> 4 & 0x0003_0303_0303_0303;
        let sums = twists.wrapping_mul(0x0103_091b);
        let twist = (sums >> 24 & 0xff) + 81 * (sums >> 56);
        (twist as usize, ops.bits(corners, 2) & self.split_mask)
    }

    fn agrees(&self, geometry: &Geometry, index: &Index) -> bool {
        let symmetries = geometry.upright_symmetries().len() as u64;
        let mut rng = fastrand::Rng::with_seed(0);
        (0..SAMPLES).all(|_| {
            let cube = geometry.random_cube(&mut rng);
            let ours = self.entry(&cube);
            let is_symmetric = |entry| ours < index.entries() && index.weight(entry) < symmetries;
            (index.entry(&cube.perm())).is_some_and(|entry| entry.0 == ours || is_symmetric(entry))
        })
    }
}

impl Classes {
    fn new(table: &[[Option<u32>; SPLITS]]) -> Self {
        let mut rows = IndexSet::new();
        let twists = table.iter().map(|row| {
            let least =
                row.iter().flatten().min().map_or(0, |value| value - value % CONJUGATIONS as u32);
            let row = row.map(|value| value.map_or(0, |value| (value - least) as u16));
            (least, (rows.insert_full(row).0 * SPLITS) as u32)
        });
        Self { twists: twists.collect(), rows: rows.into_iter().flatten().collect() }
    }

    #[inline(always)]
    fn get(&self, (twist, split): (usize, usize)) -> u32 {
        let (least, row) = self.twists[twist];
        least + u32::from(self.rows[row as usize + split])
    }
}

impl<const KEYS: usize, const VALUES: usize> Digit<KEYS, VALUES> {
    fn new(
        representatives: impl Iterator<Item = Cube>,
        key: fn(PortableCubes, Half) -> usize,
    ) -> Self {
        let mut digit = Self { values: [0; KEYS], undo: [Cube::SOLVED.edges; VALUES] };
        for (value, cube) in representatives.enumerate() {
            digit.values[key(PortableCubes, cube.edges) % KEYS] = value as u16;
            digit.undo[value] = cube.inverse().edges;
        }
        digit
    }

    #[inline(always)]
    fn value(&self, key: usize) -> u16 {
        self.values[key % KEYS]
    }

    /// The edges without the representative of `value`.
    #[inline(always)]
    fn strip<C: CubeOps>(&self, ops: C, value: u16, edges: C::Vector) -> C::Vector {
        ops.shuffle(edges, ops.load(&self.undo[usize::from(value) % VALUES]))
    }
}

/// Which slots hold the slice's edges, which are pieces 8 to 11. Eleven slots decide the twelfth.
#[inline(always)]
fn slice_key<C: CubeOps>(ops: C, edges: C::Vector) -> usize {
    ops.bits(edges, 3)
}

/// Which of the slice's edges lies in each of its slots.
#[inline(always)]
fn order_key<C: CubeOps>(ops: C, edges: C::Vector) -> usize {
    ops.bits(edges, 0) >> 8 & 0x0f | ops.bits(edges, 1) >> 4 & 0xf0
}
