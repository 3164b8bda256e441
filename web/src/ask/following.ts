// Choosing, in the listing, the instruction or the value whose history to show.

import type { Line } from "../engine/types";
import { reveal } from "../lib/reveal";
import { openTool } from "../state/inquiry";
import { reportFailure } from "../state/notice";
import { scene } from "../state/scene";

const NAME = /[\p{L}\w.%$]+/gu;

/** A click on a name follows that value, and one beside it the line. */
export function follow(line: Line, click?: MouseEvent): void {
  const shown = scene.value;
  const forOther =
    click && (getSelection()?.isCollapsed === false || (click.target as Element).closest("button"));
  if (!shown || forOther) return;
  const own = line.inst === undefined ? (line.text.match(NAME) ?? []) : [];
  const words = [...(click ? wordAt(click) : []), ...own];
  shown.trace.session
    .ask((engine) => engine.subject(shown.frame.function, line.inst, words))
    .then((subject) => subject && openTool("history", { subject }), reportFailure);
}

function wordAt({ clientX, clientY, target }: MouseEvent): string[] {
  const caret = (target as Element).closest(".text") && document.caretPositionFromPoint?.(clientX, clientY);
  if (!caret) return [];
  const words = [...(caret.offsetNode.textContent ?? "").matchAll(NAME)];
  return words
    .filter(({ index, 0: word }) => index <= caret.offset && caret.offset <= index + word.length)
    .map(([word]) => word);
}

/** The up and down keys move from line to line, so that the listing is one stop for the Tab key. */
export function walkLines(event: KeyboardEvent): void {
  const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!offset) return;
  const listing = event.currentTarget as HTMLElement;
  const lines = [...listing.querySelectorAll<HTMLElement>("[data-line], button.line")];
  const from = lines.indexOf(event.target as HTMLElement);
  const inView = (line: HTMLElement) =>
    line.getBoundingClientRect().top >= listing.getBoundingClientRect().top;
  const next = from < 0 ? lines.find(inView) : lines[from + offset];
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  reveal(next);
}
