//! The bindings, the clock and the randomness of an isolate.

use std::cell::RefCell;
use std::rc::Rc;

use async_trait::async_trait;
use wasm_bindgen::prelude::*;
use worker::js_sys::{Date, Object, Reflect};
use worker::{Env, console_log};

use super::d1::D1;
use super::outbound::Outbound;
use super::r2::R2;
use crate::calls::config::Config;
use crate::calls::limits::{Allowance, Count};
use crate::calls::{Caches, Host, Network, Outcome, Submission};
use crate::kernel::db::Database;
use crate::kernel::files::Bucket;
use crate::kernel::ids::Random;
use crate::kernel::outbound::Http;
use crate::kernel::prelude::*;

// The objects of `entry.ts`, called by RPC with JSON text.
#[wasm_bindgen]
extern "C" {
    type Namespace;
    type Stub;

    #[wasm_bindgen(method, catch, js_name = getByName)]
    fn get_by_name(this: &Namespace, name: &str) -> Result<Stub, JsValue>;

    #[wasm_bindgen(method, catch)]
    async fn take(this: &Stub, request: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    async fn submit(this: &Stub, submission: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    async fn wake(this: &Stub, workspace: &str) -> Result<JsValue, JsValue>;
}

thread_local! {
    static CURRENT: RefCell<Option<Rc<Platform>>> = const { RefCell::new(None) };
}

pub struct Platform {
    env: Env,
    db: D1,
    bucket: Option<R2>,
    config: Config,
    caches: Caches,
}

impl Platform {
    /// Kept for as long as the isolate is given the same bindings.
    pub fn of(env: Env) -> Result<Rc<Self>> {
        if let Some(current) =
            CURRENT.with_borrow(Clone::clone).filter(|current| Object::is(&current.env, &env))
        {
            return Ok(current);
        }
        let platform = Rc::new(Self::new(env)?);
        CURRENT.set(Some(platform.clone()));
        Ok(platform)
    }

    pub fn new(env: Env) -> Result<Self> {
        let variable = |name: &str| {
            let value = Reflect::get(&env, &name.into()).ok()?;
            value.as_string().or_else(|| value.as_f64().map(|number| number.to_string()))
        };
        let config = Config::from_variables(variable).map_err(Error::invalid)?;
        Ok(Self {
            db: D1(binding(&env, "DB")?),
            bucket: binding(&env, "FILES").ok(),
            config,
            caches: Caches::default(),
            env,
        })
    }

    fn stub(&self, class: &str, name: &str) -> Result<Stub> {
        Ok(binding::<Namespace>(&self.env, class)?.get_by_name(name)?)
    }
}

fn binding<T: JsCast>(env: &Env, name: &str) -> Result<T> {
    let found = Some(Reflect::get(env, &name.into())?).filter(|value| !value.is_undefined());
    found
        .map(T::unchecked_from_js)
        .ok_or_else(|| Error::invalid(format!("The Worker has no binding named {name}.")))
}

pub fn now() -> Millis {
    Date::now() as Millis
}

impl Host for Platform {
    fn db(&self) -> &dyn Database {
        &self.db
    }

    fn config(&self) -> &Config {
        &self.config
    }

    fn now(&self) -> Millis {
        now()
    }

    fn random(&self) -> &dyn Random {
        self
    }

    fn http(&self) -> &dyn Http {
        &Outbound
    }

    fn bucket(&self) -> Option<&dyn Bucket> {
        self.bucket.as_ref().map(|bucket| bucket as _)
    }

    fn log(&self, line: &str) {
        console_log!("{line}");
    }
}

impl Random for Platform {
    fn fill(&self, bytes: &mut [u8]) {
        // Going on without it would hand out guessable secrets.
        getrandom::fill(bytes).expect_throw("the runtime has no source of randomness");
    }
}

#[async_trait(?Send)]
impl Network for Platform {
    fn caches(&self) -> &Caches {
        &self.caches
    }

    async fn take(&self, limiter: &str, count: Count) -> Result<Allowance> {
        let answer = self.stub("LIMITER", limiter)?.take(&serde_json::to_string(&count)?).await?;
        Ok(serde_json::from_str(&answer.as_string().unwrap_or_default())?)
    }

    async fn submit(&self, submission: &Submission) -> Result<Outcome> {
        // As a JavaScript string, so that a large import is not held in wasm memory twice meanwhile.
        let json = JsValue::from(serde_json::to_string(submission)?);
        let answer = self.stub("WRITER", &submission.workspace)?.submit(json).await?;
        Ok(serde_json::from_str(&answer.as_string().unwrap_or_default())?)
    }

    async fn wake(&self, workspace: &str) -> Result<()> {
        self.stub("WRITER", workspace)?.wake(workspace).await?;
        Ok(())
    }
}
