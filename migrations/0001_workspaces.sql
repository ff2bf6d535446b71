-- A workspace is one user's plan, or one business's books. A commit changes exactly one.
CREATE TABLE workspaces (
  id TEXT PRIMARY KEY,
  -- The random id of the last commit.
  version TEXT NOT NULL,
  -- JSON: the last number given out by each counter.
  counters TEXT NOT NULL DEFAULT '{}',
  -- When scheduled work is next due.
  wake_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX workspaces_by_wake ON workspaces (wake_at) WHERE wake_at IS NOT NULL;

-- Always empty. A commit begins by inserting into it whatever has gone stale, which rolls the batch back.
CREATE TABLE commit_guard (
  why TEXT
    CONSTRAINT stale_access CHECK (why <> 'access')
    CONSTRAINT stale_version CHECK (why <> 'version')
) STRICT;

-- One row a commit, so that a repeat is recognised. `key` is 'client:' and a clientId, or 'user:', a user's id and
-- their idempotency_key, kept for good; or else 'change:' and the call's own id, kept for a day.
CREATE TABLE receipts (
  workspace_id TEXT NOT NULL,
  key TEXT NOT NULL,
  version TEXT NOT NULL,
  -- A hash of the tool and its arguments.
  fingerprint TEXT NOT NULL,
  -- JSON: in a plan the ids of what the call touched, and in the books its result.
  memo TEXT NOT NULL,
  PRIMARY KEY (workspace_id, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
  workspace_id TEXT NOT NULL,
  -- 'task' or 'account'.
  log TEXT NOT NULL,
  seq INTEGER NOT NULL,
  subject_id TEXT,
  actor TEXT NOT NULL,
  actor_name TEXT,
  credential_id TEXT,
  client_id TEXT,
  -- JSON: the history entry as tools return it.
  entry TEXT NOT NULL,
  PRIMARY KEY (workspace_id, log, seq)
) STRICT;
CREATE INDEX events_by_subject ON events (workspace_id, subject_id, seq) WHERE subject_id IS NOT NULL;
CREATE INDEX events_by_actor ON events (workspace_id, log, actor, seq) WHERE actor <> 'agent';
CREATE INDEX events_by_agent ON events (workspace_id, log, actor_name, seq) WHERE actor = 'agent';
