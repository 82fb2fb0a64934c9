//! Contestants take turns on one thread, and each one's best time counts.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;

pub const US: &str = "k8s-types";
const ROUNDS: usize = 9;
const TURN: Duration = Duration::from_millis(60);
/// A task is repeated until one sample is long enough for the clock.
const SAMPLE: Duration = Duration::from_micros(200);
/// Go's one sample in a turn has to span several garbage collections, or its best would have none.
const GO_SAMPLE: Duration = Duration::from_millis(200);

pub struct Contestant<'a> {
    name: &'static str,
    sample: Duration,
    /// Runs the task some number of times, and returns the nanoseconds.
    run: Box<dyn FnMut(u64) -> Result<f64> + 'a>,
}

impl<'a> Contestant<'a> {
    /// What the task returns is dropped on the clock.
    pub fn new<T>(name: &'static str, mut task: impl FnMut() -> Result<T> + 'a) -> Self {
        let run = move |iterations| {
            let start = Instant::now();
            for _ in 0..iterations {
                black_box(task()?);
            }
            Ok(start.elapsed().as_nanos() as f64)
        };
        Self { name, sample: SAMPLE, run: Box::new(run) }
    }

    pub fn external(name: &'static str, run: impl FnMut(u64) -> Result<f64> + 'a) -> Self {
        Self { name, sample: GO_SAMPLE, run: Box::new(run) }
    }

    /// The best nanoseconds for one task in a turn, given about how long one takes.
    fn take_turn(&mut self, estimate: f64) -> Result<f64> {
        let (start, iterations) = (Instant::now(), (self.sample.as_nanos() as f64 / estimate).ceil().max(1.0));
        let mut best = f64::INFINITY;
        while best.is_infinite() || start.elapsed() < TURN {
            best = best.min((self.run)(iterations as u64)? / iterations);
        }
        Ok(best)
    }
}

/// One comparison. The first figure is ours.
pub struct Row {
    pub title: String,
    pub unit: &'static str,
    pub figures: Vec<(&'static str, f64)>,
}

/// Times each contestant, in microseconds for each of the `items` that a task handles.
pub fn race(title: impl Into<String>, items: usize, mut contestants: Vec<Contestant<'_>>) -> Result<Row> {
    let mut best = vec![f64::INFINITY; contestants.len()];
    for round in 0..=ROUNDS {
        for (contestant, best) in contestants.iter_mut().zip(&mut best) {
            let nanos = contestant.take_turn(*best)?;
            // The first round only finds out how many iterations fill a sample.
            *best = if round <= 1 { nanos } else { best.min(nanos) };
        }
    }
    let figures = contestants.iter().zip(best).map(|(contestant, nanos)| (contestant.name, nanos / 1e3 / items as f64));
    Ok(Row { title: title.into(), unit: "µs", figures: figures.collect() })
}

impl Row {
    /// Prints each figure with its ratio to ours, and whether it meets its target.
    pub fn print(&self, targets: &[(&str, f64)]) {
        let ours = self.figures[0].1;
        let digits = |figure: f64| if figure < 1.0 { 3 } else { usize::from(figure < 1e3) * 2 };
        print!("{:<44} {ours:>9.*} {}", self.title, digits(ours), self.unit);
        for &(name, figure) in &self.figures[1..] {
            print!(" | {name} {figure:.*} = {:.2}x", digits(figure), figure / ours);
            if let Some((_, target)) = targets.iter().find(|(peer, _)| *peer == name) {
                print!(" ({} {target}x)", if figure / ours >= *target { "meets" } else { "MISSES" });
            }
        }
        println!();
    }
}
