//! Seeded comparisons of the searches and the factoriser with a plain search.

use fastrand::Rng;

use super::method::{Method, Request};
use super::*;
use crate::group::Perm;
use crate::progress::Silent;
use crate::prune::Resources;
use crate::puzzle::Metric;
use crate::space::Space;
use crate::testing::{plain_search, random_bandaging, random_goal_moves, random_space, scrambled};

/// Makes the moves one by one. Each must be legal when it is made.
fn solves(space: &Space, state: &Perm, moves: &[usize]) -> bool {
    let step = |state: Perm, &turn: &usize| {
        space.allows(&state, turn).then(|| state.then(&space.moves[turn]))
    };
    moves.iter().try_fold(state.clone(), step).is_some_and(|end| space.is_goal(&end))
}

fn assert_optimal(space: &Space, states: &[(Perm, usize)], rng: &mut Rng) {
    let memory = Some(1 << rng.u32(10..20));
    let solver = || general::Solver::new(space.clone(), &Resources::in_memory(memory));
    let solvers = [solver(), solver().without_perimeter()];
    let near = states.partition_point(|&(_, depth)| depth <= 9);
    for (state, depth) in (0..6).map(|_| &states[rng.usize(..near)]) {
        let search = |solver: &general::Solver| solver.search(state, 0..=usize::MAX, None, &Silent);
        let [outcome, twin] = solvers.each_ref().map(|solver| search(solver).unwrap());
        assert!(outcome.is_optimal() && outcome.solutions[0].len() == *depth, "{space:?}");
        assert!(solves(space, state, &outcome.solutions[0]));
        assert_eq!(outcome.solutions, twin.solutions, "{space:?}");
    }
}

/// Here the perimeter is larger than its seeds, and the search is shared among threads.
#[test]
fn the_perimeter_finds_what_the_databases_find_on_whole_puzzles() {
    let mut rng = Rng::with_seed(4);
    for (name, moves, track, length) in
        [("3x3x3", "U,R", "", 13), ("3x3x3", "", "corners", 7), ("4x4x4", "U,Rw,F", "centres", 7)]
    {
        let task = crate::testing::task(name, moves, track, &[]);
        let (space, state) = (task.space(), scrambled(task.space(), 2 * length, &mut rng));
        let lengths = 0..=length;
        let solver =
            |memory| general::Solver::new(space.clone(), &Resources::in_memory(Some(memory)));
        let near = scrambled(space, length, &mut rng);
        for state in [state, near] {
            let solvers = [solver(1 << 24), solver(1 << 14), solver(1 << 22).without_perimeter()];
            let [ample, tight, twin] = solvers.map(|solver| {
                solver.search(&state, lengths.clone(), None, &Silent).unwrap().solutions
            });
            assert!(ample == twin && tight == twin, "{name}: {ample:?} {tight:?} {twin:?}");
        }
    }
}

#[test]
fn the_general_search_finds_the_plain_depth() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..150 {
        let (space, states) = random_space(20_000, &mut rng);
        assert_optimal(&space, &states, &mut rng);
    }
    for _ in 0..60 {
        let (space, states) = random_goal_moves(3000, &mut rng);
        assert_optimal(&space, &states, &mut rng);
    }
    for metric in [Metric::Htm, Metric::Qtm].into_iter().cycle().take(40) {
        let task = random_bandaging(rng.usize(5..12), None, metric, &mut rng);
        plain_search(task.space(), 20_000)
            .inspect(|states| assert_optimal(task.space(), states, &mut rng));
    }
}

#[test]
fn the_general_search_finds_the_plain_cost() {
    let (mut rng, mut solved) = (Rng::with_seed(6), 0);
    for round in 0..90 {
        let space = match round % 3 {
            0 => crate::testing::small_square([0, 1, 2, 3, 4, 1, 6, 3], &mut rng),
            _ => crate::testing::with_random_costs(&random_space(3000, &mut rng).0, &mut rng).0,
        };
        let free = (0..space.moves.len()).filter(|&turn| space.cost(turn) == 0).count();
        if !crate::canonical::Canonical::new(space.clone().into()).is_finite() {
            continue;
        }
        let states = plain_search(&space, usize::MAX).unwrap();
        let solver = || general::Solver::new(space.clone(), &Resources::in_memory(Some(1 << 20)));
        let near = states.partition_point(|&(_, depth)| depth <= if free > 0 { 2 } else { 12 });
        for solver in [solver(), solver().without_perimeter()] {
            for (state, depth) in (0..4).map(|_| &states[rng.usize(..near)]) {
                let outcome = solver.solve(state, Request::default(), &Silent).unwrap();
                assert!(outcome.is_optimal() && outcome.length() == Some(*depth), "{space:?}");
                assert_eq!(space.cost_of(&outcome.solutions[0]), *depth);
                assert!(solves(&space, state, &outcome.solutions[0]));
                solved += 1;
            }
        }
    }
    assert!(solved > 400, "{solved}");
}

#[test]
fn the_search_of_a_few_moves_finds_the_plain_depth_or_a_true_bound() {
    let mut rng = Rng::with_seed(5);
    let mut solved = 0;
    for round in 0..60 {
        let (space, states) = if round % 3 == 0 {
            let task = random_bandaging(rng.usize(7..12), None, Metric::Htm, &mut rng);
            let Some(states) = plain_search(task.space(), 20_000) else { continue };
            (task.space().clone(), states)
        } else {
            random_space(20_000, &mut rng)
        };
        let nearby = general::Nearby::new(space.clone());
        for (state, depth) in (0..8).map(|_| &states[rng.usize(..states.len().min(300))]) {
            let outcome = nearby.solve(state, Request::default(), &Silent).unwrap();
            assert!(outcome.lower_bound as usize <= *depth);
            for moves in &outcome.solutions {
                assert!(moves.len() == *depth && solves(&space, state, moves), "{space:?}");
                solved += 1;
            }
        }
    }
    assert!(solved > 200, "{solved}");
}

#[test]
fn a_batch_descends_as_each_of_its_states_does_alone() {
    let mut rng = Rng::with_seed(3);
    let three_pieces = ("3x3x3", "U,R,F2,Rw", "UF,UR,UFR");
    for ((name, moves, track), metric) in [
        (three_pieces, Metric::Htm),
        (three_pieces, Metric::Qtm),
        (three_pieces, Metric::Listed),
        (("3x3x3", "", "DF,DR,DB,DL"), Metric::Htm),
        // These are solved held any way, so a fold also turns them in the hands.
        (("2x2x2", "", ""), Metric::Qtm),
        (("ivy", "", ""), Metric::Htm),
    ] {
        let mut recipe = crate::testing::recipe(name, moves, track, &[]);
        recipe.options.metric = metric;
        let symmetry = crate::index::Symmetry::Full;
        let options = crate::store::Options { symmetry, ..Default::default() };
        let plan = crate::store::Generation::plan(&crate::testing::subject(recipe), &options);
        let mut table =
            crate::table::Table::new(plan.unwrap().in_memory(&Silent).unwrap()).unwrap();
        let states = Vec::from_iter((0..200).map(|_| scrambled(table.space(), 30, &mut rng)));
        let alone = Vec::from_iter(states.iter().map(|state| table.descend(state).unwrap()));
        assert_eq!(table.descend_each(&Vec::from_iter(&states)).unwrap(), alone);
        table.expect_descents(1 << 30, 1 << 30);
        assert!(table.move_tables().is_some());
        assert_eq!(table.descend_each(&Vec::from_iter(&states)).unwrap(), alone);
    }
}
