//! Move tables for the number of a row.
//!
//! A move changes the first digit and leaves a carry (see [`Rows`]), which meets the next digit as
//! the move met the first. So there is a table for each digit, with a line for each carry that can
//! reach it. Carries that agree on the points that later digits use are one, so there are few.

use rayon::prelude::*;

use super::numbering::Numbering;
use super::stepper::SOUND;
use crate::coord::Product;
use crate::group::{Perm, Point};
use crate::index::{
    Carry, ColumnMap, Columns, Cursor, Index, Row, Rows, is_worked_out, read_all, restore_all,
    span, watched,
};

/// The carry of a move that is blocked.
pub const BLOCKED: u32 = u32::MAX;

/// About how many outcomes one task works out.
const TASK: usize = 4096;

/// The value of some digits after a move, and the number of the carry after them.
pub type Outcome = (u32, u32);

/// A carry as a key: its symmetry's number, and then its images of the used points.
type Key = Box<[Point]>;

fn as_carry(key: &[Point]) -> Carry<'_> {
    Carry { symmetry: key[0].into(), places: &key[1..] }
}

/// The move table of some neighbouring digits, taken as one.
#[derive(Default)]
pub struct Stage {
    pub radix: usize,
    /// How many carries reach the stage. The first stage's are the moves.
    pub carries: usize,
    /// The outcome of a value under a carry is at `carry * strides.0 + value * strides.1`, less
    /// `skipped`.
    outcomes: Vec<Outcome>,
    strides: (usize, usize),
    skipped: usize,
}

impl Stage {
    pub fn bytes(&self) -> u64 {
        size_of_val(&self.outcomes[..]) as u64
    }

    #[inline]
    pub fn outcome(&self, carry: u32, value: usize) -> Outcome {
        self.outcomes[carry as usize * self.strides.0 + value * self.strides.1 - self.skipped]
    }

    /// The outcomes from that of `value` under the first carry on, and how far apart its others are.
    #[inline]
    pub fn of_value(&self, value: usize) -> (&[Outcome], usize) {
        (
            self.outcomes.get(value * self.strides.1 - self.skipped..).unwrap_or_default(),
            self.strides.0,
        )
    }
}

/// Lists the outcome of every value of `stages`, given the outcome of the digits before them.
pub fn expand(stages: &[Stage], (before, carry): (u32, u32), out: &mut Vec<(u32, u32)>) {
    let Some((stage, later)) = stages.split_first() else {
        return out.push((before, carry));
    };
    let outcomes = (0..stage.radix).map(|value| stage.outcome(carry, value));
    let outcomes = outcomes.map(|(value, carry)| (before * stage.radix as u32 + value, carry));
    match later {
        [] => out.extend(outcomes),
        _ => outcomes.for_each(|outcome| expand(later, outcome, out)),
    }
}

/// Digits with too many values for a move table. The carry after them does not depend on their value.
pub struct WorkedOut {
    pub values: Columns,
    /// For each carry that reaches it: its map of the values, and its number afterwards.
    pub maps: Vec<(ColumnMap, u32)>,
}

impl WorkedOut {
    /// Makes `part` the move table of only `values`.
    pub fn tabulate(&self, values: std::ops::Range<usize>, part: &mut Stage) {
        let (mut images, mut states) =
            (Vec::from_iter(values.clone().map(|v| v as u64)), Vec::new());
        self.values.decode(&images, &mut states);
        (part.strides, part.skipped) = ((values.len(), 1), values.start);
        part.outcomes.clear();
        for (map, carry) in &self.maps {
            self.values.apply(map, &states, &mut images).expect(SOUND);
            part.outcomes.extend(images.iter().map(|&value| (value as u32, *carry)));
        }
    }
}

/// The stages of the digits of a row, and the carries that are left for its columns.
#[derive(Default)]
pub struct Transducer {
    /// The first is for the shape or the symmetry class, and has one value if there is neither.
    pub stages: Vec<Stage>,
    /// If it is given, it stands in for the outcomes of the second stage.
    pub worked_out: Option<WorkedOut>,
    /// For each outcome of the first stage, the symmetry that its fold applies to the places.
    pub folds: Vec<u8>,
    /// How many digits the stages take.
    pub cut: usize,
    carries: Vec<Key>,
    allowance: Allowance,
}

/// How many bytes the tables may still take.
#[derive(Clone, Copy, Default)]
struct Allowance(u64);

impl Allowance {
    fn table(&mut self, items: usize) -> Option<Vec<Outcome>> {
        self.0 = self.0.checked_sub((items as u64).checked_mul(size_of::<Outcome>() as u64)?)?;
        Some(vec![(0, 0); items])
    }

    /// Room for carries on so many points, each with its place in a hash table.
    fn numbering(&self, points: usize) -> Numbering<Point> {
        Numbering::new(self.0 / (2 * points as u64 + 80))
    }
}

impl Transducer {
    /// The tables for rows of `cut` digits. `None` if they would take more than `bytes`.
    pub fn new(index: &Index, cut: usize, bytes: u64) -> Option<Self> {
        let mut whole = Self::first_stage(index, bytes)?;
        for later in index.cuts().skip(1).take_while(|&later| later <= cut) {
            whole.extend(index, later)?;
        }
        Some(whole)
    }

    /// The table for the rows of `product`. Its carries are the numbers of the columns' maps.
    pub fn of_product(product: &Product) -> Self {
        let (radix, moves) = (product.rows, product.moves());
        let outcome = |place: usize| {
            let (source, symmetry) = product.row_after(place / moves, place % moves);
            (source as u32, (symmetry * moves + place % moves) as u32)
        };
        let outcomes = (0..radix * moves).into_par_iter().with_min_len(TASK).map(outcome).collect();
        let stage = Stage { radix, carries: moves, outcomes, strides: (1, moves), skipped: 0 };
        Self { stages: vec![stage], ..Self::default() }
    }

    /// The first stage alone. It and all later ones may take so many `bytes`.
    pub fn first_stage(index: &Index, bytes: u64) -> Option<Self> {
        let (cut, mut allowance) = (index.cuts().next()?, Allowance(bytes));
        let rows = Rows::new(index, cut)?;
        let (radix, moves) = (usize::try_from(rows.count()).ok()?, rows.moves());
        let mut outcomes = allowance.table(moves.checked_mul(radix)?)?;
        let numbering = allowance.numbering(rows.used_points().len());
        let (mut folds, width) = (vec![0; outcomes.len()], moves.max(1));
        let lines = outcomes.par_chunks_mut(width).zip(folds.par_chunks_mut(width));
        let lines = lines.enumerate().with_min_len(TASK / width);
        // Each move's last carry is kept, since neighbouring rows often have the same.
        let start = || (numbering.numberer(), Cursor::default(), vec![(Vec::new(), 0); moves]);
        lines.try_for_each_init(start, |(number, cursor, last), (row, (outcomes, folds))| {
            rows.seek(Row(row as u64), cursor).ok()?;
            for (turn, (outcome, (key, known))) in outcomes.iter_mut().zip(last).enumerate() {
                let Some((Row(source), Carry { symmetry, places })) =
                    rows.after(turn, cursor).ok()?
                else {
                    *outcome = (0, BLOCKED);
                    continue;
                };
                if key.split_first() != Some((&(symmetry as Point), places)) {
                    key.clear();
                    key.push(symmetry as Point);
                    key.extend_from_slice(places);
                    *known = number(key)?;
                }
                *outcome = (source as u32, *known);
                folds[turn] = cursor.turned_by;
            }
            Some(())
        })?;
        let stage = Stage { radix, carries: moves, outcomes, strides: (1, moves), skipped: 0 };
        let carries = numbering.into_keys();
        Some(Self { stages: vec![stage], worked_out: None, folds, cut, carries, allowance })
    }

    /// Adds one stage for the digits up to a later `cut`. If that does not fit, nothing changes.
    pub fn extend(&mut self, index: &Index, cut: usize) -> Option<()> {
        let (used, later) = (index.used_points(self.cut), index.used_points(cut));
        let is_subset = (self.cut, cut) == (0, 1)
            && index.symmetries().len() == 1
            && is_worked_out(index.digits(), self.stages[0].carries, &later);
        if is_subset {
            self.add_subset(index, (&used, &later))?;
        } else {
            self.add_stage(index, self.cut..cut, (&used, &later))?;
        }
        self.cut = cut;
        Some(())
    }

    /// How many bytes the tables may still take.
    pub fn room(&self) -> u64 {
        self.allowance.0
    }

    /// Adds the stage of `digits`. Carries come on the points `used` and leave on those of `later`.
    fn add_stage(
        &mut self,
        index: &Index,
        digits: std::ops::Range<usize>,
        (used, later): (&[Point], &[Point]),
    ) -> Option<()> {
        let (digits, mut allowance) = (&index.digits()[digits], self.allowance);
        let radix = u32::try_from(span(digits)).ok()? as usize;
        let mut outcomes = allowance.table(self.carries.len().checked_mul(radix)?)?;
        if 2 * radix as u64 * used.len() as u64 > allowance.0 {
            return None;
        }
        let mut positions = vec![0; index.space().degree()];
        used.iter().zip(0..).for_each(|(&p, position)| positions[usize::from(p)] = position);
        let position = |p: Point| -> Point { positions[usize::from(p)] };
        // For each value, the position among `used` to which its representative takes each of them.
        let mut moved = used.repeat(radix);
        let lines = moved.par_chunks_mut(used.len()).enumerate().with_min_len(TASK / 16);
        lines.for_each(|(value, points)| {
            restore_all(digits, value as u64, points);
            points.iter_mut().for_each(|p| *p = position(*p));
        });
        // For each symmetry, the positions of what the digits read, and then of what is carried on.
        let own = watched(digits);
        let wanted = |s: &Perm| -> Vec<Point> {
            let inverse = s.inverse();
            own.iter().map(|&p| inverse.at(p)).chain(later.iter().copied()).map(position).collect()
        };
        let wanted: Vec<Vec<Point>> = index.symmetries().iter().map(wanted).collect();
        let (numbering, carries) = (allowance.numbering(later.len()), &self.carries);
        let start = || (numbering.numberer(), vec![0; wanted[0].len()]);
        let tasks = outcomes.par_chunks_mut(TASK).enumerate();
        tasks.try_for_each_init(start, |(number, places), (task, outcomes)| {
            let (mut carry, mut value) = (task * TASK / radix, task * TASK % radix);
            for outcome in outcomes {
                let Carry { symmetry, places: images } = as_carry(&carries[carry]);
                let moved = &moved[value * used.len()..][..used.len()];
                for (place, &position) in places.iter_mut().zip(&wanted[symmetry]) {
                    *place = images[usize::from(moved[usize::from(position)])];
                }
                let new = read_all(digits, places)? as u32;
                let key = &mut places[own.len() - 1..];
                key[0] = symmetry as Point;
                *outcome = (new, number(key)?);
                (carry, value) =
                    if value + 1 == radix { (carry + 1, 0) } else { (carry, value + 1) };
            }
            Some(())
        })?;
        let carries = std::mem::replace(&mut self.carries, numbering.into_keys()).len();
        self.stages.push(Stage { radix, carries, outcomes, strides: (radix, 1), skipped: 0 });
        self.allowance = allowance;
        Some(())
    }

    /// Adds the stage of the first digit, which is a subset that no later digit shares slots with.
    fn add_subset(&mut self, index: &Index, (used, later): (&[Point], &[Point])) -> Option<()> {
        let subset = index.digits()[0].subset()?;
        let (values, numbering) = (Columns::of_subset(index, 0, subset)?, Numbering::new(u64::MAX));
        let mut number = numbering.numberer();
        let pass = |key: &Key| {
            let (carry, mut map) = (as_carry(key), ColumnMap::default());
            values.prepare(carry, false, &mut map);
            let images =
                used.iter().zip(carry.places).filter(|pair| later.binary_search(pair.0).is_ok());
            let key: Vec<Point> = std::iter::once(0).chain(images.map(|pair| *pair.1)).collect();
            Some((map, number(&key)?))
        };
        let maps: Vec<_> = self.carries.iter().map(pass).collect::<Option<_>>()?;
        drop(number);
        self.stages.push(Stage {
            radix: subset.radix() as usize,
            carries: maps.len(),
            ..Stage::default()
        });
        (self.worked_out, self.carries) = (Some(WorkedOut { values, maps }), numbering.into_keys());
        Some(())
    }

    /// How many carries reach the columns.
    pub fn carries(&self) -> usize {
        self.carries.len()
    }

    /// A stage for each of the columns' digits, if those are cosets, which are slow to rank one by one.
    /// `None` otherwise, or if they do not fit.
    pub fn coset_stages(&self, index: &Index) -> Option<Vec<Stage>> {
        let has_cosets = index.digits()[self.cut..].iter().any(|d| d.feature().trades.is_some());
        if !has_cosets || index.has_tail() {
            return None;
        }
        let (carries, allowance) = (self.carries.clone(), self.allowance);
        let mut rest = Self { cut: self.cut, carries, allowance, ..Self::default() };
        for later in index.cuts().filter(|&later| later > self.cut) {
            let used = [rest.cut, later].map(|cut| index.used_points(cut));
            rest.add_stage(index, rest.cut..later, (&used[0], &used[1]))?;
            rest.cut = later;
        }
        Some(rest.stages)
    }

    /// A stage for the columns, which leaves no carry. `None` if it does not fit.
    pub fn listed_columns(&mut self, index: &Index) -> Option<Stage> {
        let radix = u32::try_from(index.columns(self.cut)).ok()? as usize;
        let mut outcomes = self.allowance.table(self.carries.len().checked_mul(radix)?)?;
        let list = self.column_maps(index, false);
        let lines = outcomes.par_chunks_mut(radix).enumerate();
        lines.try_for_each_init(Vec::new, |images, (carry, line)| {
            list(carry, images)?;
            line.iter_mut()
                .zip(&*images)
                .for_each(|(outcome, &image)| *outcome = (image as u32, 0));
            Some(())
        })?;
        Some(Stage {
            radix,
            carries: self.carries.len(),
            outcomes,
            strides: (radix, 1),
            skipped: 0,
        })
    }

    /// The columns, with a map that does or undoes each of those carries. `None` if the maps do not fit.
    pub fn worked_out_columns(&self, index: &Index, backwards: bool) -> Option<WorkedOut> {
        let values = Columns::new(index, self.cut);
        let map = |key: &Key| {
            let mut map = ColumnMap::default();
            values.prepare(as_carry(key), backwards, &mut map);
            (map, 0)
        };
        if map(self.carries.first()?).0.bytes() * self.carries.len() as u64 > self.room() {
            return None;
        }
        let maps = self.carries.par_iter().map(map).collect();
        Some(WorkedOut { values, maps })
    }

    /// A function that lists, for one of those carries, what it or its inverse makes of each column.
    pub fn column_maps(
        &self,
        index: &Index,
        backwards: bool,
    ) -> impl Fn(usize, &mut Vec<u64>) -> Option<()> + Sync {
        let (columns, mut states) = (Columns::new(index, self.cut), Vec::new());
        columns.decode(&Vec::from_iter(0..index.columns(self.cut)), &mut states);
        move |carry, images| {
            let mut map = ColumnMap::default();
            columns.prepare(as_carry(&self.carries[carry]), backwards, &mut map);
            columns.apply(&map, &states, images)
        }
    }

    /// The different ways in which the carries permute a word, each as the source's bit for each
    /// bit. The last stage's carries become numbers of those. `None` if there are over `limit`.
    pub fn shuffles(&mut self, index: &Index, limit: u64) -> Option<Vec<Box<[u8]>>> {
        let (list, numbering) = (self.column_maps(index, false), Numbering::new(limit));
        let carries = (0..self.carries.len()).into_par_iter().with_min_len(32);
        let numbers = carries.map_init(
            || (numbering.numberer(), Vec::new()),
            |(number, images), carry| {
                list(carry, images)?;
                number(&Vec::from_iter(images.iter().map(|&bit| bit as u8)))
            },
        );
        let numbers: Vec<u32> = numbers.collect::<Option<_>>()?;
        drop(list);
        let renumber =
            |carry: &mut u32| *carry = numbers.get(*carry as usize).copied().unwrap_or(BLOCKED);
        match (&mut self.worked_out, self.stages.len()) {
            (Some(subset), 2) => subset.maps.iter_mut().for_each(|map| renumber(&mut map.1)),
            _ => (self.stages.last_mut()?.outcomes.par_iter_mut().with_min_len(1 << 16))
                .for_each(|outcome| renumber(&mut outcome.1)),
        }
        Some(numbering.into_keys())
    }
}
