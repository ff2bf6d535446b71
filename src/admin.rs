//! The operator's verbs. The admin script runs them in this same wasm, beside the server rather than in it.

use async_trait::async_trait;
use serde_json::{Map, Value, json};

use crate::access::keys::{self, CreateKey, NewKey, ResetLimit, RevokeKey};
use crate::access::users::{self, User, UserName};
use crate::calls::{Alarm, Host, Submission, Verdict, Writer};
use crate::kernel::ids::Ids;
use crate::kernel::input::Arguments;
use crate::kernel::prelude::*;
use crate::kernel::tool::Answer;

/// Runs a verb with its options, a JSON object. The result is what to print.
pub async fn run(host: &dyn Host, verb: &str, options: &str) -> Result<String> {
    let mut options: Map<String, Value> = serde_json::from_str(options)?;
    if verb == "add-user" {
        return add_user(host, Arguments::from(options).read()?).await;
    }
    let user = match options.shift_remove("user") {
        Some(id) => host.db().load(users::by_id(id.as_str().unwrap_or_default())).await?,
        None => host.db().load(users::operator()).await?,
    };
    if verb == "owner" {
        return Ok(user.map(|user| user.id).unwrap_or_default());
    }
    let user =
        user.ok_or_else(|| Error::not_found("There is no such user. `npm start` creates the first."))?;
    match verb {
        "key" => {
            Ok(serde_json::from_str::<NewKey>(&change::<CreateKey>(host, user, options).await?.json)?.key)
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

#[derive(Deserialize)]
struct NewUser {
    name: UserName,
    timezone: Option<Zone>,
}

async fn add_user(host: &dyn Host, user: NewUser) -> Result<String> {
    let ids = Ids::new(host.random(), host.now());
    users::create(host.db(), &ids, host.now(), &user.name, user.timezone.unwrap_or(Zone::UTC)).await
}

/// Takes the ordinary path with a `Writer` of its own. The commit's guard keeps it safe beside the server's.
async fn change<T: ChangeTool>(host: &dyn Host, user: User, arguments: Map<String, Value>) -> Result<Answer> {
    let submission = Submission {
        id: Ids::new(host.random(), host.now()).next(),
        workspace: user.id.clone(),
        access: user.in_person(Actor::Cli).into(),
        tool: T::ABOUT.name.into(),
        arguments: Value::from(arguments).to_string(),
    };
    match Writer::default().submit(host, &NoAlarm, &submission).await.verdict {
        Verdict::Checked(result) => result,
        Verdict::Unchecked(error) => Err(error),
        Verdict::StaleAccess => Err(Error::conflict("The account changed at the same moment. Try again.")),
    }
}

/// The server's next change or sweep sets the real alarm from what the commit stored.
struct NoAlarm;

#[async_trait(?Send)]
impl Alarm for NoAlarm {
    async fn set(&self, _: Millis) -> Result<()> {
        Ok(())
    }
}
