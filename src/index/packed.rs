//! Colourings of a [`Diagram`] as integers, which are moved and ranked by a few look-ups.
//!
//! Each byte of the integer holds the colours of some neighbouring slots, as a mixed-radix number:
//! eight slots of two colours, or five of three. A move looks up what each byte contributes to the
//! result, and adds those up. A rank follows the diagram a byte at a time. So 16 of 32 beads take
//! six look-ups in all, which is a few nanoseconds.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::diagram::Diagram;
use crate::group::Point;
use crate::space::Space;

/// The numbers of bytes that the loops are compiled for.
const LENGTHS: [usize; 12] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 13, 16, 32];
/// A step holds a rank in this many low bits, and the place of the next node's steps above them.
const RANK_BITS: u32 = 42;
/// The most endings that are listed for decoding. More would be no quicker, once out of the cache.
const MAX_ENDINGS: u64 = 1 << 16;

/// The most colourings that can be packed.
pub(super) const MAX_COLOURINGS: u64 = 1 << RANK_BITS;

type Key = [u64; 4];

struct Slot {
    /// For each colour that its first point can have, the home points of such a piece's sides.
    pieces: Vec<Vec<Point>>,
    /// For each home point, the number of its colour among those.
    codes: Vec<u8>,
    points: Range<usize>,
    /// Which integer of a key its colour is in, and what 1 counts for there.
    word: usize,
    weight: u64,
}

/// A node of the diagram at which a byte begins.
#[derive(Default)]
struct Node {
    /// For each byte that may follow, by rank: the colourings before it, itself, and the next node.
    children: Vec<(u64, u8, usize)>,
    count: u64,
    /// Near the end, all the ways to go on from here, in order.
    endings: Vec<u64>,
}

pub(super) struct Packed {
    slots: Vec<Slot>,
    /// For each point, the number of the slot that it is the first of.
    firsts: Vec<Option<usize>>,
    /// The slots of each byte.
    bytes: Vec<Range<usize>>,
    /// For each node and byte: what that adds to the rank, and where the next node's steps begin.
    steps: Vec<u64>,
    nodes: Vec<Node>,
    ends: Option<Ends>,
}

/// Shortcuts that rank two bytes in one look-up, at each end of a long colouring.
struct Ends {
    /// The two first steps as one. The first byte counts most, so neighbouring ranks lie together.
    first: Box<[u64; 1 << 16]>,
    /// What the last two bytes add to the rank, whichever node they follow.
    last: Box<[u16; 1 << 16]>,
}

/// The slots of each byte, given how many colours each slot can have. `None` if they do not fit.
pub(super) fn cut_into_bytes(colours: &[usize]) -> Option<Vec<Range<usize>>> {
    let mut bytes = Vec::new();
    let mut start = 0;
    let mut values = 1;
    for (slot, &count) in colours.iter().enumerate() {
        if count > 256 {
            return None;
        }
        values *= count;
        if values > 256 {
            bytes.push(start..slot);
            (start, values) = (slot, count);
        }
    }
    bytes.push(start..colours.len());
    bytes.resize(LENGTHS.into_iter().find(|&length| length >= bytes.len())?, 0..0);
    Some(bytes)
}

/// The colours that `diagram` can read at each of its points, ascending.
fn alphabets(diagram: &Diagram) -> Vec<Vec<u32>> {
    let mut level = vec![diagram.nodes.len() as u32 - 1];
    let next_level = |_| {
        let edges = level.iter().flat_map(|&node| diagram.nodes[node as usize].iter().copied());
        let (mut colours, mut next): (Vec<u32>, Vec<u32>) = edges.unzip();
        for list in [&mut colours, &mut next] {
            list.sort_unstable();
            list.dedup();
        }
        level = next;
        colours
    };
    diagram.points.iter().map(next_level).collect()
}

impl Packed {
    /// Packs the colourings of `diagram`, in which each home point has one of `colours`. `None` if
    /// they have too many slots or colours, or the diagram is too wide.
    pub fn new(space: &Space, colours: &[u32], diagram: &Diagram) -> Option<Self> {
        let ranges = space.slot_ranges();
        let orbits = space.slot_orbits();
        let alphabets = alphabets(diagram);
        let bytes = cut_into_bytes(&Vec::from_iter(alphabets.iter().map(Vec::len)))?;
        let slot_of = |&p: &Point| usize::from(space.slots[usize::from(p)]);
        let mut slots = Vec::new();
        let mut firsts = vec![None; space.degree()];
        for (byte, numbers) in bytes.iter().enumerate() {
            let mut weight = 1 << (byte % 8 * 8);
            for (first, alphabet) in
                diagram.points.iter().zip(&alphabets).take(numbers.end).skip(numbers.start)
            {
                let homes = diagram.points.iter().map(slot_of);
                let homes = homes.filter(|&home| orbits[home] == orbits[slot_of(first)]);
                let piece = |colour: &u32| {
                    homes.clone().map(|home| ranges[home].clone()).find_map(|sides| {
                        let turn = colours[sides.clone()].iter().position(|c| c == colour)?;
                        let turned = sides.clone().cycle().skip(turn).take(sides.len());
                        Some(turned.map(|p| p as Point).collect())
                    })
                };
                let code = |colour| alphabet.binary_search(colour).unwrap_or(0) as u8;
                firsts[usize::from(*first)] = Some(slots.len());
                slots.push(Slot {
                    pieces: alphabet.iter().map(piece).collect::<Option<_>>()?,
                    codes: colours.iter().map(code).collect(),
                    points: ranges[slot_of(first)].clone(),
                    word: byte / 8,
                    weight,
                });
                weight = weight.wrapping_mul(alphabet.len() as u64);
            }
        }
        let (steps, nodes) = Default::default();
        let mut packed = Self { slots, firsts, bytes, steps, nodes, ends: None };
        packed.link(diagram, &alphabets)?;
        Some(packed)
    }

    /// Makes the nodes, their steps and their endings.
    fn link(&mut self, diagram: &Diagram, alphabets: &[Vec<u32>]) -> Option<()> {
        // For each node here: the diagram's node, its byte, and where its steps begin.
        let mut origins = vec![(diagram.nodes.len() as u32 - 1, 0, 0)];
        let mut numbers = FxHashMap::default();
        let size = |byte: usize| -> usize {
            let own = self.bytes.get(byte).map_or(&[][..], |slots| &alphabets[slots.clone()]);
            own.iter().map(Vec::len).product()
        };
        let mut steps = size(0);
        while let Some(&(origin, byte, _)) = origins.get(self.nodes.len()) {
            let mut ways = vec![(0, origin)];
            let mut weight = 1;
            for alphabet in self.bytes.get(byte).map_or(&[][..], |slots| &alphabets[slots.clone()])
            {
                let longer = ways.iter().flat_map(|&(value, node)| {
                    diagram.nodes[node as usize].iter().map(move |&(colour, next)| {
                        (value + weight * alphabet.partition_point(|&c| c < colour), next)
                    })
                });
                (ways, weight) = (longer.collect(), weight * alphabet.len());
            }
            let child = |(value, next): (usize, u32)| {
                let number = *numbers.entry((next, byte)).or_insert_with(|| {
                    origins.push((next, byte + 1, steps));
                    steps += size(byte + 1);
                    origins.len() - 1
                });
                (0, value as u8, number)
            };
            let children =
                ways.into_iter().filter(|_| byte < self.bytes.len()).map(child).collect();
            self.nodes.push(Node { children, ..Node::default() });
            if steps > 1 << (64 - RANK_BITS) {
                return None;
            }
        }
        self.steps = vec![0; steps];
        let width = self.width();
        let mut listed = 0;
        for (number, &(_, byte, start)) in origins.iter().enumerate().rev() {
            let (node, later) = self.nodes[number..].split_first_mut()?;
            let child = |next: usize| &later[next - number - 1];
            for (before, value, next) in &mut node.children {
                *before = node.count;
                self.steps[start + usize::from(*value)] =
                    *before | (origins[*next].2 as u64) << RANK_BITS;
                node.count += child(*next).count;
                if node.count > MAX_COLOURINGS {
                    return None;
                }
            }
            if node.children.is_empty() {
                (node.count, node.endings) = (1, vec![0; width]);
                continue;
            }
            // Later bytes come first here, so a node's children have their endings if it does.
            listed = node.count.saturating_add(listed);
            for &(_, value, next) in node.children.iter().filter(|_| listed <= MAX_ENDINGS) {
                for ending in child(next).endings.chunks(width) {
                    let at = node.endings.len();
                    node.endings.extend_from_slice(ending);
                    node.endings[at + byte / 8] += u64::from(value) << (byte % 8 * 8);
                }
            }
        }
        if self.bytes.len() >= 4 && self.nodes[0].count >= 1 << 20 {
            self.ends = self.shortcuts(&origins);
        }
        Some(())
    }

    /// `None` if two nodes rank the same last bytes differently.
    fn shortcuts(&self, origins: &[(u32, usize, usize)]) -> Option<Ends> {
        // The two bytes after a node: their value, the colourings before them, and the next node.
        let pairs = |node: usize| {
            self.nodes[node].children.iter().flat_map(|&(before, low, middle)| {
                self.nodes[middle]
                    .children
                    .iter()
                    .map(move |&(more, high, next)| ([low, high], before + more, next))
            })
        };
        let (mut first, mut last) = (vec![0; 1 << 16], vec![None; 1 << 16]);
        for (bytes, before, next) in pairs(0) {
            first[usize::from(u16::from_be_bytes(bytes))] =
                before | (origins[next].2 as u64) << RANK_BITS;
        }
        let before_last =
            (0..origins.len()).filter(|&node| origins[node].1 + 2 == self.bytes.len());
        for (bytes, before, _) in before_last.flat_map(pairs) {
            let known = &mut last[usize::from(u16::from_le_bytes(bytes))];
            if *known.get_or_insert(before as u16) != before as u16 {
                return None;
            }
        }
        let last = Vec::from_iter(last.into_iter().map(Option::unwrap_or_default));
        Some(Ends { first: first.try_into().ok()?, last: last.try_into().ok()? })
    }

    /// How many integers a colouring takes.
    pub fn width(&self) -> usize {
        self.bytes.len().div_ceil(8)
    }

    /// Fills `keys` with the colourings of these `ranks`.
    pub fn decode(&self, ranks: &[u64], keys: &mut [u64]) {
        match self.width() {
            1 => self.decode_words::<1>(ranks, keys),
            2 => self.decode_words::<2>(ranks, keys),
            _ => self.decode_words::<4>(ranks, keys),
        }
    }

    fn decode_words<const W: usize>(&self, ranks: &[u64], keys: &mut [u64]) {
        // Neighbouring ranks share the bytes before their endings, so those are kept.
        let (mut start, mut leading, mut endings): (u64, Key, &[[u64; W]]) = (0, [0; 4], &[]);
        // The node before those endings mostly serves for the next ones too.
        let mut parent = (&self.nodes[0], 0, 0, [0; 4]);
        let mut passed = 0;
        for (&rank, key) in ranks.iter().zip(keys.as_chunks_mut::<W>().0) {
            if rank.wrapping_sub(start) >= endings.len() as u64 {
                if rank < start || rank - parent.2 >= parent.0.count {
                    (parent, passed) = ((&self.nodes[0], 0, 0, [0; 4]), 0);
                }
                let (mut node, mut byte);
                (node, byte, start, leading) = parent;
                while node.endings.is_empty() {
                    parent = (node, byte, start, leading);
                    let is_passed = |child: &(u64, u8, usize)| start + child.0 <= rank;
                    let later = &node.children[passed..];
                    passed += match later.get(1) {
                        Some(child) if !is_passed(child) => usize::from(is_passed(&later[0])),
                        _ => later.partition_point(is_passed),
                    };
                    let (before, value, next) = node.children[passed - 1];
                    leading[byte / 8] += u64::from(value) << (byte % 8 * 8);
                    (start, node, byte) = (start + before, &self.nodes[next], byte + 1);
                    if node.endings.is_empty() {
                        passed = 0;
                    }
                }
                endings = node.endings.as_chunks().0;
            }
            let ending = endings[(rank - start) as usize];
            *key = std::array::from_fn(|word| leading[word] + ending[word]);
        }
    }

    /// Fills `table` for the map that takes the state `x` to `symmetry⁻¹ · x · places`.
    pub fn prepare(&self, symmetry: &[Point], places: &[Point], table: &mut Vec<u64>) {
        match self.width() {
            1 => self.prepare_words::<1>(symmetry, places, table),
            2 => self.prepare_words::<2>(symmetry, places, table),
            _ => self.prepare_words::<4>(symmetry, places, table),
        }
    }

    fn prepare_words<const W: usize>(
        &self,
        symmetry: &[Point],
        places: &[Point],
        table: &mut Vec<u64>,
    ) {
        table.resize(self.bytes.len() * 256 * W, 0);
        for (slots, table) in self.bytes.iter().zip(table.as_chunks_mut::<W>().0.chunks_mut(256)) {
            let mut size = 1;
            table[0] = [0; W];
            for slot in &self.slots[slots.clone()] {
                let mut sides = places[slot.points.clone()].iter().enumerate();
                let target =
                    sides.find_map(|(side, &p)| Some((side, self.firsts[usize::from(p)]?)));
                let (side, target) = target.expect("a carry takes these slots to themselves");
                let target = &self.slots[target];
                let share = |piece: &[Point]| -> [u64; W] {
                    let code = target.codes[usize::from(symmetry[usize::from(piece[side])])];
                    std::array::from_fn(|word| {
                        u64::from(word == target.word) * u64::from(code) * target.weight
                    })
                };
                let add =
                    |a: [u64; W], b: [u64; W]| std::array::from_fn(|i| a[i].wrapping_add(b[i]));
                let (known, rest) = table.split_at_mut(size);
                for (piece, sums) in slot.pieces[1..].iter().zip(rest.chunks_mut(size)) {
                    let share = share(piece);
                    sums.iter_mut().zip(&*known).for_each(|(sum, &known)| *sum = add(known, share));
                }
                let share = share(&slot.pieces[0]);
                known.iter_mut().for_each(|known| *known = add(*known, share));
                size *= slot.pieces.len();
            }
        }
    }

    /// Fills `ranks` with the ranks of what the map of `table` makes of `keys`.
    pub fn apply(&self, table: &[u64], keys: &[u64], ranks: &mut [u64]) {
        match self.bytes.len() {
            1 => self.apply_bytes::<1, 1>(table, keys, ranks),
            2 => self.apply_bytes::<2, 1>(table, keys, ranks),
            3 => self.apply_bytes::<3, 1>(table, keys, ranks),
            4 => self.apply_bytes::<4, 1>(table, keys, ranks),
            5 => self.apply_bytes::<5, 1>(table, keys, ranks),
            6 => self.apply_bytes::<6, 1>(table, keys, ranks),
            7 => self.apply_bytes::<7, 1>(table, keys, ranks),
            8 => self.apply_bytes::<8, 1>(table, keys, ranks),
            10 => self.apply_bytes::<10, 2>(table, keys, ranks),
            13 => self.apply_bytes::<13, 2>(table, keys, ranks),
            16 => self.apply_bytes::<16, 2>(table, keys, ranks),
            _ => self.apply_bytes::<32, 4>(table, keys, ranks),
        }
    }

    fn apply_bytes<const N: usize, const W: usize>(
        &self,
        table: &[u64],
        keys: &[u64],
        ranks: &mut [u64],
    ) {
        const RUN: usize = 64;
        let table = &table.as_chunks::<W>().0.as_chunks::<256>().0[..N];
        let from = |key: &[u64; W], i: usize| key[i / 8] >> (i % 8 * 8);
        let byte = |key: &[u64; W], i: usize| usize::from(from(key, i) as u8);
        let moved = |key: &[u64; W]| {
            table.iter().enumerate().fold([0u64; W], |sum, (i, table)| {
                let share = &table[byte(key, i)];
                std::array::from_fn(|word| sum[word].wrapping_add(share[word]))
            })
        };
        // The places add up too, but only above the rank.
        let follow = |key: &[u64; W], mut step: u64, bytes: Range<usize>| {
            let mut sum = step;
            for i in bytes {
                step = self.steps[(step >> RANK_BITS) as usize + byte(key, i)];
                sum = sum.wrapping_add(step);
            }
            sum % MAX_COLOURINGS
        };
        let rank_by_ends = |key: &[u64; W], Ends { first, last }: &Ends| {
            let pairs = [(key[0] as u16).swap_bytes(), from(key, N - 2) as u16].map(usize::from);
            follow(key, first[pairs[0]], 2..N - 2) + u64::from(last[pairs[1]])
        };
        let (keys, ends) = (keys.as_chunks::<W>().0, self.ends.as_ref().filter(|_| N >= 4));
        if let Some(ends) = ends.filter(|_| N <= 5) {
            return ranks
                .iter_mut()
                .zip(keys)
                .for_each(|(rank, key)| *rank = rank_by_ends(&moved(key), ends));
        }
        // Where a rank takes several steps, moving is a loop of its own. Each then has many states under way.
        let mut images = [[0u64; W]; RUN];
        for (keys, ranks) in keys.chunks(RUN).zip(ranks.chunks_mut(RUN)) {
            images.iter_mut().zip(keys).for_each(|(image, key)| *image = moved(key));
            let pairs = ranks.iter_mut().zip(&images);
            match ends {
                Some(ends) => pairs.for_each(|(rank, key)| *rank = rank_by_ends(key, ends)),
                None => pairs.for_each(|(rank, key)| *rank = follow(key, 0, 0..N)),
            }
        }
    }
}
