//! Progress on standard error: a bar on a terminal, plain lines elsewhere, and nothing for short
//! work. Workers only add to a counter; a thread of its own reads it and draws.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use twistbase::Progress;

use super::text::harmless;

/// How long work runs before a bar appears, and how often the bar is drawn.
const BAR_DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);
/// The least and the most time between plain lines. The gap grows with the length of the run.
const LINE_GAP: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(60));
const BAR_STEPS: u64 = 1000;

pub struct Meter {
    quiet: bool,
    shared: Arc<Shared>,
    drawer: Once,
}

#[derive(Default)]
struct Shared {
    done: AtomicU64,
    view: Mutex<View>,
}

#[derive(Default)]
struct View {
    stage: Option<Activity>,
    bar: Option<ProgressBar>,
}

struct Activity {
    name: String,
    total: u64,
    unit: String,
    start: Instant,
}

impl Activity {
    /// The share done, the rate and the time left, as far as they are known.
    fn status(&self, done: u64, seconds: f64) -> String {
        let time = |seconds: f64| HumanDuration(Duration::from_secs_f64(seconds.min(1e12)));
        let rate = done as f64 / seconds.max(1e-6);
        let speed = format!("{} {}/s", HumanCount(rate as u64), self.unit);
        match (self.total, done) {
            (0, 0) => format!("{} so far", time(seconds)),
            (0, _) => format!("{} {}, {speed}", HumanCount(done), self.unit),
            (_, 0) => format!("0% after {}", time(seconds)),
            (total, _) => {
                let left = time(total.saturating_sub(done) as f64 / rate);
                let percent = (100.0 * done as f64 / total as f64).min(100.0).floor();
                format!("{percent}%, {speed}, {left} left")
            }
        }
    }
}

impl Shared {
    fn view(&self) -> MutexGuard<'_, View> {
        self.view.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn draw_for_ever(&self) {
        let (start, terminal) = (Instant::now(), io::stderr().is_terminal());
        std::thread::sleep(if terminal { BAR_DELAY } else { LINE_GAP.0 });
        loop {
            let drawn = self.draw(terminal);
            let gap = (start.elapsed() / 8).clamp(LINE_GAP.0, LINE_GAP.1);
            std::thread::sleep(if terminal || !drawn { TICK } else { gap });
        }
    }

    /// Shows the stage, if one is under way.
    fn draw(&self, terminal: bool) -> bool {
        let View { stage, bar } = &mut *self.view();
        let done = self.done.load(Ordering::Relaxed);
        let Some(stage) = stage.as_ref().filter(|s| s.total == 0 || done < s.total) else {
            bar.take().inspect(|bar| bar.finish_and_clear());
            return false;
        };
        let status = stage.status(done, stage.start.elapsed().as_secs_f64());
        if !terminal {
            let _ = writeln!(io::stderr(), "{}: {status}", stage.name);
            return true;
        }
        let template = match stage.total {
            0 => "{prefix:.bold} {spinner} {wide_msg}",
            _ => "{prefix:.bold} {bar:24.cyan/blue} {wide_msg}",
        };
        let bar = bar.get_or_insert_with(|| ProgressBar::new(BAR_STEPS));
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("━╸─"));
        }
        bar.set_prefix(stage.name.clone());
        bar.set_message(status);
        bar.set_position((done as f64 / stage.total.max(1) as f64 * BAR_STEPS as f64) as u64);
        bar.tick();
        true
    }
}

impl Meter {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, shared: Arc::default(), drawer: Once::new() }
    }

    /// Runs `print` while the bar is off the screen.
    pub fn without_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.shared.view().bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// Prints a line to standard error. If that is closed, there is no one to tell.
    pub fn line(&self, line: &str) {
        let _ =
            self.without_bar(|| io::stderr().write_all(format!("{}\n", harmless(line)).as_bytes()));
    }
}

impl Progress for Meter {
    fn begin(&self, stage: &str, total: u64, unit: &str) {
        if self.quiet {
            return;
        }
        let mut view = self.shared.view();
        self.shared.done.store(0, Ordering::Relaxed);
        view.stage =
            Some(Activity { name: stage.into(), total, unit: unit.into(), start: Instant::now() });
        self.drawer.call_once(|| {
            let shared = Arc::clone(&self.shared);
            // Work goes on without a display if the thread cannot be had.
            let _ = std::thread::Builder::new().spawn(move || shared.draw_for_ever());
        });
    }

    fn advance(&self, units: u64) {
        self.shared.done.fetch_add(units, Ordering::Relaxed);
    }

    fn end(&self) {
        let mut view = self.shared.view();
        view.stage = None;
        view.bar.take().inspect(|bar| bar.finish_and_clear());
    }

    fn note(&self, message: &str) {
        if !self.quiet {
            self.line(message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_has_the_share_the_rate_and_the_time_left() {
        let stage = |total| Activity {
            name: "level 7".into(),
            total,
            unit: "states".into(),
            start: Instant::now(),
        };
        let known = stage(8_000_000_000).status(2_000_000_000, 40.0);
        assert_eq!(known, "25%, 50,000,000 states/s, 2 minutes left");
        assert_eq!(stage(0).status(3000, 2.0), "3,000 states, 1,500 states/s");
    }
}
