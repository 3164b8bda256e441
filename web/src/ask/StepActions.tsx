// What can be done with the step on screen.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Told } from "../engine/types";
import { Action } from "../shell/Action";
import { embedded } from "../state/modes";
import { reportFailure } from "../state/notice";
import { editFromHere, toggleVeto } from "./experiments";

/** A first visit offers only Next. The rest comes once the user has done anything. */
const begun = signal(false);
for (const event of ["click", "keyup"]) addEventListener(event, () => (begun.value = true), { once: true });

export function StepActions({ told }: { told: Told }): JSX.Element | null {
  if (told.kind !== "rewrite" || !(begun.value || told.vetoed)) return null;
  return (
    <span class="step-actions" aria-live="off">
      <Action
        title={told.vetoed ? "Take this rewrite after all (V)" : "See what follows without this rewrite (V)"}
        onClick={() => toggleVeto().catch(reportFailure)}
      >
        {told.vetoed ? "Allow" : "Veto"}
      </Action>
      {!embedded && (
        <Action
          title="Start a draft with the program as it is here"
          onClick={() => editFromHere().catch(reportFailure)}
        >
          Edit from here
        </Action>
      )}
    </span>
  );
}
