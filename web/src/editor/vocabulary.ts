// The IR's operations, types and keywords, from the tables of its page in the manual.

import type { Completion } from "@codemirror/autocomplete";
import type { MarkedToken, Tokens } from "marked";
import { readChapter } from "../reference/manual";

const TABLES = /^(Operations?|Terminator|Type|Form)$/;
/** A word that starts a form, and is neither a label nor assigned. */
const LEADING_WORD = /^[a-z][a-z\d]+(?=$|[(<]| [^=])(?!.*:$)/;

async function read(): Promise<Map<string, Completion>> {
  const words = new Map<string, Completion>();
  const { sections } = await readChapter("ir.md");
  const tables = sections
    .flatMap(({ tokens }) => tokens as MarkedToken[])
    .filter((token) => token.type === "table");
  for (const { header, rows } of tables.filter(({ header }) => TABLES.test(header[0]?.text ?? ""))) {
    const isType = header.at(-1)?.text === "Literals";
    for (const row of rows) {
      const info = isType ? "A type" : plain(row.at(-1));
      for (const form of (row[0]?.tokens ?? []) as MarkedToken[]) {
        const label = form.type === "codespan" && LEADING_WORD.exec(form.text)?.[0];
        if (label && !words.has(label))
          words.set(label, { label, detail: form.text.slice(label.length), info });
      }
    }
  }
  return words;
}

function plain(cell: Tokens.TableCell | undefined): string {
  return cell?.tokens.map((token) => ("text" in token ? token.text : "")).join("") ?? "";
}

export const vocabulary = read();
