//! Remembers the last few results of a pure function.

use std::sync::{Arc, Mutex, OnceLock};

const CAPACITY: usize = 3;

pub struct Memo<K, V>(Mutex<Vec<(K, Arc<OnceLock<V>>)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V: Clone> Memo<K, V> {
    pub fn clear(&self) {
        self.0
            .lock()
            .expect("nothing panics under this lock")
            .clear();
    }

    /// Threads that ask for the same key share one computation.
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let mut recent = self.0.lock().expect("nothing panics under this lock");
        let cell = match recent.iter().position(|(known, _)| *known == key) {
            Some(index) => recent.remove(index).1,
            None => Arc::default(),
        };
        recent.insert(0, (key, cell.clone()));
        recent.truncate(CAPACITY);
        drop(recent);
        cell.get_or_init(compute).clone()
    }
}
