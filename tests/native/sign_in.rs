//! Links, invitations, sessions and passkeys.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use p256::ecdsa::signature::Signer;
use p256::ecdsa::{Signature, SigningKey};
use p256::pkcs8::EncodePublicKey;
use sha2::{Digest, Sha256};

use crate::support::*;

#[test]
fn a_link_is_spent_by_confirming_and_not_by_opening() {
    let world = World::new();
    let [link, late] = [(); 2].map(|()| world.admin("sign-in-link", json!({})).unwrap());
    let (owner, other) = (Browser::new(&world), Browser::new(&world));
    assert!(other.get(&link).status == 200 && !other.is_signed_in());
    let cookie = owner.post(&link, &[]).header("set-cookie").to_owned();
    assert!(
        ["__Host-", "HttpOnly", "Secure", "SameSite=Lax"].iter().all(|part| cookie.contains(part)),
        "{cookie}"
    );
    assert_eq!(other.post(&link, &[]).status, 404);
    world.pass(HOUR);
    assert_eq!(other.post(&late, &[]).status, 404);
    assert!(owner.is_signed_in() && !other.is_signed_in());
    world.pass(60 * DAY);
    assert!(!owner.is_signed_in());
}

#[test]
fn an_invitation_creates_one_new_user_who_is_no_operator() {
    let world = World::new();
    world.owner().add(json!({ "title": "The operator's own" }));
    let (operator, guest) = (Browser::signed_in(&world), Browser::new(&world));
    let link = between(&operator.post("/people", &[("do", "invite"), ("name", "Guest")]).text, "<pre>", "<");
    let mistyped = guest.post(&link, &[("name", "Typed name"), ("timezone", "Mars")]);
    assert!(mistyped.status == 422 && mistyped.text.contains("Typed name"));
    guest.post(&link, &[("name", "Guest"), ("timezone", "Asia/Tokyo")]);
    assert_eq!(guest.get("/oauth2/userinfo").json["name"], "Guest");
    assert!(!guest.get("/board").text.contains("operator's own"));
    assert_eq!((guest.get("/people").status, guest.act("/", "invite?name=x").status), (403, 403));
    assert_eq!(
        (Browser::new(&world).post(&link, &[("name", "Again")]).status, world.db.count("users")),
        (404, 2)
    );
}

#[test]
fn a_session_ends_at_once_and_is_no_bearer_token() {
    let world = World::new();
    let (phone, laptop) = (Browser::signed_in(&world), Browser::signed_in(&world));
    assert!(phone.is_signed_in());
    assert_eq!(phone.send("POST", "/mcp", &[], String::new()).status, 401);
    let id = between(&laptop.get("/settings").text, "end_session?id=", "\"");
    laptop.act("/settings", &format!("end_session?id={id}"));
    assert!(!phone.is_signed_in() && laptop.is_signed_in());
    let copied = Browser { cookies: laptop.cookies.clone(), ..Browser::new(&world) };
    laptop.post("/sign-out", &[]);
    assert!(!copied.is_signed_in());
}

#[test]
fn signing_in_leads_only_to_our_own_pages() {
    let owner = Browser::signed_in(&World::new());
    for next in ["//evil.example", "https://evil.example", "@evil.example", "/\\evil.example", "/board"] {
        let location =
            owner.get(&format!("/sign-in?{}", encode(&[("next", next)]))).header("location").to_owned();
        assert_eq!(url::Url::parse(&location).unwrap().host_str(), Some("daybook.test"), "{next}");
    }
}

/// What an authenticator and a browser answer together.
#[derive(Clone)]
struct Answer {
    key: SigningKey,
    kind: &'static str,
    origin: &'static str,
    site: &'static str,
    challenge: String,
    flags: u8,
    count: u32,
}

impl Answer {
    fn honest(browser: &Browser) -> Self {
        browser.world.pass(1);
        let (key, challenge) =
            (SigningKey::from_slice(&[7; 32]).unwrap(), browser.get("/sign-in/challenge").text);
        Self {
            key,
            kind: "webauthn.get",
            origin: BASE,
            site: "daybook.test",
            challenge,
            flags: 0b101,
            count: 0,
        }
    }

    fn post(&self, browser: &Browser) -> Reply {
        let client = json!({ "type": self.kind, "origin": self.origin, "challenge": URL_SAFE_NO_PAD.encode(&self.challenge) }).to_string();
        let authenticator =
            [&Sha256::digest(self.site)[..], &[self.flags], &self.count.to_be_bytes()].concat();
        let signature: Signature = self.key.sign(&[&authenticator[..], &Sha256::digest(&client)].concat());
        let public_key = p256::PublicKey::from(self.key.verifying_key()).to_public_key_der().unwrap();
        let [client, authenticator, signature, public_key] =
            [client.as_bytes(), &authenticator, signature.to_der().as_bytes(), public_key.as_bytes()]
                .map(|bytes| URL_SAFE_NO_PAD.encode(bytes));
        let common =
            [("credentialId", "aWQ"), ("clientData", &client), ("authenticatorData", &authenticator)];
        match browser.is_signed_in() {
            true => browser.post(
                "/settings",
                &[&common[..], &[("do", "add_passkey"), ("publicKey", &public_key)]].concat(),
            ),
            false => browser.post("/sign-in", &[&common[..], &[("signature", &signature)]].concat()),
        }
    }
}

#[test]
fn a_passkey_signs_in_only_with_a_fresh_answer_for_this_site_and_browser() {
    let world = World::new();
    let (owner, browser) = (Browser::signed_in(&world), Browser::new(&world));
    let created = Answer { kind: "webauthn.create", ..Answer::honest(&owner) };
    assert_eq!(Answer { origin: "https://evil.example", ..created.clone() }.post(&owner).status, 422);
    assert_eq!(created.post(&owner).status, 303);
    let stale = Answer::honest(&browser);
    world.pass(5 * MINUTE);
    let honest = Answer::honest(&browser);
    for (answer, why) in [
        (Answer { origin: "https://evil.example", ..honest.clone() }, "another site"),
        (Answer { site: "evil.example", ..honest.clone() }, "another site"),
        (Answer { kind: "webauthn.create", ..honest.clone() }, "challenge"),
        (Answer::honest(&Browser::new(&world)), "challenge"),
        (stale, "challenge"),
        (Answer { flags: 1, ..honest.clone() }, "verify you"),
        (Answer { key: SigningKey::from_slice(&[8; 32]).unwrap(), ..honest.clone() }, "signature"),
    ] {
        assert!(answer.post(&browser).text.contains(why) && !browser.is_signed_in(), "{why}");
    }
    let is_let_in = |answer: Answer| {
        let entered = answer.post(&browser).status == 303 && browser.is_signed_in();
        browser.post("/sign-out", &[]);
        entered
    };
    assert!(is_let_in(honest.clone()) && !is_let_in(honest));
    assert!(
        is_let_in(Answer { count: 5, ..Answer::honest(&browser) })
            && !is_let_in(Answer { count: 5, ..Answer::honest(&browser) })
    );
}
