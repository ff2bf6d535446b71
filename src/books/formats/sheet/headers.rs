//! What banks call their columns. Of two in one file, the earlier in its list is taken.

use crate::books::formats::mapping::Role;
use crate::books::formats::numbers::is_unit_of;
use crate::books::formats::words::{Words, key};
use crate::kernel::prelude::*;

fn names(role: Role) -> Words {
    Words(match role {
        Role::Date => {
            "booking date|book date|posting date|posted date|post date|date posted|booked at|\
             completed date|date completed|finished on|\
             buchungstag|buchungsdatum|buchung|date comptable|date de comptabilisation|fecha contable|\
             data contabile|boekdatum|boekingsdatum|bokforingsdag|bokforingsdatum|bokforingsdato|bokfort|bogfort|\
             kirjauspaiva|data ksiegowania|date|datum|fecha|data|dato|transaction date|trans date|txn date|\
             date operation|date d operation|date de l operation|dateop|fecha operacion|fecha de operacion|\
             f operacion|data operazione|data movimento|data mov|data lancamento|transactiedatum|\
             transaktionsdatum|data operacji|data transakcji|belegdatum|processed date|effective date|\
             date and time|date time|datetime|created|\
             value date|wertstellung|valutadatum|date de valeur|date valeur|fecha valor|\
             data valuta|data valor"
        }
        Role::Description => {
            "description|transaction description|description 1|beschreibung1|avisierungstext|rubrik|\
             narrative|narration|verwendungszweck|vorgang verwendungszweck|\
             beschreibung|libelle|libelle operation|libelle de l operation|concepto|descripcion|descrizione|\
             descrizione operazione|causale|descricao|descritivo|historico|omschrijving|omschrijving 1|\
             mededelingen|mededeling|beskrivning|beskrivelse|forklaring|tekst|text|tytul|opis|opis operacji|viesti|\
             transaction details|details|particulars|payment reference|buchungstext|label|movimiento|transaction"
        }
        Role::Payee => {
            "payee|payee name|merchant|merchant name|counterparty|counter party|counterparty name|partner name|name|\
             beneficiary|beguenstigter zahlungspflichtiger|begunstigter zahlungspflichtiger|\
             auftraggeber empfanger|begunstigter auftraggeber|auftraggeber begunstigter|name zahlungsbeteiligter|\
             zahlungsempfanger in|\
             empfanger|beneficiaire|beneficiario|naam omschrijving|naam tegenpartij|naam|namn|saaja maksaja|\
             kontrahent|nadawca odbiorca"
        }
        Role::Memo => "memo|description 2",
        Role::Amount => {
            "net|net amount|netto|billing amount|amount|transaction amount|credit debit amount|\
             betrag|umsatz|montant|importe|monto|importo|\
             montante|bedrag|transactiebedrag|belopp|belop|belob|maara|kwota|kwota operacji|kwota transakcji|castka|\
             value|valor"
        }
        Role::Debit => {
            "debit|debits|debit amount|amount debit|withdrawal|withdrawals|withdrawal amount|withdrawal amt|\
             money out|paid out|\
             outflow|out|spent|soll|belastung|ausgang|ausgaben|lastschrift|cargo|cargos|debe|debito|addebiti|\
             addebito|uscite|dare|af|debet|uttag|ut|ut fra konto|obciazenia"
        }
        Role::Credit => {
            "credit|credits|credit amount|amount credit|deposit|deposits|deposit amount|deposit amt|\
             money in|paid in|inflow|in|\
             received|haben|gutschrift|eingang|einnahmen|abono|abonos|haber|credito|accrediti|accredito|entrate|\
             avere|bij|kredit|insattning|inn|inn pa konto|uznania"
        }
        Role::Direction => {
            "direction|debit credit|credit debit|debit or credit|credit debit indicator|dr cr|cr dr|d c|c d|\
             soll haben|s h|af bij|sens|segno|transaction type|type"
        }
        Role::Fee => "fee|fees|gebuhr|frais|comision|commissione",
        Role::Balance => {
            "balance|running balance|running bal|account balance|ledger balance|closing balance|saldo|kontostand|\
             saldo nach buchung|solde|saldo na mutatie|saldo na trn|saldo contabile|saldo contabilistico|\
             guthaben|bokfort saldo|saldo po operacji|saldo po transakcji"
        }
        Role::BankId => {
            "transaction id|fitid|bank id|unique id|id|transaktions id|transaktionsnummer|id transaction|\
             id transazione|transactie id|transaktionscode|balance transaction id|transferwise id"
        }
        // PayPal books some rows that it calls pending, and lists completed ones that move no money.
        Role::Status => "balance impact|status|state|transaction status|statut|etat|estado|stato|info",
        Role::Currency => {
            "billing currency|payment currency|currency|currency code|\
             ccy|wahrung|waehrung|devise|moneda|divisa|moeda|munt|valuta|waluta"
        }
        Role::AccountNumber => {
            "account number|auftragskonto|iban auftragskonto|iban bban|rekening|rekeningnummer"
        }
    })
}

/// A column's name, apart from any currency in it.
#[derive(Default)]
pub struct Header {
    key: String,
    /// A currency that is not the books'.
    pub foreign: Option<String>,
}

impl Header {
    pub fn of(text: &str, currency: Currency) -> Self {
        let text = cut(text, 100);
        let words: Vec<_> =
            text.split([' ', '(', ')', '[', ']', '_', ',']).filter(|it| !it.is_empty()).collect();
        let (name, unit) = match words.as_slice() {
            [name @ .., _, unit] if is_unit_of(unit, currency).is_some() => {
                (words.get(..=name.len()), Some(*unit))
            }
            _ => (None, None),
        };
        let foreign = unit.filter(|it| is_unit_of(it, currency) == Some(false)).map(Into::into);
        let key = key(&name.unwrap_or(&words).join(" "));
        let bare =
            [" in", " en", " em"].iter().find_map(|it| key.strip_suffix(it)).filter(|_| unit.is_some());
        // "Money in (GBP)" keeps its last word.
        let bare = bare.filter(|_| !names(Role::Credit).has(&key));
        Self { key: bare.or(key.strip_suffix(" utc")).unwrap_or(&key).into(), foreign }
    }

    pub fn is_net(&self) -> bool {
        self.key.starts_with("net")
    }

    /// The less, the better it suits. `None` if it does not.
    pub fn rank(&self, role: Role) -> Option<(bool, usize)> {
        Some((self.foreign.is_some(), names(role).rank(&self.key)?))
    }
}
