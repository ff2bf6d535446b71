-- What the owner lets one key or connection do. `tool` may be '*'.
CREATE TABLE policies (
  workspace_id TEXT NOT NULL,
  credential_id TEXT NOT NULL,
  tool TEXT NOT NULL,
  -- 'allow', 'ask' or 'deny'.
  rule TEXT NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, credential_id, tool)
) STRICT, WITHOUT ROWID;

-- Erased 90 days after it expires, or with its task.
CREATE TABLE approvals (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  credential_id TEXT,
  -- For one that a policy asked for: a hash of the tool and its arguments.
  fingerprint TEXT,
  -- And a hash of what the call would have done then. It runs only if it would still do that.
  digest TEXT,
  subject_id TEXT,
  expires_at INTEGER NOT NULL,
  decided_at INTEGER,
  -- JSON: what the call would have changed when it was asked.
  preview TEXT,
  -- JSON: the approval as tools return it.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT;
CREATE INDEX approvals_by_expiry ON approvals (workspace_id, expires_at);
CREATE INDEX approvals_by_call ON approvals (workspace_id, fingerprint, expires_at) WHERE fingerprint IS NOT NULL;
CREATE INDEX approvals_by_subject ON approvals (workspace_id, subject_id, id) WHERE subject_id IS NOT NULL;
CREATE INDEX approvals_decided ON approvals (workspace_id, decided_at) WHERE decided_at IS NOT NULL;
