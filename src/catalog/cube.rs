//! The NxNxN cube.

use num_bigint::BigUint;

use super::count::layered_states;
use super::cube_moves::{self, CubeMoves};
use super::cubic::{self, CORNERS, NAME_ORDER, neighbours, opposite};
use super::family::{Family, NamedMove};
use super::geometry::{Axis, Depths, Geometry, LayerRange, Sticker};
use super::laws;
use super::layers;
use super::orbit::Orbit;
use super::outline::{Polygon, shifted};
use super::solid::{Face, Solid};
use crate::notation::is_blank;
use crate::puzzle::{Position, Renaming};

/// The most layers. A few more would pass the most points that a puzzle can have.
pub const MAX_LAYERS: u8 = 100;

/// Kociemba's order.
pub const EDGES: [&str; 12] =
    ["UR", "UF", "UL", "UB", "DR", "DF", "DL", "DB", "FR", "FL", "BL", "BR"];

/// The slots of a Reid string, each with its faces in the order that its token has them.
const REID: &str = "UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR";

pub struct Cube {
    n: u8,
    /// Axis number `f` runs through face `f`.
    geometry: Geometry,
}

impl Cube {
    /// `n` is from 2 to [`MAX_LAYERS`].
    pub fn new(n: u8) -> Self {
        let solid = Solid::cube();
        let axis = |face: Face| Axis { through: 1 << face, order: 4, layers: n };
        let cells = || (0..n).flat_map(|row| (0..n).map(move |column| (row, column)));
        let stickers: Vec<Sticker> = (0..6)
            .flat_map(|face| cells().map(move |(row, column)| sticker(n, face, row, column)))
            .collect();
        let names = solid.names;
        let name = |sticker: &Sticker| {
            let depths = NAME_ORDER.iter().map(|&f| (names[f], sticker.depths[f]));
            layers::piece_name(depths.filter(|&(_, depth)| depth < n / 2), "")
        };
        let first = [&CORNERS[..], &EDGES].concat();
        let geometry = Geometry::new(solid, (0..6).map(axis).collect(), &stickers, name, &first);
        Self { n, geometry }
    }
}

fn sticker(n: u8, face: Face, row: u8, column: u8) -> Sticker {
    let [top, _, _, left] = neighbours(face);
    let mut depths = Depths::default();
    for (side, depth) in [(face, 0), (top, row), (left, column)] {
        depths[side] = depth;
        depths[opposite(side)] = n - 1 - depth;
    }
    // The same sticker in the face's top left quarter.
    let (mut a, mut b) = (row, column);
    while a > (n - 1) / 2 || b > (n - 1) / 2 {
        (a, b) = (b, n - 1 - a);
    }
    let orbit = Orbit::at(a, b, n / 2);
    let precedence = match orbit {
        // A wing cannot flip, so this side stays side 0 wherever it goes.
        Orbit::Wings(_) => a,
        _ => cubic::precedence(face),
    };
    Sticker::new(face, depths, orbit, precedence)
}

impl Family for Cube {
    fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    fn read_move(&self, text: &str) -> Result<Option<NamedMove>, String> {
        CubeMoves(&self.geometry).read_move(text)
    }

    fn check_word(&self, word: &str) -> Result<(), String> {
        CubeMoves(&self.geometry).check_word(word)
    }

    fn translate(&self, moves: &str) -> Option<Result<String, String>> {
        cube_moves::from_kaggle(moves)
    }

    fn renaming(&self, moves: &[(&str, i64)]) -> Result<Option<Renaming>, String> {
        CubeMoves(&self.geometry).renaming(moves)
    }

    fn spell(&self, range: &LayerRange) -> (String, bool) {
        CubeMoves(&self.geometry).spell(range)
    }

    fn turned_layers(&self, slices: bool) -> Vec<LayerRange> {
        CubeMoves(&self.geometry).turned_layers(slices)
    }

    fn anchor(&self) -> Vec<&str> {
        match self.n % 2 {
            0 => vec!["DBL"],
            _ => vec!["U", "F"],
        }
    }

    fn broken_law(&self, position: &Position) -> Option<String> {
        laws::broken(&self.geometry, position)
    }

    fn states(&self) -> Option<BigUint> {
        Some(layered_states(&self.geometry, false))
    }

    fn outlines(&self) -> Vec<Polygon> {
        let (n, square) = (usize::from(self.n), vec![[0., 0.], [1., 0.], [1., 1.], [0., 1.]]);
        let cells = (0..n * n).map(|cell| shifted(&square, [(cell % n) as f64, (cell / n) as f64]));
        cubic::unfold(cells.collect(), n as f64)
    }

    /// A Reid string. One that lacks a few pieces is still taken for one, and refused.
    fn read_own_state(&self, text: &str) -> Option<Result<Vec<Face>, String>> {
        let words = || text.split(|c| is_blank(c) || c == ',').filter(|word| !word.is_empty());
        let is_piece = |word: &str| {
            (2..=3).contains(&word.len()) && word.chars().all(|c| "URFDLB".contains(c))
        };
        if self.n != 3 || !words().all(is_piece) || !(17..=23).contains(&words().count()) {
            return None;
        }
        if !words().map(str::len).eq(REID.split(' ').map(str::len)) {
            let count = words().count();
            return Some(Err(format!(
                "a Reid string has 12 edges and then 8 corners, and this has {count} pieces"
            )));
        }
        let geometry = &self.geometry;
        let mut faces: Vec<Face> =
            (0..geometry.degree()).map(|point| geometry.face(point)).collect();
        for (name, word) in REID.split(' ').zip(words()) {
            let name_in_order = cubic::name(geometry.solid.faces(name)?);
            let slot = geometry.slots.iter().find(|slot| slot.name == name_in_order)?;
            for point in slot.points.clone() {
                let side = name.find(geometry.solid.names[geometry.face(point)])?;
                faces[point] = geometry.solid.face(&word[side..=side])?;
            }
        }
        Some(Ok(faces))
    }
}
