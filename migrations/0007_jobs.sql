-- Jobs that have not ended. What a user sees of one is in `records`.
CREATE TABLE job_queue (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  due_at INTEGER NOT NULL,
  -- JSON: who started it, and how far it has come.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT;

-- The bytes of files, where there is no R2 bucket. What is known of a file is in `records`.
CREATE TABLE file_parts (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  position INTEGER NOT NULL,
  base64 TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id, position)
) STRICT;
