// The errors under the editor: those of reading the text, or else those of `borrow-check`.

import type { JSX } from "preact";
import type { Place, Problem } from "../engine/types";
import { Sentence } from "../shell/Sentence";
import { reportFailure } from "../state/notice";
import { goToStep } from "../state/stepping";
import { problems } from "../state/tracing";
import { goToSource } from "./editor";

export function Problems(): JSX.Element | null {
  if (problems.value.length === 0) return null;
  return (
    <ul class="problems" aria-label="Problems">
      {problems.value.map(({ problem, step }, index) => (
        <ProblemRow key={index} problem={problem} step={step} />
      ))}
    </ul>
  );
}

function ProblemRow({ problem, step }: { problem: Problem; step: number | undefined }): JSX.Element {
  const { message, help, place, labels } = problem;
  return (
    <li>
      {place && labels.length === 0 && <Jump place={place} />}
      <div>
        <Sentence text={message} />{" "}
        {step !== undefined && (
          <button
            type="button"
            class="link to-step"
            onClick={() => goToStep(step, "analysis").catch(reportFailure)}
          >
            Show the step
          </button>
        )}
        {labels.length > 0 && (
          <ul class="labels">
            {labels
              .toSorted((a, b) => a.place.from - b.place.from)
              .map((label, index) => (
                <li key={index}>
                  <Jump place={label.place} />
                  <span>
                    <Sentence text={label.text} />
                  </span>
                </li>
              ))}
          </ul>
        )}
        {help && (
          <span class="help">
            <Sentence text={help} />
          </span>
        )}
      </div>
    </li>
  );
}

function Jump({ place }: { place: Place }): JSX.Element {
  return (
    <button type="button" title="Go to this place" onClick={() => goToSource(place)}>
      {place.line}:{place.column}
    </button>
  );
}
