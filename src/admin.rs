//! The operator's verbs. The admin script runs them in this same wasm, beside the server rather than in it.

use serde_json::{Map, Value, json};

use crate::access::keys::{self, CreateKey, ResetLimit, RevokeKey};
use crate::access::links::{self, Newcomer};
use crate::access::people;
use crate::access::users::{self, User};
use crate::calls::{self, Host};
use crate::kernel::input::Arguments;
use crate::kernel::prelude::*;

/// Runs a verb with its options, a JSON object. The result is what to print.
pub async fn run(host: &dyn Host, verb: &str, options: &str) -> Result<String> {
    let mut options: Map<String, Value> = serde_json::from_str(options)?;
    let gate = host.gate();
    match verb {
        "add-user" => {
            let (id, statements) = Arguments::from(options).read::<Newcomer>()?.create(&gate);
            gate.db.batch(&statements).await?;
            return Ok(id);
        }
        "users" => {
            let users = gate.db.load(people::everyone()).await?;
            return Ok(users
                .iter()
                .map(|user| format!("{}  {:?}", user.id, user.name))
                .collect::<Vec<_>>()
                .join("\n"));
        }
        _ => {}
    }
    let user = match options.shift_remove("user") {
        Some(id) => host.db().load(users::by_id(id.as_str().unwrap_or_default())).await?,
        None => host.db().load(users::operator()).await?,
    };

    let user =
        user.ok_or_else(|| Error::not_found("There is no such user. `npm start` creates the first."))?;
    match verb {
        "key" => Ok(change::<CreateKey>(host, user, options).await?.key),
        "sign-in-link" => {
            let (link, insert) = links::issue(&host.config().base_url, &gate.ids, gate.now, &user.id, None);
            gate.db.batch(&[insert]).await?;
            Ok(link.url)
        }
        "keys" => {
            let keys = host.db().load(keys::all(&user.id)).await?;
            Ok(format!("{:#}", json!(keys)))
        }
        "revoke-key" => change::<RevokeKey>(host, user, options).await.map(|_| "The key is revoked.".into()),
        "reset-limit" => {
            change::<ResetLimit>(host, user, options).await.map(|_| "The key's limits start afresh.".into())
        }
        _ => Err(Error::invalid(format!("There is no verb {verb:?}."))),
    }
}

async fn change<T: ChangeTool>(
    host: &dyn Host,
    user: User,
    arguments: Map<String, Value>,
) -> Result<T::Output> {
    calls::change_aside(host, &user.in_person(Actor::Cli), Arguments::from(arguments).read::<T>()?).await
}
