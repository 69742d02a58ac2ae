//! Arguments that several commands take.

use std::path::Path;
use std::time::Duration;

use super::{Result, Ui};
use crate::catalog::bandaged::{self, Graph, Shape};
use crate::catalog::{Recipe, Source};
use crate::puzzle::{Held, Metric, Options, PuzzleError, Task};
use crate::{formats, notation};

/// A puzzle.
#[derive(clap::Args)]
pub struct PuzzleArgs {
    /// A definition file, or dino, dino-either, dino-fixed, dino-pinned, NxNxN, minxN, pyraminx,
    /// skewb or bandaged
    pub puzzle: String,
    /// The blocks of `bandaged`: 27 numbers, a hexadecimal signature, UBL+UB,UF+F or a name
    #[arg(long)]
    pub shape: Option<String>,
    /// The blocks are as they lie in --state, and not as they lie when solved
    #[arg(long, requires = "shape")]
    present: bool,
}

/// A puzzle, and which of its tables.
#[derive(clap::Args)]
pub struct TableArgs {
    #[command(flatten)]
    pub puzzle: PuzzleArgs,
    /// Only these moves and their powers, such as U,R2,F2
    #[arg(long, value_name = "LIST")]
    moves: Option<String>,
    /// What counts as one move: htm, qtm, stm, qstm or listed
    #[arg(long, default_value_t)]
    metric: Metric,
    /// Only these pieces matter, such as DF,DR or edges:orientation; or a pattern file
    #[arg(long, value_name = "LIST")]
    track: Vec<String>,
    /// A scramble, state or pattern file that counts as solved; repeat it for several
    #[arg(long, value_name = "SCRAMBLE")]
    goal: Vec<String>,
}

/// One position.
#[derive(clap::Args)]
pub struct PositionArgs {
    /// The moves that make the position
    pub scramble: Option<String>,
    /// The position itself: facelets, pieces or a pattern file
    #[arg(long, value_name = "TEXT", conflicts_with = "scramble")]
    pub state: Option<String>,
}

/// The content of the file that `text` names, if it has a pattern file's ending, and otherwise `text`.
pub fn text_or_file(text: &str) -> Result<String> {
    Ok(match [".json", ".scr"].iter().any(|ending| text.to_ascii_lowercase().ends_with(ending)) {
        true => notation::read_file(Path::new(text), formats::MAX_BYTES)?,
        false => text.into(),
    })
}

impl PuzzleArgs {
    /// The recipe for the whole puzzle. A `state` can show that a shape is its present one.
    pub fn recipe(&self, state: Option<&str>, ui: &Ui) -> Result<Recipe> {
        let mut recipe = Recipe::new(&self.puzzle, self.shape.as_deref(), Options::default())?;
        let (Source::Bandaged { shape }, Some(state)) = (&mut recipe.puzzle, state) else {
            return match self.present {
                true => Err(super::Failure::usage("--present needs --state")),
                false => Ok(recipe),
            };
        };
        let given: Shape = shape.parse()?;
        let position = bandaged::puzzle(given).read_state(state)?;
        let graph = Graph::new(given)?;
        let is_in_graph = |shape: &Shape| graph.0.find(shape).is_some();
        if !self.present
            && bandaged::shape_after(given, &position.perm()).filter(is_in_graph).is_some()
        {
            return Ok(recipe);
        }
        let torn = || {
            PuzzleError::Impossible(
                "its pieces do not lie together as the blocks of the shape do".into(),
            )
        };
        let solved = bandaged::shape_after(given, &position.perm().inverse()).ok_or_else(torn)?;
        ui.note(format!(
            "Taking {given} for the present shape. Solved, the cube has the shape {solved}."
        ));
        *shape = solved.to_string();
        Ok(recipe)
    }
}

impl TableArgs {
    pub fn recipe(&self, state: Option<&str>, ui: &Ui) -> Result<Recipe> {
        let track: Vec<String> =
            self.track.iter().map(|text| text_or_file(text)).collect::<Result<_>>()?;
        let options = Options {
            moves: self.moves.clone(),
            metric: self.metric,
            track: (!track.is_empty()).then(|| track.join(",")),
            goals: self.goal.iter().map(|text| text_or_file(text)).collect::<Result<_>>()?,
            centred: false,
        };
        Ok(Recipe { options, ..self.puzzle.recipe(state, ui)? })
    }
}

impl PositionArgs {
    /// The position, if one is given.
    pub fn read(&self, task: &Task) -> Result<Option<std::result::Result<Held, PuzzleError>>> {
        Ok(match (&self.scramble, &self.state) {
            (Some(text), _) => Some(task.read(text)),
            (_, Some(text)) => Some(task.read_state(&text_or_file(text)?)),
            _ => None,
        })
    }
}

/// Reads a size such as `512M` or `1.5G`, in powers of 1024.
pub fn size(text: &str) -> std::result::Result<u64, String> {
    let text = text.trim().to_ascii_uppercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = &text[number.len()..];
    let unit = unit
        .strip_suffix("IB")
        .filter(|unit| !unit.is_empty())
        .or(unit.strip_suffix('B'))
        .unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(n, power)| n * 1024f64.powi(power as i32));
    let bytes = bytes.filter(|bytes| (1.0..1e19).contains(bytes));
    bytes.map(|bytes| bytes as u64).ok_or_else(|| "expected a size such as 512M or 3G".into())
}

/// Reads a number of seconds.
pub fn seconds(text: &str) -> std::result::Result<Duration, String> {
    let seconds = text.trim_end_matches('s').parse::<f64>().ok().filter(|&seconds| seconds >= 0.0);
    // A century is as good as for ever, and can still be added to a clock.
    let duration = seconds.map(|seconds| Duration::from_secs_f64(seconds.min(3e9)));
    duration.ok_or_else(|| "expected a number of seconds, such as 30 or 0.5".into())
}
