// The pages of `docs/` that are about using Passwalk, each fetched when it is first needed.

import { lexer, type Token, type Tokens } from "marked";

const FILES = import.meta.glob<string>(["./*.md", "!./{architecture,layout,performance}.md"], {
  base: "../../../docs",
  query: "?raw",
  import: "default",
});
const FIRST = ["passes.md", "ir.md", "page.md", "teaching.md"];

/** A heading, and all that follows it up to the next. */
export interface Section {
  /** The page and the heading, as a link spells them. */
  address: string;
  heading: Tokens.Heading;
  tokens: Token[];
}

export interface Chapter {
  file: string;
  sections: Section[];
}

export function isInManual(address: string): boolean {
  return `./${address.split("#")[0]}` in FILES;
}

export async function readChapter(file: string): Promise<Chapter> {
  const sections: Section[] = [];
  for (const token of lexer((await FILES[`./${file}`]?.()) ?? "")) {
    if (token.type === "heading") {
      const anchor = token.text
        .toLowerCase()
        .replace(/[^\p{L}\d -]/gu, "")
        .replaceAll(" ", "-");
      sections.push({ address: `${file}#${anchor}`, heading: token as Tokens.Heading, tokens: [] });
    } else if (!token.raw.startsWith("![")) sections.at(-1)?.tokens.push(token);
  }
  return { file, sections };
}

export function readManual(): Promise<Chapter[]> {
  const files = new Set([...FIRST.filter(isInManual), ...Object.keys(FILES).map((path) => path.slice(2))]);
  return Promise.all([...files].map(readChapter));
}
