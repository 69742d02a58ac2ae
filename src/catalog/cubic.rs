//! The faces, the net and the rotations of every puzzle in the shape of a cube.

use super::geometry::{Axis, Geometry, LayerRange};
use super::outline::{Polygon, Vector, shifted};
use super::solid::{Face, Faces, Solid, members};

pub const U: Face = 0;
pub const R: Face = 1;
pub const F: Face = 2;
pub const D: Face = 3;
pub const L: Face = 4;
pub const B: Face = 5;

/// The order in which a piece's name lists its faces.
pub const NAME_ORDER: [Face; 6] = [U, D, F, B, R, L];

/// The corners, as moves and pieces are named.
pub const CORNERS: [&str; 8] = ["UFR", "UFL", "UBL", "UBR", "DFR", "DFL", "DBL", "DBR"];

pub fn opposite(face: Face) -> Face {
    (face + 3) % 6
}

/// The neighbours of a face on the net: above, to the right, below and to the left.
pub fn neighbours(face: Face) -> [Face; 4] {
    let (top, left) = [(B, L), (U, F), (U, L), (F, L), (U, B), (U, R)][face];
    [top, opposite(left), opposite(top), left]
}

/// The top left corner of each face on the cross net, for a box of these measures.
pub fn net_places(width: f64, height: f64, depth: f64) -> [Vector; 6] {
    let (right, back) = (depth + width, 2. * depth + width);
    [
        [depth, 0.],
        [right, depth],
        [depth, depth],
        [depth, depth + height],
        [0., depth],
        [back, depth],
    ]
}

/// The outlines of all six faces on the cross net, given those of a face that is `size` wide.
pub fn unfold(face: Vec<Polygon>, size: f64) -> Vec<Polygon> {
    let placed = |place| face.iter().map(move |outline| shifted(outline, place));
    net_places(size, size, size).into_iter().flat_map(placed).collect()
}

/// Which sticker a piece's orientation is measured by: the one on U or D, or else that on F or B.
pub fn precedence(face: Face) -> u8 {
    [0, 2, 1][face % 3]
}

/// The name of the piece that shows these faces.
pub fn name(faces: Faces) -> String {
    let shown = NAME_ORDER.into_iter().filter(|f| faces >> f & 1 == 1);
    shown.map(|face| char::from(b"URFDLB"[face])).collect()
}

/// An axis for each of [`CORNERS`], then one for each face that only turns the whole puzzle.
pub fn corner_axes(solid: &Solid, layers: u8) -> Vec<Axis> {
    let corners = CORNERS.iter().filter_map(|name| solid.faces(name));
    let axes =
        corners.map(|through| (through, 3, layers)).chain((0..6).map(|face| (1 << face, 4, 1)));
    axes.map(|(through, order, layers)| Axis { through, order, layers }).collect()
}

/// The rotation that `x`, `y` or `z` names.
pub fn read_rotation(geometry: &Geometry, letter: char) -> Option<LayerRange> {
    let face = [R, U, F]["xyz".find(letter)?];
    Some(geometry.whole(geometry.axis(1 << face)?))
}

/// The name of a rotation about a face's axis, and whether it is anticlockwise seen from that face.
pub fn spell_rotation(axis: &Axis) -> (String, bool) {
    let face: Face = members(axis.through).sum();
    let amount = if axis.order == 2 { "2" } else { "" };
    (format!("{}{amount}", ["y", "x", "z"][face % 3]), face >= 3)
}
