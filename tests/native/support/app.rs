//! An OAuth client.

use std::collections::HashMap;
use std::rc::Rc;

use daybook::kernel::secret;
use serde_json::{Value, json};

use super::browser::{Browser, FORM, encode};
use super::client::Client;
use super::world::{Reply, World};

pub const VERIFIER: &str = "a-verifier-of-at-least-forty-three-characters";
pub const CALLBACK: &str = "https://claude.ai/api/mcp/auth_callback";

pub struct App {
    pub world: Rc<World>,
    pub id: String,
    pub redirect: String,
}

/// The parameters that a redirect carries.
#[track_caller]
pub fn sent_back(reply: &Reply) -> Value {
    assert_eq!(reply.status, 303, "{}", reply.text);
    json!(url::Url::parse(reply.header("location")).unwrap().query_pairs().collect::<HashMap<_, _>>())
}

/// `usual` with `changes` over it. An empty value removes a field.
fn merged(usual: &[(&str, &str)], changes: &[(&str, &str)]) -> String {
    let kept = usual.iter().filter(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
    encode(&kept.chain(changes).filter(|(_, value)| !value.is_empty()).copied().collect::<Vec<_>>())
}

pub fn register(world: &World, changes: Value) -> Reply {
    let mut metadata = json!({
        "client_name": "Claude", "redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none",
        "grant_types": ["authorization_code", "refresh_token"],
    });
    metadata.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    world.request("POST", "/oauth2/register", &[("content-type", "application/json")], metadata.to_string())
}

impl App {
    #[track_caller]
    pub fn registered(world: &Rc<World>, changes: Value) -> Self {
        let reply = register(world, changes);
        assert_eq!(reply.status, 201, "{}", reply.text);
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        Self {
            world: world.clone(),
            id: text(&reply.json["client_id"]),
            redirect: text(&reply.json["redirect_uris"][0]),
        }
    }

    pub fn consent_url(&self, changes: &[(&str, &str)]) -> String {
        let usual = [
            ("response_type", "code"),
            ("client_id", &self.id),
            ("redirect_uri", &self.redirect),
            ("state", "s t&e"),
            ("code_challenge", &secret::hash(VERIFIER)),
            ("code_challenge_method", "S256"),
            ("scope", "tasks:read tasks:write"),
        ];
        format!("/oauth2/authorize?{}", merged(&usual, changes))
    }

    /// The owner allows it with every box ticked.
    #[track_caller]
    pub fn code(&self, changes: &[(&str, &str)]) -> String {
        let all = [
            ("decision", "allow"),
            ("scope", "tasks:read"),
            ("scope", "tasks:write"),
            ("scope", "offline_access"),
        ];
        let answer = sent_back(&Browser::signed_in(&self.world).post(&self.consent_url(changes), &all));
        answer["code"].as_str().unwrap_or_else(|| panic!("{answer}")).into()
    }

    pub fn post(&self, path: &str, usual: &[(&str, &str)], changes: &[(&str, &str)]) -> Reply {
        self.world.request(
            "POST",
            path,
            &[FORM],
            merged(&[&[("client_id", self.id.as_str())], usual].concat(), changes),
        )
    }

    pub fn redeem(&self, code: &str, changes: &[(&str, &str)]) -> Reply {
        let usual = [
            ("grant_type", "authorization_code"),
            ("code", code),
            ("code_verifier", VERIFIER),
            ("redirect_uri", &self.redirect),
        ];
        self.post("/oauth2/mcp/token", &usual, changes)
    }

    pub fn refresh(&self, tokens: &Value, changes: &[(&str, &str)]) -> Reply {
        let usual =
            [("grant_type", "refresh_token"), ("refresh_token", tokens["refresh_token"].as_str().unwrap())];
        self.post("/oauth2/mcp/token", &usual, changes)
    }

    #[track_caller]
    pub fn connect(&self, changes: &[(&str, &str)]) -> Value {
        let reply = self.redeem(&self.code(changes), &[]);
        assert_eq!(reply.status, 200, "{}", reply.text);
        reply.json
    }

    pub fn client(&self, tokens: &Value) -> Client {
        Client { world: self.world.clone(), token: tokens["access_token"].as_str().unwrap().into() }
    }

    pub fn works(&self, tokens: &Value) -> bool {
        self.client(tokens).raw_call("get_settings", json!({})).status == 200
    }
}
