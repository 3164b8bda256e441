// The manual, inside the page.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Dialog } from "../shell/Dialog";
import { topic } from "../shell/dialogs";
import { reportFailure } from "../state/notice";
import { draw } from "./Markdown";
import { type Chapter, readManual, type Section } from "./manual";

const MOST_FOUND = 20;

export function Reference({ onClose }: { onClose: () => void }): JSX.Element {
  const manual = useSignal<Chapter[]>([]);
  const query = useSignal("");
  const article = useRef<HTMLElement>(null);
  useEffect(() => void readManual().then((read) => (manual.value = read), reportFailure), []);
  useEffect(() => topic.subscribe(() => (query.value = "")), []);

  const wanted = query.value.trim().toLowerCase();
  const open = manual.value.find(({ file }) => topic.value.startsWith(file));
  const sections = wanted ? search(manual.value, wanted) : (open?.sections ?? []);
  useLayoutEffect(() => {
    const heading = article.current?.children[sections.findIndex(({ address }) => address === topic.value)];
    article.current?.scrollTo({ top: heading && !wanted ? (heading as HTMLElement).offsetTop : 0 });
  }, [open, topic.value, wanted]);

  const entry = ({ address, heading }: Section) => (
    <button
      type="button"
      key={address}
      class={heading.depth === 1 ? "chapter" : undefined}
      aria-current={heading.depth === 1 && address === open?.sections[0]?.address}
      onClick={() => {
        topic.value = address;
        query.value = "";
      }}
    >
      {heading.text.replaceAll("`", "")}
    </button>
  );

  return (
    <Dialog title="Reference" wide onClose={onClose}>
      <div class="reference">
        <input
          type="search"
          aria-label="Search the reference"
          placeholder="Search"
          autofocus
          value={query.value}
          onInput={(event) => (query.value = event.currentTarget.value)}
        />
        <nav aria-label="Contents">
          {manual.value.flatMap((chapter) =>
            chapter.sections.filter(({ heading }) => heading.depth <= (chapter === open ? 2 : 1)).map(entry),
          )}
        </nav>
        <article class="prose" ref={article} tabindex={0}>
          {sections.map(({ address, heading, tokens }) => (
            <div key={address}>{draw([heading, ...tokens])}</div>
          ))}
          {wanted && sections.length === 0 && <p class="hint">The reference does not mention that.</p>}
        </article>
      </div>
    </Dialog>
  );
}

/** Sections that have it in their heading come first. Of the others' tables, only the rows that have it stay. */
function search(manual: Chapter[], wanted: string): Section[] {
  const has = (text: string) => text.toLowerCase().includes(wanted);
  const all = manual.flatMap(({ sections }) => sections);
  const named = all.filter(({ heading }) => has(heading.text));
  const mentioning = all.flatMap((section) => {
    const tokens = section.tokens
      .filter(({ raw }) => has(raw))
      .map((token) =>
        token.type === "table"
          ? {
              ...token,
              rows: token.rows.filter((row: { text: string }[]) => row.some(({ text }) => has(text))),
            }
          : token,
      );
    return tokens.length > 0 && !named.includes(section) ? { ...section, tokens } : [];
  });
  return [...named, ...mentioning].slice(0, MOST_FOUND);
}
