//! The fields of a form. After an error, each shows what was typed.

use maud::{Markup, html};

use super::View;
use super::actions::{self, NONCE};
use crate::kernel::secret;
use crate::kernel::values::Zone;
use crate::web::form::Form;

/// Begins the name of a hidden field that says what its namesake first showed.
pub const SHOWN: &str = "shown.";

/// As the words of a blank first option, it makes a choice required.
pub const CHOOSE: &str = "Choose";

pub fn fingerprint(values: &[String]) -> String {
    secret::hash(&values.join("\0").replace("\r\n", "\n")).chars().take(12).collect()
}

pub struct Fields<'a> {
    pub typed: Option<&'a Form>,
    pub is_edit: bool,
}

impl View<'_> {
    pub(super) fn fields(&self, tool: &str) -> Fields<'_> {
        Fields { typed: self.typed(tool), is_edit: false }
    }

    /// A form that makes something new.
    pub(super) fn form(
        &self,
        tool: &str,
        fixed: &[(&str, &str)],
        inside: impl FnOnce(&Fields) -> Markup,
    ) -> Markup {
        self.buttons(html! { (actions::purpose(tool, fixed)) (self.nonce()) (inside(&self.fields(tool))) })
    }

    pub(super) fn nonce(&self) -> Markup {
        html! { input type="hidden" name=(NONCE) value=(self.visit.host.gate().ids.next()); }
    }

    /// A form that edits a record: a field left alone is not sent, and one that is emptied is cleared.
    pub(super) fn editor(
        &self,
        tool: &str,
        fixed: &[(&str, &str)],
        inside: impl FnOnce(&Fields) -> Markup,
    ) -> Markup {
        let fields = inside(&Fields { typed: self.typed(tool), is_edit: true });
        self.buttons(html! { (actions::purpose(tool, fixed)) (fields) })
    }

    /// What was posted to this tool, if it was refused.
    pub(super) fn typed(&self, tool: &str) -> Option<&Form> {
        self.visit
            .form
            .as_ref()
            .filter(|_| self.posted.is_some_and(|posted| posted.tool == tool && posted.result.is_err()))
    }
}

impl Fields<'_> {
    pub fn value<'a>(&'a self, name: &str, current: &'a str) -> &'a str {
        self.typed.and_then(|form| form.all(name).next()).unwrap_or(current)
    }

    pub fn hidden(&self, name: &str, current: &str) -> Markup {
        html! { input type="hidden" name=(name) value=(self.value(name, current)); }
    }

    pub(super) fn shown(&self, name: &str, current: &[String]) -> Markup {
        html! { @if self.is_edit { (self.hidden(&format!("{SHOWN}{name}"), &fingerprint(current))) } }
    }

    pub fn labelled(&self, label: &str, name: &str, current: &str, control: Markup) -> Markup {
        html! { label.field { span { (label) } (control) (self.shown(name, &[current.into()])) } }
    }

    /// `kind` is the input's type.
    pub fn input(&self, kind: &str, label: &str, name: &str, current: &str) -> Markup {
        // A browser drops line breaks from a one-line field, which must not count as an edit.
        let current = &current.replace(['\r', '\n'], " ");
        let is_required = matches!(name, "title" | "name");
        self.labelled(label, name, current, html! { input type=(kind) name=(name) value=(self.value(name, current)) required[is_required] autocomplete="off"; })
    }

    pub fn area(&self, label: &str, name: &str, current: &str) -> Markup {
        // A browser drops the line break that follows the opening tag, so that one is ours.
        self.labelled(
            label,
            name,
            current,
            html! { textarea name=(name) rows="3" { "\n" (self.value(name, current)) } },
        )
    }

    /// Each option is a value and its words.
    pub fn select<V: AsRef<str>, W: AsRef<str>>(
        &self,
        label: &str,
        name: &str,
        current: &str,
        options: impl IntoIterator<Item = (V, W)>,
    ) -> Markup {
        let chosen = self.value(name, current);
        let options: Vec<_> = options.into_iter().collect();
        let is_required = options
            .first()
            .is_some_and(|(value, words)| value.as_ref().is_empty() && words.as_ref() == CHOOSE);
        let control = html! {
            select name=(name) required[is_required] {
                @for (value, words) in options {
                    @let (value, words) = (value.as_ref(), words.as_ref());
                    option value=[(value != words).then_some(value)] selected[value == chosen] { (words) }
                }
            }
        };
        self.labelled(label, name, current, control)
    }

    pub fn zone(&self, current: Zone) -> Markup {
        let current = current.to_string();
        let is_alias = |name: &str| {
            ["Etc/", "US/", "Canada/", "Brazil/", "Chile/", "Mexico/"].iter().any(|old| name.starts_with(old))
        };
        let zones = chrono_tz::TZ_VARIANTS.iter().map(|zone| zone.name());
        let zones = zones
            .filter(|name| *name == current || *name == "UTC" || (name.contains('/') && !is_alias(name)));
        self.select("Time zone", "timezone", &current, zones.map(|name| (name, name)))
    }

    pub fn checkbox(&self, label: &str, name: &str, value: &str, is_on: bool) -> Markup {
        let is_on = self.typed.map_or(is_on, |form| form.all(name).any(|typed| typed == value));
        html! { label.choice { input type="checkbox" name=(name) value=(value) checked[is_on]; (label) } }
    }

    /// A list of `(id, text)`, with a spare line to add to it.
    pub fn items(&self, label: &str, name: &str, current: Vec<(&str, &str)>) -> Markup {
        let twin = format!("{name}.item");
        let lines = current
            .into_iter()
            .chain([("", "")])
            .map(|(id, text)| (text.replace(['\r', '\n'], " "), id.to_owned()));
        let (texts, twins): (Vec<_>, Vec<_>) = lines.unzip();
        let lines: Vec<(&str, &str)> = match self.typed {
            Some(form) => form.all(name).zip(form.all(&twin)).collect(),
            None => texts.iter().map(String::as_str).zip(twins.iter().map(String::as_str)).collect(),
        };
        html! {
            fieldset.field {
                legend { (label) }
                @for (text, item) in lines {
                    input name=(name) value=(text) aria-label=(label) placeholder=[text.is_empty().then_some("Add one")] autocomplete="off";
                    input type="hidden" name=(twin) value=(item);
                }
                (self.shown(name, &texts))
            }
        }
    }
}
