mod approvals;
mod every_tool;
mod inbox;
mod policies;
