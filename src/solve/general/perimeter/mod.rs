//! The perimeter: all the states within some moves of a goal, for a search to meet in the middle.
//!
//! For each distance up to its *radius*, a [`filter`] holds the hashes of the states that are no
//! farther. A node with that many moves left can be dropped unless its hash is there. A filter may
//! let a wrong node pass, but then hardly a child of that passes the next. So with a radius of 9, a
//! search for 17 moves only goes through the sequences of 8.
//!
//! A perimeter needs no ranking and no group, and a look-up costs little more than its cache miss.
//! Where moves have costs, the filters are filled and searched by [`priced`].

mod automaton;
mod filter;
mod labels;
mod priced;
mod seeds;
mod steps;
mod sweep;
mod turns;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use automaton::{Automaton, MAX_LENGTH};
use filter::{AMPLE_BITS, Filling, Filter, LEAST_BITS};
use labels::Labels;
use priced::Priced;
pub use priced::PricedRules;
use seeds::Seeds;
use sweep::Sweep;
pub use sweep::{Batch, Visit};
use turns::{MAX_MOVES, RowMoves};

use crate::canonical::Canonical;
use crate::group::Perm;
use crate::progress::{Progress, Silent};
use crate::space::Space;

/// A filter of fewer states than this is filled by one thread, and without a report.
const SHARED_FROM: f64 = 50_000.0;
/// How many seeds a thread takes at once.
const SEEDS_PER_TASK: usize = 4;

/// The tables that are worked out once for a space.
struct Parts {
    labels: Labels,
    turns: RowMoves,
    /// The inverse moves, and their canonical sequences.
    backwards: (RowMoves, Automaton),
    seeds: Seeds,
    /// At most how many states lie within each distance.
    sizes: Vec<f64>,
}

#[derive(Clone)]
enum Kind {
    Unit(Arc<Parts>),
    Priced(Arc<Priced>),
}

#[derive(Clone)]
pub struct Perimeter {
    kind: Kind,
    /// One for each distance from 0.
    filters: Vec<Arc<Filter>>,
}

/// Some rules for sequences, as a search through a perimeter needs them.
pub struct Rules {
    pub way: Way,
    /// How many sequences there are of each length.
    counts: Vec<f64>,
}

pub enum Way {
    Unit(UnitRules),
    Priced(PricedRules),
}

/// The rules where all moves cost 1.
pub struct UnitRules {
    parts: Arc<Parts>,
    automaton: Automaton,
}

impl Rules {
    /// How many sequences have `length` moves, or all that can be counted.
    pub fn count(&self, length: usize) -> f64 {
        self.counts.get(length).or(self.counts.last()).copied().unwrap_or(0.0)
    }
}

/// A search from one state, for solutions of one length.
pub struct PerimeterSearch<'a> {
    parts: &'a Parts,
    automaton: &'a Automaton,
    sweep: Sweep<'a>,
    root: &'a [u8],
    rows: [Vec<u8>; 2],
}

impl Perimeter {
    /// The longest solutions that it helps to find.
    pub const MAX_LENGTH: usize = MAX_LENGTH;

    /// The perimeter of radius 0. `None` if moves can be blocked and the puzzle is not folded, or if it
    /// is very large.
    pub fn new(space: &Space) -> Option<Self> {
        if space.has_costs() {
            let kind = Kind::Priced(Priced::new(space)?.into());
            return Self { kind, filters: Vec::new() }.grown(u64::MAX, &Silent);
        } else if space.blocking.is_some() || !(1..=MAX_MOVES).contains(&space.moves.len()) {
            return None;
        }
        let labels = Labels::new(space)?;
        let turns = RowMoves::new(space, &labels)?;
        let moves = space.moves.iter().map(Perm::inverse).collect();
        let inverse = Arc::new(Space { moves, slots: space.slots.clone(), ..Space::default() });
        let undoing = RowMoves::new(&inverse, &labels)?;
        let automaton = Automaton::new(&Canonical::new(inverse), &undoing.layers())?;
        let seeds = Seeds::new(&labels, &undoing, &automaton);
        let mut sizes = Vec::from_iter(seeds.within.iter().map(|&count| count as f64));
        let beyond = automaton.counts(seeds.last_level().map(|seed| seeds.get(seed).2));
        beyond.iter().skip(1).for_each(|count| sizes.push(sizes[sizes.len() - 1] + count));
        sizes.truncate(MAX_LENGTH);
        let parts =
            Arc::new(Parts { labels, turns, backwards: (undoing, automaton), seeds, sizes });
        Self { kind: Kind::Unit(parts), filters: Vec::new() }.grown(u64::MAX, &Silent)
    }

    pub fn radius(&self) -> usize {
        self.filters.len() - 1
    }

    pub fn filters(&self) -> &[Arc<Filter>] {
        &self.filters
    }

    pub fn bytes(&self) -> u64 {
        self.filters.iter().map(|filter| filter.bytes()).sum()
    }

    /// The states and the bytes of each further filter, as long as all fit in `room` bytes.
    pub fn further(&self, room: u64) -> impl Iterator<Item = (f64, f64)> {
        let mut room = room.saturating_sub(self.bytes()) as f64;
        let sizes = match &self.kind {
            Kind::Unit(parts) => &parts.sizes,
            Kind::Priced(priced) => &priced.sizes,
        };
        sizes[self.filters.len()..].iter().map_while(move |&states| {
            let bytes = room.min(states * AMPLE_BITS / 8.0);
            room -= bytes;
            (8.0 * bytes >= states * LEAST_BITS).then_some((states, bytes))
        })
    }

    /// This perimeter with one more filter. `None` if there is no room, or that is cancelled.
    pub fn grown(&self, room: u64, progress: &dyn Progress) -> Option<Self> {
        let ((states, bytes), radius) = (self.further(room).next()?, self.filters.len());
        let mut filter = Filter::new(bytes, states)?;
        let is_shared = states >= SHARED_FROM;
        let is_whole = match &self.kind {
            Kind::Unit(parts) => parts.fill(&filter.filling(), radius, is_shared, progress),
            Kind::Priced(priced) => priced.fill(&filter.filling(), radius, is_shared, progress),
        };
        let filters = self.filters.iter().cloned().chain([filter.into()]).collect();
        is_whole.then(|| Self { kind: self.kind.clone(), filters })
    }

    /// The rules of `canonical` for any perimeter of this space, for one solution or for a list. `None`
    /// if they are too intricate.
    pub fn rules(&self, canonical: &Canonical, is_list: bool) -> Option<Rules> {
        Some(match &self.kind {
            Kind::Unit(parts) => {
                let automaton = Automaton::new(canonical, &parts.turns.layers())?;
                let counts = automaton.counts([0].into_iter());
                Rules { counts, way: Way::Unit(UnitRules { parts: parts.clone(), automaton }) }
            }
            Kind::Priced(priced) => {
                let rules = PricedRules::new(priced.clone(), is_list.then_some(canonical));
                Rules { counts: rules.counts(), way: Way::Priced(rules) }
            }
        })
    }
}

impl Parts {
    /// Adds the states within `radius`, on all threads if the work `is_shared`. False if that is cancelled.
    fn fill(
        &self,
        filling: &Filling,
        radius: usize,
        is_shared: bool,
        progress: &dyn Progress,
    ) -> bool {
        let Self { labels, backwards: (turns, automaton), seeds, .. } = self;
        let mut writer = filling.writer();
        (0..seeds.within[radius.min(seeds.depth())]).for_each(|seed| writer.add(seeds.get(seed).1));
        drop(writer);

        let last = seeds.last_level();
        let (taken, is_cancelled) = (AtomicUsize::new(last.start), AtomicBool::new(false));
        let fill = || {
            let mut writer = filling.writer();
            let mut visit = |batch: &Batch| {
                batch.children.iter().for_each(|child| writer.add(child.hash));
                if progress.cancelled() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let length = radius - seeds.depth();
            let mut sweep = Sweep::new((turns, automaton), &[], labels.slots.len(), length);
            let tasks = std::iter::repeat_with(|| taken.fetch_add(SEEDS_PER_TASK, Relaxed));
            let added = tasks.take_while(|&first| first < last.end).try_for_each(|first| {
                let mut task = first..last.end.min(first + SEEDS_PER_TASK);
                is_shared.then(|| progress.advance(task.len() as u64));
                task.try_for_each(|seed| sweep.add(seeds.get(seed), &[], &mut visit))
            });
            is_cancelled.fetch_or(added.is_break() || sweep.finish(&mut visit).is_break(), Relaxed);
        };
        if radius > seeds.depth() && is_shared {
            let stage = format!("finding the states within {radius} moves");
            progress.begin(&stage, last.len() as u64, "branches");
            let threads = rayon::current_num_threads();
            rayon::scope(|scope| (0..threads).for_each(|_| scope.spawn(|_| fill())));
        } else if radius > seeds.depth() {
            fill();
        }
        !is_cancelled.into_inner()
    }
}

impl UnitRules {
    /// All sequences of `length` moves, in order.
    pub fn sequences(&self, length: usize) -> Vec<Vec<usize>> {
        let mut all = vec![(Vec::new(), 0)];
        for _ in 0..length {
            let longer = all.iter().flat_map(|(path, state)| {
                let turns = self.automaton.successors(*state);
                turns.map(move |(turn, next)| ([&path[..], &[turn]].concat(), next))
            });
            all = longer.collect();
        }
        all.into_iter().map(|(path, _)| path).collect()
    }

    /// `state` as a search takes it. `None` if it has a piece where no move can take it.
    pub fn row(&self, state: &Perm) -> Option<Vec<u8>> {
        self.parts.labels.row(state)
    }

    /// A search from the row `root` for sequences of `length` moves.
    pub fn search<'a>(
        &'a self,
        perimeter: &'a Perimeter,
        root: &'a [u8],
        length: usize,
    ) -> PerimeterSearch<'a> {
        let (parts, automaton) = (&*self.parts, &self.automaton);
        let sweep = Sweep::new((&parts.turns, automaton), &perimeter.filters, root.len(), length);
        PerimeterSearch { parts, automaton, sweep, root, rows: [root.to_vec(), root.to_vec()] }
    }
}

impl PerimeterSearch<'_> {
    /// Searches all that begins with the canonical `path`. Every solution comes to `visit` in a
    /// batch without moves left, but so may other sequences. After a break it must not be used again.
    pub fn below(&mut self, path: &[usize], visit: Visit) -> ControlFlow<()> {
        let ([row, copy], mut state) = (&mut self.rows, 0);
        row.copy_from_slice(self.root);
        for &turn in path {
            copy.copy_from_slice(row);
            self.parts.turns.apply(turn, copy, row);
            state = self.automaton.next(state, turn);
        }
        self.sweep.add((row, self.parts.labels.hash(row), state), path, visit)?;
        self.sweep.finish(visit)
    }

    /// How many nodes it has expanded.
    pub fn nodes(&self) -> u64 {
        self.sweep.nodes
    }
}
