//! The fast search: nodes are expanded in batches, so that dozens of look-ups are in flight at once.
//!
//! A node has six *views*: its cube turned to each of the three axes, and its inverse likewise. Each
//! gives a lower bound. If a cube's bound on an axis equals the moves that are left, the solution
//! cannot end on that axis, since such a move stays inside the subgroup; the axis is then *closed*
//! at the back. The inverse closes axes at the front in the same way. A node is dropped when a bound
//! is too large or an end has no open axis, and otherwise grows at the end that has fewer moves.
//!
//! A move at one end leaves one view of the other end's kind in its coset, so a child needs at most
//! five look-ups. A batch takes them in five passes over the children that are still alive. A pass
//! has no branch that depends on the data, and should cost little more than its cache misses.

use std::hint::select_unpredictable;

use super::address::PartialEntry;
use super::cube::Cube;
use super::database::{PatternDatabase, Place};
use super::geometry::{AXES, Geometry};
use super::moves::{End, LastRun, MAX_MOVES, Moves, members};
use super::tree::{Branch, BranchSearch, Iteration, Path, report};
use crate::kernel::{CubeJob, CubeOps, Kernel};

/// Views 0 to 2 are of the cube and close the back. Views 3 to 5 are of its inverse.
const VIEWS: usize = 2 * AXES;
/// How many nodes are expanded together. More fill each pass better, and must still fit in the cache.
const BATCH: usize = 256;
/// How many look-ups are started together. They are read once the next ones have been started.
/// That is about as many cache misses as a core can wait for at once.
const IN_FLIGHT: usize = 20;
/// The clock is read once in this many batches.
const BATCHES_PER_CHECK: u64 = 32;
/// A slack is by how much a view's bound is below the moves left. This one stands for any larger.
const LOOSE: u64 = 3;

/// A node whose bounds allow a solution.
#[derive(Clone, Copy)]
struct Node {
    cube: Cube,
    inverse: Cube,
    path: Path,
    branch: u32,
    /// The low bits of its [`Child`]: the closed axes and the slacks.
    marks: u32,
    runs: [LastRun; 2],
    /// How many moves the front has.
    depth: u8,
    /// How many moves are still to be chosen. At least 1.
    left: u8,
}

/// A child that is being tested, in one word, so that a pass moves it with one store.
///
/// | Bits | Field |
/// |---|---|
/// | 0 to 5 | for each view, whether its axis is closed |
/// | 6 to 17 | for each view, its slack |
/// | 18 to 32 | the five views to look up, in order |
/// | 33 to 37 | the move |
/// | 38 | whether the move is at the back |
/// | 40 to 47 | the moves left |
/// | 48 on | the parent's place in the batch |
#[derive(Clone, Copy, Default)]
struct Child(u64);

impl Child {
    const SLACKS: usize = 6;
    const ORDER: usize = 18;
    const TURN: usize = 33;
    const BACK: usize = 38;
    const LEFT: usize = 40;
    const PARENT: usize = 48;

    #[inline(always)]
    fn view(self, pass: usize) -> usize {
        (self.0 >> (Self::ORDER + 3 * pass) & 7) as usize
    }

    #[inline(always)]
    fn turn(self) -> usize {
        (self.0 >> Self::TURN) as usize % MAX_MOVES
    }

    #[inline(always)]
    fn is_back(self) -> bool {
        self.0 >> Self::BACK & 1 == 1
    }

    #[inline(always)]
    fn left(self) -> u8 {
        (self.0 >> Self::LEFT) as u8
    }

    #[inline(always)]
    fn parent(self) -> usize {
        (self.0 >> Self::PARENT) as usize % BATCH
    }

    /// The bits that record `slack` for `view`.
    #[inline(always)]
    fn marks(view: usize, slack: u64) -> u64 {
        slack << (Self::SLACKS + 2 * view) | u64::from(slack == 0) << view
    }

    /// Whether both ends have an open axis.
    #[inline(always)]
    fn is_open(self) -> bool {
        /// A bit for each set of closed axes that closes neither end.
        const OPEN: u64 = 0x007f_7f7f_7f7f_7f7f;
        OPEN >> (self.0 % 64) & 1 == 1
    }
}

/// The first of the three views that close `end`.
#[inline(always)]
fn closers(end: End) -> usize {
    select_unpredictable(end == End::Front, AXES, 0)
}

/// The fast search over one pruning table and one list of moves.
pub struct Pipeline {
    kernel: Kernel,
    /// Each rotation's inverse, and the rotation.
    rotations: [[Cube; 2]; AXES],
    /// Each move as it acts on each view. The last two rows only spare a bounds check.
    turns: [[Cube; MAX_MOVES]; 8],
    axes: [u8; MAX_MOVES],
    /// The moves that each set of closed axes leaves.
    open: [u32; 8],
    /// For each end and move, the first bits of a child that does not continue a run: the move,
    /// the end, and its axis if no move on that axis may follow.
    starts: [[u64; MAX_MOVES]; 2],
    /// The order of the look-ups for each end, axis of the move, and set of closed axes.
    orders: [[[u16; 64]; 4]; 2],
}

impl Pipeline {
    pub fn new(geometry: &Geometry, moves: &Moves, kernel: Kernel) -> Box<Self> {
        let ends = [End::Front, End::Back];
        let mut pipeline = Box::new(Self {
            kernel,
            rotations: geometry.rotations().map(|r| [r.inverse(), r]),
            turns: [[Cube::SOLVED; MAX_MOVES]; 8],
            axes: [0; MAX_MOVES],
            open: std::array::from_fn(|closed| {
                let axes = (0..AXES).filter(|axis| closed >> axis & 1 == 0);
                axes.map(|axis| moves.on_axis(axis)).sum()
            }),
            starts: [[0; MAX_MOVES]; 2],
            orders: ends.map(|end| {
                std::array::from_fn(|axis| std::array::from_fn(|closed| order(end, axis, closed)))
            }),
        });
        for (turn, cube) in moves.cubes().iter().enumerate() {
            for (axis, rotation) in geometry.rotations().iter().enumerate() {
                pipeline.turns[axis][turn] = cube.conjugate(rotation);
                pipeline.turns[AXES + axis][turn] = cube.inverse().conjugate(rotation);
            }
            let axis = moves.axis(turn);
            pipeline.axes[turn] = axis as u8;
            for end in ends {
                let run = moves.next(end, LastRun::default(), turn);
                let ends_run = moves.allowed(end, run) & moves.on_axis(axis) == 0;
                pipeline.starts[end as usize][turn] = (turn as u64) << Child::TURN
                    | (end as u64) << Child::BACK
                    | u64::from(ends_run) << (closers(end) + axis);
            }
        }
        pipeline
    }

    pub fn walker<'a>(
        &'a self,
        database: &'a PatternDatabase,
        moves: &'a Moves,
    ) -> impl BranchSearch + 'a {
        BatchSearch { pipeline: self, database, moves }
    }
}

/// The views that a move on `axis` at `end` changes, those first that most often end the child.
fn order(end: End, axis: usize, closed: usize) -> u16 {
    let inherited = closers(end) + axis % AXES;
    let mut views: Vec<usize> = (0..VIEWS).filter(|&view| view != inherited).collect();
    // The other end's last open axis must stay open, and a view without slack must come nearer.
    // After those come the two views that the move changes at its own end, which are as good as new.
    let is_last_open = |view: usize| (closed >> (view / AXES * AXES) & 7) == 7 ^ 1 << (view % AXES);
    views.sort_by_key(|&view| match view {
        _ if view / AXES == inherited / AXES => 2,
        _ if is_last_open(view) => 0,
        _ if closed >> view & 1 == 1 => 1,
        _ => 3,
    });
    (views.iter().rev()).fold(0, |order, &view| order << 3 | view as u16)
}

#[derive(Clone, Copy)]
struct BatchSearch<'a> {
    pipeline: &'a Pipeline,
    database: &'a PatternDatabase,
    moves: &'a Moves,
}

impl BranchSearch for BatchSearch<'_> {
    fn walk(&self, iteration: &Iteration) {
        self.pipeline.kernel.run_cubes((*self, iteration));
    }
}

/// The room that one batch works in.
struct Batch {
    parents: Vec<Node>,
    /// The last two views of each parent only spare a bounds check.
    views: Box<[[Cube; 8]; BATCH]>,
    children: Box<[Child; BATCH * MAX_MOVES]>,
}

impl CubeJob for (BatchSearch<'_>, &Iteration<'_>) {
    type Output = ();

    #[inline(always)]
    fn run<C: CubeOps>(self, ops: C) {
        let (search, iteration) = self;
        let mut stack: Vec<Node> = Vec::new();
        let mut batch = Batch {
            parents: Vec::with_capacity(BATCH),
            views: Box::new([[Cube::SOLVED; 8]; BATCH]),
            children: Box::new([Child::default(); BATCH * MAX_MOVES]),
        };
        let mut nodes = 0;
        for number in 0u64.. {
            if number.is_multiple_of(BATCHES_PER_CHECK) {
                iteration.count(std::mem::take(&mut nodes));
                if iteration.is_over() {
                    break;
                }
            }
            // One branch at a time keeps the likeliest first, and leaves the others to other threads.
            if stack.len() < BATCH {
                let branch = iteration.take();
                stack.extend(
                    branch
                        .map(|(number, branch)| Node::new(branch, number, iteration.length as u8)),
                );
            }
            if stack.is_empty() {
                break;
            }
            batch.parents.clear();
            batch.parents.extend(stack.drain(stack.len().saturating_sub(BATCH)..));
            nodes += batch.parents.len() as u64;
            for family in batch.parents.chunk_by(|a, b| a.branch == b.branch) {
                iteration.credit(family[0].branch as usize, family.len() as u64);
            }
            let mut alive = search.expand(ops, &mut batch, iteration);
            for pass in 0..VIEWS - 1 {
                alive = search.prune(ops, &batch.views, &mut batch.children[..alive], pass);
            }
            for &child in &batch.children[..alive] {
                stack.push(search.grow(ops, &batch.parents[child.parent()], child));
            }
        }
        iteration.count(nodes);
    }
}

impl Node {
    /// About what a child costs that grows at the end other than `end`. The more slack the views
    /// that close `end` have, the likelier the child is to keep it open, and so to live.
    #[inline(always)]
    fn weight(&self, end: End) -> u32 {
        let slacks = self.marks >> (Child::SLACKS + 2 * closers(end));
        6 + (slacks & 3) + (slacks >> 2 & 3) + (slacks >> 4 & 3)
    }

    fn new(branch: &Branch, number: usize, length: u8) -> Self {
        Self {
            cube: branch.cube,
            inverse: branch.cube.inverse(),
            path: branch.path,
            branch: number as u32,
            marks: (0..VIEWS).map(|view| Child::marks(view, LOOSE) as u32).sum(),
            runs: [branch.run, LastRun::default()],
            depth: branch.depth,
            left: length - branch.depth,
        }
    }
}

impl BatchSearch<'_> {
    /// Lists the children of the batch's parents, and returns their number.
    #[inline(always)]
    fn expand<C: CubeOps>(&self, ops: C, batch: &mut Batch, iteration: &Iteration) -> usize {
        let Pipeline { open, axes, starts, orders, rotations, .. } = self.pipeline;
        let mut count = 0;
        for (place, (node, views)) in batch.parents.iter().zip(batch.views.iter_mut()).enumerate() {
            let closed = node.marks as usize % 64;
            let front = self.moves.allowed(End::Front, node.runs[0]) & open[closed >> AXES];
            let back = self.moves.allowed(End::Back, node.runs[1]) & open[closed % 8];
            if node.left == 1 {
                self.finish(node, front & back, iteration);
                continue;
            }
            (views[0], views[AXES]) = (node.cube, node.inverse);
            for (axis, [undo, rotation]) in rotations.iter().enumerate().skip(1) {
                views[axis] = undo.then_by(ops, &node.cube).then_by(ops, rotation);
                views[AXES + axis] = undo.then_by(ops, &node.inverse).then_by(ops, rotation);
            }
            let (end, turns) = select_unpredictable(
                back.count_ones() * node.weight(End::Front)
                    < front.count_ones() * node.weight(End::Back),
                (End::Back, back),
                (End::Front, front),
            );
            // An axis that is closed at the other end stays closed: the move there is the same one.
            let shared = (place as u64) << Child::PARENT
                | u64::from(node.left - 1) << Child::LEFT
                | (closed & !(7 << closers(end))) as u64;
            let mut by_axis = [0; 4];
            for (axis, bits) in by_axis.iter_mut().enumerate().take(AXES) {
                let inherited = closers(end) + axis;
                let slack = u64::from(node.marks) >> (Child::SLACKS + 2 * inherited) & LOOSE;
                *bits = shared
                    | Child::marks(inherited, slack.saturating_sub(u64::from(slack < LOOSE)))
                    | u64::from(orders[end as usize][axis][closed]) << Child::ORDER;
            }
            for turn in members(turns) {
                let axis = usize::from(axes[turn % MAX_MOVES]) % 4;
                batch.children[count % (BATCH * MAX_MOVES)] =
                    Child(by_axis[axis] | starts[end as usize][turn % MAX_MOVES]);
                count += 1;
            }
        }
        count
    }

    /// Tries `turns` as the one move that `node` still lacks.
    #[cold]
    fn finish(&self, node: &Node, turns: u32, iteration: &Iteration) {
        for turn in members(turns).filter(|&turn| self.moves.cubes()[turn] == node.inverse) {
            let mut path = node.path;
            path[usize::from(node.depth)] = turn as u8;
            report(iteration, node.branch as usize, &path);
        }
    }

    /// Looks up one view of each child, moves those that stay alive to the start, and counts them.
    #[inline(always)]
    fn prune<C: CubeOps>(
        &self,
        ops: C,
        views: &[[Cube; 8]; BATCH],
        children: &mut [Child],
        pass: usize,
    ) -> usize {
        let reader = self.database.reader();
        let mut places = [Place::default(); IN_FLIGHT];
        let mut fetched = [Place::default(); IN_FLIGHT];
        let mut alive = 0;
        let mut waiting = 0..0;
        loop {
            let next = waiting.end..children.len().min(waiting.end + IN_FLIGHT);
            self.locate(ops, views, &children[next.clone()], pass, &mut places);
            // A prefetch that misses the TLB holds up all that follows it, so only those that stand
            // close together walk the page tables at the same time.
            for &place in &places[..next.len()] {
                reader.fetch(ops, place);
            }
            for (number, &place) in waiting.zip(&fetched) {
                let child = children[number];
                let bound = reader.bound(place);
                let slack = u64::from(child.left().wrapping_sub(bound)).min(LOOSE);
                let child = Child(child.0 | Child::marks(child.view(pass), slack));
                children[alive] = child;
                alive += usize::from((bound <= child.left()) & child.is_open());
            }
            if next.is_empty() {
                return alive;
            }
            (waiting, fetched) = (next, places);
        }
    }

    /// Finds where the pruning table has the view of each child that `pass` looks up.
    #[inline(always)]
    fn locate<C: CubeOps>(
        &self,
        ops: C,
        views: &[[Cube; 8]; BATCH],
        children: &[Child],
        pass: usize,
        places: &mut [Place; IN_FLIGHT],
    ) {
        let address = &*self.database.address;
        let turns = &self.pipeline.turns;
        let mut partials = [PartialEntry::default(); IN_FLIGHT];
        let partials = &mut partials[..children.len()];
        for (child, partial) in children.iter().zip(partials.iter_mut()) {
            let view = child.view(pass);
            let parent = &views[child.parent()][view];
            let turn = &turns[view][child.turn()];
            let turn_first = child.is_back() != (view >= AXES);
            let first = select_unpredictable(turn_first, turn, parent);
            let second = select_unpredictable(turn_first, parent, turn);
            let (corners, edges) = first.halves_then(ops, second);
            *partial = address.begin(ops, corners, edges);
        }
        for partial in partials.iter_mut() {
            address.align(ops, partial);
        }
        for (partial, place) in partials.iter().zip(places) {
            *place = Place::of(address.finish(ops, partial));
        }
    }

    /// The node of a child that has passed all its look-ups.
    #[inline(always)]
    fn grow<C: CubeOps>(&self, ops: C, parent: &Node, child: Child) -> Node {
        let turn = child.turn();
        let back = child.is_back();
        let end = select_unpredictable(back, End::Back, End::Front);
        let forward = &self.pipeline.turns[0][turn];
        let backward = &self.pipeline.turns[AXES][turn];
        let mut node = Node {
            cube: select_unpredictable(back, forward, &parent.cube)
                .then_by(ops, select_unpredictable(back, &parent.cube, forward)),
            inverse: select_unpredictable(back, &parent.inverse, backward)
                .then_by(ops, select_unpredictable(back, backward, &parent.inverse)),
            marks: child.0 as u32,
            depth: parent.depth + u8::from(!back),
            left: child.left(),
            ..*parent
        };
        node.runs[end as usize] = self.moves.next(end, parent.runs[end as usize], turn);
        node.path[usize::from(parent.depth + u8::from(back) * child.left())] = turn as u8;
        node
    }
}
