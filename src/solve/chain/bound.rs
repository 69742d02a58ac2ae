//! One table of a phase: a lower bound on its moves, kept in the folder between runs.
//!
//! It is asked about many nodes at once, in passes. Each pass asks the memory for all that the next
//! one will read, so no look-up waits for another.

use super::coordinate::Coordinate;
use super::depths;
use super::fold;
use super::keeper::Keeper;
use super::layout::Layout;
use super::masks::Masks;
use super::slopes;
use crate::solve::chain_error::ChainError;
use crate::store::PhaseFile;
use crate::sys::pages::Pages;
use crate::sys::prefetch;

/// A table with fewer entries is quicker to generate than to keep.
const LEAST_KEPT: usize = 1 << 16;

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
    /// The greatest that [`Bound::screen`] has found.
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

/// What a table's entries hold.
pub enum Form {
    /// Only a depth, so that each move of a node is looked up.
    Depths,
    Masks(Masks),
    Slopes,
}

impl Form {
    /// The binary logarithm of an entry's bytes.
    #[inline(always)]
    fn shift(&self) -> u32 {
        match self {
            Self::Depths => 0,
            Self::Masks(_) => 2,
            Self::Slopes => slopes::BYTES.ilog2(),
        }
    }
}

/// A table that has no entries yet.
pub struct Design {
    pub layout: Layout,
    /// The place of each of its coordinates among the phase's.
    pub places: Vec<usize>,
    pub form: Form,
}

impl Design {
    /// The bytes of its entries.
    pub fn length(&self) -> u64 {
        (self.layout.entries() as u64) << self.form.shift()
    }

    /// The most memory that it takes, which is while it is generated.
    pub fn bytes(&self) -> u64 {
        let spare_bits = match self.form {
            Form::Depths => 1,
            Form::Masks(_) => 4,
            Form::Slopes => 40,
        };
        self.length() + self.layout.entries() as u64 * spare_bits / 8
    }

    pub fn file(&self, keeper: Keeper) -> Option<PhaseFile> {
        (self.layout.entries() >= LEAST_KEPT).then_some(())?;
        keeper
            .file(blake3::keyed_hash(self.layout.digest().as_bytes(), &self.length().to_le_bytes()))
    }
}

pub struct Bound {
    layout: Layout,
    places: Vec<usize>,
    form: Form,
    entries: Pages,
}

/// Calls a method with the number of the table's coordinates as its first constant.
macro_rules! by_factors {
    ($bound:ident.$method:ident($($argument:expr),*)) => {
        match $bound.places.len() {
            1 => $bound.$method::<1>($($argument),*),
            2 => $bound.$method::<2>($($argument),*),
            3 => $bound.$method::<3>($($argument),*),
            _ => $bound.$method::<4>($($argument),*),
        }
    };
}

impl Bound {
    /// Loads or generates the table. `phase` is its phase's name.
    pub fn new(design: Design, phase: &str, keeper: Keeper) -> Result<Self, ChainError> {
        let (progress, Design { layout, form, .. }) = (keeper.progress, &design);
        let generate = || {
            let pages = usize::try_from(design.length()).ok().and_then(|n| Pages::zeroed(n).ok());
            let allowed = crate::sys::memory::available();
            let mut pages =
                pages.ok_or(ChainError::NoMemory { needed: design.bytes(), allowed })?;
            let stage = format!("generating a table for {phase}");
            progress.begin(&stage, layout.entries() as u64, "entries");
            match form {
                Form::Depths => depths::search(layout, &mut pages, progress),
                Form::Masks(masks) => masks.search(layout, &mut pages, progress),
                Form::Slopes => slopes::search(layout, &mut pages, progress),
            }
            .map_or(Err(ChainError::Cancelled), |()| Ok(pages))
        };
        let entries = match design.file(keeper) {
            Some(file) => file.obtain(generate, progress)?,
            None => generate()?,
        };
        let Design { layout, places, form } = design;
        Ok(Self { layout, places, form, entries })
    }

    /// The places among the phase's coordinates of those that it needs.
    pub fn places(&self) -> &[usize] {
        &self.places
    }

    /// Keeps the `children` that are within their depths as they are, without their moves.
    pub fn screen(&self, nodes: &[u32], children: &mut Vec<Child>) {
        by_factors!(self.locate_nodes(nodes, children));
        self.fold(children);
        let shift = self.form.shift();
        children.retain_mut(|child| {
            let last_byte = ((child.place[0] as usize + 1) << shift) - 1;
            child.depth = child.depth.max(self.entries[last_byte]);
            child.depth <= child.left
        });
    }

    /// Whether an entry knows about its moves, so that [`Bound::narrow`] is the way to ask it.
    pub fn knows_moves(&self) -> bool {
        !matches!(self.form, Form::Depths)
    }

    /// Leaves `parents` only the moves after which they may reach a goal in those that are left, and
    /// says what that took in look-ups. `spare` is room to work in.
    pub fn narrow(&self, nodes: &[u32], parents: &mut [Parent], spare: &mut Vec<Child>) -> usize {
        spare.clear();
        spare.extend(parents.iter().map(|parent| Child::new(parent.node, 0, 0)));
        by_factors!(self.locate_nodes(nodes, spare));
        self.fold(spare);
        let each = parents.iter_mut().zip(spare.iter().map(|own| own.place.map(|n| n as usize)));
        match &self.form {
            Form::Depths => {}
            Form::Masks(masks) => {
                let entries = self.entries.as_chunks().0;
                each.for_each(|(parent, [entry, symmetry])| {
                    parent.turns &= masks.allowed(entries[entry], symmetry, parent.left);
                });
            }
            Form::Slopes => {
                let entries = self.entries.as_chunks().0;
                each.for_each(|(parent, [entry, _])| {
                    parent.turns &= slopes::allowed(entries[entry], parent.left);
                });
            }
        }
        4 * parents.len()
    }

    /// Writes the children of `parents` that may reach a goal in the moves that are left, and says
    /// what that took in look-ups. Its entries must be only depths, as for [`Bound::filter`].
    pub fn expand(&self, nodes: &[u32], parents: &[Parent], children: &mut Vec<Child>) -> usize {
        if self.layout.coordinates[0].formula().is_some() {
            parents.iter().for_each(|parent| parent.branch(children, |child| child));
            return self.filter(nodes, children);
        }
        by_factors!(self.locate_families(nodes, parents, children));
        self.keep(children)
    }

    /// Keeps those of `children` that may, and says what that took in look-ups.
    pub fn filter(&self, nodes: &[u32], children: &mut Vec<Child>) -> usize {
        let Some(formula) = self.layout.coordinates[0].formula() else {
            by_factors!(self.locate_children(nodes, children));
            return self.keep(children);
        };
        let locate = self.locator::<1>();
        for family in children.chunk_by_mut(|a, b| a.node == b.node) {
            let step = formula.stepper(nodes[family[0].node as usize + self.places[0]]);
            for child in family {
                child.place = locate([formula.entry(step(child.turn.into()))]);
            }
        }
        3 * self.keep(children)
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
        let Some(fold) = &self.layout.fold else { return };
        let (rows, images, columns) = (&fold.rows[..], &fold.columns[..], self.layout.columns);
        let (entries, shift) = (self.entries.as_ptr(), self.form.shift());
        for Child { place, .. } in children {
            let (class, symmetry) = fold::split(rows[place[0] as usize]);
            let entry = class * columns + images[symmetry * columns + place[1] as usize] as usize;
            prefetch(entries.wrapping_add(entry << shift));
            *place = [entry as u32, symmetry as u32];
        }
    }

    #[inline(always)]
    fn coordinates<const N: usize>(&self) -> ([&Coordinate; N], [usize; N]) {
        (
            std::array::from_fn(|i| &*self.layout.coordinates[i]),
            std::array::from_fn(|i| self.places[i]),
        )
    }

    /// What gives the place of some values: an entry, or a row and a column that are yet to be folded.
    #[inline(always)]
    fn locator<const N: usize>(&self) -> impl Fn([u32; N]) -> [u32; 2] {
        let sizes = self.coordinates::<N>().0.map(|coordinate| coordinate.size as u32);
        let rows = self.layout.fold.as_ref().map(|fold| fold.rows.as_ptr());
        let (entries, shift) = (self.entries.as_ptr(), self.form.shift());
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
        let formula = coordinates[0].formula().filter(|_| N == 1);
        for child in children {
            let values = places.map(|place| nodes[child.node as usize + place]);
            child.place = locate(formula.map_or(values, |formula| [formula.entry(values[0]); N]));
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
