// Which panes are on screen. A wide screen shows all the open ones, and a phone only the one in front.

import { batch, computed, signal } from "@preact/signals";
import type { Told } from "../engine/types";
import { phone, presenting } from "./modes";
import { chosenLens, pinned, setView, VIEWS, type View, view } from "./side";

export const PANES = ["source", "passes", "ir", "cfg", "side", "run"] as const;

export type Pane = (typeof PANES)[number];

export const INPUTS: Pane[] = ["source", "passes"];

const USUAL: Pane[] = [...INPUTS, "ir", "cfg", "side"];

const open = signal(USUAL);
const front = signal<Pane>("ir");

/** The view that adds to the listing. On a phone it does so from behind, since the two never show together. */
export const lens = computed(() => (phone.value || isShown("side") ? chosenLens.value : undefined));

let offeringStage: number | undefined;

/**
 * Opens the view of the pass being stepped, unless the user has chosen otherwise. A pass that has a view for
 * only some of its steps shows the others on the dominator tree.
 */
export function offerLens(told: Told | undefined): void {
  const offered = told?.lens ?? (told && told.stage === offeringStage ? "dominators" : undefined);
  offeringStage = told?.lens ? told.stage : undefined;
  if (!offered || pinned.value) return;
  batch(() => {
    view.value = offered;
    openPane("side");
  });
}

/** An example may hide panes, or show a view, to make its point. The user's own program gets the usual ones. */
export function openUsualViews(): void {
  openPane("ir");
  openPane("cfg");
  openPane("side");
  if (!pinned.value) view.value = "dominators";
}

export function openInputs(): void {
  INPUTS.forEach(openPane);
}

/** The views get the room of the source and the passes, which their tabs can still bring back. */
export function togglePresenting(): void {
  batch(() => {
    presenting.value = !presenting.value;
    if (presenting.value) INPUTS.forEach(closePane);
    else openInputs();
  });
}

export function isShown(pane: Pane): boolean {
  return phone.value ? front.value === pane : open.value.includes(pane);
}

function openPane(pane: Pane): void {
  if (!open.value.includes(pane)) open.value = [...open.value, pane];
}

export function showPane(pane: Pane): void {
  if (phone.value) front.value = pane;
  else openPane(pane);
}

export function togglePane(pane: Pane): void {
  if (!isShown(pane)) showPane(pane);
  else if (!phone.value) closePane(pane);
}

function closePane(pane: Pane): void {
  // Closing a pass's view is a choice too, or the next step would open it again.
  if (pane === "side" && lens.value) pinned.value = true;
  open.value = open.value.filter((other) => other !== pane);
}

/** The panes as a link names them. */
export function panelNames(): string[] {
  return [...open.value, `front:${front.value}`, `side:${view.value}`, ...(pinned.value ? ["pinned"] : [])];
}

export function restorePanels(names: string[]): void {
  const valueFor = (prefix: string) => names.find((name) => name.startsWith(prefix))?.slice(prefix.length);
  const side = (Object.keys(VIEWS) as View[]).find((name) => name === valueFor("side:"));
  const named = PANES.filter((pane) => names.includes(pane));
  offeringStage = undefined;
  batch(() => {
    open.value = named.length > 0 ? named : USUAL;
    if (presenting.value && !names.includes("presenting")) INPUTS.forEach(closePane);
    const usualFront = named.includes("cfg") && !named.includes("ir") ? "cfg" : "ir";
    front.value = PANES.find((pane) => pane === valueFor("front:")) ?? usualFront;
    setView(side ?? "dominators", names.includes("pinned"));
  });
}
