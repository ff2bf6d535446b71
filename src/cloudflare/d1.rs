//! D1 behind the `Database` trait.

use std::time::Duration;

use async_trait::async_trait;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use worker::Delay;
use worker::js_sys::Array;
use worker::worker_sys::types::{D1Database, D1Result};

use crate::kernel::db::{Batch, Database, DatabaseError, Param, Rows, Sql};

/// Locally the admin script opens the same file, and a batch that finds it locked has not begun.
const WAITS_WHILE_LOCKED_MS: [u64; 5] = [10, 40, 150, 400, 1000];

#[wasm_bindgen]
extern "C" {
    type Meta;

    #[wasm_bindgen(method, getter)]
    fn rows_read(this: &Meta) -> Option<f64>;
}

#[wasm_bindgen(module = "/src/cloudflare/glue.js")]
extern "C" {
    #[wasm_bindgen(js_name = rowLines)]
    fn row_lines(rows: &Array) -> Vec<u8>;
}

pub struct D1(pub D1Database);

#[async_trait(?Send)]
impl Database for D1 {
    async fn batch(&self, statements: &[Sql]) -> Result<Batch, DatabaseError> {
        let mut waits = WAITS_WHILE_LOCKED_MS.into_iter();
        loop {
            let cause = match self.send(statements).await {
                Ok(batch) => return Ok(batch),
                Err(thrown) => worker::Error::from(thrown).to_string(),
            };
            match waits.next().filter(|_| cause.contains("SQLITE_BUSY")) {
                Some(wait) => Delay::from(Duration::from_millis(wait)).await,
                None => return Err(DatabaseError(cause)),
            }
        }
    }
}

impl D1 {
    async fn send(&self, statements: &[Sql]) -> Result<Batch, JsValue> {
        let prepare = |sql: &Sql| self.0.prepare(&sql.text)?.bind(sql.params.iter().map(value).collect());
        let prepared = statements.iter().map(prepare).collect::<Result<Array, _>>()?;
        let results: Array = JsFuture::from(self.0.batch(prepared)?).await?.unchecked_into();
        let mut batch = Batch { results: Vec::with_capacity(statements.len()), rows_read: 0 };
        for result in results.iter().map(D1Result::unchecked_from_js) {
            batch.rows_read += result.meta()?.unchecked_ref::<Meta>().rows_read().unwrap_or_default() as u64;
            batch.results.push(lines(&result.results()?.unwrap_or_default())?);
        }
        Ok(batch)
    }
}

fn lines(rows: &Array) -> Result<Rows, JsValue> {
    if rows.length() == 0 {
        return Ok(Vec::new());
    }
    let text = String::from_utf8(row_lines(rows)).map_err(JsError::from)?;
    Ok(text.split('\n').map(Into::into).collect())
}

fn value(param: &Param) -> JsValue {
    match param {
        Param::Null => JsValue::NULL,
        Param::Integer(number) => JsValue::from_f64(*number as f64),
        Param::Text(text) => JsValue::from_str(text),
    }
}
