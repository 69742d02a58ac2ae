//! Sets of cases, and their solutions.

use std::sync::Arc;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use twistbase::Answer;

use crate::keywords::{Given, Keywords, Origin};
use crate::puzzle::Puzzle;
use crate::solution;
use crate::state::State;
use crate::values::{Object, Result, read, read_some, record};

/// The states in which some pieces are solved, as a sequence of `Case`. `Puzzle.cases` makes them.
///
/// In a notebook they show as a page with a picture of each.
#[pyclass(frozen, sequence, module = "twistbase")]
pub struct Cases {
    inner: Arc<twistbase::Cases>,
    pub origin: Arc<Origin>,
    /// One for each case, or none before they are solved.
    pub answers: Vec<Answer>,
}

/// States that differ only by a free turn before and after.
#[pyclass(frozen, module = "twistbase")]
pub struct Case {
    pub scramble: String,
    pub state: twistbase::State,
    pub states: u64,
    pub answer: Option<Answer>,
}

impl Cases {
    pub fn answered(&self, answers: Vec<Answer>) -> Self {
        Self { inner: self.inner.clone(), origin: self.origin.clone(), answers }
    }

    fn puzzle<'py>(&self, py: Python<'py>) -> Bound<'py, Puzzle> {
        self.origin.owner.bind(py).clone().cast_into().expect("a puzzle has made them")
    }
}

#[pymethods]
impl Puzzle {
    /// The states in which the pieces of `given` are solved, as `Cases`. With a move to `adjust`,
    /// states that differ only by that turn before and after are one case.
    #[pyo3(signature = (given, adjust = None, **options))]
    fn cases<'py>(
        puzzle: Bound<'py, Self>,
        given: &Object<'py>,
        adjust: Option<&Object>,
        options: Option<&Given<'py>>,
    ) -> Result<Cases> {
        let given = read::<Vec<String>>("given", given)?.join(",");
        let adjust = read_some::<String>("adjust", adjust)?;
        let list = |of: &twistbase::Puzzle, all: &_| of.cases(&given, adjust.as_deref(), all);
        let cases = puzzle.get().run(puzzle.py(), options, list)?;
        let origin = Origin::new(&puzzle, "cases", options)?;
        origin.keywords.bind(puzzle.py()).set_item("given", given)?;
        origin.keywords.bind(puzzle.py()).set_item("adjust", adjust)?;
        Ok(Cases { inner: cases.into(), origin: origin.into(), answers: Vec::new() })
    }
}

#[pymethods]
impl Cases {
    /// How many states they stand for.
    #[getter]
    fn states(&self) -> u64 {
        self.inner.states()
    }

    /// How many cases have each length, once they are solved.
    #[getter]
    fn lengths<'py>(&self, py: Python<'py>) -> Result<Vec<Object<'py>>> {
        let tally = |twistbase::Tally { length, cases, states, .. }| {
            Ok(record!(py, Tally { length: length, cases: cases, states: states }))
        };
        self.inner.lengths(&self.answers).into_iter().map(tally).collect()
    }

    /// The number of the case that a scramble or a state belongs to, if it has one.
    fn find(&self, state: &Object) -> Result<Option<usize>> {
        Ok(self.inner.find(&self.puzzle(state.py()).get().reader.read(state)?))
    }

    /// The same cases, each with an `answer`: one shortest solution, or the list that `slack` or
    /// `limit` asks for. After Ctrl-C the same call goes on from the finished cases.
    #[pyo3(signature = (**options))]
    fn solve<'py>(&self, py: Python<'py>, options: Option<&Given<'py>>) -> Result<Self> {
        let mut keywords = Keywords::new(options);
        let solver = self.puzzle(py).get().solver_for(py, &mut keywords)?;
        Ok(self.answered(solver.set(py, &self.inner, keywords)?))
    }

    /// A sheet for a spreadsheet, with a row for each solution.
    fn csv(&self, py: Python) -> String {
        py.detach(|| self.inner.to_csv(&self.answers))
    }

    /// One page that needs no other file, with a picture of each case and its solutions.
    fn html(&self, py: Python) -> String {
        py.detach(|| self.inner.to_html(&self.answers))
    }

    /// The page goes in a frame, where its styles leave the notebook's alone.
    fn _repr_html_(&self, py: Python) -> PyResult<String> {
        let page = py.import("html")?.call_method1("escape", (self.html(py),))?;
        Ok(format!(r#"<iframe sandbox width="100%" height="600" srcdoc="{page}"></iframe>"#))
    }

    fn __len__(&self) -> usize {
        self.inner.list().len()
    }

    fn __getitem__(&self, index: isize) -> PyResult<Case> {
        let index =
            if index < 0 { self.__len__().wrapping_add_signed(index) } else { index as usize };
        let case =
            self.inner.list().get(index).ok_or_else(|| PyIndexError::new_err("no such case"));
        let twistbase::Case { scramble, state, states, .. } = case?.clone();
        Ok(Case { scramble, state, states, answer: self.answers.get(index).cloned() })
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyIterator>> {
        let all = (0..self.__len__()).map(|index| self.__getitem__(index as isize));
        all.collect::<PyResult<Vec<_>>>()?.into_pyobject(py)?.try_iter()
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.inner)
    }
}

#[pymethods]
impl Case {
    /// Moves that make its state. They need not be the fewest.
    #[getter]
    fn scramble(&self) -> &str {
        &self.scramble
    }

    /// The one of its states that has the most stickers solved.
    #[getter]
    fn state(&self) -> State {
        State(self.state.clone())
    }

    /// How many states it stands for.
    #[getter]
    fn states(&self) -> u64 {
        self.states
    }

    /// Its solutions, if it comes from `Cases.solve`.
    #[getter]
    fn answer<'py>(&self, py: Python<'py>) -> Result<Option<Object<'py>>> {
        self.answer
            .clone()
            .map(|answer| solution::answer(py, answer, self.state.clone()))
            .transpose()
    }

    fn _repr_svg_(&self) -> Option<String> {
        self.state.position().svg(&self.scramble).ok()
    }

    fn __repr__(&self) -> String {
        format!("<Case({})>", self.scramble)
    }
}
