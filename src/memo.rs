//! Remembers the last few results of a pure function.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

const CAPACITY: usize = 3;

struct Remembered<Key, Value> {
    key: Key,
    /// Empty while the first thread that asked is still computing it.
    value: Arc<OnceLock<Value>>,
}

/// The most recently used result comes first.
pub struct Memo<Key, Value>(Mutex<Vec<Remembered<Key, Value>>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: PartialEq, Value: Clone> Memo<Key, Value> {
    fn lock(&self) -> MutexGuard<'_, Vec<Remembered<Key, Value>>> {
        self.0.lock().expect("nothing panics under this lock")
    }

    pub fn clear(&self) {
        self.lock().clear();
    }

    /// Forgets the finished results that `is_spent` picks, and returns their keys.
    pub fn forget_if(&self, is_spent: impl Fn(&Key, &Value) -> bool) -> Vec<Key> {
        let is_spent = |known: &mut Remembered<Key, Value>| {
            let value = known.value.get();
            value.is_some_and(|value| is_spent(&known.key, value))
        };
        let mut recent = self.lock();
        recent
            .extract_if(.., is_spent)
            .map(|known| known.key)
            .collect()
    }

    /// Threads that ask for the same key share one computation.
    pub fn get(&self, key: Key, compute: impl FnOnce() -> Value) -> Value {
        let mut recent = self.lock();
        let value = match recent.iter().position(|known| known.key == key) {
            Some(index) => recent.remove(index).value,
            None => Arc::default(),
        };
        let remembered = Remembered {
            key,
            value: value.clone(),
        };
        recent.insert(0, remembered);
        recent.truncate(CAPACITY);
        // The computation is long, and other keys must not wait for it.
        drop(recent);
        value.get_or_init(compute).clone()
    }
}
