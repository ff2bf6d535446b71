// The tasks that both servers start with. The same size always gives the same tasks.

export interface Sample {
  title: string;
  note?: string;
  labels: string[];
  dueDate?: string;
  /** How many days ago it was completed. */
  doneDaysAgo?: number;
}

export const DAY_MS = 86_400_000;

/** In about one title of a hundred. */
export const SEARCHED_WORD = "Passport";

const VERBS = "Review Draft Call Book Fix Order Plan Send Renew Check Update Clean".split(" ");
const THINGS = "budget roof dentist flights release contract garden slides insurance backup newsletter".split(
  " ",
);
const LABELS = "work home errand money health reading".split(" ");

export function day(fromToday: number): string {
  return new Date(Date.now() + fromToday * DAY_MS).toISOString().slice(0, 10);
}

/** Thirty tasks belong to today, whatever the size. Of the rest, a third is done and a fifth has no date. */
export function samples(size: number): Sample[] {
  let state = size;
  const random = (below: number): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
  const pick = (words: string[]): string => words[random(words.length)];
  const timing = (index: number): Partial<Sample> => {
    if (index < 5) return { dueDate: day(-1 - random(9)) };
    if (index < 25) return { dueDate: day(0) };
    if (index < 30) return { dueDate: day(0), doneDaysAgo: 0 };
    const ago = 2 + random(700);
    if (random(3) === 0) return { dueDate: day(-ago), doneDaysAgo: ago };
    return random(10) < 3 ? {} : { dueDate: day(ago) };
  };
  const sentence = (): string => `${pick(VERBS)} the ${pick(THINGS)} before the ${pick(THINGS)} is due.`;
  return Array.from({ length: size }, (_, index) => ({
    title: `${pick(VERBS)} ${random(100) === 0 ? SEARCHED_WORD : pick(THINGS)} ${index + 1}`,
    note: random(2) === 0 ? Array.from({ length: 1 + random(4) }, sentence).join(" ") : undefined,
    labels: [...new Set(Array.from({ length: random(3) }, () => pick(LABELS)))],
    ...timing(index),
  }));
}

export function* chunks<T>(items: T[], length: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += length) yield items.slice(start, start + length);
}
