// What the user sets: the parts of a permalink, apart from the step.

import { signal } from "@preact/signals";
import type { Format, Selection, Show, ValueName } from "../engine/types";
import type { Entry } from "../pipeline/edits";

export const source = signal("");
export const format = signal<Format | undefined>();
export const pipeline = signal<Entry[]>([]);
export const programArguments = signal<string | undefined>();
export const selection = signal<Selection | undefined>();
export const show = signal<Show>({ remarks: false, analyses: false, function: undefined });
export const phi = signal(false);
export const compact = signal(false);
/** Up to two values, for the chain of flows between them. */
export const picked = signal<ValueName[]>([]);

/** Arguments may start with the function to run, as in `@sum`. */
export function namedFunction(text: string | undefined): string | undefined {
  return text?.match(/^\s*(@\S+)/)?.[1];
}

export function changeShow(change: Partial<Show>): void {
  show.value = { ...show.value, ...change };
}

/** Selects a block, or lets go of it if it is selected already. */
export function toggleSelection(chosen: Selection): void {
  const same = selection.value?.function === chosen.function && selection.value.block === chosen.block;
  selection.value = same ? undefined : chosen;
}

export function isPicked(name: ValueName): boolean {
  return picked.value.some((other) => isSameValue(name, other));
}

/** Picks a value or lets go of it. A third one starts a new pair. */
export function togglePicked(name: ValueName): void {
  if (isPicked(name)) picked.value = picked.value.filter((other) => !isSameValue(name, other));
  else picked.value = picked.value.length === 1 ? [...picked.value, name] : [name];
}

function isSameValue(a: ValueName, b: ValueName): boolean {
  return a.function === b.function && a.value === b.value;
}
