//! Meeting in the middle: searching to a perimeter, which grows whenever that pays.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::perimeter::{Batch, Perimeter, Rules, UnitRules, Way};
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::progress::Progress;
use crate::prune::{Budget, Claim, Growth, Workload};
use crate::solve::ida::{self, Cut, Iteration, Tree};
use crate::solve::method::{Found, Outcome};
use crate::space::Space;
use crate::sys::clock::Instant;
use crate::sys::threads::Deferred;
use crate::text;

/// About the seconds that one core takes to look a state up in a filter, and to add one to it.
const LOOK_UP: f64 = 12e-9;
const ADDITION: f64 = 15e-9;
/// A search of fewer sequences than this is left to one thread.
const SHARED_FROM: f64 = 50_000.0;
/// The user is told of a filter of this many bytes.
const NOTED_BYTES: u64 = 128 << 20;
const BRANCHES_PER_THREAD: usize = 64;

/// The perimeters of one space. They serve all its states.
pub struct Meeting {
    space: Arc<Space>,
    budget: Budget,
    /// The most that all filters may take, however much the budget has.
    most_bytes: u64,
    /// The smallest, if the space can have any. Each leads to the next.
    first: Deferred<Option<Arc<Ring>>>,
    /// The rules for finding one solution, and those for lists.
    rules: [OnceLock<Option<Rules>>; 2],
}

/// The perimeter of one radius.
struct Ring {
    perimeter: Perimeter,
    /// The memory of its outermost filter.
    _claim: Claim,
    /// The seconds that all states together have been searched with it.
    growth: Growth,
    next: Deferred<Option<Arc<Ring>>>,
    /// Whether there was no memory for the next.
    is_last: AtomicBool,
}

/// How the perimeter would search one length for one state.
pub struct Trial<'a> {
    /// An estimate of the time, with that for growing the perimeter.
    pub seconds: f64,
    space: &'a Space,
    budget: &'a Budget,
    ring: Arc<Ring>,
    rules: &'a Rules,
    canonical: &'a Canonical,
    state: &'a Perm,
    length: usize,
    radius: usize,
    room: u64,
}

impl Ring {
    fn new(perimeter: Perimeter, claim: Claim) -> Arc<Self> {
        let (growth, next, is_last) = Default::default();
        Arc::new(Self { perimeter, _claim: claim, growth, next, is_last })
    }

    fn largest(mut self: Arc<Self>) -> Arc<Self> {
        while let Some(Some(next)) = self.next.peek() {
            self = next;
        }
        self
    }
}

impl Meeting {
    pub fn new(space: Arc<Space>, budget: Budget) -> Self {
        Self {
            space,
            most_bytes: budget.room_to_grow(),
            budget,
            first: Deferred::default(),
            rules: Default::default(),
        }
    }

    /// The largest perimeter so far, and its rules for the `canonical` sequences.
    fn largest(
        &self,
        (canonical, is_list): (&Canonical, bool),
        progress: &dyn Progress,
    ) -> Option<(Arc<Ring>, &Rules)> {
        if self.space.blocking.is_some() && !self.space.has_free_moves() {
            return None;
        }
        let (space, budget) = (self.space.clone(), self.budget.clone());
        let make = move || Perimeter::new(&space).map(|first| Ring::new(first, budget.claim(0)));
        let ring = self.first.wait(make, || progress.cancelled())??.largest();
        let rules = self.rules[usize::from(is_list)]
            .get_or_init(|| ring.perimeter.rules(canonical, is_list));
        Some((ring, rules.as_ref()?))
    }

    /// The greatest length that has at most `most` canonical sequences. `None` without a perimeter.
    pub fn longest_within(
        &self,
        most: f64,
        canonical: &Canonical,
        progress: &dyn Progress,
    ) -> Option<usize> {
        let (_, rules) = self.largest((canonical, false), progress)?;
        let mut sum = 0.0;
        let is_within = |&length: &usize| {
            sum += rules.count(length);
            sum <= most
        };
        Some((1..Perimeter::MAX_LENGTH / 2).take_while(is_within).count())
    }

    /// The quickest way to try the canonical sequences of `length` on `state`, for one solution or
    /// for a list. `None` if no perimeter can help, or that is not known in time.
    pub fn plan<'a>(
        &'a self,
        (state, length): (&'a Perm, usize),
        sequences: (&'a Canonical, bool),
        progress: &dyn Progress,
    ) -> Option<Trial<'a>> {
        if length > Perimeter::MAX_LENGTH {
            return None;
        }
        let (ring, rules) = self.largest(sequences, progress)?;
        let (perimeter, threads) = (&ring.perimeter, rayon::current_num_threads() as f64);
        let room = (perimeter.bytes() + self.budget.free()).min(self.most_bytes);
        let room = if ring.is_last.load(Relaxed) { 0 } else { room };
        let mut cost = 0.0;
        let larger = perimeter.further(room).map(|(states, _)| {
            cost += states * ADDITION / threads;
            ring.growth.shortfall(cost, Workload::default())
        });
        let radii = (perimeter.radius()..length.max(perimeter.radius() + 1))
            .zip(std::iter::once(0.0).chain(larger));
        let times = radii.map(|(radius, growing)| {
            (growing + rules.count(length.saturating_sub(radius)) * LOOK_UP / threads, radius)
        });
        let (seconds, radius) = times.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Trial {
            seconds,
            space: &self.space,
            budget: &self.budget,
            ring,
            rules,
            canonical: sequences.0,
            state,
            length,
            radius,
            room,
        })
    }
}

impl Trial<'_> {
    /// Finds the first solution of its length, or tells `each` of them all. `builder` hears of the
    /// growth, which goes on for other states if `progress` cancels this one. `None` if the state
    /// has a piece where no move can take it.
    pub fn run(
        mut self,
        each: Option<Found>,
        builder: &Arc<dyn Progress + Send>,
        progress: &dyn Progress,
    ) -> Option<Outcome> {
        while self.ring.perimeter.radius() < self.radius {
            let (ring, room, reporter) = (self.ring.clone(), self.room, builder.clone());
            let budget = self.budget.clone();
            let grow = move || {
                let claim = budget.claim(ring.perimeter.further(room).next()?.1 as u64);
                if claim.bytes() >= NOTED_BYTES {
                    let size = text::bytes(claim.bytes());
                    reporter
                        .note(&format!("A table of {size} of the states near solved now pays."));
                }
                Some(Ring::new(ring.perimeter.grown(room, &*reporter)?, claim))
            };
            match self.ring.next.wait(grow, || progress.cancelled()).flatten() {
                Some(next) => self.ring = next,
                None => {
                    self.ring.next.forget_if(Option::is_none);
                    let is_cancelled = progress.cancelled() || builder.cancelled();
                    self.ring.is_last.store(!is_cancelled, Relaxed);
                    break;
                }
            }
        }
        let (start, lengths) = (Instant::now(), self.length..=self.length);
        let outcome = match &self.rules.way {
            Way::Unit(rules) => {
                let root = rules.row(self.state)?;
                ida::deepen(&Sequences { trial: &self, rules, root }, lengths, each, progress)
            }
            Way::Priced(rules) => {
                let (perimeter, canonical) = (&self.ring.perimeter, self.canonical);
                rules.search(
                    perimeter.filters(),
                    self.state,
                    self.length,
                    (canonical, each),
                    progress,
                )?
            }
        };
        self.ring.growth.spend(start.elapsed().as_secs_f64());
        Some(outcome)
    }
}

/// The canonical sequences from one state to the perimeter. A branch is their first moves.
struct Sequences<'a> {
    trial: &'a Trial<'a>,
    rules: &'a UnitRules,
    root: Vec<u8>,
}

impl Tree for Sequences<'_> {
    type Branch = Vec<usize>;

    fn cut(&self, length: usize, _: Cut<Vec<usize>>) -> Cut<Vec<usize>> {
        let Trial { ring, rules, .. } = self.trial;
        let outside = length.saturating_sub(ring.perimeter.radius());
        let is_shared = rules.count(outside) >= SHARED_FROM;
        let wanted = if is_shared { BRANCHES_PER_THREAD * rayon::current_num_threads() } else { 1 };
        let depth = (1..outside).take_while(|depth| rules.count(depth - 1) < wanted as f64).count();
        Cut { branches: self.rules.sequences(depth), nodes: 0, is_shared }
    }

    fn search(&self, iteration: &Iteration<Vec<usize>>) {
        let Trial { space, ring, state, .. } = self.trial;
        let mut search = self.rules.search(&ring.perimeter, &self.root, iteration.length);
        while let Some((number, branch)) = iteration.take() {
            let mut visit = |batch: &Batch| {
                // A filter may let a wrong sequence pass, so each is replayed.
                for path in batch.children.iter().filter(|_| batch.left == 0).map(|c| batch.path(c))
                {
                    let mut end = (*state).clone();
                    path.iter().for_each(|&turn| end.apply(&space.moves[turn]));
                    if space.is_goal(&end) {
                        iteration.found(number, path);
                    }
                }
                if iteration.is_over_for(number) {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            };
            if search.below(branch, &mut visit).is_break() {
                break;
            }
        }
        iteration.count(search.nodes());
    }
}
