// What the rest of the page does with the editor, whose code is fetched only when it is needed.

import { computed, signal } from "@preact/signals";
import { reportFailure } from "../state/notice";
import { showPane } from "../state/panes";
import { scene } from "../state/scene";
import { source } from "../state/workspace";

/** An offset in the text, or a line of it. */
export type Spot = { from: number } | { line: number };

/** Line numbers mean nothing once the text has moved on. */
export const sceneOfText = computed(() =>
  scene.value?.trace.input.source === source.value ? scene.value : undefined,
);
/** What the name at the cursor is. */
export const atCursor = signal<string | undefined>();
/** The source line of the instruction under the pointer. A press also scrolls to it. */
export const pointed = signal<{ line: number; reveal: boolean } | undefined>();

export function goToSource(spot: Spot): void {
  showPane("source");
  import("./editor").then(({ focusAt }) => focusAt(spot), reportFailure);
}

type Handlers = Record<"onPointerEnter" | "onPointerDown" | "onPointerLeave", () => void>;

/** The handlers for an element that stands for a source line. */
export function pointsAt(line: number | undefined): Handlers {
  const point = (reveal: boolean) => () => {
    pointed.value = line === undefined ? undefined : { line, reveal };
  };
  return {
    onPointerEnter: point(false),
    onPointerDown: point(true),
    onPointerLeave: () => (pointed.value = undefined),
  };
}
