//! The secret address at which calendar apps read a user's plan.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::users::{self, User};
use crate::kernel::history::Event;
use crate::kernel::prelude::*;
use crate::kernel::secret;

const SEAL: &str = "feed";

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Feed {
    pub url: String,
    pub webcal_url: String,
    pub google_calendar_url: String,
    pub created_at: Millis,
}

#[derive(Serialize, JsonSchema)]
pub struct FeedState {
    pub feed: Option<Feed>,
}

impl Feed {
    fn new(cx: Context, token: &str, created_at: Millis) -> Self {
        let url = format!("{}/cal/{token}.ics", cx.base_url);
        let webcal_url = format!("webcal://{}", url.split_once("://").unwrap_or_default().1);
        let address: String = url::form_urlencoded::byte_serialize(webcal_url.as_bytes()).collect();
        Self {
            url,
            webcal_url,
            google_calendar_url: format!("https://calendar.google.com/calendar/r?cid={address}"),
            created_at,
        }
    }
}

/// It is looked up by its hash, so the time taken says nothing of any real token.
pub fn owner(token: &str) -> Query<Option<User>> {
    users::select(sql!(
        "api_access AND id = (SELECT workspace_id FROM feeds WHERE hash = ?)",
        secret::hash(token)
    ))
    .optional()
}

fn stored(workspace: &str) -> Query<Option<(String, Millis)>> {
    sql!("SELECT json_array(sealed, created_at) FROM feeds WHERE workspace_id = ?", workspace).optional()
}

async fn current(cx: Context<'_>) -> Result<Option<Feed>> {
    let open = |(sealed, created_at): (String, Millis)| {
        let lost = || {
            Error::precondition(
                "The feed's address was sealed under another SEALING_KEY, and cannot be shown. Replace it.",
            )
        };
        Ok(Feed::new(cx, &cx.site.unseal::<String>(SEAL, &sealed).ok_or_else(lost)?, created_at))
    };
    cx.load(stored(cx.workspace)).await?.map(open).transpose()
}

fn issue(change: &mut Change, action: &'static str) -> Result<FeedState> {
    let mut bytes = [0; 33];
    change.ids.random().fill(&mut bytes);
    let token = URL_SAFE_NO_PAD.encode(bytes);
    let sealed = change.site.seal(SEAL, &token)?;
    change.execute(sql!(
        "INSERT OR REPLACE INTO feeds VALUES (?, ?, ?, ?)",
        change.workspace,
        secret::hash(&token),
        sealed,
        change.now
    ));
    change.record(Event::account(action, None, None));
    Ok(FeedState { feed: Some(Feed::new(change.context, &token, change.now)) })
}

#[derive(Deserialize, JsonSchema)]
pub struct GetFeed {}

impl ReadTool for GetFeed {
    const ABOUT: About = About::new(
        Scope::ManagePlan,
        "get_feed",
        "Calendar feed",
        "The feed's address, or null while it is off.",
    );
    type Output = FeedState;

    async fn run(self, cx: Context<'_>) -> Result<FeedState> {
        Ok(FeedState { feed: current(cx).await? })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct EnableFeed {}

impl ChangeTool for EnableFeed {
    const ABOUT: About = About::new(
        Scope::ManagePlan,
        "enable_feed",
        "Enable calendar feed",
        "Turns the feed on, keeping any address that it has.",
    );
    type Output = FeedState;

    async fn run(self, change: &mut Change<'_>) -> Result<FeedState> {
        match current(change.context).await? {
            None => issue(change, "calendarFeed.create"),
            feed => Ok(FeedState { feed }),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RotateFeed {}

impl ChangeTool for RotateFeed {
    const ABOUT: About = About::new(
        Scope::ManagePlan,
        "rotate_feed",
        "Replace calendar feed",
        "Gives the feed a new address. The old one stops at once.",
    )
    .additive();
    type Output = FeedState;

    async fn run(self, change: &mut Change<'_>) -> Result<FeedState> {
        issue(change, "calendarFeed.rotate")
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct RevokeFeed {}

#[derive(Serialize, JsonSchema)]
pub struct RevokedFeed {
    revoked: bool,
}

impl ChangeTool for RevokeFeed {
    const ABOUT: About =
        About::new(Scope::ManagePlan, "revoke_feed", "Revoke calendar feed", "Turns the feed off.")
            .destructive();
    type Output = RevokedFeed;

    async fn run(self, change: &mut Change<'_>) -> Result<RevokedFeed> {
        let revoked = change.load(stored(change.workspace)).await?.is_some();
        if revoked {
            change.execute(sql!("DELETE FROM feeds WHERE workspace_id = ?", change.workspace));
            change.record(Event::account("calendarFeed.revoke", None, None));
        }
        Ok(RevokedFeed { revoked })
    }
}
