//! Accepting or rejecting a match, and linking a line to several documents.

use super::score::Matcher;
use super::suggestion::SuggestionStatus::{Accepted, Pending, Rejected};
use super::suggestion::{self, Suggestion};
use crate::books::bank::categorize::{Categorize, Splits, possible_doubles};
use crate::books::bank::line::Line;
use crate::books::documents::payment::Paid;
use crate::books::documents::{self, Document, Excess, LinkPayment};
use crate::books::money::Unsigned;
use crate::books::prelude::*;
use crate::books::record;

/// A stored suggestion, or a line and a document that match as they stand.
enum Choice {
    Stored(Id),
    Pair(Id, Id),
}

/// The match that a call names.
struct Chosen {
    suggestion: Suggestion,
    is_fresh: bool,
}

impl Choice {
    fn of(suggestion_id: Option<Id>, transaction_id: Option<Id>, document_id: Option<Id>) -> Result<Self> {
        const WAYS: &str = "Give `suggestion_id`, or else `transaction_id` and `document_id`.";
        match (suggestion_id, transaction_id, document_id) {
            (Some(id), None, None) => Ok(Self::Stored(id)),
            (None, Some(line), Some(document)) => Ok(Self::Pair(line, document)),
            (None, ..) => Err(Reason::MissingRequiredField.error(WAYS)),
            _ => Err(Error::invalid(WAYS)),
        }
    }

    async fn load<'a>(self, change: &'a Change<'_>, mut named: Named) -> Result<(Books<'a>, Chosen)> {
        let workspace = change.workspace;
        let [line, document] = match &self {
            Self::Stored(id) => ["parent_id", "doc ->> 'document_id'"].map(|value| {
                sql!(format!("SELECT {value} AS id"))
                    .then(record::with_id(workspace, id))
                    .and([record::is_any("+kind", &[Kind::Suggestion])])
            }),
            Self::Pair(line, document) => [line, document].map(|id| sql!("SELECT ? AS id", &**id)),
        };
        named.queries = vec![
            line.clone(),
            document,
            sql!("SELECT id").then(suggestion::of_lines(workspace, line.clone())),
        ];
        let (books, facts) = Books::load(change, named, Matcher::queries(workspace, line)).await?;
        let chosen = self.find(&books, &Matcher::new(facts))?;
        Ok((books, chosen))
    }

    fn find(self, books: &Books, matcher: &Matcher) -> Result<Chosen> {
        let (named, line_id, document_id) = match self {
            Self::Stored(id) => {
                let it: Suggestion = books.get(Kind::Suggestion, &id)?;
                (Some(it.clone()), it.transaction_id, it.matched.document_id)
            }
            Self::Pair(line, id) => (None, line.0, books.get_any::<Document>(&documents::KINDS, &id)?.id),
        };
        let line: Line = books.get(Kind::Transaction, &line_id)?;
        let current = matcher.matches(&line).find(|it| it.document_id == document_id);
        match current.filter(|now| named.as_ref().is_none_or(|it| it.is_fresh(&line, now))) {
            Some(now) => {
                Ok(Chosen { suggestion: Suggestion::of(books, matcher, &line, now, Pending), is_fresh: true })
            }
            None => {
                let stored = matcher.stored(&line, &document_id).ok_or_else(outdated)?;
                Ok(Chosen { suggestion: stored.clone(), is_fresh: false })
            }
        }
    }
}

fn outdated() -> Error {
    Reason::InvalidState
        .error("That is not a suggested match now. The transaction or the document may have changed since.")
        .fix("Call get_transaction_suggested_matches for the matches as they stand.")
}

fn accepted_already() -> Error {
    Reason::InvalidState
        .error("That suggestion was accepted already.")
        .fix("To undo the link, call unlink_payment.")
}

#[derive(Deserialize, JsonSchema)]
pub struct Accept {
    /// Give this, or the next two
    suggestion_id: Option<Id>,
    transaction_id: Option<Id>,
    document_id: Option<Id>,
    /// What the bank or processor kept
    fee_cents: Option<Unsigned>,
    /// Where any excess goes. Default uncategorized
    overpayment: Option<Excess>,
    /// If the line's own date is closed
    posting_date: Option<Day>,
}

impl Write for Accept {
    type Output = Paid;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Paid> {
        let Self { suggestion_id, transaction_id, document_id, fee_cents, overpayment, posting_date } = self;
        let choice = Choice::of(suggestion_id, transaction_id, document_id)?;
        let (mut books, Chosen { suggestion, is_fresh }) = choice.load(change, named).await?;
        if !is_fresh {
            return Err(match suggestion.status {
                Pending => outdated(),
                Accepted => accepted_already(),
                Rejected => Reason::InvalidState
                    .error("That suggestion was rejected.")
                    .fix("To link them all the same, call match_transaction."),
            });
        }
        let paid =
            LinkPayment { fee_cents, overpayment, posting_date, ..suggestion.link() }.apply(&mut books)?;
        books.put(&Suggestion { status: Accepted, ..suggestion })?;
        books.quietly();
        books.finish()?.save(change)?;
        Ok(paid)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Reject {
    /// Give this, or the next two
    suggestion_id: Option<Id>,
    transaction_id: Option<Id>,
    document_id: Option<Id>,
    reason: Option<Description>,
}

impl Write for Reject {
    type Output = Suggestion;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Suggestion> {
        let choice = Choice::of(self.suggestion_id, self.transaction_id, self.document_id)?;
        let (mut books, Chosen { suggestion, .. }) = choice.load(change, named).await?;
        if suggestion.status == Accepted {
            return Err(accepted_already());
        }
        let rejected = Suggestion { status: Rejected, ..suggestion };
        books.put(&rejected)?;
        books.quietly();
        let label = format!("{}: rejected", rejected.label(books.business.currency));
        books.note_deed(Kind::Transaction, &rejected.transaction_id, label);
        books.note_reason(self.reason);
        books.finish()?.save(change)?;
        Ok(rejected)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Allocate {
    transaction_id: Id,
    /// They must add up to the line
    allocations: Splits,
    /// If the line's own date is closed
    posting_date: Option<Day>,
    allow_duplicate: Option<bool>,
}

impl Edit for Allocate {
    type Output = Line;

    fn also_needs(&self, workspace: &str) -> Vec<Sql> {
        possible_doubles(workspace, &self.transaction_id)
    }

    fn apply(self, books: &mut Books) -> Result<Line> {
        Categorize::split(self.transaction_id, self.allocations, self.posting_date, self.allow_duplicate)
            .apply(books)
    }
}
