//! The entries of a product of coordinates: a column for each value of the last, and a row for each
//! value of the others. With symmetry there is a row for each class of those.

use std::sync::Arc;

use indexmap::IndexSet;

use super::CoordError;
use super::coordinate::{Coordinate, Formula};
use super::fold::{Fold, step_rows};
use super::spec::Spec;

/// The most coordinates of one product.
pub const MAX_COORDINATES: usize = 4;

const MAX_ENTRIES: u64 = u32::MAX as u64;

pub struct Product {
    pub coordinates: Vec<Arc<Coordinate>>,
    pub fold: Option<Fold>,
    pub rows: usize,
    pub columns: usize,
    /// Some moves, by their numbers. If there are any, the goals are all that these make of the solved
    /// puzzle, such as the states in which two orbits show the same pattern. Otherwise each
    /// coordinate has goals of its own.
    pub joint_moves: Vec<usize>,
}

impl Product {
    /// The product of `coordinates`, reduced by those of `symmetries` that suit them. Those are a
    /// group with the identity first, or none, and each gives the number of every move's image.
    pub fn new(
        coordinates: Vec<Arc<Coordinate>>,
        symmetries: &[Vec<usize>],
    ) -> Result<Self, CoordError> {
        let (last, leading) = match coordinates.split_last() {
            Some(parts) if coordinates.len() <= MAX_COORDINATES => parts,
            _ => return Err(CoordError::TooManyCoordinates),
        };
        let must_be_alone = |c: &Arc<Coordinate>| c.formula().is_some() || c.dead_end.is_some();
        // A subset may give the rows, but the columns need a move table.
        let has_subset_rows =
            matches!(leading, [first] if matches!(first.spec, Spec::Subset { .. }));
        let others = &coordinates[usize::from(has_subset_rows)..];
        if !leading.is_empty() && others.iter().any(must_be_alone) {
            return Err(CoordError::NotAlone);
        }
        let fold = if leading.is_empty() { None } else { Fold::new(leading, last, symmetries) };
        let rows = match &fold {
            Some(fold) => fold.classes.len() as u64,
            None => Self::values(leading),
        };
        if rows.saturating_mul(last.size as u64) > MAX_ENTRIES {
            return Err(CoordError::TooManyEntries);
        }
        let columns = last.size;
        Ok(Self { columns, coordinates, fold, rows: rows as usize, joint_moves: Vec::new() })
    }

    /// The product with these [`Product::joint_moves`], which its symmetries must keep.
    pub fn with_joint_moves(self, joint_moves: Vec<usize>) -> Result<Self, CoordError> {
        if !joint_moves.is_empty() && self.leading().is_empty() {
            return Err(CoordError::NothingAlike);
        }
        Ok(Self { joint_moves, ..self })
    }

    /// How many values `coordinates` have together.
    pub fn values(coordinates: &[Arc<Coordinate>]) -> u64 {
        coordinates.iter().fold(1, |count, next| count.saturating_mul(next.size as u64))
    }

    pub fn entries(&self) -> usize {
        self.rows * self.columns
    }

    pub fn moves(&self) -> usize {
        self.last().moves
    }

    /// The coordinates of the rows.
    pub fn leading(&self) -> &[Arc<Coordinate>] {
        &self.coordinates[..self.coordinates.len() - 1]
    }

    /// The coordinate of the columns.
    pub fn last(&self) -> &Coordinate {
        &self.coordinates[self.coordinates.len() - 1]
    }

    /// The symmetries that reduce it. There are none, or more than the identity.
    pub fn symmetries(&self) -> &[Vec<usize>] {
        self.fold.as_ref().map_or(&[], |fold| &fold.symmetries)
    }

    /// The bytes of the tables that fold it.
    pub fn fold_bytes(&self) -> u64 {
        self.fold.as_ref().map_or(0, Fold::bytes)
    }

    /// The entries of the goals, in order.
    pub fn goals(&self) -> Vec<usize> {
        if !self.joint_moves.is_empty() {
            return self.joint_goals();
        }
        let mut entries = vec![0];
        for next in &self.coordinates {
            let with_each_goal = |entry: &usize| entry * next.size..entry * next.size + next.goals;
            entries = entries.iter().flat_map(with_each_goal).collect();
        }
        entries
    }

    fn joint_goals(&self) -> Vec<usize> {
        let mut found = IndexSet::from([(0, 0)]);
        let mut entries = Vec::new();
        while let Some(&(row, column)) = found.get_index(entries.len()) {
            for &turn in &self.joint_moves {
                let next_row = step_rows(self.leading(), row, turn);
                found.insert((next_row, self.last().step(column, turn)));
            }
            let row = row as usize;
            let (class, symmetry) = self.fold.as_ref().map_or((row, 0), |fold| fold.of(row));
            entries.push(class * self.columns + self.column_image(column, symmetry) as usize);
        }
        entries.sort_unstable();
        entries.dedup();
        entries
    }

    /// Whether its depths are needed only up to the first large level. A pairing's later levels take
    /// ten times as long, for bounds that only the few nodes near a search's root could use.
    pub fn ends_early(&self) -> bool {
        matches!(self.last().formula(), Some(Formula::Pairing(_)))
    }

    /// The row that move number `turn` takes `row` to, and the number of the symmetry that folds it.
    #[inline]
    pub fn row_after(&self, row: usize, turn: usize) -> (usize, usize) {
        match &self.fold {
            Some(fold) => fold.of(step_rows(self.leading(), fold.classes[row], turn) as usize),
            None => (step_rows(self.leading(), row as u32, turn) as usize, 0),
        }
    }

    /// The image of `column` under the symmetry with this number.
    #[inline]
    pub fn column_image(&self, column: u32, symmetry: usize) -> u32 {
        let Some(fold) = &self.fold else { return column };
        fold.columns()[symmetry * self.columns + column as usize]
    }

    /// How many maps of the columns there are: one for each symmetry and move, in that order.
    pub fn map_count(&self) -> usize {
        self.symmetries().len().max(1) * self.moves()
    }

    /// The column that the map with this `number` takes each column to.
    pub fn column_map(&self, number: usize) -> impl Iterator<Item = u32> {
        let (symmetry, turn) = (number / self.moves(), number % self.moves());
        let columns = 0..self.columns as u32;
        columns.map(move |column| self.column_image(self.last().step(column, turn), symmetry))
    }
}
