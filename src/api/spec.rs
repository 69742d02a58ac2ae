//! Saying which puzzle is meant, and which of its tables.

use std::path::PathBuf;

use super::error::{Cause, Error, ErrorKind};
use super::model::{Model, Owner};
use super::puzzle::{Parts, Puzzle};
use crate::catalog::{Recipe, Source};
use crate::index::{self, Count};
use crate::puzzle::{Flags, Metric, OptionName, Options, Steps, Task};
use crate::store::Subject;
use crate::sys::identity;

#[derive(Clone, Debug)]
enum Origin {
    Given(Source),
    Named(String),
    NameOrPath(String, Option<String>),
    File(PathBuf),
    Bandaged(String),
}

/// A puzzle and which of its tables is meant, with the meanings of the command line's arguments.
/// Nothing is read or checked before [`Spec::build`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Spec {
    origin: Origin,
    flags: Flags,
    own_steps: String,
    sources: Vec<PathBuf>,
}

impl Spec {
    fn new(origin: Origin) -> Self {
        Self { origin, flags: Flags::default(), own_steps: String::new(), sources: Vec::new() }
    }

    /// A built-in puzzle, such as `dino`, `3x3x3` or `minx2`.
    pub fn builtin(name: &str) -> Self {
        Self::new(Origin::Named(name.into()))
    }

    /// A `.tws`, KPuzzle JSON or GAP file.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(Origin::File(path.into()))
    }

    /// A built-in puzzle by any of its names, or else a file, as a user would type either. Only the
    /// puzzle `bandaged` takes a `shape`.
    pub fn name_or_path(puzzle: &str, shape: Option<&str>) -> Self {
        Self::new(Origin::NameOrPath(puzzle.into(), shape.map(Into::into)))
    }

    /// The puzzle of `other`, without its options.
    pub fn like(other: &Puzzle) -> Self {
        Self {
            sources: other.parts.files.to_vec(),
            ..Self::new(Origin::Given(other.parts.subject.recipe.puzzle.clone()))
        }
    }

    /// The text of a definition file. `name` is used in messages and in the names of tables.
    pub fn definition(name: &str, text: &str) -> Self {
        Self::new(Origin::Given(Source::Definition { name: name.into(), text: text.into() }))
    }

    /// A bandaged 3x3x3: a cubelist, a signature, a list of blocks or a name.
    pub fn bandaged(shape: &str) -> Self {
        Self::new(Origin::Bandaged(shape.into()))
    }

    /// Only these moves and their powers, such as `U,R2,F2`. A sequence in brackets, as in `U,(R L)`,
    /// is one move.
    pub fn moves(mut self, list: &str) -> Self {
        self.flags.options.moves = Some(list.into());
        self
    }

    /// What counts as one move. Without it, that is [`Metric::Qtm`] for a GAP file, and otherwise
    /// [`Metric::Htm`].
    pub fn metric(mut self, metric: Metric) -> Self {
        self.flags.metric = Some(metric);
        self
    }

    /// The moves that cost more or less than 1, such as `half=2,B=3,U=0`. A cost is from 0 to 255.
    /// Depths, bounds and limits are then by cost.
    pub fn cost(mut self, list: &str) -> Self {
        self.flags.options.cost = Some(list.into());
        self
    }

    /// Only these pieces matter, such as `DF,DR,DB,DL`; or the text of a pattern.
    pub fn track(mut self, list: &str) -> Self {
        self.flags.options.track = Some(list.into());
        self
    }

    /// Adds a scramble or a state that counts as solved, in place of the solved puzzle.
    pub fn goal(mut self, position: &str) -> Self {
        self.flags.options.goals.push(position.into());
        self
    }

    /// Whatever these moves reach from the goal is solved too, such as `U,D,R2,L2,F2,B2`. An item in
    /// brackets, `(R U R')`, is a sequence. States that differ only by such moves, made before
    /// the scramble, are one.
    pub fn goal_moves(mut self, list: &str) -> Self {
        self.flags.options.goal_moves = Some(list.into());
        self
    }

    /// The tracked pieces are solved if they are so with the puzzle held any way.
    pub fn anywhere(mut self) -> Self {
        self.flags.options.anywhere = true;
        self
    }

    /// Any rotation of the step counts, such as the best of six crosses. The states are those of
    /// all pieces that one of the rotations tracks.
    pub fn any_colour(mut self) -> Self {
        self.flags.options.any_colour = true;
        self
    }

    /// Takes one of the [flags](crate::frontend::Flag) by its name. A switch ignores `value`.
    #[doc(hidden)]
    pub fn flag(mut self, name: &str, value: &str) -> Result<Self, Error> {
        let refusal = |why| Error::new(ErrorKind::Input, format!("{name}: {why}"));
        self.flags.set(name, value).map_err(refusal)?;
        Ok(self)
    }

    /// The options of a named step, such as `cross`. [`Puzzle::steps`] lists them.
    pub fn step(mut self, name: &str) -> Self {
        self.flags.step = Some(name.into());
        self
    }

    /// Adds steps of one's own, a line for each: `pair --track cross,DFR,FR`.
    pub fn steps(mut self, text: &str) -> Self {
        self.own_steps.extend([text, "\n[*]\n"]);
        self
    }

    /// Says that the text of an option was read from `path`. Like a definition's file, that is then
    /// never replaced by a table of the puzzle.
    #[doc(hidden)]
    pub fn read_from(mut self, path: impl Into<PathBuf>) -> Self {
        self.sources.push(path.into());
        self
    }

    /// The files that the puzzle and its options come from.
    #[doc(hidden)]
    pub fn files(&self) -> Vec<PathBuf> {
        let definition = match &self.origin {
            Origin::File(path) => Some(path.clone()),
            Origin::NameOrPath(name, _) if !Recipe::is_builtin(name) => Some(name.into()),
            _ => None,
        };
        definition.into_iter().chain(self.sources.iter().cloned()).collect()
    }

    fn source(origin: Origin) -> Result<Source, Error> {
        let source = match origin {
            Origin::Given(source) => Ok(source),
            Origin::Named(name) => Ok(Source::Builtin { name }),
            Origin::NameOrPath(name, shape) => {
                Recipe::new(&name, shape.as_deref(), Options::default()).map(|recipe| recipe.puzzle)
            }
            Origin::File(path) => Source::file(&path),
            Origin::Bandaged(shape) => Source::bandaged(&shape),
        };
        source.map_err(Cause::public)
    }

    /// Reads the puzzle, and checks the options against it.
    pub fn build(self) -> Result<Puzzle, Error> {
        let files = self.files().iter().map(|path| identity::absolute(path)).collect();
        let Self { origin, flags, own_steps, .. } = self;
        let source = Self::source(origin)?;
        let options = flags.options(source.usual_metric());
        let puzzle = source.puzzle().map_err(Cause::public)?;
        // The recipe has no names of steps, so that its table needs no file of them.
        let mut steps = Steps::new(source.usual_metric());
        // Reading the built-in ones takes a millisecond.
        if flags.step.is_some() || options.track.is_some() || !own_steps.is_empty() {
            steps = source.steps(&puzzle, &own_steps).map_err(Cause::public)?;
        }
        if flags.metric.is_some() {
            steps.drop_metrics();
        }
        let (options, mut task) =
            steps.task(puzzle.into(), flags.step.as_deref(), options).map_err(Cause::public)?;
        task.check_costs().map_err(Cause::public)?;
        check_lost_states(&source, &mut task)?;
        let task = task.into();
        let recipe = Recipe { puzzle: source, options }.into();
        let subject = Subject { recipe, task, label: String::new() };
        Ok(Puzzle::new(Parts { subject, own_steps: own_steps.into(), files, is_stored: false }))
    }

    /// Reads the puzzle alone, without the options. That is enough to turn and draw it.
    pub fn model(self) -> Result<Model, Error> {
        Ok(Model(Owner::Own(Self::source(self.origin)?.puzzle().map_err(Cause::public)?.into())))
    }
}

/// Where a turn can jump over a forbidden place, a metric without powers makes a smaller puzzle. That
/// is noted, or refused if hardly a puzzle is left: a Square-1's top can turn by 3, but not by 1 three
/// times, so single steps reach 24 states.
fn check_lost_states(source: &Source, task: &mut Task) -> Result<(), Error> {
    let asked = task.options().metric;
    if task.puzzle().illegal.is_empty() || asked.has_powers() {
        return Ok(());
    }
    let metric = if asked.has_slices() { Metric::Stm } else { Metric::Htm };
    let options = Options { metric, cost: None, ..task.options().clone() };
    let Ok(with_powers) = (Recipe { puzzle: source.clone(), options }).task() else {
        return Ok(());
    };
    let count = |task: &Task| match index::count(task.moving_space()) {
        Count::Exact(states) | Count::AtMost { bound: states, .. } => states,
    };
    let (kept, all) = (count(task), count(&with_powers));
    let why = "since a turn can pass places where its single steps may not stop";
    if &kept * 100u8 < all {
        let why =
            format!("{asked} would lose over 99% of this puzzle's states, {why}. Use {metric}");
        return Err(Error::about(OptionName::Metric, why));
    } else if kept != all {
        task.add_note(format!("This puzzle has fewer states in {asked} than in {metric}, {why}."));
    }
    Ok(())
}
