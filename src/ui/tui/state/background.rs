//! One kind of work that runs off the screen's thread. The newest request wins, and only its result is kept.

use std::sync::mpsc::{self, Receiver};

use super::job_queue::{JobQueue, Priority, QueuedWork, Work};
use crate::support::cancel::Cancel;

/// All that a result depends on.
#[derive(PartialEq)]
struct Basis<P> {
    /// It rises whenever the files change.
    revision: u64,
    parameters: P,
}

/// A job that waits or runs.
struct Pending<P, V> {
    basis: Basis<P>,
    job: QueuedWork,
    cancel: Cancel,
    result: Receiver<V>,
}

struct Finished<P, V> {
    basis: Basis<P>,
    value: V,
}

/// Works out a value `V` from the files and the parameters `P`.
pub struct Background<P, V> {
    queue: JobQueue,
    priority: Priority,
    pending: Option<Pending<P, V>>,
    finished: Option<Finished<P, V>>,
}

impl<P: PartialEq, V: Send + 'static> Background<P, V> {
    pub fn new(queue: &JobQueue, priority: Priority) -> Self {
        Self {
            queue: queue.clone(),
            priority,
            pending: None,
            finished: None,
        }
    }

    /// Takes in the result of work that has ended, and returns it if it is still wanted.
    pub fn collect(&mut self) -> Option<&V> {
        let value = self.pending.as_ref()?.result.try_recv().ok()?;
        let Pending { basis, cancel, .. } = self.pending.take()?;
        if cancel.is_requested() {
            return None;
        }
        Some(&self.finished.insert(Finished { basis, value }).value)
    }

    /// Called after every event, for as long as the result is wanted.
    ///
    /// The request replaces one that still waits. New parameters also cancel a job that runs. New files let it finish,
    /// so that a busy folder still gets answers.
    pub fn want(
        &mut self,
        revision: u64,
        parameters: P,
        work: impl FnOnce(&Cancel) -> V + Send + 'static,
    ) {
        if let Some(pending) = &self.pending
            && pending.basis.parameters != parameters
        {
            self.cancel();
        }
        if self.current(revision, &parameters).is_some() {
            return;
        }
        let cancel = Cancel::default();
        let (sender, result) = mpsc::channel();
        let own_cancel = cancel.clone();
        // Sending fails only if the explorer has ended.
        let work: Work = Box::new(move || drop(sender.send(work(&own_cancel))));
        let job = match &self.pending {
            None => self.queue.push(self.priority, work),
            Some(Pending { job, .. }) => {
                if !job.replace(work) {
                    return;
                }
                job.clone()
            }
        };
        self.pending = Some(Pending {
            basis: Basis {
                revision,
                parameters,
            },
            job,
            cancel,
            result,
        });
    }

    /// Cancels the work, and keeps the last result.
    pub fn cancel(&mut self) {
        self.pending.take_if(|pending| pending.job.withdraw());
        if let Some(running) = &self.pending {
            running.cancel.request();
        }
    }

    /// Cancels the work, and frees the result.
    pub fn stop(&mut self) {
        self.cancel();
        self.finished = None;
    }

    pub fn is_pending(&self) -> bool {
        self.pending.is_some()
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

#[cfg(test)]
mod tests {
    use std::sync::mpsc::Sender;

    use super::*;
    use crate::ui::tui::event::Event;

    type Answers = Background<(), u64>;

    fn next_result(background: &mut Answers, events: &Receiver<Event>) -> u64 {
        loop {
            if let Some(&value) = background.collect() {
                return value;
            }
            events.recv().unwrap();
        }
    }

    /// Starts a job for revision 1, which runs until the sender is dropped.
    fn start_long_job(background: &mut Answers) -> Sender<()> {
        let (finish, finished) = mpsc::channel();
        let (start, started) = mpsc::channel();
        background.want(1, (), move |_| {
            start.send(()).unwrap();
            finished.recv().unwrap_err();
            1
        });
        started.recv().unwrap();
        finish
    }

    #[test]
    fn new_files_are_planned_while_a_pane_works_and_the_pane_still_gets_its_answer() {
        let (wake, events) = mpsc::channel();
        let queue = JobQueue::new(&wake);
        let mut plan = Answers::new(&queue, Priority::High);
        let mut pane = Answers::new(&queue, Priority::Low);
        let finish = start_long_job(&mut pane);
        for revision in 2..5 {
            plan.want(revision, (), move |_| revision);
            pane.want(revision, (), move |_| revision);
            assert_eq!(next_result(&mut plan, &events), revision);
        }
        drop(finish);
        assert_eq!(next_result(&mut pane, &events), 1);
    }

    #[test]
    fn a_waiting_job_gives_way_to_the_newest_request_or_is_withdrawn() {
        let (wake, events) = mpsc::channel();
        let queue = JobQueue::new(&wake);
        let [mut first, mut hidden, mut last] =
            std::array::from_fn(|_| Answers::new(&queue, Priority::Low));
        let finish = start_long_job(&mut first);
        hidden.want(1, (), |_| 1);
        last.want(1, (), |_| 1);
        last.want(2, (), |_| 2);
        hidden.stop();
        assert!(!hidden.is_pending());
        drop(finish);
        assert_eq!(next_result(&mut last, &events), 2);
    }
}
