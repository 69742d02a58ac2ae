//! Listing the ways from a beam's starts to its goals.
//!
//! Ways to one goal leave the other pieces differently, which gives the next phase a choice. They are
//! found backwards from the goals, through the states that the beam has kept at a low enough level.

use super::beam::Beam;

/// The number of a start, and the moves from it to a goal.
pub type Way = (usize, Vec<u8>);

/// A state from which the last moves of a way lead to a goal.
struct Tail {
    /// How many moves those are, and the first of them.
    length: usize,
    turn: u8,
}

/// The ways that end at a beam's last level, depth first.
pub struct Ways<'a> {
    beam: &'a Beam<'a>,
    /// The states that are yet to be followed back, and their values.
    open: Vec<Tail>,
    values: Vec<u32>,
    /// The moves from the present state, the last first.
    moves: Vec<u8>,
    /// The starts that have the present state.
    starts: Vec<usize>,
    /// How many more states may be followed back.
    steps_left: usize,
}

impl<'a> Ways<'a> {
    /// Those that it finds by following so many `steps` back.
    pub fn new(beam: &'a Beam, steps: usize) -> Self {
        let goals = beam.goals.chunks_exact(beam.phase.width());
        Self {
            beam,
            open: goals.map(|_| Tail { length: 0, turn: 0 }).collect(),
            values: beam.goals.clone(),
            moves: Vec::new(),
            starts: Vec::new(),
            steps_left: steps,
        }
    }

    /// Makes `tail` the present state, and opens those that one move takes to it.
    fn follow_back(&mut self, tail: Tail) {
        let (beam, phase) = (self.beam, self.beam.phase);
        let own = self.values.split_off(self.values.len() - phase.width());
        self.moves.resize(tail.length, 0);
        if let Some(first) = self.moves.last_mut() {
            *first = tail.turn;
        }
        let level = beam.levels() - 1 - tail.length;
        self.starts.extend(beam.starts_at(&own, level));

        let count = phase.inverses.len();
        let fits = |&turn: &usize| {
            phase.follows[count] >> turn & 1 == 1
                && (tail.length == 0 || phase.follows[turn] >> tail.turn & 1 == 1)
        };
        let undone = Vec::from_iter((0..count).filter(fits).map(|turn| (0, phase.inverses[turn])));
        let mut before = Vec::new();
        phase.step(&own, &undone, &mut before);
        for (&(_, inverse), values) in undone.iter().zip(before.chunks_exact(own.len())) {
            let turn = phase.inverses[usize::from(inverse)];
            let is_left_to_the_next = || {
                tail.length == 0 && beam.later_moves >> turn & 1 == 1 && phase.scores(values) == [0]
            };
            if beam.has_before(values, level) && !is_left_to_the_next() {
                self.open.push(Tail { length: tail.length + 1, turn });
                self.values.extend_from_slice(values);
            }
        }
    }
}

impl Iterator for Ways<'_> {
    type Item = Way;

    fn next(&mut self) -> Option<Way> {
        while self.starts.is_empty() {
            self.steps_left = self.steps_left.checked_sub(1)?;
            let tail = self.open.pop()?;
            self.follow_back(tail);
        }
        Some((self.starts.pop()?, self.moves.iter().rev().copied().collect()))
    }
}
