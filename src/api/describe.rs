//! The facts about a puzzle that need no search, and its definition for other programs.

use super::count::Count;
use super::error::{Cause, Error};
use super::puzzle::Puzzle;
use super::settings::Settings;
use crate::puzzle::{self, Metric, Set};
use crate::{formats, index};

/// A puzzle's states, pieces and metric. [`Puzzle::moves`] has its moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Description {
    /// The name of the puzzle, without its options.
    pub name: String,
    /// What counts as one move.
    pub metric: Metric,
    /// How many states it has.
    pub states: States,
    /// Its sets of pieces.
    pub sets: Vec<PieceSet>,
}

/// The number of states of a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum States {
    /// Exactly this many.
    Exact(Count),
    /// No more than `bound`.
    AtMost {
        /// An upper bound.
        bound: Count,
        /// Why the exact number is not known.
        reason: String,
    },
}

/// Pieces with the same number of sides.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PieceSet {
    /// Its name, such as `corners`.
    pub name: String,
    /// How many pieces it has.
    pub pieces: usize,
    /// In how many ways a piece can lie in a slot.
    pub orientations: usize,
    /// A name for each slot, such as `UFR`, or nothing if the slots have only numbers.
    pub names: Vec<String>,
}

/// A named set of options, for [`Spec::step`](crate::Spec::step).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Its name, such as `cross`.
    pub name: String,
    /// Its options, as a file of steps has them: `--track DF,DR,DB,DL`.
    pub options: String,
    /// A few words about the step. This may be empty.
    pub about: String,
}

/// A format of puzzle definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For twsearch.
    Tws,
    /// For cubing.js and twips.
    KPuzzle,
}

/// A puzzle as a definition file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The content of the file.
    pub text: String,
    /// Notes on anything that the format, or the programs that read it, cannot take.
    pub notes: Vec<String>,
}

impl Puzzle {
    /// Counts the states, and lists the pieces.
    pub fn describe(&self, settings: &Settings) -> Result<Description, Error> {
        let puzzle = self.clone();
        settings.in_background("counting", move || puzzle.description())
    }

    /// The named steps of its puzzle, with those that [`Spec::steps`](crate::Spec::steps) has added.
    pub fn steps(&self) -> Result<Vec<Step>, Error> {
        let step = |step: &puzzle::Step| Step {
            name: step.name.clone(),
            options: step.options.flags(str::to_owned).trim_start().into(),
            about: step.about.clone(),
        };
        Ok(self.named_steps()?.all().iter().map(step).collect())
    }

    /// The first of [`Puzzle::steps`] that it is, in some metric, with some moves or in any colour.
    /// A table's header has only the options that a step stands for, and this finds the name again.
    pub fn step(&self) -> Result<Option<Step>, Error> {
        let name = self.named_steps()?.name_of(self.task());
        Ok(self.steps()?.into_iter().find(|step| Some(&step.name) == name.as_ref()))
    }

    fn description(&self) -> Description {
        let (task, puzzle) = (self.task(), self.task().puzzle());
        let states = match &puzzle.states {
            Some(states) if task.options().is_whole() => States::Exact(Count(states.clone())),
            _ => match index::count(task.moving_space()) {
                index::Count::Exact(states) if task.has_moves_by_colour() => {
                    let reason = "each colour has moves of its own".into();
                    States::AtMost { bound: Count(states), reason }
                }
                index::Count::Exact(states) => States::Exact(Count(states)),
                index::Count::AtMost { bound, reason } => {
                    States::AtMost { bound: Count(bound), reason }
                }
            },
        };
        let set = |set: &Set| PieceSet {
            name: set.name.clone(),
            pieces: set.slots,
            orientations: set.sides,
            names: set.slot_names.clone(),
        };
        let sets = puzzle.sets.iter().map(set).collect();
        Description { name: puzzle.name.clone(), metric: task.options().metric, states, sets }
    }

    /// Its moves, tracked pieces and first goal in another program's format.
    pub fn export(&self, format: Format) -> Result<Export, Error> {
        let format = match format {
            Format::Tws => formats::Format::Tws,
            Format::KPuzzle => formats::Format::KPuzzle,
        };
        let formats::Export { text, notes } =
            formats::export(self.task(), format).map_err(Cause::public)?;
        Ok(Export { text, notes })
    }
}
