//! The books in the console. Forms are posted as a browser would post them, from what their pages hold.

mod amounts;
mod close;
mod downloads;
mod drafts;
mod firms;
mod forms;
mod imports;
mod links;
mod matching;
mod oversight;
mod pages;
mod people;
mod reconciling;

use crate::books::shop::*;
use crate::support::*;

/// A shop, and its owner's browser.
struct Office {
    shop: Shop,
    owner: Browser,
    home: String,
}

impl Office {
    fn new() -> Self {
        Self::of(Shop::new())
    }

    fn of(shop: Shop) -> Self {
        Self { owner: Browser::signed_in(&shop.world), home: format!("/books/{}", text(&shop.id)), shop }
    }

    fn at(&self, rest: &str) -> String {
        format!("{}/{rest}", self.home)
    }

    fn record(&self, id: &Value) -> String {
        self.at(&format!("records/{}", text(id)))
    }

    /// A new user, with this role or "none".
    fn colleague(&self, name: &str, role: &str) -> Browser {
        let user = self.shop.world.admin("add-user", json!({ "name": name })).unwrap();
        self.shop.ok("set_business_member", json!({ "user": name, "role": role }));
        Browser::signed_in_as(&self.shop.world, json!({ "user": user }))
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not text: {value}"))
}

fn unescaped(html: &str) -> String {
    html.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

fn attribute(tag: &str, name: &str) -> Option<String> {
    Some(unescaped(tag.split_once(&format!(" {name}=\""))?.1.split_once('"')?.0))
}

/// What a person reads on a page.
fn words(reply: &Reply) -> String {
    let main = reply.text.split_once("<main").map_or("", |(_, main)| main);
    let pieces = main.split('<').filter_map(|piece| Some(piece.split_once('>')?.1));
    unescaped(&pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "))
}

#[track_caller]
fn assert_says(reply: &Reply, expected: &str) {
    assert!(words(reply).contains(expected), "no {expected:?} in {} {}", reply.status, words(reply));
}

/// The first form that has this button, as the browser would send it untouched.
#[track_caller]
fn form_with(page: &Reply, button: &str) -> Vec<(String, String)> {
    let mut forms = page.text.split("<form").skip(1).map(|form| form.split("</form>").next().unwrap());
    let is_it = |tag: &&str| tag.starts_with("button") && tag.split_once('>').unwrap().1 == button;
    let form = forms.find(|form| form.split('<').any(|tag| is_it(&tag)));
    let form = form.unwrap_or_else(|| panic!("no button {button:?} in {}", words(page)));
    let mut fields: Vec<(String, String)> = Vec::new();
    let mut is_first_option = false;
    for piece in form.split('<') {
        let (tag, inside) = piece.split_once('>').unwrap();
        let (name, value) = (attribute(tag, "name"), attribute(tag, "value"));
        match tag.split(' ').next().unwrap() {
            "input" if tag.contains("\"checkbox\"") && !tag.ends_with(" checked") => {}
            "button" if !is_it(&piece) => {}
            "input" | "button" | "select" => {
                is_first_option = true;
                fields.extend(name.map(|name| (name, value.unwrap_or_default())));
            }
            "textarea" => fields.push((name.unwrap(), unescaped(inside.strip_prefix('\n').unwrap()))),
            "option" if std::mem::take(&mut is_first_option) || tag.ends_with(" selected") => {
                fields.last_mut().unwrap().1 = value.unwrap_or(unescaped(inside));
            }
            _ => {}
        }
    }
    fields
}

trait Using {
    /// Types into a form of a page that is open, presses its button, and follows any redirect. A name that is given
    /// again is for the next field of that name.
    fn submit(&self, path: &str, page: &Reply, button: &str, typed: &[(&str, &str)]) -> Reply;

    fn fill(&self, path: &str, button: &str, typed: &[(&str, &str)]) -> Reply;

    /// The same, for a form that must be taken. Gives the path that it leads to.
    fn done(&self, path: &str, button: &str, typed: &[(&str, &str)]) -> String;
}

#[track_caller]
fn post(browser: &Browser, path: &str, page: &Reply, button: &str, typed: &[(&str, &str)]) -> Reply {
    let mut fields = form_with(page, button);
    for (index, (name, text)) in typed.iter().enumerate() {
        let earlier = typed[..index].iter().filter(|(other, _)| other == name).count();
        match fields.iter_mut().filter(|(known, _)| known == name).nth(earlier) {
            Some((_, value)) => *value = (*text).into(),
            None => {
                assert!(
                    page.text.contains(&format!("\"checkbox\" name=\"{name}\" value=\"{text}\"")),
                    "no field {name}"
                );
                fields.push(((*name).into(), (*text).into()));
            }
        }
    }
    let fields: Vec<_> = fields.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
    browser.send("POST", path, &[], encode(&fields))
}

impl Using for Browser {
    #[track_caller]
    fn submit(&self, path: &str, page: &Reply, button: &str, typed: &[(&str, &str)]) -> Reply {
        let reply = post(self, path, page, button, typed);
        if reply.status == 303 { self.get(reply.header("location")) } else { reply }
    }

    #[track_caller]
    fn fill(&self, path: &str, button: &str, typed: &[(&str, &str)]) -> Reply {
        self.submit(path, &self.get(path), button, typed)
    }

    #[track_caller]
    fn done(&self, path: &str, button: &str, typed: &[(&str, &str)]) -> String {
        led_to(&post(self, path, &self.get(path), button, typed))
    }
}

/// The path that a form which was taken leads to.
#[track_caller]
fn led_to(reply: &Reply) -> String {
    assert_eq!(reply.status, 303, "{}", words(reply));
    reply.header("location").trim_start_matches(BASE).split('?').next().unwrap().into()
}

fn id_in(path: &str) -> Value {
    path.rsplit('/').next().into()
}
