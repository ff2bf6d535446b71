-- `doc` is the task as tools return it. The columns before it are derived from it, for indexes and filters.
CREATE TABLE tasks (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  ref INTEGER NOT NULL,
  -- 'plan', 'archive' or 'trash'; for a proposal, 'inbox' or 'inbox-archive' in place of the first two.
  place TEXT NOT NULL,
  status TEXT NOT NULL,
  -- '' for none.
  project_id TEXT NOT NULL,
  parent_id TEXT,
  is_now INTEGER NOT NULL,
  is_blocked INTEGER NOT NULL,
  -- Whether it has a time or reminders of its own.
  may_ring INTEGER NOT NULL,
  priority TEXT,
  -- Sorts in schedule order, and begins with the due day.
  schedule TEXT NOT NULL,
  -- Sorts by priority in its first character, and then in due order.
  urgency TEXT NOT NULL,
  -- JSON, or null for none.
  depends_on TEXT,
  claim_expires_at INTEGER,
  completed_at INTEGER,
  deleted_at INTEGER,
  -- Each label as a line break and a JSON string.
  labels TEXT NOT NULL,
  -- A bit for each hash that no pair of adjacent bytes in `search` has.
  lacks_low INTEGER NOT NULL,
  lacks_high INTEGER NOT NULL,
  -- The searchable fields, case-folded.
  search TEXT NOT NULL,
  -- JSON: what the rules remember about the task and tools do not show.
  private TEXT NOT NULL,
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT;
CREATE UNIQUE INDEX tasks_by_ref ON tasks (workspace_id, ref);
-- Carries what filters look at, so that a search reads the rows of its hits alone.
CREATE INDEX tasks_by_schedule
  ON tasks (workspace_id, place, status, schedule, lacks_low, lacks_high, project_id, priority, is_blocked, labels, search);
CREATE INDEX tasks_by_project ON tasks (workspace_id, project_id, place, status, schedule) WHERE project_id <> '';
CREATE INDEX tasks_by_urgency ON tasks (workspace_id, urgency) WHERE place = 'plan' AND status IN ('todo', 'doing');
-- Open tasks that may not be ready, or may keep their parent from being so.
CREATE INDEX tasks_entangled ON tasks (workspace_id, parent_id)
  WHERE place = 'plan' AND status IN ('todo', 'doing') AND (is_blocked OR depends_on IS NOT NULL OR parent_id IS NOT NULL);
CREATE INDEX tasks_ringing ON tasks (workspace_id, schedule) WHERE may_ring AND place = 'plan' AND status IN ('todo', 'doing');
CREATE INDEX tasks_claimed ON tasks (workspace_id, claim_expires_at, ref)
  WHERE claim_expires_at IS NOT NULL AND place = 'plan';
CREATE INDEX tasks_by_parent ON tasks (workspace_id, parent_id, ref) WHERE parent_id IS NOT NULL;
CREATE INDEX tasks_done ON tasks (workspace_id, completed_at, ref) WHERE place = 'plan' AND status = 'done';
CREATE INDEX tasks_done_by_project ON tasks (workspace_id, project_id, completed_at, ref)
  WHERE project_id <> '' AND place = 'plan' AND status = 'done';
CREATE INDEX tasks_trashed ON tasks (workspace_id, deleted_at, ref) WHERE place = 'trash';
CREATE UNIQUE INDEX one_now_task ON tasks (workspace_id) WHERE is_now = 1;

-- Kept in each commit, so that totals cost nothing however many tasks there are.
CREATE TABLE task_counts (
  workspace_id TEXT NOT NULL,
  project_id TEXT NOT NULL,
  place TEXT NOT NULL,
  status TEXT NOT NULL,
  tasks INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, project_id, place, status)
) STRICT, WITHOUT ROWID;

-- The task that an outside record, or a row of an imported file, has already made.
CREATE TABLE task_sources (
  workspace_id TEXT NOT NULL,
  source TEXT NOT NULL,
  task_id TEXT NOT NULL,
  PRIMARY KEY (workspace_id, source)
) STRICT, WITHOUT ROWID;
CREATE INDEX task_sources_by_task ON task_sources (workspace_id, task_id);

CREATE TABLE projects (
  workspace_id TEXT NOT NULL,
  id TEXT NOT NULL,
  folded_name TEXT NOT NULL,
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX projects_by_name ON projects (workspace_id, folded_name);

-- A missing row has its default value.
CREATE TABLE plan_settings (
  workspace_id TEXT NOT NULL,
  name TEXT NOT NULL,
  -- JSON.
  value TEXT NOT NULL,
  PRIMARY KEY (workspace_id, name)
) STRICT, WITHOUT ROWID;
