// Runs the input and the current step on a thread of their own, so that no run ever delays stepping.

import { computed, effect, signal } from "@preact/signals";
import { RemoteSession } from "../engine/session";
import { Cancelled, Thread } from "../engine/thread";
import type { RunReport } from "../engine/types";
import { coalesce } from "../lib/coalesce";
import { messageOf, reportFailure } from "./notice";
import { scene } from "./scene";
import { currentTrace, type Trace, tracing } from "./tracing";
import { programArguments } from "./workspace";

const PAUSE_MS = 200;
const BLINK_MS = 100;
/** After a run this short, the next starts without a pause. */
const INSTANT_MS = 30;

interface Question {
  trace: Trace;
  step: number;
  arguments: string | undefined;
}

const runner = new Thread();
let session: RemoteSession | undefined;
let lastRunMs = 0;

const trace = computed(() => (scene.value?.trace === currentTrace.value ? currentTrace.value : undefined));
const step = computed(() => scene.value?.at.step ?? 0);
const question = computed(
  () => trace.value && { trace: trace.value, step: step.value, arguments: programArguments.value },
);
const answer = signal<{ question: Question; report: RunReport } | undefined>();

/** Only ever the report on what is on screen; absent while that is being run. */
export const report = computed(() => {
  if (!currentTrace.value && !tracing.value) return nothingRan("There is no valid program to run.");
  return answer.value?.question === question.value ? answer.value?.report : undefined;
});

const overdue = signal(false);

/** The report, or for a blink the previous step's, so that stepping through short runs does not flicker. */
export const steadyReport = computed(() => {
  const [asked, last] = [question.value, answer.value];
  const onlyStepped = last?.question.trace === asked?.trace && last?.question.arguments === asked?.arguments;
  return report.value ?? (asked && onlyStepped && !overdue.value ? last?.report : undefined);
});

export function keepRunning(): void {
  const runLatest = coalesce(run, reportFailure);
  trace.subscribe((current) => {
    abandon();
    session?.close();
    session = current && new RemoteSession(runner, current.input);
  });
  effect(() => {
    overdue.value = false;
    if (report.value) return;
    const timer = setTimeout(() => (overdue.value = true), BLINK_MS);
    return () => clearTimeout(timer);
  });
  // Another step waits for the run under way instead, whose run of the input it will reuse.
  programArguments.subscribe(abandon);
  effect(() => {
    if (!question.value) return;
    const timer = setTimeout(runLatest, lastRunMs < INSTANT_MS ? 0 : PAUSE_MS);
    return () => clearTimeout(timer);
  });
}

export function stopRunning(): void {
  if (question.value) answer.value = { question: question.value, report: nothingRan("The run was stopped.") };
  abandon();
}

function abandon(): void {
  if (runner.busy) runner.stop();
}

async function run(): Promise<void> {
  const asked = question.value;
  if (!asked || !session || answer.value?.question === asked) return;
  const began = performance.now();
  try {
    answer.value = {
      question: asked,
      report: await session.ask((engine) => engine.run(asked.step, asked.arguments)),
    };
  } catch (error) {
    if (!(error instanceof Cancelled))
      answer.value = { question: asked, report: nothingRan(messageOf(error)) };
  }
  lastRunMs = performance.now() - began;
}

function nothingRan(summary: string): RunReport {
  return { verdict: "not-compared", summary, before: undefined, now: undefined };
}
