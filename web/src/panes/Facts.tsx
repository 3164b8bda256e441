// The table that an analysis is filling in.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../lib/numbers";
import { reveal } from "../lib/reveal";
import { Sentence } from "../shell/Sentence";
import { scene } from "../state/scene";

export function Facts(): JSX.Element | null {
  const facts = scene.value?.frame.facts;
  const table = useRef<HTMLTableElement>(null);
  useLayoutEffect(() => {
    if (facts) reveal(table.current?.querySelector("mark"));
  }, [facts]);
  if (!facts) return null;

  const [changedRow, changedColumn] = facts.changed ?? [];
  return (
    <section class="pane facts" aria-label="Facts">
      <header>
        <h2>Facts so far</h2>
        {facts.omitted > 0 && <small>{counted(facts.omitted, "more row")}</small>}
      </header>
      <div class="scroller" tabindex={0}>
        <table ref={table}>
          <thead>
            <tr>
              {facts.columns.map((column) => (
                <th key={column}>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {facts.rows.map((cells, row) => (
              <tr key={row}>
                {cells.map((cell, column) => (
                  <td key={column}>
                    {row === changedRow && column === changedColumn ? (
                      <mark>
                        <Sentence text={cell} />
                      </mark>
                    ) : (
                      <Sentence text={cell} />
                    )}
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
