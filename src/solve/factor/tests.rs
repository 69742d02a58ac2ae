//! Seeded tests that replay the factoriser's solutions.

use fastrand::Rng;

use super::{Effort, Factoriser};
use crate::progress::Silent;
use crate::testing;

#[test]
fn random_spaces_are_solved() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..12 {
        let (space, states) = testing::random_space(3000, &mut rng);
        let factoriser = Factoriser::new(&space, u64::MAX, None, "", &Silent).unwrap();
        for (state, _) in rng.choose_multiple(&states, 5).into_iter().filter(|state| state.1 > 0) {
            let moves = factoriser.solve(state, Effort::First, &Silent).unwrap().unwrap();
            let end = moves.iter().fold(state.clone(), |g, &m| g.then(&space.moves[m]));
            assert!(space.is_goal(&end));
        }
    }
}
