export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

export const figure = (number) => number.toFixed(number < 1 ? 3 : 1);

export const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

/** All columns but the first hold figures. */
export function printHead(title, columns) {
  console.log(`\n### ${title}\n`);
  printRow(columns);
  console.log(`|---|${"--:|".repeat(columns.length - 1)}`);
}
