//! The one rule for when a larger table pays.
//!
//! A table is made once going without it has cost as much time as making it would. So the total is
//! never much more than twice the best possible, however long the work turns out to be. Positions
//! that are known to be waiting count at once, each for as long as the earlier ones took.

use std::sync::Mutex;
use std::time::Duration;

use crate::sys::threads::lock;

/// One position says little about the others, so each counts for at most so many that wait.
const MOST_FORESEEN: f64 = 8.0;

/// Under a time limit, a table may take only one part in so many of the time that is left.
const PARTS_OF_THE_TIME: f64 = 4.0;

/// The work that is known to come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workload {
    /// How many positions wait after those that are being solved.
    pub waiting: u64,
    /// The time that is left for all positions together, if that is limited.
    pub time_left: Option<Duration>,
}

/// The seconds that have been spent without a larger table, and on how many positions.
#[derive(Debug, Default)]
pub struct Growth(Mutex<(f64, f64)>);

impl Growth {
    pub fn spend(&self, seconds: f64) {
        lock(&self.0).0 += seconds;
    }

    /// Says that work on one more position starts.
    pub fn begin_position(&self) {
        lock(&self.0).1 += 1.0;
    }

    pub fn spent(&self) -> f64 {
        lock(&self.0).0
    }

    /// How many more seconds of work it takes until a table pays that takes `cost` seconds to make.
    /// The shortfall is infinite if the time limit leaves no time for that table.
    pub fn shortfall(&self, cost: f64, workload: Workload) -> f64 {
        if workload.time_left.is_some_and(|left| cost * PARTS_OF_THE_TIME > left.as_secs_f64()) {
            return f64::INFINITY;
        }
        let (spent, positions) = *lock(&self.0);
        let foreseen = (workload.waiting as f64 / positions.max(1.0)).min(MOST_FORESEEN);
        (cost / (1.0 + foreseen) - spent).max(0.0)
    }

    pub fn pays(&self, cost: f64, workload: Workload) -> bool {
        self.shortfall(cost, workload) == 0.0
    }
}

#[test]
fn a_table_pays_once_the_work_so_far_and_the_waiting_work_cost_as_much() {
    let growth = Growth::default();
    let waiting = |waiting| Workload { waiting, time_left: None };
    growth.begin_position();
    growth.spend(2.0);
    assert_eq!(growth.shortfall(10.0, waiting(0)), 8.0);
    assert!(growth.pays(10.0, waiting(4)) && !growth.pays(10.0, waiting(3)));
    assert!(growth.pays(18.0, waiting(1000)) && !growth.pays(19.0, waiting(1000)));
    let within = |seconds| Workload { waiting: 4, time_left: Some(Duration::from_secs(seconds)) };
    assert!(growth.pays(10.0, within(40)) && !growth.pays(10.0, within(39)));
}
