//! Looking many nodes up in a pruning table that is a product of coordinates.
//!
//! The table is asked about many nodes at once, in passes. Each pass asks the memory for all that the next
//! one will read, so no look-up waits for another.

use std::sync::Arc;

use super::budget::Claim;
use crate::coord::{self, Coordinate, MaskForm, Masks, Product};
use crate::sys::pages::Pages;
use crate::sys::prefetch;

/// A node of the search that is to be expanded.
#[derive(Clone, Copy)]
pub struct Parent {
    /// Where its values start.
    pub node: u32,
    /// How many moves are left after the next.
    pub left: u8,
    /// A bit for each move that may be the next.
    pub turns: u64,
}

/// A state that is looked up: a node after one of its moves, or the node itself.
#[derive(Clone, Copy, Default)]
pub struct Child {
    pub node: u32,
    pub turn: u8,
    /// The greatest depth with which it is kept.
    pub left: u8,
    /// The greatest that [`ProductTable::screen`] has found, or the last that was measured.
    pub depth: u8,
    /// Its row and its column, which then become its entry and the symmetry that has folded it.
    place: [u32; 2],
}

impl Child {
    #[inline(always)]
    pub fn new(node: u32, turn: u8, left: u8) -> Self {
        Self { node, turn, left, ..Self::default() }
    }
}

impl Parent {
    /// Adds what `make` gives for each of its moves.
    #[inline(always)]
    pub fn branch(self, children: &mut Vec<Child>, mut make: impl FnMut(Child) -> Child) {
        let mut turns = self.turns;
        while turns != 0 {
            children.push(make(Child::new(self.node, turns.trailing_zeros() as u8, self.left)));
            turns &= turns - 1;
        }
    }
}

pub struct ProductTable {
    product: Product,
    /// The place of each of its coordinates among the phase's.
    places: Vec<usize>,
    masks: Masks,
    entries: Arc<Pages>,
    _claim: Claim,
}

/// Calls a method with the number of the table's coordinates as its first constant.
macro_rules! by_coordinates {
    ($table:ident.$method:ident($($argument:expr),*)) => {
        match $table.places.len() {
            1 => $table.$method::<1>($($argument),*),
            2 => $table.$method::<2>($($argument),*),
            3 => $table.$method::<3>($($argument),*),
            _ => $table.$method::<4>($($argument),*),
        }
    };
}

impl ProductTable {
    pub(super) fn new(
        product: Product,
        places: Vec<usize>,
        masks: Masks,
        entries: Arc<Pages>,
        claim: Claim,
    ) -> Self {
        Self { product, places, masks, entries, _claim: claim }
    }

    /// The binary logarithm of an entry's bytes.
    #[inline(always)]
    fn shift(&self) -> u32 {
        self.masks.form.bytes().trailing_zeros()
    }

    /// The places among the phase's coordinates of those that it needs.
    pub fn places(&self) -> &[usize] {
        &self.places
    }

    /// Keeps the `children` that are within their depths as they are, without their moves.
    pub fn screen(&self, nodes: &[u32], children: &mut Vec<Child>) {
        by_coordinates!(self.locate_nodes(nodes, children));
        self.fold(children);
        let (entries, shift) = (&self.entries[..], self.shift());
        children.retain_mut(|child| {
            let last_byte = ((child.place[0] as usize + 1) << shift) - 1;
            child.depth = child.depth.max(entries[last_byte]);
            child.depth <= child.left
        });
    }

    /// Whether an entry has move masks, so that [`ProductTable::narrow`] is the way to ask it.
    pub fn has_masks(&self) -> bool {
        self.masks.form != MaskForm::None
    }

    /// Leaves `parents` only the moves after which they may reach a goal in those that are left, and
    /// says what that took in look-ups. `spare` is room to work in.
    pub fn narrow(&self, nodes: &[u32], parents: &mut [Parent], spare: &mut Vec<Child>) -> usize {
        spare.clear();
        spare.extend(parents.iter().map(|parent| Child::new(parent.node, 0, 0)));
        by_coordinates!(self.locate_nodes(nodes, spare));
        self.fold(spare);
        let entries = &self.entries[..];
        for (parent, own) in parents.iter_mut().zip(&*spare) {
            let [entry, symmetry] = own.place.map(|number| number as usize);
            parent.turns &= self.masks.allowed(entries, entry, symmetry, parent.left);
        }
        4 * parents.len()
    }

    /// Writes the children of `parents` that may reach a goal in the moves that are left, and says
    /// what that took in look-ups. Its entries must be only depths, as for [`ProductTable::filter`].
    pub fn expand(&self, nodes: &[u32], parents: &[Parent], children: &mut Vec<Child>) -> usize {
        if self.product.coordinates[0].formula().is_some() {
            parents.iter().for_each(|parent| parent.branch(children, |child| child));
            return self.filter(nodes, children);
        }
        by_coordinates!(self.locate_families(nodes, parents, children));
        self.keep(children)
    }

    /// Keeps those of `children` that may, and says what that took in look-ups.
    pub fn filter(&self, nodes: &[u32], children: &mut Vec<Child>) -> usize {
        self.locate_moved(nodes, children);
        let effort = if self.product.coordinates[0].formula().is_some() { 3 } else { 1 };
        effort * self.keep(children)
    }

    /// Gives each of `children` its depth after its move. Its entries must be only depths.
    pub fn measure(&self, nodes: &[u32], children: &mut [Child]) {
        self.locate_moved(nodes, children);
        self.fold(children);
        let depths = &self.entries[..];
        children.iter_mut().for_each(|child| child.depth = depths[child.place[0] as usize]);
    }

    #[inline]
    fn locate_moved(&self, nodes: &[u32], children: &mut [Child]) {
        let Some(formula) = self.product.coordinates[0].formula() else {
            return by_coordinates!(self.locate_children(nodes, children));
        };
        if let [first, second] = self.places[..] {
            let (locate, last) = (self.locator::<2>(), self.product.last());
            for child in children {
                let (node, turn) = (&nodes[child.node as usize..], usize::from(child.turn));
                let row = formula.entry(formula.stepper(node[first])(turn));
                child.place = locate([row, last.step(node[second], turn)]);
            }
            return;
        }
        let locate = self.locator::<1>();
        for family in children.chunk_by_mut(|a, b| a.node == b.node) {
            let step = formula.stepper(nodes[family[0].node as usize + self.places[0]]);
            for child in family {
                child.place = locate([formula.entry(step(child.turn.into()))]);
            }
        }
    }

    fn keep(&self, children: &mut Vec<Child>) -> usize {
        self.fold(children);
        let (depths, count, mut kept) = (&self.entries[..], children.len(), 0);
        let all = &mut children[..];
        for place in 0..count {
            let child = all[place];
            all[kept] = child;
            kept += usize::from(depths[child.place[0] as usize] <= child.left);
        }
        children.truncate(kept);
        count
    }

    /// Where rows are folded, turns rows and columns into entries.
    fn fold(&self, children: &mut [Child]) {
        let Some(fold) = &self.product.fold else { return };
        let (rows, images, columns) = (fold.rows(), fold.columns(), self.product.columns);
        let (entries, shift) = (self.entries.as_ptr(), self.shift());
        for Child { place, .. } in children {
            let (class, symmetry) = coord::split(rows[place[0] as usize]);
            let entry = class * columns + images[symmetry * columns + place[1] as usize] as usize;
            prefetch(entries.wrapping_add(entry << shift));
            *place = [entry as u32, symmetry as u32];
        }
    }

    #[inline(always)]
    fn coordinates<const N: usize>(&self) -> ([&Coordinate; N], [usize; N]) {
        (
            std::array::from_fn(|i| &*self.product.coordinates[i]),
            std::array::from_fn(|i| self.places[i]),
        )
    }

    /// A function that gives the place of some values: an entry, or a row and a column that are yet to be folded.
    #[inline(always)]
    fn locator<const N: usize>(&self) -> impl Fn([u32; N]) -> [u32; 2] {
        let sizes = self.coordinates::<N>().0.map(|coordinate| coordinate.size as u32);
        let rows = self.product.fold.as_ref().map(|fold| fold.rows().as_ptr());
        let (entries, shift) = (self.entries.as_ptr(), self.shift());
        move |values| {
            let (row, column) =
                ((0..N - 1).fold(0, |row, i| row * sizes[i] + values[i]), values[N - 1]);
            if let Some(rows) = rows {
                prefetch(rows.wrapping_add(row as usize));
                return [row, column];
            }
            let entry = row * sizes[N - 1] + column;
            prefetch(entries.wrapping_add((entry as usize) << shift));
            [entry, 0]
        }
    }

    fn locate_nodes<const N: usize>(&self, nodes: &[u32], children: &mut [Child]) {
        let ((coordinates, places), locate) = (self.coordinates::<N>(), self.locator::<N>());
        let formula = coordinates[0].formula();
        for child in children {
            let mut values = places.map(|place| nodes[child.node as usize + place]);
            if let Some(formula) = formula {
                values[0] = formula.entry(values[0]);
            }
            child.place = locate(values);
        }
    }

    fn locate_children<const N: usize>(&self, nodes: &[u32], children: &mut [Child]) {
        let ((coordinates, places), locate) = (self.coordinates::<N>(), self.locator::<N>());
        let (steps, moves) = (coordinates.map(Coordinate::steps), coordinates[0].moves);
        for child in children {
            child.place = locate(std::array::from_fn(|i| {
                let before = nodes[child.node as usize + places[i]] as usize;
                steps[i][before * moves + usize::from(child.turn)]
            }));
        }
    }

    fn locate_families<const N: usize>(
        &self,
        nodes: &[u32],
        parents: &[Parent],
        children: &mut Vec<Child>,
    ) {
        let ((coordinates, places), locate) = (self.coordinates::<N>(), self.locator::<N>());
        let (steps, moves) = (coordinates.map(Coordinate::steps), coordinates[0].moves);
        for parent in parents {
            let steps: [&[u32]; N] = std::array::from_fn(|i| {
                &steps[i][nodes[parent.node as usize + places[i]] as usize * moves..][..moves]
            });
            parent.branch(children, |child| {
                let values = std::array::from_fn(|i| steps[i][usize::from(child.turn)]);
                Child { place: locate(values), ..child }
            });
        }
    }
}
