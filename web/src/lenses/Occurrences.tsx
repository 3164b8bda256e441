// How each binding is used. The facts stand in the listing; they are here only while that is hidden.

import type { JSX } from "preact";
import { classes } from "../lib/classes";
import { pieces } from "../lib/tokens";
import { Code } from "../shell/Code";
import { Sentence } from "../shell/Sentence";
import { isShown } from "../state/panes";
import { useAnswer } from "./useAnswer";

/** The bindings listed are those within this many lines of the step. */
const REACH = 100;

const MEANINGS = {
  unused: "It goes; only an effect that it has stays.",
  once: "It may move to its use, if nothing on the way could change what it does.",
  many: "It stays, unless it is only a name or a literal.",
};

export function Occurrences(): JSX.Element {
  return (
    <div class="lens scroller" tabindex={0}>
      {!isShown("ir") && <Bindings />}
      <h3>How often a binding is used</h3>
      <ul class="meanings">
        {Object.entries(MEANINGS).map(([count, meaning]) => (
          <li key={count}>
            <Note text={count} /> {meaning}
          </li>
        ))}
      </ul>
    </div>
  );
}

/** The first word of a note is its verdict. */
export function Note({ text }: { text: string }): JSX.Element {
  const [, verdict = "", details = ""] = text.match(/^(\w*)[,:]?\s*(.*)/) ?? [];
  return (
    <span class="note">
      <b data-uses={verdict}>{verdict}</b> <Sentence text={details} />
    </span>
  );
}

function Bindings(): JSX.Element {
  const lines = useAnswer((session, { at, frame }) =>
    session.listing(at, Math.max(0, (frame.focus_line ?? 0) - REACH), 2 * REACH),
  );
  return (
    <ul class="bindings" aria-label="Bindings">
      {lines?.map(
        ({ text, mark, note }, index) =>
          note && (
            <li key={index} class={classes(mark)}>
              <code>
                <Code pieces={pieces(text.trim())} />
              </code>
              <Note text={note} />
            </li>
          ),
      )}
    </ul>
  );
}
