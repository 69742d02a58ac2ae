//! A Square-1 from above and from below, with the front of its middle layer between the two.

use super::wedges::{LAYER, MIDDLE, SIDES, ends_corner, starts_corner};
use crate::catalog::outline::{BLUE, GREEN, ORANGE, RED, Vector, WHITE, YELLOW};
use crate::puzzle::{Patch, Position};

/// How much larger than a layer's face the ring of its side stickers is drawn.
const RING: f64 = 1.3;

/// The middles of the two layers. A face is 2 wide when it is square.
const TOP: Vector = [1.85, 1.85];
const BOTTOM: Vector = [5.75, 1.85];

/// The colours that WCA scrambles are drawn in.
fn patch(face: &'static str, home: &'static str, outline: Vec<Vector>) -> Patch {
    let colour = match home {
        "U" => YELLOW,
        "D" => WHITE,
        "F" => RED,
        "R" => GREEN,
        "B" => ORANGE,
        _ => BLUE,
    };
    Patch { outline, face, home, colour, block: None }
}

pub fn patches(position: &Position) -> Vec<Patch> {
    let mut patches = Vec::new();
    for (slot, &wedge) in position.0[..MIDDLE].iter().enumerate() {
        let wedge = usize::from(wedge);
        // From above the front is at the bottom, and from below at the top.
        let (face, [x, y], start) =
            if slot < LAYER { ("U", TOP, 195.) } else { ("D", BOTTOM, -15.) };
        // The outer point at this many wedges past the slot's start, on a cut or a corner's tip.
        let at = |steps: usize, is_tip: bool, scale: f64| {
            let (sin, cos) = (start + 30. * (slot + steps) as f64).to_radians().sin_cos();
            let radius = scale / f64::to_radians(if is_tip { 45. } else { 15. }).cos();
            [x + radius * sin, y - radius * cos]
        };
        let ends = |scale| [at(0, ends_corner(wedge), scale), at(1, starts_corner(wedge), scale)];
        let ([a, b], [c, d]) = (ends(1.), ends(RING));
        patches.push(patch(face, &SIDES[wedge..=wedge], vec![a, b, d, c]));
        if !ends_corner(wedge) {
            let last = starts_corner(wedge).then(|| at(2, false, 1.));
            let outline = [[x, y], a, b].into_iter().chain(last).collect();
            patches.push(patch(face, if wedge < LAYER { "U" } else { "D" }, outline));
        }
    }
    let (left, short) = ((TOP[0] + BOTTOM[0]) / 2. - 1., 1. - 15f64.to_radians().tan());
    let bar = |from: f64, to: f64| {
        [[from, 3.6], [to, 3.6], [to, 4.], [from, 4.]].map(|[x, y]| [left + x, y]).to_vec()
    };
    let is_square = usize::from(position.0[MIDDLE]) == MIDDLE;
    let (home, end) = if is_square { ("F", 2.) } else { ("B", 2. * short) };
    patches.extend([patch("F", "F", bar(0., short)), patch("F", home, bar(short, end))]);
    patches
}
