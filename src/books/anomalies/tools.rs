use super::findings::Scope;
use super::{Anomaly, Dismissal, Findings, Severity};
use crate::books::list::Paging;
use crate::books::prelude::*;

named_enum! {
    pub enum AnomalyStatus { Open = "open", Dismissed = "dismissed" }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListAnomalies {
    pub severity: Option<Severity>,
    /// Default open
    pub status: Option<AnomalyStatus>,
    /// Default the month of the latest line and the two before it
    pub start_date: Option<Day>,
    pub end_date: Option<Day>,
    pub limit: Option<Limit>,
    pub cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Anomalies {
    #[serde(flatten)]
    pub listing: Listing<Anomaly>,
    /// The first day that was searched.
    pub start_date: Day,
    /// Whether the oldest were left out, since there are so many. A shorter range gives them.
    pub truncated: bool,
}

impl Read for ListAnomalies {
    type Output = Anomalies;

    async fn run(self, cx: Context<'_>) -> Result<Anomalies> {
        let identity = (self.severity, self.status, Span::filter(self.start_date, self.end_date)?);
        let paging = Paging::<(Severity, String)>::new(cx, &identity, self.limit, self.cursor.as_ref())?;
        let scope = Scope::new(cx.workspace, self.start_date, self.end_date, cx.today());
        let findings = self.severity.into_iter().fold(Findings::within(&scope), Findings::only);
        let first = sql!("SELECT json_quote(max(?,", Day::FIRST).then(scope.first).then(sql!("))"));
        let (found, start_date) = cx.load((findings, first.one())).await?;
        let wanted = if self.status == Some(AnomalyStatus::Dismissed) { found.dismissed } else { found.open };
        let keyed = wanted.into_iter().map(|it| ((it.severity, it.id.clone()), it)).collect();
        let listing = paging.of_all(keyed, |key, after| (key.0, &after.1) > (after.0, &key.1));
        Ok(Anomalies { listing, start_date, truncated: found.is_truncated })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Dismiss {
    anomaly_id: Id,
    reason: Description,
    /// Takes the dismissal back
    undo: Option<bool>,
}

impl Write for Dismiss {
    type Output = Anomaly;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Anomaly> {
        let id = &*self.anomaly_id;
        let findings = Anomaly::day_in(id)
            .map(|day| Findings::of(change.workspace, Span { start_date: day, end_date: day }));
        let (mut books, found) = Books::load(change, named, findings).await?;
        let mut all = found.into_iter().flat_map(|found| found.open.into_iter().chain(found.dismissed));
        let mut anomaly = all.find(|anomaly| anomaly.id == id).ok_or_else(|| {
            Kind::Anomaly
                .missing(id, None)
                .fix("Its lines may have changed. Call list_anomalies for the present ids.")
        })?;
        if self.undo == Some(true) {
            anomaly.dismissal.take().ok_or_else(|| {
                Reason::InvalidState.error("This anomaly is not dismissed.").fix("Nothing is left to do.")
            })?;
            books.delete(&anomaly);
        } else {
            let (reason, user_id) = (self.reason.0.clone(), books.cx.caller.user_id.clone());
            anomaly.dismissal = Some(Dismissal { reason, user_id, dismissed_at: books.timestamp() });
            books.put(&anomaly)?;
        }
        books.note_reason(Some(self.reason));
        books.finish()?.save(change)?;
        Ok(anomaly)
    }
}
