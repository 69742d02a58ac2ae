//! The moves of cubes and cuboids, in WCA and SiGN notation.

use super::cubic::{self, D, F, L};
use super::family::NamedMove;
use super::geometry::{Geometry, LayerRange};
use super::layers::{self, Prefix};
use super::solid::Face;
use crate::notation::{is_blank, read_amount};
use crate::puzzle::Renaming;

/// The middle slices, each with the face that it follows.
const SLICES: [(char, Face); 3] = [('M', L), ('E', D), ('S', F)];

/// The notation of a geometry whose axis number `f` runs through face `f`.
pub struct CubeMoves<'a>(pub &'a Geometry);

/// `moves` in our notation, if they are in that of Kaggle's Santa 2023 puzzles: `f0.-r2.d1` turns
/// the layers 1, 3 and 2 from F, R and D. Only the dots, a minus or a 0 tell it from wide turns.
pub fn from_kaggle(moves: &str) -> Option<Result<String, String>> {
    let mut is_evident = moves.contains('.') && !moves.contains(is_blank);
    let mut ours = Vec::new();
    for word in moves.split(|c| c == '.' || c == ',' || is_blank(c)).filter(|w| !w.is_empty()) {
        let inverse = word.strip_prefix('-');
        let (face, layer) = inverse.unwrap_or(word).split_at_checked(1)?;
        if !["f", "r", "d"].contains(&face) {
            return None;
        }
        let layer = u16::from(layer.parse::<u8>().ok()?) + 1;
        is_evident |= inverse.is_some() || layer == 1;
        let prime = if inverse.is_some() { "'" } else { "" };
        ours.push(format!("{layer}{}{prime}", face.to_uppercase()));
    }
    if is_evident {
        return Some(Ok(ours.join(" ")));
    }
    // Hardly anybody writes a wide quarter turn as `f1`.
    let face =
        ours.iter().find_map(|turn| turn.strip_prefix('2').filter(|face| face.len() == 1))?;
    let lower = face.to_lowercase();
    Some(Err(format!("`{lower}1` is ambiguous: write 2{face} for Kaggle's layer, or {face}w")))
}

fn is_lower_case_face(name: &str) -> bool {
    ["u", "r", "f", "d", "l", "b"].contains(&name)
}

impl CubeMoves<'_> {
    fn layers(&self, axis: usize) -> u8 {
        self.0.axes[axis].layers
    }

    /// Whether it has layers that need a number or a `w`.
    fn is_big(&self) -> bool {
        self.0.axes.iter().any(|axis| axis.layers > 3)
    }

    fn face(&self, letter: char) -> Option<Face> {
        "URFDLB".find(letter.to_ascii_uppercase())
    }

    /// `M`, `E` and `S` are the middle layer, and `m`, `e` and `s` all the inner ones.
    fn read_slice(&self, letter: char) -> Option<Result<LayerRange, String>> {
        let (_, axis) = *(SLICES.iter()).find(|(name, _)| name.eq_ignore_ascii_case(&letter))?;
        let n = self.layers(axis);
        let layers = if letter.is_ascii_lowercase() { 1..n - 1 } else { n / 2..n.div_ceil(2) };
        Some(if layers.is_empty() {
            Err(format!(
                "{letter} turns a layer that this puzzle lacks: of {n} layers, none is in the middle"
            ))
        } else {
            Ok(LayerRange { axis, layers })
        })
    }

    /// Adds to `why`, the refusal of a slice at the start of `text`, the move that may be meant.
    fn suggest_inner_layers(&self, text: &str, why: String) -> String {
        let name = String::from_iter(text[..1 + read_amount(&text[1..]).0].chars().take(16))
            .to_lowercase();
        let has_inner = name.chars().next().and_then(|c| self.read_slice(c)?.ok()).is_some();
        if has_inner { format!("{why}; for all the inner layers, write {name}") } else { why }
    }

    fn read_name(&self, text: &str) -> Result<Option<NamedMove>, String> {
        let prefix = Prefix::read(text);
        let mut rest = text[prefix.length..].chars();
        let Some(letter) = rest.next() else {
            return Ok(None);
        };
        let Some(axis) = self.face(letter) else {
            let rotation = cubic::read_rotation(self.0, letter).map(Ok);
            let range = rotation.or_else(|| self.read_slice(letter));
            let range = range.filter(|_| prefix.length == 0).transpose();
            let range = range.map_err(|why| self.suggest_inner_layers(text, why))?;
            return Ok(range.map(|range| NamedMove::of(1, range)));
        };
        let suffix = rest.next().filter(|_| letter.is_ascii_uppercase());
        if suffix == Some('v') && prefix.length == 0 {
            return Ok(Some(NamedMove::of(2, self.0.whole(axis))));
        }
        let length = prefix.length + 1 + usize::from(suffix == Some('w'));
        let wide = suffix == Some('w') || letter.is_ascii_lowercase();
        let layers = prefix.layers(&text[..length], wide, self.layers(axis))?;
        Ok(Some(NamedMove::of(length, LayerRange { axis, layers })))
    }

    /// Nobody numbers a layer of the small cubes but in `3Rw`, and solvers write `B3L3D3` for them.
    fn takes_layer(&self, text: &str, layer: usize) -> bool {
        let wide = text.starts_with(char::is_lowercase) || text.get(1..2) == Some("w");
        let n = text.chars().next().and_then(|c| self.face(c)).map_or(0, |axis| self.layers(axis));
        (n > 3 || (wide && layer == 3)) && (2..=n.into()).contains(&layer)
    }

    pub fn read_move(&self, text: &str) -> Result<Option<NamedMove>, String> {
        let word = self.read_name(text)?;
        if let Some(word) = &word {
            layers::refuse_ambiguous(text, word.length, |next, k| self.takes_layer(next, k))?;
        }
        Ok(word)
    }

    /// In older notation `r` is the inner layer alone, so `Rr` is today's `Rw`. Singmaster's `Rs`
    /// and the like are single moves too.
    pub fn check_word(&self, word: &str) -> Result<(), String> {
        let stem = layers::stem(word).unwrap_or("");
        let rest = stem.strip_prefix(|c: char| c.is_ascii_uppercase()).unwrap_or("");
        let is_capitalised = !rest.is_empty() && rest.chars().all(|c| "urfdlbmes".contains(c));
        for (at, letter) in word.match_indices(|c| self.face(c).is_some()) {
            let (length, amount) = read_amount(&word[at + 1..]);
            let (next, after) = word[at + 1 + length..].split_at_checked(1).unwrap_or_default();
            let is_pair = next != letter && next.eq_ignore_ascii_case(letter);
            if is_pair
                && (self.is_big() || is_capitalised)
                && (length == 0 || amount == read_amount(after).1)
            {
                let (outer, wide) = (letter.to_uppercase(), letter.to_lowercase());
                return Err(format!(
                    "is ambiguous, since `{wide}` is two layers here and the inner one in older \
                     notation: write {outer}w for both layers, or 2{outer} for the inner one"
                ));
            }
        }
        if is_capitalised {
            Err("is not one move: if it is several, put blanks between them".into())
        } else {
            Ok(())
        }
    }

    /// Whoever writes both `r` and `Rw` in one algorithm means the inner layer by `r`, as in the
    /// parity `r2 U2 r2 Uw2 r2 u2`. But a scramble and its solution may be by two writers, so it is
    /// ambiguous unless the two spellings alternate. Beside SiGN's `2R` or `3r`, `r` is always wide.
    pub fn renaming(&self, moves: &[(&str, i64)]) -> Result<Option<Renaming>, String> {
        let names = || moves.iter().map(|&(name, _)| name);
        let lower = names().find(|name| self.is_big() && is_lower_case_face(name));
        let (Some(lower), Some(wide)) = (lower, names().find(|name| name.ends_with('w'))) else {
            return Ok(None);
        };
        let is_sign = |name: &str| {
            name.starts_with(char::is_numeric) && (!name.ends_with('w') || name.contains('-'))
        };
        if names().any(is_sign) {
            return Ok(None);
        }
        let is_two_wide = |name: &str| name.len() == 2 && name.ends_with('w');
        let spellings = names().filter(|name| is_lower_case_face(name) || is_two_wide(name));
        let mut runs = Vec::from_iter(spellings.map(is_lower_case_face));
        runs.dedup();
        if runs.len() < 3 {
            let face = lower.to_uppercase();
            return Err(format!(
                "`{lower}` beside `{wide}` is ambiguous: write 2{face} for the inner layer, or \
                 {face}w for both"
            ));
        }
        Ok(Some(|name| {
            if is_lower_case_face(name) { format!("2{}", name.to_uppercase()) } else { name.into() }
        }))
    }

    pub fn spell(&self, range: &LayerRange) -> (String, bool) {
        let LayerRange { axis, layers } = range;
        let n = self.layers(*axis);
        if *layers == (0..n) {
            return cubic::spell_rotation(&self.0.axes[*axis]);
        }
        let is_middle = *layers == (n / 2..n.div_ceil(2));
        let (name, backwards) = match SLICES.iter().find(|(_, face)| face % 3 == axis % 3) {
            Some((name, face)) if is_middle => (name.to_string(), face != axis),
            _ => {
                let face = self.0.solid.names[*axis];
                (layers::spell(face, layers), false)
            }
        };
        (if self.0.axes[*axis].order == 2 { name + "2" } else { name }, backwards)
    }

    pub fn turned_layers(&self, slices: bool) -> Vec<LayerRange> {
        let most = (0..3).map(|axis| self.layers(axis)).max().unwrap_or(0);
        let mut ranges = layers::outer_and_inner(6, most / 2, slices);
        ranges.retain(|range| range.layers.end <= self.layers(range.axis) / 2);
        let middles = SLICES.iter().filter(|_| slices);
        ranges.extend(middles.filter_map(|&(name, _)| self.read_slice(name)?.ok()));
        ranges.retain(|range| *range != self.0.whole(range.axis));
        ranges
    }
}
