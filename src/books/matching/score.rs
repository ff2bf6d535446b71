//! How well a line fits each candidate.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::candidates::{self, Candidate};
use super::suggestion::{self, Suggestion, SuggestionStatus};
use crate::books::bank::line::Line;
use crate::books::documents::Form;
use crate::books::documents::payment::is_about;
use crate::books::likeness::Wording;
use crate::books::prelude::*;

const SHOWN_FROM: u32 = 50;
const MOST: u32 = 100;
const DAYS_LATE: i64 = 30;

named_enum! {
    pub enum Evidence {
        ExactAmount = "exact_amount", CloseAmount = "amount_within_5_percent", Number = "document_number",
        Contact = "contact", Date = "date",
    }
}

impl Evidence {
    fn points(self) -> u32 {
        match self {
            Self::ExactAmount => 50,
            Self::CloseAmount => 25,
            Self::Number => 30,
            Self::Contact => 20,
            Self::Date => 10,
        }
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Match {
    pub document_type: Form,
    pub document_id: String,
    pub document_number: Option<String>,
    pub contact_name: String,
    pub due_date: Option<Day>,
    /// Set if the line would clear a payment that was marked by hand.
    pub payment_id: Option<String>,
    /// The document's balance, or what is uncleared of that payment.
    pub amount_cents: Cents,
    pub score: u32,
    pub reasons: Vec<Evidence>,
}

impl Match {
    /// As `Invoice INV-0001 (Acme)`.
    pub fn name(&self) -> String {
        let number = self.document_number.as_ref().map(|number| format!(" {number}")).unwrap_or_default();
        format!("{}{number} ({})", self.document_type.kind().title(), self.contact_name)
    }
}

/// Each run of letters and of digits, with a space on either side. So `INV-0042` is found in `Ref:inv0042`, and not
/// in `INV-00421`.
pub fn spaced(text: &str) -> String {
    let letters: Vec<_> = fold(text).chars().collect();
    let class = |letter: &char| (letter.is_ascii_digit(), letter.is_alphanumeric());
    let runs = letters.chunk_by(|left, right| class(left) == class(right));
    let words = runs.filter(|run| run.iter().all(|letter| letter.is_alphanumeric()));
    [' '].iter().chain(words.flat_map(|word| word.iter().chain(&[' ']))).collect()
}

/// A document's number as it is sought in a text that is `spaced`.
pub fn sought(number: Option<&str>) -> Option<String> {
    number.map(spaced).filter(|number| !number.trim().is_empty())
}

struct Prepared {
    candidate: Candidate,
    /// `spaced`.
    number: Option<String>,
    contact: Wording,
}

struct Clues<'a> {
    line: &'a Line,
    amount: Cents,
    /// `spaced`.
    text: String,
    merchants: Vec<String>,
    wordings: Vec<Wording>,
}

impl<'a> Clues<'a> {
    fn of(line: &'a Line) -> Self {
        let merchants: Vec<_> = line.merchants().collect();
        let wordings = merchants.iter().map(|merchant| Wording::of(merchant)).collect();
        Self { line, amount: line.unlinked(), text: spaced(&line.description), merchants, wordings }
    }

    /// `None` where it could not reach `SHOWN_FROM`, or the money goes the other way.
    fn evidence(&self, Prepared { candidate, number, contact }: &Prepared) -> Option<[Option<Evidence>; 4]> {
        let awaited = Some(candidate.amount * candidate.form.sign())
            .filter(|it| it.signum() == self.amount.signum())?;
        let amount = match self.amount == awaited {
            true => Some(Evidence::ExactAmount),
            false => is_about(self.amount, awaited).then_some(Evidence::CloseAmount),
        };
        let number = number.as_ref().filter(|number| self.text.contains(*number)).map(|_| Evidence::Number);
        amount.or(number)?;
        let is_contact = self.merchants.iter().any(|merchant| candidate.merchants.contains(merchant))
            || self.line.counterparty.as_ref() == Some(&candidate.contact_name)
            || self.wordings.iter().any(|wording| wording.is_similar(contact));
        let is_timely =
            self.line.date >= candidate.issue_date && self.line.date.days_since(candidate.due()) <= DAYS_LATE;
        Some([amount, number, is_contact.then_some(Evidence::Contact), is_timely.then_some(Evidence::Date)])
    }
}

pub struct Matcher {
    /// Oldest due first, and a marked payment before the rest of its document.
    candidates: Vec<Prepared>,
    /// By line.
    suggestions: HashMap<String, Vec<Suggestion>>,
}

pub type MatcherQueries = (Query<Vec<Candidate>>, Query<Vec<Suggestion>>);

impl Matcher {
    /// For the one that can score the lines whose ids the query gives.
    pub fn queries(workspace: &str, line_ids: Sql) -> MatcherQueries {
        let stored = sql!("SELECT doc").then(suggestion::of_lines(workspace, line_ids.clone()));
        (candidates::of_lines(workspace, line_ids), stored.all())
    }

    pub fn new((mut candidates, stored): (Vec<Candidate>, Vec<Suggestion>)) -> Self {
        candidates
            .sort_by_cached_key(|it| (it.due(), it.document_id.clone(), Reverse(it.payment_id.clone())));
        let prepare = |candidate: Candidate| Prepared {
            number: sought(candidate.number.as_deref()),
            contact: Wording::of(&candidate.contact_name),
            candidate,
        };
        let mut suggestions = HashMap::<_, Vec<_>>::new();
        stored.into_iter().for_each(|it| suggestions.entry(it.transaction_id.clone()).or_default().push(it));
        Self { candidates: candidates.into_iter().map(prepare).collect(), suggestions }
    }

    pub fn stored(&self, line: &Line, document_id: &str) -> Option<&Suggestion> {
        self.suggestions.get(&line.id)?.iter().find(|it| it.matched.document_id == document_id)
    }

    /// Best first, one for each document, and none that was rejected.
    pub fn matches<'a>(&'a self, line: &'a Line) -> impl Iterator<Item = Match> + 'a {
        let (clues, is_live) = (Clues::of(line), line.check_live().is_ok());
        let score = |it: &'a Prepared| {
            let evidence = clues.evidence(it)?;
            let score = evidence.into_iter().flatten().map(Evidence::points).sum::<u32>().min(MOST);
            (score >= SHOWN_FROM).then_some((score, evidence, &it.candidate))
        };
        let mut scored: Vec<_> = self.candidates.iter().filter(|_| is_live).filter_map(score).collect();
        scored.sort_by_key(|(score, ..)| Reverse(*score));
        let is_rejected =
            |id: &str| self.stored(line, id).is_some_and(|it| it.status == SuggestionStatus::Rejected);
        let mut seen = HashSet::new();
        scored
            .into_iter()
            .filter(move |(.., it)| seen.insert(&it.document_id) && !is_rejected(&it.document_id))
            .map(|(score, evidence, it)| Match {
                document_type: it.form,
                document_id: it.document_id.clone(),
                document_number: it.number.clone(),
                contact_name: it.contact_name.clone(),
                due_date: it.due_date,
                payment_id: it.payment_id.clone(),
                amount_cents: it.amount,
                score,
                reasons: evidence.into_iter().flatten().collect(),
            })
    }
}
