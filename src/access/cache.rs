//! What an isolate remembers between requests: a bounded map whose entries expire.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use crate::kernel::values::Millis;

const CAPACITY: usize = 1024;

pub struct Cache<K, V>(RefCell<HashMap<K, (Rc<V>, Millis)>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub fn get(&self, key: &K, now: Millis) -> Option<Rc<V>> {
        self.0.borrow().get(key).filter(|(_, until)| *until > now).map(|(value, _)| value.clone())
    }

    pub fn set(&self, key: K, value: Rc<V>, until: Millis) {
        let mut known = self.0.borrow_mut();
        // A miss costs one request, which does not pay for tracking what was used last.
        if known.len() >= CAPACITY {
            known.clear();
        }
        known.insert(key, (value, until));
    }

    pub fn remove(&self, key: &K) {
        self.0.borrow_mut().remove(key);
    }
}
