//! The axes and the symmetries of the catalogue's 3x3x3.

use std::sync::LazyLock;

use super::cube::{Cube, FIRST_EDGE_POINT, POINTS};
use crate::catalog::Recipe;
use crate::group::{Perm, Point};
use crate::puzzle::{Metric, Options};
use crate::solve::recognise::{AxisTurn, CUBE3, Layers};
use crate::space::Space;

/// The name of the puzzle in the catalogue.
pub const PUZZLE: &str = "3x3x3";

/// The axes are UD, RL and FB.
pub const AXES: usize = 3;
const FACES: [[&str; 2]; AXES] = [["U", "D"], ["R", "L"], ["F", "B"]];

/// Turns of the two faces of one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    pub axis: usize,
    /// The quarter turns of the first face, plus 4 times those of the second.
    pub element: usize,
}

impl Run {
    pub const ELEMENTS: usize = 16;

    /// The run of `turn`, whose middle layer stays still.
    pub fn of(turn: AxisTurn) -> Self {
        let [first, _, last, ..] = turn.steps.map(usize::from);
        Self { axis: turn.axis, element: first + (4 - last) % 4 * 4 }
    }

    fn steps(self) -> [usize; 2] {
        [self.element % 4, self.element / 4]
    }

    /// This run followed by another on its axis.
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.steps(), other.steps());
        Self { axis: self.axis, element: (a + c) % 4 + (b + d) % 4 * 4 }
    }

    /// Whether this is at most one move in `metric`.
    pub fn is_move_of(self, metric: Metric) -> bool {
        let [a, b] = self.steps();
        let slices = matches!(metric, Metric::Stm | Metric::Qstm);
        let halves = matches!(metric, Metric::Htm | Metric::Stm);
        (a == 0 || b == 0 || slices && a + b == 4) && (halves || a != 2 && b != 2)
    }
}

pub struct Geometry {
    faces: [[Cube; 2]; AXES],
    rotations: [Cube; AXES],
    space: Space,
    layers: Layers,
    upright: Vec<(Perm, Perm)>,
}

impl Geometry {
    pub fn get() -> &'static Self {
        static GEOMETRY: LazyLock<Geometry> =
            LazyLock::new(|| Geometry::new().expect("the catalogue's 3x3x3 is a cube"));
        &GEOMETRY
    }

    fn new() -> Option<Self> {
        let task = Recipe::new(PUZZLE, None, Options::default()).ok()?.task().ok()?;
        let face = |name| Some(Cube::from_perm(&task.puzzle().read_scramble(name).ok()?.perm()));
        let mut faces = [[Cube::SOLVED; 2]; AXES];
        for (face_cube, name) in faces.as_flattened_mut().iter_mut().zip(FACES.as_flattened()) {
            *face_cube = face(name)?;
        }
        let space = task.space().clone();
        // The last four edges are those between the U and D faces.
        let slice = (FIRST_EDGE_POINT + 16) as Point..POINTS as Point;
        let upright = (space.symmetries.iter()).filter(|s| slice.contains(&s.at(slice.start)));
        let rotations = [Cube::SOLVED, face("z'")?, face("x")?];
        Some(Self {
            faces,
            rotations,
            upright: upright.map(|s| (s.clone(), s.inverse())).collect(),
            space,
            layers: Layers::new(&CUBE3, task.puzzle())?,
        })
    }

    /// For each axis, a rotation that makes it the UD axis.
    pub fn rotations(&self) -> &[Cube; AXES] {
        &self.rotations
    }

    /// The built-in cube's corners and edges, with all 48 symmetries.
    pub fn space(&self) -> &Space {
        &self.space
    }

    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// The 16 symmetries that keep the UD axis, each with its inverse.
    pub fn upright_symmetries(&self) -> &[(Perm, Perm)] {
        &self.upright
    }

    pub fn cube(&self, run: Run) -> Cube {
        let faces = self.faces[run.axis].iter().zip(run.steps());
        let turns = faces.flat_map(|(face, steps)| std::iter::repeat_n(face, steps));
        turns.fold(Cube::SOLVED, |cube, face| cube.then(face))
    }

    /// A well-mixed cube.
    pub fn random_cube(&self, rng: &mut fastrand::Rng) -> Cube {
        let faces = self.faces.as_flattened();
        (0..rng.usize(60..62)).fold(Cube::SOLVED, |cube, _| cube.then(&faces[rng.usize(..6)]))
    }
}
