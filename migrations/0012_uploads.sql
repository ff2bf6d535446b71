-- The records of an uploaded file that wait for their job, and the invoices that failed, for a retry.
CREATE TABLE upload_items (
  workspace_id TEXT NOT NULL,
  job_id TEXT NOT NULL,
  -- Which step of the job saves it, or -1 once it has failed.
  batch INTEGER NOT NULL,
  first_row INTEGER NOT NULL,
  -- JSON: the record as it was read.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, job_id, batch, first_row)
) STRICT;

-- What each uploaded reference became, so that none is saved twice.
CREATE TABLE upload_keys (
  workspace_id TEXT NOT NULL,
  -- A hash of the kind of record and its reference.
  key TEXT NOT NULL,
  -- A hash of what its rows said.
  digest TEXT NOT NULL,
  record_id TEXT NOT NULL,
  PRIMARY KEY (workspace_id, key)
) STRICT, WITHOUT ROWID;
