//! The runtime's `fetch` behind the `Http` trait.

use async_trait::async_trait;
use wasm_bindgen::prelude::*;
use worker::js_sys::Uint8Array;
use worker::web_sys::{self, RequestInit, RequestRedirect};

use super::exchange;
use crate::kernel::outbound::{Http, Patience};
use crate::web::http::Unreadable;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn fetch(url: &str, init: &RequestInit) -> Result<JsValue, JsValue>;
}

pub struct Outbound;

#[async_trait(?Send)]
impl Http for Outbound {
    async fn send(
        &self,
        request: http::Request<Vec<u8>>,
        patience: Patience,
    ) -> Result<http::Response<Vec<u8>>, String> {
        // The runtime's own message may quote the address, which can hold a secret.
        let unanswered = || {
            format!(
                "it could not be reached, or gave no whole answer within {} seconds",
                patience.timeout / 1000
            )
        };
        let init = RequestInit::new();
        init.set_method(request.method().as_str());
        init.set_headers(&exchange::write_headers(request.headers()).map_err(|_| unanswered())?.into());
        init.set_redirect(RequestRedirect::Manual);
        init.set_signal(Some(&web_sys::AbortSignal::timeout_with_f64(patience.timeout as f64)));
        if !request.body().is_empty() {
            init.set_body(&Uint8Array::from(request.body().as_slice()));
        }
        let answer: web_sys::Response =
            fetch(&request.uri().to_string(), &init).await.map_err(|_| unanswered())?.unchecked_into();
        let mut response = http::Response::new(Vec::new());
        *response.status_mut() = answer.status().try_into().map_err(|_| unanswered())?;
        *response.headers_mut() = exchange::read_headers(&answer.headers()).unwrap_or_default();
        match (answer.body(), patience.most_bytes) {
            (None, _) => {}
            // An unread body would keep its connection, of which a Worker has six.
            (Some(body), None) => drop(body.cancel()),
            (Some(_), Some(limit)) => {
                let chunks = worker::Response::from(answer).stream().map_err(|_| unanswered())?;
                *response.body_mut() =
                    exchange::read_stream(chunks, limit).await.map_err(|why| match why {
                        Unreadable::TooLarge => format!("the answer is over {limit} bytes"),
                        Unreadable::Interrupted => unanswered(),
                    })?;
            }
        }
        Ok(response)
    }
}
