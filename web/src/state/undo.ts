// Undo and redo for the pipeline, with its options and vetoes. The editor has its own for the text.

import { batch, signal } from "@preact/signals";
import type { Entry } from "../pipeline/edits";
import { pipeline } from "./workspace";

const MOST_UNDOS = 200;

export const undos = signal<Entry[][]>([]);
export const redos = signal<Entry[][]>([]);

let known = pipeline.peek();

pipeline.subscribe((now) => {
  if (now === known) return;
  undos.value = [...undos.peek(), known].slice(-MOST_UNDOS);
  redos.value = [];
  known = now;
});

/** Sets a pipeline that came with another program, so that nothing leads back from it. */
export function startPipeline(entries: Entry[]): void {
  known = entries;
  batch(() => {
    pipeline.value = entries;
    undos.value = [];
    redos.value = [];
  });
}

export const undo = (): void => travel(undos, redos);
export const redo = (): void => travel(redos, undos);

function travel(from: typeof undos, to: typeof undos): void {
  const target = from.value.at(-1);
  if (!target) return;
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, known];
    known = target;
    pipeline.value = target;
  });
}
