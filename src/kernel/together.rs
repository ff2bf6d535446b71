//! Lets several readers that run side by side share one round trip.

use std::cell::RefCell;
use std::future::poll_fn;
use std::task::Poll;

use async_trait::async_trait;
use tokio::sync::oneshot;

use super::context::{Context, Source};
use super::db::{Rows, Sql};
use super::error::{Error, Result};

impl Context<'_> {
    /// Loads that `read` starts together, as with `try_join!`, travel as one.
    pub async fn together<T>(self, read: impl AsyncFnOnce(Context<'_>) -> T) -> T {
        read(Context { source: &Gathering { source: self.source, waiting: RefCell::default() }, ..self })
            .await
    }
}

struct Gathering<'a> {
    source: &'a dyn Source,
    waiting: RefCell<Vec<Load>>,
}

type Load = (Vec<Sql>, oneshot::Sender<Result<Vec<Rows>>>);

#[async_trait(?Send)]
impl Source for Gathering<'_> {
    async fn load(&self, statements: Vec<Sql>) -> Result<Vec<Rows>> {
        let (sender, own) = oneshot::channel();
        self.waiting.borrow_mut().push((statements, sender));
        let_others_run().await;
        // Whoever resumes first loads for everyone.
        let loads = self.waiting.take();
        if !loads.is_empty() {
            let all = loads.iter().flat_map(|(statements, _)| statements.iter().cloned()).collect();
            let mut results = self.source.load(all).await.map(Vec::into_iter);
            for (statements, sender) in loads {
                let share = results.as_mut().map(|rest| rest.take(statements.len()).collect());
                sender.send(share.map_err(|error| error.clone())).ok();
            }
        }
        own.await.map_err(Error::internal)?
    }

    fn counter(&self, name: &str) -> Result<i64> {
        self.source.counter(name)
    }
}

pub async fn let_others_run() {
    let mut has_waited = false;
    poll_fn(|task| {
        if std::mem::replace(&mut has_waited, true) {
            return Poll::Ready(());
        }
        task.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
