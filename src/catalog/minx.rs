//! The N-minx, with twizzle's face names and the moves of WCA scrambles.

use std::ops::Range;

use num_bigint::BigUint;

use super::count::layered_states;
use super::family::{Family, NamedMove};
use super::geometry::{Axis, Depths, Geometry, LayerRange, Sticker};
use super::laws;
use super::layers::{self, Prefix};
use super::orbit::Orbit;
use super::outline::Polygon;
use super::pentagon::{self, cells};
use super::solid::{Face, Solid};
use crate::puzzle::{Position, Renaming};

/// The most layers. A few more would pass the most points that a puzzle can have.
pub const MAX_LAYERS: u8 = 60;

const U: Face = 0;
const L: Face = 10;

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
                Sticker::new(face, depths, orbit, precedence)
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
    fn read_scramble_move(&self, text: &str) -> Option<Result<NamedMove, String>> {
        let (held, steps) = match text.as_bytes() {
            [b'R', signs @ ..] => (L, signs),
            [b'D', signs @ ..] => (U, signs),
            _ => return None,
        };
        let steps = match steps {
            [b'+', b'+', ..] => 2,
            [b'-', b'-', ..] => -2,
            [b'-', b'>', ..] => return None,
            [b'+' | b'-', ..] => {
                let token = &text[..2];
                return Some(Err(format!(
                    "{token} means different moves in different programs: write R++, D-- or R'"
                )));
            }
            _ => return None,
        };
        let face = LayerRange { axis: held, layers: 0..1 };
        let ranges = vec![(face, steps), (self.geometry.whole(held), -steps)];
        Some(Ok(NamedMove { length: 3, ranges }))
    }

    fn read_name(&self, text: &str) -> Result<Option<NamedMove>, String> {
        if text.starts_with('y') {
            return Ok(Some(NamedMove::of(1, self.geometry.whole(U))));
        }
        let prefix = Prefix::read(text);
        let rest = &text[prefix.length..];
        let upper = layers::letters(rest, "URFDLB");
        let lower = layers::letters(rest, "urfdlb");
        let letters = match upper.len() {
            0 => lower,
            1 if self.n < 4 => self.capitalised_face(rest).unwrap_or(upper),
            _ => upper,
        };
        if letters.is_empty() {
            return Ok(None);
        }
        let solid = &self.geometry.solid;
        // csTimer's other two names, DR and DL, are found out by `renaming`.
        let face = letters.to_ascii_uppercase().replace("DBR", "DR").replace("DBL", "DL");
        let axis = solid.face(&face).ok_or_else(|| {
            let faces = solid.names.join(" ");
            format!("{letters} is not a face: the faces are {faces}, with DR opposite L")
        })?;
        let length = prefix.length + letters.len();
        let suffix = text[length..].chars().next().filter(|_| lower.is_empty());
        if suffix == Some('v') && prefix.length == 0 {
            return Ok(Some(NamedMove::of(length + 1, self.geometry.whole(axis))));
        }
        let length = length + usize::from(suffix == Some('w'));
        let wide = suffix == Some('w') || upper.is_empty();
        let layers = prefix.layers(&text[..length], wide, self.n / 2 * 2 + 1)?;
        Ok(Some(NamedMove { length, ranges: self.ranges(axis, layers) }))
    }

    /// The face at the start of `text`, if its name is written like `Bl`.
    fn capitalised_face<'a>(&self, text: &'a str) -> Option<&'a str> {
        let name = text.get(..2).filter(|name| name.ends_with(|c: char| c.is_ascii_lowercase()))?;
        let is_capitalised = name.starts_with(|c: char| c.is_ascii_uppercase());
        self.geometry
            .solid
            .face(&name.to_ascii_uppercase())
            .filter(|_| is_capitalised)
            .map(|_| name)
    }

    /// The turns that make one step of some `layers` below the face `axis`.
    ///
    /// Past the face's own layers comes the belt round the middle, and then the layers of the
    /// opposite face. The belt cannot turn alone: it is a rotation with both ends turned back. So a
    /// megaminx's `u` is `Uv D`, and its `2U` is `Uv U' D`.
    fn ranges(&self, axis: Face, layers: Range<u8>) -> Vec<(LayerRange, i64)> {
        let (half, opposite) = (self.n / 2, self.geometry.solid.opposite(axis));
        let (near, far) = (layers.start, 2 * half + 1 - layers.end);
        let range = |axis, layers| LayerRange { axis, layers };
        let mut ranges = match () {
            () if layers.end <= half => vec![(range(axis, layers), 1)],
            () if near > half => vec![(range(opposite, far..2 * half + 1 - near), -1)],
            () => vec![
                (self.geometry.whole(axis), 1),
                (range(axis, 0..near), -1),
                (range(opposite, 0..far), 1),
            ],
        };
        ranges.retain(|(range, _)| !range.layers.is_empty());
        ranges
    }
}

/// The face of the move `name`, without its layers: `DR` for `2dr` or `DRw`.
fn face_of(name: &str) -> String {
    name.trim_matches(|c| !"URFDLBurfdlb".contains(c)).to_ascii_uppercase()
}

impl Family for Minx {
    fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    fn read_move(&self, text: &str) -> Result<Option<NamedMove>, String> {
        if let Some(named) = self.read_scramble_move(text) {
            return named.map(Some);
        }
        let named = self.read_name(text)?;
        if let Some(named) = &named {
            layers::refuse_ambiguous(text, named.length, |next, layer| {
                let is_face = next.starts_with(|c| "URFDLBurfdlb".contains(c));
                is_face && (2..=usize::from(self.n / 2)).contains(&layer)
            })?;
        }
        Ok(named)
    }

    /// `Br` is a face in older notation. Where `r` is a wide turn too, it has two readings.
    fn check_word(&self, word: &str) -> Result<(), String> {
        let capitals = word.match_indices(|c| "URFDLB".contains(c)).map(|(at, _)| &word[at..]);
        for text in capitals.filter(|text| text[1..].starts_with(|c| "urfdlb".contains(c))) {
            let (first, second) = (&text[..1], &text[1..2]);
            match self.capitalised_face(text).map(str::to_uppercase) {
                Some(_) if self.n < 4 && !text[2..].starts_with(|c| "urfdlb".contains(c)) => {}
                Some(face) if self.n >= 4 => {
                    return Err(format!(
                        "is ambiguous: write {face} for the face, or `{first} {second}`"
                    ));
                }
                _ => {
                    let faces = self.geometry.solid.names.join(" ");
                    return Err(format!("is not a face: those are {faces}, with DR opposite L"));
                }
            }
        }
        Ok(())
    }

    /// csTimer calls our faces FR, FL, DR and DL by the names DR, DL, DBR and DBL.
    fn renaming(&self, moves: &[(&str, i64)]) -> Result<Option<Renaming>, String> {
        let has = |faces: [&str; 2]| moves.iter().any(|(name, _)| faces.contains(&&*face_of(name)));
        if !has(["DBR", "DBL"]) || !has(["DR", "DL"]) {
            return Ok(None);
        }
        if has(["FR", "FL"]) {
            return Err("DR and DL are ambiguous among the names of both csTimer and cubing.js: \
                        write FR and FL for the faces below F, and DBR and DBL for those behind"
                .into());
        }
        Ok(Some(|name| match &*face_of(name) {
            "DR" | "DL" => name.replace('D', "F").replace('d', "f"),
            _ => name.into(),
        }))
    }

    fn spell(&self, range: &LayerRange) -> (String, bool) {
        let face = self.geometry.solid.names[range.axis];
        if *range == self.geometry.whole(range.axis) {
            (format!("{face}v"), false)
        } else {
            (layers::spell(face, &range.layers), false)
        }
    }

    fn turned_layers(&self, slices: bool) -> Vec<LayerRange> {
        layers::outer_and_inner(12, self.n / 2, slices)
    }

    fn anchor(&self) -> Vec<&str> {
        match self.n % 2 {
            0 => vec!["D_B_DL"],
            _ => vec!["U", "F"],
        }
    }

    fn broken_law(&self, position: &Position) -> Option<String> {
        laws::broken(&self.geometry, position)
    }

    fn states(&self) -> Option<BigUint> {
        Some(layered_states(&self.geometry, true))
    }

    fn outlines(&self) -> Vec<Polygon> {
        pentagon::unfold(&self.geometry.solid, self.n)
    }
}
