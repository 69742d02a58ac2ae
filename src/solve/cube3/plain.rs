//! The textbook depth-first search of IDA*, one node and one estimate at a time.

use super::cube::Cube;
use super::ida::{Path, Round, Walker};
use super::moves::{End, Moves, Tail, members};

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

impl Walker for Plain<'_> {
    fn walk(&self, round: &Round) {
        let mut nodes = 0;
        while let Some((number, seed)) = round.take() {
            let (before, mut path) = (nodes, seed.path);
            if round.is_over()
                || !self.descend(round, &seed.cube, seed.tail, seed.depth, &mut path, &mut nodes)
            {
                break;
            }
            round.credit(number, nodes - before);
        }
        round.count(nodes % NODES_PER_CHECK);
    }
}

impl Plain<'_> {
    /// Searches below `cube`. Returns false if the round is over.
    fn descend(
        &self,
        round: &Round,
        cube: &Cube,
        tail: Tail,
        depth: u8,
        path: &mut Path,
        nodes: &mut u64,
    ) -> bool {
        if depth == round.length {
            if *cube != Cube::SOLVED {
                return true;
            }
            round.found(path);
            return !round.is_over();
        }
        if self.heuristic.exceeds(cube, round.length - depth) {
            return true;
        }
        *nodes += 1;
        if nodes.is_multiple_of(NODES_PER_CHECK) {
            round.count(NODES_PER_CHECK);
            if round.is_over() {
                return false;
            }
        }
        members(self.moves.allowed(End::Front, tail)).all(|turn| {
            path[usize::from(depth)] = turn as u8;
            let child = cube.then(&self.moves.cubes()[turn]);
            let tail = self.moves.next(End::Front, tail, turn);
            self.descend(round, &child, tail, depth + 1, path, nodes)
        })
    }
}
