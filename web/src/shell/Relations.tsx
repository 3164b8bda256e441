import type { JSX } from "preact";
import { RELATIONS } from "../lib/marks";

/** The legend of the marks that a selected block puts on the others. */
export function Relations(): JSX.Element {
  return (
    <ul class="legend">
      {Object.entries(RELATIONS).map(([name, meaning]) => (
        <li key={name}>
          <span class={`glyph ${name}`} /> {meaning}
        </li>
      ))}
    </ul>
  );
}
