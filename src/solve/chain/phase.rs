//! A phase with its tables, and a chain of those.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::bound::{Bound, Design, Form};
use super::candidate::Images;
use super::coordinate::{Coordinate, Fact};
use super::facts;
use super::keeper::Keeper;
use super::layout::Layout;
use super::listing::Action;
use super::masks::Masks;
use super::outline::{self, Outline, OwnGoal};
use super::slopes;
use super::turns::keeps_colours;
use super::views::{self, View};
use crate::canonical::{Canonical, Pair};
use crate::group::{Perm, Point};
use crate::reach::{Lift, Membership};
use crate::solve::chain_error::{ChainError, PhaseFault};
use crate::space::Space;

/// The most coordinates of a phase.
const MAX_COORDINATES: usize = 32;

/// The entries of a table that we choose, where the memory allows.
const CHOSEN_ENTRIES: u64 = 1 << 23;

/// Once so many states that its tables know were all in a phase's group, few more are tested.
const TRUSTED: u32 = 256;

pub struct Phase {
    pub moves: Vec<Perm>,
    pub images: Vec<Images>,
    /// How many of the puzzle's moves each is, unless all are one.
    costs: Option<Vec<usize>>,
    /// For each move, and last for none, a bit for each move that may follow.
    pub follows: Vec<u64>,
    /// The moves that may end it. Any other would start from a goal.
    pub endings: u64,
    pub views: Vec<View>,
    /// A state that is searched this deep is also tried with premoves.
    pub premoves: usize,
    /// How many shares of the work it gets.
    pub share: u64,
    pub coordinates: Vec<Arc<Coordinate>>,
    /// The points whose places those read.
    pub watched: Vec<Point>,
    pub bounds: Vec<Bound>,
    /// Its goal, if it has one of its own.
    goal: Option<OwnGoal>,
    /// The colours of the solved puzzle, if it is the last. Otherwise the next phase is the judge.
    solved: Option<Vec<u32>>,
    /// The group of its moves, if that is all that it can solve.
    group: Option<Membership>,
    admitted: AtomicU32,
    has_refused: AtomicBool,
    bytes: u64,
}

/// A phase whose tables have no entries yet.
struct Draft(Phase, Vec<Design>);

fn follows(space: &Space, moves: &[Perm]) -> Vec<u64> {
    let space = Space { slots: space.slots.clone(), moves: moves.to_vec(), ..Space::default() };
    let canonical = Canonical::new(space.into());
    let after = |last: usize| {
        mask(moves.len(), |next| match canonical.pair(last, next) {
            Pair::Cancels | Pair::Merges(_) => false,
            Pair::Commutes => next >= last,
            Pair::Unrelated => true,
        })
    };
    (0..moves.len()).map(after).chain([mask(moves.len(), |_| true)]).collect()
}

fn mask(count: usize, has: impl Fn(usize) -> bool) -> u64 {
    (0..count).filter(|&bit| has(bit)).map(|bit| 1 << bit).sum()
}

/// The coordinates of a phase, and its tables. They are its large ones if it `is_large`.
fn designs(
    outline: &Outline,
    number: usize,
    is_large: bool,
    keeper: Keeper,
) -> Result<(Vec<Arc<Coordinate>>, Vec<Design>), PhaseFault> {
    let (turns, own) = (&*outline.turns, &outline.phases[number]);
    let (space, moves, (colours, goal_moves)) = (&*turns.space, &own.moves, outline.goal(number));
    let action = Action { moves, goal_moves: &goal_moves };
    let listed = if is_large { &own.large_tables } else { &own.tables };
    let tables = if number == 0 && space.blocking.is_some() {
        vec![vec![Fact::Coset]]
    } else if listed.is_empty() {
        let entries = CHOSEN_ENTRIES.min(keeper.memory / 8 / outline.phases.len() as u64);
        facts::chosen(space, colours, action, entries as f64)
    } else {
        let table = |lists: &Vec<String>| {
            lists.iter().map(|list| facts::named(turns, list, moves)).collect()
        };
        listed.iter().map(table).collect::<Result<_, _>>()?
    };
    let mut facts: Vec<Fact> = Vec::new();
    let mut place = |fact: Fact| {
        let known = facts.iter().position(|known| *known == fact);
        facts.extend(known.is_none().then_some(fact));
        known.unwrap_or(facts.len() - 1)
    };
    let tables = tables.into_iter().map(|table| Vec::from_iter(table.into_iter().map(&mut place)));
    let tables = Vec::from_iter(tables);
    if facts.len() > MAX_COORDINATES {
        return Err(PhaseFault::Field("tables: they have more than 32 lists of pieces".into()));
    }
    let coordinate = |(place, fact)| {
        let is_alone = tables.iter().all(|table| table.len() == 1 || !table.contains(&place));
        Coordinate::new(space, fact, is_alone, action, keeper).map(Arc::new)
    };
    let coordinates: Vec<_> =
        facts.par_iter().enumerate().map(coordinate).collect::<Result<_, _>>()?;

    let image = |s: &Perm| {
        let images = moves.iter().map(|m| m.conjugate(s));
        images.map(|image| moves.iter().position(|m| *m == image)).collect()
    };
    let mut symmetries: Vec<Vec<usize>> =
        turns.symmetries.iter().filter_map(|s| image(&s.perm)).collect();
    symmetries.sort_unstable();
    symmetries.dedup();
    let design = |(table, places): (usize, Vec<usize>)| {
        let own = places.iter().map(|&place| coordinates[place].clone()).collect();
        let layout = Layout::new(own, &symmetries)?;
        // Masks take four times the memory, which pays only where most nodes are expanded.
        let masks =
            (is_large && number == 0 && table == 0).then(|| Masks::new(&layout, moves)).flatten();
        let plain = if slopes::suit(&layout) { Form::Slopes } else { Form::Depths };
        Ok(Design { layout, places, form: masks.map_or(plain, Form::Masks) })
    };
    let designs = tables.into_par_iter().enumerate().map(design).collect::<Result<_, _>>()?;
    Ok((coordinates, designs))
}

impl Draft {
    fn new(
        outline: &Outline,
        number: usize,
        is_large: bool,
        keeper: Keeper,
    ) -> Result<Self, PhaseFault> {
        let (turns, own, next) =
            (&*outline.turns, &outline.phases[number], outline.phases.get(number + 1));
        let (space, moves, (colours, goal_moves)) =
            (&*turns.space, &own.moves, outline.goal(number));
        let (coordinates, designs) = designs(outline, number, is_large, keeper)?;
        let mut watched = Vec::from_iter(coordinates.iter().flat_map(|c| c.points(space.degree())));
        watched.sort_unstable();
        watched.dedup();
        let keeps_goal = |m: &Perm| match &own.own_goal {
            Some(goal) => goal.is_kept_by(m),
            None => next.is_some_and(|next| next.moves.contains(m)),
        };
        let is_blocked = number == 0 && space.blocking.is_some();
        let group = (!is_blocked).then(|| outline::group(turns, colours, moves)).filter(|group| {
            goal_moves.iter().flatten().all(|m| !matches!(group.lift(m), Lift::Impossible))
        });
        let takes_premoves = !outline.shows_phases
            && space.blocking.is_none()
            && moves.iter().all(|m| turns.has_alike_solved(m));
        let costs = Vec::from_iter(own.words.iter().map(Vec::len));
        let phase = Phase {
            moves: moves.clone(),
            images: moves
                .iter()
                .map(|m| std::array::from_fn(|p| *m.get(p).unwrap_or(&0)))
                .collect(),
            costs: costs.iter().any(|&cost| cost != 1).then_some(costs),
            follows: follows(space, moves),
            endings: mask(moves.len(), |turn| !keeps_goal(&moves[turn])),
            views: views::of_phase(outline, number),
            premoves: own.premoves.filter(|_| takes_premoves).unwrap_or(usize::MAX),
            share: own.share.unwrap_or(1),
            bytes: coordinates.iter().map(|coordinate| coordinate.bytes()).sum(),
            coordinates,
            watched,
            bounds: Vec::new(),
            goal: own.own_goal.clone(),
            solved: next.is_none().then(|| colours.to_vec()),
            group,
            admitted: AtomicU32::new(0),
            has_refused: AtomicBool::new(number == 0),
        };
        Ok(Self(phase, designs))
    }

    /// The memory that it keeps once it has its tables.
    fn bytes(&self) -> u64 {
        self.0.bytes + self.1.iter().map(Design::length).sum::<u64>()
    }
}

/// The most memory that `drafts` take. Their tables are generated in order, and each frees its working
/// space before the next.
fn peak_bytes(drafts: &[(usize, Draft)]) -> u64 {
    let mut kept: u64 = drafts.iter().map(|(_, draft)| draft.0.bytes).sum();
    let mut peak = kept;
    for design in drafts.iter().flat_map(|(_, draft)| &draft.1) {
        peak = peak.max(kept + design.bytes());
        kept += design.length();
    }
    peak
}

impl Phase {
    /// How many of the puzzle's moves these are.
    #[inline]
    pub fn cost(&self, moves: &[u8]) -> usize {
        let sum = |costs: &Vec<usize>| moves.iter().map(|&turn| costs[usize::from(turn)]).sum();
        self.costs.as_ref().map_or(moves.len(), sum)
    }

    /// Whether its moves can solve `state`, which its tables know. They may not see a parity.
    pub fn admits(&self, state: &[Point]) -> bool {
        let count = self.admitted.fetch_add(1, Relaxed);
        let is_trusted =
            count >= TRUSTED && !count.is_multiple_of(32) && !self.has_refused.load(Relaxed);
        let refuses = !is_trusted
            && (self.group.as_ref().zip(Perm::new(state.to_vec())))
                .is_some_and(|(group, state)| matches!(group.lift(&state), Lift::Impossible));
        self.has_refused.fetch_or(refuses, Relaxed);
        !refuses
    }

    pub fn has_own_goal(&self) -> bool {
        self.goal.is_some()
    }

    /// Whether `state`, at which all its bounds are 0, may end it.
    #[inline]
    pub fn may_end(&self, state: &[Point]) -> bool {
        self.goal.as_ref().is_none_or(|goal| goal.has(state))
            && self.solved.as_ref().is_none_or(|colours| keeps_colours(colours, state))
    }
}

/// Phases that are ready to be searched.
#[derive(Clone)]
pub struct Phases {
    pub outline: Arc<Outline>,
    pub list: Vec<Arc<Phase>>,
}

impl Phases {
    /// Loads or generates the tables of `outline`. Given its `small` form, they are the large ones.
    pub fn new(
        outline: Arc<Outline>,
        small: Option<&Self>,
        keeper: Keeper,
    ) -> Result<Self, ChainError> {
        keeper.progress.begin("preparing the phases", 0, "phases");
        let is_new =
            |&number: &usize| small.is_none() || !outline.phases[number].large_tables.is_empty();
        let draft = |number| match keeper.progress.cancelled() {
            true => Err(ChainError::Cancelled),
            false => Draft::new(&outline, number, small.is_some(), keeper)
                .map(|draft| (number, draft))
                .map_err(|fault| outline.fault(number, fault)),
        };
        let drafts: Vec<_> =
            (0..outline.phases.len()).into_par_iter().filter(is_new).map(draft).collect();
        let mut drafts: Vec<(usize, Draft)> = drafts.into_iter().collect::<Result<_, _>>()?;
        let mut list = small.map_or(Vec::new(), |small| small.list.clone());
        let held: u64 = list.iter().map(|phase| phase.bytes).sum();
        let needed = |drafts: &[(usize, Draft)]| held + peak_bytes(drafts);
        // Until they fit, tables hold only depths. The first phase is searched most, so it yields last.
        while needed(&drafts) > keeper.memory {
            let mut designs = drafts.iter_mut().flat_map(|(_, draft)| &mut draft.1);
            let last = designs.rfind(|design| !matches!(design.form, Form::Depths));
            let Some(design) = last else { break };
            design.form = Form::Depths;
        }
        let designs = drafts.iter().flat_map(|(_, draft)| &draft.1);
        let missing =
            designs.filter(|design| design.file(keeper).is_none_or(|file| file.size().is_none()));
        let missing: u64 = missing.map(|design| design.layout.entries() as u64).sum();
        if needed(&drafts) > keeper.memory || missing > keeper.generated {
            return Err(ChainError::NoMemory { needed: needed(&drafts), allowed: keeper.memory });
        }
        for (number, draft) in drafts {
            let bytes = draft.bytes();
            let (Draft(phase, designs), name) = (draft, outline.name(number));
            let bounds = designs.into_iter().map(|design| Bound::new(design, &name, keeper));
            let phase = Phase { bounds: bounds.collect::<Result<_, _>>()?, bytes, ..phase }.into();
            match list.get_mut(number) {
                Some(small) => *small = phase,
                None => list.push(phase),
            }
        }
        keeper.progress.end();
        Ok(Self { outline, list })
    }
}
