// The lesson being read. The workspace holds only a bookmark, and the lesson is loaded from that.

import { batch, computed, signal } from "@preact/signals";
import { tools } from "../engine/thread";
import type { Bookmark, Lesson } from "../engine/types";
import { opening } from "../lib/opening";
import { veiled } from "./modes";
import { openInputs } from "./panes";
import { scene } from "./scene";
import { pinned } from "./side";

const FILES = import.meta.glob<string>("./*.md", { base: "../../lessons", query: "?raw", import: "default" });

export const bookmark = signal<Bookmark | undefined>();

const loaded = signal<{ key: string; lesson: Lesson } | undefined>();

export const lesson = computed(() =>
  loaded.value?.key === bookmark.value?.lesson ? loaded.value?.lesson : undefined,
);
export const lessonPage = computed(() => lesson.value?.pages[bookmark.value?.page ?? 0]);

/** The reader has not stepped away from the page's own step. */
export const onPageStep = computed(() => {
  const [here, wanted] = [scene.value?.name, lessonPage.value?.workspace.step];
  return JSON.stringify({ ...here, round: 0 }) === JSON.stringify({ ...wanted, round: 0 });
});

export function isLesson(text: string): boolean {
  return /^passwalk\slesson\b/.test(opening(text));
}

/** `key` is the name of one of the page's own lessons, or else the text of one. */
export async function lessonText(key: string): Promise<string> {
  const text = isLesson(key) ? key : await FILES[`./${key}.md`]?.();
  if (text === undefined) throw new Error("This Passwalk has no lesson of that name.");
  return text;
}

export async function readLesson(key: string): Promise<Lesson> {
  if (loaded.value?.key === key) return loaded.value.lesson;
  const text = await lessonText(key);
  return tools.ask((engine) => engine.readLesson(text));
}

export function keepLesson(key: string, read: Lesson): void {
  loaded.value = { key, lesson: read };
}

/** The program stays, with all the means to change it. */
export function leaveLesson(): void {
  if (!bookmark.value) return;
  batch(() => {
    bookmark.value = undefined;
    veiled.value = false;
    pinned.value = false;
    openInputs();
  });
}
