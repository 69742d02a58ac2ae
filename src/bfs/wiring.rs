//! Which rows are a row's *sources*: those that one move takes it to.

use std::ops::Range;

use rayon::prelude::*;

use super::layout::PlaneLayout;
use super::level::Level;
use super::transducer::{BLOCKED, Outcome, Stage, Transducer, WorkedOut};
use crate::kernel::SourceRow;

/// The most sources that should be listed at once, so that the list stays in the second cache.
const MAX_SOURCES: usize = 1 << 13;

/// The move tables of a row's number.
pub struct Wiring {
    stages: Vec<Stage>,
    worked_out: Option<WorkedOut>,
    /// The rows that the planes of even depths hold, and those of odd ones.
    held: [Range<usize>; 2],
    /// The most sources of a row.
    sources: usize,
}

/// The rows that are worth reading: those in `window` whose bit is set in `has_frontier`, and to which
/// one of `turns` leads. All rows are counted from the start of their planes.
pub struct Wanted<'a> {
    /// The depth of the frontier.
    pub depth: usize,
    pub turns: &'a [u32],
    pub window: Range<usize>,
    pub has_frontier: &'a [u8],
}

/// A thread's list of sources, and its room for making one.
#[derive(Default)]
pub struct Sources {
    room: Vec<SourceRow>,
    part: Stage,
    /// The last value of the first stage, and what the moves that it allows make of it.
    first: Option<usize>,
    after_first: Vec<(usize, u32)>,
}

impl Wiring {
    pub fn new(transducer: Transducer, layout: PlaneLayout) -> Self {
        let Transducer { stages, worked_out, .. } = transducer;
        let columns =
            layout.entries / stages.iter().map(|stage| stage.radix as u64).product::<u64>();
        let rows = |entries: Range<u64>| {
            (entries.start / columns) as usize..(entries.end / columns) as usize
        };
        let first = &stages[0];
        let allowed = |value| {
            (0..first.carries as u32)
                .filter(|&turn| first.outcome(turn, value).1 != BLOCKED)
                .count()
        };
        let sources = (0..first.radix).into_par_iter().with_min_len(1 << 12).map(allowed).max();
        let held = [0, 1].map(|depth| rows(layout.held(depth)));
        Self { sources: sources.unwrap_or(0), stages, worked_out, held }
    }

    /// The rows of one plane.
    pub fn rows(&self) -> usize {
        self.held[0].len().max(self.held[1].len())
    }

    /// Those of `rows` that the plane of `depth` has, and the number of that plane's first in the table.
    pub fn within(&self, depth: usize, rows: Range<usize>) -> (Range<usize>, usize) {
        let held = &self.held[depth % 2];
        (rows.start..rows.end.min(held.len()), held.start)
    }

    /// The memory of its tables.
    pub fn bytes(&self) -> u64 {
        self.stages.iter().map(Stage::bytes).sum()
    }

    /// The most moves that a row allows.
    pub fn moves(&self) -> usize {
        self.sources
    }

    /// The most rows whose sources should be listed at once.
    pub fn batch(&self) -> usize {
        (MAX_SOURCES / self.moves().max(1)).max(1)
    }

    /// About how many nanoseconds it takes to list all rows' sources.
    pub fn nanoseconds(&self) -> f64 {
        let is_slow = self.worked_out.is_some() && self.stages.len() == 2;
        self.rows() as f64 * self.moves() as f64 * if is_slow { 6.0 } else { 2.0 }
    }

    /// Calls `note`, on all threads, with the sources that `level` reads for those of `rows` that are `open`.
    pub fn all_sources(
        &self,
        rows: Range<usize>,
        open: impl Fn(usize) -> bool + Sync,
        (level, has_frontier): (&Level, &[u8]),
        note: &(dyn Fn(usize) + Sync),
    ) {
        let Level { depth, turns, .. } = *level;
        let wanted = Wanted { depth, turns, window: 0..self.rows(), has_frontier };
        let (rows, _) = self.within(depth + 1, rows);
        let starts = rows.clone().into_par_iter().step_by(self.batch());
        starts.for_each_init(Sources::default, |room, start| {
            let batch = start..rows.end.min(start + self.batch());
            let sources = self.sources(batch, |row| open(start + row), &wanted, room);
            sources.iter().for_each(|source| note(source.row));
        });
    }

    /// 1 if the plane of `depth` holds the odd side alone, and otherwise 0.
    pub fn side(&self, depth: usize) -> usize {
        usize::from(self.held[depth % 2].start > 0)
    }

    /// Lists the sources of those of `rows` that are `open`, as far as they are `wanted`. Targets
    /// and `open` count from the first of `rows`. A thread's [`Sources`] serve for one `wanted`.
    pub fn sources<'s>(
        &self,
        rows: Range<usize>,
        open: impl Fn(usize) -> bool,
        wanted: &Wanted,
        Sources { room, part, first, after_first }: &'s mut Sources,
    ) -> &'s [SourceRow] {
        if !(0..rows.len()).any(&open) {
            return &[];
        }
        let [first_source, first_target] =
            [0, 1].map(|next| self.held[(wanted.depth + next) % 2].start);
        let rows = first_target + rows.start..first_target + rows.end;
        let all_rows = self.held[1].end;
        let mut stages: Vec<(usize, &Stage)> = self.stages.iter().map(|s| (s.radix, s)).collect();
        if let Some(subset) = &self.worked_out {
            let each = all_rows / stages[1].0;
            subset.tabulate(rows.start / each..rows.end.div_ceil(each), part);
            stages[1].1 = part;
        }
        let (&(radix, last), leading) = stages.split_last().expect("there is a first stage");
        let (mut count, mut row) = (0, rows.start);
        let mut reached = Vec::with_capacity(self.moves());
        room.resize(room.len().max(rows.len() * self.moves() + 1), SourceRow::default());
        let pass = |reached: &mut Vec<(usize, u32)>, stage: &Stage, value: usize, weight: usize| {
            reached.retain_mut(|(source, carry)| {
                let outcome = stage.outcome(*carry, value);
                (*source, *carry) = (source.wrapping_add(outcome.0 as usize * weight), outcome.1);
                *carry != BLOCKED
            });
        };
        while row < rows.end {
            // The leading digits are passed once for all values of the last one, and the first stage
            // once for all its rows, as it may block most moves.
            let mut weight = all_rows / leading.first().map_or(1, |stage| stage.0);
            if first.replace(row / weight) != Some(row / weight) {
                after_first.clear();
                after_first
                    .extend(wanted.turns.iter().map(|&turn| (first_source.wrapping_neg(), turn)));
                if let Some((_, stage)) = leading.first() {
                    pass(after_first, stage, row / weight, weight);
                }
            }
            reached.clone_from(after_first);
            for &(radix, stage) in leading.iter().skip(1) {
                weight /= radix;
                pass(&mut reached, stage, row / weight % radix, weight);
            }
            let start = row / radix * radix;
            let end = rows.end.min(start + radix);
            for row in (row..end).filter(|&row| open(row - rows.start)) {
                let target = (row - rows.start) as u32;
                count +=
                    list(last.of_value(row - start), &reached, wanted, target, &mut room[count..]);
            }
            row = end;
        }
        &room[..count]
    }
}

/// Writes to `out` the wanted sources of one `target`, and returns their number. For each move,
/// `reached` has what the leading digits add to the source, and the carry to the last digit.
/// `outcomes` are those of the last digit's value, a stride apart.
#[inline(never)]
fn list(
    (outcomes, stride): (&[Outcome], usize),
    reached: &[(usize, u32)],
    wanted: &Wanted,
    target: u32,
    out: &mut [SourceRow],
) -> usize {
    let (start, length, mut count) = (wanted.window.start, wanted.window.len(), 0);
    for &(base, carry) in reached {
        let (value, map) = outcomes[carry as usize * stride];
        let row = base.wrapping_add(value as usize);
        out[count] = SourceRow { row, map, target };
        let has_frontier = wanted.has_frontier[row / 8] >> (row % 8) & 1 == 1;
        count += usize::from((map != BLOCKED) & (row.wrapping_sub(start) < length) & has_frontier);
    }
    count
}
