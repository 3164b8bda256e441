// Marks the source line of the instruction under the pointer. A press also scrolls to it.

import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin } from "@codemirror/view";
import { signal } from "@preact/signals";
import { sceneOfText } from "./sceneMarks";

const pointed = signal<{ line: number; reveal: boolean } | undefined>();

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

function startOfPointed({ state: { doc } }: EditorView): number | undefined {
  const line = sceneOfText.value && pointed.value?.line;
  return line && line <= doc.lines ? doc.line(line).from : undefined;
}

const mark = EditorView.decorations.of((view) => {
  const start = startOfPointed(view);
  return Decoration.set(start === undefined ? [] : Decoration.line({ class: "pointed" }).range(start));
});

const follower = ViewPlugin.define((view) => {
  function refresh(): void {
    const start = pointed.value?.reveal ? startOfPointed(view) : undefined;
    view.dispatch({ effects: start === undefined ? [] : EditorView.scrollIntoView(start, { yMargin: 100 }) });
  }
  // A view takes no transaction while it makes its plugins.
  return { destroy: pointed.subscribe(() => queueMicrotask(refresh)) };
});

export const pointedMark: Extension = [mark, follower];
