//! What an open page asks every few seconds, to learn whether it is out of date.

use std::fmt;

use crate::calls;
use crate::kernel::prelude::*;
use crate::plan::reports;

pub const PATH: &str = "/pulse";

pub struct Pulse {
    version: String,
    today: Day,
    /// What is in the inbox. It also falls, without any commit, as requests expire.
    pub waiting: usize,
}

impl Pulse {
    pub async fn take(cx: Context<'_>) -> Result<Self> {
        let (version, waiting) = cx.load((calls::version(cx.workspace), reports::waiting(cx))).await?;
        Ok(Self { version, today: cx.today(), waiting })
    }
}

impl fmt::Display for Pulse {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {}", self.version, self.today, self.waiting)
    }
}
