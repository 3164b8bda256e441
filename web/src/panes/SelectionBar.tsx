// What is known of the selected block, and the legend of the marks that it puts on the others.

import type { JSX } from "preact";
import { Action } from "../shell/Action";
import { IconButton } from "../shell/Icon";
import { Relations } from "../shell/Relations";
import { Sentence } from "../shell/Sentence";
import { scene } from "../state/scene";
import { showFunction } from "../state/stepping";
import { selection } from "../state/workspace";

export function SelectionBar(): JSX.Element | null {
  const chosen = scene.value?.at.selection;
  if (!scene.value || !chosen) return null;
  const { frame } = scene.value;
  return (
    <section class="selection-bar" aria-label="Selection">
      <p>
        {frame.selected ? (
          <Sentence text={frame.detour?.answer ?? frame.selected} />
        ) : chosen.function === frame.function ? (
          <>
            <code>{chosen.block}</code> does not exist at this step.
          </>
        ) : (
          <>
            <code>{chosen.block}</code> is in another function.{" "}
            <Action onClick={() => showFunction(chosen.function)}>Show {chosen.function}</Action>
          </>
        )}
      </p>
      {frame.detour && frame.detour.choices.length > 0 && (
        <label class="why-not">
          Why does{" "}
          <select
            aria-label={`Why does a block not dominate ${chosen.block}?`}
            value={chosen.avoiding ?? ""}
            onChange={({ currentTarget: { value } }) =>
              (selection.value = { ...chosen, avoiding: value || undefined })
            }
          >
            <option value="">…</option>
            {frame.detour.choices.map((block) => (
              <option key={block}>{block}</option>
            ))}
          </select>{" "}
          not dominate it?
        </label>
      )}
      <Relations />
      <IconButton icon="close" label="Clear the selection" onClick={() => (selection.value = undefined)} />
    </section>
  );
}
