//! How a search will step an index, and what that costs.
//!
//! The planner compares indexes by these estimates, and the search does what the winner's says.
//! They depend on the space alone, so a table has the same bytes on every machine. The times are
//! nanoseconds of one core with AVX2, fitted to `scripts/census.py`. Only their ratios matter here.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::digit::{Digit, first_state, has_side, span, used_points, watched};
use crate::group::{Perm, Point, mix};
use crate::kernel::TILE_ROWS;
use crate::space::Space;

/// The most states in a word.
pub const WORD_BITS: u64 = 128;
/// The most columns of a tile, which takes 16 bytes for each.
const MAX_TILE_COLUMNS: u64 = 1 << 20;
/// A subset's values are worked out as the search goes, if their move table would be longer.
const MAX_SUBSET_TABLE: u64 = 1 << 19;

/// How a search steps from one depth to the next. The table is the same with any method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum StepMethod {
    /// Up to 128 states are the bits of a word, and a move shuffles them at once.
    Words,
    /// 128 rows of states are transposed, and a move takes a whole column at once.
    Tiles,
    /// Each state is moved and ranked on its own.
    States,
}

/// A method, with the number of digits that make a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stepping {
    pub method: StepMethod,
    pub cut: usize,
    /// Estimates of the memory that its tables take, and of the time of the whole search.
    pub table_bytes: u64,
    pub nanoseconds: f64,
    /// Whether the columns should be left to a tail, which is quicker to move and rank.
    pub wants_tail: bool,
}

/// The most bytes that the move tables of so many `entries` may take. With the three planes that is
/// under 4 bits an entry, and a little.
pub fn table_allowance(entries: u64) -> u64 {
    (32 << 20) + entries / 9
}

/// The most bytes of the rows that one task steps by tiles, in a search of so many `entries`. More
/// rows fill the tiles better, but each thread holds that many.
pub fn tile_task_bytes(entries: u64) -> u64 {
    (entries / 256).clamp(4_000_000, 256_000_000)
}

/// About the bytes that a shuffle of so many `bits` takes: as a list, in a hash table, and encoded.
pub fn shuffle_bytes(bits: u64) -> u64 {
    bits + 48 + 2 * bits.next_multiple_of(32)
}

/// Whether the first of `digits` is a subset that the search works out instead of tabulating.
/// `used_later` are the points that the digits after it depend on.
pub fn is_worked_out(digits: &[Digit], moves: usize, used_later: &[Point]) -> bool {
    digits.first().and_then(Digit::subset).is_some_and(|subset| {
        subset.radix().saturating_mul(moves as u64) > MAX_SUBSET_TABLE
            && subset.radix() <= u32::MAX.into()
            && subset.slots().len() <= 256
            && !used_later.iter().any(|&p| subset.covers(p))
    })
}

/// The time per state and move that words of this many states take in one dense level: a shuffle
/// for each 32 bits, and the look-ups for the word itself.
pub(super) fn word_cost(bits: u64) -> f64 {
    let padding = (bits.next_multiple_of(8) as f64 / bits as f64).max(1.4) - 0.4;
    0.58 * padding * (1.5 * bits.div_ceil(32) as f64 + 1.0) / bits as f64
}

/// The time to read `digits` from the places of a state's points, and a tail of so many points.
pub(super) fn reading_cost(digits: &[Digit], tail: usize) -> f64 {
    let subsets = digits.iter().filter(|digit| digit.subset().is_some()).count();
    let points = watched(digits).len() as f64 * (2.0 + 0.4 * digits.len() as f64);
    let each = 3.0 * digits.len() as f64 + 12.0 * subsets as f64;
    6.0 + points + each + 15.0 * tail as f64
}

/// The facts about an index from which its costs are estimated. It may not have been built yet.
pub(super) struct CostInputs<'a> {
    pub space: &'a Space,
    pub digits: &'a [Digit],
    /// The points of what the digits leave open.
    pub tail: Vec<Point>,
    pub symmetries: &'a [Perm],
    /// As [`Index::cuts`](super::Index::cuts) gives them.
    pub cuts: Vec<usize>,
    pub ranks: u64,
    pub entries: f64,
    /// For each of `cuts`, the bytes of a packed column if a tail may begin there.
    pub packed: Vec<Option<usize>>,
    /// Whether digits may still be dropped for a tail.
    pub is_open: bool,
    /// The most bytes of move tables.
    pub allowance: u64,
}

/// The sizes and costs of cutting the digits into rows and columns at one place.
struct Cut {
    digits: usize,
    rows: f64,
    columns: u64,
    used: Vec<Point>,
    packed: Option<usize>,
    /// About how many different carries reach it.
    carries: f64,
    /// The time and the memory of the move tables up to here.
    set_up: f64,
    bytes: f64,
    /// How many of the last values of a row's number come from move tables of digits.
    tabulated: f64,
    is_worked_out: bool,
}

impl CostInputs<'_> {
    /// Every way to step the index that keeps within the memory, the quickest first. One of them
    /// steps state by state.
    pub fn steppings(&self) -> Vec<Stepping> {
        let moves = self.space.distinct_moves();
        let model = CostModel::new(self, self.allowed_moves(&moves));
        let cuts = self.measure(&moves, &model);
        let has_tail = self.ranks > span(self.digits);
        let usable = cuts.iter().filter(|cut| {
            let needs_longer_tail = has_tail && cut.digits < self.digits.len();
            !needs_longer_tail || self.is_open && cut.packed.is_some()
        });
        let mut all = Vec::new();
        for cut in usable {
            // The carries themselves are kept only until the next table is made.
            let earlier = cuts.iter().filter(|other| other.digits <= cut.digits);
            let keys = earlier
                .clone()
                .map(|c| c.carries * (2.0 * c.used.len() as f64 + 80.0))
                .fold(0.0, f64::max);
            let ways = [
                (StepMethod::Words, model.words(cut, earlier)),
                (StepMethod::Tiles, model.tiles(cut)),
                (StepMethod::States, Some(model.states(cut))),
            ];
            all.extend(ways.into_iter().filter_map(|(method, cost)| {
                let (nanoseconds, bytes) = cost?;
                let wants_tail = has_tail || model.wants_tail(cut, method);
                let table_bytes =
                    (bytes + if method == StepMethod::States { 0.0 } else { keys }) as u64;
                (method == StepMethod::States || table_bytes <= self.allowance).then_some(
                    Stepping { method, cut: cut.digits, table_bytes, nanoseconds, wants_tail },
                )
            }));
        }
        all.sort_by(|a, b| a.nanoseconds.total_cmp(&b.nanoseconds));
        all
    }

    /// A random shape, as a state. It is the solved one where no move can be blocked.
    fn random_shape(&self, rng: &mut fastrand::Rng) -> Perm {
        let degree = self.space.degree();
        if self.space.blocking.is_none() {
            return Perm::identity(degree);
        }
        let shape = &self.digits[..1];
        let state = first_state(shape, rng.u64(..span(shape)), degree);
        Perm::new(state).unwrap_or_else(|| Perm::identity(degree))
    }

    /// About how many of `moves` a state allows.
    fn allowed_moves(&self, moves: &[usize]) -> f64 {
        let samples = if self.space.blocking.is_some() { 64 } else { 1 };
        let mut rng = fastrand::Rng::with_seed(8);
        let allowed = |_| {
            let state = self.random_shape(&mut rng);
            moves.iter().filter(|&&turn| self.space.allows(&state, turn)).count()
        };
        (0..samples).map(allowed).sum::<usize>() as f64 / f64::from(samples)
    }

    fn measure(&self, moves: &[usize], model: &CostModel) -> Vec<Cut> {
        let used = |&cut: &usize| used_points(&self.digits[cut..], &self.tail, self.symmetries);
        let used: Vec<Vec<Point>> = self.cuts.iter().map(used).collect();
        let carries = self.count_carries(moves, model.moves, &used);
        let mut cuts: Vec<Cut> = Vec::new();
        for (((&digits, used), carries), &packed) in
            self.cuts.iter().zip(used).zip(carries).zip(&self.packed)
        {
            let columns = self.ranks / span(&self.digits[..digits]);
            let rows = self.entries / columns as f64;
            let carries = (carries * self.symmetries.len() as f64).min(rows * model.moves);
            let is_worked_out = cuts.len() == 1
                && digits == 1
                && self.symmetries.len() == 1
                && is_worked_out(self.digits, moves.len(), &used);
            let (set_up, bytes, tabulated) = match cuts.last() {
                None => (rows * model.moves * model.row_step, 8.0 * rows * moves.len() as f64, 1.0),
                Some(before) if is_worked_out => (before.set_up, before.bytes, 1.0),
                Some(before) => {
                    let radix = (before.columns / columns) as f64;
                    let items = before.carries * radix;
                    let each = 25.0 + before.used.len() as f64;
                    let set_up = before.set_up + items * each + 150.0 * carries;
                    (set_up, before.bytes + 8.0 * items, before.tabulated * radix)
                }
            };
            cuts.push(Cut {
                digits,
                rows,
                columns,
                used,
                packed,
                carries,
                set_up,
                bytes,
                tabulated,
                is_worked_out,
            });
        }
        cuts
    }

    /// The carry that move number `turn` starts with, and random values of the digits that it then passes.
    /// Where moves can be blocked, it is that of a random one of `moves` after a random shape.
    fn draw(
        &self,
        turn: usize,
        moves: &[usize],
        rng: &mut fastrand::Rng,
    ) -> Option<(Vec<Point>, Vec<u64>)> {
        let mut carry = self.space.moves[turn].to_vec();
        let shapes = usize::from(self.space.blocking.is_some());
        if shapes > 0 {
            let state = self.random_shape(rng);
            let choices = moves.iter().filter(|&&turn| self.space.allows(&state, turn));
            carry = state.then(&self.space.moves[*rng.choice(Vec::from_iter(choices))?]).to_vec();
            self.digits[0].strip(&mut carry);
        }
        let digits = &self.digits[shapes..*self.cuts.last()?];
        Some((carry, digits.iter().map(|digit| rng.u64(..digit.radix())).collect()))
    }

    /// For each cut, a hash of what becomes of a carry that was [drawn](Self::draw), on the `used` points.
    fn carries(
        &self,
        (mut carry, values): (Vec<Point>, Vec<u64>),
        used: &[Vec<Point>],
    ) -> Vec<u64> {
        let (mut passed, mut values) =
            (usize::from(self.space.blocking.is_some()), values.into_iter());
        let mut step = carry.clone();
        let at_cut = |(&cut, used): (&usize, &Vec<Point>)| {
            for digit in &self.digits[std::mem::replace(&mut passed, cut)..cut] {
                step.iter_mut().zip(0..).for_each(|(image, point)| *image = point);
                digit.restore(values.next()?, &mut step);
                step.iter_mut().for_each(|image| *image = carry[usize::from(*image)]);
                std::mem::swap(&mut carry, &mut step);
                // Only the index of a forged header fails here.
                digit.strip(&mut carry)?;
            }
            let add = |hash: u64, &p: &Point| mix(hash + u64::from(carry[usize::from(p)]) + 1) >> 1;
            Some(used.iter().fold(0, add))
        };
        self.cuts.iter().zip(used).map_while(at_cut).collect()
    }

    /// For each cut, about how many different carries reach it, without symmetry. They are counted
    /// in a sample. Those seen once or twice say how many it missed: Chao's estimator gives the
    /// least, which is right if all carries are equally common, and Good and Turing's gives the
    /// most.
    fn count_carries(&self, moves: &[usize], allowed: f64, used: &[Vec<Point>]) -> Vec<f64> {
        let most = (self.entries as u64 >> 13).clamp(64, 1 << 14);
        let mut seen = vec![FxHashMap::<u64, u32>::default(); self.cuts.len()];
        let (mut samples, mut rng) = (0, fastrand::Rng::with_seed(7));
        let seen_times = |seen: &FxHashMap<u64, u32>, n| {
            seen.values().filter(|&&count| count == n).count() as f64
        };
        // The sample is doubled until few of its carries are new.
        while samples < most
            && (samples == 0 || seen.iter().any(|seen| seen_times(seen, 1) >= samples as f64 / 5.0))
        {
            let numbers = samples..(2 * samples).max(512).min(most);
            samples = numbers.end;
            let turns =
                numbers.filter_map(|number| moves.get(number as usize % moves.len().max(1)));
            let drawn = Vec::from_iter(turns.filter_map(|&turn| self.draw(turn, moves, &mut rng)));
            let hashes = drawn.into_par_iter().with_min_len(64).map(|row| self.carries(row, used));
            for hashes in Vec::from_par_iter(hashes) {
                seen.iter_mut()
                    .zip(hashes)
                    .for_each(|(seen, hash)| *seen.entry(hash).or_default() += 1);
            }
        }
        let estimate = |(seen, &cut): (FxHashMap<u64, u32>, &usize)| {
            let (once, twice) = (seen_times(&seen, 1), seen_times(&seen, 2));
            let least = once * (once - 1.0).max(0.0) / (2.0 * twice + 0.5);
            let most = once / samples.max(1) as f64 * span(&self.digits[..cut]) as f64 * allowed;
            (seen.len() as f64 + (least * most).sqrt().min(2.0 * least)).max(1.0)
        };
        seen.into_iter().zip(&self.cuts).map(estimate).collect()
    }
}

/// The costs of each method, as a time and the bytes of its tables.
struct CostModel<'a> {
    inputs: &'a CostInputs<'a>,
    moves: f64,
    /// The share of the rows that a level of words or tiles goes through.
    share: f64,
    /// The logarithm of how fast the levels grow, and about how many there are.
    growth: f64,
    levels: f64,
    /// The time to find one row's source and carry without a table.
    row_step: f64,
}

impl<'a> CostModel<'a> {
    fn new(inputs: &'a CostInputs<'a>, moves: f64) -> Self {
        let growth = (0.45 * moves).max(1.35).ln();
        let levels = (inputs.ranks as f64).ln() / growth + 3.0;
        let row_step = 120.0 + 2.5 * inputs.space.degree() as f64;
        let share = if has_side(inputs.digits) { 0.5 } else { 1.0 };
        Self { inputs, moves, share, growth, levels, row_step }
    }

    /// About how many levels have a state in most runs of `length` entries.
    fn busy_levels(&self, length: u64) -> f64 {
        ((8.0 * length as f64).ln() / self.growth + 2.0).min(self.levels)
    }

    fn wants_tail(&self, cut: &Cut, method: StepMethod) -> bool {
        let is_worthwhile = match method {
            StepMethod::Words => false,
            StepMethod::Tiles => cut.carries * cut.columns as f64 > 500e3,
            StepMethod::States => true,
        };
        let is_quicker = |bytes| Self::packed_column(bytes) < self.column_by_places(cut);
        self.inputs.is_open && is_worthwhile && cut.packed.is_some_and(is_quicker)
    }

    /// The time to move and rank one column.
    fn column(&self, cut: &Cut, method: StepMethod) -> f64 {
        let is_tail = !self.inputs.tail.is_empty() || self.wants_tail(cut, method);
        cut.packed
            .filter(|_| is_tail)
            .map_or_else(|| self.column_by_places(cut), Self::packed_column)
    }

    fn packed_column(bytes: usize) -> f64 {
        1.0 + bytes as f64 * (0.7 + 0.3 * bytes.div_ceil(8) as f64)
    }

    fn column_by_places(&self, cut: &Cut) -> f64 {
        reading_cost(&self.inputs.digits[cut.digits..], self.inputs.tail.len())
    }

    /// `earlier` are the cuts up to this one, at any of which a row of words may begin.
    fn words<'c>(&self, cut: &Cut, earlier: impl Iterator<Item = &'c Cut>) -> Option<(f64, f64)> {
        let bits = cut.columns;
        let entries = self.inputs.entries;
        // Words are padded to whole bytes, and each row of them has two integers of marks.
        let row = cut.tabulated.min(256.0);
        let planes = cut.rows * (3.0 * bits.div_ceil(8) as f64 + (8.0 / row).max(0.25));
        if bits > WORD_BITS
            || planes + cut.bytes > 3.5 / 8.0 * entries + 16e6 + self.inputs.allowance as f64
        {
            return None;
        }
        let shuffles = cut.carries.min(cut.rows * self.moves);
        let set_up = cut.set_up + shuffles * bits as f64 * self.column(cut, StepMethod::Words);
        let listing = self.levels * if cut.is_worked_out { 6.0 } else { 3.0 };
        // A short row pays for finding its sources, and a long one for maps that leave the cache.
        let busy = self.busy_levels(bits);
        let in_rows_from = |start: &Cut| {
            let words = (start.columns / bits) as f64;
            let missed = (1.0 - 600e3 / (4.0 * start.carries * words)).max(0.0);
            (words <= cut.tabulated).then_some((7.0 * busy + listing) / words + 2.0 * busy * missed)
        };
        let rows = earlier.filter_map(in_rows_from).fold(f64::INFINITY, f64::min);
        let each = busy * word_cost(bits) * bits as f64 + rows;
        Some((
            set_up + self.share * cut.rows * self.moves * each,
            cut.bytes + shuffle_bytes(bits) as f64 * shuffles,
        ))
    }

    fn tiles(&self, cut: &Cut) -> Option<(f64, f64)> {
        if !(32..=MAX_TILE_COLUMNS).contains(&cut.columns) {
            return None;
        }
        let padded = cut.columns.next_multiple_of(256) as f64;
        let maps = cut.carries * padded;
        // A wide tile falls out of the second cache.
        let each_column = if padded > 40e3 { 0.04 } else { 0.026 };
        // Where a move has one carry for all rows, or for all those of a class but for a parity, the
        // moves share the transposition back.
        let symmetries = self.inputs.symmetries.len() as f64;
        let is_alike_in_class = symmetries > 1.0
            && cut.tabulated >= 4.0 * TILE_ROWS as f64
            && cut.carries <= 4.0 * symmetries * self.moves;
        let tile = if cut.carries <= 1.2 * self.moves || is_alike_in_class {
            each_column * (TILE_ROWS as f64 / cut.rows).max(1.0)
        } else {
            let block = (cut.rows / 4.0)
                .min(8.0 * tile_task_bytes(self.inputs.entries as u64) as f64 / padded);
            let filled = (0.7 * block * self.moves / cut.carries / TILE_ROWS as f64).min(1.0);
            (2.0 * each_column / filled).min(0.3)
        };
        let listing = self.levels * if cut.is_worked_out { 6.0 } else { 3.0 };
        let each = self.busy_levels(cut.columns) * (tile * padded + 12.0) + listing;
        let set_up = cut.set_up + maps * (2.0 + self.column(cut, StepMethod::Tiles));
        Some((set_up + self.share * cut.rows * self.moves * each, cut.bytes + 4.0 * maps))
    }

    fn states(&self, cut: &Cut) -> (f64, f64) {
        // Where levels grow quickly, most states are found by the first few moves that they try.
        let tries = (2.5 + self.moves / 6.0).min(self.moves);
        let far = match cut.columns {
            ..1_000_000 => 0.0,
            1_000_000..100_000_000 => 2.5,
            _ => 6.0,
        };
        let column = self.column(cut, StepMethod::States);
        let decoding = if cut.rows > 1.0 { 1.0 + 0.3 * column } else { 0.0 };
        let each = tries * (column + far + decoding + 1.0) + 2.0 * column + 0.05 * self.levels;
        let row = self.levels * self.row_step
            + self.busy_levels(cut.columns) * (300.0 + 4.0 * cut.used.len() as f64);
        (self.inputs.entries * each + cut.rows * self.moves * row, 4e6)
    }
}
