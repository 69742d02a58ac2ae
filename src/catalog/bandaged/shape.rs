//! The shape of a bandaged cube: which cubies are fused, with the colours ignored.

use std::fmt;

use super::cells::{BONDS, BondMap, CELLS, cell_name};

/// A division of the cube into connected blocks. It is held as its signature in normal form, in
/// which every bond between two cells of a block is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(u64);

/// For each cell, the least cell that `pairs` link it to.
pub(super) fn linked(pairs: impl IntoIterator<Item = [usize; 2]>) -> [usize; CELLS] {
    let mut least: [usize; CELLS] = std::array::from_fn(|cell| cell);
    for [a, b] in pairs {
        let (keep, replace) = (least[a].min(least[b]), least[a].max(least[b]));
        least = least.map(|label| if label == replace { keep } else { label });
    }
    least
}

fn linked_by_bonds(bonds: u64) -> [usize; CELLS] {
    let set = BONDS.iter().enumerate().filter(|(bit, _)| bonds >> bit & 1 == 1);
    linked(set.map(|(_, &cells)| cells))
}

/// Cells' names, joined by `+`.
pub(super) fn block_name(cells: &[usize]) -> String {
    let names: Vec<String> = cells.iter().map(|&cell| cell_name(cell)).collect();
    names.join("+")
}

impl Shape {
    /// The shape in which these bonds hold, and with them all others inside their blocks.
    pub(super) fn from_bonds(bonds: u64) -> Self {
        Self::joining(&linked_by_bonds(bonds))
    }

    /// The shape in which neighbours with equal labels are fused.
    pub(super) fn joining<T: PartialEq>(labels: &[T; CELLS]) -> Self {
        let bit = |(bit, &[a, b]): (usize, &[usize; 2])| u64::from(labels[a] == labels[b]) << bit;
        Self(BONDS.iter().enumerate().map(bit).sum())
    }

    /// For each cell, the least cell of its block.
    pub fn labels(self) -> [usize; CELLS] {
        linked_by_bonds(self.0)
    }

    /// The cells of each block of two or more.
    pub fn blocks(self) -> Vec<Vec<usize>> {
        let mut blocks = vec![Vec::new(); CELLS];
        for (cell, label) in self.labels().into_iter().enumerate() {
            blocks[label].push(cell);
        }
        blocks.retain(|block| block.len() > 1);
        blocks
    }

    /// The shape after a turn or a symmetry, unless a block is in its way.
    #[inline]
    pub(super) fn moved(self, map: &BondMap) -> Option<Self> {
        map.apply(self.0).map(Self)
    }

    /// The 27 numbers: 0 for a lone cubie, and blocks from 1 in the order of their first cells.
    pub fn cubelist(self) -> String {
        let blocks = self.blocks();
        let number = |cell| blocks.iter().position(|block| block.contains(&cell));
        let numbers = (0..CELLS).map(|cell| number(cell).map_or(0, |i| i + 1).to_string());
        numbers.collect::<Vec<_>>().join(".")
    }

    /// The blocks by their cubies' names, as in `UBL+UB,UF+F`. An unbandaged cube is `none`.
    pub fn block_list(self) -> String {
        let names: Vec<String> = self.blocks().iter().map(|b| block_name(b)).collect();
        if names.is_empty() { "none".into() } else { names.join(",") }
    }
}

/// Writes the hexadecimal signature.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::UpperHex::fmt(&self.0, f)
    }
}
