//! The runtime's requests and responses, to and from the plain ones that the doors use.

use async_trait::async_trait;
use futures_util::{Stream, StreamExt};
use http::{HeaderMap, HeaderName, HeaderValue};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use worker::js_sys::Uint8Array;
use worker::{ByteStream, web_sys};

use crate::kernel::error::Error;
use crate::web::http::{Body, Request, Response, Unreadable};

#[wasm_bindgen(module = "/src/cloudflare/glue.js")]
extern "C" {
    #[wasm_bindgen(js_name = headerLines)]
    fn header_lines(headers: &web_sys::Headers) -> String;
}

pub fn request(incoming: web_sys::Request) -> Option<Request> {
    let (method, uri) = (incoming.method().parse().ok()?, incoming.url().parse().ok()?);
    let headers = read_headers(&incoming.headers())?;
    let length =
        headers.get(http::header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    Some(Request { method, uri, headers, body: Box::new(Incoming { request: incoming, length }) })
}

pub fn read_headers(headers: &web_sys::Headers) -> Option<HeaderMap> {
    let header = |(name, value)| Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?));
    header_lines(headers).lines().map(|line| header(line.split_once(':')?)).collect()
}

pub fn write_headers(headers: &HeaderMap) -> Result<web_sys::Headers, JsValue> {
    let written = web_sys::Headers::new()?;
    for (name, value) in headers {
        written.append(name.as_str(), &String::from_utf8_lossy(value.as_bytes()))?;
    }
    Ok(written)
}

pub async fn read_stream(mut chunks: ByteStream, limit: usize) -> Result<Vec<u8>, Unreadable> {
    let mut bytes = Vec::new();
    while let Some(chunk) = chunks.next().await {
        bytes.extend(chunk.map_err(|_| Unreadable::Interrupted)?);
        if bytes.len() > limit {
            return Err(Unreadable::TooLarge);
        }
    }
    Ok(bytes)
}

fn head(response: &Response) -> Result<web_sys::ResponseInit, JsValue> {
    let headers = write_headers(response.headers())?;
    let init = web_sys::ResponseInit::new();
    init.set_status(response.status().as_u16());
    init.set_headers(&headers);
    Ok(init)
}

pub fn streamed(
    response: &Response,
    body: impl Stream<Item = Result<Vec<u8>, Error>> + 'static,
) -> Result<web_sys::Response, JsValue> {
    let pieces = body.map(|piece| Ok(Uint8Array::from(piece?.as_slice()).into()));
    let stream = wasm_streams::ReadableStream::from_stream(pieces).into_raw();
    web_sys::Response::new_with_opt_readable_stream_and_init(Some(stream.unchecked_ref()), &head(response)?)
}

pub fn response(response: Response) -> Result<web_sys::Response, JsValue> {
    let init = head(&response)?;
    // As bytes, which spares decoding the text only for the runtime to encode it again.
    let mut body = response.into_body().into_bytes();
    web_sys::Response::new_with_opt_u8_array_and_init(
        Some(body.as_mut_slice()).filter(|body| !body.is_empty()),
        &init,
    )
}

struct Incoming {
    request: web_sys::Request,
    length: Option<u64>,
}

#[async_trait(?Send)]
impl Body for Incoming {
    async fn read(&mut self, limit: usize) -> Result<Vec<u8>, Unreadable> {
        match self.length {
            Some(length) if length > limit as u64 => Err(Unreadable::TooLarge),
            // The runtime holds the sender to the length it stated.
            Some(_) => {
                let whole = JsFuture::from(self.request.array_buffer().map_err(|_| Unreadable::Interrupted)?);
                Ok(Uint8Array::new(&whole.await.map_err(|_| Unreadable::Interrupted)?).to_vec())
            }
            None if self.request.body().is_none() => Ok(Vec::new()),
            None => {
                let mut request =
                    worker::Request::from(JsValue::clone(&self.request).unchecked_into::<web_sys::Request>());
                read_stream(request.stream().map_err(|_| Unreadable::Interrupted)?, limit).await
            }
        }
    }
}
