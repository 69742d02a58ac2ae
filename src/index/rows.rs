//! A table as rows: the entries that share their leading digits.
//!
//! A state is a product `x · t`, where `t` stands for its row and `x` for its column. A move `m`
//! makes that `x · h · t'`, where `t'` stands for another row. So it takes a whole row to a whole
//! row, and does one thing to all the columns: it follows them by `h = t · m · t'⁻¹`. As in adding
//! numbers, that is called the **carry**. With symmetry the new row is folded by some `s`, which
//! joins the carry, and a column becomes `s⁻¹ · x · h`.

use std::ops::Range;

use super::actions::Action;
use super::digit::{leading, read_all, restore_all, span, strip_all, watched};
use super::numbers::Row;
use super::{Index, IndexError};
use crate::group::{Perm, Point, compose};

/// The rows of an index at one cut, and where the moves take them.
///
/// A row's digits are in three parts. The *head* decides which moves are allowed and which
/// symmetries can fold the result, and neighbouring rows share it. The rest of the prefix settles
/// the symmetry, and the digits after that are only numbered.
pub struct Rows<'a> {
    index: &'a Index,
    /// The numbers of the moves that differ.
    turns: Vec<usize>,
    /// Where each part ends, and how many values the last two have.
    ends: [usize; 3],
    spans: [u64; 2],
    /// How many points the second part watches, and how many the last two do.
    watched: [usize; 2],
    /// The points that the columns depend on.
    used: Vec<Point>,
    /// For each symmetry, the points whose places give the last two parts and then the carry.
    sources: Vec<Vec<Point>>,
}

/// The map by which a move takes the columns of one row to those of another.
#[derive(Clone, Copy)]
pub struct Carry<'a> {
    /// The number of `s`.
    pub symmetry: usize,
    /// Where `h` takes each of the [`Index::used_points`].
    pub places: &'a [Point],
}

/// A position among the rows. It is quickest to visit rows in order.
#[derive(Default)]
pub struct Cursor {
    head: Option<u64>,
    /// For each move: the head that it makes, the classes with that head, and its part of `folds`.
    after_head: Vec<(u64, Range<usize>, Range<usize>)>,
    /// The ways to fold a new head. Each has a carry on all points in `carries`.
    folds: Vec<Action>,
    carries: Vec<Point>,
    /// The row's state without its head.
    state: Vec<Point>,
    places: Vec<Point>,
    /// The symmetry that the last move's fold has applied to the places.
    pub turned_by: u8,
}

impl<'a> Rows<'a> {
    /// The rows of the first `cut` digits, which must be one of [`Index::cuts`]. `None` if the head lacks
    /// the shape: a reduction that was read from a file has no head until it has a table of folds.
    pub fn new(index: &'a Index, cut: usize) -> Option<Self> {
        let digits = &index.digits;
        let shape = leading(&index.space, digits);
        let (head, prefix) =
            index.reduction.as_ref().map_or((shape, shape), |r| (r.head(), r.prefix));
        if head == 0 && index.space.blocking.is_some() {
            return None;
        }
        let own = watched(&digits[head..cut]);
        let used = index.used_points(cut);
        let watched = [watched(&digits[head..prefix]).len(), own.len()];
        let mut sources = match &index.reduction {
            Some(reduction) => reduction.group.sources(&own),
            None => vec![own],
        };
        sources.iter_mut().for_each(|points| points.extend(&used));
        let turns = index.space.distinct_moves();
        let spans = [head..prefix, prefix..cut].map(|part| span(&digits[part]));
        Some(Self { index, turns, ends: [head, prefix, cut], spans, watched, used, sources })
    }

    pub fn count(&self) -> u64 {
        self.index.entries() / self.index.columns(self.ends[2])
    }

    /// How many different moves there are.
    pub fn moves(&self) -> usize {
        self.turns.len()
    }

    /// The points that carries are given on.
    pub fn used_points(&self) -> &[Point] {
        &self.used
    }

    /// Moves `cursor` to `row`. This and [`Rows::after`] fail only for the index of a forged header.
    pub fn seek(&self, Row(row): Row, cursor: &mut Cursor) -> Result<(), IndexError> {
        let (class, last) = (row / self.spans[1], row % self.spans[1]);
        let prefix =
            self.index.reduction.as_ref().map_or(class, |r| r.classes[class as usize].into());
        let head = prefix / self.spans[0];
        let rest = prefix % self.spans[0] * self.spans[1] + last;
        if cursor.head.replace(head) != Some(head) {
            self.move_head(head, cursor).ok_or(IndexError::Inconsistent)?;
        }
        cursor.state.clear();
        cursor.state.extend_from_slice(&self.index.identity[0]);
        restore_all(&self.index.digits[self.ends[0]..self.ends[2]], rest, &mut cursor.state);
        cursor.places.resize(self.sources[0].len(), 0);
        Ok(())
    }

    fn move_head(&self, head: u64, cursor: &mut Cursor) -> Option<()> {
        let Index { space, digits, reduction, .. } = self.index;
        let Cursor { after_head, folds, carries, state: moved, .. } = cursor;
        let mut state = self.index.identity[0].to_vec();
        restore_all(&digits[..self.ends[0]], head, &mut state);
        let state = Perm::new(state)?;
        moved.resize(state.len(), 0);
        after_head.clear();
        folds.clear();
        carries.clear();
        for &turn in &self.turns {
            let first = folds.len();
            let mut new = 0;
            let mut classes = 0..0;
            compose(&state, &space.moves[turn], moved);
            match reduction {
                _ if !space.allows(&state, turn) => {}
                None => {
                    new = strip_all(&digits[..self.ends[0]], moved)?;
                    folds.push(Action::IDENTITY);
                    carries.extend_from_slice(moved);
                }
                Some(reduction) => {
                    let actions;
                    (actions, classes) = reduction.candidates(digits, moved)?;
                    for action in actions {
                        new = reduction.strip_head(digits, action, moved, carries)?;
                        folds.push(action);
                    }
                }
            }
            after_head.push((new, classes, first..folds.len()));
        }
        Some(())
    }

    /// The row that one of the [`Rows::moves`] leads to from that of `cursor`, and its carry.
    /// `None` if the move is blocked there.
    #[inline]
    pub fn after<'c>(
        &self,
        turn: usize,
        cursor: &'c mut Cursor,
    ) -> Result<Option<(Row, Carry<'c>)>, IndexError> {
        if cursor.after_head[turn].2.is_empty() {
            return Ok(None);
        }
        self.after_allowed(turn, cursor).map(Some).ok_or(IndexError::Inconsistent)
    }

    #[inline]
    fn after_allowed<'c>(&self, turn: usize, cursor: &'c mut Cursor) -> Option<(Row, Carry<'c>)> {
        let Cursor { after_head, folds, carries, state, places, turned_by, .. } = cursor;
        let (head, classes, ways) = after_head[turn].clone();
        let [first, prefix, cut] = self.ends;
        let digits = &self.index.digits;
        let degree = state.len();
        let read = |way: usize, places: &mut [Point]| {
            let carry = &carries[way * degree..][..degree];
            for (place, &p) in places.iter_mut().zip(&self.sources[folds[way].left()]) {
                *place = carry[usize::from(state[usize::from(p)])];
            }
            read_all(&digits[first..prefix], places)
        };
        let way = match ways.len() {
            1 => ways.start,
            _ => ways.min_by_key(|&way| read(way, &mut places[..self.watched[0]]))?,
        };
        let number = head * self.spans[0] + read(way, places)?;
        let class = match &self.index.reduction {
            Some(reduction) => reduction.class(number, classes)? as u64,
            None => number,
        };
        let last = read_all(&digits[prefix..cut], &mut places[self.watched[0]..])?;
        *turned_by = folds[way].right();
        Some((
            Row(class * self.spans[1] + last),
            Carry { symmetry: folds[way].left(), places: &places[self.watched[1]..] },
        ))
    }
}
