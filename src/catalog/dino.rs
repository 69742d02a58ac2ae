//! The Dino cube: twelve edges, turned three at a time about the corners.

use super::corner_moves::CornerMoves;
use super::cubic::{self, CORNERS, neighbours};
use super::family::{Family, NamedMove};
use super::geometry::{Depths, Geometry, LayerRange, Sticker};
use super::orbit::Orbit;
use super::outline::Polygon;
use super::solid::{Face, Faces, Solid};
use crate::notation::{excerpt, is_blank};

/// The order of a typed list of pieces.
pub const EDGES: [&str; 12] =
    ["UB", "UR", "UF", "UL", "FR", "FL", "BL", "BR", "DF", "DR", "DB", "DL"];

/// Moves that make the mirror image of the solved colouring.
const MIRRORED: &str = "DFR' DFL DFR' DFL DFR' UBR' UBL UBR' UBL UBR'";

/// What counts as solved, and which corners turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    /// The standard colouring, held any way.
    Held,
    /// That or its mirror image.
    Either,
    /// One colouring, held one way.
    Fixed,
    /// A fixed frame, without the two corners that move edge DL.
    Pinned,
}

pub struct Dino {
    variant: Variant,
    geometry: Geometry,
}

impl Dino {
    pub fn new(variant: Variant) -> Self {
        let solid = Solid::cube();
        let axes = cubic::corner_axes(&solid, 3);
        let sticker = |face: usize, other: usize| {
            let edge: Faces = 1 << face | 1 << other;
            let mut depths = Depths::default();
            for (depth, corner) in depths.iter_mut().zip(&axes[..8]) {
                *depth = (edge & !corner.through).count_ones() as u8;
            }
            // Every turn keeps the cyclic order of the three axes, so no turn flips an edge.
            Sticker::new(face, depths, Orbit::Midges, u8::from((face + 1) % 3 == other % 3))
        };
        let stickers: Vec<Sticker> =
            (0..6).flat_map(|face| neighbours(face).map(|other| sticker(face, other))).collect();
        let corners: Vec<Faces> = axes[..8].iter().map(|axis| axis.through).collect();
        let name = |sticker: &Sticker| {
            let ends = corners.iter().zip(sticker.depths).filter(|(_, d)| *d == 0);
            cubic::name(ends.fold(Faces::MAX, |edge, (corner, _)| edge & corner))
        };
        let geometry = Geometry::new(solid, axes, &stickers, name, &EDGES);
        Self { variant, geometry }
    }

    fn read_pieces<'a>(
        &self,
        mut list: impl Iterator<Item = &'a str>,
        radix: u32,
        base: usize,
    ) -> Result<Vec<Face>, String> {
        let words = Vec::from_iter(list.by_ref().take(12));
        let count = words.len() + list.count();
        if !(11..=12).contains(&count) {
            return Err(format!(
                "a Dino has 12 pieces, or 11 without DL, and this list has {count}"
            ));
        }
        let mut pieces = Vec::new();
        for word in &words {
            let piece = usize::from_str_radix(word, radix).ok().and_then(|n| n.checked_sub(base));
            let piece = piece.filter(|&piece| piece < words.len());
            let piece =
                piece.ok_or_else(|| format!("{} is not the number of a piece", excerpt(word)))?;
            if pieces.contains(&piece) {
                return Err(format!("piece {word} occurs twice, so another piece is missing"));
            }
            pieces.push(piece);
        }
        pieces.resize(12, 11);
        let points = pieces.iter().flat_map(|&piece| self.geometry.slots[piece].points.clone());
        Ok(points.map(|point| self.geometry.face(point)).collect())
    }
}

impl Family for Dino {
    fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    fn read_move(&self, text: &str) -> Result<Option<NamedMove>, String> {
        CornerMoves(&self.geometry).read_move(text)
    }

    fn spell(&self, range: &LayerRange) -> (String, bool) {
        CornerMoves(&self.geometry).spell(range)
    }

    fn turned_layers(&self, slices: bool) -> Vec<LayerRange> {
        let pinned = self.variant == Variant::Pinned;
        let turns = |&axis: &usize| !(pinned && ["DFL", "DBL"].contains(&CORNERS[axis]));
        let corners = (0..8).filter(turns).map(|axis| (axis, 0..1));
        let middles = (0..4).filter(|_| slices && !pinned).map(|axis| (axis, 1..2));
        let ranges = corners.chain(middles);
        ranges.map(|(axis, layers)| LayerRange { axis, layers }).collect()
    }

    fn anchor(&self) -> Vec<&str> {
        match self.variant {
            Variant::Held | Variant::Either => vec!["DL"],
            Variant::Fixed | Variant::Pinned => Vec::new(),
        }
    }

    fn other_goals(&self) -> Vec<String> {
        Vec::from_iter((self.variant == Variant::Either).then(|| MIRRORED.into()))
    }

    fn outlines(&self) -> Vec<Polygon> {
        let corners = [[0., 0.], [2., 0.], [2., 2.], [0., 2.]];
        let triangles = (0..4).map(|side| vec![corners[side], corners[(side + 1) % 4], [1., 1.]]);
        cubic::unfold(triangles.collect(), 2.)
    }

    /// The piece in each slot: as numbers from 0, or as hexadecimal digits from 1.
    fn read_own_state(&self, text: &str) -> Option<Result<Vec<Face>, String>> {
        let list = text.trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
        let is_separator = |c| is_blank(c) || c == ',';
        let hexadecimal = text.strip_prefix("0x").or(text.strip_prefix("0X"));
        let is_hexadecimal = text.starts_with(|c: char| c.is_ascii_digit()) && text.len() > 10;
        let bare = (is_hexadecimal && text.bytes().all(|b| b.is_ascii_hexdigit())).then_some(text);
        match hexadecimal.or(bare) {
            Some(digits) => Some(self.read_pieces(digits.split_inclusive(|_| true), 16, 1)),
            None if list.chars().all(|c| c.is_ascii_digit() || is_separator(c)) => {
                let mut words = list.split(is_separator).filter(|word| !word.is_empty()).peekable();
                words.peek().is_some().then(|| self.read_pieces(words, 10, 0))
            }
            None => None,
        }
    }
}
