-- An account's lines, by the reconciliation that froze them and by their tick.
CREATE INDEX lines_by_reconciliation
ON records (workspace_id, parent_id, doc ->> 'reconciliation_id', doc ->> 'reconciled', sort, id, doc ->> 'amount_cents')
WHERE kind = 'transaction' AND status <> 'void';

-- What a merchant was paid, or paid, before a given line.
CREATE INDEX lines_by_merchant_history
ON records (workspace_id, doc ->> 'merchant', doc ->> 'amount_cents' > 0, sort, id, doc ->> 'amount_cents')
WHERE kind = 'transaction' AND status <> 'void';

-- The rows of the file that a reconciliation is checked against.
CREATE TABLE statement_rows (
  workspace_id TEXT NOT NULL,
  reconciliation_id TEXT NOT NULL,
  -- Its place in the statement, oldest first, from 1.
  position INTEGER NOT NULL,
  date TEXT NOT NULL,
  amount INTEGER NOT NULL,
  description TEXT NOT NULL,
  -- JSON: the ids of the lines that it is not.
  rejected TEXT NOT NULL,
  PRIMARY KEY (workspace_id, reconciliation_id, position)
) STRICT, WITHOUT ROWID;

-- Approved matches. A line has at most one, and is ticked while it does. Proposals are never stored.
CREATE TABLE statement_matches (
  workspace_id TEXT NOT NULL,
  line_id TEXT NOT NULL,
  reconciliation_id TEXT NOT NULL,
  position INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, line_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX statement_matches_by_row ON statement_matches (workspace_id, reconciliation_id, position);
