// Lists that cross into wasm as one piece, which is much quicker than an item at a time.

const encoder = new TextEncoder();

/** @param {Headers} headers */
export function headerLines(headers) {
  let lines = "";
  // The runtime's iterator is slower.
  headers.forEach((value, name) => {
    lines += `${name}:${value}\n`;
  });
  return lines;
}

/** @param {Record<string, string>[]} rows Of one column, which holds no line break. */
export function rowLines(rows) {
  const [column] = Object.keys(rows[0]);
  return encoder.encode(rows.map((row) => row[column]).join("\n"));
}
