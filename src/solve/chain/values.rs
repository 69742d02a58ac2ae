//! The values of a coordinate: which one each key has, and what each move makes of each.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::sys::pages::Pages;

/// The depth of a value, or of an entry, from which no goal can be reached.
pub const UNSEEN: u8 = u8::MAX;

/// The bits of a value in a slot of the hash table. The rest is the top of its key.
const VALUE_BITS: u32 = 24;
const EMPTY: u64 = u64::MAX;

/// The words before the slots: how many values, goals and slots there are.
const HEAD: usize = 3;

/// Values as they are found: the goals first, and each other from a lesser one.
#[derive(Default)]
pub struct Listing {
    /// A key is a hash, all of whose bits are random.
    pub values: FxHashMap<u64, u32>,
    pub size: usize,
    pub goals: usize,
    /// What each move makes of value 0, then of value 1, and so on.
    pub steps: Vec<u32>,
}

impl Listing {
    /// Merges the values that the same sequences take to a goal. Those are the cosets of the goal:
    /// with the 96 goals of the half-turn group, the 40,320 orders of a cube's corners become 420.
    ///
    /// It is E. F. Moore's way to minimise an automaton: start from the goals and the others, and
    /// split a class for as long as a move takes its values to different classes.
    pub fn merge(&mut self) {
        let moves = self.steps.len() / self.size;
        let mut classes = Vec::from_iter((0..self.size).map(|v| u32::from(v >= self.goals)));
        let (mut firsts, mut after) = (Vec::new(), Vec::new());
        loop {
            let (known, mut numbers) = (std::mem::take(&mut firsts).len(), FxHashMap::default());
            let split = |value: usize| {
                let steps = &self.steps[value * moves..][..moves];
                after.clear();
                after.extend(steps.iter().map(|&next| classes[next as usize]));
                *numbers.entry((classes[value], FxBuildHasher.hash_one(&after))).or_insert_with(
                    || {
                        firsts.push(value);
                        firsts.len() as u32 - 1
                    },
                )
            };
            classes = (0..self.size).map(split).collect();
            if firsts.len() == known || firsts.len() == self.size {
                break;
            }
        }
        let steps = firsts.iter().flat_map(|first| &self.steps[first * moves..][..moves]);
        self.steps = steps.map(|&next| classes[next as usize]).collect();
        self.values.values_mut().for_each(|value| *value = classes[*value as usize]);
        (self.size, self.goals) = (firsts.len(), firsts.partition_point(|&v| v < self.goals));
    }
}

/// A listing in the form in which it is read, and kept in a file.
pub struct Values {
    pages: Pages,
    pub size: usize,
    pub goals: usize,
    slots: usize,
}

impl Values {
    /// `None` if there is no room.
    pub fn new(listing: &Listing) -> Option<Self> {
        let slots = (listing.values.len() * 3 / 2 + 1).next_power_of_two();
        let mut pages = Pages::zeroed(8 * (HEAD + slots) + 4 * listing.steps.len()).ok()?;
        let (words, steps) = pages.split_at_mut(8 * (HEAD + slots));
        steps.copy_from_slice(bytemuck::cast_slice(&listing.steps));
        let (head, table) = bytemuck::cast_slice_mut::<u8, u64>(words).split_at_mut(HEAD);
        head.copy_from_slice(&[listing.size, listing.goals, slots].map(|n| n as u64));
        table.fill(EMPTY);
        for (&key, &value) in &listing.values {
            let mut places = (0..slots).map(|step| (key as usize).wrapping_add(step) & (slots - 1));
            let place = places.find(|&place| table[place] == EMPTY)?;
            table[place] = key >> VALUE_BITS << VALUE_BITS | u64::from(value);
        }
        Self::from_bytes(pages)
    }

    /// What [`Values::bytes`] gave.
    pub fn from_bytes(pages: Pages) -> Option<Self> {
        let head: &[u64] = bytemuck::cast_slice(pages.get(..8 * HEAD)?);
        let [size, goals, slots] = [0, 1, 2].map(|word| head[word] as usize);
        Some(Self { pages, size, goals, slots })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.pages
    }

    #[inline]
    pub fn steps(&self) -> &[u32] {
        bytemuck::cast_slice(&self.pages[8 * (HEAD + self.slots)..])
    }

    /// What gives the value of a key, if it has one.
    #[inline]
    pub fn finder(&self) -> impl Fn(u64) -> Option<u32> {
        let table: &[u64] = bytemuck::cast_slice(&self.pages[8 * HEAD..][..8 * self.slots]);
        move |key| {
            let mut place = key as usize;
            loop {
                match table[place & (table.len() - 1)] {
                    EMPTY => return None,
                    slot if (slot ^ key) >> VALUE_BITS == 0 => {
                        return Some(slot as u32 & ((1 << VALUE_BITS) - 1));
                    }
                    _ => place = place.wrapping_add(1),
                }
            }
        }
    }
}
