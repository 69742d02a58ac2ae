//! A state as a row of small numbers, and what moves and symmetries do to that row.
//!
//! Each slot has a cell, which holds its label in [`SlotLabels`]. Where moves can be blocked, the
//! shape follows: a cell for each piece of each block, which holds the first point of its slot.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::group::{Perm, Point};
use crate::space::{Blocking, Cosets, Folding, Pieces, SlotLabels, Space};

/// How one cell of a new state is made: cell `from` of the old one, looked up in the table of
/// values that starts at `table`.
#[derive(Clone, Copy)]
pub struct CellSource {
    pub from: u32,
    pub table: u32,
}

/// A move that leads from one level to the next.
pub struct CellMove {
    pub cost: u8,
    /// What it does to the shape.
    perm: Perm,
    /// The number of the space's move, if a rule may block it.
    tested: Option<usize>,
    /// In a folded space, the class of the shape that it leads to.
    class: Option<usize>,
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
    /// Where states are folded: the classes of shapes, and the number of each by the cells of its shape.
    folding: Option<&'a Folding>,
    classes: Vec<CellClass>,
    class_numbers: FxHashMap<Vec<u16>, usize>,
}

/// The steps from one class of shapes, and those that keep its shape for free.
struct CellClass {
    steps: Range<usize>,
    keepers: Vec<CellMove>,
}

/// Where the tables are that have been made, by the orbit and the side that they read.
type Tables = FxHashMap<(usize, usize), u32>;

impl<'a> Cells<'a> {
    /// `pieces` are those of `space` without any cosets. With a `folding`, a row of cells is a position.
    pub fn new(space: &'a Space, pieces: &'a Pieces, folding: Option<&'a Folding>) -> Self {
        let mut cells = Self {
            space,
            pieces,
            cosets: space.cosets.as_ref(),
            labels: SlotLabels::new(pieces, &pieces.colours),
            values: Vec::from_iter(0..space.degree() as u16),
            blocks: Vec::new(),
            steps: Vec::new(),
            folding,
            classes: Vec::new(),
            class_numbers: FxHashMap::default(),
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
        let tables = &mut Tables::default();
        if let Some(folding) = folding {
            cells.add_classes(folding, tables);
            return cells;
        }
        let undoing = space.undoing_costs();
        for turn in space.distinct_moves() {
            // A step undoes its move. But a rule tests the making of a move, and where there is one
            // every move has its inverse, so a step may as well make it.
            let step = match space.blocking {
                Some(_) => {
                    let cost = undoing[turn].unwrap_or(1);
                    CellMove {
                        tested: Some(turn),
                        ..cells.making(&space.moves[turn], cost, tables)
                    }
                }
                None => cells.making(&space.moves[turn].inverse(), space.cost(turn), tables),
            };
            cells.steps.push(step);
        }
        cells
    }

    /// The step that makes `perm`.
    fn making(&mut self, perm: &Perm, cost: u8, tables: &mut Tables) -> CellMove {
        let (ranges, origins) = (&self.pieces.ranges, perm.inverse());
        let moved = |&slot: &usize| usize::from(origins[ranges[slot].start]) != ranges[slot].start;
        let change = |slot: usize| (slot as u32, self.source(slot, &origins, None, tables));
        let changes = (0..ranges.len()).filter(moved).map(change).collect();
        CellMove { cost, perm: perm.clone(), tested: None, class: None, changes }
    }

    fn add_classes(&mut self, folding: &Folding, tables: &mut Tables) {
        for (number, class) in folding.classes.iter().enumerate() {
            let first = self.steps.len();
            for folded in &class.moves {
                let step = self.making(&folded.perm, folded.undoing_cost, tables);
                self.steps.push(CellMove { class: Some(folded.to), ..step });
            }
            let keepers = class.keepers[1..].iter().map(|k| self.making(k, 0, tables)).collect();
            self.classes.push(CellClass { steps: first..self.steps.len(), keepers });
            let shape = self.as_it_lies(&class.state).split_off(self.slots());
            self.class_numbers.insert(shape, number);
        }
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

    /// About how many steps a state has.
    pub fn steps(&self) -> usize {
        self.steps.len() / self.classes.len().max(1)
    }

    /// The costs that steps have, ascending.
    pub fn costs(&self) -> Vec<u8> {
        (0..=u8::MAX).filter(|&cost| self.steps.iter().any(|step| step.cost == cost)).collect()
    }

    /// The steps to try from `state`.
    #[inline(always)]
    pub fn steps_from(&self, state: &[u16]) -> &[CellMove] {
        match self.folding {
            None => &self.steps,
            Some(_) => {
                &self.steps[self.classes[self.class_numbers[&state[self.slots()..]]].steps.clone()]
            }
        }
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

    /// The cells of `state`, which the moves must reach.
    pub fn of(&self, state: &Perm) -> Vec<u16> {
        let Some((class, folded)) = self.folding.and_then(|folding| folding.fold(state)) else {
            return self.as_it_lies(state);
        };
        let mut cells = self.as_it_lies(&folded);
        self.make_least(class, &mut cells);
        cells
    }

    fn as_it_lies(&self, state: &Perm) -> Vec<u16> {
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

    /// Replaces `state` by the least that free moves make of it in the first shape of `class`.
    #[inline(never)]
    fn make_least(&self, class: usize, state: &mut [u16]) {
        let keepers = &self.classes[class].keepers;
        if keepers.is_empty() {
            return;
        }
        let (first, mut image) = (state.to_vec(), state.to_vec());
        for keeper in keepers {
            self.step(&first, keeper, &mut image);
            if image[..] < *state {
                state.copy_from_slice(&image);
            }
        }
    }

    /// Writes to `next` where `step` leads from `state`, unless it is blocked.
    #[inline(always)]
    pub fn step(&self, state: &[u16], step: &CellMove, next: &mut [u16]) -> bool {
        let CellMove { perm, tested, class, changes, .. } = step;
        next.copy_from_slice(state);
        if let Some(rule) = &self.space.blocking {
            let blocks = self.blocks.iter().map(|(cells, _)| state[cells.clone()].iter().copied());
            if tested.is_some_and(|turn| rule.obstacle(blocks, turn, perm).is_some()) {
                return false;
            }
            self.move_shape(rule, perm, next);
        }
        for &(cell, source) in changes {
            next[cell as usize] = self.look_up(source, state[source.from as usize]);
        }
        if let Some(cosets) = self.cosets {
            self.trade_colours(cosets, next);
        }
        if let Some(class) = class {
            self.make_least(*class, next);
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
