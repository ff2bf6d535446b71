//! Firms: who has access through one, and what it sees of its clients.

mod access;
mod overview;

use super::shop::*;
use crate::support::*;

/// A new user, with a key of their own.
pub fn person(shop: &Shop, name: &str) -> Client {
    let user = shop.world.admin("add-user", json!({ "name": name })).unwrap();
    shop.world.keeper(json!({ "user": user }))
}

#[test]
fn plain_words_find_the_tools() {
    let shop = Shop::new();
    for (query, tool) in [
        ("how are all my clients doing", "get_firm_client_overview"),
        ("add a client to my firm", "save_firm"),
        ("end the accounting firm's access", "remove_firm"),
        ("what did my staff change across clients", "get_firm_user_activity"),
        ("what needs my attention", "list_attention_items"),
        ("show my notifications", "list_notifications"),
        ("mark everything as read", "mark_all_attention_read"),
        ("put overdue invoices in my plan as tasks", "set_plan_proposals"),
    ] {
        let found = each(&shop.ok("search_tools", json!({ "query": query }))["tools"], "name");
        assert!(list(&found).iter().take(3).any(|name| name == tool), "{query}: {found}");
    }
}
