//! The forms of the books. One is drawn only for someone whose role lets them use its tool.

use super::arguments::{self, Cells};
use super::notices;
use super::prelude::*;
use super::submit::THEN;
use crate::calls::catalogue;
use crate::web::console::actions::{self, DO};
use crate::web::console::fields::CHOOSE;
use crate::web::pages::upload;

/// A tool, with the arguments that the page settles.
pub type Call<'a> = (&'a str, &'a [(&'a str, &'a str)]);

/// Has a form lead to another page.
pub fn then(path: &str) -> Markup {
    html! { input type="hidden" name=(THEN) value=(path); }
}

pub fn file_field(label: &str, is_required: bool) -> Markup {
    html! { label.field { span { (label) } input type="file" name="file" required[is_required]; } }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Plain,
    Edit,
    Upload,
}

impl Desk<'_> {
    pub fn may(&self, tool: &str) -> bool {
        catalogue::find(tool).is_some_and(|tool| tool.about.role <= Some(self.business.role))
    }

    /// A page may have many forms for one tool, and only the one that was refused shows what was typed.
    fn fields(&self, (tool, fixed): Call, is_edit: bool) -> Fields<'_> {
        let purpose = with_query(tool, fixed.iter().copied());
        Fields { typed: self.view.typed(tool).filter(|form| form.get(DO) == Some(&purpose)), is_edit }
    }

    fn drawn(
        &self,
        call @ (tool, fixed): Call,
        mode: Mode,
        inside: impl FnOnce(&Fields) -> Markup,
    ) -> Markup {
        let fields = self.fields(call, mode == Mode::Edit);
        html! {
            @if self.may(tool) {
                form method="post" enctype=[(mode == Mode::Upload).then_some(upload::CONTENT_TYPE)] {
                    (self.view.visit.csrf()) (actions::purpose(tool, fixed)) (self.view.nonce()) (inside(&fields))
                    @if fields.typed.is_some() { (notices::overruling(self.view)) }
                }
            }
        }
    }

    pub fn form(&self, call: Call, inside: impl FnOnce(&Fields) -> Markup) -> Markup {
        self.drawn(call, Mode::Plain, inside)
    }

    /// The file chosen in its `file_field` reaches the tool as `s3_key`.
    pub fn upload_form(&self, call: Call, inside: impl FnOnce(&Fields) -> Markup) -> Markup {
        self.drawn(call, Mode::Upload, inside)
    }

    /// A field left alone is not sent, and one that is emptied is cleared.
    pub fn editor(&self, call: Call, inside: impl FnOnce(&Fields) -> Markup) -> Markup {
        self.drawn(call, Mode::Edit, inside)
    }

    /// A form that stays out of sight until it is wanted, or has been refused.
    pub fn fold(&self, summary: &str, call: Call, form: Markup) -> Markup {
        let is_open = self.fields(call, false).typed.is_some();
        html! { @if self.may(call.0) { details.action open[is_open] { summary { (summary) } (form) } } }
    }

    pub fn action(&self, summary: &str, call: Call, inside: impl FnOnce(&Fields) -> Markup) -> Markup {
        self.fold(summary, call, self.form(call, inside))
    }

    /// For what cannot be taken back: it says what will happen, and asks why.
    pub fn undoing(&self, verb: &str, call: Call, consequence: &str) -> Markup {
        self.action(verb, call, |fields| {
            html! {
                p.muted { (consequence) }
                div.pairs {
                    (fields.input("text", "Reason, if any", "reason", ""))
                    (fields.input("date", "Date, if not the usual", "date", ""))
                }
                button.danger { "Yes, " (verb.to_lowercase()) }
            }
        })
    }

    /// A button that leads to the form of a tool.
    pub fn offer(&self, tool: &str, class: &str, path: &str, words: &str) -> Markup {
        html! { @if self.may(tool) { a class={ "button " (class) } href=(path) { (words) } } }
    }
}

/// Which ledgers a select offers. The tools have the last word on what may be used.
#[derive(Clone, Copy)]
pub struct Ledgers<'a> {
    chart: &'a Chart,
    /// The likeliest type, which is listed first.
    first: LedgerType,
    has_accounts: bool,
    /// The account that money would be transferred from.
    own: Option<&'a str>,
    /// The words for choosing none.
    blank: &'a str,
}

impl<'a> Ledgers<'a> {
    pub fn categories(chart: &'a Chart, is_income: bool, blank: &'a str) -> Self {
        let first = if is_income { LedgerType::Revenue } else { LedgerType::Expense };
        Self { chart, first, has_accounts: false, own: None, blank }
    }

    /// With bank accounts and cards, but for the one given.
    pub fn and_accounts(self, own: Option<&'a str>) -> Self {
        Self { has_accounts: true, own, ..self }
    }

    /// Their values are codes. One that is chosen already is listed whatever has become of it.
    pub fn options(&self, chosen: &str) -> Markup {
        let is_barred = |ledger: &Ledger| match (ledger.account.is_some(), self.own) {
            (true, own) => !self.has_accounts || own == Some(&ledger.id),
            (false, None) if self.has_accounts => ledger.is(&[Purpose::Receivable, Purpose::Payable]),
            (false, _) => ledger.is(&[Purpose::Receivable, Purpose::Payable, Purpose::Opening]),
        };
        let offered = self.chart.0.iter().filter(|it| it.code == chosen || (it.active && !is_barred(it)));
        let classes = distinct([self.first].iter().chain(LedgerType::ALL.iter().rev()).copied().map(Some));
        let groups = classes.into_iter().chain([None]).map(|class| {
            let is_in = |ledger: &&Ledger| ledger.account.is_none().then_some(ledger.class) == class;
            let accounts = if self.own.is_some() { "Transfer with" } else { "Bank accounts and cards" };
            (
                class.map_or(accounts, super::accounts::heading),
                offered.clone().filter(is_in).collect::<Vec<_>>(),
            )
        });
        html! {
            option value="" { (self.blank) }
            @for (label, ledgers) in groups.filter(|(_, ledgers)| !ledgers.is_empty()) {
                optgroup label=(label) {
                    @for ledger in ledgers { option value=(ledger.code) selected[ledger.code == chosen] { (ledger.name) } }
                }
            }
        }
    }
}

/// A phone's keypad for decimals has no minus.
fn number_input(name: &str, value: &str, placeholder: &str) -> Markup {
    let keypad = (!name.ends_with("_balance_cents")).then_some("decimal");
    html! { input name=(name) value=(value) inputmode=[keypad] placeholder=[Some(placeholder).filter(|it| !it.is_empty())] autocomplete="off"; }
}

impl Fields<'_> {
    /// The placeholder is what a blank stands for.
    pub fn number(&self, label: &str, name: &str, current: &str, placeholder: &str) -> Markup {
        self.labelled(label, name, current, number_input(name, self.value(name, current), placeholder))
    }

    pub fn day(&self, label: &str, name: &str, current: Option<Day>) -> Markup {
        self.input("date", label, name, &current.map(|day| day.to_string()).unwrap_or_default())
    }

    /// `words` are those for true and for false.
    pub fn either(&self, label: &str, name: &str, current: bool, words: [&str; 2]) -> Markup {
        self.select(label, name, &current.to_string(), ["true", "false"].into_iter().zip(words))
    }

    pub(super) fn ledger(&self, label: &str, name: &str, current: &str, ledgers: Ledgers) -> Markup {
        self.labelled(
            label,
            name,
            current,
            html! { select name=(name) required[ledgers.blank.starts_with(CHOOSE)] { (ledgers.options(self.value(name, current))) } },
        )
    }

    /// At least `least` rows, and always a blank one to add to them.
    pub(super) fn rows(
        &self,
        list: &str,
        current: Vec<Cells>,
        least: usize,
        draw: impl Fn(&Row) -> Markup,
    ) -> Markup {
        let mut rows = self.typed.map_or(current, |form| arguments::rows(form, list));
        rows.resize(least.max(rows.len() + 1), Cells::new());
        html! {
            div class={ "rows " (list) } {
                @for cells in rows { div { (draw(&Row { list, cells })) } }
                button.small.scripted type="button" data-add-row { "Add a line" }
            }
        }
    }
}

pub struct Row<'a> {
    list: &'a str,
    cells: Cells,
}

impl Row<'_> {
    fn field(&self, label: &str, name: &str, control: impl FnOnce(&str, &str) -> Markup) -> Markup {
        let value = self.cells.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value);
        html! { label.field { span { (label) } (control(&format!("{}.{name}", self.list), value)) } }
    }

    pub fn text(&self, label: &str, name: &str) -> Markup {
        self.field(label, name, |name, value| html! { input name=(name) value=(value.replace(['\r', '\n'], " ")) autocomplete="off"; })
    }

    pub fn number(&self, label: &str, name: &str, placeholder: &str) -> Markup {
        self.field(label, name, |name, value| number_input(name, value, placeholder))
    }

    pub fn ledger(&self, label: &str, ledgers: Ledgers) -> Markup {
        self.field(
            label,
            "ledger_id",
            |name, value| html! { select name=(name) { (ledgers.options(value)) } },
        )
    }
}
