//! When a chain gets its large tables.

use std::time::Duration;

use crate::progress::Progress;
use crate::prune::{Growth, Resources};
use crate::solve::error::Result;
use crate::solve::method::Request;
use crate::sys::files;
use crate::sys::threads::Deferred;

/// The two ways to get the large tables: from the folder, and by generating them. For each, how long
/// generating may take, and after how many seconds of search it pays.
const WAYS: [(Duration, f64); 2] = [(Duration::ZERO, 0.06), (Duration::MAX, 2.0)];

/// The form of something that has its large tables.
pub struct Upgrade<T> {
    /// The result of each of the [`WAYS`].
    large: [Deferred<Option<T>>; 2],
    resources: Resources,
    pub growth: Growth,
}

impl<T: Clone + Send + 'static> Upgrade<T> {
    /// One that never comes, unless there `are_large_tables`.
    pub fn new(are_large_tables: bool, resources: &Resources) -> Self {
        let large: [Deferred<_>; 2] = Default::default();
        // A browser cannot say how much memory it can spare, so there only a stated limit counts.
        if !are_large_tables || files::TAKE_MEMORY && resources.options.memory.is_none() {
            large.iter().for_each(|large| large.set(None));
        }
        Self { large, resources: resources.clone(), growth: Growth::default() }
    }

    pub fn ready(&self) -> Option<T> {
        self.large.iter().find_map(|large| large.peek().flatten())
    }

    /// The number of the way that pays by now, and has not been tried to its end.
    pub fn due(&self, request: Request) -> Option<usize> {
        let way = self.large.iter().position(|large| large.peek().is_none())?;
        // A search under a time limit takes all its time, so that counts as spent.
        let foreseen = request.workload.time_left.filter(|_| request.max_length.is_none());
        let shortfall = self.growth.shortfall(WAYS[way].1, request.workload);
        let pays = shortfall <= foreseen.unwrap_or_default().as_secs_f64();
        (pays && self.ready().is_none()).then_some(way)
    }

    /// Gets the large tables if they pay, by `make` with some patience. Under a time limit, generating
    /// them is not waited for.
    pub fn get(
        &self,
        make: impl Fn(Duration, &Resources) -> Result<T> + Clone + Send + 'static,
        request: Request,
        progress: &dyn Progress,
    ) {
        while let Some(way) = self.due(request) {
            let (make, resources, patience) = (make.clone(), self.resources.clone(), WAYS[way].0);
            let work = move || {
                let large = make(patience, &resources);
                resources.progress.end();
                large.ok()
            };
            let is_slow = request.is_timed && !patience.is_zero();
            if is_slow && !self.large[way].is_idle()
                || self.large[way].wait(work, || is_slow || progress.cancelled()).is_none()
            {
                return;
            }
        }
    }
}
