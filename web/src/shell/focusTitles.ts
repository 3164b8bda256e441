// What hovering shows, the keyboard's focus shows too: browsers show a `title` only to the pointer.

import { clamp } from "../lib/numbers";

const GAP = 6;

export function showTitlesOnFocus(): void {
  const tip = Object.assign(document.createElement("div"), { className: "focus-title", popover: "manual" });
  // Screen readers have the title from the element itself.
  tip.ariaHidden = "true";
  document.body.append(tip);

  addEventListener("focusin", ({ target }) => {
    if (!(target instanceof Element) || !target.matches(":focus-visible")) return;
    const title = titleOf(target);
    // A graph may be about to move its block into view.
    if (title) requestAnimationFrame(() => document.activeElement === target && show(tip, title, target));
  });
  for (const type of ["focusout", "keydown", "pointerdown", "wheel"]) {
    addEventListener(type, () => tip.togglePopover(false), { capture: true, passive: true });
  }
}

function titleOf(element: Element): string | null | undefined {
  const titled = element.matches("[title]")
    ? element
    : element.matches("button") && element.querySelector("[title]");
  return titled ? titled.getAttribute("title") : element.querySelector(":scope > title")?.textContent;
}

function show(tip: HTMLElement, title: string, target: Element): void {
  tip.textContent = title;
  tip.togglePopover(true);
  const { left, width, top, bottom } = target.getBoundingClientRect();
  const below = bottom + tip.offsetHeight + 2 * GAP < innerHeight;
  tip.style.left = `${clamp(left + (width - tip.offsetWidth) / 2, GAP, innerWidth - tip.offsetWidth - GAP)}px`;
  tip.style.top = `${Math.max(GAP, below ? bottom + GAP : top - tip.offsetHeight - GAP)}px`;
}
