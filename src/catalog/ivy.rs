//! The Ivy cube in csTimer's notation. Four corners twist in their places, and each takes the three
//! leaves beside it along.

use std::f64::consts::FRAC_PI_2;

use super::cubic::{self, B, D, F, L, R, U, neighbours};
use super::family::{Family, NamedMove};
use super::geometry::{Axis, Depths, Geometry, LayerRange, Sticker};
use super::layers;
use super::orbit::Orbit;
use super::outline::{Polygon, Vector, shifted};
use super::solid::{Face, Faces, Solid};

/// The corners that turn, and the letter of each.
const CORNERS: [&str; 4] = ["UBR", "UFL", "DFR", "DBL"];
const MOVES: [&str; 4] = ["R", "L", "D", "B"];

/// How many straight lines a picture has for one arc of a leaf.
const ARC: u32 = 12;

pub struct Ivy(Geometry);

/// Whether the corners of a face that turn are at its top left and bottom right.
fn falls(solid: &Solid, face: Face) -> bool {
    let [top, _, _, left] = neighbours(face);
    CORNERS.iter().any(|name| solid.faces(name) == Some(1 << face | 1 << top | 1 << left))
}

impl Ivy {
    pub fn new() -> Self {
        let solid = Solid::cube();
        let corners = Vec::from_iter(CORNERS.iter().filter_map(|name| solid.faces(name)));
        let (mut stickers, mut names) = (Vec::new(), std::collections::BTreeMap::new());
        for face in 0..6 {
            let [top, right, bottom, left] = neighbours(face).map(|other| 1 << other);
            let (first, last) = if falls(&solid, face) { (left, right) } else { (right, left) };
            for others in [top | first, 0, bottom | last] {
                let piece: Faces = 1 << face | others;
                let mut depths = Depths::default();
                for (depth, corner) in depths.iter_mut().zip(&corners) {
                    *depth = u8::from(piece & corner != piece);
                }
                names.insert(depths, cubic::name(piece));
                let orbit = if others == 0 { Orbit::Centres } else { Orbit::Corners };
                stickers.push(Sticker::new(face, depths, orbit, cubic::precedence(face)));
            }
        }
        let turning = corners.iter().map(|&through| Axis { through, order: 3, layers: 2 });
        let faces = (0..6).map(|face| Axis { through: 1 << face, order: 2, layers: 1 });
        let name = |sticker: &Sticker| names[&sticker.depths].clone();
        Self(Geometry::new(solid, turning.chain(faces).collect(), &stickers, name, &CORNERS))
    }

    /// Lays shapes that are given for a face that [`falls`], and is `size` wide, on every face.
    fn on_each_face(&self, shapes: &[Polygon], size: f64) -> Vec<Polygon> {
        let on_face = |(face, place): (Face, Vector)| {
            let falls = falls(&self.0.solid, face);
            let mirrored = move |&[x, y]: &Vector| [if falls { x } else { size - x }, y];
            shapes.iter().map(move |shape| shifted(&shape.iter().map(mirrored).collect(), place))
        };
        cubic::net_places(size, size, size).into_iter().enumerate().flat_map(on_face).collect()
    }
}

impl Family for Ivy {
    fn geometry(&self) -> &Geometry {
        &self.0
    }

    fn read_move(&self, text: &str) -> Result<Option<NamedMove>, String> {
        let letters = layers::letters(text, "URFDLB");
        if letters.is_empty() {
            let rotation = text.chars().next().and_then(|c| cubic::read_rotation(&self.0, c));
            let Some(range) = rotation else { return Ok(None) };
            let (length, steps) = layers::read_half_turns(text, 1).ok_or_else(|| {
                let name = &text[..1];
                format!(
                    "{name} would put other corners where those that turn are: only {name}2 fits"
                )
            })?;
            return Ok(Some(NamedMove { length, ranges: vec![(range, steps)] }));
        }
        let corner = self.0.solid.faces(letters).and_then(|faces| self.0.axis(faces));
        let (axis, length) = match corner.filter(|&axis| axis < CORNERS.len()) {
            Some(axis) => (axis, letters.len()),
            None => match MOVES.iter().position(|name| letters.starts_with(name)) {
                Some(axis) => (axis, 1),
                None => {
                    return Err(format!(
                        "{letters} is not a move: R, L, D and B turn the corners UBR, UFL, DFR and DBL"
                    ));
                }
            },
        };
        Ok(Some(if text[length..].starts_with('v') {
            NamedMove::of(length + 1, self.0.whole(axis))
        } else {
            NamedMove::of(length, LayerRange { axis, layers: 0..1 })
        }))
    }

    fn spell(&self, range: &LayerRange) -> (String, bool) {
        match MOVES.get(range.axis) {
            Some(name) if range.layers.len() > 1 => (format!("{name}v"), false),
            Some(&name) => (name.to_owned(), false),
            None => cubic::spell_rotation(&self.0.axes[range.axis]),
        }
    }

    fn turned_layers(&self, _slices: bool) -> Vec<LayerRange> {
        (0..4).map(|axis| LayerRange { axis, layers: 0..1 }).collect()
    }

    fn anchor(&self) -> Vec<&str> {
        Vec::new()
    }

    fn pivots(&self) -> &[&str] {
        &CORNERS
    }

    /// Exchanging left and right would give the other four corners, so the mirror is diagonal.
    fn mirror(&self) -> Vec<Face> {
        vec![U, F, R, D, B, L]
    }

    /// `DBL` is one corner, so `D B L` needs its blanks.
    fn joins(&self) -> bool {
        false
    }

    fn outlines(&self) -> Vec<Polygon> {
        // A cut is a quarter circle about the corner that it turns.
        let angles = (0..=ARC).map(|step| FRAC_PI_2 * f64::from(step) / f64::from(ARC));
        let lower = Polygon::from_iter(angles.map(|angle| [angle.cos(), angle.sin()]));
        let upper = Polygon::from_iter(lower.iter().map(|[x, y]| [1. - x, 1. - y]));
        let shapes = [[&upper[..], &[[0., 0.]]], [&upper, &lower[1..]], [&lower, &[[1., 1.]]]];
        self.on_each_face(&shapes.map(|parts| parts.concat()), 1.)
    }

    fn letter_places(&self) -> Option<Vec<Vector>> {
        Some(self.on_each_face(&[vec![[0.5; 2], [1.5; 2], [2.5; 2]]], 3.).concat())
    }
}
