//! Results go to standard output. Progress, warnings and errors go to standard error.

use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::source::{Diagnostic, Result, names, printable, reason};
use crate::study::Progress;

/// Work that is done sooner than this shows no bar.
const SHOW_BAR_AFTER: Duration = Duration::from_millis(400);
const LONGEST_SUMMARY: usize = 65;

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// A reader that has gone away is not an error.
pub fn print(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Ordering::Relaxed)
        }
        Err(error) => {
            return Err(Diagnostic::new(format!(
                "cannot print the result: {}",
                reason(&error)
            )));
        }
        Ok(()) => {}
    }
    Ok(())
}

pub fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

/// There is nowhere left to report a failure to write here.
pub fn aside(text: &str) {
    _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn note(text: &str) {
    aside(&format!("{}\n", printable(text)));
}

/// Shows the mistakes that an error holds, up to a screenful.
pub fn error(error: &Diagnostic) {
    const SCREENFUL: usize = 48;
    let mut mistakes = error.clone().into_each().into_iter();
    let mut lines = 0;
    while lines < SCREENFUL
        && let Some(mistake) = mistakes.next()
    {
        labelled("error", AnsiColor::Red, &mistake);
        lines += mistake.to_string().lines().count();
    }
    if mistakes.len() > 0 {
        note(&format!(
            "At least {} did not fit here.",
            names::counted(mistakes.len(), "more mistake")
        ));
    }
}

pub fn warn(warnings: &[Diagnostic]) {
    const MOST: usize = 10;
    for warning in warnings.iter().take(MOST) {
        labelled("warning", AnsiColor::Yellow, warning);
    }
    if warnings.len() > MOST {
        note(&format!(
            "There are {} more warnings.",
            warnings.len() - MOST
        ));
    }
}

fn labelled(label: &str, colour: AnsiColor, diagnostic: &Diagnostic) {
    let diagnostic = super::advice::with_flag(diagnostic.clone());
    let style = Style::new().bold().fg_color(Some(colour.into()));
    aside(&format!("{style}{label}:{style:#} {diagnostic}\n"));
}

pub struct ProgressMeter {
    bar: ProgressBar,
    since: Instant,
    /// Whether it has yet to appear, and may.
    is_waiting: AtomicBool,
}

impl ProgressMeter {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template(
            "{bar:30} {human_pos} of {human_len} {msg}, {eta} left{prefix}",
        );
        let bar = ProgressBar::hidden()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self {
            bar,
            since: Instant::now(),
            is_waiting: AtomicBool::new(std::io::stderr().is_terminal()),
        }
    }
}

impl Progress for ProgressMeter {
    fn begin(&self, total: u64, unit: &str) {
        self.bar.reset();
        self.bar.set_length(total);
        self.bar.set_message(unit.to_owned());
    }

    fn advance(&self, done: u64) {
        if self.since.elapsed() > SHOW_BAR_AFTER && self.is_waiting.swap(false, Ordering::Relaxed) {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(done);
    }

    fn best(&self, summary: &str) {
        let summary = printable(&names::shortened(summary, LONGEST_SUMMARY));
        self.bar.set_prefix(format!("\nBest so far: {summary}"));
    }
}

impl Drop for ProgressMeter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
