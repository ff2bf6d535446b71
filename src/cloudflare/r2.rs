//! R2 behind the `Bucket` trait.

use async_trait::async_trait;
use wasm_bindgen::prelude::*;
use worker::js_sys::{JSON, Uint8Array};

use crate::kernel::error::Result;
use crate::kernel::files::Bucket;

#[wasm_bindgen]
extern "C" {
    pub type R2;
    type Object;

    #[wasm_bindgen(method, catch, js_name = get)]
    async fn get_object(this: &R2, key: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    async fn put(this: &R2, key: &str, bytes: Uint8Array, options: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch, js_name = delete)]
    async fn delete_objects(this: &R2, keys: Vec<String>) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch, js_name = arrayBuffer)]
    async fn array_buffer(this: &Object) -> Result<JsValue, JsValue>;
}

#[async_trait(?Send)]
impl Bucket for R2 {
    async fn get(&self, key: &str) -> Result<Option<Vec<u8>>> {
        let object = self.get_object(key).await?;
        if object.is_null() {
            return Ok(None);
        }
        Ok(Some(Uint8Array::new(&object.unchecked_into::<Object>().array_buffer().await?).to_vec()))
    }

    async fn put_new(&self, key: &str, bytes: &[u8]) -> Result<bool> {
        let unless_taken = JSON::parse(r#"{"onlyIf":{"etagDoesNotMatch":"*"}}"#)?;
        Ok(!self.put(key, bytes.into(), unless_taken).await?.is_null())
    }

    async fn delete(&self, keys: Vec<String>) -> Result<()> {
        Ok(self.delete_objects(keys).await.map(drop)?)
    }
}
