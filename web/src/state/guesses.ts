// Predictions of where a veiled step happens.

import { batch, computed, signal } from "@preact/signals";
import type { Site } from "../engine/types";
import { lessonPage, onPageStep } from "./lesson";
import { veiled } from "./modes";
import { reportFailure } from "./notice";
import { scene } from "./scene";

/** A block of a graph, or a line of the listing. */
export interface Guess {
  block: string | undefined;
  line?: number;
  /** What the user pointed at, as the page shows it. */
  text: string;
}

const latest = signal<{ step: string; guess: Guess; right: boolean; tries: number } | undefined>();

const stepOnScreen = computed(() => JSON.stringify([scene.value?.program, scene.value?.name]));

/** The last guess, for as long as its step is on screen. */
export const outcome = computed(() => (latest.value?.step === stepOnScreen.value ? latest.value : undefined));
/** Only a first guess counts. */
export const score = signal({ right: 0, asked: 0 });
/** The page of a lesson that asks about the veiled step in its own words. */
export const askingPage = computed(() =>
  onPageStep.value && lessonPage.value?.question ? lessonPage.value : undefined,
);

export function makeGuess(guess: Guess): void {
  const asked = scene.value;
  asked?.trace.session
    .ask((engine) => engine.site(asked.at))
    .then((site) => site && scene.value === asked && veiled.value && judge(guess, site), reportFailure);
}

function judge(guess: Guess, site: Site): void {
  const right = isRight(guess, site);
  const tries = (outcome.value?.tries ?? 0) + 1;
  batch(() => {
    if (tries === 1) score.value = { right: score.value.right + Number(right), asked: score.value.asked + 1 };
    latest.value = { step: stepOnScreen.value, guess, right, tries };
    veiled.value = !right;
  });
}

function isRight({ block = "", line }: Guess, { blocks, lines }: Site): boolean {
  const given = askingPage.value?.answer ?? [];
  if (given.length > 0) return given.includes(block);
  return line !== undefined && lines.length > 0 ? lines.includes(line) : blocks.includes(block);
}
