//! Coordinates: facts about a state that are numbered, and that a table of moves or a formula steps.
//!
//! The values are found by making the phase's moves from the goals, which come first. So a state
//! whose value is unknown cannot reach a goal by those moves. A state is read in two steps, to a key
//! and from that to its value, so that a search can have many of the second in flight.

use super::formula::Formula;
use super::keeper::Keeper;
use super::listing::{Action, coset_key, list_cosets, list_keys};
use super::pairing::Pairing;
use super::parity::Parity;
use super::partners::Partners;
use super::probe::{Probe, list_places};
use super::values::{Listing, Values};
use crate::group::{Chain, Perm, Point};
use crate::solve::chain_error::PhaseFault;
use crate::space::Space;

/// The most values of a coordinate that has a table of moves.
pub const MAX_VALUES: usize = 1 << 22;

/// Fewer values times moves are quicker to list than to keep.
const LEAST_KEPT: usize = 1 << 17;

/// How many entries of a table are generated in the time that a move of a value is listed.
const ENTRIES_FOR_A_STEP: u64 = 24;

const TOO_LARGE: PhaseFault =
    PhaseFault::Table("a list of pieces that can lie in more ways than it can hold");

const NO_ROOM: PhaseFault =
    PhaseFault::Table("a list of pieces that can lie in more ways than the memory holds");
const NO_PARTNERS: PhaseFault =
    PhaseFault::Table("pairs that the goal moves do not keep together in sets of one size");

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
    Formula(Box<Formula>),
    Coset(Box<Chain>),
}

pub struct Coordinate {
    reader: Reader,
    /// A formula has none, and works out its moves.
    values: Values,
    pub size: usize,
    /// The values below this are goals.
    pub goals: usize,
    pub moves: usize,
    /// A hash of all that decides the depths of a table of it.
    pub digest: blake3::Hash,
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

impl Fact {
    /// The formula for its moves, if it has more values than `limit` or is quicker with one. A subset
    /// has one only if it `is_alone` in its tables.
    fn formula(
        &self,
        space: &Space,
        action: Action,
        is_alone: bool,
        limit: usize,
    ) -> Option<Formula> {
        match self {
            Self::Places(probes) if is_alone && probes.len() == 1 => {
                probes[0].subset(space, action).map(Formula::Subset)
            }
            Self::Pairing(slots) => {
                let pairing = Pairing::new(space, slots, action.moves, &action.goal_moves.concat());
                pairing.filter(|pairing| pairing.size() > limit).map(Formula::Pairing)
            }
            _ => None,
        }
    }
}

impl Coordinate {
    /// The coordinate of `fact`, which `is_alone` if no table has another beside it.
    pub fn new(
        space: &Space,
        fact: &Fact,
        is_alone: bool,
        action: Action,
        keeper: Keeper,
    ) -> Result<Self, PhaseFault> {
        let (moves, goal_moves) = (action.moves.len(), action.goal_moves.concat());
        let listed = |listing: Listing| Values::new(&listing).ok_or(TOO_LARGE);
        let steps = (keeper.memory / 12).min(keeper.generated / ENTRIES_FOR_A_STEP);
        let limit = (steps / moves.max(1) as u64).clamp(1 << 16, MAX_VALUES as u64) as usize;
        let blame = |fault| if limit < MAX_VALUES { NO_ROOM } else { fault };
        let (reader, values) = match (fact, fact.formula(space, action, is_alone, limit)) {
            (_, Some(formula)) => {
                let listing = Listing { size: formula.size(), goals: 1, ..Listing::default() };
                (Reader::Formula(formula.into()), listed(listing)?)
            }
            (Fact::Places(probes), _) => {
                let (mut marks, mut hashes) = (Vec::new(), Vec::new());
                for Probe { homes, hashes: own } in probes {
                    marks.extend(homes.iter().map(|&home| (u32::from(home), hashes.len() as u32)));
                    hashes.extend(own);
                }
                let list = || list_places(probes, action, limit);
                let values =
                    obtain(bytemuck::cast_slice(&hashes), action, keeper, list).map_err(blame)?;
                (Reader::Places(marks, hashes), values)
            }
            (Fact::Coset, _) => {
                let group =
                    Chain::within(space.degree(), &goal_moves, 32 << 20).ok_or(TOO_LARGE)?;
                let rule = serde_json::to_vec(&(&space.blocking, &space.moves)).unwrap_or_default();
                let values =
                    obtain(&rule, action, keeper, || list_cosets(space, &group, action.moves))?;
                (Reader::Coset(group.into()), values)
            }
            (Fact::Pairing(slots), _) => {
                let partners = Partners::new(space, slots, &goal_moves).ok_or(NO_PARTNERS)?;
                let key =
                    |places: &[Point], m: &[Point]| partners.key(places, |p| m[usize::from(p)]);
                let list = || list_keys(partners.homes.clone(), key, action, limit);
                let values = obtain(&partners.describe(), action, keeper, list).map_err(blame)?;
                (Reader::Partners(partners), values)
            }
            (Fact::Parity(slots), _) => {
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
        if let Reader::Formula(formula) = &reader {
            formula.describe(&mut hasher);
        }
        Ok(Self { reader, values, size, goals, moves, digest: hasher.finalize() })
    }

    /// The points whose places [`Coordinate::key`] reads, of a puzzle that has `degree`.
    pub fn points(&self, degree: usize) -> Vec<Point> {
        match &self.reader {
            Reader::Places(marks, _) => marks.iter().map(|mark| mark.0 as Point).collect(),
            Reader::Parity(parity) => parity.points().collect(),
            Reader::Partners(partners) => partners.homes.clone(),
            Reader::Formula(formula) => formula.points(),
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
            Reader::Formula(formula) => formula.read(state).map(u64::from),
            Reader::Coset(group) => Some(coset_key(group, &Perm::new(state.to_vec())?)),
        }
    }

    /// What gives the value of a key, unless the moves cannot take that to a goal.
    #[inline]
    pub fn finder(&self) -> impl Fn(u64) -> Option<u32> {
        let (is_own, find) = (self.formula().is_some(), self.values.finder());
        move |key| if is_own { Some(key as u32) } else { find(key) }
    }

    /// What works out its moves, if they are not looked up.
    #[inline]
    pub fn formula(&self) -> Option<&Formula> {
        match &self.reader {
            Reader::Formula(formula) => Some(formula),
            _ => None,
        }
    }

    /// What each move makes of value 0, then of value 1, and so on. A formula has none.
    #[inline]
    pub fn steps(&self) -> &[u32] {
        self.values.steps()
    }

    /// What move number `turn` makes of `value`, unless it has a formula.
    #[inline]
    pub fn step(&self, value: u32, turn: usize) -> u32 {
        self.steps()[value as usize * self.moves + turn]
    }

    pub fn bytes(&self) -> u64 {
        self.values.bytes().len() as u64
    }
}
