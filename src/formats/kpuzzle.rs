//! KPuzzle definitions and patterns, as cubing.js and twips write them.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::definition::Definition;
use super::error::FormatError;
use super::{roles, square1};
use crate::notation::{excerpt, is_blank, read_amount};
use crate::puzzle::{Dialect, Pattern, Piece, Set};

/// Something for each orbit. Those that are not declared are ignored, and so never parsed.
type ByOrbit<'a> = IndexMap<String, &'a RawValue>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a KPuzzle definition")]
struct File<'a> {
    name: Option<String>,
    orbits: Vec<Orbit>,
    #[serde(borrow)]
    default_pattern: ByOrbit<'a>,
    #[serde(borrow)]
    moves: IndexMap<String, ByOrbit<'a>>,
    derived_moves: Option<IndexMap<String, String>>,
}

/// A whole number, which a script may have written as `3.0` or as `"3"`.
struct Whole<T>(T);

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(source)?;
        let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
        let whole = number.filter(|n| n.fract() == 0.0).and_then(|n| T::try_from(n as i64).ok());
        let misfit =
            || format!("{} is not a whole number within the limits", excerpt(&value.to_string()));
        whole.map(Self).ok_or_else(|| serde::de::Error::custom(misfit()))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Orbit {
    orbit_name: String,
    num_pieces: Whole<u32>,
    num_orientations: Whole<u32>,
}

/// One orbit of a pattern or of a move.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rows {
    #[serde(alias = "permutation")]
    pieces: Vec<Whole<u16>>,
    orientation: Option<Vec<Whole<i32>>>,
    /// A move's twists may be any whole numbers, as the clock's -1 is.
    orientation_delta: Option<Vec<Whole<i32>>>,
    orientation_mod: Option<Vec<Whole<u16>>>,
}

impl Rows {
    fn pieces(&self, set: &Set) -> Result<Vec<Piece>, String> {
        let orientations = self.orientation.as_ref().or(self.orientation_delta.as_ref());
        let orientations = orientations.ok_or("it has no `orientation` or `orientationDelta`")?;
        let lengths = [self.pieces.len(), orientations.len()].into_iter();
        let mut lengths = lengths.chain(self.orientation_mod.as_ref().map(Vec::len));
        if let Some(length) = lengths.find(|&length| length != set.slots) {
            return Err(format!("it has {} pieces, and a list has {length} entries", set.slots));
        }
        let piece = |slot: usize| {
            let modulus = self.orientation_mod.as_ref().map_or(0, |row| row[slot].0.into());
            let period = if modulus == 0 { set.sides } else { modulus };
            let given = orientations[slot].0;
            let orientation = given.rem_euclid(period as i32) as usize;
            match () {
                _ if !set.sides.is_multiple_of(period) => {
                    Err(format!("the orientationMod {period} does not divide {}", set.sides))
                }
                _ if self.orientation.is_some() && orientation as i32 != given => {
                    Err(format!("the orientation {given} is not from 0 to below {period}"))
                }
                _ => Ok(Piece { label: self.pieces[slot].0.into(), orientation, period }),
            }
        };
        (0..set.slots).map(piece).collect()
    }
}

fn pattern(sets: &[Set], orbits: &ByOrbit) -> Result<Pattern, String> {
    let mut pieces = Vec::new();
    for set in sets {
        let about = |why: String| format!("the orbit {}: {why}", excerpt(&set.name));
        let rows = orbits.get(&set.name).ok_or_else(|| about("it is missing".into()))?;
        let rows: Rows =
            serde_json::from_str(rows.get()).map_err(|error| about(error.to_string()))?;
        pieces.extend(rows.pieces(set).map_err(about)?);
    }
    Ok(Pattern(pieces))
}

pub fn read_pattern(definition: &Definition, text: &str) -> Result<Pattern, String> {
    let parse = |text| {
        serde_json::from_str::<ByOrbit>(text)
            .map_err(|error| format!("the pattern is not valid JSON: {error}"))
    };
    let mut orbits = parse(text)?;
    // cubing.js wraps a pattern in an object with the puzzle's name.
    if let Some(inner) =
        orbits.get("patternData").filter(|_| definition.set("patternData").is_none())
    {
        orbits = parse(inner.get())?;
    }
    pattern(&definition.sets, &orbits)
}

pub fn read(text: &str, dialect: Dialect) -> Result<Definition, FormatError> {
    let file: File =
        serde_json::from_str(text.trim_start_matches(|c| is_blank(c) && !c.is_ascii()))
            .map_err(|error| format!("it is not a KPuzzle definition: {error}"))?;
    let mut definition = Definition { name: file.name, ..Definition::default() };
    for orbit in &file.orbits {
        definition.add_set(
            &orbit.orbit_name,
            orbit.num_pieces.0 as usize,
            orbit.num_orientations.0 as usize,
        )?;
    }
    definition.solved = pattern(&definition.sets, &file.default_pattern)
        .map_err(|why| format!("in defaultPattern, {why}"))?;
    let (derived, degree) = (file.derived_moves.unwrap_or_default(), definition.degree());
    // `R2` and `R'` are powers of `R` wherever that is defined, whatever the file says of them.
    let is_power = |name: &str| {
        let is_base = |end: usize| {
            let (base, amount) = name.split_at(end);
            (file.moves.contains_key(base) || derived.contains_key(base))
                && read_amount(amount).0 == amount.len()
                && !base.ends_with(|c: char| c.is_ascii_digit())
        };
        name.char_indices().take(64).skip(1).any(|(end, _)| is_base(end))
    };
    for (name, orbits) in file.moves.iter().filter(|(name, _)| !is_power(name)) {
        let perm = pattern(&definition.sets, orbits).and_then(|moved| definition.gathering(&moved));
        let perm = perm.map_err(|why| format!("in the move {}, {why}", excerpt(name)))?;
        match name.strip_suffix('\'') {
            Some(base) => definition.names.add(base, &perm.inverse())?,
            None => definition.names.add(name, &perm)?,
        }
    }
    for (name, scramble) in
        derived.iter().filter(|(name, _)| !is_power(name) && !file.moves.contains_key(*name))
    {
        definition.names.derive(name, scramble, degree)?;
    }
    definition.names.resolve(degree)?;
    if dialect != Dialect::FirstRelease {
        definition.names.mark_lower_case_rotations();
        square1::fuse_corners(&mut definition);
    }
    for (name, orbits) in file.moves.iter().filter(|(name, _)| is_power(name)) {
        let own = pattern(&definition.sets, orbits).and_then(|moved| definition.gathering(&moved));
        if own != definition.names.play(name, degree) && definition.notes.len() < 8 {
            definition.notes.push(format!(
                "As in cubing.js, {} is a power of another move, and the file's own entry for it \
                 is not used. Rename it to make it a move.",
                excerpt(name)
            ));
        }
    }
    definition.roles = roles::assign(&definition.names, degree.max(1));
    Ok(definition)
}
