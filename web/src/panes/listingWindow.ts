// Fetches the lines of the listing that are near its scroll position, and follows the scene.

import type { Line } from "../engine/types";
import { coalesce } from "../lib/coalesce";
import { clamp } from "../lib/numbers";
import { reportFailure } from "../state/notice";
import { type Scene, scene } from "../state/scene";

const SPARE_LINES = 60;
/** Lines kept in view before and after the focus. */
const CONTEXT = 3;

export interface ListingWindow {
  scene: Scene;
  first: number;
  lines: Line[];
  /** Where to scroll as these lines are drawn, so that the two never show apart. */
  scrollTop: number | undefined;
}

/** Returns what stops it again. */
export function followListing(scroller: HTMLElement, draw: (window: ListingWindow) => void): () => void {
  let drawn: ListingWindow | undefined;

  const refresh = coalesce(async () => {
    const now = scene.value;
    if (!now) return;
    if (losesRoom(drawn?.scene, now)) await new Promise(requestAnimationFrame);
    const lineHeight = Number.parseFloat(getComputedStyle(scroller).lineHeight);
    if (!lineHeight) return;
    const room = Math.floor(scroller.clientHeight / lineHeight);
    const scrolled = scroller.scrollTop / lineHeight;
    const top = drawn?.scene === now ? scrolled : topLine(drawn?.scene, now, scrolled, room);
    if (drawn?.scene === now && covers(drawn, top, room)) return;

    const first = Math.max(0, Math.floor(top) - SPARE_LINES);
    const lines = await now.trace.session.ask((engine) =>
      engine.listing(now.at, first, room + 2 * SPARE_LINES),
    );
    drawn = { scene: now, first, lines, scrollTop: top === scrolled ? undefined : top * lineHeight };
    draw(drawn);
  }, reportFailure);

  const observer = new ResizeObserver(refresh);
  observer.observe(scroller);
  scroller.addEventListener("scroll", refresh);
  const unsubscribe = scene.subscribe(refresh);
  return () => {
    observer.disconnect();
    unsubscribe();
  };
}

/** The selection's bar or the table of facts is about to open, so the listing must be measured after that. */
function losesRoom(before: Scene | undefined, { at, frame }: Scene): boolean {
  return Boolean((at.selection && !before?.at.selection) || (frame.facts && !before?.frame.facts));
}

function covers({ scene, first, lines }: ListingWindow, top: number, room: number): boolean {
  const slack = SPARE_LINES / 3;
  return (
    first <= Math.max(0, top - slack) &&
    first + lines.length >= Math.min(scene.frame.line_count, top + room + slack)
  );
}

function topLine(
  before: Scene | undefined,
  { at, frame, trace, program }: Scene,
  scrolled: number,
  room: number,
): number {
  const sameFunction = before?.program === program && before.frame.function === frame.function;
  const sameStep = sameFunction && before.trace === trace && before.at.step === at.step;
  const focus = sameStep && before.at.selection !== at.selection ? frame.selected_line : frame.focus_line;
  const top = sameFunction ? scrolled : 0;
  const context = sameStep ? 0 : Math.min(CONTEXT, room / 4);
  const inView = focus === undefined || (top + context <= focus && focus + context < top + room);
  return clamp(inView ? top : focus - Math.floor(room / 3), 0, Math.max(0, frame.line_count - room + 1));
}
