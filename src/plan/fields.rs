//! A task's fields as arguments, and how each becomes what is stored.

use super::reference::TaskRef;
use super::task::{Check, CheckResult, ChecklistItem, Link, Proof, Reminder, Source};
use crate::kernel::prelude::*;
use crate::text_value;

pub type Title = Trimmed<1, 500>;
pub type LongText = Text<0, 20_000>;
pub type ShortText = Text<0, 2000>;
pub type Label = Trimmed<0, 50>;
pub type Links = List<LinkArgument, 20>;
pub type DependsOn = List<TaskRef, 50>;
pub type Checklist = List<ChecklistArgument, 100>;
pub type Reminders = List<Reminder, 5>;
pub type ItemId = Text<1, 64>;

/// Without blanks and repeats, which do not count towards the limit.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "UntidyLabels")]
#[schemars(with = "List<Label, MOST_LABELS>", inline, description = "")]
pub struct Labels(pub Vec<String>);

pub const MOST_LABELS: usize = 20;

#[derive(Deserialize)]
#[serde(transparent)]
struct UntidyLabels(#[serde(deserialize_with = "untidy_labels")] Vec<Label>);

fn untidy_labels<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<Label>, D::Error> {
    List::<Label, MOST_LABELS>::with_room(deserializer, 10 * MOST_LABELS)
}

impl TryFrom<UntidyLabels> for Labels {
    type Error = String;

    fn try_from(given: UntidyLabels) -> Result<Self, String> {
        match distinct(given.0.into_iter().map(String::from).filter(|label| !label.is_empty())) {
            labels if labels.len() > MOST_LABELS => {
                Err(format!("must be a list of at most {MOST_LABELS} items; got {}", labels.len()))
            }
            labels => Ok(Self(labels)),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct LinkArgument {
    url: WebUrl,
    title: Option<Trimmed<0, 500>>,
}

impl From<LinkArgument> for Link {
    fn from(link: LinkArgument) -> Self {
        Self { url: link.url.0, title: unless_blank(link.title) }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ChecklistArgument {
    id: Option<ItemId>,
    title: Title,
    done: Option<bool>,
}

pub fn checklist(given: Checklist) -> Result<Option<Vec<ChecklistItem>>> {
    let ids = fill_ids("checklist", 'c', given.0.iter().map(|item| item.id.as_deref()).collect())?;
    let item = |(given, id): (ChecklistArgument, String)| ChecklistItem {
        id,
        title: given.title.0,
        done: given.done.unwrap_or(false),
    };
    Ok((!ids.is_empty()).then(|| given.0.into_iter().zip(ids).map(item).collect()))
}

pub fn reminders(given: Reminders) -> Result<Vec<Reminder>> {
    let check = |(index, reminder): (usize, Reminder)| match reminder {
        Reminder { minutes_before: Some(_), time: None, days_before: None } => Ok(reminder),
        Reminder { minutes_before: None, time: Some(_), days_before } => {
            Ok(Reminder { days_before: days_before.filter(|days| days.get() > 0), ..reminder })
        }
        _ => Err(Error::invalid(format!(
            "`reminders[{index}]` must be {{minutesBefore}} or {{time, daysBefore?}}."
        ))),
    };
    Ok(distinct(given.0.into_iter().enumerate().map(check).collect::<Result<Vec<_>>>()?))
}

#[derive(Deserialize, JsonSchema)]
pub struct ProofArgument {
    summary: Option<Trimmed<0, 4000>>,
    links: Option<Links>,
    checks: Option<List<CheckArgument, 50>>,
}

#[derive(Deserialize, JsonSchema)]
struct CheckArgument {
    name: Trimmed<1, 200>,
    result: CheckResult,
    url: Option<WebUrl>,
}

impl From<ProofArgument> for Proof {
    fn from(proof: ProofArgument) -> Self {
        Self {
            summary: unless_blank(proof.summary),
            links: proof.links.map(List::map_into).unwrap_or_default(),
            checks: proof.checks.map(List::map_into).unwrap_or_default(),
        }
    }
}

impl From<CheckArgument> for Check {
    fn from(check: CheckArgument) -> Self {
        Self { name: check.name.0, result: check.result, url: check.url.map(Into::into) }
    }
}

#[derive(Clone, Deserialize, JsonSchema)]
pub struct SourceArgument {
    kind: SourceKind,
    #[serde(rename = "ref")]
    reference: Trimmed<1, 200>,
    url: Option<WebUrl>,
}

impl From<SourceArgument> for Source {
    fn from(source: SourceArgument) -> Self {
        Self { kind: source.kind.0, reference: source.reference.0, url: source.url.map(Into::into) }
    }
}

#[derive(Clone)]
struct SourceKind(String);

impl FromText for SourceKind {
    fn expected() -> String {
        "1 to 50 letters, digits, dots, underscores or hyphens, starting with a letter or digit".into()
    }

    fn from_text(text: &str) -> Option<Self> {
        let valid = text.len() <= 50
            && text.starts_with(|first: char| first.is_ascii_alphanumeric())
            && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter));
        valid.then(|| Self(text.to_owned()))
    }
}

text_value!(SourceKind, { "type": "string", "pattern": "^[A-Za-z0-9][A-Za-z0-9._-]{0,49}$" });
