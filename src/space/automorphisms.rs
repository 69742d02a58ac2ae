//! Finding symmetries from the moves alone, for a definition that lists no rotations.
//!
//! A symmetry renames the points and the moves so that every move does what it did before, and
//! keeps slots and colour classes whole. The search is the usual one for a graph's automorphisms.
//! Each point and move gets a label that says how it relates to all others, so a symmetry can only
//! take it to one with the same label. One of them is singled out, which refines the labels, and so
//! on until all differ. Making other choices on the way then gives the symmetries.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Pieces, Space};
use crate::group::{MAX_POINTS, Perm, Point, StabiliserChain, closure, mix, orbit_ids};

/// The most labels that are worked out, which bounds the search to some tens of milliseconds.
const EFFORT: usize = 1 << 24;
/// The most renamings of the moves that are tried for a group.
const MAX_RENAMINGS: usize = 1024;
/// The most idle symmetries that are kept to generate the others.
const MAX_IDLE: usize = 64;
/// How many of the symmetries that rename the moves alike are tried.
const TRIES_PER_RENAMING: usize = 24;
/// The most symmetries that are tried for one group.
const TRIES_PER_GROUP: usize = 400;

/// How often a group is grown afresh, if it lacks some renamings.
const ATTEMPTS: u64 = 10;

/// The symmetries that were found.
pub(super) struct Automorphisms<'a> {
    degree: usize,
    moves: Vec<&'a Perm>,
    /// Generators of the *idle* ones, which rename no move and so take every state to itself.
    idle: Vec<Perm>,
    /// One symmetry for each way to rename the moves, the identity first.
    renamings: Vec<Perm>,
}

/// The labels of the points and then of the moves.
type VertexLabels = Vec<u64>;

struct Refinement<'a> {
    space: &'a Space,
    colours: &'a [usize],
    moves: &'a [&'a Perm],
    /// The first way down: the labels before each choice, and what was chosen.
    path: Vec<(VertexLabels, usize)>,
    /// The labels at its end, which all differ.
    leaf: VertexLabels,
    effort: usize,
}

fn distinct(labels: &[u64]) -> usize {
    labels.iter().collect::<FxHashSet<_>>().len()
}

fn total(labels: &[u64]) -> u64 {
    labels.iter().fold(0, |sum, &label| sum.wrapping_add(label))
}

impl Refinement<'_> {
    /// Tells apart all that `labels` imply, after singling out `chosen`. `None` if out of effort.
    fn refine(&mut self, mut labels: VertexLabels, chosen: Option<usize>) -> Option<VertexLabels> {
        if let Some(vertex) = chosen {
            labels[vertex] = mix(!labels[vertex]);
        }
        let degree = self.space.degree();
        let slots = &self.space.slots;
        let add = |sum: &mut u64, part: u64| *sum = sum.wrapping_add(mix(part));
        let mut known = distinct(&labels);
        // The last round changes nothing, but makes the labels say that all relations agree.
        loop {
            self.effort = self.effort.checked_sub(degree * (self.moves.len() + 8))?;
            let mut next = labels.clone();
            let mut mates = vec![[0; 2]; degree];
            for (m, vertex) in self.moves.iter().zip(degree..) {
                for (p, q) in m.iter().map(|&q| usize::from(q)).enumerate() {
                    let arc = labels[vertex]
                        ^ labels[p].rotate_left(21)
                        ^ labels[q].rotate_left(43)
                        ^ u64::from(p == q) << 8;
                    for (end, role) in [(vertex, 1), (p, 2), (q, 3)] {
                        add(&mut next[end], arc.wrapping_add(role));
                    }
                }
            }
            for p in 0..degree {
                add(&mut mates[usize::from(slots[p])][0], labels[p]);
                add(&mut mates[self.colours[p]][1], !labels[p]);
            }
            for p in 0..degree {
                add(&mut next[p], mates[usize::from(slots[p])][0] ^ mates[self.colours[p]][1]);
            }
            labels = next;
            if std::mem::replace(&mut known, distinct(&labels)) >= known {
                break;
            }
        }
        Some(labels)
    }

    /// The points and moves with the label of the path's choice at `depth`.
    fn choices(&self, depth: usize, labels: &[u64]) -> Vec<usize> {
        let (before, chosen) = &self.path[depth];
        (0..labels.len()).filter(|&vertex| labels[vertex] == before[*chosen]).collect()
    }

    /// A symmetry of points and moves for which `vertex` stands in for the choice at `depth`.
    fn extend(&mut self, depth: usize, labels: &VertexLabels, vertex: usize) -> Option<Perm> {
        let labels = self.refine(labels.clone(), Some(vertex))?;
        let expected = self.path.get(depth + 1).map_or(&self.leaf, |step| &step.0);
        if total(&labels) != total(expected) {
            return None;
        }
        if depth + 1 < self.path.len() {
            let mut choices = self.choices(depth + 1, &labels).into_iter();
            return choices.find_map(|vertex| self.extend(depth + 1, &labels, vertex));
        }
        let places: FxHashMap<u64, Point> = labels.iter().copied().zip(0..).collect();
        Perm::new(self.leaf.iter().map(|label| places.get(label).copied()).collect::<Option<_>>()?)
    }

    /// Adds generators to `found` until there are no more, or the effort is spent.
    fn run(&mut self, found: &mut Vec<Perm>) -> Option<()> {
        let degree = self.space.degree();
        let count = self.space.degree() + self.moves.len();
        let kinds = (0..count).map(|vertex| mix(1 + u64::from(vertex < degree)));
        self.leaf = self.refine(kinds.collect(), None)?;
        // A point tells more than a move does, and one of few with its label more than one of many.
        let mut choices = 0..degree;
        loop {
            let mut sharing = FxHashMap::<u64, usize>::default();
            self.leaf.iter().for_each(|&label| *sharing.entry(label).or_default() += 1);
            let sharing = |&vertex: &usize| sharing[&self.leaf[vertex]];
            let open = std::mem::replace(&mut choices, 0..count).filter(|v| sharing(v) > 1);
            let Some(vertex) = open.min_by_key(sharing) else {
                break;
            };
            let refined = self.refine(self.leaf.clone(), Some(vertex))?;
            self.path.push((std::mem::replace(&mut self.leaf, refined), vertex));
        }
        for depth in (0..self.path.len()).rev() {
            let (labels, chosen) = self.path[depth].clone();
            let mut orbits = orbit_ids(count, found);
            for vertex in self.choices(depth, &labels) {
                if orbits[vertex] != orbits[chosen]
                    && let Some(symmetry) = self.extend(depth, &labels, vertex)
                {
                    found.push(symmetry);
                    orbits = orbit_ids(count, found);
                }
            }
        }
        Some(())
    }
}

impl<'a> Automorphisms<'a> {
    /// Searches `space`. What is found keeps the moves, and has yet to be tested on the goals.
    pub fn search(space: &'a Space, pieces: &Pieces) -> Self {
        let degree = space.degree();
        let moves: Vec<&Perm> = space.distinct_moves().iter().map(|&m| &space.moves[m]).collect();
        let mut found = Vec::new();
        if degree + moves.len() <= MAX_POINTS {
            let colours = &pieces.colours;
            let path = Vec::new();
            let leaf = Vec::new();
            Refinement { space, colours, moves: &moves, path, leaf, effort: EFFORT }
                .run(&mut found);
        }
        let mut all = Self { degree, moves, idle: Vec::new(), renamings: Vec::new() };
        let keeps_slots = |s: &Perm| {
            let slot = |p: usize| space.slots[usize::from(s[p])];
            pieces.ranges.iter().all(|sides| sides.clone().all(|p| slot(p) == slot(sides.start)))
        };
        let on_points = found.iter().filter_map(|s| Perm::new(s[..degree].to_vec()));
        let renaming = |s: Perm| Some((all.renaming(&s)?, s));
        let generators = Vec::from_iter(on_points.filter(keeps_slots).filter_map(renaming));
        let mut listed = IndexMap::new();
        listed.insert(Perm::identity(all.moves.len()), Perm::identity(degree));
        let mut next = 0;
        while let Some((renaming, s)) =
            listed.get_index(next).filter(|_| listed.len() < MAX_RENAMINGS)
        {
            for (renaming, s) in
                Vec::from_iter(generators.iter().map(|g| (renaming.then(&g.0), s.then(&g.1))))
            {
                // Two symmetries that rename the moves alike differ by an idle one.
                let idle = s.then(&listed.entry(renaming).or_insert_with(|| s.clone()).inverse());
                if !idle.is_identity() && all.idle.len() < MAX_IDLE && !all.idle.contains(&idle) {
                    all.idle.push(idle);
                }
            }
            next += 1;
        }
        all.renamings = listed.into_values().collect();
        all
    }

    /// The permutation of the moves that `s` makes, if it keeps them.
    fn renaming(&self, s: &Perm) -> Option<Perm> {
        let numbers: FxHashMap<&Perm, Point> = self.moves.iter().copied().zip(0..).collect();
        let images = self.moves.iter().map(|m| numbers.get(&m.conjugate(s)).copied());
        Perm::new(images.collect::<Option<_>>()?)
    }

    /// How many symmetries there are that differ on the states, as far as they were listed.
    pub fn order(&self) -> usize {
        self.renamings.len()
    }

    /// How many symmetries of `group` differ on the states.
    pub fn effective_order(&self, group: &[Perm]) -> usize {
        let is_idle = |s: &&Perm| self.moves.iter().all(|&m| m.conjugate(s) == *m);
        group.len() / group.iter().filter(is_idle).count()
    }

    /// A large group of at most `limit` symmetries that pass `test`, with no idle one but the
    /// identity. Each renaming of the moves can be had in as many ways as there are idle
    /// symmetries. Not every choice among those closes to a group, and an early one may rule out a
    /// later renaming, so several are tried.
    pub fn subgroup(&self, limit: usize, test: impl Fn(&Perm) -> bool) -> Vec<Perm> {
        let mut best = vec![Perm::identity(self.degree)];
        let Some(idle) = StabiliserChain::within(self.degree, &self.idle, 16 << 20) else {
            return best;
        };
        let passing = Vec::from_iter(self.renamings[1..].iter().filter(|s| test(s)));
        let is_in_reach = passing.len() < limit && !self.idle.is_empty();
        for attempt in 0..if is_in_reach { ATTEMPTS } else { 1 } {
            if best.len() <= passing.len() {
                let group = self.grow(&passing, &idle, attempt, limit, &test);
                best = if group.len() > best.len() { group } else { best };
            }
        }
        best
    }

    /// Adds each of `symmetries` to a group if some way to have its renaming fits. The first
    /// attempt prefers the way that turns the pieces least, and later ones draw theirs at random.
    fn grow(
        &self,
        symmetries: &[&Perm],
        idle: &StabiliserChain,
        attempt: u64,
        limit: usize,
        test: impl Fn(&Perm) -> bool,
    ) -> Vec<Perm> {
        let mut group = vec![Perm::identity(self.degree)];
        let mut generators = Vec::new();
        let mut renamings = Vec::new();
        let mut rng = fastrand::Rng::with_seed(attempt);
        let mut tries = TRIES_PER_GROUP;
        for s in symmetries {
            renamings.extend(self.renaming(s));
            let order = closure(self.moves.len(), &renamings, limit).map_or(0, |all| all.len());
            let ways = if self.idle.is_empty() { 1 } else { TRIES_PER_RENAMING };
            let others = std::iter::repeat_with(|| idle.random(&mut rng).then(s));
            let choices = (attempt == 0).then(|| idle.least(s)).into_iter().chain(others);
            let larger =
                choices.take(if order > group.len() { ways } else { 0 }).find_map(|choice| {
                    tries = tries.checked_sub(1)?;
                    let all = [&generators[..], &[Some(choice).filter(&test)?]].concat();
                    Some((closure(self.degree, &all, order)?, all))
                });
            match larger {
                Some(larger) => (group, generators) = larger,
                None => drop(renamings.pop()),
            }
        }
        group
    }
}
