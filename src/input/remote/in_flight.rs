//! Keeps many requests under way at once, and hands their answers to one thread.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::support::cancel::Cancel;

const CANCEL_CHECK: Duration = Duration::from_millis(50);

type Job<T> = Box<dyn FnOnce() -> T + Send>;

/// Dropping it sends no further request, and waits for none.
pub struct InFlight<'a, T> {
    waiting: VecDeque<Job<T>>,
    running: usize,
    most_running: usize,
    sender: Sender<std::thread::Result<T>>,
    answers: Receiver<std::thread::Result<T>>,
    cancel: &'a Cancel,
}

impl<'a, T: Send + 'static> InFlight<'a, T> {
    pub fn new(most_running: usize, cancel: &'a Cancel) -> Self {
        let (sender, answers) = mpsc::channel();
        Self {
            waiting: VecDeque::new(),
            running: 0,
            most_running,
            sender,
            answers,
            cancel,
        }
    }

    pub fn add(&mut self, job: impl FnOnce() -> T + Send + 'static) {
        self.waiting.push_back(Box::new(job));
    }

    /// How many more requests could start at once.
    pub fn room(&self) -> usize {
        let unanswered = self.running + self.waiting.len();
        self.most_running.saturating_sub(unanswered)
    }

    /// `None` once all are answered.
    pub fn next_answer(&mut self) -> Result<Option<T>> {
        loop {
            ensure!(!self.cancel.is_requested(), "the listing was cancelled");
            self.start_waiting_jobs()?;
            if self.running == 0 {
                return Ok(None);
            }
            if let Ok(answer) = self.answers.recv_timeout(CANCEL_CHECK) {
                self.running -= 1;
                let answer = answer.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                return Ok(Some(answer));
            }
        }
    }

    /// A thread costs far less than the request that it sends, so none is kept.
    fn start_waiting_jobs(&mut self) -> Result<()> {
        while self.running < self.most_running
            && let Some(job) = self.waiting.pop_front()
        {
            let sender = self.sender.clone();
            let answer = move || {
                let job = std::panic::AssertUnwindSafe(job);
                // Sending fails once the receiver has left, after an error or a cancellation.
                let _ = sender.send(std::panic::catch_unwind(job));
            };
            std::thread::Builder::new()
                .spawn(answer)
                .context("cannot start a thread")?;
            self.running += 1;
        }
        Ok(())
    }
}
