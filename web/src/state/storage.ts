// Browser storage, which may be refused, full or hold anything. The version in the keys shuts out other formats.

import { embedded } from "./modes";

const PREFIX = "passwalk.1.";

type Area = "localStorage" | "sessionStorage";

/** An embed shares its origin with the full page, but must neither show nor change the reader's drafts. */
function storage(area: Area): Storage {
  if (embedded) throw new Error("An embed has no storage.");
  return window[area];
}

export function read<T>(area: Area, name: string): T | undefined {
  try {
    return JSON.parse(storage(area).getItem(PREFIX + name) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Removes the entry if the value is absent. Says whether it worked. */
export function write(area: Area, name: string, value: unknown): boolean {
  try {
    if (value === undefined) storage(area).removeItem(PREFIX + name);
    else storage(area).setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function storedNames(area: Area): string[] {
  try {
    return Object.keys(storage(area)).flatMap((key) =>
      key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [],
    );
  } catch {
    return [];
  }
}
