//! States of the built-in puzzles as facelets: strings, lists of face names and nets of letters.

use rustc_hash::FxHashMap;

use super::geometry::{Geometry, Slot};
use super::orbit::Orbit;
use super::solid::Face;
use crate::group::Point;
use crate::notation::{excerpt, is_blank};
use crate::puzzle::{Net, Position};

/// The usual colours of a cube's faces, and of a pyraminx's.
const COLOURS: [&str; 2] = ["WRGYOB", "GRBY"];

/// Letters this near in number to a state's are a malformed state, and never a scramble.
const NEAR: usize = 3;

/// Face by face. Where names have several letters, each face is labelled and blanks part them.
pub fn write(geometry: &Geometry, position: &Position) -> String {
    let names = geometry.solid.names;
    let name = |&p: &Point| names[geometry.face(position.0[usize::from(p)].into())];
    if has_letters(geometry) {
        return geometry.facelets.iter().map(name).collect();
    }
    let faces = names.iter().zip(geometry.facelets.chunks(geometry.face_size()));
    let faces = faces.map(|(face, points)| {
        format!("{face}: {}", Vec::from_iter(points.iter().map(name)).join(" "))
    });
    Vec::from_iter(faces).join(" ")
}

fn has_letters(geometry: &Geometry) -> bool {
    geometry.solid.names.iter().all(|name| name.len() == 1)
}

/// The face whose sticker lies on each point. `None` if `text` does not have the form of facelets.
pub fn read<'a>(
    geometry: &Geometry,
    text: &str,
    net: impl FnOnce() -> Option<&'a Net>,
) -> Option<Result<Vec<Face>, String>> {
    let is_separator = |c| is_blank(c) || "|/,;+-".contains(c);
    if text.len() + NEAR < geometry.degree()
        || !text.chars().all(|c| c.is_ascii_alphanumeric() || c == ':' || is_separator(c))
    {
        return None;
    }
    let words = |text| str::split(text, is_separator).filter(|word| !word.is_empty());
    let is_label = |word: &&str| word.ends_with(':');
    let symbols = |text| -> Vec<&str> {
        let words = words(text).filter(|word| !is_label(word));
        match has_letters(geometry) {
            true => words.flat_map(|word| word.split_inclusive(|_| true)).collect(),
            false => words.collect(),
        }
    };
    let (all, labels) = (symbols(text), Vec::from_iter(words(text).filter(is_label)));
    if all.len().abs_diff(geometry.degree()) > NEAR && labels.is_empty() {
        return None;
    }
    let lines = || text.lines().map(|line| symbols(line).len()).filter(|&count| count > 0);
    let net = (lines().count() > 1).then(net).flatten().map(Net::lines);
    if let Some(net) = net.filter(|net| lines().eq(net.iter().map(Vec::len))) {
        return Some(faces(geometry, &all, net.iter().flatten().map(|spot| spot.point)));
    }
    // Moves are letters too, so blanks may only stand between whole faces.
    let is_whole = |word: &str| word.len() == geometry.face_size();
    let has_form = match has_letters(geometry) {
        _ if labels.len() == geometry.solid.names.len() => true,
        true => {
            labels.is_empty()
                && (words(text).count() == 1 || words(text).all(is_whole))
                && is_alphabet(geometry, &all)
        }
        false => {
            labels.is_empty()
                && all.len() == geometry.degree()
                && faces(geometry, &all, 0..).is_ok()
        }
    };
    if !labels.is_empty()
        && !labels.iter().map(|label| &label[..label.len() - 1]).eq(geometry
            .solid
            .names
            .iter()
            .copied())
    {
        return has_form.then(|| {
            Err(format!("the faces must come in the order {}", geometry.solid.names.join(" ")))
        });
    }
    has_form.then(|| faces(geometry, &all, geometry.facelets.iter().copied()))
}

/// Whether `symbols` are all letters or all digits. Moves without blanks mix the two.
fn is_alphabet(geometry: &Geometry, symbols: &[&str]) -> bool {
    let digits = symbols.iter().filter(|symbol| symbol.as_bytes()[0].is_ascii_digit()).count();
    digits == 0
        || digits == symbols.len() && geometry.slots.iter().any(|slot| slot.orbit == Orbit::Middles)
}

/// Puts `symbols` on `points`, and works out which face each stands for.
fn faces(
    geometry: &Geometry,
    symbols: &[&str],
    points: impl Iterator<Item = Point>,
) -> Result<Vec<Face>, String> {
    let (names, degree) = (geometry.solid.names, geometry.degree());
    if symbols.len() != degree {
        return Err(format!(
            "a state of this puzzle has {degree} facelets, and this has {}",
            symbols.len()
        ));
    }
    let mut placed = vec![""; degree];
    symbols.iter().zip(points).for_each(|(symbol, point)| placed[usize::from(point)] = symbol);
    // On a skewb the middles move, so only a cube's can name its colours.
    let middles = geometry
        .slots
        .iter()
        .filter(|slot| slot.orbit == Orbit::Middles && geometry.axes.len() == 6);
    let colours = COLOURS.iter().filter(|colours| colours.len() == names.len());
    let alphabets: [Vec<&str>; 3] = [
        names.to_vec(),
        middles.map(|slot| placed[slot.points.start]).collect(),
        colours.flat_map(|colours| colours.split_inclusive(|_| true)).collect(),
    ];
    let face = |alphabet: &[&str], symbol: &str| {
        alphabet.iter().position(|known| known.eq_ignore_ascii_case(symbol))
    };
    let known = |alphabet: &&Vec<&str>| {
        symbols.iter().filter(|symbol| face(alphabet, symbol).is_some()).count()
    };
    let alphabet = alphabets.iter().rev().max_by_key(known).unwrap_or(&alphabets[0]);
    if let Some(place) = symbols.iter().position(|symbol| face(alphabet, symbol).is_none()) {
        let (symbol, alphabet) = (excerpt(symbols[place]), alphabet.join(" "));
        return Err(format!("facelet {} is {symbol}, which is none of {alphabet}", place + 1));
    }
    let faces: Vec<Face> = placed.iter().filter_map(|symbol| face(alphabet, symbol)).collect();
    let count = |face: Face| faces.iter().filter(|&&found| found == face).count();
    match (0..names.len()).find(|&face| count(face) != geometry.face_size()) {
        None => Ok(faces),
        Some(face) => Err(format!(
            "{} occurs {} times and not {}, so a piece is missing",
            alphabet[face],
            count(face),
            geometry.face_size()
        )),
    }
}

/// The position that shows `faces` on its points.
pub fn assemble(geometry: &Geometry, faces: &[Face]) -> Result<Position, String> {
    let mut homes: FxHashMap<(Orbit, Vec<Face>), Vec<&Slot>> = FxHashMap::default();
    for slot in geometry.slots.iter().rev() {
        let shown = slot.points.clone().map(|point| geometry.face(point)).collect();
        homes.entry((slot.orbit, shown)).or_default().push(slot);
    }
    let (mut stickers, mut stranger) = (Vec::new(), None);
    for slot in &geometry.slots {
        let sides = slot.points.len();
        // A wing that looks flipped is its twin.
        let turns = if matches!(slot.orbit, Orbit::Wings(_)) { 1 } else { sides };
        let found = (0..turns).find_map(|turn| {
            let shown =
                (0..sides).map(|side| faces[slot.points.start + (side + turn) % sides]).collect();
            Some((homes.get_mut(&(slot.orbit, shown))?.pop()?, turn))
        });
        match found {
            Some((home, turn)) => {
                stickers.extend(
                    (0..sides)
                        .map(|side| (home.points.start + (side + sides - turn) % sides) as Point),
                );
            }
            None => stranger = stranger.or(Some(slot)),
        }
    }
    let missing = homes.values().flatten().min_by_key(|slot| slot.points.start);
    let (Some(slot), Some(missing)) = (stranger, missing) else {
        return Ok(Position(stickers));
    };
    let shown: Vec<&str> =
        slot.points.clone().map(|point| geometry.solid.names[faces[point]]).collect();
    Err(format!(
        "the piece {} is missing: {} shows {}, which is no piece or one too many",
        missing.name,
        slot.name,
        shown.join(" ")
    ))
}
