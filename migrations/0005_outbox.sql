-- What is told of changes: a webhook, or a browser that takes push notifications.
CREATE TABLE listeners (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  -- 'webhook' or 'push'.
  channel TEXT NOT NULL,
  -- A browser stops listening when it is signed out.
  session_hash TEXT REFERENCES sessions (hash) ON DELETE CASCADE,
  -- Encrypted: a webhook's signing secret, or a browser's address and keys.
  sealed TEXT NOT NULL,
  -- JSON. Both kinds have `events` and `enabled`.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX listeners_by_session ON listeners (session_hash) WHERE session_hash IS NOT NULL;

-- These two are queued by the commit that causes them, and kept for 30 days. Their ids sort by time.
CREATE TABLE messages (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  -- JSON.
  body TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT;

CREATE TABLE deliveries (
  workspace_id TEXT NOT NULL,
  message_id TEXT NOT NULL,
  listener_id TEXT NOT NULL,
  -- Null once it is finished, and while its webhook is disabled.
  due_at INTEGER,
  -- JSON: its status and attempts.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, listener_id, message_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX deliveries_due ON deliveries (workspace_id, listener_id, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX deliveries_by_message ON deliveries (workspace_id, message_id);
