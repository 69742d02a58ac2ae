//! Taking turns between searching and building larger databases, and between those and the perimeter.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::database::PatternDatabases;
use super::meeting::Meeting;
use super::plan::Planner;
use super::tree::Sequences;
use super::walker::{SearchInputs, Walker};
use crate::canonical::Canonical;
use crate::group::Perm;
use crate::index::{Index, Symmetry};
use crate::progress::{Progress, Until};
use crate::prune::{Budget, Claim, Growth, Resources, Workload};
use crate::reach::{Effort, Lift, Membership};
use crate::solve::error::{Result, SolveError};
use crate::solve::ida;
use crate::solve::method::{Found, Method, Outcome, Request};
use crate::solve::shapes::Shapes;
use crate::space::{Pieces, Space};
use crate::sys::clock::Instant;
use crate::sys::threads::{Deferred, lock};
use crate::text;

/// The entries of the first databases, and by how much each next set is larger. Smaller steps
/// would spend more time on sets that are soon replaced, and larger ones would overshoot.
const FIRST_ENTRIES: f64 = 65536.0;
const GROWTH: f64 = 24.0;
/// About how many entries are generated in a second.
const ENTRIES_PER_SECOND: f64 = 100e6;
/// A pattern that takes this many times as long is left out, and a set is no longer waited for.
const SLOWEST: f64 = 8.0;
/// The user is told of a set that has this many entries.
const NOTED_ENTRIES: f64 = 128e6;
/// An entry takes a byte, and more than as much again while it is generated.
const BYTES_PER_ENTRY: f64 = 2.4;
/// Even the smallest set is waited for this long, since its groups have to be analysed.
const LEAST_WAIT: Duration = Duration::from_millis(200);
/// A search that has run this long asks whether its state has a solution at all.
const TEST_REACH_AFTER: Duration = Duration::from_millis(200);
/// The share of the perimeter's time that the databases get first.
const DATABASES_SHARE: f64 = 0.125;
/// They get none until that comes to this many seconds for all states together, since planning the
/// first set takes about as long. After that, a length must leave them this many.
const FIRST_TURN: f64 = 0.05;
const LEAST_TURN: f64 = 100e-6;

/// Solves states of one space. Its databases serve them all.
pub struct Solver {
    analysis: Arc<Analysis>,
    tables: Mutex<Arc<TableSet>>,
    meeting: Meeting,
    group: Deferred<Arc<Membership>>,
    index: Deferred<Option<Arc<Index>>>,
    budget: Budget,
    /// The most that one set of tables may take, however much the budget has.
    most_bytes: u64,
    progress: Arc<dyn Progress + Send>,
}

/// The facts about the space that are worked out once.
struct Analysis {
    space: Arc<Space>,
    canonical: Canonical,
    shapes: Option<Shapes>,
    is_folded: bool,
    pieces: Pieces,
    /// The colouring of each goal.
    goals: Vec<Vec<u32>>,
}

/// One set of pruning tables.
struct TableSet {
    databases: PatternDatabases,
    /// The entries that it was allowed.
    entries: f64,
    /// The time that all states together have been searched with it.
    growth: Growth,
    /// `None` if building it was cancelled.
    next: Deferred<Option<Arc<TableSet>>>,
    /// Whether that is taking so long that the search goes on meanwhile.
    is_overdue: AtomicBool,
    _claim: Claim,
}

impl TableSet {
    /// `databases` were allowed so many `entries`.
    fn new(databases: PatternDatabases, entries: f64, budget: &Budget) -> Arc<Self> {
        Arc::new(Self {
            _claim: budget.claim(databases.bytes()),
            databases,
            entries,
            growth: Growth::default(),
            next: Deferred::default(),
            is_overdue: AtomicBool::new(false),
        })
    }

    /// The entries that the next set may have in `room` bytes, if a larger one fits and could help.
    fn next_entries(&self, room: u64) -> Option<f64> {
        let next = (self.entries * GROWTH).max(FIRST_ENTRIES).min(room as f64 / BYTES_PER_ENTRY);
        (!self.databases.is_exact && next > 2.0 * self.entries).then_some(next)
    }

    /// Whether its tables get a turn before a search of the perimeter that takes so many `seconds`.
    fn has_turn(&self, seconds: f64) -> bool {
        let share = seconds * DATABASES_SHARE;
        share >= LEAST_TURN && (self.entries > 0.0 || share + self.growth.spent() >= FIRST_TURN)
    }

    /// How much longer to search before the next set is worth building.
    fn time_left(&self, room: u64) -> Option<Duration> {
        let cost = self.next_entries(room)? / ENTRIES_PER_SECOND;
        let left = Duration::from_secs_f64(self.growth.shortfall(cost, Workload::default()));
        (!self.is_overdue.load(Ordering::Relaxed)).then_some(left)
    }

    /// Whether the work on an overdue next set has ended.
    fn is_replaced(&self) -> bool {
        self.is_overdue.load(Ordering::Relaxed) && self.next.peek().is_some()
    }
}

impl Solver {
    pub fn new(space: Space, resources: &Resources) -> Self {
        let (space, budget) = (Arc::new(space), resources.budget.clone());
        let analysis = Analysis {
            canonical: Canonical::new(space.clone()),
            shapes: Shapes::new(space.clone()),
            is_folded: space.is_folded(),
            pieces: Pieces::new(&space),
            goals: space.goals.iter().map(|goal| space.colouring(goal)).collect(),
            space,
        };
        Self {
            meeting: Meeting::new(analysis.space.clone(), budget.clone()),
            analysis: analysis.into(),
            tables: Mutex::new(TableSet::new(PatternDatabases::default(), 0.0, &budget)),
            group: Deferred::default(),
            index: Deferred::default(),
            most_bytes: budget.room_to_grow(),
            budget,
            progress: resources.progress.clone(),
        }
    }

    /// A solver with no perimeter, as the twin to compare that with.
    #[cfg(test)]
    pub fn without_perimeter(self) -> Self {
        Self { meeting: Meeting::new(Arc::default(), self.budget.clone()), ..self }
    }

    /// The bytes for a larger set of tables.
    fn room(&self) -> u64 {
        self.budget.free().min(self.most_bytes)
    }

    /// Searches `lengths` for a shortest solution of `state`. For a `list`, it tells of all that
    /// its rules allow instead.
    pub fn search(
        &self,
        state: &Perm,
        lengths: RangeInclusive<usize>,
        list: Option<(&Canonical, Found)>,
        progress: &dyn Progress,
    ) -> Result<Outcome> {
        let canonical = list.map_or(&self.analysis.canonical, |list| list.0);
        let each = list.map(|list| list.1);
        if self.analysis.space.is_goal(state) {
            if let Some(found) = each.filter(|_| lengths.contains(&0)) {
                found(&[]);
            }
            return Ok(Outcome::optimal(vec![Vec::new()], 0));
        }
        let (shortest, longest) = lengths.into_inner();
        let mut best = Outcome::unsolved(shortest.max(self.analysis.space.least_depth()) as u32, 0);
        // Once the group is analysed the test is quick, and no iteration need be broken off for it.
        let mut reach_test = self.group.peek().is_none().then(|| Instant::now() + TEST_REACH_AFTER);
        if reach_test.is_none() {
            self.test_reach(state, progress)?;
        }
        // The length that is being searched, and since when.
        let mut begun = (0, Instant::now());
        while !best.is_optimal() && best.lower_bound as usize <= longest {
            let (tables, length) = (self.tables(), best.lower_bound as usize);
            let attempt = self.meeting.plan((state, length), (canonical, list.is_some()), progress);
            let expected = attempt.as_ref().map(|a| Duration::from_secs_f64(a.seconds));
            let end = Instant::now() + expected.unwrap_or_default();
            if reach_test.take_if(|time| end >= *time).is_some() {
                self.test_reach(state, progress)?;
            }
            let start = Instant::now();
            if begun.0 != length {
                begun = (length, start);
            }
            let turn_ends = expected.map(|time| begun.1 + time.mul_f64(DATABASES_SHARE));
            let is_over = turn_ends.is_some_and(|end| start >= end);
            // The databases of a folded puzzle would be unfolded, and so far too small to help.
            let is_over = is_over || self.analysis.is_folded;
            let outcome =
                match attempt.filter(|attempt| is_over || !tables.has_turn(attempt.seconds)) {
                    Some(attempt) => {
                        let outcome = attempt.run(each, &self.progress, progress);
                        tables.growth.spend(start.elapsed().as_secs_f64() * DATABASES_SHARE);
                        outcome
                    }
                    None => {
                        self.grow(&tables, progress);
                        let lengths = length..=if expected.is_some() { length } else { longest };
                        let pause = turn_ends.into_iter().chain(reach_test).min();
                        self.descend((state, lengths), (canonical, each), pause, progress)
                    }
                };
            let outcome = outcome.ok_or(SolveError::Unreachable)?;
            best = Outcome { nodes: best.nodes + outcome.nodes, ..outcome };
            if progress.cancelled() {
                break;
            }
        }
        Ok(best)
    }

    /// Searches `lengths` with the databases, until `pause` or until larger ones are due. `None` if
    /// they show that `state` has no solution.
    fn descend(
        &self,
        (state, lengths): (&Perm, RangeInclusive<usize>),
        (canonical, each): (&Canonical, Option<Found>),
        pause: Option<Instant>,
        progress: &dyn Progress,
    ) -> Option<Outcome> {
        let Analysis { space, shapes, goals, .. } = &*self.analysis;
        let (tables, start) = (self.tables(), Instant::now());
        let (shapes, databases) = (shapes.as_ref(), &tables.databases);
        let problem = SearchInputs { space, canonical, shapes, databases, goals, state };
        let (root, bound) = Walker::new(&problem)?;
        let due = tables.time_left(self.room()).map(|left| start + left);
        let pause = due.into_iter().chain(pause).min();
        let must_pause =
            || pause.is_some_and(|pause| Instant::now() >= pause) || tables.is_replaced();
        let pausing = Until { progress, stop: must_pause };
        let lengths = bound.max(*lengths.start())..=*lengths.end();
        let outcome = ida::deepen(&Sequences { root, progress: &pausing }, lengths, each, &pausing);
        tables.growth.spend(start.elapsed().as_secs_f64());
        Some(outcome)
    }

    /// The largest databases that are ready.
    fn tables(&self) -> Arc<TableSet> {
        let mut tables = lock(&self.tables);
        if let Some(Some(next)) = tables.next.peek() {
            *tables = next;
        }
        tables.clone()
    }

    /// Waits for the databases after those of `tables`, if their time has come.
    fn grow(&self, tables: &TableSet, progress: &dyn Progress) {
        tables.next.forget_if(|next| {
            tables.is_overdue.store(false, Ordering::Relaxed);
            next.is_none()
        });
        let is_due = tables.time_left(self.room()) == Some(Duration::ZERO);
        let Some(entries) = tables.next_entries(self.room()).filter(|_| is_due) else {
            return;
        };
        let (analysis, budget, reporter) =
            (self.analysis.clone(), self.budget.clone(), self.progress.clone());
        let old = tables.databases.clone();
        let longest = Duration::from_secs_f64(SLOWEST * entries / ENTRIES_PER_SECOND);
        let build = move || {
            let room = budget.claim((entries * BYTES_PER_ENTRY) as u64);
            if entries >= NOTED_ENTRIES {
                let size = text::bytes(entries as u64);
                reporter.note(&format!("Pruning tables of up to {size} now pay."));
            }
            let Analysis { space, pieces, shapes, .. } = &*analysis;
            let plan = Planner::new(space, pieces, shapes.as_ref()).plan(entries);
            let mut databases = PatternDatabases::new(
                plan,
                longest.as_secs(),
                room.bytes() - entries as u64,
                &*reporter,
            )?;
            // Where the new patterns could not all be tabulated, the old ones stay.
            if databases.views.len() < old.views.len().div_ceil(2) {
                databases.views.extend(old.views.iter().cloned());
            }
            Some(TableSet::new(databases, entries, &budget))
        };
        let overdue = Instant::now() + longest.max(LEAST_WAIT);
        let next = tables.next.wait(build, || progress.cancelled() || Instant::now() >= overdue);
        tables.is_overdue.store(next.is_none() && !progress.cancelled(), Ordering::Relaxed);
    }

    /// Fails if `state` is provably out of reach. That takes a while, so it is asked late.
    fn test_reach(&self, state: &Perm, progress: &dyn Progress) -> Result<()> {
        let (analysis, give_up) = (self.analysis.clone(), || progress.cancelled());
        let restored = match &analysis.shapes {
            Some(shapes) => shapes.restore(state).ok_or(SolveError::Unreachable)?.1,
            None => state.clone(),
        };
        let space = analysis.space.clone();
        let group = move || {
            let loops = analysis.shapes.as_ref().map(Shapes::generators);
            let generators = loops.as_ref().unwrap_or(&analysis.space.moves);
            Membership::new(&analysis.space, generators, Effort::Thorough).into()
        };
        let index = move || Index::plan(&space, Symmetry::None).ok().map(Arc::new);
        let is_excluded = match self.group.wait(group, give_up).map(|group| group.lift(&restored)) {
            Some(Lift::Impossible) => true,
            // Where the group leaves it open, a ranking of the states has the last word.
            Some(Lift::Unknown) => self
                .index
                .wait(index, give_up)
                .flatten()
                .is_some_and(|index| index.rank(state).is_none()),
            Some(Lift::Member(_)) | None => false,
        };
        if is_excluded { Err(SolveError::Unreachable) } else { Ok(()) }
    }
}

impl Method for Solver {
    fn solve(&self, state: &Perm, request: Request, progress: &dyn Progress) -> Result<Outcome> {
        let mut outcome =
            self.search(state, request.lower_bound..=request.longest(), None, progress)?;
        for moves in &mut outcome.solutions {
            *moves = self.analysis.canonical.tidied(state, std::mem::take(moves));
        }
        Ok(outcome)
    }

    fn enumerate(
        &self,
        state: &Perm,
        length: usize,
        rules: &Canonical,
        found: Found,
        progress: &dyn Progress,
    ) -> Result<u64> {
        Ok(self.search(state, length..=length, Some((rules, found)), progress)?.nodes)
    }
}
