/** What a card shows. Each card's script turns a tool's result into this, and `card.js` draws it. */
interface CardView {
  title: string;
  subtitle?: string;
  /** Its page in the console. */
  path: string;
  sections: { heading: string; total: number; rows: CardRow[] }[];
  /** Shown when no section has a row. */
  empty: string;
}

interface CardRow {
  title: string;
  facts: string[];
  /** An amount, set at the end of the row. */
  figure?: string;
  path: string;
  tone?: "late" | "done";
}

declare var viewOf: (result: never) => CardView;
