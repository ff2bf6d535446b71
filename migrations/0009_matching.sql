-- A query uses one of these only if it spells the expression and the condition in just the same way.

CREATE INDEX lines_by_counterparty ON records (workspace_id, lower(doc ->> 'counterparty'), sort)
WHERE kind = 'transaction' AND status <> 'void' AND doc ->> 'counterparty' IS NOT NULL;

-- Open documents by the last digits of their number, which stay as they are however a bank writes the rest.
CREATE INDEX documents_by_serial ON records (
  workspace_id,
  substr(rtrim(key, 'abcdefghijklmnopqrstuvwxyz-/. '), length(rtrim(rtrim(key, 'abcdefghijklmnopqrstuvwxyz-/. '), '0123456789')) + 1)
) WHERE open_until = '9999-12-31';
