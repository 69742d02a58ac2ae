//! Passing the states at which one phase ends on to the search of the next.
//!
//! Most are too far from the next goal to be of use. So only the stickers that the next tables read
//! are followed, and the tables are asked about many ends at once.

use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::candidate::{Candidate, MAX_PREMOVES, Moves, PathCache};
use super::phase_search::PhaseSearch;
use super::ready::{ReadyChain, ReadyPhase};
use super::real_puzzle::RealPuzzle;
use super::views::View;
use crate::group::{Point, compose};
use crate::prune::Child;

/// How many offers are worth asking the tables about.
const BATCH: usize = 48;

/// For each state that may wait, it remembers so many, so as not to take them twice.
const SEEN_FOR_EACH: usize = 4;

/// The cost of keeping a state, in look-ups.
const KEEP_WORK: u64 = 40;

/// A state that the tables are yet to be asked about.
struct Offer {
    start: Rc<Candidate>,
    origin: Origin,
    cost: usize,
}

enum Origin {
    /// These of [`Handover::moves`] from a candidate of the phase before, and then this view.
    Moves(Range<usize>, View),
    /// This move before a candidate of its own phase.
    Premove(u8),
}

pub struct Handover<'a> {
    puzzle: &'a RealPuzzle,
    phase: &'a ReadyPhase,
    /// The phase before. The first handover has its own, of which it makes no moves.
    before: &'a ReadyPhase,
    is_first: bool,
    /// The views that are offered, the plain one first.
    pub views: &'a [View],
    /// The look-ups that it has made, and the like, since that was last taken.
    pub work: u64,
    /// The paths of the watched stickers, and of all.
    watched_path: PathCache,
    whole_path: PathCache,
    viewed: Vec<Point>,
    offers: Vec<Offer>,
    moves: Vec<u8>,
    /// For each offer, a key and a value for each coordinate, and one to spare.
    keys: Vec<u64>,
    values: Vec<u32>,
    children: Vec<Child>,
    /// The fewest moves in which each state has been taken.
    seen: FxHashMap<u64, usize>,
}

impl<'a> Handover<'a> {
    /// The handover to the phase with this number.
    pub fn new(chain: &'a ReadyChain, number: usize) -> Self {
        let puzzle = &*chain.chain.puzzle;
        Self {
            puzzle,
            phase: &chain.phases[number],
            before: &chain.phases[number.saturating_sub(1)],
            is_first: number == 0,
            views: &chain.phases[number].views,
            work: 0,
            watched_path: PathCache::default(),
            whole_path: PathCache::default(),
            viewed: vec![0; puzzle.space.degree()],
            offers: Vec::new(),
            moves: Vec::new(),
            keys: Vec::new(),
            values: Vec::new(),
            children: Vec::new(),
            seen: FxHashMap::default(),
        }
    }

    pub fn is_full(&self) -> bool {
        self.offers.len() >= BATCH
    }

    /// Notes the keys of the state that is being viewed, if it has them all.
    #[inline]
    fn note(&mut self, start: &Rc<Candidate>, origin: Origin, cost: usize) -> bool {
        let known = self.keys.len();
        self.work += 4 + self.phase.watched.len() as u64 / 4;
        for coordinate in &self.phase.coordinates {
            let Some(key) = coordinate.key(&self.viewed) else {
                self.keys.truncate(known);
                return false;
            };
            self.keys.push(key);
        }
        self.keys.push(0);
        self.offers.push(Offer { start: start.clone(), origin, cost });
        true
    }

    /// Offers each view of the state after `moves` from `start`, if that costs less than `limit`.
    #[inline]
    pub fn offer(&mut self, start: &Rc<Candidate>, moves: &[u8], limit: usize) {
        let Self { puzzle, phase, before, .. } = *self;
        let (cost, all) =
            (start.cost + before.cost(moves), (&puzzle.rotations[0][..], &before.images[..]));
        self.work += 4;
        if cost >= limit {
            return;
        } else if !self.is_first && before.has_own_goal() {
            self.work += all.0.len() as u64 / 4;
            if !before.may_end(self.whole_path.follow(all, start, moves)) {
                return;
            }
        }
        let places = self.watched_path.follow((&phase.watched, &before.images), start, moves);
        (phase.watched.iter().zip(places))
            .for_each(|(&home, &p)| self.viewed[usize::from(home)] = p);
        let range = self.moves.len()..self.moves.len() + moves.len();
        // Without keys, the phase before has not reached its goal after all.
        let has_keys = self.note(start, Origin::Moves(range.clone(), View::default()), cost);
        if !has_keys && !self.is_first && !before.has_own_goal() {
            return;
        }
        self.moves.extend_from_slice(moves);
        for &view in &self.views[1..] {
            if start.is_pinned && view.rotation != 0 {
                continue;
            }
            let state = self.whole_path.follow(all, start, moves);
            view.apply(puzzle, state, &mut self.viewed);
            self.work += state.len() as u64 / 8;
            // With identical pieces a state has an inverse only while they are solved.
            if !view.inverts || puzzle.has_alike_solved(&self.viewed) {
                self.note(start, Origin::Moves(range.clone(), view), cost);
            }
        }
    }

    /// Offers `start`, a candidate of its own phase, with each further premove.
    pub fn offer_premoves(&mut self, start: &Rc<Candidate>) {
        let phase = self.phase;
        let is_last = start.premoves.len() + 1 == MAX_PREMOVES;
        for (m, turn) in phase.moves.iter().zip(0u8..) {
            let fits = start
                .premoves
                .first()
                .is_none_or(|&next| phase.follows[usize::from(turn)] >> next & 1 == 1);
            if fits && (!is_last || phase.endings >> turn & 1 == 1) {
                for &home in &phase.watched {
                    self.viewed[usize::from(home)] = start.state[usize::from(m.at(home))];
                }
                self.note(start, Origin::Premove(turn), start.cost + phase.cost(&[turn]));
            }
        }
    }

    /// Asks the tables about the offers, and keeps those that may end in fewer moves than `limit`.
    fn screen(&mut self, limit: usize) {
        let Self { phase, offers, keys, values, children, .. } = self;
        let width = phase.coordinates.len() + 1;
        values.resize(keys.len(), 0);
        children.clear();
        children.extend(offers.iter().enumerate().filter_map(|(number, offer)| {
            let most = limit.checked_sub(offer.cost + 1)?.min(254);
            Some(Child::new((number * width) as u32, 0, most as u8))
        }));
        let mut read = 0;
        for table in &phase.tables {
            // Coordinates are numbered in the order in which the tables first need them.
            while table.places().contains(&read) {
                let find = phase.coordinates[read].finder();
                children.retain(|child| {
                    let place = child.node as usize + read;
                    find(keys[place]).map(|value| values[place] = value).is_some()
                });
                read += 1;
            }
            self.work += 3 * children.len() as u64;
            table.screen(values, children);
        }
    }

    /// The least bound of the offers, which are dropped.
    pub fn least_bound(&mut self) -> Option<usize> {
        self.screen(usize::MAX);
        self.clear();
        self.children.iter().map(|child| usize::from(child.depth)).min()
    }

    fn clear(&mut self) {
        self.offers.clear();
        self.moves.clear();
        self.keys.clear();
    }

    /// Gives `search` the offers that might end in fewer moves than `limit`, and that are wanted.
    pub fn pass(
        &mut self,
        search: &mut PhaseSearch,
        limit: usize,
        mut is_wanted: impl FnMut() -> bool,
    ) {
        if self.offers.is_empty() {
            return;
        }
        self.screen(search.ceiling.map_or(limit, |top| top.min(limit)));
        let Self { puzzle, phase, before, .. } = *self;
        let (count, all) =
            (phase.coordinates.len(), (&puzzle.rotations[0][..], &before.images[..]));
        for child in self.children.iter().filter(|_| is_wanted()) {
            let Offer { start, origin, cost } = &self.offers[child.node as usize / (count + 1)];
            let mut depth = usize::from(child.depth);
            self.work += KEEP_WORK;
            let candidate = match origin {
                Origin::Moves(range, view) => {
                    let moves = &self.moves[range.clone()];
                    view.apply(puzzle, self.whole_path.follow(all, start, moves), &mut self.viewed);
                    if self.seen.len() >= SEEN_FOR_EACH * search.most_waiting {
                        self.seen.clear();
                    }
                    let fewest =
                        self.seen.entry(FxBuildHasher.hash_one(&self.viewed)).or_insert(usize::MAX);
                    if *cost >= *fewest {
                        continue;
                    }
                    *fewest = *cost;
                    Candidate {
                        before: Some((start.clone(), Moves::from_slice(moves))),
                        view: *view,
                        is_pinned: start.is_pinned || view.inverts,
                        ..Candidate::default()
                    }
                }
                &Origin::Premove(turn) => {
                    compose(&phase.moves[usize::from(turn)], &start.state, &mut self.viewed);
                    depth = if phase.endings >> turn & 1 == 1 { depth } else { phase.premoves };
                    let mut premoves = Moves::from_slice(&start.premoves);
                    premoves.insert(0, turn);
                    Candidate {
                        before: start.before.clone(),
                        view: start.view,
                        premoves,
                        is_pinned: true,
                        ..Candidate::default()
                    }
                }
            };
            let values = SmallVec::from_slice(&self.values[child.node as usize..][..count]);
            let state = SmallVec::from_slice(&self.viewed);
            search.add(Candidate { state, values, cost: *cost, ..candidate }, depth);
        }
        self.clear();
    }
}
