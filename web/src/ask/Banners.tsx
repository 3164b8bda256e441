// Says for as long as it lasts that the trace is not the usual one: a condition is off, a veto or a search is on.

import type { JSX } from "preact";
import { counted } from "../lib/numbers";
import { preorder, withoutVetoes } from "../pipeline/edits";
import { Action } from "../shell/Action";
import { openTool, tool } from "../state/inquiry";
import { reportFailure } from "../state/notice";
import { scene } from "../state/scene";
import { goToStep } from "../state/stepping";
import { trace } from "../state/tracing";
import { changeShow, pipeline, show } from "../state/workspace";
import { restoreCondition } from "./experiments";

export function Banners(): JSX.Element {
  const search = show.value.search?.trim();
  return (
    <>
      {trace.value?.outline.waivers.map((waiver) => (
        <div key={`${waiver.stage} ${waiver.condition}`} class="notice danger" role="alert">
          <p>
            <b>A safety condition is off:</b> <code>{waiver.condition}</code> of <code>{waiver.pass}</code>,
            so the result may be wrong.{" "}
            <Action onClick={() => openTool("check")}>Find the first wrong step</Action>{" "}
            <Action onClick={() => restoreCondition(waiver)}>Switch it on</Action>
          </p>
        </div>
      ))}
      <Vetoes />
      {search && tool.value !== "find" && (
        <div class="notice calm">
          <p>
            The timeline holds only the steps that match <code>{search}</code>.{" "}
            <Action onClick={() => changeShow({ search: "" })}>Show all steps</Action>
          </p>
        </div>
      )}
    </>
  );
}

function Vetoes(): JSX.Element | null {
  if (!trace.value) return null;
  const { input, outline } = trace.value;
  const count = preorder(input.pipeline).flatMap(({ vetoes }) => vetoes ?? []).length;
  if (count === 0) return null;
  const idle = count - outline.vetoed.length;
  const next = outline.vetoed.find((step) => step > (scene.value?.at.step ?? 0)) ?? outline.vetoed[0];
  return (
    <div class="notice calm" role="status">
      <p>
        {counted(count, "rewrite")} vetoed{idle > 0 && `, of which ${idle} no longer comes up`}.{" "}
        {next !== undefined && (
          <Action onClick={() => goToStep(next, "rewrite").catch(reportFailure)}>
            Show {count > 1 ? "the next" : "it"}
          </Action>
        )}{" "}
        <Action onClick={() => openTool("compare", { rival: withoutVetoes(pipeline.value) })}>
          See what it changes
        </Action>{" "}
        <Action onClick={() => (pipeline.value = withoutVetoes(pipeline.value))}>Allow all</Action>
      </p>
    </div>
  );
}
