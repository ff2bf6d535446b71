mod activity;
mod batches;
mod projects;
mod repeats;
mod tasks;
mod trash;
mod views;
