// The sizes that the user has dragged panes to.

import { signal } from "@preact/signals";
import { clamp } from "../lib/numbers";

/** For each splitter that was moved, the percentage of the room that lies after it. */
export const shares = signal<Record<string, number | undefined>>({});

export function setShare(name: string, share: number | undefined): void {
  shares.value = { ...shares.value, [name]: share === undefined ? share : Math.round(clamp(share, 10, 90)) };
}

/** The sizes as a link names them. */
export function sizeNames(): string[] {
  return Object.entries(shares.value).flatMap(([name, share]) => (share ? `size:${name}:${share}` : []));
}

export function restoreSizes(names: string[]): void {
  for (const [, name, share] of names.map((text) => /^size:(\w+):(\d+)$/.exec(text) ?? [])) {
    if (name) setShare(name, Number(share));
  }
}
