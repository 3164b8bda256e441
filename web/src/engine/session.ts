// A program and its trace, held by a thread. It opens itself again if the thread's worker was replaced.

import { type Remote, releaseProxy } from "comlink";
import { Cancelled, type Thread } from "./thread";
import type { Format, Session, Stage } from "./types";
import type { Engine } from "./worker";

export interface Input {
  source: string;
  format: Format | undefined;
  pipeline: Stage[];
  /** The start of the arguments, as far as it names a function that the passes must keep. */
  entry?: string | undefined;
}

export class RemoteSession {
  readonly #thread: Thread;
  readonly #input: Input;
  #opened: { engine: Remote<Engine>; session: Promise<Remote<Session>> } | undefined;
  #closed = false;

  constructor(thread: Thread, input: Input) {
    this.#thread = thread;
    this.#input = input;
  }

  ask<T>(question: (session: Remote<Session>) => Promise<T>): Promise<T> {
    return this.#thread.ask(async (engine) => {
      if (this.#closed) throw new Cancelled();
      if (this.#opened?.engine !== engine) {
        const { source, format, pipeline, entry } = this.#input;
        this.#opened = { engine, session: engine.open(source, format, pipeline, entry) };
      }
      return question(await this.#opened.session);
    });
  }

  /** Frees the trace once the questions already sent are answered. */
  close(): void {
    this.#closed = true;
    this.#opened?.session
      .then((session) => session.free().then(() => session[releaseProxy]()))
      .catch(() => "It never opened, so there is nothing to free.");
  }
}
