//! Sharing work among threads, and work that is done once in the background.
//!
//! Some preparation, such as analysing a group, cannot be interrupted. Whoever waits for it can
//! still give up on time, and the work goes on for the next caller.
//!
//! The work gets a rayon pool of its own, as large as the caller's. In the caller's pool, a thread
//! that helps with the work could pick up a task that waits for the same work, and never return.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use rayon::prelude::*;

/// How often a waiting thread asks whether to give up.
const POLL: Duration = Duration::from_millis(5);

/// Locks `mutex`, whose value must be whole between any two statements that could panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The value of `cell`, which `make` gives if it has none. Several threads may make it, but none waits
/// for another: one that helps with parallel work could pick up a task that waits for that same work.
pub fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = make();
        cell.get_or_init(|| value)
    })
}

/// Does `work` on each of `tasks`, with its number and the room that `start` makes for each thread.
///
/// The tasks are cut into a run for each thread, which does its own in order and then helps the
/// others from the ends of theirs. So from one call to the next a thread gets much the same part.
pub fn own_first<T: Send, R>(
    tasks: &mut [T],
    start: impl Fn() -> R + Sync,
    work: impl Fn(&mut R, usize, &mut T) + Sync,
) {
    let length = tasks.len().div_ceil(rayon::current_num_threads()).max(1);
    let runs = tasks.chunks_mut(length).map(|run| Mutex::new(run.iter_mut().enumerate()));
    let runs = Vec::from_iter(runs);
    (0..runs.len()).into_par_iter().with_max_len(1).for_each(|_| {
        let (own, mut room) = (rayon::current_thread_index().unwrap_or(0), None);
        for run in (own..own + runs.len()).map(|run| run % runs.len()) {
            let take =
                || if run == own { lock(&runs[run]).next() } else { lock(&runs[run]).next_back() };
            while let Some((place, task)) = take() {
                work(room.get_or_insert_with(&start), run * length + place, task);
            }
        }
    });
}

/// Runs `work` on up to so many threads, this one among them. It is for work that mostly waits, so
/// it takes no thread of the rayon pool.
pub fn side_by_side(threads: usize, work: impl Fn() + Sync) {
    if cfg!(target_family = "wasm") {
        return work();
    }
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // With fewer threads it only takes longer.
            let _ = std::thread::Builder::new().spawn_scoped(scope, &work);
        }
        work();
    });
}

/// A value that is made on first use.
pub struct Deferred<T>(Arc<(Mutex<Status<T>>, Condvar)>);

enum Status<T> {
    Idle,
    Running,
    Done(T),
    Panicked,
}

impl<T> Default for Deferred<T> {
    fn default() -> Self {
        Self(Arc::new((Mutex::new(Status::Idle), Condvar::new())))
    }
}

impl<T: Clone + Send + 'static> Deferred<T> {
    /// The value, if it has been made.
    pub fn peek(&self) -> Option<T> {
        match &*lock(&self.0.0) {
            Status::Done(value) => Some(value.clone()),
            _ => None,
        }
    }

    /// Whether nobody has asked for the value yet.
    pub fn is_idle(&self) -> bool {
        matches!(*lock(&self.0.0), Status::Idle)
    }

    /// Gives it a value that is known without any work.
    pub fn set(&self, value: T) {
        *lock(&self.0.0) = Status::Done(value);
    }

    /// Waits for the value, which `work` makes unless an earlier call has started on it. `None` if
    /// `give_up` says so first.
    pub fn wait(
        &self,
        work: impl Fn() -> T + Clone + Send + 'static,
        give_up: impl Fn() -> bool,
    ) -> Option<T> {
        let (stage, changed) = &*self.0;
        loop {
            let mut stage = lock(stage);
            match &*stage {
                Status::Done(value) => return Some(value.clone()),
                Status::Panicked => panic!("work in the background has panicked"),
                Status::Idle => {
                    *stage = Status::Running;
                    drop(stage);
                    self.start(work.clone());
                }
                Status::Running => {
                    drop(changed.wait_timeout(stage, POLL));
                    if give_up() {
                        return self.peek();
                    }
                }
            }
        }
    }

    fn start(&self, work: impl Fn() -> T + Send + 'static) {
        let shared = Arc::clone(&self.0);
        let run = move || {
            let result = catch_unwind(AssertUnwindSafe(&work));
            drop(work);
            *lock(&shared.0) = result.map_or(Status::Panicked, Status::Done);
            shared.1.notify_all();
        };
        match rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build() {
            // A pool that is dropped lasts until its work is done.
            Ok(pool) => pool.spawn(run),
            // Without further threads the work cannot be left early, but it gets done.
            Err(_) => run(),
        }
    }

    /// Drops the value if it is stale, so that the next call makes it again.
    pub fn forget_if(&self, is_stale: impl FnOnce(&T) -> bool) {
        let mut stage = lock(&self.0.0);
        if matches!(&*stage, Status::Done(value) if is_stale(value)) {
            *stage = Status::Idle;
        }
    }
}

#[test]
fn work_goes_on_after_a_caller_gives_up_and_is_done_once() {
    let (value, (send, receive)) = (Deferred::default(), crossbeam_channel::unbounded());
    let work = move || receive.recv().unwrap();
    assert_eq!(value.wait(work.clone(), || true), None);
    [1, 2].into_iter().for_each(|number| send.send(number).unwrap());
    assert_eq!([(); 2].map(|()| value.wait(work.clone(), || false)), [Some(1); 2]);
    value.forget_if(|&number| number == 1);
    assert_eq!(value.wait(work, || false), Some(2));
}
