//! Acceptance criteria: what must hold before an agent may call a task done.

use super::draft::Draft;
use super::fields::{ItemId, Title};
use super::task::{Criterion, Proof, Task};
use crate::kernel::prelude::*;
use crate::kernel::secret;

pub type Criteria = List<CriterionArgument, 50>;

#[derive(Deserialize, JsonSchema)]
pub struct CriterionArgument {
    id: Option<ItemId>,
    text: Title,
    met: Option<bool>,
}

pub fn read(given: Criteria) -> Result<Option<Vec<Criterion>>> {
    let ids = fill_ids("acceptance", 'a', given.0.iter().map(|item| item.id.as_deref()).collect())?;
    let criterion = |(given, id): (CriterionArgument, _)| Criterion {
        id,
        text: given.text.0,
        met: given.met.unwrap_or(false),
    };
    Ok((!ids.is_empty()).then(|| given.0.into_iter().zip(ids).map(criterion).collect()))
}

/// Checks a task's new criteria against its `old` ones, and notes which an agent wrote. They are told apart
/// by their words, since ids can be swapped.
pub fn track(draft: &mut Draft, task: &Task, old: &[Criterion]) -> Result<()> {
    let caller = draft.change.caller;
    let agent = caller.credential_id().filter(|_| !caller.actor.is_owner());
    let new = task.acceptance.as_deref().unwrap_or_default();
    let lacks =
        |list: &[Criterion], criterion: &Criterion| list.iter().all(|other| other.text != criterion.text);
    let authors = &mut draft.private(task)?.authors;
    for removed in old.iter().filter(|criterion| lacks(new, criterion)) {
        let author = authors.get(&secret::hash(&removed.text)).map(String::as_str);
        if agent.is_some() && author != agent {
            return Err(Error::forbidden(format!(
                "Criterion {} of #{} is someone else's, so you cannot remove or reword it. Use add_comment to say why it should change.",
                removed.id, task.number
            )));
        }
    }
    authors.retain(|words, _| new.iter().any(|criterion| secret::hash(&criterion.text) == *words));
    let added = new.iter().filter(|criterion| lacks(old, criterion));
    authors.extend(added.filter_map(|criterion| Some((secret::hash(&criterion.text), agent?.to_owned()))));
    Ok(())
}

pub fn refuse_unless_met(task: &Task, proof: Option<&Proof>, caller: &Caller) -> Result<()> {
    let Some(criteria) = task.acceptance.as_ref().filter(|_| !caller.actor.is_owner()) else { return Ok(()) };
    let unmet: Vec<_> =
        criteria.iter().filter(|criterion| !criterion.met).map(|criterion| criterion.id.as_str()).collect();
    let lacks = [
        (!unmet.is_empty()).then(|| {
            format!(
                "these criteria are not met: {}. Tick each with check_item once it holds",
                unmet.join(", ")
            )
        }),
        proof
            .is_none_or(|proof| proof.summary.is_none())
            .then(|| "it needs complete_task with a `proof.summary`".into()),
    ];
    match lacks.into_iter().flatten().collect::<Vec<_>>() {
        lacks if lacks.is_empty() => Ok(()),
        lacks => Err(Error::precondition(format!(
            "#{} cannot be completed yet: {}.",
            task.number,
            lacks.join("; and ")
        ))),
    }
}
