// The step's sentence, or what stands in its way.

import type { JSX } from "preact";
import { StepActions } from "../ask/StepActions";
import { goToSource } from "../editor/editor";
import type { Kind } from "../engine/types";
import { lazy } from "../lib/lazy";
import { counted, digits } from "../lib/numbers";
import { Action } from "../shell/Action";
import { Icon } from "../shell/Icon";
import { nothingAfter, nothingBefore, onLastPage, pageBack, pageOn } from "../shell/paging";
import { Sentence } from "../shell/Sentence";
import { hueOf } from "../state/catalog";
import { bookmark } from "../state/lesson";
import { veiled } from "../state/modes";
import { showPane } from "../state/panes";
import { type Scene, scene } from "../state/scene";
import { showFunction } from "../state/stepping";
import { failure, progress, rejection, stopTracing, traceAgain, tracing } from "../state/tracing";
import { changeShow } from "../state/workspace";
import { Feedback } from "../teach/Prediction";
import { Remedies } from "./Remedies";

const Question = lazy(async () => (await import("../teach/Question")).Question);

const KINDS: Record<Kind, string> = { rewrite: "rewrite", analysis: "analysis", remark: "declined" };

/** A longer one is set smaller, so that its end is in sight. */
const LONG_SENTENCE = 170;

export function Narration(): JSX.Element {
  const shown = scene.value;
  const isLong = (shown?.frame.told?.text.length ?? 0) > LONG_SENTENCE;
  return (
    <section
      class={shown?.at.veiled ? "narration asking" : "narration"}
      aria-label="Step"
      aria-live="polite"
      aria-atomic="true"
    >
      <div class="about-step">
        {shown && <Position scene={shown} />}
        {tracing.value && (
          <span class="working">
            Working… <Progress /> <Action onClick={stopTracing}>Stop</Action>
          </span>
        )}
      </div>
      <p class="sentence" tabindex={0}>
        {describeTrouble()}
        <span class={isLong ? "story long" : "story"}>{shown && <Story scene={shown} />}</span>
      </p>
    </section>
  );
}

/** It changes too often to be read aloud. */
function Progress(): JSX.Element {
  const now = progress.value;
  return <span aria-hidden="true">{now && `${now.pass}, after ${counted(now.rewrites, "rewrite")}`}</span>;
}

export function Stepper(): JSX.Element {
  const keys = bookmark.value ? ["Page Up", "Page Down"] : ["←", "→"];
  return (
    <div class="stepper">
      <button
        type="button"
        class="outlined"
        title={`Back (${keys[0]})`}
        aria-disabled={nothingBefore.value}
        onClick={pageBack}
      >
        <Icon name="left" /> Back
      </button>
      <button
        type="button"
        class={veiled.value ? "outlined onward" : "primary onward"}
        title={`Next (${keys[1]})`}
        aria-disabled={nothingAfter.value}
        onClick={pageOn}
      >
        {veiled.value ? (
          "Show me"
        ) : onLastPage.value ? (
          "Finish"
        ) : (
          <>
            Next <Icon name="right" />
          </>
        )}
      </button>
    </div>
  );
}

function Position({ scene: { frame, timeline, at } }: { scene: Scene }): JSX.Element {
  const { told } = frame;
  if (at.veiled)
    return (
      <>
        <span class="position">Your turn</span>
        <Feedback asking />
      </>
    );
  if (!told) return <span class="position">Input</span>;
  return (
    <>
      <span class="position">
        {frame.shown ? `Step ${digits(frame.rank)} of ${digits(timeline.count)}` : "Hidden step"}
      </span>
      <Feedback asking={false} />
      <span class="pass-name tinted" style={hueOf(told.pass)}>
        {told.pass}
      </span>
      <span class="rule">
        {told.vetoed ? "vetoed" : KINDS[told.kind]} · {told.rule} · in <code>{told.function}</code>
      </span>
      <Remedies told={told} />
      <StepActions told={told} />
    </>
  );
}

function describeTrouble(): JSX.Element | undefined {
  const kept = scene.value ? " This is the last good result." : "";
  if (failure.value) {
    return (
      <span class="trouble">
        {failure.value} Your text is safe.{kept} <Action onClick={traceAgain}>Try again</Action>
      </span>
    );
  }
  if (!rejection.value) return undefined;
  const { problems, unsupported } = rejection.value;
  return (
    <span class="trouble">
      {unsupported
        ? "The input needs something that Passwalk does not have."
        : `The input has ${counted(problems.length, "error")}.`}
      {kept} <Action onClick={showFirstProblem}>Show me</Action>
    </span>
  );
}

function showFirstProblem(): void {
  const place = rejection.value?.problems[0]?.place;
  if (place) goToSource(place);
  else showPane("source");
}

function Story({ scene: { frame, timeline, trace, at } }: { scene: Scene }): JSX.Element {
  if (at.veiled) return <Question key={at.step} />;
  if (frame.told) return <Sentence text={frame.told.text} />;
  if (bookmark.value) return <>The program as it was written.</>;
  if (timeline.count > 0)
    return (
      <>The program as it was written. Press Next to take the first of {counted(timeline.count, "step")}.</>
    );
  if (trace.outline.steps === 0) return <>No pass found anything to do. The list of passes says why.</>;
  const hidden = (kind: "analyses" | "remarks") =>
    !at.show[kind] && trace.outline.stages.some((tally) => tally[kind] > 0);
  return (
    <>
      Every step is hidden.{" "}
      {hidden("analyses") && (
        <Action onClick={() => changeShow({ analyses: true })}>Show analysis steps</Action>
      )}{" "}
      {hidden("remarks") && <Action onClick={() => changeShow({ remarks: true })}>Show remarks</Action>}{" "}
      {at.show.function && <Action onClick={() => showFunction(undefined)}>Show all functions</Action>}
    </>
  );
}
