//! The skewb in WCA notation, whose four moves leave corner UFR where it is.

use super::cubic::{self, CORNERS, neighbours};
use super::family::{Family, NamedMove};
use super::geometry::{Depths, Geometry, LayerRange, Sticker};
use super::layers;
use super::orbit::Orbit;
use super::outline::Polygon;
use super::solid::{Faces, Solid};

/// The move about each of [`CORNERS`].
const MOVES: [&str; 8] = ["F", "UL", "U", "UR", "D", "L", "B", "R"];

/// The places in [`MOVES`] of R, U, L and B.
const WCA_MOVES: [usize; 4] = [7, 2, 5, 6];

pub struct Skewb(Geometry);

impl Skewb {
    pub fn new() -> Self {
        let solid = Solid::cube();
        let axes = cubic::corner_axes(&solid, 2);
        let mut names = Vec::new();
        let mut stickers = Vec::new();
        for face in 0..6 {
            let [top, right, bottom, left] = neighbours(face).map(|other| 1 << other);
            for others in [top | left, top | right, 0, bottom | left, bottom | right] {
                let piece: Faces = 1 << face | others;
                let mut depths = Depths::default();
                for (depth, corner) in depths.iter_mut().zip(&axes[..8]) {
                    let shared = (piece & corner.through).count_ones();
                    *depth = u8::from(2 * shared < piece.count_ones());
                }
                names.push((depths, cubic::name(piece)));
                let orbit = if others == 0 { Orbit::Middles } else { Orbit::Corners };
                stickers.push(Sticker::new(face, depths, orbit, cubic::precedence(face)));
            }
        }
        let names: std::collections::BTreeMap<_, _> = names.into_iter().collect();
        let name = |sticker: &Sticker| names[&sticker.depths].clone();
        Self(Geometry::new(solid, axes, &stickers, name, &CORNERS))
    }
}

impl Family for Skewb {
    fn geometry(&self) -> &Geometry {
        &self.0
    }

    fn read_move(&self, text: &str) -> Result<Option<NamedMove>, String> {
        let letters = layers::letters(text, "URFDLB");
        if letters.is_empty() {
            let rotation = (text.chars().next()).and_then(|c| cubic::read_rotation(&self.0, c));
            return Ok(rotation.map(|range| NamedMove::of(1, range)));
        }
        let find = |name: &str| -> Option<usize> { MOVES.iter().position(|&known| known == name) };
        let axis = find(letters);
        if axis.is_none() && (letters.contains("UL") || letters.contains("UR")) {
            return Err(format!(
                "{letters} is ambiguous, since UL and UR are moves too: put blanks between moves"
            ));
        }
        let named = |axis: usize| {
            if text[MOVES[axis].len()..].starts_with('v') {
                NamedMove::of(MOVES[axis].len() + 1, self.0.whole(axis))
            } else {
                NamedMove::of(MOVES[axis].len(), LayerRange { axis, layers: 0..1 })
            }
        };
        Ok(axis.or_else(|| find(&letters[..1])).map(named))
    }

    /// Other programs name a turn by its corner, as in `DRF`.
    fn check_word(&self, word: &str) -> Result<(), String> {
        let corner = layers::stem(word).and_then(|stem| self.0.axis(self.0.solid.faces(stem)?));
        corner.and_then(|axis| MOVES.get(axis)).map_or(Ok(()), |name| {
            Err(format!(
                "is ambiguous: write {name} to turn that corner, or put blanks between moves"
            ))
        })
    }

    fn spell(&self, range: &LayerRange) -> (String, bool) {
        match MOVES.get(range.axis) {
            Some(name) if range.layers.len() > 1 => (format!("{name}v"), false),
            Some(&name) => (name.to_owned(), false),
            None => cubic::spell_rotation(&self.0.axes[range.axis]),
        }
    }

    fn turned_layers(&self, _slices: bool) -> Vec<LayerRange> {
        WCA_MOVES.map(|axis| LayerRange { axis, layers: 0..1 }).into()
    }

    fn anchor(&self) -> Vec<&str> {
        vec!["UFR"]
    }

    fn outlines(&self) -> Vec<Polygon> {
        let corner = |x: f64, y: f64| vec![[x, y], [1., y], [x, 1.]];
        let middle = vec![[1., 0.], [2., 1.], [1., 2.], [0., 1.]];
        cubic::unfold(
            vec![corner(0., 0.), corner(2., 0.), middle, corner(0., 2.), corner(2., 2.)],
            2.,
        )
    }
}
