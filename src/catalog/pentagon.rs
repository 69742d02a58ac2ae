//! The stickers of a minx's face, and the net: two faces, each with its five neighbours around it.

use std::f64::consts::{PI, TAU};

use super::outline::{Polygon, Vector, blend};
use super::solid::{Face, Solid};

/// The middle of each half of the net: the face, where it lies, and which way its first edge looks.
const HALVES: [(Face, Vector, f64); 2] = [(0, [0., 0.], PI / 2.), (1, [6.1, 0.62], -0.1 * PI)];

/// Where a sticker lies on its face.
#[derive(Clone, Copy)]
pub struct Cell {
    /// Its nearest corner, which joins the face's edges `corner` and `corner + 1`.
    pub corner: usize,
    /// Its layers below those two edges. On an odd minx, `n / 2` is the middle of an edge.
    pub before: u8,
    pub after: u8,
}

/// The stickers of a face, in the order of its spiral.
pub fn cells(n: u8) -> Vec<Cell> {
    let half = n / 2;
    let cell = |corner, before, after| Cell { corner, before, after };
    let mut cells = vec![cell(0, half, half); usize::from(n % 2)];
    for ring in (0..half).rev() {
        for corner in 0..5 {
            cells.extend((ring..n - half).map(|depth| cell(corner, depth, ring)));
            let towards_next = (ring + 1..half).rev();
            cells.extend(towards_next.map(|depth| cell((corner + 1) % 5, ring, depth)));
        }
    }
    cells
}

fn dot([a, b]: Vector, [x, y]: Vector) -> f64 {
    a * x + b * y
}

/// The part of `outline` in which `height` is not negative.
fn clip(outline: &Polygon, height: impl Fn(Vector) -> f64) -> Polygon {
    let mut kept = Vec::new();
    for (&a, &b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (here, there) = (height(a), height(b));
        kept.extend((here > -1e-9).then_some(a));
        if here.min(there) < -1e-9 && here.max(there) > 1e-9 {
            kept.push(blend([(a, there.abs()), (b, here.abs())].into_iter()));
        }
    }
    kept
}

/// The outline of `cell` on a face whose edges lie 1 from its middle, the first towards `angle`.
fn outline(n: u8, cell: Cell, angle: f64) -> Polygon {
    let towards = |edge: f64| [(angle + edge * TAU / 5.).cos(), (angle + edge * TAU / 5.).sin()];
    let half = n / 2;
    let layer = if n % 2 == 1 { 1. / (f64::from(half) + 1.) } else { 1. / f64::from(half) };
    let mut shape: Polygon =
        (0..5).map(|k| towards(f64::from(k) + 0.5).map(|x| x / (PI / 5.).cos())).collect();
    let mut depths = [half; 5];
    (depths[cell.corner], depths[(cell.corner + 1) % 5]) = (cell.before, cell.after);
    if n.is_multiple_of(2) {
        // Without middles, each fifth of the face is a kite that is cut in equal strips.
        let corner = shape[cell.corner];
        let [before, after] = [0., 1.].map(|k| towards(cell.corner as f64 + k));
        let at = |u: u8, v: u8| {
            let (u, v) = (f64::from(cell.before + u) * layer, f64::from(cell.after + v) * layer);
            let weights = [(1. - u) * (1. - v), u * (1. - v), (1. - u) * v, u * v];
            blend([corner, after, before, [0.; 2]].into_iter().zip(weights))
        };
        return vec![at(0, 0), at(1, 0), at(1, 1), at(0, 1)];
    }
    let layer = layer.min(0.6 / f64::from(half));
    for (edge, depth) in depths.into_iter().enumerate() {
        let below = |point| 1. - dot(point, towards(edge as f64)) - f64::from(depth) * layer;
        shape = clip(&shape, below);
        if depth < half {
            shape = clip(&shape, |point| layer - below(point));
        }
    }
    shape
}

/// The outline of each facelet of a minx of `n` layers.
pub fn unfold(solid: &Solid, n: u8) -> Vec<Polygon> {
    let mut places = vec![([0.; 2], 0.); solid.names.len()];
    for (middle, [x, y], angle) in HALVES {
        places[middle] = ([x, y], angle);
        for (edge, neighbour) in solid.around(middle).into_iter().enumerate() {
            let outwards = angle + edge as f64 * TAU / 5.;
            let shared =
                solid.around(neighbour).iter().position(|&face| face == middle).unwrap_or(0);
            let place = [x + 2. * outwards.cos(), y + 2. * outwards.sin()];
            places[neighbour] = (place, outwards + PI - shared as f64 * TAU / 5.);
        }
    }
    let face = |(place, angle): (Vector, f64)| {
        cells(n)
            .into_iter()
            .map(move |cell| super::outline::shifted(&outline(n, cell, angle), place))
    };
    places.into_iter().flat_map(face).collect()
}
