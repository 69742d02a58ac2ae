//! Choosing pruning tables for a budget of entries.
//!
//! Each abstraction takes as many pieces of one orbit as its share of the budget holds, and goes on
//! to other orbits if that one is used up. Abstractions are added until every piece is tracked by
//! some view. Views through symmetries cost no memory, so they are taken first.

use super::abstraction::{Abstraction, View};
use super::placements::{Placements, Tracked};
use crate::group::{Perm, Point};
use crate::solve::shapes::Shapes;
use crate::space::{Keeping, Pieces, Space, Symmetries};

/// More views than this cost more in look-ups than they prune. Only the biggest puzzles have more
/// orbits, and those with the most classes go first.
const MAX_VIEWS: usize = 96;
/// Up to this many views, those that add no new piece are still worth their look-ups.
const AMPLE_VIEWS: usize = 16;
/// A smaller table than this holds hardly more than one piece.
const LEAST_SHARE: f64 = 1024.0;

/// Tables to generate, and how to use them.
#[derive(Default)]
pub struct Plan {
    /// Each table's space, and at most how many entries it has.
    pub tables: Vec<(Space, f64)>,
    /// Each view, with the number of its table.
    pub views: Vec<(usize, View)>,
    /// Whether one table holds the whole space, so that no plan can be better.
    pub exact: bool,
}

impl Plan {
    fn entries(&self) -> f64 {
        self.tables.iter().map(|(_, entries)| entries).sum()
    }
}

pub struct Planner<'a> {
    space: &'a Space,
    pieces: &'a Pieces,
    /// The symmetries that keep the moves. Each abstraction tests whether they suit its own colours.
    symmetries: Vec<Perm>,
    /// Where the moves take each piece, if none is ever blocked.
    unblocked: Placements,
    /// The number of shapes, and where the loops of the solved shape take each piece.
    blocked: Option<(f64, Placements)>,
}

/// A plan in the making.
struct PartialPlan {
    plan: Plan,
    /// For each class, whether a view tracks it or none can.
    covered: Vec<bool>,
    /// The classes that each view tracks, ascending.
    seen: Vec<Vec<usize>>,
}

impl<'a> Planner<'a> {
    pub fn new(space: &'a Space, pieces: &'a Pieces, shapes: Option<&Shapes>) -> Self {
        let blocked = shapes.map(|shapes| {
            let count = shapes.graph.shapes().len() as f64;
            (count, Placements::new(space, pieces, &shapes.generators()))
        });
        let symmetries = Symmetries::listed(space, Keeping::Moves).perms;
        let unblocked = Placements::new(space, pieces, &space.moves);
        Self { space, pieces, symmetries, unblocked, blocked }
    }

    /// A plan whose tables have at most `budget` entries together.
    pub fn plan(&self, budget: f64) -> Plan {
        let mut share = budget;
        loop {
            let last = share <= LEAST_SHARE;
            let (plan, complete) = self.cover(share, budget);
            if complete || last {
                return plan;
            }
            share /= 2.0;
        }
    }

    /// Abstractions of at most `share` entries each, and whether the budget held all that were
    /// wanted.
    fn cover(&self, share: f64, budget: f64) -> (Plan, bool) {
        let pieces = self.pieces;
        // An abstraction that knows the shape has an entry for each shape and placement. That is
        // worth it only if its share still leaves 16 placements for each shape.
        let blocked = (self.blocked.as_ref()).filter(|(shapes, _)| shapes * 16.0 <= share);
        let size = |tracked: &[Tracked]| match blocked {
            Some((shapes, placements)) => shapes * placements.count(pieces, tracked),
            None => self.unblocked.count(pieces, tracked),
        };
        let mut partial = PartialPlan {
            plan: Plan::default(),
            covered: vec![false; pieces.classes.len()],
            seen: Vec::new(),
        };
        let mut abstractions = Vec::new();
        while partial.seen.len() < MAX_VIEWS {
            let wanted = self.wanted(&partial.covered);
            let Some(&first) = wanted.first().filter(|&&class| !partial.covered[class]) else {
                break;
            };
            partial.covered[first] = true;
            let tracked = self.fill(&wanted, |tracked| size(tracked) <= share);
            let abstraction = Abstraction::new(self.space, pieces, &tracked, blocked.is_some());
            let Some(abstraction) = abstraction else { continue };
            let known = partial.plan.tables.iter().position(|t| t.0 == abstraction.space);
            let table = known.unwrap_or(partial.plan.tables.len());
            if known.is_none() {
                if partial.plan.entries() + size(&tracked) > budget {
                    return (partial.plan, false);
                }
                (partial.plan.tables).push((abstraction.space.clone(), size(&tracked)));
            }
            partial.plan.exact |= tracked.len() == pieces.classes.len()
                && tracked.iter().all(|tracked| tracked.turned)
                && blocked.is_some() == self.space.blocking.is_some();
            let identity = [Perm::identity(self.space.degree())];
            self.add_views(&mut partial, table, &abstraction, &tracked, &identity, 0);
            if blocked.is_none() {
                // A further view is taken only if a third of its pieces are not tracked yet.
                let symmetries = &self.symmetries;
                let fresh = tracked.len().div_ceil(3);
                self.add_views(&mut partial, table, &abstraction, &tracked, symmetries, fresh);
                abstractions.push((table, abstraction, tracked));
            }
        }
        self.add_spare_views(&mut partial, &abstractions);
        (partial.plan, true)
    }

    /// Every class, in the order in which the next abstraction should take them: orbit by orbit
    /// from the least covered, and in each the uncovered first.
    fn wanted(&self, covered: &[bool]) -> Vec<usize> {
        let mut orbits: Vec<&Vec<usize>> = self.pieces.orbits.iter().collect();
        orbits.sort_by_cached_key(|classes| {
            let done = classes.iter().filter(|&&class| covered[class]).count();
            (done * 4096 / classes.len(), usize::MAX - classes.len())
        });
        let in_order = |classes: &Vec<usize>| {
            let mut classes = classes.clone();
            classes.sort_by_cached_key(|&class| covered[class]);
            classes
        };
        orbits.into_iter().flat_map(in_order).collect()
    }

    /// As many of `wanted` as fit, from the first on.
    fn fill(&self, wanted: &[usize], fits: impl Fn(&[Tracked]) -> bool) -> Vec<Tracked> {
        let mut tracked = Vec::new();
        for &class in wanted {
            // Where there is no room for a piece's turn, there may be for its place.
            let added = [true, false].into_iter().any(|turned| {
                tracked.push(Tracked { class, turned });
                fits(&tracked) || tracked.pop().is_none()
            });
            if !added {
                break;
            }
        }
        tracked
    }

    /// Adds views of `abstraction`, those with the most uncovered classes first, while they have
    /// `fresh`.
    fn add_views(
        &self,
        partial: &mut PartialPlan,
        table: usize,
        abstraction: &Abstraction,
        tracked: &[Tracked],
        symmetries: &[Perm],
        fresh: usize,
    ) {
        let mut images: Vec<_> = (symmetries.iter().map(|s| (s, self.image(tracked, s)))).collect();
        while partial.seen.len() < MAX_VIEWS {
            let gain = |classes: &[usize]| classes.iter().filter(|&&c| !partial.covered[c]).count();
            let best = (0..images.len()).max_by_key(|&i| gain(&images[i].1));
            let Some(best) = best.filter(|&best| gain(&images[best].1) >= fresh) else {
                return;
            };
            let (symmetry, classes) = images.swap_remove(best);
            if let Some(view) = abstraction.view(self.space, self.pieces, symmetry) {
                partial.add(table, view, classes);
            }
        }
    }

    /// Adds further views of the same tables, a table at a time in turn.
    fn add_spare_views(
        &self,
        partial: &mut PartialPlan,
        abstractions: &[(usize, Abstraction, Vec<Tracked>)],
    ) {
        for symmetry in &self.symmetries {
            for (table, abstraction, tracked) in abstractions {
                let classes = self.image(tracked, symmetry);
                if partial.seen.len() < AMPLE_VIEWS
                    && !partial.seen.contains(&classes)
                    && let Some(view) = abstraction.view(self.space, self.pieces, symmetry)
                {
                    partial.add(*table, view, classes);
                }
            }
        }
    }

    /// The classes that `symmetry` takes the tracked ones to, ascending.
    fn image(&self, tracked: &[Tracked], symmetry: &Perm) -> Vec<usize> {
        let pieces = self.pieces;
        let image = |tracked: &Tracked| {
            let point = pieces.ranges[pieces.classes[tracked.class].slots[0]].start;
            pieces.class_of[self.space.slot_of(symmetry.at(point as Point))]
        };
        let mut classes: Vec<usize> = tracked.iter().map(image).collect();
        classes.sort_unstable();
        classes
    }
}

impl PartialPlan {
    fn add(&mut self, table: usize, view: View, classes: Vec<usize>) {
        classes.iter().for_each(|&class| self.covered[class] = true);
        self.plan.views.push((table, view));
        self.seen.push(classes);
    }
}
