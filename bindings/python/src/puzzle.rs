//! A puzzle with its options: where every use of the package starts.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use twistbase::frontend::files;
use twistbase::{Format, Generation, Model, Settings, Spec};

use crate::call::{Call, log};
use crate::keywords::{Given, Keywords, Origin};
use crate::method::{self, MethodSolver};
use crate::position::Position;
use crate::scrambler::{self, Scrambler};
use crate::solver::Solver;
use crate::state::{Reader, State};
use crate::table::Table;
use crate::values::{Failure, Object, Result, choose, read, read_some, record};
use crate::{options, records};

/// The names of the built-in puzzles, with the common sizes of those that come in any.
#[pyfunction]
pub fn builtins() -> Vec<&'static str> {
    Model::builtins().to_vec()
}

/// A puzzle with its moves, tracked pieces and goals.
///
/// `puzzle` is a built-in's name, such as "3x3x3", or the path of a `.tws`, KPuzzle or GAP file.
/// The options are the command line's flags: `shape`, `moves`, `metric`, `track`, `goal`,
/// `cost`, `goal_moves`, `anywhere`, `any_colour`, `step` and `steps`.
///
///     >>> Puzzle("3x3x3", track="DF,DR,DB,DL").solve("R U F' D2").length
///     3
///
/// Every long call also takes `threads`, `progress` and `cancel`. It releases the GIL, and Ctrl-C
/// stops it.
#[pyclass(frozen, module = "twistbase")]
pub struct Puzzle {
    pub reader: Reader,
    /// The table that it is the puzzle of, if any. That then solves and scrambles it.
    pub table: Option<twistbase::Table>,
    /// The solver of calls that have no settings of their own.
    solver: OnceLock<Arc<Solver>>,
}

/// What the keywords say about a solver.
struct Choice {
    settings: Settings,
    table: Option<twistbase::Table>,
    /// The text of a chain.
    phases: Option<String>,
}

impl Choice {
    fn read(keywords: &mut Keywords) -> Result<Self> {
        let table = keywords.object("table").map(|value| Table::given(&value)).transpose()?;
        let phases = options::lines(keywords, "phases")?;
        if table.is_some() && phases.is_some() {
            return Err(Failure::Input("phases: a chain cannot be combined with a table".into()));
        }
        Ok(Self { settings: options::solver_settings(keywords)?, table, phases })
    }
}

impl Puzzle {
    pub fn of(puzzle: twistbase::Puzzle, table: Option<twistbase::Table>) -> Self {
        Self { reader: Reader::new(puzzle), table, solver: OnceLock::new() }
    }

    fn inner(&self) -> &twistbase::Puzzle {
        &self.reader.puzzle
    }

    fn build<'py>(py: Python<'py>, spec: Spec, mut keywords: Keywords<'py>) -> Result<Self> {
        let spec = options::spec(spec, &mut keywords)?;
        keywords.finish()?;
        let puzzle = Call::plain(py, None)?.run(Settings::default(), |_| Ok(spec.build()?))?;
        puzzle.notes().iter().try_for_each(|note| log(py, note))?;
        Ok(Self::of(puzzle, None))
    }

    /// The solver that `keywords` ask for. If they ask for nothing, it is the puzzle's usual one.
    pub fn solver_for(&self, py: Python, keywords: &mut Keywords) -> Result<Arc<Solver>> {
        let before = keywords.left();
        let choice = Choice::read(keywords)?;
        if keywords.left() < before {
            return self.new_solver(py, choice).map(Arc::new);
        } else if let Some(usual) = self.solver.get() {
            return Ok(usual.clone());
        }
        let solver = self.new_solver(py, choice)?;
        Ok(self.solver.get_or_init(|| solver.into()).clone())
    }

    fn new_solver(&self, py: Python, Choice { settings, table, phases }: Choice) -> Result<Solver> {
        Solver::new(py, settings, |all| match (phases, &table, &self.table) {
            (Some(text), ..) => twistbase::Solver::with_phases(self.inner(), &text, all),
            (_, Some(table), _) => twistbase::Solver::with_table(self.inner(), table, all),
            (_, _, Some(own)) => twistbase::Solver::from_table(own, all),
            _ => twistbase::Solver::new(self.inner(), all),
        })
    }

    fn new_scrambler<'py>(
        &self,
        py: Python<'py>,
        mut keywords: Keywords<'py>,
    ) -> Result<(Scrambler, Call<'py>)> {
        let table = keywords.object("table").map(|value| Table::given(&value)).transpose()?;
        Scrambler::new(py, self.inner(), table.as_ref().or(self.table.as_ref()), keywords)
    }

    fn make_scrambles<'py>(
        &self,
        py: Python<'py>,
        count: u64,
        options: Option<&Given<'py>>,
    ) -> Result<Vec<Object<'py>>> {
        let mut keywords = Keywords::new(options);
        let seed = scrambler::seed(&mut keywords)?;
        let (scrambler, call) = self.new_scrambler(py, keywords)?;
        scrambler.make(py, &call, count, seed)
    }

    /// Runs `work` with the settings in `options`.
    pub fn run<'py, T: Send>(
        &self,
        py: Python<'py>,
        options: Option<&Given<'py>>,
        work: impl FnOnce(&twistbase::Puzzle, &Settings) -> std::result::Result<T, twistbase::Error>
        + Send,
    ) -> Result<T> {
        let mut keywords = Keywords::new(options);
        let settings = options::settings(&mut keywords)?;
        Call::new(py, keywords)?.run(settings, |all| Ok(work(self.inner(), all)?))
    }
}

#[pymethods]
impl Puzzle {
    #[new]
    #[pyo3(signature = (puzzle, **options))]
    fn new<'py>(puzzle: &Object<'py>, options: Option<&Given<'py>>) -> Result<Self> {
        let mut keywords = Keywords::new(options);
        let (name, shape) = (read::<PathBuf>("puzzle", puzzle)?, keywords.object("shape"));
        let shape = shape.map(|shape| shape.str().map(|text| text.to_string())).transpose()?;
        let spec = match name.to_str() {
            Some(name) => Spec::name_or_path(name, shape.as_deref()),
            None => Spec::file(name),
        };
        Self::build(puzzle.py(), spec, keywords)
    }

    /// The puzzle that the text of a `.tws`, KPuzzle or GAP file defines, with the same options.
    #[staticmethod]
    #[pyo3(signature = (text, name = None, **options))]
    fn from_definition<'py>(
        text: &Object<'py>,
        name: Option<&Object>,
        options: Option<&Given<'py>>,
    ) -> Result<Self> {
        let name = read_some("name", name)?.unwrap_or_else(|| "puzzle".to_owned());
        let spec = Spec::definition(&name, &read::<String>("text", text)?);
        Self::build(text.py(), spec, Keywords::new(options))
    }

    /// Its name, without the options.
    #[getter]
    fn name(&self) -> String {
        self.inner().model().name().into()
    }

    /// The cost of each of `moves`.
    #[getter]
    fn costs(&self) -> Vec<usize> {
        self.inner().costs().collect()
    }

    /// The moves. One that is a sequence has blanks between its turns.
    #[getter]
    fn moves(&self) -> Vec<&str> {
        self.inner().moves().collect()
    }

    /// What one should know about how it and its options were read.
    #[getter]
    fn notes(&self) -> &[String] {
        self.inner().notes()
    }

    /// The named steps that `step` takes.
    #[getter]
    fn steps<'py>(&self, py: Python<'py>) -> Result<Vec<Object<'py>>> {
        let step = |twistbase::Step { name, options, about, .. }| {
            Ok(record!(py, Step { name: name, options: options, about: about }))
        };
        self.inner().steps()?.into_iter().map(step).collect()
    }

    /// Counts the states, and lists the sets of pieces.
    #[pyo3(signature = (**options))]
    fn describe<'py>(&self, py: Python<'py>, options: Option<&Given<'py>>) -> Result<Object<'py>> {
        let describe = |all: &_| Ok(self.inner().describe(all)?);
        records::description(py, Call::plain(py, options)?.run(Settings::default(), describe)?)
    }

    /// Its definition for other programs, in the format "tws" or "kpuzzle".
    fn export<'py>(&self, format: &Object<'py>) -> Result<Object<'py>> {
        let formats = [("tws", Format::Tws), ("kpuzzle", Format::KPuzzle)];
        let export = self.inner().export(choose("format", format, &formats)?)?;
        Ok(record!(format.py(), Export { text: export.text, notes: export.notes }))
    }

    /// Reads a scramble, a typed state, or an array of labels as in a row of `Table.sample`.
    fn read(&self, state: &Object) -> Result<State> {
        self.reader.read(state).map(State)
    }

    /// The scrambles and typed states in a list, or in a timer's CSV or JSON export.
    fn read_file(&self, path: &Object) -> Result<Vec<String>> {
        let content = Cursor::new(files::read(read::<PathBuf>("path", path)?)?);
        let text = |record: std::io::Result<twistbase::frontend::Record>| {
            let record = record.map_err(|error| Failure::Input(error.to_string()))?;
            record.text.map_err(|error| Failure::Library(format!("line {}: ", record.line), error))
        };
        path.py().detach(|| self.inner().model().records(content).map(text).collect())
    }

    /// The whole puzzle after a scramble or in a typed state, even if that cannot be solved.
    ///
    /// With `niss`, moves in round brackets are on the inverse.
    #[pyo3(signature = (text = None, *, niss = false))]
    fn show(&self, text: Option<&Object>, niss: bool) -> Result<Position> {
        let (text, model) =
            (read_some::<String>("text", text)?.unwrap_or_default(), self.inner().model());
        let position = if niss { model.read_niss(&text) } else { model.read(&text) };
        Ok(Position(position?, self.inner().clone()))
    }

    /// A shortest solution of a scramble or a state, or with `fast` a quick one.
    ///
    /// It takes the options of `Solver.solve` and of `solver`. Without any of the latter, the puzzle
    /// keeps its tables for the next call. With `method`, it is `MethodSolver.solve`.
    #[pyo3(signature = (state, **options))]
    fn solve<'py>(&self, state: &Object<'py>, options: Option<&Given<'py>>) -> Result<Object<'py>> {
        let mut keywords = Keywords::new(options);
        if let Some(method) = keywords.object("method") {
            return MethodSolver::new(self.inner(), &method, &mut keywords)?.one(state, keywords);
        }
        let solution = self.solver_for(state.py(), &mut keywords)?.one(state, keywords)?;
        Ok(Bound::new(state.py(), solution)?.into_any())
    }

    /// A solution of each state, in order and on all cores. See `Solver.solve_many`.
    #[pyo3(signature = (states, **options))]
    fn solve_many<'py>(
        &self,
        states: &Object<'py>,
        options: Option<&Given<'py>>,
    ) -> Result<Vec<Object<'py>>> {
        let mut keywords = Keywords::new(options);
        self.solver_for(states.py(), &mut keywords)?.many(states, keywords)
    }

    /// Every optimal solution, or those within `slack`, or the first `limit`. See `Solver.solutions`.
    #[pyo3(signature = (state, **options))]
    fn solutions<'py>(
        &self,
        state: &Object<'py>,
        options: Option<&Given<'py>>,
    ) -> Result<Object<'py>> {
        let mut keywords = Keywords::new(options);
        self.solver_for(state.py(), &mut keywords)?.list(state, keywords)
    }

    /// A solver with settings of its own: those of `generate`, and `table`, `phases`,
    /// `heuristic` and `search`.
    #[pyo3(signature = (**options))]
    fn solver<'py>(puzzle: Bound<'py, Self>, options: Option<&Given<'py>>) -> Result<Solver> {
        let mut keywords = Keywords::new(options);
        let choice = Choice::read(&mut keywords)?;
        keywords.finish()?;
        let solver = puzzle.get().new_solver(puzzle.py(), choice)?;
        Ok(solver.made_by(Origin::new(&puzzle, "solver", options)?))
    }

    /// The built-in methods that `method` takes by name.
    #[getter]
    fn methods<'py>(&self, py: Python<'py>) -> Result<Vec<Object<'py>>> {
        let method = |own: twistbase::Method| {
            Ok(record!(py, Method { name: own.name(), about: own.about(), text: own.text() }))
        };
        self.inner().methods().into_iter().map(method).collect()
    }

    /// What solves step by step, by a built-in method's name, or by a file's text or `pathlib.Path`.
    ///
    /// With `any_colour`, the first step may be in any. It also takes the options of `generate`.
    #[pyo3(signature = (method, **options))]
    fn method_solver<'py>(
        puzzle: Bound<'py, Self>,
        method: &Object<'py>,
        options: Option<&Given<'py>>,
    ) -> Result<MethodSolver> {
        let mut keywords = Keywords::new(options);
        let mut solver = MethodSolver::new(puzzle.get().inner(), method, &mut keywords)?;
        keywords.finish()?;
        let origin = Origin::new(&puzzle, "method_solver", options)?;
        origin.keywords.bind(puzzle.py()).set_item("method", method)?;
        solver.origin = Some(origin);
        Ok(solver)
    }

    /// Solves so many random states, and gives their mean length, its error and a histogram.
    ///
    /// It takes `seed`, `given` and the options of `solve`. With `method`, it has each step's too.
    #[pyo3(signature = (count, **options))]
    fn survey<'py>(
        &self,
        count: &Object<'py>,
        options: Option<&Given<'py>>,
    ) -> Result<Object<'py>> {
        let (py, mut keywords) = (count.py(), Keywords::new(options));
        if let Some(method) = keywords.object("method") {
            return MethodSolver::new(self.inner(), &method, &mut keywords)?
                .survey_of(count, keywords);
        }
        let sampling = method::sampling(count, &mut keywords)?;
        let survey = self.solver_for(py, &mut keywords)?.survey(py, &sampling, keywords)?;
        method::survey(py, &survey, &self.__str__())
    }

    /// Its states as arrays of labels have so many `(stickers, labels)`.
    #[getter]
    fn array_size(&self) -> Result<(usize, usize)> {
        self.reader.labelling().map(|labelling| (labelling.stickers(), labelling.labels()))
    }

    /// One scramble. It takes a `seed`, and the options of `scrambler`.
    #[pyo3(signature = (**options))]
    fn scramble<'py>(&self, py: Python<'py>, options: Option<&Given<'py>>) -> Result<Object<'py>> {
        Ok(self.make_scrambles(py, 1, options)?.remove(0))
    }

    /// So many scrambles, made on all cores. It takes a `seed`, and the options of `scrambler`.
    #[pyo3(signature = (count, **options))]
    fn scrambles<'py>(
        &self,
        count: &Object<'py>,
        options: Option<&Given<'py>>,
    ) -> Result<Vec<Object<'py>>> {
        self.make_scrambles(count.py(), read("count", count)?, options)
    }

    /// What makes scrambles of random states, each as likely as any other, or else of random moves.
    ///
    /// `depth`, or `min_depth` and `max_depth`, keep to those depths. `length` asks for so many
    /// random moves. `given` keeps pieces solved, and `whole` mixes those that are not tracked.
    /// `random_state` asks for states where random moves are usual. It also takes a `table`, and
    /// the options of `generate`.
    #[pyo3(signature = (**options))]
    fn scrambler<'py>(puzzle: Bound<'py, Self>, options: Option<&Given<'py>>) -> Result<Scrambler> {
        let (scrambler, _) = puzzle.get().new_scrambler(puzzle.py(), Keywords::new(options))?;
        Ok(scrambler.made_by(Origin::new(&puzzle, "scrambler", options)?))
    }

    /// Finds the depth of every state, and stores the table at `path`, or else only in memory.
    ///
    /// It takes `encoding`, `symmetry`, `kernel`, `memory`, `checkpoint` and `folder`. For the whole
    /// 3x3x3 it makes the largest pattern database that fits `memory`.
    #[pyo3(signature = (path = None, **options))]
    fn generate<'py>(
        &self,
        py: Python<'py>,
        path: Option<&Object>,
        options: Option<&Given<'py>>,
    ) -> Result<Table> {
        let path = read_some::<PathBuf>("path", path)?;
        let table = self.run(py, options, |puzzle, all| {
            let generation = Generation::plan(puzzle, all)?;
            match path {
                Some(path) => generation.to_file(&path).and_then(|_| twistbase::Table::open(&path)),
                None => generation.in_memory(),
            }
        });
        table.map(Table::new)
    }

    /// Its complete table from the table folder. If it is missing there, it is generated and kept.
    #[pyo3(signature = (**options))]
    fn table<'py>(&self, py: Python<'py>, options: Option<&Given<'py>>) -> Result<Table> {
        self.run(py, options, twistbase::Puzzle::table).map(Table::new)
    }

    /// What `generate` would take with these options. It writes nothing.
    #[pyo3(signature = (**options))]
    fn plan<'py>(&self, py: Python<'py>, options: Option<&Given<'py>>) -> Result<Object<'py>> {
        records::plan(
            py,
            self.run(py, options, |puzzle, all| Generation::plan(puzzle, all)?.summary())?,
        )
    }

    /// Counts the states at each depth, and stores no table. It takes the options of `generate`.
    ///
    /// With `max_depth` it counts the first levels, of a puzzle of any size. With `given` it
    /// counts only the states in which those pieces are solved.
    #[pyo3(signature = (max_depth = None, **options))]
    fn count<'py>(
        &self,
        py: Python<'py>,
        max_depth: Option<&Object>,
        options: Option<&Given<'py>>,
    ) -> Result<Object<'py>> {
        let max_depth = read_some("max_depth", max_depth)?;
        let mut keywords = Keywords::new(options);
        let census = match (options::list(&mut keywords, "given")?, max_depth) {
            (Some(_), Some(_)) => Err(Failure::Input("given: it takes no max_depth".into())),
            (Some(list), None) => {
                self.solver_for(py, &mut keywords)?.count_given(py, &list, keywords)
            }
            (None, _) => {
                let settings = options::settings(&mut keywords)?;
                Call::new(py, keywords)?.run(settings, |all| match max_depth {
                    Some(depth) => Ok(self.inner().count_to(depth, all)?),
                    None => Ok(self.inner().count(all)?),
                })
            }
        };
        records::census(py, census?, &self.__str__())
    }

    /// The name and the Census of each phase of a chain or a method, which is given as to
    /// `method_solver`. No state needs more moves than their greatest depths together.
    #[pyo3(signature = (phases, **options))]
    fn count_phases<'py>(
        &self,
        phases: &Object<'py>,
        options: Option<&Given<'py>>,
    ) -> Result<Vec<(String, Object<'py>)>> {
        let (py, chain) = (phases.py(), method::method(self.inner(), phases)?);
        let counted = self.run(py, options, |puzzle, all| puzzle.count_phases(&chain, all))?;
        let phase =
            |(name, census): (String, _)| Ok((name.clone(), records::census(py, census, &name)?));
        counted.into_iter().map(phase).collect()
    }

    /// What `count` would take with these options, for all depths.
    #[pyo3(signature = (**options))]
    fn plan_count<'py>(
        &self,
        py: Python<'py>,
        options: Option<&Given<'py>>,
    ) -> Result<Object<'py>> {
        records::plan(py, self.run(py, options, twistbase::Puzzle::plan_count)?)
    }

    fn _repr_svg_(&self) -> Option<String> {
        self.inner().model().read("").and_then(|solved| solved.svg("")).ok()
    }

    fn __str__(&self) -> String {
        self.inner().to_string()
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.inner())
    }
}

#[pymethods]
impl Table {
    /// The puzzle that it is a table of.
    #[getter]
    fn puzzle(&self) -> Puzzle {
        Puzzle::of(self.inner.puzzle().clone(), Some(self.inner.clone()))
    }
}
