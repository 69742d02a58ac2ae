//! Abstractions: coarser colourings of a space, and the ways to look a state up in their tables.
//!
//! A solution of the space solves each abstraction too, so an abstraction's depth is a lower bound.
//! One table often serves several sets of pieces, which symmetries of the puzzle take to its own.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::placements::Tracked;
use crate::group::{Perm, Point};
use crate::space::{Lens, Pieces, Projection, Space};

/// A coarser colouring of some orbits, as a space of its own.
pub struct Abstraction {
    /// The space to tabulate. It has each move once, so that like orbits give equal spaces.
    pub space: Space,
    lens: Lens,
    /// The colour of each point that the lens sees.
    colours: Vec<u32>,
    projection: Arc<Projection>,
}

/// A map of states and moves into an abstraction's space.
#[derive(Clone)]
pub struct View {
    lens: Lens,
    projection: Arc<Projection>,
    /// The different things that the moves do in this view.
    pub effects: Vec<Perm>,
    /// For each move of the whole space, the number of its effect.
    pub effect_of: Vec<usize>,
}

impl View {
    /// `state` in the abstraction's space. `None` if no moves give it.
    pub fn see(&self, state: &Perm) -> Option<Perm> {
        self.projection.project(&self.lens.restrict(state)?)
    }
}

impl Abstraction {
    /// The abstraction that tracks these classes and, if `blocked`, keeps the rule that blocks moves.
    pub fn new(space: &Space, pieces: &Pieces, tracked: &[Tracked], blocked: bool) -> Option<Self> {
        let rule = space.blocking.as_ref().filter(|_| blocked);
        let orbit_of = |p: Point| pieces.classes[pieces.class_of[space.slot_of(p)]].orbit;
        let mut orbits: Vec<usize> = match rule {
            Some(_) => (0..pieces.orbits.len()).collect(),
            None => tracked.iter().map(|t| pieces.classes[t.class].orbit).collect(),
        };
        orbits.sort_unstable();
        orbits.dedup();
        let lens = Lens::new(space.degree(), pieces.points(&orbits));

        let mut numbers = FxHashMap::default();
        let colour = |&p: &Point| {
            let class = pieces.class_of[space.slot_of(p)];
            let tracked = tracked.iter().find(|tracked| tracked.class == class);
            let side = |t: &Tracked| t.turned.then_some(space.colours[usize::from(p)]);
            let fresh = numbers.len() as u32;
            *(numbers.entry((orbit_of(p), tracked.map(|t| (class, side(t)))))).or_insert(fresh)
        };
        let colours: Vec<u32> = lens.points().iter().map(colour).collect();
        let coarse =
            Space { colours: colours.clone(), blocking: rule.cloned(), ..lens.space(space)? };
        let (mut small, projection) = coarse.shrink()?;
        if rule.is_none() {
            let mut turns = small.distinct_moves();
            turns.retain(|&turn| !small.moves[turn].is_identity());
            turns.sort_unstable_by_key(|&turn| &small.moves[turn]);
            let costs = turns.iter().map(|&turn| small.cost(turn)).collect();
            let moves = turns.iter().map(|&turn| small.moves[turn].clone()).collect();
            small = Space { moves, ..small }.with_costs(costs);
        }
        for goal in std::mem::take(&mut small.goals) {
            if !small.goals.iter().any(|known| small.same_state(known, &goal)) {
                small.goals.push(goal);
            }
        }
        (small.degree() > 0).then(|| Self {
            space: small,
            lens,
            colours,
            projection: Arc::new(projection),
        })
    }

    /// The view that tracks the images of the abstraction's pieces under `symmetry`, if the
    /// abstraction's depths are lower bounds for it. `symmetry` must keep the moves.
    pub fn view(&self, space: &Space, pieces: &Pieces, symmetry: &Perm) -> Option<View> {
        let mut view = View {
            lens: self.lens.turned(symmetry),
            projection: self.projection.clone(),
            effects: Vec::new(),
            effect_of: Vec::new(),
        };
        let mut coarser = FxHashMap::default();
        for (&p, &colour) in view.lens.points().iter().zip(&self.colours) {
            let class = pieces.class_of[space.slot_of(p)];
            let fine = (class, space.colours[usize::from(p)]);
            if *coarser.entry(fine).or_insert(colour) != colour {
                return None;
            }
        }
        for goal in &space.goals {
            view.see(goal).filter(|goal| self.space.is_goal(goal))?;
        }
        for goals in &space.goal_subgroups {
            let seen = goals.map(self.space.degree(), |g| view.see(g))?;
            let mut own = self.space.goal_subgroups.iter();
            own.find(|own| {
                own.subgroup.is_same(&seen.subgroup) && own.has(&self.space, &seen.goal)
            })?;
        }
        let mut numbers = FxHashMap::default();
        for m in &space.moves {
            let effect = view.see(m)?;
            view.effect_of.push(*numbers.entry(effect).or_insert_with_key(|effect| {
                view.effects.push(effect.clone());
                view.effects.len() - 1
            }));
        }
        Some(view)
    }
}
