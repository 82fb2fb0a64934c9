//! One line on a terminal that says how far the work is, once the run has taken a second.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

const FIRST_AFTER: Duration = Duration::from_secs(1);
const THEN_EVERY: Duration = Duration::from_millis(100);

struct Line {
    due: Instant,
    /// How many characters are on the screen.
    width: usize,
}

/// `None` unless standard error is a terminal.
static LINE: LazyLock<Option<Mutex<Line>>> = LazyLock::new(|| {
    std::io::stderr().is_terminal().then(|| Mutex::new(Line { due: Instant::now() + FIRST_AFTER, width: 0 }))
});

fn with_line(edit: impl FnOnce(&mut Line)) {
    if let Some(line) = &*LINE {
        edit(&mut line.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

pub fn start_clock() {
    LazyLock::force(&LINE);
}

pub fn show(text: impl Display) {
    with_line(|line| {
        if Instant::now() >= line.due {
            let text = format!("{:1$}", text.to_string(), line.width);
            *line = Line { due: Instant::now() + THEN_EVERY, width: text.len() };
            _ = write!(std::io::stderr(), "{text}\r");
        }
    });
}

/// Call it before anything else is printed.
pub fn clear() {
    with_line(|line| {
        if line.width > 0 {
            _ = write!(std::io::stderr(), "{:1$}\r", "", std::mem::take(&mut line.width));
        }
    });
}
