//! Which rows are a row's *sources*: those that one move takes it to.

use std::ops::Range;

use rayon::prelude::*;

use super::transducer::{BLOCKED, Outcome, Stage, Transducer, WorkedOut};
use crate::kernel::SourceRow;

/// The most sources that should be listed at once, so that the list stays in the second cache.
const MAX_SOURCES: usize = 1 << 13;

/// The move tables of a row's number.
pub struct Wiring {
    stages: Vec<Stage>,
    worked_out: Option<WorkedOut>,
}

/// The rows that are worth reading: those in `window` whose bit is set in `has_frontier`.
pub struct Wanted<'a> {
    pub window: Range<usize>,
    pub has_frontier: &'a [u8],
}

/// A thread's list of sources, and its room for making one.
#[derive(Default)]
pub struct Sources {
    room: Vec<SourceRow>,
    part: Stage,
}

impl Wiring {
    pub fn new(transducer: Transducer) -> Self {
        Self { stages: transducer.stages, worked_out: transducer.worked_out }
    }

    pub fn rows(&self) -> usize {
        self.stages.iter().map(|stage| stage.radix).product()
    }

    pub fn moves(&self) -> usize {
        self.stages[0].carries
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

    /// Calls `note` with every source of `rows`, on all threads.
    pub fn all_sources(&self, rows: Range<usize>, note: &(dyn Fn(usize) + Sync)) {
        let (window, batch) = (0..self.rows(), self.batch());
        let wanted = Wanted { has_frontier: &vec![u8::MAX; window.end.div_ceil(8)], window };
        let starts = rows.clone().into_par_iter().step_by(batch);
        starts.for_each_init(Sources::default, |room, start| {
            let sources = self.sources(start..rows.end.min(start + batch), |_| true, &wanted, room);
            sources.iter().for_each(|source| note(source.row));
        });
    }

    /// Lists the sources of those of `rows` that are `open`, as far as they are `wanted`. Targets
    /// and `open` count from the first of `rows`.
    pub fn sources<'s>(
        &self,
        rows: Range<usize>,
        open: impl Fn(usize) -> bool,
        wanted: &Wanted,
        Sources { room, part }: &'s mut Sources,
    ) -> &'s [SourceRow] {
        if !(0..rows.len()).any(&open) {
            return &[];
        }
        let mut stages: Vec<(usize, &Stage)> = self.stages.iter().map(|s| (s.radix, s)).collect();
        if let Some(subset) = &self.worked_out {
            let each = self.rows() / stages[1].0;
            subset.tabulate(rows.start / each..rows.end.div_ceil(each), part);
            stages[1].1 = part;
        }
        let (&(radix, last), leading) = stages.split_last().expect("there is a first stage");
        let (moves, all_rows) = (self.moves(), self.rows());
        let (mut count, mut row, mut reached) = (0, rows.start, Vec::with_capacity(moves));
        room.resize(room.len().max(rows.len() * moves), SourceRow::default());
        while row < rows.end {
            // The leading digits are passed once for all values of the last one.
            reached.clear();
            reached.extend((0..moves as u32).map(|turn| (0, turn)));
            let mut weight = all_rows;
            for &(radix, stage) in leading {
                weight /= radix;
                let value = row / weight % radix;
                reached.retain_mut(|(source, carry)| {
                    let outcome = stage.outcome(*carry, value);
                    (*source, *carry) = (*source + outcome.0 as usize * weight, outcome.1);
                    *carry != BLOCKED
                });
            }
            let first = row / radix * radix;
            let end = rows.end.min(first + radix);
            for row in (row..end).filter(|&row| open(row - rows.start)) {
                let target = (row - rows.start) as u32;
                count +=
                    list(last.of_value(row - first), &reached, wanted, target, &mut room[count..]);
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
        let row = base + value as usize;
        out[count] = SourceRow { row, map, target };
        let has_frontier = wanted.has_frontier[row / 8] >> (row % 8) & 1 == 1;
        count += usize::from((map != BLOCKED) & (row.wrapping_sub(start) < length) & has_frontier);
    }
    count
}
