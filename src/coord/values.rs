//! The keys and the move table of a coordinate, in the form in which they are read and stored.

use std::ops::Range;
use std::sync::Arc;

use super::listing::Listing;
use crate::sys::pages::Pages;

/// The bits of a value in a place of the hash table. The rest is the top of its key.
const VALUE_BITS: u32 = 24;
const EMPTY: u64 = u64::MAX;

/// The bytes before the hash table: a word each for how many values, goals and places there are.
const HEAD: usize = 24;

pub struct Values {
    pages: Arc<Pages>,
    pub size: usize,
    pub goals: usize,
    /// Where the move table is. The hash table ends where that starts.
    steps: Range<usize>,
}

impl Values {
    /// `None` if there is no room.
    pub fn new(listing: &Listing, moves: usize) -> Option<Self> {
        let places = (listing.values.len() * 3 / 2 + 1).next_power_of_two();
        let mut pages = Pages::zeroed(HEAD + 8 * places + 4 * listing.steps.len()).ok()?;
        let (words, steps) = pages.split_at_mut(HEAD + 8 * places);
        steps.copy_from_slice(bytemuck::cast_slice(&listing.steps));
        let (head, table) = bytemuck::cast_slice_mut::<u8, u64>(words).split_at_mut(HEAD / 8);
        head.copy_from_slice(&[listing.size, listing.goals, places].map(|n| n as u64));
        table.fill(EMPTY);
        for (&key, &value) in &listing.values {
            let mut tried = (0..places).map(|step| (key as usize).wrapping_add(step) % places);
            let place = tried.find(|&place| table[place] == EMPTY)?;
            table[place] = key >> VALUE_BITS << VALUE_BITS | u64::from(value);
        }
        Self::read(pages.into(), moves)
    }

    /// The values at the start of `pages`, as [`Values::bytes`] gave them. `None` if they cannot be.
    pub fn read(pages: Arc<Pages>, moves: usize) -> Option<Self> {
        let head: &[u64] = bytemuck::cast_slice(pages.get(..HEAD)?);
        if head.iter().any(|&count| count > 2 << VALUE_BITS) {
            return None;
        }
        let [size, goals, places] = [0, 1, 2].map(|word| head[word] as usize);
        let start = HEAD + 8 * places;
        let steps = start..start.checked_add(size.checked_mul(4 * moves)?)?;
        if steps.end > pages.len() || !places.is_power_of_two() || !(1..=size).contains(&goals) {
            return None;
        }
        let values = Self { pages, size, goals, steps };
        values.table().contains(&EMPTY).then_some(values)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.pages[..self.steps.end]
    }

    #[inline]
    pub fn steps(&self) -> &[u32] {
        bytemuck::cast_slice(&self.pages[self.steps.clone()])
    }

    #[inline]
    fn table(&self) -> &[u64] {
        bytemuck::cast_slice(&self.pages[HEAD..self.steps.start])
    }

    /// A function that gives the value of a key, if it has one.
    #[inline]
    pub fn finder(&self) -> impl Fn(u64) -> Option<u32> {
        let table = self.table();
        move |key| {
            let mut place = key as usize;
            loop {
                match table[place & (table.len() - 1)] {
                    EMPTY => return None,
                    word if (word ^ key) >> VALUE_BITS == 0 => {
                        return Some(word as u32 & ((1 << VALUE_BITS) - 1));
                    }
                    _ => place = place.wrapping_add(1),
                }
            }
        }
    }

    /// Whether `other` has the same move table, and the same value for each key.
    pub fn agree_with(&self, other: &Self) -> bool {
        let sorted = |values: &Self| {
            let mut words = values.table().to_vec();
            words.sort_unstable();
            words
        };
        (self.size, self.goals, self.steps()) == (other.size, other.goals, other.steps())
            && sorted(self) == sorted(other)
    }
}
