// Where the workspace came from. Examples, links and files are only visited: editing their text starts a
// new draft, so nothing that the user opens can overwrite what the user wrote.

import { batch, computed, effect, signal } from "@preact/signals";
import { tools } from "../engine/thread";
import type { Workspace } from "../engine/types";
import { download } from "../lib/download";
import { digits } from "../lib/numbers";
import { opening } from "../lib/opening";
import { catalog } from "./catalog";
import { type Draft, drafts, findDraft, isWorkspace, newDraftId, refreshDrafts, saveDraft } from "./drafts";
import { EXAMPLES, type Example, workspaceOf } from "./examples";
import { bookmark, isLesson, keepLesson, leaveLesson, readLesson } from "./lesson";
import { embedded } from "./modes";
import { notice, reportFailure } from "./notice";
import { openUsualViews } from "./panes";
import type { Start } from "./scene";
import { restore, snapshot, withProgram } from "./snapshot";
import { read, write } from "./storage";
import { pipeline, programArguments, source } from "./workspace";

const SAVE_PAUSE_MS = 400;
/** How the address of one of the page's own lessons goes on, before the lesson's name. */
const LESSON_LINK = "#lesson.";

export type Origin =
  { kind: "draft"; id: string } | { kind: "example" | "lesson" | "link" | "file"; title: string };

/** What a reload of this tab comes back to. A draft's workspace is in the draft. */
interface Tab {
  origin: Origin;
  left?: string;
  workspace?: Workspace;
}

export const origin = signal<Origin | undefined>();
/** Counts the workspaces opened, so that the editor starts a new undo history for each. */
export const openings = signal(0);

const left = signal<string | undefined>();
/** The draft that the user left for an example, a link or a file. */
export const wayBack = computed(() => findDraft(left.value));

let storageRefused = false;

export async function openAtStart(): Promise<void> {
  addEventListener("hashchange", () => (location.hash ? openLink() : openOwnWork()).catch(reportFailure));
  if (location.hash) await openLink();
  else await resume();
}

export async function openExample(example: Example): Promise<void> {
  open({ kind: "example", title: example.title }, await workspaceOf(example), example.start ?? 1);
}

/** `key` is the name of one of the page's own lessons, or else the text of one. */
export async function openLesson(key: string, page = 0): Promise<void> {
  const read = await readLesson(key);
  const { workspace, question } = read.pages[page] ?? {};
  if (!workspace) return;
  const panels = [...workspace.view.panels, ...(question ? ["veiled"] : [])];
  const opened = { ...workspace, view: { ...workspace.view, panels }, lesson: { lesson: key, page } };
  keepLesson(key, read);
  if (origin.value?.kind === "lesson" && bookmark.value?.lesson === key) batch(() => enter(opened));
  else open({ kind: "lesson", title: read.title }, opened);
}

export function turnPage(by: number): void {
  if (bookmark.value) openLesson(bookmark.value.lesson, bookmark.value.page + by).catch(reportFailure);
}

export function workspaceFile(): Promise<string> {
  const workspace = snapshot();
  return tools.ask((engine) => engine.encodeFile(workspace));
}

export async function saveWorkspace(): Promise<void> {
  download("workspace.passwalk", await workspaceFile());
}

export function openDraft({ id }: Draft): void {
  save();
  const draft = findDraft(id);
  if (draft) open({ kind: "draft", id }, draft.workspace);
}

/** Refuses a file that is longer than this many of the longest programs. */
export async function readProgram(file: File, times = 1): Promise<string> {
  const limit = (catalog.value?.source_limit ?? 0) * times;
  if (file.size > limit) throw new Error(`${file.name} is larger than the limit of ${digits(limit)} bytes.`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

export async function openFile(file: File): Promise<void> {
  // A workspace holds its text with escapes.
  const text = await readProgram(file, isSavedWorkspace(await file.slice(0, 200).text()) ? 2 : 1);
  if (isDocument(text)) return openDocument(text, file.name);
  const format = await tools.ask((engine) => engine.formatOfFile(file.name));
  leaveGallery();
  open({ kind: "file", title: file.name }, withProgram(text, format), 1);
}

/** Starts a new draft with a text that was pasted outside the editor. */
export async function openText(text: string, start = 1): Promise<void> {
  if (isDocument(text)) return openDocument(text);
  leaveGallery();
  open({ kind: "draft", id: newDraftId() }, withProgram(text), start);
}

/** Takes a change made in the editor. One that replaced the whole text brings another program. */
export function editSource(text: string, replaced: boolean): void {
  if (text === source.value) return;
  batch(() => {
    if (replaced) {
      leaveGallery();
      restore(withProgram(text), 1);
    }
    source.value = text;
    if (origin.value?.kind !== "draft") origin.value = { kind: "draft", id: newDraftId() };
  });
  if (replaced && isDocument(text)) openDocument(text).catch(reportFailure);
}

export function forgetWayBack(): void {
  left.value = undefined;
}

export function keepSaving(): void {
  effect(() => {
    snapshot();
    const timer = setTimeout(save, SAVE_PAUSE_MS);
    return () => clearTimeout(timer);
  });
  addEventListener("pagehide", save);
  addEventListener("beforeunload", warnOfLoss);
  addEventListener("storage", yieldToOtherTab);
}

function isSavedWorkspace(text: string): boolean {
  return /^\{\s*"passwalk"/.test(opening(text));
}

/** It holds more than a program. */
function isDocument(text: string): boolean {
  return isLesson(text) || isSavedWorkspace(text);
}

async function openDocument(text: string, title = "Pasted workspace"): Promise<void> {
  if (isLesson(text)) await openLesson(text);
  else open({ kind: "file", title }, await tools.ask((engine) => engine.decodeFile(text)));
}

async function openLink(): Promise<void> {
  const link = location.hash;
  try {
    if (link.startsWith(LESSON_LINK)) return await openLesson(link.slice(LESSON_LINK.length));
    const workspace = await tools.ask((engine) => engine.decodeLink(link.slice(1)));
    open({ kind: "link", title: "Shared link" }, workspace);
    keepInAddressUntilChanged();
  } catch (error) {
    if (!origin.value) await resume();
    clearAddress();
    reportFailure(error);
  }
}

async function resume(): Promise<void> {
  const tab = read<Tab>("sessionStorage", "tab");
  const workspace = tab?.origin?.kind === "draft" ? findDraft(tab.origin.id)?.workspace : tab?.workspace;
  if (!tab || !isWorkspace(workspace)) return openOwnWork();
  open(tab.origin, workspace);
  left.value = tab.left;
}

async function openOwnWork(): Promise<void> {
  const draft = wayBack.value ?? drafts.value[0];
  if (draft) openDraft(draft);
  else await openExample(EXAMPLES[0]);
}

function open(from: Origin, workspace: Workspace, start?: Start): void {
  save();
  const before = origin.value;
  const ownDraft = before?.kind === "draft" ? before.id : (left.value ?? drafts.value[0]?.id);
  batch(() => {
    left.value = from.kind === "draft" && findDraft(from.id) ? undefined : ownDraft;
    origin.value = from;
    enter(workspace, start);
  });
  if (from.kind !== "link") clearAddress();
}

function enter(workspace: Workspace, start?: Start): void {
  notice.value = undefined;
  openings.value++;
  restore(workspace, start);
}

function leaveGallery(): void {
  const guided = origin.value?.kind === "example" || bookmark.value;
  leaveLesson();
  if (guided) openUsualViews();
}

function save(): void {
  const from = origin.value;
  if (!from || embedded) return;
  const workspace = snapshot();
  const own = from.kind === "draft";
  const tab: Tab = { origin: from, left: left.value, workspace: own ? undefined : workspace };
  if (!write("sessionStorage", "tab", tab)) write("sessionStorage", "tab", undefined);
  if (!own) return;
  const refused = !saveDraft(from.id, workspace);
  if (refused && !storageRefused) {
    notice.value =
      "The browser's storage is full or blocked, so this draft will not survive a reload. Delete old drafts under Examples, or keep a link from Share.";
  }
  storageRefused = refused;
}

/** Has the browser ask before it closes the only copy of a draft. */
function warnOfLoss(event: BeforeUnloadEvent): void {
  save();
  if (drafts.value.some(({ stored }) => !stored)) event.preventDefault();
}

/** When two tabs hold one draft and the other edits it, this one goes on with a copy. */
function yieldToOtherTab(): void {
  const id = origin.value?.kind === "draft" ? origin.value.id : undefined;
  const known = findDraft(id)?.workspace.source;
  refreshDrafts();
  if (findDraft(id)?.workspace.source !== known) origin.value = { kind: "draft", id: newDraftId() };
}

/** Once the address no longer describes the page, a reload must not go back to it. */
function keepInAddressUntilChanged(): void {
  const opened = openings.value;
  const linked = [source.value, pipeline.value, programArguments.value];
  const stop = effect(() => {
    if ([source.value, pipeline.value, programArguments.value].every((part, i) => part === linked[i])) return;
    if (openings.peek() === opened) clearAddress();
    stop();
  });
}

/** An embed has only its address to reload from. */
function clearAddress(): void {
  if (location.hash && !embedded) history.replaceState(null, "", location.pathname + location.search);
}
