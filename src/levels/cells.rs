//! A state as a row of small numbers, and what moves and symmetries do to that row.
//!
//! Each slot has a cell, which holds its label in [`SlotLabels`]. Where moves can be blocked, the
//! shape follows: a cell for each piece of each block, which holds the first point of its slot.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::group::{Perm, Point};
use crate::space::{Blocking, Cosets, Pieces, SlotLabels, Space};

/// How one cell of a new state is made: cell `from` of the old one, looked up in the table of
/// values that starts at `table`.
#[derive(Clone, Copy)]
pub struct CellSource {
    pub from: u32,
    pub table: u32,
}

/// A move that leads from one level to the next.
struct CellMove {
    /// The number of the space's move.
    turn: usize,
    /// The cells of slots that change.
    changes: Vec<(u32, CellSource)>,
}

/// The cells of one space.
pub struct Cells<'a> {
    space: &'a Space,
    pieces: &'a Pieces,
    cosets: Option<&'a Cosets>,
    labels: SlotLabels,
    /// The tables that sources refer to. The first changes no value.
    values: Vec<u16>,
    /// The cells of each block, with the block's number in the rule.
    blocks: Vec<(Range<usize>, usize)>,
    steps: Vec<CellMove>,
}

/// Where the tables are that have been made, by the orbit and the side that they read.
type Tables = FxHashMap<(usize, usize), u32>;

impl<'a> Cells<'a> {
    /// `pieces` are those of `space` without any cosets.
    pub fn new(space: &'a Space, pieces: &'a Pieces) -> Self {
        let mut cells = Self {
            space,
            pieces,
            cosets: space.cosets.as_ref(),
            labels: SlotLabels::new(pieces, &pieces.colours),
            values: Vec::from_iter(0..space.degree() as u16),
            blocks: Vec::new(),
            steps: Vec::new(),
        };
        if let Some(rule) = &space.blocking {
            let size = |number: usize| cells.slots_of(&rule.blocks()[number]).count();
            let mut sizes = Vec::from_iter((0..rule.blocks().len()).map(|n| (size(n), n)));
            if !rule.tells_blocks_apart() {
                sizes.sort_unstable();
            }
            for (size, number) in sizes {
                cells.blocks.push((cells.len()..cells.len() + size, number));
            }
        }
        let mut tables = Tables::default();
        for turn in space.distinct_moves() {
            // A step undoes its move. But a rule tests the making of a move, and where there is one
            // every move has its inverse, so a step may as well make it.
            let origins = match space.blocking {
                Some(_) => space.moves[turn].inverse(),
                None => space.moves[turn].clone(),
            };
            let moved = |&slot: &usize| {
                usize::from(origins[pieces.ranges[slot].start]) != pieces.ranges[slot].start
            };
            let change =
                |slot: usize| (slot as u32, cells.source(slot, &origins, None, &mut tables));
            let changes = (0..pieces.ranges.len()).filter(moved).map(change).collect();
            cells.steps.push(CellMove { turn, changes });
        }
        cells
    }

    fn slots(&self) -> usize {
        self.pieces.ranges.len()
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.blocks.last().map_or(self.slots(), |(cells, _)| cells.end)
    }

    /// How many values `cell` can have.
    pub fn radix(&self, cell: usize) -> usize {
        self.pieces
            .ranges
            .get(cell)
            .map_or(self.space.degree(), |sides| self.labels.radix(sides.start))
    }

    /// The number of moves that differ.
    pub fn steps(&self) -> usize {
        self.steps.len()
    }

    /// The first points of the slots that `points` are all the sides of.
    fn slots_of(&self, points: &[Point]) -> impl Iterator<Item = Point> {
        points.iter().copied().filter(|&p| self.labels.sides(p.into()).start == usize::from(p))
    }

    /// The source of `slot`, if each point `p` gets the sticker from `origins[p]`, and the stickers
    /// are recoloured by `symmetry`. `tables` must have been made for the same symmetry.
    fn source(
        &mut self,
        slot: usize,
        origins: &Perm,
        symmetry: Option<&Perm>,
        tables: &mut Tables,
    ) -> CellSource {
        let origin = usize::from(origins[self.pieces.ranges[slot].start]);
        let from = usize::from(self.space.slots[origin]);
        let side = origin - self.labels.sides(origin).start;
        let table = *tables.entry((self.labels.orbits[origin], side)).or_insert_with(|| {
            let value = |label: usize| {
                let sticker = self.labels.sticker(origin, label);
                self.labels.of_sticker[symmetry.map_or(sticker, |s| s[sticker].into())]
            };
            let table = Vec::from_iter((0..self.labels.radix(origin)).map(value));
            self.values.extend(&table);
            (self.values.len() - table.len()) as u32
        });
        CellSource { from: from as u32, table }
    }

    /// The source of every cell of a state's image under `symmetry`, which must keep any shape.
    pub fn image(&mut self, symmetry: &Perm) -> Vec<CellSource> {
        let origins = symmetry.inverse();
        let mut tables = Tables::default();
        let slots =
            (0..self.slots()).map(|slot| self.source(slot, &origins, Some(symmetry), &mut tables));
        let mut sources = Vec::from_iter(slots);
        sources.extend(
            (self.slots()..self.len()).map(|cell| CellSource { from: cell as u32, table: 0 }),
        );
        sources
    }

    /// The new value that `source` gives for the old `value`.
    #[inline(always)]
    pub fn look_up(&self, source: CellSource, value: u16) -> u16 {
        self.values[source.table as usize + usize::from(value)]
    }

    /// The cells of `state`.
    pub fn of(&self, state: &Perm) -> Vec<u16> {
        let mut cells = self.labels.row(state);
        if let Some(rule) = &self.space.blocking {
            cells.extend(
                self.blocks.iter().flat_map(|block| self.slots_of(&rule.blocks()[block.1])),
            );
            self.move_shape(rule, state, &mut cells);
        }
        if let Some(cosets) = self.cosets {
            self.trade_colours(cosets, &mut cells);
        }
        cells
    }

    /// Writes to `next` where step number `step` leads from `state`, unless it is blocked.
    #[inline(always)]
    pub fn step(&self, state: &[u16], step: usize, next: &mut [u16]) -> bool {
        let CellMove { turn, changes } = &self.steps[step];
        next.copy_from_slice(state);
        if let Some(rule) = &self.space.blocking {
            let blocks = self.blocks.iter().map(|(cells, _)| state[cells.clone()].iter().copied());
            if rule.obstacle(blocks, *turn, &self.space.moves[*turn]).is_some() {
                return false;
            }
            self.move_shape(rule, &self.space.moves[*turn], next);
        }
        for &(cell, source) in changes {
            next[cell as usize] = self.look_up(source, state[source.from as usize]);
        }
        if let Some(cosets) = self.cosets {
            self.trade_colours(cosets, next);
        }
        true
    }

    /// Trades the colours of `state`, so that a coset has one spelling.
    #[inline(never)]
    fn trade_colours(&self, cosets: &Cosets, state: &mut [u16]) {
        let Pieces { colours, ranges, .. } = self.pieces;
        let sample =
            |sides: &Range<usize>, label: u16| self.labels.sample(sides.start, label.into());
        let of_block = |block: usize| usize::from(cosets.blocks[block][0]);
        // The first point that shows each colour.
        let mut firsts = vec![0; colours.len()];
        for (sides, &label) in ranges.iter().zip(&*state).rev() {
            let mut sticker = sample(sides, label);
            let home = self.labels.sides(sticker);
            for point in sides.clone().rev() {
                sticker = if sticker == home.start { home.end - 1 } else { sticker - 1 };
                firsts[colours[sticker]] = point as Point;
            }
        }
        let mut traded = vec![None; colours.len()];
        for (new, old) in cosets.order(|block| firsts[colours[of_block(block)]]).enumerate() {
            traded[colours[of_block(old)]] = Some(self.labels.of_sticker[of_block(new)]);
        }
        for (sides, label) in ranges.iter().zip(state) {
            *label = traded[colours[sample(sides, *label)]].unwrap_or(*label);
        }
    }

    /// Moves the blocks in `state` by `perm`, and sorts them, so that a shape has one spelling.
    fn move_shape(&self, rule: &Blocking, perm: &Perm, state: &mut [u16]) {
        for (cells, _) in &self.blocks {
            let block = &mut state[cells.clone()];
            block
                .iter_mut()
                .for_each(|p| *p = self.labels.sides(perm.at(*p).into()).start as Point);
            block.sort_unstable();
        }
        if rule.tells_blocks_apart() {
            return;
        }
        // An insertion sort among the blocks of each size, which are neighbours.
        for last in 1..self.blocks.len() {
            for pair in self.blocks[..=last].windows(2).rev() {
                let (left, right) =
                    state[pair[0].0.start..pair[1].0.end].split_at_mut(pair[0].0.len());
                if left.len() != right.len() || left <= right {
                    break;
                }
                left.swap_with_slice(right);
            }
        }
    }
}
