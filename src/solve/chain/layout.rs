//! A table's entries: a column for each value of its last coordinate, and a row for each value of
//! the others.

use std::sync::Arc;

use super::coordinate::Coordinate;
use super::fold::Fold;
use crate::solve::chain_error::PhaseFault;

/// The most coordinates of one table.
pub const MAX_FACTORS: usize = 4;

/// A table with fewer entries is not reduced by symmetry, which would slow its look-ups.
const LEAST_FOLDED: u64 = 1 << 25;

const MAX_ENTRIES: u64 = u32::MAX as u64;

pub struct Layout {
    pub coordinates: Vec<Arc<Coordinate>>,
    pub fold: Option<Fold>,
    pub rows: usize,
    pub columns: usize,
}

impl Layout {
    pub fn new(
        coordinates: Vec<Arc<Coordinate>>,
        symmetries: &[Vec<usize>],
    ) -> Result<Self, PhaseFault> {
        let (column, leading) = match coordinates.split_last() {
            Some(parts) if coordinates.len() <= MAX_FACTORS => parts,
            _ => return Err(PhaseFault::Table("no list of pieces, or more than 4")),
        };
        if !leading.is_empty() && coordinates.iter().any(|c| c.formula().is_some()) {
            return Err(PhaseFault::Table(
                "pairs that can lie in too many ways to stand beside another list",
            ));
        }
        let rows = leading.iter().fold(1u64, |rows, row| rows.saturating_mul(row.size as u64));
        let entries = |rows: u64| rows.saturating_mul(column.size as u64);
        let is_large = !leading.is_empty() && entries(rows) >= LEAST_FOLDED && rows <= MAX_ENTRIES;
        let fold = is_large.then(|| Fold::new(leading, column, symmetries)).flatten();
        let rows = fold.as_ref().map_or(rows, |fold| fold.classes.len() as u64);
        if entries(rows) > MAX_ENTRIES {
            return Err(PhaseFault::Table("more than 2^32 entries"));
        }
        Ok(Self { columns: column.size, coordinates, fold, rows: rows as usize })
    }

    pub fn entries(&self) -> usize {
        self.rows * self.columns
    }

    /// A hash of all that decides the depths and their order.
    pub fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new_derive_key("twistbase phase table 1");
        self.coordinates
            .iter()
            .for_each(|coordinate| _ = hasher.update(coordinate.digest.as_bytes()));
        self.fold.iter().for_each(|fold| _ = hasher.update(bytemuck::cast_slice(&fold.rows)));
        hasher.finalize()
    }
}
