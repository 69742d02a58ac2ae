//! A puzzle with its options: builds the space, and turns text into its states.

use std::sync::{Arc, OnceLock};

use super::data::Puzzle;
use super::error::{OptionName, PuzzleError};
use super::fast_reader::{FastReader, Swaps};
use super::frames::Framing;
use super::goal::Goal;
use super::legal::Legal;
use super::mask;
use super::move_set::MoveSet;
use super::options::{Dialect, Options};
use super::pattern::Pattern;
use super::position::{Held, Position};
use super::spelling::Spellings;
use super::tips::Tips;
use crate::group::{Perm, Point, orbit_ids};
use crate::notation::{self, excerpt};
use crate::reach::{BrokenLaw, Effort, Laws, Lift, Membership};
use crate::space::{Blocking, FreeSpace, Projection, Space};

/// The longest text that the fast reader takes. The full one has limits of its own.
const FAST_BYTES: usize = 4096;

/// The most points of a puzzle that has the fast reader. On larger ones the moves take the time,
/// and not the reading.
const FAST_POINTS: usize = 4096;

/// One table of one puzzle.
pub struct Task {
    pub(super) move_set: MoveSet,
    pub(super) goals: Vec<Goal>,
    /// Moves that lead from a goal to further ones, unless `goals` lists all those.
    pub(super) goal_moves: Vec<Perm>,
    /// Where any rotation of a step counts, each of those. This task then has all their pieces.
    pub(super) rotated_steps: Vec<RotatedStep>,
    /// The space with the goals of all those steps. Solving does without it.
    pub(super) neutral: OnceLock<Result<Space, PuzzleError>>,
    /// The masked colour of each sticker.
    pub(super) colours: Vec<u32>,
    /// The rule that blocks moves, on the points of the whole puzzle and for states relative to the first
    /// goal.
    pub(super) blocking: Option<Blocking>,
    pub(super) spellings: Spellings,
    pub(super) tips: Tips,
    options: Options,
    /// The pattern that masks the puzzle, if one does. States may be typed with its labels.
    pub(super) pattern: Option<Pattern>,
    pub(super) notes: Vec<String>,
    /// Made on first use, since random moves of the largest puzzles need none.
    pub(super) shrunken: OnceLock<(Space, Projection)>,
    fast_reader: Option<FastReader>,
    laws: OnceLock<Laws>,
    group: OnceLock<Membership>,
    orbits: OnceLock<Vec<Point>>,
    legal: OnceLock<Option<Legal>>,
    has_costs: bool,
    /// Whether the moves reach the solved puzzle from the goals, and so all that they make of it.
    pub(super) reaches_solved: bool,
}

/// One of the colours in which a step may be solved.
pub struct RotatedStep {
    /// The step, for the puzzle after `rotation`. Colours share it where the moves allow.
    pub task: Arc<Task>,
    pub(super) rotation: Perm,
    /// For each move of `task`, its number in the task of all colours.
    pub moves: Vec<usize>,
    /// Whether those are all the moves of that task, so that it can solve all that they make.
    pub(super) has_all_moves: bool,
    /// Which colour it is, for a person: `U (x2)`.
    pub name: String,
}

/// The masked colours, the pattern that gave them if one did, and the goals that remain.
pub(super) type Masked = (Vec<u32>, Option<Pattern>, Vec<String>);

pub(super) fn masked(puzzle: &Puzzle, options: &Options) -> Result<Masked, PuzzleError> {
    let pattern = |text: &str| puzzle.model.read_pattern(notation::bare(text));
    let goals = options.goals.clone();
    match (&options.track, goals.as_slice()) {
        (Some(track), _) => match pattern(track) {
            Some(read) => read.map(|p| (mask::pattern_colours(puzzle, p.clone()), Some(p), goals)),
            None => mask::colours(puzzle, track).map(|colours| (colours, None, goals)),
        }
        .map_err(|message| PuzzleError::option(OptionName::Track, message)),
        // A target pattern that is not made of the puzzle's pieces says which of them matter.
        (None, [goal]) => Ok(match (pattern(goal), puzzle.try_state(goal)) {
            (Some(Ok(p)), Some(Err(_))) => {
                (mask::pattern_colours(puzzle, p.clone()), Some(p), Vec::new())
            }
            _ => (puzzle.colours.clone(), None, goals),
        }),
        (None, _) => Ok((puzzle.colours.clone(), None, goals)),
    }
}

impl Task {
    /// The task with the goals that are listed in `options`, and with no others yet.
    pub(super) fn with_listed_goals(
        mut move_set: MoveSet,
        options: Options,
        (colours, pattern, asked): Masked,
    ) -> Result<Self, PuzzleError> {
        let MoveSet { puzzle, moves, restrictions, .. } = &move_set;
        let mut notes = puzzle.notes.clone();
        let mut goals = Goal::read_all(&move_set, &asked, &colours, &mut notes)?;
        if asked.is_empty() {
            for text in [""].into_iter().chain(puzzle.other_goals.iter().map(String::as_str)) {
                goals.push(Goal::read(&move_set, text, &colours)?);
            }
        }
        let turns = Vec::from_iter(moves.iter().map(|m| &*m.turn));
        let blocking = restrictions.as_ref().map(|r| r.blocking(puzzle, &turns, &goals[0].perm));
        let spellings = Spellings::new(&move_set);
        let tips = Tips::new(puzzle, &options, &goals[0].perm);
        let words = (spellings.names().iter().zip(moves))
            .filter(|(_, m)| !m.is_sequence())
            .map(|(name, m)| (name.as_str(), Swaps::new(&m.turn, m.steps)));
        // The fast reader tests no turn, and follows no rotation.
        let is_simple = blocking.is_none() && puzzle.degree() <= FAST_POINTS;
        let fast_reader = is_simple.then(|| FastReader::new(words.collect()));
        // Only the options were written for an earlier release, and not the scrambles to come.
        if let Some(puzzle) = Arc::get_mut(&mut move_set.puzzle) {
            puzzle.dialect = Dialect::Current;
        }
        let mut task = Self {
            reaches_solved: false,
            has_costs: options.cost.is_some()
                || options.metric.is_by_cost()
                || move_set.moves.iter().any(|m| m.is_sequence()),
            laws: OnceLock::new(),
            group: OnceLock::new(),
            orbits: OnceLock::new(),
            legal: OnceLock::new(),
            shrunken: OnceLock::new(),
            move_set,
            goals,
            goal_moves: Vec::new(),
            rotated_steps: Vec::new(),
            neutral: OnceLock::new(),
            colours,
            blocking,
            spellings,
            tips,
            options,
            pattern,
            notes,
            fast_reader,
        };
        if task.blocking.is_some() && !task.whole_space().has_inverses() {
            let message = "where moves can be blocked, the inverse of each must be a move too";
            return Err(PuzzleError::option(OptionName::Metric, message));
        }
        task.admit_goals(&asked)?;
        Ok(task)
    }

    /// The space of the first goal, on all the points of the puzzle.
    pub fn whole_space(&self) -> Space {
        let MoveSet { puzzle, moves, frames, .. } = &self.move_set;
        Space {
            slots: puzzle.slots(),
            colours: self.goals[0].colouring.clone(),
            moves: moves.iter().map(|m| frames.space_move(puzzle, m.perm(puzzle))).collect(),
            goals: vec![Perm::identity(puzzle.degree())],
            symmetries: frames.symmetries(puzzle),
            blocking: self.blocking.clone(),
            ..Space::default()
        }
        .with_costs(self.move_set.costs.clone())
    }

    pub(super) fn shrunken(&self) -> &(Space, Projection) {
        self.shrunken.get_or_init(|| {
            let whole = self.whole_space();
            let (mut space, projection) = whole.shrink().expect("the only goal is the identity");
            if self.move_set.frames.framing == Framing::AnyWay {
                let frames = &self.move_set.frames;
                let rotations = (0..frames.count()).map(|frame| frames.rotation(frame));
                space.free = FreeSpace::new(&whole, &projection, rotations).map(Into::into);
            } else if let Some(anchor) = self.move_set.puzzle.model.hidden_anchor() {
                space.free = anchor.free_space(&whole, &projection).map(Into::into);
            }
            (space, projection)
        })
    }

    /// Adds the goals after the first to the space. One that was `asked` for must be in reach,
    /// while the puzzle's own further goals are left out where they are not.
    fn admit_goals(&mut self, asked: &[String]) -> Result<(), PuzzleError> {
        for (number, goal) in self.goals.split_off(1).into_iter().enumerate() {
            let state = self.state_of(&goal.perm);
            match (state, asked.get(number + 1)) {
                (Ok(state), _) if self.space().is_goal(&state) => {}
                (Ok(state), _) => self.push_goal(goal, state),
                (Err(_), None) => {}
                (Err(_), Some(text)) => {
                    let (first, text) = (excerpt(&asked[0]), excerpt(text));
                    let message =
                        format!("{first} and {text} cannot reach each other with these moves");
                    return Err(PuzzleError::option(OptionName::Goal, message));
                }
            }
        }
        let first = self.goals[0].scramble.as_deref();
        let first = first.and_then(|text| self.move_set.read_scramble(text).ok());
        self.reaches_solved = first.is_some_and(|held| held.by_moves);
        Ok(())
    }

    /// Adds `goal`, which has been projected to `state`.
    pub(super) fn push_goal(&mut self, goal: Goal, state: Perm) {
        let (space, _) = self.shrunken.get_mut().expect("a projection has made it");
        space.goals.push(state);
        self.goals.push(goal);
    }

    /// The puzzle.
    pub fn puzzle(&self) -> &Arc<Puzzle> {
        &self.move_set.puzzle
    }

    /// The options that the task was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The tracked colour on each point of the whole puzzle in the first goal.
    pub fn goal_colours(&self) -> &[u32] {
        &self.goals[0].colouring
    }

    /// Whether holding the puzzle another way can solve it.
    pub fn is_held_any_way(&self) -> bool {
        self.move_set.frames.framing == Framing::AnyWay && self.move_set.moves_anchor()
    }

    /// The moves from which the metric makes all the task's moves, each with its name.
    pub fn base_moves(&self) -> Vec<(String, Perm)> {
        let generators = self.move_set.generators.iter();
        generators.map(|m| (m.turn.spell(m.steps), m.perm(self.puzzle()))).collect()
    }

    /// Whether a solution has a cost to tell, beside the number of its turns.
    pub fn has_costs(&self) -> bool {
        self.has_costs
    }

    /// Whether some move is several turns.
    pub fn has_sequences(&self) -> bool {
        self.move_set.moves.iter().any(|m| m.is_sequence())
    }

    /// The length of a solution that has so many `moves` and this `cost`.
    pub fn length(&self, moves: usize, cost: usize) -> usize {
        if self.options.metric.is_by_cost() { cost } else { moves }
    }

    /// Whether more than one position counts as solved, apart from how it is held.
    pub fn has_further_goals(&self) -> bool {
        self.goals.len() > 1 || !self.goal_moves.is_empty() || !self.rotated_steps.is_empty()
    }

    /// Whether each colour has moves of its own, so that the moves of all reach more states than
    /// can be solved.
    pub fn has_moves_by_colour(&self) -> bool {
        self.rotated_steps.iter().any(|step| !step.has_all_moves)
    }

    /// Notes about the puzzle and its options, which a user should see once.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub fn add_note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// A note, if the scramble that made `held` may not do as a user expects.
    pub fn note(&self, held: &Held) -> Option<&'static str> {
        let MoveSet { puzzle, frames, .. } = &self.move_set;
        if !self.move_set.has_even_costs && frames.of(puzzle, held).is_some_and(|frame| frame != 0)
        {
            return Some(
                "A cost belongs to the layer that has its name before any rotation. The solution \
                 is spelled for the puzzle as it is held, so that layer may have another name there.",
            );
        }
        let is_fixed = self.options.fixes_frame() && frames.framing.renames_moves();
        (held.ends_in_rotation && is_fixed).then_some(
            "The frame is fixed where moves or pieces are listed, so a final rotation does not \
             change the state. It only renames the moves that follow.",
        )
    }

    /// For each point, the least point that the moves can take its sticker to.
    pub(super) fn point_orbits(&self) -> &[Point] {
        self.orbits.get_or_init(|| {
            let moves =
                Vec::from_iter(self.move_set.generators.iter().map(|m| m.perm(self.puzzle())));
            orbit_ids(self.puzzle().degree(), &moves)
        })
    }

    /// Whether the moves reach `state` without being blocked, which [`Task::state_of`] does not ask.
    /// `None` if there are too many shapes to tell.
    pub(super) fn is_legal(&self, state: &Perm) -> Option<bool> {
        let space = self.moving_space();
        if space.blocking.is_none() {
            return Some(true);
        }
        Some(self.legal.get_or_init(|| Legal::new(space)).as_ref()?.reaches(space, state))
    }

    /// The space without the points that no state tells apart, with all candidate symmetries.
    /// Where any colour counts, it has all the goals only if [`Task::check_space`] says so.
    pub fn space(&self) -> &Space {
        self.neutral_space().and_then(Result::ok).unwrap_or(&self.shrunken().0)
    }

    /// That space without the goals of further colours, which take a while to work out.
    pub fn moving_space(&self) -> &Space {
        &self.shrunken().0
    }

    /// Refuses a task whose goals no one space can hold. Its states can be solved all the same.
    pub fn check_space(&self) -> Result<(), PuzzleError> {
        self.neutral_space().transpose().map(drop).map_err(PuzzleError::clone)
    }

    /// The position that the scramble `text` makes.
    pub fn read_scramble(&self, text: &str) -> Result<Held, PuzzleError> {
        let fast = self.fast_reader.as_ref().filter(|_| text.len() <= FAST_BYTES);
        match fast.and_then(|words| words.play(text, self.puzzle().solved())) {
            Some(position) => Ok(Held { by_moves: true, ..position.into() }),
            None => self.move_set.read_scramble(text),
        }
    }

    /// The position that the scramble `text` makes of `held`.
    pub fn apply(&self, held: &Held, text: &str) -> Result<Held, PuzzleError> {
        self.move_set.apply(held.clone(), text)
    }

    /// The state of the space for `held`: normalised, masked and projected.
    ///
    /// A position that is out of reach is refused with the law that it breaks. With blocked
    /// moves or on a big puzzle a few pass, and only a solver finds that they have no solution.
    pub fn state(&self, held: &Held) -> Result<Perm, PuzzleError> {
        let (puzzle, framing) = (self.puzzle(), self.move_set.frames.framing);
        let (_, perm) = self.move_set.normalise(held)?;
        if held.by_moves && self.reaches_solved {
            return self.project(&perm);
        }
        if let Some(restrictions) = &self.move_set.restrictions
            && let Some(what) =
                restrictions.illegal_placement(puzzle, &Position::from_perm(&perm), None)
        {
            return Err(PuzzleError::Impossible(what));
        }
        let is_whole =
            framing == Framing::AnyWay && puzzle.states.is_some() && self.options.track.is_none();
        if is_whole && self.goals[0].scramble.is_some() {
            let rule = puzzle.model.broken_rule(held);
            return rule
                .map_or_else(|| self.project(&perm), |rule| Err(PuzzleError::Impossible(rule)));
        }
        self.state_of(&perm).map_err(|error| match puzzle.model.broken_rule(held) {
            Some(rule) if !matches!(error, PuzzleError::Impossible(_)) => {
                PuzzleError::Impossible(rule)
            }
            _ => error,
        })
    }

    /// The space's state for a permutation of the whole puzzle in the table's frame.
    pub(super) fn project(&self, perm: &Perm) -> Result<Perm, PuzzleError> {
        let state = match &self.goals[0].perm {
            goal if goal.is_identity() => self.shrunken().1.project(perm),
            goal => self.shrunken().1.project(&goal.inverse().then(perm)),
        };
        state.ok_or(PuzzleError::Unreachable)
    }

    /// `state`, unless it is provably out of reach.
    pub(super) fn checked(&self, state: Perm) -> Result<Perm, PuzzleError> {
        let space = &self.shrunken().0;
        // Goal moves make no state reachable that was not, and would hide the laws.
        let apart = space.cosets.is_some().then(|| space.without_cosets());
        let space = apart.as_ref().map_or(space, |apart| apart);
        let set = |point| {
            let slot = self.puzzle().slots()[self.shrunken().1.large_point(point)];
            &self.puzzle().set_of(slot.into()).0.name
        };
        let group =
            || self.group.get_or_init(|| Membership::new(space, &space.moves, Effort::Quick));
        Err(match self.laws.get_or_init(|| Laws::new(space)).broken_by(space, &state) {
            Some(BrokenLaw::Orientation { point, sides }) => {
                let law = if sides == 2 { "flip" } else { "twist" };
                PuzzleError::Impossible(format!(
                    "the {} have a total {law} that no moves give",
                    set(point)
                ))
            }
            Some(BrokenLaw::Parity { point }) => PuzzleError::Impossible(format!(
                "the parity of the {} is wrong, as if two were swapped",
                set(point)
            )),
            None if !matches!(group().lift(&state), Lift::Impossible) => return Ok(state),
            None | Some(BrokenLaw::Orbit) => PuzzleError::Unreachable,
        })
    }

    /// A position whose state is `state`. What the space leaves out is as in the first goal.
    pub fn position(&self, state: &Perm) -> Position {
        let mut position = Position::from_perm(&self.whole_perm(state));
        self.tips.settle(&mut position);
        position
    }

    /// Where that position has each sticker, in the table's frame.
    pub fn whole_perm(&self, state: &Perm) -> Perm {
        self.goals[0].perm.then(&self.shrunken().1.lift(state))
    }

    /// The state of a permutation of the whole puzzle in the table's frame, if it is in reach.
    pub fn state_of(&self, perm: &Perm) -> Result<Perm, PuzzleError> {
        self.project(perm).and_then(|state| self.checked(state))
    }
}
