//! States of the built-in puzzles as facelets: strings, lists of face names and nets of letters.

use super::geometry::Geometry;
use super::laws;
use super::misfits;
use super::orbit::Orbit;
use super::schemes::{self, Misfit};
use super::solid::Face;
use crate::group::Point;
use crate::notation::stickers;
use crate::puzzle::{Net, Position};

/// Letters this near in number to a state's are a malformed state, and never a scramble.
const NEAR: usize = 3;

/// Where the faces URFDLB are in a state of Kaggle's Santa 2023, whose colours are A to F.
const KAGGLE_ORDER: [usize; 6] = [0, 2, 1, 5, 4, 3];

/// Face by face. Where names have several letters, each face is labelled and blanks part them.
pub fn write(geometry: &Geometry, position: &Position) -> String {
    let names = geometry.solid.names;
    let name = |&p: &Point| names[geometry.face(position.0[usize::from(p)].into())];
    if has_letters(geometry) {
        return geometry.facelets.iter().map(name).collect();
    }
    let faces = names.iter().zip(geometry.by_face());
    let faces = faces.map(|(face, points)| {
        format!("{face}: {}", Vec::from_iter(points.iter().map(name)).join(" "))
    });
    Vec::from_iter(faces).join(" ")
}

fn has_letters(geometry: &Geometry) -> bool {
    geometry.solid.names.iter().all(|name| name.len() == 1)
}

/// The stickers of `words`, without the faces' labels.
fn symbols<'a>(geometry: &Geometry, words: &[&'a str]) -> Vec<&'a str> {
    let words = Vec::from_iter(words.iter().copied().filter(|word| !word.ends_with(':')));
    if has_letters(geometry) { stickers::letters(&words) } else { words }
}

/// Reads a state. `None` if `text` does not have the form of facelets.
pub fn read<'a>(
    geometry: &Geometry,
    text: &str,
    net: impl Fn() -> Option<&'a Net>,
) -> Option<Result<Position, String>> {
    let blamed = |why: String| {
        let placed = placed(geometry, text, &net);
        match placed.and_then(|placed| misfits::likely_mistakes(geometry, &placed)) {
            Some(mistakes) => format!("{why}. {mistakes}"),
            None => why,
        }
    };
    Some(read_any_form(geometry, text, &net)?.map_err(blamed))
}

fn read_any_form<'a>(
    geometry: &Geometry,
    text: &str,
    net: impl FnOnce() -> Option<&'a Net>,
) -> Option<Result<Position, String>> {
    let (degree, limit) = (geometry.degree(), 3 * geometry.degree());
    let words = stickers::words(text, limit).filter(|_| text.len() + NEAR >= degree)?;
    let (all, labels) = (symbols(geometry, &words), text.matches(':').count());
    if all.len().abs_diff(degree) > NEAR && labels == 0 {
        return None;
    }
    if words.len() > 1
        && let Some(points) = points_of_net(geometry, text, net)
    {
        return Some(position(geometry, &all, points.into_iter()).map_err(String::from));
    }
    if labels > 0 {
        return (labels == geometry.solid.names.len()).then(|| read_labelled(geometry, &words));
    }
    let in_order = || position(geometry, &all, geometry.facelets.iter().copied());
    if !has_letters(geometry) {
        let is_near = || stickers::is_balanced(&all, geometry.solid.names.len());
        let is_state = |read: &_| !matches!(read, Err(Misfit::Colours(_))) || is_near();
        return Some(in_order()).filter(is_state).map(|read| read.map_err(String::from));
    }
    let is_digits = all.first()?.starts_with(|c: char| c.is_ascii_digit());
    let has_corners = || geometry.slots.iter().any(|slot| slot.orbit == Orbit::Corners);
    if !stickers::is_one_alphabet(&all) || is_digits && !has_corners() {
        return None;
    }
    // Moves are letters too. So stickers that are parted otherwise than into whole faces must have
    // each colour equally often, and a colour that is no move or some other mark of a state.
    let is_by_faces = words.len() == 1 || words.iter().map(|w| w.len()).eq(geometry.sizes.clone());
    let is_state = is_by_faces && !text.contains(['(', '['])
        || is_digits
        || stickers::fills_faces(&all, &geometry.sizes)
            && (text.contains(['g', 'G', 'A'])
                || stickers::repeats(&all) >= 3
                || in_order().is_ok());
    is_state.then(|| match in_order() {
        Err(Misfit::Pieces(why)) if geometry.is_cube() => in_another_order(geometry, &all, &why),
        // Letters of one's own can be matched with the faces only in the right order.
        Err(Misfit::Colours(_)) if geometry.is_cube() && has_six_equal_colours(&all, degree) => {
            in_another_order(geometry, &all, "these colours make no pieces")
        }
        read => read.map_err(String::from),
    })
}

fn has_six_equal_colours(symbols: &[&str], degree: usize) -> bool {
    let mut sorted = symbols.to_vec();
    sorted.sort_unstable();
    sorted.chunk_by(|a, b| a == b).map(<[_]>::len).eq([degree / 6; 6])
}

/// The face on each point of a `text` that [`read`] takes for a state, whether or not those make pieces.
pub fn as_typed(geometry: &Geometry, text: &str, net: &Net) -> Option<Vec<Face>> {
    schemes::usual_faces(geometry, &placed(geometry, text, || Some(net))?)
}

/// The symbol on each point of such a `text`.
fn placed<'a, 't>(
    geometry: &Geometry,
    text: &'t str,
    net: impl FnOnce() -> Option<&'a Net>,
) -> Option<Vec<&'t str>> {
    let words = stickers::words(text, 3 * geometry.degree())?;
    let mut all = symbols(geometry, &words);
    let on_net = points_of_net(geometry, text, net);
    if on_net.is_none() && text.contains(':') {
        all = by_labels(geometry, &words).ok()?;
    }
    let points = on_net.unwrap_or_else(|| geometry.facelets.clone());
    place(geometry, &all, points.into_iter()).ok()
}

/// The point of each symbol of `text`, if its lines are those of the puzzle's net.
fn points_of_net<'a>(
    geometry: &Geometry,
    text: &str,
    net: impl FnOnce() -> Option<&'a Net>,
) -> Option<Vec<Point>> {
    let limit = 3 * geometry.degree();
    let count = |line| stickers::words(line, limit).map_or(0, |w| symbols(geometry, &w).len());
    let lines = Vec::from_iter(text.split(['\n', '\r']).map(count).filter(|&count| count > 0));
    if lines.len() < 2 {
        return None;
    }
    let net = net()?.lines();
    let fits = lines.into_iter().eq(net.iter().map(Vec::len));
    fits.then(|| net.iter().flatten().map(|facelet| facelet.point).collect())
}

/// Puts `symbols` on `points`, and finds the position.
fn position(
    geometry: &Geometry,
    symbols: &[&str],
    points: impl Iterator<Item = Point>,
) -> Result<Position, Misfit> {
    schemes::position(geometry, &place(geometry, symbols, points)?)
}

/// The symbol on each point, where `symbols` lie on `points`.
fn place<'a>(
    geometry: &Geometry,
    symbols: &[&'a str],
    points: impl Iterator<Item = Point>,
) -> Result<Vec<&'a str>, Misfit> {
    let (degree, count) = (geometry.degree(), symbols.len());
    if count != degree {
        let message = format!("a state of this puzzle has {degree} facelets, and this has {count}");
        return Err(Misfit::Colours(message));
    }
    let mut placed = vec![""; degree];
    symbols.iter().zip(points).for_each(|(symbol, point)| placed[usize::from(point)] = symbol);
    Ok(placed)
}

/// Reads faces that each follow their name, as in `U: U U F …`, in any order.
fn read_labelled(geometry: &Geometry, words: &[&str]) -> Result<Position, String> {
    Ok(position(geometry, &by_labels(geometry, words)?, geometry.facelets.iter().copied())?)
}

/// The symbols of such faces, in the order of a facelet string.
fn by_labels<'a>(geometry: &Geometry, words: &[&'a str]) -> Result<Vec<&'a str>, String> {
    let names = geometry.solid.names;
    let faces = Vec::from_iter(words.chunk_by(|_, next| !next.ends_with(':')));
    let mut all = Vec::new();
    for (name, &size) in names.iter().zip(&geometry.sizes) {
        let is_it = |face: &&&[&str]| {
            face[0].strip_suffix(':').is_some_and(|l| l.eq_ignore_ascii_case(name))
        };
        let face = faces.iter().find(is_it).filter(|_| faces.len() == names.len());
        let face = face.ok_or_else(|| format!("the faces must be labelled {}", names.join(" ")))?;
        let found = symbols(geometry, face);
        if found.len() != size {
            return Err(format!(
                "the face {name} must have {size} facelets, and has {}",
                found.len()
            ));
        }
        all.extend(found);
    }
    Ok(all)
}

/// Reads a cube whose `symbols` are no state in the usual order of faces, for the reason `why`.
/// Other programs use other orders, so all 720 are tried.
fn in_another_order(geometry: &Geometry, symbols: &[&str], why: &str) -> Result<Position, String> {
    let (names, size) = (geometry.solid.names, geometry.sizes[0]);
    let faces = Vec::from_iter(symbols.chunks(size));
    let mut places = vec![0; geometry.degree()];
    geometry.facelets.iter().enumerate().for_each(|(place, &p)| places[usize::from(p)] = place);
    let is_kaggles = |symbol: &&str| ("A"..="F").contains(symbol);
    let (mut fits, mut by_names) = (Vec::new(), None);
    for number in 0..720 {
        let (mut left, mut rest) = (faces.clone(), number);
        let order = [6, 5, 4, 3, 2, 1].map(|choices| {
            let face = left.remove(rest % choices);
            rest /= choices;
            face
        });
        // Nearly every order already fails by giving a corner one colour twice.
        let at = |point: usize| order[places[point] / size][places[point] % size];
        let mut corners = geometry.slots.iter().take_while(|slot| slot.orbit == Orbit::Corners);
        if corners.any(|slot| {
            (0..3).any(|k| at(slot.points.start + k) == at(slot.points.start + (k + 1) % 3))
        }) {
            continue;
        }
        let read = position(geometry, &order.concat(), geometry.facelets.iter().copied()).ok();
        if let Some(read) = read.filter(|read| laws::broken(geometry, read).is_none()) {
            let is_named =
                |(face, name): (&&[&str], &&str)| face[size / 2].eq_ignore_ascii_case(name);
            if size % 2 == 1 && order.iter().zip(names).all(is_named) {
                by_names = Some(read.clone());
            }
            if order == KAGGLE_ORDER.map(|place| faces[place]) && symbols.iter().all(is_kaggles) {
                by_names = by_names.or(Some(read.clone()));
            }
            fits.extend((!fits.contains(&read)).then_some(read));
        }
    }
    let usual = names.join(" ");
    match (by_names, &fits[..]) {
        (Some(read), _) => Ok(read),
        (None, [read]) => Ok(read.clone()),
        (None, []) => Err(format!(
            "{why}; if the stickers are right, check that the faces are in the order {usual}, each \
             as it lies on the net"
        )),
        (None, _) => Err(format!(
            "the faces are not in the order {usual}, and several other orders fit: put them in \
             that order, or label each as in `U: …`"
        )),
    }
}
