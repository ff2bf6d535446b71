//! The words of files, in the main European languages. Lists are in their `key` form, with `|` between.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::kernel::prelude::*;

/// Small letters and digits without accents, with one space between words. Only a text's start counts.
pub fn key(text: &str) -> String {
    let (mut key, folded) = (String::with_capacity(text.len().min(100)), fold(&cut(text, 100)));
    for letter in decomposed(&folded).chars().filter(|it| !('\u{300}'..='\u{36f}').contains(it)) {
        match letter {
            'ł' => key.push('l'),
            'ø' => key.push('o'),
            'æ' => key.push_str("ae"),
            _ if letter.is_alphanumeric() => key.push(letter),
            _ if key.is_empty() || key.ends_with(' ') => {}
            _ => key.push(' '),
        }
    }
    key.truncate(key.trim_end().len());
    key
}

/// With accents apart from their letters, and wide digits and no-break spaces as plain ones.
pub(super) fn decomposed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfkd().collect() }
}

#[derive(Clone, Copy)]
pub struct Words(pub &'static str);

impl Words {
    pub fn rank(self, key: &str) -> Option<usize> {
        // The search is much the quicker, and nearly always fails.
        self.0.contains(key).then(|| self.0.split('|').position(|word| word == key))?
    }

    pub fn has(self, key: &str) -> bool {
        !key.is_empty() && self.rank(key).is_some()
    }

    /// Whether the key's first words are one of these.
    pub fn begin(self, key: &str) -> bool {
        self.0
            .split('|')
            .filter_map(|it| key.strip_prefix(it))
            .any(|rest| rest.is_empty() || rest.starts_with(' '))
    }
}

/// -1 for a debit, which at a bank is money out, and 1 for a credit.
pub fn direction(text: &str) -> Option<i64> {
    match (text, key(text)) {
        ("-", _) => Some(-1),
        ("+", _) => Some(1),
        (_, key) => OUT.has(&key).then_some(-1).or(IN.has(&key).then_some(1)),
    }
}

const OUT: Words = Words(
    "debit|d|dr|db|dbit|out|withdrawal|money out|paid out|soll|s|belastung|ausgang|af|debet|debito|cargo|\
     addebito|dare|uscita|obciazenie",
);
const IN: Words = Words(
    "credit|c|cr|crdt|in|deposit|money in|paid in|haben|h|gutschrift|eingang|bij|kredit|credito|abono|\
     accredito|avere|entrata|uznanie",
);
pub const SPENDING: Words =
    Words("purchase|card purchase|withdrawal|debit|expense|charge|ausgabe|achat|compra");
pub const PENDING: Words = Words(
    "pending|processing|authorised|authorized|authorization|on hold|vorgemerkt|umsatz vorgemerkt|ausstehend|offen|\
     en attente|en cours|pendiente|in sospeso|non contabilizzato|pendente|in behandeling|in afwachting|\
     reserverat|reservert|reserveret|venter|blokada",
);
pub const NEVER_BOOKED: Words = Words(
    "declined|denied|failed|reverted|cancelled|canceled|rejected|void|voided|abgelehnt|refuse|annule|rechazado|\
     rifiutato|geweigerd|memo",
);
pub const TOTAL: Words = Words(
    "total|totals|subtotal|sub total|grand total|sum|summe|gesamt|gesamtsumme|totaux|totale|totali|totales|\
     totaal|totalt|summa|suma|razem|i alt|yhteensa",
);
pub const BALANCE: Words = Words("balance|saldo|solde|kontostand");
pub const OPENING: Words = Words(
    "opening balance|beginning balance|starting balance|previous balance|balance brought forward|brought forward|\
     balance forward|anfangssaldo|anfangsbestand|alter kontostand|alter saldo|solde initial|solde precedent|\
     ancien solde|saldo inicial|saldo anterior|saldo iniziale|beginsaldo|ingaende saldo|saldo poczatkowe",
);
pub const CLOSING: Words = Words(
    "closing balance|ending balance|balance carried forward|carried forward|endsaldo|schlusssaldo|endbestand|\
     neuer kontostand|neuer saldo|solde final|nouveau solde|saldo final|saldo finale|eindsaldo|utgaende saldo|\
     saldo koncowe",
);

/// Each month's names. Three letters or more of one stand for it, unless they begin another month's too.
pub const MONTHS: [Words; 12] = [
    Words("january|januar|janner|janvier|enero|gennaio|januari|janeiro|stycznia"),
    Words("february|februar|fevrier|febrero|febbraio|februari|fevereiro|lutego"),
    Words("march|marz|mrz|mars|marzo|maart|mrt|marco|marts|marca"),
    Words("april|avril|abril|aprile|kwietnia"),
    Words("may|mai|mayo|maggio|mei|maio|maja"),
    Words("june|juni|juin|junio|giugno|junho|czerwca"),
    Words("july|juli|juillet|julio|luglio|julho|lipca"),
    Words("august|aout|agosto|augustus|augusti|sierpnia"),
    Words("september|septembre|septiembre|settembre|setembro|wrzesnia"),
    Words("october|oktober|octobre|octubre|ottobre|outubro|pazdziernika"),
    Words("november|novembre|noviembre|novembro|listopada"),
    Words("december|dezember|decembre|diciembre|dicembre|dezembro|desember|grudnia"),
];
