// The step on screen. Panes draw from the scene, and ask its trace for the part that they show.

import { batch, computed, signal } from "@preact/signals";
import type { At, Frame, Show, StepName, Timeline } from "../engine/types";
import { coalesce } from "../lib/coalesce";
import { type Entry, preorder } from "../pipeline/edits";
import { runningFunction } from "./inquiry";
import { veiled } from "./modes";
import { notice, reportFailure } from "./notice";
import { lens, offerLens } from "./panes";
import { pinned } from "./side";
import { type Trace, trace, tracing } from "./tracing";
import { compact, phi, selection, show } from "./workspace";

export interface Scene {
  trace: Trace;
  at: At;
  frame: Frame;
  timeline: Timeline;
  name: StepName | undefined;
  /** Changes when another program is opened, but not when this one is edited. */
  program: number;
}

/** Where a newly opened program starts: at a rank among the shown steps, or at a named step. */
export type Start = number | StepName;

export const scene = signal<Scene | undefined>();

/** The rank that the user asked for, until it is on screen. Key presses add up here. */
export const wantedRank = signal<number | undefined>();

let start: Start | undefined;
let programs = 0;

/** The step that the user last chose. It outlasts edits, so undoing one leads back to it. */
let anchor: { name: StepName; entry: Entry | undefined } | undefined;

const settings = computed(() => ({
  show: show.value,
  phi: phi.value,
  compact: compact.value,
  selection: selection.value,
  lens: lens.value,
  veiled: veiled.value,
  function: runningFunction.value,
}));

export function keepDrawing(): void {
  const redraw = coalesce(draw, reportFailure);
  tracing.subscribe(redraw);
  settings.subscribe(redraw);
  pinned.subscribe(redraw);
  wantedRank.subscribe((rank) => rank !== undefined && redraw());
}

/** Takes effect with the next trace. */
export function startAt(place: Start): void {
  start = place;
  wantedRank.value = undefined;
}

/** The scene is still that of the program that was open before. */
export function isOpening(): boolean {
  return start !== undefined;
}

/** The step for a link or a draft. */
export function stepToKeep(): StepName | undefined {
  const shown = scene.value?.name;
  if (start === undefined) return shown;
  return typeof start === "number" ? undefined : start;
}

async function draw(): Promise<void> {
  const current = trace.value;
  if (!current || tracing.value) return;
  const before = scene.value;
  const sameTrace = before?.trace === current;
  const opening = sameTrace ? undefined : start;
  const rank = wantedRank.value;
  const asked = settings.value;
  const show = withKnownFunction(asked.show, current);
  const goal = opening ?? rank;

  const step =
    goal === undefined && sameTrace
      ? before.at.step + Number(before.at.veiled)
      : await stepOf(current, show, goal ?? anchorIn(current) ?? 0, opening !== undefined);
  const hidden = asked.veiled && step > 0;
  const at = { ...asked, show, step: step - Number(hidden), veiled: hidden };
  const sameTimeline = sameTrace && before.at.show === show;
  const [frame, name, timeline] = await current.session.ask((engine) =>
    Promise.all([
      engine.frame(at),
      engine.stepName(step),
      sameTimeline ? before.timeline : engine.timeline(show),
    ]),
  );
  if (trace.value !== current || tracing.value) return;
  offerLens(frame.told);
  // A new view has asked for another drawing, which will show it together with this step.
  if (lens.value !== at.lens) return;

  if (goal !== undefined) anchor = name && { name, entry: preorder(current.input.pipeline)[name.stage] };
  if (opening !== undefined) programs++;
  if (opening === start) start = undefined;
  batch(() => {
    scene.value = { trace: current, at, frame, timeline, name, program: programs };
    if (wantedRank.value === rank) wantedRank.value = undefined;
  });
}

async function stepOf({ session }: Trace, show: Show, goal: Start, promised: boolean): Promise<number> {
  if (typeof goal === "number") return session.ask((engine) => engine.stepOfRank(show, goal));
  const found = await session.ask((engine) => engine.findStep(goal));
  if (promised && !found.exact) {
    notice.value = `The saved step (\`${goal.rule}\`) no longer exists, so this is the start of its pass.`;
  }
  return found.step;
}

/** The anchor, renumbered in case its pass has moved. */
function anchorIn({ input }: Trace): StepName | undefined {
  if (!anchor) return undefined;
  const { name, entry } = anchor;
  const stage = preorder(input.pipeline).findIndex(({ id }) => id === entry?.id);
  return stage < 0 ? name : { ...name, stage };
}

function withKnownFunction(show: Show, { outline }: Trace): Show {
  const known = show.function === undefined || outline.functions.includes(show.function);
  return known ? show : { ...show, function: undefined };
}
