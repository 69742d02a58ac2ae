//! Giving a chain's phases their pruning tables, within the memory and the time that are allowed.

use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::chain::Chain;
use super::coordinates;
use super::ready::{ReadyChain, ReadyPhase};
use super::real_puzzle::RealPuzzle;
use crate::coord::{CoordError, Coordinate, MaskForm, Masks, PhaseMoves, Product, Spec};
use crate::group::Perm;
use crate::prune::{ClaimedCoordinate, PhaseTables, Resources, SPARE, TablePlan};
use crate::solve::chain_error::{ChainError, PhaseFault};
use crate::solve::error::{Result, SolveError};
use crate::store::Subject;
use crate::text;

/// The most coordinates of a phase.
const MAX_COORDINATES: usize = 32;

/// The entries of a table that we choose, where the memory allows.
const CHOSEN_ENTRIES: u64 = 1 << 23;

/// A table with fewer entries is not reduced by symmetry, which would slow its look-ups.
const LEAST_FOLDED: u64 = 1 << 25;

/// About how many entries one core generates in a second.
const ENTRIES_PER_SECOND: f64 = 50e6;

/// The user is told of new tables that take this many bytes.
const NOTED_BYTES: u64 = 64 << 20;

/// A phase whose coordinates are listed, and whose tables have no entries yet.
struct PhasePlan {
    number: usize,
    moves: PhaseMoves,
    coordinates: Vec<ClaimedCoordinate>,
    tables: Vec<TablePlan>,
}

struct Planner<'a> {
    chain: &'a Chain,
    source: &'a PhaseTables<'a>,
    /// Whether the phases get their large tables.
    is_large: bool,
    /// The bytes that were free at the start.
    room: u64,
}

/// The puzzle's symmetries that keep `moves`, each as the number of every move's image.
fn symmetries(puzzle: &RealPuzzle, moves: &[Perm]) -> Vec<Vec<usize>> {
    let images = |s: &Perm| {
        let images = moves.iter().map(|m| m.conjugate(s));
        images.map(|image| moves.iter().position(|m| *m == image)).collect()
    };
    let mut all = Vec::from_iter(puzzle.symmetries.iter().filter_map(|s| images(&s.perm)));
    all.sort_unstable();
    all.dedup();
    all
}

/// The product of `coordinates`, reduced by symmetry if it is large and that fits in `room` bytes.
pub fn product(
    puzzle: &RealPuzzle,
    coordinates: Vec<Arc<Coordinate>>,
    moves: &PhaseMoves,
    joint_moves: Vec<usize>,
    room: u64,
) -> std::result::Result<Product, CoordError> {
    let rows = Product::values(coordinates.split_last().map_or(&[], |(_, leading)| leading));
    let is_folded = Product::values(&coordinates) >= LEAST_FOLDED && rows < (room + SPARE) / 32;
    let mut symmetries = if is_folded { symmetries(puzzle, moves.moves()) } else { Vec::new() };
    let costs = &moves.space.costs;
    symmetries.retain(|image| costs.iter().zip(image).all(|(&cost, &turn)| costs[turn] == cost));
    symmetries.retain(|image| joint_moves.iter().all(|&turn| joint_moves.contains(&image[turn])));
    Product::new(coordinates, &symmetries)?.with_joint_moves(joint_moves)
}

impl Planner<'_> {
    /// The coordinates of each table of the phase with this number.
    fn specs(&self, number: usize, moves: &PhaseMoves) -> Result<Vec<Vec<Spec>>> {
        let (chain, phase) = (self.chain, &self.chain.phases[number]);
        let listed = if self.is_large { &phase.large_tables } else { &phase.tables };
        let colours = chain.goal(number).0;
        if moves.space.blocking.is_some() {
            return Ok(vec![vec![coordinates::with_blocked_moves(colours, moves)]]);
        }
        let mut tables = if listed.is_empty() {
            let entries = CHOSEN_ENTRIES.min(self.room / 8 / chain.phases.len() as u64);
            coordinates::chosen(colours, moves, entries as f64, self.source)
        } else {
            let spec = |list: &String| coordinates::named(&chain.puzzle, list, moves);
            let tables = listed.iter().map(|lists| lists.iter().map(spec).collect());
            let tables: std::result::Result<_, PhaseFault> = tables.collect();
            tables.map_err(|fault| chain.fault(number, fault))?
        };
        // A subset has no move table, so it serves only where no table has it beside another.
        let shared = Vec::from_iter(tables.iter().filter(|t| t.len() > 1).flatten().cloned());
        for spec in tables.iter_mut().flatten().filter(|spec| !shared.contains(spec)) {
            *spec = coordinates::as_subset(spec, moves).unwrap_or(spec.clone());
        }
        Ok(tables)
    }

    fn plan(&self, number: usize) -> Result<PhasePlan> {
        let fault = |fault: PhaseFault| SolveError::from(self.chain.fault(number, fault));
        let moves = self.chain.moves(number);
        let mut specs = indexmap::IndexSet::new();
        let places = |table: Vec<Spec>| table.into_iter().map(|s| specs.insert_full(s).0).collect();
        let tables: Vec<Vec<usize>> = self.specs(number, &moves)?.into_iter().map(places).collect();
        if specs.len() > MAX_COORDINATES {
            let why = "tables: they have more than 32 lists of pieces";
            return Err(fault(PhaseFault::Field(why.into())));
        }
        let list = |spec: &Spec| self.source.coordinate(spec, &moves)?.map_err(|e| fault(e.into()));
        let coordinates: Vec<_> =
            Vec::from_iter(&specs).into_par_iter().map(list).collect::<Result<_>>()?;
        let is_alone = tables.len() == 1;
        let table = |(table, places): (usize, Vec<usize>)| {
            let own = Vec::from_iter(places.iter().map(|&p| coordinates[p].coordinate.clone()));
            let product = product(&self.chain.puzzle, own, &moves, Vec::new(), self.room);
            let product = product.map_err(|error| fault(error.into()))?;
            // Packed masks take four times the memory, which pays only where most nodes are expanded.
            let is_busiest = self.is_large && table == 0 && (number == 0 || is_alone);
            let forms = [MaskForm::Plain, MaskForm::Packed, MaskForm::Closer].into_iter();
            // Closer masks take twice as much again. They are for the weighted moves of a robot.
            let count = if self.chain.is_weighted && number == 0 { 3 } else { 2 };
            let mut forms = forms.take(if is_busiest { count } else { 1 });
            let masks = forms.find_map(|form| Masks::new(form, &product, moves.moves()));
            Ok(TablePlan { product, places, masks: masks.unwrap_or_else(Masks::none) })
        };
        let tables = tables.into_par_iter().enumerate().map(table).collect::<Result<_>>()?;
        Ok(PhasePlan { number, moves, coordinates, tables })
    }
}

/// What it takes to load or generate some tables. They are made in order, and each frees its working
/// space before the next.
#[derive(Default)]
pub struct Needs {
    kept_bytes: u64,
    peak_bytes: u64,
    /// The size of those that the folder lacks.
    new_entries: u64,
    new_bytes: u64,
}

impl Needs {
    fn of(plans: &[PhasePlan], source: &PhaseTables) -> Self {
        let mut needs = Self::default();
        for plan in plans {
            plan.tables.iter().for_each(|table| needs.add(table, &plan.moves, source));
        }
        needs
    }

    pub fn add(&mut self, table: &TablePlan, moves: &PhaseMoves, source: &PhaseTables) {
        let mut bytes = table.bytes();
        if !source.is_stored(table, moves) {
            self.new_entries += table.product.entries() as u64;
            self.new_bytes += bytes;
            bytes = table.peak_bytes();
        }
        self.peak_bytes = self.peak_bytes.max(self.kept_bytes + bytes);
        self.kept_bytes += table.bytes();
    }

    /// Refuses what is past the memory or the `patience`, and else tells the user of many new bytes.
    /// `room` is the bytes that were free before the coordinates were listed.
    pub fn admit(
        &self,
        are_large: bool,
        room: u64,
        patience: Duration,
        resources: &Resources,
    ) -> Result<()> {
        let free = resources.budget.free();
        if self.peak_bytes > free {
            let needed = self.peak_bytes + room.saturating_sub(free);
            return Err(ChainError::NoMemory { needed, allowed: room }.into());
        } else if self.new_entries > entries_within(patience) {
            return Err(SolveError::TooSlow);
        } else if self.new_bytes >= NOTED_BYTES {
            let size = text::bytes(self.new_bytes);
            let kind = if are_large { "larger tables, which now pay," } else { "tables" };
            resources.progress.note(&format!("Generating {size} of {kind} for the chain."));
        }
        Ok(())
    }
}

/// About how many entries one core generates in this time.
pub fn entries_within(patience: Duration) -> u64 {
    (patience.as_secs_f64() * ENTRIES_PER_SECOND) as u64
}

/// `plans`, unless a coordinate has proved too large. With more `patience`, it might not have.
pub fn unless_too_slow<T>(plans: Result<T>, patience: Duration) -> Result<T> {
    match plans {
        Err(error) if error.lacks_room() && patience < Duration::MAX => Err(SolveError::TooSlow),
        plans => plans,
    }
}

/// Loads or generates the tables of `chain`. Given its `small` form, they are the large ones. Fails
/// with [`SolveError::TooSlow`] if generating would take one core longer than `patience`.
pub fn prepare(
    subject: &Subject,
    chain: Arc<Chain>,
    small: Option<&ReadyChain>,
    patience: Duration,
    resources: &Resources,
) -> Result<ReadyChain> {
    let (budget, progress) = (&resources.budget, &*resources.progress);
    let source = PhaseTables::new(subject, resources, entries_within(patience));
    let room = budget.free();
    let planner = Planner { chain: &chain, source: &source, is_large: small.is_some(), room };
    progress.begin("preparing the phases", 0, "phases");
    let is_new = |&number: &usize| small.is_none() || !chain.phases[number].large_tables.is_empty();
    let plan = |number| {
        SolveError::unless_cancelled(progress)?;
        planner.plan(number)
    };
    let plans: Vec<_> = (0..chain.phases.len()).into_par_iter().filter(is_new).map(plan).collect();
    let mut plans: Vec<_> = unless_too_slow(plans.into_iter().collect(), patience)?;
    // Until they fit, tables give up their masks. The first phase is searched most, so it yields last.
    while Needs::of(&plans, &source).peak_bytes > budget.free() {
        let mut tables = plans.iter_mut().flat_map(|plan| &mut plan.tables);
        let Some(last) = tables.rfind(|table| table.masks.form != MaskForm::None) else { break };
        last.masks = Masks::none();
    }
    Needs::of(&plans, &source).admit(small.is_some(), room, patience, resources)?;
    let mut phases = small.map_or(Vec::new(), |small| small.phases.clone());
    for PhasePlan { number, moves, coordinates, tables } in plans {
        let table = |plan| source.table(plan, &moves, &chain.name(number));
        let tables = tables.into_iter().map(table).collect::<crate::store::Result<_>>()?;
        let phase = ReadyPhase::new(&chain, number, &moves, coordinates, tables).into();
        match phases.get_mut(number) {
            Some(small) => *small = phase,
            None => phases.push(phase),
        }
    }
    Ok(ReadyChain { chain, phases })
}
