//! Giving a chain's phases their pruning tables, within the memory and the time that are allowed.

use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::chain::Chain;
use super::coordinates;
use super::ready::{ReadyChain, ReadyPhase};
use crate::coord::{MaskForm, Masks, PhaseMoves, Product, Spec};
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

    /// The puzzle's symmetries that keep `moves`, each as the number of every move's image.
    fn symmetries(&self, moves: &[Perm]) -> Vec<Vec<usize>> {
        let images = |s: &Perm| {
            let images = moves.iter().map(|m| m.conjugate(s));
            images.map(|image| moves.iter().position(|m| *m == image)).collect()
        };
        let all = self.chain.puzzle.symmetries.iter().filter_map(|s| images(&s.perm));
        let mut all = Vec::from_iter(all);
        all.sort_unstable();
        all.dedup();
        all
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
        let table = |(table, places): (usize, Vec<usize>)| {
            let own = Vec::from_iter(places.iter().map(|&p| coordinates[p].coordinate.clone()));
            let rows = Product::values(own.split_last().map_or(&[], |(_, leading)| leading));
            let is_folded =
                Product::values(&own) >= LEAST_FOLDED && rows < (self.room + SPARE) / 32;
            let symmetries = if is_folded { self.symmetries(moves.moves()) } else { Vec::new() };
            let product = Product::new(own, &symmetries).map_err(|error| fault(error.into()))?;
            // Packed masks take four times the memory, which pays only where most nodes are expanded.
            let is_busiest = self.is_large && number == 0 && table == 0;
            let forms = [MaskForm::Plain, MaskForm::Packed].into_iter();
            let mut forms = forms.take(1 + usize::from(is_busiest));
            let masks = forms.find_map(|form| Masks::new(form, &product, moves.moves()));
            Ok(TablePlan { product, places, masks: masks.unwrap_or_else(Masks::none) })
        };
        let tables = tables.into_par_iter().enumerate().map(table).collect::<Result<_>>()?;
        Ok(PhasePlan { number, moves, coordinates, tables })
    }
}

/// The most memory that the tables of `plans` take. They are made in order, and each frees its
/// working space before the next.
fn peak_bytes(plans: &[PhasePlan], source: &PhaseTables) -> u64 {
    let (mut kept, mut peak) = (0, 0);
    for plan in plans {
        for table in &plan.tables {
            let is_new = !source.is_stored(table, &plan.moves);
            peak = peak.max(kept + if is_new { table.peak_bytes() } else { table.bytes() });
            kept += table.bytes();
        }
    }
    peak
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
    let most_new_entries = (patience.as_secs_f64() * ENTRIES_PER_SECOND) as u64;
    let source = PhaseTables::new(subject, resources, most_new_entries);
    let room = budget.free();
    let planner = Planner { chain: &chain, source: &source, is_large: small.is_some(), room };
    progress.begin("preparing the phases", 0, "phases");
    let is_new = |&number: &usize| small.is_none() || !chain.phases[number].large_tables.is_empty();
    let plan = |number| {
        SolveError::unless_cancelled(progress)?;
        planner.plan(number)
    };
    let plans: Vec<_> = (0..chain.phases.len()).into_par_iter().filter(is_new).map(plan).collect();
    let mut plans = match plans.into_iter().collect::<Result<Vec<_>>>() {
        Err(error) if error.lacks_room() && patience < Duration::MAX => Err(SolveError::TooSlow),
        plans => plans,
    }?;
    // Until they fit, tables give up their masks. The first phase is searched most, so it yields last.
    while peak_bytes(&plans, &source) > budget.free() {
        let mut tables = plans.iter_mut().flat_map(|plan| &mut plan.tables);
        let Some(last) = tables.rfind(|table| table.masks.form != MaskForm::None) else {
            let needed = peak_bytes(&plans, &source) + room.saturating_sub(budget.free());
            return Err(ChainError::NoMemory { needed, allowed: room }.into());
        };
        last.masks = Masks::none();
    }
    let (mut new_entries, mut new_bytes) = (0, 0);
    for plan in &plans {
        for table in plan.tables.iter().filter(|table| !source.is_stored(table, &plan.moves)) {
            new_entries += table.product.entries() as u64;
            new_bytes += table.bytes();
        }
    }
    if new_entries > most_new_entries {
        return Err(SolveError::TooSlow);
    } else if new_bytes >= NOTED_BYTES {
        let kind = if small.is_some() { "larger tables, which now pay," } else { "tables" };
        progress.note(&format!("Generating {} of {kind} for the chain.", text::bytes(new_bytes)));
    }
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
