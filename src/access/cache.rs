//! The callers that this isolate has seen, so that authenticating costs no round trip of its own.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::{Access, Proof};

const CAPACITY: usize = 2048;

/// An entry is only a guess: nothing is answered until its stamp has been checked.
#[derive(Default)]
pub struct Callers(RefCell<HashMap<Proof, Rc<Access>>>);

impl Callers {
    pub fn get(&self, proof: &Proof) -> Option<Rc<Access>> {
        self.0.borrow().get(proof).cloned()
    }

    pub fn set(&self, proof: &Proof, access: Option<Rc<Access>>) {
        let mut known = self.0.borrow_mut();
        let Some(access) = access else {
            known.remove(proof);
            return;
        };
        // A miss costs one query, which does not pay for tracking what was used last.
        if known.len() >= CAPACITY {
            known.clear();
        }
        known.insert(proof.clone(), access);
    }
}
