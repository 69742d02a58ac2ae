//! Signals that would end the process where an error serves the user better.
#![allow(unsafe_code)]

/// Makes a write past the limit on file sizes fail like one to a full disk.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler, so no code runs in a signal's context.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}
