//! Coordinates: facts about a state that are numbered, and that a table of moves steps.
//!
//! The values are found by making the phase's moves from the goals, which come first. So a state
//! whose value is unknown cannot reach a goal by those moves. A state is read in two steps, to a key
//! and from that to its value, so that a search can have many of the second in flight.

use super::candidate::MAX_POINTS;
use super::keeper::Keeper;
use super::pairing::Pairing;
use super::parity::Parity;
use super::partners::Partners;
use super::values::{Listing, Values};
use crate::group::{Chain, Perm, Point};
use crate::solve::chain_error::PhaseFault;
use crate::space::Space;

/// The most values of a coordinate that has a table of moves.
pub const MAX_VALUES: usize = 1 << 22;

/// The most cosets, each of which is found with a whole permutation.
const MAX_COSETS: usize = 1 << 18;

/// Fewer values times moves are quicker to list than to keep.
const LEAST_KEPT: usize = 1 << 17;

/// How many entries of a table are generated in the time that a move of a value is listed.
const ENTRIES_FOR_A_STEP: u64 = 24;

const TOO_LARGE: PhaseFault =
    PhaseFault::Table("a list of pieces that can lie in more ways than it can hold");

const NO_PARTNERS: PhaseFault =
    PhaseFault::Table("pairs that the goal moves do not keep together in sets of one size");

/// A phase's moves, and those that lead from the solved puzzle to its other goals.
#[derive(Clone, Copy)]
pub struct Action<'a> {
    pub moves: &'a [Perm],
    /// Any moves of the first of these, then any of the second, and so on.
    pub goal_moves: &'a [Vec<Perm>],
}

/// Where some stickers lie, without saying which is which.
#[derive(Clone, PartialEq, Eq)]
pub struct Probe {
    homes: Vec<Point>,
    /// What a sticker on each point adds to a value's key. It is 0 where the probe does not look.
    hashes: Vec<u64>,
}

impl Probe {
    /// The stickers from `homes`, where they lie in `slots`. With `by_slot`, all sides are alike.
    pub fn new(space: &Space, homes: Vec<Point>, slots: &[usize], by_slot: bool) -> Self {
        // The same stickers may be looked for in several orbits, whose hashes must differ.
        let name = homes.iter().copied().chain(slots.iter().map(|&slot| slot as Point));
        let name = blake3::hash(bytemuck::cast_slice(&Vec::from_iter(name)));
        let seed = u64::from_le_bytes(name.as_bytes().as_chunks().0[0]);
        let mut rng = fastrand::Rng::with_seed(seed ^ u64::from(by_slot));
        let (ranges, mut hashes) = (space.slot_ranges(), vec![0; space.degree()]);
        for &slot in slots {
            let shared = rng.u64(1..);
            hashes[ranges[slot].clone()].fill_with(|| if by_slot { shared } else { rng.u64(1..) });
        }
        Self { homes, hashes }
    }
}

/// What a coordinate tells.
#[derive(Clone, PartialEq, Eq)]
pub enum Fact {
    Places(Vec<Probe>),
    /// Whether the pieces of these slots are permuted evenly.
    Parity(Vec<usize>),
    /// Which pieces of these slots lie beside each other.
    Pairing(Vec<usize>),
    /// All that the goal moves cannot change. It is the only fact that knows of blocked moves.
    Coset,
}

enum Reader {
    /// Each watched sticker's home and the start of its hashes, and all hashes.
    Places(Vec<(u32, u32)>, Vec<u64>),
    Parity(Parity),
    Partners(Partners),
    Pairing(Box<Pairing>),
    Coset(Box<Chain>),
}

pub struct Coordinate {
    reader: Reader,
    /// A pairing has none, and works out its moves.
    values: Values,
    pub size: usize,
    /// The values below this are goals.
    pub goals: usize,
    pub moves: usize,
    /// A hash of all that decides the depths of a table of it.
    pub digest: blake3::Hash,
}

fn coset_key(group: &Chain, state: &Perm) -> u64 {
    let hash = blake3::hash(bytemuck::cast_slice(&group.least(state)));
    u64::from_le_bytes(hash.as_bytes().as_chunks().0[0])
}

/// The places that moves give the stickers of `probes`, unless they are more than `limit`.
pub fn list_places(probes: &[Probe], action: Action, limit: usize) -> Option<Listing> {
    let marks = probes.iter().flat_map(|probe| probe.homes.iter().map(|&p| (p, &probe.hashes[..])));
    let (homes, hashes): (Vec<Point>, Vec<&[u64]>) = marks.unzip();
    let key = |places: &[Point], m: &[Point]| {
        let each = places.iter().zip(&hashes);
        each.map(|(&p, own)| own[usize::from(m[usize::from(p)])]).fold(0, u64::wrapping_add)
    };
    list_keys(homes, key, action, limit)
}

/// The keys that moves give the stickers that start on `places`, unless they are more than `limit`.
/// `key` is that of some places after a move.
fn list_keys(
    mut places: Vec<Point>,
    key: impl Fn(&[Point], &[Point]) -> u64,
    action: Action,
    limit: usize,
) -> Option<Listing> {
    let (width, mut listing) = (places.len(), Listing::default());
    let Listing { values, steps, .. } = &mut listing;
    values.insert(key(&places, &Perm::identity(MAX_POINTS)), 0);
    let mut keys = Vec::new();
    let mut close = |moves: &[Perm]| {
        steps.clear();
        let mut value = 0;
        while value < values.len() && values.len() <= limit {
            let own = value * width..(value + 1) * width;
            keys.clear();
            keys.extend(moves.iter().map(|m| key(&places[own.clone()], m)));
            for (m, &key) in moves.iter().zip(&keys) {
                let next = values.len() as u32;
                steps.push(*values.entry(key).or_insert_with(|| {
                    places.extend_from_within(own.clone());
                    places[next as usize * width..].iter_mut().for_each(|p| *p = m.at(*p));
                    next
                }));
            }
            value += 1;
        }
        (values.len() <= limit).then_some(values.len())
    };
    let goals = action.goal_moves.iter().try_fold(1, |_, moves| close(moves))?;
    let size = close(action.moves)?;
    Some(Listing { size, goals, ..listing })
}

/// The cosets of `group`, and last a value for all that a blocked move would give. The phase must
/// have moves of `space`.
fn list_cosets(space: &Space, group: &Chain, moves: &[Perm]) -> Option<Listing> {
    let (mut states, mut listing) = (vec![Perm::identity(space.degree())], Listing::default());
    listing.values.insert(coset_key(group, &states[0]), 0);
    let numbers = moves.iter().map(|m| space.moves.iter().position(|turn| turn == m));
    let (numbers, mut steps) = (numbers.collect::<Option<Vec<_>>>()?, Vec::new());
    while let Some(state) = states.get(steps.len() / numbers.len().max(1)).cloned() {
        for &turn in &numbers {
            let next = space.allows(&state, turn).then(|| state.then(&space.moves[turn]));
            steps.push(next.map(|next| {
                *listing.values.entry(coset_key(group, &next)).or_insert_with(|| {
                    states.push(next);
                    states.len() as u32 - 1
                })
            }));
        }
        (states.len() <= MAX_COSETS && !numbers.is_empty()).then_some(())?;
    }
    steps.resize(steps.len() + moves.len(), None);
    let steps = steps.into_iter().map(|step| step.unwrap_or(states.len() as u32)).collect();
    Some(Listing { size: states.len() + 1, goals: 1, steps, ..listing })
}

/// The values from the folder, or else from `list`. `facts` says all else that decides them.
fn obtain(
    facts: &[u8],
    action: Action,
    keeper: Keeper,
    list: impl FnOnce() -> Option<Listing>,
) -> Result<Values, PhaseFault> {
    let mut hasher = blake3::Hasher::new_derive_key("twistbase coordinate 1");
    hasher.update(facts);
    for moves in action.goal_moves.iter().map(|moves| &moves[..]).chain([action.moves]) {
        hasher.update(&(moves.len() as u64).to_le_bytes());
        moves.iter().for_each(|m| _ = hasher.update(bytemuck::cast_slice(m)));
    }
    let file = keeper.file(hasher.finalize());
    let fitting = file.as_ref().filter(|file| file.size().is_some_and(|n| n <= keeper.memory));
    if let Some(values) = fitting.and_then(|file| Values::from_bytes(file.load(keeper.progress)?)) {
        return Ok(values);
    }
    let mut listing = list().ok_or(TOO_LARGE)?;
    let is_kept = listing.steps.len() >= LEAST_KEPT;
    if listing.goals > 1 {
        listing.merge();
    }
    let values = Values::new(&listing).ok_or(TOO_LARGE)?;
    file.filter(|_| is_kept).inspect(|file| file.save(values.bytes(), keeper.progress));
    Ok(values)
}

impl Coordinate {
    pub fn new(
        space: &Space,
        fact: &Fact,
        action: Action,
        keeper: Keeper,
    ) -> Result<Self, PhaseFault> {
        let (moves, goal_moves) = (action.moves.len(), action.goal_moves.concat());
        let listed = |listing: Listing| Values::new(&listing).ok_or(TOO_LARGE);
        let steps = (keeper.memory / 12).min(keeper.generated / ENTRIES_FOR_A_STEP);
        let limit = (steps / moves.max(1) as u64).clamp(1 << 16, MAX_VALUES as u64) as usize;
        let (reader, values) = match fact {
            Fact::Places(probes) => {
                let (mut marks, mut hashes) = (Vec::new(), Vec::new());
                for Probe { homes, hashes: own } in probes {
                    marks.extend(homes.iter().map(|&home| (u32::from(home), hashes.len() as u32)));
                    hashes.extend(own);
                }
                let list = || list_places(probes, action, limit);
                let values = obtain(bytemuck::cast_slice(&hashes), action, keeper, list)?;
                (Reader::Places(marks, hashes), values)
            }
            Fact::Coset => {
                let group =
                    Chain::within(space.degree(), &goal_moves, 32 << 20).ok_or(TOO_LARGE)?;
                let rule = serde_json::to_vec(&(&space.blocking, &space.moves)).unwrap_or_default();
                let values =
                    obtain(&rule, action, keeper, || list_cosets(space, &group, action.moves))?;
                (Reader::Coset(group.into()), values)
            }
            Fact::Pairing(slots) => match Pairing::new(space, slots, action.moves, &goal_moves) {
                Some(pairing) if pairing.size() > limit => {
                    let listing = Listing { size: pairing.size(), goals: 1, ..Listing::default() };
                    (Reader::Pairing(pairing.into()), listed(listing)?)
                }
                _ => {
                    let partners = Partners::new(space, slots, &goal_moves).ok_or(NO_PARTNERS)?;
                    let key =
                        |places: &[Point], m: &[Point]| partners.key(places, |p| m[usize::from(p)]);
                    let list = || list_keys(partners.homes.clone(), key, action, limit);
                    let values = obtain(&partners.describe(), action, keeper, list)?;
                    (Reader::Partners(partners), values)
                }
            },
            Fact::Parity(slots) => {
                let parity = Parity::new(space, slots, action.moves, &goal_moves);
                let flips = Vec::from_iter(action.moves.iter().map(|m| parity.is_odd(m)));
                let row = |odd| flips.iter().map(move |&flips| u32::from(flips != odd));
                let listing = Listing {
                    values: [(0, 0), (1 << 63 | 1, 1)].into_iter().collect(),
                    size: 2,
                    goals: 1 + usize::from(goal_moves.iter().any(|m| parity.is_odd(m))),
                    steps: row(false).chain(row(true)).collect(),
                };
                (Reader::Parity(parity), listed(listing)?)
            }
        };
        let Values { size, goals, .. } = values;
        let mut hasher = blake3::Hasher::new();
        hasher.update(bytemuck::cast_slice(&[size, goals, moves].map(|n| n as u64)));
        hasher.update(bytemuck::cast_slice(values.steps()));
        if let Reader::Pairing(pairing) = &reader {
            pairing.describe(&mut hasher);
        }
        Ok(Self { reader, values, size, goals, moves, digest: hasher.finalize() })
    }

    /// The points whose places [`Coordinate::key`] reads, of a puzzle that has `degree`.
    pub fn points(&self, degree: usize) -> Vec<Point> {
        match &self.reader {
            Reader::Places(marks, _) => marks.iter().map(|mark| mark.0 as Point).collect(),
            Reader::Parity(parity) => parity.points().collect(),
            Reader::Partners(partners) => partners.homes.clone(),
            Reader::Pairing(pairing) => pairing.points().collect(),
            Reader::Coset(_) => (0..degree as Point).collect(),
        }
    }

    /// The key of `state`. `None` if it is plain that it has no value.
    #[inline]
    pub fn key(&self, state: &[Point]) -> Option<u64> {
        match &self.reader {
            Reader::Places(marks, hashes) => {
                let hash = |&(home, start): &(u32, u32)| {
                    hashes[start as usize + usize::from(state[home as usize])]
                };
                Some(marks.iter().map(hash).fold(0, u64::wrapping_add))
            }
            Reader::Parity(parity) => Some(if parity.is_odd(state) { 1 << 63 | 1 } else { 0 }),
            Reader::Partners(partners) => {
                Some(partners.key(&partners.homes, |home| state[usize::from(home)]))
            }
            Reader::Pairing(pairing) => pairing.read(state).map(u64::from),
            Reader::Coset(group) => Some(coset_key(group, &Perm::new(state.to_vec())?)),
        }
    }

    /// What gives the value of a key, unless the moves cannot take that to a goal.
    #[inline]
    pub fn finder(&self) -> impl Fn(u64) -> Option<u32> {
        let (is_own, find) = (self.pairing().is_some(), self.values.finder());
        move |key| if is_own { Some(key as u32) } else { find(key) }
    }

    /// The coordinate as a pairing, whose moves are worked out and not looked up.
    pub fn pairing(&self) -> Option<&Pairing> {
        match &self.reader {
            Reader::Pairing(pairing) => Some(pairing),
            _ => None,
        }
    }

    /// What each move makes of value 0, then of value 1, and so on. A pairing has none.
    #[inline]
    pub fn steps(&self) -> &[u32] {
        self.values.steps()
    }

    /// What move number `turn` makes of `value`, unless it is a pairing.
    #[inline]
    pub fn step(&self, value: u32, turn: usize) -> u32 {
        self.steps()[value as usize * self.moves + turn]
    }

    pub fn bytes(&self) -> u64 {
        self.values.bytes().len() as u64
    }
}
