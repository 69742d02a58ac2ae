//! The [second search](super::second) where the columns are too many to list their maps: each entry of
//! the frontier is decoded, and every move that leads to it is undone.

use std::ops::Range;

use super::entries::{Marks, Mover};
use super::level::{Level, set_bits, word_at};
use super::move_tables::{Digits, Room};
use super::transducer::{Transducer, WorkedOut};
use crate::index::{Entry, Index};

pub(super) struct TailMover {
    rows: Digits,
    moves: u32,
    columns: u64,
    /// What each carry does to a column, and what undoes that.
    forwards: WorkedOut,
    backwards: WorkedOut,
    pub cut: usize,
    pub bytes: u64,
}

impl TailMover {
    /// `None` if its tables take more than `bytes`.
    pub fn new(index: &Index, bytes: u64) -> Option<Self> {
        let transducer = Transducer::new(index, index.digits().len(), bytes / 2)?;
        let forwards = transducer.worked_out_columns(index, false)?;
        let backwards = transducer.worked_out_columns(index, true)?;
        let maps: u64 = forwards.maps.iter().map(|(map, _)| map.bytes()).sum();
        let (cut, bytes) = (transducer.cut, bytes / 2 - transducer.room() + 2 * maps);
        let (moves, columns) = (transducer.stages[0].carries as u32, index.columns(cut));
        Some(Self {
            rows: Digits::new(transducer),
            moves,
            columns,
            forwards,
            backwards,
            cut,
            bytes,
        })
    }

    /// The source and the carry of each of `turns` that `row` allows.
    fn sources(
        &self,
        row: u64,
        turns: impl Iterator<Item = u32>,
    ) -> impl Iterator<Item = (u64, usize)> {
        let (mut values, mut room) = (Vec::new(), Room::default());
        self.rows.split(row, &mut values);
        let sources = turns.filter_map(move |turn| self.rows.after(&values, turn, &mut room));
        sources.map(|(source, carry)| (source, carry as usize))
    }

    /// The neighbours of `entry`, but for any from which undoing the move does not lead back.
    pub fn neighbours(&self, Entry(entry): Entry) -> Vec<Entry> {
        let image = |maps: &WorkedOut, carry: usize, column: u64| {
            let (mut state, mut images) = (Vec::new(), Vec::new());
            maps.values.decode(&[column], &mut state);
            maps.values.apply(&maps.maps[carry].0, &state, &mut images)?;
            images.pop().filter(|&image| image < self.columns)
        };
        let neighbour = |(source, carry)| {
            let column = image(&self.forwards, carry, entry % self.columns)?;
            let back = image(&self.backwards, carry, column)?;
            (back == entry % self.columns).then_some(Entry(source * self.columns + column))
        };
        self.sources(entry / self.columns, 0..self.moves).filter_map(neighbour).collect()
    }
}

impl Mover for TailMover {
    /// For each row that has some of `bytes`, this reads as much of each source as those are of the row.
    fn reach(&self, bytes: Range<usize>, marks: &Marks, level: &Level) {
        let (stride, WorkedOut { values, maps }) = (marks.layout.stride(), &self.backwards);
        let [mut columns, mut states, mut images] = [const { Vec::new() }; 3];
        for row in
            bytes.start / stride..bytes.end.div_ceil(stride).min(marks.layout.runs() as usize)
        {
            let first = bytes.start.saturating_sub(row * stride);
            let end = stride.min(bytes.end - row * stride);
            let mut decoded = None;
            for (source, carry) in self.sources(row as u64, level.turns.iter().copied()) {
                if decoded.replace(source) != Some(source) {
                    columns.clear();
                    for at in (first..end).step_by(8) {
                        let word = word_at(marks.frontier, source as usize * stride + at);
                        let own = word & u64::MAX >> (8 * (at + 8).saturating_sub(end));
                        columns.extend(set_bits(own).map(|bit| 8 * at as u64 + bit));
                    }
                    values.decode(&columns, &mut states);
                }
                // Only a forged index fails here, and its search then leaves entries unvisited.
                if values.apply(&maps[carry].0, &states, &mut images).is_some() {
                    let bits = images.iter().map(|&column| 8 * row * stride + column as usize);
                    bits.clone().for_each(|bit| marks.expect(bit));
                    bits.for_each(|bit| marks.mark(bit));
                }
            }
            level.progress.advance(self.columns.min(8 * end as u64) - 8 * first as u64);
        }
    }
}
