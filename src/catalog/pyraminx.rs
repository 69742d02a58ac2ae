//! The pyraminx in WCA notation: `U L R B` turn two layers, and `u l r b` only a tip.

use super::family::{Family, NamedMove};
use super::geometry::{Axis, Depths, Geometry, LayerRange, Sticker};
use super::layers;
use super::orbit::Orbit;
use super::outline::{Polygon, Vector, blend};
use super::solid::Solid;

const VERTICES: [&str; 4] = ["U", "L", "R", "B"];

/// For faces F, L, R and D, the vertices on the net: the one that points away from the face's
/// level edge, then that edge's left and right ends.
const FACE_VERTICES: [[usize; 3]; 4] = [[0, 1, 2], [1, 3, 0], [2, 0, 3], [3, 1, 2]];

/// The depths of a face's stickers below those three vertices, row by row from the first vertex.
const STICKERS: [[u8; 3]; 9] = [
    [0, 2, 2],
    [1, 1, 2],
    [1, 2, 2],
    [1, 2, 1],
    [2, 0, 2],
    [2, 1, 2],
    [2, 1, 1],
    [2, 2, 1],
    [2, 2, 0],
];

pub struct Pyraminx(Geometry);

impl Pyraminx {
    pub fn new() -> Self {
        let faces_at = |vertex| (0..4).filter(move |&f| FACE_VERTICES[f].contains(&vertex));
        let axis = |vertex| Axis {
            through: faces_at(vertex).map(|face| 1 << face).sum(),
            order: 3,
            layers: 3,
        };
        let stickers: Vec<Sticker> =
            (0..4).flat_map(|face| STICKERS.map(|below| sticker(face, below))).collect();
        let solid = Solid::tetrahedron();
        let faces = solid.names;
        let name = |sticker: &Sticker| {
            let near: Vec<usize> = (0..4).filter(|&v| sticker.depths[v] < 2).collect();
            match sticker.orbit {
                Orbit::Tips => VERTICES[near[0]].to_lowercase(),
                Orbit::Corners => VERTICES[near[0]].to_owned(),
                _ => (faces_at(near[0]).filter(|&f| FACE_VERTICES[f].contains(&near[1])))
                    .map(|face| faces[face])
                    .collect(),
            }
        };
        let axes = (0..4).map(axis).collect();
        Self(Geometry::new(solid, axes, &stickers, name, &[]))
    }
}

fn sticker(face: usize, below: [u8; 3]) -> Sticker {
    let mut depths = Depths::default();
    depths[..4].fill(2);
    for (vertex, depth) in FACE_VERTICES[face].into_iter().zip(below) {
        depths[vertex] = depth;
    }
    let orbit = match below.iter().filter(|&&depth| depth == 1).count() {
        0 => Orbit::Tips,
        1 => Orbit::Corners,
        _ => Orbit::Midges,
    };
    Sticker::new(face, depths, orbit, face as u8)
}

impl Family for Pyraminx {
    fn geometry(&self) -> &Geometry {
        &self.0
    }

    fn read_move(&self, text: &str) -> Result<Option<NamedMove>, String> {
        let (length, axis, last) = match text.as_bytes() {
            [b'y', ..] => (1, Some(0), 3),
            [vertex, b'v', ..] => (2, "ULRB".find(char::from(*vertex)), 3),
            [tip @ b'a'..=b'z', ..] => (1, "ulrb".find(char::from(*tip)), 1),
            [vertex, ..] => (1, "ULRB".find(char::from(*vertex)), 2),
            [] => return Ok(None),
        };
        let layers = 0..last;
        Ok(axis.map(|axis| NamedMove::of(length, LayerRange { axis, layers })))
    }

    fn check_word(&self, word: &str) -> Result<(), String> {
        match layers::stem(word) {
            Some(face @ ("BL" | "BR")) => {
                let (second, vertex) = (&face[1..], if face == "BL" { "R" } else { "L" });
                Err(format!(
                    "is ambiguous: write `B {second}` for two turns, or `{vertex}v' {vertex}` for \
                     the face that cubing.js calls {face}"
                ))
            }
            _ => Ok(()),
        }
    }

    fn spell(&self, range: &LayerRange) -> (String, bool) {
        let vertex = VERTICES[range.axis];
        let name = match range.layers.end {
            1 => vertex.to_lowercase(),
            2 => vertex.to_owned(),
            _ => format!("{vertex}v"),
        };
        (name, false)
    }

    fn turned_layers(&self, _slices: bool) -> Vec<LayerRange> {
        (0..4).map(|axis| LayerRange { axis, layers: 0..2 }).collect()
    }

    fn anchor(&self) -> Vec<&str> {
        vec!["B"]
    }

    fn outlines(&self) -> Vec<Polygon> {
        let height = 0.75f64.sqrt();
        let [u, l, r] = [[1., 0.], [0.5, height], [1.5, height]];
        let faces: [[Vector; 3]; 4] =
            [[u, l, r], [l, [0., 0.], u], [r, u, [2., 0.]], [[1., 2. * height], l, r]];
        let outline = |vertices: [Vector; 3], below: [u8; 3]| {
            // A sticker lies between two cuts below each vertex, and its corners are where they
            // meet.
            let (least, step) = if below.iter().sum::<u8>() == 4 { (2., 1.) } else { (3., -1.) };
            let weight =
                |corner, v: usize| least - f64::from(below[v]) + step * f64::from(corner == v);
            (0..3).map(|corner| blend((0..3).map(|v| (vertices[v], weight(corner, v))))).collect()
        };
        faces.into_iter().flat_map(|face| STICKERS.map(|below| outline(face, below))).collect()
    }
}
