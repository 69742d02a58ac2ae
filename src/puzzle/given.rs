//! The states in which some pieces are already solved: drawing them, and sorting them into cases.
//!
//! Those states are the subgroup that leaves the given pieces' colours where they are. Where moves
//! can be blocked, that is a subgroup of the loops, and other shapes each add at most one coset of it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::adjust::FreeTurn;
use super::error::{OptionName, PuzzleError};
use super::frames::Framing;
use super::goal::Goal;
use super::mask;
use super::options::Options;
use super::position::{Held, Position};
use super::task::{Task, masked};
use crate::group::{Perm, StabiliserChain, orbit_ids};
use crate::progress::Progress;
use crate::random::Random;
use crate::reach::{Effort, Lift, Membership};
use crate::space::Space;

/// The most shapes that are looked through.
const MAX_SHAPES: usize = 1 << 17;

pub struct Given {
    /// The given pieces' colours, on the points of the whole puzzle as they lie in the first goal.
    colours: Vec<u32>,
    /// The moves on those points.
    moves: Vec<Perm>,
    generators: Vec<Perm>,
    group: StabiliserChain,
    /// One state of each shape that has any.
    cosets: Vec<Perm>,
    /// Whether the puzzle is held by the given pieces, and so not always as its tables hold it.
    turns_over: bool,
    pub selects_all: bool,
}

/// A state in which the given pieces are solved.
#[derive(Clone)]
pub struct Selected {
    pub state: Perm,
    /// The permutation that leads to it from the first goal, on the points of the whole puzzle.
    pub(super) whole: Perm,
}

/// States that differ only by a free turn before and after.
pub struct Classes {
    /// For each class, its state with the most stickers solved, and how many it has.
    pub cases: Vec<(Selected, u64)>,
    /// The class of each state, by its [`Space::key`].
    pub numbers: FxHashMap<Vec<u32>, usize>,
}

fn refusal(why: impl ToString) -> PuzzleError {
    PuzzleError::option(OptionName::Given, why)
}

fn too_large() -> PuzzleError {
    refusal("the group of this puzzle is too large to analyse")
}

/// The colours that `list` gives the points of the first goal, and whether it names the shape.
fn read(task: &Task, list: &str) -> Result<(Vec<u32>, bool), PuzzleError> {
    let items = mask::with_commas(list);
    let (shapes, pieces): (Vec<&str>, Vec<&str>) =
        items.split(',').filter(|item| !item.is_empty()).partition(|item| *item == "shape");
    let has_shape = task.blocking.is_some() && !shapes.is_empty();
    if has_shape && pieces.is_empty() {
        return Ok((vec![0; task.puzzle().degree()], true));
    }
    let track = Some(if has_shape { pieces.join(",") } else { list.into() });
    match masked(task.puzzle(), &Options { track, ..Options::default() }) {
        Err(PuzzleError::Option { message, .. }) => Err(refusal(message)),
        mask => Ok((Goal::new(None, 0, task.goals[0].perm.clone(), &mask?.0).colouring, has_shape)),
    }
}

impl Given {
    /// `list` has the items of the option `track`, without names of steps.
    pub fn new(task: &Task, list: &str) -> Result<Self, PuzzleError> {
        let (colours, has_shape) = read(task, list)?;
        Self::with_colours(task, colours, has_shape, true)
    }

    /// Every state of the whole puzzle.
    pub fn nothing(task: &Task) -> Result<Self, PuzzleError> {
        Self::with_colours(task, vec![0; task.puzzle().degree()], false, false)
    }

    /// The states of the whole puzzle that the task cannot tell from its first goal.
    pub(super) fn tracked(task: &Task) -> Result<Self, PuzzleError> {
        Self::with_colours(task, task.goal_colours().to_vec(), true, false)
    }

    fn with_colours(
        task: &Task,
        colours: Vec<u32>,
        has_shape: bool,
        may_turn_over: bool,
    ) -> Result<Self, PuzzleError> {
        if task.has_moves_by_colour() {
            let why = "each colour has moves of its own, so ask for the scrambles or cases of one";
            return Err(PuzzleError::option(OptionName::AnyColour, why));
        }
        let puzzle = task.puzzle();
        if !Membership::can_stabilise(puzzle.degree()) {
            return Err(too_large());
        }
        let (mut space, slots) = (Space { colours, ..task.whole_space() }, puzzle.slots());
        let (orbits, mut known) = (orbit_ids(space.degree(), &space.moves), FxHashMap::default());
        for (point, &colour) in space.colours.iter().enumerate() {
            if *known.entry((orbits[point], task.goal_colours()[point])).or_insert(colour) != colour
            {
                let set = &puzzle.set_of(slots[point].into()).0.name;
                return Err(refusal(format!(
                    "it says more about the {set} than is tracked, so a solution would not keep \
                     them solved. Add them to the option track"
                )));
            }
        }
        // A 3x3x3's pieces are solved if they match its centres, but a 2x2x2's if they match each other.
        let is_centre = |&p: &u16| puzzle.set_of(slots[usize::from(p)].into()).0.sides == 1;
        let may_turn_over = may_turn_over
            && task.move_set.frames.framing == Framing::AnyWay
            && space.blocking.is_none()
            && !puzzle.anchor.iter().all(is_centre);
        let anchored = space.moves.clone();
        if may_turn_over {
            let real = task.move_set.moves.iter().map(|m| m.perm(puzzle));
            space.moves = real.chain(puzzle.rotations.iter().cloned()).collect();
        }
        let (generating, routes) = match space.blocking {
            None => (space.moves.clone(), Vec::new()),
            Some(_) => {
                let (graph, inverses) =
                    space.shapes(MAX_SHAPES).zip(space.inverses()).ok_or_else(too_large)?;
                let loops = graph.loops(space.degree(), &space.moves, &inverses).into_iter();
                let routes = graph.route_perms(space.degree(), &space.moves).split_off(1);
                (loops.map(|l| l.perm).collect(), routes)
            }
        };
        let members = Membership::new(&space, &generating, Effort::Thorough);
        let generators = members.stabiliser().ok_or_else(too_large)?;
        let mut cosets = vec![Perm::identity(space.degree())];
        for route in routes.iter().filter(|_| !has_shape) {
            match members.with_colours(&space.colouring(&route.inverse())) {
                Lift::Member(member) => cosets.push(member.then(route)),
                Lift::Impossible => {}
                Lift::Unknown => return Err(too_large()),
            }
        }
        let moves_anchor = |g: &Perm| puzzle.anchor.iter().any(|&p| g.at(p) != p);
        let turns_over = may_turn_over && generators.iter().any(moves_anchor);
        Ok(Self {
            selects_all: cosets.len() > routes.len()
                && anchored.iter().all(|m| space.colouring(m) == space.colours),
            group: StabiliserChain::new(space.degree(), &generators),
            moves: if turns_over { space.moves } else { anchored },
            colours: space.colours,
            generators,
            cosets,
            turns_over,
        })
    }

    /// The task's space with only the given pieces' colours, if the sequences that keep those are
    /// just the ones that make the selected states.
    pub fn space(&self, task: &Task) -> Option<Space> {
        let (space, projection) = task.shrunken();
        (!self.turns_over && space.blocking.is_none()).then(|| Space {
            slots: space.slots.clone(),
            colours: (0..space.degree()).map(|p| self.colours[projection.large_point(p)]).collect(),
            moves: space.moves.clone(),
            costs: space.costs.clone(),
            goals: vec![Perm::identity(space.degree())],
            ..Space::default()
        })
    }

    fn select(&self, task: &Task, whole: Perm) -> Result<Selected, PuzzleError> {
        let perm = task.goals[0].perm.then(&whole);
        let state = if self.turns_over {
            task.project(&task.move_set.normalise(&Position::from_perm(&perm).into())?.1)
        } else {
            task.project(&perm)
        };
        Ok(Selected { state: state?, whole })
    }

    /// One of the states, each as likely as any other.
    pub fn random(&self, task: &Task, rng: &mut impl Random) -> Result<Selected, PuzzleError> {
        let coset = rng.pick(&self.cosets);
        self.select(task, self.group.random(rng).then(coset))
    }

    /// All the states, the solved one first. `None` if they are more than `most`, or `progress`
    /// cancels the work.
    pub fn all(
        &self,
        task: &Task,
        most: usize,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<Selected>>, PuzzleError> {
        let (space, mut rng) = (task.moving_space(), fastrand::Rng::with_seed(1));
        // So many draws from `most` states all differ with a chance of e^-32.
        let (draws, mut seen) = (8 * (most.isqrt() + 1), FxHashSet::default());
        while seen.insert(space.key(&self.random(task, &mut rng)?.state)) {
            if seen.len() > draws {
                return Ok(None);
            }
        }
        let key = |selected: &Selected| {
            if self.turns_over {
                Vec::from_iter(
                    selected.whole.inverse().iter().map(|&p| task.goal_colours()[usize::from(p)]),
                )
            } else {
                space.key(&selected.state)
            }
        };
        let mut members = vec![self.select(task, self.cosets[0].clone())?];
        let (mut seen, mut next) = (FxHashSet::from_iter([key(&members[0])]), 0);
        while next < members.len() {
            for generator in &self.generators {
                let product = self.select(task, members[next].whole.then(generator))?;
                members.extend(seen.insert(key(&product)).then_some(product));
            }
            if members.len() * self.cosets.len() > most || progress.cancelled() {
                return Ok(None);
            }
            next += 1;
        }
        if self.turns_over {
            seen.clear();
            members.retain(|member| seen.insert(space.key(&member.state)));
        }
        for (coset, number) in self.cosets[1..].iter().flat_map(|c| (0..next).map(move |n| (c, n)))
        {
            members.push(self.select(task, members[number].whole.then(coset))?);
        }
        Ok(Some(members))
    }

    /// Sorts [`Given::all`] into cases. Those with the most stickers solved come first.
    pub fn classes(
        &self,
        task: &Task,
        mut states: Vec<Selected>,
        free: &FreeTurn,
    ) -> Result<Classes, PuzzleError> {
        let space = task.moving_space();
        states.sort_by_cached_key(|selected| {
            let (state, colours) = (&selected.state, space.fine_colours());
            let is_wrong = |&home: &usize| colours[usize::from(state[home])] != colours[home];
            let wrong = (0..state.len()).filter(is_wrong).count();
            (!space.same_state(state, &space.goals[0]), wrong, space.key(state))
        });
        let unsorted = states.iter().map(|selected| (space.key(&selected.state), usize::MAX));
        let (mut numbers, mut cases) = (FxHashMap::from_iter(unsorted), Vec::new());
        let turns = free.perms(&self.moves);
        for selected in states {
            match numbers.get_mut(&space.key(&selected.state)) {
                Some(number) if *number == usize::MAX => *number = cases.len(),
                _ => continue,
            }
            let mut size = 1;
            let is_legal = |&amount: &usize| free.after(task, &selected.state, amount).is_some();
            for amount in (0..turns.len()).filter(|_| turns.len() > 1).filter(is_legal) {
                let turned = selected.whole.then(&turns[amount]);
                for &renaming in &free.renamings {
                    let other = self.select(task, turns[renaming].then(&turned))?.state;
                    if let Some(number) = numbers.get_mut(&space.key(&other))
                        && *number == usize::MAX
                    {
                        (*number, size) = (cases.len(), size + 1);
                    }
                }
            }
            cases.push((selected, size));
        }
        Ok(Classes { cases, numbers })
    }
}

impl Selected {
    /// The state as it is held, with the given pieces in their own places.
    pub fn held(&self, task: &Task) -> Held {
        Position::from_perm(&task.goals[0].perm.then(&self.whole)).into()
    }

    /// The same position as a state of `other`, which differs from `task` in what it tracks.
    pub fn for_task(&self, task: &Task, other: &Task) -> Result<Self, PuzzleError> {
        let perm = task.goals[0].perm.then(&self.whole);
        let whole = other.goals[0].perm.inverse().then(&perm);
        Ok(Self { state: other.state(&self.held(task))?, whole })
    }

    /// A scramble that makes it, held so: `solution` undone, which leads to the first goal.
    pub fn scramble(&self, task: &Task, solution: &[usize]) -> Result<String, PuzzleError> {
        let (moves, frames) = (task.scramble(&self.state, solution)?, &task.move_set.frames);
        if frames.framing != Framing::AnyWay {
            return Ok(moves);
        }
        let rotation = |held: &Held| frames.rotation(frames.of(task.puzzle(), held).unwrap_or(0));
        let (made, wanted) = (rotation(&task.read_scramble(&moves)?), rotation(&self.held(task)));
        Ok(match frames.number(&wanted.then(&made.inverse())) {
            None | Some(0) => moves,
            Some(frame) => format!("{moves} {}", task.rotations_to(frame)).trim().into(),
        })
    }
}
