// Changes to a pipeline. Each returns a new one.

import type { Stage } from "../engine/types";

export const REPEAT = "repeat";

/** A stage with an identity that lasts while it is changed or moved. */
export interface Entry extends Stage {
  id: number;
  body: Entry[];
}

let lastId = 0;

export function identify(stages: Stage[]): Entry[] {
  return stages.map((stage) => ({ ...stage, id: ++lastId, body: identify(stage.body) }));
}

export function newEntry(pass: string): Entry {
  return { id: ++lastId, pass, enabled: true, options: [], body: [] };
}

/** In the order of the engine's stage numbers. */
export function preorder(entries: Entry[]): Entry[] {
  return entries.flatMap((entry) => [entry, ...preorder(entry.body)]);
}

/** Puts any number of entries in the place of one. */
export function replace(entries: Entry[], id: number, by: (entry: Entry) => Entry[]): Entry[] {
  return entries.flatMap((entry) =>
    entry.id === id ? by(entry) : { ...entry, body: replace(entry.body, id, by) },
  );
}

/** Without a value, the option takes its default. */
export function withOption(entry: Entry, option: string, value?: string): Entry {
  const others = entry.options.filter(([name]) => name !== option);
  return { ...entry, options: value === undefined ? others : [...others, [option, value]] };
}

export function withoutVetoes(entries: Entry[]): Entry[] {
  return entries.map((entry) => ({ ...entry, vetoes: [], body: withoutVetoes(entry.body) }));
}

/** Makes a pass run directly before an entry, switching it on if it is there already. */
export function runBefore(entries: Entry[], id: number, pass: string): Entry[] {
  const all = preorder(entries);
  const index = all.findIndex((entry) => entry.id === id);
  const between = all.slice(
    all.findLastIndex((entry, i) => i < index && entry.enabled && entry.pass !== REPEAT) + 1,
    index,
  );
  const dormant = between.find((entry) => entry.pass === pass);
  if (dormant) return replace(entries, dormant.id, (entry) => [{ ...entry, enabled: true }]);
  return replace(entries, id, (entry) => [newEntry(pass), entry]);
}

/** A pipeline written out flat: a `repeat`, its body, then its end. Moving past an end leaves or enters it. */
type Slot = Entry | "end";

function flatten(entries: Entry[]): Slot[] {
  return entries.flatMap((entry) =>
    entry.pass === REPEAT ? [entry, ...flatten(entry.body), "end"] : [entry],
  );
}

function nest(slots: Slot[]): Entry[] {
  const entries: Entry[] = [];
  for (let slot = slots.shift(); slot && slot !== "end"; slot = slots.shift()) {
    entries.push(slot.pass === REPEAT ? { ...slot, body: nest(slots) } : slot);
  }
  return entries;
}

function move(entries: Entry[], moved: Entry, destination: (from: number, rest: Slot[]) => number): Entry[] {
  const slots = flatten(entries);
  const from = indexIn(slots, moved.id);
  const taken = slots.splice(from, flatten([moved]).length);
  slots.splice(Math.max(0, destination(from, slots)), 0, ...taken);
  return nest(slots);
}

function indexIn(slots: Slot[], id: number): number {
  return slots.findIndex((slot) => slot !== "end" && slot.id === id);
}

export function moveBy(entries: Entry[], moved: Entry, offset: -1 | 1): Entry[] {
  return move(entries, moved, (from) => from + offset);
}

/** Puts an entry where another one is: before it when moving up, and after it when moving down. */
export function moveOnto(entries: Entry[], moved: Entry, target: Entry): Entry[] {
  return move(entries, moved, (from, rest) => {
    const index = indexIn(rest, target.id);
    return index < 0 ? from : index + Number(index >= from);
  });
}
