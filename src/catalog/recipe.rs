//! Which table is meant, as plain data: a table's header holds it, so that the file alone is
//! enough to read a scramble and write a solution.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::bandaged::{self, Shape, ShapeError};
use super::builtin::{SizeError, builtin};
use crate::formats::{self, FormatError};
use crate::notation::Kind;
use crate::notation::{self, excerpt};
use crate::puzzle::{Dialect, Metric, OptionName, Options, Puzzle, PuzzleError, Steps, Task};
use crate::space::Space;

const BANDAGED: &str = "bandaged";

/// Where a puzzle comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Source {
    Builtin {
        name: String,
    },
    Bandaged {
        shape: String,
    },
    /// The whole text of a definition file, and that file's name.
    Definition {
        name: String,
        text: String,
    },
}

/// A puzzle, and which of its tables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipe {
    pub puzzle: Source,
    pub options: Options,
}

/// Why a recipe gives no puzzle or no task.
#[derive(Debug, thiserror::Error)]
pub enum RecipeError {
    #[error(
        "{0} is neither a file nor a built-in puzzle: those are dino, dino-either, dino-fixed, \
         dino-pinned, 2x2x2, 3x3x3 and so on, cuboids such as 2x2x3, minx2, minx3 and so on, \
         pyraminx, skewb, redi, ivy, fto, square1 and bandaged"
    )]
    Unknown(String),
    #[error("shape: the puzzle `bandaged` needs one, and no other puzzle takes one")]
    ShapeMisplaced,
    #[error(transparent)]
    Read(#[from] std::io::Error),
    #[error("{name}: {source}")]
    Definition { name: String, source: FormatError },
    #[error(transparent)]
    Size(#[from] SizeError),
    #[error(transparent)]
    Shape(#[from] ShapeError),
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
}

impl RecipeError {
    /// The option that the error is about. The error's text then starts with that option's name.
    pub fn option_name(&self) -> Option<OptionName> {
        match self {
            Self::ShapeMisplaced => Some(OptionName::Shape),
            Self::Puzzle(error) => error.option_name(),
            _ => None,
        }
    }
}

impl Source {
    /// The definition in the file at `path`.
    pub fn file(path: &Path) -> Result<Self, RecipeError> {
        let text = notation::read_file(path, formats::MAX_BYTES)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Self::Definition { name, text })
    }

    /// The bandaged cube that `shape` describes, in any notation.
    pub fn bandaged(shape: &str) -> Result<Self, RecipeError> {
        let shape = shape.parse::<Shape>()?.to_string();
        Ok(Self::Bandaged { shape })
    }

    /// Its named steps: those that are built in, and then those of a user's `own` file.
    pub fn steps(&self, puzzle: &Puzzle, own: &str) -> Result<Steps, PuzzleError> {
        let mut steps = Steps::new(self.usual_metric());
        if !matches!(self, Self::Definition { .. }) {
            steps.read(include_str!("steps.txt"), puzzle)?;
        }
        steps.read(own, puzzle).map(|()| steps)
    }

    /// What counts as one move unless a metric is asked for.
    pub fn usual_metric(&self) -> Metric {
        match self {
            Self::Definition { text, .. } => formats::usual_metric(text),
            _ => Metric::default(),
        }
    }

    pub fn puzzle(&self) -> Result<Puzzle, RecipeError> {
        self.puzzle_in(Dialect::Current)
    }

    fn puzzle_in(&self, dialect: Dialect) -> Result<Puzzle, RecipeError> {
        let puzzle = match self {
            Self::Builtin { name } => {
                Ok(builtin(name).ok_or_else(|| RecipeError::Unknown(excerpt(name)))??)
            }
            Self::Bandaged { shape } => Ok(bandaged::puzzle(shape.parse()?)),
            Self::Definition { name, text } => {
                let name = name.clone();
                formats::read(&name, text, dialect)
                    .map_err(|source| RecipeError::Definition { name, source })
            }
        };
        puzzle.map(|puzzle| Puzzle { dialect, ..puzzle })
    }
}

impl Recipe {
    /// Whether [`Recipe::new`] takes `puzzle` for a built-in's name, and not for a path.
    pub fn is_builtin(puzzle: &str) -> bool {
        let name = puzzle.to_ascii_lowercase();
        name == BANDAGED || super::builtin::standard_name(&name).is_some()
    }

    /// `puzzle` is a built-in's name, or else the path of a definition.
    pub fn new(puzzle: &str, shape: Option<&str>, options: Options) -> Result<Self, RecipeError> {
        let name = puzzle.to_ascii_lowercase();
        let puzzle = match (shape, super::builtin::standard_name(&name)) {
            (Some(shape), _) if name == BANDAGED => Source::bandaged(shape)?,
            (shape, _) if shape.is_some() || name == BANDAGED => {
                return Err(RecipeError::ShapeMisplaced);
            }
            (_, Some(name)) => Source::Builtin { name: name? },
            _ if puzzle.contains(['.', '/', '\\']) || Path::new(puzzle).exists() => {
                Source::file(Path::new(puzzle))?
            }
            _ => return Err(RecipeError::Unknown(excerpt(puzzle))),
        };
        Ok(Self { puzzle, options })
    }

    pub fn task(&self) -> Result<Task, RecipeError> {
        Ok(Task::new(self.puzzle.puzzle()?, self.options.clone())?)
    }

    /// The task of a stored table, whose header has this recipe and `space`. The table may be from
    /// an earlier release, which read some recipes otherwise or took some that are now refused.
    pub fn stored_task(&self, space: &Space) -> Result<Task, RecipeError> {
        let fits = |task: &Task| {
            let Space { colours, moves, goals, blocking, .. } = task.space();
            (colours, moves, goals, blocking)
                == (&space.colours, &space.moves, &space.goals, &space.blocking)
                && task.space().has_subgroups_of(space)
        };
        let current = self.puzzle.puzzle().and_then(|puzzle| {
            let mut options = self.options.clone();
            puzzle.settle_goals(&mut options.goals, Kind::List);
            Ok(Task::new(puzzle, options)?)
        });
        if current.as_ref().is_ok_and(fits) {
            return current;
        }
        let puzzle = self.puzzle.puzzle_in(Dialect::FirstRelease).ok();
        let earlier = puzzle.and_then(|puzzle| Task::new(puzzle, self.options.clone()).ok());
        earlier.filter(fits).map_or(current, Ok)
    }

    /// A few words for a file's name. They need not tell tables apart.
    pub fn name(&self) -> String {
        let Options { moves, metric, cost, track, goal_moves, anywhere, any_colour, .. } =
            &self.options;
        let puzzle = match &self.puzzle {
            Source::Builtin { name } => name.clone(),
            Source::Bandaged { shape } => format!("{BANDAGED} {shape}"),
            Source::Definition { name, .. } => name.split('.').next().unwrap_or(name).into(),
        };
        let metric = (*metric != Metric::Htm).then(|| metric.to_string());
        let flags = [(anywhere, "anywhere"), (any_colour, "any colour")];
        let flags = flags.map(|(is_set, name)| is_set.then(|| name.into()));
        let goal_moves = goal_moves.as_ref().map(|list| format!("to {list}"));
        let words = [Some(puzzle), metric, cost.clone(), moves.clone(), track.clone(), goal_moves];
        Vec::from_iter(words.into_iter().chain(flags).flatten()).join(" ")
    }
}

/// Writes the arguments that ask for it. Long ones are cut short.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |text: &str| excerpt(text).trim_matches('`').to_owned();
        match &self.puzzle {
            Source::Builtin { name } | Source::Definition { name, .. } => {
                f.write_str(&shown(name))?
            }
            Source::Bandaged { shape } => write!(f, "{BANDAGED} --shape {}", shown(shape))?,
        }
        // The flags leave out htm, which nearly every puzzle has without one.
        if self.options.metric == Metric::Htm && self.puzzle.usual_metric() != Metric::Htm {
            f.write_str(" --metric htm")?;
        }
        f.write_str(&self.options.flags(shown))
    }
}
