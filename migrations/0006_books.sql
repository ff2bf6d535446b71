-- Amounts are whole minor units, with debits positive. Days are YYYY-MM-DD.

-- A business and all that it keeps, except its journal. The columns before `doc` are derived from it.
CREATE TABLE records (
  workspace_id TEXT NOT NULL,
  -- The business's own record has the id of its workspace.
  id TEXT NOT NULL,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  -- What lists are ordered by: a day, a name or a code.
  sort TEXT NOT NULL,
  -- Its number, name or code, folded.
  key TEXT,
  contact_id TEXT,
  -- A bank line's ledger, or a payment's document.
  parent_id TEXT,
  -- A document's balance, or a bank line's uncategorised part.
  amount INTEGER NOT NULL,
  due TEXT,
  -- JSON: each [last day, due date] that held in months since closed.
  earlier_dues TEXT,
  -- For a posted document: the day that it was settled, or 9999-12-31 while it is not.
  open_until TEXT,
  -- JSON: each [day, change] of a posted document's balance, in order.
  moves TEXT,
  search TEXT NOT NULL,
  -- JSON: the ids of the records and entries that a change to it may need.
  links TEXT NOT NULL,
  -- JSON: the record as tools return it.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT;
CREATE INDEX records_in_order ON records (workspace_id, kind, sort, id);
CREATE INDEX records_by_status ON records (workspace_id, kind, status, sort, id);
CREATE INDEX records_by_key ON records (workspace_id, key) WHERE key IS NOT NULL;
CREATE INDEX records_by_contact ON records (workspace_id, contact_id, kind, sort, id) WHERE contact_id IS NOT NULL;
CREATE INDEX records_by_parent ON records (workspace_id, parent_id, kind, sort, id) WHERE parent_id IS NOT NULL;
CREATE INDEX records_open ON records (workspace_id, kind, open_until, amount) WHERE open_until IS NOT NULL;

-- Kept by each commit, so that a list's total costs no scan. Entries and each user's audit rows are counted too.
CREATE TABLE record_counts (
  workspace_id TEXT NOT NULL,
  kind TEXT NOT NULL,
  status TEXT NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, kind, status)
) STRICT, WITHOUT ROWID;

-- One row for each business that a user reaches, with the strongest of their roles there. The names of the roles sort
-- strongest first. The grouping is inside a subquery, or SQLite would work it out for all users to find one.
CREATE VIEW memberships AS
SELECT users.id AS user_id, json_object(
  'id', records.id, 'name', doc -> 'name', 'role', held.value ->> 0, 'own_role', held.value ->> 1,
  'currency', doc -> 'currency', 'timezone', doc -> 'timezone', 'fiscal_year_start', doc -> 'fiscal_year_start'
) AS doc
FROM users
CROSS JOIN json_each((
  SELECT json_group_object(workspace_id, json_array(role, own_role)) FROM (
    SELECT workspace_id, min(role) AS role, min(own_role) AS own_role FROM (
      SELECT workspace_id, role, role AS own_role FROM members WHERE user_id = users.id
      UNION ALL
      SELECT workspace_id, role, NULL FROM firm_members CROSS JOIN firm_clients USING (firm_id) WHERE user_id = users.id)
    GROUP BY workspace_id))) held
CROSS JOIN records ON records.workspace_id = held.key AND records.id = held.key;

-- Rows here and in `postings` are only ever inserted.
CREATE TABLE entries (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  date TEXT NOT NULL,
  source TEXT NOT NULL,
  reverses TEXT,
  search TEXT NOT NULL,
  -- JSON: each [key, amount] that it adds to `balances` beside its postings.
  tallies TEXT NOT NULL,
  -- JSON: the entry as tools return it, less its ledgers' names.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT;
CREATE INDEX entries_by_date ON entries (workspace_id, date, id);
CREATE INDEX entries_by_hand ON entries (workspace_id, date, id) WHERE source = 'manual';
CREATE UNIQUE INDEX entries_reversed_once ON entries (workspace_id, reverses) WHERE reverses IS NOT NULL;

CREATE TABLE postings (
  workspace_id TEXT NOT NULL,
  ledger_id TEXT NOT NULL,
  date TEXT NOT NULL,
  entry_id TEXT NOT NULL,
  position INTEGER NOT NULL,
  amount INTEGER NOT NULL,
  contact_id TEXT,
  PRIMARY KEY (workspace_id, ledger_id, date, entry_id, position)
) STRICT, WITHOUT ROWID;

-- What moved in each month and on each day, so that no statement reads the postings.
CREATE TABLE balances (
  workspace_id TEXT NOT NULL,
  -- 'M2026-03', 'D2026-03-31', or 'T' for all time.
  period TEXT NOT NULL,
  -- A ledger's id, or the name of a figure that no ledger holds, such as the sales at one rate of tax.
  key TEXT NOT NULL,
  accrual INTEGER NOT NULL,
  -- The part of `accrual` that was posted against Opening Balances.
  opening INTEGER NOT NULL,
  cash INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, period, key)
) STRICT, WITHOUT ROWID;

-- One row for each record that a call changed.
CREATE TABLE audit (
  workspace_id TEXT NOT NULL,
  -- About the instant in microseconds, and never repeated.
  seq INTEGER NOT NULL,
  entity_id TEXT NOT NULL,
  user_id TEXT NOT NULL,
  -- JSON: the row as tools return it.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, seq)
) STRICT;
CREATE INDEX audit_by_entity ON audit (workspace_id, entity_id, seq);
CREATE INDEX audit_by_user ON audit (workspace_id, user_id, seq);
