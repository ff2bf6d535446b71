//! Storing suggestions for many lines, and linking those that leave no doubt.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::candidates;
use super::read::{LineIds, MOST_MATCHES, chosen};
use super::score::{Match, Matcher, MatcherQueries};
use super::suggestion::SuggestionStatus::{Accepted, Pending};
use super::suggestion::{self, Suggestion};
use crate::books::bank::line::Line;
use crate::books::bank::rounds::{Begun, Chore, Round, Rounds};
use crate::books::documents::Form;
use crate::books::jobs::Work;
use crate::books::prelude::*;

const LINKED_FROM: u32 = 85;
const MOST_TOLD: usize = 50;
const MOST_SWEPT: usize = 500;

#[derive(Deserialize, JsonSchema)]
pub struct Trigger {
    /// Default all that are uncategorized
    transaction_ids: Option<LineIds>,
    start_date: Option<Day>,
    end_date: Option<Day>,
    /// Default false
    auto_match: Option<bool>,
}

impl Write for Trigger {
    type Output = Begun<Matched>;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Self::Output> {
        let ids = self.transaction_ids.map(|ids| ids.0.into_iter().map(|id| id.0).collect());
        let matching = Matching { ids, auto_match: self.auto_match == Some(true) };
        Rounds::begin(
            change,
            named,
            (matching, Span::filter(self.start_date, self.end_date)?),
            Work::Matching,
        )
        .await
    }
}

#[derive(Serialize, Deserialize)]
pub struct Matching {
    ids: Option<Vec<String>>,
    auto_match: bool,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Matched {
    /// These three count lines.
    examined: usize,
    linked: usize,
    suggested: usize,
    /// The first 50. Those that it linked are accepted.
    suggestions: Vec<Suggestion>,
}

impl Chore for Matching {
    type Facts = MatcherQueries;
    type Tally = Matched;

    fn lines(&self, workspace: &str, span: Span) -> Sql {
        chosen(workspace, self.ids.as_deref(), span)
    }

    fn needs(&self, workspace: &str, round: &Round, named: &mut Named) -> MatcherQueries {
        let ids = || round.ids.clone();
        named.queries.push(sql!("SELECT id").then(suggestion::of_lines(workspace, ids())));
        if round.is_first {
            let outdated = sql!("SELECT id").then(suggestion::pending(workspace, false)).limit(MOST_SWEPT);
            named.queries.push(sql!("SELECT id FROM").then(outdated.nested()));
        }
        if self.auto_match {
            named.queries.extend([ids(), candidates::linkable(workspace, ids())]);
        }
        Matcher::queries(workspace, ids())
    }

    fn work(
        &self,
        books: &mut Books,
        lines: Vec<Line>,
        facts: <MatcherQueries as Queries>::Output,
        tally: &mut Matched,
    ) -> Result<()> {
        self.ids.iter().flatten().try_for_each(|id| books.get::<Line>(Kind::Transaction, id).map(drop))?;
        let (matcher, earlier) = (Matcher::new(facts), books.at_hand::<Suggestion>(&[Kind::Suggestion])?);
        let mut found: Vec<(_, Vec<_>)> =
            lines.iter().map(|line| (line, matcher.matches(line).take(MOST_MATCHES).collect())).collect();
        // Of two lines that fit one document, the better takes it, or else the older.
        found.sort_by_key(|(_, matches)| Reverse(matches.first().map(|it| it.score)));
        let mut kept = Vec::new();
        for (line, matches) in found.iter_mut().filter(|_| self.auto_match) {
            if let Some(accepted) = link_if_sure(books, &matcher, line, matches, &kept)? {
                kept.push(accepted);
                matches.clear();
            }
        }
        let taken: HashSet<_> = kept.iter().map(|it| it.matched.document_id.clone()).collect();
        let (linked, mut suggested) = (kept.len(), 0);
        for (line, mut matches) in found {
            matches.retain(|it| !taken.contains(&it.document_id) && is_undecided(&matcher, line, it));
            suggested += usize::from(!matches.is_empty());
            kept.extend(matches.into_iter().map(|it| Suggestion::of(books, &matcher, line, it, Pending)));
        }
        store(books, &earlier, &kept)?;
        let label = format!(
            "Matching of {} transactions: {linked} linked, {suggested} with suggestions",
            lines.len()
        );
        books.note_deed(Kind::Business, books.cx.workspace, label);
        tally.examined += lines.len();
        tally.linked += linked;
        tally.suggested += suggested;
        tally.suggestions.extend(kept);
        tally.suggestions.truncate(MOST_TOLD);
        Ok(())
    }

    fn plan(&self, _: &Books, lines: usize) -> Result<(String, Vec<&'static str>)> {
        let paying = Form::ALL.iter().flat_map(|form| form.paying_tools()).filter(|_| self.auto_match);
        let linking = if self.auto_match { ", linking each that has one sure match" } else { "" };
        Ok((format!("Matching of {lines} more transactions{linking}"), paying.copied().collect()))
    }
}

/// One that was accepted and is a match again has been unlinked since, which is a decision too.
fn is_undecided(matcher: &Matcher, line: &Line, matched: &Match) -> bool {
    matcher.stored(line, &matched.document_id).is_none_or(|it| it.status == Pending)
}

/// A link that the books refuse, as in a closed month, stays a suggestion.
fn link_if_sure(
    books: &mut Books,
    matcher: &Matcher,
    line: &Line,
    matches: &[Match],
    linked: &[Suggestion],
) -> Result<Option<Suggestion>> {
    let sure: Vec<_> = matches.iter().filter(|it| it.score >= LINKED_FROM).collect();
    let [sole] = sure[..] else { return Ok(None) };
    if !is_undecided(matcher, line, sole)
        || linked.iter().any(|it| it.matched.document_id == sole.document_id)
    {
        return Ok(None);
    }
    let accepted = Suggestion::of(books, matcher, line, sole.clone(), Accepted);
    match books.attempt(|books| accepted.link().apply(books)) {
        Err(fault) if fault.code == Code::Internal => Err(fault),
        outcome => Ok(outcome.ok().map(|_| accepted)),
    }
}

/// Those that were pending and are not kept are deleted.
fn store(books: &mut Books, earlier: &[Suggestion], kept: &[Suggestion]) -> Result<()> {
    let ids: HashSet<_> = kept.iter().map(|it| &it.id).collect();
    for outdated in earlier.iter().filter(|it| it.status == Pending && !ids.contains(&it.id)) {
        books.delete(outdated);
        books.quietly();
    }
    kept.iter().try_for_each(|suggestion| books.put(suggestion).map(|()| books.quietly()))
}
