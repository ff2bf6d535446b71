pub mod shop;
mod worked_month;
