//! Requests to other servers, and which addresses may be sent one.

use std::net::{Ipv4Addr, Ipv6Addr};

use async_trait::async_trait;
use url::{Host, Url};

use super::values::Millis;

#[derive(Clone, Copy)]
pub struct Patience {
    pub timeout: Millis,
    /// With none, the answer's body is not read.
    pub most_bytes: Option<usize>,
}

#[async_trait(?Send)]
pub trait Http {
    /// Follows no redirect. The error completes the sentence "it failed: …".
    async fn send(
        &self,
        request: http::Request<Vec<u8>>,
        patience: Patience,
    ) -> Result<http::Response<Vec<u8>>, String>;
}

pub const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

const PRIVATE_SUFFIXES: [&str; 7] =
    [".local", ".internal", ".localhost", ".home.arpa", ".lan", ".corp", ".intranet"];

/// Refuses an address that someone else gave us, unless it is HTTPS on the public internet.
pub fn check_public(url: &Url) -> Result<(), &'static str> {
    let is_public = match url.host() {
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            name.contains('.') && !PRIVATE_SUFFIXES.iter().any(|suffix| format!(".{name}").ends_with(suffix))
        }
        Some(Host::Ipv4(address)) => is_public_v4(address),
        Some(Host::Ipv6(address)) => is_public_v6(address),
        None => false,
    };
    match url.scheme() {
        "https" if !url.username().is_empty() || url.password().is_some() => {
            Err("it must hold no user name or password")
        }
        "https" if is_public => Ok(()),
        "https" => Err("its host must be on the public internet"),
        _ => Err("it must begin with https://"),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_reserved = matches!(
        address.octets(),
        [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]
    );
    !(is_reserved
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

/// Global unicast, less what is reserved within it or wraps an IPv4 address.
fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        [0x2001, ..0x200 | 0xdb8, ..] | [0x2002, ..] => false,
        [first, ..] => (0x2000..0x3fff).contains(&first),
    }
}
