//! A browser without script: cookies and forms.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Value, json};

use super::world::{BASE, Reply, World};

pub const FORM: (&str, &str) = ("content-type", "application/x-www-form-urlencoded");

pub fn encode(fields: &[(&str, &str)]) -> String {
    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

/// The text between two marks, the first time that they occur.
#[track_caller]
pub fn between(text: &str, start: &str, end: &str) -> String {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("no {start:?} in {text}"));
    rest.split_once(end).unwrap().0.into()
}

pub struct Browser {
    pub world: Rc<World>,
    pub cookies: RefCell<BTreeMap<String, String>>,
    pub address: String,
}

impl Browser {
    pub fn new(world: &Rc<World>) -> Self {
        Self { world: world.clone(), cookies: RefCell::default(), address: "203.0.113.7".into() }
    }

    pub fn signed_in(world: &Rc<World>) -> Self {
        Self::signed_in_as(world, json!({}))
    }

    pub fn signed_in_as(world: &Rc<World>, who: Value) -> Self {
        let browser = Self::new(world);
        assert_eq!(browser.post(&world.admin("sign-in-link", who).unwrap(), &[]).status, 303);
        browser
    }

    pub fn send(&self, method: &str, url: &str, headers: &[(&str, &str)], body: impl Into<Vec<u8>>) -> Reply {
        let cookies: Vec<_> =
            self.cookies.borrow().iter().map(|(name, value)| format!("{name}={value}")).collect();
        let usual = [("cookie", &*cookies.join("; ")), ("cf-connecting-ip", &self.address), FORM];
        let reply =
            self.world.request(method, url.trim_start_matches(BASE), &[&usual, headers].concat(), body);
        for set in reply.headers.get_all("set-cookie") {
            let cookie = cookie::Cookie::parse(set.to_str().unwrap()).unwrap();
            self.cookies.borrow_mut().insert(cookie.name().into(), cookie.value().into());
        }
        reply
    }

    pub fn get(&self, url: &str) -> Reply {
        self.send("GET", url, &[], String::new())
    }

    pub fn csrf(&self) -> String {
        let page = self.get(if self.is_signed_in() { "/approve" } else { "/sign-in" });
        between(&page.text, r#"name="csrf" value=""#, "\"")
    }

    /// Posts as one of Daybook's own pages does.
    pub fn post(&self, url: &str, fields: &[(&str, &str)]) -> Reply {
        let body = encode(&[&[("csrf", self.csrf().as_str())], fields].concat());
        self.send("POST", url, &[("origin", "null"), ("sec-fetch-site", "same-origin")], body)
    }

    /// Presses a button of the console.
    pub fn act(&self, page: &str, action: &str) -> Reply {
        self.post(page, &[("do", action)])
    }

    pub fn is_signed_in(&self) -> bool {
        self.get("/more").status == 200
    }
}
