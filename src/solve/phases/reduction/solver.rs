//! Solving by a reduction: how wide its beams are, and how it uses a time limit.
//!
//! A *round* takes the cube through all steps and the small cube's chain. The first has the chain's
//! own width, and gives the first solution. Each later round is given some time, and makes its beams
//! as much wider as that allows.

use std::sync::Arc;
use std::time::Duration;

use super::inner_cube::Cube;
use super::phase::SmallCube;
use super::plan::{Plan, Step};
use super::relay::{Finish, Leg, Limits, Runner, Taker};
use super::scores::ScoredPhase;
use super::tables::with_tables;
use crate::group::Perm;
use crate::progress::{Progress, until};
use crate::prune::{Budget, Resources, SPARE};
use crate::solve::chain_error::{ChainError, PhaseFault};
use crate::solve::error::{Result, SolveError};
use crate::solve::method::{Method, Outcome, Request};
use crate::solve::phases::chain_search::Solution;
use crate::solve::phases::solver::{ChainSolver, wants_first};
use crate::solve::phases::upgrade::Upgrade;
use crate::sys::clock::Instant;

/// Each round has so many times the time of the last, or all that is left if no other could follow.
const GROWTH: u32 = 4;

/// The part of a round's time that its beams get, and the most that they may take if they fall behind.
/// The rest is for the small cube's chain.
const BEAMS_PART: f64 = 0.8;
const BEAMS_MOST: f64 = 0.92;

/// About the most bytes for each state of a beam's width, with its starts and the cubes handed on.
const BYTES_FOR_A_STATE: u64 = 2048;

/// A beam that is stuck is widened up to so many times the chain's width. Wider ones have no time for that.
const RETRY_WIDENING: usize = 27;

/// With less time than this for all states, even loading the large tables does not pay.
const TIME_FOR_LARGE_TABLES: Duration = Duration::from_millis(2500);

/// The chain is taken to be at fault once so many rounds have found no solution.
const FAILED_ROUNDS: u64 = 2;

pub struct Reduction {
    large: Cube,
    phases: Vec<Arc<ScoredPhase>>,
    /// Those of the phases that have large scores, with their tables.
    enlarged: Upgrade<Vec<Arc<ScoredPhase>>>,
    steps: Vec<Step>,
    width: usize,
    end: Arc<SmallCube>,
    end_layers: Vec<usize>,
    end_solver: ChainSolver,
    /// Whether an answer says where each step ends.
    shows_steps: bool,
    budget: Budget,
}

/// What the rounds for one state have found out.
#[derive(Default)]
struct Rounds {
    count: u64,
    best: Option<Solution>,
    nodes: u64,
    /// For each step, the seconds that it last took, over how many times wider its beam was than at first.
    seconds: Vec<f64>,
}

impl Rounds {
    /// How many times wider the beams can be, for the steps from this `number` on to end by `deadline`.
    fn widening(&self, number: usize, deadline: Option<Instant>) -> f64 {
        let Some(deadline) = deadline else { return 1.0 };
        let left = deadline.saturating_duration_since(Instant::now());
        (left.as_secs_f64() / self.seconds[number..].iter().sum::<f64>()).max(1.0)
    }

    /// When only the first width would still let the steps after this `number` end by `deadline`.
    fn last_moment(&self, number: usize, deadline: Option<Instant>) -> Option<Instant> {
        deadline?.checked_sub(Duration::from_secs_f64(self.seconds[number + 1..].iter().sum()))
    }
}

/// The next step, or else the end.
fn taker<'a>(leg: &'a mut Option<Leg>, finish: &'a mut Finish) -> &'a mut dyn Taker {
    match leg {
        Some(leg) => leg,
        None => finish,
    }
}

impl Reduction {
    /// Loads the tables of `plan`, and generates the missing ones if that fits `patience`.
    pub fn new(
        plan: Plan,
        shows_steps: bool,
        patience: Duration,
        resources: &Resources,
    ) -> Result<Self> {
        let Plan { large, phases, steps, width, end, end_layers, end_chain } = plan;
        // The chain is last, since it can give up its masks where memory is short.
        let room = resources.budget.free();
        let phases = with_tables(phases, false, patience, resources)?;
        let has_large = phases.iter().any(|scored| scored.phase.enlarged().is_some());
        let end_solver = match ChainSolver::new(&end.subject, end_chain, patience, resources) {
            Err(SolveError::Chain(ChainError::NoMemory { needed, allowed })) => {
                let needed = needed + room.saturating_sub(allowed);
                return Err(ChainError::NoMemory { needed, allowed: room }.into());
            }
            solver => solver?,
        };
        let (enlarged, budget) = (Upgrade::new(has_large, resources), resources.budget.clone());
        Ok(Self {
            large,
            phases,
            enlarged,
            steps,
            width,
            end,
            end_layers,
            end_solver,
            shows_steps,
            budget,
        })
    }

    /// Gets the large tables that pay. They are waited for, since wide beams would take their memory.
    fn upgrade(&self, request: Request, progress: &dyn Progress) {
        let (request, phases) = (Request { is_timed: false, ..request }, self.phases.clone());
        let make = move |patience, resources: &Resources| {
            let enlarged = phases.iter().filter_map(|scored| scored.phase.enlarged());
            with_tables(enlarged.collect(), true, patience, resources)
        };
        self.enlarged.get(make, request, progress);
        if !progress.cancelled() {
            self.end_solver.upgrade(request, progress);
        }
    }

    /// The error for a cube that is stuck at the step with this number, or after the last.
    fn stuck(&self, number: usize) -> SolveError {
        match self.steps.get(number) {
            Some(step) => self.phases[step.phase].phase.fault(PhaseFault::BeamStuck).into(),
            None => ChainError::Unfit("its passes leave a cube that it cannot finish").into(),
        }
    }

    /// The cubes that the steps reduce `state` to. The beams are as wide as lets them end by `deadline`.
    /// Those that fall behind are narrowed, so as to end by the `latest`.
    fn reduce(
        &self,
        state: &Perm,
        deadline: Option<Instant>,
        latest: Option<Instant>,
        rounds: &mut Rounds,
        progress: &dyn Progress,
    ) -> Result<Finish<'_>> {
        let widest = ((self.budget.room_to_grow() + SPARE) / BYTES_FOR_A_STATE) as usize;
        let widest_retry = widest.min(self.width.saturating_mul(RETRY_WIDENING));
        let most_widening = (widest as f64 / self.width as f64).max(1.0);
        let width = |widening: f64| ((self.width as f64 * widening) as usize).min(widest);
        // A first solution is the same on every run.
        let enlarged = deadline.and(self.enlarged.ready()).unwrap_or_default();
        let leg = |number: usize, widening: f64| {
            let Step { phase, layers } = self.steps.get(number)?;
            let plain = &self.phases[*phase];
            let own = enlarged.iter().find(|other| other.phase.number == plain.phase.number);
            let phase = own.unwrap_or(plain);
            Some(Leg::new(phase, &self.large, layers, width(widening * phase.phase.share as f64)))
        };
        let mut widening = rounds.widening(0, deadline).min(most_widening);
        let mut finish =
            Finish::new(&self.end.cube, &self.large, &self.end_layers, width(widening));
        let mut next = leg(0, widening);
        if !taker(&mut next, &mut finish).take(vec![Runner::new(&self.large, state.clone())]) {
            return Err(self.stuck(0));
        }
        for number in 0.. {
            let Some(present) = next.take() else { break };
            let (start, own_widening) = (Instant::now(), widening);
            widening = rounds.widening(number, deadline).min(most_widening);
            next = leg(number + 1, widening);
            let taker = taker(&mut next, &mut finish);
            let hurry = rounds.last_moment(number, latest).map(|from| (from, self.width));
            let limits = Limits { widest: widest_retry, hurry };
            if !present.run(taker, rounds.count, limits, &mut rounds.nodes, progress) {
                SolveError::unless_cancelled(progress)?;
                return Err(self.stuck(number));
            }
            rounds.seconds[number] = start.elapsed().as_secs_f64() / own_widening;
        }
        Ok(finish)
    }

    /// The whole solution that ends with `found`, which solves one of the small cubes of `finish`.
    fn whole_solution(&self, finish: &Finish, found: Solution) -> Solution {
        let number = finish.starts.iter().position(|start| *start == found.start);
        let mut runner = finish.runners[number.expect("it solves one of the starts")].clone();
        let ends = if found.ends.is_empty() { vec![found.moves.len()] } else { found.ends };
        let mut made = 0;
        for end in ends {
            let part = finish.cube.word(found.moves[made..end].iter().copied());
            runner = runner.after(&self.large, &part);
            made = end;
        }
        Solution::joined(&self.large.puzzle, runner.parts(), self.shows_steps)
    }

    /// One round, which may take this `time` unless it is the first.
    fn round(
        &self,
        state: &Perm,
        time: Option<Duration>,
        request: Request,
        rounds: &mut Rounds,
        progress: &dyn Progress,
    ) -> Result<()> {
        let start = Instant::now();
        let end_after = |part: f64| start.checked_add(time?.mul_f64(part));
        rounds.count += 1;
        let finish =
            self.reduce(state, end_after(BEAMS_PART), end_after(BEAMS_MOST), rounds, progress)?;
        let limit = rounds.best.as_ref().map_or(usize::MAX, |best| best.moves.len());
        let request = match time {
            Some(_) => Request { is_timed: true, max_length: None, ..request },
            None => Request::default(),
        };
        let timed = until(progress, end_after(1.0));
        let part = self.end_solver.best_of(&finish.starts, limit, request, &timed);
        rounds.nodes += part.nodes;
        match part.best.map(|found| self.whole_solution(&finish, found)) {
            Some(solution) if solution.moves.len() < limit => rounds.best = Some(solution),
            None if rounds.best.is_none() => {
                SolveError::unless_cancelled(progress)?;
                return Err(self.stuck(self.steps.len()));
            }
            _ => {}
        }
        Ok(())
    }

    /// The name of each part of a solution.
    fn names(&self) -> Vec<String> {
        let name =
            |step: &Step| format!("{} {:?}", self.phases[step.phase].phase.name(), step.layers);
        let mut names = Vec::from_iter(self.steps.iter().map(name));
        let chain = self.end_solver.chain();
        if chain.shows_phases {
            names.extend((0..chain.phases.len()).map(|number| chain.name(number)));
        } else {
            names.push(self.end.subject.task.puzzle().name.clone());
        }
        names
    }
}

impl Method for Reduction {
    fn is_exact(&self) -> bool {
        false
    }

    fn solve(
        &self,
        state: &Perm,
        mut request: Request,
        progress: &dyn Progress,
    ) -> Result<Outcome> {
        let task = &self.large.puzzle.task;
        if task.is_goal(state) {
            return Ok(Outcome::optimal(vec![Vec::new()], 0));
        }
        let (whole, start) = (task.whole_state(state), Instant::now());
        let states = u32::try_from(request.workload.waiting + 1).unwrap_or(u32::MAX);
        let allowed = request.workload.time_left.map_or(Duration::MAX, |all| all / states);
        let mut rounds = Rounds { seconds: vec![0.0; self.steps.len()], ..Rounds::default() };
        if request.workload.time_left.is_some_and(|all| all < TIME_FOR_LARGE_TABLES) {
            request.workload.time_left = Some(Duration::ZERO);
        }
        let mut time = None;
        self.enlarged.growth.begin_position();
        while !progress.cancelled() {
            let began = Instant::now();
            match self.round(&whole, time, request, &mut rounds, progress) {
                Err(SolveError::Chain(_))
                    if rounds.best.is_some() || rounds.count < FAILED_ROUNDS => {}
                Err(SolveError::Cancelled) => break,
                result => result?,
            }
            let Some(best) = &rounds.best else { continue };
            let is_short = request.max_length.is_some_and(|most| best.moves.len() <= most);
            if wants_first(request) || is_short {
                break;
            }
            let next = began.elapsed() * GROWTH;
            self.enlarged.growth.spend(began.elapsed().as_secs_f64());
            self.upgrade(request, progress);
            let left = allowed.saturating_sub(start.elapsed());
            time = Some(if left < next * GROWTH && !left.is_zero() { left } else { next });
        }
        let mut outcome = Outcome::unsolved(task.moving_space().least_depth() as u32, rounds.nodes);
        if let Some(best) = rounds.best {
            outcome.phases = self.names().into_iter().zip(best.ends).collect();
            outcome.solutions.extend(self.large.puzzle.task_moves(best.moves));
        }
        Ok(outcome)
    }
}
