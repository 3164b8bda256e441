import type { Remote } from "comlink";
import { useEffect, useMemo, useState } from "preact/hooks";
import { RemoteSession } from "../engine/session";
import { Cancelled, Thread } from "../engine/thread";
import type { Session } from "../engine/types";
import { coalesce } from "../lib/coalesce";
import { messageOf, reportFailure } from "../state/notice";
import { currentTrace, type Trace } from "../state/tracing";

/** How long an outdated question may go on before its worker is replaced. */
const GRACE_MS = 400;

type Question<T> = (session: Remote<Session>) => Promise<T>;

export interface SlowAnswer<T> {
  /** While `busy`, it is the answer to an earlier question about the same trace. */
  answer?: T;
  problem?: string;
  busy: boolean;
  stop(): void;
}

interface Asked<T> {
  trace: Trace;
  question: Question<T>;
}

interface Answered<T> {
  asked: Asked<T>;
  answer?: T;
  problem?: string;
}

/**
 * Asks about the trace on a thread of the component's own, so that a long run never delays stepping.
 * It asks again when the trace or one of `inputs` changes.
 */
export function useSlowAnswer<T>(question: Question<T> | undefined, ...inputs: unknown[]): SlowAnswer<T> {
  const trace = currentTrace.value;
  const asked = useMemo(() => trace && question && { trace, question }, [trace, !question, ...inputs]);
  const [last, setLast] = useState<Answered<T>>();
  const asker = useMemo(() => new Asker<T>(setLast), []);
  useEffect(() => asker.ask(asked), [asked]);
  useEffect(() => () => asker.end(), []);
  const known = asked && last?.asked.trace === trace ? last : undefined;
  return {
    answer: known?.answer,
    problem: known?.problem,
    busy: asked !== undefined && last?.asked !== asked,
    stop: () => asker.thread.stop(new Error("It was stopped.")),
  };
}

class Asker<T> {
  readonly thread = new Thread();
  readonly #tell: (answered: Answered<T>) => void;
  readonly #answerLatest = coalesce(() => this.#answer(), reportFailure);
  #opened: { trace: Trace; session: RemoteSession } | undefined;
  #wanted: Asked<T> | undefined;
  #running: Asked<T> | undefined;

  constructor(tell: (answered: Answered<T>) => void) {
    this.#tell = tell;
  }

  ask(asked: Asked<T> | undefined): void {
    this.#wanted = asked;
    const outdated = this.#running;
    if (outdated) setTimeout(() => this.#running === outdated && this.thread.stop(), GRACE_MS);
    this.#answerLatest();
  }

  end(): void {
    this.#wanted = undefined;
    this.thread.stop();
  }

  async #answer(): Promise<void> {
    const asked = this.#wanted;
    if (!asked) return;
    if (this.#opened?.trace !== asked.trace) {
      this.#opened?.session.close();
      this.#opened = { trace: asked.trace, session: new RemoteSession(this.thread, asked.trace.input) };
    }
    this.#running = asked;
    try {
      this.#tell({ asked, answer: await this.#opened.session.ask(asked.question) });
    } catch (error) {
      if (!(error instanceof Cancelled)) this.#tell({ asked, problem: messageOf(error) });
    }
    this.#running = undefined;
  }
}
