//! The shapes of the books' tools. A type is one family's arguments, and its `About` is given where it is listed,
//! so that kin share their code.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::draft::Books;
pub use super::named::Named;
use crate::kernel::input::Arguments;
use crate::kernel::prelude::*;
use crate::kernel::teaching::TeachingError;
use crate::kernel::tool::{Answer, Decision, Handler, Running};

pub trait Read: DeserializeOwned + JsonSchema + 'static {
    type Output: Serialize + JsonSchema;

    fn run(self, cx: Context<'_>) -> impl Future<Output = Result<Self::Output>>;
}

/// A change that does its own loading. Most are an `Edit`.
pub trait Write: DeserializeOwned + JsonSchema + 'static {
    type Output: Serialize + JsonSchema;

    fn run(self, change: &mut Change<'_>, named: Named) -> impl Future<Output = Result<Self::Output>>;

    /// The error to tell if only some of it was done.
    fn shortfall(_output: &Self::Output) -> Option<Error> {
        None
    }
}

/// A change that needs only records: those that its arguments name, and those that they link to.
pub trait Edit: DeserializeOwned + JsonSchema + 'static {
    type Output: Serialize + JsonSchema;

    /// Queries for the ids of any further records.
    fn also_needs(&self, _workspace: &str) -> Vec<Sql> {
        Vec::new()
    }

    fn apply(self, books: &mut Books) -> Result<Self::Output>;

    fn shortfall(_output: &Self::Output) -> Option<Error> {
        None
    }
}

impl<T: Edit> Write for T {
    type Output = T::Output;

    async fn run(self, change: &mut Change<'_>, mut named: Named) -> Result<T::Output> {
        named.queries = self.also_needs(change.workspace);
        let (mut books, ()) = Books::load(change, named, ()).await?;
        let output = self.apply(&mut books)?;
        books.finish()?.save(change)?;
        Ok(output)
    }

    fn shortfall(output: &T::Output) -> Option<Error> {
        <T as Edit>::shortfall(output)
    }
}

pub const fn read<T: Read>(about: About) -> Tool {
    Tool::new::<T, T::Output>(about, Handler::Read(reading::<T>))
}

pub const fn write<T: Write>(about: About) -> Tool {
    Tool::new::<T, T::Output>(about, Handler::Change { decide: deciding::<T>, replay: Some(replay) })
}

fn reading<'a, T: Read>(arguments: &Arguments, cx: Context<'a>) -> Result<Running<'a, Answer>> {
    let tool: T = arguments.read()?;
    Ok(Box::pin(async move { Answer::of(&tool.run(cx).await?) }))
}

fn deciding<'a, T: Write>(
    arguments: &Arguments,
    change: &'a mut Change<'_>,
) -> Result<Running<'a, Decision>> {
    let (tool, named) = (arguments.read::<T>()?, Named::among(arguments));
    Ok(Box::pin(async move {
        let output = tool.run(change, named).await?;
        decision(Answer::of(&output)?, T::shortfall(&output), change)
    }))
}

/// The answer itself is kept, since a repeat must give the first result whatever has happened since.
fn decision(whole: Answer, shortfall: Option<Error>, change: &Change) -> Result<Decision> {
    let mut answer = match shortfall.map(|error| error.taught()) {
        Some(error) => Answer { is_partial: true, text: Some(error.text()), ..Answer::of(&error)? },
        None => whole,
    };
    if let Some(outline) = change.outline().filter(|outline| !outline.warnings.is_empty()) {
        answer = answer.with("warnings", json!(outline.warnings));
    }
    Ok(Decision { memo: json!([answer.json, answer.is_partial]), answer })
}

fn replay(memo: Value, _: Context<'_>) -> Running<'_, Answer> {
    Box::pin(async {
        let (json, is_partial): (String, bool) = serde_json::from_value(memo)?;
        let told = is_partial.then(|| serde_json::from_str::<TeachingError>(&json)).transpose()?;
        Ok(Answer { json, text: told.map(|error| error.text()), is_partial })
    })
}
