//! Daybook on Cloudflare: the functions that `entry.ts` calls, and the platform behind the traits.

mod d1;
mod exchange;
mod limiter;
mod outbound;
mod platform;
mod r2;
mod writer;

use wasm_bindgen::prelude::*;
use worker::{Env, web_sys};

use crate::calls::upkeep;
use crate::kernel::error::Error;
use crate::web::downloads::Download;
use crate::{admin, web};
use platform::Platform;

#[wasm_bindgen]
pub async fn serve(request: web_sys::Request, env: Env) -> Result<web_sys::Response, JsValue> {
    let response = match (Platform::of(env), exchange::request(request)) {
        (Ok(platform), Some(request)) => {
            let mut response = web::handle(&*platform, request).await;
            match response.extensions_mut().remove::<Download>() {
                Some(download) => return exchange::streamed(&response, download.stream(platform)),
                None => response,
            }
        }
        (Ok(_), None) => web::http::text(http::StatusCode::BAD_REQUEST, "The address cannot be read."),
        (Err(misconfigured), _) => {
            web::http::text(http::StatusCode::INTERNAL_SERVER_ERROR, misconfigured.message)
        }
    };
    exchange::response(response)
}

#[wasm_bindgen]
pub async fn sweep(env: Env) -> Result<(), JsValue> {
    Ok(upkeep::sweep(&*Platform::of(env)?).await?)
}

#[wasm_bindgen]
pub async fn admin(env: Env, verb: String, options: String) -> Result<String, JsValue> {
    Ok(admin::run(&*Platform::of(env)?, &verb, &options).await?)
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        JsError::new(&error.cause.unwrap_or(error.message)).into()
    }
}

impl From<worker::Error> for Error {
    fn from(error: worker::Error) -> Self {
        Self::internal(error)
    }
}

impl From<JsValue> for Error {
    fn from(thrown: JsValue) -> Self {
        worker::Error::from(thrown).into()
    }
}
