//! Ctrl-C. A search is asked to stop, so that it can report what it has proven. Anything else ends
//! at once, without leaving partial files.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::sys::replace::abandon_all_and_exit;

/// What shells report for a process that Ctrl-C has ended.
const STATUS: i32 = 130;

static SEARCHING: AtomicBool = AtomicBool::new(false);
static STOP: AtomicBool = AtomicBool::new(false);

pub fn install() {
    // Without the handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(|| {
        if !SEARCHING.load(Ordering::Relaxed) || STOP.swap(true, Ordering::Relaxed) {
            abandon_all_and_exit(STATUS);
        }
    });
}

/// Runs `search`, during which the first Ctrl-C only sets the flag that it is given.
pub fn stoppable<T>(search: impl FnOnce(&'static AtomicBool) -> T) -> T {
    SEARCHING.store(true, Ordering::Relaxed);
    let result = search(&STOP);
    SEARCHING.store(false, Ordering::Relaxed);
    result
}
