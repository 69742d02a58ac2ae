//! The *weights* that a chain's search has in place of costs. They are the costs themselves, unless one
//! is 0 or large: a phase is searched one total after another, and its tables hold a byte.

use crate::space::Space;

/// No move weighs more.
const MAX_WEIGHT: u8 = 8;

/// The weight of each move of `space`, from 1 on.
pub fn of(space: &Space) -> Vec<u8> {
    let paid = || space.costs.iter().copied().filter(|&cost| cost > 0);
    let mut unit = paid().reduce(num_integer::gcd).unwrap_or(1);
    if space.greatest_cost() / unit > MAX_WEIGHT {
        unit = unit.max(paid().min().unwrap_or(1) / 2);
    }
    let weight = |&cost: &u8| (f32::from(cost) / f32::from(unit)).round() as u8;
    space.costs.iter().map(|cost| weight(cost).clamp(1, MAX_WEIGHT)).collect()
}
