//! A subgroup pruning table in memory: lower bounds for one axis of a cube.

use std::sync::Arc;

use super::address::Address;
use super::cube::Cube;
use super::geometry::{AXES, Geometry};
use super::plain::Estimate;
use crate::kernel::CubeOps;
use crate::sys::pages::Pages;
use crate::table::{self, LINE_ENTRIES};

const LINE_BYTES: usize = table::LINE_BYTES as usize;

/// A payload in the `bound` encoding whose digests have been checked.
pub struct PatternDatabase {
    pub address: Box<Address>,
    payload: Arc<Pages>,
    base: u8,
    rotations: [Cube; AXES],
}

/// Reads a pruning table. It is small enough to live in registers.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    lines: &'a [[u8; LINE_BYTES]],
    base: u8,
}

/// Where an entry lies: its line times 256, plus its place in the line.
#[derive(Clone, Copy, Default)]
pub struct Place(u64);

impl Place {
    #[inline(always)]
    pub fn of(entry: u64) -> Self {
        Self(entry + entry / LINE_ENTRIES * (256 - LINE_ENTRIES))
    }
}

impl PatternDatabase {
    pub fn new(geometry: &Geometry, address: Box<Address>, payload: Arc<Pages>, base: u8) -> Self {
        Self { address, payload, base, rotations: *geometry.rotations() }
    }

    #[inline(always)]
    pub fn reader(&self) -> Reader<'_> {
        Reader { lines: self.payload.as_chunks().0, base: self.base }
    }

    /// At least this many moves take `cube` into the subgroup of `axis`.
    pub fn bound(&self, cube: &Cube, axis: usize) -> u8 {
        let view = cube.conjugate(&self.rotations[axis]);
        let entry = self.address.entry(&view);
        self.reader().bound(Place::of(entry))
    }
}

impl Estimate for PatternDatabase {
    fn estimate(&self, cube: &Cube) -> u8 {
        let side = |cube: &Cube| {
            let [a, b, c] = [0, 1, 2].map(|axis| self.bound(cube, axis));
            // The last move of a solution lies in the subgroup of its axis, which is reached sooner.
            a.max(b).max(c) + u8::from(a == b && b == c && *cube != Cube::SOLVED)
        };
        side(cube).max(side(&cube.inverse()))
    }
}

impl Reader<'_> {
    /// Starts to bring `place` into the cache.
    #[inline(always)]
    pub fn fetch<C: CubeOps>(self, ops: C, Place(place): Place) {
        ops.prefetch(self.lines.as_ptr().wrapping_add((place / 256) as usize).cast());
    }

    /// A lower bound on the depth of the entry at `place`.
    #[inline(always)]
    pub fn bound(self, Place(place): Place) -> u8 {
        let line = &self.lines[(place / 256) as usize];
        let code = line[(place % 256 / 4) as usize] >> (place % 4 * 2) & 3;
        std::hint::select_unpredictable(code == 0, line[LINE_BYTES - 1] >> 4, self.base + code)
    }
}
