// The user's own programs. Each has its own storage entries, so one is never written over another. The text is
// stored apart and only when it has changed, so a tab that merely steps cannot undo what another tab typed.

import { signal } from "@preact/signals";
import type { Workspace } from "../engine/types";
import { read, storedNames, write } from "./storage";

export interface Draft {
  id: string;
  savedAt: number;
  workspace: Workspace;
  /** A draft that storage refused lives on in memory until the tab closes. */
  stored: boolean;
}

/** The newest first. */
export const drafts = signal(storedDrafts().sort(newestFirst));

export function newDraftId(): string {
  return `draft.${Date.now()}.${Math.random().toString(36).slice(2)}`;
}

export function findDraft(id: string | undefined): Draft | undefined {
  return drafts.value.find((draft) => draft.id === id);
}

/** Says whether storage took it. */
export function saveDraft(id: string, workspace: Workspace): boolean {
  const known = findDraft(id);
  const { source, ...settings } = workspace;
  const savedAt = Date.now();
  const textStored =
    (known?.stored && known.workspace.source === source) || write("localStorage", textOf(id), source);
  const stored = textStored && write("localStorage", id, { savedAt, settings });
  drafts.value = [{ id, savedAt, workspace, stored }, ...drafts.value.filter((other) => other !== known)];
  return stored;
}

export function deleteDraft(id: string): void {
  drafts.value = drafts.value.filter((draft) => draft.id !== id);
  write("localStorage", id, undefined);
  write("localStorage", textOf(id), undefined);
}

/** Takes in what other tabs have saved or deleted. */
export function refreshDrafts(): void {
  const inMemory = drafts.value.filter(({ stored }) => !stored);
  const others = storedDrafts().filter(({ id }) => !inMemory.some((draft) => draft.id === id));
  drafts.value = [...inMemory, ...others].sort(newestFirst);
}

export function isWorkspace(value: Partial<Workspace> | undefined): value is Workspace {
  return (
    typeof value?.source === "string" && Array.isArray(value.pipeline) && Boolean(value.show && value.view)
  );
}

function textOf(id: string): string {
  return `text.${id}`;
}

function storedDrafts(): Draft[] {
  const ids = storedNames("localStorage").filter((name) => name.startsWith("draft."));
  return ids.flatMap((id) => {
    const { savedAt = 0, settings } = read<{ savedAt: number; settings: object }>("localStorage", id) ?? {};
    const workspace = { ...settings, source: read<string>("localStorage", textOf(id)) };
    return isWorkspace(workspace) ? { id, savedAt, workspace, stored: true } : [];
  });
}

function newestFirst(a: Draft, b: Draft): number {
  return b.savedAt - a.savedAt;
}
