// Keeps a trace of the current text and pipeline. The last good one stays while they are wrong.

import { batch, computed, signal } from "@preact/signals";
import { type Input, RemoteSession } from "../engine/session";
import { Cancelled, Thread } from "../engine/thread";
import type { Outline, Problem, Rejection } from "../engine/types";
import type { Entry } from "../pipeline/edits";
import { messageOf } from "./notice";
import { format, namedFunction, pipeline, programArguments, source } from "./workspace";

const TYPING_PAUSE_MS = 150;

export interface Trace {
  input: Input & { pipeline: Entry[] };
  session: RemoteSession;
  outline: Outline;
}

const tracer = new Thread();
const attempts = signal(0);
const entry = computed(() => namedFunction(programArguments.value));
const input = computed(() => ({
  source: source.value,
  format: format.value,
  pipeline: pipeline.value,
  entry: entry.value,
  attempt: attempts.value,
}));
const answered = signal<Input | undefined>();
let opening: RemoteSession | undefined;

export const { progress } = tracer;
export const trace = signal<Trace | undefined>();
export const rejection = signal<Rejection | undefined>();
/** The engine crashed or was stopped, so the input may well be right. */
export const failure = signal<string | undefined>();
export const tracing = computed(() => answered.value !== input.value);
/** The trace, if it is that of the text and pipeline on screen. */
export const currentTrace = computed(() => (trace.value?.input === input.value ? trace.value : undefined));
/** What is wrong with the text. A borrow error comes with the step that finds it. */
export const problems = computed<{ problem: Problem; step?: number }[]>(
  () =>
    rejection.value?.problems.map((problem) => ({ problem })) ?? trace.value?.outline.borrows?.errors ?? [],
);

export function keepTracing(): void {
  let timer: number | undefined;
  input.subscribe(({ source }) => {
    clearTimeout(timer);
    const typed = answered.value !== undefined && source !== answered.value.source;
    timer = setTimeout(open, typed ? TYPING_PAUSE_MS : 0);
  });
}

export function stopTracing(): void {
  tracer.stop(new Error("Stopped before the passes had finished."));
}

export function traceAgain(): void {
  attempts.value++;
}

async function open(): Promise<void> {
  if (opening) tracer.stop();
  const wanted = input.value;
  const session = new RemoteSession(tracer, wanted);
  opening = session;
  try {
    const outline = await session.ask((engine) => engine.outline());
    if (wanted !== input.value) return session.close();
    trace.value?.session.close();
    batch(() => {
      trace.value = { input: wanted, session, outline };
      settle(wanted, undefined);
    });
  } catch (error) {
    if (wanted === input.value && !(error instanceof Cancelled)) batch(() => settle(wanted, error));
  } finally {
    if (opening === session) opening = undefined;
  }
}

function settle(wanted: Input, error: unknown): void {
  answered.value = wanted;
  failure.value = error instanceof Error ? messageOf(error) : undefined;
  rejection.value = error instanceof Error ? undefined : (error as Rejection | undefined);
}
