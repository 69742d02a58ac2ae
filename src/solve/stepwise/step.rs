//! The steps of a method: what each phase of its file comes to as a task.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::cases::CaseSet;
use crate::catalog::Recipe;
use crate::progress::Progress;
use crate::prune::Resources;
use crate::puzzle::{FreeTurn, GoalSamples, Inversion, Options, Spoken, Steps, Task};
use crate::solve::chain_error::{ChainError, PhaseFault};
use crate::solve::error::Result;
use crate::solve::method::{Config, Method};
use crate::solve::phases::{ChainFile, PhaseText, Switching};
use crate::solve::solver::Solver;
use crate::store::Subject;

/// The most stickers of a puzzle, and the most items of a list in a phase.
const MAX_STICKERS: usize = 1024;
const MAX_ITEMS: usize = 16;

/// A step's complete table is generated if one core takes no longer than this. A step that is that
/// large has few moves left to find after the steps before, so a search does well.
pub(super) const TABLE_PATIENCE: Duration = Duration::from_secs(4);

pub struct Step {
    pub name: String,
    /// The turn that is free before and after it, and the pieces that its cases have solved.
    pub adjust: Option<String>,
    pub given: Option<String>,
    /// Its goal, and those that may be solved in place of that.
    pub variants: Vec<Variant>,
    /// For some sets of pieces, a solver that has its moves. No whole has fewer moves left than they need.
    pub(super) look_ahead: Vec<Solver>,
    /// For each variant of the step before, the ways to go on. The first step has one list.
    pub(super) choices: Vec<Vec<Choice>>,
}

/// One goal of a step, with its moves.
pub struct Variant {
    pub(super) solver: Solver,
    pub(super) free: FreeTurn,
    pub(super) goals: GoalSamples,
    /// For each move, whether it is spare at the end of a solution.
    pub(super) is_spare: Vec<bool>,
    /// Its moves as real turns, in each frame in which they all are some.
    pub(super) spoken: Vec<Option<Vec<Spoken>>>,
    pub(super) why_no_niss: Option<String>,
    /// Where it may switch to the inverse in the middle of a solution, what that takes.
    pub(super) inversion: Option<Inversion>,
    pub(super) cases: OnceLock<Arc<dyn Method>>,
    /// Where some layer costs more than another: the same variant with the costs that its moves have in
    /// other frames, and for each frame which of those it is, if not this one.
    pub(super) repriced: Vec<Variant>,
    in_frames: Vec<Option<usize>>,
}

/// A variant, with the puzzle and its colours turned by the rotation of a frame.
pub(super) struct Choice {
    pub variant: usize,
    pub frame: usize,
    pub mark: Mark,
}

/// What tells a choice from the others, for a person.
pub(super) enum Mark {
    /// The piece that has this point, such as the edge of a pair.
    Piece(usize),
    /// The faces that have these points: one, or the two of an axis.
    Faces(Vec<usize>),
    Rotation,
    Nothing,
}

impl Variant {
    pub fn subject(&self) -> &Subject {
        self.solver.subject()
    }

    pub(super) fn task(&self) -> &Task {
        &self.subject().task
    }

    pub fn has_cases(&self) -> bool {
        self.cases.get().is_some()
    }

    /// Has it solved by these `algorithms` from now on. They are numbers of its moves, and may start and
    /// end with free turns.
    pub fn use_cases(&self, algorithms: &[Vec<usize>]) {
        let set = || CaseSet::new(self.solver.lister(), &self.free, algorithms);
        self.cases.get_or_init(|| Arc::new(set()));
        self.repriced.iter().for_each(|other| other.use_cases(algorithms));
    }

    /// The same variant with the costs that its moves have in `frame`, if those are not its own.
    pub(super) fn repriced_in(&self, frame: usize) -> Option<&Self> {
        Some(&self.repriced[(*self.in_frames.get(frame)?)?])
    }

    /// Its set of cases, or else its table or its search.
    pub(super) fn search(&self, progress: &dyn Progress) -> Result<Arc<dyn Method>> {
        match self.cases.get() {
            Some(cases) => Ok(cases.clone()),
            None => self.solver.shortest_method(TABLE_PATIENCE, progress),
        }
    }
}

/// What all steps are read with.
struct Reader<'a> {
    whole: &'a Subject,
    named: &'a Steps,
    config: &'a Config,
    resources: Resources,
    /// The list of costs in each frame, unless that is the same in all.
    costs: Vec<String>,
}

impl Reader<'_> {
    /// The options that `phase` asks for beside those of the named `step`. `later` has the moves that
    /// make the goal, if neither has one of its own.
    fn options(&self, phase: &PhaseText, step: Option<&str>, later: &[String]) -> Options {
        let whole = self.whole.task.options();
        let named = step.and_then(|name| self.named.find(name)).map(|step| step.options.clone());
        let named = named.unwrap_or_default();
        let inherited = whole.moves.clone().filter(|_| named.moves.is_none());
        let asked = Options {
            moves: phase.moves.clone().or(inherited),
            metric: phase.metric.unwrap_or(whole.metric),
            cost: whole.cost.clone(),
            track: phase.track.clone(),
            goal_moves: phase.goal_moves.clone(),
            ..Options::default()
        };
        if has_goal(&asked) || has_goal(&named) {
            return asked;
        }
        let goal_moves = Vec::from_iter(later.iter().chain(&whole.goal_moves).map(String::as_str));
        Options {
            moves: asked.moves,
            metric: asked.metric,
            goal_moves: Some(goal_moves.join(",")).filter(|list| !list.is_empty()),
            ..whole.clone()
        }
    }

    fn solver(&self, options: Options, task: Task) -> Solver {
        let recipe = Recipe { puzzle: self.whole.recipe.puzzle.clone(), options }.into();
        let subject = Subject { recipe, task: task.into(), label: String::new() };
        Solver::sharing(subject, self.config.clone(), &self.resources)
    }

    /// The solver of the pieces of `list`, with the moves of `step`.
    fn look_ahead(&self, step: &Task, list: &str) -> std::result::Result<Solver, String> {
        let Options { moves, metric, cost, .. } = step.options().clone();
        let asked = Options { moves, metric, cost, track: Some(list.into()), ..Options::default() };
        let built = self.named.task(step.puzzle().clone(), None, asked);
        let (options, task) = built.map_err(|error| format!("look-ahead: {error}"))?;
        Ok(self.solver(options, task))
    }

    fn variant(
        &self,
        phase: &PhaseText,
        step: Option<&str>,
        later: &[String],
    ) -> std::result::Result<Variant, String> {
        let options = self.options(phase, step, later);
        let mut variant = self.priced_variant(phase, step, options.clone())?;
        let mut others = indexmap::IndexSet::new();
        for list in &self.costs {
            variant.in_frames.push((*list != self.costs[0]).then(|| others.insert_full(list).0));
        }
        for list in others {
            let options = Options { cost: Some(list.clone()), ..options.clone() };
            variant.repriced.push(self.priced_variant(phase, step, options)?);
        }
        Ok(variant)
    }

    fn priced_variant(
        &self,
        phase: &PhaseText,
        step: Option<&str>,
        options: Options,
    ) -> std::result::Result<Variant, String> {
        let mut named = self.named.clone();
        if phase.metric.is_some() {
            named.drop_metrics();
        }
        let puzzle = self.whole.task.puzzle();
        let built = named.task(puzzle.clone(), step, options);
        let (options, task) = built.map_err(|error| error.to_string())?;
        if options.any_colour {
            return Err(
                "its flags have any-colour, which a method asks for by the key any-colour".into()
            );
        } else if phase.given.is_some() && !task.moving_space().goal_subgroups.is_empty() {
            return Err("given: its goal moves reach too many goals for a set of cases".into());
        }
        let free =
            phase.adjust.as_ref().map(|name| FreeTurn::new(&task, name, &puzzle.solved().into()));
        let free = free.transpose().map_err(|error| error.to_string())?.unwrap_or_default();
        let goals = GoalSamples::new(&task);
        let inverts = goals.upright.iter().all(|goal| task.is_upright_goal(&goal.inverse()));
        let mut why_no_niss = task.why_no_inverse();
        if !inverts {
            why_no_niss.get_or_insert("the inverse of a solved position need not be solved".into());
        }
        let switches_within = phase.niss == Some(Switching::Always)
            && why_no_niss.is_none()
            && phase.adjust.is_none()
            && phase.given.is_none()
            && !task.is_held_any_way();
        let inversion = switches_within.then(|| Inversion::with_samples(&task, &goals));
        let is_spare = goals.kept_by_moves(&task);
        Ok(Variant {
            solver: self.solver(options, task),
            free,
            goals,
            is_spare,
            spoken: Vec::new(),
            why_no_niss,
            inversion,
            cases: OnceLock::new(),
            repriced: Vec::new(),
            in_frames: Vec::new(),
        })
    }
}

fn has_goal(options: &Options) -> bool {
    options.track.is_some() || options.goal_moves.is_some() || !options.goals.is_empty()
}

/// The steps of `file`, still without their choices and their real turns.
pub(super) fn read(
    whole: &Subject,
    file: &ChainFile,
    named: &Steps,
    config: &Config,
) -> Result<Vec<Step>> {
    if whole.task.puzzle().degree() > MAX_STICKERS {
        return Err(ChainError::NoChain("it has more than 1,024 stickers").into());
    }
    let reader = Reader {
        whole,
        named,
        config,
        resources: config.resources(),
        costs: whole.task.costs_by_frame(),
    };
    let mut steps = Vec::new();
    // A goal may be what the later phases can solve, so the last is read first.
    let mut later = Vec::new();
    for (number, phase) in file.phases.iter().enumerate().rev() {
        let refusal = |why: String| file.fault(number, PhaseFault::Field(why));
        if !phase.sequences.is_empty() {
            return Err(refusal("sequences: a method's moves are single turns".into()).into());
        } else if phase.or.len().max(phase.look_ahead.len()) > MAX_ITEMS {
            return Err(refusal(format!("or and look-ahead take at most {MAX_ITEMS} items")).into());
        } else if phase.step.is_none() && !phase.or.is_empty() {
            return Err(refusal(
                "or: it names what may stand in for step, which is missing".into(),
            )
            .into());
        }
        let names =
            std::iter::once(phase.step.as_deref()).chain(phase.or.iter().map(|s| Some(&**s)));
        let variants = names.map(|step| reader.variant(phase, step, &later).map_err(refusal));
        let variants: Vec<Variant> = variants.collect::<std::result::Result<_, _>>()?;
        let task = variants[0].task();
        if task.options().track != whole.task.options().track || phase.goal_moves.is_some() {
            later.clear();
        }
        later.extend(task.base_moves().into_iter().map(|(name, _)| name));
        // A table with the costs of one frame gives no bounds in another.
        let lists = phase.look_ahead.iter().filter(|_| reader.costs.is_empty());
        let look_ahead = lists.map(|list| reader.look_ahead(task, list));
        let look_ahead = look_ahead.collect::<std::result::Result<_, _>>().map_err(refusal)?;
        let name = phase.name.clone().or_else(|| phase.step.clone());
        steps.push(Step {
            name: name.unwrap_or_else(|| format!("phase {}", number + 1)),
            adjust: phase.adjust.clone(),
            given: phase.given.clone(),
            variants,
            look_ahead,
            choices: Vec::new(),
        });
    }
    steps.reverse();
    Ok(steps)
}
