// This pipeline beside another one, on the same program.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Contrast, Side, Stage } from "../engine/types";
import { counted, digits } from "../lib/numbers";
import { reveal } from "../lib/reveal";
import { identify } from "../pipeline/edits";
import { PipelineText } from "../pipeline/PipelineText";
import { Action } from "../shell/Action";
import { Sentence } from "../shell/Sentence";
import { inquire, inquiry } from "../state/inquiry";
import { phi, pipeline, programArguments } from "../state/workspace";
import { Progress, StepButton, StepText } from "./parts";
import { useSlowAnswer } from "./useSlowAnswer";

export function Compare(): JSX.Element {
  const { rival } = inquiry.value;
  // The other starts as a copy, so that any change to the passes is compared with how they were.
  useEffect(() => void (rival || inquire({ rival: pipeline.value })), [rival]);
  const [words, asPhi] = [programArguments.value, phi.value];
  const asked = useSlowAnswer(
    rival && ((engine) => engine.contrast(rival, words, asPhi)),
    rival,
    words,
    asPhi,
  );
  const contrast = asked.answer;
  const setOwn = (stages: Stage[]) => (pipeline.value = identify(stages));
  const setRival = (stages: Stage[]) => inquire({ rival: stages });

  function swap(): void {
    setRival(pipeline.value);
    setOwn(rival ?? []);
  }

  return (
    <div class="tool-body" aria-busy={asked.busy}>
      <div class="tool-bar">
        <p role="status">{contrast && <Difference contrast={contrast} />}</p>
        <Progress of={asked} />
        <Action onClick={swap}>Swap the two</Action>
      </div>
      <div class="columns">
        <section aria-label="This pipeline">
          <PipelineText label="This pipeline" stages={pipeline.value} onChange={setOwn} />
          {contrast?.sides[0] && <Result contrast={contrast} side={contrast.sides[0]} own />}
        </section>
        <section aria-label="The other pipeline">
          <PipelineText label="The other pipeline" stages={rival ?? []} onChange={setRival} />
          {contrast?.sides[1] && <Result contrast={contrast} side={contrast.sides[1]} />}
        </section>
      </div>
    </div>
  );
}

function Difference({ contrast: { first_difference, sides } }: { contrast: Contrast }): JSX.Element {
  if (first_difference !== undefined)
    return <>The results first differ on line {digits(first_difference + 1)}.</>;
  const parted = sides.some(({ parting }) => parting);
  return (
    <>
      {parted
        ? "The results are the same, by different rewrites."
        : "The two do the same. Change either one."}
    </>
  );
}

function Result({ contrast, side, own }: { contrast: Contrast; side: Side; own?: boolean }): JSX.Element {
  const { lines, line_count, size, rewrites, vetoed, run, parting } = side;
  const { first_difference, skipped_lines } = contrast;
  const marked = (first_difference ?? Number.POSITIVE_INFINITY) - skipped_lines;
  const ran = run.verdict !== "not-compared" && run.now;
  const left = line_count - skipped_lines - lines.length;
  return (
    <>
      <p class="counts" data-verdict={run.verdict}>
        {counted(rewrites, "rewrite")}
        {vetoed > 0 && `, ${vetoed} vetoed`} · size {digits(size)}
        {ran && ` · executed ${digits(ran.executed)}`}
        {ran && ran.allocations !== "0" && ` · allocated ${digits(ran.allocations)}`} ·{" "}
        {run.verdict === "same" ? "same output" : <Sentence text={run.summary} />}
      </p>
      {parting && (
        <div class="parting">
          <span class="hint">Its first rewrite of its own:</span>
          {own ? (
            <StepButton {...parting} />
          ) : (
            <p class="step-button">
              <StepText told={parting.told} />
            </p>
          )}
        </div>
      )}
      <pre class="scroller result" tabindex={0}>
        {skipped_lines > 0 && `… ${counted(skipped_lines, "line")}\n`}
        {lines
          .slice(0, marked)
          .map((line) => `${line}\n`)
          .join("")}
        {first_difference !== undefined && (
          <mark key={`${first_difference} ${size}`} ref={reveal}>
            {lines[marked] ?? "(the end)"}
          </mark>
        )}
        {lines.slice(marked + 1).join("\n")}
        {left > 0 && `\n… ${counted(left, "line")}`}
      </pre>
    </>
  );
}
