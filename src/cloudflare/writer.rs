//! The `Writer` object: one for each workspace, with the alarm that drives its scheduled work.

use async_trait::async_trait;
use wasm_bindgen::prelude::*;
use worker::js_sys::Date;
use worker::worker_sys::DurableObjectState;
use worker::{Env, ScheduledTime, State};

use super::platform::Platform;
use crate::calls::{self, Alarm, Submission};
use crate::kernel::prelude::*;

/// Where the object keeps its workspace's id, for the alarm.
const WORKSPACE: &str = "workspace";

#[wasm_bindgen]
pub struct Writer {
    state: State,
    platform: Platform,
    turns: calls::Writer,
}

#[wasm_bindgen]
impl Writer {
    #[wasm_bindgen(constructor)]
    pub fn new(state: DurableObjectState, env: Env) -> Result<Self> {
        Ok(Self { state: state.into(), platform: Platform::new(env)?, turns: calls::Writer::default() })
    }

    pub async fn submit(&self, json: String) -> Result<String> {
        let submission: Submission = serde_json::from_str(&json)?;
        drop(json);
        let alarm = ObjectAlarm { state: &self.state, workspace: &submission.workspace };
        Ok(serde_json::to_string(&self.turns.submit(&self.platform, &alarm, &submission).await)?)
    }

    pub async fn wake(&self, workspace: String) -> Result<()> {
        self.turns
            .wake(&self.platform, &ObjectAlarm { state: &self.state, workspace: &workspace }, &workspace)
            .await
    }

    pub async fn alarm(&self) -> Result<()> {
        match self.state.storage().get(WORKSPACE).await? {
            Some(workspace) => self.wake(workspace).await,
            None => Ok(()),
        }
    }
}

struct ObjectAlarm<'a> {
    state: &'a State,
    workspace: &'a str,
}

#[async_trait(?Send)]
impl Alarm for ObjectAlarm<'_> {
    async fn set(&self, at: Millis) -> Result<()> {
        let storage = self.state.storage();
        // Writes are billed, and an object that was evicted usually finds its alarm as it left it.
        if storage.get_alarm().await? != Some(at) {
            storage.put(WORKSPACE, self.workspace).await?;
            storage.set_alarm(ScheduledTime::new(Date::new(&JsValue::from_f64(at as f64)))).await?;
        }
        Ok(())
    }
}
