/**
 * Scrolls an element into view; as a `ref`, when it appears. Unlike `scrollIntoView`, it never scrolls a page that
 * embeds this one.
 */
export function reveal(element: Element | null | undefined): void {
  // A `ref` is set before the element's ancestors are in the document.
  if (element) queueMicrotask(() => scrollAncestors(element));
}

function scrollAncestors(element: Element): void {
  const { scrollMarginTop, scrollMarginLeft } = getComputedStyle(element);
  const [marginY, marginX] = [Number.parseFloat(scrollMarginTop), Number.parseFloat(scrollMarginLeft)];
  for (let box = element.parentElement; box && !box.matches(".app, body"); box = box.parentElement) {
    const [inner, { left, top }] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
    const [x, y] = [inner.x - left - box.clientLeft, inner.y - top - box.clientTop];
    box.scrollBy(
      overshoot(x - marginX, inner.width + 2 * marginX, box.clientWidth),
      overshoot(y - marginY, inner.height + 2 * marginY, box.clientHeight),
    );
  }
}

/** What is too long to fit shows its start. */
function overshoot(start: number, length: number, room: number): number {
  return Math.min(start, Math.max(0, start + length - room));
}
