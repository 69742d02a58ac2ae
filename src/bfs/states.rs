//! Stepping one state at a time, for spaces that have no word. The planes are dense.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::level::{Level, Pass, set_bits};
use super::planes::Planes;
use crate::group::Perm;
use crate::index::Index;

/// How many bytes of a plane one task steps.
const TASK_BYTES: usize = 256;

pub struct StateStepper<'a> {
    index: &'a Index,
    /// Each distinct move, by number, with its inverse.
    turns: Vec<(usize, Perm)>,
}

/// The entries whose bits are set in `bytes`, which begin at byte `start` of a plane.
fn entries(start: usize, bytes: impl Iterator<Item = u8>) -> impl Iterator<Item = u64> {
    let bytes = (start as u64..).zip(bytes);
    bytes.flat_map(|(at, byte)| set_bits(byte.into()).map(move |bit| 8 * at + bit))
}

fn place(entry: u64) -> (usize, u8) {
    ((entry / 8) as usize, 1 << (entry % 8))
}

impl<'a> StateStepper<'a> {
    pub fn new(index: &'a Index) -> Self {
        let with_inverse = |turn: usize| (turn, index.space().moves[turn].inverse());
        let turns = index.space().distinct_moves().into_iter().map(with_inverse).collect();
        Self { index, turns }
    }

    pub fn step(&self, planes: &mut Planes, pass: &Pass, level: &Level) {
        // Pushing writes anywhere, which planes in files cannot afford.
        let pushes = !planes.are_files() && level.frontier < level.unvisited;
        let [older, frontier, next] = planes.around(level.depth);
        let planes = (&older[..], &frontier[..], next.shared());
        pass.targets.clone().into_par_iter().step_by(TASK_BYTES).for_each(|start| {
            let bytes = start..pass.targets.end.min(start + TASK_BYTES);
            if level.progress.cancelled() {
                return;
            }
            let found = match pushes {
                true => self.push(planes, entries(start, planes.1[bytes.clone()].iter().copied())),
                false => {
                    let open =
                        |at: usize| !(planes.0[at] | planes.1[at] | planes.2[at].load(Relaxed));
                    self.pull(planes, entries(start, bytes.clone().map(open)), pass)
                }
            };
            level.count(
                found.len() as u64,
                found.iter().map(|&entry| self.index.weight(entry)).sum(),
            );
            level.list(found.into_iter());
            level.progress.advance(8 * bytes.len() as u64);
        });
    }

    /// Visits the unvisited states from which one move leads to one of `sources`.
    fn push(
        &self,
        (older, frontier, next): (&[u8], &[u8], &[AtomicU8]),
        sources: impl Iterator<Item = u64>,
    ) -> Vec<u64> {
        let (index, space) = (self.index, self.index.space());
        let (mut found, mut before) = (Vec::new(), Perm::identity(space.degree()));
        let mut visit = |entry: u64| {
            let (at, bit) = place(entry);
            let is_new = (older[at] | frontier[at] | next[at].load(Relaxed)) & bit == 0
                && next[at].fetch_or(bit, Relaxed) & bit == 0;
            found.extend(is_new.then_some(entry));
            is_new
        };
        for state in sources.map(|entry| index.state_of_entry(entry)) {
            for &(turn, ref inverse) in &self.turns {
                before.assign(&state, inverse);
                if let Some(entry) =
                    space.allows(&before, turn).then(|| index.entry(&before)).flatten()
                    && visit(entry)
                    && index.weight(entry) < index.symmetries().len() as u64
                {
                    index.images(&before).for_each(|twin| _ = visit(twin));
                }
            }
        }
        found
    }

    /// Visits those of the unvisited `targets` from which one move leads into the frontier.
    fn pull(
        &self,
        (_, frontier, next): (&[u8], &[u8], &[AtomicU8]),
        targets: impl Iterator<Item = u64>,
        pass: &Pass,
    ) -> Vec<u64> {
        let (index, space) = (self.index, self.index.space());
        let mut after = Perm::identity(space.degree());
        let is_near = |&entry: &u64| {
            let state = index.state_of_entry(entry);
            self.turns.iter().map(|(turn, _)| *turn).filter(|&turn| space.allows(&state, turn)).any(
                |turn| {
                    after.assign(&state, &space.moves[turn]);
                    let source = index.entry(&after).map(place);
                    source.is_some_and(|(at, bit)| {
                        pass.sources.contains(&at) && frontier[at] & bit != 0
                    })
                },
            )
        };
        let found: Vec<u64> =
            targets.take_while(|&entry| entry < index.entries()).filter(is_near).collect();
        for (at, bit) in found.iter().copied().map(place) {
            next[at].fetch_or(bit, Relaxed);
        }
        found
    }
}
