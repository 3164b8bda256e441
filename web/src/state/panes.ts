// Which panes are on screen. A wide screen shows all the open ones, and a phone only the one in front.

import { batch, signal } from "@preact/signals";

export const PANES = {
  source: "Source",
  passes: "Passes",
  ir: "IR",
  cfg: "Graph",
  side: "Tree",
  run: "Run",
};

export type Pane = keyof typeof PANES;

const USUAL: Pane[] = ["source", "passes", "ir", "cfg", "side"];

const open = signal(USUAL);
const front = signal<Pane>("ir");

/** The tab that the side pane shows; the first when absent or unknown. */
export const sideTab = signal<string | undefined>();

const phoneQuery = matchMedia("(max-width: 760px), (max-height: 480px)");
const phone = signal(phoneQuery.matches);
phoneQuery.addEventListener("change", () => {
  phone.value = phoneQuery.matches;
});

export function isShown(pane: Pane): boolean {
  return phone.value ? front.value === pane : open.value.includes(pane);
}

export function openPane(pane: Pane): void {
  if (!open.value.includes(pane)) open.value = [...open.value, pane];
}

export function showPane(pane: Pane): void {
  if (phone.value) front.value = pane;
  else openPane(pane);
}

export function togglePane(pane: Pane): void {
  if (isShown(pane)) open.value = open.value.filter((other) => phone.value || other !== pane);
  else showPane(pane);
}

/** The panes as a link names them. */
export function panelNames(): string[] {
  return [...open.value, `front:${front.value}`, ...(sideTab.value ? [`side:${sideTab.value}`] : [])];
}

export function restorePanels(names: string[]): void {
  const valueFor = (prefix: string) => names.find((name) => name.startsWith(prefix))?.slice(prefix.length);
  const panes = Object.keys(PANES) as Pane[];
  const named = panes.filter((pane) => names.includes(pane));
  batch(() => {
    open.value = named.length > 0 ? named : USUAL;
    front.value = panes.find((pane) => pane === valueFor("front:")) ?? "ir";
    sideTab.value = valueFor("side:");
  });
}
