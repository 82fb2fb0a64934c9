//! Contestants take turns on one thread, and each one's median time counts.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;

pub const US: &str = "k8s-types";
const ROUNDS: usize = 9;
const TURN: Duration = Duration::from_millis(60);
/// A task is repeated until one sample is long enough for the clock.
const SAMPLE: Duration = Duration::from_micros(200);
/// Go's one sample in a turn has to span several garbage collections, or most would have none.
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

    /// The nanoseconds for one task in each sample of a turn, given about how long one takes.
    fn take_turn(&mut self, estimate: f64) -> Result<Vec<f64>> {
        let (start, iterations) = (Instant::now(), (self.sample.as_nanos() as f64 / estimate).ceil().max(1.0));
        let mut samples = Vec::new();
        while samples.is_empty() || start.elapsed() < TURN {
            samples.push((self.run)(iterations as u64)? / iterations);
        }
        Ok(samples)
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
    let mut samples = vec![Vec::new(); contestants.len()];
    for round in 0..=ROUNDS {
        for (contestant, samples) in contestants.iter_mut().zip(&mut samples) {
            let turn = contestant.take_turn(samples.first().copied().unwrap_or(f64::INFINITY))?;
            // The first round only finds out how many iterations fill a sample.
            samples.retain(|_| round > 1);
            samples.extend(turn);
            samples.sort_by(f64::total_cmp);
        }
    }
    let median = |samples: &Vec<f64>| samples[samples.len() / 2] / 1e3 / items as f64;
    let figures = contestants.iter().zip(&samples).map(|(contestant, samples)| (contestant.name, median(samples)));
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
