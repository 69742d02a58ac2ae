//! A space in the search's terms: its moves and goals as cubes, and the metric of its pruning tables.

use super::cube::{Cube, POINTS};
use super::geometry::{Geometry, Run};
use super::moves::Moves;
use crate::group::Perm;
use crate::puzzle::Metric;
use crate::solve::error::{Result, SolveError};
use crate::solve::recognise::Embedding;
use crate::space::{Keeping, Space, Symmetries};

/// Where moves branch less than this, the general search is quicker than the whole cube's pruning
/// tables. U, R and F branch 6 ways.
const LEAST_BRANCHING: f64 = 7.0;

pub struct Problem {
    embedding: Embedding,
    inverse_goals: Vec<Cube>,
    pub(super) moves: Moves,
    /// The smallest metric that has all the moves. Its distances are lower bounds.
    pub metric: Metric,
}

impl Problem {
    /// `None` unless `space` is the whole 3x3x3, with moves that belong to one of the four metrics,
    /// cost 1 each and leave the centres where they are.
    pub fn new(space: &Space) -> Option<Self> {
        if !(1..=POINTS).contains(&space.degree()) || space.has_costs() {
            return None;
        }
        let geometry = Geometry::get();
        let embedding = Embedding::find(space, geometry.layers(), |turn| turn.steps[1] == 0)?;
        let runs = Vec::from_iter(embedding.turns.iter().copied().map(Run::of));
        let metric = [Metric::Qtm, Metric::Htm, Metric::Qstm, Metric::Stm]
            .into_iter()
            .find(|&metric| runs.iter().all(|run| run.is_move_of(metric)))?;
        let inverse = |goal| Some(Cube::from_perm(&embedding.state(goal)?).inverse());
        let inverse_goals = space.goals.iter().map(inverse).collect::<Option<_>>()?;
        Some(Self { embedding, inverse_goals, moves: Moves::new(geometry, runs), metric })
    }

    /// Whether the pruning tables of the whole cube are likely to be the best for these moves.
    pub fn suits_the_databases(&self) -> bool {
        self.moves.branching() >= LEAST_BRANCHING
    }

    /// For each goal, the cube that is solved by the sequences that take `state` to that goal.
    pub(super) fn roots(&self, state: &Perm) -> Result<Vec<Cube>> {
        let cube = Cube::from_perm(&self.embedding.state(state).ok_or(SolveError::Unreachable)?);
        Ok(self.inverse_goals.iter().map(|inverse_goal| inverse_goal.then(&cube)).collect())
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
