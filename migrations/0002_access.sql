CREATE TABLE users (
  -- Also the id of the user's own workspace.
  id TEXT PRIMARY KEY REFERENCES workspaces (id),
  name TEXT NOT NULL,
  is_operator INTEGER NOT NULL,
  timezone TEXT NOT NULL,
  -- Random, and replaced whenever anything changes that the Worker may have cached about this user.
  stamp TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX one_operator ON users (is_operator) WHERE is_operator = 1;

CREATE TABLE api_keys (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  -- SHA-256 of the key, which is itself never stored.
  hash TEXT NOT NULL UNIQUE,
  -- The name of the Limiter that counts this key's calls. A key made by a key uses its parent's.
  limiter TEXT NOT NULL,
  -- JSON: the key as it is listed.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT, WITHOUT ROWID;
