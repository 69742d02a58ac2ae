//! Permuting the columns of 128 rows at once.
//!
//! Rows lie along memory, so moving a column means moving single bits. But once 128 rows are
//! transposed, a column is 16 bytes, and moves with one load and one store. A transposition takes
//! 256 columns at a time. It first trades bits within each group of 8 rows, so that a byte is a
//! piece of a column, and then interleaves the bytes of the 16 groups.

use std::io;

use rayon::prelude::*;

use super::Kernel;
use super::reached::keep_new;
use super::vector::{Vector, VectorJob};
use crate::sys::pages::Pages;
use crate::sys::prefetch;

pub const TILE_ROWS: usize = 128;

/// The bytes of a row that one transposition takes.
const VECTOR: usize = 32;
/// How many vectors of a row are read in one go. Memory serves longer runs better, but all 128 of
/// them should stay in the first cache.
const RUN: usize = 4;

type Bytes = [u8; VECTOR];

/// For each vector of a run, each bit of a byte and each group of rows: those strips of 32 columns.
#[repr(align(64))]
struct Strips([[[Bytes; 16]; 8]; RUN]);

/// Where `column` is after a transposition: its last eight bits come in another order.
fn place(column: usize) -> usize {
    column & !255 | (column & 7) << 5 | (column >> 3 & 15) << 1 | column >> 7 & 1
}

/// Undoes [`place`].
fn column(place: usize) -> usize {
    place & !255 | place >> 5 & 7 | (place >> 1 & 15) << 3 | (place & 1) << 7
}

/// Permutations of the columns.
pub struct TileMaps {
    columns: usize,
    /// The number of places: the columns, rounded up to whole vectors.
    places: usize,
    /// For each map and place, the new place as a `u32`. What is no column goes to one past the end.
    targets: Pages,
}

impl TileMaps {
    /// `list` gives, for one of `count` maps, the new column of each column.
    pub fn new(
        columns: usize,
        count: usize,
        list: impl Fn(usize, &mut Vec<u64>) + Sync,
    ) -> io::Result<Self> {
        let places = columns.next_multiple_of(8 * VECTOR);
        let mut targets = Pages::zeroed(4 * count * places)?;
        let maps = bytemuck::cast_slice_mut::<u8, u32>(&mut targets).par_chunks_mut(places);
        maps.enumerate().for_each_init(Vec::new, |images, (map, targets)| {
            list(map, images);
            targets.fill(places as u32);
            for (column, &image) in images.iter().enumerate() {
                // Tiles follow the maps unchecked, and rely on this.
                assert!(image < columns as u64);
                targets[place(column)] = place(image as usize) as u32;
            }
        });
        Ok(Self { columns, places, targets })
    }

    pub fn count(&self) -> usize {
        self.targets.len() / 4 / self.places
    }

    /// The memory that they take.
    pub fn bytes(&self) -> u64 {
        self.targets.len() as u64
    }

    /// The bytes of a row, rounded up to whole vectors.
    pub fn padded(&self) -> usize {
        self.places / 8
    }

    fn get(&self, map: usize) -> &[u32] {
        &bytemuck::cast_slice(&self.targets)[map * self.places..][..self.places]
    }

    /// ORs one row, which starts `source`, into `target` through `map`, a set bit at a time.
    pub fn add_row(&self, map: usize, source: &[u8], target: &mut [u8]) {
        let targets = self.get(map);
        for (number, word) in source[..self.padded()].as_chunks::<8>().0.iter().enumerate() {
            let mut bits = u64::from_le_bytes(*word);
            while bits != 0 {
                let to =
                    column(targets[place(64 * number + bits.trailing_zeros() as usize)] as usize);
                if to < self.columns {
                    target[to / 8] |= 1 << (to % 8);
                }
                bits &= bits - 1;
            }
        }
    }
}

/// A sum of 128 rows' permuted columns, in transposed form.
pub struct Tile<'a> {
    kernel: Kernel,
    maps: &'a TileMaps,
    /// 16 bytes for each place, and for the one past the end.
    sums: Vec<Bytes>,
    strips: Box<Strips>,
    empty_row: Vec<u8>,
}

impl<'a> Tile<'a> {
    pub fn new(kernel: Kernel, maps: &'a TileMaps) -> Self {
        Self {
            kernel,
            maps,
            sums: vec![[0; VECTOR]; maps.places / 2 + 1],
            strips: Box::new(Strips([[[[0; VECTOR]; 16]; 8]; RUN])),
            empty_row: vec![0; maps.padded()],
        }
    }

    /// ORs in the rows that start at the first of `starts` in `plane`, permuted by `map`. The
    /// second are those of the next call, which are asked for meanwhile.
    pub fn add(&mut self, map: usize, plane: &[u8], starts: [&[Option<usize>; TILE_ROWS]; 2]) {
        let row = |start: Option<usize>| start.map_or(&self.empty_row[..], |at| &plane[at..]);
        let rows = starts[0].map(|start| row(start)[..self.maps.padded()].as_ptr());
        let coming = starts[1].map(|start| plane.as_ptr().wrapping_add(start.unwrap_or(0)));
        self.kernel.run_vectors(Add { tile: self, map, rows: &rows, coming: &coming });
    }

    /// ORs its first rows into those that start at these bytes of `out`, and is empty again. Rows
    /// there are [`TileMaps::padded`].
    pub fn drain(&mut self, out: &mut [u8], starts: &[usize]) {
        self.kernel.run_vectors(Drain { tile: self, out, starts });
    }

    /// Of the states in the padded row `reached`, keeps those that are in none of the `visited`
    /// rows nor in `next`, and adds them to `next`. Returns their number, and that of all that are
    /// visited now.
    pub fn settle(&self, reached: &mut [u8], visited: [&[u8]; 2], next: &mut [u8]) -> (u32, u32) {
        self.kernel.run_vectors(Settle { reached, visited, next })
    }
}

/// Transposes the bits of each byte across 8 vectors.
#[inline(always)]
unsafe fn transpose_bits<V: Vector>(v: &mut [V; 8]) {
    // SAFETY: the caller has the instructions.
    unsafe {
        for i in [0, 2, 4, 6] {
            [v[i], v[i + 1]] = v[i].trade::<1>(v[i + 1], 0x55);
        }
        for i in [0, 1, 4, 5] {
            [v[i], v[i + 2]] = v[i].trade::<2>(v[i + 2], 0x33);
        }
        for i in [0, 1, 2, 3] {
            [v[i], v[i + 4]] = v[i].trade::<4>(v[i + 4], 0x0f);
        }
    }
}

/// Transposes the bytes of each half across 16 vectors.
#[inline(always)]
unsafe fn transpose_bytes<V: Vector>(mut v: [V; 16]) -> [V; 16] {
    for _ in 0..4 {
        let before = v;
        for i in 0..8 {
            // SAFETY: the caller has the instructions.
            [v[2 * i], v[2 * i + 1]] = unsafe { before[i].interleave(before[i + 8]) };
        }
    }
    v
}

struct Add<'a, 'b> {
    tile: &'a mut Tile<'b>,
    map: usize,
    rows: &'a [*const u8; TILE_ROWS],
    coming: &'a [*const u8; TILE_ROWS],
}

impl VectorJob for Add<'_, '_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<V: Vector>(self) {
        let Tile { maps, sums, strips, .. } = self.tile;
        let sums = sums.as_mut_ptr().cast::<u8>();
        let strips = &mut strips.0;
        // Rows start anywhere in a cache line, so a run's last bytes may be in one more.
        let lines = maps.padded().min(RUN * VECTOR).div_ceil(64);
        let ask = |rows: &[*const u8], at: usize, lines: usize| {
            for row in rows {
                (0..lines).for_each(|line| prefetch(row.wrapping_add(at + 64 * line)));
            }
        };
        for (run, targets) in maps.get(self.map).chunks(RUN * 256).enumerate() {
            let start = run * RUN * VECTOR;
            let targets = targets.as_chunks::<256>().0;
            for (group, rows) in self.rows.as_chunks::<8>().0.iter().enumerate() {
                for (vector, strips) in strips[..targets.len()].iter_mut().enumerate() {
                    // SAFETY: the caller has the instructions. Each row has a vector for each 256
                    // targets, and a vector is as large as its bytes.
                    unsafe {
                        let mut v = rows.map(|row| {
                            row.add(start + vector * VECTOR).cast::<V>().read_unaligned()
                        });
                        transpose_bits(&mut v);
                        for (strips, v) in strips.iter_mut().zip(v) {
                            strips[group].as_mut_ptr().cast::<V>().write_unaligned(v);
                        }
                    }
                }
            }
            // The next run is asked for a little at a time, while this one is worked through.
            let (coming, at, lines) = if start + RUN * VECTOR < maps.padded() {
                (self.rows, start + RUN * VECTOR + 63, lines)
            } else {
                (self.coming, 0, lines + 1)
            };
            let mut coming = coming.chunks(TILE_ROWS.div_ceil(8 * targets.len()));
            for (strips, targets) in strips.iter().zip(targets) {
                for (strips, targets) in strips.iter().zip(targets.as_chunks::<32>().0) {
                    ask(coming.next().unwrap_or_default(), at, lines);
                    // SAFETY: the caller has the instructions, 16 vectors are as large as their
                    // bytes, and `TileMaps::new` has checked every target.
                    unsafe {
                        let columns =
                            transpose_bytes(strips.as_ptr().cast::<[V; 16]>().read_unaligned());
                        for (v, pair) in columns.into_iter().zip(targets.as_chunks::<2>().0) {
                            v.or_halves_into(pair.map(|target| sums.add(16 * target as usize)));
                        }
                    }
                }
            }
        }
    }
}

struct Drain<'a, 'b> {
    tile: &'a mut Tile<'b>,
    out: &'a mut [u8],
    starts: &'a [usize],
}

impl VectorJob for Drain<'_, '_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<V: Vector>(self) {
        let Tile { maps, sums, strips, .. } = self.tile;
        let strips = &mut strips.0;
        for (run, sums) in sums[..maps.places / 2].chunks_mut(RUN * 128).enumerate() {
            let start = run * RUN * VECTOR;
            let count = sums.len() / 128;
            for (strips, sums) in
                strips.as_flattened_mut().iter_mut().zip(sums.as_chunks_mut::<16>().0)
            {
                // SAFETY: the caller has the instructions, and 16 vectors are as large as their
                // bytes.
                unsafe {
                    let rows = transpose_bytes(sums.as_ptr().cast::<[V; 16]>().read_unaligned());
                    strips.as_mut_ptr().cast::<[V; 16]>().write_unaligned(rows);
                }
                *sums = [[0; VECTOR]; 16];
            }
            for (group, starts) in self.starts.chunks(8).enumerate() {
                for &row in starts {
                    let coming = self.out.as_ptr().wrapping_add(row + start + RUN * VECTOR);
                    (0..RUN * VECTOR)
                        .step_by(64)
                        .for_each(|line| prefetch(coming.wrapping_add(line)));
                }
                for (vector, strips) in strips[..count].iter().enumerate() {
                    // SAFETY: the caller has the instructions, and a vector is as large as its bytes.
                    let rows: [Bytes; 8] = unsafe {
                        let mut v = std::array::from_fn(|bit| {
                            strips[bit][group].as_ptr().cast::<V>().read_unaligned()
                        });
                        transpose_bits(&mut v);
                        std::mem::transmute_copy(&v)
                    };
                    for (bits, row) in rows.iter().zip(starts) {
                        let out = &mut self.out[row + start + vector * VECTOR..][..VECTOR];
                        let sum: Bytes = std::array::from_fn(|i| out[i] | bits[i]);
                        out.copy_from_slice(&sum);
                    }
                }
            }
        }
    }
}

struct Settle<'a> {
    reached: &'a mut [u8],
    visited: [&'a [u8]; 2],
    next: &'a mut [u8],
}

impl VectorJob for Settle<'_> {
    type Output = (u32, u32);

    #[inline(always)]
    unsafe fn run<V: Vector>(self) -> (u32, u32) {
        keep_new(self.reached, self.visited, self.next)
    }
}
