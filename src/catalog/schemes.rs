//! From a symbol on each sticker to a position: working out the colour scheme, and the pieces.

use rustc_hash::FxHashMap;

use super::cubic::opposite;
use super::geometry::{Geometry, Slot};
use super::orbit::Orbit;
use super::solid::{Face, Faces};
use crate::group::Point;
use crate::notation::excerpt;
use crate::puzzle::Position;

/// The usual colours of a cube's faces, and of a pyraminx's.
const COLOURS: [&str; 2] = ["WRGYOB", "GRBY"];

/// The symbol of each face.
type Scheme<'a> = Vec<&'a str>;

/// Why some stickers are no position.
pub enum Misfit {
    /// A symbol is unknown, or is not on as many stickers as a face has.
    Colours(String),
    /// The colours are right in number, but do not make the puzzle's pieces.
    Pieces(String),
}

impl From<Misfit> for String {
    fn from((Misfit::Colours(why) | Misfit::Pieces(why)): Misfit) -> Self {
        why
    }
}

/// The position that has the symbols `placed` on its points.
///
/// They are the faces' names, the centres' symbols or the usual colours, whichever covers most of
/// them. If that gives no position, the centres or the corners may show another scheme.
pub fn position(geometry: &Geometry, placed: &[&str]) -> Result<Position, Misfit> {
    let (likeliest, by_middles) = schemes(geometry, placed);
    read(geometry, placed, &likeliest).or_else(|misfit| {
        let other = Some(by_middles).filter(|scheme| !scheme.is_empty());
        let other = other.or_else(|| by_corners(geometry, placed));
        // For symbols that no usual scheme has, the puzzle's own says best what is wrong.
        match (other.map(|scheme| read(geometry, placed, &scheme)), misfit) {
            (Some(Ok(position)), _) => Ok(position),
            (Some(Err(own @ Misfit::Pieces(_))), Misfit::Colours(_)) => Err(own),
            (_, misfit) => Err(misfit),
        }
    })
}

/// The likeliest scheme of the symbols `placed`, and the face of each in that, if it has them all.
pub fn likeliest<'a>(geometry: &Geometry, placed: &[&'a str]) -> Option<(Scheme<'a>, Vec<Face>)> {
    let (scheme, _) = schemes(geometry, placed);
    let faces = placed.iter().map(|symbol| face(&scheme, symbol)).collect::<Option<_>>()?;
    Some((scheme, faces))
}

/// The scheme that covers most of the symbols `placed`, and that of a cube's centres.
fn schemes<'a>(geometry: &Geometry, placed: &[&'a str]) -> (Scheme<'a>, Scheme<'a>) {
    let names = geometry.solid.names;
    // On a skewb the middles move, so only a cube's can name its colours.
    let middles = geometry.slots.iter().filter(|s| s.orbit == Orbit::Middles && geometry.is_cube());
    let by_middles: Scheme = middles.map(|slot| placed[slot.points.start]).collect();
    let covered = |scheme: &&Scheme| placed.iter().filter(|s| face(scheme, s).is_some()).count();
    let schemes = [usual_colours(geometry), by_middles.clone(), names.to_vec()];
    let whole = schemes.iter().rev().find(|scheme| covered(scheme) == placed.len());
    let likeliest = whole.or_else(|| schemes.iter().max_by_key(covered)).unwrap_or(&by_middles);
    (likeliest.clone(), by_middles)
}

/// The faces that the symbols `placed` stand for, if they are all faces' names or all usual colours.
pub fn usual_faces(geometry: &Geometry, placed: &[&str]) -> Option<Vec<Face>> {
    let schemes = [geometry.solid.names.to_vec(), usual_colours(geometry)];
    schemes.iter().find_map(|scheme| placed.iter().map(|symbol| face(scheme, symbol)).collect())
}

fn usual_colours(geometry: &Geometry) -> Scheme<'static> {
    let colours = COLOURS.iter().filter(|colours| colours.len() == geometry.solid.names.len());
    colours.flat_map(|colours| colours.split_inclusive(|_| true)).collect()
}

fn face(scheme: &[&str], symbol: &str) -> Option<Face> {
    scheme.iter().position(|known| known.eq_ignore_ascii_case(symbol))
}

/// The scheme in which the corner at the back, down and left is solved. That gives three faces.
/// Opposite each is the colour that shares no corner with it.
fn by_corners<'a>(geometry: &Geometry, placed: &[&'a str]) -> Option<Scheme<'a>> {
    let corners = || geometry.slots.iter().filter(|slot| slot.orbit == Orbit::Corners);
    let home = corners().find(|slot| ["DBL", "B"].contains(&&*slot.name))?;
    let mut scheme = vec![""; geometry.solid.names.len()];
    home.points.clone().for_each(|point| scheme[geometry.face(point)] = placed[point]);
    let known = scheme.clone();
    for missing in (0..known.len()).filter(|&face| known[face].is_empty()) {
        let shows =
            |slot: &Slot, symbol: &str| face(&placed[slot.points.clone()], symbol).is_some();
        // A pyraminx has no opposite faces, and only one colour left.
        let is_opposite = |symbol: &str| {
            known.len() == 4
                || !corners().any(|s| shows(s, symbol) && shows(s, known[opposite(missing)]))
        };
        let mut symbols = corners().flat_map(|slot| &placed[slot.points.clone()]);
        scheme[missing] = symbols.find(|s| face(&scheme, s).is_none() && is_opposite(s))?;
    }
    Some(scheme)
}

fn read(geometry: &Geometry, placed: &[&str], scheme: &[&str]) -> Result<Position, Misfit> {
    let symbol = |&point: &Point| placed[usize::from(point)];
    let faces: Vec<Face> = placed.iter().filter_map(|symbol| face(scheme, symbol)).collect();
    let unknown = || geometry.facelets.iter().position(|p| face(scheme, symbol(p)).is_none());
    if let Some(place) = (faces.len() < placed.len()).then(unknown).flatten() {
        let (symbol, scheme) = (excerpt(symbol(&geometry.facelets[place])), scheme.join(" "));
        let message = format!("facelet {} is {symbol}, which is none of {scheme}", place + 1);
        return Err(Misfit::Colours(message));
    }
    let count = |face: Face| faces.iter().filter(|&&found| found == face).count();
    match (0..scheme.len()).find(|&face| count(face) != geometry.sizes[face]) {
        None => assemble(geometry, &faces).map_err(Misfit::Pieces),
        Some(face) => Err(Misfit::Colours(format!(
            "{} occurs {} times and not {}, so a piece is missing",
            scheme[face],
            count(face),
            geometry.sizes[face]
        ))),
    }
}

/// The position that shows `faces` on its points.
pub fn assemble(geometry: &Geometry, faces: &[Face]) -> Result<Position, String> {
    let mut shown: Vec<Faces> = vec![0; geometry.slots.len()];
    for slot in &geometry.slots {
        slot.points.clone().for_each(|point| shown[slot.piece] |= 1 << faces[point]);
    }
    let mut homes: FxHashMap<_, Vec<&Slot>> = FxHashMap::default();
    for slot in geometry.slots.iter().rev() {
        let sides = slot.points.clone().map(|p| (geometry.class(p), geometry.face(p)));
        homes.entry((slot.orbit, slot.faces, Vec::from_iter(sides))).or_default().push(slot);
    }
    let (mut stickers, mut stranger) = (Vec::new(), None);
    for slot in &geometry.slots {
        let sides = slot.points.len();
        let found = (0..sides).find_map(|turn| {
            let points = (0..sides).map(|side| slot.points.start + (side + turn) % sides);
            let look = points.map(|p| (geometry.class(p), faces[p])).collect();
            Some((homes.get_mut(&(slot.orbit, shown[slot.piece], look))?.pop()?, turn))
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
    let parts = geometry.slots.iter().filter(|part| part.piece == slot.piece);
    let points = parts.flat_map(|part| part.points.clone());
    let shown = Vec::from_iter(points.map(|point| geometry.solid.names[faces[point]]));
    Err(format!(
        "the piece {} is missing: {} shows {}, which is no piece or one too many",
        missing.name,
        slot.name,
        shown.join(" ")
    ))
}
