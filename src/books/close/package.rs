//! What a close stores: the month's reports as files, and the checklist as it then stood.

use super::Item;
use crate::books::exports::stored::Rendition;
use crate::books::list::Records;
use crate::books::prelude::*;
use crate::books::record::{self, Lookup};

named_enum! {
    pub enum PackageStatus { Current = "current", Superseded = "superseded" }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "MonthEndPackage")]
pub struct Package {
    pub id: String,
    pub period_start: Day,
    pub period_end: Day,
    /// Superseded once its month has been reopened, when the books may no longer agree with it.
    pub status: PackageStatus,
    pub reopened_at: Option<String>,
    pub score: u32,
    /// Whether a blocker was passed.
    pub forced: bool,
    pub reason: Option<String>,
    pub currency: Currency,
    /// These two are the month's, and the next two are at its end.
    pub total_revenue_cents: Cents,
    pub net_profit_cents: Cents,
    pub total_assets_cents: Cents,
    pub total_liabilities_cents: Cents,
    pub files: Vec<Rendition>,
    /// Left out of lists.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checklist: Vec<Item>,
    pub user_id: String,
    pub created_at: String,
}

impl Record for Package {
    fn id(&self) -> &str {
        &self.id
    }

    fn kind(&self) -> Kind {
        Kind::Package
    }

    fn label(&self, _: Currency) -> String {
        format!("Month-end package for {}", self.period_end.month_in_words())
    }

    fn columns(&self) -> Columns {
        Columns { status: self.status.as_str(), sort: self.period_end.to_string(), ..Columns::default() }
    }
}

/// A query for the ids of those that are current, from this month's on.
pub fn current_packages(workspace: &str, period_end: Day) -> Sql {
    sql!("SELECT id")
        .then(record::among(workspace, "records_by_status", &[Kind::Package]))
        .and([sql!("status = 'current' AND sort >= ?", period_end)])
}

/// Marks those that were loaded, whose months are being reopened.
pub fn outdate_packages(books: &mut Books) -> Result<()> {
    for package in books.at_hand::<Package>(&[Kind::Package])? {
        books.put(&Package {
            status: PackageStatus::Superseded,
            reopened_at: Some(books.timestamp()),
            ..package
        })?;
    }
    Ok(())
}

#[derive(Deserialize, JsonSchema)]
pub struct GetPackage {
    /// Give this or period_end
    package_id: Option<Id>,
    /// For the latest package of the month that ends on this day
    period_end: Option<Day>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Shown {
    warning: Option<&'static str>,
    #[serde(flatten)]
    package: Package,
}

impl Read for GetPackage {
    type Output = Shown;

    async fn run(self, cx: Context<'_>) -> Result<Shown> {
        let mut package: Package = match (self.package_id, self.period_end) {
            (Some(id), None) => Lookup { kind: Kind::Package, id: &id }.load(cx, "doc", ()).await?.0,
            (None, Some(end)) => {
                let of_month = record::among(cx.workspace, "records_in_order", &[Kind::Package])
                    .and([sql!("sort = ?", end)]);
                let latest = sql!("SELECT doc")
                    .then(of_month)
                    .then(sql!("ORDER BY status = 'current' DESC, id DESC"))
                    .limit(1);
                cx.load(latest.optional()).await?.ok_or_else(|| {
                    Error::not_found(format!("No month-end package ends on {end}."))
                        .fix("See list_month_end_packages. Only trigger_month_end_close stores one.")
                })?
            }
            (None, None) => {
                return Err(Reason::MissingRequiredField.error("`package_id` or `period_end` is required."));
            }
            _ => {
                return Err(Reason::ValidationError.error("Give `package_id` or `period_end`, and not both."));
            }
        };
        let is_superseded = package.status == PackageStatus::Superseded;
        for it in &mut package.files {
            if is_superseded {
                it.file.filename.insert_str(0, "superseded-");
            }
            it.add_link(cx)?;
        }
        let warning = is_superseded.then_some("This month was reopened, so these figures may be out of date. Closing it again stores a new package.");
        Ok(Shown { warning, package })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListPackages {
    status: Option<PackageStatus>,
    start_date: Option<Day>,
    end_date: Option<Day>,
    limit: Option<Limit>,
    cursor: Option<Cursor>,
}

impl Read for ListPackages {
    type Output = Listing<Package>;

    async fn run(self, cx: Context<'_>) -> Result<Self::Output> {
        let packages = Records {
            statuses: self.status.map(PackageStatus::as_str).into_iter().collect(),
            span: Span::filter(self.start_date, self.end_date)?,
            ..Records::of(Kind::Package)
        };
        Ok(packages
            .page(cx, "json_remove(doc, '$.checklist')", (self.limit, self.cursor.as_ref()), ())
            .await?
            .0)
    }
}
