//! States as lists of small numbers, for programs that handle millions of them.
//!
//! A list has a *label* for each facelet, or for each point of a puzzle that has no net. Stickers
//! that the task cannot tell apart share a label. Labels are numbered from 0 as they first occur in
//! the solved puzzle, so where all stickers differ, the solved list is 0, 1, 2 and so on.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::error::PuzzleError;
use super::position::Position;
use super::task::Task;
use crate::group::{Perm, Point};

/// How many labels fit a byte.
pub const MAX_LABELS: usize = 256;

pub struct Labels {
    /// The point of each place in a list.
    points: Vec<Point>,
    /// The label of each sticker.
    labels: Vec<u8>,
    slots: Vec<Range<usize>>,
    /// For each label, the least label of its piece. That stands for the kind of piece.
    kinds: [u8; MAX_LABELS],
    /// The home slots of each kind of piece.
    homes: Vec<Vec<usize>>,
}

impl Labels {
    /// `None` if the task tells more than [`MAX_LABELS`] kinds of sticker apart.
    pub fn new(task: &Task) -> Option<Self> {
        let puzzle = task.puzzle();
        let all = || 0..puzzle.degree() as Point;
        let points = match puzzle.model.net() {
            Some(net) => Vec::from_iter(net.spots.iter().map(|spot| spot.point)),
            None => all().collect(),
        };
        // Pieces that look alike differ all the same if they block different moves.
        let mut blocks = vec![None; puzzle.degree()];
        for (number, block) in task.blocking.iter().flat_map(|rule| rule.blocks()).enumerate() {
            block.iter().for_each(|&point| blocks[usize::from(point)] = Some(number));
        }
        let (mut numbers, mut labels) = (FxHashMap::default(), vec![0; puzzle.degree()]);
        for sticker in points.iter().copied().chain(all()).map(usize::from) {
            let look = (task.colours[sticker], blocks[usize::from(task.goals[0].perm[sticker])]);
            let fresh = numbers.len();
            labels[sticker] = u8::try_from(*numbers.entry(look).or_insert(fresh)).ok()?;
        }
        let slots = puzzle.slot_ranges();
        let (mut kinds, mut homes) = ([0; MAX_LABELS], vec![Vec::new(); numbers.len()]);
        for (slot, sides) in slots.iter().enumerate() {
            let kind = *labels[sides.clone()].iter().min()?;
            labels[sides.clone()].iter().for_each(|&label| kinds[usize::from(label)] = kind);
            homes[usize::from(kind)].push(slot);
        }
        Some(Self { points, labels, slots, kinds, homes })
    }

    /// The length of a list.
    pub fn stickers(&self) -> usize {
        self.points.len()
    }

    /// How many labels a list has.
    pub fn count(&self) -> usize {
        let shown = self.points.iter().map(|&point| self.labels[usize::from(point)]);
        shown.max().map_or(0, |last| usize::from(last) + 1)
    }

    /// Fills `list` with the labels of the space's `state`.
    pub fn write(&self, task: &Task, state: &Perm, list: &mut [u8]) {
        let position = task.position(state);
        for (label, &point) in list.iter_mut().zip(&self.points) {
            *label = self.labels[usize::from(position.0[usize::from(point)])];
        }
    }

    /// A position that shows `list`. The moves may be unable to reach it.
    pub fn position(&self, task: &Task, list: &[u8]) -> Result<Position, PuzzleError> {
        if list.len() != self.stickers() {
            let (found, stickers) = (list.len(), self.stickers());
            return Err(PuzzleError::State(format!("it has {found} labels, and needs {stickers}")));
        }
        // What has no facelet, such as a bandaged cube's core, never moves.
        let mut shown = self.labels.clone();
        self.points.iter().zip(list).for_each(|(&p, &label)| shown[usize::from(p)] = label);
        let (mut stickers, mut used) = (Vec::with_capacity(shown.len()), [0u16; MAX_LABELS]);
        for (slot, sides) in self.slots.iter().enumerate() {
            let (found, n) = (&shown[sides.clone()], sides.len());
            let kind = usize::from(self.kinds[usize::from(found[0])]);
            let home = self.homes[kind].get(usize::from(used[kind])).map(|&home| &self.slots[home]);
            let turned = home.filter(|home| home.len() == n).and_then(|home| {
                let from =
                    |turn| (home.start + turn..home.end).chain(home.start..home.start + turn);
                (0..n).map(from).find(|sides| sides.clone().map(|p| &self.labels[p]).eq(found))
            });
            let Some(turned) = turned else {
                let slot = task.puzzle().slot_name(slot);
                let found = Vec::from_iter(found.iter().map(u8::to_string)).join(" ");
                return Err(PuzzleError::State(format!(
                    "{slot} shows the labels {found}, which are no piece or one too many"
                )));
            };
            used[kind] += 1;
            stickers.extend(turned.map(|sticker| sticker as Point));
        }
        Ok(Position(stickers))
    }

    /// The space's state for `list`. It is quicker than [`Task::state`], since it leaves to a table
    /// the question whether the moves reach that state.
    pub fn unchecked_state(&self, task: &Task, list: &[u8]) -> Result<Perm, PuzzleError> {
        let (_, perm) = task.move_set.normalise(&self.position(task, list)?.into())?;
        task.project(&perm)
    }
}
