-- Every row of every bank file, with what became of it. A later file's rows are compared with these.
CREATE TABLE import_rows (
  workspace_id TEXT NOT NULL,
  job_id TEXT NOT NULL,
  -- The order that rows are posted in, which is oldest first.
  position INTEGER NOT NULL,
  -- Where it is in the file.
  number INTEGER NOT NULL,
  ledger_id TEXT NOT NULL,
  format TEXT NOT NULL,
  -- These are null if it is no line.
  date TEXT,
  amount INTEGER,
  description TEXT,
  bank_id TEXT,
  outcome TEXT NOT NULL,
  -- Whether it stands for a line at the bank, so that the same row in another file is a duplicate.
  is_seen INTEGER NOT NULL,
  line_id TEXT,
  hold TEXT,
  reason TEXT,
  -- JSON: the ids of the lines that a held row may be.
  candidates TEXT,
  PRIMARY KEY (workspace_id, job_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX import_rows_seen ON import_rows (workspace_id, ledger_id, date) WHERE is_seen;
CREATE INDEX import_rows_by_bank_id ON import_rows (workspace_id, ledger_id, bank_id) WHERE is_seen AND bank_id IS NOT NULL;
CREATE INDEX import_rows_held ON import_rows (workspace_id, job_id, number, date) WHERE outcome = 'held';
CREATE INDEX import_rows_claimed ON import_rows (workspace_id, line_id) WHERE outcome = 'claimed';
