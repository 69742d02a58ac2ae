//! Solutions. Unlike the other results they are no dataclasses, since a batch makes millions.

use pyo3::prelude::*;
use twistbase::{Answer, State};

use crate::values::{Failure, Object, Result, record};

/// Moves that solve a state. They have been replayed on the puzzle.
///
/// `str()` gives the moves. In a notebook it shows as a picture after each of them.
#[pyclass(frozen, module = "twistbase")]
pub struct Solution {
    pub found: twistbase::Solution,
    pub start: std::sync::Arc<State>,
}

impl Solution {
    pub fn new(found: twistbase::Solution, start: impl Into<std::sync::Arc<State>>) -> Self {
        Self { found, start: start.into() }
    }
}

#[pymethods]
impl Solution {
    /// The moves, with blanks between them.
    #[getter]
    fn moves(&self) -> &str {
        &self.found.moves
    }

    /// How many moves count.
    #[getter]
    fn length(&self) -> usize {
        self.found.length
    }

    /// Whether it is proven that no solution is shorter.
    #[getter]
    fn optimal(&self) -> bool {
        self.found.optimal
    }

    /// With `any_colour`, the face or the axis that it solves.
    #[getter]
    fn colour(&self) -> Option<&str> {
        self.found.colour.as_deref()
    }

    /// What counts as one move.
    #[getter]
    fn metric(&self) -> String {
        self.start.puzzle().metric().to_string()
    }

    /// If the puzzle has costs, what its moves cost. Otherwise, with `sort="ease"`, what it costs to turn by hand.
    #[getter]
    fn cost(&self) -> Option<u64> {
        self.found.cost
    }

    /// With `phases`: each phase's name, and how many of the moves are made when it ends.
    #[getter]
    fn phases(&self) -> Vec<(String, usize)> {
        self.found.phases.clone()
    }

    /// A picture of the state, and one after each move, as SVG.
    fn svg(&self) -> Result<String> {
        if !self.start.apply(&self.found.moves).is_ok_and(|end| end.is_solved()) {
            return Err(Failure::Input("moves on the inverse cannot be drawn in order".into()));
        }
        Ok(self.start.position().steps_svg(&self.found.moves)?)
    }

    fn _repr_svg_(&self) -> Option<String> {
        self.svg().ok()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.found == other.found
    }

    fn __str__(&self) -> &str {
        &self.found.moves
    }

    fn __repr__(&self) -> String {
        let twistbase::Solution { moves, length, optimal, .. } = &self.found;
        let optimal = if *optimal { "True" } else { "False" };
        format!("Solution(moves={moves:?}, length={length}, optimal={optimal})")
    }
}

/// The list of solutions of `start`.
pub fn answer(py: Python<'_>, answer: Answer, start: State) -> Result<Object<'_>> {
    let start = std::sync::Arc::new(start);
    let solutions = answer.solutions.into_iter().map(|found| Solution::new(found, start.clone()));
    Ok(record!(
        py,
        Answer {
            solutions: Vec::from_iter(solutions),
            lower_bound: answer.lower_bound,
            complete: answer.complete,
            too_many: answer.too_many,
            nodes: answer.nodes,
        }
    ))
}
