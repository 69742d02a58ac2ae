//! A small cube that is made of some layers of a large one.
//!
//! Layers 2 and 4 of a 10x10x10 make a 7x7x7. Its `Rw` is the large cube's `Rw`, and its `3Rw` is
//! `4Rw`. Layer 3 goes wherever layer 4 does, and layers 5 and 6 are the middle.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::group::{Perm, Point};
use crate::puzzle::{Puzzle, Task};
use crate::solve::phases::real_puzzle::{RealPuzzle, Word};

const FACES: [char; 6] = ['U', 'R', 'F', 'D', 'L', 'B'];
const AMOUNTS: [&str; 3] = ["", "2", "'"];

/// How many turns there are of each depth.
const TURNS: usize = FACES.len() * AMOUNTS.len();

/// Stands for the point of a sticker that the other cube lacks.
const NONE: Point = Point::MAX;

/// The layers of `puzzle`, if it is a built-in cube.
pub fn cube_size(puzzle: &Puzzle) -> Option<usize> {
    let size = puzzle.name.split('x').next()?.parse().ok()?;
    let is_cube = puzzle.name == format!("{size}x{size}x{size}") && puzzle.model.net().is_some();
    is_cube.then_some(size)
}

pub struct Cube {
    pub size: usize,
    pub puzzle: Arc<RealPuzzle>,
    /// How each outer block turn is written: by its depth, then its face, then its amount.
    turns: Vec<Word>,
    /// The point of each facelet, face by face and row by row.
    facelets: Vec<Point>,
    /// The face of each point.
    faces: Vec<usize>,
}

impl Cube {
    /// `None` unless `task` is a cube whose moves, or their powers, are all the outer block turns.
    pub fn new(task: &Arc<Task>) -> Option<Self> {
        let size = cube_size(task.puzzle())?;
        let net = task.puzzle().model.net()?;
        let puzzle = Arc::new(RealPuzzle::new(task));
        let mut turns = Vec::new();
        for depth in 1..=size / 2 {
            for face in FACES {
                for amount in AMOUNTS {
                    let turn = task.turns_of(&format!("{depth}{face}w{amount}")).ok()?;
                    turns.push(puzzle.word_of(turn.first()?)?);
                }
            }
        }
        let facelets = net.spots.iter().map(|spot| spot.point).collect();
        Some(Self { size, puzzle, turns, facelets, faces: net.homes.clone() })
    }

    /// Whether the stickers that its goal does not tell apart are those of the solved cube. In a
    /// pattern, other centres may be alike.
    pub fn has_plain_goal(&self) -> bool {
        let task = &self.puzzle.task;
        let mut known = FxHashMap::default();
        let mut pairs = task.puzzle().colours.iter().zip(task.goal_colours());
        pairs.all(|(solved, colour)| *known.entry(solved).or_insert(colour) == colour)
    }

    /// Makes the moves of `word` on `state`.
    pub fn play(&self, state: &mut Perm, word: &[usize]) {
        word.iter().for_each(|&turn| state.apply(&self.puzzle.space.moves[turn]));
    }

    fn point(&self, face: usize, row: usize, column: usize) -> Point {
        self.facelets[(face * self.size + row) * self.size + column]
    }

    /// The pairs of one of the points `first` and one of `second` that lie side by side on a face, by
    /// their places in those lists.
    pub fn neighbours(&self, first: &[Point], second: &[Point]) -> Vec<[usize; 2]> {
        let cells: FxHashMap<Point, [usize; 3]> =
            self.facelets.iter().copied().zip(self.cells()).collect();
        let mut pairs = Vec::new();
        for (a, own) in first.iter().map(|point| cells[point]).enumerate() {
            for (b, other) in second.iter().map(|point| cells[point]).enumerate() {
                if own[0] == other[0] && own[1].abs_diff(other[1]) + own[2].abs_diff(other[2]) == 1
                {
                    pairs.push([a, b]);
                }
            }
        }
        pairs
    }

    /// Each facelet's face, row and column.
    fn cells(&self) -> impl Iterator<Item = [usize; 3]> {
        let size = self.size;
        (0..self.facelets.len())
            .map(move |cell| [cell / size / size, cell / size % size, cell % size])
    }
}

pub struct InnerCube<'a> {
    small: &'a Cube,
    large: &'a Cube,
    /// For each row of the small cube's faces, the first row of the large one's that it stands for.
    rows: Vec<usize>,
    /// For each move of the small cube, those of the large one.
    words: Vec<&'a [usize]>,
    /// The large cube's point for each of the small one's, and the other way round.
    large_points: Vec<Point>,
    small_points: Vec<Point>,
}

impl<'a> InnerCube<'a> {
    /// The `small` cube whose second and further layers are these `layers` of the `large` one.
    pub fn new(small: &'a Cube, large: &'a Cube, layers: &[usize]) -> Self {
        let depths = [&[1], layers].concat();
        let mut words = vec![&[][..]; small.puzzle.space.moves.len()];
        for (number, word) in small.turns.iter().enumerate() {
            words[word[0]] = &large.turns[(depths[number / TURNS] - 1) * TURNS + number % TURNS];
        }
        let mut rows = [&[0], &depths[..]].concat();
        rows.extend(depths.iter().rev().map(|depth| large.size - depth));
        rows.dedup();
        let mut cube = Self {
            small,
            large,
            rows,
            words,
            large_points: vec![NONE; small.faces.len()],
            small_points: vec![NONE; large.faces.len()],
        };
        // The deepest layer of each block stands for it. In the middle block, any would do.
        let middle = small.size / 2;
        let row = |row: usize| depths.get(row).map_or(depths[middle - 1], |depth| depth - 1);
        for near in 0..middle {
            for across in 0..small.size.div_ceil(2) {
                for (a, b) in [(near, across), (across, near)] {
                    cube.match_orbits(small.point(0, a, b), large.point(0, row(a), row(b)));
                }
            }
        }
        cube
    }

    /// Matches the point `own` with the point `other` of the large cube, and so all that moves make of
    /// the two, unless `own` is matched already.
    fn match_orbits(&mut self, own: Point, other: Point) {
        let (small, large) = (&self.small.puzzle.space.moves, &self.large.puzzle.space.moves);
        let mut open = vec![(own, other)];
        while let Some((own, other)) = open.pop() {
            if self.large_points[usize::from(own)] != NONE {
                continue;
            }
            self.large_points[usize::from(own)] = other;
            self.small_points[usize::from(other)] = own;
            for (m, word) in small.iter().zip(&self.words) {
                open.push((m.at(own), word.iter().fold(other, |p, &turn| large[turn].at(p))));
            }
        }
    }

    /// The large cube's moves for those of the small one.
    pub fn word(&self, moves: impl IntoIterator<Item = usize>) -> Word {
        moves.into_iter().flat_map(|turn| self.words[turn]).copied().collect()
    }

    /// Whether one move of the small cube is `word` on the large one.
    pub fn has_move(&self, word: &[usize]) -> bool {
        self.words.contains(&word)
    }

    /// The small cube's state, where the large one has the sticker from `home` on `place(home)`. The
    /// middle of a face never moves.
    pub fn state(&self, place: impl Fn(Point) -> Point) -> Vec<Point> {
        let own = |(own, &home): (Point, &Point)| match home {
            NONE => own,
            home => self.small_points[usize::from(place(home))],
        };
        (0..).zip(&self.large_points).map(own).collect()
    }

    /// Whether each sticker of the large cube in `state` shows the colour of the one that stands for it,
    /// so that solving the small cube solves the large one.
    pub fn is_all_that_is_left(&self, state: &Perm) -> bool {
        let shown = state.arrange(&self.large.faces);
        let small_row = |row: usize| self.rows.partition_point(|&first| first <= row) - 1;
        self.large.cells().all(|[face, row, column]| {
            let own = self.small.point(face, small_row(row), small_row(column));
            let wanted = match self.large_points[usize::from(own)] {
                NONE => face,
                point => shown[usize::from(point)],
            };
            shown[usize::from(self.large.point(face, row, column))] == wanted
        })
    }
}
