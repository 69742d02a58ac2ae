//! From the outlines of a puzzle's facelets to its [`Net`].

use rustc_hash::FxHashSet;

use super::geometry::Geometry;
use crate::puzzle::{Facelet, Net, Patch};

pub type Vector = [f64; 2];

/// The corners of a polygon, in order.
pub type Polygon = Vec<Vector>;

pub const WHITE: [u8; 3] = [255, 255, 255];
pub const RED: [u8; 3] = [220, 40, 40];
pub const GREEN: [u8; 3] = [20, 165, 70];
pub const YELLOW: [u8; 3] = [255, 220, 20];
pub const ORANGE: [u8; 3] = [255, 135, 15];
pub const BLUE: [u8; 3] = [45, 100, 230];
const GREY: [u8; 3] = [150, 150, 150];
const CREAM: [u8; 3] = [250, 240, 180];
const PINK: [u8; 3] = [255, 150, 205];
const LIME: [u8; 3] = [160, 235, 70];
const SKY: [u8; 3] = [130, 215, 255];
const PURPLE: [u8; 3] = [150, 70, 210];

impl Patch {
    /// Its colour in words, such as `yellow`.
    pub fn colour_name(&self) -> &'static str {
        match self.colour {
            WHITE => "white",
            RED => "red",
            GREEN => "green",
            YELLOW => "yellow",
            ORANGE => "orange",
            BLUE => "blue",
            CREAM => "cream",
            PINK => "pink",
            LIME => "light green",
            SKY => "light blue",
            PURPLE => "purple",
            _ => "grey",
        }
    }
}

/// The usual colours of a solid with this many faces, in the order of its faces.
fn palette(faces: usize) -> Vec<[u8; 3]> {
    match faces {
        4 => vec![GREEN, RED, BLUE, YELLOW],
        6 => vec![WHITE, RED, GREEN, YELLOW, ORANGE, BLUE],
        8 => vec![WHITE, GREEN, RED, PURPLE, YELLOW, BLUE, ORANGE, GREY],
        _ => vec![WHITE, GREY, GREEN, CREAM, RED, PINK, BLUE, LIME, YELLOW, ORANGE, PURPLE, SKY],
    }
}

pub fn shifted(outline: &Polygon, [dx, dy]: Vector) -> Polygon {
    outline.iter().map(|[x, y]| [x + dx, y + dy]).collect()
}

/// The weighted mean of some points.
pub fn blend(points: impl Iterator<Item = (Vector, f64)>) -> Vector {
    let sum =
        |[x, y, total]: [f64; 3], ([px, py], w): (Vector, f64)| [x + w * px, y + w * py, total + w];
    let [x, y, total] = points.fold([0.0; 3], sum);
    [x / total, y / total]
}

pub fn middle(outline: &[Vector]) -> Vector {
    blend(outline.iter().map(|&corner| (corner, 1.0)))
}

fn least(points: impl Iterator<Item = Vector>) -> Vector {
    points.fold([f64::MAX; 2], |[a, b], [x, y]| [a.min(x), b.min(y)])
}

/// The smallest grid of text in which each facelet has a cell of `width` columns and a blank.
fn cells(geometry: &Geometry, middles: &[Vector], width: usize) -> Vec<(usize, usize)> {
    let [left, top] = least(middles.iter().copied());
    let face = |spot: usize| geometry.face(geometry.facelets[spot].into());
    // The four faces round a cube's middle are set apart by a column each.
    let gap =
        |spot: usize| if geometry.sizes.len() == 6 { [1, 2, 1, 1, 0, 3][face(spot)] } else { 0 };
    let at_scale = |scale: f64| {
        let round = |distance: f64| (scale * distance + 1e-6).round() as usize;
        let cell = |(spot, &[x, y]): (usize, &Vector)| {
            (round(y - top), round(2.0 * (x - left)) + gap(spot))
        };
        let cells: Vec<(usize, usize)> = middles.iter().enumerate().map(cell).collect();
        let mut taken = FxHashSet::default();
        let is_free = |&(line, column): &(usize, usize)| {
            (0..=width).all(|k| taken.insert((line, column + k)))
        };
        cells.iter().all(is_free).then_some(cells)
    };
    let mut scales =
        std::iter::successors(Some(1.0), |scale: &f64| Some((scale * 1.05).max(scale + 0.5)));
    scales.find_map(at_scale).expect("facelets have different middles")
}

/// `letters` are the places of the facelets in a net of text, if those are not their middles.
pub fn net(geometry: &Geometry, outlines: Vec<Polygon>, letters: Option<Vec<Vector>>) -> Net {
    let names = geometry.solid.names;
    let corner = least(outlines.iter().flatten().copied()).map(|x| -x);
    let outlines: Vec<Polygon> = outlines.iter().map(|outline| shifted(outline, corner)).collect();
    let letters = letters.unwrap_or_else(|| outlines.iter().map(|o| middle(o)).collect());
    let cells = cells(geometry, &letters, names.iter().map(|name| name.len()).max().unwrap_or(1));
    let spots = geometry.facelets.iter().zip(outlines).zip(cells);
    Net {
        spots: spots.map(|((&point, outline), cell)| Facelet { point, outline, cell }).collect(),
        faces: names.iter().copied().zip(palette(names.len())).collect(),
        homes: (0..geometry.degree()).map(|point| geometry.face(point)).collect(),
    }
}
