//! Every kind of job.

use super::{Job, Step};
use crate::books::prelude::*;

macro_rules! kinds {
    ($($kind:ident($state:ty),)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum Work {
            $($kind($state),)*
        }

        impl Step for Work {
            async fn step<'a>(&mut self, change: &'a Change<'_>, named: Named, job: &mut Job) -> Result<Books<'a>> {
                match self {
                    $(Self::$kind(state) => Box::pin(state.step(change, named, job)).await,)*
                }
            }

            fn abandon(&self, books: &mut Books, job: &mut Job) -> Result<()> {
                match self {
                    $(Self::$kind(state) => state.abandon(books, job),)*
                }
            }
        }
    };
}

kinds! {
    Report(crate::books::exports::stored::Rendering),
    Close(crate::books::close::Closing),
    Upload(crate::books::uploads::Saving),
    BankImport(crate::books::imports::Posting),
    Background(super::Chore),
    UndoImport(crate::books::imports::Undoing),
    Matching(crate::books::bank::rounds::Rounds<crate::books::matching::Matching>),
    Recoding(crate::books::bank::rounds::Rounds<crate::books::rules::Recoding>),
    Renaming(crate::books::bank::rounds::Rounds<crate::books::rules::Renaming>),
}
