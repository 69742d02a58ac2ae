//! KPuzzle definitions and patterns, as cubing.js and twips write them.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::definition::Definition;
use super::{FormatError, roles};
use crate::notation::{excerpt, is_blank, read_amount};
use crate::puzzle::{Pattern, Piece, Set};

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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Orbit {
    orbit_name: String,
    num_pieces: usize,
    num_orientations: usize,
}

/// One orbit of a pattern or of a move.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rows {
    #[serde(alias = "permutation")]
    pieces: Vec<u16>,
    #[serde(alias = "orientationDelta")]
    orientation: Vec<u16>,
    orientation_mod: Option<Vec<u16>>,
}

impl Rows {
    fn pieces(&self, set: &Set) -> Result<Vec<Piece>, String> {
        let mut rows = [&self.pieces, &self.orientation].into_iter().chain(&self.orientation_mod);
        if let Some(row) = rows.find(|row| row.len() != set.slots) {
            return Err(format!(
                "it has {} pieces, and a list has {} entries",
                set.slots,
                row.len()
            ));
        }
        let piece = |slot: usize| {
            let modulus = self.orientation_mod.as_ref().map_or(0, |row| row[slot].into());
            let (turn, period) =
                (self.orientation[slot].into(), if modulus == 0 { set.sides } else { modulus });
            match () {
                _ if !set.sides.is_multiple_of(period) => {
                    Err(format!("the orientationMod {period} does not divide {}", set.sides))
                }
                _ if turn >= period => Err(format!("the orientation {turn} is not below {period}")),
                _ => Ok(Piece { label: self.pieces[slot].into(), turn, period }),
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
    let orbits =
        serde_json::from_str(text).map_err(|error| format!("the pattern is not valid: {error}"))?;
    pattern(&definition.sets, &orbits)
}

pub fn read(text: &str) -> Result<Definition, FormatError> {
    let file: File =
        serde_json::from_str(text.trim_start_matches(|c| is_blank(c) && !c.is_ascii()))
            .map_err(|error| format!("it is not a KPuzzle definition: {error}"))?;
    let mut definition = Definition { name: file.name, ..Definition::default() };
    for orbit in &file.orbits {
        definition.add_set(&orbit.orbit_name, orbit.num_pieces, orbit.num_orientations)?;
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
    definition.roles = roles::assign(&definition.names, degree.max(1));
    Ok(definition)
}
