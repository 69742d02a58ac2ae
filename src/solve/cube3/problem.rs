//! A task in the search's terms: its moves and goals as cubes, and the metric of its databases.

use super::cube::{Cube, POINTS};
use super::geometry::{Geometry, PUZZLE, Run};
use super::moves::Moves;
use crate::group::{Perm, Point};
use crate::puzzle::{Metric, Task};

pub struct Problem<'a> {
    task: &'a Task,
    /// Takes the task's first goal to the solved puzzle.
    rebase: Perm,
    pub moves: Moves,
    /// The smallest metric that has all the moves. Its distances are lower bounds.
    pub metric: Metric,
}

impl<'a> Problem<'a> {
    /// `None` unless `task` is the whole 3x3x3, with moves that belong to one of the four metrics
    /// and leave the centres where they are.
    pub fn new(task: &'a Task) -> Option<Self> {
        let (space, puzzle, geometry) = (task.space(), task.puzzle(), Geometry::get());
        if puzzle.name != PUZZLE || puzzle.states.is_none() || space.blocking.is_some() {
            return None;
        }
        let rebase = task.position(&Perm::identity(space.degree())).perm().inverse();
        let mut colours = space.colours.clone();
        colours.sort_unstable();
        colours.dedup();
        let is_whole = task.options().track.is_none() || space.degree() == POINTS;
        if !is_whole || colours.len() != space.degree() {
            return None;
        }
        let run = |turn: &Perm| {
            let turn = rebase.then(&task.position(turn).perm());
            let keeps_centres = (POINTS..turn.len()).all(|p| turn[p] == p as Point);
            geometry.run(&Cube::from_perm(&turn)).filter(|_| keeps_centres)
        };
        let runs: Vec<Run> = space.moves.iter().map(run).collect::<Option<_>>()?;
        let metric = [Metric::Qtm, Metric::Htm, Metric::Qstm, Metric::Stm]
            .into_iter()
            .find(|&metric| runs.iter().all(|run| run.is_move_of(metric)))?;
        Some(Self { task, rebase, moves: Moves::new(geometry, runs), metric })
    }

    /// For each goal, the cube that is solved by the sequences that take `state` to that goal.
    pub fn roots(&self, state: &Perm) -> Vec<Cube> {
        let root = |goal: &Perm| {
            let position = self.task.position(&goal.inverse().then(state));
            Cube::from_perm(&self.rebase.then(&position.perm()))
        };
        self.task.space().goals.iter().map(root).collect()
    }

    /// The symmetries that keep both `roots` and the moves.
    pub fn symmetries(&self, roots: &[Cube]) -> Vec<Perm> {
        let keeps = |symmetry: &Perm, cubes: &[Cube]| {
            let image = |cube: &Cube| Cube::from_perm(&cube.perm().conjugate(symmetry));
            cubes.iter().all(|cube| cubes.contains(&image(cube)))
        };
        let symmetries = Geometry::get().symmetries().iter();
        let kept = symmetries.filter(|s| keeps(s, roots) && keeps(s, self.moves.cubes()));
        kept.cloned().collect()
    }
}
