//! A flag that asks long work to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<Flag>);

#[derive(Debug, Default)]
struct Flag {
    is_set: AtomicBool,
    parent: Option<Cancel>,
}

impl Cancel {
    /// One that stops with this one, and can also be stopped alone.
    #[must_use]
    pub fn child(&self) -> Self {
        Self(Arc::new(Flag {
            is_set: AtomicBool::new(false),
            parent: Some(self.clone()),
        }))
    }

    pub fn request(&self) {
        self.0.is_set.store(true, Ordering::Relaxed);
    }

    pub fn is_requested(&self) -> bool {
        let Flag { is_set, parent } = &*self.0;
        is_set.load(Ordering::Relaxed) || parent.as_ref().is_some_and(Self::is_requested)
    }
}
