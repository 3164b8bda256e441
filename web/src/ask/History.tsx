// One instruction or value through the whole pipeline.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Biography } from "../engine/types";
import { counted } from "../lib/numbers";
import { Remedies } from "../panes/Remedies";
import { Sentence } from "../shell/Sentence";
import { followed, inquire, inquiry } from "../state/inquiry";
import { reportFailure } from "../state/notice";
import { currentTrace } from "../state/tracing";
import { StepButton } from "./parts";

export function History(): JSX.Element {
  const [{ subject }, trace] = [inquiry.value, currentTrace.value];
  const [story, setStory] = useState<Biography | "missing">();
  useEffect(() => {
    if (!subject) return;
    let wanted = true;
    trace?.session
      .ask((engine) => engine.biography(subject))
      .then((found) => {
        if (!wanted) return;
        setStory(found ?? "missing");
        followed.value = found && { function: subject.function, insts: found.insts };
      }, reportFailure);
    return () => {
      wanted = false;
      followed.value = undefined;
    };
  }, [trace, subject]);

  if (!subject || typeof story !== "object") {
    return (
      <p class="tool-body hint">
        {subject && story && "What was selected is no longer in this program. "}
        Click an instruction or a name in the IR to follow it through the passes. By keyboard, go to the IR,
        and then use <kbd>↓</kbd> and <kbd>Enter</kbd>.
      </p>
    );
  }
  return (
    <div class="tool-body columns">
      <div class="scroller" tabindex={0}>
        <Origin story={story} inFunction={subject.function} />
        <Events story={story} />
      </div>
      <div class="scroller" tabindex={0}>
        <Fate story={story} />
      </div>
    </div>
  );
}

function Origin({ story, inFunction }: { story: Biography; inFunction: string }): JSX.Element {
  const { title, source, related } = story;
  return (
    <>
      <h3>
        <code>{title}</code> in <code>{inFunction}</code>
      </h3>
      <p class="hint source-line">
        {source ? (
          <>
            From line {source[0]}: <code>{source[1]}</code>
          </>
        ) : (
          "No source line gave it."
        )}
      </p>
      <ul class="chips" aria-label="Follow instead">
        {related.map(([label, subject], index) => (
          <li key={index}>
            <button type="button" title={`Follow ${label}`} onClick={() => inquire({ subject })}>
              <code>{label}</code>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

function Events({ story: { events, omitted } }: { story: Biography }): JSX.Element {
  if (events.length === 0) return <p class="hint">No rewrite touches it.</p>;
  return (
    <ol aria-label="Steps that touched it">
      {events.map(({ listed, becomes }) => (
        <li key={listed.step}>
          <StepButton {...listed} />
          {becomes !== undefined && <p class="becomes">→ {becomes ? <code>{becomes}</code> : "gone"}</p>}
        </li>
      ))}
      {omitted > 0 && <li class="hint">… and {counted(omitted, "more step")}.</li>}
    </ol>
  );
}

function Fate({ story: { remains, fate, needed, remarks } }: { story: Biography }): JSX.Element {
  return (
    <>
      <h3>{remains ? "Why is this still here?" : "What became of it"}</h3>
      <p class="fate">
        <Sentence text={[fate, needed].join(" ")} />
      </p>
      {remarks.length > 0 ? (
        <ol aria-label="Remarks about it">
          {remarks.map((remark) => (
            <li key={remark.step}>
              <StepButton {...remark} /> {remains && <Remedies told={remark.told} />}
            </li>
          ))}
        </ol>
      ) : (
        remains && <p class="hint">No pass left a remark about it.</p>
      )}
    </>
  );
}
