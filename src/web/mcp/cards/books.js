// The cards of the books' snapshots. The card's own name says which it is.

/**
 * @typedef {{ business_id: string, business_name: string, currency: string, currency_exponent: number,
 *   as_of?: string }} Heading
 * @typedef {{ count: number, total_cents: number }} Count
 * @typedef {Record<`${keyof typeof AGES | "total"}_cents`, number>} Aged
 * @typedef {Omit<CardView, "path" | "subtitle">} Content
 */

const AGES = {
  current: "Not yet due",
  days_1_30: "1 to 30 days late",
  days_31_60: "31 to 60 days late",
  days_61_90: "61 to 90 days late",
  days_91_plus: "Over 90 days late",
  unapplied: "Unapplied credits",
};

/** @param {Heading} heading @param {number} minor @returns {string} */
function money({ currency, currency_exponent: digits }, minor) {
  const options = { currency, minimumFractionDigits: digits, maximumFractionDigits: digits };
  // As text, so that no digit of a large amount is lost to a division.
  const exact = /** @type {`${number}`} */ (`${minor}e-${digits}`);
  return new Intl.NumberFormat(undefined, { style: "currency", ...options }).format(exact);
}

/** @param {Heading} heading @param {string} [id] @returns {string} */
function place({ business_id }, id) {
  return `/books/${business_id}${id ? `/records/${id}` : ""}`;
}

/** @param {Heading & Record<"overdue_invoices" | "overdue_bills" | "bills_due_in_7_days", Count> &
 *   { cash_cents: number, uncategorized_count: number }} result @returns {Content} */
function brief(result) {
  const path = place(result);
  /** @param {string} title @param {Count} due @param {CardRow["tone"]} [tone] @returns {CardRow[]} */
  const row = (title, { count, total_cents }, tone) =>
    count > 0 ? [{ title, facts: [`${count} open`], figure: money(result, total_cents), path, tone }] : [];
  const lines = result.uncategorized_count;
  const rows = [
    ...row("Overdue invoices", result.overdue_invoices, "late"),
    ...row("Overdue bills", result.overdue_bills, "late"),
    ...row("Bills due within 7 days", result.bills_due_in_7_days),
    ...(lines > 0 ? [{ title: "Uncategorized transactions", facts: [], figure: `${lines}`, path }] : []),
  ];
  const sections = [{ heading: "Needs attention", total: rows.length, rows }];
  return {
    title: `${money(result, result.cash_cents)} in cash`,
    sections,
    empty: "Nothing needs attention.",
  };
}

/** @param {string} title @param {string} parties
 * @returns {(result: Heading & Aged & { contact_count: number, contacts: (Aged & { id: string, name: string })[] })
 *   => Content} */
function aging(title, parties) {
  return (result) => {
    const ages = /** @type {[keyof typeof AGES, string][]} */ (Object.entries(AGES));
    /** @param {number} late @returns {CardRow["tone"]} */
    const tone = (late) => (late > 0 ? "late" : undefined);
    const byAge = ages
      .filter(([age]) => result[`${age}_cents`] !== 0)
      .map(([age, words]) => ({
        title: words,
        facts: [],
        figure: money(result, result[`${age}_cents`]),
        path: place(result),
      }));
    const byContact = result.contacts.map(({ id, name, total_cents, current_cents, unapplied_cents }) => {
      const late = total_cents - current_cents - unapplied_cents;
      const facts = late > 0 ? [`${money(result, late)} overdue`] : [];
      return {
        title: name,
        facts,
        figure: money(result, total_cents),
        path: place(result, id),
        tone: tone(late),
      };
    });
    const sections = [
      { heading: "By age", total: byAge.length, rows: byAge },
      { heading: parties, total: result.contact_count, rows: byContact },
    ];
    return { title: `${money(result, result.total_cents)} ${title}`, sections, empty: "Nothing is open." };
  };
}

/** @param {Heading & Count & { merchants: (Count & { merchant: string })[] }} result @returns {Content} */
function uncategorized(result) {
  const rows = result.merchants.map(({ merchant, count, total_cents }) => ({
    title: merchant || "No name",
    facts: [count === 1 ? "1 line" : `${count} lines`],
    figure: money(result, total_cents),
    path: place(result),
  }));
  const sections = [{ heading: "Merchants", total: rows.length, rows }];
  return { title: `${result.count} uncategorized`, sections, empty: "Every transaction has a category." };
}

/** @param {Heading & { funds_cents: number, suggestions: { bill_id: string, vendor_name: string, action: string,
 *   reason: string, amount_cents: number }[] }} result @returns {Content} */
function priority(result) {
  const sections = Object.entries({ pay: "Pay", short: "Short of funds", wait: "Can wait" }).map(
    ([wanted, heading]) => {
      const rows = result.suggestions
        .filter(({ action }) => action === wanted)
        .map(({ bill_id, vendor_name, reason, amount_cents }) => ({
          title: vendor_name,
          facts: [reason],
          figure: money(result, amount_cents),
          path: place(result, bill_id),
          tone: wanted === "short" ? /** @type {const} */ ("late") : undefined,
        }));
      return { heading, total: rows.length, rows };
    },
  );
  return {
    title: `${money(result, result.funds_cents)} to pay bills with`,
    sections,
    empty: "No bill is open.",
  };
}

/** @type {Record<string, (result: never) => Content>} */
const VIEWS = {
  brief,
  receivables: aging("owed to us", "Customers"),
  payables: aging("owed by us", "Vendors"),
  "aged-payables": aging("owed by us", "Vendors"),
  uncategorized,
  "payment-priority": priority,
};

/** @param {Heading} result @returns {CardView} */
globalThis.viewOf = (result) => ({
  ...VIEWS[document.documentElement.dataset.card ?? ""](/** @type {never} */ (result)),
  subtitle: [result.business_name, result.as_of].filter(Boolean).join(" · "),
  path: place(result),
});
