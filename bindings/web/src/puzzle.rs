//! The class `Puzzle`.

use std::cell::{Cell, OnceCell};

use serde_json::json;
use twistbase::{Method, MethodSolver, Scrambler, Solver, Table};
use wasm_bindgen::prelude::*;

use crate::options::Recipe;
use crate::values::{Result, Thrown, read, write};
use crate::work::{settings, watched};
use crate::{options, results, scrambles};

/// A puzzle with its moves, tracked pieces and goals. It keeps the tables that it has needed, until
/// `free()` is called or it is collected.
///
/// A `position` is a scramble or a typed state, as the command line reads them.
#[wasm_bindgen]
pub struct Puzzle {
    pub(crate) inner: twistbase::Puzzle,
    /// The table that it came from, and solves with.
    pub(crate) table: Option<Table>,
    solver: OnceCell<Solver>,
    /// The method that was last asked for, and its solver.
    pub(crate) method_solver: Cell<Option<(Method, MethodSolver)>>,
}

impl Puzzle {
    pub(crate) fn with(inner: twistbase::Puzzle, table: Option<Table>) -> Self {
        Self { inner, table, solver: OnceCell::new(), method_solver: Cell::new(None) }
    }

    fn of_recipe(recipe: &Recipe) -> Result<Self> {
        Ok(Self::with(recipe.spec()?.build()?, None))
    }

    pub(crate) fn of_table(table: &Table) -> Result<Self> {
        let solver = Solver::from_table(table, &settings())?;
        let puzzle = Self::with(solver.puzzle().clone(), Some(table.clone()));
        Ok(Self { solver: solver.into(), ..puzzle })
    }

    pub(crate) fn solver(&self) -> Result<&Solver> {
        if let Some(solver) = self.solver.get() {
            return Ok(solver);
        }
        let solver = Solver::new(&self.inner, &settings())?;
        Ok(self.solver.get_or_init(|| solver))
    }

    pub(crate) fn complete_table(&self) -> Option<&Table> {
        self.table.as_ref().filter(|table| table.info().is_exact())
    }
}

#[wasm_bindgen]
impl Puzzle {
    /// A built-in puzzle, such as `dino`, `3x3x3` or `megaminx`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        name: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "T.PuzzleOptions")] options: JsValue,
    ) -> Result<Puzzle> {
        Self::of_recipe(&Recipe { name: name.into(), definition: None, options: read(&options)? })
    }

    /// The puzzle that `text` defines, in `.tws`, KPuzzle JSON or GAP. Messages call it `name`.
    #[wasm_bindgen(js_name = fromDefinition)]
    pub fn from_definition(
        name: &str,
        text: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "Omit<T.PuzzleOptions, 'shape'>")]
        options: JsValue,
    ) -> Result<Puzzle> {
        let definition = Some(text.into());
        Self::of_recipe(&Recipe { name: name.into(), definition, options: read(&options)? })
    }

    /// The puzzle that has this `recipe`.
    #[wasm_bindgen(js_name = fromRecipe)]
    pub fn from_recipe(
        #[wasm_bindgen(unchecked_param_type = "T.Recipe")] recipe: JsValue,
    ) -> Result<Puzzle> {
        Self::of_recipe(&read(&recipe)?)
    }

    /// All that makes it, as plain data. A step is written out as the options that it stands for.
    #[wasm_bindgen(getter, unchecked_return_type = "T.Recipe")]
    pub fn recipe(&self) -> JsValue {
        write(results::recipe(&self.inner.recipe()))
    }

    /// What the option `step` can name.
    #[wasm_bindgen(getter, unchecked_return_type = "T.NamedStep[]")]
    pub fn steps(&self) -> Result<JsValue> {
        Ok(write(self.inner.steps()?.iter().map(results::step).collect()))
    }

    /// The one of its `steps` that its options amount to, whatever the metric, moves and colour.
    #[wasm_bindgen(getter, unchecked_return_type = "T.NamedStep | null")]
    pub fn step(&self) -> Result<JsValue> {
        Ok(write(json!(self.inner.step()?.as_ref().map(results::step))))
    }

    /// The name of the puzzle, without its options.
    #[wasm_bindgen(getter)]
    pub fn name(&self) -> String {
        self.inner.model().name().into()
    }

    /// The cost of each of `moves`.
    #[wasm_bindgen(getter)]
    pub fn costs(&self) -> Vec<usize> {
        self.inner.costs().collect()
    }

    /// The moves. One that is a sequence has blanks between its turns.
    #[wasm_bindgen(getter)]
    pub fn moves(&self) -> Vec<String> {
        self.inner.moves().map(Into::into).collect()
    }

    /// What a user should be told once about the puzzle and its options.
    #[wasm_bindgen(getter)]
    pub fn notes(&self) -> Vec<String> {
        self.inner.notes().into()
    }

    /// The puzzle and its options, as the command line takes them.
    #[wasm_bindgen(js_name = toString)]
    pub fn to_text(&self) -> String {
        self.inner.to_string()
    }

    /// Counts the states, and lists the pieces.
    #[wasm_bindgen(unchecked_return_type = "T.Description")]
    pub fn describe(&self) -> Result<JsValue> {
        Ok(write(results::description(&self.inner.describe(&settings())?)))
    }

    /// Reads a position, and checks it against the puzzle's laws.
    #[wasm_bindgen(unchecked_return_type = "T.State")]
    pub fn read(&self, position: &str) -> Result<JsValue> {
        let state = self.inner.read(position)?;
        let mut object = results::position(&state.position());
        object["state"] = json!(state.to_string());
        object["solved"] = json!(state.is_solved());
        object["note"] = json!(state.note());
        Ok(write(object))
    }

    /// Reads a position only to turn or draw it, so it need not be one that can be solved.
    #[wasm_bindgen(unchecked_return_type = "T.Position")]
    pub fn show(&self, position: &str) -> Result<JsValue> {
        Ok(write(results::position(&self.inner.model().read(position)?)))
    }

    /// The stickers of a typed state as they were typed, and those that make no piece. `null` for
    /// any other text.
    #[wasm_bindgen(unchecked_return_type = "T.Painting | null")]
    pub fn painting(&self, text: &str) -> JsValue {
        write(json!(self.inner.model().read_painting(text).as_ref().map(results::painting)))
    }

    /// Each of `moves` with the position after it, from `position` on.
    #[wasm_bindgen(unchecked_return_type = "T.Step[]")]
    pub fn replay(&self, position: &str, moves: &str) -> Result<JsValue> {
        let steps = self.inner.read(position)?.position().steps(moves)?;
        let step = |(name, after): (String, _)| {
            let mut object = results::position(&after);
            object["move"] = name.into();
            object
        };
        Ok(write(steps.into_iter().map(step).collect()))
    }

    /// How many pieces are left, and their cycles: `3 corners left: (UFR RDB LUB)`. Any call takes that as
    /// a position.
    pub fn cycles(
        &self,
        position: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "T.ReadOptions")] options: JsValue,
    ) -> Result<String> {
        let (asked, model) = (read::<options::Read>(&options)?, self.inner.model());
        Ok(if asked.niss { model.read_niss(position)? } else { model.read(position)? }.cycles())
    }

    /// A picture of the puzzle unfolded. Only the built-in puzzles have one.
    pub fn svg(&self, position: &str) -> Result<String> {
        Ok(self.inner.model().read(position)?.svg(position)?)
    }

    /// A shortest solution, unless the options ask for something else. The first call makes the
    /// tables that it needs, or finds them among the stored ones.
    #[wasm_bindgen(unchecked_return_type = "T.Answer")]
    pub fn solve(
        &self,
        position: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "T.SolveOptions")] options: JsValue,
    ) -> Result<JsValue> {
        let asked: options::Solve = read(&options)?;
        let state = asked.read(&self.inner, position)?;
        let answer = watched(&options, || Ok(self.solver()?.answer(&state, &asked.query()?)?))?;
        Ok(write(results::answer(&answer, self.inner.metric())))
    }

    /// A scramble: of a random state where the puzzle has a way to solve one, and otherwise of
    /// random moves.
    #[wasm_bindgen(unchecked_return_type = "T.Scramble")]
    pub fn scramble(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "T.ScrambleOptions")] options: JsValue,
    ) -> Result<JsValue> {
        Ok(js_sys::Array::from(&self.scrambles(1.0, options)?).get(0))
    }

    /// The same, `count` times. That is much quicker than as many calls.
    #[wasm_bindgen(unchecked_return_type = "T.Scramble[]")]
    pub fn scrambles(
        &self,
        count: f64,
        #[wasm_bindgen(unchecked_optional_param_type = "T.ScrambleOptions")] options: JsValue,
    ) -> Result<JsValue> {
        // Each run of the call would draw other states, and so ask for other chunks.
        let is_hosted = self.complete_table().is_some_and(|table| table.url().is_some());
        if is_hosted && read::<options::Scramble>(&options)?.seed.is_none() {
            return Err(Thrown::input("seed: scrambles from a table at a URL need one"));
        }
        scrambles::make(count, &options, || match self.complete_table() {
            Some(table) => Scrambler::with_table(&self.inner, table, &settings()),
            None => Scrambler::new(&self.inner, &settings()),
        })
    }

    /// Counts the states at each depth, and stores nothing. With `maxDepth` the puzzle may have any size.
    #[wasm_bindgen(unchecked_return_type = "T.Census")]
    pub fn count(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "T.CountOptions")] options: JsValue,
    ) -> Result<JsValue> {
        let asked: options::Count = read(&options)?;
        let census = watched(&options, || match (asked.max_depth, &asked.given) {
            (Some(_), Some(_)) => Err(Thrown::input("given: it takes no maxDepth")),
            (None, Some(list)) => Ok(self.solver()?.count_given(list)?),
            (Some(depth), None) => Ok(self.inner.count_to(depth, &settings())?),
            (None, None) => Ok(self.inner.count(&settings())?),
        })?;
        Ok(write(results::census(&census)))
    }
}
