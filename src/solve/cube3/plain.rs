//! The textbook depth-first search of IDA*, one node and one estimate at a time.

use super::cube::Cube;
use super::moves::{End, LastRun, Moves, members};
use super::tree::{BranchSearch, Iteration, Path, report};

/// The clock is read once in this many nodes.
const NODES_PER_CHECK: u64 = 256;

/// An admissible heuristic.
pub trait Estimate: Sync + Send {
    /// No solution of `cube` is shorter than this. It can be 0 for a cube that is not solved.
    fn estimate(&self, cube: &Cube) -> u8;

    /// Whether the estimate is more than `length`, which can be known without computing all of it.
    fn exceeds(&self, cube: &Cube, length: u8) -> bool {
        self.estimate(cube) > length
    }
}

pub struct Plain<'a> {
    pub moves: &'a Moves,
    pub heuristic: &'a dyn Estimate,
}

impl BranchSearch for Plain<'_> {
    fn walk(&self, iteration: &Iteration) {
        let mut nodes = 0;
        while let Some((number, branch)) = iteration.take() {
            let before = nodes;
            let mut path = branch.path;
            if iteration.is_over()
                || !self.descend(
                    iteration,
                    &branch.cube,
                    branch.run,
                    branch.depth,
                    &mut path,
                    &mut nodes,
                )
            {
                break;
            }
            iteration.credit(number, nodes - before);
        }
        iteration.count(nodes % NODES_PER_CHECK);
    }
}

impl Plain<'_> {
    /// Searches below `cube`. Returns false if the iteration is over.
    fn descend(
        &self,
        iteration: &Iteration,
        cube: &Cube,
        run: LastRun,
        depth: u8,
        path: &mut Path,
        nodes: &mut u64,
    ) -> bool {
        if usize::from(depth) == iteration.length {
            if *cube != Cube::SOLVED {
                return true;
            }
            // This search takes any solution, so it does not matter which branch has it.
            report(iteration, 0, path);
            return !iteration.is_over();
        }
        if self.heuristic.exceeds(cube, iteration.length as u8 - depth) {
            return true;
        }
        *nodes += 1;
        if nodes.is_multiple_of(NODES_PER_CHECK) {
            iteration.count(NODES_PER_CHECK);
            if iteration.is_over() {
                return false;
            }
        }
        members(self.moves.allowed(End::Front, run)).all(|turn| {
            path[usize::from(depth)] = turn as u8;
            let child = cube.then(&self.moves.cubes()[turn]);
            let run = self.moves.next(End::Front, run, turn);
            self.descend(iteration, &child, run, depth + 1, path, nodes)
        })
    }
}
