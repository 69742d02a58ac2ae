//! The key of a state's symmetry class: one chosen image of the state, packed into words.
//!
//! Making all 48 images of a cube to take the least would be slow. Instead each value of each cell
//! has a random score of 16 bits, and the chosen image is the one whose scores have the least sum.
//! A table has, for each cell and value, the scores that it comes to under all the symmetries. So
//! adding one row for each cell, in vectors, scores every image, and only the best one is made.
//! Images that tie are all made and compared, which also counts the state's own symmetries.

use std::ops::Range;

use super::cells::{CellSource, Cells};
use crate::group::Perm;

/// Rows of scores are padded to one of these lengths, for which the sum is compiled.
const LANES: [usize; 5] = [8, 24, 48, 128, 256];

/// Where a cell lies in its word.
#[derive(Clone, Copy)]
struct Field {
    shift: u8,
    mask: u16,
}

/// How the states of one space become keys. The lowest bit of a key is set, so none is all zeros.
pub struct Keys<'a> {
    pub cells: Cells<'a>,
    /// The cells of each word.
    words: Vec<Range<usize>>,
    fields: Vec<Field>,
    /// How each symmetry makes its image, the identity first.
    images: Vec<Vec<CellSource>>,
    /// The number of each cell's first row of scores.
    rows: Vec<usize>,
    scores: Vec<i16>,
    lanes: usize,
}

impl<'a> Keys<'a> {
    /// `group` has at most 255 symmetries, the identity first. It is not used if its scores would
    /// take more than `room` bytes.
    pub fn new(mut cells: Cells<'a>, group: &[Perm], room: u64) -> Self {
        let mut words = Vec::new();
        let mut fields = Vec::new();
        let mut rows = Vec::new();
        let mut first = 0;
        let mut used = 1;
        let mut row_count = 0;
        for cell in 0..cells.len() {
            let bits = cells.radix(cell).next_power_of_two().ilog2().max(1);
            if used + bits > 64 {
                words.push(first..cell);
                (first, used) = (cell, 0);
            }
            fields.push(Field { shift: used as u8, mask: u16::MAX >> (16 - bits) });
            rows.push(row_count);
            used += bits;
            row_count += cells.radix(cell);
        }
        words.push(first..cells.len());

        let lanes = LANES.into_iter().find(|&lanes| lanes >= group.len()).unwrap_or(usize::MAX);
        let fits = (2 * row_count as u64).saturating_mul(lanes as u64) <= room;
        let group = if fits { group } else { &group[..1] };
        let images = Vec::from_iter(group.iter().map(|symmetry| cells.image(symmetry)));
        let mut scores = Vec::new();
        if group.len() > 1 {
            let mut rng = fastrand::Rng::with_seed(14);
            let own = Vec::from_iter((0..row_count).map(|_| rng.i16(..)));
            scores.resize(row_count * lanes, 0);
            for (lane, image) in images.iter().enumerate() {
                for (cell, &source) in image.iter().enumerate() {
                    for value in 0..cells.radix(source.from as usize) {
                        scores[(rows[source.from as usize] + value) * lanes + lane] =
                            own[rows[cell] + usize::from(cells.look_up(source, value as u16))];
                    }
                }
            }
        }
        Self { cells, words, fields, images, rows, scores, lanes }
    }

    /// The words of a key.
    pub fn width(&self) -> usize {
        self.words.len()
    }

    /// The most states that share a key.
    pub fn order(&self) -> usize {
        self.images.len()
    }

    /// Writes the state that `key` holds to `state`.
    pub fn unpack(&self, key: &[u64], state: &mut [u16]) {
        for (cells, word) in self.words.iter().zip(key) {
            for (cell, field) in state[cells.clone()].iter_mut().zip(&self.fields[cells.clone()]) {
                *cell = (word >> field.shift) as u16 & field.mask;
            }
        }
    }

    /// Writes the image of `state` under symmetry number `symmetry` to `key`.
    #[inline(always)]
    fn pack(&self, state: &[u16], symmetry: usize, key: &mut [u64]) {
        let image = &self.images[symmetry];
        for (cells, word) in self.words.iter().zip(key.iter_mut()) {
            let parts = image[cells.clone()].iter().zip(&self.fields[cells.clone()]);
            *word = parts.fold(0, |word, (&source, field)| {
                let value = self.cells.look_up(source, state[source.from as usize]);
                word | u64::from(value) << field.shift
            });
        }
        key[0] |= 1;
    }

    /// Writes the key of the class of `state` to `key`, and returns how many states the class has.
    #[inline]
    pub fn classify(&self, state: &[u16], key: &mut [u64]) -> u8 {
        match self.lanes {
            _ if self.order() == 1 => {
                self.pack(state, 0, key);
                1
            }
            8 => self.choose::<8>(state, key),
            24 => self.choose::<24>(state, key),
            48 => self.choose::<48>(state, key),
            128 => self.choose::<128>(state, key),
            _ => self.choose::<256>(state, key),
        }
    }

    #[inline(never)]
    fn choose<const N: usize>(&self, state: &[u16], key: &mut [u64]) -> u8 {
        let table = self.scores.as_chunks::<N>().0;
        let order = self.order() as i16;
        // The padding scores worst. If it ties nonetheless, it is left out below.
        let mut sums: [i16; N] =
            std::array::from_fn(|lane| if (lane as i16) < order { 0 } else { i16::MAX });
        for (&first, &value) in self.rows.iter().zip(state) {
            for (sum, &score) in sums.iter_mut().zip(&table[first + usize::from(value)]) {
                *sum = sum.wrapping_add(score);
            }
        }
        let least = sums.iter().fold(i16::MAX, |least, &sum| least.min(sum));
        // Without branches, so that this is vector code too.
        let mut ties = 0u16;
        let mut best = 0u16;
        for (lane, &sum) in sums.iter().enumerate() {
            ties = ties.wrapping_add(u16::from(sum == least));
            best |= if sum == least { lane as u16 } else { 0 };
        }
        if ties > 1 {
            return self.break_tie(state, &sums[..self.order()], least, key);
        }
        self.pack(state, best.into(), key);
        order as u8
    }

    /// Takes the least image among those whose sum is `least`. As many symmetries give that image
    /// as keep the state.
    #[cold]
    fn break_tie(&self, state: &[u16], sums: &[i16], least: i16, key: &mut [u64]) -> u8 {
        let mut image = vec![0; key.len()];
        let mut keeping = 0;
        for symmetry in (0..sums.len()).filter(|&symmetry| sums[symmetry] == least) {
            self.pack(state, symmetry, &mut image);
            if keeping == 0 || image[..] < *key {
                key.copy_from_slice(&image);
                keeping = 0;
            }
            keeping += usize::from(image == key);
        }
        (self.order() / keeping) as u8
    }
}
