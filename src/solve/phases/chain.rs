//! A chain of phases as permutations and colours, before any table is made.

use std::sync::Arc;

use super::coordinates;
use super::file::{ChainFile, PhaseText, TableText};
use super::real_puzzle::{RealPuzzle, Word, keeps_colours};
use crate::coord::{MAX_MOVES, PhaseMoves};
use crate::group::{Perm, Point, StabiliserChain, Subgroup};
use crate::puzzle::{Metric, PuzzleError};
use crate::reach::{Effort, Lift, Membership};
use crate::solve::chain_error::{ChainError, PhaseFault};
use crate::space::{Blocking, Space};

/// How many random states must reach a phase's goal by its moves, where that is not evident.
const SAMPLES: usize = 96;

/// How many look-ups a first answer is improved for, unless the chain says.
const USUAL_EFFORT: u64 = 300_000;

/// In a phase's tables and its search, no move weighs more than this.
const MAX_WORD_WEIGHT: usize = 8;

/// A goal that is not simply what the later phases can solve.
#[derive(Clone)]
pub struct OwnGoal {
    pub colours: Vec<u32>,
    pub moves: Vec<Perm>,
    /// The group of those, if there are any.
    group: Option<Subgroup>,
}

impl OwnGoal {
    /// Whether `state` is one of its goals.
    #[inline]
    pub fn has(&self, state: &[Point]) -> bool {
        let Some(group) = &self.group else {
            return keeps_colours(&self.colours, state);
        };
        let mut shown = self.colours.clone();
        state.iter().zip(&self.colours).for_each(|(&p, &colour)| shown[usize::from(p)] = colour);
        group.takes(&self.colours, &shown)
    }

    /// Whether `m` is known to take each of its goals to another.
    pub fn is_kept_by(&self, m: &Perm) -> bool {
        let Some(group) = &self.group else {
            return keeps_colours(&self.colours, m);
        };
        let numbers = |perm: &Perm| Vec::from_iter(perm.iter().map(|&p| u32::from(p)));
        group.takes(&numbers(&Perm::identity(m.len())), &numbers(m))
    }
}

#[derive(Clone, Default)]
pub struct Phase {
    pub name: Option<String>,
    /// The inverse of each is among them.
    pub moves: Vec<Perm>,
    /// How each is written.
    pub words: Vec<Word>,
    pub own_goal: Option<OwnGoal>,
    pub tables: Vec<TableText>,
    pub large_tables: Vec<TableText>,
    pub premoves: Option<usize>,
    /// Whether its text names pieces of certain colours, which fixed centres then tell from the others.
    pub names_colours: bool,
    pub share: Option<u64>,
}

pub struct Chain {
    pub puzzle: Arc<RealPuzzle>,
    pub phases: Vec<Phase>,
    pub any_colour: bool,
    /// Whether an answer says where each phase ends. Otherwise some may be solved on the inverse.
    pub shows_phases: bool,
    /// Whether a move that is written as several is searched as so many, even without costs.
    pub is_weighted: bool,
    pub enough: usize,
    pub effort: u64,
}

/// The group of `moves`, for states with these `colours`.
pub fn group(puzzle: &RealPuzzle, colours: &[u32], moves: &[Perm]) -> Membership {
    let (slots, colours) = (puzzle.space.slots.clone(), colours.to_vec());
    Membership::new(&Space { slots, colours, ..Space::default() }, moves, Effort::Quick)
}

/// How many of the puzzle's moves, from the first, a phase has unless it lists some. In `axial` those
/// that turn several layers come last, and may be too many.
fn own_moves(puzzle: &RealPuzzle) -> usize {
    let is_axial = puzzle.task.options().metric == Metric::Axial;
    let first_joint = puzzle.task.sequences().first().map(|(number, _)| *number);
    let is_too_many = is_axial && puzzle.space.moves.len() > MAX_MOVES;
    first_joint.filter(|_| is_too_many).unwrap_or(puzzle.space.moves.len())
}

impl Phase {
    /// Adds each of the puzzle's moves that is a sequence of its own, such as `R L`, if there is room.
    fn add_sequences(&mut self, puzzle: &RealPuzzle, sequences: &[(usize, Vec<Perm>)]) {
        let mut larger = self.clone();
        for (number, turns) in sequences {
            if turns.iter().all(|turn| self.moves.contains(&puzzle.seen(turn))) {
                let perm = &puzzle.space.moves[*number];
                _ = [perm.clone(), perm.inverse()]
                    .chunks(1)
                    .try_for_each(|m| larger.add(puzzle, m));
            }
        }
        if (self.moves.len() + 1..=MAX_MOVES).contains(&larger.moves.len()) {
            // With more moves, the same states are less deep.
            let shrinking = (self.moves.len() as f64).log(larger.moves.len() as f64);
            larger.premoves = self.premoves.map(|depth| (depth as f64 * shrinking) as usize);
            *self = larger;
        }
    }

    /// Adds the move that makes `turns` in a row, unless it has it.
    pub fn add(&mut self, puzzle: &RealPuzzle, turns: &[Perm]) -> Result<(), PhaseFault> {
        let identity = Perm::identity(puzzle.space.degree());
        let perm = turns.iter().fold(identity, |perm, turn| perm.then(turn));
        if !perm.is_identity() && !self.moves.contains(&perm) {
            let words =
                turns.iter().filter(|turn| !turn.is_identity()).map(|turn| puzzle.word_of(turn));
            self.words
                .push(words.collect::<Option<Vec<_>>>().ok_or(PhaseFault::ForeignMove)?.concat());
            self.moves.push(perm);
        }
        Ok(())
    }

    pub fn read(puzzle: &RealPuzzle, text: &PhaseText) -> Result<Self, PhaseFault> {
        let (task, field) =
            (&puzzle.task, |name: &str, why: String| PhaseFault::Field(format!("{name}: {why}")));
        let unreadable = |error: PuzzleError| PhaseFault::Field(error.to_string());
        let mut phase = Self {
            name: text.name.clone(),
            tables: text.tables.clone(),
            large_tables: text.large_tables.clone(),
            premoves: text.premoves.map(usize::from),
            names_colours: text.track.is_some() && task.puzzle().has_fixed_centres(),
            share: text.share.map(|share| share.get().into()),
            ..Self::default()
        };
        let listed = match (&text.moves, text.sequences.is_empty()) {
            (Some(list), _) => task.powers_of(list).map_err(unreadable)?,
            (None, true) => {
                let moves = &puzzle.space.moves[..own_moves(puzzle)];
                moves.iter().flat_map(|m| [m.clone(), m.inverse()]).collect()
            }
            (None, false) => Vec::new(),
        };
        for turn in listed.chunks(1) {
            match phase.add(puzzle, turn) {
                Err(PhaseFault::ForeignMove) if text.may_lack_moves => {}
                added => added?,
            }
        }
        for sequence in &text.sequences {
            let sequence = task.turns_of(sequence).map_err(|why| field("sequences", why))?;
            phase.add(puzzle, &sequence)?;
            phase.add(puzzle, &Vec::from_iter(sequence.iter().rev().map(Perm::inverse)))?;
        }
        if phase.moves.len() > MAX_MOVES {
            return Err(PhaseFault::TooManyMoves(phase.moves.len()));
        }
        let colours =
            text.track.as_ref().map(|list| coordinates::tracked(puzzle, list)).transpose();
        let colours = colours.map_err(|why| field("track", why))?;
        let moves = text.goal_moves.as_ref().map(|list| task.items_of(list)).transpose();
        let moves = moves.map_err(unreadable)?;
        let group = |moves| {
            let too_large = || field("goal-moves", "their group is too large to analyse".into());
            Subgroup::new(puzzle.space.degree(), moves).ok_or_else(too_large)
        };
        let group = moves.clone().map(group).transpose()?;
        phase.own_goal = (colours.is_some() || moves.is_some()).then(|| OwnGoal {
            colours: colours.unwrap_or_else(|| puzzle.space.colours.clone()),
            moves: moves.unwrap_or_default(),
            group,
        });
        Ok(phase)
    }

    /// Whether each of its moves is allowed in the solved shape, and ends in that.
    fn keeps_shape(&self, space: &Space) -> bool {
        let solved = Perm::identity(space.degree());
        let play = |state: Perm, &turn: &usize| {
            space.allows(&state, turn).then(|| state.then(&space.moves[turn]))
        };
        space.blocking.as_ref().is_none_or(|rule| {
            let mut ends = self.words.iter().map(|word| word.iter().try_fold(solved.clone(), play));
            ends.all(|end| end.is_some_and(|end| rule.shape(&end) == rule.shape(&solved)))
        })
    }
}

impl Chain {
    pub fn new(puzzle: Arc<RealPuzzle>, phases: Vec<Phase>) -> Self {
        let chain = Self {
            puzzle,
            phases,
            any_colour: true,
            shows_phases: false,
            is_weighted: false,
            enough: 0,
            effort: USUAL_EFFORT,
        };
        chain.with_sequences()
    }

    fn with_sequences(mut self) -> Self {
        let sequences = self.puzzle.task.sequences();
        self.phases.iter_mut().for_each(|phase| phase.add_sequences(&self.puzzle, &sequences));
        self
    }

    /// The chain of `file`, unless it cannot solve every state.
    pub fn read(puzzle: Arc<RealPuzzle>, file: &ChainFile) -> Result<Self, ChainError> {
        let phases = file.phases.iter().enumerate().map(|(number, text)| {
            Phase::read(&puzzle, text).map_err(|fault| file.fault(number, fault))
        });
        let mut chain = Self {
            phases: phases.collect::<Result<_, _>>()?,
            puzzle,
            any_colour: file.any_colour,
            shows_phases: !file.inverse,
            is_weighted: file.weighted,
            enough: file.enough.unwrap_or(0),
            effort: file.effort.unwrap_or(USUAL_EFFORT),
        }
        .with_sequences();
        match chain.puzzle.space.blocking {
            Some(_) => chain.check_blocked()?,
            None => chain.check()?,
        }
        for number in (0..chain.phases.len()).rev() {
            if chain.has_usual_goal(number) {
                chain.phases[number].own_goal = None;
            }
        }
        Ok(chain)
    }

    /// The name of the phase with this number, from 0.
    pub fn name(&self, number: usize) -> String {
        self.phases[number].name.clone().unwrap_or_else(|| format!("phase {}", number + 1))
    }

    /// The error for a `fault` of that phase.
    pub fn fault(&self, number: usize, fault: PhaseFault) -> ChainError {
        ChainError::Phase { number: number + 1, name: self.phases[number].name.clone(), fault }
    }

    /// Whether a phase's own goal is just what the later phases can solve, which is quicker to test.
    fn has_usual_goal(&self, number: usize) -> bool {
        let (Some(goal), Some(next)) = (&self.phases[number].own_goal, self.phases.get(number + 1))
        else {
            return true;
        };
        let later = self.later_moves(number).concat();
        goal.colours == self.puzzle.space.colours
            && later.iter().all(|m| goal.is_kept_by(m))
            && StabiliserChain::within(goal.colours.len(), &next.moves, 32 << 20)
                .is_some_and(|group| goal.moves.iter().all(|m| group.contains(m)))
    }

    fn check_blocked(&self) -> Result<(), ChainError> {
        for (number, phase) in self.phases.iter().enumerate() {
            let fault = match number {
                _ if phase.own_goal.is_some() => PhaseFault::Field(
                    "moves can be blocked here, so it can have no goal of its own".into(),
                ),
                0 if phase.words.iter().any(|word| word.len() > 1) => PhaseFault::ForeignMove,
                0 if phase.moves.len()
                    < self.puzzle.space.distinct_moves().len().min(own_moves(&self.puzzle)) =>
                {
                    PhaseFault::TooFewMoves
                }
                1.. if !phase.keeps_shape(&self.puzzle.space) => PhaseFault::ChangesShape,
                _ => continue,
            };
            return Err(self.fault(number, fault));
        }
        Ok(())
    }

    /// Whether a phase reaches its goal from all that `starts` generate. The puzzle may be held in
    /// any way that keeps the colours `before`.
    fn reaches_goal(&self, number: usize, starts: &[Perm], before: Option<&[u32]>) -> bool {
        let (puzzle, phase) = (&*self.puzzle, &self.phases[number]);
        if starts.iter().all(|m| phase.moves.contains(m)) {
            return true;
        }
        let group = match &phase.own_goal {
            Some(goal) => group(puzzle, &goal.colours, &[&phase.moves[..], &goal.moves].concat()),
            None => group(puzzle, &puzzle.space.colours, &phase.moves),
        };
        let ways = puzzle
            .rotations
            .iter()
            .filter(|r| before.is_none_or(|colours| keeps_colours(colours, r)));
        let (mut state, mut rng) =
            (Perm::identity(puzzle.space.degree()), fastrand::Rng::with_seed(1));
        (0..SAMPLES).all(|_| {
            (0..rng.usize(20..40)).for_each(|_| state.apply(&starts[rng.usize(..starts.len())]));
            ways.clone().any(|r| !matches!(group.lift(&r.then(&state)), Lift::Impossible))
        })
    }

    fn check(&self) -> Result<(), ChainError> {
        let (puzzle, last) = (&*self.puzzle, self.phases.len() - 1);
        // Generators of the states that a phase starts from. There is nothing to test where those
        // are by definition the ones that it can solve.
        let (mut starts, mut before) = (puzzle.space.moves.clone(), None);
        for (number, phase) in self.phases.iter().enumerate() {
            if !self.reaches_goal(number, &starts, before.as_deref()) {
                return Err(match number.checked_sub(1) {
                    None => self.fault(0, PhaseFault::TooFewMoves),
                    Some(weak) => {
                        self.fault(weak, PhaseFault::WeakGoal(number + 1, phase.name.clone()))
                    }
                });
            }
            let Some(OwnGoal { colours, moves, .. }) = &phase.own_goal else {
                starts.clear();
                continue;
            };
            let too_large = PhaseFault::Field("track: its group is too large to analyse".into());
            let kept = group(puzzle, colours, &[&starts[..], &phase.moves].concat()).stabiliser();
            starts = [kept.ok_or_else(|| self.fault(number, too_large))?, moves.clone()].concat();
            before = Some(coordinates::merged(colours, moves));
        }
        if !starts.iter().all(|goal| keeps_colours(&puzzle.space.colours, goal)) {
            return Err(self.fault(last, PhaseFault::Unfinished));
        }
        Ok(())
    }

    /// The moves of the phases after one, up to the next that has a goal of its own. The last is first.
    fn later_moves(&self, number: usize) -> Vec<Vec<Perm>> {
        let mut runs = self.phases[number + 1..].split_inclusive(|phase| phase.own_goal.is_some());
        runs.next().unwrap_or(&[]).iter().rev().map(|phase| phase.moves.clone()).collect()
    }

    /// The moves and the goal moves of a phase. Only those of the first can be blocked.
    pub fn moves(&self, number: usize) -> PhaseMoves {
        let (space, phase) = (&self.puzzle.space, &self.phases[number]);
        let mut moves = PhaseMoves::new(&space.slots, &phase.moves, self.goal(number).1);
        if self.is_weighted || space.has_costs() {
            let weight = |word: &Word| space.cost_of(word).min(MAX_WORD_WEIGHT) as u8;
            moves.space = moves.space.with_costs(phase.words.iter().map(weight).collect());
        }
        moves.space.blocking = space.blocking.clone().filter(|_| number == 0);
        if let Some(Blocking::Fused { layers, .. }) = &mut moves.space.blocking {
            *layers = phase.words.iter().map(|word| layers[word[0]].clone()).collect();
        }
        moves
    }

    /// The colours that a phase's goal asks for, and the moves that lead from those to its other goals.
    pub fn goal(&self, number: usize) -> (&[u32], Vec<Vec<Perm>>) {
        match &self.phases[number].own_goal {
            Some(goal) => (&goal.colours, vec![goal.moves.clone()]),
            None => (&self.puzzle.space.colours, self.later_moves(number)),
        }
    }
}
