-- Every row of every bank file, with what became of it. A later file's rows are compared with these.
CREATE TABLE import_rows (
  workspace_id TEXT NOT NULL,
  job_id TEXT NOT NULL,
  -- Its place in the order that rows are posted.
  position INTEGER NOT NULL,
  ledger_id TEXT NOT NULL,
  -- These two are null if it could not be read.
  date TEXT,
  amount INTEGER,
  bank_id TEXT,
  format TEXT NOT NULL,
  outcome TEXT NOT NULL,
  -- Whether it stands for a line at the bank, so that the same row in another file is a duplicate.
  is_seen INTEGER NOT NULL,
  line_id TEXT,
  -- JSON: the row as tools return it.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, job_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX import_rows_seen ON import_rows (workspace_id, ledger_id, date) WHERE is_seen;
CREATE INDEX import_rows_by_bank_id ON import_rows (workspace_id, ledger_id, bank_id) WHERE is_seen AND bank_id IS NOT NULL;
CREATE INDEX import_rows_held ON import_rows (workspace_id, date) WHERE outcome = 'held';
