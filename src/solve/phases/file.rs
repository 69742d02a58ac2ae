//! A chain as its author writes it, and the chains that ship with the library.

use serde::Deserialize;

use super::passes::{Layer, PassText};
use crate::puzzle::{Metric, Options, Steps, Task};
use crate::solve::chain_error::{ChainError, PhaseFault};

/// The tuned chains, by the names of their puzzles.
pub const TUNED: &[(&str, &str)] = &[
    ("3x3x3", include_str!("tuned/3x3x3.toml")),
    ("4x4x4", include_str!("tuned/4x4x4.toml")),
    ("5x5x5", include_str!("tuned/5x5x5.toml")),
    ("minx3", include_str!("tuned/megaminx.toml")),
    ("square1", include_str!("tuned/square1.toml")),
];

/// The tuned chain of every cube from the 5x5x5 up.
pub const LARGE_CUBES: &str = include_str!("tuned/large-cubes.toml");

/// The lists of pieces whose product is one table.
pub type TableText = Vec<String>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ChainFile {
    /// Whether each phase may be solved in any rotation or mirror image that its moves allow.
    #[serde(default)]
    pub any_colour: bool,
    /// Whether phases may be solved on the inverse and with premoves. They then have no ends to show.
    #[serde(default)]
    pub inverse: bool,
    /// Whether a move that the metric makes of several, such as `R2` in `qtm`, is searched as so many.
    #[serde(default)]
    pub weighted: bool,
    /// A first answer is given as soon as it is this short.
    pub enough: Option<usize>,
    /// Until then it is improved for this many look-ups.
    pub effort: Option<u64>,
    /// As a method: whether it may end before the puzzle is solved.
    #[serde(default)]
    pub partial: bool,
    #[serde(default, rename = "phase")]
    pub phases: Vec<PhaseText>,
    /// These come first, and reduce a cube to the smaller `cube` that has these `layers` of it. The
    /// `phases` are then that one's, and without any it is solved by its tuned chain.
    #[serde(default, rename = "pass")]
    pub passes: Vec<PassText>,
    pub cube: Option<usize>,
    #[serde(default)]
    pub layers: Vec<Layer>,
    /// How many states the passes' beams keep for a first solution.
    pub width: Option<std::num::NonZeroU32>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct PhaseText {
    pub name: Option<String>,
    /// Without these and `sequences`, it has all the puzzle's moves.
    pub moves: Option<String>,
    /// Whether those that the puzzle lacks are left out, and not refused. No file can say so.
    #[serde(skip)]
    pub may_lack_moves: bool,
    /// Further moves, each of which is several turns.
    #[serde(default)]
    pub sequences: Vec<String>,
    /// Without these two, the goal is whatever the later phases can solve.
    pub track: Option<String>,
    pub goal_moves: Option<String>,
    /// A named step, which stands for some of those.
    pub step: Option<String>,
    /// A state that is searched this deep is also tried with premoves.
    pub premoves: Option<u8>,
    /// How many shares of the work it gets. Without this it is 1.
    pub share: Option<std::num::NonZeroU8>,
    /// Without these, tables are chosen.
    #[serde(default)]
    pub tables: Vec<TableText>,
    /// The tables that replace `tables` once there is enough work to pay for them.
    #[serde(default)]
    pub large_tables: Vec<TableText>,

    // The other keys are for a chain that is followed as a person's method.
    /// Further named steps, any of which may be solved in place of `step`.
    #[serde(default)]
    pub or: Vec<String>,
    /// Whether it may be solved in any rotation that continues the step before.
    pub any_colour: Option<bool>,
    pub metric: Option<Metric>,
    /// A turn that is free before and after it.
    pub adjust: Option<String>,
    /// The pieces that are solved when it starts. It is then solved from the stored set of those cases.
    pub given: Option<String>,
    /// No solution of it is longer.
    pub max_length: Option<usize>,
    /// Beside its shortest solutions, none that is longer is tried.
    pub search_length: Option<usize>,
    pub niss: Option<Switching>,
    /// Lists of pieces. The moves that it would take to solve one are a bound on all that is left.
    #[serde(default)]
    pub look_ahead: Vec<String>,
}

/// When a step of a method may switch between the scramble and its inverse.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Switching {
    Never,
    Before,
    Always,
}

impl PhaseText {
    /// A key that it has, and that only a method follows.
    fn key_of_methods(&self) -> Option<&'static str> {
        let keys = [
            ("or", !self.or.is_empty()),
            ("any-colour", self.any_colour.is_some()),
            ("metric", self.metric.is_some()),
            ("adjust", self.adjust.is_some()),
            ("given", self.given.is_some()),
            ("max-length", self.max_length.is_some()),
            ("search-length", self.search_length.is_some()),
            ("niss", self.niss.is_some()),
            ("look-ahead", !self.look_ahead.is_empty()),
        ];
        keys.into_iter().find(|(_, is_set)| *is_set).map(|(key, _)| key)
    }
}

impl ChainFile {
    pub fn read(text: &str) -> Result<Self, ChainError> {
        let file: Self = toml::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
            let line = before.matches('\n').count() + 1;
            let message = error.message().escape_debug().to_string().replace("\\\"", "\"");
            ChainError::Syntax(format!("line {line}: {message}"))
        })?;
        let reduces = file.cube.is_some() || !file.layers.is_empty() || file.width.is_some();
        if reduces && file.passes.is_empty() {
            return Err(ChainError::Syntax("cube, layers and width need a [[pass]]".into()));
        }
        let in_passes: usize = file.passes.iter().map(|pass| pass.phases.len()).sum();
        match file.phases.len() + in_passes {
            0 => Err(ChainError::Syntax("it has no [[phase]]".into())),
            1..=64 => Ok(file),
            _ => Err(ChainError::Syntax("it has more than 64 phases".into())),
        }
    }

    /// The error for a `fault` of the phase with this number, from 0.
    pub fn fault(&self, number: usize, fault: PhaseFault) -> ChainError {
        ChainError::Phase { number: number + 1, name: self.phases[number].name.clone(), fault }
    }

    /// This chain, with the flags of its named `steps` in place of their names.
    pub fn without_steps(mut self, steps: &Steps, task: &Task) -> Result<Self, ChainError> {
        for number in 0..self.phases.len() {
            let PhaseText { moves, track, goal_moves, step, .. } = self.phases[number].clone();
            let refusal = |why: String| self.fault(number, PhaseFault::Field(why));
            if let Some(key) = self.phases[number].key_of_methods() {
                return Err(refusal(format!("{key}: only a method follows this key")));
            }
            let centres = steps.centres_in(task, step.as_deref(), track.as_deref());
            let options = Options { moves, track, goal_moves, ..Options::default() };
            let options = steps.resolve(task.puzzle(), step.as_deref(), options);
            let Options { moves, mut track, goal_moves, goals, any_colour, .. } =
                options.map_err(|error| refusal(error.to_string()))?;
            if any_colour || !goals.is_empty() {
                return Err(refusal(
                    "step: a phase takes only moves, track and goal-moves from it".into(),
                ));
            }
            if let (Some(track), Some(centres)) = (&mut track, centres) {
                *track = format!("{track},{centres}");
            }
            let phase = &mut self.phases[number];
            (phase.moves, phase.track, phase.goal_moves) = (moves, track, goal_moves);
        }
        Ok(self)
    }
}
