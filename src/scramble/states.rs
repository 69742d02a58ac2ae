//! Scrambles of random states, each as likely as any other. A scramble is a solution backwards.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::draw::{Draw, Scramble};
use super::error::{Result, refusal};
use super::given::{Drawn, GivenScrambles, Wanted, made};
use super::whole::Whole;
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::puzzle::{Filling, Given, OptionName};
use crate::random::Random;
use crate::solve::{Config, RandomStates, Solver, ToFirstGoal};
use crate::store::Subject;

/// Past so many stickers, a chain's solution is thousands of moves long. It is then used only
/// where random states are asked for.
const MAX_STICKERS: usize = 400;

/// The most states that one thread draws from a table at a time.
const IN_STEP: usize = 128;

const NO_TABLE: &str =
    "it needs a complete table, and this puzzle has none and is too big to get one quickly";

pub struct States {
    subject: Subject,
    config: Config,
    /// A solver that has a complete table, and the table's states at each depth.
    table: Option<(Solver, Vec<u64>)>,
    /// The least and the greatest depth, where they were asked for.
    least: Option<usize>,
    most: Option<usize>,
    /// Draws the table's states of those depths, from the first call on.
    drawer: OnceLock<RandomStates>,
    given: Option<GivenScrambles>,
    /// Writes the scrambles, unless the table does.
    whole: Option<Whole>,
    /// Mixes the pieces that the table does not track.
    filling: Option<Filling>,
    /// Draws from all states, where there is no table.
    everything: OnceLock<GivenScrambles>,
    to_first_goal: OnceLock<ToFirstGoal>,
    rules: OnceLock<Canonical>,
}

impl States {
    /// The states of `subject`, with no way yet to draw them.
    pub fn new(subject: Subject, config: Config) -> Self {
        Self {
            subject,
            config,
            table: None,
            least: None,
            most: None,
            drawer: OnceLock::new(),
            given: None,
            whole: None,
            filling: None,
            everything: OnceLock::new(),
            to_first_goal: OnceLock::new(),
            rules: OnceLock::new(),
        }
    }

    /// Whether it has a way to draw states.
    pub fn can_draw(&self) -> bool {
        self.table.is_some() || self.given.is_some() || self.whole.is_some()
    }

    /// Draws from the table of `solver`, if that has one.
    pub fn use_table(&mut self, solver: Solver) -> Result<()> {
        let progress = &*self.config.progress;
        let counts = solver.with_table(progress, |found| Ok(found.table().counts().to_vec()))?;
        self.table = counts.map(|counts| (solver, counts));
        Ok(())
    }

    /// Looks for a way to draw: a table that is stored or quick to generate, or else a chain.
    pub fn find_a_way(&mut self) -> Result<()> {
        if !self.can_draw()
            && let Some(solver) = Solver::descending(self.subject.clone(), self.config.clone())?
        {
            self.use_table(solver)?;
        }
        if !self.can_draw() && self.subject.task.puzzle().degree() <= MAX_STICKERS {
            self.whole = Whole::of(&self.subject, &self.config)?;
        }
        Ok(())
    }

    /// Prepares to draw states by a chain of any length, and fails if there is no way.
    pub fn insist(&mut self) -> Result<()> {
        self.find_a_way()?;
        let given = || Given::nothing(&self.subject.task).map(GivenScrambles::new);
        if !self.can_draw() && made(&self.everything, given).is_ok() {
            self.whole = Whole::of(&self.subject, &self.config)?;
        }
        if !self.can_draw() {
            let why = "it needs a complete table or a chain, and this puzzle has neither";
            return Err(refusal(OptionName::RandomState, why));
        }
        Ok(())
    }

    pub fn set_min_depth(&mut self, depth: usize) -> Result<()> {
        let why = match &self.table {
            Some((_, counts)) if depth >= counts.len() => {
                let deepest = counts.len() - 1;
                format!("{depth} is too deep: no state needs more than {deepest} moves")
            }
            None if depth > 0 => NO_TABLE.into(),
            _ if self.most.is_some_and(|most| depth > most) => {
                format!("{depth} is more than the option max-depth allows")
            }
            _ => {
                self.least = Some(depth);
                self.forget_depths();
                return Ok(());
            }
        };
        Err(refusal(OptionName::MinDepth, why))
    }

    pub fn set_max_depth(&mut self, depth: usize) -> Result<()> {
        if self.table.is_none() {
            return Err(refusal(OptionName::MaxDepth, NO_TABLE));
        } else if self.least.is_some_and(|least| depth < least) {
            let why = format!("{depth} is less than the option min-depth asks for");
            return Err(refusal(OptionName::MaxDepth, why));
        }
        self.most = Some(depth);
        self.forget_depths();
        Ok(())
    }

    fn forget_depths(&mut self) {
        self.drawer.take();
        self.given.iter_mut().for_each(GivenScrambles::forget_depths);
    }

    pub fn set_given(&mut self, given: Given) {
        self.given = Some(GivenScrambles::new(given));
        self.forget_depths();
    }

    /// Mixes the pieces that are not tracked too.
    pub fn mix_the_whole(&mut self) -> Result<()> {
        let task = &self.subject.task;
        if task.tracks_all() && !task.has_further_goals() && self.given.is_none() {
            let why = "every piece is tracked already, so it would change nothing";
            return Err(refusal(OptionName::Whole, why));
        }
        if self.whole.is_none() && task.puzzle().degree() <= MAX_STICKERS {
            self.whole = Whole::of(&self.subject, &self.config)?;
        }
        if self.whole.is_none() {
            let why = "it needs a chain for the whole puzzle, and this one has none";
            return Err(refusal(OptionName::Whole, why));
        }
        if self.table.is_some() {
            self.filling = Some(Filling::new(task)?);
        }
        Ok(())
    }

    /// A scramble for each of `draws`. Unless depths were asked for, a table gives no state that is
    /// less deep than `usual_least`.
    pub fn scrambles(&self, draws: &mut [Draw], usual_least: usize) -> Result<Vec<Scramble>> {
        let (task, progress) = (&*self.subject.task, &*self.config.progress);
        let table = self.table.as_ref().map(|(solver, counts)| Wanted {
            solver,
            depths: self.least.unwrap_or(usual_least.min(counts.len() - 1))
                ..=self.most.unwrap_or(usize::MAX),
        });
        // With costs, some depths may have no state.
        if let (Some((_, counts)), Some(Wanted { depths, .. })) = (&self.table, &table)
            && counts.iter().enumerate().all(|(depth, &n)| n == 0 || !depths.contains(&depth))
        {
            return Err(refusal(
                OptionName::MinDepth,
                "no state has such a depth with these costs",
            ));
        }
        let given = match (&self.given, &table) {
            (Some(given), _) => given,
            (None, Some(table)) => return self.by_table(table, draws),
            (None, None) => {
                made(&self.everything, || Given::nothing(task).map(GivenScrambles::new))?
            }
        };
        let mut drawn = given.states(task, table, draws, progress)?;
        let Some(whole) = &self.whole else {
            let moves = given.scrambles(&self.subject, &drawn, &self.config)?;
            let scramble =
                |(moves, one): (String, &Drawn)| Scramble { moves, depth: one.depth(task) };
            return Ok(moves.into_iter().zip(&drawn).map(scramble).collect());
        };
        if let Some(filling) = &self.filling {
            drawn.par_iter_mut().zip(&mut *draws).try_for_each(|(one, draw)| -> Result<()> {
                one.selected = filling.vary(task, &one.selected, &mut draw.rng)?;
                Ok(())
            })?;
        }
        self.by_chain(whole, drawn, draws)
    }

    /// The scrambles of states of the whole puzzle.
    fn by_chain(
        &self,
        whole: &Whole,
        drawn: Vec<Drawn>,
        draws: &mut [Draw],
    ) -> Result<Vec<Scramble>> {
        let (task, progress) = (&*self.subject.task, &*self.config.progress);
        if !drawn.is_empty() {
            whole.prepare(progress)?;
        }
        let is_plain = self.given.is_none() && self.filling.is_none() && task.options().is_whole();
        let write = |(one, draw): (Drawn, &mut Draw)| {
            let moves = if is_plain {
                whole.scramble(task, &one, draw, progress)?
            } else {
                whole.for_trainer(task, &one, draw, progress)?
            };
            Ok(Scramble { moves, depth: one.depth(task) })
        };
        drawn.into_par_iter().zip(draws).with_max_len(1).map(write).collect()
    }

    /// The scrambles of states that are drawn from the table.
    fn by_table(&self, wanted: &Wanted, draws: &mut [Draw]) -> Result<Vec<Scramble>> {
        let (task, progress) = (&*self.subject.task, &*self.config.progress);
        let drawn = wanted.solver.with_table(progress, |descent| {
            let drawer = made(&self.drawer, || {
                RandomStates::new(&descent.table(), wanted.depths.clone(), 0, progress)
            })?;
            let table = drawer.table_for(descent, draws.len() as u64, progress)?;
            let size = draws.len().div_ceil(rayon::current_num_threads()).clamp(1, IN_STEP);
            let some = |draws: &mut [Draw]| {
                let mut streams = Vec::from_iter(draws.iter_mut().map(|draw| &mut draw.rng));
                drawer.draw_each(descent, &table, &mut streams, progress)
            };
            draws.par_chunks_mut(size).map(some).collect::<std::result::Result<Vec<_>, _>>()
        })?;
        let drawn =
            Vec::from_iter(drawn.into_iter().flatten().flatten()).into_par_iter().zip(&mut *draws);
        if let (Some(filling), Some(whole)) = (&self.filling, &self.whole) {
            let fill = |((state, solution), draw): ((Perm, Vec<usize>), &mut Draw)| {
                let is_blocked = task.moving_space().blocking.is_some();
                let way = if is_blocked && task.goal_after(&state, &solution) != Some(0) {
                    self.way_to_first_goal(&state)?
                } else {
                    solution.clone()
                };
                let selected = filling.fill(task, &state, &way, &mut draw.rng)?;
                Ok(Drawn { selected, solution: Some(solution) })
            };
            return self.by_chain(whole, drawn.map(fill).collect::<Result<_>>()?, draws);
        }
        let write = |((state, mut solution), draw): ((Perm, Vec<usize>), &mut Draw)| {
            let depth = Some(task.moving_space().cost_of(&solution));
            if task.goal_after(&state, &solution).is_none() {
                solution = self.way_to_first_goal(&state)?;
            } else if let Some(length) = draw.length {
                let (mut longer, allowed) = (Vec::new(), self.rules().openings());
                if self.extend(wanted, &state, length, &allowed, &mut longer, draw)? {
                    solution = longer;
                }
            }
            Ok(Scramble { moves: task.scramble(&state, &solution)?, depth })
        };
        drawn.map(write).collect()
    }

    fn rules(&self) -> &Canonical {
        self.rules.get_or_init(|| Canonical::new(self.subject.task.moving_space().clone().into()))
    }

    /// Adds to `path` a random solution of `state` that has exactly `moves_left`, starts with an
    /// `allowed` move, and has no moves that cancel. Says whether there is one.
    fn extend(
        &self,
        table: &Wanted,
        state: &Perm,
        moves_left: usize,
        allowed: &[bool],
        path: &mut Vec<usize>,
        draw: &mut Draw,
    ) -> Result<bool> {
        if table.shortest(state, &*self.config.progress)?.len() > moves_left {
            return Ok(false);
        } else if moves_left == 0 {
            return Ok(true);
        }
        let mut turns = Vec::from_iter((0..allowed.len()).filter(|&turn| allowed[turn]));
        draw.rng.shuffle(&mut turns);
        let mut allowed_next = Vec::new();
        for turn in turns {
            path.push(turn);
            self.rules().follow(path, allowed, &mut allowed_next);
            let next = state.then(&self.subject.task.moving_space().moves[turn]);
            if self.extend(table, &next, moves_left - 1, &allowed_next, path, draw)? {
                return Ok(true);
            }
            path.pop();
        }
        Ok(false)
    }

    fn way_to_first_goal(&self, state: &Perm) -> Result<Vec<usize>> {
        let new = || ToFirstGoal::new(self.subject.task.moving_space(), &self.config);
        Ok(self.to_first_goal.get_or_init(new).solve(state, &*self.config.progress)?)
    }
}
