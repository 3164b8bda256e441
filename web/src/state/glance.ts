// The first screen is drawn without the code that only editing and dragging need.

import { computed, signal } from "@preact/signals";
import { origin } from "./documents";

/** A finger gives no notice before it drags. */
const approached = signal(matchMedia("(hover: none)").matches);

for (const type of ["pointermove", "pointerdown", "keydown", "focusin"]) {
  addEventListener(type, () => (approached.value = true), { once: true, capture: true });
}

/** The user has only looked, and only at an example. */
export const atFirstGlance = computed(
  () => !approached.value && (origin.value?.kind ?? "example") === "example",
);
