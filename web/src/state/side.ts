// Which view the side pane shows. A pass brings up its own, unless the user has pinned another.

import { batch, computed, signal } from "@preact/signals";
import type { Lens } from "../engine/types";

/** Links hold these names, so they must not change. */
export type View = "dominators" | Lens;

export const VIEWS: Record<View, string> = {
  dominators: "Tree",
  postdominators: "Post",
  flow: "Flow",
  memory: "Memory",
  occurrences: "Uses",
  calls: "Calls",
  borrows: "Borrows",
};

export const view = signal<View>("dominators");
export const pinned = signal(false);
export const chosenLens = computed(() => (view.value === "dominators" ? undefined : view.value));

export function setView(to: View, pin: boolean): void {
  batch(() => {
    view.value = to;
    pinned.value = pin;
  });
}
