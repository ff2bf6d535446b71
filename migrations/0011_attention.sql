-- What each user has read of a business's inbox. The items themselves are worked out when they are asked for.
CREATE TABLE read_marks (
  workspace_id TEXT NOT NULL,
  user_id TEXT NOT NULL,
  item_id TEXT NOT NULL,
  -- The item is unread again once its own sorts after this.
  edition TEXT NOT NULL,
  PRIMARY KEY (workspace_id, user_id, item_id)
) STRICT, WITHOUT ROWID;

-- What a business's books have asked someone to do. It is the outbox from the business to its followers' plans: each
-- row holds only its matter's latest state, and takes a new `seq` whenever that changes.
CREATE TABLE matters (
  workspace_id TEXT NOT NULL,
  -- 'invoice:' or 'bill:' and its id, or 'month:' and its last day.
  id TEXT NOT NULL,
  seq INTEGER NOT NULL,
  -- 'due', 'waiting', 'done' or 'dropped'.
  standing TEXT NOT NULL,
  -- JSON.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX matters_in_order ON matters (workspace_id, seq);
CREATE INDEX matters_pending ON matters (workspace_id) WHERE standing IN ('due', 'waiting');

-- The users who want a business's matters in their plan.
CREATE TABLE followers (
  workspace_id TEXT NOT NULL,
  user_id TEXT NOT NULL,
  -- The last `seq` that is for them. It is 0 until the business has brought its matters up to date.
  told INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX followers_by_user ON followers (user_id);

-- These two are in a user's own workspace, and are saved with the tasks that they account for.
CREATE TABLE matters_heard (
  workspace_id TEXT NOT NULL,
  business_id TEXT NOT NULL,
  -- The last `seq` that the plan has taken in.
  heard INTEGER NOT NULL,
  PRIMARY KEY (workspace_id, business_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX matters_heard_by_business ON matters_heard (business_id);

-- It outlasts its task, so that a purged one does not come back.
CREATE TABLE matter_tasks (
  workspace_id TEXT NOT NULL,
  business_id TEXT NOT NULL,
  matter_id TEXT NOT NULL,
  -- JSON: the task's id, and the matter as the plan last saw it.
  doc TEXT NOT NULL,
  PRIMARY KEY (workspace_id, business_id, matter_id)
) STRICT, WITHOUT ROWID;
