//! Symmetry classes of the leading digits. A reduced table stores the states whose leading digits,
//! the *prefix*, have the least number of their class. To *fold* a state is to take it to such a one.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU16, AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::actions::{Action, ActionTable};
use super::digit::{Digit, first_state, read_all, span, watched};
use super::room::with_room;
use crate::group::{Perm, Point, compose, small_group};
use crate::space::MAX_SYMMETRIES;
use crate::sys::clock::Instant;

/// The classes of the prefix under a group of symmetries.
#[derive(Clone, Debug)]
pub struct Reduction {
    pub(super) group: ActionTable,
    /// How many digits the prefix has.
    pub(super) prefix: usize,
    /// The least number of each class, in ascending order.
    pub(super) classes: Vec<u32>,
    /// How many numbers each class has.
    pub(super) sizes: Vec<u16>,
    /// Readers of the whole prefix, and of its first digit.
    whole: ImageReader,
    first: ImageReader,
    /// A reader of all the index's digits.
    all: OnceLock<ImageReader>,
    /// A reduction that was read from a file has none at first, and tries every symmetry.
    folds: Option<Folds>,
    /// How long all threads took to find the classes.
    pub(super) seconds: f64,
}

/// Reads some leading digits of the images of a state.
#[derive(Clone, Debug)]
struct ImageReader {
    digits: usize,
    /// For each symmetry, the points that it takes to those that the digits watch.
    sources: Vec<Vec<Point>>,
}

impl ImageReader {
    fn new(group: &ActionTable, digits: &[Digit]) -> Self {
        Self { digits: digits.len(), sources: group.sources(&watched(digits)) }
    }

    /// The digits' number in the image of `g` under `action`.
    #[inline]
    fn read(&self, group: &ActionTable, all: &[Digit], g: &[Point], action: Action) -> Option<u64> {
        let sources = &self.sources[action.left()];
        let right = group.right(action);
        with_room(sources.len(), |places| {
            for (place, &p) in places.iter_mut().zip(sources) {
                *place = right[usize::from(g[usize::from(p)])];
            }
            read_all(&all[..self.digits], places)
        })
    }
}

/// How to fold without trying every symmetry. The first few digits, the *head*, are looked up in a
/// table. That nearly always leaves one symmetry, and otherwise a few.
#[derive(Clone, Debug)]
struct Folds {
    head: ImageReader,
    /// For each number of the head: its class, and an action that makes it least.
    table: Vec<(u32, Action)>,
    /// For each class of the head: its least number, and the actions that keep that one, but for
    /// the identity.
    heads: Vec<(u32, Box<[Action]>)>,
    /// For each class of the head, and once more at the end: the first class of the prefix in it.
    starts: Vec<u32>,
}

impl Folds {
    fn new(group: &ActionTable, digits: &[Digit]) -> Option<Self> {
        const UNSEEN: u32 = u32::MAX;
        let head = ImageReader::new(group, digits);
        let count = u32::try_from(span(digits)).ok()?;
        let blank = |_| (AtomicU32::new(UNSEEN), AtomicU16::new(0));
        let table: Vec<_> = (0..count).into_par_iter().map(blank).collect();
        // Two threads may meet the same class. They then write the same values.
        let visit = |images: &mut Vec<u32>, number: u32| {
            let g = first_state(digits, number.into(), group.degree());
            images.clear();
            for &action in group.actions() {
                images.push(head.read(group, digits, &g, action)? as u32);
            }
            let least = *images.iter().min()?;
            let pairs = || group.actions().iter().zip(images.iter());
            let to_least: Vec<Action> = pairs().filter(|p| *p.1 == least).map(|p| *p.0).collect();
            let from = |image: Action| to_least.iter().map(move |&a| group.quotient(image, a));
            for (&action, &image) in pairs() {
                table[image as usize].1.store(from(action).min()?.bits(), Relaxed);
                table[image as usize].0.store(least, Relaxed);
            }
            let stabiliser = from(to_least[0]).filter(|&action| action != Action::IDENTITY);
            Some((least, stabiliser.collect()))
        };
        let unseen = |&number: &u32| table[number as usize].0.load(Relaxed) == UNSEEN;
        let heads = (0..count).into_par_iter().filter(unseen).map_init(Vec::new, visit);
        let mut heads: Vec<(u32, Box<[Action]>)> = heads.collect::<Option<_>>()?;
        heads.par_sort_unstable_by_key(|head| head.0);
        heads.dedup_by_key(|head| head.0);
        let table = table.into_par_iter().map(|(least, action)| {
            let class = heads.binary_search_by_key(&least.into_inner(), |head| head.0).ok()?;
            Some((class as u32, Action::from_bits(action.into_inner())))
        });
        Some(Self { head, table: table.collect::<Option<_>>()?, heads, starts: Vec::new() })
    }

    /// Finds its classes among those of a prefix that has `rest` values for each of the head.
    fn placed(self, classes: &[u32], rest: u64) -> Self {
        let start = |head: &(u32, _)| {
            classes.partition_point(|&least| u64::from(least) < u64::from(head.0) * rest)
        };
        let starts = self.heads.par_iter().map(start).chain([classes.len()]);
        Self { starts: starts.map(|start| start as u32).collect(), ..self }
    }
}

impl Reduction {
    pub(super) fn new(group: ActionTable, prefix: &[Digit], classes: Vec<(u32, u16)>) -> Self {
        let (classes, sizes) = classes.into_iter().unzip();
        let whole = ImageReader::new(&group, prefix);
        let first = ImageReader::new(&group, &prefix[..prefix.len().min(1)]);
        Self {
            group,
            prefix: prefix.len(),
            classes,
            sizes,
            whole,
            first,
            all: OnceLock::new(),
            folds: None,
            seconds: 0.0,
        }
    }

    /// How many digits of `prefix` make the head. `kept` is as [`kept_cuts`] gives it.
    fn head_length(group: &ActionTable, prefix: &[Digit], kept: &[bool]) -> usize {
        // A shorter head is kept by so many symmetries that most states would try several.
        let is_enough = |&cut: &usize| span(&prefix[..cut]) >= 16 * group.actions().len() as u64;
        (0..prefix.len()).filter(|&cut| kept[cut]).find(is_enough).unwrap_or(prefix.len())
    }

    /// Finds the classes of `prefix`, whose stabiliser the symmetries must keep.
    pub(super) fn find(group: ActionTable, prefix: &[Digit], kept: &[bool]) -> Option<Self> {
        let start = Instant::now();
        let head = Self::head_length(&group, prefix, kept);
        let folds = Folds::new(&group, &prefix[..head])?;
        let rest = span(&prefix[head..]);
        u32::try_from(span(prefix)).ok()?;
        let whole = ImageReader::new(&group, prefix);
        let order = group.actions().len();
        let class = |number: u64, stabiliser: &[Action]| {
            if stabiliser.is_empty() {
                return Some(Some((number as u32, order as u16)));
            }
            let g = first_state(prefix, number, group.degree());
            let mut keeping = 1;
            for &action in stabiliser {
                match whole.read(&group, prefix, &g, action)?.cmp(&number) {
                    std::cmp::Ordering::Less => return Some(None),
                    std::cmp::Ordering::Equal => keeping += 1,
                    std::cmp::Ordering::Greater => {}
                }
            }
            Some(Some((number as u32, (order / keeping) as u16)))
        };
        // A few heads that many symmetries keep take most of the time, so even one is shared out.
        let places = (0..folds.heads.len() * rest as usize).into_par_iter().with_max_len(1 << 10);
        let classes = places.map(|place| {
            let (least, stabiliser) = &folds.heads[place / rest as usize];
            class(u64::from(*least) * rest + place as u64 % rest, stabiliser)
        });
        let classes = classes.filter(|class| *class != Some(None)).map(Option::flatten);
        let classes = classes.collect::<Option<_>>()?;
        let reduction = Self::new(group, prefix, classes);
        let folds = Some(folds.placed(&reduction.classes, rest));
        Some(Self { folds, seconds: start.elapsed().as_secs_f64(), ..reduction })
    }

    /// Whether so many folds would take long without a table of them.
    pub(super) fn wants_folds(&self, calls: u64) -> bool {
        self.folds.is_none() && calls.saturating_mul(self.group.actions().len() as u64) > 1 << 16
    }

    /// This reduction with a table of folds, if making that takes less time than so many folds.
    pub(super) fn with_folds(&self, digits: &[Digit], kept: &[bool], calls: u64) -> Option<Self> {
        let head = &digits[..Self::head_length(&self.group, &digits[..self.prefix], kept)];
        if calls.saturating_mul(self.group.actions().len() as u64) <= 4 * span(head) {
            return None;
        }
        let rest = span(&digits[head.len()..self.prefix]);
        Some(Self {
            folds: Some(Folds::new(&self.group, head)?.placed(&self.classes, rest)),
            ..self.clone()
        })
    }

    /// How many digits decide [`Reduction::candidates`].
    pub(super) fn head(&self) -> usize {
        self.folds.as_ref().map_or(0, |folds| folds.head.digits)
    }

    /// The actions that make the head of `g` least, and the classes that have that head.
    #[inline]
    pub(super) fn candidates(
        &self,
        digits: &[Digit],
        g: &[Point],
    ) -> Option<(impl ExactSizeIterator<Item = Action>, Range<usize>)> {
        let (first, others, classes) = match &self.folds {
            None => (Action::IDENTITY, &self.group.actions()[1..], 0..self.classes.len()),
            Some(folds) => {
                let head = folds.head.read(&self.group, digits, g, Action::IDENTITY)?;
                let (class, first) = folds.table[head as usize];
                let [start, end] = [0, 1].map(|next| folds.starts[class as usize + next] as usize);
                (first, &folds.heads[class as usize].1[..], start..end)
            }
        };
        let action = move |i: usize| {
            i.checked_sub(1).map_or(first, |i| self.group.product(first, others[i]))
        };
        Some(((0..others.len() + 1).map(action), classes))
    }

    /// Strips the head from `g` folded by `action`, and returns its number. The carry that this
    /// leaves for the later digits is appended to `carries`.
    #[inline]
    pub(super) fn strip_head(
        &self,
        digits: &[Digit],
        action: Action,
        g: &[Point],
        carries: &mut Vec<Point>,
    ) -> Option<u64> {
        let sources =
            self.folds.as_ref().map_or(&[][..], |folds| &folds.head.sources[action.left()]);
        let right = self.group.right(action);
        with_room(sources.len() + g.len(), |places| {
            let (watched, carry) = places.split_at_mut(sources.len());
            compose(g, right, carry);
            compose(sources, carry, watched);
            let number = read_all(&digits[..self.head()], places);
            carries.extend_from_slice(&places[sources.len()..]);
            number
        })
    }

    /// The class whose least prefix is `number`, if it is among `classes`.
    #[inline]
    pub(super) fn class(&self, number: u64, classes: Range<usize>) -> Option<usize> {
        let least = &self.classes[classes.clone()];
        let number = u32::try_from(number).ok()?;
        // Where no symmetry keeps the head, every prefix with it is a class.
        let guess = number.wrapping_sub(*least.first()?) as usize;
        let place = if least.get(guess) == Some(&number) {
            Ok(guess)
        } else {
            least.binary_search(&number)
        };
        Some(classes.start + place.ok()?)
    }

    /// The number of all `digits` in the folded `g`, and some classes among which is its own. Only
    /// the points that they watch are read, so `g` must be a state that the moves reach.
    #[inline]
    pub(super) fn folded_rank(&self, digits: &[Digit], g: &[Point]) -> Option<(u64, Range<usize>)> {
        let (action, classes) = self.fold(digits, g)?;
        let all = self.all.get_or_init(|| ImageReader::new(&self.group, digits));
        Some((all.read(&self.group, digits, g, action)?, classes))
    }

    /// An action that folds `g`, and some classes among which is that of `g`.
    #[inline]
    pub(super) fn fold(&self, digits: &[Digit], g: &[Point]) -> Option<(Action, Range<usize>)> {
        let (mut actions, classes) = self.candidates(digits, g)?;
        if actions.len() == 1 {
            return Some((actions.next()?, classes));
        }
        let mut best = (u64::MAX, Action::IDENTITY);
        let mut leading = u64::MAX;
        for action in actions {
            // Where all symmetries are tried, the first digit alone rules out most.
            if self.folds.is_none() {
                let digit = self.first.read(&self.group, digits, g, action)?;
                if digit > leading {
                    continue;
                }
                leading = digit;
            }
            best = best.min((self.whole.read(&self.group, digits, g, action)?, action));
        }
        Some((best.1, classes))
    }
}

/// For each number of digits from none to all, whether `symmetries` keep the subgroup that leaves
/// those digits 0. `generators` gives, for each number, what generates that subgroup together with
/// the later ones and the colouring's stabiliser, which they keep anyway.
pub fn kept_cuts(
    digits: &[Digit],
    generators: impl Fn(usize) -> Vec<Perm> + Sync,
    symmetries: &[Perm],
) -> Vec<bool> {
    let mut kept = vec![true; digits.len() + 1];
    let (symmetries, _) = small_group(symmetries[0].len(), symmetries, MAX_SYMMETRIES, |_| true);
    // How many digits stay 0 in all images of the subgroup that `level` digits leave.
    let zeros = |level: usize| {
        let of_image = |image: Perm| {
            let mut image = image.to_vec();
            digits[..level].iter().take_while(|digit| digit.strip(&mut image) == Some(0)).count()
        };
        let images = generators(level)
            .into_iter()
            .flat_map(|g| symmetries.iter().map(move |s| g.conjugate(s)));
        images.map(of_image).min().unwrap_or(level)
    };
    let zeros = Vec::from_par_iter((0..=digits.len()).into_par_iter().map(zeros));
    for (level, zeros) in zeros.into_iter().enumerate() {
        kept[zeros + 1..=level].fill(false);
    }
    kept
}
