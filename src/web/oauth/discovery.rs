//! The metadata of RFC 8414 and RFC 9728.

use serde_json::{Value, json};

use super::{AUTHORIZE, REGISTER, REVOKE, TOKEN};
use crate::access::oauth::Scopes;
use crate::access::oauth::client::{AUTH_METHODS, GRANT_TYPES};
use crate::calls::Profile;
use crate::calls::config::Config;

pub fn document(config: &Config, path: &str) -> Option<Value> {
    let base = &config.base_url;
    if path == "/.well-known/oauth-authorization-server" {
        return Some(json!({
            "issuer": base,
            "authorization_endpoint": format!("{base}{AUTHORIZE}"),
            "token_endpoint": format!("{base}{TOKEN}"),
            "registration_endpoint": format!("{base}{REGISTER}"),
            "revocation_endpoint": format!("{base}{REVOKE}"),
            "scopes_supported": Scopes::SUPPORTED,
            "response_types_supported": ["code"],
            "grant_types_supported": GRANT_TYPES,
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": AUTH_METHODS,
            "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
            "client_id_metadata_document_supported": config.offers_client_documents,
            "authorization_response_iss_parameter_supported": true,
        }));
    }
    let profile = match path.strip_prefix("/.well-known/oauth-protected-resource")? {
        "" => Profile::Default,
        endpoint => Profile::at(endpoint)?,
    };
    Some(json!({
        "resource": format!("{base}{}", profile.path()),
        "resource_name": "Daybook",
        "authorization_servers": [base],
        "scopes_supported": profile.scopes(),
        "bearer_methods_supported": ["header"],
    }))
}
