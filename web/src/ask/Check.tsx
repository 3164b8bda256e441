// Verifies every rewrite, runs after every pass, and finds the first wrong step.

import type { JSX } from "preact";
import type { TestReport } from "../engine/types";
import { Arguments } from "../panes/Arguments";
import { Output } from "../panes/Run";
import { Sentence } from "../shell/Sentence";
import { programArguments } from "../state/workspace";
import { Progress, StepButton, Tried } from "./parts";
import { useSlowAnswer } from "./useSlowAnswer";

export function Check(): JSX.Element {
  const words = programArguments.value;
  const test = useSlowAnswer((engine) => engine.test(words), words);
  const report = test.busy ? undefined : test.answer;
  const runs = report?.wrong?.runs;
  return (
    <div class="tool-body columns" aria-busy={test.busy}>
      <div class="scroller run-settings wide" tabindex={0}>
        <Progress of={test} />
        {report && <Finding report={report} />}
        <Tried lists={report?.tried ?? []} />
        <Arguments />
      </div>
      {runs && <Output title="Input" run={runs[0]} />}
      {runs && <Output title="After that step" run={runs[1]} />}
    </div>
  );
}

function Finding({ report: { verdict, summary, wrong } }: { report: TestReport }): JSX.Element {
  return (
    <div class="finding" data-verdict={verdict} role="status">
      {wrong ? (
        <>
          <h3>The first wrong step</h3>
          <StepButton step={wrong.step} told={wrong.told} />
          <p>
            After it, <Sentence text={wrong.reason} />.
          </p>
        </>
      ) : (
        <>
          <h3>{verdict === "same" ? "No wrong step found" : "Not compared"}</h3>
          <p>
            <Sentence text={summary.slice(summary.indexOf(":") + 2)} />.
          </p>
        </>
      )}
    </div>
  );
}
