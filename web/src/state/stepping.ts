// Moving through the shown steps.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Kind } from "../engine/types";
import { clamp } from "../lib/numbers";
import { predicting, veiled } from "./modes";
import { scene, wantedRank } from "./scene";
import { changeShow, show } from "./workspace";

const PLAY_STEP_MS = 1200;

export const rank = computed(() =>
  wantedRank.value === undefined ? (scene.value?.frame.rank ?? 0) : wantedRank.value - Number(veiled.value),
);
export const stepCount = computed(() => scene.value?.timeline.count ?? 0);
export const playing = signal(false);

/** A hidden or a veiled step lies between its rank and the next. */
const between = computed(
  () => veiled.value || (wantedRank.value === undefined && scene.value?.frame.shown === false),
);

export const atStart = computed(() => !veiled.value && (wantedRank.value ?? scene.value?.at.step ?? 0) === 0);
export const atEnd = computed(() => rank.value >= stepCount.value);

export function goTo(target: number, veil = false): void {
  batch(() => {
    playing.value = false;
    veiled.value = veil;
    if (scene.value) wantedRank.value = clamp(target, 0, stepCount.value);
  });
}

/** Goes to a step by its number, and has the timeline show it if it does not yet. */
export async function goToStep(step: number, kind: Kind): Promise<void> {
  const shown = scene.value;
  if (!shown) return;
  const { analyses, remarks } = show.value;
  changeShow({
    analyses: analyses || kind === "analysis",
    remarks: remarks || kind === "remark",
    function: undefined,
    search: "",
  });
  const at = { ...shown.at, step, show: show.value, veiled: false };
  const { rank } = await shown.trace.session.ask((engine) => engine.frame(at));
  batch(() => {
    veiled.value = false;
    wantedRank.value = rank;
  });
}

export function next(): void {
  if (veiled.value) veiled.value = false;
  else goTo(rank.value + 1, predicting.value && !atEnd.value);
}

export function togglePredicting(): void {
  predicting.value = !predicting.value;
  if (predicting.value !== veiled.value) next();
}

export const back = (): void => goTo(between.value ? rank.value : rank.value - 1);
export const toStart = (): void => goTo(0);
export const toEnd = (): void => goTo(stepCount.value);

export function nextPass(): void {
  goTo(scene.value?.timeline.segments.find(({ first }) => first > rank.value)?.first ?? stepCount.value);
}

export function previousPass(): void {
  goTo(scene.value?.timeline.segments.findLast(({ first }) => first < rank.value)?.first ?? 0);
}

/** Narrows the timeline to one function and goes to its first step, or widens it and stays. */
export function showFunction(name: string | undefined): void {
  batch(() => {
    changeShow({ function: name });
    if (name !== undefined) wantedRank.value = 1;
  });
}

export function togglePlaying(): void {
  if (playing.value) {
    playing.value = false;
  } else if (stepCount.value > 0) {
    goTo(atEnd.value ? 1 : rank.value + 1);
    playing.value = !atEnd.value;
  }
}

effect(() => {
  if (!playing.value) return;
  const timer = setInterval(() => {
    wantedRank.value = Math.min(rank.value + 1, stepCount.value);
    playing.value = !atEnd.value;
  }, PLAY_STEP_MS);
  return () => clearInterval(timer);
});
