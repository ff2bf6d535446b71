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

export function backlogFiles(count: number, prefix: string): { path: string; content: string }[] {
  return samples(count).map(({ title, note = "", labels }, index) => ({
    path: `tasks/${index + 1}.md`,
    content: `---\nid: ${prefix}-${index + 1}\ntitle: ${title}\nlabels: [${labels}]\ndependencies: [${index ? `${prefix}-${index}` : ""}]\n---\n## Description\n${note}\n## Acceptance Criteria\n- [ ] It works\n`,
  }));
}

/** A file of each format that is imported. Another `round` gives tasks that have not been imported yet. */
export const FILES: Record<string, (tasks: Sample[], round: number) => string> = {
  json: (tasks, round) =>
    JSON.stringify({
      version: 1,
      tasks: tasks.map(({ doneDaysAgo, ...task }, index) => ({
        ...task,
        id: `${round}.${index}`,
        status: doneDaysAgo === undefined ? "todo" : "done",
        dependsOn: index > 0 ? [`${round}.${index - 1}`] : [],
      })),
    }),
  csv: (tasks, round) =>
    ["TYPE,CONTENT,DESCRIPTION,INDENT,DATE", `section,Round ${round}`]
      .concat(
        tasks.map(
          ({ title, note = "", dueDate = "" }, index) =>
            `task,${title},${note},${1 + (index % 3)},${dueDate}`,
        ),
      )
      .join("\n"),
  ics: (tasks, round) => {
    const todo = ({ title, note = "", dueDate = day(9) }: Sample, index: number): string =>
      `BEGIN:VTODO\nUID:${round}.${index}\nSUMMARY:${title}\nDESCRIPTION:${note}\nDUE:${dueDate.replaceAll("-", "")}\nEND:VTODO\n`;
    return `BEGIN:VCALENDAR\n${tasks.map(todo).join("")}END:VCALENDAR\n`;
  },
};
