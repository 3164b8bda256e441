// What several of the tools show.

import type { JSX } from "preact";
import type { Listed } from "../engine/types";
import { counted } from "../lib/numbers";
import { reveal } from "../lib/reveal";
import { Action } from "../shell/Action";
import { Sentence } from "../shell/Sentence";
import { hueOf } from "../state/catalog";
import { reportFailure } from "../state/notice";
import { scene } from "../state/scene";
import { goToStep } from "../state/stepping";
import type { SlowAnswer } from "./useSlowAnswer";

/** Goes to its step, and has the timeline show that if it does not yet. */
export function StepButton({ step, told, onClick }: Listed & { onClick?: () => void }): JSX.Element {
  const current = scene.value?.at.step === step;
  return (
    <button
      type="button"
      class="step-button"
      aria-current={current ? "step" : undefined}
      ref={current ? reveal : undefined}
      onClick={onClick ?? (() => goToStep(step, told.kind).catch(reportFailure))}
    >
      <StepText told={told} />
    </button>
  );
}

export function StepText({ told }: Pick<Listed, "told">): JSX.Element {
  return (
    <>
      <span class="pass-name tinted" style={hueOf(told.pass)}>
        {told.pass}
      </span>
      <span>
        <Sentence text={told.text} />
      </span>
    </>
  );
}

export function Progress({ of: { busy, problem, stop } }: { of: SlowAnswer<unknown> }): JSX.Element | null {
  if (busy) {
    return (
      <p class="working">
        Running… <Action onClick={stop}>Stop</Action>
      </p>
    );
  }
  return problem ? (
    <p class="error" role="alert">
      <Sentence text={problem} />
    </p>
  ) : null;
}

export function Tried({ lists }: { lists: string[] }): JSX.Element | null {
  if (lists.length === 0) return null;
  return (
    <div class="tried">
      <p class="hint">This is a test, not a proof. It compared {counted(lists.length, "run")}, on:</p>
      <ul class="chips" aria-label="Arguments tried">
        {lists.map((list) => (
          <li key={list}>{list ? <code>{list}</code> : "no arguments"}</li>
        ))}
      </ul>
    </div>
  );
}
