mod calls;
mod catalogue;
mod confirmations;
mod costs;
mod discovery;
mod examples;
mod shop;
mod worked_month;
