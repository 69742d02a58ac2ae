//! The search that finds the depths of a phase's table.

use std::sync::Arc;

use rayon::prelude::*;

use super::coordinate::Coordinate;
use super::fold::step_product;
use super::layout::Layout;
use super::values::UNSEEN;
use crate::progress::Progress;
use crate::sys::pages::Pages;

/// Writes the depth of each entry to the first of `pages`, or 254 if it is deeper. `None` if that is
/// cancelled.
pub fn search(layout: &Layout, pages: &mut Pages, progress: &dyn Progress) -> Option<()> {
    let depths = &mut pages[..layout.entries()];
    depths.par_chunks_mut(1 << 20).for_each(|block| block.fill(UNSEEN));
    match &layout.coordinates[..] {
        [only] => match only.formula() {
            Some(formula) => formula.search(only.moves, pages, progress),
            None => search_values(only, depths, progress),
        },
        _ => Levels::new(layout).search(depths, progress),
    }
}

fn search_values(
    coordinate: &Coordinate,
    depths: &mut [u8],
    progress: &dyn Progress,
) -> Option<()> {
    let mut queue = Vec::from_iter(0..coordinate.goals as u32);
    depths[..coordinate.goals].fill(0);
    let mut done = 0;
    // Any move can be undone, but for a blocked one. The value that those give is the last.
    let last = coordinate.size as u32 - 1;
    let is_blocked = (0..coordinate.moves).all(|turn| coordinate.step(last, turn) == last);
    let is_dead_end = |value: u32| is_blocked && value == last;
    while let Some(&value) = queue.get(done) {
        let depth = (depths[value as usize] + 1).min(UNSEEN - 1);
        for &next in &coordinate.steps()[value as usize * coordinate.moves..][..coordinate.moves] {
            if depths[next as usize] == UNSEEN && !is_dead_end(next) {
                depths[next as usize] = depth;
                queue.push(next);
            }
        }
        done += 1;
    }
    (!progress.cancelled()).then_some(())
}

/// The search of a product. A move takes a row to a row, so each thread writes only its own, and
/// reads the frontier from a plane of bits.
pub struct Levels<'a> {
    layout: &'a Layout,
    leading: &'a [Arc<Coordinate>],
    /// For each symmetry and each move, what both make of each column, and the inverse of that.
    pub forward: Vec<Vec<u32>>,
    backward: Vec<Vec<u32>>,
    moves: usize,
}

impl<'a> Levels<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let (leading, last) = layout.coordinates.split_at(layout.coordinates.len() - 1);
        let (column, unchanged) = (&last[0], Vec::from_iter(0..layout.columns as u32));
        let images = layout.fold.as_ref().map_or(&unchanged[..], |fold| &fold.columns);
        let maps = images.chunks(layout.columns).flat_map(|image| {
            let map =
                |turn| unchanged.iter().map(|&c| image[column.step(c, turn) as usize]).collect();
            Vec::<Vec<u32>>::from_iter((0..column.moves).map(map))
        });
        let forward = Vec::from_iter(maps);
        let invert = |map: &Vec<u32>| {
            let mut inverse = unchanged.clone();
            map.iter().zip(0..).for_each(|(&image, own)| inverse[image as usize] = own);
            inverse
        };
        let backward = forward.iter().map(invert).collect();
        Self { layout, leading, forward, backward, moves: column.moves }
    }

    /// The row that a move leads to, and the number of its map of columns.
    pub fn source(&self, row: usize, turn: usize) -> (usize, usize) {
        let Some(fold) = &self.layout.fold else {
            return (step_product(self.leading, row as u32, turn) as usize, turn);
        };
        let (class, symmetry) =
            fold.of(step_product(self.leading, fold.classes[row], turn) as usize);
        (class, symmetry * self.moves + turn)
    }

    fn search(&self, depths: &mut [u8], progress: &dyn Progress) -> Option<()> {
        let Layout { coordinates, rows, columns, .. } = self.layout;
        let goal_rows = self.leading.iter().fold(vec![0], |rows, next| {
            rows.iter().flat_map(|row| (0..next.goals).map(move |g| row * next.size + g)).collect()
        });
        let goals = coordinates[self.leading.len()].goals;
        goal_rows.iter().for_each(|row| depths[row * columns..][..goals].fill(0));
        let words = columns.div_ceil(64);
        let (mut plane, mut counts) = (vec![0u64; rows * words], vec![0; *rows]);
        let (mut open, together) = (depths.len(), (1usize << 14).div_ceil(*columns));
        for depth in 0..UNSEEN - 1 {
            let lines = plane.par_chunks_mut(words).zip(depths.par_chunks(*columns));
            lines.zip(&mut counts).with_min_len(together).for_each(|((bits, row), count)| {
                bits.fill(0);
                let found = memchr::memchr_iter(depth, row);
                *count = found.map(|column| bits[column / 64] |= 1 << (column % 64)).count();
            });
            let frontier: usize = counts.iter().sum();
            open -= frontier;
            progress.advance(frontier as u64);
            if frontier == 0 || open == 0 {
                return Some(());
            }
            let lines = depths.par_chunks_mut(*columns).enumerate().with_min_len(together);
            lines.try_for_each_init(Vec::new, |waiting, (number, row)| {
                let sources = (0..self.moves).map(|turn| self.source(number, turn));
                let sources = sources.filter(|&(source, _)| counts[source] > 0);
                let sources = sources.map(|(source, map)| (&plane[source * words..][..words], map));
                match open < 3 * frontier {
                    true => self.pull(row, sources, depth + 1, waiting),
                    false => self.push(row, sources, depth + 1),
                }
                (number % (16 * together) != 0 || !progress.cancelled()).then_some(())
            })?;
        }
        // What is left is deeper than a byte can say.
        depths.iter_mut().for_each(|depth| *depth = (*depth).min(UNSEEN - 1));
        Some(())
    }

    fn push<'p>(
        &self,
        row: &mut [u8],
        sources: impl Iterator<Item = (&'p [u64], usize)>,
        depth: u8,
    ) {
        for (bits, map) in sources {
            for (mut word, targets) in bits.iter().copied().zip(self.backward[map].chunks(64)) {
                while word != 0 {
                    let entry = &mut row[targets[word.trailing_zeros() as usize] as usize];
                    (*entry, word) = ((*entry).min(depth), word & (word - 1));
                }
            }
        }
    }

    fn pull<'p>(
        &self,
        row: &mut [u8],
        sources: impl Iterator<Item = (&'p [u64], usize)>,
        depth: u8,
        waiting: &mut Vec<u32>,
    ) {
        waiting.resize(row.len() + 1, 0);
        let mut left = 0;
        for (entry, column) in row.iter_mut().zip(0..) {
            waiting[left] = column;
            left += usize::from(*entry == UNSEEN);
            *entry = (*entry).min(depth);
        }
        for (bits, map) in sources {
            let (map, before) = (&self.forward[map], std::mem::take(&mut left));
            for place in 0..before {
                let column = waiting[place];
                let source = map[column as usize] as usize;
                waiting[left] = column;
                left += (!bits[source / 64] >> (source % 64) & 1) as usize;
            }
            if left == 0 {
                break;
            }
        }
        waiting[..left].iter().for_each(|&column| row[column as usize] = UNSEEN);
    }
}
