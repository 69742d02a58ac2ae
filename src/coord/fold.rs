//! Symmetry in a product of coordinates: one row stands for all its images.
//!
//! A symmetry keeps the goal, and the image of a value after a move is the value's image after the
//! move's image. So all images follow from the move tables. A symmetry that would give some value
//! two images does not suit the coordinates, and is left out.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::coordinate::Coordinate;
use crate::sys::pages::Pages;

const UNKNOWN: u32 = u32::MAX;

/// The bits of a symmetry's number in [`Fold::rows`].
const SYMMETRY_BITS: u32 = 7;

/// The most rows that are folded.
const MAX_ROWS: usize = 1 << 24;

/// A symmetry is tested by so many moves, times the root of the number of rows. They meet a row twice
/// over 100 times.
const WALK: usize = 16;

pub struct Fold {
    /// A search reads these two at random, so they are in huge pages.
    rows: Pages,
    columns: Pages,
    /// The row of each class.
    pub classes: Vec<u32>,
    /// The image of each move under each symmetry.
    pub symmetries: Vec<Vec<usize>>,
}

/// The value of the product of `coordinates` that move number `turn` makes of `value`.
#[inline]
pub fn step_rows(coordinates: &[Arc<Coordinate>], mut value: u32, turn: usize) -> u32 {
    let (mut moved, mut weight) = (0, 1);
    for coordinate in coordinates.iter().rev() {
        let size = coordinate.size as u32;
        moved += coordinate.column_stepper(value % size)(turn) * weight;
        value /= size;
        weight *= size;
    }
    moved
}

/// The image of each value, if the symmetry that renames moves by `image` suits `column`.
fn images(column: &Coordinate, image: &[usize]) -> Option<Vec<u32>> {
    let mut images = vec![UNKNOWN; column.size];
    images[0] = 0;
    // Each value is first found from a lesser one.
    let steps = column.steps();
    for (value, outcomes) in steps.chunks(column.moves).enumerate() {
        let of_image = &steps[images[value] as usize * column.moves..][..column.moves];
        for (&outcome, &other) in outcomes.iter().zip(image) {
            let (wanted, known) = (of_image[other], &mut images[outcome as usize]);
            if *known != UNKNOWN && *known != wanted {
                return None;
            }
            *known = wanted;
        }
    }
    Some(images)
}

/// Whether a random walk over the `count` rows gives none of them two images.
fn seems_to_suit(rows: &[Arc<Coordinate>], count: usize, image: &[usize]) -> bool {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pair = (0, 0);
    let mut known = FxHashMap::from_iter([pair]);
    (0..WALK * (count.isqrt() + 16)).all(|_| {
        let turn = rng.usize(..image.len());
        pair = (step_rows(rows, pair.0, turn), step_rows(rows, pair.1, image[turn]));
        *known.entry(pair.0).or_insert(pair.1) == pair.1
    })
}

/// Those of `symmetries` that suit the coordinates, each with its image of each column. A product
/// of two that suit does so too, which spares most of them the test.
fn suiting(
    rows: &[Arc<Coordinate>],
    count: usize,
    column: &Coordinate,
    symmetries: &[Vec<usize>],
) -> FxHashMap<Vec<usize>, Vec<u32>> {
    let identity = (Vec::from_iter(0..column.moves), Vec::from_iter(0..column.size as u32));
    let mut known = FxHashMap::from_iter([identity]);
    for image in symmetries {
        let product = known.iter().find_map(|(first, columns)| {
            let mut second = vec![0; image.len()];
            first.iter().zip(image).for_each(|(&from, &to)| second[from] = to);
            let then: &Vec<u32> = known.get(&second)?;
            Some(Vec::from_iter(columns.iter().map(|&value| then[value as usize])))
        });
        let tested = || images(column, image).filter(|_| seems_to_suit(rows, count, image));
        if let Some(columns) = product.or_else(tested) {
            known.insert(image.clone(), columns);
        }
    }
    known
}

fn in_pages(numbers: &[u32]) -> Option<Pages> {
    let mut pages = Pages::zeroed(size_of_val(numbers)).ok()?;
    pages.copy_from_slice(bytemuck::cast_slice(numbers));
    Some(pages)
}

impl Fold {
    /// `symmetries` are a group, the identity first, and each gives the image of each move. `None`
    /// if only the identity suits the table.
    pub fn new(
        rows: &[Arc<Coordinate>],
        column: &Coordinate,
        symmetries: &[Vec<usize>],
    ) -> Option<Self> {
        let count = rows.iter().try_fold(1usize, |count, row| count.checked_mul(row.size))?;
        let has_one_goal = column.goals == 1 && rows.iter().all(|row| row.goals == 1);
        if !has_one_goal || count > MAX_ROWS || column.moves == 0 {
            return None;
        }
        let mut known = suiting(rows, count, column, symmetries);
        let suiting = symmetries.iter().filter_map(|image| Some((image, known.remove(image)?)));
        let (symmetries, columns): (Vec<&Vec<usize>>, Vec<_>) = suiting.unzip();
        let order = symmetries.len();
        if !(2..=1 << SYMMETRY_BITS).contains(&order) {
            return None;
        }
        let undoes =
            |a: &[usize], b: &[usize]| a.iter().enumerate().all(|(m, &image)| b[image] == m);
        let inverses = symmetries.iter().map(|a| symmetries.iter().position(|b| undoes(a, b)));
        let inverses: Vec<usize> = inverses.collect::<Option<_>>()?;
        let mut codes = vec![UNKNOWN; count];
        codes[0] = 0;
        let mut classes = vec![0];
        // For each class, its row's image under each symmetry.
        let mut members = vec![0; order];
        let mut class = 0;
        while let Some(&row) = classes.get(class) {
            for turn in 0..column.moves {
                let next = step_rows(rows, row, turn);
                if codes[next as usize] != UNKNOWN {
                    continue;
                } else if classes.len() == count {
                    return None;
                }
                for (number, image) in symmetries.iter().enumerate() {
                    let member = step_rows(rows, members[class * order + number], image[turn]);
                    let code = (classes.len() << SYMMETRY_BITS | inverses[number]) as u32;
                    members.push(member);
                    codes[member as usize] = codes[member as usize].min(code);
                }
                classes.push(next);
            }
            class += 1;
        }
        // Rows that no moves reach would need a class of their own.
        if codes.contains(&UNKNOWN) {
            return None;
        }
        Some(Self {
            rows: in_pages(&codes)?,
            columns: in_pages(&columns.concat())?,
            classes,
            symmetries: symmetries.into_iter().cloned().collect(),
        })
    }

    /// For each row: its class and the symmetry that takes it to the class's row, to be [`split`].
    #[inline(always)]
    pub fn rows(&self) -> &[u32] {
        bytemuck::cast_slice(&self.rows)
    }

    /// The image of each column under the first symmetry, then under the second, and so on.
    #[inline(always)]
    pub fn columns(&self) -> &[u32] {
        bytemuck::cast_slice(&self.columns)
    }

    /// The class of `row`, and the number of the symmetry that folds it.
    #[inline(always)]
    pub fn of(&self, row: usize) -> (usize, usize) {
        split(self.rows()[row])
    }

    pub fn bytes(&self) -> u64 {
        (self.rows.len() + self.columns.len() + 4 * self.classes.len()) as u64
    }
}

/// The class and the symmetry in a number of [`Fold::rows`].
#[inline(always)]
pub fn split(code: u32) -> (usize, usize) {
    ((code >> SYMMETRY_BITS) as usize, code as usize & ((1 << SYMMETRY_BITS) - 1))
}
