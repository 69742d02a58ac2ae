//! Counting a Square-1 by its slashes: states that only free moves tell apart are one *position*.
//!
//! Where a rule forbids places, free moves just line the puzzle up for a move that costs. They sort the
//! shapes into classes, and every state is *folded* by free moves into the first shape of its class.
//! A move of the folded puzzle is some free moves, one that costs, and the fold of the result.

use indexmap::IndexSet;

use super::{Blocking, Pieces, ShapeGraph, Space};
use crate::group::{Perm, Point, generating_subset, orbit_ids};

/// The most shapes, and the most sequences of free moves from the first shapes of all classes.
const MAX_SHAPES: usize = 1 << 17;
const MAX_SEQUENCES: usize = 1 << 18;

/// The most classes of a folded space, which has a point for each.
const MAX_CLASSES: usize = 512;

/// The shapes that free moves make of each other.
pub struct ShapeClass {
    /// A state with the first shape.
    pub state: Perm,
    /// All that free moves can do to that shape and end in it again, the identity first.
    pub keepers: Vec<Perm>,
    pub moves: Vec<FoldedMove>,
}

/// A move from the first shape of one class to that of the class `to`.
#[derive(PartialEq, Eq, Hash)]
pub struct FoldedMove {
    pub perm: Perm,
    /// Its cost, and that of undoing it.
    pub cost: u8,
    pub undoing_cost: u8,
    pub to: usize,
}

/// The classes of a space's shapes.
pub struct Folding {
    pub space: Space,
    graph: ShapeGraph,
    /// For each shape, its class and the free moves that fold it.
    folds: Vec<(usize, Perm)>,
    pub classes: Vec<ShapeClass>,
}

/// A space of folded states, which an index can rank. After the puzzle's own points it has one for each
/// class, and a marker on the class that the state is in.
pub struct FoldedSpace {
    pub space: Space,
    /// The puzzle's own points.
    pub degree: usize,
    /// For each class, the share of a position that one state of `space` is, in parts of `whole`.
    shares: Vec<u64>,
    pub whole: u64,
}

impl Space {
    /// Whether it is counted in positions, and not in states.
    pub fn is_folded(&self) -> bool {
        let free = self.distinct_moves().into_iter().filter(|&turn| self.cost(turn) == 0);
        let free = Vec::from_iter(free.map(|turn| &self.moves[turn]));
        matches!(self.blocking, Some(Blocking::Forbidden { .. }))
            && free.iter().any(|m| !m.is_identity())
            && free.iter().all(|m| free.contains(&&m.inverse()))
    }
}

impl Folding {
    /// The folding of a space that [`Space::is_folded`]. `None` if the free moves can do too much.
    pub fn new(space: &Space) -> Option<Self> {
        let graph = space.shapes(MAX_SHAPES)?;
        let identity = Perm::identity(space.degree());
        let mut folds = vec![None; graph.shapes().len()];
        let mut orbits = Vec::new();
        let mut room = MAX_SEQUENCES;
        for first in 0..folds.len() {
            if folds[first].is_some() {
                continue;
            }
            // Each shape of the class, with every way to make it of the first.
            let mut orbit = IndexSet::from([(first, identity.clone())]);
            let mut next = 0;
            while let Some((shape, way)) = orbit.get_index(next).cloned() {
                folds[shape].get_or_insert_with(|| (orbits.len(), way.inverse()));
                for (turn, to) in graph.edges(shape).filter(|edge| space.cost(edge.0) == 0) {
                    orbit.insert((to, way.then(&space.moves[turn])));
                }
                room = room.checked_sub(1)?;
                next += 1;
            }
            orbits.push(orbit);
        }
        let folds: Vec<(usize, Perm)> = folds.into_iter().collect::<Option<_>>()?;
        let undoing: Vec<u8> = space.undoing_costs().into_iter().collect::<Option<_>>()?;
        let routes = graph.route_perms(space.degree(), &space.moves);
        let class = |orbit: &IndexSet<(usize, Perm)>| {
            let first = orbit[0].0;
            let mut moves = IndexSet::new();
            for (shape, way) in orbit {
                for (turn, to) in graph.edges(*shape).filter(|edge| space.cost(edge.0) > 0) {
                    let perm = way.then(&space.moves[turn]).then(&folds[to].1);
                    let (cost, undoing_cost) = (space.cost(turn), undoing[turn]);
                    moves.insert(FoldedMove { perm, cost, undoing_cost, to: folds[to].0 });
                }
            }
            let keepers = orbit.iter().filter(|(shape, _)| *shape == first);
            ShapeClass {
                state: routes[first].clone(),
                keepers: keepers.map(|(_, way)| way.clone()).collect(),
                moves: moves.into_iter().collect(),
            }
        };
        let classes = orbits.iter().map(class).collect();
        Some(Self { space: space.clone(), graph, folds, classes })
    }

    /// The class of `state`, and that state folded. The moves must reach its shape.
    pub fn fold(&self, state: &Perm) -> Option<(usize, Perm)> {
        let (class, fold) = &self.folds[self.graph.find(&self.space.layout(state))?];
        Some((*class, state.then(fold)))
    }

    /// Whether the keepers of a class always make different states of one, so that the folded states
    /// of a position are as many as they. That is so if each moves a piece that is like no other.
    fn has_even_positions(&self) -> bool {
        let space = &self.space;
        let pieces = Pieces::new(space);
        let loops = self.graph.closing_edges(space.degree(), &space.moves, true);
        let orbits = orbit_ids(space.degree(), &Vec::from_iter(loops.into_iter().map(|l| l.1)));
        let mut is_unique = vec![true; space.degree()];
        for (p, &slot) in space.slots.iter().enumerate() {
            let class = &pieces.classes[pieces.class_of[usize::from(slot)]];
            is_unique[usize::from(orbits[p])] &= class.slots.len() == 1;
        }
        let changes = |class: &ShapeClass, keeper: &Perm| {
            class.state.iter().zip(&orbits).any(|(&place, &orbit)| {
                is_unique[usize::from(orbit)]
                    && space.slot_of(keeper.at(place)) != space.slot_of(place)
            })
        };
        self.classes.iter().all(|class| class.keepers[1..].iter().all(|k| changes(class, k)))
    }

    /// The space of the folded states, if counting those counts the positions.
    pub fn folded_space(&self) -> Option<FoldedSpace> {
        let (own, count) = (&self.space, self.classes.len());
        if count > MAX_CLASSES || !own.has_listed_goals() || !self.has_even_positions() {
            return None;
        }
        let degree = own.degree();
        // The marker is fused to a last point that never moves. A move's layer has that point and
        // the point of the move's class, so the move is blocked in all other classes.
        let (marker, last) = (degree as Point, (degree + count) as Point);
        let with_marker = |perm: &Perm, from: usize, to: usize| {
            let ring =
                (0..count).map(|class| marker + ((class + count + to - from) % count) as Point);
            Perm::new(perm.iter().copied().chain(ring).chain([last]).collect())
        };
        let (mut moves, mut costs, mut layers) = (Vec::new(), Vec::new(), Vec::new());
        for (from, class) in self.classes.iter().enumerate() {
            // The keepers change no depth, but without them the moves may not reach all folded states.
            let keepers = generating_subset(degree, class.keepers.iter().map(|k| ((), k.clone())));
            let keepers = keepers.iter().map(|((), keeper)| (keeper, 1, from));
            for (perm, cost, to) in
                class.moves.iter().map(|m| (&m.perm, m.cost, m.to)).chain(keepers)
            {
                moves.push(with_marker(perm, from, to)?);
                costs.push(cost);
                layers.push(vec![marker + from as Point, last]);
            }
        }
        let mut goals = Vec::new();
        for goal in &own.goals {
            let (class, folded) = self.fold(goal)?;
            for keeper in &self.classes[class].keepers {
                goals.push(with_marker(&folded.then(keeper), 0, class)?);
            }
        }
        let (slot, colour) = (own.slots.last()? + 1, own.colours.iter().max()? + 1);
        let new_colours = (0..=count).map(|class| match class {
            0 => colour,
            _ if class < count => colour + 1,
            _ => colour + 2,
        });
        let mut space = Space {
            slots: own.slots.iter().copied().chain(slot..=slot + count as u16).collect(),
            colours: own.colours.iter().copied().chain(new_colours).collect(),
            moves,
            goals,
            blocking: Some(Blocking::Fused { blocks: vec![vec![marker, last]], layers }),
            ..Space::default()
        }
        .with_costs(costs);
        // The goals are then a subgroup, so the states can be its cosets, which are fewer.
        if own.goals.len() == 1 {
            let goal_moves = space.goals.split_off(1);
            space = space.with_goal_moves(&goal_moves).ok()?;
        }
        let trades = space.cosets.as_ref().map_or(1u8.into(), |cosets| cosets.trades.order());
        let trades = u64::try_from(trades).ok()?;
        let sizes = Vec::from_iter(self.classes.iter().map(|class| class.keepers.len() as u64));
        let whole = sizes.iter().fold(1, |whole, &size| num_integer::lcm(whole, size));
        let shares = sizes.iter().map(|size| whole / size * trades).collect();
        Some(FoldedSpace { space, degree, shares, whole })
    }
}

impl FoldedSpace {
    /// The share of a position that `state` is, in parts of [`FoldedSpace::whole`].
    pub fn share(&self, state: &Perm) -> u64 {
        self.shares[usize::from(state[self.degree]) - self.degree]
    }
}
