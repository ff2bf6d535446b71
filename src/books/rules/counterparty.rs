//! A merchant's name, and the contact that it is.

use super::merchant::Merchant;
use crate::books::bank::line::{Line, merchant_key};
use crate::books::bank::rounds::{Begun, Chore, Round, Rounds};
use crate::books::contacts::Contact;
use crate::books::jobs::Work;
use crate::books::prelude::*;
use crate::books::record::{self, searchable};

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Counterparty {
    pub id: String,
    /// A merchant key.
    pub counterparty: String,
    /// What its new lines get as their counterparty.
    pub name: String,
    pub contact_id: Option<String>,
}

impl Record for Counterparty {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::Counterparty
    }

    fn label(&self, _: Currency) -> String {
        format!("Counterparty {}", self.counterparty)
    }

    fn columns(&self) -> Columns {
        Columns {
            // So that a default for its name is found with it.
            sort: merchant_key(&self.name),
            key: Some(self.counterparty.clone()),
            contact_id: self.contact_id.clone(),
            search: searchable([&self.counterparty, &self.name]),
            links: self.contact_id.iter().cloned().collect(),
            ..Columns::default()
        }
    }
}

const CONTACTS: [Kind; 2] = [Kind::Customer, Kind::Vendor];

impl Counterparty {
    fn new(books: &Books, merchant: &Merchant, name: &str) -> Self {
        Self { id: books.new_id(), counterparty: merchant.key.clone(), name: name.into(), contact_id: None }
    }

    fn of(books: &Books, merchant: &Merchant) -> Result<Option<Self>> {
        Ok(books
            .at_hand::<Self>(&[Kind::Counterparty])?
            .into_iter()
            .find(|it| it.counterparty == merchant.key))
    }

    /// Whether its name only came with its contact.
    fn is_named_after_contact(&self, books: &Books) -> Result<bool> {
        let contact =
            self.contact_id.as_ref().map(|id| books.get_any::<Contact>(&CONTACTS, id)).transpose()?;
        Ok(contact.is_some_and(|contact| contact.name == self.name))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Link {
    counterparty: Merchant,
    /// A customer's or a vendor's
    contact_id: Id,
}

impl Edit for Link {
    type Output = Counterparty;

    fn also_needs(&self, workspace: &str) -> Vec<Sql> {
        vec![self.counterparty.record(workspace, Kind::Counterparty)]
    }

    fn apply(self, books: &mut Books) -> Result<Counterparty> {
        let contact: Contact = books.get_any(&CONTACTS, &self.contact_id)?;
        let mut counterparty = match Counterparty::of(books, &self.counterparty)? {
            Some(known) if known.is_named_after_contact(books)? => {
                Counterparty { name: contact.name, ..known }
            }
            Some(known) => known,
            None => Counterparty::new(books, &self.counterparty, &contact.name),
        };
        counterparty.contact_id = Some(contact.id);
        books.put(&counterparty)?;
        Ok(counterparty)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Unlink {
    counterparty: Merchant,
}

impl Edit for Unlink {
    type Output = Counterparty;

    fn also_needs(&self, workspace: &str) -> Vec<Sql> {
        vec![self.counterparty.record(workspace, Kind::Counterparty)]
    }

    fn apply(self, books: &mut Books) -> Result<Counterparty> {
        let linked = Counterparty::of(books, &self.counterparty)?
            .filter(|it| it.contact_id.is_some())
            .ok_or_else(|| {
                Error::not_found(format!("{} is linked to no contact.", excerpt(&self.counterparty.key)))
                    .fix("See search_counterparty_registry.")
            })?;
        let unlinked = Counterparty { contact_id: None, ..linked.clone() };
        match linked.is_named_after_contact(books)? {
            true => books.delete(&linked),
            false => books.put(&unlinked)?,
        }
        Ok(unlinked)
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Renaming {
    counterparty: Merchant,
    /// The new one
    name: Name,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Renamed {
    /// How many lines.
    updated: usize,
}

impl Write for Renaming {
    type Output = Begun<Renamed>;

    async fn run(self, change: &mut Change<'_>, named: Named) -> Result<Self::Output> {
        Rounds::begin(change, named, (self, Span::EVER), Work::Renaming).await
    }
}

impl Chore for Renaming {
    /// In the first round, the counterparties that have the old name.
    type Facts = Option<Query<Vec<Counterparty>>>;
    type Tally = Renamed;

    fn lines(&self, workspace: &str, span: Span) -> Sql {
        let differs = sql!("doc ->> 'counterparty' IS NOT ?", &*self.name);
        self.counterparty.lines(workspace, span).and([differs])
    }

    fn needs(&self, workspace: &str, round: &Round, named: &mut Named) -> Self::Facts {
        let namesakes = record::among(workspace, "records_in_order", &[Kind::Counterparty]).and([sql!(
            "sort = ? AND lower(doc ->> 'name') = lower(?)",
            &self.counterparty.key,
            &self.counterparty.given
        )]);
        let own = self.counterparty.record(workspace, Kind::Counterparty);
        named.queries = vec![round.ids.clone(), own, sql!("SELECT id").then(namesakes.clone())];
        round.is_first.then(|| sql!("SELECT doc").then(namesakes).all())
    }

    fn work(
        &self,
        books: &mut Books,
        lines: Vec<Line>,
        namesakes: Option<Vec<Counterparty>>,
        tally: &mut Renamed,
    ) -> Result<()> {
        if let Some(mut renamed) = namesakes {
            renamed.extend(Counterparty::of(books, &self.counterparty)?);
            if renamed.is_empty() {
                renamed.push(Counterparty::new(books, &self.counterparty, &self.name));
                if lines.is_empty() {
                    books.warn(self.counterparty.unseen());
                }
            }
            renamed
                .into_iter()
                .try_for_each(|it| books.put(&Counterparty { name: self.name.0.clone(), ..it }))?;
        }
        for line in lines {
            books.does_work_of("update_transaction");
            books.put_line(Line { counterparty: Some(self.name.0.clone()), ..line })?;
            tally.updated += 1;
        }
        Ok(())
    }

    fn plan(&self, _: &Books, lines: usize) -> Result<(String, Vec<&'static str>)> {
        Ok((format!("Renaming of {lines} more transactions to {}", &*self.name), vec!["update_transaction"]))
    }
}
