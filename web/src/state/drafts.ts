// The user's own programs. Each has its own storage entry, so one is never written over another.

import { signal } from "@preact/signals";
import type { Workspace } from "../engine/types";
import { read, storedNames, write } from "./storage";

export interface Draft {
  id: string;
  savedAt: number;
  workspace: Workspace;
}

/** The newest first. A draft that storage refused lives on here until the tab closes. */
export const drafts = signal(storedDrafts());

export function newDraftId(): string {
  return `draft.${Date.now()}.${Math.random().toString(36).slice(2)}`;
}

export function findDraft(id: string | undefined): Draft | undefined {
  return drafts.value.find((draft) => draft.id === id);
}

/** Says whether storage took it. */
export function saveDraft(id: string, workspace: Workspace): boolean {
  const draft = { id, savedAt: Date.now(), workspace };
  drafts.value = [draft, ...drafts.value.filter((other) => other.id !== id)];
  return write("localStorage", id, draft);
}

export function deleteDraft(id: string): void {
  drafts.value = drafts.value.filter((draft) => draft.id !== id);
  write("localStorage", id, undefined);
}

/** Takes in what other tabs have saved. */
export function refreshDrafts(): void {
  const stored = storedDrafts().filter(({ id, savedAt }) => savedAt >= (findDraft(id)?.savedAt ?? 0));
  const others = drafts.value.filter(({ id }) => !stored.some((draft) => draft.id === id));
  drafts.value = [...stored, ...others].sort(newestFirst);
}

export function isWorkspace(value: Partial<Workspace> | undefined): value is Workspace {
  return (
    typeof value?.source === "string" && Array.isArray(value.pipeline) && Boolean(value.show && value.view)
  );
}

function storedDrafts(): Draft[] {
  return storedNames("localStorage")
    .flatMap((name) => read<Draft>("localStorage", name) ?? [])
    .filter((draft) => isWorkspace(draft.workspace))
    .sort(newestFirst);
}

function newestFirst(a: Draft, b: Draft): number {
  return b.savedAt - a.savedAt;
}
