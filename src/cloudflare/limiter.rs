//! The `Limiter` object: counts in memory, and saves soon after, so that a window survives eviction.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use wasm_bindgen::prelude::*;
use worker::worker_sys::DurableObjectState;
use worker::{Delay, State};

use super::platform::now;
use crate::calls::limits::{Count, Windows};
use crate::kernel::error::Result;

const KEY: &str = "windows";
const SAVE_AFTER: Duration = Duration::from_millis(500);

#[wasm_bindgen]
pub struct Limiter(Rc<Counters>);

struct Counters {
    state: State,
    windows: Cell<Option<Windows>>,
    save_is_due: Cell<bool>,
}

#[wasm_bindgen]
impl Limiter {
    #[wasm_bindgen(constructor)]
    pub fn new(state: DurableObjectState) -> Self {
        Self(Rc::new(Counters {
            state: state.into(),
            windows: Cell::default(),
            save_is_due: Cell::default(),
        }))
    }

    pub async fn take(&self, request: String) -> Result<String> {
        let count: Count = serde_json::from_str(&request)?;
        let counters = &self.0;
        // The runtime lets no other call in while storage is read.
        let mut windows = match counters.windows.get() {
            Some(windows) => windows,
            None if count.is_saved => counters.load().await?,
            None => Windows::default(),
        };
        let allowance = windows.take(count, now());
        counters.windows.set(Some(windows));
        let is_unsaved = count.is_saved && allowance.granted;
        if is_unsaved && allowance.remaining == 0 {
            counters.save().await?;
        } else if is_unsaved && !counters.save_is_due.replace(true) {
            counters.state.wait_until(counters.clone().save_soon());
        }
        Ok(serde_json::to_string(&allowance)?)
    }
}

impl Counters {
    async fn load(&self) -> Result<Windows> {
        let stored: Option<String> = self.state.storage().get(KEY).await?;
        Ok(stored.map(|json| serde_json::from_str(&json)).transpose()?.unwrap_or_default())
    }

    async fn save(&self) -> Result<()> {
        Ok(self.state.storage().put(KEY, serde_json::to_string(&self.windows.get())?).await?)
    }

    async fn save_soon(self: Rc<Self>) {
        Delay::from(SAVE_AFTER).await;
        self.save_is_due.set(false);
        // A failed write resets the object, which then counts on from its last save.
        self.save().await.ok();
    }
}
