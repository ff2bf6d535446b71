-- Every secret here is random, and stored only as its SHA-256 in a column named `hash`.

CREATE TABLE users (
  -- Also the id of the user's own workspace.
  id TEXT PRIMARY KEY REFERENCES workspaces (id),
  name TEXT NOT NULL,
  is_operator INTEGER NOT NULL,
  timezone TEXT NOT NULL,
  -- Random, and replaced whenever anything changes that the Worker may have cached about this user.
  stamp TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  -- The operator's switch. While it is 0, the user's keys and connections are refused.
  api_access INTEGER NOT NULL DEFAULT 1,
  -- JSON, while the user's agents are paused.
  pause TEXT,
  -- JSON: the tools that the user no longer wants to confirm.
  standing_approvals TEXT NOT NULL DEFAULT '[]',
  -- Wrong approval codes typed since `guessing_since`.
  guesses INTEGER NOT NULL DEFAULT 0,
  guessing_since INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX one_operator ON users (is_operator) WHERE is_operator = 1;

CREATE TABLE members (
  -- A business.
  workspace_id TEXT NOT NULL,
  user_id TEXT NOT NULL,
  -- 'viewer', 'member' or 'admin'.
  role TEXT NOT NULL,
  PRIMARY KEY (workspace_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_user ON members (user_id, role);

-- A firm belongs to no workspace. A change to it replaces the stamps of all its people, so that of two changes
-- decided at once, the guard turns the later one down.
CREATE TABLE firms (id TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE firm_members (
  firm_id TEXT NOT NULL,
  user_id TEXT NOT NULL,
  -- Their role in the firm, and in each of its clients.
  role TEXT NOT NULL,
  PRIMARY KEY (firm_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX firm_members_by_user ON firm_members (user_id, role);

CREATE TABLE firm_clients (
  firm_id TEXT NOT NULL,
  workspace_id TEXT NOT NULL,
  -- The business's admin who let the firm in. The row is deleted when they are no longer one.
  granted_by TEXT NOT NULL,
  PRIMARY KEY (firm_id, workspace_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX firm_clients_by_business ON firm_clients (workspace_id);

CREATE TABLE api_keys (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  hash TEXT NOT NULL UNIQUE,
  -- The name of the Limiter that counts this key's calls. A key made by a key uses its parent's.
  limiter TEXT NOT NULL,
  -- JSON: the key as it is listed.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT, WITHOUT ROWID;

-- Deleted when used. A sign-in link lasts an hour, and an invitation a week.
CREATE TABLE links (
  -- The user whom it signs in, or who sent the invitation.
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  hash TEXT NOT NULL UNIQUE,
  -- Set for an invitation.
  invitee TEXT,
  -- Set for an invitation to a business, which is deleted too when its sender is no longer an admin there.
  business_id TEXT,
  role TEXT,
  expires_at INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT, WITHOUT ROWID;

CREATE INDEX links_by_business ON links (business_id) WHERE business_id IS NOT NULL;

-- A browser that is signed in, for 60 days.
CREATE TABLE sessions (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  hash TEXT NOT NULL UNIQUE,
  device TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE passkeys (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  -- These two are base64url, the key as SubjectPublicKeyInfo.
  credential_id TEXT NOT NULL UNIQUE,
  public_key TEXT NOT NULL,
  name TEXT NOT NULL,
  sign_count INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  -- When the last challenge that it answered was issued. Only a later one is accepted.
  last_used_at INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT, WITHOUT ROWID;

-- One consent to one OAuth client. It lasts as long as any of its tokens.
CREATE TABLE connections (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  limiter TEXT NOT NULL,
  -- Null until its code is exchanged.
  last_used_at INTEGER,
  expires_at INTEGER NOT NULL,
  -- Whether the client may be asked to open an approval's page.
  elicits INTEGER NOT NULL,
  -- JSON: the client, and what was granted.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT, WITHOUT ROWID;

-- A code lasts 5 minutes, an access token an hour, a refresh token 60 days. One that was spent is kept, so that
-- its reuse is recognised.
CREATE TABLE tokens (
  hash TEXT PRIMARY KEY,
  workspace_id TEXT NOT NULL,
  connection_id TEXT NOT NULL,
  -- 'code', 'access' or 'refresh'.
  kind TEXT NOT NULL,
  -- JSON: its scopes and audience, and a code's PKCE challenge.
  doc TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  spent_at INTEGER,
  FOREIGN KEY (workspace_id, connection_id) REFERENCES connections ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX tokens_by_connection ON tokens (workspace_id, connection_id, expires_at);

-- A consent page that waits 10 minutes for its code to be typed on another device. Strangers can cause
-- these, and nothing else, so their number is capped.
CREATE TABLE waiting_consents (
  id TEXT PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  address TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  -- JSON: what is asked for, and from where.
  doc TEXT NOT NULL,
  -- JSON: who decided, and what they granted.
  decision TEXT
) STRICT, WITHOUT ROWID;
CREATE INDEX waiting_by_address ON waiting_consents (address, started_at);
CREATE INDEX waiting_by_age ON waiting_consents (started_at);

-- The secret address of a user's calendar. It must be shown again, so it is also kept encrypted.
CREATE TABLE feeds (
  workspace_id TEXT PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  sealed TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The variables of the last deployment, which the next one starts from.
CREATE TABLE deployment (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;
