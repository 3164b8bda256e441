import { back, next, nextPass, previousPass, toEnd, togglePlaying, toStart } from "../state/stepping";
import { selection } from "../state/workspace";
import { dialog } from "./Header";

const KEYS: Record<string, () => void> = {
  ArrowRight: next,
  ArrowLeft: back,
  "Shift ArrowRight": nextPass,
  "Shift ArrowLeft": previousPass,
  Home: toStart,
  End: toEnd,
  " ": togglePlaying,
  Escape: () => (selection.value = undefined),
  "?": () => (dialog.value = "help"),
};

/** Whether the event is meant for a control that has its own use for keys and pasted text. */
export function isForField({ target }: Event): boolean {
  const fields = "dialog, select, [contenteditable], input:not([type=checkbox], [type=range])";
  return target instanceof Element && target.closest(fields) !== null;
}

export function listenForKeys(): void {
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isForField(event)) return;
    if (key === " " && target instanceof Element && target.matches("button, [type=checkbox]")) return;
    const action = (event.shiftKey && KEYS[`Shift ${key}`]) || KEYS[key];
    if (!action) return;
    event.preventDefault();
    action();
  });
}
