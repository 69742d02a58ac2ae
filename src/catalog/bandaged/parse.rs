//! Reading a shape: by name, as a signature, as a cubelist or as a list of blocks.

use std::str::FromStr;

use super::cells::{BOND_COUNT, CELLS, cell_named};
use super::shape::{Shape, block_name, linked};
use crate::notation::excerpt;

/// Well-known bandagings. The cubelists are those in the database of
/// ladislavdubravsky/bandaged-cube-explorer.
const NAMED_SHAPES: [(&str, &str); 5] = [
    ("alcatraz", "1.1.0.1.1.0.0.0.0.2.2.3.2.2.4.5.6.7.2.2.3.2.2.4.5.6.7"),
    ("bicube", "33EC01800846"),
    ("bicube-fuse", "1.1.2.3.3.2.4.4.0.5.5.6.5.5.6.7.8.9.5.5.10.5.5.10.7.8.9"),
    ("none", "0"),
    ("shark-fin-soup", "1.1.2.1.1.2.3.3.0.4.4.5.4.4.5.6.6.0.7.7.8.7.7.8.9.9.0"),
];

/// Far above a pasted list with a comment on each line.
const MAX_BYTES: usize = 1 << 14;

/// Why some text is not a shape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    #[error("a shape is at most {MAX_BYTES} bytes long")]
    TooLong,
    #[error(
        "{} is not a shape: give 27 numbers, a hexadecimal signature, blocks such as \
         UBL+UB,UF+F, or one of the names {names}",
        excerpt(.0),
        names = NAMED_SHAPES.map(|(name, _)| name).join(", ")
    )]
    Unknown(String),
    #[error("a cubelist has 27 numbers, but this one has {0}")]
    WrongLength(usize),
    #[error("entry {place} of the cubelist is {}, which is not a number from 0 up", excerpt(text))]
    NotANumber { place: usize, text: String },
    #[error("{0} is too long for a signature, which has 54 bits, and a cubelist has 27 numbers")]
    TooManyBits(String),
    #[error(
        "{} in the block {} is not a cubie, such as UFR, UF, U or C for the core",
        excerpt(name),
        excerpt(block)
    )]
    NotACubie { name: String, block: String },
    #[error("the block {block} is in separate parts: nothing in it joins {part} to the rest")]
    Disconnected { block: String, part: String },
    #[error("the cube takes more than the limit of {0} shapes")]
    TooManyShapes(usize),
}

impl FromStr for Shape {
    type Err = ShapeError;

    fn from_str(text: &str) -> Result<Self, ShapeError> {
        if text.len() > MAX_BYTES {
            return Err(ShapeError::TooLong);
        }
        let lines = text.lines().filter_map(|line| line.split('#').next());
        let text = lines.collect::<Vec<_>>().join(" ");
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let letters = |name: &str| name.replace(['-', '_', ' '], "").to_ascii_lowercase();
        let named = (NAMED_SHAPES.iter()).find(|(name, _)| letters(name) == letters(text));
        let digits = (text.strip_prefix("0x").or(text.strip_prefix("0X"))).unwrap_or(text);
        let list = without_assignment(text);
        if let Some((_, shape)) = named {
            shape.parse()
        } else if text.contains('+') {
            from_block_list(text)
        } else if text.len() == CELLS && text.bytes().all(|b| b.is_ascii_digit()) {
            from_cubelist(text.split_inclusive(|_| true).collect())
        } else if !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_hexdigit()) {
            let bonds = u64::from_str_radix(digits, 16).ok();
            let bonds = bonds.filter(|bonds| bonds >> BOND_COUNT == 0);
            (bonds.map(Shape::from_bonds)).ok_or_else(|| ShapeError::TooManyBits(text.into()))
        } else if list.starts_with(|c: char| c.is_ascii_digit() || "[(".contains(c))
            && list.contains(is_separator)
        {
            from_cubelist(list.split(is_separator).filter(|s| !s.is_empty()).collect())
        } else {
            Err(ShapeError::Unknown(text.into()))
        }
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ".,;[]()\\".contains(c)
}

/// A pasted line of Python without its `name =`.
fn without_assignment(text: &str) -> &str {
    let is_name = |name: &str| name.trim().chars().all(|c| c.is_alphanumeric() || c == '_');
    let split = text.split_once('=').filter(|(name, _)| is_name(name));
    split.map_or(text, |(_, list)| list.trim_start())
}

fn from_cubelist(numbers: Vec<&str>) -> Result<Shape, ShapeError> {
    let is_bad = |number: &&str| !number.bytes().all(|b| b.is_ascii_digit());
    if let Some(index) = numbers.iter().position(is_bad) {
        return Err(ShapeError::NotANumber { place: index + 1, text: numbers[index].into() });
    }
    let numbers = <[&str; CELLS]>::try_from(numbers);
    let numbers = numbers.map_err(|list| ShapeError::WrongLength(list.len()))?;
    let numbers = numbers.map(|number| number.trim_start_matches('0'));
    let first_equal = |cell: usize| {
        let equal = |other: &&str| !other.is_empty() && *other == numbers[cell];
        numbers.iter().position(equal).unwrap_or(cell)
    };
    from_labels(&std::array::from_fn(first_equal))
}

fn from_block_list(text: &str) -> Result<Shape, ShapeError> {
    // Blanks beside a plus mean nothing. Any others separate blocks, as commas do.
    let text = text.split('+').map(str::trim).collect::<Vec<_>>().join("+");
    let blocks = text.split(|c: char| c.is_whitespace() || ",;".contains(c));
    let mut pairs = Vec::new();
    for block in blocks.filter(|block| !block.is_empty()) {
        let cell = |name: &str| {
            cell_named(&name.to_ascii_uppercase())
                .ok_or_else(|| ShapeError::NotACubie { name: name.into(), block: block.into() })
        };
        let cells: Vec<usize> = block.split('+').map(cell).collect::<Result<_, _>>()?;
        pairs.extend(cells.windows(2).map(|pair| [pair[0], pair[1]]));
    }
    from_labels(&linked(pairs))
}

/// The shape whose blocks are the cells with equal labels, if each block hangs together.
pub(super) fn from_labels(labels: &[usize; CELLS]) -> Result<Shape, ShapeError> {
    let shape = Shape::joining(labels);
    let parts = shape.labels();
    let with = |labels: &[usize; CELLS], cell: usize| -> Vec<usize> {
        (0..CELLS).filter(|&c| labels[c] == labels[cell]).collect()
    };
    match (0..CELLS).find(|&cell| with(labels, cell) != with(&parts, cell)) {
        None => Ok(shape),
        Some(cell) => Err(ShapeError::Disconnected {
            block: block_name(&with(labels, cell)),
            part: block_name(&with(&parts, cell)),
        }),
    }
}
