//! Move masks: bits beside an entry's depth that say which moves lead closer, and which lead away.
//!
//! A search then looks up each node once, and not each of its moves: on a 3x3x3, one entry for 13.
//! In every form the last byte of an entry is its depth.
//!
//! - *Plain* masks are two words: a bit for each move that leads closer, and one for each that does
//!   not lead away. They suit a table of one coordinate, which has few entries.
//! - *Packed* masks are three bytes. The powers of a turn make a *clique*: a state and its images
//!   under them are all one move apart, so their depths are the least or one more. A bit for each
//!   move's image, then one for the state itself in each clique, says that it is the one more.
//! - *Closer* masks are seven bytes, with a bit for each move that lowers the depth by all its cost.
//!   They serve with costs, and for many moves. A node with moves to spare keeps all its children.

use rayon::prelude::*;

use super::product::Product;
use super::spec::MaskForm;
use crate::group::Perm;
use crate::progress::Progress;

/// The bytes of a packed entry, and of one with a closer mask, that have the bits.
const PACKED_BYTES: usize = 3;
const CLOSER_BYTES: usize = 7;

/// The bits of a plain entry's second word that the depth leaves free.
const MAX_PLAIN_MOVES: usize = 56;

/// Writes and reads the masks of one table.
pub struct Masks {
    pub form: MaskForm,
    cliques: Vec<Vec<usize>>,
    /// For each symmetry and each byte of a packed entry: a bit for each move whose image is the one
    /// more, and 32 places higher, for each in whose clique the state is.
    meanings: Vec<[[u64; 256]; PACKED_BYTES]>,
    /// For each symmetry and each byte of a closer mask, a bit for each move whose image leads closer.
    closer: Vec<[[u64; 256]; CLOSER_BYTES]>,
    /// Each cost, with a bit for each move that has it.
    by_cost: Vec<(u8, u64)>,
}

impl Masks {
    /// For a table whose entries are only depths.
    pub fn none() -> Self {
        Self {
            form: MaskForm::None,
            cliques: Vec::new(),
            meanings: Vec::new(),
            closer: Vec::new(),
            by_cost: Vec::new(),
        }
    }

    /// `None` unless `product` and its `moves` can have masks of this form.
    pub fn new(form: MaskForm, product: &Product, moves: &[Perm]) -> Option<Self> {
        let is_single = product.coordinates.len() == 1;
        let has_costs = product.last().costs.iter().any(|&cost| cost != 1);
        if form == MaskForm::Closer {
            return (!is_single && moves.len() <= 8 * CLOSER_BYTES).then(|| Self::closer(product));
        } else if has_costs && form != MaskForm::None {
            return None;
        } else if form != MaskForm::Packed {
            let suits = is_single && moves.len() <= MAX_PLAIN_MOVES && !product.ends_early();
            return (suits || form == MaskForm::None).then_some(Self { form, ..Self::none() });
        }
        let mut cliques: Vec<Vec<usize>> = Vec::new();
        for (turn, m) in moves.iter().enumerate() {
            let is_near = |&other: &usize| moves.contains(&moves[other].inverse().then(m));
            match cliques.iter_mut().find(|clique| clique.iter().all(is_near)) {
                Some(clique) => clique.push(turn),
                None => cliques.push(vec![turn]),
            }
        }
        if is_single || moves.len() + cliques.len() > 8 * PACKED_BYTES {
            return None;
        }
        let meaning = |image: &Vec<usize>| {
            let of_turn = |bits: usize, turn: usize| {
                let clique = cliques.iter().position(|clique| clique.contains(&image[turn]));
                let own = clique.map_or(0, |clique| bits >> (moves.len() + clique) & 1);
                ((bits >> image[turn] & 1) as u64 | (own as u64) << 32) << turn
            };
            let of_bits = |bits| (0..moves.len()).map(|turn| of_turn(bits, turn)).sum();
            std::array::from_fn(|place| std::array::from_fn(|byte| of_bits(byte << (8 * place))))
        };
        let meanings = match product.symmetries() {
            [] => vec![meaning(&Vec::from_iter(0..moves.len()))],
            symmetries => symmetries.iter().map(meaning).collect(),
        };
        Some(Self { form, cliques, meanings, ..Self::none() })
    }

    fn closer(product: &Product) -> Self {
        let (costs, turns) = (&product.last().costs, Vec::from_iter(0..product.moves()));
        let mask =
            |has: &dyn Fn(usize) -> bool| turns.iter().map(|&t| u64::from(has(t)) << t).sum();
        let meaning = |image: &Vec<usize>| {
            let of_bits = |bits: u64| mask(&|turn| bits >> image[turn] & 1 == 1);
            std::array::from_fn(|place| std::array::from_fn(|b| of_bits((b as u64) << (8 * place))))
        };
        let closer = match product.symmetries() {
            [] => vec![meaning(&turns)],
            symmetries => symmetries.iter().map(meaning).collect(),
        };
        let mut by_cost =
            Vec::from_iter(costs.iter().map(|&c| (c, mask(&|turn| costs[turn] == c))));
        by_cost.sort_unstable();
        by_cost.dedup();
        Self { form: MaskForm::Closer, closer, by_cost, ..Self::none() }
    }

    /// [`Masks::allowed`] for a closer mask, which lets further moves pass too.
    #[inline]
    fn allowed_by_cost(&self, entry: [u8; 8], symmetry: usize, left: u8) -> u64 {
        let bytes = self.closer[symmetry].iter().zip(entry);
        let closer = bytes.fold(0, |bits, (meaning, byte)| bits | meaning[usize::from(byte)]);
        let (depth, mut allowed) = (u16::from(entry[CLOSER_BYTES]), 0);
        let all_if = |holds: bool| u64::from(holds).wrapping_neg();
        for &(cost, turns) in &self.by_cost {
            let most = u16::from(left) + u16::from(cost);
            allowed |= turns & (closer & all_if(depth == most) | all_if(depth < most));
        }
        allowed
    }

    /// The moves after which the depth is at most `left`, and perhaps bits past the last move. The
    /// row of `entry` was folded by `symmetry`.
    #[inline(always)]
    pub fn allowed(&self, payload: &[u8], entry: usize, symmetry: usize, left: u8) -> u64 {
        let (closer, no_further, depth) = match self.form {
            MaskForm::None => return u64::MAX,
            MaskForm::Closer => {
                return self.allowed_by_cost(payload.as_chunks().0[entry], symmetry, left);
            }
            MaskForm::Packed => {
                let entry: [u8; 4] = payload.as_chunks().0[entry];
                let bytes = self.meanings[symmetry].iter().zip(entry);
                let bits = bytes.fold(0, |bits, (meaning, byte)| bits | meaning[usize::from(byte)]);
                let (images, own) = (bits & 0xffff_ffff, bits >> 32);
                (own & !images, own | !images, entry[PACKED_BYTES])
            }
            MaskForm::Plain => {
                let entry: [u8; 16] = payload.as_chunks().0[entry];
                let words = u128::from_le_bytes(entry);
                (words as u64, (words >> 64) as u64, entry[15])
            }
        };
        let all_if = |holds: bool| u64::from(holds).wrapping_neg();
        closer & all_if(left >= depth.saturating_sub(1))
            | no_further & all_if(left >= depth)
            | all_if(left > depth)
    }

    /// The bytes that [`Masks::write`] takes beside the payload.
    pub fn working_bytes(&self, product: &Product) -> u64 {
        let entries = product.entries() as u64;
        match self.form {
            MaskForm::None => 0,
            MaskForm::Packed => entries / 2 + (4 * product.map_count() * product.columns) as u64,
            MaskForm::Plain => entries,
            MaskForm::Closer => entries + (4 * product.map_count() * product.columns) as u64,
        }
    }

    /// Widens `payload`, which starts with a byte for each entry's depth, to entries with masks. It
    /// is left unfinished if `progress` cancels that.
    pub fn write(&self, product: &Product, payload: &mut [u8], progress: &dyn Progress) {
        match self.form {
            MaskForm::None => {}
            MaskForm::Packed => self.write_packed(product, payload, progress),
            MaskForm::Plain => write_plain(product, payload),
            MaskForm::Closer => write_closer(product, payload, progress),
        }
    }

    fn write_packed(&self, product: &Product, payload: &mut [u8], progress: &dyn Progress) {
        progress.begin("finding the moves that lead closer", product.entries() as u64, "entries");
        // The first half of a row is in the low nibbles, and the second in the high ones.
        let (columns, half) = (product.columns, product.columns.div_ceil(2));
        let deepest = self.form.deepest();
        let mut nibbles = vec![0u8; product.rows * half];
        nibbles.par_chunks_mut(half).zip(payload.par_chunks(columns)).for_each(|(packed, row)| {
            for (shift, part) in [0, 4].into_iter().zip(row.chunks(half)) {
                packed.iter_mut().zip(part).for_each(|(byte, d)| *byte |= deepest.min(*d) << shift);
            }
        });
        let unpack = |row: usize, out: &mut Vec<u8>| {
            let packed = &nibbles[row * half..][..half];
            out.clear();
            out.extend(packed.iter().map(|byte| byte & 15));
            out.extend(packed[..columns - half].iter().map(|byte| byte >> 4));
        };
        let moves = product.moves();
        let maps = (0..product.map_count()).map(|map| Vec::from_iter(product.column_map(map)));
        let maps = Vec::from_iter(maps);
        let room = || (Vec::new(), Vec::new(), Vec::new(), vec![Vec::new(); moves]);
        let rows = payload.par_chunks_mut(4 * columns).enumerate();
        rows.try_for_each_init(room, |(own, source, least, images), (row, entries)| {
            let mut bits = vec![vec![0u8; columns]; PACKED_BYTES];
            let mut mark = |bit: usize, depths: &[u8], least: &[u8]| {
                let each = bits[bit / 8].iter_mut().zip(depths.iter().zip(least));
                each.for_each(|(byte, (depth, least))| *byte |= (depth - least) << (bit % 8));
            };
            unpack(row, own);
            for (number, clique) in self.cliques.iter().enumerate() {
                least.clone_from(own);
                for &turn in clique {
                    let (other, symmetry) = product.row_after(row, turn);
                    unpack(other, source);
                    let image = &mut images[turn];
                    image.clear();
                    image.extend(maps[symmetry * moves + turn].iter().map(|&c| source[c as usize]));
                    least.iter_mut().zip(&*image).for_each(|(least, &d)| *least = d.min(*least));
                }
                clique.iter().for_each(|&turn| mark(turn, &images[turn], least));
                mark(moves + number, own, least);
            }
            let bytes = bits[0].iter().zip(&bits[1]).zip(&bits[2]).zip(&*own);
            for (entry, (((&a, &b), &c), &depth)) in entries.as_chunks_mut().0.iter_mut().zip(bytes)
            {
                *entry = [a, b, c, depth];
            }
            progress.advance(columns as u64);
            if row % 256 == 0 && progress.cancelled() { None } else { Some(()) }
        });
    }
}

fn write_closer(product: &Product, payload: &mut [u8], progress: &dyn Progress) {
    progress.begin("finding the moves that lead closer", product.entries() as u64, "entries");
    let (columns, moves, depths) =
        (product.columns, product.moves(), payload[..product.entries()].to_vec());
    let maps =
        Vec::from_iter((0..product.map_count()).map(|map| Vec::from_iter(product.column_map(map))));
    payload.par_chunks_mut(8 * columns).enumerate().try_for_each(|(row, entries)| {
        let own = &depths[row * columns..][..columns];
        let (mut bits, mut after) =
            (vec![0u8; CLOSER_BYTES * columns], Vec::with_capacity(columns));
        for (turn, &cost) in product.last().costs.iter().enumerate() {
            let (other, symmetry) = product.row_after(row, turn);
            let source = &depths[other * columns..][..columns];
            after.clear();
            after.extend(
                maps[symmetry * moves + turn].iter().map(|&column| source[column as usize]),
            );
            for ((byte, &depth), &after) in
                bits[turn / 8 * columns..].iter_mut().zip(own).zip(&after)
            {
                *byte |= u8::from(after.saturating_add(cost) <= depth) << (turn % 8);
            }
        }
        for (column, entry) in entries.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            *entry = std::array::from_fn(|place| {
                *bits.get(place * columns + column).unwrap_or(&own[column])
            });
        }
        progress.advance(columns as u64);
        if row % 256 == 0 && progress.cancelled() { None } else { Some(()) }
    });
}

fn write_plain(product: &Product, payload: &mut [u8]) {
    let depths = payload[..product.entries()].to_vec();
    let entries = payload.as_chunks_mut::<16>().0.par_iter_mut().zip(&depths).enumerate();
    entries.with_min_len(1 << 12).for_each(|(number, (entry, &depth))| {
        let step = product.last().column_stepper(number as u32);
        let (mut closer, mut no_further) = (0, 0);
        for turn in 0..product.moves() {
            let after = depths[step(turn) as usize];
            closer |= u64::from(after < depth) << turn;
            no_further |= u64::from(after <= depth) << turn;
        }
        *entry = (u128::from(closer) | u128::from(no_further) << 64).to_le_bytes();
        entry[15] = depth;
    });
}
