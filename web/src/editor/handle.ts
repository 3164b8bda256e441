// What the editor and the rest of the page show of each other.

import { computed, signal } from "@preact/signals";
import { scene } from "../state/scene";
import { source } from "../state/workspace";

/** Line numbers mean nothing once the text has moved on. */
export const sceneOfText = computed(() =>
  scene.value?.trace.input.source === source.value ? scene.value : undefined,
);
/** What the name at the cursor is. */
export const atCursor = signal<string | undefined>();
/** The source line of the instruction under the pointer. A press also scrolls to it. */
export const pointed = signal<{ line: number; reveal: boolean } | undefined>();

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
