//! The puzzle between two steps, and the solutions that the next step has from there.
//!
//! A step's task knows one colour and one place, such as the cross of D on D. A *view* brings the puzzle
//! there: its colours are turned by one rotation, and the puzzle itself by another. The two differ only
//! where a step was solved anywhere. To go on on the inverse, the position is inverted and they swap.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use super::prepared::Ready;
use super::step::{Choice, Variant};
use crate::canonical::Pair;
use crate::group::Perm;
use crate::progress::{Progress, Until};
use crate::puzzle::{Alphabet, Side};
use crate::solve::endings::Endings;
use crate::solve::error::{Result, SolveError};
use crate::solve::method::Method;
use crate::solve::niss::Niss;
use crate::solve::phases::Switching;
use crate::sys::threads::lock;

/// Of a step's solutions of one length, no more than about so many are followed.
const MOST_SOLUTIONS: usize = 1 << 16;

/// The frames of the two rotations under which a step sees the puzzle.
#[derive(Clone, Copy, Default)]
pub struct View {
    pub colours: usize,
    pub hands: usize,
}

impl View {
    pub fn of_inverse(self) -> Self {
        Self { colours: self.hands, hands: self.colours }
    }

    /// This view, with the puzzle and its colours turned further by the rotation of `frame`.
    fn turned(self, frame: usize, alphabet: &Alphabet) -> Self {
        Self {
            colours: alphabet.product(self.colours, frame),
            hands: alphabet.product(self.hands, frame),
        }
    }

    pub fn apply(self, perm: &Perm, alphabet: &Alphabet) -> Perm {
        if self.colours == self.hands {
            return perm.conjugate(alphabet.rotation(self.hands));
        }
        let recoloured = alphabet.rotation(alphabet.inverse(self.colours)).then(perm);
        recoloured.then(alphabet.rotation(self.hands))
    }
}

/// One step's part of a solution.
#[derive(Clone, Default)]
pub struct Part {
    /// Its number among the choices after the step before, and the variant that it has.
    pub choice: usize,
    pub variant: usize,
    /// Real turns, on the scramble and on its inverse.
    pub normal: Vec<usize>,
    pub inverse: Vec<usize>,
    /// How many of those are free.
    pub free: usize,
    /// The length of the others, as its search counts it.
    pub length: usize,
    /// The view, of the side that it ends on, in which it is solved.
    pub view: View,
}

pub struct Node {
    pub before: Option<Rc<Node>>,
    /// The step that has led here. The first node has an empty one.
    pub part: Part,
    /// How many steps are solved, and at what cost.
    pub steps: usize,
    pub cost: usize,
    /// The position on the side that the last step ended on.
    pub perm: Perm,
    pub side: Side,
}

/// One way to go on from a node.
#[derive(Clone, Copy)]
pub struct Way {
    pub choice: usize,
    /// Whether it goes to the other side first, and whether it may change sides as it goes.
    switches: bool,
    is_mixed: bool,
}

/// A node as the next step sees it, on one way.
pub struct Seat<'a> {
    way: Way,
    choice: &'a Choice,
    variant: &'a Variant,
    search: Cow<'a, Arc<dyn Method>>,
    alphabet: &'a Alphabet,
    view: View,
    /// The position on the step's side, the same in the view, and the state of that.
    perm: Perm,
    viewed: Perm,
    state: Perm,
}

/// A step's solution, in the numbers of its moves.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Found {
    /// The moves on the other side, those on the step's own, and the amount of the free turn before.
    other: Vec<usize>,
    own: Vec<usize>,
    opening: usize,
}

impl Ready<'_> {
    /// The ways in which the next step can go on from `node`. Those that stay on its side are first.
    pub fn ways(&self, node: &Node, is_niss: bool) -> impl Iterator<Item = Way> {
        let step = &self.method.steps[node.steps];
        let choices = &step.choices[node.part.variant];
        let may_switch =
            is_niss && self.method.file.phases[node.steps].niss != Some(Switching::Never);
        let ways = move |switches: bool| {
            choices.iter().enumerate().filter_map(move |(choice, own)| {
                let is_mixed = may_switch && step.variants[own.variant].inversion.is_some();
                let is_open = !switches || may_switch && !is_mixed;
                is_open.then_some(Way { choice, switches, is_mixed })
            })
        };
        ways(false).chain(ways(true))
    }

    /// The fewest moves in which the pieces that the next step looks ahead to can be solved, if it makes
    /// this `choice`. That is the same on either side. Any number from `most` on says just that it is too many.
    pub fn rest(&self, node: &Node, choice: usize, most: usize) -> Result<usize> {
        let (step, alphabet) = (&self.method.steps[node.steps], &self.method.alphabet);
        if self.look_aheads[node.steps].is_empty() {
            return Ok(0);
        }
        let view = node.part.view.turned(step.choices[node.part.variant][choice].frame, alphabet);
        let (viewed, mut rest) = (view.apply(&node.perm, alphabet), 0);
        for (solver, table) in step.look_ahead.iter().zip(&self.look_aheads[node.steps]) {
            let state = solver.subject().task.state_held_so(&viewed);
            match state.ok_or(SolveError::Unreachable).and_then(|state| table.bound(&state)) {
                Ok(bound) if bound < most => rest = rest.max(bound),
                Ok(_) | Err(SolveError::Unreachable) => return Ok(most),
                Err(error) => return Err(error),
            }
        }
        Ok(rest)
    }

    /// `None` if the step's moves cannot solve `node` on this `way`.
    pub fn seat(&self, node: &Node, way: Way) -> Result<Option<Seat<'_>>> {
        let Some(mut seat) = self.seat_with_own_costs(node, way) else { return Ok(None) };
        if let Some(variant) = seat.variant.repriced_in(seat.view.hands) {
            seat.search = Cow::Owned(variant.search(self.progress)?);
            seat.variant = variant;
        }
        Ok(Some(seat))
    }

    fn seat_with_own_costs(&self, node: &Node, way: Way) -> Option<Seat<'_>> {
        let (step, alphabet) = (&self.method.steps[node.steps], &self.method.alphabet);
        let choice = &step.choices[node.part.variant][way.choice];
        let variant = &step.variants[choice.variant];
        let (perm, before) = if way.switches {
            (node.perm.inverse(), node.part.view.of_inverse())
        } else {
            (node.perm.clone(), node.part.view)
        };
        let mut view = before.turned(choice.frame, alphabet);
        let mut viewed = view.apply(&perm, alphabet);
        let anchoring = variant.task().anchoring_frame(&viewed)?;
        if anchoring != 0 {
            view.hands = alphabet.product(view.hands, anchoring);
            viewed.apply(alphabet.rotation(anchoring));
        }
        variant.spoken[view.hands].as_ref()?;
        let state = variant.task().state_held_so(&viewed)?;
        let search = Cow::Borrowed(&self.searches[node.steps][choice.variant]);
        Some(Seat { way, choice, variant, search, alphabet, view, perm, viewed, state })
    }
}

impl Seat<'_> {
    /// No solution is shorter than this. `None` if there is none.
    pub fn bound(&self) -> Result<Option<usize>> {
        let Variant { free, .. } = self.variant;
        if self.way.is_mixed {
            return Ok(Some(0));
        }
        let mut least = None::<usize>;
        for (start, _) in free.starts(self.variant.task(), &self.state) {
            match self.search.bound(&start) {
                Ok(bound) => {
                    let bound = bound.saturating_sub(free.longest_ending());
                    least = Some(least.map_or(bound, |least| least.min(bound)));
                }
                Err(SolveError::Unreachable) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(least)
    }

    /// The most moves of a solution, if its [`Seat::bound`] is this and the step has only stored ones.
    pub fn ceiling(&self, bound: usize) -> usize {
        if self.variant.has_cases() {
            bound + self.variant.free.longest_ending()
        } else {
            usize::MAX
        }
    }

    /// Adds the nodes that its solutions of `length` lead to from `node`, and returns the nodes that the
    /// step's search has expanded. They are in the order of their moves, whatever has found them.
    pub fn expand(
        &self,
        node: &Rc<Node>,
        length: usize,
        children: &mut Vec<Node>,
        progress: &dyn Progress,
    ) -> Result<u64> {
        let Variant { solver, free, inversion, .. } = self.variant;
        let (lister, all) = (solver.lister(), Mutex::new(Vec::new()));
        let keep = |opening: usize, own: &[usize], other: &[usize]| {
            if !self.has_spare_end(own) && !self.has_spare_end(other) {
                let (own, other) = (lister.rules.in_order(own), lister.rules.in_order(other));
                lock(&all).push(Found { other, own, opening });
            }
        };
        let progress = &Until { progress, stop: || lock(&all).len() >= MOST_SOLUTIONS };
        let mut nodes = 0;
        if let Some(inversion) = inversion.as_ref().filter(|_| self.way.is_mixed) {
            let found = &|own: &[usize], other: &[usize]| keep(0, own, other);
            let (whole, method) = (&self.viewed, &**self.search);
            nodes = Niss { lister, inversion, whole, method, found, progress }.search(length)?;
        } else {
            let endings = Endings::new(lister, free);
            for (start, opening) in free.starts(&lister.task, &self.state) {
                let found = &|own: &[usize]| keep(opening, own, &[]);
                nodes += endings.search(&start, length, &**self.search, found, progress)?;
            }
        }
        let mut all = std::mem::take(&mut *lock(&all));
        all.sort_unstable();
        all.dedup_by(|a, b| a.own == b.own && (&a.other, a.opening) == (&b.other, b.opening));
        children.extend(all.iter().filter_map(|found| self.child(node, found)));
        Ok(nodes)
    }

    /// Whether `word` starts with a free move, or can end with one or with a move that keeps the goal.
    fn has_spare_end(&self, word: &[usize]) -> bool {
        let Variant { solver, free, is_spare, .. } = self.variant;
        let rules = &solver.lister().rules;
        let is_spare_ending = |(place, &turn): (usize, &usize)| {
            (is_spare[turn] || free.moves.contains(&turn))
                && word[place + 1..].iter().all(|&later| rules.pair(turn, later) == Pair::Commutes)
        };
        word.first().is_some_and(|turn| free.moves.contains(turn))
            || word.iter().enumerate().any(is_spare_ending)
    }

    /// Adds `moves` to `turns` as they are spoken in `frame`, makes them on `perm`, and returns the frame
    /// after them.
    fn play(
        &self,
        moves: &[usize],
        mut frame: usize,
        perm: &mut Perm,
        turns: &mut Vec<usize>,
    ) -> Option<usize> {
        for &number in moves {
            let spoken = self.variant.spoken[frame].as_ref()?[number];
            perm.apply(self.alphabet.perm(spoken.turn));
            turns.push(spoken.turn);
            frame = spoken.next;
        }
        Some(frame)
    }

    fn child(&self, node: &Rc<Node>, found: &Found) -> Option<Node> {
        let Variant { free, .. } = self.variant;
        let (mut perm, mut view) = (self.perm.clone(), self.view);
        let (mut own, mut other) = (Vec::with_capacity(found.own.len()), Vec::new());
        view.hands = self.play(&free.amounts[found.opening], view.hands, &mut perm, &mut own)?;
        view.hands = self.play(&found.own, view.hands, &mut perm, &mut own)?;
        if !found.other.is_empty() {
            perm = perm.inverse();
            self.play(&found.other, view.colours, &mut perm, &mut other)?;
            perm = perm.inverse();
        }
        if !free.moves.is_empty() || self.variant.task().has_turned_goals() {
            view = self.finish(view, &mut perm, &mut own)?;
        }
        let cost = node.cost + self.alphabet.cost(&own) + self.alphabet.cost(&other);
        let (space, free) = (self.variant.task().moving_space(), own.len() - found.own.len());
        let length = space.cost_of(&found.own) + space.cost_of(&found.other);
        let side = if self.way.switches { node.side.other() } else { node.side };
        let (normal, inverse) = if side == Side::Normal { (own, other) } else { (other, own) };
        let (choice, variant) = (self.way.choice, self.choice.variant);
        let part = Part { choice, variant, normal, inverse, free, length, view };
        Some(Node { before: Some(node.clone()), part, steps: node.steps + 1, cost, perm, side })
    }

    /// Makes the free turn that ends the step, and gives the view in which the step lies where its flags
    /// name it.
    fn finish(&self, view: View, perm: &mut Perm, turns: &mut Vec<usize>) -> Option<View> {
        let (task, free) = (self.variant.task(), &self.variant.free);
        let frames = if task.has_turned_goals() { task.rotations().len() } else { 1 };
        for (amount, frame) in free.amounts.iter().flat_map(|a| (0..frames).map(move |f| (a, f))) {
            // After slice moves the free turn is that of the same layer, wherever that lies.
            let (before, after) = if free.follows_goal { (frame, 0) } else { (0, frame) };
            let (mut end, mut ending) = (perm.clone(), Vec::new());
            let start = self.alphabet.product(view.hands, before);
            let Some(hands) = self.play(amount, start, &mut end, &mut ending) else { continue };
            let upright = View { hands: self.alphabet.product(hands, after), ..view };
            if task.is_upright_goal(&upright.apply(&end, self.alphabet)) {
                *perm = end;
                turns.extend(ending);
                return Some(upright);
            }
        }
        None
    }
}
