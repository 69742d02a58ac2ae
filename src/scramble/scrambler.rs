//! Choosing between random states and random moves, and giving either its form.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::draw::{Draw, Scramble, joined};
use super::error::{Result, refusal};
use super::event::{Event, Shape};
use super::form::{Family, Form, random_cube_moves, random_minx_moves};
use super::given::made;
use super::nearby::Nearby;
use super::spelling::Speller;
use super::states::States;
use crate::puzzle::{Given, Metric, OptionName};
use crate::random::Seed;
use crate::solve::{Config, SolveError, Solver};
use crate::store::Subject;

/// The most draws for one scramble. Only a puzzle of a few states has none that is deep enough.
const MAX_ATTEMPTS: usize = 100;

pub struct Scrambler {
    subject: Subject,
    config: Config,
    event: Option<Event>,
    form: Form,
    states: States,
    /// The random moves that are made, unless `states` can draw.
    moves: Moves,
    speller: Option<Speller>,
    nearby: OnceLock<Nearby>,
}

#[derive(Clone, Copy)]
enum Moves {
    /// So many of the puzzle's moves.
    Any(usize),
    /// Those of the WCA, for a cube or a minx with so many layers.
    Cube(usize),
    Minx(usize),
}

impl Scrambler {
    /// The usual scrambles of `subject`, or those of an `event` whose puzzle it is.
    pub fn new(subject: Subject, event: Option<Event>, config: Config) -> Result<Self> {
        let mut scrambler = Self { event, ..Self::in_its_form(subject, config) };
        match scrambler.form.family {
            Family::Cube(5) if event.is_some() => scrambler.moves = Moves::Cube(5),
            Family::Cube(layers @ 6..) => scrambler.moves = Moves::Cube(layers),
            Family::Minx(layers @ 3..) => scrambler.moves = Moves::Minx(layers),
            _ => scrambler.states.find_a_way()?,
        }
        Ok(scrambler)
    }

    /// Random states from the complete table that `solver` has.
    pub fn with_table(subject: Subject, solver: Solver, config: Config) -> Result<Self> {
        let mut scrambler = Self::in_its_form(subject, config);
        scrambler.states.use_table(solver)?;
        Ok(scrambler)
    }

    /// Scrambles of `length` random moves.
    pub fn random_moves(subject: Subject, length: usize, config: Config) -> Self {
        Self {
            states: States::new(subject.clone(), config.clone()),
            speller: Speller::new(&subject, &Form::FREE),
            subject,
            config,
            event: None,
            form: Form::FREE,
            moves: Moves::Any(length),
            nearby: OnceLock::new(),
        }
    }

    fn in_its_form(subject: Subject, config: Config) -> Self {
        let (form, length) = (Form::of(&subject), subject.task.mixing_length());
        let speller = Speller::new(&subject, &form);
        Self { form, speller, ..Self::random_moves(subject, length, config) }
    }

    /// Whether it draws random states, and not random moves.
    pub fn draws_states(&self) -> bool {
        self.states.can_draw()
    }

    pub fn insist_on_states(&mut self) -> Result<()> {
        self.states.insist()
    }

    /// The states, for an `option` that chooses among them. The regulations then no longer do.
    fn narrowed(&mut self, option: OptionName) -> Result<&mut States> {
        if self.event.is_some() {
            return Err(refusal(option, "an event's scrambles are of all states"));
        }
        self.form = Form { family: self.form.family, ..Form::FREE };
        Ok(&mut self.states)
    }

    pub fn set_min_depth(&mut self, depth: usize) -> Result<()> {
        self.narrowed(OptionName::MinDepth)?.set_min_depth(depth)
    }

    pub fn set_max_depth(&mut self, depth: usize) -> Result<()> {
        self.narrowed(OptionName::MaxDepth)?.set_max_depth(depth)
    }

    pub fn set_given(&mut self, given: Given) -> Result<()> {
        self.narrowed(OptionName::Given)?;
        if !matches!(self.moves, Moves::Any(_)) {
            self.states.find_a_way()?;
        }
        self.states.set_given(given);
        // The given pieces must end in their own places, so a cube may not be held another way.
        self.speller = Speller::new(&self.subject, &Form::FREE);
        Ok(())
    }

    pub fn mix_the_whole(&mut self) -> Result<()> {
        self.narrowed(OptionName::Whole)?.mix_the_whole()
    }

    /// The scrambles with these `numbers` in the endless list that `seed` decides.
    pub fn scrambles(&self, seed: Seed, numbers: Range<u64>) -> Result<Vec<Scramble>> {
        let shape = self.event.map_or(Shape::Plain, |event| event.shape);
        let mut draws: Vec<_> =
            numbers.into_par_iter().map(|n| Draw::new(seed, n, shape)).collect();
        let first_attempts = self.attempt(&mut draws)?;
        // Made here, so that the threads do not each make their own.
        let nearby = first_attempts.first().map(|first| self.nearby(first)).transpose()?.flatten();
        let finish = |(scramble, draw)| self.finish(scramble, draw, nearby);
        first_attempts.into_par_iter().zip(&mut draws).map(finish).collect()
    }

    /// A scramble for each of `draws`, which may still break a regulation.
    fn attempt(&self, draws: &mut [Draw]) -> Result<Vec<Scramble>> {
        if self.states.can_draw() {
            return self.states.scrambles(draws, self.form.least_moves - self.form.tips.len());
        }
        let random_moves = |Draw { rng, .. }: &mut Draw| {
            if self.config.progress.cancelled() {
                return Err(SolveError::Cancelled.into());
            }
            let moves = match self.moves {
                Moves::Any(length) => self.subject.task.random_moves(length, rng),
                Moves::Cube(layers) => random_cube_moves(layers, rng),
                Moves::Minx(layers) => random_minx_moves(layers, rng),
            };
            Ok(Scramble { moves, depth: None })
        };
        draws.par_iter_mut().map(random_moves).collect()
    }

    /// The search for short solutions, if scrambles like `sample` need it. Random moves are too many
    /// to, and a table's depth is enough unless its metric counts otherwise.
    fn nearby(&self, sample: &Scramble) -> Result<Option<&Nearby>> {
        let counts_turns = matches!(self.subject.task.options().metric, Metric::Htm | Metric::Stm);
        let has_depth = sample.depth.is_some() && counts_turns;
        if self.form.least_moves == 0 || has_depth || !self.states.can_draw() {
            return Ok(None);
        }
        made(&self.nearby, || Nearby::new(&self.subject, self.form.least_moves - 1)).map(Some)
    }

    /// Gives `scramble` its tips and the event's moves, or those of the next attempt that may stand.
    fn finish(
        &self,
        mut scramble: Scramble,
        draw: &mut Draw,
        nearby: Option<&Nearby>,
    ) -> Result<Scramble> {
        let mut attempts = 1;
        loop {
            let is_final = matches!(self.moves, Moves::Minx(_)) && !self.states.can_draw();
            if let Some(speller) = self.speller.as_ref().filter(|_| !is_final) {
                scramble.moves = speller.rewrite(&scramble.moves).unwrap_or(scramble.moves);
            }
            let tips = self.form.random_tips(&mut draw.rng);
            let moves = joined([draw.before, &scramble.moves, &draw.after]);
            let least = self.form.least_moves - tips.len();
            let is_too_easy = match nearby {
                Some(nearby) => nearby.solves(&moves, least - 1)?,
                None => scramble.depth.is_some_and(|depth| depth < least),
            };
            if attempts == MAX_ATTEMPTS || !(is_too_easy || draw.clashes_at_end(&scramble.moves)) {
                let depth = scramble.depth.map(|depth| depth + tips.len());
                return Ok(Scramble { moves: joined([&moves, &tips.join(" ")]), depth });
            }
            scramble = self.attempt(std::slice::from_mut(draw))?.remove(0);
            attempts += 1;
        }
    }
}
