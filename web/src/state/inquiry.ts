// The user's questions and experiments, which links hold, and the answers that other panes mark.

import { batch, computed, signal } from "@preact/signals";
import type { Inquiry, Moment } from "../engine/types";
import { phone } from "./modes";
import { isShown, showPane } from "./panes";

/** Links hold these names, so they must not change. */
export const TOOLS = {
  history: "History",
  find: "Find",
  execute: "Execute",
  check: "Check",
  compare: "Compare",
  grade: "Grade",
};

export type Tool = keyof typeof TOOLS;

export const inquiry = signal<Inquiry>({});
export const tool = computed(() =>
  (Object.keys(TOOLS) as Tool[]).find((name) => name === inquiry.value.tool),
);

/** The moment of the run that the user is at, while stepping through it. */
export const moment = signal<Moment | undefined>();
export const runningFunction = computed(() => moment.value?.next?.function);
/** The instructions of what the history is about. */
export const followed = signal<{ function: string; insts: number[] } | undefined>();

export function inquire(change: Inquiry): void {
  inquiry.value = { ...inquiry.value, ...change };
}

export function openTool(name: Tool, change?: Inquiry): void {
  batch(() => {
    inquire({ ...change, tool: name });
    if (name === "execute") showPane("cfg");
    else if (phone.value && !isShown("cfg")) showPane("ir");
  });
}

export function closeTool(): void {
  inquire({ tool: undefined, subject: undefined });
}

/** Whether the run is about to execute an instruction. */
export function isNext(inFunction: string, inst: number | undefined): boolean {
  const next = moment.value?.next;
  return next?.function === inFunction && next.inst === inst;
}
