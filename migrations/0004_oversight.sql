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

-- In the workspace of the user who decides it, even if its call acts in a business. Erased 90 days after
-- it expires, or with its task.
CREATE TABLE approvals (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  credential_id TEXT,
  -- For a call of the books: the workspace that it would act in.
  books_id TEXT,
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

-- A question that a client is putting to its user. It lasts 15 minutes, and is deleted when answered.
CREATE TABLE confirmations (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  credential_id TEXT,
  -- As for an approval.
  fingerprint TEXT NOT NULL,
  digest TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT, WITHOUT ROWID;
