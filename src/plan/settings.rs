//! The plan's settings. The time zone is kept with the user, since every call needs it.

use chrono::NaiveTime;

use super::task::MinutesBefore;
use crate::access::users;
use crate::kernel::history::Event;
use crate::kernel::prelude::*;

const SETTINGS: Table = Table::new("plan_settings", &["name"], &["value"]);

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub timezone: Zone,
    pub summary_time: ClockTime,
    pub default_reminder_minutes: Vec<MinutesBefore>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    summary_time: Option<ClockTime>,
    default_reminder_minutes: Option<Vec<MinutesBefore>>,
}

pub(super) async fn load(cx: Context<'_>) -> Result<Settings> {
    let rows = sql!(
        "SELECT json_group_object(name, json(value)) FROM plan_settings WHERE workspace_id = ?",
        cx.workspace
    );
    let stored: Stored = cx.load(rows.one()).await?;
    Ok(Settings {
        timezone: cx.caller.timezone,
        summary_time: stored
            .summary_time
            .unwrap_or(ClockTime(NaiveTime::from_hms_opt(5, 0, 0).unwrap_or_default())),
        default_reminder_minutes: stored.default_reminder_minutes.unwrap_or(vec![Whole::LEAST]),
    })
}

#[derive(Deserialize, JsonSchema)]
pub struct GetSettings {}

impl ReadTool for GetSettings {
    const ABOUT: About = About::new(
        Scope::PlanRead,
        "get_settings",
        "Settings",
        "The time zone that days and times are in, the morning summary's time and the default reminders.",
    );
    type Output = Settings;

    async fn run(self, cx: Context<'_>) -> Result<Settings> {
        load(cx).await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateSettings {
    timezone: Option<Zone>,
    summary_time: Option<ClockTime>,
    /// Minutes before a timed task that has no reminders of its own
    default_reminder_minutes: Option<List<MinutesBefore, 100>>,
}

impl ChangeTool for UpdateSettings {
    const ABOUT: About = About::new(
        Scope::PlanWrite,
        "update_settings",
        "Update settings",
        "Changes the owner's settings. A new time zone changes what today is; due days and times stay as written.",
    )
    .destructive();
    type Output = Settings;

    async fn run(self, change: &mut Change<'_>) -> Result<Settings> {
        let before = load(change.context).await?;
        let mut minutes =
            self.default_reminder_minutes.map_or(before.default_reminder_minutes.clone(), |given| given.0);
        minutes.sort();
        minutes.dedup();
        let settings = Settings {
            timezone: self.timezone.unwrap_or(before.timezone),
            summary_time: self.summary_time.unwrap_or(before.summary_time),
            default_reminder_minutes: minutes,
        };
        let Some(event) = Event::account_edit("settings.update", &before, &settings)? else {
            return Ok(settings);
        };
        for (name, value) in event.after.iter().flatten() {
            match name.as_str() {
                "timezone" => users::set_timezone(change, settings.timezone),
                _ => change.save(&SETTINGS, (name, value.to_string()))?,
            }
        }
        super::reminders::reconsider(change);
        change.record(event.about("the settings"));
        Ok(settings)
    }
}

impl Replay for Settings {
    type Memo = ();

    fn memo(&self) {}

    async fn replay((): (), cx: Context<'_>) -> Result<Self> {
        load(cx).await
    }
}
