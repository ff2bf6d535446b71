//! A project, and what its fields may hold.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{EmojiStatus, UnicodeEmoji};
use unicode_segmentation::UnicodeSegmentation;

use super::reference::ProjectRef;
use crate::kernel::prelude::*;
use crate::text_value;

const PROJECTS: Table = Table::new("projects", &["id"], &["folded_name", "doc"]);

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub id: String,
    pub name: String,
    pub position: Number,
    pub archived: bool,
    pub created_at: Millis,
    pub updated_at: Millis,
    pub color: Option<Color>,
    pub icon: Option<String>,
    pub note: Option<String>,
    pub archived_at: Option<Millis>,
    pub client_id: Option<String>,
}

named_enum! {
    pub enum Color {
        Red = "red", Orange = "orange", Amber = "amber", Green = "green", Teal = "teal", Cyan = "cyan",
        Blue = "blue", Indigo = "indigo", Purple = "purple", Pink = "pink", Brown = "brown", Gray = "gray",
    }
}

/// Every project, archived ones too, in order.
pub fn all(workspace: &str) -> Query<Vec<Project>> {
    sql!("SELECT doc FROM projects WHERE workspace_id = ? ORDER BY doc ->> 'position', doc ->> 'createdAt', id", workspace)
        .all()
}

impl Project {
    /// Saves it, unless another of the `known` projects has its name.
    pub(super) fn save(&self, change: &mut Change, known: &[Project]) -> Result<()> {
        let folded = fold(&self.name);
        if let Some(twin) = known.iter().find(|other| other.id != self.id && fold(&other.name) == folded) {
            let which = if twin.archived { "An archived project" } else { "A project" };
            return Err(Error::invalid(format!(
                "{which} is already named {:?}. Choose another `name`.",
                twin.name
            )));
        }
        change.save(&PROJECTS, (&self.id, folded, self))
    }
}

impl Replay for Project {
    type Memo = String;

    fn memo(&self) -> String {
        self.id.clone()
    }

    async fn replay(id: String, cx: Context<'_>) -> Result<Self> {
        let found =
            sql!("SELECT doc FROM projects WHERE workspace_id = ? AND id = ?", cx.workspace, &id).optional();
        cx.load(found).await?.ok_or_else(|| ProjectRef::Id(id).unknown())
    }
}

pub struct Name(pub String);

impl FromText for Name {
    fn expected() -> String {
        r#"1 to 50 characters on one line, and neither "none" nor an id"#.into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let name: String = text.trim().nfc().collect();
        let valid = (1..=50).contains(&length(&name))
            && !name.contains(char::is_control)
            && matches!(ProjectRef::from_text(&name)?, ProjectRef::Name(_));
        valid.then_some(Self(name))
    }
}

text_value!(Name, { "type": "string", "minLength": 1, "maxLength": 50 });

pub struct Icon(String);

impl FromText for Icon {
    fn expected() -> String {
        "one emoji".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        const KEYCAP: char = '\u{20e3}';
        let text = text.trim();
        // Digits, # and * count as emoji in Unicode's tables, and look like one only on a keycap.
        let looks_like_one = match text.chars().next()?.emoji_status() {
            EmojiStatus::EmojiOtherAndEmojiComponent => text.ends_with(KEYCAP),
            _ => text.starts_with(char::is_emoji_char),
        };
        (looks_like_one && length(text) <= 16 && text.graphemes(true).count() == 1)
            .then(|| Self(text.to_owned()))
    }
}

text_value!(Icon, { "type": "string", "maxLength": 16, "description": "One emoji" });

impl From<Icon> for String {
    fn from(icon: Icon) -> String {
        icon.0
    }
}
