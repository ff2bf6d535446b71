//! Every tool, in the order that clients list them.

use super::{controls, discovery};
use crate::access::oauth::connections;
use crate::access::{
    approvals, devices, feed, invitations, keys, links, passkeys, people, sessions, webhooks,
};
use crate::across::{matters, search};
use crate::books;
use crate::kernel::prelude::*;
use crate::plan::{
    activity, batch, claims, export, import, projects, proposals, questions, reports, settings, tasks, undo,
    views,
};

pub fn tools() -> impl Iterator<Item = &'static Tool> {
    [PLAN_AND_ACCOUNT, discovery::TOOLS]
        .into_iter()
        .chain(books::TOOLS.iter().copied())
        .chain([matters::TOOLS])
        .flatten()
}

static PLAN_AND_ACCOUNT: &[Tool] = &[
    Tool::change::<tasks::AddTask>(),
    Tool::change::<tasks::UpdateTask>(),
    Tool::change::<tasks::SetStatus>(),
    Tool::change::<tasks::SetNow>(),
    Tool::change::<tasks::CompleteTask>(),
    Tool::change::<tasks::RescheduleTask>(),
    Tool::change::<tasks::ArchiveTask>(),
    Tool::change::<tasks::DeleteTask>(),
    Tool::change::<tasks::RestoreTask>(),
    Tool::read::<views::ListToday>(),
    Tool::read::<views::ListAll>(),
    Tool::read::<projects::ListProjects>(),
    Tool::change::<projects::AddProject>(),
    Tool::change::<projects::UpdateProject>(),
    Tool::change::<projects::DeleteProject>(),
    Tool::read::<views::ListTrash>(),
    Tool::read::<views::Board>(),
    Tool::read::<views::GetTask>(),
    Tool::read::<export::ExportPlan>(),
    Tool::read::<settings::GetSettings>(),
    Tool::change::<settings::UpdateSettings>(),
    Tool::read::<activity::ListEvents>(),
    Tool::change::<claims::ClaimTask>(),
    Tool::change::<claims::RenewClaim>(),
    Tool::change::<claims::ReleaseTask>(),
    Tool::change::<questions::RequestApproval>(),
    Tool::read::<approvals::GetApproval>(),
    Tool::read::<questions::ListApprovals>(),
    Tool::unrepeatable::<approvals::DecideApproval>(),
    Tool::read::<controls::GetAgentControls>(),
    Tool::unrepeatable::<controls::PauseAgents>(),
    Tool::unrepeatable::<controls::SetToolPolicy>(),
    Tool::change::<proposals::AcceptProposal>(),
    Tool::change::<proposals::MergeProposal>(),
    Tool::change::<proposals::RejectProposal>(),
    Tool::read::<reports::AgentBrief>(),
    Tool::unrepeatable::<import::ImportBacklog>(),
    Tool::read::<export::ExportBacklog>(),
    Tool::read::<reports::PlanHealth>(),
    Tool::change::<claims::ClaimNext>(),
    Tool::change::<tasks::CheckItem>(),
    Tool::change::<tasks::AddComment>(),
    Tool::change::<batch::ApplyChanges>(),
    Tool::change::<undo::UndoChange>(),
    Tool::read::<search::Search>(),
    Tool::read::<search::Fetch>(),
    Tool::read::<views::TaskNumbers>(),
    Tool::read::<keys::ListKeys>(),
    Tool::change::<keys::CreateKey>(),
    Tool::unrepeatable::<keys::RevokeKey>(),
    Tool::unrepeatable::<keys::ResetLimit>(),
    Tool::unrepeatable::<import::ImportPlan>(),
    Tool::unrepeatable::<import::ImportFiles>(),
    Tool::read::<webhooks::ListWebhooks>(),
    Tool::change::<webhooks::CreateWebhook>(),
    Tool::read::<webhooks::GetWebhook>(),
    Tool::unrepeatable::<webhooks::EnableWebhook>(),
    Tool::unrepeatable::<webhooks::DeleteWebhook>(),
    Tool::unrepeatable::<webhooks::TestWebhook>(),
    Tool::read::<webhooks::ListDeliveries>(),
    Tool::read::<feed::GetFeed>(),
    Tool::unrepeatable::<feed::EnableFeed>(),
    Tool::unrepeatable::<feed::RotateFeed>(),
    Tool::unrepeatable::<feed::RevokeFeed>(),
    Tool::unrepeatable::<devices::AddDevice>(),
    Tool::unrepeatable::<devices::SetNotification>(),
    Tool::unrepeatable::<devices::RemoveDevice>(),
    Tool::read::<connections::ListConnections>(),
    Tool::unrepeatable::<connections::RevokeConnection>(),
    Tool::unrepeatable::<connections::SetElicitation>(),
    Tool::change::<links::CreateSignInLink>(),
    Tool::unrepeatable::<sessions::EndSession>(),
    Tool::unrepeatable::<passkeys::AddPasskey>(),
    Tool::unrepeatable::<passkeys::RemovePasskey>(),
    Tool::unrepeatable::<people::SetName>(),
    Tool::change::<people::Invite>(),
    Tool::unrepeatable::<people::WithdrawInvitation>(),
    Tool::unrepeatable::<people::SetApiAccess>(),
    Tool::change::<invitations::InviteMember>(),
    Tool::unrepeatable::<invitations::WithdrawMemberInvitation>(),
];

/// `(name, JSON)` of each file in `schemas/`, sorted by name and minified by `build.rs`.
static DEFINITIONS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/schemas.rs"));

pub fn find(name: &str) -> Option<&'static Tool> {
    tools().find(|tool| tool.about.name == name)
}

/// The tool as `tools/list` gives it.
pub fn definition(tool: &Tool) -> Result<&'static str> {
    embedded(tool.about.name)
}

pub fn embedded(name: &str) -> Result<&'static str> {
    let index = DEFINITIONS.binary_search_by_key(&name, |(name, _)| name).ok();
    let found = index.and_then(|index| DEFINITIONS.get(index));
    found.map(|(_, json)| *json).ok_or_else(|| Error::internal(format_args!("{name} has no schema")))
}
