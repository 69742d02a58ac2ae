//! Files of positions, as people and their timers write them, cut into one text for each position.
//!
//! The input is read as it arrives, so a program can write a line and wait for its answer. A
//! position is handed over as soon as it could be whole. Only one that is evidently incomplete,
//! such as the first of a megaminx scramble's seven lines, waits for more. Memory is bounded by
//! the longest position, however long the input is.

mod cstimer;
mod events;
mod header;
mod headless;
mod json;
mod lines;
mod lists;
mod nets;
mod record;
mod rows;
mod splitter;
#[cfg(test)]
mod tests;

use std::io::{self, BufRead};

pub use record::{Expected, Record, RecordError};

use lines::Pending;
use splitter::Splitter;

/// The positions that a reader holds, in order.
pub struct Records<R> {
    source: R,
    splitter: Splitter,
}

impl<R: BufRead> Records<R> {
    pub fn new(source: R, expected: Expected) -> Self {
        Self { source, splitter: Splitter::new(expected) }
    }

    /// The next position if it has been read already. This never waits.
    pub fn next_arrived(&mut self) -> Option<Record> {
        self.splitter.next().ok().flatten()
    }
}

impl<R: BufRead> Iterator for Records<R> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.splitter.next() {
                Ok(record) => return record.map(Ok),
                Err(Pending) => {
                    if let Err(error) = self.splitter.lines.fill(&mut self.source) {
                        return Some(Err(error));
                    }
                }
            }
        }
    }
}
