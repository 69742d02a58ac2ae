//! The Redi cube: a Dino with corners, each of which twists in its place.

use super::corner_moves::CornerMoves;
use super::cubic::{self, CORNERS, neighbours};
use super::dino::EDGES;
use super::family::{Family, NamedMove};
use super::geometry::{Depths, Geometry, LayerRange, Sticker};
use super::orbit::Orbit;
use super::outline::Polygon;
use super::solid::{Face, Faces, Solid, members};
use crate::puzzle::Renaming;

pub struct Redi(Geometry);

impl Redi {
    pub fn new() -> Self {
        let solid = Solid::cube();
        let axes = cubic::corner_axes(&solid, 3);
        let (mut stickers, mut names) = (Vec::new(), std::collections::BTreeMap::new());
        for face in 0..6 {
            for others in cells(face) {
                let piece: Faces = 1 << face | others;
                let mut depths = Depths::default();
                for (depth, corner) in depths.iter_mut().zip(&axes[..8]) {
                    let shared = piece & corner.through;
                    *depth = u8::from(shared != piece) + u8::from(shared == 0);
                }
                names.insert(depths, cubic::name(piece));
                stickers.push(match Vec::from_iter(members(others))[..] {
                    // As on the Dino, no turn flips an edge.
                    [other] => {
                        let precedence = u8::from((face + 1) % 3 == other % 3);
                        Sticker::new(face, depths, Orbit::Edges, precedence)
                    }
                    _ => Sticker::new(face, depths, Orbit::Corners, cubic::precedence(face)),
                });
            }
        }
        let name = |sticker: &Sticker| names[&sticker.depths].clone();
        Self(Geometry::new(solid, axes, &stickers, name, &[&CORNERS[..], &EDGES].concat()))
    }
}

/// For each sticker of a face, the other faces of its piece: a 3x3x3's rows without the centre.
fn cells(face: Face) -> [Faces; 8] {
    let [top, right, bottom, left] = neighbours(face).map(|other| 1 << other);
    [top | left, top, top | right, left, right, bottom | left, bottom, bottom | right]
}

impl Family for Redi {
    fn geometry(&self) -> &Geometry {
        &self.0
    }

    fn read_move(&self, text: &str) -> Result<Option<NamedMove>, String> {
        CornerMoves(&self.0).read_move(text)
    }

    /// MoYu's scrambles are groups of `L` and `R` turns with an `x` after each. Their `L` is the
    /// corner opposite `R` on top, which is csTimer's `B`.
    fn renaming(&self, moves: &[(&str, i64)]) -> Result<Option<Renaming>, String> {
        let is_turn = |&(name, _): &(&str, i64)| name == "L" || name == "R";
        let groups = moves.split_inclusive(|step| !is_turn(step));
        let groups = groups.take_while(|group| matches!(group, [_, .., ("x", 1)]));
        let turns = Vec::from_iter(groups.take(3).map(|group| group.len() - 1));
        if turns.len() < 3 || moves.iter().all(|&(name, _)| name != "L") {
            return Ok(None);
        }
        if turns.iter().any(|&count| count < 3) {
            return Err("`L` is ambiguous here: write UBL for MoYu's, or UFL for csTimer's".into());
        }
        Ok(Some(|name| if name == "L" { "B".into() } else { name.into() }))
    }

    fn spell(&self, range: &LayerRange) -> (String, bool) {
        CornerMoves(&self.0).spell(range)
    }

    fn turned_layers(&self, _slices: bool) -> Vec<LayerRange> {
        (0..8).map(|axis| LayerRange { axis, layers: 0..1 }).collect()
    }

    fn anchor(&self) -> Vec<&str> {
        Vec::new()
    }

    fn pivots(&self) -> &[&str] {
        &CORNERS
    }

    fn outlines(&self) -> Vec<Polygon> {
        let corner = |x: f64, y: f64| vec![[x, y], [x + 1., y], [x + 1., y + 1.], [x, y + 1.]];
        let top = vec![[1., 0.], [2., 0.], [2., 1.], [1.5, 1.5], [1., 1.]];
        let turned = |edge: &Polygon| Polygon::from_iter(edge.iter().map(|&[x, y]| [3. - y, x]));
        let right = turned(&top);
        let bottom = turned(&right);
        let left = turned(&bottom);
        let (upper, lower) = ([corner(0., 0.), corner(2., 0.)], [corner(0., 2.), corner(2., 2.)]);
        let ([a, b], [c, d]) = (upper, lower);
        cubic::unfold(vec![a, top, b, left, right, c, bottom, d], 3.)
    }
}
