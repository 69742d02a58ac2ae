//! Korf's heuristic: the largest of the exact distances of the corners and of two sets of edges.

use std::ops::Range;
use std::sync::Arc;

use super::cube::{Cube, EDGES, FIRST_EDGE_POINT, POINTS};
use super::plain::Estimate;
use crate::group::{Perm, Point};
use crate::index::Entry;
use crate::sys::pages::Pages;
use crate::table::Table;

const EDGE_NAMES: [&str; EDGES] =
    ["UR", "UF", "UL", "UB", "FR", "BL", "FL", "BR", "DR", "DF", "DL", "DB"];

/// How many edges each of the two sets may have. Korf's own had six.
pub const SET_SIZES: Range<usize> = 4..7;

/// The `--track` lists of the three tables, and their parts of a file name.
pub fn patterns(edges: usize) -> [(String, String); 3] {
    [
        ("corners".into(), "korf-corners".into()),
        (EDGE_NAMES[..edges].join(","), format!("korf-first{edges}")),
        (EDGE_NAMES[EDGES - edges..].join(","), format!("korf-last{edges}")),
    ]
}

/// The size of the three tables, at four bits an entry.
pub fn bytes(edges: usize) -> u64 {
    let corner_states = (1..=8).product::<u64>() * 3u64.pow(7);
    let edge_states: u64 = (0..edges).map(|placed| 2 * (EDGES - placed) as u64).product();
    corner_states / 2 + edge_states
}

/// The tables of [`patterns`] in the nibble encoding, each with its checked payload.
pub struct Korf(pub Vec<(Table, Arc<Pages>)>);

impl Korf {
    fn depths(&self, cube: &Cube) -> impl Iterator<Item = u8> {
        let points = cube.points();
        self.0.iter().enumerate().map(move |(number, (table, payload))| {
            let kind = if number == 0 { 0..FIRST_EDGE_POINT } else { FIRST_EDGE_POINT..POINTS };
            let first = kind.start as Point;
            let state = Perm::new(points[kind].iter().map(|&p| p - first).collect());
            let entry = state.and_then(|state| table.index().entry(&state));
            entry.map_or(0, |Entry(entry)| payload[(entry / 2) as usize] >> (entry % 2 * 4) & 0x0f)
        })
    }
}

impl Estimate for Korf {
    fn estimate(&self, cube: &Cube) -> u8 {
        self.depths(cube).fold(0, u8::max)
    }

    fn exceeds(&self, cube: &Cube, length: u8) -> bool {
        self.depths(cube).any(|depth| depth > length)
    }
}
