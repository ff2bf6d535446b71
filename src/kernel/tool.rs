//! A tool, defined once. Every door, the schemas and the reference are made from this.

use std::fmt::Display;
use std::pin::Pin;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::about::About;
use super::change::Change;
use super::context::Context;
use super::error::Result;
use super::input::Arguments;

/// A tool that only reads. The implementing type is its arguments.
pub trait ReadTool: DeserializeOwned + JsonSchema + 'static {
    const ABOUT: About;
    type Output: Serialize + JsonSchema;

    fn run(self, cx: Context<'_>) -> impl Future<Output = Result<Self::Output>>;

    /// The text form of the result, where that is not simply its JSON.
    fn text(_output: &Self::Output) -> Result<Option<String>> {
        Ok(None)
    }
}

/// A tool that changes a workspace. It may be run several times for one call, so it must have no
/// effect beyond what it puts in the change.
pub trait ChangeTool: DeserializeOwned + JsonSchema + 'static {
    const ABOUT: About;
    type Output: Serialize + JsonSchema;

    fn run(self, change: &mut Change<'_>) -> impl Future<Output = Result<Self::Output>>;
}

/// A result that can be given again when its `clientId` is repeated.
pub trait Replay: Sized {
    /// What is stored with the change: ids, so that no text outlives a purge.
    type Memo: Serialize + DeserializeOwned;

    fn memo(&self) -> Self::Memo;

    fn replay(memo: Self::Memo, cx: Context<'_>) -> impl Future<Output = Result<Self>>;
}

/// A result, serialised once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub json: String,
    pub text: Option<String>,
    /// Whether some of a bulk call failed, so that it is told as an error although the rest was saved.
    pub is_partial: bool,
}

impl Answer {
    pub fn of(output: &impl Serialize) -> Result<Self> {
        Ok(Self { json: serde_json::to_string(output)?, text: None, is_partial: false })
    }

    /// With one more field, whose value is JSON.
    pub fn with(self, name: &str, value: impl Display) -> Self {
        let structured = self.structured();
        let fields = structured.strip_suffix('}').unwrap_or(&structured);
        let comma = if fields == "{" { "" } else { "," };
        let json = format!(r#"{fields}{comma}"{name}":{value}}}"#);
        // An error is told in words. Any other text would lack the field.
        Self {
            json,
            text: self.text.filter(|_| self.is_partial).map(|text| format!("{text}\n{name}: {value}")),
            ..self
        }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_str(&self.json)?)
    }

    pub fn as_text(&self) -> &str {
        self.text.as_ref().unwrap_or(&self.json)
    }

    /// The result as an object: a list or null is wrapped as `{"result": …}`.
    pub fn structured(&self) -> std::borrow::Cow<'_, str> {
        if self.json.starts_with('{') {
            self.json.as_str().into()
        } else {
            format!(r#"{{"result":{}}}"#, self.json).into()
        }
    }
}

pub struct Decision {
    pub answer: Answer,
    pub memo: Value,
}

pub type Running<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

/// Reads the arguments at once, and decides when awaited.
pub type Decide = for<'a> fn(&Arguments, &'a mut Change<'_>) -> Result<Running<'a, Decision>>;
pub type Repeat = for<'a> fn(Value, Context<'a>) -> Running<'a, Answer>;

pub enum Handler {
    Read(for<'a> fn(&Arguments, Context<'a>) -> Result<Running<'a, Answer>>),
    Change {
        decide: Decide,
        replay: Option<Repeat>,
    },
    /// Stands for another tool, which the door runs in its place.
    Gateway {
        reads_only: bool,
    },
}

pub struct Tool {
    pub about: About,
    pub handler: Handler,
    /// The Worker embeds finished schemas, so the code that builds them stays out of it.
    #[cfg(not(target_arch = "wasm32"))]
    pub schemas: [fn(&mut schemars::SchemaGenerator) -> schemars::Schema; 2],
}

impl Tool {
    pub const fn read<T: ReadTool>() -> Self {
        Self::new::<T, T::Output>(T::ABOUT, Handler::Read(read::<T>))
    }

    pub const fn change<T: ChangeTool<Output: Replay>>() -> Self {
        let decide: Decide =
            |arguments, change| decide::<T>(arguments, change, |output| serde_json::to_value(output.memo()));
        Self::new::<T, T::Output>(T::ABOUT, Handler::Change { decide, replay: Some(replay::<T::Output>) })
    }

    /// A change that takes no `clientId`, because its result cannot be given twice or need not be.
    pub const fn unrepeatable<T: ChangeTool>() -> Self {
        let decide: Decide = |arguments, change| decide::<T>(arguments, change, |_| Ok(Value::Null));
        Self::new::<T, T::Output>(T::ABOUT, Handler::Change { decide, replay: None })
    }

    pub const fn new<Input: JsonSchema, Output: JsonSchema>(about: About, handler: Handler) -> Self {
        Self {
            about,
            handler,
            #[cfg(not(target_arch = "wasm32"))]
            schemas: [Input::json_schema, schemars::SchemaGenerator::subschema_for::<Output>],
        }
    }

    pub fn is_read_only(&self) -> bool {
        matches!(self.handler, Handler::Read(_) | Handler::Gateway { reads_only: true })
    }

    pub fn takes_client_id(&self) -> bool {
        matches!(self.handler, Handler::Change { replay: Some(_), .. })
    }
}

fn read<'a, T: ReadTool>(arguments: &Arguments, cx: Context<'a>) -> Result<Running<'a, Answer>> {
    let tool: T = arguments.read()?;
    Ok(Box::pin(async move {
        let output = tool.run(cx).await?;
        Ok(Answer { text: T::text(&output)?, ..Answer::of(&output)? })
    }))
}

fn decide<'a, T: ChangeTool>(
    arguments: &Arguments,
    change: &'a mut Change<'_>,
    memo: fn(&T::Output) -> serde_json::Result<Value>,
) -> Result<Running<'a, Decision>> {
    let tool: T = arguments.read()?;
    Ok(Box::pin(async move {
        let output = tool.run(change).await?;
        Ok(Decision { answer: Answer::of(&output)?, memo: memo(&output)? })
    }))
}

fn replay<Output: Replay + Serialize>(memo: Value, cx: Context<'_>) -> Running<'_, Answer> {
    Box::pin(async move { Answer::of(&Output::replay(serde_json::from_value(memo)?, cx).await?) })
}
