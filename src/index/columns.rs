//! The columns of a row, and what a carry does to them, one state at a time.
//!
//! A column is first decoded into a form that is quick to move and to rank. Then any number of
//! carries can be tried on it. Everything works on batches, so that the loops are tight.

use super::Index;
use super::digit::{Digit, read_all, restore_all, watched};
use super::packed::Packed;
use super::room::with_room;
use super::rows::Carry;
use super::subset::Subset;
use super::tail::Tail;
use crate::group::{Perm, Point};

/// Decodes and moves the columns of an index at one cut.
pub struct Columns {
    colours: Vec<u32>,
    symmetries: Vec<Perm>,
    /// The points that carries are given on.
    used: Vec<Point>,
    /// The inverse of each symmetry.
    inverses: Vec<usize>,
    form: Form,
}

enum Form {
    /// The colours of a tail's slots, packed into one or two integers.
    Packed(Packed),
    /// The places of some points. This serves any index, and is several times slower.
    Places {
        /// The digits of a column, or else its tail.
        digits: Vec<Digit>,
        tail: Option<Tail>,
        /// The home points whose places are kept.
        homes: Vec<Point>,
        /// The points that the digits or the tail read.
        read: Vec<Point>,
        /// For each symmetry, which of `homes` it takes to each of those.
        sources: Vec<Vec<usize>>,
    },
}

/// A carry, made ready to be applied to many states.
#[derive(Default)]
pub struct ColumnMap {
    symmetry: usize,
    /// The carry's image of each used point.
    places: Vec<Point>,
    table: Vec<u64>,
}

impl Columns {
    /// The columns after the first `cut` digits, which must be all of them if there is a tail.
    pub fn new(index: &Index, cut: usize) -> Self {
        let space = &index.space;
        let tail = &index.tail;
        let packed = index.has_tail().then(|| Packed::new(space, &space.colours, &tail.diagram));
        match packed.flatten() {
            Some(packed) => Self::of(index, cut, Form::Packed(packed)),
            None => Self::by_places(index, cut),
        }
    }

    /// The columns after `cut`, always in the slower form that follows places.
    pub fn by_places(index: &Index, cut: usize) -> Self {
        let read = [watched(&index.digits[cut..]), index.tail.points().collect()].concat();
        let inverses = Vec::from_iter(index.symmetries().iter().map(Perm::inverse));
        let mut homes = Vec::from_iter(inverses.iter().flat_map(|s| read.iter().map(|&p| s.at(p))));
        homes.sort_unstable();
        homes.dedup();
        let source = |s: &Perm, p: Point| homes.partition_point(|&home| home < s.at(p));
        let sources = inverses.iter().map(|s| read.iter().map(|&p| source(s, p)).collect());
        let sources = sources.collect();
        let digits = index.digits[cut..].to_vec();
        let tail = index.has_tail().then(|| index.tail.clone());
        Self::of(index, cut, Form::Places { digits, tail, homes, read, sources })
    }

    /// The values of the digit `subset`, which comes after `cut` others, as if they were columns.
    /// The index must not be reduced. `None` if the subset has too many slots to pack.
    pub fn of_subset(index: &Index, cut: usize, subset: &Subset) -> Option<Self> {
        let (colours, diagram) = subset.diagram();
        Some(Self::of(index, cut, Form::Packed(Packed::new(&index.space, &colours, &diagram)?)))
    }

    fn of(index: &Index, cut: usize, form: Form) -> Self {
        let symmetries = index.symmetries();
        let inverse = |s: &Perm| {
            let inverse = s.inverse();
            symmetries.iter().position(|other| *other == inverse).unwrap_or(0)
        };
        let inverses = symmetries.iter().map(inverse).collect();
        Self {
            colours: index.space.colours.clone(),
            symmetries: symmetries.to_vec(),
            used: index.used_points(cut),
            inverses,
            form,
        }
    }

    /// How many integers a decoded column takes.
    pub fn width(&self) -> usize {
        match &self.form {
            Form::Packed(packed) => packed.width(),
            Form::Places { homes, .. } => homes.len().div_ceil(4).max(1),
        }
    }

    /// Replaces `states` by the decoded `columns`. It is quickest if those ascend.
    pub fn decode(&self, columns: &[u64], states: &mut Vec<u64>) {
        states.resize(columns.len() * self.width(), 0);
        let (digits, tail, homes) = match &self.form {
            Form::Packed(packed) => return packed.decode(columns, states),
            Form::Places { digits, tail, homes, .. } => (digits, tail, homes),
        };
        for (&column, state) in columns.iter().zip(states.chunks_mut(self.width())) {
            let places = &mut bytemuck::cast_slice_mut::<u64, Point>(state)[..homes.len()];
            if let Some(tail) = tail {
                let mut g: Vec<Point> = (0..self.colours.len() as Point).collect();
                tail.restore(&self.colours, column, &mut g);
                crate::group::compose(homes, &g, places);
            } else {
                places.copy_from_slice(homes);
                restore_all(digits, column, places);
            }
        }
    }

    /// Makes `map` do `carry`, or undo it if `backwards`.
    pub fn prepare(&self, carry: Carry, backwards: bool, map: &mut ColumnMap) {
        map.symmetry = if backwards { self.inverses[carry.symmetry] } else { carry.symmetry };
        map.places.resize(self.colours.len(), 0);
        for (&from, &to) in self.used.iter().zip(carry.places) {
            let (from, to) = if backwards { (to, from) } else { (from, to) };
            map.places[usize::from(from)] = to;
        }
        if let Form::Packed(packed) = &self.form {
            packed.prepare(&self.symmetries[map.symmetry], &map.places, &mut map.table);
        }
    }

    /// Replaces `columns` by those that `map` takes the decoded `states` to. `None` if one of those
    /// is no column, which only the index of a forged header can cause.
    #[must_use]
    pub fn apply(&self, map: &ColumnMap, states: &[u64], columns: &mut Vec<u64>) -> Option<()> {
        columns.resize(states.len() / self.width(), 0);
        let (digits, tail, read, sources) = match &self.form {
            Form::Packed(packed) => {
                packed.apply(&map.table, states, columns);
                return Some(());
            }
            Form::Places { digits, tail, read, sources, .. } => {
                (digits, tail, read, &sources[map.symmetry])
            }
        };
        let mut colouring = if tail.is_some() { self.colours.clone() } else { Vec::new() };
        with_room(read.len(), |places: &mut [Point]| {
            for (column, state) in columns.iter_mut().zip(states.chunks(self.width())) {
                let state = bytemuck::cast_slice::<u64, Point>(state);
                for (place, &source) in places.iter_mut().zip(sources) {
                    *place = map.places[usize::from(state[source])];
                }
                *column = if let Some(tail) = tail {
                    for (&place, &home) in places.iter().zip(read) {
                        colouring[usize::from(place)] = self.colours[usize::from(home)];
                    }
                    tail.rank(&colouring)?
                } else {
                    read_all(digits, places)?
                };
            }
            Some(())
        })
    }
}

impl ColumnMap {
    /// About how much memory it takes.
    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + size_of_val(&self.places[..]) + size_of_val(&self.table[..])) as u64
    }
}
