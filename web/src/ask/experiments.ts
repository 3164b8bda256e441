// Vetoing a rewrite, putting a safety condition back, and going on from a step.

import type { Veto, Waiver } from "../engine/types";
import { type Entry, preorder, replace, withOption } from "../pipeline/edits";
import { openText } from "../state/documents";
import { openInputs } from "../state/panes";
import { scene } from "../state/scene";
import { pipeline, programArguments } from "../state/workspace";

/** The stage's number is that of the trace on screen, and the pipeline may have changed since. */
function changeStage(stage: number, change: (entry: Entry) => Entry): void {
  const traced = preorder(scene.value?.trace.input.pipeline ?? [])[stage];
  if (traced) pipeline.value = replace(pipeline.value, traced.id, (entry) => [change(entry)]);
}

/** Vetoes the rewrite on screen, or allows it again. */
export async function toggleVeto(): Promise<void> {
  const shown = scene.value;
  // While a step is veiled, `at` is the one before it.
  if (!shown || shown.at.veiled) return;
  const named = await shown.trace.session.ask((engine) => engine.vetoOf(shown.at.step));
  if (!named || scene.value?.trace !== shown.trace) return;
  const spell = ({ rule, function: name, entities, nth }: Veto) =>
    JSON.stringify([rule, name, entities, nth]);
  changeStage(named.stage, (entry) => {
    const others = (entry.vetoes ?? []).filter((veto) => spell(veto) !== spell(named.veto));
    return { ...entry, vetoes: shown.frame.told?.vetoed ? others : [...others, named.veto] };
  });
}

export function restoreCondition({ stage, condition }: Waiver): void {
  changeStage(stage, (entry) => withOption(entry, condition));
}

/** The program on screen becomes the text of a new draft. */
export async function editFromHere(): Promise<void> {
  const shown = scene.value;
  if (!shown) return;
  const words = programArguments.value;
  await openText(
    await shown.trace.session.ask((engine) => engine.settledText(shown.at.step, shown.at.phi)),
    0,
  );
  programArguments.value = words;
  openInputs();
}
