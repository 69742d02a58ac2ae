//! A puzzle that is solved held any way, with its anchor free to move.

use super::{Blocking, Keeping, Projection, Space, Symmetries};
use crate::group::{Perm, Point, generating_subset};

/// Past this many stickers no whole puzzle fits a table.
const MAX_DEGREE: usize = 256;

/// A space in which each state of an anchored space occurs once for each way to hold the puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FreeSpace {
    /// The points, with a few rotations that generate all as the only moves. The anchored space has
    /// the other moves, and the goals.
    pub space: Space,
    pub rotations: Vec<Perm>,
    /// The number here of each point of the anchored space.
    pub points: Vec<Point>,
}

impl FreeSpace {
    /// The free form of `whole`, whose moves each end by turning the anchor home with one of the
    /// `rotations`. `anchored` is how `whole` was shrunk. `None` if the puzzle has no use for one.
    pub fn new<'a>(
        whole: &Space,
        anchored: &Projection,
        rotations: impl Iterator<Item = &'a Perm> + Clone,
    ) -> Option<Self> {
        let keeps_rule = |r: &Perm| match &whole.blocking {
            None => true,
            Some(Blocking::Fused { .. }) => false,
            Some(Blocking::Forbidden { places, .. }) => {
                places.iter().all(|places| places.iter().all(|&p| places.contains(&r.at(p))))
            }
        };
        let suits = whole.degree() <= MAX_DEGREE && whole.has_listed_goals();
        if !suits || !rotations.clone().all(keeps_rule) {
            return None;
        }
        let turns = generating_subset(whole.degree(), rotations.clone().map(|r| ((), r.clone())));
        let moves = whole.moves.iter().cloned().chain(turns.into_iter().map(|turn| turn.1));
        let (mut space, free) = Space { moves: moves.collect(), ..whole.clone() }.shrink()?;
        space.moves.drain(..whole.moves.len());
        space.costs.clear();
        let points = anchored.numbers_in(&free)?;
        // An anchor that looks like another piece would not say how the puzzle is held.
        let is_alone =
            |p: usize| space.colours.iter().filter(|&&c| c == space.colours[p]).count() == 1;
        if !(0..space.degree()).all(|p| points.contains(&(p as Point)) || is_alone(p)) {
            return None;
        }
        let rotations = rotations.map(|r| free.restrict(r)).collect::<Option<_>>()?;
        Some(Self { space, rotations, points })
    }

    /// The `anchored` space with its anchor free.
    pub fn released(&self, anchored: &Space) -> Space {
        let release = |g: &Perm| release(g, &self.points, self.space.degree());
        let moves = anchored.moves.iter().map(release).chain(self.space.moves.iter().cloned());
        let moves = Vec::from_iter(moves);
        let costs = (0..moves.len()).map(|turn| anchored.cost(turn)).collect();
        let goals = anchored.goals.iter().map(release).collect();
        Space { moves, goals, ..self.space.clone() }.with_costs(costs)
    }

    /// The symmetries of the `released` space, where any rotation may follow a move or a goal. `None`
    /// if the moves depend on how the puzzle is held.
    pub fn symmetries(&self, released: &Space) -> Option<Vec<Perm>> {
        let mut space = released.followed_by(&self.rotations);
        let symmetries = Symmetries::listed(&space, Keeping::DepthsAndShapes).perms;
        space.symmetries =
            self.rotations.iter().filter(|r| !symmetries.contains(r)).cloned().collect();
        let keeping_moves = Symmetries::listed(&space, Keeping::Moves).perms;
        (keeping_moves.len() > space.symmetries.len()).then_some(symmetries)
    }
}

impl Space {
    /// This space where each move and goal may end with any of `rotations`, the identity first. Its
    /// symmetries are those of the puzzle held any way.
    pub fn followed_by(&self, rotations: &[Perm]) -> Self {
        let turned = |perms: &[Perm]| {
            perms.iter().flat_map(|g| rotations.iter().map(|r| g.then(r))).collect()
        };
        let costs = self.costs.iter().flat_map(|&cost| vec![cost; rotations.len()]).collect();
        Self { moves: turned(&self.moves), costs, goals: turned(&self.goals), ..self.clone() }
    }
}

/// `state`, whose points have the numbers `points` among `degree`, with the others at home.
pub fn release(state: &[Point], points: &[Point], degree: usize) -> Perm {
    let mut g: Vec<Point> = (0..degree as Point).collect();
    for (&home, &place) in points.iter().zip(state) {
        g[usize::from(home)] = points[usize::from(place)];
    }
    Perm::new(g).expect("a state is a permutation")
}

/// An anchor that no move turns, and that therefore has no points in its puzzle: on a Square-1, the
/// half of the middle layer that is held. The permutations here have its sides as further points.
pub struct HiddenAnchor {
    /// The ways to hold the puzzle, the identity first.
    pub rotations: Vec<Perm>,
    /// Candidates that generate the symmetries.
    pub symmetries: Vec<Perm>,
}

impl HiddenAnchor {
    /// As [`FreeSpace::new`], for a `whole` without this anchor.
    pub fn free_space(self, whole: &Space, anchored: &Projection) -> Option<FreeSpace> {
        let (points, degree) = (Perm::identity(whole.degree()), self.rotations[0].len());
        let longer = |perms: &[Perm]| perms.iter().map(|g| release(g, &points, degree)).collect();
        let (slot, colour) = (whole.slots.last()? + 1, whole.colours.iter().max()? + 1);
        let mut space = Space {
            colours: whole.colours.iter().copied().chain(colour..).take(degree).collect(),
            moves: longer(&whole.moves),
            goals: longer(&whole.goals),
            symmetries: self.symmetries,
            ..whole.clone()
        };
        space.slots.resize(degree, slot);
        FreeSpace::new(&space, anchored, self.rotations.iter())
    }
}
