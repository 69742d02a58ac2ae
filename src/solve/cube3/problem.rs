//! A space in the search's terms: its moves and goals as cubes, and the metric of its databases.

use super::cube::{Cube, POINTS};
use super::geometry::Geometry;
use super::moves::Moves;
use super::recognise::recognise;
use crate::group::{Perm, Point};
use crate::puzzle::Metric;
use crate::solve::error::{Result, SolveError};
use crate::space::{Keeping, Space, Symmetries};

/// Where moves branch less than this, the general search is quicker than the whole cube's databases.
/// U, R and F branch 6 ways.
const LEAST_BRANCHING: f64 = 7.0;

pub struct Problem {
    /// The cube's sticker for each point of the space.
    stickers: Vec<Point>,
    inverse_goals: Vec<Perm>,
    pub(super) moves: Moves,
    /// The smallest metric that has all the moves. Its distances are lower bounds.
    pub metric: Metric,
}

impl Problem {
    /// `None` unless `space` is the whole 3x3x3, with moves that belong to one of the four metrics
    /// and leave the centres where they are.
    pub fn new(space: &Space) -> Option<Self> {
        (1..=POINTS).contains(&space.degree()).then_some(())?;
        let (runs, stickers) = recognise(Geometry::get(), space)?;
        let metric = [Metric::Qtm, Metric::Htm, Metric::Qstm, Metric::Stm]
            .into_iter()
            .find(|&metric| runs.iter().all(|run| run.is_move_of(metric)))?;
        let inverse_goals = space.goals.iter().map(Perm::inverse).collect();
        Some(Self { stickers, inverse_goals, moves: Moves::new(Geometry::get(), runs), metric })
    }

    /// Whether the databases of the whole cube are likely to be the best for these moves.
    pub fn suits_the_databases(&self) -> bool {
        self.moves.branching() >= LEAST_BRANCHING
    }

    /// For each goal, the cube that is solved by the sequences that take `state` to that goal.
    pub(super) fn roots(&self, state: &Perm) -> Result<Vec<Cube>> {
        let root = |inverse_goal: &Perm| {
            let mut images: [Point; POINTS] = std::array::from_fn(|sticker| sticker as Point);
            for (&sticker, &place) in self.stickers.iter().zip(inverse_goal.then(state).iter()) {
                images[usize::from(sticker)] = self.stickers[usize::from(place)];
            }
            // A file may keep each sticker as a piece of its own, and a state may then tear a cubie.
            Cube::checked(&images).ok_or(SolveError::Unreachable)
        };
        self.inverse_goals.iter().map(root).collect()
    }

    /// The symmetries that keep both `roots` and the moves.
    pub(super) fn symmetries(&self, roots: &[Cube]) -> Vec<Perm> {
        let cube = Geometry::get().space();
        let space = Space {
            moves: self.moves.cubes().iter().map(Cube::perm).collect(),
            goals: roots.iter().map(Cube::perm).collect(),
            ..cube.clone()
        };
        Symmetries::listed(&space, Keeping::Depths).perms
    }
}
