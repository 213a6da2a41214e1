//! A input for one kind of background work, which keeps only the newest result.

use std::sync::mpsc::{self, Receiver, Sender};

use crate::cancel::Cancel;
use crate::tui::event::Event;

/// The files' revision, and everything else that a result depends on.
type Input<P> = (u64, P);

pub struct Job<P, V> {
    wake: Sender<Event>,
    running: Option<(Input<P>, Cancel, Receiver<V>)>,
    done: Option<(Input<P>, V)>,
}

impl<P: PartialEq, V: Send + 'static> Job<P, V> {
    pub fn new(wake: &Sender<Event>) -> Self {
        Self {
            wake: wake.clone(),
            running: None,
            done: None,
        }
    }

    /// Takes in a finished result. True if there is a new one.
    pub fn collect(&mut self) -> bool {
        let Some(value) = self
            .running
            .as_ref()
            .and_then(|(.., result)| result.try_recv().ok())
        else {
            return false;
        };
        let Some((input, ..)) = self
            .running
            .take()
            .filter(|(_, cancel, _)| !cancel.is_requested())
        else {
            return false;
        };
        self.done = Some((input, value));
        true
    }

    /// Called after every event, for as long as the result is wanted.
    ///
    /// New parameters cancel the work in progress. New files wait for it, so that a busy folder still gets answers.
    pub fn want(
        &mut self,
        revision: u64,
        parameters: P,
        work: impl FnOnce(&Cancel) -> V + Send + 'static,
    ) {
        let input = (revision, parameters);
        if let Some(((_, running), cancel, _)) = &self.running {
            if *running != input.1 {
                cancel.request();
            }
        } else if self.done.as_ref().is_none_or(|(done, _)| *done != input) {
            let (cancel, (sender, result), wake) =
                (Cancel::default(), mpsc::channel(), self.wake.clone());
            self.running = Some((input, cancel.clone(), result));
            std::thread::spawn(move || {
                // Both fail only if the explorer has ended.
                drop(sender.send(work(&cancel)));
                drop(wake.send(Event::JobEnded));
            });
        }
    }

    /// Cancels the work, and frees the result.
    pub fn stop(&mut self) {
        self.running
            .iter()
            .for_each(|(_, cancel, _)| cancel.request());
        self.done = None;
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// The newest result, which may be for earlier files or parameters.
    pub fn latest(&self) -> Option<&V> {
        self.done.as_ref().map(|(_, value)| value)
    }

    /// The result for these parameters, though perhaps for earlier files.
    pub fn latest_for(&self, parameters: &P) -> Option<&V> {
        self.done
            .as_ref()
            .filter(|((_, done), _)| done == parameters)
            .map(|(_, value)| value)
    }

    /// The result for exactly this input.
    pub fn current(&self, revision: u64, parameters: &P) -> Option<&V> {
        self.latest_for(parameters).filter(|_| {
            self.done
                .as_ref()
                .is_some_and(|((done, _), _)| *done == revision)
        })
    }
}
