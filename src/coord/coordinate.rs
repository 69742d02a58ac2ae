//! One coordinate: reading its value from a state, and stepping that by a move.
//!
//! Its values are found by making the phase's moves from the goals, which come first. So a state
//! whose value is unknown cannot reach a goal by those moves. A state is read in two steps, to a key
//! and from that to its value, so that a search can have many of the second in flight.

use std::sync::Arc;

use super::CoordError;
use super::keys::Keys;
use super::listing::Listing;
use super::pairing::Pairing;
use super::spec::{PhaseMoves, Spec};
use super::subset::Subset;
use super::values::Values;
use crate::group::{Point, StabiliserChain};
use crate::space::Space;
use crate::sys::pages::Pages;

/// The most values of a coordinate that has a move table.
pub const MAX_VALUES: usize = 1 << 22;

/// The most values of one that is listed with whole permutations.
const MAX_COSETS: usize = 1 << 18;

/// Works out the moves of a coordinate that has too many values for a move table.
pub enum Formula {
    Pairing(Pairing),
    Subset(Subset),
}

impl Formula {
    /// A function that gives the value which each move, by its number, makes of `value`.
    #[inline(always)]
    pub fn stepper(&self, value: u32) -> impl Fn(usize) -> u32 {
        let partners = if let Self::Pairing(pairing) = self { pairing.partners(value) } else { 0 };
        move |turn| match self {
            Self::Pairing(pairing) => pairing.step(partners, turn),
            Self::Subset(subset) => subset.step(value, turn),
        }
    }

    /// The entry of `value` in its table. That of the goal is the first.
    #[inline(always)]
    pub fn entry(&self, value: u32) -> u32 {
        match self {
            Self::Pairing(_) => value,
            Self::Subset(subset) => subset.entry(value),
        }
    }
}

enum Stepping {
    Table(Keys, Values),
    Formula(Box<Formula>),
}

pub struct Coordinate {
    pub spec: Spec,
    stepping: Stepping,
    pub size: usize,
    /// The values below this are goals.
    pub goals: usize,
    pub moves: usize,
    /// The cost of each move, and whether each can be undone at that cost.
    pub costs: Vec<u8>,
    pub has_inverses_at_cost: bool,
    /// Where moves can be blocked: the value that a blocked move gives.
    pub dead_end: Option<u32>,
    degree: usize,
}

/// The keys of `spec`, unless it has a formula.
fn keys_of(spec: &Spec, phase: &PhaseMoves) -> Result<Keys, CoordError> {
    let space = &phase.space;
    Ok(match spec {
        Spec::Coset => {
            let group =
                StabiliserChain::within(space.degree(), &phase.goal_moves.concat(), 32 << 20);
            Keys::Coset(group.ok_or(CoordError::TooManyValues)?.into())
        }
        Spec::Shape { colours } => {
            Keys::Shape(Space { colours: colours.clone(), ..space.clone() }.into())
        }
        _ if space.blocking.is_some() => return Err(CoordError::Unfit),
        Spec::Places { sets } => Keys::of_places(space, sets),
        Spec::Parity { pieces, slots } => Keys::of_parity(space, pieces, slots),
        Spec::Partners { homes, together } => Keys::of_partners(space, homes, *together),
        Spec::Subset { .. } | Spec::Pairing { .. } => return Err(CoordError::Unfit),
    })
}

impl Coordinate {
    /// The coordinate of `spec`. Unless it has a formula, its values are listed, up to `limit`.
    pub fn new(spec: &Spec, phase: &PhaseMoves, limit: usize) -> Result<Self, CoordError> {
        let formula = match spec {
            Spec::Subset { homes } => Subset::new(homes, phase).map(Formula::Subset),
            Spec::Pairing { pairs } => Pairing::new(pairs, phase).map(Formula::Pairing),
            _ => None,
        };
        if let Some(formula) = formula {
            return Ok(Self::with(spec, phase, Stepping::Formula(formula.into())));
        }
        let keys = keys_of(spec, phase)?;
        let most = if phase.space.blocking.is_some() { MAX_COSETS } else { MAX_VALUES };
        let too_many = if limit < most { CoordError::NoRoom } else { CoordError::TooManyValues };
        let mut listing = Listing::new(&keys, phase, limit.min(most)).ok_or(too_many)?;
        if listing.goals > 1 && phase.space.blocking.is_none() {
            listing.merge();
        }
        let values = Values::new(&listing, phase.moves().len()).ok_or(CoordError::NoRoom)?;
        Ok(Self::with(spec, phase, Stepping::Table(keys, values)))
    }

    /// The coordinate of `spec`, whose [`Coordinate::move_table`] starts `pages`.
    pub fn stored(spec: &Spec, phase: &PhaseMoves, pages: Arc<Pages>) -> Result<Self, CoordError> {
        let values = Values::read(pages, phase.moves().len()).ok_or(CoordError::Unfit)?;
        Ok(Self::with(spec, phase, Stepping::Table(keys_of(spec, phase)?, values)))
    }

    /// How many values `spec` has and how many of them are goals, before any are merged. `None` if
    /// they are more than `limit`.
    pub fn count(spec: &Spec, phase: &PhaseMoves, limit: usize) -> Option<(usize, usize)> {
        let listing = Listing::new(&keys_of(spec, phase).ok()?, phase, limit)?;
        Some((listing.size, listing.goals))
    }

    fn with(spec: &Spec, phase: &PhaseMoves, stepping: Stepping) -> Self {
        let (size, goals) = match &stepping {
            Stepping::Table(_, values) => (values.size, values.goals),
            Stepping::Formula(formula) => match &**formula {
                Formula::Pairing(pairing) => (pairing.size(), 1),
                Formula::Subset(subset) => (subset.size, 1),
            },
        };
        Self {
            spec: spec.clone(),
            stepping,
            size,
            goals,
            moves: phase.moves().len(),
            costs: (0..phase.moves().len()).map(|turn| phase.space.cost(turn)).collect(),
            has_inverses_at_cost: !phase.space.has_costs() || phase.space.has_inverses_at_cost(),
            dead_end: phase.space.blocking.is_some().then_some(size as u32 - 1),
            degree: phase.space.degree(),
        }
    }

    /// The stickers whose places [`Coordinate::key`] reads.
    pub fn homes(&self) -> Vec<Point> {
        match (&self.stepping, &self.spec) {
            (Stepping::Table(keys, _), _) => keys.homes(self.degree),
            (_, Spec::Subset { homes }) => homes.clone(),
            (_, Spec::Pairing { pairs }) => pairs.as_flattened().to_vec(),
            _ => unreachable!("no other kind has a formula"),
        }
    }

    /// The key of `state`. `None` if it is plain that it has no value.
    #[inline]
    pub fn key(&self, state: &[Point]) -> Option<u64> {
        match &self.stepping {
            Stepping::Table(keys, _) => keys.key(self.degree, |_, home| state[usize::from(home)]),
            Stepping::Formula(formula) => match &**formula {
                Formula::Pairing(pairing) => pairing.read(state).map(u64::from),
                Formula::Subset(subset) => subset.read(state).map(u64::from),
            },
        }
    }

    /// A function that gives the value of a key, unless the moves cannot take that to a goal.
    #[inline]
    pub fn finder(&self) -> impl Fn(u64) -> Option<u32> {
        let find = self.values().map(Values::finder);
        move |key| find.as_ref().map_or(Some(key as u32), |find| find(key))
    }

    /// The value of `state`, unless the moves cannot take it to a goal.
    pub fn value(&self, state: &[Point]) -> Option<u32> {
        self.key(state).and_then(self.finder())
    }

    #[inline]
    fn values(&self) -> Option<&Values> {
        match &self.stepping {
            Stepping::Table(_, values) => Some(values),
            Stepping::Formula(_) => None,
        }
    }

    #[inline]
    pub fn formula(&self) -> Option<&Formula> {
        match &self.stepping {
            Stepping::Formula(formula) => Some(formula),
            Stepping::Table(..) => None,
        }
    }

    /// The outcome of each move from value 0, then from value 1, and so on. A formula has none.
    #[inline]
    pub fn steps(&self) -> &[u32] {
        self.values().map_or(&[], Values::steps)
    }

    /// The value that move number `turn` makes of `value`, by the move table.
    #[inline]
    pub fn step(&self, value: u32, turn: usize) -> u32 {
        self.steps()[value as usize * self.moves + turn]
    }

    /// A function that gives the column which each move, by its number, takes `column` to. A column
    /// is a value, or under a formula that value's entry.
    #[inline(always)]
    pub fn column_stepper(&self, column: u32) -> impl Fn(usize) -> u32 {
        let steps = self.steps().get(column as usize * self.moves..).unwrap_or_default();
        let by_formula = self.formula().map(|formula| match formula {
            Formula::Pairing(_) => (formula, formula.stepper(column)),
            Formula::Subset(subset) => (formula, formula.stepper(subset.value(column))),
        });
        move |turn| match &by_formula {
            Some((formula, step)) => formula.entry(step(turn)),
            None => steps[turn],
        }
    }

    /// Its keys and its move table, as a file stores them. A formula has none.
    pub fn move_table(&self) -> &[u8] {
        self.values().map_or(&[], Values::bytes)
    }

    /// Whether it reads and steps every state as `other` does, which has the same spec.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.values().zip(other.values()).is_some_and(|(own, theirs)| own.agree_with(theirs))
    }
}
