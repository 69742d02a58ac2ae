//! Scrambles.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyInt;
use twistbase::{Progress, Puzzle, Seed, Table};

use crate::call::{Call, Watch};
use crate::keywords::{Given, Keywords, Origin};
use crate::options;
use crate::values::{Failure, Object, Result, read, record};

/// The longest scramble of random moves.
const MAX_LENGTH: usize = 10_000;

/// How many scrambles are made between two reports.
const ROUND: u64 = 4096;

/// Makes scrambles of one puzzle, and keeps its tables between calls. `Puzzle.scrambler` makes one.
#[pyclass(frozen, module = "twistbase")]
pub struct Scrambler {
    inner: twistbase::Scrambler,
    watch: Arc<Watch>,
    /// One that serves a single call has none.
    pub origin: Option<Origin>,
}

/// The seed that is given, or else one from the system.
pub fn seed(keywords: &mut Keywords) -> Result<Seed> {
    Ok(keywords.get::<u64>("seed")?.map_or_else(Seed::random, |seed| Ok(seed.into()))?)
}

impl Scrambler {
    /// The scrambler that `keywords` describe, and the call that made it.
    pub fn new<'py>(
        py: Python<'py>,
        puzzle: &Puzzle,
        table: Option<&Table>,
        mut keywords: Keywords<'py>,
    ) -> Result<(Self, Call<'py>)> {
        let (least, most) = options::depths(&mut keywords)?;
        let length = keywords.get::<usize>("length")?;
        let (given, is_whole) = (options::list(&mut keywords, "given")?, keywords.flag("whole")?);
        let wants_states = keywords.flag("random_state")?;
        let needs_states = least.or(most).is_some() || given.is_some() || is_whole || wants_states;
        if length > Some(MAX_LENGTH) || (length.is_some() && needs_states) {
            let why = format!(
                "length: random moves are at most {MAX_LENGTH}, and take no depth, given, whole or random_state"
            );
            return Err(Failure::Input(why));
        }
        let (settings, watch) = Watch::over(options::settings(&mut keywords)?);
        let call = Call::new(py, keywords)?;
        let inner = call.run_watched(&watch, || {
            let mut scrambler = match (length, table) {
                (Some(length), _) => twistbase::Scrambler::random_moves(puzzle, length, &settings),
                (None, Some(table)) => twistbase::Scrambler::with_table(puzzle, table, &settings)?,
                (None, None) => twistbase::Scrambler::new(puzzle, &settings)?,
            };
            if let Some(depth) = least {
                scrambler = scrambler.min_depth(depth)?;
            }
            if let Some(depth) = most {
                scrambler = scrambler.max_depth(depth)?;
            }
            if let Some(list) = &given {
                scrambler = scrambler.given(list)?;
            }
            let scrambler = if is_whole { scrambler.whole()? } else { scrambler };
            Ok(if wants_states { scrambler.random_state()? } else { scrambler })
        })?;
        Ok((Self { inner, watch, origin: None }, call))
    }

    pub fn made_by(self, origin: Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// The first `count` scrambles of `seed`.
    pub fn make<'py>(
        &self,
        py: Python<'py>,
        call: &Call,
        count: u64,
        seed: Seed,
    ) -> Result<Vec<Object<'py>>> {
        let scrambles = call.run_watched(&self.watch, || {
            let mut scrambles = Vec::new();
            self.watch.begin("scrambling", count, "scrambles");
            for first in (0..count).step_by(ROUND as usize) {
                let numbers = first..count.min(first.saturating_add(ROUND));
                scrambles.extend(self.inner.scrambles(seed, numbers.clone())?);
                self.watch.advance(numbers.end - first);
            }
            self.watch.end();
            Ok(scrambles)
        })?;
        let record = |twistbase::Scramble { moves, depth, .. }| {
            py.check_signals()?;
            Ok(record!(py, Scramble { moves: moves, depth: depth }))
        };
        scrambles.into_iter().map(record).collect()
    }
}

#[pymethods]
impl Scrambler {
    /// Scrambles in the form that the WCA has for `event`, such as `"333bf"`. It takes
    /// `random_state`, and the options of `Puzzle.generate`.
    #[staticmethod]
    #[pyo3(signature = (event, **options))]
    fn for_event<'py>(event: &Object<'py>, options: Option<&Given<'py>>) -> Result<Self> {
        let (py, mut keywords) = (event.py(), Keywords::new(options));
        let origin = Origin::new(&py.get_type::<Self>(), "for_event", options)?;
        origin.keywords.bind(py).set_item("event", event)?;
        let event = read::<String>("event", event)?.parse();
        let event = event.map_err(|why| Failure::Input(format!("event: {why}")))?;
        let wants_states = keywords.flag("random_state")?;
        let (settings, watch) = Watch::over(options::settings(&mut keywords)?);
        let inner = Call::new(py, keywords)?.run_watched(&watch, || {
            let scrambler = twistbase::Scrambler::for_event(event, &settings)?;
            Ok(if wants_states { scrambler.random_state()? } else { scrambler })
        })?;
        Ok(Self { inner, watch, origin: Some(origin) })
    }

    /// Whether it draws random states, each as likely as any other, and not random moves.
    #[getter]
    fn draws_states(&self) -> bool {
        self.inner.draws_states()
    }

    /// One scramble. The same `seed` gives the same.
    #[pyo3(signature = (**options))]
    fn scramble<'py>(&self, py: Python<'py>, options: Option<&Given<'py>>) -> Result<Object<'py>> {
        Ok(self.scrambles(PyInt::new(py, 1).as_any(), options)?.remove(0))
    }

    /// So many scrambles, made on all cores. The same `seed` gives the same.
    #[pyo3(signature = (count, **options))]
    fn scrambles<'py>(
        &self,
        count: &Object<'py>,
        options: Option<&Given<'py>>,
    ) -> Result<Vec<Object<'py>>> {
        let (py, mut keywords) = (count.py(), Keywords::new(options));
        let seed = seed(&mut keywords)?;
        self.make(py, &Call::new(py, keywords)?, read("count", count)?, seed)
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.inner)
    }
}
