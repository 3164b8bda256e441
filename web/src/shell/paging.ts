// What Back and Next do: they turn the pages of a lesson, and otherwise step.

import { computed } from "@preact/signals";
import { turnPage } from "../state/documents";
import { bookmark, lesson } from "../state/lesson";
import { embedded, veiled } from "../state/modes";
import { atEnd, atStart, back, next } from "../state/stepping";
import { dialog } from "./dialogs";

export const onLastPage = computed(
  () => bookmark.value && bookmark.value.page + 1 === lesson.value?.pages.length,
);
export const nothingBefore = computed(() => (bookmark.value ? bookmark.value.page === 0 : atStart.value));
export const nothingAfter = computed(
  () => !veiled.value && (bookmark.value ? onLastPage.value && embedded : atEnd.value),
);

export function pageOn(): void {
  if (!bookmark.value || veiled.value) next();
  else if (!onLastPage.value) turnPage(1);
  else if (!embedded) dialog.value = "lessons";
}

export function pageBack(): void {
  if (bookmark.value) turnPage(-1);
  else back();
}
