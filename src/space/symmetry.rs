//! Which of a space's symmetries hold. Every table and search that uses symmetry asks here.
//!
//! A symmetry `s` takes the state `g` to `s⁻¹ · g · s`. It is tested on permutations and colour
//! classes alone, never on labels or orientation numbers, so mirrors and masks need no special care.

use std::cell::OnceCell;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::automorphisms::Automorphisms;
use super::{Blocking, Pieces, ShapeGraph, Space};
use crate::group::{Perm, Point, small_group};

/// The most symmetries that keep depths and are used, so that a byte can number them.
pub const MAX_SYMMETRIES: usize = 255;

/// The most shapes on which a symmetry of forbidden places is tested.
const MAX_SHAPES: usize = 1 << 17;

/// The structure that a symmetry must keep. Each case asks for more than the one before.
#[derive(Clone, Copy)]
pub enum Keeping {
    /// The moves: each goes to a move of its cost.
    Moves,
    /// The colours too: the points of each go to points of one colour. Where moves can be
    /// blocked, only the identity is used.
    Colours,
    /// The goals too, and so the depth of every state.
    Depths,
    /// As `Depths`, but where moves can be blocked, also those that keep which ones are. Only an index
    /// can use these, as a state is then more than its colouring.
    DepthsAndShapes,
}

/// A group of symmetries, the identity first, with what each does to the moves.
pub struct Symmetries {
    pub perms: Vec<Perm>,
    /// `move_images[s][m]` is the number of the first of the cheapest moves that equal `s⁻¹ · m · s`.
    pub move_images: Vec<Vec<usize>>,
}

impl Symmetries {
    /// The members of `space.symmetries` that pass. For moves and colours they stay in the order
    /// of that list. For depths they are in the order of [`small_group`], on which stored tables rely.
    pub fn listed(space: &Space, keeping: Keeping) -> Self {
        let test = SymmetryTest::new(space, keeping);
        test.with_move_images(test.listed())
    }

    /// The listed symmetries that keep depths, or a larger group if one can be found from the
    /// moves. That search may take some tens of milliseconds.
    pub fn largest(space: &Space) -> Self {
        Self::largest_keeping(space, Keeping::Depths)
    }

    /// [`Symmetries::largest`] for one of the ways to keep depths.
    pub fn largest_keeping(space: &Space, keeping: Keeping) -> Self {
        let test = SymmetryTest::new(space, keeping);
        let mut group = test.listed();
        if space.blocking.is_none() || matches!(keeping, Keeping::DepthsAndShapes) {
            let automorphisms = Automorphisms::search(space, &test.pieces);
            let listed_order = automorphisms.effective_order(&group);
            if automorphisms.order() > listed_order {
                let found = automorphisms.subgroup(MAX_SYMMETRIES, |s| test.passes(s));
                if found.len() > listed_order {
                    group = found;
                }
            }
        }
        test.with_move_images(group)
    }
}

struct SymmetryTest<'a> {
    space: &'a Space,
    keeping: Keeping,
    pieces: Pieces,
    /// The number of each move.
    moves: FxHashMap<Perm, usize>,
    /// The colouring of each goal.
    goals: FxHashSet<Vec<u32>>,
    shapes: OnceCell<Option<ShapeGraph>>,
}

impl<'a> SymmetryTest<'a> {
    fn new(space: &'a Space, keeping: Keeping) -> Self {
        let mut moves = FxHashMap::default();
        let mut by_cost = Vec::from_iter(0..space.moves.len());
        by_cost.sort_by_cached_key(|&turn| space.cost(turn));
        for turn in by_cost {
            moves.entry(space.moves[turn].clone()).or_insert(turn);
        }
        let goals = space.goals.iter().map(|goal| space.colouring(goal)).collect();
        Self { space, keeping, pieces: Pieces::new(space), moves, goals, shapes: OnceCell::new() }
    }

    fn passes(&self, s: &Perm) -> bool {
        let keeps_classes = || on_labels(&self.pieces.colours, s).is_some();
        let keeps_colours = || self.space.blocking.is_none() && keeps_classes();
        let keeps_the_rest = match self.keeping {
            Keeping::Moves => true,
            Keeping::Colours => keeps_colours(),
            Keeping::DepthsAndShapes => {
                keeps_classes() && self.keeps_goals(s) && self.keeps_shapes(s) == Some(true)
            }
            Keeping::Depths => keeps_colours() && self.keeps_goals(s),
        };
        keeps_the_rest && self.move_images(s).is_some()
    }

    fn keeps_goals(&self, s: &Perm) -> bool {
        let space = self.space;
        let subgroups = &space.goal_subgroups;
        space.goals.iter().all(|g| self.goals.contains(&space.colouring(&g.conjugate(s))))
            && subgroups.iter().all(|a| subgroups.iter().any(|b| a.conjugates_to(space, s, b)))
            && space.cosets.as_ref().is_none_or(|cosets| {
                cosets.are_kept_by(s) && space.goals.iter().all(|g| space.is_goal(&g.conjugate(s)))
            })
    }

    /// Whether `s` takes each move that a state allows to one that its image allows.
    fn keeps_shapes(&self, s: &Perm) -> Option<bool> {
        let space = self.space;
        let Some(rule) = &space.blocking else { return Some(true) };
        let own = |turn: usize| (space.moves[turn].clone(), space.layer(turn).map(<[_]>::to_vec));
        let numbers =
            FxHashMap::from_iter(space.distinct_moves().into_iter().map(|turn| (own(turn), turn)));
        let image = |turn: usize| {
            let image = numbers.get(&(space.moves[turn].conjugate(s), space.layer_under(turn, s)));
            image.filter(|&&image| space.cost(image) == space.cost(numbers[&own(turn)]))
        };
        let images: Vec<&usize> = (0..space.moves.len()).map(image).collect::<Option<_>>()?;
        if matches!(rule, Blocking::Fused { .. }) {
            let keeps_blocks = space.layout(s) == space.layout(&space.goals[0]);
            return Some(keeps_blocks && self.keeps_shapes_of_goals(s));
        }
        // A state says only which colour and which block lies where, and so must its image.
        let mut kinds = FxHashMap::default();
        let kind = |(point, &colour): (Point, &usize)| {
            let block = rule.blocks().iter().position(|block| block.contains(&point));
            let fresh = kinds.len();
            *kinds.entry((colour, block)).or_insert(fresh)
        };
        on_labels(&Vec::from_iter((0..).zip(&self.pieces.colours).map(kind)), s)?;
        // A rule may name only one half of a Square-1's corner, and a mirror takes that to the other.
        // The moves that are allowed are the same even so, which only the graph of shapes shows.
        let graph = self.shapes.get_or_init(|| space.shapes(MAX_SHAPES)).as_ref()?;
        let mut mirrored = vec![None; graph.shapes().len()];
        mirrored[0] = Some(0);
        for shape in 0..mirrored.len() {
            for (turn, &&image) in images.iter().enumerate() {
                let after = graph.next(mirrored[shape]?, image);
                let agrees = match graph.next(shape, turn) {
                    Some(next) => Some(*mirrored[next].get_or_insert(after?)) == after,
                    None => after.is_none(),
                };
                if !agrees {
                    return Some(false);
                }
            }
        }
        Some(self.keeps_shapes_of_goals(s))
    }

    fn keeps_shapes_of_goals(&self, s: &Perm) -> bool {
        let space = self.space;
        space.goal_subgroups.is_empty()
            && space.goals.iter().all(|g| space.is_goal(&g.conjugate(s)))
    }

    fn move_images(&self, s: &Perm) -> Option<Vec<usize>> {
        let space = self.space;
        let image = |m: &Perm| {
            let image = *self.moves.get(&m.conjugate(s))?;
            (!space.has_costs() || space.cost(image) == space.cost(self.moves[m])).then_some(image)
        };
        space.moves.iter().map(image).collect()
    }

    fn listed(&self) -> Vec<Perm> {
        let (degree, candidates) = (self.space.degree(), &self.space.symmetries);
        if matches!(self.keeping, Keeping::Moves | Keeping::Colours) {
            let passing = candidates.iter().filter(|s| self.passes(s)).cloned();
            let all: IndexSet<Perm> = [Perm::identity(degree)].into_iter().chain(passing).collect();
            return Vec::from_iter(all);
        }
        small_group(degree, candidates, MAX_SYMMETRIES, |s| self.passes(s)).1
    }

    fn with_move_images(&self, group: Vec<Perm>) -> Symmetries {
        let with_images = |s: Perm| self.move_images(&s).map(|images| (s, images));
        let (perms, move_images) = group.into_iter().filter_map(with_images).unzip();
        Symmetries { perms, move_images }
    }
}

/// The image under `s` of each class that `labels` numbers from 0, if `s` keeps them whole.
pub fn on_labels(labels: &[usize], s: &Perm) -> Option<Vec<usize>> {
    let mut images = vec![None; labels.iter().max().map_or(0, |last| last + 1)];
    for (&label, &place) in labels.iter().zip(s.iter()) {
        let image = labels[usize::from(place)];
        if *images[label].get_or_insert(image) != image {
            return None;
        }
    }
    images.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::task;

    #[test]
    fn symmetries_are_found_from_the_moves() {
        for (name, moves, track, order) in [
            ("dino-fixed", "", "", 48),
            ("3x3x3", "", "edges", 48),
            ("3x3x3", "", "corners", 48),
            ("3x3x3", "U,R", "", 4),
            ("3x3x3", "", "corners:orientation", 16),
            ("4x4x4", "", "U+D", 16),
            ("minx2", "U,R", "", 4),
        ] {
            let listed = task(name, moves, track, &[]).space().clone();
            let space = Space { symmetries: Vec::new(), ..listed };
            assert_eq!(Symmetries::largest(&space).perms.len(), order, "{name} {moves} {track}");
        }
    }

    #[test]
    fn each_test_keeps_fewer_and_names_the_images_of_the_moves() {
        let mut space = task("3x3x3", "", "corners:orientation", &[]).space().clone();
        space.goals.push(space.moves[3].clone());
        let orders = [Keeping::Moves, Keeping::Colours, Keeping::Depths].map(|keeping| {
            let Symmetries { perms, move_images } = Symmetries::listed(&space, keeping);
            assert!(perms[0].is_identity());
            for (s, images) in perms.iter().zip(&move_images) {
                for (m, &image) in space.moves.iter().zip(images) {
                    assert_eq!(m.conjugate(s), space.moves[image]);
                }
            }
            perms.len()
        });
        assert_eq!(orders[..2], [48, 16]);
        assert!(orders[2] < 16);
    }
}
