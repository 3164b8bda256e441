// Marks the source line of the instruction under the pointer.

import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin } from "@codemirror/view";
import { pointed, sceneOfText } from "./handle";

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
