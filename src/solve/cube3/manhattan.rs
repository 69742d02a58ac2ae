//! The Manhattan heuristic: how far each piece is from home, summed for the corners and for the
//! edges.

use super::cube::{CORNERS, Cube, EDGES};
use super::plain::Estimate;
use crate::kernel::{Half, PIECE, TURNED};

/// The distances of the corners, or of the edges.
struct Distances {
    /// For each slot and each byte that it can hold, the moves that take that piece home.
    distances: Vec<[u8; 64]>,
    /// The most pieces that one move shifts.
    shifted: u16,
}

pub struct Manhattan {
    corners: Distances,
    edges: Distances,
}

impl Manhattan {
    pub fn new(moves: &[Cube]) -> Self {
        let halves = |half: fn(&Cube) -> Half| moves.iter().map(half).collect::<Vec<_>>();
        Self {
            corners: Distances::new(&halves(|cube| cube.corners), CORNERS, 3),
            edges: Distances::new(&halves(|cube| cube.edges), EDGES, 2),
        }
    }
}

impl Estimate for Manhattan {
    fn estimate(&self, cube: &Cube) -> u8 {
        (self.corners.bound(&cube.corners)).max(self.edges.bound(&cube.edges))
    }
}

impl Distances {
    fn new(moves: &[Half], slots: usize, sides: u8) -> Self {
        let mut distances = vec![[u8::MAX; 64]; slots];
        let mut queue: Vec<(usize, u8, u8)> = (0..slots).map(|s| (s, s as u8, 0)).collect();
        let mut next = 0;
        // The search runs backwards from home, since a move may lack its inverse.
        while let Some(&(slot, byte, distance)) = queue.get(next) {
            next += 1;
            if distances[slot][usize::from(byte)] == u8::MAX {
                distances[slot][usize::from(byte)] = distance;
                queue.extend(moves.iter().map(|turn| {
                    let twist = (byte / TURNED + sides - turn[slot] / TURNED) % sides;
                    let before = (byte & PIECE) + twist * TURNED;
                    (usize::from(turn[slot] & PIECE), before, distance + 1)
                }));
            }
        }
        let shifts = |turn: &Half| (0..slots).filter(|&s| usize::from(turn[s]) != s).count();
        Self { distances, shifted: moves.iter().map(shifts).max().unwrap_or(0).max(1) as u16 }
    }

    fn bound(&self, half: &Half) -> u8 {
        let pieces = self.distances.iter().zip(half);
        let sum: u16 = pieces.map(|(row, &byte)| u16::from(row[usize::from(byte) % 64])).sum();
        u8::try_from(sum.div_ceil(self.shifted)).unwrap_or(u8::MAX)
    }
}
