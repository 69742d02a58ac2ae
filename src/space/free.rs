//! A puzzle that is solved held any way, with its anchor free to move.

use super::{Projection, Space};
use crate::group::{Perm, Point, generating_subset};

/// Past this many stickers no whole puzzle fits a table.
const MAX_DEGREE: usize = 256;

/// A space in which each state of an anchored space occurs once for each way to hold the puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FreeSpace {
    /// The points, with a few rotations that generate all as the only moves. The anchored space has
    /// the other moves, and the goals.
    pub space: Space,
    pub rotations: Vec<Perm>,
    /// The number here of each point of the anchored space.
    pub points: Vec<Point>,
}

impl FreeSpace {
    /// The free form of `whole`, whose moves each end by turning the anchor home with one of the
    /// `rotations`. `anchored` is how `whole` was shrunk. `None` if the puzzle has no use for one.
    pub fn new<'a>(
        whole: &Space,
        anchored: &Projection,
        rotations: impl Iterator<Item = &'a Perm> + Clone,
    ) -> Option<Self> {
        if whole.degree() > MAX_DEGREE || whole.blocking.is_some() || !whole.has_listed_goals() {
            return None;
        }
        let turns = generating_subset(whole.degree(), rotations.clone().map(|r| ((), r.clone())));
        let moves = whole.moves.iter().cloned().chain(turns.into_iter().map(|turn| turn.1));
        let (mut space, free) = Space { moves: moves.collect(), ..whole.clone() }.shrink()?;
        space.moves.drain(..whole.moves.len());
        space.costs.clear();
        let points = anchored.numbers_in(&free)?;
        // An anchor that looks like another piece would not say how the puzzle is held.
        let is_alone =
            |p: usize| space.colours.iter().filter(|&&c| c == space.colours[p]).count() == 1;
        if !(0..space.degree()).all(|p| points.contains(&(p as Point)) || is_alone(p)) {
            return None;
        }
        let rotations = rotations.map(|r| free.restrict(r)).collect::<Option<_>>()?;
        Some(Self { space, rotations, points })
    }
}
