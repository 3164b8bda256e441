// Holds a program that someone else optimised against the one in the editor.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Grade as Result } from "../engine/types";
import { digits } from "../lib/numbers";
import { takeFile } from "../lib/takeFile";
import { Arguments } from "../panes/Arguments";
import { Icon } from "../shell/Icon";
import { Sentence } from "../shell/Sentence";
import { readProgram } from "../state/documents";
import { inquire, inquiry } from "../state/inquiry";
import { reportFailure } from "../state/notice";
import { programArguments } from "../state/workspace";
import { Progress, Tried } from "./parts";
import { useSlowAnswer } from "./useSlowAnswer";

const VERDICTS: Record<Result["verdict"], string> = {
  same: "Same",
  different: "Different",
  invalid: "Invalid",
  "not-compared": "Not compared",
};

export function Grade(): JSX.Element {
  const [{ candidate = "" }, words] = [inquiry.value, programArguments.value];
  const picker = useRef<HTMLInputElement>(null);
  const grade = useSlowAnswer(
    candidate.trim() ? (engine) => engine.grade(candidate, words) : undefined,
    candidate,
    words,
  );

  function openFile({ currentTarget: field }: { currentTarget: HTMLInputElement }): void {
    const file = takeFile(field);
    if (file) readProgram(file).then((text) => inquire({ candidate: text }), reportFailure);
  }

  return (
    <div class="tool-body columns" aria-busy={grade.busy}>
      <div class="candidate">
        <textarea
          aria-label="Candidate"
          placeholder="Paste the optimised program here. It is run beside the one in the editor."
          spellcheck={false}
          autocapitalize="off"
          wrap="off"
          value={candidate}
          onInput={(event) => inquire({ candidate: event.currentTarget.value })}
        />
        <button type="button" onClick={() => picker.current?.click()}>
          <Icon name="file" /> Open a candidate
        </button>
        <input type="file" hidden ref={picker} onChange={openFile} />
      </div>
      <div class="scroller run-settings" tabindex={0}>
        <Progress of={grade} />
        {!grade.busy && grade.answer && <Marks {...grade.answer} />}
        <Arguments />
      </div>
    </div>
  );
}

function Marks({ verdict, reason, executed, size, failures, tried }: Result): JSX.Element {
  return (
    <>
      <div class="finding" data-verdict={verdict} role="status">
        <h3>{VERDICTS[verdict]}</h3>
        <p>
          <Sentence text={`${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`} />
        </p>
      </div>
      {size && (
        <table class="pairs" aria-label="Instructions">
          <tbody>
            <tr>
              <td />
              <th scope="col">original</th>
              <th scope="col">candidate</th>
            </tr>
            {Object.entries({ executed, size }).map(([name, counts]) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>{counts ? digits(counts.original) : "–"}</td>
                <td>{counts ? digits(counts.candidate) : "–"}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {failures.length > 1 && (
        <ul aria-label="Arguments that fail">
          {failures.map((failure) => (
            <li key={failure.arguments}>
              <code>{failure.arguments}</code> fails: <Sentence text={failure.reason} />.
            </li>
          ))}
        </ul>
      )}
      <Tried lists={tried} />
    </>
  );
}
