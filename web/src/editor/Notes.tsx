import type { JSX } from "preact";
import { Sentence } from "../shell/Sentence";
import { currentTrace } from "../state/tracing";

/** What the reader says about how it took the text. The first note is always in sight. */
export function Notes(): JSX.Element | null {
  const [first, ...others] = currentTrace.value?.outline.notes ?? [];
  if (first === undefined) return null;
  return (
    <details class="notes">
      <summary>
        <Sentence text={first} />
      </summary>
      {others.map((note) => (
        <p key={note}>
          <Sentence text={note} />
        </p>
      ))}
    </details>
  );
}
