//! Signals. At Ctrl-C a search is asked to stop, so that it can report what it has proven. Anything
//! else ends at once, without leaving partial files.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use twistbase::Cancel;
use twistbase::frontend::files;

/// The status that shells report for a process that Ctrl-C has ended.
pub const INTERRUPTED: i32 = 130;

/// The token that the first Ctrl-C of a search cancels.
pub static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);

static SEARCHING: AtomicBool = AtomicBool::new(false);

/// Runs `search`, during which the first Ctrl-C only cancels [`CANCEL`].
pub fn stoppable<T>(search: impl FnOnce() -> T) -> T {
    SEARCHING.store(true, Ordering::Relaxed);
    let result = search();
    SEARCHING.store(false, Ordering::Relaxed);
    result
}

fn interrupt() {
    if !SEARCHING.load(Ordering::Relaxed) || CANCEL.is_cancelled() {
        files::exit(INTERRUPTED);
    }
    CANCEL.cancel();
}

#[cfg(not(unix))]
pub fn install(_report: impl Fn(String) + Send + 'static) {
    // Without the handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(interrupt);
}

#[cfg(unix)]
pub use unix::install;

#[cfg(unix)]
#[allow(unsafe_code)]
mod unix {
    use nix::sys::signal::Signal::{SIGBUS, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use nix::sys::signal::{SigHandler, SigSet, kill, signal};
    use nix::unistd::{Pid, pause};

    use super::{AtomicBool, Ordering, files, interrupt};

    static BUS_ERROR: AtomicBool = AtomicBool::new(false);

    /// The faulting thread cannot go on, so it wakes the thread that waits for signals, and sleeps.
    extern "C" fn on_bus_error(_: std::ffi::c_int) {
        BUS_ERROR.store(true, Ordering::SeqCst);
        let _ = kill(Pid::this(), SIGTERM);
        loop {
            pause();
        }
    }

    fn bus_error() -> String {
        match files::truncated_tables().first() {
            Some(path) => format!("{} was truncated while it was in use", path.display()),
            None => {
                "a file that is in use can no longer be read: it was truncated, or its disk failed"
                    .into()
            }
        }
    }

    /// Starts the one thread that receives signals. It must be called before any other is started.
    /// `report` prints an error.
    pub fn install(report: impl Fn(String) + Send + 'static) {
        // SAFETY: the only handler that is installed uses just calls that are safe in a handler.
        let set = |which, handler| unsafe { signal(which, handler) };
        // A write past the limit on file sizes then fails like one to a full disk.
        let _ = set(SIGXFSZ, SigHandler::SigIgn);
        let mut awaited = SigSet::from_iter([SIGINT, SIGTERM]);
        let _ = set(SIGINT, SigHandler::SigDfl);
        // Under `nohup`, a hang-up stays ignored.
        if !matches!(set(SIGHUP, SigHandler::SigIgn), Ok(SigHandler::SigIgn)) {
            let _ = set(SIGHUP, SigHandler::SigDfl);
            awaited.add(SIGHUP);
        }
        let receive = move || {
            while let Ok(received) = awaited.wait() {
                match received {
                    _ if BUS_ERROR.load(Ordering::SeqCst) => {
                        report(bus_error());
                        files::exit(1)
                    }
                    SIGINT => interrupt(),
                    other => files::exit(128 + other as i32),
                }
            }
        };
        // Without that thread, each signal keeps its usual effect.
        let _ = match awaited.thread_block().map(|()| std::thread::Builder::new().spawn(receive)) {
            Ok(Ok(_)) => set(SIGBUS, SigHandler::Handler(on_bus_error)).map(drop),
            _ => awaited.thread_unblock(),
        };
    }
}
