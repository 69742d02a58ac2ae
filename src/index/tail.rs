//! The last digit of a rank: the place of what the other digits leave among the colourings of a
//! [`Diagram`], in lexicographic order. Most spaces leave nothing, and their tail has one value.

use std::ops::Range;

use super::diagram::Diagram;
use super::room::with_room;
use crate::group::Point;
use crate::space::Space;

/// A slot's orbit, and the block that it is in.
type OrbitAndBlock = (u16, Option<usize>);

#[derive(Clone, Debug)]
pub(super) struct Tail {
    pub diagram: Diagram,
    /// The number of paths from each node.
    counts: Vec<u64>,
    /// The points of each slot that the diagram reads. Only a piece from the same orbit and block
    /// may be put there.
    slots: Vec<(Range<usize>, OrbitAndBlock)>,
    /// The points of all other slots.
    settled: Vec<usize>,
}

impl Tail {
    /// `None` if the diagram is malformed or has more than 2^64 paths.
    pub fn new(space: &Space, diagram: Diagram) -> Option<Self> {
        let mut counts = vec![1u64];
        let mut heights = vec![0];
        for node in diagram.nodes.get(1..)? {
            let height = *heights.get(node.first()?.1 as usize)?;
            let mut count = 0u64;
            for &(_, next) in node {
                if heights.get(next as usize) != Some(&height) {
                    return None;
                }
                count = count.checked_add(counts[next as usize])?;
            }
            counts.push(count);
            heights.push(height + 1);
        }
        let ranges = space.slot_ranges();
        let orbits = space.slot_orbits();
        let blocks = space.blocking.as_ref().map_or(&[][..], |rule| rule.blocks());
        let mut read = vec![false; ranges.len()];
        let mut slots = Vec::new();
        for p in &diagram.points {
            let slot = usize::from(*space.slots.get(usize::from(*p))?);
            let is_new = !std::mem::replace(&mut read[slot], true);
            if !is_new || ranges[slot].start != usize::from(*p) {
                return None;
            }
            let block = blocks.iter().position(|block| block.contains(p));
            slots.push((ranges[slot].clone(), (orbits[slot], block)));
        }
        let settled = (0..space.degree()).filter(|&p| !read[usize::from(space.slots[p])]);
        (heights.last() == Some(&slots.len())).then_some(Self {
            settled: settled.collect(),
            diagram,
            counts,
            slots,
        })
    }

    pub fn radix(&self) -> u64 {
        self.counts[self.counts.len() - 1]
    }

    /// The value of `g`, from which all digits are stripped. `None` if it is not a state.
    #[inline]
    pub fn value(&self, colours: &[u32], g: &[Point]) -> Option<u64> {
        if self.slots.is_empty() {
            let at_home = |(&place, &colour): (&Point, _)| colours[usize::from(place)] == colour;
            return g.iter().zip(colours).all(at_home).then_some(0);
        }
        with_room(g.len(), |colouring| {
            for (&place, &colour) in g.iter().zip(colours) {
                colouring[usize::from(place)] = colour;
            }
            if !self.settled.iter().all(|&p| colouring[p] == colours[p]) {
                return None;
            }
            self.rank(colouring)
        })
    }

    /// The value of a colouring, of which only the diagram's points are read.
    #[inline]
    pub fn rank(&self, colouring: &[u32]) -> Option<u64> {
        let mut node = self.counts.len() - 1;
        let mut value = 0;
        for &p in &self.diagram.points {
            let mut edges = self.diagram.nodes[node].iter();
            node = loop {
                let &(colour, next) = edges.next()?;
                if colour == colouring[usize::from(p)] {
                    break next as usize;
                }
                value += self.counts[next as usize];
            };
        }
        Some(value)
    }

    /// All points of the slots that the diagram reads.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.slots.iter().flat_map(|(sides, _)| sides.clone()).map(|p| p as Point)
    }

    /// Turns the identity `g` into a permutation that has this `value`. With a diagram that does
    /// not belong to the space, each piece still lies in a slot of its orbit.
    pub fn restore(&self, colours: &[u32], mut value: u64, g: &mut [Point]) {
        let mut unplaced: Vec<_> = self.slots.iter().collect();
        let mut node = self.counts.len() - 1;
        for (place, kind) in &self.slots {
            let mut wanted = 0;
            for &(colour, next) in &self.diagram.nodes[node] {
                (wanted, node) = (colour, next as usize);
                match value.checked_sub(self.counts[node]) {
                    Some(rest) => value = rest,
                    None => break,
                }
            }
            let fits = |&i: &usize| unplaced[i].0.len() == place.len() && unplaced[i].1.0 == kind.0;
            let mut candidates = (0..unplaced.len()).filter(fits);
            let any = candidates.clone().next().unwrap_or(0);
            let found = candidates.find_map(|i| {
                let (home, other) = unplaced[i];
                let turn = colours[home.clone()].iter().position(|&c| c == wanted)?;
                (other == kind).then_some((i, turn))
            });
            let (piece, turn) = found.unwrap_or((any, 0));
            let (home, _) = unplaced.swap_remove(piece);
            let sides = home.clone().cycle().skip(turn);
            sides.zip(place.clone()).for_each(|(p, q)| g[p] = q as Point);
        }
    }
}
