//! Giving the phases of passes their coordinates and tables, within the memory and the time allowed.

use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rayon::prelude::*;

use super::phase::{BeamPhase, Kind};
use super::scores::{Differences, ScoredPhase, Term};
use crate::coord::{Masks, Spec};
use crate::prune::{ClaimedCoordinate, PhaseTables, Resources, TablePlan};
use crate::solve::error::{Result, SolveError};
use crate::solve::phases::prepare::{self, Needs};

/// A term whose table, if it has one, has no entries yet.
enum TermPlan {
    Table(Box<TablePlan>),
    Differences(Differences),
}

/// The coordinates of a phase, and a plan for each of its scores.
struct Listed {
    coordinates: Vec<ClaimedCoordinate>,
    terms: Vec<TermPlan>,
}

fn list(phase: &BeamPhase, source: &PhaseTables, room: u64) -> Result<Listed> {
    let fault = |error: crate::coord::CoordError| phase.fault(error.into());
    let (mut known, mut terms) = (IndexMap::new(), Vec::new());
    for score in &phase.scores {
        let mut places = Vec::new();
        for spec in &score.specs {
            // A subset is the same whatever its goal moves are.
            let goal_moves = match spec {
                Spec::Subset { .. } => &[],
                _ => &score.moves.goal_moves[..],
            };
            let entry = known.entry((spec, goal_moves));
            places.push(entry.index());
            if let Entry::Vacant(entry) = entry {
                entry.insert(source.coordinate(spec, &score.moves)?.map_err(fault)?);
            }
        }
        let own = Vec::from_iter(places.iter().map(|&place| known[place].coordinate.clone()));
        terms.push(match &score.kind {
            Kind::Table { joint_moves } => {
                let (puzzle, joint_moves) = (&phase.small.cube.puzzle, joint_moves.clone());
                let product = prepare::product(puzzle, own, &score.moves, joint_moves, room);
                let product = product.map_err(fault)?;
                TermPlan::Table(TablePlan { product, places, masks: Masks::none() }.into())
            }
            Kind::Differences { neighbours } => {
                TermPlan::Differences(Differences::new(&places, &own, neighbours))
            }
        });
    }
    Ok(Listed { coordinates: known.into_values().collect(), terms })
}

/// Loads or generates the tables of `phases`, as [`prepare::prepare`] does those of a chain.
pub fn with_tables(
    phases: Vec<BeamPhase>,
    are_large: bool,
    patience: Duration,
    resources: &Resources,
) -> Result<Vec<Arc<ScoredPhase>>> {
    let (room, progress) = (resources.budget.free(), &*resources.progress);
    let entries = prepare::entries_within(patience);
    let cubes = Vec::from_iter(phases.iter().map(|phase| phase.small.clone()));
    let sources = cubes.iter().map(|small| PhaseTables::new(&small.subject, resources, entries));
    let sources = Vec::from_iter(sources);
    progress.begin("preparing the phases", 0, "phases");
    let listed = phases.par_iter().zip(&sources).map(|(phase, source)| {
        SolveError::unless_cancelled(progress)?;
        list(phase, source, room)
    });
    let listed: Vec<_> = listed.collect();
    let listed: Vec<_> = prepare::unless_too_slow(listed.into_iter().collect(), patience)?;
    let mut needs = Needs::default();
    for ((phase, listed), source) in phases.iter().zip(&listed).zip(&sources) {
        for (score, term) in phase.scores.iter().zip(&listed.terms) {
            if let TermPlan::Table(table) = term {
                needs.add(table, &score.moves, source);
            }
        }
    }
    needs.admit(are_large, room, patience, resources)?;
    let mut scored = Vec::new();
    for ((phase, listed), source) in phases.into_iter().zip(listed).zip(&sources) {
        let mut terms = Vec::new();
        for (score, term) in phase.scores.iter().zip(listed.terms) {
            terms.push(match term {
                TermPlan::Table(plan) => {
                    Term::Table(source.table(*plan, &score.moves, &phase.name())?.into())
                }
                TermPlan::Differences(differences) => Term::Differences(differences),
            });
        }
        scored.push(ScoredPhase::new(phase, listed.coordinates, terms).into());
    }
    Ok(scored)
}
