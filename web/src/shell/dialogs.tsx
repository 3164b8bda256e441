// The dialogs that any part of the page can open. One shows at a time.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { lazy } from "../lib/lazy";

const DIALOGS = {
  gallery: lazy(async () => (await import("./Gallery")).Gallery),
  help: lazy(async () => (await import("./Help")).Help),
  share: lazy(async () => (await import("./Share")).Share),
  passes: lazy(async () => (await import("../pipeline/AddPass")).AddPass),
  lessons: lazy(async () => (await import("../teach/Lessons")).Lessons),
  export: lazy(async () => (await import("../export/Export")).Export),
  reference: lazy(async () => (await import("../reference/Reference")).Reference),
};

export const dialog = signal<keyof typeof DIALOGS | undefined>();

/** A page of the manual and perhaps a heading, as a link in the manual spells them. */
export const topic = signal("passes.md");

export function openReference(at = topic.value): void {
  topic.value = at;
  dialog.value = "reference";
}

export function OpenDialog(): JSX.Element | null {
  const Open = dialog.value && DIALOGS[dialog.value];
  return Open ? <Open onClose={() => (dialog.value = undefined)} /> : null;
}
