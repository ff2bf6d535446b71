//! CAMT.053, in any version: one line for each booked entry.

use std::mem::take;

use super::accounts::Parts;
use super::content::unsupported;
use super::dates::{DateFormat, read_day};
use super::grid::Cell;
use super::limits::damaged;
use super::numbers::{DecimalMark, is_unit_of, read_amount};
use super::statement::{Balance, MOST_DESCRIBED, Reading, in_other_currency, mismatch, one_line};
use super::xml::{self, Node};
use crate::books::money::Cents;
use crate::kernel::prelude::*;
use crate::kernel::teaching::Reason;

/// An entry or a balance, as it is written.
#[derive(Default)]
struct Item {
    amount: String,
    currency: Option<String>,
    side: String,
    date: String,
    /// An entry's status, or a balance's type.
    code: String,
    id: String,
    debtor: String,
    creditor: String,
    remittance: String,
    remark: String,
    details: usize,
}

impl Item {
    fn field(&mut self, path: &str) -> Option<&mut String> {
        Some(match path.strip_prefix("/NtryDtls/TxDtls").unwrap_or(path) {
            "/Amt" if path == "/Amt" => &mut self.amount,
            "/CdtDbtInd" if path == "/CdtDbtInd" => &mut self.side,
            "/BookgDt/Dt" | "/BookgDt/DtTm" | "/Dt/Dt" | "/Dt/DtTm" => &mut self.date,
            "/Sts" | "/Sts/Cd" | "/Sts/Prtry" | "/Tp/CdOrPrtry/Cd" | "/Tp/Cd" => &mut self.code,
            "/AcctSvcrRef" => &mut self.id,
            "/RltdPties/Dbtr/Nm" | "/RltdPties/Dbtr/Pty/Nm" => &mut self.debtor,
            "/RltdPties/Cdtr/Nm" | "/RltdPties/Cdtr/Pty/Nm" => &mut self.creditor,
            "/RmtInf/Ustrd" | "/RmtInf/Strd/CdtrRefInf/Ref" | "/RmtInf/Strd/RfrdDocInf/Nb" => {
                &mut self.remittance
            }
            "/AddtlNtryInf" | "/AddtlTxInf" => &mut self.remark,
            _ => return None,
        })
    }

    fn signed(&self, currency: Currency) -> Result<Cents, String> {
        let size =
            read_amount(Cell { text: &self.amount, is_number: false }, Some(DecimalMark::Point), currency)?;
        match self.side.as_str() {
            _ if size < 0 => Err("Its amount is negative, which CAMT does not allow.".into()),
            "CRDT" => Ok(size),
            "DBIT" => Ok(-size),
            _ => Err("Its CdtDbtInd is neither CRDT nor DBIT.".into()),
        }
    }

    fn day(&self) -> Result<Day, String> {
        read_day(&self.date, Some(DateFormat::YearFirst), false)
    }

    fn reading(&self, amount: Cents, is_reversal: bool) -> Result<Reading, String> {
        // A reversal keeps the parties of the payment that it undoes.
        let party = if (amount > 0) != is_reversal { &self.debtor } else { &self.creditor };
        let texts = match self.details {
            2.. if !self.remark.is_empty() => [self.remark.as_str(), ""],
            _ if self.remittance.is_empty() => [party.as_str(), &self.remark],
            _ => [party.as_str(), &self.remittance],
        };
        let id = if matches!(self.id.as_str(), "NONREF" | "NOTPROVIDED") { "" } else { &self.id };
        Ok(Reading::of(self.day()?, amount, &texts, id))
    }
}

/// What a statement's balances are checked with.
#[derive(Default)]
struct Tally {
    opening: Option<Cents>,
    previous: Option<Cents>,
    booked: i128,
    has_unread: bool,
    /// The first that is not the books'.
    other_currency: Option<String>,
    has_ours: bool,
}

struct Reader {
    currency: Currency,
    parts: Parts,
    item: Item,
    is_reversal: bool,
    tally: Tally,
}

impl Reader {
    /// `path` is from the statement down.
    fn visit(&mut self, path: &str, node: Node) -> Result<()> {
        let inner = path.strip_prefix("/Ntry").or(path.strip_prefix("/Bal"));
        match (path, inner, node) {
            ("", _, Node::Close(_)) => self.end_statement()?,
            ("/Acct/Id/IBAN" | "/Acct/Id/Othr/Id", _, Node::Close(text)) => {
                self.parts.open.account = text.into()
            }
            ("/Acct/Ccy", _, Node::Close(text)) => {
                self.parts.open.currency = unless_blank(Some(excerpt(text.trim())))
            }
            ("/Ntry", _, Node::Close(_)) => self.end_entry()?,
            ("/Bal", _, Node::Close(_)) => self.end_balance(),
            ("/Ntry/NtryDtls/TxDtls", _, Node::Open(_)) => self.item.details += 1,
            ("/Ntry/RvslInd", _, Node::Close(text)) => self.is_reversal = matches!(text.trim(), "true" | "1"),
            (_, Some("/Amt"), Node::Open(tag)) => self.item.currency = tag.get("Ccy").map(|it| excerpt(&it)),
            (_, Some(inner), Node::Close(text)) => {
                if let Some(field) = self.item.field(inner).filter(|it| it.len() < 4 * MOST_DESCRIBED) {
                    let text = one_line(text);
                    field.extend((!field.is_empty() && !text.is_empty()).then_some(' '));
                    field.push_str(&text);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn note_currency(&mut self, item: &Item) {
        match item.currency.as_ref().filter(|it| is_unit_of(it, self.currency) != Some(true)) {
            Some(other) => _ = self.tally.other_currency.get_or_insert_with(|| other.clone()),
            None => self.tally.has_ours = true,
        }
    }

    fn end_entry(&mut self) -> Result<()> {
        let (item, is_reversal) = (take(&mut self.item), take(&mut self.is_reversal));
        let reading = match item.code.as_str() {
            "BOOK" | "" => {
                self.note_currency(&item);
                let amount = item.signed(self.currency);
                self.tally.booked += i128::from(amount.clone().unwrap_or_default());
                self.tally.has_unread |= amount.is_err();
                amount.and_then(|it| item.reading(it, is_reversal)).unwrap_or_else(Reading::Failed)
            }
            "PDNG" => Reading::pending(),
            other => Reading::Skipped(format!("It is not booked: its status is {}.", excerpt(other))),
        };
        self.parts.add(reading)
    }

    fn end_balance(&mut self) {
        let item = take(&mut self.item);
        if !matches!(item.code.as_str(), "OPBD" | "PRCD" | "CLBD") {
            return;
        }
        self.note_currency(&item);
        match (item.code.as_str(), item.signed(self.currency), item.day()) {
            ("OPBD", Ok(amount), _) => self.tally.opening = self.tally.opening.or(Some(amount)),
            ("PRCD", Ok(amount), _) => self.tally.previous = Some(amount),
            (_, Ok(amount_cents), Ok(date)) => self.parts.open.closing = Some(Balance { date, amount_cents }),
            (code, ..) => {
                self.parts.open.refusal = Some(damaged(format_args!("its {code} balance cannot be read")))
            }
        }
    }

    fn end_statement(&mut self) -> Result<()> {
        let (tally, part) = (take(&mut self.tally), &mut self.parts.open);
        let balances = tally.opening.or(tally.previous).zip(part.closing).filter(|_| !tally.has_unread);
        if let Some(other) = tally.other_currency {
            let message = format!(
                "The statement mixes currencies: an entry or a balance is in {other}, and the rest in {}.",
                self.currency
            );
            let refusal = in_other_currency(&other, self.currency);
            part.refusal = Some(if tally.has_ours { Error { message, ..refusal } } else { refusal });
            part.currency = part.currency.take().or((!tally.has_ours).then_some(other));
        } else if let Some(problem) = balances.and_then(|(opening, closing)| {
            mismatch(opening, tally.booked, closing.amount_cents, self.currency)
        }) {
            part.refusal =
                Some(Reason::ValidationError.error(problem).fix("Download the whole statement again."));
        }
        self.parts.end_statement()
    }
}

pub fn read(text: &str, currency: Currency) -> Result<Parts> {
    let mut reader = Reader {
        currency,
        parts: Parts::default(),
        item: Item::default(),
        is_reversal: false,
        tally: Tally::default(),
    };
    let mut other = Some("XML, but not a CAMT.053 statement");
    xml::walk(&mut text.trim_start().as_bytes(), &mut |path, node| {
        match path.rsplit('/').next() {
            Some("BkToCstmrStmt") => other = None,
            Some("BkToCstmrAcctRpt") => {
                other = other.and(Some("a CAMT.052 report, not a CAMT.053 statement"))
            }
            Some("BkToCstmrDbtCdtNtfctn") => {
                other = other.and(Some("a CAMT.054 notice, not a CAMT.053 statement"))
            }
            _ => {}
        }
        path.split_once("/BkToCstmrStmt/Stmt").map_or(Ok(()), |(_, inner)| reader.visit(inner, node))
    })?;
    other.map_or(Ok(reader.parts), |what| Err(unsupported(what)))
}
