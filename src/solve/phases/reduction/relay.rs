//! Handing the cubes at which one step ends on to the next.
//!
//! The shortest way through a step is seldom the best start for the next one. So a step hands on many
//! cubes, some with a move or two more, and the next beam starts from all of them.

use std::sync::Arc;

use rayon::prelude::*;

use super::beam::{Beam, Starts};
use super::inner_cube::{Cube, InnerCube};
use super::scores::{HOPELESS, ScoredPhase};
use super::ways::{Way, Ways};
use crate::group::Perm;
use crate::progress::Progress;
use crate::solve::phases::chain_search::Start;
use crate::solve::phases::ready::mask;
use crate::solve::phases::real_puzzle::Word;
use crate::solve::phases::views::View;
use crate::sys::clock::Instant;

/// A beam goes on for so many levels after the first that has a goal of use.
const MORE_LEVELS: usize = 3;

/// A beam that gets no lower score for so many levels gives way to a wider one.
const PATIENCE: usize = 8;

/// In a balanced phase, only one in so many states of a level may have the same score. Many states
/// with a low score are far from any goal, and would leave no room for those that lead to one.
const SCORES_AT_LEAST: usize = 8;

/// So many beams are tried, each so much wider than the one before, and with so many times the
/// scores. The last has more patience.
const TRIES: u64 = 4;
const WIDENING: usize = 3;
const LAST_PATIENCE: usize = 40;

/// A step takes at most one cube for so many states of its beam's width.
const WIDTH_FOR_A_CUBE: usize = 4;

/// A cube with so many stickers takes as long to hand on as one state of a beam's width to search.
const STICKERS_FOR_A_STATE: usize = 256;

/// A step looks at so many labellings of its cubes for each state of its beam's width.
const LABELLINGS_FOR_A_STATE: usize = 64;

/// Of one cube's labellings, only so many with the least scores become starts.
const MOST_STARTS_OF_A_CUBE: usize = 64;

/// So many cubes are handed on together, on all threads.
const BATCH: usize = 256;

/// The ways of one level are looked for among so many states, and as many as the beam is wide.
const LEAST_STEPS: usize = 1024;

/// The most cubes that the last step hands on.
const MOST_REDUCED: usize = 1024;

/// The moves of one step, and those before them.
struct Trail {
    before: Option<Arc<Trail>>,
    moves: Word,
}

/// The large cube between two steps.
#[derive(Clone)]
pub struct Runner {
    /// Its state in its present view.
    pub state: Perm,
    /// The moves before the scramble that say which pieces stand in for which, if any do.
    labels: Option<Arc<Perm>>,
    /// For each move of the present view, the one that it stands for.
    back: Arc<[usize]>,
    trail: Option<Arc<Trail>>,
    cost: usize,
}

impl Runner {
    pub fn new(large: &Cube, state: Perm) -> Self {
        let back = (0..large.puzzle.space.moves.len()).collect();
        Self { state, labels: None, back, trail: None, cost: 0 }
    }

    /// The cube after a step that makes `moves` in its present view.
    pub fn after(&self, large: &Cube, moves: &[usize]) -> Self {
        let mut runner = self.clone();
        large.play(&mut runner.state, moves);
        runner.cost += moves.len();
        let moves = moves.iter().map(|&turn| self.back[turn]).collect();
        runner.trail = Some(Arc::new(Trail { before: self.trail.clone(), moves }));
        runner
    }

    /// The cube in `view`, with each piece standing for itself again.
    fn seen(&self, large: &Cube, view: View) -> Self {
        let mut state = self.state.to_vec();
        view.apply(&large.puzzle, &self.state, &mut state);
        let back = &large.puzzle.symmetries[usize::from(view.symmetry)].back;
        Self {
            state: Perm::new(state).expect("a view permutes the stickers"),
            labels: None,
            back: back.iter().map(|&turn| self.back[turn]).collect(),
            trail: self.trail.clone(),
            cost: self.cost,
        }
    }

    /// The moves of each step so far.
    pub fn parts(&self) -> Vec<Word> {
        let trails = std::iter::successors(self.trail.as_ref(), |trail| trail.before.as_ref());
        let mut parts = Vec::from_iter(trails.map(|trail| trail.moves.clone()));
        parts.reverse();
        parts
    }
}

/// A step, or the end of all steps, that takes the cubes of the step before.
pub trait Taker {
    /// Takes those of `runners` that it can go on from. False if there are none.
    fn take(&mut self, runners: Vec<Runner>) -> bool;

    /// How many more it has room for, at least.
    fn room(&self) -> usize;

    /// Whether it has the large cube's move that is written as `word`.
    fn has_move(&self, word: &[usize]) -> bool;
}

/// The most cubes that are handed to a beam of this `width`.
fn most_cubes(large: &Cube, width: usize) -> usize {
    let each = WIDTH_FOR_A_CUBE.max(large.puzzle.space.degree() / STICKERS_FOR_A_STATE);
    width.div_ceil(each)
}

/// How wide the beams of a step may be.
#[derive(Clone, Copy)]
pub struct Limits {
    /// A beam that is stuck is widened up to this.
    pub widest: usize,
    /// From this instant on, there is time only for beams of this width.
    pub hurry: Option<(Instant, usize)>,
}

impl Limits {
    fn hurried_width(self) -> Option<usize> {
        self.hurry.filter(|&(from, _)| Instant::now() >= from).map(|(_, width)| width)
    }
}

/// A cube, and the starts that it gives: the numbers of their labellings, their values and their scores.
struct Labelled {
    runner: Runner,
    numbers: Vec<usize>,
    values: Vec<u32>,
    scores: Vec<u32>,
}

/// One step, and the cubes that it starts from.
pub struct Leg<'a> {
    phase: &'a ScoredPhase,
    large: &'a Cube,
    cube: InnerCube<'a>,
    width: usize,
    runners: Vec<Runner>,
    /// For each start, the numbers of its runner and of its labelling.
    origins: Vec<(u32, u32)>,
    starts: Starts,
}

impl<'a> Leg<'a> {
    pub fn new(phase: &'a ScoredPhase, large: &'a Cube, layers: &[usize], width: usize) -> Self {
        let cube = InnerCube::new(&phase.phase.small.cube, large, layers);
        let (runners, origins, starts) = Default::default();
        Self { phase, large, cube, width, runners, origins, starts }
    }

    /// The starts that the labellings of `runner` give. `None` if none of those can reach a goal.
    fn label(&self, runner: Runner) -> Option<Labelled> {
        let phase = self.phase;
        let state = match &runner.labels {
            Some(labels) => self.cube.state(|home| runner.state.at(labels.at(home))),
            None => self.cube.state(|home| runner.state.at(home)),
        };
        let (mut labelled, mut values) = (state.clone(), Vec::new());
        let mut numbers = Vec::from_iter(0..phase.labellings.len());
        numbers.retain(|&n| phase.read(&state, &phase.labellings[n], &mut labelled, &mut values));
        let mut best = Vec::from_iter(phase.scores(&values).into_iter().zip(0..));
        best.retain(|&(score, _)| score < HOPELESS);
        let most = MOST_STARTS_OF_A_CUBE;
        if best.is_empty() {
            return None;
        } else if best.len() > most {
            best.select_nth_unstable(most);
            best.truncate(most);
        }
        let own_values =
            |&(_, place): &(u32, usize)| &values[place * phase.width()..][..phase.width()];
        Some(Labelled {
            runner,
            numbers: best.iter().map(|&(_, place)| numbers[place]).collect(),
            values: best.iter().flat_map(own_values).copied().collect(),
            scores: best.iter().map(|&(score, _)| score).collect(),
        })
    }

    fn add(&mut self, Labelled { mut runner, numbers, values, scores }: Labelled) {
        // A beam counts each of its moves as one, which in some metrics they are not.
        runner.cost = runner.cost.max(self.starts.costs.last().copied().unwrap_or(0));
        self.origins.extend(numbers.iter().map(|&n| (self.runners.len() as u32, n as u32)));
        self.starts.values.extend(values);
        self.starts.scores.extend(scores);
        self.starts.costs.resize(self.origins.len(), runner.cost);
        self.runners.push(runner);
    }

    /// The cube at the end of a way.
    fn runner_after(&self, (start, moves): Way) -> Runner {
        let (runner, labelling) = self.origins[start];
        let turns = moves.iter().map(|&turn| self.phase.phase.turns[usize::from(turn)]);
        let mut runner = self.runners[runner as usize].after(self.large, &self.cube.word(turns));
        if labelling > 0 {
            let word = self.phase.labellings[labelling as usize].word.iter().copied();
            let mut labels = Perm::identity(runner.state.len());
            self.large.play(&mut labels, &self.cube.word(word));
            runner.labels.iter().for_each(|earlier| labels.apply(earlier));
            runner.labels = Some(labels.into());
        }
        runner
    }

    /// Gives `next` the cubes after the ways that end at the last level of `beam`. False if it takes none.
    fn hand_on(&self, beam: &Beam, next: &mut dyn Taker, progress: &dyn Progress) -> bool {
        let mut ways = Ways::new(beam, LEAST_STEPS + self.width).take(self.width);
        let mut is_taken = false;
        while !progress.cancelled() {
            let batch = Vec::from_iter(ways.by_ref().take(next.room().min(BATCH)));
            if batch.is_empty() {
                break;
            }
            is_taken |= next.take(batch.into_par_iter().map(|w| self.runner_after(w)).collect());
        }
        is_taken
    }

    /// Advances `beam` until `next` has enough. False if that has taken nothing when the beam's score
    /// has not fallen for `patience` levels.
    fn follow(
        &self,
        beam: &mut Beam,
        patience: usize,
        limits: Limits,
        next: &mut dyn Taker,
        progress: &dyn Progress,
    ) -> bool {
        let (mut levels_left, mut best_score, mut has_handed_on) = (patience, u32::MAX, false);
        while levels_left > 0 && next.room() > 0 && !progress.cancelled() && beam.advance(progress)
        {
            levels_left -= 1;
            has_handed_on |= self.hand_on(beam, next, progress);
            if let Some(width) = limits.hurried_width() {
                if has_handed_on {
                    break;
                }
                beam.narrow(width);
            }
            if has_handed_on {
                levels_left = levels_left.min(MORE_LEVELS);
            } else if let Some(score) = beam.best_score().filter(|&score| score < best_score) {
                best_score = score;
                levels_left = patience;
            }
        }
        has_handed_on
    }

    /// Gives `next` the cubes at which this step ends, and adds its work to `nodes`. False if `next` has
    /// taken none.
    pub fn run(
        &self,
        next: &mut dyn Taker,
        seed: u64,
        mut limits: Limits,
        nodes: &mut u64,
        progress: &dyn Progress,
    ) -> bool {
        let turns = &self.phase.phase.turns;
        let later = mask(turns.len(), |turn| next.has_move(&self.cube.word([turns[turn]])));
        let (mut width, mut scores) = (self.width, SCORES_AT_LEAST);
        for attempt in 1..=TRIES {
            let (most_alike, seed) = (width.div_ceil(scores), seed * TRIES + attempt);
            let mut beam = Beam::new(self.phase, &self.starts, width, most_alike, seed, later);
            let patience = if attempt == TRIES { LAST_PATIENCE } else { PATIENCE };
            let has_handed_on = self.follow(&mut beam, patience, limits, next, progress);
            *nodes += beam.nodes;
            if has_handed_on {
                return true;
            }
            width = (width * WIDENING).min(limits.widest).max(width);
            // A narrower beam than the one that is stuck would not do.
            limits.hurry = limits.hurry.map(|(from, narrow)| (from, narrow * WIDENING));
            scores *= WIDENING;
        }
        false
    }
}

impl Taker for Leg<'_> {
    fn take(&mut self, runners: Vec<Runner>) -> bool {
        let views = &self.phase.phase.views;
        let in_views = |runner: Runner| {
            if views.is_empty() {
                return vec![runner];
            }
            views.iter().map(|&view| runner.seen(self.large, view)).collect()
        };
        let labelled = |runner| in_views(runner).into_iter().filter_map(|seen| self.label(seen));
        let taken: Vec<_> = runners.into_par_iter().flat_map_iter(labelled).collect();
        let is_taken = !taken.is_empty();
        taken.into_iter().for_each(|labelled| self.add(labelled));
        is_taken
    }

    fn room(&self) -> usize {
        let labelled = (LABELLINGS_FOR_A_STATE * self.width).div_ceil(self.phase.labellings.len());
        let cubes =
            labelled.min(most_cubes(self.large, self.width)).saturating_sub(self.runners.len());
        cubes.div_ceil(self.phase.phase.views.len().max(1))
    }

    fn has_move(&self, word: &[usize]) -> bool {
        self.phase.phase.turns.iter().any(|&turn| self.cube.word([turn]) == word)
    }
}

/// The end of all steps, which takes the cubes that are reduced.
pub struct Finish<'a> {
    pub cube: InnerCube<'a>,
    pub runners: Vec<Runner>,
    /// The small cube of each.
    pub starts: Vec<Start>,
    most: usize,
}

impl<'a> Finish<'a> {
    pub fn new(small: &'a Cube, large: &'a Cube, layers: &[usize], width: usize) -> Self {
        let cube = InnerCube::new(small, large, layers);
        let most = most_cubes(large, width).min(MOST_REDUCED);
        Self { cube, runners: Vec::new(), starts: Vec::new(), most }
    }
}

impl Taker for Finish<'_> {
    fn take(&mut self, mut runners: Vec<Runner>) -> bool {
        runners.retain(|runner| self.cube.is_all_that_is_left(&runner.state));
        for runner in &runners {
            let state = self.cube.state(|home| runner.state.at(home));
            self.starts.push(Start { state, cost: runner.cost });
        }
        let is_taken = !runners.is_empty();
        self.runners.extend(runners);
        is_taken
    }

    fn room(&self) -> usize {
        self.most - self.runners.len()
    }

    fn has_move(&self, word: &[usize]) -> bool {
        self.cube.has_move(word)
    }
}
