//! Rate limits: a fixed window that opens at the first call.

use serde::{Deserialize, Serialize};

use super::host::Network;
use crate::kernel::error::{Code, Error, Result};
use crate::kernel::values::{MINUTE, Millis};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bucket {
    Reads,
    Changes,
}

/// One call, to be counted.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Count {
    pub bucket: Bucket,
    pub limit: u32,
    /// A stranger's count is never saved, so that strangers cannot make storage grow.
    pub is_saved: bool,
    /// It only asks what is left.
    pub is_free: bool,
}

/// One credential's counters.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Windows {
    reads: Window,
    changes: Window,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Window {
    ends_at: Millis,
    used: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Allowance {
    pub granted: bool,
    pub limit: u32,
    pub remaining: u32,
    pub resets_in: Millis,
}

impl Windows {
    pub fn take(&mut self, Count { bucket, limit, is_free, .. }: Count, now: Millis) -> Allowance {
        let mut copy = *self;
        let windows = if is_free { &mut copy } else { self };
        let window = match bucket {
            Bucket::Reads => &mut windows.reads,
            Bucket::Changes => &mut windows.changes,
        };
        if now >= window.ends_at {
            *window = Window { ends_at: now + MINUTE, used: 0 };
        }
        let granted = window.used < limit && !is_free;
        window.used += u32::from(granted);
        Allowance {
            granted,
            limit,
            remaining: limit.saturating_sub(window.used),
            resets_in: window.ends_at - now,
        }
    }
}

/// Counts a request from someone who has no credential, or refuses it.
pub async fn admit_stranger(host: &dyn Network, limiter: &str, limit: u32) -> Result<()> {
    let count = Count { bucket: Bucket::Reads, limit, is_saved: false, is_free: false };
    judge(host.take(limiter, count).await, count)
}

/// A `Limiter` that cannot answer refuses the call too, as retryable.
pub(super) fn judge(taken: Result<Allowance>, count: Count) -> Result<()> {
    let refuse = |message: String, wait: Millis| Error::new(Code::RateLimited, message).retry_after(wait);
    let Count { bucket, limit, .. } = count;
    match taken {
        Ok(Allowance { granted: true, .. }) => Ok(()),
        Ok(Allowance { resets_in, .. }) => {
            let what = if bucket == Bucket::Reads { "reads" } else { "changes" };
            let seconds = resets_in.unsigned_abs().div_ceil(1000);
            Err(refuse(
                format!("The limit of {limit} {what} a minute is used up. Try again in {seconds} s."),
                resets_in,
            ))
        }
        Err(error) => {
            let refusal = refuse("The call could not be counted and did not run. Try again.".into(), 1000);
            Err(Error { cause: error.cause, ..refusal })
        }
    }
}
