//! One kind of work that runs off the screen's thread. Only its newest result is kept.

use std::sync::mpsc::{self, Receiver, Sender};

use crate::cancel::Cancel;
use crate::tui::event::Event;

/// All that a result depends on.
#[derive(PartialEq)]
struct Basis<P> {
    /// Of the files.
    revision: u64,
    parameters: P,
}

struct Running<P, V> {
    basis: Basis<P>,
    cancel: Cancel,
    result: Receiver<V>,
}

struct Finished<P, V> {
    basis: Basis<P>,
    value: V,
}

/// Works out a value `V` from the files and the parameters `P`.
pub struct Background<P, V> {
    wake: Sender<Event>,
    running: Option<Running<P, V>>,
    finished: Option<Finished<P, V>>,
}

impl<P: PartialEq, V: Send + 'static> Background<P, V> {
    pub fn new(wake: &Sender<Event>) -> Self {
        Self {
            wake: wake.clone(),
            running: None,
            finished: None,
        }
    }

    /// Takes in the result of work that has ended, and returns it if it is still wanted.
    pub fn collect(&mut self) -> Option<&V> {
        let value = self.running.as_ref()?.result.try_recv().ok()?;
        let Running { basis, cancel, .. } = self.running.take()?;
        if cancel.is_requested() {
            return None;
        }
        Some(&self.finished.insert(Finished { basis, value }).value)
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
        if let Some(running) = &self.running {
            if running.basis.parameters != parameters {
                running.cancel.request();
            }
            return;
        }
        if self.current(revision, &parameters).is_some() {
            return;
        }
        let cancel = Cancel::default();
        let (sender, result) = mpsc::channel();
        self.running = Some(Running {
            basis: Basis {
                revision,
                parameters,
            },
            cancel: cancel.clone(),
            result,
        });
        let wake = self.wake.clone();
        std::thread::spawn(move || {
            // Both fail only if the explorer has ended.
            drop(sender.send(work(&cancel)));
            drop(wake.send(Event::WorkEnded));
        });
    }

    /// [`Self::want`] for work that waits its turn: it starts only if `may_start`.
    pub fn want_in_turn(
        &mut self,
        may_start: bool,
        revision: u64,
        parameters: P,
        work: impl FnOnce(&Cancel) -> V + Send + 'static,
    ) {
        if may_start || self.is_running() {
            self.want(revision, parameters, work);
        }
    }

    /// Cancels the work, and keeps the last result.
    pub fn cancel(&self) {
        if let Some(running) = &self.running {
            running.cancel.request();
        }
    }

    /// Cancels the work, and frees the result.
    pub fn stop(&mut self) {
        self.cancel();
        self.finished = None;
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// The newest result, which may be for earlier files or other parameters.
    pub fn latest(&self) -> Option<&V> {
        Some(&self.finished.as_ref()?.value)
    }

    /// The result for these parameters, though perhaps for earlier files.
    pub fn latest_for(&self, parameters: &P) -> Option<&V> {
        let finished = self.finished.as_ref()?;
        (finished.basis.parameters == *parameters).then_some(&finished.value)
    }

    /// The result for exactly these files and parameters.
    pub fn current(&self, revision: u64, parameters: &P) -> Option<&V> {
        if self.finished.as_ref()?.basis.revision != revision {
            return None;
        }
        self.latest_for(parameters)
    }
}
