//! Choosing among the solutions of a method's steps.
//!
//! A first whole takes a shortest solution of each step in turn. To find shorter wholes, each step has a
//! queue of the nodes that wait for it, as a phase of a chain has. The least *total* goes first: the
//! turns so far, and the length that is to be tried. It then waits again with one more. The steps share
//! the work evenly, so ever more solutions of the early ones are tried.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::node::{Node, Part, View, Way};
use super::prepared::{Ready, Stepwise};
use super::reconstruction::{Reconstruction, Whole};
use crate::progress::{Progress, quiet, until};
use crate::puzzle::{Held, Side};
use crate::solve::chain_error::PhaseFault;
use crate::solve::error::{Result, SolveError};
use crate::solve::phases::PhaseText;
use crate::sys::clock::Instant;
use crate::sys::threads::lock;

/// Without a time limit, the nodes that are spent on shorter wholes unless the method says. It takes up
/// to so many times as long to find a first one that fits the limits.
const USUAL_EFFORT: u64 = 300_000;
const MOST_EFFORTS: u64 = 100;

/// The cost of starting a step's search and of keeping one of its solutions, in nodes.
const NODE_WORK: u64 = 8;

/// When more wait for one step than this, the worst is dropped.
const MOST_WAITING: usize = 1 << 16;

/// No solution of a step is tried that is longer than another by more than this.
const MOST_SLACK: usize = 32;

/// Which solutions of one position are looked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    pub is_niss: bool,
    /// So many of the shortest wholes.
    pub limit: Option<usize>,
    pub max_length: Option<usize>,
    /// Until then it looks for shorter ones. A first one is found even after that.
    pub deadline: Option<Instant>,
}

impl Wanted {
    /// Whether it asks for short wholes, and not for short steps.
    pub fn improves(&self) -> bool {
        self.limit.is_some() || self.deadline.is_some()
    }
}

/// The shortest wholes so far, which threads share.
struct Best<'a> {
    wanted: &'a Wanted,
    wholes: Mutex<Vec<Whole>>,
    /// Only nodes with fewer turns than this are of use.
    bar: AtomicUsize,
}

impl Best<'_> {
    fn is_full(&self) -> bool {
        lock(&self.wholes).len() == self.wanted.limit.unwrap_or(1)
    }

    fn offer(&self, whole: Whole) {
        let (mut wholes, limit) = (lock(&self.wholes), self.wanted.limit.unwrap_or(1));
        if self.wanted.max_length.is_some_and(|most| whole.length > most) {
            return;
        }
        // Steps can share the same moves in several ways. The one that cancels least is kept.
        match wholes.binary_search_by_key(&(whole.length, &whole.key), |w| (w.length, &w.key)) {
            Ok(place) if whole.cost < wholes[place].cost => wholes[place] = whole,
            Ok(_) => return,
            Err(place) => wholes.insert(place, whole),
        }
        wholes.truncate(limit);
        if wholes.len() == limit {
            self.bar.fetch_min(wholes.iter().map(|whole| whole.cost).max().unwrap_or(0), Relaxed);
        }
    }
}

/// A node that waits for the solutions of one length, on one way.
struct Waiting {
    total: usize,
    length: usize,
    /// The greatest length that is tried.
    last: usize,
    /// No whole that it leads to has fewer turns.
    least: usize,
    node: Rc<Node>,
    way: Way,
}

struct Queue {
    /// By their totals and lengths. No list is empty.
    waiting: BTreeMap<(usize, usize), Vec<Waiting>>,
    count: usize,
    /// The most moves of the step, the work that it has had, and its shares of all.
    longest: usize,
    work: u64,
    share: u64,
}

impl Queue {
    fn push(&mut self, waiting: Waiting) {
        self.waiting.entry((waiting.total, waiting.length)).or_default().push(waiting);
        self.count += 1;
        if self.count > MOST_WAITING {
            self.take(self.waiting.keys().next_back().copied());
        }
    }

    /// Removes one of those that have this total and length.
    fn take(&mut self, key: Option<(usize, usize)>) -> Option<Waiting> {
        let alike = self.waiting.get_mut(&key?)?;
        let taken = alike.pop();
        if alike.is_empty() {
            self.waiting.remove(&key?);
        }
        self.count -= 1;
        taken
    }

    /// The total and the length that are next.
    fn least(&self) -> Option<(usize, usize)> {
        self.waiting.keys().next().copied()
    }
}

impl Stepwise {
    /// The solutions of `held` that are `wanted`, the shortest first. There is none if the steps' limits
    /// allow none. If `progress` cancels the search, they are the best so far.
    pub fn solve(
        &self,
        held: &Held,
        wanted: &Wanted,
        progress: &dyn Progress,
    ) -> Result<Vec<Reconstruction>> {
        let attempt = || {
            let ready = self.ready(wanted.improves(), progress)?;
            ready.search(held, wanted, &quiet(progress))
        };
        let mut variants = self.steps.iter().flat_map(|step| &step.variants);
        let wholes = match attempt() {
            Err(error) if variants.any(|variant| variant.solver.own.mend(&error)) => attempt(),
            wholes => wholes,
        }?;
        wholes.iter().map(|whole| self.reconstruct(held, whole)).collect()
    }
}

impl Ready<'_> {
    fn search(&self, held: &Held, wanted: &Wanted, progress: &dyn Progress) -> Result<Vec<Whole>> {
        let hands = self.method.first_frame(held)?;
        let root = || {
            let part = Part { view: View { colours: 0, hands }, ..Part::default() };
            let (perm, side) = (held.perm(), Side::Normal);
            Rc::new(Node { before: None, part, steps: 0, cost: 0, perm, side })
        };
        let bar = wanted.max_length.map_or(usize::MAX, |most| most.saturating_add(1));
        let best = Best { wanted, wholes: Mutex::default(), bar: bar.into() };
        let mut node = root();
        let mut shortest = Vec::new();
        while node.steps < self.method.steps.len()
            && let Some(next) = self.shortest_step(&node, wanted.is_niss, progress)?
        {
            shortest.push(next.part.length);
            node = next.into();
        }
        if node.steps == self.method.steps.len() {
            best.offer(self.method.whole(&node)?);
        }
        if wanted.improves() || !best.is_full() {
            let parts = if wanted.deadline.is_some() { rayon::current_num_threads() } else { 1 };
            let timed = until(progress, wanted.deadline);
            (0..parts).into_par_iter().with_max_len(1).try_for_each(|part| {
                self.improve(root(), self.queues(&shortest), (part, parts), &best, &timed)
            })?;
        }
        Ok(std::mem::take(&mut lock(&best.wholes)))
    }

    /// `node` on one `way`, at its first length. `None` if it has no solution there.
    fn waiting(&self, node: &Rc<Node>, way: Way) -> Result<Option<Waiting>> {
        let Some(seat) = self.seat(node, way)? else { return Ok(None) };
        Ok(seat.bound()?.map(|length| {
            let (total, last) = (node.cost + length, seat.ceiling(length));
            Waiting { total, length, last, least: total, node: node.clone(), way }
        }))
    }

    /// Adds the nodes that `waiting` leads to, and gives the work. `None` if it has no solution at all.
    fn expand(
        &self,
        waiting: &Waiting,
        children: &mut Vec<Node>,
        progress: &dyn Progress,
    ) -> Result<Option<u64>> {
        let Some(seat) = self.seat(&waiting.node, waiting.way)? else { return Ok(None) };
        match seat.expand(&waiting.node, waiting.length, children, progress) {
            Err(SolveError::Unreachable) => Ok(None),
            nodes => Ok(Some(nodes? + NODE_WORK * (1 + children.len() as u64))),
        }
    }

    /// `node` after a shortest solution of the next step. `None` if that is past the step's limit.
    fn shortest_step(
        &self,
        node: &Rc<Node>,
        is_niss: bool,
        progress: &dyn Progress,
    ) -> Result<Option<Node>> {
        let file = &self.method.file;
        let ways = self.ways(node, is_niss).filter_map(|way| self.waiting(node, way).transpose());
        let mut ways: Vec<Waiting> = ways.collect::<Result<_>>()?;
        let mut children = Vec::new();
        // All ways are searched to one length, since one may be far shorter than the rest.
        while let Some(place) = (0..ways.len()).min_by_key(|&place| ways[place].length) {
            let way = &mut ways[place];
            if file.phases[node.steps].max_length.is_some_and(|most| way.length > most) {
                return Ok(None);
            }
            let work = self.expand(way, &mut children, progress)?;
            SolveError::unless_cancelled(progress)?;
            if !children.is_empty() {
                return Ok(children.into_iter().min_by_key(|child| {
                    (child.cost, child.part.normal.len() + child.part.inverse.len())
                }));
            }
            way.length += 1;
            if work.is_none() || way.length > way.last {
                ways.remove(place);
            }
        }
        Err(file.fault(node.steps, PhaseFault::Stuck).into())
    }

    /// An empty queue for each step. The first steps are known to need so many moves at the `shortest`.
    fn queues(&self, shortest: &[usize]) -> Vec<Queue> {
        let queue = |(number, phase): (usize, &PhaseText)| {
            let searched = phase.search_length.unwrap_or(usize::MAX);
            let searched = searched.max(shortest.get(number).copied().unwrap_or(0));
            Queue {
                waiting: BTreeMap::new(),
                count: 0,
                longest: searched.min(phase.max_length.unwrap_or(usize::MAX)),
                work: 0,
                share: phase.share.map_or(1, |share| share.get().into()),
            }
        };
        self.method.file.phases.iter().enumerate().map(queue).collect()
    }

    /// Whether a search that has done so much `work` has what is wanted, or gives up.
    fn is_done(&self, best: &Best, work: u64) -> bool {
        let effort = self.method.file.effort.unwrap_or(USUAL_EFFORT);
        if best.wanted.deadline.is_some() {
            false
        } else if best.is_full() {
            !best.wanted.improves() || work >= effort
        } else {
            work / MOST_EFFORTS >= effort
        }
    }

    /// Offers `best` ever more wholes. Of `parts` searches that share the solutions of the first step,
    /// this is number `part`.
    fn improve(
        &self,
        root: Rc<Node>,
        mut queues: Vec<Queue>,
        (part, parts): (usize, usize),
        best: &Best,
        progress: &dyn Progress,
    ) -> Result<()> {
        let is_own = |node: &Node| {
            node.steps != 1 || FxBuildHasher.hash_one(&node.perm) as usize % parts == part
        };
        self.enqueue(root, &mut queues[0], best)?;
        let (mut children, mut all_work) = (Vec::new(), 0);
        while !progress.cancelled() && !self.is_done(best, all_work) {
            let bar = best.bar.load(Relaxed);
            let is_busy = |queue: &&mut Queue| queue.least().is_some_and(|(total, _)| total < bar);
            let busy = queues.iter_mut().filter(is_busy);
            let Some(queue) = busy.min_by_key(|queue| queue.work / queue.share) else { break };
            let Some(mut waiting) = queue.take(queue.least()) else { break };
            if waiting.least >= bar {
                continue;
            }
            let Some(work) = self.expand(&waiting, &mut children, progress)? else { continue };
            queue.work += work;
            all_work += work;
            if !children.is_empty() {
                // Any longer solution of a solved step would pass through its goal.
                let slack = if waiting.length == 0 { 0 } else { MOST_SLACK };
                waiting.last = waiting.last.min(waiting.length + slack);
            }
            if waiting.length < waiting.last.min(queue.longest) {
                queue.push(Waiting {
                    total: waiting.total + 1,
                    length: waiting.length + 1,
                    ..waiting
                });
            }
            for child in children.drain(..).filter(is_own).take_while(|_| !progress.cancelled()) {
                match queues.get_mut(child.steps) {
                    Some(next) => self.enqueue(child.into(), next, best)?,
                    None => best.offer(self.method.whole(&child)?),
                }
            }
        }
        Ok(())
    }

    fn enqueue(&self, node: Rc<Node>, queue: &mut Queue, best: &Best) -> Result<()> {
        let room = best.bar.load(Relaxed).saturating_sub(node.cost);
        // The last choice that has been looked ahead from, and the moves that are left after it.
        let mut known = None;
        for way in self.ways(&node, best.wanted.is_niss) {
            let rest = match known {
                Some((choice, rest)) if choice == way.choice => rest,
                _ => self.rest(&node, way.choice, room)?,
            };
            known = Some((way.choice, rest));
            if rest < room
                && let Some(waiting) = self.waiting(&node, way)?
                && waiting.length < room
                && waiting.length <= queue.longest
            {
                queue.push(Waiting { least: node.cost + rest, ..waiting });
            }
        }
        Ok(())
    }
}
