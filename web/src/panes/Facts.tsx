// The table that an analysis is filling in.

import { Fragment, type JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Markup } from "../engine/types";
import { counted } from "../lib/numbers";
import { reveal } from "../lib/reveal";
import { preorder, replace, withOption } from "../pipeline/edits";
import { LongNames } from "../shell/LongNames";
import { Sentence } from "../shell/Sentence";
import { passInfo } from "../state/catalog";
import { notice, reportFailure } from "../state/notice";
import { scene } from "../state/scene";
import { pipeline } from "../state/workspace";

export function Facts(): JSX.Element | null {
  const facts = scene.value?.frame.facts;
  const table = useRef<HTMLTableElement>(null);
  useLayoutEffect(() => {
    if (facts)
      reveal([...(table.current?.querySelector("tr:has(mark)")?.querySelectorAll("mark") ?? [])].at(-1));
  }, [facts]);
  if (!facts) return <Offer />;

  const changed = new Set(facts.changed.map(String));
  return (
    <section class="pane facts" aria-label="Facts">
      <header>
        <h2>{facts.title}</h2>
        {facts.omitted > 0 && <small>{counted(facts.omitted, "more row")}</small>}
        <Copy markup="markdown" label="Markdown" />
        <Copy markup="latex" label="LaTeX" />
      </header>
      {facts.status && (
        <p class="status">
          <Sentence text={facts.status} />
        </p>
      )}
      <div class="scroller" tabindex={0}>
        <table ref={table} style={{ "--columns": Math.max(1, facts.columns.length - 1) }}>
          <thead>
            <tr>
              {facts.columns.map((column) => (column ? <th key={column}>{column}</th> : <td key={column} />))}
            </tr>
          </thead>
          <tbody>
            {facts.rows.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, column) => (
                  <td key={column}>
                    <div>
                      {changed.has(`${row},${column}`) ? (
                        <mark>
                          <Cell text={cell} />
                        </mark>
                      ) : (
                        <Cell text={cell} />
                      )}
                    </div>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

/** A set breaks between its members, and not inside one such as `a + b`. */
function Cell({ text }: { text: string }): JSX.Element {
  const set = /^`(\{[^`]*\})`$/.exec(text)?.[1];
  if (!set) return <Sentence text={text} />;
  return (
    <code>
      {set.split(/(?<=,) /).map((member, index) => (
        <Fragment key={index}>
          {index > 0 && " "}
          <span class="member">
            <LongNames text={member} focusable />
          </span>
        </Fragment>
      ))}
    </code>
  );
}

function Copy({ markup, label }: { markup: Markup; label: string }): JSX.Element {
  async function copy(): Promise<void> {
    if (!scene.value) return;
    const { trace, at } = scene.value;
    await navigator.clipboard.writeText(
      await trace.session.ask((engine) => engine.tables(at.step, false, markup)),
    );
    notice.value = `Copied this pass's tables so far, as ${label}.`;
  }
  const title = `Copy the tables as ${label}`;
  return (
    <button
      type="button"
      class="link"
      aria-label={title}
      title={title}
      onClick={() => copy().catch(reportFailure)}
    >
      {label}
    </button>
  );
}

/** Some passes step through their tables only when asked. */
function Offer(): JSX.Element | null {
  const told = scene.value?.at.show.analyses ? scene.value.frame.told : undefined;
  const entry = told && preorder(pipeline.value)[told.stage];
  const offered = entry && passInfo(entry.pass)?.options;
  const isOn = entry?.options.some(([name, value]) => name === "tables" && value === "on");
  if (!entry || isOn || !offered?.some(({ name }) => name === "tables")) return null;
  const turnOn = () => {
    pipeline.value = replace(pipeline.value, entry.id, () => [withOption(entry, "tables", "on")]);
  };
  return (
    <button type="button" class="outlined" onClick={turnOn}>
      Step through the tables of {entry.pass}
    </button>
  );
}
