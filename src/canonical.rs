//! Canonical sequences: which pairs of moves cancel, merge or commute, and so which sequences a
//! search or a list of solutions can skip.
//!
//! A sequence is skipped only if another with the same effect is cheaper, or as cheap and shorter, or as
//! long too and earlier in the order of move numbers. So `U U` stays where `U2` costs 3. Where moves can be blocked, that other sequence must also be legal
//! whenever the first is.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::group::{Perm, Point};
use crate::space::{Blocking, Space};

/// How many points are compared to find the moves that a product might equal.
const PROBES: usize = 64;

/// The most things that free moves may do, unless they all commute, and the most points of all those.
const MAX_FREE_RUNS: usize = 1 << 16;
const MAX_FREE_POINTS: usize = 1 << 24;

/// Whether `a` and `b` commute. `moved` has at least the points that `a` moves.
pub fn commute(a: &Perm, moved: &[Point], b: &Perm) -> bool {
    moved.iter().all(|&p| b.at(a.at(p)) == a.at(b.at(p)))
}

/// The earliest place in `word` to which a move that follows it can be brought by swapping
/// neighbours. In `R U D`, a further `U` can be brought to place 1.
pub fn earliest_place<T>(word: &[T], mut commutes_with: impl FnMut(&T) -> bool) -> usize {
    word.iter().rposition(|earlier| !commutes_with(earlier)).map_or(0, |place| place + 1)
}

/// `word`, with neighbours that commute in the order of their `rank`. All words that differ only by
/// such swaps give the same.
pub fn in_order<T: Copy, R: Ord>(
    word: &[T],
    commute: impl Fn(&T, &T) -> bool,
    rank: impl Fn(&T) -> R,
) -> Vec<T> {
    let mut ordered: Vec<T> = Vec::with_capacity(word.len());
    for letter in word {
        let earliest = earliest_place(&ordered, |other| commute(other, letter));
        let lesser = ordered[earliest..].iter().take_while(|other| rank(other) <= rank(letter));
        ordered.insert(earliest + lesser.count(), *letter);
    }
    ordered
}

/// The effect of one move followed by another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pair {
    Cancels,
    /// The two are this one move, which costs no more.
    Merges(usize),
    Commutes,
    Unrelated,
}

/// The pairs that begin with one move.
struct Row {
    pairs: Vec<Pair>,
    /// How many of the move in a row do nothing, if that is known.
    order: usize,
    /// After this many of the move in a row, one more makes a sequence that has a shorter form.
    longest_run: usize,
    /// Whether the longest run equals as many of an inverse that comes first, as `R' R'` equals `R R`.
    run_equals_inverses: bool,
}

/// What keeps a run of free moves from going on for ever.
enum FreeRuns {
    /// They commute, so the rules for pairs do.
    Pairs,
    /// It must be one of these: for each effect, the first of the shortest.
    Listed(FxHashSet<Vec<usize>>),
    TooMany,
}

/// The relations between a space's moves. A big cube has many moves on many points, so each row is
/// worked out when a search first gets past its move.
pub struct Canonical {
    space: Arc<Space>,
    /// For a list of solutions, the layer of each move. Only turns of one layer then merge.
    listing: Option<Vec<usize>>,
    probes: Vec<Point>,
    by_probes: FxHashMap<Vec<Point>, Vec<usize>>,
    rows: Vec<OnceLock<Row>>,
    /// For each move, the first of the cheapest that equal it, or `None` if it does nothing.
    firsts: Vec<Option<usize>>,
    has_free_moves: bool,
    free_runs: OnceLock<FreeRuns>,
}

impl Canonical {
    /// The rules for a list of solutions. It keeps both `R R` and `R' R'`, and `R L'` beside `M`,
    /// since those are turns of two of the `layers`. With `keeps_equal` it also keeps each of
    /// several moves that have one effect.
    pub fn for_lists(space: Arc<Space>, layers: Vec<usize>, keeps_equal: bool) -> Self {
        let mut canonical = Self { listing: Some(layers), ..Self::new(space) };
        if keeps_equal {
            let own = |(turn, first): (usize, &Option<usize>)| first.map(|_| turn);
            canonical.firsts = canonical.firsts.iter().enumerate().map(own).collect();
        }
        canonical
    }

    /// The same rules of a list, except that none of `moves` merges with a move that is not one of
    /// them.
    pub fn keeping_apart(&self, moves: &[usize]) -> Self {
        let layer = |turn: usize| self.listing.as_ref().map_or(0, |layers| layers[turn]);
        let apart = |turn: usize| 2 * layer(turn) + usize::from(moves.contains(&turn));
        let listing = Some((0..self.rows.len()).map(apart).collect());
        Self { listing, firsts: self.firsts.clone(), ..Self::new(self.space.clone()) }
    }

    /// The same rules of a list, except that turns of different layers merge too.
    pub fn merging_all(&self) -> Self {
        let listing = Some(vec![0; self.rows.len()]);
        Self { listing, firsts: self.firsts.clone(), ..Self::new(self.space.clone()) }
    }

    /// The rules for finding one solution.
    pub fn new(space: Arc<Space>) -> Self {
        // An odd stride does not fall in step with the sets of a big puzzle.
        let stride = (space.degree() / PROBES) | 1;
        let mut canonical = Self {
            space: space.clone(),
            listing: None,
            probes: (0..space.degree() as Point).step_by(stride).collect(),
            by_probes: FxHashMap::default(),
            rows: space.moves.iter().map(|_| OnceLock::new()).collect(),
            firsts: vec![None; space.moves.len()],
            has_free_moves: space.has_free_moves(),
            free_runs: OnceLock::new(),
        };
        let mut by_cost = Vec::from_iter(space.moves.iter().enumerate());
        by_cost.sort_by_cached_key(|&(turn, _)| space.cost(turn));
        for (turn, m) in by_cost {
            let key = canonical.probes.iter().map(|&p| m.at(p)).collect();
            canonical.by_probes.entry(key).or_default().push(turn);
            let first = canonical.find(turn, |p| m.at(p)).filter(|_| !m.is_identity());
            canonical.firsts[turn] = first;
        }
        canonical
    }

    /// The space whose moves it knows.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The first of the cheapest moves that has these images, and the layer of move number `like`.
    fn find(&self, like: usize, image: impl Fn(Point) -> Point) -> Option<usize> {
        let key: Vec<Point> = self.probes.iter().map(|&p| image(p)).collect();
        self.by_probes.get(&key)?.iter().copied().find(|&turn| {
            let mut images = (0..).zip(self.space.moves[turn].iter());
            self.share_a_layer(turn, like) && images.all(|(p, &q)| image(p) == q)
        })
    }

    /// False if the two moves are to be told apart whatever they do.
    fn share_a_layer(&self, a: usize, b: usize) -> bool {
        self.space.layer(a) == self.space.layer(b)
            && self.listing.as_ref().is_none_or(|layers| layers[a] == layers[b])
    }

    #[inline]
    fn row(&self, first: usize) -> &Row {
        self.rows[first].get_or_init(|| {
            let a = &self.space.moves[first];
            let cycles = a.cycles();
            let moved = cycles.concat();
            let pairs = (0..self.rows.len()).map(|second| self.relate(first, &moved, second));
            let pairs: Vec<Pair> = pairs.collect();
            // No search makes one move more than 256 times in a row, so a higher order bounds nothing.
            let order = (1..=512).find(|order| cycles.iter().all(|cycle| order % cycle.len() == 0));
            let inverse = self.inverse_in(&pairs);
            let (longest_run, run_equals_inverses) = match (order, inverse, &self.space.blocking) {
                (None, ..) => (usize::MAX, false),
                // The way round by the inverse may pass a forbidden place.
                (Some(order), None, _) | (Some(order), _, Some(Blocking::Forbidden { .. })) => {
                    (order - 1, false)
                }
                (Some(order), Some(inverse), _) => {
                    let size = |turn, run: usize| (run * usize::from(self.space.cost(turn)), run);
                    let against = |run: usize| size(first, run).cmp(&size(inverse, order - run));
                    let longest = (1..order).take_while(|&run| against(run).is_le()).count().max(1);
                    (longest, against(longest).is_eq() && inverse < first)
                }
            };
            Row { pairs, order: order.unwrap_or(usize::MAX), longest_run, run_equals_inverses }
        })
    }

    /// The cheapest move that cancels the one which has these `pairs`.
    fn inverse_in(&self, pairs: &[Pair]) -> Option<usize> {
        let inverses = (0..pairs.len()).filter(|&turn| pairs[turn] == Pair::Cancels);
        inverses.min_by_key(|&turn| self.space.cost(turn))
    }

    fn free_runs(&self) -> &FreeRuns {
        self.free_runs.get_or_init(|| {
            let is_free =
                |&turn: &usize| self.space.cost(turn) == 0 && self.firsts[turn] == Some(turn);
            let free = Vec::from_iter((0..self.rows.len()).filter(is_free));
            let is_bounded = |&a: &usize| {
                self.longest_run(a) < usize::MAX
                    && free.iter().all(|&b| a == b || self.pair(a, b) != Pair::Unrelated)
            };
            if free.iter().all(is_bounded) {
                return FreeRuns::Pairs;
            } else if self.space.blocking.is_some() {
                return FreeRuns::TooMany;
            }
            let most = MAX_FREE_RUNS.min(MAX_FREE_POINTS / self.space.degree());
            let mut runs =
                indexmap::IndexMap::from([(Perm::identity(self.space.degree()), vec![])]);
            let mut next = 0;
            while let Some((effect, run)) =
                runs.get_index(next).map(|(e, r)| (e.clone(), r.clone()))
            {
                for &turn in &free {
                    let longer = runs.entry(effect.then(&self.space.moves[turn]));
                    longer.or_insert_with(|| [&run[..], &[turn]].concat());
                }
                if runs.len() > most {
                    return FreeRuns::TooMany;
                }
                next += 1;
            }
            FreeRuns::Listed(runs.into_values().collect())
        })
    }

    /// Whether the sequences of each cost are finitely many, as a search needs them to be.
    pub fn is_finite(&self) -> bool {
        !self.has_free_moves || !matches!(self.free_runs(), FreeRuns::TooMany)
    }

    /// `moved` lists the points that move number `first` moves.
    fn relate(&self, first: usize, moved: &[Point], second: usize) -> Pair {
        let space = &*self.space;
        let (a, b) = (&space.moves[first], &space.moves[second]);
        let product = |p: Point| b.at(a.at(p));
        let layers = (space.layer(first), space.layer(second));
        if self.share_a_layer(first, second) {
            if (0..a.len() as Point).all(|p| product(p) == p) {
                return Pair::Cancels;
            }
            if let Some(merged) = self.find(first, product)
                && space.cost_of(&[merged]) <= space.cost_of(&[first, second])
            {
                return Pair::Merges(merged);
            }
        }
        let may_swap = match (layers, &space.blocking) {
            ((Some(x), Some(y)), _) => {
                let shared = x.iter().filter(|p| y.binary_search(p).is_ok()).count();
                shared == 0 || shared == x.len().min(y.len())
            }
            (_, Some(_)) => moved.iter().all(|&p| b.at(p) == p),
            (_, None) => true,
        };
        if may_swap && commute(a, moved, b) { Pair::Commutes } else { Pair::Unrelated }
    }

    /// The effect of move number `first` followed by `second`.
    #[inline]
    pub fn pair(&self, first: usize, second: usize) -> Pair {
        self.row(first).pairs[second]
    }

    /// `word`, with neighbours that commute in the order of their numbers.
    pub fn in_order(&self, word: &[usize]) -> Vec<usize> {
        in_order(word, |&a, &b| self.pair(a, b) == Pair::Commutes, |&turn| turn)
    }

    /// How many of this move may stand in a row.
    pub fn longest_run(&self, turn: usize) -> usize {
        self.row(turn).longest_run
    }

    /// Whether it is known that no sequence has the cost `length`, because all moves commute.
    pub fn are_all_shorter_than(&self, length: usize) -> bool {
        let mut turns = 0..self.rows.len();
        let dearest =
            |turn: usize| self.longest_run(turn).saturating_mul(self.space.cost(turn).into());
        turns.clone().all(|turn| !self.row(turn).pairs.contains(&Pair::Unrelated))
            && (turns.try_fold(0usize, |sum, turn| sum.checked_add(dearest(turn))))
                .is_some_and(|most| most < length)
    }

    /// For each move, whether a sequence may start with it.
    pub fn openings(&self) -> Vec<bool> {
        self.firsts.iter().enumerate().map(|(turn, &first)| first == Some(turn)).collect()
    }

    /// Writes to `after` which moves may follow `path`, given those that might follow it without
    /// its last move. A move that commutes with the last one could have come before it.
    pub fn follow(&self, path: &[usize], before: &[bool], after: &mut Vec<bool>) {
        let Some(&last) = path.last() else { return };
        let row = self.row(last);
        after.clear();
        after.extend(row.pairs.iter().enumerate().map(|(next, pair)| match pair {
            Pair::Cancels | Pair::Merges(_) => false,
            Pair::Commutes if next != last => next > last && before[next],
            _ => self.firsts[next] == Some(next),
        }));
        let run = path.iter().rev().take_while(|&&turn| turn == last).count();
        if run + usize::from(row.run_equals_inverses && self.listing.is_none()) >= row.longest_run {
            after[last] = false;
        }
        if self.has_free_moves
            && let FreeRuns::Listed(runs) = self.free_runs()
        {
            let mut run = path[earliest_place(path, |&turn| self.space.cost(turn) == 0)..].to_vec();
            for next in (0..after.len()).filter(|&next| self.space.cost(next) == 0) {
                run.push(next);
                after[next] &= runs.contains(&run);
                run.pop();
            }
        }
    }

    /// A cheapest `solution` of `state` in fewer moves: without the free ones that it can spare, and
    /// with `R2` for `R R` where that costs the same.
    pub fn tidied(&self, state: &Perm, mut solution: Vec<usize>) -> Vec<usize> {
        if !self.space.has_costs() {
            return solution;
        }
        for place in (0..solution.len()).rev() {
            if self.space.cost(solution[place]) == 0 {
                let fewer = [&solution[..place], &solution[place + 1..]].concat();
                if self.space.after(state, &fewer).is_some_and(|end| self.space.is_goal(&end)) {
                    solution = fewer;
                }
            }
        }
        let mut merged = Vec::with_capacity(solution.len());
        solution.into_iter().for_each(|turn| self.push(&mut merged, turn));
        merged
    }

    /// Appends `turn` to `word`, and cancels or merges it with earlier moves that it can reach. In
    /// quarter turns, `R R` and `R` make `R'`.
    pub fn push(&self, word: &mut Vec<usize>, turn: usize) {
        self.push_and_locate(word, turn);
    }

    /// As [`Canonical::push`], and returns the first place in `word` that has changed.
    pub fn push_and_locate(&self, word: &mut Vec<usize>, turn: usize) -> usize {
        let commutes = |&earlier: &usize| self.pair(earlier, turn) == Pair::Commutes;
        let first = earliest_place(word, commutes);
        if let Some(place) = first.checked_sub(1) {
            match self.pair(word[place], turn) {
                Pair::Cancels => {
                    word.remove(place);
                    return place;
                }
                Pair::Merges(merged) => {
                    word[place] = merged;
                    return place;
                }
                Pair::Commutes | Pair::Unrelated => {}
            }
        }
        let run = word[first..].iter().filter(|&&earlier| earlier == turn).count();
        if run == 0 || run < self.longest_run(turn) {
            word.push(turn);
            return word.len() - 1;
        }
        // The run is too long, so the other way round takes its first places, and the rest go.
        let Row { pairs, order, .. } = self.row(turn);
        let inverse = self.inverse_in(pairs).unwrap_or(turn);
        let mut other_way = std::iter::repeat_n(inverse, (order - (run + 1) % order) % order);
        let place = first + word[first..].iter().take_while(|&&earlier| earlier != turn).count();
        let later = word.split_off(place).into_iter();
        word.extend(later.filter_map(|own| if own == turn { other_way.next() } else { Some(own) }));
        word.extend(other_way);
        place
    }
}
