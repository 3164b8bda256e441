import { toggleVeto } from "../ask/experiments";
import { closeTool, openTool, tool } from "../state/inquiry";
import { embedded, presenting } from "../state/modes";
import { reportFailure } from "../state/notice";
import { togglePresenting } from "../state/panes";
import { back, next, nextPass, previousPass, toEnd, togglePlaying, toStart } from "../state/stepping";
import { redo, undo } from "../state/undo";
import { selection } from "../state/workspace";
import { dialog } from "./dialogs";
import { pageBack, pageOn } from "./paging";

const KEYS: Record<string, () => void> = {
  ArrowRight: next,
  ArrowLeft: back,
  "Shift ArrowRight": nextPass,
  "Shift ArrowLeft": previousPass,
  Escape: letGo,
  v: () => toggleVeto().catch(reportFailure),
  // In an embed, these scroll the page around it.
  ...(!embedded && {
    Home: toStart,
    End: toEnd,
    PageDown: pageOn,
    PageUp: pageBack,
    " ": togglePlaying,
    "/": () => openTool("find"),
    "?": () => (dialog.value = "help"),
  }),
};

function letGo(): void {
  if (selection.value) selection.value = undefined;
  else if (tool.value) closeTool();
  else if (presenting.value && !embedded) togglePresenting();
}

function undoOrRedo(event: KeyboardEvent): void {
  const action = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

/** Whether the event is meant for a control that has its own use for keys and pasted text. */
export function isForField({ target }: Event): boolean {
  const fields = "dialog, select, textarea, [contenteditable], input:not([type=checkbox], [type=range])";
  return target instanceof Element && target.closest(fields) !== null;
}

export function listenForKeys(): void {
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.altKey || isForField(event)) return;
    if (event.ctrlKey || event.metaKey) return undoOrRedo(event);
    if (key === " " && target instanceof Element && target.matches("button, [type=checkbox]")) return;
    if (document.querySelector(".menu:popover-open")) return;
    if (key.startsWith("Page") && target instanceof Element && target.matches(".scroller, .listing")) return;
    const action = (event.shiftKey && KEYS[`Shift ${key}`]) || KEYS[key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
