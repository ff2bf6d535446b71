//! What an open page asks every few seconds, to learn whether it is out of date.

use std::fmt;

use crate::calls;
use crate::kernel::business::Role;
use crate::kernel::prelude::*;
use crate::plan::reports;

pub const PATH: &str = "/pulse";
/// The parameter that names a business to watch as well.
pub const BUSINESS: &str = "business";

pub struct Pulse {
    version: String,
    today: Day,
    /// What is in the inbox. It also falls, without any commit, as requests expire.
    pub waiting: usize,
}

impl Pulse {
    pub async fn take(cx: Context<'_>, business: Option<&str>) -> Result<Self> {
        let business = business.and_then(|id| cx.caller.business(Some(id), Role::Viewer).ok());
        let of_books = business.map(|business| calls::version(&business.id));
        let (own, of_books, waiting) =
            cx.load((calls::version(cx.workspace), of_books, reports::waiting(cx))).await?;
        Ok(Self { version: own + &of_books.unwrap_or_default(), today: cx.today(), waiting })
    }
}

impl fmt::Display for Pulse {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {}", self.version, self.today, self.waiting)
    }
}
