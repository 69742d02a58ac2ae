//! Solving by a person's method, and surveys of random states.

use std::sync::Arc;

use pyo3::prelude::*;
use twistbase::frontend::with;
use twistbase::{Lengths, Method, Query, Reconstruction, Sampling, Survey};

use crate::call::{Call, Watch};
use crate::keywords::{Given, Keywords, Origin};
use crate::state::Reader;
use crate::values::{Failure, Object, Result, class, read, record};
use crate::{options, solver};

/// Solves step by step, by one method, and keeps its tables between calls. Threads can share it.
///
/// `Puzzle.method_solver` makes one.
#[pyclass(frozen, module = "twistbase")]
pub struct MethodSolver {
    inner: twistbase::MethodSolver,
    reader: Reader,
    watch: Arc<Watch>,
    title: String,
    pub origin: Option<Origin>,
}

/// The method that `value` stands for: a name, a `Method`, or a file's text or `pathlib.Path`.
pub fn method(puzzle: &twistbase::Puzzle, value: &Object) -> Result<Method> {
    if value.is_instance(&class(value.py(), "Method")?)? {
        let field = |name: &str| read::<String>("method", &value.getattr(name)?);
        return Ok(Method::new(&field("name")?, &field("text")?));
    }
    Ok(puzzle.method(&read::<options::Texts>("method", value)?.0.join("\n"))?)
}

fn reconstruction(py: Python<'_>, solution: Reconstruction) -> Result<Object<'_>> {
    let text = solution.to_string();
    let step = |twistbase::SolvedStep { name, choice, moves, length, cost, free, .. }| {
        Ok(record!(
            py,
            SolvedStep {
                name: name,
                choice: choice,
                moves: moves,
                length: length,
                cost: cost,
                free: free
            }
        ))
    };
    Ok(record!(
        py,
        Reconstruction {
            moves: solution.moves,
            length: solution.length,
            cost: solution.cost,
            steps: solution.steps.into_iter().map(step).collect::<Result<Vec<_>>>()?,
            left: solution.left,
            text: text,
        }
    ))
}

/// The first of `solutions`, or an error if the limits allow none.
fn best(py: Python<'_>, solutions: Vec<Reconstruction>) -> Result<Object<'_>> {
    let Some(best) = solutions.into_iter().next() else {
        let why = "no solution was found within the limits on its length and its steps";
        return Err(PyErr::from_value(class(py, "Error")?.call1((why, "stopped"))?).into());
    };
    reconstruction(py, best)
}

/// The random states that `count` and the keywords `seed` and `given` ask for.
pub fn sampling(count: &Object, keywords: &mut Keywords) -> Result<Sampling> {
    let sampling = Sampling::new(read("count", count)?, options::seed(count.py(), keywords)?);
    Ok(with(sampling, options::list(keywords, "given")?.as_deref(), Sampling::given))
}

pub fn survey<'py>(py: Python<'py>, survey: &Survey, title: &str) -> Result<Object<'py>> {
    let step = |twistbase::SurveyedStep { name, lengths, free, .. }: &_| {
        Ok(record!(
            py,
            SurveyedStep {
                name: name,
                samples: lengths.samples(),
                mean: lengths.mean(),
                error: lengths.error(),
                lengths: lengths.counts(),
                free: free,
            }
        ))
    };
    let whole: &Lengths = &survey.whole;
    Ok(record!(
        py,
        Survey {
            samples: whole.samples(),
            mean: whole.mean(),
            error: whole.error(),
            lengths: whole.counts(),
            steps: survey.steps.iter().map(step).collect::<Result<Vec<_>>>()?,
            unsolved: survey.unsolved,
            optimal: survey.optimal,
            text: survey.to_string(),
            csv: survey.csv(),
            svg: survey.svg(title),
        }
    ))
}

impl MethodSolver {
    /// The solver of the method `value`. It takes `any_colour` and the settings from `keywords`.
    pub fn new(
        puzzle: &twistbase::Puzzle,
        value: &Object,
        keywords: &mut Keywords,
    ) -> Result<Self> {
        let method = method(puzzle, value)?;
        let method = if keywords.flag("any_colour")? { method.any_colour() } else { method };
        let (settings, watch) = Watch::over(options::settings(keywords)?);
        let make = || Ok(twistbase::MethodSolver::new(puzzle, &method, &settings)?);
        let inner = Call::plain(value.py(), None)?.run_watched(&watch, make)?;
        let title = format!("{puzzle} by {}", method.name());
        Ok(Self { inner, reader: Reader::new(puzzle.clone()), watch, title, origin: None })
    }

    /// The reader of a call's states, the call, and its query.
    fn call<'py>(
        &self,
        py: Python<'py>,
        mut keywords: Keywords<'py>,
    ) -> Result<(Reader, Call<'py>, Query)> {
        let (reader, query) =
            options::niss(&self.reader, options::limits(&mut keywords)?, &mut keywords)?;
        let query = with(query, options::limit(&mut keywords)?, Query::limit);
        let (call, query) = solver::call(py, query, keywords)?;
        Ok((reader, call, query))
    }

    fn all<'py>(
        &self,
        state: &Object<'py>,
        keywords: Keywords<'py>,
    ) -> Result<Vec<Reconstruction>> {
        let (reader, call, query) = self.call(state.py(), keywords)?;
        let input = reader.input(state)?;
        call.run_watched(&self.watch, || Ok(self.inner.solve(&reader.state(&input)?, &query)?))
    }

    pub fn one<'py>(&self, state: &Object<'py>, keywords: Keywords<'py>) -> Result<Object<'py>> {
        best(state.py(), self.all(state, keywords)?)
    }

    pub fn survey_of<'py>(
        &self,
        count: &Object<'py>,
        mut keywords: Keywords<'py>,
    ) -> Result<Object<'py>> {
        let sampling = sampling(count, &mut keywords)?;
        let (_, call, query) = self.call(count.py(), keywords)?;
        let found =
            call.run_watched(&self.watch, || Ok(self.inner.survey(&sampling, &query)?))?;
        survey(count.py(), &found, &self.title)
    }
}

#[pymethods]
impl MethodSolver {
    /// A Reconstruction that has a shortest solution of each step in turn.
    ///
    /// With `time_limit` or `limit` it tries longer ones too, for the shortest whole. With `niss`,
    /// steps may be on the inverse. If no solution fits the steps' limits and `max_length`, this
    /// raises an Error of the kind "stopped".
    #[pyo3(signature = (state, **options))]
    fn solve<'py>(&self, state: &Object<'py>, options: Option<&Given<'py>>) -> Result<Object<'py>> {
        self.one(state, Keywords::new(options))
    }

    /// The `limit` shortest wholes that it finds, the shortest first.
    #[pyo3(signature = (state, **options))]
    fn solutions<'py>(
        &self,
        state: &Object<'py>,
        options: Option<&Given<'py>>,
    ) -> Result<Vec<Object<'py>>> {
        let all = self.all(state, Keywords::new(options))?;
        all.into_iter().map(|solution| reconstruction(state.py(), solution)).collect()
    }

    /// What `solve` gives for each state, in order and on all cores.
    #[pyo3(signature = (states, **options))]
    fn solve_many<'py>(
        &self,
        states: &Object<'py>,
        options: Option<&Given<'py>>,
    ) -> Result<Vec<Object<'py>>> {
        let (reader, call, query) = self.call(states.py(), Keywords::new(options))?;
        let inputs = reader.inputs(states)?;
        let answers = call.run_watched(&self.watch, || {
            let read = inputs.parts().flat_map(|part| reader.states(&inputs, part)).enumerate();
            let read = read.map(|(number, state)| state.map_err(|failure| failure.of_item(number)));
            Ok(self.inner.solve_each(&read.collect::<Result<Vec<_>>>()?, &query))
        })?;
        let object = |(number, answer): (usize, std::result::Result<_, twistbase::Error>)| {
            best(states.py(), answer.map_err(|error| Failure::from(error).of_item(number))?)
        };
        answers.into_iter().enumerate().map(object).collect()
    }

    /// Solves so many random states, and gives the mean length of each step and of the whole.
    ///
    /// It takes `seed`, `given` and the options of `solve`.
    #[pyo3(signature = (count, **options))]
    fn survey<'py>(
        &self,
        count: &Object<'py>,
        options: Option<&Given<'py>>,
    ) -> Result<Object<'py>> {
        self.survey_of(count, Keywords::new(options))
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.inner)
    }
}
