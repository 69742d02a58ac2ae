//! What the property tests share: random spaces, and a plain search to hold everything against.

use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalog::Recipe;
use crate::group::{Perm, Point, closure};
use crate::puzzle::{Options, Task};
use crate::space::{Blocking, Space};

/// A built-in's task. Empty lists are left out.
pub fn task(name: &str, moves: &str, track: &str, goals: &[&str]) -> Task {
    recipe(name, moves, track, goals).task().unwrap()
}

pub fn recipe(name: &str, moves: &str, track: &str, goals: &[&str]) -> Recipe {
    let given = |list: &str| (!list.is_empty()).then(|| list.into());
    let goals = goals.iter().map(|&goal| goal.into()).collect();
    let options = Options { moves: given(moves), track: given(track), goals, ..Options::default() };
    Recipe::new(name, None, options).unwrap()
}

/// The complete table of `recipe`.
pub fn subject(recipe: Recipe) -> crate::store::Subject {
    let task = recipe.task().unwrap().into();
    crate::store::Subject { recipe: recipe.into(), task, label: String::new() }
}

/// Every state with its distance to a goal, by a search on colourings that uses no index. `None`
/// if there are more than `limit`.
pub fn plain_search(space: &Space, limit: usize) -> Option<Vec<(Perm, usize)>> {
    let key = |g: &Perm| (space.colouring(g), space.blocking.as_ref().map(|rule| rule.shape(g)));
    let inverses: Vec<Perm> = space.moves.iter().map(Perm::inverse).collect();
    let undoing = space.inverses();
    let (mut states, mut seen) = (Vec::new(), FxHashSet::default());
    // Dijkstra's method: for each depth, the states that have a way of that cost.
    let mut waiting = BTreeMap::from([(0, VecDeque::from(space.goals.clone()))]);
    while let Some(mut nearest) = waiting.first_entry() {
        let depth = *nearest.key();
        let Some(state) = nearest.get_mut().pop_front() else {
            nearest.remove();
            continue;
        };
        if !seen.insert(key(&state)) {
            continue;
        }
        for (turn, inverse) in inverses.iter().enumerate() {
            let before = state.then(inverse);
            // A forbidden place is tested only where a move ends, so the way back must be allowed too.
            let is_legal =
                undoing.as_ref().is_none_or(|undoing| space.allows(&state, undoing[turn]));
            if is_legal && space.allows(&before, turn) {
                waiting.entry(depth + usize::from(space.cost(turn))).or_default().push_back(before);
            }
        }
        states.push((state, depth));
        if states.len() > limit {
            return None;
        }
    }
    Some(states)
}

/// The number of states at each depth.
pub fn histogram(states: &[(Perm, usize)]) -> Vec<u64> {
    let mut counts = vec![0; states.last().map_or(0, |last| last.1 + 1)];
    states.iter().for_each(|state| counts[state.1] += 1);
    counts
}

/// `space` with random costs from 0 to 5, and its plain search. Half of the time, the moves that are
/// inverse or symmetric to each other cost the same.
pub fn with_random_costs(space: &Space, rng: &mut Rng) -> (Space, Vec<(Perm, usize)>) {
    let (is_fair, costs) = (rng.bool(), rng.u8(..2)..=rng.u8(1..6));
    let mut known = FxHashMap::default();
    let cost = |m: &Perm| {
        let images = space.symmetries.iter().map(|s| m.conjugate(s)).chain([m.clone()]);
        let least = images.flat_map(|image| [image.inverse(), image]).min();
        let fresh = rng.u8(costs.clone());
        if is_fair { *known.entry(least).or_insert(fresh) } else { fresh }
    };
    let space = space.clone().with_costs(space.moves.iter().map(cost).collect());
    let states = plain_search(&space, usize::MAX).unwrap();
    (space, states)
}

/// The positions at each depth: the sets of `states` that the free moves of `space` make of each other.
pub fn plain_positions(space: &Space, states: &[(Perm, usize)]) -> Vec<u64> {
    let (mut seen, mut firsts) = (FxHashSet::default(), Vec::new());
    for first in states {
        let mut waiting = vec![first.0.clone()];
        if !seen.contains(&space.key(&first.0)) {
            firsts.push(first.clone());
        }
        while let Some(state) = waiting.pop() {
            if seen.insert(space.key(&state)) {
                let free = (0..space.moves.len()).filter(|&turn| space.cost(turn) == 0);
                let allowed = free.filter(|&turn| space.allows(&state, turn));
                waiting.extend(allowed.map(|turn| state.then(&space.moves[turn])));
            }
        }
    }
    histogram(&firsts)
}

/// A small relative of the Square-1 in slashes: two rings of four slots that turn for free, swaps between
/// them, and pieces that may not lie on some slots. `labels` says which of its pieces are alike.
pub fn small_square(labels: [u32; 8], rng: &mut Rng) -> Space {
    let ring = |first: usize, steps: usize| {
        let image = |p: usize| if p / 4 == first / 4 { first + (p + steps) % 4 } else { p };
        Perm::new((0..8).map(|p| image(p) as Point).collect()).unwrap()
    };
    let mut moves = Vec::from_iter([0, 4].into_iter().flat_map(|f| [1, 2, 3].map(|s| ring(f, s))));
    let slashes = [[0, 1, 5, 4, 3, 2, 6, 7], [0, 1, 2, 4, 3, 5, 6, 7], [0, 5, 2, 4, 3, 1, 6, 7]];
    moves.extend(slashes[..rng.usize(1..4)].iter().map(|m| Perm::new(m.to_vec()).unwrap()));
    let costs =
        Vec::from_iter((0..moves.len()).map(|turn| if turn < 6 { 0 } else { rng.u8(1..3) }));
    let blocks = vec![vec![0, 2, 4, 6]];
    let places = vec![[&[][..], &[1], &[1, 7]][rng.usize(..3)].to_vec()];
    let mut space = Space {
        slots: (0..8).collect(),
        colours: labels.into(),
        moves,
        goals: vec![Perm::identity(8)],
        blocking: Some(Blocking::Forbidden { blocks, places }),
        ..Space::default()
    };
    if rng.u8(..4) == 0 {
        space.goals.push(scrambled(&space, 9, rng));
    }
    space.with_costs(costs)
}

/// The product of `length` random moves, of which the blocked ones are left out.
pub fn scrambled(space: &Space, length: usize, rng: &mut Rng) -> Perm {
    let mut state = Perm::identity(space.degree());
    for turn in std::iter::repeat_with(|| rng.usize(..space.moves.len())).take(length) {
        if space.allows(&state, turn) {
            state.apply(&space.moves[turn]);
        }
    }
    state
}

/// A permutation of some of the slots of each set, which turns some pieces and may mirror them.
fn random_move(sets: &[(usize, usize)], mirror: bool, rng: &mut Rng) -> Perm {
    let mut images = Vec::new();
    for &(slots, sides) in sets {
        let (first, mut order) = (images.len(), Vec::from_iter(0..slots));
        for _ in 0..rng.usize(..4) {
            order.swap(rng.usize(..slots), rng.usize(..slots));
        }
        for slot in order {
            let turn = if rng.u8(..3) == 0 { rng.usize(..sides) } else { 0 };
            let side = |side: usize| (turn + if mirror { sides - side } else { side }) % sides;
            images.extend((0..sides).map(|k| (first + slot * sides + side(k)) as Point));
        }
    }
    Perm::new(images).unwrap()
}

/// A shrunken space with identical and unoriented pieces, one-way moves, several goals and
/// symmetries, each by chance. It comes with its plain search.
pub fn random_space(limit: usize, rng: &mut Rng) -> (Space, Vec<(Perm, usize)>) {
    loop {
        let sets: Vec<_> =
            (0..rng.usize(1..4)).map(|_| (rng.usize(1..9), rng.usize(1..4))).collect();
        let (mut slots, mut colours) = (Vec::new(), Vec::new());
        for (set, &(count, sides)) in sets.iter().enumerate() {
            let (labels, blind) = (if rng.bool() { 8 } else { rng.u32(1..5) }, rng.u32(..6));
            for label in (0..count as u32).map(|slot| slot % labels) {
                let slot = slots.last().map_or(0, |last| last + 1);
                slots.extend(vec![slot; sides]);
                let first = 100 * set as u32 + 4 * label;
                colours
                    .extend((0..sides as u32).map(|side| first + side * u32::from(label != blind)));
            }
        }
        let generators = [random_move(&sets, rng.bool(), rng).pow(rng.i64(1..4))];
        let symmetries = closure(slots.len(), &generators[..rng.usize(..2)], 6).unwrap_or_default();
        let mut moves: Vec<Perm> =
            (0..rng.usize(1..4)).map(|_| random_move(&sets, false, rng)).collect();
        if rng.u8(..3) > 0 {
            moves.extend(moves.clone().iter().map(Perm::inverse));
        }
        moves.extend(
            moves.clone().iter().flat_map(|m| symmetries.iter().skip(1).map(|s| m.conjugate(s))),
        );
        let goals = vec![Perm::identity(slots.len())];
        let mut space = Space { slots, colours, moves, goals, symmetries, ..Space::default() };
        for _ in 0..rng.usize(..5).saturating_sub(2) {
            space.goals.push(scrambled(&space, 9, rng));
        }
        let (space, _) = space.shrink().unwrap();
        if let Some(states) = plain_search(&space, limit) {
            return (space, states);
        }
    }
}

/// A space whose first orbit has thousands of ways to place identical pieces. It may have more
/// colours there, twists, a second orbit and a mirror. It comes with its plain search.
pub fn random_subsets(limit: usize, rng: &mut Rng) -> (Space, Vec<(Perm, usize)>) {
    loop {
        let (count, sides) = (rng.usize(14..20), if rng.u8(..4) == 0 { 2 } else { 1 });
        let sets = [(count, sides), (rng.usize(1..7), rng.usize(1..3))];
        let (pieces, further) = (rng.usize(4..=count / 2), rng.usize(..3));
        let mut labels =
            [vec![0; pieces], vec![1; further], vec![2; count - pieces - further]].concat();
        labels.extend((0..sets[1].0).map(|_| rng.u32(3..6)));
        let (mut slots, mut colours) = (Vec::new(), Vec::new());
        for (slot, label) in labels.into_iter().enumerate() {
            let sides = sets[usize::from(slot >= count)].1;
            slots.extend(vec![slot as u16; sides]);
            colours.extend((0..sides as u32).map(|side| 2 * label + side * (label % 2)));
        }
        let on_first = |image: &dyn Fn(usize) -> usize| {
            let point =
                |p: usize| if p < count * sides { image(p / sides) * sides + p % sides } else { p };
            Perm::new((0..slots.len()).map(|p| point(p) as Point).collect()).unwrap()
        };
        let mirror = on_first(&|slot| if slot < pieces { pieces - 1 - slot } else { slot });
        let mut moves = vec![
            on_first(&|slot| (slot + 1) % count),
            on_first(&|slot| if slot < 2 { 1 - slot } else { slot }),
        ];
        moves.extend((0..3).map(|_| random_move(&sets, false, rng)));
        moves.extend(moves.clone().iter().map(Perm::inverse));
        if rng.bool() {
            moves.extend(moves.clone().iter().map(|m| m.conjugate(&mirror)));
        }
        let goals = vec![Perm::identity(slots.len())];
        let space = Space { slots, colours, moves, goals, ..Space::default() };
        let (space, _) = space.shrink().unwrap();
        let placings: usize = (0..pieces).fold(1, |ways, i| ways * (count - i) / (i + 1));
        if placings > 2048 && crate::space::Pieces::new(&space).assemblies() <= limit.into() {
            let states = plain_search(&space, limit).unwrap();
            return (space, states);
        }
    }
}

/// A random space with goal moves, and one state of each coset with its depth. The depths are those
/// of a plain search from a list of all that the goal moves reach.
pub fn random_goal_moves(limit: usize, rng: &mut Rng) -> (Space, Vec<(Perm, usize)>) {
    let (mut listed, _) = random_space(limit, rng);
    let word = |_| scrambled(&listed, rng.usize(1..4), rng).pow(rng.i64(1..3));
    let mut goal_moves = Vec::from_iter((0..2).map(word));
    goal_moves.truncate(rng.usize(1..3));
    if rng.bool() {
        let images = |g: &Perm| Vec::from_iter(listed.symmetries.iter().map(|s| g.conjugate(s)));
        goal_moves.extend(goal_moves.clone().iter().flat_map(images));
    }
    let (space, _) = listed.clone().with_goal_moves(&goal_moves).unwrap().shrink().unwrap();
    let reached = plain_search(&Space { moves: goal_moves, ..listed.clone() }, limit).unwrap();
    listed.goals = reached.into_iter().map(|(goal, _)| goal).collect();
    let mut states = plain_search(&listed, limit).unwrap();
    assert!(states.iter().all(|(state, depth)| space.is_goal(state) == (*depth == 0)));
    if let Some(cosets) = &space.cosets {
        let (all, mut depths) = (states.len(), FxHashMap::default());
        states.retain(|(state, depth)| {
            let known = depths.insert((space.colouring(state), cosets.key(state)), *depth);
            assert!(known.is_none_or(|known| known == *depth));
            known.is_none()
        });
        assert_eq!(states.len() * listed.goals.len(), all);
    }
    (space, states)
}

/// Says which of this architecture's kernels the tests cannot run here. It writes past the test
/// harness, which would hide it.
pub fn report_missing_kernels() {
    use crate::kernel::{Choice, Kernel};
    use std::io::Write;
    let own = if cfg!(target_arch = "x86_64") { &[Choice::Avx512, Choice::Avx2][..] } else { &[] };
    for choice in own.iter().filter(|&&choice| Kernel::new(choice).is_none()) {
        writeln!(
            std::io::stderr(),
            "not tested, since this processor lacks it: the {choice} kernel"
        )
        .unwrap();
    }
}

/// A bandaged cube with random blocks.
pub fn random_bandaging(
    bonds: usize,
    track: Option<&str>,
    metric: crate::Metric,
    rng: &mut Rng,
) -> Task {
    let signature = (0..bonds).fold(0u64, |signature, _| signature | 1 << rng.u32(..54));
    let options = Options { track: track.map(Into::into), metric, ..Options::default() };
    Recipe::new("bandaged", Some(&format!("{signature:X}")), options).unwrap().task().unwrap()
}
