//! The names that timers and the WCA give to puzzles. One export often has several.

use super::record::{Expected, RecordError};

/// The [`key`]s of the columns and JSON fields that name a scramble's puzzle, the surest first.
pub const FIELDS: [&str; 10] = [
    "eventid",
    "puzzle",
    "puzzletype",
    "cubetype",
    "event",
    "eventname",
    "cube",
    "scrambler",
    "type",
    "category",
];

/// Each puzzle, with how its events' names start. The first that fits counts.
const EVENTS: [(&str, &[&str]); 24] = [
    ("the clock", &["clock", "clk", "rubiksclock"]),
    ("3x3x3", &["rubikscube", "mirror", "mrbl", "bandaged"]),
    ("minx2", &["kilo", "klm"]),
    ("minx3", &["mega", "mgm", "minx", "mlsll"]),
    ("minx4", &["masterkilo"]),
    ("minx5", &["giga"]),
    ("the Pyraminx Crystal", &["pyraminxcrystal", "prc"]),
    ("the Master Pyraminx", &["masterpyr", "mastertetra", "mpyr"]),
    ("pyraminx", &["pyr"]),
    ("skewb", &["skewb", "skb"]),
    ("the Square-2", &["sq2", "square2"]),
    ("the Super Square-1", &["ssq1", "supersq"]),
    ("square1", &["sq", "bsq"]),
    ("fto", &["fto"]),
    ("redi", &["redi"]),
    ("ivy", &["ivy"]),
    ("dino", &["dino"]),
    ("the Helicopter cube", &["heli"]),
    ("the Gear cube", &["gear"]),
    ("a sliding puzzle", &["15p", "8p"]),
    ("a relay", &["r23", "rmngf"]),
    ("a Siamese cube", &["sia1", "sia2"]),
    ("the Cmetrick", &["cm2", "cm3"]),
    ("one that is not built in", &["dmdso", "crz3a", "ctico", "sfl", "ufo"]),
];

/// csTimer's scramble types for the 3x3x3 that do not start with `333`. Elsewhere such a name, like
/// `cll`, says nothing about the puzzle.
const TRAINERS: &str = "pll oll ll zbll coll cll ell 2gll zzll ttll zbls eols wvls vls lsll lsll2 \
    f2l eoline eocross easyc easyxc sbrx cmll lse lsemu mt3qb mteole mttdr mt6cp mtcdrll mtl5ep \
    edges corners 2gen 2genl 3gen_F 3gen_L roux RrU half bic r3 r3ni";

/// A name without case, blanks and punctuation, so that `Cube Type` is `cube_type`.
pub fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}

/// The cube or cuboid that `event` starts with, as in `333bf`, `4x4 BLD` or `2x2x3`.
fn cuboid(event: &str) -> Option<String> {
    let size = event.split(|c: char| !c.is_ascii_digit() && c != 'x').next()?;
    let mut sides = match Vec::from_iter(size.split('x').filter(|side| !side.is_empty()))[..] {
        [a, b] if a == b => [a; 3],
        [a, b, c] => [a, b, c],
        [digits @ ("133" | "223" | "233" | "334" | "335" | "336" | "337")] => {
            [0, 1, 2].map(|at| &digits[at..=at])
        }
        [digits] if digits.len() >= 3 && digits[..digits.len() / 3].repeat(3) == digits => {
            [&digits[..digits.len() / 3]; 3]
        }
        _ => return None,
    };
    sides.sort_unstable_by_key(|side| (side.len(), *side));
    Some(sides.join("x"))
}

/// The puzzle of `event`, if the name is a known one.
pub fn puzzle(event: &str) -> Option<String> {
    let event = event.to_ascii_lowercase();
    if event.strip_prefix("minx").is_some_and(|layers| layers.parse::<u8>().is_ok()) {
        return Some(event);
    }
    // Kaggle writes `cube_3/3/3`.
    cuboid(&event.trim_start_matches("cube_").replace('/', "x")).or_else(|| {
        let event = key(&event);
        let fits = |starts: &[&str]| starts.iter().any(|start| event.starts_with(start));
        EVENTS.iter().find(|(_, starts)| fits(starts)).map(|&(name, _)| name.into())
    })
}

/// The puzzle of one of csTimer's scramble types.
pub fn puzzle_in_cstimer(kind: &str) -> Option<String> {
    match kind {
        "2223" | "2226" => puzzle("222"),
        "RrUu" => puzzle("444"),
        "4edge" | "5edge" | "6edge" | "7edge" => puzzle(&kind[..1].repeat(3)),
        _ if TRAINERS.split(' ').any(|trainer| trainer == kind) => puzzle("333"),
        _ => puzzle(kind.trim_start_matches("nocache_")),
    }
}

/// Whether one attempt at `event` has several scrambles.
pub fn is_multiple(event: &str) -> bool {
    ["mbf", "mbld", "multi"].iter().any(|word| key(event).contains(word))
}

/// Refuses a scramble that is for the puzzle `named`, if another built-in one is expected.
pub fn check(named: Option<&str>, expected: &Expected) -> Result<(), RecordError> {
    match named {
        Some(other) if puzzle(&expected.name).is_some_and(|own| own != other) => {
            Err(RecordError::OtherPuzzle(other.into()))
        }
        _ => Ok(()),
    }
}
