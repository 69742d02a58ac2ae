//! Finding one level after another, on all threads.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;

use super::budget::Budget;
use super::cells::Cells;
use super::keys::Keys;
use super::shards::{CHUNK_WORDS, Chunk, Shard, hash};
use crate::cluster::Cluster;
use crate::group::Perm;
use crate::index::{Goals, IndexError};
use crate::progress::Progress;
use crate::space::{Folding, Pieces, Space};
use crate::sys::memory;
use crate::sys::threads::lock;

/// How many words a thread gathers for a shard before it takes the shard's lock.
const BATCH_WORDS: usize = 256;
/// The most bytes for the scores that choose among a state's images.
const SCORE_BYTES: u64 = 32 << 20;
/// The bytes of batches that are not counted against the memory.
const FREE_BYTES: u64 = 16 << 20;
/// About how many bytes of records a rank makes for the others before it sends them.
const ROUND_BYTES: usize = 16 << 20;
/// For the estimate of the time: the seconds of one core for a step, and more for each cell.
const STEP_TIME: (f64, f64) = (30e-9, 2.5e-9);

/// Why a level was not finished.
#[derive(Debug)]
pub enum Stop {
    NoMemory,
    Cancelled,
    Cluster(io::Error),
}

/// A search that has found the first levels of a space.
pub struct Levels<'a> {
    keys: Keys<'a>,
    goals: Goals<'a>,
    cluster: Cluster,
    shards: Vec<Mutex<Shard>>,
    /// For each rank, the records that wait to be sent to it, in runs that each follow their length.
    mail: Vec<Mutex<Vec<u64>>>,
    /// Whether neighbours differ in depth by at most 1, so that older levels can be forgotten.
    forgets: bool,
    /// The costs of the steps, and the greatest or else 1.
    costs: Vec<u8>,
    reach: usize,
    /// The last levels, the deepest first: all that a step can start from, and one more.
    recent: VecDeque<Lists>,
    is_complete: bool,
    /// How many classes the deepest level has.
    classes: u64,
    counts: Vec<u64>,
}

/// Each shard's keys of one level.
type Lists = Vec<Vec<Chunk>>;

/// The records that one thread has yet to hand to each shard.
struct Batches<'a> {
    levels: &'a Levels<'a>,
    lists: bool,
    /// Whether they are goals, of which every rank lists all.
    are_goals: bool,
    key: Vec<u64>,
    records: Vec<Vec<u64>>,
}

impl<'a> Batches<'a> {
    fn new(levels: &'a Levels, lists: bool) -> Self {
        let (key, records) = (vec![0; levels.keys.width()], vec![Vec::new(); levels.shards.len()]);
        Self { levels, lists, are_goals: false, key, records }
    }

    #[inline(always)]
    fn add(&mut self, state: &[u16]) -> Result<(), Stop> {
        let size = self.levels.keys.classify(state, &mut self.key);
        let hash = hash(&self.key);
        let shard = self.levels.shard_of(hash);
        let records = &mut self.records[shard];
        records.push(hash | u64::from(size));
        records.extend_from_slice(&self.key);
        if records.len() + self.key.len() < BATCH_WORDS { Ok(()) } else { self.hand_over(shard) }
    }

    fn hand_over(&mut self, shard: usize) -> Result<(), Stop> {
        let (Levels { cluster, shards, mail, .. }, records) =
            (self.levels, &mut self.records[shard]);
        match shard % cluster.ranks() {
            _ if records.is_empty() => {}
            rank if rank == cluster.rank() => {
                lock(&shards[shard]).add(records, self.lists).ok_or(Stop::NoMemory)?;
            }
            _ if self.are_goals => {}
            rank => lock(&mail[rank]).extend([records.len() as u64].iter().chain(&*records)),
        }
        records.clear();
        Ok(())
    }

    fn finish(mut self) -> Result<(), Stop> {
        (0..self.records.len()).try_for_each(|shard| self.hand_over(shard))
    }
}

impl<'a> Levels<'a> {
    /// A search that has found no level yet, and may take `memory` bytes. `group` has the
    /// symmetries that keep every depth, the identity first. Cosets can have no other, and their
    /// `pieces` are those of [`Space::without_cosets`]. With a `folding` it counts positions.
    pub fn new(
        space: &'a Space,
        (pieces, folding): (&'a Pieces, Option<&'a Folding>),
        group: &[Perm],
        memory: u64,
        cluster: &Cluster,
    ) -> Result<Self, IndexError> {
        let keys = Keys::new(Cells::new(space, pieces, folding), group, SCORE_BYTES);
        let threads = rayon::current_num_threads();
        let shards =
            (8 * cluster.threads()).clamp(64, 1024).max(16 * cluster.ranks()).next_power_of_two();
        let batches = (threads * shards * 8 * BATCH_WORDS) as u64;
        // Past a limit on addresses any allocation aborts, so there even the small ones need room.
        let mappable = memory::mappable(1).unwrap_or(u64::MAX);
        let mail = if cluster.is_alone() { 0 } else { 4 * ROUND_BYTES as u64 };
        let budget = Budget::new(
            (memory.saturating_sub(batches.saturating_sub(FREE_BYTES)))
                .min(mappable.saturating_sub(2 * batches + mail + FREE_BYTES)),
        );
        let costs = keys.cells.costs();
        Ok(Self {
            goals: Goals::new(space, &group[..keys.order()])?,
            shards: (0..shards).map(|_| Shard::new(keys.width(), budget.clone()).into()).collect(),
            cluster: cluster.clone(),
            mail: (0..cluster.ranks()).map(|_| Mutex::default()).collect(),
            keys,
            forgets: space.has_unit_steps(),
            reach: costs.iter().copied().fold(1, u8::max).into(),
            costs,
            recent: VecDeque::new(),
            is_complete: false,
            classes: 0,
            counts: Vec::new(),
        })
    }

    fn shard_of(&self, hash: u64) -> usize {
        (hash >> 8) as usize & (self.shards.len() - 1)
    }

    /// `result`, unless another rank has run out of memory. Also whether any `has_more` to do.
    fn agree(&self, result: Result<(), Stop>, has_more: bool) -> Result<bool, Stop> {
        let is_full = matches!(result, Err(Stop::NoMemory));
        result.or_else(|why| if is_full { Ok(()) } else { Err(why) })?;
        let all = self.cluster.gather((is_full, has_more)).map_err(Stop::Cluster)?;
        all.iter().try_fold(
            false,
            |more, rank| if rank.0 { Err(Stop::NoMemory) } else { Ok(more || rank.1) },
        )
    }

    /// The states at each depth that has been found. Only with costs can one be 0.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// Whether no step leads to a new state, so that every state is counted.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// How many times larger than the last level the next is likely to be.
    fn growth(&self) -> f64 {
        let mut sums = self.counts.rchunks_exact(self.reach).map(|c| c.iter().sum::<u64>() as f64);
        let ratio = sums.next().zip(sums.next()).map_or(1.0, |(last, before)| last / before);
        ratio.powf(1.0 / self.reach as f64)
    }

    /// An estimate of the seconds until `depth` is found, in a space that has at most `states`.
    pub fn seconds_to(&self, depth: usize, states: f64) -> f64 {
        let (levels, growth) =
            ((depth + 1).saturating_sub(self.counts.len()) as f64, self.growth());
        let sizes =
            if growth > 1.0 { (growth.powf(levels) - 1.0) / (growth - 1.0) } else { levels };
        let left = (states - self.counts.iter().sum::<u64>() as f64) / self.keys.order() as f64;
        let classes = (self.classes as f64 * sizes).min(self.classes as f64 + left);
        let step = STEP_TIME.0 + STEP_TIME.1 * self.keys.cells.len() as f64;
        classes * self.keys.cells.steps() as f64 * step / self.cluster.threads() as f64
    }

    /// Finds the next level, which is first that of the goals. One that `is_last` is only counted,
    /// which takes less memory. No level can follow that one, or one that was stopped.
    pub fn advance(&mut self, is_last: bool, progress: &dyn Progress) -> Result<(), Stop> {
        let own = self.classes / self.cluster.ranks() as u64;
        progress.begin(&format!("level {}", self.counts.len()), own, "entries");
        let has_free_steps = self.costs.contains(&0);
        let lists = !is_last || has_free_steps;
        if self.counts.is_empty() {
            self.agree(self.seed(lists, progress), false)?;
        } else {
            let room = self.make_room();
            self.agree(room, false)?;
            for &cost in self.costs.iter().filter(|&&cost| cost > 0) {
                if let Some(frontier) = self.recent.get(usize::from(cost) - 1) {
                    self.expand(frontier, cost, lists, progress)?;
                }
            }
        }
        let mut level = Vec::from_iter(self.shards.iter().map(|_| Vec::new()));
        let (mut classes, mut states) = (0, 0);
        loop {
            let (new, found) = self.take_new()?;
            classes += found.0;
            states += found.1;
            let goes_on = has_free_steps && found.0 > 0;
            if goes_on {
                self.expand(&new, 0, lists, progress)?;
            }
            level.iter_mut().zip(new).for_each(|(all, new)| all.extend(new));
            if !goes_on {
                break;
            }
        }
        self.recent.push_front(level);
        self.classes = classes;
        self.counts.push(states);
        let empty = self.counts.iter().rev().take_while(|&&count| count == 0).count();
        if empty == self.reach {
            self.is_complete = true;
            self.counts.truncate(self.counts.len() - empty);
        }
        Ok(())
    }

    /// The keys that this rank has found since the last call, and the classes and the states of all ranks.
    fn take_new(&self) -> Result<(Lists, (u64, u64)), Stop> {
        let add = |a: (u64, u64), b: (u64, u64)| (a.0 + b.0, a.1 + b.1);
        let (mut lists, mut found) = (Vec::new(), (0, 0));
        for shard in &self.shards {
            let mut shard = lock(shard);
            found = add(found, std::mem::take(&mut shard.found));
            lists.push(std::mem::take(&mut shard.fresh));
        }
        let all = self.cluster.gather(found).map_err(Stop::Cluster)?;
        Ok((lists, all.into_iter().fold((0, 0), add)))
    }

    fn seed(&self, lists: bool, progress: &dyn Progress) -> Result<(), Stop> {
        const AT_ONCE: u64 = 1 << 14;
        (0..self.goals.count().div_ceil(AT_ONCE)).into_par_iter().try_for_each(|part| {
            (!progress.cancelled()).then_some(()).ok_or(Stop::Cancelled)?;
            let mut batches = Batches { are_goals: true, ..Batches::new(self, lists) };
            (part * AT_ONCE..self.goals.count().min((part + 1) * AT_ONCE))
                .try_for_each(|number| batches.add(&self.keys.cells.of(&self.goals.get(number))))?;
            batches.finish()
        })
    }

    /// Drops the levels that no step can lead to, and sizes the tables for the next.
    fn make_room(&mut self) -> Result<(), Stop> {
        let more = (self.classes as f64 * self.growth()) as usize / self.shards.len();
        let mut before =
            self.recent.drain(self.recent.len().min(self.reach)..).next().unwrap_or_default();
        before.resize_with(self.shards.len(), Vec::new);
        let shards = (&self.shards, &self.recent[0], before).into_par_iter();
        let (rank, ranks) = (self.cluster.rank(), self.cluster.ranks());
        let done = shards.skip(rank).step_by(ranks).try_for_each(|(shard, frontier, before)| {
            let mut shard = lock(shard);
            if self.forgets {
                return shard.keep_only([&before, frontier], more);
            }
            drop(before);
            // The level may be smaller than this guess, so a lack of memory is no failure yet.
            let _ = shard.reserve(more, 0);
            Some(())
        });
        done.ok_or(Stop::NoMemory)
    }

    /// Adds all that one step of this `cost` makes of `frontier`. A cluster does that in rounds, each of which
    /// ends with the ranks swapping what they have found for each other.
    fn expand(
        &self,
        frontier: &Lists,
        cost: u8,
        lists: bool,
        progress: &dyn Progress,
    ) -> Result<(), Stop> {
        let chunks = Vec::from_iter(frontier.iter().flatten());
        let size = if self.cluster.is_alone() {
            chunks.len()
        } else {
            ROUND_BYTES / (16 * CHUNK_WORDS * self.keys.cells.steps().max(1))
        };
        let mut rounds = chunks.chunks(size.max(4 * rayon::current_num_threads()));
        loop {
            let stepped = self.step(rounds.next().unwrap_or_default(), cost, lists, progress);
            let delivered = self.deliver(lists);
            if !self.agree(stepped.and(delivered), rounds.len() > 0)? {
                return Ok(());
            }
        }
    }

    /// Sends the other ranks their records, and adds those that they send.
    fn deliver(&self, lists: bool) -> Result<(), Stop> {
        let mail =
            Vec::from_iter(self.mail.iter().map(|records| std::mem::take(&mut *lock(records))));
        let received = self.cluster.swap_lists(&mail).map_err(Stop::Cluster)?;
        let runs = received.iter().flat_map(|words| {
            let mut words = &words[..];
            std::iter::from_fn(move || {
                let length = *words.split_off_first()?;
                words.split_off(..length as usize)
            })
        });
        let add =
            |records: &[u64]| lock(&self.shards[self.shard_of(records[0])]).add(records, lists);
        Vec::from_iter(runs).into_par_iter().try_for_each(add).ok_or(Stop::NoMemory)
    }

    fn step(
        &self,
        chunks: &[&Chunk],
        cost: u8,
        lists: bool,
        progress: &dyn Progress,
    ) -> Result<(), Stop> {
        let (keys, cells) = (&self.keys, &self.keys.cells);
        let (taken, stop) = (AtomicUsize::new(0), OnceLock::new());
        let work = || {
            let mut batches = Batches::new(self, lists);
            let (mut state, mut next) = (vec![0; cells.len()], vec![0; cells.len()]);
            while let Some(chunk) = chunks.get(taken.fetch_add(1, Ordering::Relaxed)) {
                if stop.get().is_some() || progress.cancelled() {
                    return Err(Stop::Cancelled);
                }
                for key in chunk.words.chunks_exact(keys.width()) {
                    keys.unpack(key, &mut state);
                    for step in cells.steps_from(&state) {
                        if step.cost == cost && cells.step(&state, step, &mut next) {
                            batches.add(&next)?;
                        }
                    }
                }
                progress.advance((chunk.words.len() / keys.width()) as u64);
            }
            batches.finish()
        };
        let workers = 0..rayon::current_num_threads().min(chunks.len());
        workers.into_par_iter().for_each(|_| _ = work().map_err(|why| stop.set(why)));
        stop.into_inner().map_or(Ok(()), Err)
    }
}
