// For a remark, a button for each pass that may clear what is in the way.

import type { JSX } from "preact";
import type { Told } from "../engine/types";
import { preorder, runBefore } from "../pipeline/edits";
import { Action } from "../shell/Action";
import { pipeline } from "../state/workspace";

export function Remedies({ told }: { told: Told }): JSX.Element | null {
  const entry = preorder(pipeline.value)[told.stage];
  // While a changed pipeline is traced, the step on show is still the old one's.
  if (told.kind !== "remark" || entry?.pass !== told.pass) return null;
  return (
    <>
      {told.remedies?.map((pass) => (
        <Action key={pass} onClick={() => (pipeline.value = runBefore(pipeline.value, entry.id, pass))}>
          Run {pass} first
        </Action>
      ))}
    </>
  );
}
