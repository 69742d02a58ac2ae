//! The *steps* of a space with costs: some free moves, and then one that costs. They are those of its
//! [`Folding`](crate::space::Folding), so without free moves they are just the moves.

use rustc_hash::FxHashSet;

use super::automaton::MAX_LENGTH;
use crate::group::Perm;
use crate::space::ShapeClass;

/// Sequences are counted until there are this many, which no search gets through.
const MOST_COUNTED: f64 = 1e15;

/// A step from the first shape of one class to that of another.
pub struct Step {
    pub perm: Perm,
    /// The same as bytes.
    pub images: Box<[u8]>,
    pub cost: usize,
    pub to: usize,
}

impl Step {
    /// Writes the places that it takes those of `row` to at the start of `out`.
    #[inline(always)]
    pub fn apply(&self, row: &[u8], out: &mut [u8]) {
        out.iter_mut().zip(row).for_each(|(new, &old)| *new = self.images[usize::from(old)]);
    }
}

pub struct Steps {
    pub all: Vec<Step>,
    /// The numbers of the steps from each class.
    from: Vec<Vec<u32>>,
}

/// Which steps may come first in each class, and which may follow each step.
pub struct Order {
    pub openings: Vec<Vec<u32>>,
    pub follows: Vec<Vec<u32>>,
}

pub fn as_bytes(perm: &Perm) -> Box<[u8]> {
    perm.iter().map(|&point| point as u8).collect()
}

/// The same for all the ways to the class `to` that end in one position.
fn position(classes: &[ShapeClass], way: Perm, to: usize) -> (usize, Perm) {
    let others = classes[to].keepers[1..].iter().map(|keeper| way.then(keeper)).min();
    (to, others.filter(|least| *least < way).unwrap_or(way))
}

impl Steps {
    /// The steps of `classes`, or those that undo them. No two of one cost lead to one position.
    pub fn new(classes: &[ShapeClass], are_undone: bool) -> Self {
        let mut steps = Self { all: Vec::new(), from: vec![Vec::new(); classes.len()] };
        let mut seen = FxHashSet::default();
        let mut add = |perm: Perm, cost: u8, from: usize, to: usize| {
            if seen.insert((from, cost, position(classes, perm.clone(), to))) {
                steps.from[from].push(steps.all.len() as u32);
                steps.all.push(Step { images: as_bytes(&perm), perm, cost: cost.into(), to });
            }
        };
        for (class, own) in classes.iter().enumerate() {
            for m in &own.moves {
                if are_undone {
                    for keeper in &classes[m.to].keepers {
                        add(keeper.then(&m.perm.inverse()), m.cost, m.to, class);
                    }
                } else {
                    add(m.perm.clone(), m.cost, class, m.to);
                }
            }
        }
        steps
    }

    pub fn get(&self, number: u32) -> &Step {
        &self.all[number as usize]
    }

    /// Every sequence in which each two neighbours pass `may_follow`.
    pub fn order(&self, may_follow: impl Fn(&Step, &Step) -> bool) -> Order {
        let after = |first: &Step| {
            let all = self.from[first.to].iter().copied();
            all.filter(|&second| may_follow(first, self.get(second))).collect()
        };
        Order { openings: self.from.clone(), follows: self.all.iter().map(after).collect() }
    }

    /// Only the sequences in which no step and no pair has a better way to its position: a cheaper one,
    /// or a shorter, or an earlier. That halves the steps that follow one of a Square-1.
    pub fn best_order(&self, classes: &[ShapeClass]) -> Order {
        let openings = vec![Vec::new(); classes.len()];
        let mut order = Order { openings, follows: vec![Vec::new(); self.all.len()] };
        for (class, firsts) in self.from.iter().enumerate() {
            let mut ways = Vec::new();
            for &first in firsts {
                let Step { cost, to, .. } = *self.get(first);
                ways.push((cost, false, first, first));
                ways.extend(
                    self.from[to].iter().map(|&s| (cost + self.get(s).cost, true, first, s)),
                );
            }
            ways.sort_unstable();
            let start = position(classes, classes[class].keepers[0].clone(), class);
            let mut seen = FxHashSet::from_iter([start]);
            for (_, is_pair, first, last) in ways {
                let Step { perm, to, .. } = self.get(last);
                if is_pair && seen.insert(position(classes, self.get(first).perm.then(perm), *to)) {
                    order.follows[first as usize].push(last);
                } else if !is_pair && seen.insert(position(classes, perm.clone(), *to)) {
                    order.openings[class].push(first);
                }
            }
        }
        order.openings.iter_mut().chain(&mut order.follows).for_each(|list| list.sort_unstable());
        order
    }

    /// For each cost from 0, the weight of the sequences from the classes `starts` that have it. A
    /// sequence has the `weight` of its last step. The list ends where they are too many.
    pub fn counts(&self, order: &Order, starts: &[usize], weight: impl Fn(u32) -> f64) -> Vec<f64> {
        // For each cost, how many sequences end with each step.
        let mut ways = Vec::<Vec<f64>>::new();
        let add = |ways: &mut Vec<Vec<f64>>, before: usize, step: u32, count: f64| {
            let cost = before + self.get(step).cost;
            ways.resize_with(ways.len().max(cost + 1), || vec![0.0; self.all.len()]);
            ways[cost][step as usize] += count;
        };
        for &step in starts.iter().flat_map(|&class| &order.openings[class]) {
            add(&mut ways, 0, step, 1.0);
        }
        let mut counts = vec![0.0];
        while counts.len() < ways.len().min(MAX_LENGTH) && counts[counts.len() - 1] < MOST_COUNTED {
            let (cost, mut sum) = (counts.len(), 0.0);
            for (last, count) in (0..).zip(std::mem::take(&mut ways[cost])).filter(|w| w.1 > 0.0) {
                sum += count * weight(last);
                order.follows[last as usize].iter().for_each(|&s| add(&mut ways, cost, s, count));
            }
            counts.push(sum);
        }
        counts
    }
}
