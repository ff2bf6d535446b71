use crate::books::list::Paging;
use crate::books::prelude::*;
use crate::books::reports::Position;

#[derive(Serialize, JsonSchema)]
pub struct LedgerWithBalance {
    #[serde(flatten)]
    pub ledger: Ledger,
    /// Positive on its usual side. Revenue and expenses count from the start of the fiscal year.
    pub balance_cents: Cents,
}

fn with_balance(ledger: &Ledger, position: &Position) -> LedgerWithBalance {
    LedgerWithBalance {
        ledger: ledger.clone(),
        balance_cents: position.balance(ledger) * ledger.class.sign(),
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListLedgers {
    #[serde(rename = "type")]
    class: Option<LedgerType>,
    active: Option<bool>,
    /// Text in the name or the code
    search: Option<Words>,
    as_of: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListLedgers {
    type Output = Listing<LedgerWithBalance>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let paging =
            Paging::new(cx, &(self.class, self.active, &self.search), self.limit, self.cursor.as_ref())?;
        let (position, ()) = Position::load(cx, self.as_of, ()).await?;
        let sought = fold(self.search.as_deref().unwrap_or_default());
        let is_wanted = |ledger: &&Ledger| {
            self.class.is_none_or(|class| class == ledger.class)
                && self.active.is_none_or(|active| active == ledger.active)
                && fold(&ledger.title()).contains(&sought)
        };
        let wanted = position.chart.0.iter().filter(is_wanted);
        Ok(paging
            .of_all(wanted.map(|it| (it.code.clone(), with_balance(it, &position))).collect(), String::gt))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetLedger {
    ledger_id: LedgerRef,
    as_of: Option<Day>,
}

impl Read for GetLedger {
    type Output = LedgerWithBalance;

    async fn run(self, cx: Context<'_>) -> Result<LedgerWithBalance> {
        let (position, ()) = Position::load(cx, self.as_of, ()).await?;
        Ok(with_balance(position.chart.find(&self.ledger_id)?, &position))
    }
}
