//! The operator's changes, made straight on the database from beside the server.

use super::guarded::Guarded;
use super::host::Host;
use crate::access::Access;
use crate::kernel::history;
use crate::kernel::prelude::*;

/// Far past any number that a `Writer` gives an event of the same millisecond.
const SEQUENCE_OFFSET: i64 = 900;

/// For tools that touch only credentials. They take no turn and no guard, so that a key can be revoked
/// however busily it is writing.
pub async fn change_aside<T: ChangeTool>(host: &dyn Host, access: &Access, tool: T) -> Result<T::Output> {
    let source = Guarded::for_read(host.db(), access);
    let cx = host.context(&access.caller, &source);
    let (caller, now) = (cx.caller, cx.now);
    let mut change = Change::new(cx, None, host.random());
    let output = tool.run(&mut change).await?;
    let mut set = change.take();
    if !set.is_empty() {
        history::write(&mut set, caller, None, now, now * 1000 + SEQUENCE_OFFSET)?;
        host.db().batch(&set.into_statements(cx.workspace).collect::<Vec<_>>()).await?;
    }
    Ok(output)
}
