//! Runs the explorer's slow jobs off the screen's thread, so that the panes' jobs never hold up new files.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::ui::tui::event::Event;

#[derive(Clone, Copy)]
pub enum Priority {
    /// Starts at once: the plan of new files or settings, what a key waits for, and what mostly waits for a disk.
    High,
    /// The further plans of panes 5, 7 and 8. They run one at a time, in the order of their requests, which leaves the
    /// other cores to new files and keeps few plans in memory.
    Low,
}

pub type Work = Box<dyn FnOnce() + Send>;

/// It holds its work until a thread starts that.
#[derive(Clone)]
pub struct QueuedWork(Arc<Mutex<Option<Work>>>);

impl QueuedWork {
    fn waiting_work(&self) -> MutexGuard<'_, Option<Work>> {
        self.0.lock().expect("nothing panics under this lock")
    }

    /// Gives a waiting job other work, and keeps its place in the queue. False if it has started.
    pub fn replace(&self, work: Work) -> bool {
        let mut waiting = self.waiting_work();
        waiting.as_mut().map(|old| *old = work).is_some()
    }

    /// False if it has started.
    pub fn withdraw(&self) -> bool {
        self.waiting_work().take().is_some()
    }

    fn run(&self, wake: &Sender<Event>) {
        let Some(work) = self.waiting_work().take() else {
            return;
        };
        work();
        // This fails only if the explorer has ended.
        drop(wake.send(Event::WorkEnded));
    }
}

#[derive(Clone)]
pub struct JobQueue {
    wake: Sender<Event>,
    low_priority: Sender<QueuedWork>,
}

impl JobQueue {
    /// Each job sends to `wake` when it ends.
    pub fn new(wake: &Sender<Event>) -> Self {
        let (low_priority, waiting) = mpsc::channel::<QueuedWork>();
        let own_wake = wake.clone();
        std::thread::spawn(move || {
            for job in waiting {
                job.run(&own_wake);
            }
        });
        Self {
            wake: wake.clone(),
            low_priority,
        }
    }

    pub fn push(&self, priority: Priority, work: Work) -> QueuedWork {
        let job = QueuedWork(Arc::new(Mutex::new(Some(work))));
        let queued = job.clone();
        match priority {
            Priority::High => {
                let wake = self.wake.clone();
                std::thread::spawn(move || queued.run(&wake));
            }
            // This fails only after a job has panicked, which ends the program.
            Priority::Low => drop(self.low_priority.send(queued)),
        }
        job
    }
}
