// Narrows the timeline to the steps that match, and lists them.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useAnswer } from "../lenses/useAnswer";
import { counted, digits } from "../lib/numbers";
import { Action } from "../shell/Action";
import { closeTool } from "../state/inquiry";
import { goTo, rank, stepCount } from "../state/stepping";
import { changeShow, show } from "../state/workspace";
import { StepButton } from "./parts";

const PAGE = 100;

export function Find(): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus({ preventScroll: true }), []);
  const skipped = PAGE * Math.floor(Math.max(0, rank.value - 1) / PAGE);
  const page = useAnswer(
    async (engine, { at }) => ({ skipped, steps: await engine.listSteps(at.show, skipped, PAGE) }),
    skipped,
  );

  function onKeyDown({ key }: KeyboardEvent): void {
    if (key === "Enter") goTo((rank.value % stepCount.value || 0) + 1);
    if (key === "Escape" && !show.value.search) closeTool();
  }

  return (
    <div class="tool-body">
      <div class="tool-bar">
        <input
          ref={field}
          type="search"
          aria-label="Find steps"
          placeholder="A word, or pass:gvn rule:repeat fn:main value:x"
          spellcheck={false}
          autocapitalize="off"
          value={show.value.search ?? ""}
          onInput={(event) => changeShow({ search: event.currentTarget.value })}
          onKeyDown={onKeyDown}
        />
        <span class="hint" role="status">
          {counted(stepCount.value, "step")}
        </span>
      </div>
      <ol class="scroller" tabindex={0} aria-label="Steps found">
        {skipped > 0 && (
          <li>
            <Action onClick={() => goTo(skipped)}>{digits(skipped)} earlier</Action>
          </li>
        )}
        {page?.steps.map((listed, index) => (
          <li key={listed.step}>
            <StepButton {...listed} onClick={() => goTo(page.skipped + index + 1)} />
          </li>
        ))}
        {stepCount.value > skipped + PAGE && (
          <li>
            <Action onClick={() => goTo(skipped + PAGE + 1)}>
              {digits(stepCount.value - skipped - PAGE)} later
            </Action>
          </li>
        )}
      </ol>
    </div>
  );
}
