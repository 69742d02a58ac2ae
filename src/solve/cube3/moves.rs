//! The moves of a search, and which sequences of them are worth trying.
//!
//! Every move turns the two faces of one axis: with the centres held still, a slice move turns
//! both. Moves on one axis commute, so a *run* of them is one of 16 elements. The search writes
//! each run in one way, the least of its shortest words: `U D` and never `D U`. Every part of such
//! a word is again one, so a solution can grow at either end. These are the sequences of
//! [`crate::canonical`] as tables of bits, and with slice moves they are fewer still.

use std::collections::BTreeSet;

use super::cube::Cube;
use super::geometry::{AXES, Geometry, Run};
use crate::canonical::Canonical;
use crate::puzzle::Metric;

/// More than the 27 moves of the largest metric, and a power of two.
pub const MAX_MOVES: usize = 32;

/// The two ends at which a solution grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

/// The run in which one end of an unfinished solution stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LastRun(u8);

impl LastRun {
    const COUNT: usize = 64;

    fn new(run: Run) -> Self {
        Self((run.axis * Run::ELEMENTS + run.element) as u8)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

/// Which moves keep one end of a sequence canonical. Sets of moves have a bit for each move.
struct Automaton {
    allowed: [u32; LastRun::COUNT],
    next: [[LastRun; MAX_MOVES]; LastRun::COUNT],
}

/// A list of distinct moves, which the search numbers by axis.
pub struct Moves {
    runs: Vec<Run>,
    cubes: Vec<Cube>,
    /// Each of the space's moves, which may repeat one another or do nothing.
    given: Vec<Run>,
    automata: [Automaton; 2],
}

impl Moves {
    pub fn new(geometry: &Geometry, given: Vec<Run>) -> Self {
        let distinct: BTreeSet<Run> = given.iter().copied().filter(|m| m.element != 0).collect();
        let runs: Vec<Run> = distinct.into_iter().collect();
        assert!(runs.len() <= MAX_MOVES, "moves belong to one metric");
        Self {
            cubes: runs.iter().map(|&run| geometry.cube(run)).collect(),
            automata: [End::Front, End::Back].map(|end| Automaton::new(&runs, end)),
            runs,
            given,
        }
    }

    /// These moves, with every sequence that `rules` allow in a list: also `R L'` beside `M`.
    pub fn for_lists(&self, rules: &Canonical) -> Self {
        let openings = rules.openings();
        let number =
            |run: &Run| (0..openings.len()).find(|&n| openings[n] && self.given[n] == *run);
        let numbers = Vec::from_iter(self.runs.iter().map(number));
        // Whether the last of these moves may follow the others.
        let allows = |turns: &[usize]| {
            let path = turns.iter().map(|&turn| numbers[turn]).collect::<Option<Vec<_>>>();
            path.is_some_and(|path| {
                let mut after = openings.clone();
                let last = path.len() - 1;
                rules.follow(&path[..last], &openings, &mut after);
                after[path[last]]
            })
        };
        let automata =
            [End::Front, End::Back].map(|end| Automaton::by_last_moves(numbers.len(), end, allows));
        let given = self.given.iter().zip(&openings);
        let given =
            given.map(|(&run, &is_kept)| if is_kept { run } else { Run { element: 0, ..run } });
        Self {
            runs: self.runs.clone(),
            cubes: self.cubes.clone(),
            given: given.collect(),
            automata,
        }
    }

    pub fn cubes(&self) -> &[Cube] {
        &self.cubes
    }

    /// Whether each is one move in `metric`, whose distances are then lower bounds.
    pub fn belong_to(&self, metric: Metric) -> bool {
        self.runs.iter().all(|run| run.is_move_of(metric))
    }

    pub fn axis(&self, turn: usize) -> usize {
        self.runs[turn].axis
    }

    /// The moves on `axis`.
    pub fn on_axis(&self, axis: usize) -> u32 {
        let turns = (0..self.runs.len()).filter(|&turn| self.axis(turn) == axis);
        turns.map(|turn| 1 << turn).sum()
    }

    /// The moves that may be added at `end`.
    #[inline(always)]
    pub fn allowed(&self, end: End, run: LastRun) -> u32 {
        self.automata[end as usize].allowed[run.index()]
    }

    /// Where `end` stands once `turn` is added.
    #[inline(always)]
    pub fn next(&self, end: End, run: LastRun, turn: usize) -> LastRun {
        self.automata[end as usize].next[run.index()][turn % MAX_MOVES]
    }

    /// By how much the number of sequences grows with each move.
    pub fn branching(&self) -> f64 {
        let mut shares = [0.0; LastRun::COUNT];
        shares[LastRun::default().index()] = 1.0;
        let mut growth = 0.0;
        for _ in 0..20 {
            let mut longer = [0.0; LastRun::COUNT];
            for (run, share) in (0..).map(LastRun).zip(shares) {
                for turn in members(self.allowed(End::Front, run)) {
                    longer[self.next(End::Front, run, turn).index()] += share;
                }
            }
            growth = longer.iter().sum();
            shares = longer.map(|count| count / f64::max(growth, f64::MIN_POSITIVE));
        }
        growth
    }

    /// Each way to write `path` in the space's moves, which may have several names for one.
    pub fn in_space(&self, path: &[usize]) -> Vec<Vec<usize>> {
        path.iter().fold(vec![Vec::new()], |starts, &turn| {
            let names = (0..self.given.len()).filter(|&name| self.given[name] == self.runs[turn]);
            let longer = |name| starts.iter().map(move |start| [&start[..], &[name]].concat());
            names.flat_map(longer).collect()
        })
    }

    /// The first way to write `path` in the space's moves.
    pub fn first_in_space(&self, path: &[usize]) -> Vec<usize> {
        let name = |&turn: &usize| self.given.iter().position(|&m| m == self.runs[turn]);
        path.iter().filter_map(name).collect()
    }
}

impl Automaton {
    /// An automaton that remembers only the move at its end, and whether that stands twice.
    fn by_last_moves(moves: usize, end: End, allows: impl Fn(&[usize]) -> bool) -> Self {
        let mut automaton = Self {
            allowed: [0; LastRun::COUNT],
            next: [[LastRun::default(); MAX_MOVES]; LastRun::COUNT],
        };
        let runs = (0..moves).flat_map(|turn| [vec![turn], vec![turn, turn]]);
        for (last, run) in std::iter::once(Vec::new()).chain(runs).enumerate() {
            for turn in 0..moves {
                let longer = match end {
                    End::Front => [&run[..], &[turn]].concat(),
                    End::Back => [&[turn], &run[..]].concat(),
                };
                if (1..=longer.len()).all(|length| allows(&longer[..length])) {
                    automaton.allowed[last] |= 1 << turn;
                    automaton.next[last][turn] =
                        LastRun((1 + 2 * turn) as u8 + u8::from(run.contains(&turn)));
                }
            }
        }
        automaton
    }

    fn new(moves: &[Run], end: End) -> Self {
        let mut automaton = Self {
            allowed: [0; LastRun::COUNT],
            next: [[LastRun::default(); MAX_MOVES]; LastRun::COUNT],
        };
        for axis in 0..AXES {
            let words = least_words(moves, axis);
            for (run, word) in &words {
                let last = LastRun::new(*run).index();
                for (turn, &m) in moves.iter().enumerate() {
                    let longer = match end {
                        End::Front => [&word[..], &[turn]].concat(),
                        End::Back => [&[turn], &word[..]].concat(),
                    };
                    let next = if m.axis == axis { run.plus(m) } else { m };
                    if m.axis != axis || words.contains(&(next, longer)) {
                        automaton.allowed[last] |= 1 << turn;
                        automaton.next[last][turn] = LastRun::new(next);
                    }
                }
            }
        }
        automaton
    }
}

/// Each run that the moves on `axis` make, with the least of its shortest words.
fn least_words(moves: &[Run], axis: usize) -> Vec<(Run, Vec<usize>)> {
    let mut words = vec![(Run { axis, element: 0 }, Vec::new())];
    let mut next = 0;
    while let Some((run, word)) = words.get(next).cloned() {
        for (turn, &m) in moves.iter().enumerate().filter(|(_, m)| m.axis == axis) {
            if words.iter().all(|(known, _)| *known != run.plus(m)) {
                words.push((run.plus(m), [&word[..], &[turn]].concat()));
            }
        }
        next += 1;
    }
    words
}

/// The moves in `set`, in ascending order.
#[inline(always)]
pub fn members(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let turn = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        turn
    })
}
