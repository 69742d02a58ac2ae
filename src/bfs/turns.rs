//! The moves that a search steps by, as places among the distinct ones.

use crate::index::Index;

pub struct Turns {
    pub all: Vec<u32>,
    /// The moves of each cost, from 0 to the greatest or else to 1.
    pub by_cost: Vec<Vec<u32>>,
    pub has_costs: bool,
}

impl Turns {
    /// The moves that have these `costs`.
    pub fn new(costs: impl Iterator<Item = u8>, has_costs: bool) -> Self {
        let mut turns = Self { all: Vec::new(), by_cost: vec![Vec::new(); 2], has_costs };
        for (cost, turn) in costs.map(usize::from).zip(0..) {
            turns.all.push(turn);
            turns.by_cost.resize(turns.by_cost.len().max(cost + 1), Vec::new());
            turns.by_cost[cost].push(turn);
        }
        turns
    }

    /// The moves of `index`. Where the puzzle is held any way, the stored space has rotations after
    /// those, which change no state.
    pub fn of(index: &Index) -> Self {
        let (space, distinct) = (index.space(), index.stored().space().distinct_moves());
        let own = distinct.into_iter().take_while(|&turn| turn < space.moves.len());
        Self::new(own.map(|turn| space.cost(turn)), space.has_costs())
    }

    pub fn greatest_cost(&self) -> usize {
        self.by_cost.len() - 1
    }
}
