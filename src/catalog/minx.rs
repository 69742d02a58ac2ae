//! The N-minx, with twizzle's face names and the moves of WCA scrambles.

use num_bigint::BigUint;

use super::count::layered_states;
use super::family::{Family, Word};
use super::geometry::{Axis, Depths, Geometry, Sticker, Twist};
use super::layers::{self, Prefix, run};
use super::orbit::Orbit;
use super::outline::Outline;
use super::pentagon;
use super::solid::{Face, Solid};

/// The most layers. A few more would pass the most points that a puzzle can have.
pub const MAX_LAYERS: u8 = 60;

const U: Face = 0;
const L: Face = 10;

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

pub struct Minx {
    n: u8,
    /// Axis number `f` runs through face `f`. Its last layer is all that the face cannot turn.
    geometry: Geometry,
}

impl Minx {
    /// `n` is from 2 to [`MAX_LAYERS`].
    pub fn new(n: u8) -> Self {
        let (solid, half) = (Solid::dodecahedron(), n / 2);
        let axis = |face: Face| Axis { through: 1 << face, order: 5, layers: half + 1 };
        let mut stickers = Vec::new();
        for face in 0..12 {
            let around = solid.around(face);
            stickers.extend(cells(n).into_iter().map(|cell| {
                let mut depths = Depths::default();
                depths[..12].fill(half);
                depths[face] = 0;
                depths[around[cell.corner]] = cell.before;
                depths[around[(cell.corner + 1) % 5]] = cell.after;
                let orbit = Orbit::at(cell.after, cell.before, half);
                let precedence = match orbit {
                    // A wing cannot flip, so this side stays side 0 wherever it goes.
                    Orbit::Wings(_) => cell.after,
                    _ => face as u8,
                };
                Sticker { face, depths, orbit, precedence }
            }));
        }
        let names = solid.names;
        let name = |sticker: &Sticker| {
            let depths = names.iter().copied().zip(sticker.depths);
            layers::piece_name(depths.filter(|&(_, depth)| depth < half), "_")
        };
        let geometry = Geometry::new(solid, (0..12).map(axis).collect(), &stickers, name, &[]);
        Self { n, geometry }
    }

    /// `R++` turns all but the L face, and `D++` all but the U face: a face turn and a rotation.
    fn read_scramble_move(&self, text: &str) -> Option<Result<Word, String>> {
        let (held, steps) = match text.as_bytes() {
            [b'R', signs @ ..] => (L, signs),
            [b'D', signs @ ..] => (U, signs),
            _ => return None,
        };
        let steps = match steps {
            [b'+', b'+', ..] => 2,
            [b'-', b'-', ..] => -2,
            [b'+' | b'-', ..] => {
                let token = &text[..2];
                return Some(Err(format!(
                    "{token} means different moves in different programs: write R++, D-- or R'"
                )));
            }
            _ => return None,
        };
        let face = Twist { axis: held, layers: 0..1 };
        let twists = vec![(face, steps), (self.geometry.whole(held), -steps)];
        Some(Ok(Word { length: 3, twists }))
    }

    fn read_name(&self, text: &str) -> Result<Option<Word>, String> {
        if text.starts_with('y') {
            return Ok(Some(Word::of(1, self.geometry.whole(U))));
        }
        let prefix = Prefix::read(text);
        let rest = &text[prefix.length..];
        let upper = run(rest, |c| "URFDLB".contains(c));
        let lower = run(rest, |c| "urfdlb".contains(c));
        let letters = if upper.is_empty() { lower } else { upper };
        if letters.is_empty() {
            return Ok(None);
        }
        let solid = &self.geometry.solid;
        let axis = solid.face(&letters.to_ascii_uppercase()).ok_or_else(|| {
            let faces = solid.names.join(" ");
            format!("{letters} is not a face: the faces are {faces}, with DR opposite L")
        })?;
        let length = prefix.length + letters.len();
        let suffix = text[length..].chars().next().filter(|_| lower.is_empty());
        if suffix == Some('v') && prefix.length == 0 {
            return Ok(Some(Word::of(length + 1, self.geometry.whole(axis))));
        }
        let length = length + usize::from(suffix == Some('w'));
        let wide = suffix == Some('w') || upper.is_empty();
        let layers = prefix.layers(&text[..length], wide, self.n / 2)?;
        Ok(Some(Word::of(length, Twist { axis, layers })))
    }
}

impl Family for Minx {
    fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    fn read_move(&self, text: &str) -> Result<Option<Word>, String> {
        if let Some(word) = self.read_scramble_move(text) {
            return word.map(Some);
        }
        let word = self.read_name(text)?;
        if let Some(word) = &word {
            layers::refuse_ambiguous(text, word.length, |next, layer| {
                let is_face = next.starts_with(|c| "URFDLBurfdlb".contains(c));
                is_face && (2..=usize::from(self.n / 2)).contains(&layer)
            })?;
        }
        Ok(word)
    }

    fn spell(&self, twist: &Twist) -> (String, bool) {
        let face = self.geometry.solid.names[twist.axis];
        match *twist == self.geometry.whole(twist.axis) {
            true => (format!("{face}v"), false),
            false => (layers::spell(face, &twist.layers), false),
        }
    }

    fn twists(&self, slices: bool) -> Vec<Twist> {
        layers::twists(12, self.n / 2, slices)
    }

    fn anchor(&self) -> &[&str] {
        match self.n % 2 {
            0 => &["D_B_DL"],
            _ => &["U", "F"],
        }
    }

    fn states(&self) -> Option<BigUint> {
        Some(layered_states(&self.geometry, true))
    }

    fn outlines(&self) -> Vec<Outline> {
        pentagon::unfold(&self.geometry.solid, self.n)
    }
}
