//! Cuboids of any size. Layers that are square turn by quarters, and the others by halves, so the
//! puzzle keeps its shape.

use super::cube::EDGES;
use super::cube_moves::CubeMoves;
use super::cubic::{self, B, CORNERS, D, L, NAME_ORDER, R, neighbours, opposite};
use super::family::{Family, NamedMove};
use super::geometry::{Axis, Depths, Geometry, LayerRange, Sticker};
use super::layers;
use super::orbit::Orbit;
use super::outline::{Polygon, shifted};
use super::solid::{Face, Faces, Solid};
use crate::puzzle::Renaming;

pub struct Cuboid {
    /// The number of layers under U, R and F.
    sides: [u8; 3],
    /// Axis number `f` runs through face `f`.
    geometry: Geometry,
    anchor: Vec<String>,
}

/// The rows and the columns of a face.
fn measures(sides: [u8; 3], face: Face) -> [u8; 2] {
    let [top, _, _, left] = neighbours(face);
    [sides[top % 3], sides[left % 3]]
}

fn cells(sides: [u8; 3], face: Face) -> impl Iterator<Item = [u8; 2]> {
    let [rows, columns] = measures(sides, face);
    (0..rows).flat_map(move |row| (0..columns).map(move |column| [row, column]))
}

fn sticker(sides: [u8; 3], rotations: &[Vec<Face>], face: Face, cell: [u8; 2]) -> Sticker {
    let [top, _, _, left] = neighbours(face);
    let mut depths = Depths::default();
    for (side, depth) in [(face, 0), (top, cell[0]), (left, cell[1])] {
        depths[side] = depth;
        depths[opposite(side)] = sides[side % 3] - 1 - depth;
    }
    let pairs = (0..3).filter(|&f| depths[f] == 0 || depths[opposite(f)] == 0).count() as u8;
    let is_flat = sides[face % 3] == 1;
    let orbit = match pairs {
        _ if is_flat => Orbit::Flats(pairs),
        _ if sides.contains(&1) => Orbit::Rims(pairs),
        1 => Orbit::Centres,
        2 => Orbit::Edges,
        _ => Orbit::Corners,
    };
    // A turn moves a sticker as some rotation would. So its class is the least place to which the
    // rotations take it.
    let place = |sources: &Vec<Face>| {
        let image = sources.iter().position(|&source| source == face).unwrap_or(face);
        u32::from_be_bytes([
            image as u8,
            depths[sources[0]],
            depths[sources[1]],
            depths[sources[2]],
        ])
    };
    Sticker {
        part: if is_flat { 1 + face as u8 % 3 } else { 0 },
        class: rotations.iter().map(place).min().unwrap_or(0),
        ..Sticker::new(face, depths, orbit, cubic::precedence(face))
    }
}

/// A piece is named as on a cube, but without two opposite faces that it shows, unless it has no
/// others.
fn name(sides: [u8; 3], depths: &Depths) -> String {
    let near = NAME_ORDER.into_iter().filter(|&face| depths[face] < sides[face % 3] / 2);
    let letters = ["U", "R", "F", "D", "L", "B"];
    let near = Vec::from_iter(near.map(|face| (letters[face], depths[face])));
    let shown: Faces = (0..6).filter(|&face| depths[face] == 0).map(|face| 1 << face).sum();
    let is_named = near.iter().any(|&(_, depth)| depth == 0);
    let start = if is_named { String::new() } else { cubic::name(shown) };
    start + &layers::piece_name(near.into_iter(), "")
}

impl Cuboid {
    /// `size` is its width, depth and height, which are not all the same. Where two are, the
    /// third is taken as the height, so that U and D are the square faces.
    pub fn new(size: [u8; 3]) -> Self {
        let sides = match size {
            [a, b, c] if b == c => [a, b, c],
            [a, b, c] if a == c => [b, a, c],
            [width, depth, height] => [height, width, depth],
        };
        let solid = Solid::cube();
        let axis = |face: Face| {
            let [rows, columns] = measures(sides, face);
            let order = if rows == columns { 4 } else { 2 };
            Axis { through: 1 << face, order, layers: sides[face % 3] }
        };
        let (step, flip) = (solid.turned(1, axis(0).order), solid.turned(1 << R, 2));
        let then = |a: &[Face], b: &[Face]| Vec::from_iter(a.iter().map(|&face| b[face]));
        let upright = std::iter::successors(Some(step.clone()), |power| Some(then(power, &step)));
        let rotations = Vec::from_iter(upright.take(4).flat_map(|r| [then(&r, &flip), r]));
        let places = (0..6).flat_map(|face| cells(sides, face).map(move |cell| (face, cell)));
        let stickers = Vec::from_iter(places.map(|(f, cell)| sticker(sides, &rotations, f, cell)));
        let is_last = |sticker: &&Sticker| [D, B, L].iter().all(|&face| sticker.depths[face] == 0);
        let anchor = if sides.iter().all(|&n| n % 2 == 1 && n > 1) {
            vec!["U".into(), "F".into()]
        } else {
            stickers.iter().filter(is_last).map(|s| name(sides, &s.depths)).collect()
        };
        let (axes, first) = ((0..6).map(axis).collect(), [&CORNERS[..], &EDGES].concat());
        let geometry = Geometry::new(solid, axes, &stickers, |s| name(sides, &s.depths), &first);
        Self { sides, geometry, anchor }
    }
}

impl Family for Cuboid {
    fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    fn read_move(&self, text: &str) -> Result<Option<NamedMove>, String> {
        let Some(mut named) = CubeMoves(&self.geometry).read_move(text)? else {
            return Ok(None);
        };
        let (range, steps) = &mut named.ranges[0];
        if self.geometry.axes[range.axis].order == 4 {
            return Ok(Some(named));
        }
        // No layer of a flat cuboid turns by quarters, and csTimer writes its `R2` as `R`.
        let is_flat = self.sides[0] == 1 && *range != self.geometry.whole(range.axis);
        match layers::read_half_turns(text, named.length) {
            Some(halves) => (named.length, *steps) = halves,
            None if is_flat => {}
            None => {
                let name = &text[..named.length];
                return Err(format!(
                    "{name} would change the puzzle's shape: a layer that is not square turns only \
                     by halves, as {name}2"
                ));
            }
        }
        Ok(Some(named))
    }

    fn check_word(&self, word: &str) -> Result<(), String> {
        CubeMoves(&self.geometry).check_word(word)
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
        self.anchor.iter().map(String::as_str).collect()
    }

    fn outlines(&self) -> Vec<Polygon> {
        let [height, width, depth] = self.sides.map(f64::from);
        let square = &vec![[0., 0.], [1., 0.], [1., 1.], [0., 1.]];
        let face = |(face, [x, y]): (Face, [f64; 2])| {
            let cells = cells(self.sides, face).map(|cell| cell.map(f64::from));
            cells.map(move |[row, column]| shifted(square, [x + column, y + row]))
        };
        cubic::net_places(width, height, depth).into_iter().enumerate().flat_map(face).collect()
    }
}
