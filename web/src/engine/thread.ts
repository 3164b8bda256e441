// A worker that can be stopped at any moment, and is replaced when it is next needed.

import { signal } from "@preact/signals";
import { type Remote, wrap } from "comlink";
import { engineModule, isOutgrown, outgrow } from "./modules";
import type { Engine, Progress } from "./worker";

const PATIENCE_SECONDS = 120;

/** The answer is no longer wanted. This is not a failure. */
export class Cancelled extends Error {}

/** The starter lacks a function, so the question goes to the whole engine. */
class Outgrown extends Error {}

/** One worker, from its start to its end. */
interface Life {
  worker: Worker;
  engine: Remote<Engine>;
  loaded: Promise<void>;
  isStarter: boolean;
  waiting: Set<(reason: Error) => void>;
}

export class Thread {
  /** The pass that its worker is in. Any answer clears it. */
  readonly progress = signal<Progress | undefined>();
  #life: Life | undefined;

  get busy(): boolean {
    return Boolean(this.#life?.waiting.size);
  }

  ask<T>(question: (engine: Remote<Engine>) => Promise<T>): Promise<T> {
    return this.#askOnce(question).catch((error) =>
      error instanceof Outgrown ? this.ask(question) : Promise.reject(error),
    );
  }

  #askOnce<T>(question: (engine: Remote<Engine>) => Promise<T>): Promise<T> {
    if (this.#life?.isStarter && isOutgrown) this.stop(new Outgrown());
    this.#life ??= this.#start();
    const { engine, loaded, isStarter, waiting } = this.#life;
    return new Promise<T>((resolve, reject) => {
      const watchdog = setTimeout(
        () =>
          waiting.has(reject) && this.stop(new Error(`The engine gave no answer in ${PATIENCE_SECONDS} s.`)),
        PATIENCE_SECONDS * 1000,
      );
      waiting.add(reject);
      loaded
        .then(() => question(engine))
        .then(resolve, (error) => {
          if (isCrash(error) && waiting.has(reject)) {
            outgrow();
            this.stop(isStarter ? new Outgrown() : new Error(`The engine failed: ${error.message}.`));
          }
          reject(error);
        })
        .finally(() => {
          waiting.delete(reject);
          clearTimeout(watchdog);
        });
    });
  }

  stop(reason: Error = new Cancelled()): void {
    if (!this.#life) return;
    const { worker, waiting } = this.#life;
    this.#life = undefined;
    this.progress.value = undefined;
    worker.terminate();
    for (const reject of waiting) reject(reason);
    waiting.clear();
  }

  #start(): Life {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => (this.progress.value = data.progress);
    const engine = wrap<Engine>(worker);
    const giveUp = () => {
      if (this.#life?.worker === worker) this.stop(new Error("The engine could not be loaded."));
    };
    worker.onerror = giveUp;
    const loaded = engineModule().then((module) => engine.load(module), giveUp);
    return { worker, engine, loaded, isStarter: !isOutgrown, waiting: new Set() };
  }
}

/** The engine refuses with a plain `Error` or a `Rejection`. A trap or an overflow has another name. */
function isCrash(error: unknown): error is Error {
  return error instanceof Error && error.name !== "Error";
}

/** For calls that need no program, so that they never wait behind one. */
export const tools = new Thread();
