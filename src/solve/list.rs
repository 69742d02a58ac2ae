//! Lists of solutions, shortest first, from any method.
//!
//! A method only has to find the solutions of one length. Deepening, the rules of a list, its
//! limits and its order are all here. A list remembers how far it has come and what it has given
//! out, so another method can take it up where one has been stopped.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::endings::Endings;
use super::error::{Result, SolveError};
use super::method::{Method, Outcome};
use super::niss::Niss;
use super::starts::{self, Start};
use crate::group::Perm;
use crate::progress::{Progress, Until};
use crate::puzzle::{Held, Inversion, Lister, OptionName, PuzzleError, Style, Written};
use crate::sys::clock::Instant;
use crate::sys::threads::lock;

/// Solutions are held back until their length is searched, so that their order does not depend on
/// the threads. But none waits longer than this, and no more than so many wait.
const LONGEST_WAIT: Duration = Duration::from_millis(250);
const MOST_WAITING: usize = 1 << 16;

/// The most solutions of one length. Each is remembered in 16 bytes, so that none is given twice.
const MOST_OF_A_LENGTH: usize = 1 << 23;

/// The most slack that is searched. Only a puzzle with hardly any choice of moves gets so far.
const MOST_SLACK: usize = 1000;

/// Which solutions a list has.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// By how much one may be longer than the shortest.
    pub slack: usize,
    pub max_length: usize,
    /// How many they may be.
    pub limit: usize,
}

/// One solution of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    /// As numbers of the space's moves, with the free turns. Neighbours that commute may be in
    /// another order than in `text`.
    pub turns: Vec<usize>,
    pub text: String,
    /// The cost of turning it by hand, if that is asked.
    pub ease: Option<u64>,
    /// What its moves cost, beside the free turns.
    pub cost: usize,
    /// With NISS, the colour that it solves if any counts. `turns` then has the moves of both sides.
    pub colour: Option<String>,
    /// Whether it is proven that none is shorter.
    pub is_optimal: bool,
    key: Vec<u16>,
}

impl Listed {
    /// How many moves it has beside the free turns.
    pub fn length(&self) -> usize {
        self.key.len()
    }

    /// Sorts by cost, then by length, and then in the order of the moves.
    pub fn sort(list: &mut [Self]) {
        list.sort_by(|a, b| (a.cost, a.length(), &a.key).cmp(&(b.cost, b.length(), &b.key)));
    }
}

/// Why a list has no more solutions.
#[derive(Clone, Debug)]
pub enum Ending {
    /// There are no more.
    Complete,
    /// The list has as many solutions as were wanted.
    Limit,
    /// The list is too long to go on.
    TooMany,
    /// A solution could not be written.
    Failed(PuzzleError),
}

/// Takes the next solutions, and says whether it wants more.
pub type Deliver<'a> = Box<dyn FnMut(Vec<Listed>) -> bool + Send + 'a>;

/// The list of the solutions of a state. Those that differ only in their free turns count as one.
pub struct List<'a> {
    lister: &'a Lister,
    held: &'a Held,
    starts: Vec<Start>,
    style: Style,
    limits: Limits,
    /// With NISS: how the task is inverted, and the whole puzzle in the table's frame.
    niss: Option<(&'a Inversion, Perm)>,
    book: Mutex<Book<'a>>,
    /// Two flags that a search reads without the lock: whether solutions wait, and whether it has ended.
    has_waiting: AtomicBool,
    has_ended: AtomicBool,
}

/// How far a list has come.
struct Book<'a> {
    /// The length that is being searched, and the start.
    length: usize,
    start: usize,
    /// The first solution that was found. It is a shortest, unless it is longer than `length`.
    first: Option<Vec<usize>>,
    seen: FxHashSet<(u64, u64)>,
    waiting: Vec<Listed>,
    waiting_since: Instant,
    given: usize,
    deliver: Deliver<'a>,
    nodes: u64,
    ending: Option<Ending>,
}

impl<'a> List<'a> {
    pub fn new(
        lister: &'a Lister,
        (state, held): (&Perm, &'a Held),
        style: Style,
        limits: Limits,
        deliver: Deliver<'a>,
    ) -> Self {
        let book = Mutex::new(Book {
            length: 0,
            start: 0,
            first: None,
            seen: FxHashSet::default(),
            waiting: Vec::new(),
            waiting_since: Instant::now(),
            given: 0,
            deliver,
            nodes: 0,
            ending: None,
        });
        let (has_waiting, has_ended) = Default::default();
        let starts = starts::of(lister, &style.free, state);
        Self { lister, held, starts, style, limits, niss: None, book, has_waiting, has_ended }
    }

    /// This list with the solutions that are partly or wholly on the inverse too. It has no free turn.
    pub fn with_niss(self) -> std::result::Result<Self, PuzzleError> {
        let (_, whole) = self.lister.task.normalise(self.held)?;
        Ok(Self { niss: Some((self.lister.inversion()?, whole)), ..self })
    }

    fn cost(&self, turns: &[usize]) -> usize {
        self.lister.rules.space().cost_of(turns)
    }

    /// The length of the first solution that `book` has.
    fn first_length(&self, book: &Book) -> Option<usize> {
        book.first.as_ref().map(|turns| self.cost(turns))
    }

    /// The starts that are searched. If the free turns cost nothing anyway, the search makes them itself.
    fn searched_starts(&self) -> &[Start] {
        if self.style.free.is_free_anywhere { &self.starts[..1] } else { &self.starts }
    }

    /// Why it has ended. `None` if it was stopped.
    pub fn ending(&self) -> Option<Ending> {
        lock(&self.book).ending.clone()
    }

    /// Goes on with `method` until the list ends or `progress` cancels it. `survey` says what is quick
    /// to find out about a state.
    pub fn resume(
        &self,
        method: &dyn Method,
        survey: &dyn Fn(&Perm) -> Result<Outcome>,
        progress: &dyn Progress,
    ) -> Result<Outcome> {
        if !self.lister.rules.is_finite() {
            let why = SolveError::TooFree.to_string();
            return Err(PuzzleError::option(OptionName::Cost, why).into());
        }
        // What is known about the state itself says nothing of its inverse.
        let surveyed = if self.niss.is_some() { Ok(true) } else { self.survey(survey, progress) };
        let searched = match surveyed {
            Ok(true) => self.deepen(method, progress),
            surveyed => surveyed.map(drop),
        };
        self.flush(&mut lock(&self.book));
        searched.map(|()| self.outcome())
    }

    /// The outcome when no method was ready in time. It says only whether a start is solved.
    pub fn without_method(&self, is_goal: impl Fn(&Perm) -> bool) -> Outcome {
        let solved =
            Vec::from_iter((0..self.starts.len()).filter(|&s| is_goal(&self.starts[s].state)));
        solved.iter().for_each(|&start| self.record(start, &[], 0));
        let mut book = lock(&self.book);
        if self.style.free.only_renames {
            book.length = book.length.max(self.lister.rules.space().least_depth());
        }
        if !solved.is_empty() {
            book.ending.get_or_insert(Ending::Complete);
        }
        self.flush(&mut book);
        drop(book);
        self.outcome()
    }

    /// Whether it wants further solutions. A search that many lists share asks this, then offers
    /// all solutions of one length, and then says that it has searched that.
    pub fn is_open(&self) -> bool {
        self.next_search().is_some()
    }

    /// Whether it has longer solutions beside the shortest.
    pub fn has_slack(&self) -> bool {
        self.limits.slack > 0
    }

    /// Takes `turns`, if they solve one of its starts and their length is the one being searched.
    pub fn offer(&self, turns: &[usize]) {
        let book = lock(&self.book);
        let shortest = self.first_length(&book).unwrap_or(book.length);
        if book.length != self.cost(turns) || book.ending.is_some() {
            return;
        }
        drop(book);
        let space = self.lister.task.moving_space();
        let mut made = Perm::identity(space.degree());
        turns.iter().for_each(|&turn| made.apply(&space.moves[turn]));
        if let Some(start) = self.starts.iter().position(|s| space.is_goal(&s.state.then(&made))) {
            self.record(start, turns, shortest);
        }
    }

    /// Says that every solution of `length` has been offered.
    pub fn has_searched(&self, length: usize) {
        let mut book = lock(&self.book);
        if book.length == length {
            book.start = self.searched_starts().len();
        }
    }

    /// The outcome so far, with only the first solution.
    pub fn outcome(&self) -> Outcome {
        let book = lock(&self.book);
        let shortest = self.first_length(&book).unwrap_or(usize::MAX);
        Outcome {
            phases: Vec::new(),
            cost: self.first_length(&book),
            solutions: Vec::from_iter(book.first.clone()),
            lower_bound: u32::try_from(shortest.min(book.length)).unwrap_or(u32::MAX),
            cut_short: book.ending.is_none(),
            nodes: book.nodes,
        }
    }

    /// Skips the lengths that `survey` rules out at once. False if all that it can give is a
    /// solution that is not proven to be shortest, which is then the list.
    fn survey(
        &self,
        survey: &dyn Fn(&Perm) -> Result<Outcome>,
        progress: &dyn Progress,
    ) -> Result<bool> {
        let outcomes = self.searched_starts().iter().map(|start| survey(&start.state));
        let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
        let bound = outcomes.iter().map(|outcome| outcome.lower_bound as usize).min().unwrap_or(0);
        let known =
            (0..).zip(&outcomes).filter_map(|(start, o)| Some((start, o.solutions.first()?)));
        let known = known.min_by_key(|(_, turns)| self.cost(turns));
        let mut book = lock(&self.book);
        book.nodes += outcomes.iter().map(|outcome| outcome.nodes).sum::<u64>();
        let length = book.length.max(bound);
        let bound = bound.saturating_sub(self.style.free.longest_ending());
        if bound > book.length {
            (book.length, book.start) = (bound, 0);
        }
        drop(book);
        match known.filter(|(_, turns)| self.cost(turns) > length || progress.cancelled()) {
            Some((start, turns)) if self.cost(turns) <= self.limits.max_length => {
                let (start, turns) = self.trimmed(start, turns);
                self.record(start, &turns, self.cost(&turns));
                Ok(false)
            }
            _ => Ok(true),
        }
    }

    /// A solution without the free moves at its ends, and the start that it then solves.
    fn trimmed(&self, start: usize, turns: &[usize]) -> (usize, Vec<usize>) {
        let (space, free) = (self.lister.task.moving_space(), &self.style.free);
        let end = |start: usize, turns: &[usize]| {
            turns
                .iter()
                .fold(self.starts[start].state.clone(), |s, &turn| s.then(&space.moves[turn]))
        };
        let goal = end(start, &free.cut_from(turns, &self.lister.rules));
        let turns = free.cut_from_both_ends(turns, &self.lister.rules);
        let fitting = (0..self.starts.len()).find(|&s| space.same_state(&end(s, &turns), &goal));
        (fitting.unwrap_or(start), turns)
    }

    fn deepen(&self, method: &dyn Method, progress: &dyn Progress) -> Result<()> {
        let watched = Until { progress, stop: || self.poll() };
        let endings = Endings::new(self.lister, &self.style.free);
        let images = starts::images(self.lister, &self.style.free, self.searched_starts());
        while let Some((length, start, shortest)) = self.next_search() {
            let Some(images) = &images[start] else {
                lock(&self.book).start += 1;
                continue;
            };
            let state = &self.starts[start].state;
            let found = |turns: &[usize]| {
                if self.style.free.is_free_anywhere {
                    let (start, turns) = self.trimmed(start, turns);
                    return self.record(start, &turns, shortest);
                }
                self.record(start, turns, shortest);
                for &(other, moves) in images {
                    self.record(
                        other,
                        &Vec::from_iter(turns.iter().map(|&turn| moves[turn])),
                        shortest,
                    );
                }
            };
            let nodes = match &self.niss {
                None => endings.search(state, length, method, &found, &watched)?,
                Some((inversion, whole)) => {
                    let found = &|normal: &[usize], inverse: &[usize]| {
                        self.record_sides(normal, inverse, shortest)
                    };
                    let (lister, progress) = (self.lister, &watched);
                    Niss { lister, inversion, whole, method, found, progress }.search(length)?
                }
            };
            let mut book = lock(&self.book);
            book.nodes += nodes;
            if book.ending.is_some() || progress.cancelled() {
                break;
            }
            book.start += 1;
        }
        Ok(())
    }

    /// The length and the start that are next, and the length of the shortest solution.
    fn next_search(&self) -> Option<(usize, usize, usize)> {
        let mut book = lock(&self.book);
        let is_searched = book.start == self.searched_starts().len();
        if is_searched {
            (book.length, book.start) = (book.length + 1, 0);
            book.seen.clear();
        }
        let shortest = self.first_length(&book).unwrap_or(book.length);
        // Any longer solution of a solved state would pass through a goal.
        let slack =
            if book.first.as_ref().is_some_and(Vec::is_empty) { 0 } else { self.limits.slack };
        let longest = shortest.saturating_add(slack).min(self.limits.max_length);
        let is_last = book.length > longest
            || book.first.is_some() && self.lister.rules.are_all_shorter_than(book.length);
        if is_last && book.given + book.waiting.len() <= self.limits.limit {
            book.ending.get_or_insert(Ending::Complete);
        } else if book.length > shortest + MOST_SLACK {
            book.ending.get_or_insert(Ending::TooMany);
        }
        if is_searched {
            self.flush(&mut book);
        }
        book.ending.is_none().then_some((book.length, book.start, shortest))
    }

    fn record(&self, start: usize, turns: &[usize], shortest: usize) {
        if !self.has_ended.load(Relaxed) {
            let before = self.starts[start].amount;
            self.keep(turns, self.lister.write(self.held, before, turns, shortest, &self.style));
        }
    }

    fn record_sides(&self, normal: &[usize], inverse: &[usize], shortest: usize) {
        if !self.has_ended.load(Relaxed) {
            let written = self.lister.write_niss(self.held, normal, inverse, shortest, &self.style);
            self.keep(&[normal, inverse].concat(), written);
        }
    }

    /// Adds the solution `turns` as it has been `written`, if it belongs in the list and is new.
    fn keep(&self, turns: &[usize], written: std::result::Result<Option<Written>, PuzzleError>) {
        let mut book = lock(&self.book);
        match written {
            Err(error) => self.end(&mut book, Ending::Failed(error)),
            Ok(Some(_)) if book.seen.len() >= MOST_OF_A_LENGTH => {
                self.flush(&mut book);
                self.end(&mut book, Ending::TooMany);
            }
            Ok(Some(written)) if book.ending.is_none() => {
                if !book.seen.insert(digest(&written.key)) {
                    return;
                }
                let first = self.cost(book.first.get_or_insert_with(|| turns.to_vec()));
                let cost = self.cost(turns);
                let is_optimal = cost <= first.min(book.length);
                if !self.has_waiting.swap(true, Relaxed) {
                    book.waiting_since = Instant::now();
                }
                let Written { turns, text, ease, colour, key } = written;
                book.waiting.push(Listed { turns, text, ease, cost, colour, is_optimal, key });
                if book.waiting.len() >= MOST_WAITING {
                    self.flush(&mut book);
                }
            }
            Ok(_) => {}
        }
    }

    /// Gives out the solutions that have waited long enough. Says whether the list has ended.
    fn poll(&self) -> bool {
        if self.has_waiting.load(Relaxed)
            && let Ok(mut book) = self.book.try_lock()
            && book.waiting_since.elapsed() >= LONGEST_WAIT
        {
            self.flush(&mut book);
        }
        self.has_ended.load(Relaxed)
    }

    fn flush(&self, book: &mut Book) {
        let mut next = std::mem::take(&mut book.waiting);
        self.has_waiting.store(false, Relaxed);
        Listed::sort(&mut next);
        next.truncate(self.limits.limit - book.given);
        book.given += next.len();
        let wants_more = next.is_empty() || (book.deliver)(next);
        if !wants_more || book.first.is_some() && book.given == self.limits.limit {
            self.end(book, Ending::Limit);
        }
    }

    fn end(&self, book: &mut Book, ending: Ending) {
        book.ending.get_or_insert(ending);
        self.has_ended.store(true, Relaxed);
    }
}

/// 128 bits that stand for a solution.
fn digest(key: &[u16]) -> (u64, u64) {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    let first = hasher.finish();
    hasher.write_u8(0);
    (first, hasher.finish())
}
