mod by_code;
mod clients;
mod consent;
mod tokens;

use crate::support::*;

#[track_caller]
fn assert_refused(reply: Reply, status: u16, error: &str) {
    assert_eq!((reply.status, reply.json["error"].as_str()), (status, Some(error)), "{}", reply.text);
}
