//! Keeps results that would take long to work out again.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

const CAPACITY: usize = 3;

struct Remembered<Key, Value> {
    key: Key,
    /// Empty while the first thread that asked is still computing it.
    value: Arc<OnceLock<Value>>,
}

/// The last few results of a pure function. The most recently used comes first.
pub struct Memo<Key, Value>(Mutex<Vec<Remembered<Key, Value>>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: PartialEq, Value: Clone> Memo<Key, Value> {
    /// Threads that ask for the same key share one computation.
    pub fn get(&self, key: Key, compute: impl FnOnce() -> Value) -> Value {
        let mut recent = self.0.lock().expect("nothing panics under this lock");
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

type AnyValue = Arc<dyn Any + Send + Sync>;

/// What has been worked out from its owner, and is freed with it. It holds one value of each type, so that a layer
/// above the owner's can keep types of its own there.
#[derive(Default)]
pub struct Derived(Mutex<HashMap<TypeId, Arc<OnceLock<AnyValue>>>>);

impl Derived {
    /// Threads that ask for the same type share one computation.
    pub fn get<T: Any + Send + Sync>(&self, compute: impl FnOnce() -> T) -> Arc<T> {
        let mut by_type = self.0.lock().expect("nothing panics under this lock");
        let place = by_type.entry(TypeId::of::<T>()).or_default().clone();
        drop(by_type);
        let value = place.get_or_init(|| Arc::new(compute())).clone();
        value.downcast().expect("each value is kept under its type")
    }
}
