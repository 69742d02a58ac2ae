//! Recognising a 3x3x3, 4x4x4, 5x5x5 or megaminx in a definition, so that what is tuned for the
//! built-in puzzle solves it too. Names, numberings and conventions of orientation play no part.
//!
//! The built-in is solved held any way, and a definition only in one. The two differ by a *frame*,
//! a rotation that changes as they are turned: `Rw` on the one may be `Rw` on the other, or `Lw`,
//! which is the same but for an `x`. The halves are chosen so that the frame ends as the identity.

mod embedding;
mod layers;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use embedding::Embedding;
pub use layers::{AxisTurn, CUBE3, Layers};
use layers::{Dimensions, PUZZLES};

use crate::catalog::{Recipe, Source};
use crate::group::{Perm, Point, closure, orbit_ids};
use crate::puzzle::{Metric, Options, Task};
use crate::space::Space;
use crate::store::Subject;

/// A dodecahedron has the most rotations.
const MAX_ROTATIONS: usize = 60;

/// Any rotation is a product of so many about the faces' axes.
const ROTATIONS_IN_A_ROW: usize = 3;

/// A definition as a built-in puzzle.
pub struct Match {
    /// The whole built-in puzzle, in the metric nearest to the definition's. Its lengths are not
    /// the definition's, so neither are its lower bounds.
    pub subject: Subject,
    definition: Arc<Task>,
    layers: Layers,
    embedding: Embedding,
    rotations: Vec<Perm>,
    /// For each move of the built-in, the layers that turn and the rotation that it implies, undone.
    builtin_moves: Vec<(Perm, Perm)>,
    turns: FxHashMap<Perm, AxisTurn>,
    /// The fewest moves of the definition for all that it can do on one axis.
    words: IndexMap<AxisTurn, Vec<usize>, FxBuildHasher>,
}

/// For each frame that the definition can be in, the fewest moves that lead there, and their turns.
type Frontier = FxHashMap<Perm, (usize, Vec<AxisTurn>)>;

impl Match {
    /// `None` unless `subject` is a definition with all the pieces of one of those puzzles and no
    /// others, and with moves that make each of its turns.
    pub fn find(subject: &Subject) -> Option<Self> {
        let is_definition = matches!(subject.recipe.puzzle, Source::Definition { .. });
        if !is_definition || subject.task.options().any_colour {
            return None;
        }
        let space = subject.task.moving_space();
        let mut fitting =
            const { &PUZZLES }.iter().filter(|dimensions| has_size_of(space, dimensions));
        fitting.find_map(|dimensions| Self::as_builtin(&subject.task, dimensions))
    }

    fn as_builtin(definition: &Arc<Task>, dimensions: &'static Dimensions) -> Option<Self> {
        let source = Source::Builtin { name: dimensions.name.into() };
        let puzzle = source.puzzle().ok()?;
        let layers = Layers::new(dimensions, &puzzle)?;
        let embedding = Embedding::find(definition.moving_space(), &layers, |_| true)?;

        let metric = nearest_metric(dimensions, &embedding.turns);
        let options = Options { metric, ..Options::default() };
        let task = Arc::new(Task::new(puzzle, options.clone()).ok()?);
        let real_moves = task.real_space().moves.into_iter();
        let builtin_moves = real_moves.zip(&task.moving_space().moves).map(|(turn, m)| {
            let undone = task.whole_state(m).inverse().then(&turn);
            (turn, undone)
        });
        let recipe = Arc::new(Recipe { puzzle: source, options });
        let found = Self {
            builtin_moves: builtin_moves.collect(),
            rotations: closure(layers.degree(), &task.puzzle().rotations, MAX_ROTATIONS)?,
            subject: Subject { recipe, task, label: String::new() },
            definition: definition.clone(),
            turns: layers.turns.iter().map(|(turn, perm)| (perm.clone(), *turn)).collect(),
            words: shortest_words(dimensions, &embedding.turns),
            layers,
            embedding,
        };
        (found.makes_every_turn() && found.can_end_upright()).then_some(found)
    }

    /// Each way for the definition to make `turn`, with the rotation that it makes besides.
    fn ways_to_make(&self, turn: AxisTurn) -> impl Iterator<Item = (AxisTurn, AxisTurn)> {
        let dimensions = self.layers.dimensions;
        let rotations =
            (0..dimensions.order).map(move |steps| dimensions.rotation(turn.axis, steps));
        let ways = rotations.map(move |rotation| (dimensions.sum(turn, rotation), rotation));
        ways.filter(|(way, _)| self.words.contains_key(way))
    }

    fn makes_every_turn(&self) -> bool {
        self.layers.turns.iter().all(|&(turn, _)| self.ways_to_make(turn).next().is_some())
    }

    /// Whether the definition can undo, axis by axis, each rotation in which a solution may leave
    /// it. Stickers that it never moves rule rotations out.
    fn can_end_upright(&self) -> bool {
        let Layers { dimensions, colours, .. } = &self.layers;
        let nothing = (0..dimensions.faces.len()).map(|axis| dimensions.rotation(axis, 0));
        let ways = nothing.flat_map(|nothing| self.ways_to_make(nothing));
        let made = Vec::from_iter(ways.map(|(rotation, _)| self.layers.perm(rotation)));
        let made = closure(colours.len(), &made, MAX_ROTATIONS).unwrap_or_default();
        let moves = Vec::from_iter(self.embedding.turns.iter().map(|&t| self.layers.perm(t)));
        let is_still = |&p: &usize| moves.iter().all(|m| usize::from(m[p]) == p);
        let still = Vec::from_iter((0..colours.len()).filter(is_still));
        let is_possible = |r: &&Perm| still.iter().all(|&p| colours[r[p] as usize] == colours[p]);
        self.rotations.iter().filter(is_possible).all(|rotation| made.contains(rotation))
    }

    /// The built-in's stickers for a state of the definition, turned so that its anchor is at home,
    /// and the rotation that does that.
    fn upright(&self, state: &Perm) -> Option<(Perm, &Perm)> {
        let stickers = self.embedding.state(state)?;
        let anchor = &self.subject.task.puzzle().anchor;
        let restores = |r: &&Perm| anchor.iter().all(|&p| r.at(stickers.at(p)) == p);
        let rotation = self.rotations.iter().find(restores)?;
        Some((stickers.then(rotation), rotation))
    }

    /// A state of the definition's space as one of the built-in's. `None` if no moves give it.
    pub fn state(&self, state: &Perm) -> Option<Perm> {
        self.subject.task.state_of(&self.upright(state)?.0).ok()
    }

    /// The definition's moves that solve its `state`, given the built-in's `solution` of
    /// [`Match::state`]. They are replayed, and `None` means that they do not solve it.
    pub fn moves(&self, state: &Perm, solution: &[usize]) -> Option<Vec<usize>> {
        let dimensions = self.layers.dimensions;
        let mut frontier = Frontier::default();
        frontier.insert(self.upright(state)?.1.inverse(), (0, Vec::new()));
        for &number in solution {
            let (turn, undone) = &self.builtin_moves[number];
            let mut next = Frontier::default();
            for (frame, path) in &frontier {
                let turn = *self.turns.get(&turn.conjugate(frame))?;
                self.advance(&undone.then(frame), path, turn, &mut next);
            }
            frontier = next;
        }
        // Where the halves give no choice that ends upright, whole rotations follow.
        for _ in 0..ROTATIONS_IN_A_ROW {
            for (frame, path) in frontier.clone() {
                for axis in 0..dimensions.faces.len() {
                    self.advance(&frame, &path, dimensions.rotation(axis, 0), &mut frontier);
                }
            }
        }
        let mut words = Vec::from_iter(frontier.values().map(|(_, turns)| self.spell(turns)));
        words.sort_by_cached_key(Vec::len);
        let moves = &self.definition.moving_space().moves;
        words.into_iter().find(|word| {
            let mut state = state.clone();
            word.iter().for_each(|&number| state.apply(&moves[number]));
            self.definition.is_goal(&state)
        })
    }

    /// Adds to `frontier` each way to make `turn` after `path`, unless a shorter path is there.
    fn advance(
        &self,
        frame: &Perm,
        (length, turns): &(usize, Vec<AxisTurn>),
        turn: AxisTurn,
        frontier: &mut Frontier,
    ) {
        for (way, rotation) in self.ways_to_make(turn) {
            let frame = frame.then(&self.layers.perm(rotation));
            let length = length + self.words[&way].len();
            if frontier.get(&frame).is_none_or(|(known, _)| length < *known) {
                frontier.insert(frame, (length, [&turns[..], &[way]].concat()));
            }
        }
    }

    /// The definition's moves for `turns`. Neighbours on one axis are written together.
    fn spell(&self, turns: &[AxisTurn]) -> Vec<usize> {
        let mut merged = Vec::<AxisTurn>::new();
        for &turn in turns {
            let turn = match merged.pop_if(|last| last.axis == turn.axis) {
                Some(last) => self.layers.dimensions.sum(last, turn),
                None => turn,
            };
            if !turn.is_nothing() {
                merged.push(turn);
            }
        }
        merged.iter().flat_map(|turn| &self.words[turn]).copied().collect()
    }
}

/// Whether `space` has the numbers of `dimensions`. This is quick, and builds no puzzle.
fn has_size_of(space: &Space, dimensions: &Dimensions) -> bool {
    if !dimensions.points.contains(&space.degree()) {
        return false;
    }
    let mut sizes = vec![0; space.degree()];
    orbit_ids(space.degree(), &space.moves).iter().for_each(|&id| sizes[usize::from(id)] += 1);
    let comes_back = |m: &Perm, p: Point| (0..dimensions.order).fold(p, |p, _| m.at(p)) == p;
    sizes.iter().max() == Some(&dimensions.orbit)
        && space.moves.iter().all(|m| m.iter().all(|&p| comes_back(m, p)))
}

/// The metric with double steps and with slices just if `turns` have some.
fn nearest_metric(dimensions: &Dimensions, turns: &[AxisTurn]) -> Metric {
    let has_doubles = turns.iter().any(|turn| turn.steps.contains(&2));
    match (turns.iter().any(|&turn| dimensions.is_slice(turn)), has_doubles) {
        (false, true) => Metric::Htm,
        (false, false) => Metric::Qtm,
        (true, true) => Metric::Stm,
        (true, false) => Metric::Qstm,
    }
}

/// Each sum of `moves` on one axis, with the numbers of the fewest that make it.
fn shortest_words(
    dimensions: &Dimensions,
    moves: &[AxisTurn],
) -> IndexMap<AxisTurn, Vec<usize>, FxBuildHasher> {
    let nothing =
        (0..dimensions.faces.len()).map(|axis| (dimensions.rotation(axis, 0), Vec::new()));
    let mut words = IndexMap::from_iter(nothing);
    let mut next = 0;
    while let Some((&turn, word)) = words.get_index(next) {
        let word: Vec<usize> = word.clone();
        for (number, &m) in moves.iter().enumerate().filter(|(_, m)| m.axis == turn.axis) {
            words.entry(dimensions.sum(turn, m)).or_insert_with(|| [&word[..], &[number]].concat());
        }
        next += 1;
    }
    words
}
