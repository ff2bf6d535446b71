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
    pub remaining: u32,
    pub resets_in: Millis,
}

impl Windows {
    pub fn take(&mut self, Count { bucket, limit, .. }: Count, now: Millis) -> Allowance {
        let window = match bucket {
            Bucket::Reads => &mut self.reads,
            Bucket::Changes => &mut self.changes,
        };
        if now >= window.ends_at {
            *window = Window { ends_at: now + MINUTE, used: 0 };
        }
        let granted = window.used < limit;
        window.used += u32::from(granted);
        Allowance { granted, remaining: limit.saturating_sub(window.used), resets_in: window.ends_at - now }
    }
}

/// Counts a call, or refuses it. A `Limiter` that cannot answer refuses it too, as retryable.
pub async fn admit(host: &dyn Network, limiter: &str, count: Count) -> Result<()> {
    let refuse = |message: String, wait: Millis| Error::new(Code::RateLimited, message).retry_after(wait);
    let Count { bucket, limit, .. } = count;
    match host.take(limiter, count).await {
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
