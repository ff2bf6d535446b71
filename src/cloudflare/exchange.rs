//! The runtime's requests and responses, to and from the plain ones that the doors use.

use async_trait::async_trait;
use futures_util::StreamExt;
use http::{HeaderName, HeaderValue};
use wasm_bindgen::prelude::*;
use worker::web_sys;

use crate::web::http::{Body, Request, Response, Unreadable};

pub fn request(incoming: web_sys::Request) -> Option<Request> {
    let (method, uri) = (incoming.method().parse().ok()?, incoming.url().parse().ok()?);
    let header = |(name, value): (String, String)| {
        Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?))
    };
    let headers: http::HeaderMap =
        worker::Headers(incoming.headers()).entries().map(header).collect::<Option<_>>()?;
    let length =
        headers.get(http::header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    Some(Request { method, uri, headers, body: Box::new(Incoming { request: Some(incoming), length }) })
}

pub fn response(response: Response) -> Result<web_sys::Response, JsValue> {
    let headers = web_sys::Headers::new()?;
    for (name, value) in response.headers() {
        headers.append(name.as_str(), &String::from_utf8_lossy(value.as_bytes()))?;
    }
    let init = web_sys::ResponseInit::new();
    init.set_status(response.status().as_u16());
    init.set_headers(&headers);
    // As bytes, which spares decoding the text only for the runtime to encode it again.
    let mut body = response.into_body().into_bytes();
    web_sys::Response::new_with_opt_u8_array_and_init(
        Some(body.as_mut_slice()).filter(|body| !body.is_empty()),
        &init,
    )
}

struct Incoming {
    request: Option<web_sys::Request>,
    length: Option<u64>,
}

#[async_trait(?Send)]
impl Body for Incoming {
    async fn read(&mut self, limit: usize) -> Result<Vec<u8>, Unreadable> {
        let Some(request) = self.request.take().filter(|request| request.body().is_some()) else {
            return Ok(Vec::new());
        };
        let mut request = worker::Request::from(request);
        match self.length {
            Some(length) if length > limit as u64 => Err(Unreadable::TooLarge),
            // The runtime holds the sender to the length it stated.
            Some(_) => request.bytes().await.map_err(|_| Unreadable::Interrupted),
            None => {
                let mut chunks = request.stream().map_err(|_| Unreadable::Interrupted)?;
                let mut bytes = Vec::new();
                while let Some(chunk) = chunks.next().await {
                    bytes.extend(chunk.map_err(|_| Unreadable::Interrupted)?);
                    if bytes.len() > limit {
                        return Err(Unreadable::TooLarge);
                    }
                }
                Ok(bytes)
            }
        }
    }
}
