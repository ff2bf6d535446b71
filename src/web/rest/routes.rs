//! Which tool each method and path calls.

use http::StatusCode;

pub struct Route {
    pub method: &'static str,
    /// A segment in braces is the argument of that name.
    pub path: &'static str,
    pub tool: &'static str,
    pub status: StatusCode,
    /// An argument that is always null.
    pub clears: Option<&'static str>,
    /// The arguments in its query that are lists.
    pub lists: &'static [&'static str],
}

const fn route(method: &'static str, path: &'static str, tool: &'static str) -> Route {
    Route { method, path, tool, status: StatusCode::OK, clears: None, lists: &[] }
}

const fn creating(path: &'static str, tool: &'static str) -> Route {
    Route { status: StatusCode::CREATED, ..route("POST", path, tool) }
}

pub const OPENAPI: &str = "/api/v1/openapi.json";
/// The one path under which a browser's session may stand in for a key.
pub const GRANTS: &str = "/api/v1/oauth/grants";

#[rustfmt::skip]
pub const ROUTES: &[Route] = &[
    Route { lists: &["status", "labels"], ..route("GET", "/api/v1/tasks", "list_all") },
    creating("/api/v1/tasks", "add_task"),
    route("GET", "/api/v1/tasks/{taskId}", "get_task"),
    route("PATCH", "/api/v1/tasks/{taskId}", "update_task"),
    route("DELETE", "/api/v1/tasks/{taskId}", "delete_task"),
    route("POST", "/api/v1/tasks/{taskId}/complete", "complete_task"),
    route("POST", "/api/v1/tasks/{taskId}/status", "set_status"),
    route("POST", "/api/v1/tasks/{taskId}/reschedule", "reschedule_task"),
    route("POST", "/api/v1/tasks/{taskId}/now", "set_now"),
    route("POST", "/api/v1/tasks/{taskId}/archive", "archive_task"),
    route("POST", "/api/v1/tasks/{taskId}/restore", "restore_task"),
    route("POST", "/api/v1/tasks/{taskId}/check", "check_item"),
    route("POST", "/api/v1/tasks/{taskId}/comments", "add_comment"),
    route("POST", "/api/v1/tasks/{taskId}/claim", "claim_task"),
    route("POST", "/api/v1/tasks/{taskId}/claim/renew", "renew_claim"),
    route("POST", "/api/v1/tasks/{taskId}/release", "release_task"),
    route("POST", "/api/v1/tasks/{taskId}/accept", "accept_proposal"),
    route("POST", "/api/v1/tasks/{taskId}/merge", "merge_proposal"),
    route("POST", "/api/v1/tasks/{taskId}/reject", "reject_proposal"),
    route("POST", "/api/v1/claims/next", "claim_next"),
    route("POST", "/api/v1/changes", "apply_changes"),
    route("GET", "/api/v1/today", "list_today"),
    route("GET", "/api/v1/board", "board"),
    route("GET", "/api/v1/trash", "list_trash"),
    route("GET", "/api/v1/search", "search"),
    route("GET", "/api/v1/fetch", "fetch"),
    route("GET", "/api/v1/events", "list_events"),
    route("POST", "/api/v1/events/{eventId}/undo", "undo_change"),
    route("GET", "/api/v1/health", "plan_health"),
    route("GET", "/api/v1/brief", "agent_brief"),
    route("GET", "/api/v1/projects", "list_projects"),
    creating("/api/v1/projects", "add_project"),
    route("PATCH", "/api/v1/projects/{projectId}", "update_project"),
    route("DELETE", "/api/v1/projects/{projectId}", "delete_project"),
    route("GET", "/api/v1/approvals", "list_approvals"),
    creating("/api/v1/approvals", "request_approval"),
    route("GET", "/api/v1/approvals/{approvalId}", "get_approval"),
    route("POST", "/api/v1/approvals/{approvalId}/decide", "decide_approval"),
    route("GET", "/api/v1/agents", "get_agent_controls"),
    route("POST", "/api/v1/agents/pause", "pause_agents"),
    route("POST", "/api/v1/agents/policies", "set_tool_policy"),
    route("GET", "/api/v1/settings", "get_settings"),
    route("PATCH", "/api/v1/settings", "update_settings"),
    route("GET", "/api/v1/export", "export_plan"),
    route("GET", "/api/v1/export/backlog", "export_backlog"),
    route("POST", "/api/v1/import", "import_plan"),
    route("POST", "/api/v1/import/backlog", "import_backlog"),
    route("GET", "/api/v1/keys", "list_keys"),
    creating("/api/v1/keys", "create_key"),
    route("DELETE", "/api/v1/keys/{keyId}", "revoke_key"),
    route("GET", "/api/v1/oauth/grants", "list_connections"),
    route("DELETE", "/api/v1/oauth/grants/{id}", "revoke_connection"),
    route("GET", "/api/v1/webhooks", "list_webhooks"),
    creating("/api/v1/webhooks", "create_webhook"),
    route("GET", "/api/v1/webhooks/{id}", "get_webhook"),
    route("DELETE", "/api/v1/webhooks/{id}", "delete_webhook"),
    route("POST", "/api/v1/webhooks/{id}/enable", "enable_webhook"),
    route("GET", "/api/v1/webhooks/{id}/deliveries", "list_deliveries"),
    route("GET", "/calendar/feed", "get_feed"),
    route("POST", "/calendar/feed", "enable_feed"),
    route("POST", "/calendar/feed/rotate", "rotate_feed"),
    route("POST", "/calendar/feed/revoke", "revoke_feed"),
    Route { status: StatusCode::ACCEPTED, ..route("POST", "/api/v1/webhooks/{id}/test", "test_webhook") },
    Route { clears: Some("taskId"), ..route("DELETE", "/api/v1/now", "set_now") },
];

pub fn parameter(segment: &str) -> Option<&str> {
    segment.strip_prefix('{')?.strip_suffix('}')
}

impl Route {
    /// The path's arguments, still encoded, if it is this route's.
    pub fn matches<'a>(&self, path: &'a str) -> Option<Vec<(&'static str, &'a str)>> {
        let (mut given, mut arguments) = (path.split('/'), Vec::new());
        for wanted in self.path.split('/') {
            match (parameter(wanted), given.next()?) {
                (Some(name), value) if !value.is_empty() => arguments.push((name, value)),
                (_, segment) if segment == wanted => {}
                _ => return None,
            }
        }
        given.next().is_none().then_some(arguments)
    }

    pub fn most_body_bytes(&self) -> usize {
        if self.path.starts_with("/api/v1/import") { 2 << 20 } else { 256 << 10 }
    }
}
