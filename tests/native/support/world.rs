//! One installation, with a clock and randomness that the test holds.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use async_trait::async_trait;
use daybook::calls::config::Config;
use daybook::calls::limits::{Allowance, Count, Windows};
use daybook::calls::{Alarm, Caches, Host, Network, Outcome, Submission, Writer};
use daybook::kernel::db::Database;
use daybook::kernel::error::{Error, Result};
use daybook::kernel::files::Bucket;
use daybook::kernel::ids::Random;
use daybook::kernel::outbound::{Http, Patience};
use daybook::web::downloads::Download;
use daybook::web::http::{Body, Request, Unreadable};
use futures::TryStreamExt;
use futures::executor::block_on;
use serde_json::{Value, json};

use super::client::Client;
use super::sqlite::Sqlite;

pub const BASE: &str = "https://daybook.test";

pub fn at(iso: &str) -> i64 {
    chrono::DateTime::parse_from_rfc3339(iso).unwrap().timestamp_millis()
}

pub struct World {
    pub db: Sqlite,
    pub now: Cell<i64>,
    pub log: RefCell<Vec<Value>>,
    pub limiter_is_down: Cell<bool>,
    /// How many of the Writer's next replies are lost on their way back.
    pub lost_replies: Cell<u32>,
    /// How many Writers each workspace has. Cloudflare may briefly run two.
    pub writers_each: Cell<u8>,
    pub alarms: RefCell<BTreeMap<String, i64>>,
    /// What other servers answer, by URL. Nothing is really fetched.
    pub outside: RefCell<HashMap<String, http::Response<Vec<u8>>>>,
    pub fetched: RefCell<Vec<String>>,
    /// What was posted to other servers, and when.
    pub posted: RefCell<Vec<(i64, http::Request<Vec<u8>>)>>,
    /// `None` for an installation without R2.
    pub bucket: RefCell<Option<HashMap<String, Vec<u8>>>>,
    /// Whether a file that is being stored never arrives.
    pub bucket_hangs: Cell<bool>,
    pub wakes: Cell<u32>,
    config: Config,
    random: RefCell<fastrand::Rng>,
    caches: Caches,
    limiters: RefCell<HashMap<String, Windows>>,
    writers: RefCell<HashMap<(String, u8), Rc<Writer>>>,
}

impl World {
    /// Wednesday 10 March 2027 at noon, with one user in UTC and no rate limit to speak of.
    pub fn new() -> Rc<Self> {
        Self::with(&[("DAYBOOK_READS_PER_MINUTE", "1000000"), ("DAYBOOK_CHANGES_PER_MINUTE", "1000000")])
    }

    pub fn with(variables: &[(&str, &str)]) -> Rc<Self> {
        let variables: HashMap<_, _> =
            [("DAYBOOK_URL", BASE), ("SEALING_KEY", "for tests")].iter().chain(variables).copied().collect();
        let world = Rc::new(Self {
            db: Sqlite::new(),
            now: at("2027-03-10T12:00:00Z").into(),
            config: Config::from_variables(|name| variables.get(name).map(|value| (*value).into())).unwrap(),
            random: fastrand::Rng::with_seed(1).into(),
            log: RefCell::default(),
            limiter_is_down: Cell::default(),
            lost_replies: Cell::default(),
            writers_each: 1.into(),
            alarms: RefCell::default(),
            caches: Caches::default(),
            outside: RefCell::default(),
            fetched: RefCell::default(),
            posted: RefCell::default(),
            bucket: Some(HashMap::new()).into(),
            bucket_hangs: Cell::default(),
            wakes: Cell::default(),
            limiters: RefCell::default(),
            writers: RefCell::default(),
        });
        world.admin("add-user", json!({ "name": "Owner" })).unwrap();
        world
    }

    pub fn admin(&self, verb: &str, options: Value) -> Result<String> {
        block_on(daybook::admin::run(self, verb, &options.to_string()))
    }

    pub fn key(self: &Rc<Self>, options: Value) -> Client {
        Client { world: self.clone(), token: self.admin("key", options).unwrap() }
    }

    pub fn owner(self: &Rc<Self>) -> Client {
        self.key(json!({ "name": "Scripts", "kind": "cli" }))
    }

    pub fn agent(self: &Rc<Self>, name: &str) -> Client {
        self.key(json!({ "name": name }))
    }

    /// A key that reaches the books too. `options` may name its `kind` and its `user`.
    pub fn keeper(self: &Rc<Self>, options: Value) -> Client {
        self.key(super::with(&json!({ "name": "Books", "kind": "cli", "areas": ["plan", "books"] }), options))
    }

    /// The owner of another account.
    pub fn stranger(self: &Rc<Self>) -> Client {
        let user = self.admin("add-user", json!({ "name": "Second" })).unwrap();
        self.key(json!({ "name": "Scripts", "kind": "cli", "user": user }))
    }

    /// Lets time pass, firing the alarms that come due.
    pub fn pass(&self, ms: i64) {
        let end = self.now.get() + ms;
        let next = || {
            self.alarms
                .borrow()
                .iter()
                .map(|(name, at)| (*at, name.clone()))
                .min()
                .filter(|(at, _)| *at <= end)
        };
        while let Some((at, workspace)) = next() {
            self.now.update(|now| now.max(at));
            self.alarms.borrow_mut().remove(&workspace);
            block_on(self.wake(&workspace)).unwrap();
        }
        self.now.set(end);
    }

    /// Lets time pass, and counts the wakes and the rows that they write.
    pub fn idle(&self, ms: i64) -> (u32, u64) {
        let written = self.db.connection.total_changes();
        self.wakes.take();
        self.pass(ms);
        (self.wakes.take(), self.db.connection.total_changes() - written)
    }

    /// Keeps only the database.
    pub fn restart(self: Rc<Self>, seed: u64) -> Rc<Self> {
        let world = Rc::into_inner(self).expect("a client is still in use");
        world.db.forget_faults();
        let (log, lost_replies, alarms, caches, writers) = Default::default();
        Rc::new(Self {
            random: fastrand::Rng::with_seed(seed).into(),
            log,
            lost_replies,
            alarms,
            caches,
            writers,
            ..world
        })
    }

    /// Has another server answer with this status.
    pub fn serve(&self, url: &str, status: u16) {
        self.outside
            .borrow_mut()
            .insert(url.into(), http::Response::builder().status(status).body(Vec::new()).unwrap());
    }

    pub fn alarm_of<'a>(&'a self, workspace: &'a str) -> impl Alarm {
        WorkspaceAlarm(self, workspace)
    }

    pub fn evict_writers(&self) {
        self.writers.take();
    }

    pub fn request(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: impl Into<Vec<u8>>,
    ) -> Reply {
        block_on(self.send(method, path, headers, body))
    }

    pub async fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: impl Into<Vec<u8>>,
    ) -> Reply {
        let request = Request {
            method: method.parse().unwrap(),
            uri: format!("{}{path}", self.config.base_url).parse().unwrap(),
            // A later header replaces an earlier one, and an empty one removes it.
            headers: headers.iter().fold(http::HeaderMap::new(), |mut all, (name, value)| {
                let name: http::HeaderName = name.parse().unwrap();
                if value.is_empty() {
                    all.remove(name)
                } else {
                    all.insert(name, value.parse().unwrap())
                };
                all
            }),
            body: Box::new(Bytes(body.into())),
        };
        let (mut head, text) = daybook::web::handle(self, request).await.into_parts();
        let bytes = match head.extensions.remove::<Download>() {
            Some(download) => download.stream(self).try_concat().await.unwrap(),
            None => text.into_bytes(),
        };
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            json: serde_json::from_str(&text).unwrap_or_default(),
            text,
            bytes,
        }
    }

    fn writer(&self, workspace: &str) -> Rc<Writer> {
        let which = self.random.borrow_mut().u8(..self.writers_each.get());
        self.writers.borrow_mut().entry((workspace.into(), which)).or_default().clone()
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: http::HeaderMap,
    pub text: String,
    pub bytes: Vec<u8>,
    pub json: Value,
}

impl Reply {
    /// Empty if it is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

struct Bytes(Vec<u8>);

#[async_trait(?Send)]
impl Body for Bytes {
    async fn read(&mut self, limit: usize) -> Result<Vec<u8>, Unreadable> {
        if self.0.len() > limit { Err(Unreadable::TooLarge) } else { Ok(std::mem::take(&mut self.0)) }
    }
}

impl Random for World {
    fn fill(&self, bytes: &mut [u8]) {
        self.random.borrow_mut().fill(bytes);
    }
}

impl Host for World {
    fn db(&self) -> &dyn Database {
        &self.db
    }

    fn config(&self) -> &Config {
        &self.config
    }

    fn now(&self) -> i64 {
        self.now.get()
    }

    fn random(&self) -> &dyn Random {
        self
    }

    fn http(&self) -> &dyn Http {
        self
    }

    fn bucket(&self) -> Option<&dyn Bucket> {
        self.bucket.borrow().is_some().then_some(self)
    }

    fn log(&self, line: &str) {
        self.log.borrow_mut().push(serde_json::from_str(line).unwrap());
    }
}

#[async_trait(?Send)]
impl Network for World {
    fn caches(&self) -> &Caches {
        &self.caches
    }

    async fn take(&self, limiter: &str, count: Count) -> Result<Allowance> {
        if self.limiter_is_down.get() {
            return Err(Error::internal("the object was reset"));
        }
        Ok(self.limiters.borrow_mut().entry(limiter.into()).or_default().take(count, self.now()))
    }

    async fn submit(&self, submission: &Submission) -> Result<Outcome> {
        let workspace = &submission.workspace;
        let outcome = self.writer(workspace).submit(self, &WorkspaceAlarm(self, workspace), submission).await;
        match self.lost_replies.replace(self.lost_replies.get().saturating_sub(1)) {
            0 => Ok(outcome),
            _ => Err(Error::internal("the object was reset")),
        }
    }

    async fn wake(&self, workspace: &str) -> Result<()> {
        self.wakes.update(|count| count + 1);
        self.writer(workspace).wake(self, &WorkspaceAlarm(self, workspace), workspace).await
    }
}

#[async_trait(?Send)]
impl Http for World {
    async fn send(
        &self,
        request: http::Request<Vec<u8>>,
        _: Patience,
    ) -> Result<http::Response<Vec<u8>>, String> {
        self.fetched.borrow_mut().push(request.uri().to_string());
        let answer = self.outside.borrow().get(&request.uri().to_string()).cloned();
        self.posted.borrow_mut().push((self.now.get(), request));
        answer.ok_or("nobody answered".into())
    }
}

#[async_trait(?Send)]
impl Bucket for World {
    async fn get(&self, key: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.bucket.borrow().as_ref().unwrap().get(key).cloned())
    }

    async fn put_new(&self, key: &str, bytes: &[u8]) -> Result<bool> {
        if self.bucket_hangs.get() {
            std::future::pending::<()>().await;
        }
        let is_new = self.get(key).await?.is_none();
        self.bucket.borrow_mut().as_mut().unwrap().entry(key.into()).or_insert(bytes.into());
        Ok(is_new)
    }

    async fn delete(&self, keys: Vec<String>) -> Result<()> {
        self.bucket.borrow_mut().as_mut().unwrap().retain(|key, _| !keys.contains(key));
        Ok(())
    }
}

struct WorkspaceAlarm<'a>(&'a World, &'a str);

#[async_trait(?Send)]
impl Alarm for WorkspaceAlarm<'_> {
    async fn set(&self, at: i64) -> Result<()> {
        self.0.alarms.borrow_mut().insert(self.1.into(), at);
        Ok(())
    }
}
