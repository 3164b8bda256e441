// The ways of using the page, beside the usual one.

import { effect, signal } from "@preact/signals";

/** In a frame of someone else's page. */
export const embedded = new URLSearchParams(location.search).has("embed");
/** With large type, for a projector. */
export const presenting = signal(false);
/** Next asks where each step happens before it shows it. */
export const predicting = signal(false);
/** The step on screen is hidden, and the views show the program just before it. */
export const veiled = signal(false);
export const printing = signal(false);

/** One pane at a time. An embed has no header and no inputs, so it needs less room for several. */
const narrow = matchMedia(embedded ? "(max-width: 600px)" : "(max-width: 760px), (max-height: 480px)");
export const phone = signal(narrow.matches);

narrow.addEventListener("change", () => (phone.value = narrow.matches && !printing.value));
addEventListener("beforeprint", () => (printing.value = true));
addEventListener("afterprint", () => (printing.value = false));

effect(() => {
  const modes = { embedded, presenting: presenting.value, phone: phone.value && !printing.value };
  for (const [name, on] of Object.entries(modes)) document.documentElement.classList.toggle(name, on);
});

/** The modes as a link names them. */
export function modeNames(): string[] {
  return Object.entries({ presenting, predicting, veiled }).flatMap(([name, on]) => (on.value ? name : []));
}

/** Presenting and predicting go on from one program to the next. */
export function restoreModes(names: string[]): void {
  presenting.value ||= names.includes("presenting");
  predicting.value ||= names.includes("predicting");
  veiled.value = names.includes("veiled");
}
