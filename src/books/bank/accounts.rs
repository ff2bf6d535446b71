use crate::books::chart::{Account, AccountKind};
use crate::books::journal::Source;
use crate::books::list::Paging;
use crate::books::prelude::*;
use crate::books::reports::Position;

#[derive(Serialize, JsonSchema)]
pub struct BankAccount {
    pub id: String,
    pub ledger_id: String,
    pub code: String,
    pub name: String,
    pub active: bool,
    #[serde(flatten)]
    pub account: Account,
    /// Money owed is negative.
    pub balance_cents: Cents,
}

impl BankAccount {
    fn of(Ledger { id, code, name, active, account, .. }: Ledger, balance_cents: Cents) -> Option<Self> {
        Some(Self { ledger_id: id.clone(), id, code, name, active, account: account?, balance_cents })
    }

    pub fn all(position: &Position) -> Vec<Self> {
        position
            .chart
            .0
            .iter()
            .filter_map(|ledger| Self::of(ledger.clone(), position.balance(ledger)))
            .collect()
    }
}

impl Books<'_> {
    /// Sets an account's opening balance, in place of any that it had.
    pub fn open_account(&mut self, mut ledger: Ledger, date: Day, balance: Cents) -> Result<Ledger> {
        let (id, description) = (ledger.id.clone(), format!("Opening balance of {}", ledger.name));
        let account = ledger.account.as_mut().ok_or_else(|| Error::internal("the ledger is no account"))?;
        if let Some(earlier) = account.opening_entry_id.take() {
            self.reverse(&earlier, Day::FIRST)?;
        }
        if balance != 0 {
            let amounts = vec![(id.clone(), balance), (self.chart.id_for(Purpose::Opening)?, -balance)];
            account.opening_entry_id = Some(
                self.post(self.entry(Source::OpeningBalance, date, description, amounts).about(&id, None))?,
            );
        }
        (account.opening_date, account.opening_balance_cents) = (Some(date), balance);
        self.put_ledger(&ledger)?;
        Ok(ledger)
    }
}

impl Chart {
    pub fn account(&self, given: &LedgerRef) -> Result<&Ledger> {
        let ledger = self.find(given)?;
        let accounts =
            self.0.iter().filter(|it| it.account.is_some()).map(|it| format!("{} ({})", it.code, it.name));
        let refusal = || {
            let refusal =
                Reason::ValidationError.error(format!("{} is no bank account or card.", ledger.title()));
            refusal
                .fix("Choose one from list_bank_accounts, or add one with create_bank_account.")
                .suggesting(accounts)
        };
        ledger.account.as_ref().map(|_| ledger).ok_or_else(refusal)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Create {
    name: Name,
    /// Default bank
    kind: Option<AccountKind>,
    /// The day whose closing balance opens it. Default today
    opening_date: Option<Day>,
    /// Money owed on a card is negative
    opening_balance_cents: Option<Signed>,
    /// Default the next from 1000, or from 2100 for a card
    code: Option<Trimmed<1, 20>>,
}

impl Edit for Create {
    type Output = BankAccount;

    fn apply(self, books: &mut Books) -> Result<BankAccount> {
        let (kind, balance) =
            (self.kind.unwrap_or(AccountKind::Bank), self.opening_balance_cents.map_or(0, Whole::get));
        let (class, first) =
            if kind == AccountKind::Bank { (LedgerType::Asset, 1000) } else { (LedgerType::Liability, 2100) };
        let free =
            || (first..9999).map(|code| code.to_string()).find(|code| books.chart.with_code(code).is_none());
        let code = self.code.map(String::from).or_else(free).unwrap_or_default();
        let account = Account {
            kind,
            opening_date: None,
            opening_balance_cents: 0,
            last_statement_date: None,
            last_statement_balance_cents: None,
            opening_entry_id: None,
            mapping: None,
            mapped_headers: None,
        };
        let mut ledger =
            Ledger { account: Some(account), code, ..Ledger::new(books.new_id(), "", &self.name, class) };
        books.put_ledger(&ledger)?;
        if balance != 0 || self.opening_date.is_some() {
            ledger = books.open_account(ledger, self.opening_date.unwrap_or(books.today()), balance)?;
        }
        if kind == AccountKind::Card && balance > 0 {
            books.warn("A positive balance means that the card is in credit. Money owed is negative.".into());
        }
        BankAccount::of(ledger, balance).ok_or_else(|| Error::internal("the ledger is no account"))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListAccounts {
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListAccounts {
    type Output = Listing<BankAccount>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let paging = Paging::new(cx, &"accounts", self.limit, self.cursor.as_ref())?;
        let accounts = BankAccount::all(&Position::load(cx, None, ()).await?.0);
        Ok(paging.of_all(
            accounts.into_iter().map(|account| (account.code.clone(), account)).collect(),
            String::gt,
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct GetBalances {
    ledger_id: Option<LedgerRef>,
    /// Default today
    as_of: Option<Day>,
}

#[derive(Serialize, JsonSchema)]
pub struct BankBalances {
    pub as_of: Day,
    pub currency: Currency,
    pub accounts: Vec<BankAccount>,
    pub total_bank_cents: Cents,
    pub total_card_cents: Cents,
}

impl Read for GetBalances {
    type Output = BankBalances;

    async fn run(self, cx: Context<'_>) -> Result<BankBalances> {
        let (position, ()) = Position::load(cx, self.as_of, ()).await?;
        let only = self.ledger_id.map(|ledger| position.chart.account(&ledger)).transpose()?;
        let mut accounts = BankAccount::all(&position);
        accounts.retain(|account| only.is_none_or(|ledger| ledger.id == account.id));
        let [total_bank_cents, total_card_cents] = [AccountKind::Bank, AccountKind::Card].map(|kind| {
            accounts.iter().filter(|it| it.account.kind == kind).map(|it| it.balance_cents).sum()
        });
        Ok(BankBalances {
            as_of: position.as_of,
            currency: cx.business()?.currency,
            accounts,
            total_bank_cents,
            total_card_cents,
        })
    }
}
